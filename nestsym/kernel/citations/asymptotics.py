"""What holds eventually, what tends to infinity, and expansions of the elementary functions."""

from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise
from math import factorial as count_orders

from nestsym.kernel.citations.derivatives import CONTINUITY
from nestsym.kernel.citations.entries import law, textbook
from nestsym.kernel.citations.limits import (
    ALGEBRA,
    ORDER,
    enter_for_both_sorts,
    for_both_sorts,
    function_of,
)
from nestsym.kernel.language.calculus import HAS_DERIVATIVE, LIMIT_AT, REAL_PREDICATE, Near
from nestsym.kernel.language.limits import (
    REAL_FUNCTION,
    TENDS_TO,
    TENDS_TO_INFINITY,
    Eventually,
    TendsTo,
    TendsToInfinity,
)
from nestsym.kernel.language.logic import And, Eq, ForAll, If, Not
from nestsym.kernel.language.numbers import exp, factorial, log, pi, sqrt
from nestsym.kernel.language.ranges import SEQUENCE
from nestsym.kernel.terms import BOOL, INT, Term, as_term, symbol

INFINITE = "Infinite limits and orders of growth"
HIGHEST_ORDER = 8

a, b, t, x = map(symbol, "abtx")
k = symbol("k", INT)
F, u, within = symbol("F", REAL_FUNCTION), symbol("u", SEQUENCE), symbol("P", REAL_PREDICATE)


@for_both_sorts(None)
def eventually_always(n: Term, *_: Term) -> Term:
    P = function_of(n, "P", BOOL)
    return ForAll(n, P(n)) >> Eventually(P(n), n)


@for_both_sorts(None)
def eventually_follows(n: Term, *_: Term) -> Term:
    P, Q = function_of(n, "P", BOOL), function_of(n, "Q", BOOL)
    return And(Eventually(P(n), n), Eventually(P(n) >> Q(n), n)) >> Eventually(Q(n), n)


@for_both_sorts(None)
def eventually_consistent(n: Term, *_: Term) -> Term:
    P = function_of(n, "P", BOOL)
    return Eventually(Not(P(n)), n) >> Not(Eventually(P(n), n))


@for_both_sorts(None)
def eventually_large(n: Term, *_: Term) -> Term:
    return Eventually(n > a, n)


@law
def limit_at_right() -> Term:
    approach = And(Eventually(within(x + 1 / t), t), TendsTo(F(x + 1 / t), t, a))
    return approach >> Eq(LIMIT_AT(F, within, x), a)


@law
def limit_at_left() -> Term:
    approach = And(Eventually(Not(within(x + 1 / t)), t), TendsTo(F(x - 1 / t), t, a))
    return approach >> Eq(LIMIT_AT(F, within, x), a)


@for_both_sorts(ALGEBRA)
def limit_neg(n: Term, f: Term, _: Term) -> Term:
    return TENDS_TO(f, a) >> TendsTo(-f(n), n, -a)


@for_both_sorts(ALGEBRA)
def limit_pow(n: Term, f: Term, _: Term) -> Term:
    return And(TENDS_TO(f, a), Not(Eq(a, 0)) | (k >= 0)) >> TendsTo(f(n) ** k, n, a**k)


@for_both_sorts(ALGEBRA)
def limit_compose(n: Term, *_: Term) -> Term:
    g = function_of(n, "g", INT)
    return And(TENDS_TO(u, a), TENDS_TO_INFINITY(g)) >> TendsTo(u(g(n)), n, a)


@for_both_sorts(ALGEBRA)
def limit_compose_function(n: Term, _: Term, g: Term) -> Term:
    return And(TENDS_TO(F, a), TENDS_TO_INFINITY(g)) >> TendsTo(F(g(n)), n, a)


@for_both_sorts(ORDER)
def limit_positive(n: Term, f: Term, _: Term) -> Term:
    return And(TENDS_TO(f, a), a > 0) >> Eventually(f(n) > 0, n)


@for_both_sorts(ORDER)
def limit_bounded(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, 0), Eventually(abs(g(n)) <= 1, n)) >> TendsTo(f(n) * g(n), n, 0)


@for_both_sorts(CONTINUITY)
def limit_continuous(n: Term, f: Term, _: Term) -> Term:
    return And(TENDS_TO(f, a), HAS_DERIVATIVE(F, a, b)) >> TendsTo(F(f(n)), n, F(a))


@for_both_sorts(INFINITE)
def infinity_variable(n: Term, *_: Term) -> Term:
    return TendsToInfinity(n, n)


@for_both_sorts(INFINITE)
def infinity_reciprocal(n: Term, f: Term, _: Term) -> Term:
    return TENDS_TO_INFINITY(f) >> TendsTo(1 / f(n), n, 0)


@for_both_sorts(INFINITE)
def infinity_quotient(n: Term, f: Term, g: Term) -> Term:
    h = function_of(n, "h")
    parts = And(TENDS_TO(h, a), a > 0, TENDS_TO(g, 0), Eventually(g(n) > 0, n))
    return And(parts, Eventually(Eq(f(n), h(n) / g(n)), n)) >> TENDS_TO_INFINITY(f)


@for_both_sorts(INFINITE)
def infinity_above(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO_INFINITY(g), Eventually(f(n) >= g(n), n)) >> TENDS_TO_INFINITY(f)


@for_both_sorts(INFINITE)
def infinity_no_limit(n: Term, f: Term, _: Term) -> Term:
    fates = (TENDS_TO(f, a), TENDS_TO_INFINITY(f), TendsToInfinity(-f(n), n))
    return And(*(Not(And(*pair)) for pair in combinations(fates, 2)))


@for_both_sorts(INFINITE)
def infinity_log(n: Term, f: Term, _: Term) -> Term:
    slower = And(TendsToInfinity(log(f(n)), n), TendsTo(log(f(n)) / f(n), n, 0))
    return TENDS_TO_INFINITY(f) >> slower


@for_both_sorts(INFINITE)
def infinity_exp(n: Term, f: Term, _: Term) -> Term:
    return TENDS_TO_INFINITY(f) >> TendsTo(exp(-f(n)), n, 0)


def stirling_estimate(count: Term) -> Term:
    return exp((count + Fraction(1, 2)) * log(count) - count)


@textbook("Stirling's formula")
def stirling() -> Term:
    return TendsTo(factorial(k) / stirling_estimate(k), k, sqrt(2 * pi))


def _taylor(order: int, n: Term, f: Term, _: Term) -> Term:
    """With F0' = F1, F1' = F2, ... near a, F0 is its polynomial plus (x - a)^order times a rest."""
    slopes = [symbol(f"F{place}", REAL_FUNCTION) for place in range(order + 1)]
    smooth = (Near(HAS_DERIVATIVE(own, x, slope(x)), x, a) for own, slope in pairwise(slopes))
    *coefficients, last = (slope(a) / count_orders(place) for place, slope in enumerate(slopes))
    step = f(n) - a
    polynomial = sum((c * step**place for place, c in enumerate(coefficients)), as_term(0))
    rest = If(Eq(step, 0), last, (slopes[0](f(n)) - polynomial) / step**order)
    expansion = Eq(slopes[0](f(n)), polynomial + step**order * rest)
    return And(TENDS_TO(f, a), *smooth) >> And(expansion, TendsTo(rest, n, last))


for _order in range(1, HIGHEST_ORDER + 1):
    enter_for_both_sorts(f"taylor_{_order}", "Taylor's theorem", partial(_taylor, _order))
