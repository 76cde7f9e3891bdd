"""Terms are well sorted and never simplified, and `defined` misses no condition."""

from fractions import Fraction
from pkgutil import iter_modules

import pytest

from nestsym.kernel import citations, rules
from nestsym.kernel.language.calculus import (
    HAS_INTEGRAL,
    Derivative,
    HasDerivative,
    Integral,
    IntegralFrom,
    IntegralOverLine,
    IntegralUpTo,
    LimitAt,
    Near,
)
from nestsym.kernel.language.limits import (
    Eventually,
    InfiniteProduct,
    Limit,
    Series,
    TendsTo,
    TendsToInfinity,
)
from nestsym.kernel.language.logic import Eq, Exists, ForAll, If, Ne, Not, between, defined
from nestsym.kernel.language.matrices import Identity, Matrix, MatrixSum, Table, trace
from nestsym.kernel.language.matrix_calculus import (
    HAS_MATRIX_INTEGRAL,
    HAS_MATRIX_SUM,
    InfiniteMatrixSum,
    MatrixContinuous,
    MatrixDerivative,
    MatrixIntegral,
)
from nestsym.kernel.language.matrix_series import MatrixTendsTo, PowerSeries, expm
from nestsym.kernel.language.numbers import binomial, factorial, log, sqrt
from nestsym.kernel.language.ranges import SEQUENCE, Maximum, MinimumWhere, Product, Sum
from nestsym.kernel.language.spectra import Diagonal, det, eigenvalue, inverse, signature
from nestsym.kernel.rules import alike
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    MATRIX,
    REAL,
    Arrow,
    KernelError,
    as_term,
    substitute,
    subterms,
    symbol,
)

x, y, t = map(symbol, "xyt")
j, k, n = (symbol(name, INT) for name in "jkn")
A = symbol("A", MATRIX)
f = symbol("f", SEQUENCE)
HALF = Fraction(1, 2)
ROW, SQUARE = Matrix([[1, 2]]), Matrix([[2, 1], [1, 2]])


@pytest.mark.parametrize(
    "build",
    [
        lambda: x + 0.5,
        lambda: x + True,
        lambda: 0 < x < 1,
        lambda: f(x),
        lambda: f(n / 1),
        lambda: f(2**n),
        lambda: f(n, n),
        lambda: A + 1,
        lambda: A * A,
        lambda: A < A,
        lambda: Eq(A, 0),
        lambda: Sum(x, (x, 1, 2)),
        lambda: Sum(k, (k, 1, x)),
        lambda: LAMBDA(x, x, x),
        lambda: LAMBDA(x + 1, x),
        lambda: ForAll(f, f(0) > 0),
        lambda: Matrix([[1, 2], [3]]),
        lambda: setattr(x, "sort", INT),
        lambda: substitute(f(0), {f: LAMBDA(x, x)}),
        lambda: substitute(n, {symbol("g", Arrow((INT,), INT)): f}),
    ],
)
def test_an_ill_formed_term_cannot_be_made(build):
    with pytest.raises(KernelError):
        build()


def test_only_what_is_always_an_integer_has_that_sort():
    assert {term.sort for term in (n**2, abs(n) - k, Sum(k, (k, 1, n)), as_term(4))} == {INT}
    assert {term.sort for term in (n**-1, n**k, n / 2, If(n > 0, n, x), n * HALF)} == {REAL}


def test_nothing_is_simplified_on_sight():
    assert (x / x).args == (x, x)
    assert defined(0 * (1 / x)) is Ne(x, 0)


def test_substitution_is_simultaneous_and_skips_bound_variables():
    assert substitute(j - k, {j: k, k: j}) is k - j
    assert substitute(Sum(k, (k, 1, k)), {k: 5}) is Sum(k, (k, 1, 5))


@pytest.mark.parametrize(
    "term, values, expected",
    [
        (Sum(k * x, (k, 1, 2)), {x: k}, Sum(n * k, (n, 1, 2))),
        (Sum(f(k), (k, 1, 2)), {f: LAMBDA(j, j * k)}, Sum(n * k, (n, 1, 2))),
        (f(k), {f: LAMBDA(j, Sum(j * k, (k, 1, 2)))}, Sum(k * n, (n, 1, 2))),
        (
            Sum(k * x * symbol("k'", INT), (k, 1, 2)),
            {x: k},
            Sum(n * k * symbol("k'", INT), (n, 1, 2)),
        ),
        (Table(j - k * x, (j, 2), (k, 2)), {x: j}, Table(n - k * j, (n, 2), (k, 2))),
    ],
)
def test_substitution_captures_nothing(term, values, expected):
    assert alike(substitute(term, values), expected)


