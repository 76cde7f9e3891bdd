"""A matrix with named rows and columns, kept as its nonzero cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.exact_values import exact_array, quotient

MOST_CELLS = 100_000_000
MOST_NAMES = 5_000_000


@dataclass(frozen=True, eq=False)
class Table:
    """The nonzero cells are in row-major order, and empty rows and columns are kept.

    `scaled` holds their values times `scale`, which keeps decimals whole: int64, or objects (ints
    and rationals), or float64 if floats were given. `notes` says what the reader left out or chose.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    row_index: NDArray[np.intp]
    column_index: NDArray[np.intp]
    scaled: NDArray[Any]
    scale: int = 1
    notes: tuple[str, ...] = ()

    @cached_property
    def values(self) -> NDArray[Any]:
        if self.scale == 1:
            return self.scaled
        value_of = cache(lambda scaled: quotient(scaled, self.scale))
        return exact_array(list(map(value_of, self.scaled.tolist())))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def is_weighted(self) -> bool:
        return bool((self.scaled != self.scale).any())

    def cell_name(self, row: int, column: int) -> str:
        return cell_name(self.rows[row], self.columns[column])

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=self.notes + notes)

    def require_nonnegative(self) -> None:
        for cell in np.flatnonzero(self.scaled < 0)[:1]:
            name = self.cell_name(self.row_index[cell], self.column_index[cell])
            raise InputError(f"{name} is negative ({self.values[cell]}); entries must be 0 or more")

    def links(self) -> "Table":
        """Every nonzero cell as a 1."""
        self.require_nonnegative()
        links = replace(self, scaled=np.ones(len(self.scaled), np.int64), scale=1)
        if self.is_weighted:
            return links.noting("Weights were read as links: any nonzero entry is a link.")
        return links

    def keeping(self, cells: NDArray[np.bool_]) -> "Table":
        """The chosen nonzero cells as ones, and nothing else."""
        kept = np.flatnonzero(cells)
        return replace(
            self,
            row_index=self.row_index[kept],
            column_index=self.column_index[kept],
            scaled=np.ones(len(kept), np.int64),
            scale=1,
        )

    def part(self, rows: NDArray[np.bool_], columns: NDArray[np.bool_]) -> "Table":
        if rows.all() and columns.all():
            return self
        cells = rows[self.row_index] & columns[self.column_index]
        return replace(
            self,
            rows=tuple(compress(self.rows, rows)),
            columns=tuple(compress(self.columns, columns)),
            row_index=(np.cumsum(rows) - 1)[self.row_index[cells]],
            column_index=(np.cumsum(columns) - 1)[self.column_index[cells]],
            scaled=self.scaled[cells],
        )

    def without_empty(self) -> tuple["Table", tuple[str, ...], tuple[str, ...]]:
        """The table less its empty rows and columns, and the names of each."""
        rows = np.bincount(self.row_index, minlength=len(self.rows)) > 0
        columns = np.bincount(self.column_index, minlength=len(self.columns)) > 0
        return (
            self.part(rows, columns),
            tuple(self.rows[row] for row in np.flatnonzero(~rows)),
            tuple(self.columns[column] for column in np.flatnonzero(~columns)),
        )

    def fractions(self) -> list[list[Fraction]]:
        """Every cell, exactly. A float counts as the decimal that Python prints for it."""
        dense = self._dense(object, Fraction(0))
        dense[self.row_index, self.column_index] = [
            Fraction(repr(value) if isinstance(value, float) else value)
            for value in self.values.tolist()
        ]
        return list(dense.tolist())

    def floats(self) -> NDArray[np.float64]:
        dense = self._dense(float, 0.0)
        try:
            dense[self.row_index, self.column_index] = self.values
        except OverflowError:
            raise InputError("an entry is too large for a float") from None
        return dense

    def _dense(self, dtype: type, zero: Any) -> NDArray[Any]:
        check_size(*self.shape)
        return np.full(self.shape, zero, dtype)


def cell_name(row: str, column: str) -> str:
    return f"row {shown(row)}, column {shown(column)}"


def shown(text: str) -> str:
    """A name or a cell for a message: quoted unless it is a whole number, and not too long."""
    if text.isdecimal() and len(text) < 20:
        return text
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(texts: Sequence[str], most: int = 12) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(shown, texts[:most])) + more


def numbered(count: int) -> tuple[str, ...]:
    """The names of rows or columns that have none."""
    if count > MOST_NAMES:
        raise InputError(f"{count:,} rows or columns are too many; the limit is {MOST_NAMES:,}")
    return tuple(map(str, range(1, count + 1)))


def check_size(height: int, width: int) -> None:
    if height * width > MOST_CELLS:
        raise InputError(
            f"{height:,} × {width:,} cells are too many to hold in full; the limit is "
            f"{MOST_CELLS:,}"
        )
