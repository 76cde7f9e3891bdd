"""Limits at a point, derivatives and integrals of real functions."""

from nestsym.kernel.language.limits import REAL_FUNCTION, Eventually, TendsTo
from nestsym.kernel.language.logic import TRUE, And, ForAll, Not, Or, defined
from nestsym.kernel.language.numbers import Max, Min
from nestsym.kernel.terms import (
    BOOL,
    LAMBDA,
    REAL,
    Arrow,
    Operator,
    Term,
    TermLike,
    fresh,
    operator,
    signature,
    symbol,
)


def beside(point: Term, *avoid: Term) -> tuple[Term, Term, Term]:
    """A real t, and the points to the right and to the left that near `point` as t grows."""
    t = fresh(symbol("t"), point, *avoid)
    return t, point + 1 / t, point - 1 / t


def defined_around(function: Term, point: Term) -> Term:
    t, *sides = beside(point, function)
    return And(defined(function(point)), *(Eventually(defined(function(x)), t) for x in sides))


def _limit_at_domain(function: Term, within: Term, point: Term) -> Term:
    """Both sides tend to the value; a side on which the function is undefined is left out."""
    t, *sides = beside(point, function, within)
    value = LIMIT_AT(function, within, point)
    right, left = (And(Eventually(within(x), t), TendsTo(function(x), t, value)) for x in sides)
    if within.args[1] is TRUE:
        return And(right, left)
    no_right, no_left = (Eventually(Not(within(x)), t) for x in sides)
    return Or(And(right, left), And(right, no_left), And(no_right, left))


def _integral_domain(function: Term, low: Term, high: Term) -> Term:
    x = fresh(function.args[0], function, low, high)
    inside = And(Min(low, high) < x, x < Max(low, high))
    return And(
        ForAll(x, defined(function(x)), where=inside),
        HAS_INTEGRAL(function, low, high, INTEGRAL(function, low, high)),
    )


LIMIT_AT: Operator = operator(
    "limit_at",
    signature((REAL_FUNCTION, Arrow((REAL,), BOOL), REAL, REAL)),
    domain=_limit_at_domain,
)
HAS_DERIVATIVE = operator(
    "has_derivative",
    signature((REAL_FUNCTION, REAL, REAL, BOOL)),
    domain=lambda f, point, _: defined_around(f, point),
)
DERIVATIVE: Operator = operator(
    "derivative",
    signature((REAL_FUNCTION, REAL, REAL)),
    domain=lambda f, x: And(defined_around(f, x), HAS_DERIVATIVE(f, x, DERIVATIVE(f, x))),
)
# The oriented Riemann integral, which may be improper at either end.
HAS_INTEGRAL = operator("has_integral", signature((REAL_FUNCTION, REAL, REAL, REAL, BOOL)))
INTEGRAL: Operator = operator(
    "integral", signature((REAL_FUNCTION, REAL, REAL, REAL)), domain=_integral_domain
)


def LimitAt(body: Term, variable: Term, point: TermLike) -> Term:
    return LIMIT_AT(LAMBDA(variable, body), LAMBDA(variable, defined(body)), point)


def Derivative(body: TermLike, variable: Term) -> Term:
    return DERIVATIVE(LAMBDA(variable, body), variable)


def HasDerivative(body: TermLike, variable: Term, slope: TermLike) -> Term:
    return HAS_DERIVATIVE(LAMBDA(variable, body), variable, slope)


def Integral(body: TermLike, limits: tuple[Term, TermLike, TermLike]) -> Term:
    variable, low, high = limits
    return INTEGRAL(LAMBDA(variable, body), low, high)
