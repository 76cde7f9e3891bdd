"""The eigenvalues of a product of models: the products of the factors' eigenvalues."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy
from flint import arb, ctx

from nestsym.digits import bits_for
from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.balls import certain, is_certain
from nestsym.lowrank.constants import ball, certified
from nestsym.lowrank.entries import Kind
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import expression
from nestsym.lowrank.signs import Signs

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
    return [
        ([(expression(x), times) for x, times in model.eigenvalues(None)], tau)
        for model, tau in exponents.items()
    ]


def _ball_spectra(exponents: Mapping[Reduction, Any], digits: int) -> list[tuple[Pairs, Any]]:
    return [(model.eigenvalues(digits + _GUARD_DIGITS), tau) for model, tau in exponents.items()]


def eigenvalues(exponents: Mapping[Reduction, Any], kind: Kind, digits: int | None) -> Pairs:
    if kind is Kind.FLOAT:
        with ctx.workprec(bits_for((digits or 17) + 2 * _GUARD_DIGITS)):
            floats = [
                ([(arb(x), k) for x, k in _nearly(model)], tau) for model, tau in exponents.items()
            ]
            pairs = _products(_ball_spectra(exponents, digits) if digits else floats)
        pairs.sort(key=lambda pair: pair[0].mid(), reverse=True)
        return pairs if digits else [(as_float(x), times) for x, times in pairs]
    merged: dict[Any, Any] = {}
    for value, times in _products(_exact_spectra(exponents)):
        merged[value] = merged.get(value, 0) + times
    if digits is None and any(value.free_symbols for value in merged):
        return list(merged.items())
    if not all(isinstance(tau, int) for tau in exponents.values()):
        raise InputError("digits need numbers, but the power has no value")
    return _descending(merged, digits)


def _nearly(model: Reduction) -> Pairs:
    return model.eigenvalues(None if model.kind is Kind.FLOAT else 17)


def as_float(value: arb) -> float:
    if not arb(2) ** -1022 < abs(value) < arb(2) ** 1023:
        raise InputError(
            "the result is beyond the range of floats: ask for digits, such as digits=15"
        )
    return float(value)


def _descending(counts: Mapping[Any, int], digits: int | None) -> Pairs:
    """Products that are equal are merged, if expanding them shows it."""
    bases = {factor.as_base_exp()[0] for value in counts for factor in sympy.Mul.make_args(value)}
    radicals = {base for base in bases if not base.is_Rational}
    # Enough to tell apart two products whose factors differ in their last digit.
    longest = max((len(sympy.srepr(x)) for x in radicals), default=0)
    widest = max((int(x.p * x.q).bit_length() for x in bases - radicals), default=0)
    with ctx.workprec(bits_for(digits or 1) + 256 + 16 * longest + 2 * widest):
        known = {x: ball(x) for x in radicals}
        balls = {value: ball(value, known) for value in counts}
    ordered: Pairs = []
    for value in sorted(counts, key=lambda x: balls[x].mid(), reverse=True):
        last = ordered[-1][0] if ordered else None
        if (
            last is not None
            and balls[last].overlaps(balls[value])
            and not value.has(sympy.CRootOf)
            and sympy.expand(last - value) == 0
        ):
            ordered[-1] = (last, ordered[-1][1] + counts[value])
        else:
            ordered.append((value, counts[value]))
    if digits is None:
        return ordered
    return [
        (balls[x] if is_certain(balls[x], digits) else certified(x, digits), k) for x, k in ordered
    ]


def threshold(exponents: Mapping[Reduction, Any], kind: Kind, digits: int | None) -> Any:
    """The largest product takes an extreme eigenvalue from each factor."""
    if digits is None and kind is not Kind.FLOAT:
        return _exact_threshold(exponents)
    if not all(isinstance(tau, int) for tau in exponents.values()):
        raise InputError("digits need numbers, but the power has no value")
    floats = [([(arb(x), k) for x, k in _nearly(model)], tau) for model, tau in exponents.items()]
    spectra = _ball_spectra(exponents, digits) if digits else floats

    def value() -> list[arb]:
        first, *rest = _extreme_products([([x for x, _ in pairs], tau) for pairs, tau in spectra])
        for candidate in rest:
            first = first.max(candidate)
        return [formulas.epidemic_threshold(first)]

    (result,) = certain(value, digits or 9)
    return result if digits else as_float(result)


def _extreme_products(spectra: Sequence[tuple[Sequence[Any], Any]]) -> list[Any]:
    choices = [
        [values[0] ** (tau - j) * values[-1] ** j for j in {0, 1, tau - 1, tau}]
        for values, tau in spectra
    ]
    return [math.prod(chosen) for chosen in itertools.product(*choices)]


def _exact_threshold(exponents: Mapping[Reduction, Any]) -> Any:
    signs = Signs([x for model in exponents for x in model.assumed])
    spectra = [([x for x, _ in pairs], tau) for pairs, tau in _exact_spectra(exponents)]
    differences = (
        values[0] + side * x for values, _ in spectra for x in values for side in (1, -1)
    )
    if all(map(signs.is_nonnegative, differences)):
        # As for a nonnegative base: the thresholds multiply.
        largest = math.prod(values[0] ** tau for values, tau in spectra)
        if all(signs.of(values[0]) == {1} for values, _ in spectra):
            return formulas.epidemic_threshold(largest)
    elif not sympy.Tuple(*(x for values, tau in spectra for x in (*values, tau))).free_symbols:
        ordered = _descending(dict.fromkeys(_extreme_products(spectra), 1), None)
        return formulas.epidemic_threshold(ordered[0][0])
    else:
        # With parameters, the order of a factor's eigenvalues need not be known.
        ends = [
            ([sympy.Max(*v, evaluate=False), sympy.Min(*v, evaluate=False)], tau)
            for v, tau in spectra
        ]
        largest = sympy.Max(*_extreme_products(ends), evaluate=False)
    return sympy.Piecewise((formulas.epidemic_threshold(largest), largest > 0), (sympy.oo, True))
