"""Gosper's algorithm with parameters, which is also the heart of Zeilberger's. It only proposes."""

from collections.abc import Sequence

from nestsym.kernel.terms import Term
from nestsym.provers.analysis.algebra import Ratio, combination_of, common_denominator

_HIGHEST_DEGREE = 40


def shift_between(first: Ratio, second: Ratio, k: Term) -> int | None:
    """The integer h for which the polynomial first(k) is a multiple of second(k + h)."""
    degree = first.degree(k)
    if degree < 1 or degree != second.degree(k):
        return None
    own, other = (p.coefficient(k, degree - 1) / p.coefficient(k, degree) for p in (first, second))
    shift = ((own - other) / degree).number
    if shift is None or shift.denominator != 1 or abs(shift) > _HIGHEST_DEGREE:
        return None
    return None if (first / second.shifted(k, int(shift))).mentions(k) else int(shift)


def _separated(growth: Ratio, k: Term) -> tuple[Ratio, Ratio, Ratio]:
    """a, b, c with growth = a/b * c(k + 1)/c(k), where a(k) and b(k + h) share no factor."""
    c = growth.field(1)
    while True:
        factors = growth.factors()[1]
        pairs = ((f, g) for f, up in factors if up > 0 for g, down in factors if down < 0)
        found = next(((f, h) for f, g in pairs if (h := shift_between(f, g, k) or 0) > 0), None)
        if found is None:
            return growth.numerator, growth.denominator, c
        factor, shift = found
        growth = growth * factor.shifted(k, -shift) / factor
        for step in range(1, shift + 1):
            c *= factor.shifted(k, -step)


def _degree_bound(a: Ratio, b: Ratio, highest: int, k: Term) -> int:
    """For x in a(k) x(k + 1) - b(k) x(k), when that has degree `highest`."""
    top = max(a.degree(k), b.degree(k))
    if a.coefficient(k, top) - b.coefficient(k, top):
        return highest - top
    special = (
        (b.coefficient(k, top - 1) - a.coefficient(k, top - 1)) / a.coefficient(k, top)
    ).number
    exceptional = int(special) if special is not None and special.denominator == 1 else 0
    return max(highest - top + 1, exceptional)


def telescoped(
    growth: Ratio, summand: Ratio, spare: Sequence[Ratio], k: Term
) -> tuple[Ratio, list[Ratio]] | None:
    """For a term B with B(k + 1)/B(k) = growth: y, and weights free of k, such that
    summand*B is the difference of y*B plus the weighted sum of spare*B."""
    field = growth.field
    common = common_denominator([summand, *spare])
    a, b, c = _separated(growth * common / common.shifted(k, 1), k)
    b = b.shifted(k, -1)
    sides = [c * common * part for part in (*spare, summand)]
    degree = _degree_bound(a, b, max(side.degree(k) for side in sides), k)
    if degree > _HIGHEST_DEGREE:
        return None
    basis = [field(k) ** place for place in range(degree + 1)]
    differences = [a * x.shifted(k, 1) - b * x for x in basis]
    values = combination_of([*differences, *sides[:-1]], sides[-1], k)
    if values is None:
        return None
    x = sum((value * monomial for value, monomial in zip(values, basis, strict=False)), field(0))
    return b * x / (c * common), values[len(basis) :]
