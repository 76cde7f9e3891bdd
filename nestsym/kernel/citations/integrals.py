"""Integrals: the fundamental theorem, the laws of order and addition, and the classical values."""

from fractions import Fraction

from nestsym.kernel.citations.entries import law, textbook
from nestsym.kernel.language.calculus import (
    HAS_DERIVATIVE,
    HAS_INTEGRAL,
    INTEGRAL,
    INTEGRAL_FROM,
    INTEGRAL_OVER_LINE,
    INTEGRAL_UP_TO,
    HasDerivative,
    Integral,
    Near,
    integrable,
    strictly_between,
)
from nestsym.kernel.language.limits import REAL_FUNCTION, Converges, Eventually, TendsTo
from nestsym.kernel.language.logic import And, Eq, ForAll, between
from nestsym.kernel.language.numbers import Max, Min, exp, factorial, pi, sin, sqrt
from nestsym.kernel.language.ranges import Sum
from nestsym.kernel.terms import INT, LAMBDA, Term, symbol

fundamental = textbook("Fundamental theorem of calculus")
properties = textbook("Existence, additivity and order of integrals")
classical = textbook("The integrals of Gauss, Euler and Dirichlet")

F, f, g, h = (symbol(name, REAL_FUNCTION) for name in "Ffgh")
a, b, c, p, t, u, v, x = map(symbol, "abcptuvx")
k, m, n = (symbol(name, INT) for name in "kmn")


def _on_closed(formula: Term) -> Term:
    return ForAll(x, formula, where=between(Min(a, b), x, Max(a, b)))


def _on_open(formula: Term) -> Term:
    return And(a < b, ForAll(x, formula, where=And(a < x, x < b)))


@law
def integral_value() -> Term:
    return HAS_INTEGRAL(f, a, b, u) >> Eq(INTEGRAL(f, a, b), u)


@law
def integral_empty() -> Term:
    return Eq(a, b) >> HAS_INTEGRAL(f, a, b, 0)


@law
def integral_reversed() -> Term:
    return HAS_INTEGRAL(f, b, a, u) >> HAS_INTEGRAL(f, a, b, -u)


@law
def integral_from_value() -> Term:
    return TendsTo(INTEGRAL(f, a, t), t, u) >> Eq(INTEGRAL_FROM(f, a), u)


@law
def integral_up_to_value() -> Term:
    return TendsTo(INTEGRAL(f, -t, a), t, u) >> Eq(INTEGRAL_UP_TO(f, a), u)


@law
def integral_over_line_value() -> Term:
    return Eq(INTEGRAL_OVER_LINE(f), INTEGRAL_UP_TO(f, 0) + INTEGRAL_FROM(f, 0))


@fundamental
def integral_by_antiderivative() -> Term:
    return _on_closed(HAS_DERIVATIVE(F, x, f(x))) >> HAS_INTEGRAL(f, a, b, F(b) - F(a))


@fundamental
def integral_improper() -> Term:
    ends = And(TendsTo(F(a + 1 / t), t, u), TendsTo(F(b - 1 / t), t, v))
    return And(_on_open(HAS_DERIVATIVE(F, x, f(x))), ends) >> HAS_INTEGRAL(f, a, b, v - u)


@fundamental
def integral_needs_limits() -> Term:
    ends = And(Converges(F(a + 1 / t), t), Converges(F(b - 1 / t), t))
    return _on_open(HAS_DERIVATIVE(F, x, f(x))) >> (HAS_INTEGRAL(f, a, b, u) >> ends)


@fundamental
def derivative_integral() -> Term:
    smooth = HAS_DERIVATIVE(f, x, g(x))
    return And(_on_closed(smooth), Near(smooth, x, b)) >> HasDerivative(INTEGRAL(f, a, b), b, f(b))


@properties
def integral_exists() -> Term:
    return _on_closed(HAS_DERIVATIVE(f, x, g(x))) >> integrable(f, a, b)


@properties
def integral_exists_improper() -> Term:
    mild = And(p < 1, TendsTo(f(a + 1 / t) / t**p, t, u), TendsTo(f(b - 1 / t) / t**p, t, v))
    return And(_on_open(HAS_DERIVATIVE(f, x, g(x))), mild) >> integrable(f, a, b)


@properties
def integral_power_test() -> Term:
    known = And(Eventually(integrable(f, a, t), t), p > 1, TendsTo(t**p * f(t), t, u))
    return known >> TendsTo(INTEGRAL(f, a, t), t, INTEGRAL_FROM(f, a))


def _dominated_at(end: Term) -> Term:
    """Near one end, the integrand is at most a power of the distance to that end."""
    small = And(HAS_DERIVATIVE(f, x, g(x)), abs(f(x)) * abs(x - end) ** p <= c)
    error = abs(INTEGRAL(f, a, b)) <= c * (b - a) ** (1 - p) / (1 - p)
    return And(p < 1, _on_open(small)) >> And(integrable(f, a, b), error)


