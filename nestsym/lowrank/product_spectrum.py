"""The eigenvalues of a product of models: the products of the factors' eigenvalues."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cmp_to_key, reduce
from typing import Any

import sympy
from flint import arb, ctx

from nestsym.digits import bits_for
from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.balls import FLOAT_DIGITS, certain, is_certain
from nestsym.lowrank.constants import ball, certified, sign
from nestsym.lowrank.entries import Kind
from nestsym.lowrank.float_values import as_float, float_digits
from nestsym.lowrank.floating import beside_symbols
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic import threshold_if_positive

MOST_DISTINCT = 200_000
# Raising to at most 10,000 powers costs fewer digits than this.
_GUARD_DIGITS = 8

Pairs = list[tuple[Any, Any]]


def _counts(total: Any, parts: int) -> Iterator[tuple[Any, ...]]:
    """The ways to share out a power; if it is a symbol, the general one, in j_1, j_2, ..."""
    if parts and not isinstance(total, int):
        rest = sympy.symbols(f"j_1:{parts}", integer=True, nonnegative=True)
        yield (total - sum(rest), *rest)
    elif parts:
        for cuts in itertools.combinations_with_replacement(range(total, -1, -1), parts - 1):
            bounds = (0, *reversed(cuts), total)
            yield tuple(high - low for low, high in itertools.pairwise(bounds))


def _power(pairs: Pairs, tau: Any) -> Pairs:
    choose = math.comb if isinstance(tau, int) else sympy.binomial
    found = []
    for counts in _counts(tau, len(pairs)):
        value, times, left = 1, 1, tau
        for (eigenvalue, multiplicity), count in reversed(list(zip(pairs, counts, strict=True))):
            value, times = (
                value * eigenvalue**count,
                times * multiplicity**count * (1 if left == count else choose(left, count)),
            )
            left -= count
        found.append((value, times))
    return found


def _products(spectra: Sequence[tuple[Pairs, Any]]) -> Pairs:
    counted = [(len(pairs), tau) for pairs, tau in spectra if pairs and isinstance(tau, int)]
    if math.prod(math.comb(tau + length - 1, tau) for length, tau in counted) > MOST_DISTINCT:
        raise InputError(f"the product has more than {MOST_DISTINCT:,} eigenvalues that may differ")
    return [
        (math.prod(value for value, _ in chosen), math.prod(times for _, times in chosen))
        for chosen in itertools.product(*(_power(pairs, tau) for pairs, tau in spectra))
    ]


def _exact_spectra(exponents: Mapping[Reduction, Any]) -> list[tuple[Pairs, Any]]:
    return [(beside_symbols(model).eigenvalues(None), tau) for model, tau in exponents.items()]


def _ball_spectra(
    exponents: Mapping[Reduction, Any], digits: int | None
) -> list[tuple[Pairs, Any]]:
    """Without `digits`, as good as floats."""

    def balls(model: Reduction) -> Pairs:
        pairs = model.eigenvalues(digits + _GUARD_DIGITS if digits else float_digits(model))
        return [(arb(x), times) for x, times in pairs]

    return [(balls(model), tau) for model, tau in exponents.items()]


def eigenvalues(exponents: Mapping[Reduction, Any], kind: Kind, digits: int | None) -> Pairs:
    if kind is Kind.FLOAT:
        with ctx.workprec(bits_for((digits or FLOAT_DIGITS) + 2 * _GUARD_DIGITS)):
            pairs = _products(_ball_spectra(exponents, digits))
        pairs.sort(key=lambda pair: pair[0].mid(), reverse=True)
        return pairs if digits else [(as_float(x), times) for x, times in pairs]
    merged: dict[Any, Any] = {}
    for value, times in _products(_exact_spectra(exponents)):
        merged[value] = merged.get(value, 0) + times
    if digits is None and any(value.free_symbols for value in merged):
        return list(merged.items())
    return _descending(merged, digits)


def _descending(counts: Mapping[Any, Any], digits: int | None) -> Pairs:
    """Products that are equal are merged, unless they hold roots of a cubic or worse."""
    bases = {factor.as_base_exp()[0] for value in counts for factor in sympy.Mul.make_args(value)}
    radicals = {base for base in bases if not base.is_Rational}
    # Enough to tell apart two products whose factors differ in their last digit.
    longest = max((len(sympy.srepr(x)) for x in radicals), default=0)
    widest = max((int(x.p * x.q).bit_length() for x in bases - radicals), default=0)
    wanted = digits or FLOAT_DIGITS
    with ctx.workprec(bits_for(wanted) + 256 + 16 * longest + 2 * widest):
        known = {x: ball(x) for x in radicals}
        rough = {value: ball(value, known) for value in counts}
    balls = {x: y if is_certain(y, wanted) else certified(x, wanted) for x, y in rough.items()}

    @cache
    def compare(one: Any, other: Any) -> int:
        if not balls[one].overlaps(balls[other]) or sympy.Tuple(one, other).has(sympy.CRootOf):
            return 1 if balls[one].mid() >= balls[other].mid() else -1
        return 0 if sympy.expand(one - other) == 0 else sign(one - other)

    ordered: Pairs = []
    # Once they are nearly in order, the slow comparison is needed only between neighbours.
    values = sorted(counts, key=lambda x: balls[x].mid(), reverse=True)
    values.sort(key=cmp_to_key(compare), reverse=True)
    for before, value in itertools.pairwise([None, *values]):
        if before is not None and compare(before, value) == 0:
            ordered[-1] = (ordered[-1][0], ordered[-1][1] + counts[value])
        else:
            ordered.append((value, counts[value]))
    return ordered if digits is None else [(balls[x], times) for x, times in ordered]


def threshold(exponents: Mapping[Reduction, Any], kind: Kind, digits: int | None) -> Any:
    """Of a product that can have a positive eigenvalue."""
    if digits is None and kind is not Kind.FLOAT:
        return _exact_threshold(exponents)
    spectra = _ball_spectra(exponents, digits)

    def value() -> list[arb]:
        return [formulas.epidemic_threshold(_largest(spectra, _ball_ends))]

    # The eigenvalues of an exact factor are no better than floats, and their powers are worse.
    (result,) = certain(value, digits or FLOAT_DIGITS - _GUARD_DIGITS)
    return result if digits else as_float(result)


def _largest(spectra: Sequence[tuple[Pairs, Any]], ends: Callable[[list[Any]], Any]) -> Any:
    """The extreme products take only extreme eigenvalues. `ends` gives the highest and lowest."""
    found = [1]
    for pairs, tau in spectra:
        high, low = ends([x for x, _ in pairs])
        powers = [high ** (tau - j) * low**j for j in dict.fromkeys((0, 1, tau - 1, tau))]
        found = ends([x * power for x in found for power in powers])
    return found[0]


def _ball_ends(values: list[arb]) -> tuple[arb, arb]:
    return reduce(arb.max, values), reduce(arb.min, values)


def _exact_ends(values: list[Any]) -> tuple[Any, Any]:
    if any(x.free_symbols for x in values):
        return sympy.Max(*values, evaluate=False), sympy.Min(*values, evaluate=False)
    ordered = _descending(dict.fromkeys(values, 1), None)
    return ordered[0][0], ordered[-1][0]


def _exact_threshold(exponents: Mapping[Reduction, Any]) -> Any:
    signs = Signs([x for model in exponents for x in model.assumed])
    spectra = _exact_spectra(exponents)
    firsts = [pairs[0][0] for pairs, _ in spectra]
    margins = (pairs[0][0] + side * x for pairs, _ in spectra for x, _ in pairs for side in (1, -1))
    if all(map(signs.is_nonnegative, margins)):
        # As for a nonnegative base: the thresholds multiply.
        largest = math.prod(pairs[0][0] ** tau for pairs, tau in spectra)
        is_positive = all(signs.of(first) == {1} for first in firsts)
    else:
        largest = _largest(spectra, _exact_ends)
        is_positive = not largest.free_symbols
    return formulas.epidemic_threshold(largest) if is_positive else threshold_if_positive(largest)
