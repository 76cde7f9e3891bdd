"""The standard series, and tests of convergence.

A series is known by the ratio of its consecutive terms, so that it may be written in any way.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import prod

from nestsym.kernel.citations.entries import enter, textbook
from nestsym.kernel.definitions import define
from nestsym.kernel.language.calculus import HAS_DERIVATIVE
from nestsym.kernel.language.limits import (
    REAL_FUNCTION,
    SERIES,
    TENDS_TO,
    Eventually,
    Limit,
    Series,
    TendsTo,
    TendsToInfinity,
)
from nestsym.kernel.language.logic import TRUE, And, Eq, ForAll, Ne, between
from nestsym.kernel.language.numbers import atan, cos, cosh, exp, log, pi, sin, sinh, sqrt
from nestsym.kernel.language.ranges import SEQUENCE, SUM, Sum
from nestsym.kernel.terms import INT, Term, TermLike, as_term, symbol

TESTS = "Tests for the convergence of series"
POWER_SERIES = "Power series of the elementary functions"
ZETA = "Euler's sums of reciprocal powers"
HARMONIC = "Growth of the harmonic sums"

f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
a, c, p, x = map(symbol, "acpx")
k, m, n, M, N = (symbol(name, INT) for name in "kmnMN")
HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Hypergeometric:
    """The series that starts with 1, in which term j + 1 is term j times
    `multiplier` * product(j + above) / product(j + below)."""

    source: str
    multiplier: TermLike
    above: tuple[TermLike, ...]
    below: tuple[TermLike, ...]
    value: Term
    where: Term = TRUE

    def step(self) -> Term:
        above, below = (prod(k - N + s for s in shifts) for shifts in (self.above, self.below))
        return Eq(below * f(k + 1), as_term(self.multiplier) * above * f(k))

    def formula(self) -> Term:
        known = And(self.where, ForAll(k, self.step(), where=k >= N))
        return known >> TendsTo(SUM(f, N, n), n, f(N) * self.value)


_power_series = partial(Hypergeometric, POWER_SERIES)
_ODD = ((HALF,), (3 * HALF,))
STANDARD_SERIES = {
    "series_exp": _power_series(x, (), (1,), exp(x)),
    "series_binomial": _power_series(x, (a,), (1,), (1 - x) ** -a, abs(x) < 1),
    "series_log": _power_series(x, (1,), (2,), -log(1 - x) / x, And(x >= -1, x < 1, Ne(x, 0))),
    "series_atan": _power_series(-(x**2), *_ODD, atan(x) / x, And(abs(x) <= 1, Ne(x, 0))),
    "series_atanh": _power_series(
        x**2, *_ODD, log((1 + x) / (1 - x)) / (2 * x), And(abs(x) < 1, Ne(x, 0))
    ),
    "series_cos": _power_series(-(x**2) / 4, (), (HALF, 1), cos(x)),
    "series_cosh": _power_series(x**2 / 4, (), (HALF, 1), cosh(x)),
    "series_sin": _power_series(-(x**2) / 4, (), (1, 3 * HALF), sin(x) / x, Ne(x, 0)),
    "series_sinh": _power_series(x**2 / 4, (), (1, 3 * HALF), sinh(x) / x, Ne(x, 0)),
    "series_squares": Hypergeometric(ZETA, 1, (1,) * 2, (2,) * 2, pi**2 / 6),
    "series_fourth_powers": Hypergeometric(ZETA, 1, (1,) * 4, (2,) * 4, pi**4 / 90),
    "series_sixth_powers": Hypergeometric(ZETA, 1, (1,) * 6, (2,) * 6, pi**6 / 945),
    "series_alternating_squares": Hypergeometric(ZETA, -1, (1,) * 2, (2,) * 2, pi**2 / 12),
    "series_odd_squares": Hypergeometric(ZETA, 1, (HALF,) * 2, (3 * HALF,) * 2, pi**2 / 8),
}
for _name, _series in STANDARD_SERIES.items():
    enter(_name, _series.source, _series.formula)


@textbook("Binomial theorem")
def binomial_theorem() -> Term:
    step = Eq((k - N + 1) * f(k + 1), x * (m - (k - N)) * f(k))
    known = And(m >= 0, ForAll(k, step, where=between(N, k, N + m - 1)))
    return known >> Eq(SUM(f, N, N + m), f(N) * (1 + x) ** m)


EULER_GAMMA = define("euler_gamma", Limit(Sum(1 / k, (k, 1, n)) - log(n), n), latex=r"\gamma")()
# By how much 1/s + 1/(s + 1) + ... + 1/(s + n) comes to exceed the harmonic sum, for each s.
HARMONIC_EXCESS = {
    Fraction(1): as_term(0),
    HALF: 2 * log(2),
    Fraction(1, 3): 3 * log(3) / 2 + pi / (2 * sqrt(3)),
    Fraction(2, 3): 3 * log(3) / 2 - pi / (2 * sqrt(3)),
    Fraction(1, 4): 3 * log(2) + pi / 2,
    Fraction(3, 4): 3 * log(2) - pi / 2,
}


def _harmonic(start: Fraction) -> Term:
    known = ForAll(k, Eq((k - N + start) * f(k), c), where=k >= N)
    excess = c * (EULER_GAMMA + HARMONIC_EXCESS[start])
    return known >> TendsTo(SUM(f, N, n) - c * log(n), n, excess)


for _start in HARMONIC_EXCESS:
    enter(f"harmonic_{_start}", HARMONIC, partial(_harmonic, _start))


@textbook(HARMONIC)
def euler_gamma_digits() -> Term:
    return abs(EULER_GAMMA - Fraction("0.57721566490153286060651209")) < Fraction(1, 10**26)


def _converges(term: Term = f) -> Term:
    return TendsTo(SUM(term, N, n), n, SERIES(term, N))


def _alternates() -> Term:
    return And(f(k) * f(k + 1) <= 0, abs(f(k + 1)) <= abs(f(k)))


@textbook(TESTS)
def series_terms_vanish() -> Term:
    return TendsTo(SUM(f, N, n), n, a) >> TENDS_TO(f, 0)


@textbook(TESTS)
def ratio_test() -> Term:
    known = And(Eventually(Eq(f(k + 1), g(k) * f(k)), k), TENDS_TO(g, a), abs(a) < 1)
    return known >> And(TENDS_TO(f, 0), _converges())


@textbook(TESTS)
def series_power_test() -> Term:
    return And(p > 1, TendsTo(k**p * f(k), k, a)) >> _converges()


@textbook(TESTS)
def series_harmonic_test() -> Term:
    return And(c > 0, Eventually(k * f(k) >= c, k)) >> TendsToInfinity(SUM(f, N, n), n)


@textbook(TESTS)
def series_alternating_test() -> Term:
    return And(TENDS_TO(f, 0), Eventually(_alternates(), k)) >> _converges()


@textbook(TESTS)
def series_alternating_tail() -> Term:
    known = And(M >= N, TENDS_TO(f, 0), ForAll(k, _alternates(), where=k >= M))
    return known >> And(_converges(), abs(SERIES(f, N) - SUM(f, N, M - 1)) <= abs(f(M)))


@textbook(TESTS)
def series_dominated_tail() -> Term:
    dominated = ForAll(k, And(abs(f(k)) <= g(k) - g(k + 1), g(k) >= 0), where=k >= M)
    error = abs(SERIES(f, N) - SUM(f, N, M - 1))
    return And(M >= N, dominated) >> And(_converges(), error <= g(M))


@textbook(TESTS)
def series_above_partial_sum() -> Term:
    known = And(_converges(), M >= N - 1, ForAll(k, f(k) >= 0, where=k > M))
    return known >> (SUM(f, N, M) <= SERIES(f, N))


@textbook(TESTS)
def series_monotone() -> Term:
    known = And(_converges(f), _converges(g), M >= N, ForAll(k, f(k) <= g(k), where=k >= N))
    return known >> (SERIES(f, N) - f(M) <= SERIES(g, N) - g(M))


F, F1, F2, F3 = (symbol(name, REAL_FUNCTION) for name in ("F", "F1", "F2", "F3"))
INTEGRAL_TEST = "Comparison of sums with integrals (Euler-Maclaurin)"


def _smooth(order: int, where: Term) -> Term:
    """F has the derivatives F1, F2, ... up to `order`, and the last keeps the sign of c."""
    slopes = (F, F1, F2, F3)[: order + 1]
    chain = (HAS_DERIVATIVE(own, x, slope(x)) for own, slope in pairwise(slopes))
    return And(Ne(c, 0), ForAll(x, And(*chain, c * slopes[-1](x) >= 0), where=where))


def _sum_by_integral(order: int) -> Term:
    """The error of the trapezoid rule, for monotone terms (order 2) or convex ones (order 3)."""
    error = Sum(F1(k), (k, M, N)) - (F(N) - F(M) + (F1(M) + F1(N)) / 2)
    bound = abs(F1(N) - F1(M)) / 2 if order == 2 else abs(F2(N) - F2(M)) / 8
    return And(M <= N, _smooth(order, between(M, x, N))) >> (abs(error) <= bound)


def _series_by_integral(order: int) -> Term:
    """The same in the limit; F1 and F2 tend to zero because they are monotone and F converges."""
    error = Series(F1(k), k, M) - (a - F(M) + F1(M) / 2)
    bound = abs(F1(M)) / 2 if order == 2 else abs(F2(M)) / 8
    total = TendsTo(Sum(F1(k), (k, M, n)), n, Series(F1(k), k, M))
    return And(TENDS_TO(F, a), _smooth(order, x >= M)) >> And(total, abs(error) <= bound)


for _order in (2, 3):
    enter(f"sum_by_integral_{_order}", INTEGRAL_TEST, partial(_sum_by_integral, _order))
    enter(f"series_by_integral_{_order}", INTEGRAL_TEST, partial(_series_by_integral, _order))


@textbook(TESTS)
def series_restarted() -> Term:
    later = TendsTo(SUM(f, M, n), n, a)
    return And(M >= N, later) >> And(_converges(), Eq(SERIES(f, N), SUM(f, N, M - 1) + a))
