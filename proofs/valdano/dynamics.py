"""Section 3: the nonlinear equation splits into one small nonlinear block and three linear ones."""

from typing import Any

from nestsym.claims.api import (
    MATRIX,
    And,
    By,
    Claim,
    Defines,
    Definition,
    Eq,
    ForAll,
    Lambda,
    Proof,
    Script,
    TendsTo,
    Term,
    Values,
    at,
    defined,
    exp,
    function,
    integer,
    lemma,
    matrices,
    matrix,
    same_tail,
    substitute,
    sum_constant,
)
from nestsym.claims.dynamics_api import (
    HasMatrixDerivative,
    MatrixDerivative,
    at_point,
    defined_nearby,
    is_entire,
    matrix_slope,
    slope_between_constants,
)
from nestsym.claims.matrix_api import (
    MATRIX_POLYNOMIAL,
    Identity,
    cols,
    definition,
    has_shape,
    is_square,
    partial_sums,
    rows,
    series_pushed_through,
    series_sums_to,
    shifted,
)

from .dynamics_experiments import quadratic_term, trajectory
from .dynamics_notation import (
    BLOCKS,
    ONE,
    SETTING,
    SOLVES_NOW,
    SOLVES_SO_FAR,
    SQUARE,
    STARTS_EVENLY,
    X_LL,
    X_LR,
    X_RL,
    X_RR,
    U,
    X,
    Z,
    c,
    coefficient,
    d,
    epsilon,
    f,
    g,
    holomorphic,
    rate,
    s,
    t,
)
from .notation import (
    MODEL,
    A,
    B,
    Delta,
    P,
    V,
    gram_invertible,
    j,
    n,
    projector,
    projector_keeps_network,
    r,
    xi,
    xi_inverse,
)
from .spectrum import reduced_map
from .steps import knowing, learn, meaning

Defines(
    "valdano.5", [SOLVES_NOW, f], says="The nonlinear equation for X(t); f is entire, and f(0) = 0."
)

L, R, D = matrices("L R D")
G = function("G", of=MATRIX)


@lemma(
    MODEL
    >> And(
        defined(P), has_shape(P, n, n), has_shape(A, n, n), Eq(P @ P, P), Eq(P @ A, A), Eq(A @ P, A)
    )
)
def projection(proof: Proof) -> None:
    learn(proof, gram_invertible, projector, projector_keeps_network)


@lemma(And(holomorphic, is_square(Z)) >> And(defined(f(Z)), defined(g(Z))))
def series_converge(proof: Proof) -> None:
    converging = (
        at("entire_converges", f=series, S=Z) for series in (coefficient, shifted(coefficient))
    )
    proof.by(meaning(holomorphic), at("entire_shifted"), *converging)


@lemma(
    And(
        holomorphic,
        Eq(coefficient(0), 0),
        has_shape(R, cols(L), rows(L)),
        Eq(Z, L @ R),
        Eq(D, R @ L),
    )
    >> Eq(f(Z), L @ g(D) @ R)
)
def factors_swap(proof: Proof) -> None:
    converging = proof.apply(series_converge.at(Z=D))
    pushed = proof.apply(series_pushed_through.at(f=coefficient, X=L, Y=R, M=Z, N=D), converging)
    proof.by(pushed, at(f), at(g, Z=D))


N = A @ X_RR(t)
MEANINGS = tuple(at(block) for block in BLOCKS)


@lemma(
    And(*SETTING)
    >> And(
        projection.formula.args[1],
        has_shape(X(t), n, n),
        *(defined(series) for series in (f(A @ X(t)), f(N), g(N))),
        Eq(f(A @ X(t)), P @ g(N) @ A @ X(t)),
        Eq(f(N), P @ g(N) @ N),
    )
)
def nonlinear_term(proof: Proof) -> None:
    learn(proof, projection)
    proof.use(proof.have(has_shape(X(t), n, n)))
    for product in (A @ X(t), N):
        learn(proof, series_converge.at(Z=product))
        proof.apply(factors_swap.at(Z=product, L=P, R=product, D=N), at(X_RR))


RATES = (
    rate(X_RR(t)),
    (c * ONE + (d * ONE + X_RR(t) @ g(N)) @ A) @ X_RL(t),
    X_LR(t) @ (c * ONE + f(N)),
    c * X_LL(t) + X_LR(t) @ g(N) @ A @ X_RL(t),
)
BLOCKS_SOLVE = And(
    *(HasMatrixDerivative(block(t), t, slope) for block, slope in zip(BLOCKS, RATES, strict=True))
)


