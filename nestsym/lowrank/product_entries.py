"""One entry of f(A) for a product of any size, from the factors' eigenvalues and weights."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

from flint import arb, fmpq

from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.algebraic import Eigenvalue
from nestsym.lowrank.balls import EXTRA_BITS_AT_LAST, FLOAT_DIGITS, certain
from nestsym.lowrank.entries import Entries, Kind, read
from nestsym.lowrank.float_values import as_float
from nestsym.lowrank.floating import Floating
from nestsym.lowrank.functions import EXP, Function
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Entry, Reduction
from nestsym.lowrank.scalars import expression
from nestsym.lowrank.selection import select
from nestsym.lowrank.weights import Moments, Weights, too_long

MOST_TERMS = 50_000

# An entry of a factor.
Cell = tuple[Rational, int, int]
# A product of eigenvalues: its rational part, and the power of each irrational eigenvalue.
Key = tuple[fmpq, tuple[int, ...]]


def entry(
    powers: Sequence[tuple[Reduction, int]],
    f: Function,
    place: Entry,
    kind: Kind,
    digits: int | None,
) -> Any:
    exact = {model: _rational(model) for model, _ in powers}
    row, column = place.row, place.column
    cells: Counter[Cell] = Counter()
    for model, tau in reversed(powers):
        for _ in range(tau):
            (row, i), (column, j) = divmod(row, model.size), divmod(column, model.size)
            cells[exact[model], max(i, j), min(i, j)] += 1
    if digits is not None:
        return [_certified(cells, f, digits)]
    if kind is Kind.FLOAT:
        value = _certified(cells, f, FLOAT_DIGITS)
        return 0.0 if value == 0 else as_float(value)
    if _irrational(cells):
        raise too_long()
    terms = (expression(weight) * f.real_value(x) for (x, _), weight in _terms(cells).items())
    return [sum(terms, expression(0))]


def diagonal(powers: Sequence[tuple[Reduction, int]], f: Function, digits: int) -> list[arb]:
    """Nodes whose places in the factors differ only in order share their entry."""
    exact = {model: _rational(model) for model, _ in powers}
    choices = [[(exact[x], i, i) for i in range(x.size)] for x, tau in powers for _ in range(tau)]

    @cache
    def value(cells: frozenset[tuple[Cell, int]]) -> arb:
        return _certified(Counter(dict(cells)), f, digits)

    return [value(frozenset(Counter(node).items())) for node in product(*choices)]


def _rational(model: Reduction) -> Rational:
    if isinstance(model, Floating):
        return _rational(model.exact)
    if isinstance(model, Rational):
        return model
    matrix = read(formulas.network(model.metadegrees(), model.metric()), "A")
    if matrix.kind is not Kind.RATIONAL:
        raise InputError("entries of so large a product need factors with rational entries")
    return Rational.of_matrix(matrix)


def _irrational(cells: Counter[Cell]) -> list[Eigenvalue]:
    models = dict.fromkeys(model for model, *_ in cells)
    return [x for model in models for x in model.spectrum.descending if x.family.degree > 1]


def _moments(model: Rational, i: int, j: int, count: int) -> Moments:
    return model.moments(select(Entry(i, j), model.V, Entries.rationals), count)[0]


def _terms(cells: Counter[Cell]) -> dict[Key, Any]:
    """The weight of each product of eigenvalues, exact if only rational ones take part."""
    irrational = _irrational(cells)
    # While they are multiplied, the powers are the digits of one integer.
    base = cells.total() + 1
    terms: dict[fmpq, dict[int, Any]] = {fmpq(1): {0: fmpq(1)}}
    for (model, i, j), count in cells.items():
        weights = Weights(model.spectrum, EXP)
        steps = [
            (1, base ** irrational.index(x), weight) if x in irrational else (x.point(), 0, weight)
            for x, weight in weights.terms(_moments(model, i, j, weights.length))
        ]
        for _ in range(count):
            earlier, terms = terms, {}
            for (rational, row), (factor, digit, weight) in product(earlier.items(), steps):
                target = terms.setdefault(rational * factor, {})
                is_kept = bool(rational * factor)
                for powers, total in row.items():
                    key = powers + digit if is_kept else 0
                    target[key] = target[key] + total * weight if key in target else total * weight
            if sum(map(len, terms.values())) > MOST_TERMS:
                raise InputError(f"the entry is a sum of more than {MOST_TERMS:,} different terms")
    return {
        (rational, tuple(powers // base**k % base for k in range(len(irrational)))): weight
        for rational, row in terms.items()
        for powers, weight in row.items()
        # A ball that merely may be zero is neither equal nor unequal to it.
        if not weight == 0  # noqa: SIM201
    }


def _certified(cells: Counter[Cell], f: Function, digits: int) -> arb:
    irrational = _irrational(cells)

    def total() -> list[arb]:
        terms = _terms(cells)
        if (irrational or f.parity is not None) and _no_walks(cells, len(terms), f.parity):
            return [arb(0)]
        roots, value = [x.ball() for x in irrational], arb(0)
        for (rational, exponents), weight in terms.items():
            point = math.prod(
                (x**k for x, k in zip(roots, exponents, strict=True) if k), start=rational
            )
            value += f.enclose(point) * weight
        return [value]

    return certain(total, digits, EXTRA_BITS_AT_LAST)[0]


def _no_walks(cells: Counter[Cell], order: int, parity: int | None) -> bool:
    """Whether the entry is zero in every power of A, or in every one of that parity.

    The first `order` of them decide that, and the first few mostly do.
    """
    start, step = (0, 1) if parity is None else (parity, 2)
    for count in (min(order, 16), order):
        moments = (_moments(model, i, j, step * count)[start::step] for model, i, j in cells)
        if any(map(all, zip(*moments, strict=True))):
            return False
    return True
