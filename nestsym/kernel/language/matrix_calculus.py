"""Derivatives, integrals, series and time-ordered exponentials of matrices that vary.

Each notion is the usual one, entry by entry, and includes that the shape does not change: near the
point, on the interval or along the sequence.
"""

from collections.abc import Callable
from dataclasses import dataclass

from nestsym.kernel.language.calculus import defined_around
from nestsym.kernel.language.limits import Converges
from nestsym.kernel.language.logic import And, ForAll
from nestsym.kernel.language.matrices import is_square, shape_of
from nestsym.kernel.language.matrix_series import MATRIX_SEQUENCE, defined_from_zero
from nestsym.kernel.language.ranges import Sum, defined_between
from nestsym.kernel.terms import (
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    REAL,
    Arrow,
    Operator,
    Term,
    TermLike,
    as_term,
    fresh,
    operator,
    signature,
    symbol,
)

MATRIX_FUNCTION = Arrow((REAL,), MATRIX)

HAS_MATRIX_DERIVATIVE = operator(
    "has_matrix_derivative",
    signature((MATRIX_FUNCTION, REAL, MATRIX, BOOL)),
    domain=lambda f, point, _: defined_around(f, point),
)
MATRIX_DERIVATIVE: Operator = operator(
    "matrix_derivative",
    signature((MATRIX_FUNCTION, REAL, MATRIX)),
    domain=lambda f, t: And(
        defined_around(f, t), HAS_MATRIX_DERIVATIVE(f, t, MATRIX_DERIVATIVE(f, t))
    ),
    shape=lambda f, t: shape_of(f(t)),
)
# On the closed interval from the first number up to the second, which may be empty.
MATRIX_CONTINUOUS = operator(
    "matrix_continuous", signature((MATRIX_FUNCTION, REAL, REAL, BOOL)), domain=defined_between
)
# The Riemann integral over a closed interval that is not empty.
HAS_MATRIX_INTEGRAL = operator(
    "has_matrix_integral",
    signature((MATRIX_FUNCTION, REAL, REAL, MATRIX, BOOL)),
    domain=lambda f, a, b, _: defined_between(f, a, b),
)
MATRIX_INTEGRAL: Operator = operator(
    "matrix_integral",
    signature((MATRIX_FUNCTION, REAL, REAL, MATRIX)),
    domain=lambda f, a, b: And(
        defined_between(f, a, b), HAS_MATRIX_INTEGRAL(f, a, b, MATRIX_INTEGRAL(f, a, b))
    ),
    shape=lambda f, a, _: shape_of(f(a)),
)
# The sum over 0, 1, 2, ...
HAS_MATRIX_SUM = operator(
    "has_infinite_matrix_sum", signature((MATRIX_SEQUENCE, MATRIX, BOOL)), domain=defined_from_zero
)
MATRIX_SUM: Operator = operator(
    "infinite_matrix_sum",
    signature((MATRIX_SEQUENCE, MATRIX)),
    domain=lambda f: And(defined_from_zero(f), HAS_MATRIX_SUM(f, MATRIX_SUM(f))),
    shape=lambda f: shape_of(f(0)),
)


def is_entire(coefficient: Term) -> Term:
    """The power series with these coefficients converges at every number."""
    z, j, last = (
        fresh(symbol(name, sort), coefficient)
        for name, sort in (("z", REAL), ("j", INT), ("N", INT))
    )
    return ForAll(z, Converges(Sum(coefficient(j) * z**j, (j, 0, last)), last))


def can_be_ordered(generator: Term, t: Term) -> Term:
    return And(t >= 0, is_square(generator(0)), MATRIX_CONTINUOUS(generator, 0, t))


@dataclass(frozen=True)
class Ordering:
    """A rule for the order of the factors in X(s_1) ... X(s_m), by their times.

    `integral(X, m, t)` integrates the ordered product over the cube [0, t]^m, and `exp(X, t)` is
    the sum of those integrals over m!. `product(later, earlier)` puts two factors in order.
    """

    name: str
    product: Callable[[Term, Term], Term]
    integral: Operator
    exp: Operator


def _ordering(name: str, product: Callable[[Term, Term], Term]) -> Ordering:
    def domain(generator: Term, t: Term) -> Term:
        return And(defined_between(generator, as_term(0), t), can_be_ordered(generator, t))

    def shape(generator: Term, *_: Term) -> tuple[Term, Term]:
        return shape_of(generator(0))

    integral = operator(
        f"{name}_integral",
        signature((MATRIX_FUNCTION, INT, REAL, MATRIX)),
        domain=lambda generator, m, t: And(m >= 0, domain(generator, t)),
        shape=shape,
    )
    exp = operator(
        f"{name}_exp", signature((MATRIX_FUNCTION, REAL, MATRIX)), domain=domain, shape=shape
    )
    return Ordering(name, product, integral, exp)


TIME_ORDERED = _ordering("time_ordered", lambda later, earlier: later @ earlier)
ANTI_TIME_ORDERED = _ordering("anti_time_ordered", lambda later, earlier: earlier @ later)


def MatrixDerivative(body: Term, variable: Term) -> Term:
    return MATRIX_DERIVATIVE(LAMBDA(variable, body), variable)


def HasMatrixDerivative(body: Term, variable: Term, slope: Term) -> Term:
    return HAS_MATRIX_DERIVATIVE(LAMBDA(variable, body), variable, slope)


def MatrixContinuous(body: Term, limits: tuple[Term, TermLike, TermLike]) -> Term:
    variable, low, high = limits
    return MATRIX_CONTINUOUS(LAMBDA(variable, body), low, high)


def MatrixIntegral(body: Term, limits: tuple[Term, TermLike, TermLike]) -> Term:
    variable, low, high = limits
    return MATRIX_INTEGRAL(LAMBDA(variable, body), low, high)


def InfiniteMatrixSum(body: Term, index: Term) -> Term:
    return MATRIX_SUM(LAMBDA(index, body))