@lemma(And(*SETTING, SOLVES_NOW) >> BLOCKS_SOLVE)
def blocks_solve(proof: Proof) -> None:
    learn(proof, nonlinear_term)
    for block, slope in zip(BLOCKS, RATES, strict=True):
        (left, _), right = block.body.args[0].args, block.body.args[1]
        rule = slope_between_constants.at(F=X, G=Lambda(t, block(t)), L=left, R=right, D=rate(X(t)))
        tidied = proof.have(Eq(left @ rate(X(t)) @ right, slope), *MEANINGS)
        proof.have(HasMatrixDerivative(block(t), t, slope), proof.apply(rule, block), tidied)


k = integer("k")


@lemma(
    And(is_square(Z), Eq(coefficient(0), 0), ForAll(j, Eq(coefficient(j), 0), where=j >= 2))
    >> And(defined(f(Z)), Eq(f(Z), coefficient(1) * Z))
)
def linear_series(proof: Proof) -> None:
    whole = coefficient(1) * Z
    with proof.induction(k, 1, of=Eq(MATRIX_POLYNOMIAL(coefficient, Z, k), whole)) as degrees:
        degrees.base.by(at("polynomial_step", M=Z, n=1), at("polynomial_start", M=Z, n=0))
        vanishes = degrees.step.have(Eq(coefficient(k + 1), 0))
        degrees.step.by(at("polynomial_step", M=Z, n=k + 1), vanishes)
    tail = at(
        "matrix_limit_same_tail",
        F=Lambda(k, whole),
        G=partial_sums(coefficient, Z),
        L=whole,
        n=1,
        s=0,
    )
    proof.apply(tail, degrees, at("matrix_limit_constant", L=whole))
    proof.by(series_sums_to.at(M=Z, L=whole), at(f))


X_0 = matrix("X_0")
FREE_GROWTH = {X: Lambda(s, exp(c * s) * X_0), coefficient: Lambda(j, 0), d: 0}
ASSUMED = And(*(And(defined(h), h) for h in (*SETTING, SOLVES_NOW, *SOLVES_SO_FAR)))
_NO_SERIES = {"f": FREE_GROWTH[coefficient]}


@lemma(substitute(And(defined(holomorphic), holomorphic), FREE_GROWTH))
def zero_is_entire(proof: Proof) -> None:
    with proof.show(is_entire(FREE_GROWTH[coefficient])) as everywhere:
        partial_sums = everywhere.goal.args[0]
        last, total = partial_sums.args
        with everywhere.show(ForAll(last, Eq(total, 0), where=last >= 0)) as zeros:
            zeros.apply(sum_constant.at(f=total.args[0], a=0, b=last, c=0))
        same_tail(everywhere, TendsTo(total, last, 0), 0, zeros)
    proof.by(definition(holomorphic))


@lemma(And(MODEL, has_shape(X_0, n, n), t >= 0) >> substitute(ASSUMED, FREE_GROWTH))
def free_growth(proof: Proof) -> None:
    """With d = 0 and f = 0, Eq. 5 has a solution that can be written down."""
    learn(proof, projection, zero_is_entire)
    solves = substitute(SOLVES_NOW, FREE_GROWTH)
    with proof.show(ForAll(s, substitute(And(defined(solves), solves), {t: s}))) as always:
        state = FREE_GROWTH[X](s)
        series = always.apply(linear_series.at(Z=A @ state, **_NO_SERIES))
        always.use(series)
        matrix_slope(always, state, s, substitute(solves.args[2], {t: s}), series)
    proof.by(always)


EXAMPLE = {n: 2, r: 1, V: [[1], [0]], Delta: [[1]], c: 1, d: 0, t: 1, epsilon: 1}
EXAMPLE |= {coefficient: Lambda(j, 0), X: Lambda(s, exp(1 * s) * Identity(2))}


@lemma(at_point(And(ASSUMED, defined(STARTS_EVENLY), STARTS_EVENLY), EXAMPLE))
def example_solves(proof: Proof) -> None:
    grows_freely(proof, Identity(2))
    proof.use(proof.have(at_point(STARTS_EVENLY, EXAMPLE)))


