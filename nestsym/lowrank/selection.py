"""A part of f(A) as bilinear forms: cell (i, j) is f(0) offset(i, j) + leftᵢ core rightⱼᵀ.

The matrices may be flint's or SymPy's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import mul
from typing import Any

from nestsym.lowrank.reduction import Diagonal, Entry, Part, Times

# About how many cells of a whole product cost as much as one that is summed in Python.
_FLINT_SPEEDUP = 50


def _shape(matrix: Any) -> tuple[int, int]:
    return matrix.shape if hasattr(matrix, "shape") else (matrix.nrows(), matrix.ncols())


def rows_of(matrix: Any, rows: Sequence[int]) -> Any:
    width = _shape(matrix)[1]
    return type(matrix)(len(rows), width, [matrix[i, j] for i in rows for j in range(width)])


@dataclass(frozen=True)
class Selection:
    left: Any
    right: Any
    cells: Sequence[tuple[int, int]]
    offsets: Sequence[Any]

    def contract(self, left: Any, right_columns: Any) -> list[Any]:
        """The cells of `left * right_columns`; few cells never form the whole product."""
        height, width = _shape(left)[0], _shape(right_columns)[1]
        if height * width <= _FLINT_SPEEDUP * len(self.cells):
            product = left * right_columns
            return [product[cell] for cell in self.cells]
        rows, columns = left.tolist(), right_columns.transpose().tolist()
        return [sum(map(mul, rows[i], columns[j])) for i, j in self.cells]

    def only(self, places: Sequence[int]) -> "Selection":
        cells = [self.cells[place] for place in places]
        rows, columns = (
            {k: at for at, k in enumerate({*used})} for used in zip(*cells, strict=True)
        )
        return replace(
            self,
            left=rows_of(self.left, list(rows)),
            right=rows_of(self.right, list(columns)),
            cells=[(rows[i], columns[j]) for i, j in cells],
            offsets=[self.offsets[place] for place in places],
        )


def symmetric(rows: Any, diagonal_offset: int) -> Selection:
    """Only the lower triangle; `mirrored` restores the rest."""
    cells = [(i, j) for i in range(_shape(rows)[0]) for j in range(i + 1)]
    return Selection(rows, rows, cells, [diagonal_offset * (i == j) for i, j in cells])


def mirrored(triangle: Sequence[Any], size: int) -> list[Any]:
    starts = [i * (i + 1) // 2 for i in range(size)]
    return [triangle[starts[max(i, j)] + min(i, j)] for i in range(size) for j in range(size)]


def select(part: Part, metadegrees: Any, convert: Callable[[Any], Any]) -> Selection:
    """Any part of f(A) but the core. `convert` turns a user's vector into a matrix."""
    size = _shape(metadegrees)[0]
    if isinstance(part, Entry):
        left, right = (rows_of(metadegrees, [node]) for node in (part.row, part.column))
        return Selection(left, right, [(0, 0)], [int(part.row == part.column)])
    if isinstance(part, Diagonal):
        return Selection(metadegrees, metadegrees, [(i, i) for i in range(size)], [1] * size)
    if isinstance(part, Times):
        row = convert(part.vector).transpose()
        return Selection(
            metadegrees, row * metadegrees, [(i, 0) for i in range(size)], row.tolist()[0]
        )
    return symmetric(metadegrees, 1)
