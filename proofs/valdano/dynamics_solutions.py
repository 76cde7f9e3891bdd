"""Appendix D: the three linear blocks solved in terms of the nonlinear one."""

from nestsym.claims.api import (
    And,
    Definition,
    Eq,
    ForAll,
    Lambda,
    Lemma,
    Ne,
    Proof,
    Term,
    at,
    defined,
    exp,
    lemma,
    substitute,
)
from nestsym.claims.dynamics_api import (
    ANTI_TIME_ORDERED,
    TIME_ORDERED,
    HasMatrixDerivative,
    MatrixContinuous,
    MatrixIntegral,
    Ordering,
    at_point,
    matrix_continuity,
    matrix_slope,
)
from nestsym.claims.matrix_api import Identity, Matrix, Zero, has_shape

from .dynamics import BLOCKS_SOLVE, MEANINGS, RATES, blocks_solve, nonlinear_term
from .dynamics_algebra import linear_series, projection
from .dynamics_example import EXAMPLE, EXAMPLE_MODEL, GROWTH, dynamical, grows_freely
from .dynamics_experiments import even_trajectory
from .dynamics_notation import (
    BLOCKS,
    ONE,
    SETTING,
    SOLVES_SO_FAR,
    STARTS_EVENLY,
    X_LL,
    X_LR,
    X_RL,
    X_RR,
    U,
    X,
    c,
    coefficient,
    d,
    during,
    epsilon,
    f,
    g,
    holomorphic,
    rate,
    s,
    t,
)
from .notation import A, P, gram_invertible, n, xi, xi_inverse
from .steps import Named, finish, knowing, learn, meaning, named

SOLUTION = And(*SETTING, *SOLVES_SO_FAR)
N = A @ X_RR(s)
_RATES = [substitute(slope, {t: s}) for slope in RATES]

FROM_THE_LEFT = c * ONE + d * A + X_RR(s) @ g(N) @ A
FROM_THE_RIGHT = c * ONE + f(N)
SOURCE = exp(-c * s) * (X_LR(s) @ g(N) @ A @ X_RL(s))
_PARTS = FROM_THE_LEFT, FROM_THE_RIGHT, SOURCE


@lemma(
    SOLUTION
    >> And(
        projection.formula.args[1],
        And(has_shape(X(0), n, n), has_shape(X(t), n, n)),
        during(And(has_shape(X(s), n, n), substitute(BLOCKS_SOLVE, {t: s}))),
        *(during(defined(part)) for part in _PARTS),
        *(MatrixContinuous(part, (s, 0, t)) for part in _PARTS),
    )
)
def along_the_way(proof: Proof) -> None:
    learn(proof, projection)
    proof.use(proof.have(And(has_shape(X(0), n, n), has_shape(X(t), n, n))))
    with proof.show(
        during(And(has_shape(X(s), n, n), substitute(BLOCKS_SOLVE, {t: s})))
    ) as solving:
        solving.apply(blocks_solve.at(t=s))
    with proof.show(during(And(*map(defined, _PARTS)))) as meaningful:
        learn(meaningful, nonlinear_term.at(t=s))
    proof.use(meaningful)
    slope = Lambda(s, rate(X(s)))
    smooth = proof.apply(at("matrix_continuous_if_differentiable", F=X, G=slope, a=0, b=t))
    for part in _PARTS:
        matrix_continuity(
            proof, part, (s, 0, t), smooth, meaning(holomorphic), at("entire_shifted")
        )


def _solved(order: Ordering, block: Definition, generator: Term) -> Lemma:
    def script(proof: Proof) -> None:
        learn(proof, along_the_way)
        slope = order.product(generator, block(s))
        with proof.show(during(HasMatrixDerivative(block(s), s, slope))) as solves:
            solves.use(solves.have(has_shape(X(s), n, n)))
            printed = _RATES[BLOCKS.index(block)]
            solves.by(solves.have(HasMatrixDerivative(block(s), s, printed)))
            solves.have(Eq(printed, slope))
        rule = at(f"{order.name}_solution", F=Lambda(s, generator), G=Lambda(s, block(s)))
        proof.apply(rule, solves)

    propagated = order.product(order.exp(Lambda(s, generator), t), block(0))
    return Lemma(f"{block.name}_solved", SOLUTION >> Eq(block(t), propagated), script)