@properties
def integral_dominated_start() -> Term:
    return _dominated_at(a)


@properties
def integral_dominated_end() -> Term:
    return _dominated_at(b)


@properties
def integral_dominated_tail() -> Term:
    small = ForAll(x, And(HAS_DERIVATIVE(f, x, g(x)), abs(f(x)) * x**p <= c), where=x >= b)
    error = abs(INTEGRAL_FROM(f, a) - INTEGRAL(f, a, b)) <= c * b ** (1 - p) / (p - 1)
    return And(integrable(f, a, b), b > 0, p > 1, small) >> error


@properties
def integral_above_part() -> Term:
    converges = And(Eventually(integrable(f, a, t), t), TendsTo(INTEGRAL(f, a, t), t, u))
    known = And(converges, a <= b, ForAll(x, f(x) >= 0, where=x > b))
    return known >> (INTEGRAL(f, a, b) <= u)


@properties
def integral_adjacent() -> Term:
    parts = And(HAS_INTEGRAL(f, a, c, u), HAS_INTEGRAL(f, c, b, v))
    return parts >> HAS_INTEGRAL(f, a, b, u + v)


@properties
def integral_scaled() -> Term:
    agree = ForAll(x, Eq(f(x), c * g(x)), where=strictly_between(a, x, b))
    return And(agree, HAS_INTEGRAL(g, a, b, u)) >> HAS_INTEGRAL(f, a, b, c * u)


@properties
def integral_mirrored() -> Term:
    return HAS_INTEGRAL(LAMBDA(x, f(-x)), -b, -a, u) >> HAS_INTEGRAL(f, a, b, u)


@properties
def integral_monotone() -> Term:
    both = And(HAS_INTEGRAL(f, a, b, u), HAS_INTEGRAL(g, a, b, v))
    return And(both, _on_open(f(x) <= g(x))) >> (u <= v)


@properties
def integral_strictly_monotone() -> Term:
    both = And(HAS_INTEGRAL(f, a, b, u), HAS_INTEGRAL(g, a, b, v))
    return And(both, _on_open(f(x) < g(x))) >> (u < v)


def midpoint_sum(function: Term, low: Term, high: Term, pieces: Term) -> Term:
    width = (high - low) / pieces
    return width * Sum(function(low + (k - Fraction(1, 2)) * width), (k, 1, pieces))


@textbook("Error of the midpoint rule")
def integral_midpoint() -> Term:
    bends = And(HAS_DERIVATIVE(f, x, g(x)), HAS_DERIVATIVE(g, x, h(x)), abs(h(x)) <= c)
    error = abs(INTEGRAL(f, a, b) - midpoint_sum(f, a, b, n))
    return And(n >= 1, _on_closed(bends)) >> (error <= c * abs(b - a) ** 3 / (24 * n**2))


@textbook("Riemann sums tend to the integral")
def riemann_sums() -> Term:
    smooth = ForAll(x, HAS_DERIVATIVE(f, x, g(x)), where=between(0, x, 1))
    sums = (Sum(f(k / n) / n, (k, low, high)) for low in (0, 1) for high in (n - 1, n))
    return smooth >> And(*(TendsTo(total, n, INTEGRAL(f, 0, 1)) for total in sums))


def bell(end: Term) -> Term:
    """The integral of exp(-x^2) from 0 to `end`."""
    return INTEGRAL(LAMBDA(x, exp(-(x**2))), 0, end)


@classical
def gaussian_integral() -> Term:
    return And(TendsTo(bell(t), t, sqrt(pi) / 2), TendsTo(bell(-t), t, -sqrt(pi) / 2))


@classical
def gamma_integral() -> Term:
    partial = Integral(x**n * exp(-c * x), (x, 0, t))
    return And(n >= 0, c > 0) >> TendsTo(partial, t, factorial(n) / c ** (n + 1))


@classical
def gamma_integral_half() -> Term:
    partial = Integral(x**n / sqrt(x) * exp(-c * x), (x, 0, t))
    value = factorial(2 * n) / (factorial(n) * (4 * c) ** n) * sqrt(pi / c)
    return And(n >= 0, c > 0) >> TendsTo(partial, t, value)


@classical
def beta_integral() -> Term:
    value = factorial(m) * factorial(n) / factorial(m + n + 1)
    return And(m >= 0, n >= 0) >> HAS_INTEGRAL(LAMBDA(x, x**m * (1 - x) ** n), 0, 1, value)


@classical
def dirichlet_integral() -> Term:
    return (c > 0) >> TendsTo(Integral(sin(c * x) / x, (x, 0, t)), t, pi / 2)
