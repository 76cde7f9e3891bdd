"""Cells of text, from any source, before their meaning is known."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import MOST_CELLS, check_size
from nestsym.reading.tables.texts import (
    BLANK,
    CELL_END,
    RECORD_END,
    Texts,
    numbered_texts,
    places_of,
)

_WITHOUT_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x200B, 0xFEFF])


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells` holds indices into `texts`, so that a text is parsed once however often it occurs.

    For each row, `lines` is its place in the source and `lengths` the cells that it really had.
    """

    texts: Texts
    cells: NDArray[np.unsignedinteger]
    lines: NDArray[np.int64]
    lengths: NDArray[np.int64]
    line_word: str = "line"
    expects_decimal_comma: bool = False

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def texts_of(self, cells: NDArray[Any]) -> list[str]:
        return list(self.texts.take(cells))

    def names_of(self, cells: NDArray[Any]) -> list[str]:
        return [tidy_name(text) for text in self.texts_of(cells)]

    def take(self, rows: Any) -> "Grid":
        return replace(
            self, cells=self.cells[rows], lines=self.lines[rows], lengths=self.lengths[rows]
        )

    def distinct(self, cells: NDArray[Any]) -> NDArray[np.intp]:
        """The different indices among these cells, in order of first appearance in the grid."""
        present = np.zeros(len(self.texts), bool)
        present[cells] = True
        return np.flatnonzero(present)


def grid_of(records: Iterable[Sequence[str]], line_word: str = "line", first_line: int = 1) -> Grid:
    # These stand for the two bytes, as `surrogateescape` has it.
    cell_end, record_end = (end.decode(errors="surrogateescape") for end in (CELL_END, RECORD_END))
    text = record_end.join([*map(cell_end.join, records), ""])
    return grid_of_bytes(text.encode(errors="surrogateescape"), line_word, first_line)


def grid_of_bytes(data: bytes, line_word: str = "line", first_line: int = 1) -> Grid:
    """From cells that `CELL_END` and `RECORD_END` follow. Short rows are filled with blanks."""
    if len(data) > MOST_CELLS and data.count(CELL_END) + data.count(RECORD_END) > MOST_CELLS:
        raise InputError(f"the table has more than {MOST_CELLS:,} cells, which is the limit")
    texts, numbers, ends = numbered_texts(data)
    lengths = np.diff(ends, prepend=-1)
    lines = np.arange(len(ends)) + first_line
    if line_word == "line":
        if b"\n" in data:
            lines[1:] += places_of(b"\n", data).searchsorted(places_of(RECORD_END, data)[:-1])
        # An empty line is counted, but it is no row.
        if (is_empty := (lengths == 1) & (numbers[ends] == BLANK)).any():
            numbers = np.delete(numbers, ends[is_empty])
            lines, lengths = lines[~is_empty], lengths[~is_empty]

    height, width = len(lengths), int(lengths.max(initial=0))
    check_size(height, width)
    if len(numbers) == height * width:
        cells = numbers.reshape(height, width)
    else:
        cells = np.full((height, width), BLANK, numbers.dtype)
        cells[np.arange(width) < lengths[:, None]] = numbers
    return Grid(texts, cells, lines, lengths, line_word)


def cell_text(value: object) -> str:
    """A cell of a spreadsheet or a data frame, as it would stand in a CSV file."""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    text = "" if value is None else str(value)
    # Only a string from Python can hold half of a surrogate pair, which UTF-8 cannot.
    return text if text.isascii() else text.encode(errors="replace").decode()


def tidy_name(text: str) -> str:
    """Names that look the same are the same: spacing and the coding of accents do not count."""
    name = " ".join(text.split())
    if name.isascii() and name.isprintable():
        return name
    return unicodedata.normalize("NFC", name.translate(_WITHOUT_CONTROLS))
