"""Cells of text, from any source, before their meaning is known."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import MOST_CELLS, check_size

BLANK = 0
_WITHOUT_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x200B, 0xFEFF])


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells` holds indices into `texts`, so that a text is parsed once however often it occurs.

    For each row, `lines` is its place in the source and `lengths` the cells that it really had.
    """

    texts: list[str]
    cells: NDArray[np.int32]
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
        return [self.texts[cell] for cell in cells.tolist()]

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


def grid_of(records: Iterable[tuple[int, Sequence[str]]], line_word: str = "line") -> Grid:
    """From (line number, cells) pairs. Short rows are filled with blanks."""
    index_of: dict[str, int] = defaultdict(count(BLANK + 1).__next__, {"": BLANK})
    flat: list[int] = []
    lines, ends = array("q"), array("q")
    look_up = index_of.__getitem__
    for line, record in records:
        flat += map(look_up, record)
        lines.append(line)
        ends.append(len(flat))
        if len(flat) > MOST_CELLS:
            raise InputError(f"the table has more than {MOST_CELLS:,} cells, which is the limit")

    texts = list(map(str.strip, index_of))
    indices = np.fromiter(flat, np.int32, len(flat))
    if texts.count("") > 1:
        indices[np.array([not text for text in texts])[indices]] = BLANK
    lengths = np.diff(np.array(ends, np.int64), prepend=0)
    width = int(lengths.max(initial=0))
    check_size(len(lengths), width)
    cells = np.zeros((len(lengths), width), np.int32)
    cells[np.arange(width) < lengths[:, None]] = indices
    return Grid(texts, cells, np.array(lines, np.int64), lengths, line_word)


def cell_text(value: object) -> str:
    """A cell of a spreadsheet or a data frame, as it would stand in a CSV file."""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else str(value)


def tidy_name(text: str) -> str:
    """Names that look the same are the same: spacing and the coding of accents do not count."""
    name = " ".join(text.split())
    if name.isascii() and name.isprintable():
        return name
    return unicodedata.normalize("NFC", name.translate(_WITHOUT_CONTROLS))
