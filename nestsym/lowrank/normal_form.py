"""Lagrange's reduction of the metric to diag(1, ..., 1, -1, ..., -1)."""

from itertools import chain, combinations
from typing import Any

import sympy

from nestsym.errors import InputError
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic_roots import tidy


def normal_form(metadegrees: Any, metric: Any, signs: Signs | None = None) -> tuple[Any, Any]:
    """Takes one square at a time out of Δ, along a direction x on which xᵀΔx has a known sign."""
    signs = signs or Signs()
    columns: dict[int, list[Any]] = {1: [], -1: []}
    axes = sympy.eye(metric.rows).columnspace()
    while not all(map(signs.is_zero, metric)):
        pairs = (x + side * y for x, y in combinations(axes, 2) for side in (1, -1))
        for direction in chain(axes, pairs):
            image = metric * direction
            square = tidy(direction.dot(image))
            if signs.of(square) in ({1}, {-1}):
                break
        else:
            raise InputError(
                "the normal form depends on the parameters: give them values with subs()"
            )
        (side,) = signs.of(square)
        columns[side].append(metadegrees * image / sympy.sqrt(side * square))
        metric = (metric - image * image.T / square).applyfunc(tidy)
    sides = [side for side, found in columns.items() for _ in found]
    empty = sympy.zeros(metadegrees.rows, 0)
    return sympy.Matrix.hstack(empty, *columns[1], *columns[-1]), sympy.diag(*sides)
