"""A user's matrix or vector, checked and sorted by its kind of number."""

from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.lowrank.scalars import binary_fraction, expression, scalar, text_of
from nestsym.rationals import as_fmpq

Floats = NDArray[np.float64]
CellName = Callable[[int, int], str]
# The rational that a float stands for.
Reading = Callable[[float], fmpq]

# How far a float may be from its mirror entry, relative to the largest entry.
FLOAT_ASYMMETRY = 1e-13
_TILE = 128


class Kind(IntEnum):
    """A mixture takes the highest kind in it."""

    RATIONAL = 0
    FLOAT = 1
    SYMBOLIC = 2


@dataclass(frozen=True)
class Entries:
    """A matrix of machine numbers, or of objects: int, fmpq, float and SymPy expressions."""

    values: NDArray[Any]
    kind: Kind

    def rationals(self, reading: Reading = binary_fraction) -> fmpq_mat:
        flat, (rows, columns) = self.values.ravel().tolist(), self.values.shape
        if self.values.dtype.kind in "iu":
            return fmpq_mat(fmpz_mat(rows, columns, flat))
        exact = [reading(x) if isinstance(x, float) else x for x in flat]
        return fmpq_mat(rows, columns, exact)

    def copy(self) -> "Entries":
        return Entries(self.values.copy(), self.kind)

    def floats(self) -> Floats:
        try:
            floats = np.asarray(self.values, dtype=float)
        except OverflowError:
            raise beyond_floats("an entry", "large") from None
        except TypeError:
            raise InputError("floats are needed here, but an entry has a symbol") from None
        if self.values.dtype == object and not floats.any() and self.values.any():
            raise beyond_floats("an entry", "small")
        return floats

    def expressions(self) -> Any:
        import sympy

        return sympy.Matrix(*self.values.shape, list(map(expression, self.values.ravel().tolist())))


def beyond_floats(subject: str, way: str) -> InputError:
    return InputError(f"{subject} is too {way} for floats: make all entries exact")


def _kind_of(value: Any) -> Kind:
    if isinstance(value, int | fmpq):
        return Kind.RATIONAL
    return Kind.FLOAT if isinstance(value, float) else Kind.SYMBOLIC


def is_sequence(value: Any) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str)


def as_array(matrix: Any) -> Any:
    """A model's own matrix, NumPy's or SymPy's, as an array."""
    if isinstance(matrix, np.ndarray):
        return matrix
    if not hasattr(matrix, "tolist"):
        raise InputError("this needs a value for the rank, which is a symbol")
    return np.array(matrix.tolist(), dtype=object).reshape(matrix.shape)


def read(data: Any, name: str) -> Entries:
    """A flat sequence is one column, and a single number a 1×1 matrix."""
    values = _array(data)
    if values.ndim > 2:
        raise InputError(f"{name} has {values.ndim} dimensions, but a matrix has two")
    if values.ndim < 2:
        _refuse_ragged(values.ravel(), name)
        values = values.reshape(-1, 1) if values.size else values.reshape(0, 0)
    if values.dtype.kind == "b":
        values = values.astype(np.int64)
    if values.dtype.kind in "iu":
        return Entries(values, Kind.RATIONAL)
    if values.dtype.kind == "f" and np.isfinite(values).all():
        return Entries(values.astype(float, copy=False), Kind.FLOAT)
    flat = values.ravel().tolist()
    types = set(map(type, flat))
    if types == {int}:
        with suppress(OverflowError):
            values = values.astype(np.int64)
    if types <= {int, fmpq}:
        return Entries(values, Kind.RATIONAL)
    if types <= {int, Fraction}:
        exact = np.fromiter(map(as_fmpq, flat), object, len(flat))
        return Entries(exact.reshape(values.shape), Kind.RATIONAL)
    if types <= {int, float}:
        with suppress(OverflowError):
            if np.isfinite(floats := values.astype(float)).all() and np.abs(floats).max() < 2**53:
                return Entries(floats, Kind.FLOAT)
    width = values.shape[1]
    flat = [scalar(x, f"{name}[{at // width}, {at % width}]") for at, x in enumerate(flat)]
    return Entries(np.array(flat, dtype=object).reshape(values.shape), max(map(_kind_of, flat)))


