"""Matrix Market files. SciPy's reader would round their decimals to floats."""

import io
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import Table, cell_name, numbered, shown
from nestsym.reading.tables.entries import mirrored, summed
from nestsym.reading.tables.grid import Grid, grid_of
from nestsym.reading.tables.options import TableOptions
from nestsym.reading.tables.values import plain_decimals, values_by_line

_MIRROR_SIGN = {"general": 0, "symmetric": 1, "skew-symmetric": -1}


def matrix_market_table(data: bytes, options: TableOptions) -> Table:
    # The format is ASCII; only a comment can hold anything else.
    lines = io.TextIOWrapper(io.BytesIO(data), "ascii", errors="replace")
    match next(lines).lower().split()[1:]:
        case [
            "matrix",
            "coordinate" | "array" as storage,
            "real" | "double" | "integer" | "pattern" as field,
            symmetry,
        ] if symmetry in _MIRROR_SIGN:
            is_array, sign = storage == "array", _MIRROR_SIGN[symmetry]
        case banner:
            raise InputError(
                f"line 1: cannot read a Matrix Market {shown(' '.join(banner))}; it must be a "
                "real, integer or pattern matrix that is general, symmetric or skew-symmetric"
            )
    starts = (
        (number, line.split())
        for number, line in enumerate(lines, 2)
        if line.strip() and not line.startswith("%")
    )
    number, sizes = next(starts, (2, []))
    if len(sizes) != 3 - is_array or not all(size.isdecimal() and len(size) < 20 for size in sizes):
        wanted = "rows and columns" if is_array else "rows, columns and entries"
        raise InputError(f"line {number} must give the numbers of {wanted}")
    height, width, *stated = map(int, sizes)
    if sign and height != width:
        raise InputError(f"line {number}: a {symmetry} matrix must be square")
    rows, columns = numbered(height), numbered(width)

    grid = grid_of(map(str.split, lines), first_line=number + 1)
    if is_array:
        stated = [height * (height + sign) // 2 if sign else height * width]
    if grid.height != stated[0]:
        raise InputError(
            f"line {number} announces {stated[0]:,} entries, but {grid.height:,} follow"
        )
    if not grid.height:
        return Table(rows, columns, *np.zeros((3, 0), np.intp))
    length = 1 if is_array else 2 if field == "pattern" else 3
    for line in np.flatnonzero(grid.lengths != length)[:1]:
        raise InputError(f"{grid.place(line)} has {grid.lengths[line]} numbers, not {length}")

    if not is_array:
        row_index, column_index = _index(grid, 0, height), _index(grid, 1, width)
    elif sign:
        column_index, row_index = np.triu_indices(height, sign < 0)
    else:
        column_index, row_index = np.divmod(np.arange(grid.height), height)

    def line_name(line: int) -> str:
        name = cell_name(rows[row_index[line]], columns[column_index[line]])
        return f"{grid.place(line)} ({name})"

    column = None if field == "pattern" else -1
    values, scale = values_by_line(grid, column, replace(options, decimal="."), line_name)
    entries = Table(rows, columns, row_index, column_index, values, scale)
    return mirrored(entries, sign) if sign else summed(entries, line_name)


def _index(grid: Grid, column: int, size: int) -> NDArray[np.intp]:
    cells = grid.cells[:, column]
    used = grid.distinct(cells)
    by_text = np.zeros(len(grid.texts), np.intp)
    digits, places, _ = plain_decimals(grid.texts.take(used))
    by_text[used] = digits * (places == 0)
    index: NDArray[np.intp] = by_text[cells]
    for line in np.flatnonzero((index < 1) | (index > size))[:1]:
        side, text = ("row", "column")[column], shown(grid.texts[cells[line]])
        raise InputError(f"{grid.place(line)}: {side} {text} is not from 1 to {size}")
    return index - 1