upper_block = _solved(TIME_ORDERED, X_RL, FROM_THE_LEFT)
lower_block = _solved(ANTI_TIME_ORDERED, X_LR, FROM_THE_RIGHT)


dynamical(
    "61",
    Eq(X_RL(t), TIME_ORDERED.exp(Lambda(s, FROM_THE_LEFT), t) @ X_RL(0)),
    *SOLVES_SO_FAR,
    says="X_RL in terms of X_RR, with the time ordering of Eq. 58.",
    misprint="X_R R(s) stands for X_RR(s).",
    proof=knowing(along_the_way, upper_block),
)

_LOWER_CORNER = Matrix([[0, 0], [1, 0]])
_GROWING = {**EXAMPLE, X: Lambda(s, exp(GROWTH * s) * _LOWER_CORNER)}
_AS_PRINTED = Lambda(s, d * ONE + f(N))

eq62 = dynamical(
    "62",
    Eq(X_LR(t), X_LR(0) @ TIME_ORDERED.exp(_AS_PRINTED, t)),
    *SOLVES_SO_FAR,
    says="X_LR is said to follow from the time-ordered exponential of d + f(AX_RR).",
    counterexample=_GROWING,
)


@eq62.refuted_by
def _(proof: Proof) -> None:
    """With d = 0 and f = 0 the printed exponential stays 1, while X_LR grows as exp(ct)."""
    grows_freely(proof, _LOWER_CORNER)
    generator, one = at_point(_AS_PRINTED, _GROWING), Identity(2)
    learn(proof, projection.at(**named(EXAMPLE_MODEL)))
    with proof.show(ForAll(s, And(defined(generator(s)), Eq(generator(s), 0 * one)))) as vanishes:
        learn(vanishes, linear_series.at(Z=at_point(N, _GROWING), f=at_point(coefficient, EXAMPLE)))
    proof.use(vanishes)
    ends = {"a": 0, "b": 1}
    constant = at("matrix_continuous_constant", S=0 * one, **ends)
    proof.use(
        proof.apply(
            at("matrix_continuous_congruent", F=Lambda(s, 0 * one), G=generator, **ends),
            constant,
            vanishes,
        )
    )
    with proof.show(ForAll(s, HasMatrixDerivative(one, s, generator(s) @ one))) as solves:
        matrix_slope(solves, one, s, generator(s) @ one, vanishes.at(s=s))
    solved = proof.apply(at("time_ordered_solution", F=generator, G=Lambda(s, one), t=1), solves)
    exponential = TIME_ORDERED.exp(generator, 1)
    proof.use(
        proof.have(Eq(exponential, one), solved, proof.have(Eq(exponential @ one, exponential)))
    )
    proof.use(proof.have(at_point(Ne(X_LR(t), X_LR(0) @ one), _GROWING)))


dynamical(
    "62.corrected",
    Eq(X_LR(t), X_LR(0) @ ANTI_TIME_ORDERED.exp(Lambda(s, FROM_THE_RIGHT), t)),
    *SOLVES_SO_FAR,
    corrects=eq62,
    says="By Eq. 8 the constant is c, not d. That equation multiplies X_LR from the right, so "
    "later factors go to the right: the order is the reverse of Eq. 58.",
    proof=knowing(along_the_way, lower_block),
)

_INTEGRAND = Lambda(s, SOURCE)
_SOURCED = MatrixIntegral(SOURCE, (s, 0, t))

eq63 = dynamical(
    "63",
    Eq(X_LL(t), exp(c * t) * X_LL(0) + exp(c * t) * _SOURCED),
    *SOLVES_SO_FAR,
    says="X_LL in terms of the other three blocks.",
)