def _array(data: Any) -> NDArray[Any]:
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        raise InputError("the array has masked entries: fill them first")
    if hasattr(data, "toarray"):
        data = data.toarray()
    elif hasattr(data, "to_numpy"):
        data = data.to_numpy()
    elif hasattr(data, "to_DM"):
        data = _sympy_entries(data)
    elif hasattr(data, "tolist") and not isinstance(data, np.ndarray):
        data = data.tolist()
    # NumPy would turn a list with a large integer into floats.
    return np.asarray(data, dtype=None if isinstance(data, np.ndarray) else object)


def _sympy_entries(matrix: Any) -> NDArray[Any]:
    """Integers come straight from SymPy's storage, which is many times faster."""
    stored = matrix._rep
    flat = list(map(int, stored.to_list_flat())) if stored.domain.is_ZZ else matrix.flat()
    return np.array(flat, dtype=object).reshape(matrix.shape)


def _refuse_ragged(rows: NDArray[Any], name: str) -> None:
    if rows.dtype != object:
        return
    lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in rows]
    for place, length in enumerate(lengths):
        if length != lengths[0]:
            raise InputError(
                f"row {place} of {name} has {length} entries, but row 0 has {lengths[0]}"
            )


def read_symmetric(data: Any, name: str, cell_name: CellName | None = None) -> Entries:
    """Floats may differ from their mirror by rounding, and come back as a copy."""
    entries = read(data, name)
    values = entries.values
    rows, columns = values.shape
    if rows != columns:
        i, j = (columns, 0) if rows > columns else (0, rows)
        raise InputError(
            f"{name} is not square: it is {rows}×{columns}, so {name}[{i}, {j}] has no mirror entry"
        )
    if entries.kind is Kind.FLOAT:
        mean, gap = _mean_with_mirror(floats := entries.floats())
        allowed = gap and FLOAT_ASYMMETRY * max(floats.max(), -floats.min())
        if gap <= allowed:
            return _exact_mean(entries) if values.dtype == object else Entries(mean, Kind.FLOAT)
        differs = np.abs(floats / 2 - floats.T / 2) > allowed / 2
    else:
        differs = values != values.T
    for i, j in zip(*np.nonzero(differs), strict=True):
        if entries.kind is Kind.SYMBOLIC:
            difference = expression(values[i, j]) - expression(values[j, i])
            if difference.simplify() == 0:
                continue
        raise not_symmetric(name, cell_name or indexed(name), values, i, j)
    return entries


def _exact_mean(entries: Entries) -> Entries:
    """Fractions among floats are not rounded, for the sake of certified digits."""
    values, exact = entries.values.copy(), entries.rationals()
    for i, j in np.argwhere(values != values.T).tolist():
        values[i, j] = (exact[i, j] + exact[j, i]) / 2
    return Entries(values, Kind.FLOAT)


def _mean_with_mirror(matrix: Floats) -> tuple[Floats, float]:
    """A new, symmetric matrix and the largest asymmetry. Tiles keep the transposes in the cache."""
    mean, gap = np.empty_like(matrix, order="C"), 0.0
    tiles = [slice(start, start + _TILE) for start in range(0, len(matrix), _TILE)]
    for rows, columns in combinations_with_replacement(tiles, 2):
        with np.errstate(over="ignore"):
            change = matrix[columns, rows].T - matrix[rows, columns]
        gap = max(gap, change.max(), -change.min())
        tile = matrix[rows, columns] + change / 2
        if rows == columns:
            tile = np.triu(tile) + np.triu(tile, 1).T
        mean[rows, columns], mean[columns, rows] = tile, tile.T
    return mean, gap


def indexed(name: str, labels: Sequence[Any] | None = None) -> CellName:
    if labels is None:
        return lambda i, j: f"{name}[{i}, {j}]"
    return lambda i, j: f"{name}[{labels[i]!r}, {labels[j]!r}]"


def not_symmetric(name: str, cell_name: CellName, values: Any, i: int, j: int) -> InputError:
    return InputError(
        f"{name} is not symmetric: {cell_name(i, j)} is {text_of(values[i, j])} but"
        f" {cell_name(j, i)} is {text_of(values[j, i])}"
    )
