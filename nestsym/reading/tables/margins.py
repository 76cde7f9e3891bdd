"""Rows and columns that are not nodes: sampling effort, and totals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import Table, shown

# Web of Life's own labels. They are matched whole: Sympetrum frequens is a dragonfly.
_SAMPLING_EFFORT = {
    "abundance",
    "frequency of occurrences",
    "num. of hosts sampled",
    "number of droppings analysed",
    "number of flowers",
    "numbers of flowers",
}
_TOTALS = {"total", "totals", "grand total", "row total", "column total"}
_PERHAPS_TOTALS = _TOTALS | {"all", "sum", "world"}


def is_total(name: str) -> bool:
    return name.lower().rstrip(":") in _TOTALS


def species_among(names: Sequence[str], side: str) -> tuple[NDArray[np.bool_], list[str]]:
    """Which names are not sampling effort, and a note on each one that is."""
    # Some of the published files have a stray quotation mark after the label.
    kept = np.array([name.lower().strip('"') not in _SAMPLING_EFFORT for name in names], bool)
    left_out = [names[at].strip('"') for at in np.flatnonzero(~kept).tolist()]
    return kept, [
        f"Left out {side} {shown(name)}: it is sampling effort, not a species." for name in left_out
    ]


def without_totals(table: Table) -> Table:
    rows = _not_totals(table.rows, table.row_index, table.column_index, table, "row")
    columns = _not_totals(table.columns, table.column_index, table.row_index, table, "column")
    return table.part(rows, columns).noting(
        *(
            f"Left out {side} {shown(names[at])}: it is the sum of the others."
            for side, names, kept in (("row", table.rows, rows), ("column", table.columns, columns))
            for at in np.flatnonzero(~kept)
        )
    )


def _not_totals(
    names: Sequence[str], along: NDArray[np.intp], across: NDArray[np.intp], table: Table, side: str
) -> NDArray[np.bool_]:
    kept = np.ones(len(names), bool)
    for at, name in enumerate(names):
        if name.lower().rstrip(":") not in _PERHAPS_TOTALS:
            continue
        own, others = np.zeros((2, max(table.shape)), object)
        own[across[along == at]] = table.scaled[along == at]
        np.add.at(others, across[along != at], table.scaled[along != at].astype(object))
        # Printed totals are rounded, so they are allowed to be 1% out.
        adds_up = (100 * abs(own - others) <= abs(others)).all()
        if adds_up and (is_total(name) or len(names) > 2):
            kept[at] = False
        elif is_total(name):
            raise InputError(
                f"{side} {shown(name)} is not the sum of the other {side}s: delete it if it is "
                "a total, or else rename it"
            )
    return kept