@eq63.proved_by
def _(proof: Proof) -> None:
    learn(proof, along_the_way)
    damped = exp(-c * s) * X_LL(s)
    with proof.show(during(HasMatrixDerivative(damped, s, SOURCE))) as solves:
        solves.use(solves.have(has_shape(X(s), n, n)))
        known = solves.have(HasMatrixDerivative(X_LL(s), s, _RATES[-1]))
        matrix_slope(solves, damped, s, SOURCE, known=[known])
    integral = proof.apply(
        at("matrix_integral_of_derivative", F=Lambda(s, damped), G=_INTEGRAND, a=0, b=t), solves
    )
    proof.use(integral)
    learn(proof, at("matrix_integral_value", F=_INTEGRAND, a=0, b=t, S=integral.formula.args[-1]))
    laws = (
        at("exp_sum", x=c * t, y=-c * t),
        at("exp_zero", x=c * t + -c * t),
        at("exp_zero", x=-c * 0),
    )
    finish(proof, proof.have(And(Eq(exp(c * t) * exp(-c * t), 1), Eq(exp(-c * 0), 1)), *laws))


EVEN = And(SOLUTION, STARTS_EVENLY)
_ZERO = Zero(n, n)


@lemma(EVEN >> And(Eq(X_RL(t), _ZERO), Eq(X_LR(t), _ZERO)))
def mixed_blocks_vanish(proof: Proof) -> None:
    learn(proof, along_the_way)
    for block, solved in ((X_RL, upper_block), (X_LR, lower_block)):
        start = proof.have(Eq(block(0), _ZERO), at(block, t=0))
        proof.have(Eq(block(t), _ZERO), proof.apply(solved.at()), start)


eq64 = dynamical(
    "64",
    Eq(X_LL(t), epsilon * exp(c * t) * (ONE - P)),
    *SOLVES_SO_FAR,
    STARTS_EVENLY,
    says="From X(0) = ε, X_LL(t) is ε exp(ct) times 1 - P, the identity of the subspace L.",
    cross_check=even_trajectory,
)


@eq64.proved_by
def _(proof: Proof) -> None:
    learn(proof, along_the_way)
    solved = proof.apply(eq63.at())
    with proof.show(during(Eq(SOURCE, 0 * SOURCE))) as no_source:
        no_source.use(no_source.have(has_shape(X(s), n, n)))
        no_source.apply(mixed_blocks_vanish.at(t=s))
    integrand: Named = {"F": _INTEGRAND, "a": 0, "b": t}
    nothing = proof.apply(
        at("matrix_integral_scaled", G=_INTEGRAND, S=_SOURCED, c=0, **integrand),
        no_source,
        solved,
    )
    value = proof.apply(at("matrix_integral_value", S=0 * _SOURCED, **integrand), nothing)
    zero = proof.have(Eq(_SOURCED, _ZERO), value, proof.have(Eq(0 * _SOURCED, _ZERO)))
    finish(proof, proof.have(eq63.statement, solved), zero, at(X_LL, t=0))


eq65 = dynamical(
    "65",
    Eq(X(t), xi_inverse @ U(t) @ xi + epsilon * exp(c * t) * (ONE - xi_inverse @ xi)),
    *SOLVES_SO_FAR,
    STARTS_EVENLY,
    says="From X(0) = ε, the whole solution follows from the reduced one, U.",
    cross_check=even_trajectory,
)


@eq65.proved_by
def _(proof: Proof) -> None:
    learn(proof, along_the_way, gram_invertible)
    whole = proof.have(Eq(X(t), X_RR(t) + X_RL(t) + X_LR(t) + X_LL(t)), *MEANINGS)
    lifted = proof.have(Eq(X_RR(t), xi_inverse @ U(t) @ xi), at(X_RR), at(U), meaning(P))
    finish(
        proof, whole, lifted, proof.apply(mixed_blocks_vanish), proof.apply(eq64.at()), meaning(P)
    )
