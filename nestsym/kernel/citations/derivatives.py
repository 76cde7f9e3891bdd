"""Neighbourhoods, the rules of differentiation, and the mean value theorem."""

from collections.abc import Callable
from functools import partial

from nestsym.kernel.citations.entries import enter, law, textbook
from nestsym.kernel.language.calculus import (
    DERIVATIVE,
    HAS_DERIVATIVE,
    NEAR,
    REAL_PREDICATE,
    HasDerivative,
    Near,
)
from nestsym.kernel.language.limits import REAL_FUNCTION, Eventually, TendsTo
from nestsym.kernel.language.logic import TRUE, And, Eq, Exists, ForAll, If, Ne, between
from nestsym.kernel.language.numbers import (
    ABS,
    NEG,
    Max,
    Min,
    atan,
    cos,
    cosh,
    exp,
    log,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from nestsym.kernel.language.ranges import Sum
from nestsym.kernel.terms import INT, REAL, Arrow, Operator, Term, TermLike, symbol

RULES = "Rules of differentiation"
CONTINUITY = "Differentiable functions are continuous"
MEAN_VALUE = "Mean value theorem"

f, g = symbol("f", REAL_FUNCTION), symbol("g", REAL_FUNCTION)
P, Q = symbol("P", REAL_PREDICATE), symbol("Q", REAL_PREDICATE)
a, b, c, t, x, y = map(symbol, "abctxy")
k, m, n = (symbol(name, INT) for name in "kmn")

# For each function of u: where it is differentiable, and its derivative there.
SLOPES: dict[Operator, Callable[[Term], tuple[Term, TermLike]]] = {
    NEG: lambda u: (TRUE, -1),
    ABS: lambda u: (Ne(u, 0), u / abs(u)),
    exp: lambda u: (TRUE, exp(u)),
    log: lambda u: (u > 0, 1 / u),
    sqrt: lambda u: (u > 0, 1 / (2 * sqrt(u))),
    sin: lambda u: (TRUE, cos(u)),
    cos: lambda u: (TRUE, -sin(u)),
    tan: lambda u: (Ne(cos(u), 0), 1 / cos(u) ** 2),
    atan: lambda u: (TRUE, 1 / (1 + u**2)),
    sinh: lambda u: (TRUE, cosh(u)),
    cosh: lambda u: (TRUE, sinh(u)),
    tanh: lambda u: (TRUE, 1 - tanh(u) ** 2),
}


@law
def near_everywhere() -> Term:
    return ForAll(y, P(y)) >> NEAR(P, x)


@law
def near_both() -> Term:
    return And(NEAR(P, x), NEAR(Q, x)) >> Near(And(P(y), Q(y)), y, x)


@law
def near_weaken() -> Term:
    return And(NEAR(P, x), ForAll(y, Q(y), where=P(y))) >> NEAR(Q, x)


@law
def near_here() -> Term:
    return NEAR(P, x) >> P(x)


@law
def near_sides() -> Term:
    return NEAR(P, x) >> And(Eventually(P(x + 1 / t), t), Eventually(P(x - 1 / t), t))


@law
def derivative_value() -> Term:
    return HAS_DERIVATIVE(f, x, a) >> Eq(DERIVATIVE(f, x), a)


@law
def derivative_means() -> Term:
    quotients = (TendsTo((f(x + h) - f(x)) / h, t, a) for h in (1 / t, -1 / t))
    both = And(*quotients)
    return And(HAS_DERIVATIVE(f, x, a) >> both, both >> HAS_DERIVATIVE(f, x, a))


@textbook(CONTINUITY)
def near_positive() -> Term:
    return And(HAS_DERIVATIVE(f, x, a), f(x) > 0) >> Near(f(y) > 0, y, x)


@textbook(CONTINUITY)
def near_nonzero() -> Term:
    return And(HAS_DERIVATIVE(f, x, a), Ne(f(x), 0)) >> Near(Ne(f(y), 0), y, x)


@textbook(RULES)
def derivative_local() -> Term:
    return And(HAS_DERIVATIVE(g, x, a), Near(Eq(f(y), g(y)), y, x)) >> HAS_DERIVATIVE(f, x, a)


@textbook(RULES)
def derivative_constant() -> Term:
    return HasDerivative(c, x, 0)


@textbook(RULES)
def derivative_variable() -> Term:
    return HasDerivative(x, x, 1)


def _of_two(body: Term, slope: Term, where: Term = TRUE) -> Term:
    known = And(HAS_DERIVATIVE(f, x, a), HAS_DERIVATIVE(g, x, b), where)
    return known >> HasDerivative(body, x, slope)


@textbook(RULES)
def derivative_add() -> Term:
    return _of_two(f(x) + g(x), a + b)


@textbook(RULES)
def derivative_sub() -> Term:
    return _of_two(f(x) - g(x), a - b)


@textbook(RULES)
def derivative_mul() -> Term:
    return _of_two(f(x) * g(x), a * g(x) + b * f(x))


@textbook(RULES)
def derivative_div() -> Term:
    return _of_two(f(x) / g(x), a * (1 / g(x)) - b * (f(x) / g(x) ** 2), Ne(g(x), 0))


@textbook(RULES)
def derivative_max() -> Term:
    return _of_two(Max(f(x), g(x)), If(f(x) > g(x), a, b), Ne(f(x), g(x)))


@textbook(RULES)
def derivative_min() -> Term:
    return _of_two(Min(f(x), g(x)), If(f(x) < g(x), a, b), Ne(f(x), g(x)))


@textbook(RULES)
def derivative_pow() -> Term:
    power = f(x) ** g(x)
    slope = a * (g(x) * f(x) ** (g(x) - 1)) + b * (power * log(f(x)))
    return _of_two(power, slope, f(x) > 0)


@textbook(RULES)
def derivative_integer_power() -> Term:
    known = And(HAS_DERIVATIVE(f, x, a), Ne(f(x), 0) | (n >= 0))
    return known >> HasDerivative(f(x) ** n, x, a * (n * f(x) ** (n - 1)))


def _chain_rule(function: Operator) -> Term:
    where, slope = SLOPES[function](f(x))
    return And(HAS_DERIVATIVE(f, x, a), where) >> HasDerivative(function(f(x)), x, a * slope)


for _function in SLOPES:
    enter(f"derivative_{_function.name}", RULES, partial(_chain_rule, _function))


@textbook(RULES)
def derivative_chain() -> Term:
    known = And(HAS_DERIVATIVE(f, x, a), HAS_DERIVATIVE(g, f(x), b))
    return known >> HasDerivative(g(f(x)), x, a * b)


@textbook(RULES)
def derivative_sum() -> Term:
    term, slope = symbol("f", Arrow((INT, REAL), REAL)), symbol("g", Arrow((INT,), REAL))
    each = ForAll(k, HasDerivative(term(k, x), x, slope(k)), where=between(m, k, n))
    return each >> HasDerivative(Sum(term(k, x), (k, m, n)), x, Sum(slope(k), (k, m, n)))


def _slope_throughout() -> Term:
    return ForAll(x, HAS_DERIVATIVE(f, x, g(x)), where=between(a, x, b))


def _inside() -> Term:
    return And(a < x, x < b)


@textbook(MEAN_VALUE)
def mean_value() -> Term:
    somewhere = Exists(x, Eq(f(b) - f(a), g(x) * (b - a)), where=_inside())
    return And(a < b, _slope_throughout()) >> somewhere


@textbook(MEAN_VALUE)
def derivative_nonnegative() -> Term:
    return And(a <= b, _slope_throughout(), ForAll(x, g(x) >= 0, where=_inside())) >> (f(a) <= f(b))


@textbook(MEAN_VALUE)
def derivative_positive() -> Term:
    return And(a < b, _slope_throughout(), ForAll(x, g(x) > 0, where=_inside())) >> (f(a) < f(b))


@textbook(MEAN_VALUE)
def derivative_zero() -> Term:
    flat = ForAll(x, Eq(g(x), 0), where=_inside())
    return And(a <= b, _slope_throughout(), flat) >> Eq(f(a), f(b))
