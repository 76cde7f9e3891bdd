"""f(A) of a model: whole, or in parts that never form the n×n matrix."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.lowrank.balls import FLOAT_DIGITS, mpmath_matrix, mpmath_number, optional_digits
from nestsym.lowrank.entries import Kind, read
from nestsym.lowrank.float_values import finite
from nestsym.lowrank.functions import Function
from nestsym.lowrank.reduction import Core, Diagonal, Entry, Part, Reduction, Times, Whole
from nestsym.lowrank.scalars import text_of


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
                f"the vector must be one column with {text_of(size)} entries, one for each node"
            )
        if digits is None and (column.kind, self._reduction.kind) == (Kind.FLOAT, Kind.RATIONAL):
            return finite(np.array(self._vector(Times(column), FLOAT_DIGITS), dtype=float))
        return self._vector(Times(column), digits)

    def _evaluate(self, part: Part, digits: int | None) -> Any:
        return self._reduction.evaluate(self._f, part, optional_digits(digits))

    def _vector(self, part: Part, digits: int | None) -> Any:
        values = self._evaluate(part, digits)
        if isinstance(values, np.ndarray):
            return values
        return tuple(values if digits is None else map(mpmath_number, values))

    def _square(self, part: Part, digits: int | None) -> Any:
        values = self._evaluate(part, digits)
        if not isinstance(values, list):
            return values
        return as_matrix(values, math.isqrt(len(values)), digits)

    def _node(self, node: Any) -> Any:
        size = self._reduction.size
        if getattr(node, "is_Symbol", False) and not self._reduction.has_nodes:
            return node
        count = size if isinstance(size, int) else math.inf
        if isinstance(node, Integral) and 0 <= int(node) < count:
            return int(node)
        shown = text_of(node) if isinstance(node, int) else repr(node)
        raise InputError(f"there is no node {shown}: nodes count from 0 to {text_of(size - 1)}")


def as_matrix(values: Sequence[Any], rows: int, digits: int | None) -> Any:
    columns = len(values) // rows if rows else 0
    if digits is not None:
        return mpmath_matrix(values, rows, columns)
    import sympy

    return sympy.Matrix(rows, columns, values)
