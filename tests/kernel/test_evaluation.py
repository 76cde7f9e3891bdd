"""The rule `compute` accepts what is certain, and nothing that is only close."""

from fractions import Fraction

import pytest

from nestsym.kernel import rules
from nestsym.kernel.definitions import define, recurrence
from nestsym.kernel.language.limits import Limit
from nestsym.kernel.language.logic import Eq, Exists, ForAll, If, Ne, Not, between
from nestsym.kernel.language.matrices import Identity, Matrix, Zero
from nestsym.kernel.language.matrix_series import expm
from nestsym.kernel.language.numbers import (
    IsInteger,
    Max,
    binomial,
    ceil,
    exp,
    factorial,
    floor,
    log,
    pi,
    sin,
    sqrt,
    tan,
)
from nestsym.kernel.language.ranges import SEQUENCE, Maximum, Product, Sum
from nestsym.kernel.language.spectra import det, eigenvalue, inverse, rank, signature
from nestsym.kernel.terms import INT, LAMBDA, KernelError, as_term, substitute, symbol
from nestsym.kernel.values import Unknown

x = symbol("x")
k, n = symbol("k", INT), symbol("n", INT)
f, u = symbol("f", SEQUENCE), symbol("u", SEQUENCE)
ZERO, ONE, TWO = map(as_term, range(3))
TINY, HALF = Fraction(1, 10**100), Fraction(1, 2)
# Zero, but known only as a ball around it.
BLUR = sqrt(2) ** 2 - 2


@pytest.mark.parametrize(
    "formula",
    [
        Ne(1 + TINY, 1),
        exp(TINY) > 1 + TINY,
        exp(pi * sqrt(163)) < 262537412640768744,
        Eq(floor(1 - exp(-300)), 0),
        Eq(ceil(-HALF), 0),
        Eq(ZERO**0, 1),
        Eq((-TWO) ** -3, Fraction(-1, 8)),
        Eq((-ONE) ** (10**30 + 1), -1),
        Eq(as_term(Fraction(8, 27)) ** Fraction(2, 3), Fraction(4, 9)),
        as_term(9) ** as_term(9) ** 9 > TWO ** (10**9),
        Not(IsInteger(sqrt(10**40 + 1))),
        Eq(binomial(-1, 3), -1) & Eq(binomial(2, 3), 0) & Eq(binomial(2, -1), 0),
        Eq(Sum(k, (k, 5, 2)), 0) & Eq(Product(k, (k, 0, -1)), 1),
        Exists(k, Eq(k * k, 9), where=between(HALF, k, 3)),
        Not(ForAll(k, k < 3, where=between(HALF, k, 3 + HALF))),
        Not(Exists(k, Eq(k, 3), where=(k > 0) & (k < 3))),
        Ne(Zero(0, 2), Zero(2, 0)),
        Ne(Matrix([[1, 2]]), Matrix([[1], [2]])),
        Eq(rank(Matrix([[1, 1], [1, 1 + TINY]])), 2),
        Eq(signature(Matrix([[0, 0, 1], [0, 0, 0], [1, 0, 0]])), 1),
        eigenvalue(Matrix([[1, TINY], [TINY, 1]]), 2) < 1,
        expm(Matrix([[TINY]]))[1, 1] > 1,
    ],
)
def test_a_truth_is_accepted_and_its_denial_is_not(formula):
    assert rules.compute(formula).formula is formula
    with pytest.raises(KernelError, match="false"):
        rules.compute(Not(formula))


@pytest.mark.parametrize(
    "formula",
    [
        Eq(BLUR, 0),
        BLUR >= 0,
        BLUR > 0,
        Eq(sin(pi), 0),
        Eq(floor(BLUR), 0),
        IsInteger(BLUR),
        Eq(If(BLUR > 0, 1, 2), 2),
        Eq(Max(BLUR, 0), 0),
        1 / BLUR > 0,
        sqrt(BLUR) < 1,
        tan(pi / 2) > 0,
        Eq(BLUR**0 * ZERO**BLUR, 1),
        Eq(rank(Matrix([[BLUR]])), 1),
        inverse(Matrix([[BLUR]]))[1, 1] > 0,
        Eq(ZERO / 0, 0),
        Eq(0 * (ONE / 0), 0),
        Eq(ZERO**-1, 0),
        Eq(as_term(-8) ** Fraction(1, 3), -2),
        log(0) < 0,
        factorial(-1) > 0,
        factorial(HALF) > 0,
        binomial(HALF, 10**30) < 1,
        Eq(Zero(10**30, 0), Zero(10**30, 0)),
        Maximum(k, (k, 1, 0)) < 1,
        Eq(det(Matrix([[1, 2]])), 0),
        Eq(Identity(2) + Identity(3), Identity(2)),
        Eq(Matrix([[1, 2]])[1, 0], 2),
        Eq(signature(Matrix([[1, 5], [0, 1]])), 2),
        x * x >= 0,
        ForAll(k, k < 10**9, where=k >= 0),
        ForAll(x, x * (x - 1) >= 0, where=between(0, x, 1)),
        ForAll(k, k < 5, where=between(0, k, 3) | (k > 10**9)),
        Exists(k, between(0, k, 3) >> (k > 5)),
        Eq(Limit(1 / n, n), 0),
    ],
)
def test_what_is_undefined_or_uncertain_is_neither_accepted_nor_denied(formula):
    for either in (formula, Not(formula)):
        with pytest.raises(Unknown):
            rules.compute(either)


@pytest.mark.parametrize(
    "formula, good, bad",
    [
        (x * x - 1 < 0, (0, HALF), (0, 1)),
        (abs(x - Fraction(1, 3)) > 0, (HALF, 1), (0, 1)),
        (1 / x > -100, (1, 2), (-1, 1)),
        (Eq(floor(x), 0), (Fraction(1, 4), HALF), (HALF, 1)),
        (Not(IsInteger(x)), (Fraction(1, 4), HALF), (HALF, 3 * HALF)),
        (If(x > 0, 1, -1) > 0, (1, 2), (-1, 2)),
        (Max(x, 0) < 2, (-1, 1), (-1, 2)),
        (sin(x) > -HALF, (0, HALF), (0, 7)),
    ],
)
def test_a_box_is_covered_whole(formula, good, bad):
    assert rules.compute(formula, {x: good}).formula is between(good[0], x, good[1]) >> formula
    with pytest.raises(KernelError):
        rules.compute(formula, {x: bad})


def test_remembered_values_are_kept_apart():
    total = define("total", Sum(f(k), (k, 1, 2)))()
    scaled = substitute(total, {f: LAMBDA(k, k * n)})
    assert rules.compute(Eq(Sum(scaled, (n, 1, 3)), 18))
    (power,) = recurrence(Eq(u(0), 1), Eq(u(n + 1), x * u(n)))
    assert rules.compute(Eq(Sum(substitute(power(30), {x: k}), (k, 1, 2)), 1 + 2**30))
    roots = Sum(substitute(power(2), {x: sqrt(k)}), (k, 1, 50))
    assert rules.compute(abs(roots - 1275) < TINY)
