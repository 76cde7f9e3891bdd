"""CSV text in its common dialects."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice

from nestsym.errors import InputError
from nestsym.reading.tables.grid import Grid, grid_of
from nestsym.reading.tables.options import TableOptions

# In order of precedence: with decimal commas, a line has commas as well as its delimiter.
_DELIMITERS = "\t;|,"
_SAMPLE_LINES = 60
_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r"[#%]+( |$)|```|$")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def delimited_grid(data: bytes, options: TableOptions) -> Grid:
    try:
        lines = io.TextIOWrapper(io.BytesIO(data), options.encoding, newline="")
        head = list(islice(lines, options.skip + _SAMPLE_LINES))
        head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
        if any(line.count("\0") > len(line) / 4 for line in head):
            raise UnicodeError
        declared = _blank_out_preamble(head, options.skip)
        delimiter = options.delimiter or declared or _delimiter_of(head)
        return _grid(chain(head, lines), delimiter)
    except UnicodeError:
        raise InputError(
            f"this is not {options.encoding} text: save it as UTF-8 CSV or xlsx, or name its "
            "encoding, as in --encoding cp1252 or --encoding utf-16"
        ) from None
    except LookupError:
        raise InputError(f"there is no text encoding {options.encoding!r}") from None


def _blank_out_preamble(head: list[str], skip: int) -> str | None:
    """Empty the lines that hold no cells, and return the delimiter if Excel's `sep=` names it."""
    declared = None
    for number, line in enumerate(head):
        if separator := _SEPARATOR_LINE.fullmatch(line):
            declared = separator[1]
        elif number >= skip and not _COMMENT.match(line.strip()):
            break
        head[number] = "\n"
    return declared


def _delimiter_of(head: list[str]) -> str:
    """The mark that most lines have equally often. `csv.Sniffer` fails on titles and numbers."""
    sample = [_QUOTED.sub("x", line) for line in head if line.strip()]

    def agreeing_lines(mark: str) -> int:
        counts = Counter(line.count(mark) for line in sample if mark in line)
        return max(counts.values(), default=0)

    best = max(_DELIMITERS, key=agreeing_lines)
    return best if 3 * sum(best in line for line in sample) > len(sample) else " "


def _grid(lines: Iterable[str], delimiter: str) -> Grid:
    # The added line is a record of its own, unless an open quotation mark swallows it.
    reader = csv.reader(chain(lines, ["\n", "\0"]), delimiter=delimiter, skipinitialspace=True)
    try:
        grid = grid_of(reader)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quotation mark open?") from None
    if grid.lengths[-1] != 1 or grid.texts[grid.cells[-1, 0]] != "\0":
        raise InputError(f"{grid.place(-1)}: a quotation mark is never closed")
    return replace(grid.take(slice(-1)), expects_decimal_comma=delimiter == ";")