def named(point: Values, *symbols: Term) -> dict[str, Term]:
    return {symbol.name: at_point(symbol, point) for symbol in symbols}


def grows_freely(proof: Proof, start: Term) -> None:
    learn(proof, free_growth.at(X_0=start, **named(EXAMPLE, n, r, V, Delta, c, t)))


def dynamical(name: str, statement: Term, *given: Term, **rest: Any) -> Claim:
    """A claim about a solution of Eq. 5."""
    rest = {"cross_check": trajectory, "example": EXAMPLE, **rest}
    return Claim(
        f"valdano.{name}",
        statement,
        given=[SETTING, given],
        example_proof=knowing(example_solves),
        **rest,
    )


def _block_equation(block: Definition, slope: Term) -> Script:
    def script(proof: Proof) -> None:
        learn(proof, nonlinear_term, blocks_solve)
        proof.use(defined_nearby(proof, block(t), t, proof.have(SQUARE)))
        learn(proof, at("matrix_derivative_value", F=Lambda(t, block(t)), D=slope))

    return script


_SAYS = (
    "The block of X inside the reduced space obeys Eq. 5 by itself.",
    "Given X_RR, the block X_RL obeys a linear equation.",
    "Given X_RR, the block X_LR obeys a linear equation.",
    "Given the other three, the block X_LL obeys a linear equation.",
)
_SLIP = "The text before it has X_RL = PA(1 - P), which is zero, for PX(1 - P)."

for number, block, slope, says in zip(range(6, 10), BLOCKS, RATES, _SAYS, strict=True):
    dynamical(
        str(number),
        Eq(MatrixDerivative(block(t), t), slope),
        SOLVES_NOW,
        says=says,
        misprint=_SLIP if block is X_RL else None,
        proof=_block_equation(block, slope),
    )

dynamical(
    "f-block-split",
    Eq(f(A @ X(t)), P @ f(N) + P @ g(N) @ A @ X_RL(t)),
    says="f(AX) needs only the blocks X_RR and X_RL, and is linear in the second.",
    proof=knowing(nonlinear_term, by=MEANINGS),
)

reduced = dynamical(
    "reduced-dynamics",
    Eq(MatrixDerivative(U(t), t), rate(U(t), B)),
    SOLVES_NOW,
    says="U = ξXξ⁻¹ obeys Eq. 5 in the reduced space.",
    misprint="The text has dAU for dBU.",
)


@reduced.proved_by
def _(proof: Proof) -> None:
    learn(proof, nonlinear_term, gram_invertible, reduced_map.at())
    proof.use(proof.have(Eq(xi_inverse @ xi, P), meaning(P)))
    proof.use(proof.have(And(Eq(P @ xi_inverse, xi_inverse), Eq(xi @ P, xi)), meaning(P)))
    learn(proof, series_converge.at(Z=B @ U(t)))
    swapped = proof.apply(factors_swap.at(Z=B @ U(t), L=xi, R=N @ xi_inverse, D=N), at(U), at(X_RR))
    rule = slope_between_constants.at(F=X, G=Lambda(t, U(t)), L=xi, R=xi_inverse, D=rate(X(t)))
    tidied = proof.have(Eq(xi @ rate(X(t)) @ xi_inverse, rate(U(t), B)), swapped, at(U), at(X_RR))
    proof.use(proof.have(HasMatrixDerivative(U(t), t, rate(U(t), B)), proof.apply(rule, U), tidied))
    proof.use(defined_nearby(proof, U(t), t, proof.have(SQUARE)))
    learn(proof, at("matrix_derivative_value", F=Lambda(t, U(t)), D=rate(U(t), B)))


Y, M = matrix("X"), matrix("A")

Claim(
    "valdano.quadratic-example",
    Eq(-c * Y + d * ((ONE - Y) @ M @ Y), substitute(rate(Y, M), {c: -c})),
    given=[
        has_shape(M, n, n),
        has_shape(Y, n, n),
        Eq(coefficient(0), 0),
        Eq(coefficient(1), -d),
        ForAll(j, Eq(coefficient(j), 0), where=j >= 2),
    ],
    says="The quadratic term of spreading is Eq. 5 with f(z) = -dz, and with -c for c.",
    proof=knowing(linear_series.at(Z=M @ Y)),
    example={n: 1, M: [[1]], Y: [[1]], d: 0, coefficient: Lambda(j, 0)},
    example_proof=By(),
    cross_check=quadratic_term,
)
