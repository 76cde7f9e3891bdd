"""A sparse 0/1 matrix without empty rows or columns, on which any kind of number can be summed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.nested.staircase import Staircase

Array = NDArray[Any]
MOST_LINKS = 20_000_000


def check_link_count(count: int) -> None:
    if count > MOST_LINKS:
        raise InputError(f"the matrix has {count:,} links; the limit is {MOST_LINKS:,}")


@dataclass(frozen=True, eq=False)
class Links:
    """Link k joins `row[k]` and `column[k]`. Links are sorted by row."""

    row: Array
    column: Array
    shape: tuple[int, int]

    @classmethod
    def of_degrees(cls, degrees: Array) -> Links:
        """The staircase whose row i holds the first `degrees[i]` columns."""
        check_link_count(degrees.sum())
        row = np.repeat(np.arange(len(degrees)), degrees)
        return cls(row, np.arange(len(row)) - _starts(degrees)[row], (len(degrees), degrees.max()))

    @cached_property
    def degrees(self) -> Array:
        return np.bincount(self.row, minlength=self.shape[0])

    @cached_property
    def ubiquities(self) -> Array:
        return np.bincount(self.column, minlength=self.shape[1])

    @cached_property
    def transposed(self) -> Links:
        order = np.argsort(self.column, kind="stable")
        return Links(self.column[order], self.row[order], (self.shape[1], self.shape[0]))

    @cached_property
    def columns_of(self) -> list[list[int]]:
        columns, starts = self.column.tolist(), self._row_starts.tolist()
        return [columns[start:stop] for start, stop in pairwise([*starts, len(columns)])]

    @cached_property
    def _row_starts(self) -> Array:
        return _starts(self.degrees)

    def along_rows(self, combine: np.ufunc, column_values: Array) -> Array:
        """For each row, its columns' values combined, as by `np.add` or `np.minimum`."""
        return combine.reduceat(column_values[self.column], self._row_starts)

    def along_columns(self, combine: np.ufunc, row_values: Array) -> Array:
        return self.transposed.along_rows(combine, row_values)

    def sparse(self, weights: Array | None = None) -> Any:
        from scipy.sparse import csr_array

        data = np.ones(len(self.row)) if weights is None else weights
        pointers = np.append(self._row_starts, len(self.row))
        return csr_array((data, self.column, pointers), shape=self.shape)

    def keeping(self, chosen: Array) -> Links:
        return Links(self.row[chosen], self.column[chosen], self.shape)

    def as_staircase(self) -> tuple[Staircase, Array, Array] | None:
        """If perfectly nested: the staircase, and each row's and each column's group in it."""
        place = places(np.argsort(-self.ubiquities))
        if np.any(place[self.column] >= self.degrees[self.row]):
            return None
        return grouped(self.degrees, place)


def grouped(degrees: Array, column_place: Array) -> tuple[Staircase, Array, Array]:
    """The staircase of these degrees, and the group of each row and of each column."""
    d, row_group, epsilon = np.unique(degrees, return_inverse=True, return_counts=True)
    stairs = Staircase(np.diff(d, prepend=0), epsilon)
    return stairs, row_group, np.searchsorted(d, column_place, side="right")


def places(order: Array) -> Array:
    """Where each index stands in a permutation."""
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return place


def members(labels: Array, count: int) -> list[list[int]]:
    """The indices that carry each of the labels 0, ..., count − 1."""
    found: list[list[int]] = [[] for _ in range(count)]
    for index, label in enumerate(labels.tolist()):
        found[label].append(index)
    return found


def components(size: int, tails: Any, heads: Any, connection: str = "weak") -> Array:
    """Each node's component in the graph with these arcs, numbered from 0."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))
    return np.asarray(connected_components(graph, connection=connection)[1], dtype=np.intp)


def _starts(counts: Array) -> Array:
    return np.asarray(np.cumsum(counts) - counts)
