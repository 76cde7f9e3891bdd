"""Appendix D: Dyson's time-ordered exponential, and the order of the factors in its series."""

from fractions import Fraction

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Definition,
    Eq,
    ForAll,
    If,
    Lambda,
    Lemma,
    Ne,
    Proof,
    Term,
    at,
    between,
    define,
    defined,
    exp,
    factorial,
    lemma,
    reals,
    substitute,
)
from nestsym.claims.dynamics_api import (
    ANTI_TIME_ORDERED,
    TIME_ORDERED,
    HasMatrixDerivative,
    InfiniteMatrixSum,
    MatrixContinuous,
    Ordering,
    at_point,
    matrix_continuity,
    matrix_slope,
)
from nestsym.claims.matrix_api import Identity, Matrix, has_shape

from .dynamics_experiments import varying_matrix
from .dynamics_notation import SQUARE, X, latest_first, latest_last, m, s, t
from .notation import n
from .steps import knowing, learn, nonzero

t_1, t_2, b = reals("t_1 t_2 b")
theta = define("theta", If(s > 0, 1, If(s < 0, 0, Fraction(1, 2))), [s])
ordered_product = define(
    "time_ordered",
    theta(t_1 - t_2) * (X(t_1) @ X(t_2)) + theta(t_2 - t_1) * (X(t_2) @ X(t_1)),
    [t_1, t_2],
    latex=r"\mathcal{T}\left[X(#1) X(#2)\right]",
)

Defines("valdano.58", [ordered_product], says="Time ordering puts the later factor on the left.")
Defines(
    "valdano.59",
    [
        Eq(
            TIME_ORDERED.exp(Lambda(s, X(s)), t),
            InfiniteMatrixSum(TIME_ORDERED.integral(Lambda(s, X(s)), m, t) / factorial(m), m),
        )
    ],
    says="The time-ordered exponential.",
)

CONTINUOUS = [t >= 0, SQUARE, MatrixContinuous(X(s), (s, 0, t))]


def _as_nested_integrals(order: Ordering, nested: Definition) -> Lemma:
    series = InfiniteMatrixSum(nested(m, t), m)

    def cube(count: Term, end: Term) -> Term:
        return order.integral(X, count, end) / factorial(count)

    def script(proof: Proof) -> None:
        proof.use(proof.have(has_shape(X(0), n, n)))
        square = proof.have(SQUARE)
        agree = ForAll(
            b, And(defined(nested(m, b)), Eq(nested(m, b), cube(m, b))), between(0, b, t)
        )
        with proof.induction(m, of=agree) as terms:
            empty = at(f"{order.name}_empty_product", F=X, b=b)
            terms.base.use(terms.base.have(Eq(1 / factorial(0), 1)))
            terms.base.by(at(nested, m=0, t=b), at(nested.is_defined, m=0, t=b), empty)
            step = terms.step
            with step.show(substitute(agree, {m: m + 1})) as longer:
                learn(longer, at("factorial_positive", n=m), at("factorial_step", n=m))
                nonzero(longer, factorial(m + 1), (m + 1) * factorial(m))
                cubes = longer.apply(at(f"{order.name}_latest_factor", F=X, m=m, b=b))
                whole, _, _, value = cubes.formula.args
                part = Lambda(s, order.product(X(s), nested(m, s)))
                scaled = at(
                    "matrix_integral_scaled", F=whole, G=part, a=0, S=value, c=1 / factorial(m)
                )
                integral = longer.apply(scaled, cubes, terms.hypothesis)
                tidied = longer.have(Eq(integral.formula.args[-1], cube(m + 1, b)))
                valued = longer.apply(
                    at("matrix_integral_value", F=part, a=0, S=integral.formula.args[-1]), integral
                )
                longer.use(integral, valued, tidied)
                exists = longer.have(defined(valued.formula.args[0]), terms.hypothesis, square)
                longer.by(at(nested, m=m + 1, t=b), nested.is_defined, exists)
        each_term = terms.at(b=t)
        sums = {"W": Lambda(m, nested(m, t)), "S": order.exp(X, t)}
        converges = proof.apply(at(f"{order.name}_series_converges", F=X))
        same = proof.apply(
            at("infinite_matrix_sum_congruent", U=Lambda(m, cube(m, t)), **sums),
            converges,
            each_term,
        )
        proof.by(same, at("infinite_matrix_sum_value", U=sums["W"], S=sums["S"]), each_term)

    formula = And(*CONTINUOUS) >> And(defined(series), Eq(order.exp(X, t), series))
    return Lemma(f"{order.name}_as_nested_integrals", formula, script)


in_order = _as_nested_integrals(TIME_ORDERED, latest_first)
in_reverse = _as_nested_integrals(ANTI_TIME_ORDERED, latest_last)

E11, E12, E22 = (Matrix(rows) for rows in ([[1, 0], [0, 0]], [[0, 1], [0, 0]], [[0, 0], [0, 1]]))
GENERATOR = E11 + exp(s) * E12
VARYING = Lambda(s, GENERATOR)
_POINT = {n: 2, t: 1, X: VARYING}

eq60 = Claim(
    "valdano.60",
    Eq(TIME_ORDERED.exp(Lambda(s, X(s)), t), InfiniteMatrixSum(latest_last(m, t), m)),
    given=CONTINUOUS,
    says="The time-ordered exponential is said to be the series with the earliest factor first.",
    counterexample=_POINT,
)


@lemma(at_point(And(*CONTINUOUS), _POINT))
def generator_is_continuous(proof: Proof) -> None:
    proof.use(matrix_continuity(proof, GENERATOR, (s, 0, 1)))


@eq60.refuted_by
def _(proof: Proof) -> None:
    """The two series solve Y' = XY and Y' = YX, whose solutions differ in the upper corner."""
    learn(proof, generator_is_continuous, in_reverse.at(X=VARYING, n=2, t=1))
    ends = []
    for order, corner in ((TIME_ORDERED, s * exp(s)), (ANTI_TIME_ORDERED, (exp(s) ** 2 - 1) / 2)):
        solution = Lambda(s, exp(s) * E11 + corner * E12 + E22)
        slope = order.product(GENERATOR, solution(s))
        with proof.show(ForAll(s, HasMatrixDerivative(solution(s), s, slope))) as solves:
            matrix_slope(solves, solution(s), s, slope)
        solved = proof.apply(at(f"{order.name}_solution", F=VARYING, G=solution, t=1), solves)
        start = proof.have(Eq(solution(0), Identity(2)))
        unit = proof.have(
            Eq(order.product(order.exp(VARYING, 1), Identity(2)), order.exp(VARYING, 1))
        )
        proof.use(proof.have(Eq(order.exp(VARYING, 1), solution(1)), solved, start, unit))
        ends.append(solution(1))
    proof.have(Ne(*ends))


Claim(
    "valdano.60.corrected",
    Eq(TIME_ORDERED.exp(Lambda(s, X(s)), t), InfiniteMatrixSum(latest_first(m, t), m)),
    given=CONTINUOUS,
    corrects=eq60,
    says="By Eq. 58 the latest factor comes first; the printed order is the anti-time-ordered one.",
    proof=knowing(in_order),
    example=_POINT,
    example_proof=knowing(generator_is_continuous),
    cross_check=varying_matrix,
)