@pytest.mark.parametrize(
    "term, same, different",
    [
        (x > y, y < x, x < y),
        (x >= y, y <= x, y < x),
        (Exists(x, x > y), Not(ForAll(t, Not(t > y))), ForAll(x, x > y)),
        (ForAll(x, x > 0), ForAll(y, y > 0), ForAll(n, n > 0)),
        (Limit(1 / n, n), Limit(1 / k, k), Limit(1 / t, t)),
        (sqrt(x / 2 + x / 2), sqrt(x), sqrt(x / 0 + x)),
        (LAMBDA(j, k, j - k), LAMBDA(k, j, k - j), LAMBDA(k, j, j - k)),
        (
            LAMBDA(k, k * symbol("#1", INT)),
            LAMBDA(j, j * symbol("#1", INT)),
            LAMBDA(k, k * k),
        ),
    ],
)
def test_terms_are_alike_only_if_they_mean_the_same(term, same, different):
    assert alike(term, same)
    assert not alike(term, different)


@pytest.mark.parametrize(
    "term, inside, outside",
    [
        (1 / x, 1, 0),
        (x**-1, -1, 0),
        (x**HALF, 0, -1),
        (x**-HALF, 1, 0),
        ((-2) ** x, -3, HALF),
        (0**x, 0, -1),
        (sqrt(x), 0, -1),
        (log(x), HALF, 0),
        (factorial(x), 0, -1),
        (factorial(x), 3, HALF),
        (binomial(3, x), -1, HALF),
        (If(x > 0, log(x), 1 / (x + 1)), 0, -1),
        (Ne(x, 0) & (1 / x > 1 / (x - 1)), 0, 1),
        ((x <= 0) | (log(x) > 1 / (x - 1)), -1, 1),
        (Sum(1 / (k - x), (k, 1, 3)), 4, 3),
        (Product(1 / k, (k, n, 0)), 1, 0),
        (Maximum(k, (k, 1, n)), 1, 0),
        (MinimumWhere(k, (k, 1, 3), k > x), 2, 3),
        (ForAll(k, 1 / (k - x) > 0, where=between(1, k, 2)), 0, 2),
        (Exists(k, 1 / (k - x) > 0, where=between(1, k, 2)), 0, 2),
        (Table(1 / (j - k - x), (j, 2), (k, 2)), 2, -1),
        (Diagonal(1 / (k - x), (k, 2)), 0, 2),
        (MatrixSum(Identity(k), (k, 1, n)), 1, 2),
        (Identity(n), 0, -1),
        (ROW[1, n], 2, 3),
        (ROW + A, ROW, ROW.T),
        (ROW @ A, SQUARE, ROW),
        (SQUARE**n, 0, -1),
        (A**2, SQUARE, ROW),
        (trace(A), SQUARE, ROW),
        (det(A), SQUARE, ROW),
        (expm(A), SQUARE, ROW),
        (inverse(A), SQUARE, ROW.T @ ROW),
        (signature(A), SQUARE, Matrix([[1, 2], [0, 1]])),
        (eigenvalue(SQUARE, n), 2, 3),
    ],
)
def test_a_term_is_defined_only_inside_its_domain(term, inside, outside):
    (variable,) = term.free
    assert rules.compute(substitute(defined(term), {variable: inside}))
    assert rules.compute(Not(substitute(defined(term), {variable: outside})))


@pytest.mark.parametrize(
    "term",
    [
        *(build(1 / y, n) for build in (Limit, TendsToInfinity)),
        *(build(1 / y, k, 0) for build in (Series, InfiniteProduct, TendsTo)),
        *(build(1 / y, x, 0) for build in (LimitAt, HasDerivative, IntegralFrom, IntegralUpTo)),
        *(build(1 / y, x) for build in (Derivative, IntegralOverLine)),
        *(build(A / y, (x, 0, 1)) for build in (MatrixIntegral, MatrixContinuous)),
        Eventually(1 / y > 0, n),
        Integral(1 / y, (x, 0, 1)),
        PowerSeries(1 / y, k, A),
        MatrixTendsTo(A / y, k, A),
        MatrixDerivative(A / y, x),
        InfiniteMatrixSum(A / y, k),
        Near(1 / y > 0, x, 0),
        HAS_INTEGRAL(LAMBDA(x, 1 / y), 0, 1, 0),
        HAS_MATRIX_INTEGRAL(LAMBDA(x, A / y), 0, 1, A),
        HAS_MATRIX_SUM(LAMBDA(k, A / y), A),
        substitute(LimitAt(x * t, x, 0), {t: 1 / y}),
        substitute(LimitAt(sqrt(x) * t, x, 0), {t: 1 / y}),
    ],
    ids=lambda term: term.name,
)
def test_a_binder_does_not_hide_the_conditions_of_its_body(term):
    assert Ne(y, 0) in set(subterms(defined(term)))


def test_every_module_of_citations_is_listed():
    modules = {module.name for module in iter_modules(citations.__path__)}
    assert modules - {"entries"} == set(citations._SUBJECTS)
