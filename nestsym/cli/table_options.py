"""The options of every command that reads a table."""

import argparse
from dataclasses import fields

from nestsym.reading.tables.options import DECIMAL_MARKS, LAYOUTS, TableOptions

_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}


def add_table_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading the table", "Needed only where the file is unclear. COLUMN is a name or a number."
    )
    add = group.add_argument
    add("--layout", choices=LAYOUTS, help="the matrix itself, or one line for each of its cells")
    add("--rows", metavar="COLUMN", help="the column that names the rows")
    add("--columns", metavar="COLUMN", help="in a long table, the column that names the columns")
    add("--values", metavar="COLUMN", help="in a long table, the column of values")
    add(
        "--where",
        metavar="COLUMN=VALUE",
        type=_condition,
        action="append",
        help="in a long table, read only these lines, as in year=1996",
    )
    add("--sheet", help="the sheet of a workbook, by name or number")
    add("--header", action=argparse.BooleanOptionalAction, help="the first line holds headings")
    add("--row-names", action=argparse.BooleanOptionalAction, help="the first column holds names")
    add("--skip", metavar="N", type=int, default=0, help="ignore the first N lines")
    add(
        "--delimiter",
        metavar="MARK",
        type=lambda mark: _DELIMITER_WORDS.get(mark, mark),
        help="the character between cells, or tab, or space",
    )
    add("--decimal", metavar="MARK", choices=DECIMAL_MARKS, help="the decimal mark: . or ,")
    add("--encoding", default="utf-8", help="the encoding of a text file (default: utf-8)")
    add("--missing-as-zero", action="store_true", help="read empty and NA cells as 0")


def table_options(arguments: argparse.Namespace) -> TableOptions:
    given = {field.name: getattr(arguments, field.name) for field in fields(TableOptions)}
    given["where"] = tuple(arguments.where or ())
    return TableOptions(**given)


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not {text!r}")
    return column, value
