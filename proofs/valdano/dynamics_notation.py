"""Section 3 and Appendix D: the nonlinear equation for an operator X(t), and the blocks of X."""

from nestsym.claims.api import (
    MATRIX,
    Definition,
    Eq,
    ForAll,
    Term,
    between,
    define,
    function,
    integer,
    matrix,
    real,
    reals,
    recurrence,
    sequence,
    substitute,
)
from nestsym.claims.dynamics_api import (
    ANTI_TIME_ORDERED,
    TIME_ORDERED,
    HasMatrixDerivative,
    MatrixIntegral,
    Ordering,
    function_sequence,
    is_entire,
)
from nestsym.claims.matrix_api import Identity, PowerSeries, has_shape

from .notation import STANDING, A, P, j, n, xi, xi_inverse

X = function("X", of=MATRIX)
c, d, s, t = reals("c d s t")
epsilon = real("epsilon")
coefficient = sequence("f")
m = integer("m")

Z = matrix("Z")
f = define("f", PowerSeries(coefficient(j), j, Z), [Z])
g = define("g", PowerSeries(coefficient(j + 1), j, Z), [Z])
holomorphic = define("f_is_entire", is_entire(coefficient), latex=r"f \text{ is entire}")()

ONE = Identity(n)
SIDES = {"R": P, "L": ONE - P}
X_RR, X_RL, X_LR, X_LL = BLOCKS = tuple(
    define(
        f"X_{left}{right}", SIDES[left] @ X(t) @ SIDES[right], [t], latex=f"X_{{{left}{right}}}(#1)"
    )
    for left in SIDES
    for right in SIDES
)
U = define("U", xi @ X(t) @ xi_inverse, [t])


def rate(state: Term, network: Term = A) -> Term:
    """The right side of Eq. 5."""
    return c * state + d * (network @ state) + state @ f(network @ state)


def during(formula: Term) -> Term:
    return ForAll(s, formula, where=between(0, s, t))


SQUARE = ForAll(s, has_shape(X(s), n, n))
SETTING = [*STANDING, SQUARE, holomorphic, Eq(coefficient(0), 0)]
SOLVES_NOW = HasMatrixDerivative(X(t), t, rate(X(t)))
SOLVES_SO_FAR = [t >= 0, during(substitute(SOLVES_NOW, {t: s}))]
STARTS_EVENLY = Eq(X(0), epsilon * ONE)


def _nested_integrals(order: Ordering, name: str, latex: str) -> Definition:
    """Over t ≥ s_1 ≥ s_2 ≥ ... ≥ s_m ≥ 0, of the product of the X(s_i) in that order."""
    nested = function_sequence(name, latex)
    step = MatrixIntegral(order.product(X(s), nested(m, s)), (s, 0, t))
    return recurrence(Eq(nested(m + 1, t), step), Eq(nested(0, t), ONE))[0]


_SIMPLEX = (
    r"\int_0^{#2} \mathrm{d}s_1 \int_0^{s_1} \mathrm{d}s_2 \cdots "
    r"\int_0^{s_{#1-1}} \mathrm{d}s_{#1} \, "
)
latest_first = _nested_integrals(
    TIME_ORDERED, "latest_first", _SIMPLEX + r"X(s_1) X(s_2) \cdots X(s_{#1})"
)
latest_last = _nested_integrals(
    ANTI_TIME_ORDERED, "latest_last", _SIMPLEX + r"X(s_{#1}) \cdots X(s_2) X(s_1)"
)
