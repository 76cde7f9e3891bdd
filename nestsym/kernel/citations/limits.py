"""Limits as a variable grows. A name that ends in `_real` is the same fact for a real variable."""

from collections.abc import Callable
from functools import partial

from nestsym.kernel.citations.entries import enter, law, textbook
from nestsym.kernel.language.limits import (
    INFINITE_PRODUCT,
    LIMIT,
    SERIES,
    TENDS_TO,
    TENDS_TO_INFINITY,
    Eventually,
    TendsTo,
)
from nestsym.kernel.language.logic import And, Eq, Exists, ForAll, Iff, Ne
from nestsym.kernel.language.ranges import PRODUCT, SEQUENCE, SUM
from nestsym.kernel.terms import BOOL, INT, REAL, Arrow, Sort, Term, symbol

ALGEBRA = "Limits of sums, products and quotients"
ORDER = "Limits keep weak inequalities (squeeze theorem)"

a, b, epsilon = symbol("a"), symbol("b"), symbol("epsilon")
k, N = symbol("k", INT), symbol("N", INT)
u = symbol("f", SEQUENCE)

Schema = Callable[[Term, Term, Term], Term]


def function_of(variable: Term, name: str, output: Sort = REAL) -> Term:
    return symbol(name, Arrow((INT if variable.sort is INT else REAL,), output))


def enter_for_both_sorts(name: str, source: str | None, schema: Schema) -> None:
    """Enter a fact about a variable n and functions f and g of it, for integers and for reals."""
    for suffix, n in (("", symbol("n", INT)), ("_real", symbol("t"))):
        enter(name + suffix, source, partial(schema, n, function_of(n, "f"), function_of(n, "g")))


def for_both_sorts(source: str | None) -> Callable[[Schema], None]:
    return lambda schema: enter_for_both_sorts(schema.__name__, source, schema)


@for_both_sorts(None)
def eventually_means(n: Term, *_: Term) -> Term:
    holds, start = function_of(n, "P", BOOL), symbol("N", n.sort)
    return Iff(Eventually(holds(n), n), Exists(start, ForAll(n, holds(n), where=n >= start)))


@for_both_sorts(None)
def tends_to_means(n: Term, f: Term, _: Term) -> Term:
    close = Eventually(abs(f(n) - a) < epsilon, n)
    return Iff(TENDS_TO(f, a), ForAll(epsilon, close, where=epsilon > 0))


@for_both_sorts(None)
def tends_to_infinity_means(n: Term, f: Term, _: Term) -> Term:
    return Iff(TENDS_TO_INFINITY(f), ForAll(b, Eventually(f(n) > b, n)))


@for_both_sorts(None)
def limit_value(_: Term, f: Term, __: Term) -> Term:
    return TENDS_TO(f, a) >> Eq(LIMIT(f), a)


@law
def series_value() -> Term:
    return TendsTo(SUM(u, N, k), k, a) >> Eq(SERIES(u, N), a)


@law
def infinite_product_value() -> Term:
    return TendsTo(PRODUCT(u, N, k), k, a) >> Eq(INFINITE_PRODUCT(u, N), a)


@for_both_sorts(ALGEBRA)
def limit_constant(n: Term, *_: Term) -> Term:
    return TendsTo(a, n, a)


@for_both_sorts(ALGEBRA)
def limit_add(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, a), TENDS_TO(g, b)) >> TendsTo(f(n) + g(n), n, a + b)


@for_both_sorts(ALGEBRA)
def limit_sub(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, a), TENDS_TO(g, b)) >> TendsTo(f(n) - g(n), n, a - b)


@for_both_sorts(ALGEBRA)
def limit_mul(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, a), TENDS_TO(g, b)) >> TendsTo(f(n) * g(n), n, a * b)


@for_both_sorts(ALGEBRA)
def limit_div(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, a), TENDS_TO(g, b), Ne(b, 0)) >> TendsTo(f(n) / g(n), n, a / b)


@for_both_sorts(ALGEBRA)
def limit_reciprocal(n: Term, *_: Term) -> Term:
    return TendsTo(1 / n, n, 0)


@for_both_sorts(ALGEBRA)
def limit_same_tail(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, a), Eventually(Eq(f(n), g(n)), n)) >> TENDS_TO(g, a)


@textbook(ALGEBRA)
def limit_shift() -> Term:
    n = symbol("n", INT)
    return Iff(TendsTo(u(n + k), n, a), TENDS_TO(u, a))


@textbook("A sequence converges if its even and odd terms have one limit")
def limit_interleaved() -> Term:
    n = symbol("n", INT)
    return And(TendsTo(u(k + 2 * n), n, a), TendsTo(u(k + 1 + 2 * n), n, a)) >> TENDS_TO(u, a)


@for_both_sorts(ORDER)
def limit_order(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(f, a), TENDS_TO(g, b), Eventually(f(n) <= g(n), n)) >> (a <= b)


@for_both_sorts(ORDER)
def limit_squeeze(n: Term, f: Term, g: Term) -> Term:
    return And(TENDS_TO(g, 0), Eventually(abs(f(n) - a) <= g(n), n)) >> TENDS_TO(f, a)


@textbook("Monotone convergence theorem")
def monotone_convergence() -> Term:
    n = symbol("n", INT)
    falls = ForAll(n, And(u(n + 1) <= u(n), u(n) >= a), where=n >= N)
    return falls >> TENDS_TO(u, LIMIT(u))


@textbook("Powers of a number inside (-1, 1) tend to zero")
def limit_geometric() -> Term:
    n = symbol("n", INT)
    return (abs(a) < 1) >> TendsTo(a**n, n, 0)
