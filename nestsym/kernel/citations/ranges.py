"""The recurrences that define sums, products and extremes. The rest is proved from them."""

from nestsym.kernel.citations.entries import law
from nestsym.kernel.language.logic import And, Eq, Exists, ForAll, between
from nestsym.kernel.language.numbers import Max, Min
from nestsym.kernel.language.ranges import MAXIMUM, MINIMUM, MINIMUM_WHERE, PRODUCT, SEQUENCE, SUM
from nestsym.kernel.terms import BOOL, INT, Arrow, Term, symbol

f = symbol("f", SEQUENCE)
a, b = symbol("a", INT), symbol("b", INT)


@law
def sum_empty() -> Term:
    return (b < a) >> Eq(SUM(f, a, b), 0)


@law
def sum_step() -> Term:
    return (a <= b) >> Eq(SUM(f, a, b), SUM(f, a, b - 1) + f(b))


@law
def product_empty() -> Term:
    return (b < a) >> Eq(PRODUCT(f, a, b), 1)


@law
def product_step() -> Term:
    return (a <= b) >> Eq(PRODUCT(f, a, b), PRODUCT(f, a, b - 1) * f(b))


@law
def maximum_single() -> Term:
    return Eq(a, b) >> Eq(MAXIMUM(f, a, b), f(b))


@law
def maximum_step() -> Term:
    return (a < b) >> Eq(MAXIMUM(f, a, b), Max(MAXIMUM(f, a, b - 1), f(b)))


@law
def minimum_single() -> Term:
    return Eq(a, b) >> Eq(MINIMUM(f, a, b), f(b))


@law
def minimum_step() -> Term:
    return (a < b) >> Eq(MINIMUM(f, a, b), Min(MINIMUM(f, a, b - 1), f(b)))


@law
def minimum_where_attained() -> Term:
    chosen, j, k = symbol("P", Arrow((INT,), BOOL)), symbol("j", INT), symbol("k", INT)
    least = ForAll(j, f(k) <= f(j), where=And(between(a, j, b), chosen(j)))
    return And(between(a, k, b), chosen(k), least) >> Eq(MINIMUM_WHERE(f, chosen, a, b), f(k))


@law
def minimum_where_exists() -> Term:
    chosen, j, k = symbol("P", Arrow((INT,), BOOL)), symbol("j", INT), symbol("k", INT)
    least = ForAll(j, f(k) <= f(j), where=And(between(a, j, b), chosen(j)))
    some = Exists(k, chosen(k), where=between(a, k, b))
    return some >> Exists(k, And(chosen(k), least), where=between(a, k, b))
