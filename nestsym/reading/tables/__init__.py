"""Tables as people have them, in files and in Python. docs/tables.md says what is understood."""

import os
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.reading.table import Table
from nestsym.reading.tables.arrays import dense_table, is_real, sparse_table
from nestsym.reading.tables.delimited import delimited_grid
from nestsym.reading.tables.frames import frame_as_matrix, frame_grid
from nestsym.reading.tables.grid import Grid, cell_text, grid_of
from nestsym.reading.tables.layout import Layout
from nestsym.reading.tables.long import long_table
from nestsym.reading.tables.margins import without_totals
from nestsym.reading.tables.matrix_market import matrix_market_table
from nestsym.reading.tables.names import with_columns_in_row_order
from nestsym.reading.tables.options import DEFAULT_OPTIONS, TableOptions
from nestsym.reading.tables.trimming import rectangular, trimmed
from nestsym.reading.tables.wide import wide_table

__all__ = ["Table", "TableOptions", "as_table", "read_table"]

MOST_BYTES = 500_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: str | os.PathLike[str], options: TableOptions = DEFAULT_OPTIONS, *, square: bool = False
) -> Table:
    """Read CSV, a spreadsheet or Matrix Market from a file, or from standard input for `-`.

    With `square`, the table is a graph's: an edge list has one set of nodes and is mirrored, and
    named columns are put in the order of the rows.
    """
    try:
        return _table_in(_bytes_of(path), options, square)
    except InputError as error:
        raise InputError(f"{'standard input' if path == '-' else path}: {error}") from None


def as_table(
    matrix: Any, options: TableOptions = DEFAULT_OPTIONS, *, square: bool = False
) -> Table:
    """From an array, a sparse matrix, a data frame, a list of rows, or the path of a file."""
    if isinstance(matrix, Table):
        return matrix
    if isinstance(matrix, str | os.PathLike):
        return read_table(matrix, options, square=square)
    if hasattr(matrix, "tocsr"):
        return sparse_table(matrix, options)
    if hasattr(matrix, "columns") and hasattr(matrix, "to_numpy"):
        if table := frame_as_matrix(matrix, options):
            return _finished(table, square)
        return _table_of(*frame_grid(matrix, options), square)
    return _table_of_rows(matrix, options, square)


def _bytes_of(path: str | os.PathLike[str]) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(data) > MOST_BYTES:
        raise InputError(f"it is larger than the limit of {MOST_BYTES // 10**6} MB")
    return data


def _table_in(data: bytes, options: TableOptions, square: bool) -> Table:
    if b"%matrixmarket" in data[:20].lower():
        return matrix_market_table(data, options)
    if data.startswith(_WORKBOOK_SIGNATURES):
        from nestsym.reading.tables.workbook import workbook_grid

        grid = workbook_grid(data, options)
    elif options.sheet is not None:
        raise InputError("--sheet was given, but this is not a spreadsheet")
    else:
        grid = delimited_grid(data, options)
    grid, notes = trimmed(grid)
    table = _table_of(grid, options, square)
    return replace(table, notes=(*notes, *table.notes))


def _table_of_rows(rows: Any, options: TableOptions, square: bool) -> Table:
    if isinstance(rows, np.ma.MaskedArray):
        rows = rows.tolist()
    try:
        array = np.asarray(rows)
    except ValueError:
        array = np.asarray([None])  # The rows differ in length; the grid will say where.
    is_long = options.layout == "long" or options.chooses_long_columns
    is_plain = array.ndim == 2 and not (is_long or options.header or options.row_names)
    # NumPy rounds large integers when a list has floats among them.
    if is_plain and is_real(array) and (isinstance(rows, np.ndarray) or (abs(array) < 2**53).all()):
        return dense_table(array, options)
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    if array.ndim not in (1, 2) or not len(rows) or not all(map(_is_row, rows)):
        raise InputError(
            "a matrix must be an array of two dimensions, a sparse matrix, a data frame or a "
            "list of rows"
        )
    if not any(isinstance(cell, str) for row in rows for cell in row):
        options = replace(
            options,
            layout="long" if is_long else "matrix",
            header=bool(options.header),
            row_names=bool(options.row_names),
        )
    grid = grid_of((list(map(cell_text, row)) for row in rows if len(row)), "record")
    return _table_of(rectangular(grid), options, square)


def _is_row(row: object) -> bool:
    return isinstance(row, list | tuple | np.ndarray)


def _table_of(grid: Grid, options: TableOptions, square: bool) -> Table:
    if not grid.cells.size:
        raise InputError("the table is empty")
    layout = Layout(grid, options, square)
    return _finished(long_table(layout) if layout.is_long() else wide_table(layout), square)


def _finished(table: Table, square: bool) -> Table:
    table = without_totals(table)
    return with_columns_in_row_order(table) if square else table
