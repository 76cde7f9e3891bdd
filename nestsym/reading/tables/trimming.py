"""Cutting a grid down to the table: no titles, footnotes, blank rows or blank margins."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import shown
from nestsym.reading.tables.grid import Grid
from nestsym.reading.tables.numbers import is_name
from nestsym.reading.tables.texts import BLANK

_MOST_REMARKS = 40


def trimmed(grid: Grid) -> tuple[Grid, list[str]]:
    """The table alone, with rows of one length, and notes on what was left out."""
    grid = _without_blank_margins(grid)
    extents = _extents(grid)
    usual = _commonest(extents)
    first = _title_rows(grid, extents, usual)
    last = grid.height - _footnote_rows(grid.take(slice(first, None)), extents[first:], usual)
    notes = [
        f"Left out the text {side} the table, from {grid.place(row)}: "
        f"{shown(next(filter(None, grid.texts_of(grid.cells[row]))))}."
        for side, row, found in (("above", 0, first > 0), ("below", last, last < grid.height))
        if found
    ]
    if notes:
        grid = _without_blank_margins(grid.take(slice(first, last)))
    return rectangular(_with_corner(grid)), notes


def _without_blank_margins(grid: Grid) -> Grid:
    filled = grid.cells != BLANK
    if filled.size and filled.all():
        return grid
    rows, columns = filled.any(axis=1), np.flatnonzero(filled.any(axis=0))
    if not len(columns):
        raise InputError("there is no table: the input is empty")
    left, right = columns[0], columns[-1] + 1
    grid = replace(
        grid, cells=grid.cells[:, left:right], lengths=grid.lengths.clip(0, right) - left
    )
    return grid if rows.all() else grid.take(rows)


def _extents(grid: Grid) -> NDArray[np.intp]:
    """How far each row is filled."""
    return np.asarray(grid.width - np.argmax(grid.cells[:, ::-1] != BLANK, axis=1))


def _commonest(lengths: NDArray[np.integer]) -> int:
    counts = np.bincount(lengths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def _title_rows(grid: Grid, extents: NDArray[np.intp], usual: int) -> int:
    """A title is one cell of text. Several cells count as one only if a blank line follows."""
    if usual == 1:
        # Remarks outnumber the rows of a small table.
        usual = int(extents.max())
    titles = 0
    for row in range(min(grid.height - 1, _MOST_REMARKS)):
        text = grid.texts[grid.cells[row, 0]]
        is_short = extents[row] < usual and (extents[row] <= 2 or extents[row] < usual - 1)
        if not is_name(text) or not (is_short or text.endswith(":")):
            break
        is_set_off = grid.lines[row + 1] > grid.lines[row] + 1
        if is_set_off or text.endswith(":") or (extents[row] == 1 and titles == row):
            titles = row + 1
    return titles


def _footnote_rows(grid: Grid, extents: NDArray[np.intp], usual: int) -> int:
    """A lone name at the end may be a row that was cut short, so a footnote must be set off."""
    footnotes = 0
    for row in range(grid.height - 1, max(0, grid.height - _MOST_REMARKS), -1):
        text = grid.texts[grid.cells[row, 0]]
        if usual == 1 or extents[row] > 1 or not is_name(text):
            break
        if grid.lines[row] > grid.lines[row - 1] + 1 or text.startswith(("#", "```")):
            footnotes = grid.height - row
    return footnotes


def _with_corner(grid: Grid) -> Grid:
    """R's `write.table` writes no heading above the row names."""
    if grid.height < 2 or not grid.lengths[0] + 1 == grid.lengths[1] == grid.width:
        return grid
    headings = grid.texts_of(grid.cells[0, :-1])
    above_names = is_name(grid.texts[grid.cells[1, 0]]) and not is_name(headings[0])
    if "" in headings or not (all(map(is_name, headings)) or above_names):
        return grid
    cells, lengths = grid.cells.copy(), grid.lengths.copy()
    cells[0], lengths[0] = np.roll(cells[0], 1), grid.width
    return replace(grid, cells=cells, lengths=lengths)


def rectangular(grid: Grid) -> Grid:
    if (grid.lengths == grid.width).all():
        return grid
    usual = _commonest(np.append(grid.lengths, grid.lengths[[0, 0]]))
    row = int(np.argmax((grid.lengths < usual) | (_extents(grid) > usual)))
    length, model = int(grid.lengths[row]), int(np.argmax(grid.lengths == usual))
    fault = f"{length + 1} is missing" if length < usual else f"{usual + 1} is extra"
    start = shown(grid.texts[grid.cells[row, 0]])
    raise InputError(
        f"{grid.place(row)}, which starts with {start}, has {length} cell{'s' * (length != 1)} "
        f"but {grid.place(model)} has {usual}: its column {fault}"
    )
