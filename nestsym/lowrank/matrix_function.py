"""f(A) of a model: whole, or in parts that never form the n×n matrix."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from nestsym.digits import checked_digits
from nestsym.errors import InputError
from nestsym.lowrank.balls import mpmath_matrix, mpmath_number
from nestsym.lowrank.entries import Kind, read
from nestsym.lowrank.functions import Function
from nestsym.lowrank.reduction import Core, Diagonal, Entry, Part, Reduction, Times, Whole


class MatrixFunction:
    """With `digits`, every method gives mpmath numbers, each certified relative to its own size.

    Without, it gives floats for a float model and SymPy expressions for an exact one.
    """

    def __init__(self, reduction: Reduction, f: Function) -> None:
        self._reduction, self._f = reduction, f

    def core(self, digits: int | None = None) -> Any:
        """The r×r matrix K for which f(A) = f(0) + V K Vᵀ."""
        return self._square(Core(), digits)

    def matrix(self, digits: int | None = None) -> Any:
        return self._square(Whole(), digits)

    def entry(self, row: Any, column: Any, digits: int | None = None) -> Any:
        """Nodes count from 0. If the model has no data, they may be SymPy symbols."""
        value = self._evaluate(Entry(self._node(row), self._node(column)), digits)
        if not isinstance(value, list):
            return float(value)
        return value[0] if digits is None else mpmath_number(value[0])

    def diagonal(self, digits: int | None = None) -> Any:
        return self._vector(Diagonal(), digits)

    def times(self, vector: Any, digits: int | None = None) -> Any:
        """f(A) times a vector."""
        column = read(vector, "the vector")
        size = self._reduction.size
        if column.values.shape != (size, 1):
            raise InputError(
                f"the vector must be one column with {size} entries, one for each node"
            )
        if digits is None and (column.kind, self._reduction.kind) == (Kind.FLOAT, Kind.RATIONAL):
            return np.array(self._vector(Times(column), 17), dtype=float)
        return self._vector(Times(column), digits)

    def _evaluate(self, part: Part, digits: int | None) -> Any:
        checked = None if digits is None else checked_digits(digits)
        return self._reduction.evaluate(self._f, part, checked)

    def _vector(self, part: Part, digits: int | None) -> Any:
        values = self._evaluate(part, digits)
        if isinstance(values, np.ndarray):
            return values
        return tuple(values if digits is None else map(mpmath_number, values))

    def _square(self, part: Part, digits: int | None) -> Any:
        values = self._evaluate(part, digits)
        return (
            as_matrix(values, round(len(values) ** 0.5), digits)
            if isinstance(values, list)
            else values
        )

    def _node(self, node: Any) -> Any:
        size = self._reduction.size
        if getattr(node, "is_Symbol", False) and not self._reduction.has_nodes:
            return node
        if (
            isinstance(node, Integral)
            and 0 <= int(node)
            and not (isinstance(size, Integral) and node >= size)
        ):
            return int(node)
        raise InputError(f"there is no node {node!r}: nodes are numbered from 0 to {size - 1}")


def as_matrix(values: Sequence[Any], rows: int, digits: int | None) -> Any:
    columns = len(values) // rows if rows else 0
    if digits is not None:
        return mpmath_matrix(values, rows, columns)
    import sympy

    return sympy.Matrix(rows, columns, values)
