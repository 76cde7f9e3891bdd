"""The classes r.p of a model with parameters, each with its exact condition."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any

import sympy

from nestsym.errors import InputError
from nestsym.lowrank.algebraic import positive_roots
from nestsym.lowrank.reduction import Case
from nestsym.lowrank.signs import SIGNS, Signs

MOST_REGIONS = 3**6

Cell = tuple[int, ...]
_RELATIONS = {
    frozenset({1}): sympy.Gt,
    frozenset({0}): sympy.Eq,
    frozenset({-1}): sympy.Lt,
    frozenset({1, 0}): sympy.Ge,
    frozenset({1, -1}): sympy.Ne,
    frozenset({0, -1}): sympy.Le,
}


def classes(polynomials: Sequence[tuple[Sequence[Any], Any]], signs: Signs) -> list[Case]:
    """From real-rooted polynomials, constant first, with their multiplicities.

    The signs of the coefficients fix how many roots are positive and how many are zero.
    """
    coefficients = {c for polynomial, _ in polynomials for c in polynomial}
    factored = {c: _factors(c) for c in coefficients}
    factors = sorted(
        {f for found in factored.values() for f, _ in found}, key=sympy.default_sort_key
    )
    deciding = [factor for factor in factors if len(signs.of(factor)) > 1]
    cells = (
        list(islice(signs.cells(deciding, list(coefficients)), MOST_REGIONS + 1))
        if deciding
        else [()]
    )
    if len(cells) > MOST_REGIONS:
        raise InputError("the class depends on too many conditions: give some parameters values")
    if not cells or not all(map(signs.of, factors)):
        raise InputError("no values of the parameters meet the model's assumptions")

    def class_at(cell: Cell) -> tuple[Any, Any]:
        known = {f: min(signs.of(f)) for f in factors} | dict(zip(deciding, cell, strict=True))
        rank = signature = 0
        for polynomial, times in polynomials:
            row = [math.prod(known[f] ** abs(e) for f, e in factored[c]) for c in polynomial]
            rank += times * (len(row) - 1 - next(k for k, value in enumerate(row) if value))
            signature += times * positive_roots(row)
        return rank, signature

    class_of = {cell: class_at(cell) for cell in cells}
    return merged(
        Case(*name, _condition(deciding, {c for c in cells if class_of[c] == name}, set(cells)))
        for name in dict.fromkeys(class_of.values())
    )


def merged(cases: Iterable[Case]) -> list[Case]:
    """One case for each class, the highest first."""
    conditions: dict[tuple[Any, ...], Any] = {}
    for *numbers, condition in cases:
        name = tuple(x if isinstance(x, int) else int(x) if x.is_Integer else x for x in numbers)
        conditions[name] = (
            sympy.Or(conditions[name], condition) if name in conditions else condition
        )
    if len(conditions) == 1:
        return [Case(*name) for name in conditions]

    def height(name: tuple[Any, ...]) -> list[Any]:
        """A symbolic rank, such as c or 2^tau, is ordered as for a largish value."""
        return [x if isinstance(x, int) else x.subs(dict.fromkeys(x.free_symbols, 8)) for x in name]

    return [Case(r, p, conditions[r, p]) for r, p in sorted(conditions, key=height, reverse=True)]


def _factors(coefficient: Any) -> list[tuple[Any, int]]:
    if not coefficient.free_symbols:
        return [(coefficient, 1)]
    powers = [part.as_base_exp() for part in sympy.Mul.make_args(sympy.factor(coefficient))]
    return [(base, int(e)) if e.is_Integer else (base**e, 1) for base, e in powers]


def _condition(deciding: Sequence[Any], inside: set[Cell], everywhere: set[Cell]) -> Any:
    """Covers the cells with boxes of signs, each as wide as it can be without leaving them."""

    def within(box: Sequence[frozenset[int]], cells: set[Cell]) -> set[Cell]:
        return {cell for cell in cells if all(map(frozenset.__contains__, box, cell))}

    def widest(cell: Cell) -> list[frozenset[int]]:
        box = [frozenset({value}) for value in cell]
        for addition, place in product((SIGNS, (0,), (1,), (-1,)), reversed(range(len(box)))):
            wider = [*box[:place], box[place].union(addition), *box[place + 1 :]]
            gains = addition == SIGNS or within(wider, inside) > within(box, inside)
            if gains and not within(wider, outside):
                box = wider
        return box

    outside, left, boxes = everywhere - inside, set(inside), []
    while left:
        boxes.append(widest(max(left, key=lambda cell: (-cell.count(0), cell))))
        left -= within(boxes[-1], left)
    for box in list(boxes):
        if set().union(*(within(other, inside) for other in boxes if other is not box)) == inside:
            boxes.remove(box)
    rows = (zip(deciding, box, strict=True) for box in boxes)
    return sympy.Or(
        *(sympy.And(*(relation(x, s) for x, s in row if s in _RELATIONS)) for row in rows)
    )


def relation(quantity: Any, allowed: frozenset[int]) -> Any:
    """With the negative terms on the right: `c k > h + k`."""
    terms = sympy.Add.make_args(quantity)
    right = -sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
    return _RELATIONS[allowed](quantity + right, right)
