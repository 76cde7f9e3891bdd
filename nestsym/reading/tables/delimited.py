"""CSV text in its common dialects."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import chain, islice

import numpy as np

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
    if (cells := _regular_cells(body, delimiter)) is None:
        grid = _csv_grid(body, delimiter, first_line)
    else:
        grid = grid_of_bytes(cells, first_line=first_line)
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


def _regular_cells(body: bytes, delimiter: str) -> bytes | None:
    """The cells with their ends marked, if quotation marks only enclose whole cells; else None.

    Programs write such files, and `csv` would give the same cells, but slowly.
    """
    if delimiter == " " or not delimiter.isascii():
        return None
    ends = delimiter.encode() + b"\n"
    cells = body.translate(bytes.maketrans(ends, CELL_END + RECORD_END))
    if b'"' in body:
        written, marked = np.frombuffer(body, np.uint8), np.frombuffer(cells, np.uint8)
        is_quote = written == ord('"')
        quotes = np.flatnonzero(is_quote)
        beside = marked[np.append(quotes[::2] - 1, quotes[1::2] + 1)]
        if len(quotes) % 2 or (beside < ord(CELL_END)).any():
            return None
        is_quoted = np.logical_xor.accumulate(is_quote)
        cells = np.where(is_quoted, written, marked).tobytes().translate(None, b'"')
    # Numbers are read fastest with no space before them.
    return cells.replace(CELL_END + b" ", CELL_END) if b" " in cells else cells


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
