"""One sheet of a spreadsheet: xlsx, xls or ods."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from nestsym.errors import InputError
from nestsym.reading.table import check_size, listed
from nestsym.reading.tables.grid import Grid, cell_text, grid_of
from nestsym.reading.tables.options import TableOptions


def workbook_grid(data: bytes, options: TableOptions) -> Grid:
    try:
        sheet = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), options.sheet)
        check_size(sheet.height, sheet.width)
        rows = sheet.to_python(preserve_errors=True)
    except CalamineError as error:
        raise InputError(f"this is no spreadsheet that can be read ({error})") from None
    first_line = sheet.start[0] + 1 if sheet.start else 1
    skipped = max(0, options.skip + 1 - first_line)
    records = (
        [cell.value if type(cell) is CellError else cell_text(cell) for cell in row]
        for row in rows[skipped:]
    )
    return grid_of(records, "sheet row", first_line + skipped)


def _chosen_sheet(workbook: CalamineWorkbook, choice: str | int | None) -> CalamineSheet:
    names = workbook.sheet_names
    if choice is None:
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
        if len(tables) > 1:
            found = listed([sheet.name for sheet in tables])
            raise InputError(f"several sheets hold a table ({found}): choose one with --sheet")
        if not sheets:
            raise InputError("the workbook has no sheets")
        return tables[0] if tables else max(sheets, key=lambda sheet: sheet.height)
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    by_name = {name.casefold(): name for name in names}
    name = (by_number | by_name).get(str(choice).casefold())
    if name is None:
        raise InputError(f"there is no sheet {choice!r}; the sheets are {listed(names)}")
    return workbook.get_sheet_by_name(name, load_merged_cells=False)
