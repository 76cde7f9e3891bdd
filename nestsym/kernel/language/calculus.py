"""Limits at a point, derivatives and integrals of real functions."""

from collections.abc import Callable

from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.limits import REAL_FUNCTION, Eventually, TendsTo
from nestsym.kernel.language.logic import TRUE, And, ForAll, Not, Or, conjuncts, defined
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

REAL_PREDICATE = Arrow((REAL,), BOOL)


def beside(point: Term, *avoid: Term) -> tuple[Term, Term, Term]:
    """A real t, and the points to the right and to the left that near `point` as t grows."""
    t = fresh(symbol("t"), point, *avoid)
    return t, point + 1 / t, point - 1 / t


def defined_around(function: Term, point: Term) -> Term:
    variable, body = function.args
    return Near(defined(body), variable, point)


def strictly_between(low: Term, value: Term, high: Term) -> Term:
    """In either order of the two ends."""
    return And(Min(low, high) < value, value < Max(low, high))


def integrable(function: Term, low: TermLike, high: TermLike) -> Term:
    return HAS_INTEGRAL(function, low, high, INTEGRAL(function, low, high))


def _defined_within(function: Term, within: Term) -> Term:
    """`within`, with any conditions that a substitution has brought into `function` since."""
    x = fresh(function.args[0], function, within)
    stated = set(map(canonical, conjuncts(within(x))))
    missing = [part for part in conjuncts(defined(function(x))) if canonical(part) not in stated]
    return LAMBDA(x, And(within(x), *missing)) if missing else within


def _limit_at_domain(function: Term, within: Term, point: Term) -> Term:
    """Both sides tend to the value; a side on which the function is undefined is left out."""
    t, *sides = beside(point, function, within)
    value = LIMIT_AT(function, within, point)
    usable = _defined_within(function, within)
    right, left = (And(Eventually(usable(x), t), TendsTo(function(x), t, value)) for x in sides)
    if within.args[1] is TRUE:
        return And(right, left)
    no_right, no_left = (Eventually(Not(within(x)), t) for x in sides)
    return Or(And(right, left), And(right, no_left), And(no_right, left))


def _defined_inside(function: Term, low: Term, high: Term, *_: Term) -> Term:
    x = fresh(function.args[0], function, low, high)
    return ForAll(x, defined(function(x)), where=strictly_between(low, x, high))


def _unbounded(name: str, ends: Callable[[Term, Term], tuple[Term, Term]]) -> Operator:
    """The limit, as t grows, of the integral between `ends(end, t)`."""

    def domain(function: Term, end: Term) -> Term:
        t = fresh(symbol("t"), function, end)
        partial = INTEGRAL(function, *ends(end, t))
        return And(Eventually(defined(partial), t), TendsTo(partial, t, op(function, end)))

    op = operator(name, signature((REAL_FUNCTION, REAL, REAL)), domain=domain)
    return op


def _line_domain(function: Term) -> Term:
    """Each half converges by itself: this is no principal value."""
    halves = INTEGRAL_UP_TO(function, 0) + INTEGRAL_FROM(function, 0)
    return And(defined(function(0)), defined(halves))


# The predicate holds on some open interval that holds the point.
NEAR = operator("near", signature((REAL_PREDICATE, REAL, BOOL)), domain=defined_around)
# The limit of a function through the points at which a predicate holds.
LIMIT_AT: Operator = operator(
    "limit_at", signature((REAL_FUNCTION, REAL_PREDICATE, REAL, REAL)), domain=_limit_at_domain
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
# The oriented gauge (Henstock-Kurzweil) integral. It is the Riemann integral, proper or improper,
# wherever that exists, and the values at the two ends do not matter to it.
HAS_INTEGRAL = operator(
    "has_integral", signature((REAL_FUNCTION, REAL, REAL, REAL, BOOL)), domain=_defined_inside
)
INTEGRAL: Operator = operator(
    "integral",
    signature((REAL_FUNCTION, REAL, REAL, REAL)),
    domain=lambda f, a, b: And(_defined_inside(f, a, b), integrable(f, a, b)),
)
INTEGRAL_FROM = _unbounded("integral_from", lambda low, t: (low, t))
INTEGRAL_UP_TO = _unbounded("integral_up_to", lambda high, t: (-t, high))
INTEGRAL_OVER_LINE = operator(
    "integral_over_line", signature((REAL_FUNCTION, REAL)), domain=_line_domain
)


def Near(formula: Term, variable: Term, point: TermLike) -> Term:
    """`formula` holds for every `variable` close enough to `point`, the point included."""
    return TRUE if formula is TRUE else NEAR(LAMBDA(variable, formula), point)


def LimitAt(body: Term, variable: Term, point: TermLike) -> Term:
    return LIMIT_AT(LAMBDA(variable, body), LAMBDA(variable, defined(body)), point)


def Derivative(body: TermLike, variable: Term) -> Term:
    return DERIVATIVE(LAMBDA(variable, body), variable)


def HasDerivative(body: TermLike, variable: Term, slope: TermLike) -> Term:
    return HAS_DERIVATIVE(LAMBDA(variable, body), variable, slope)


def Integral(body: TermLike, limits: tuple[Term, TermLike, TermLike]) -> Term:
    variable, low, high = limits
    return INTEGRAL(LAMBDA(variable, body), low, high)


def IntegralFrom(body: TermLike, variable: Term, low: TermLike) -> Term:
    return INTEGRAL_FROM(LAMBDA(variable, body), low)


def IntegralUpTo(body: TermLike, variable: Term, high: TermLike) -> Term:
    return INTEGRAL_UP_TO(LAMBDA(variable, body), high)


def IntegralOverLine(body: TermLike, variable: Term) -> Term:
    return INTEGRAL_OVER_LINE(LAMBDA(variable, body))
