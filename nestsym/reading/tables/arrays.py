"""Matrices that are numbers already: NumPy arrays and SciPy's sparse matrices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.exact_values import exact_array
from nestsym.reading.table import Table, numbered
from nestsym.reading.tables.margins import species_among
from nestsym.reading.tables.names import distinct_names
from nestsym.reading.tables.options import TableOptions


def is_real(array: Any) -> bool:
    return array.dtype.kind in "biuf"


def dense_table(array: NDArray[Any], options: TableOptions) -> Table:
    return _finite(_nonzero_cells(array), options)


def named_table(
    array: NDArray[Any], rows: Sequence[str], columns: Sequence[str], options: TableOptions
) -> Table:
    kept_rows, row_notes = species_among(rows, "row")
    kept_columns, column_notes = species_among(columns, "column")
    rows, repeated_rows = distinct_names(rows, "row")
    columns, repeated_columns = distinct_names(columns, "column")
    table = replace(_nonzero_cells(array), rows=rows, columns=columns)
    table = table.noting(*row_notes, *column_notes, *repeated_rows, *repeated_columns)
    return _finite(table.part(kept_rows, kept_columns), options)


def sparse_table(matrix: Any, options: TableOptions) -> Table:
    if len(matrix.shape) != 2 or not is_real(matrix):
        raise InputError("a sparse matrix must have two dimensions and real entries")
    rows, columns = map(numbered, matrix.shape)
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    row_index = np.repeat(np.arange(len(rows)), np.diff(matrix.indptr))
    table = Table(rows, columns, row_index, matrix.indices.astype(np.intp), _widened(matrix.data))
    return _finite(table, options)


def _nonzero_cells(array: NDArray[Any]) -> Table:
    height, width = array.shape
    if not array.size:
        raise InputError(f"the matrix is empty: {height} × {width}")
    row_index, column_index = np.divmod(np.flatnonzero(array != 0), width)
    values = _widened(array[row_index, column_index])
    return Table(numbered(height), numbered(width), row_index, column_index, values)


def _widened(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind != "f":
        return (
            exact_array(values.tolist()) if values.dtype == np.uint64 else values.astype(np.int64)
        )
    if values.dtype.itemsize < 8 and (values != np.rint(values)).any():
        # A float stands for the decimal that it prints as, and a float32 prints fewer digits.
        values = values.astype(str)
    return values.astype(np.float64)


def _finite(table: Table, options: TableOptions) -> Table:
    if table.values.dtype.kind != "f" or np.isfinite(table.values).all():
        return table
    if options.missing_as_zero:
        known = ~np.isnan(table.values)
        table = replace(table.keeping(known), scaled=table.values[known])
    for cell in np.flatnonzero(~np.isfinite(table.values))[:1]:
        name = table.cell_name(table.row_index[cell], table.column_index[cell])
        fault = "missing (NaN)" if np.isnan(table.values[cell]) else "infinite"
        raise InputError(f"{name} is {fault}")
    return table
