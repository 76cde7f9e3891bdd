"""A grid with one line for each cell of the matrix: a long table, or an edge list."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import Table, cell_name, listed, numbered, shown
from nestsym.reading.tables.entries import mirrored, summed
from nestsym.reading.tables.grid import Grid, tidy_name
from nestsym.reading.tables.headings import column_called, role_of
from nestsym.reading.tables.layout import Layout
from nestsym.reading.tables.margins import is_total, species_among
from nestsym.reading.tables.names import look_alikes
from nestsym.reading.tables.texts import BLANK
from nestsym.reading.tables.values import values_by_line


class Roles(NamedTuple):
    """Positions of columns. `unused` ones vary, and the user has not said to ignore them."""

    rows: int
    columns: int
    values: int | None
    unused: list[int]


def long_table(layout: Layout) -> Table:
    has_header = layout.long_has_header()
    headings = layout.first_row if has_header else list(numbered(layout.grid.width))
    body = layout.grid.take(slice(has_header, None))
    if not body.height:
        raise InputError("there are headings but no rows of data")
    for heading, wanted in layout.options.where:
        body = _lines_where(body, column_called(heading, headings, "--where"), heading, wanted)
    roles = _roles(layout, body, headings)
    notes = [_reading_note(roles, headings)]

    ends = body.names_of(body.cells[-1, [roles.rows, roles.columns]])
    if "" in ends and is_total("".join(ends)) and body.height > 1:
        notes.append(f"Left out the total on {body.place(-1)}.")
        body = body.take(slice(-1))
    ends_cells = body.cells[:, [roles.rows, roles.columns]]
    for line, end in np.argwhere(ends_cells == BLANK)[:1]:
        heading = headings[roles.columns if end else roles.rows]
        raise InputError(f"{body.place(line)}: its {shown(heading)} is missing")

    if layout.square:
        rows, index = _indexed(body, ends_cells)
        columns, row_index, column_index = rows, index[:, 0], index[:, 1]
    else:
        rows, row_index = _indexed(body, ends_cells[:, 0])
        columns, column_index = _indexed(body, ends_cells[:, 1])
    kept_rows, row_notes = species_among(rows, "row")
    kept_columns, column_notes = species_among(columns, "column")
    if row_notes or column_notes:
        lines = kept_rows[row_index] & kept_columns[column_index]
        body, row_index, column_index = body.take(lines), row_index[lines], column_index[lines]
    notes += row_notes + column_notes + look_alikes(rows, "row") + look_alikes(columns, "column")

    def line_name(line: int) -> str:
        name = cell_name(rows[row_index[line]], columns[column_index[line]])
        return f"{body.place(line)} ({name})"

    values, scale = values_by_line(body, roles.values, layout.options, line_name)
    entries = Table(rows, columns, row_index, column_index, values, scale, tuple(notes))
    if layout.square:
        return mirrored(entries).part(kept_rows, kept_columns)
    unused = [headings[at] for at in roles.unused]
    return summed(entries, line_name, unused).part(kept_rows, kept_columns)


def _lines_where(body: Grid, column: int, heading: str, wanted: str) -> Grid:
    cells = body.cells[:, column]
    used = body.distinct(cells)
    names = body.names_of(used)
    matching = used[[name == tidy_name(str(wanted)) for name in names]]
    if not len(matching):
        raise InputError(f"--where: no line has {heading} = {wanted}; it has {listed(names)}")
    return body.take(np.isin(cells, matching))


def _roles(layout: Layout, body: Grid, headings: list[str]) -> Roles:
    options = layout.options
    asked = {"rows": options.rows, "columns": options.columns, "values": options.values}
    chosen = {
        role: column_called(choice, headings, f"--{role}")
        for role, choice in asked.items()
        if choice is not None
    }
    if len(set(chosen.values())) < len(chosen):
        raise InputError("--rows, --columns and --values must name different columns")
    all_chosen = {"rows", "columns"} <= chosen.keys()
    free = [
        at
        for at, heading in enumerate(headings)
        if at not in chosen.values() and heading and (body.cells[:, at] != BLANK).any()
    ]
    for at in set(range(len(headings))) - {*free, *chosen.values()}:
        if len(headings) <= 3 and role_of(headings[at]):
            raise InputError(f"the column {shown(headings[at])} is empty")
    constant = [at for at in free if (body.cells[:, at] == body.cells[0, at]).all()]
    idle = [at for at in free if role_of(headings[at]) == "time"]
    if len(free) + len(chosen) > 3:
        idle += [at for at in constant if role_of(headings[at]) in (None, "names")]
    if len(set(free) - set(idle)) + len(chosen) >= 2 + ("values" in chosen):
        candidates = [at for at in free if at not in idle]
    else:
        candidates = free.copy()

    def take(role: str, found: list[int]) -> None:
        if role not in chosen and len(found) == 1:
            chosen[role] = found[0]
            candidates.remove(found[0])

    def headed(role: str) -> list[int]:
        return [at for at in candidates if role_of(headings[at]) == role]

    def numeric(columns: list[int]) -> list[int]:
        return [at for at in columns if not layout.holds_names(at)]

    take("values", headed("values"))
    take("rows", headed("rows"))
    take("columns", headed("columns"))
    open_roles = [role for role in ("rows", "columns") if role not in chosen]
    if len(candidates) == len(open_roles) + 1:
        found = numeric(candidates)
        take("values", found[-1:] if found[-1:] == candidates[-1:] else found)
    if len(candidates) == len(open_roles):
        for role in open_roles:
            take(role, candidates[:1])
    if not {"rows", "columns"} <= chosen.keys() or ("values" not in chosen and numeric(candidates)):
        raise InputError(
            "it is unclear which columns hold the row names, the column names and the values, "
            f"among {listed(headings)} ({layout.grid.place(0)}): choose "
            "with --rows, --columns and --values; or give --layout matrix, or --skip N"
        )
    unused = [at for at in free if at not in chosen.values() and at not in constant]
    if all_chosen:
        unused = [at for at in unused if role_of(headings[at]) == "time"]
    return Roles(chosen["rows"], chosen["columns"], chosen.get("values"), unused)


def _reading_note(roles: Roles, headings: list[str]) -> str:
    values = "" if roles.values is None else f", values from {shown(headings[roles.values])}"
    return (
        f"Read a long table: rows from {shown(headings[roles.rows])}, "
        f"columns from {shown(headings[roles.columns])}{values}."
    )


def _indexed(grid: Grid, cells: NDArray[Any]) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The names, in order of first appearance or by value if all are numbers, and each cell's."""
    first_seen = np.full(len(grid.texts), cells.size)
    np.minimum.at(first_seen, cells.ravel(), np.arange(cells.size))
    used = grid.distinct(cells)
    used = used[np.argsort(first_seen[used])]
    spellings = grid.names_of(used)
    names = list(dict.fromkeys(spellings))
    if all(map(str.isdecimal, names)):
        names.sort(key=lambda name: (len(name.lstrip("0")), name.lstrip("0")))
    position = {name: at for at, name in enumerate(names)}
    by_text = np.zeros(len(grid.texts), np.intp)
    by_text[used] = [position[name] for name in spellings]
    return tuple(names), by_text[cells]
