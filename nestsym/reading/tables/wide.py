"""A grid that is laid out as the matrix itself."""

from itertools import compress

import numpy as np

from nestsym.errors import InputError
from nestsym.reading.table import Table, cell_name, numbered, shown
from nestsym.reading.tables.grid import Grid
from nestsym.reading.tables.headings import column_called
from nestsym.reading.tables.layout import Layout
from nestsym.reading.tables.margins import species_among
from nestsym.reading.tables.names import distinct_names
from nestsym.reading.tables.numbers import is_number
from nestsym.reading.tables.values import values_by_text


def wide_table(layout: Layout) -> Table:
    grid, options = layout.grid, layout.options
    if options.where:
        raise InputError("--where picks lines of a long table, but this is laid out as a matrix")
    has_header = layout.matrix_has_header()
    body = grid.take(slice(has_header, None))
    if not body.height:
        raise InputError("there are headings but no rows of data")

    if options.rows is None:
        name_column = layout.row_name_column(has_header)
    else:
        name_column = column_called(options.rows, layout.first_row, "--rows")
    remarks = []
    if has_header and name_column in layout.name_columns:
        others = [at for at in layout.name_columns if at != name_column]
        remarks = [at for at in others if options.rows is not None or _holds_remarks(body, at)]
    notes = [f"Left out column {shown(layout.first_row[at])}: it holds text." for at in remarks]
    entry_columns = np.delete(
        np.arange(grid.width), remarks if name_column is None else [name_column, *remarks]
    )
    if not len(entry_columns):
        raise InputError("there is no column of numbers; if cells run together, give --delimiter")

    rows, columns = numbered(body.height), numbered(len(entry_columns))
    if name_column is not None:
        rows = tuple(grid.names_of(body.cells[:, name_column]))
        if "" in rows and any(rows):
            raise InputError(
                f"{body.place(rows.index(''))} has no row name; a table has one line of headings, "
                "and --skip N ignores the lines above it"
            )
    if has_header:
        columns = tuple(layout.first_row[at] for at in entry_columns)
    kept_rows, row_notes = species_among(rows, "row")
    kept_columns, column_notes = species_among(columns, "column")
    rows, repeated_rows = distinct_names(list(compress(rows, kept_rows)), "row")
    columns, repeated_columns = distinct_names(list(compress(columns, kept_columns)), "column")
    notes += row_notes + column_notes + repeated_rows + repeated_columns

    body = body if kept_rows.all() else body.take(kept_rows)
    cells = body.cells.take(entry_columns[kept_columns], axis=1)
    values, scale = values_by_text(
        grid, cells, options, lambda i, j: f"{body.place(i)} ({cell_name(rows[i], columns[j])})"
    )
    row_index, column_index = np.divmod(np.flatnonzero(values.astype(bool)[cells]), len(columns))
    entries = values[cells[row_index, column_index]]
    return Table(rows, columns, row_index, column_index, entries, scale, tuple(notes))


def _holds_remarks(body: Grid, column: int) -> bool:
    """Words and no numbers. A short mark, such as x or yes, may be meant as a link."""
    texts = body.texts_of(body.distinct(body.cells[:, column]))
    return not any(map(is_number, texts)) and max(map(len, texts)) > 3 and body.height > 1
