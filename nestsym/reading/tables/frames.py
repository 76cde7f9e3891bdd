"""Data frames, read without importing the library that made them."""

from dataclasses import replace
from itertools import chain
from typing import Any

from nestsym.reading.table import Table, numbered
from nestsym.reading.tables.arrays import is_real, named_table
from nestsym.reading.tables.grid import Grid, cell_text, grid_of, tidy_name
from nestsym.reading.tables.headings import heads_long_table, role_of
from nestsym.reading.tables.options import TableOptions


def frame_as_matrix(frame: Any, options: TableOptions) -> Table | None:
    """The table, if every column is a column of the matrix; else its layout is yet to be found."""
    headings = _names(frame.columns)
    if options.layout == "long" or options.chooses_long_columns or options.where:
        return None
    if options.rows is not None or options.row_names or not headings:
        return None
    if len(headings) == 1 and _has_names(frame) and frame.index.nlevels == 2:
        return None
    is_settled = options.layout == "matrix" or options.row_names is False or _has_names(frame)
    if not is_settled and (heads_long_table(headings) or role_of(headings[0])):
        return None
    array = frame.to_numpy()
    # A mix of integer and float columns comes out as floats, which round beyond 2^53.
    if not is_real(array) or (len(set(frame.dtypes)) > 1 and (abs(array) >= 2**53).any()):
        return None
    rows = _names(frame.index) if hasattr(frame, "index") else numbered(len(array))
    return named_table(array, rows, headings, options)


def frame_grid(frame: Any, options: TableOptions) -> tuple[Grid, TableOptions]:
    """The frame as it would stand in a CSV file, and the options with what is known of it."""
    headings = _names(frame.columns)
    if hasattr(frame, "iloc"):
        series = [frame.iloc[:, at] for at in range(len(headings))]
    else:
        series = [frame[name] for name in frame.columns]
    columns = [list(map(cell_text, column.to_list())) for column in series]
    if _has_names(frame):
        # Last, so that the numbers of the frame's own columns stay as they are in a long table.
        is_long = options.layout == "long" or options.chooses_long_columns
        at = len(headings) if is_long else 0
        levels = [_names(frame.index.get_level_values(n)) for n in range(frame.index.nlevels)]
        titles = [cell_text(name) for name in frame.index.names]
        headings[at:at], columns[at:at] = titles, levels
    records = chain([headings], zip(*columns, strict=True)) if headings else []
    grid = grid_of(records, "record", first_line=0)
    return grid, replace(options, header=True, decimal=options.decimal or ".")


def _has_names(frame: Any) -> bool:
    """An unnamed index of integers only counts the records."""
    index = getattr(frame, "index", None)
    return index is not None and (index.name is not None or index.dtype.kind not in "iu")


def _names(labels: Any) -> list[str]:
    return [
        tidy_name(" / ".join(map(cell_text, label if isinstance(label, tuple) else [label])))
        for label in list(labels)
    ]
