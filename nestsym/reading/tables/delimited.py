"""CSV text in its common dialects."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import chain, islice

from nestsym.errors import InputError
from nestsym.reading.tables.grid import Grid, grid_of, grid_of_bytes
from nestsym.reading.tables.options import TableOptions
from nestsym.reading.tables.texts import CELL_END, RECORD_END

# In order of precedence: with decimal commas, a line has commas as well as its delimiter.
_DELIMITERS = "\t;|,"
_SAMPLE_LINES = 60
_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r"[#%]+( |$)|```|$")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def delimited_grid(data: bytes, options: TableOptions) -> Grid:
    lines = io.BytesIO(_as_utf8(data, options.encoding))
    first_line, declared = _pass_preamble(lines, options.skip)
    body = lines.getvalue()[lines.tell() :]
    head = [line.decode() for line in islice(lines, _SAMPLE_LINES)]
    if any(line.count("\0") > len(line) / 4 for line in head):
        raise _not_text(options.encoding)
    delimiter = options.delimiter or declared or _delimiter_of(head)
    # Without quotation marks every delimiter ends a cell, and `csv` would only cost time.
    is_bare = b'"' not in body and delimiter != " " and delimiter.isascii()
    grid = (_bare_grid if is_bare else _csv_grid)(body, delimiter, first_line)
    return replace(grid, expects_decimal_comma=delimiter == ";")


def _as_utf8(data: bytes, encoding: str) -> bytes:
    """With no byte order mark, and with each line ended by a line feed."""
    try:
        data = data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError:
        raise _not_text(encoding) from None
    except LookupError:
        raise InputError(f"there is no text encoding {encoding!r}") from None
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def _not_text(encoding: str) -> InputError:
    return InputError(
        f"this is not {encoding} text: save it as UTF-8 CSV or xlsx, or name its encoding, as in "
        "--encoding cp1252 or --encoding utf-16"
    )


def _pass_preamble(lines: io.BytesIO, skip: int) -> tuple[int, str | None]:
    """Go to the first line of cells. Return its number, and the delimiter if `sep=` names it."""
    passed, declared = 0, None
    for line in islice(lines, skip + _SAMPLE_LINES):
        if separator := _SEPARATOR_LINE.fullmatch(line.decode()):
            declared = separator[1]
        elif passed >= skip and not _COMMENT.match(line.decode().strip()):
            lines.seek(-len(line), io.SEEK_CUR)
            break
        passed += 1
    return passed + 1, declared


def _delimiter_of(head: list[str]) -> str:
    """The mark that most lines have equally often. `csv.Sniffer` fails on titles and numbers."""
    sample = [_QUOTED.sub("x", line) for line in head if line.strip()]

    def agreeing_lines(mark: str) -> int:
        counts = Counter(line.count(mark) for line in sample if mark in line)
        return max(counts.values(), default=0)

    best = max(_DELIMITERS, key=agreeing_lines)
    return best if 3 * sum(best in line for line in sample) > len(sample) else " "


def _bare_grid(body: bytes, delimiter: str, first_line: int) -> Grid:
    cells = body.translate(bytes.maketrans(delimiter.encode() + b"\n", CELL_END + RECORD_END))
    if b" " in cells:
        # Numbers are read fastest with no space before them.
        cells = cells.replace(CELL_END + b" ", CELL_END)
    return grid_of_bytes(cells, first_line=first_line)


def _csv_grid(body: bytes, delimiter: str, first_line: int) -> Grid:
    # The added line is a record of its own, unless an open quotation mark swallows it.
    lines = chain(io.TextIOWrapper(io.BytesIO(body), "utf-8"), ["\0"])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        grid = grid_of(reader, first_line=first_line)
    except csv.Error as error:
        line = first_line + reader.line_num - 1
        raise InputError(f"line {line}: {error}; is a quotation mark open?") from None
    if grid.lengths[-1] != 1 or grid.texts[grid.cells[-1, 0]] != "\0":
        raise InputError(f"{grid.place(-1)}: a quotation mark is never closed")
    return grid.take(slice(-1))
