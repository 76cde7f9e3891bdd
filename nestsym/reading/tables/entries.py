"""From entries in any order, with zeros and repeats among them, to the cells of a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.exact_values import exact_array
from nestsym.reading.table import Table, listed


def summed(entries: Table, name_of: Callable[[int], str], unused: Sequence[str] = ()) -> Table:
    """Repeats of a pair are added, unless they may differ in one of the `unused` columns."""
    order, is_first = _row_major(entries)
    values = entries.scaled[order]
    if not is_first.all():
        if unused:
            second = np.argmin(is_first)
            later = order[second - 1 : second + 1].max()
            raise InputError(
                f"{name_of(later)} repeats a pair, perhaps for another "
                f"{listed(unused)}: keep one set of lines with --where NAME=VALUE, or delete "
                "that column to add them up"
            )
        # A sum would hide a negative entry.
        is_repeated = ~is_first | ~np.append(is_first[1:], True)
        for entry in order[is_repeated & (values < 0)][:1]:
            raise InputError(f"{name_of(entry)} is negative, and its pair is repeated")
        repeats = np.count_nonzero(~is_first)
        entries = entries.noting(f"Added up the values of repeated pairs (repeats: {repeats:,}).")
        sums = np.add.reduceat(values.astype(object), np.flatnonzero(is_first))
        values = exact_array(sums.tolist())
    return _cells(entries, order[is_first], values)


def mirrored(entries: Table, sign: int = 1) -> Table:
    """An undirected graph, whose edges may be listed in one direction or in both."""
    off_diagonal = entries.row_index != entries.column_index
    both = replace(
        entries,
        row_index=np.append(entries.row_index, entries.column_index[off_diagonal]),
        column_index=np.append(entries.column_index, entries.row_index[off_diagonal]),
        scaled=np.append(entries.scaled, sign * entries.scaled[off_diagonal]),
    )
    order, is_first = _row_major(both)
    values = both.scaled[order]
    for at in np.flatnonzero(~is_first[1:] & (values[1:] != values[:-1]))[:1]:
        name = both.cell_name(both.row_index[order[at]], both.column_index[order[at]])
        one, other = both.values[np.sort(order[at : at + 2])]
        raise InputError(f"{name} is given as both {one} and {other}")
    return _cells(both, order[is_first], values[is_first])


def _row_major(entries: Table) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The order of the entries, and in that order whether each is the first of its cell."""
    keys = entries.row_index.astype(np.int64) * len(entries.columns) + entries.column_index
    order = np.argsort(keys)
    return order, np.diff(keys[order], prepend=-1) != 0


def _cells(entries: Table, chosen: NDArray[np.intp], values: NDArray[Any]) -> Table:
    nonzero = values.astype(bool)
    return replace(
        entries,
        row_index=entries.row_index[chosen[nonzero]],
        column_index=entries.column_index[chosen[nonzero]],
        scaled=values[nonzero],
    )
