"""Cells of text, from any source, before their meaning is known."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import MOST_CELLS, check_size

BLANK = 0
_END = -1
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
        return list(map(self.texts.__getitem__, cells.tolist()))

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
    """Short rows are filled with blanks, and records without cells only count as lines."""
    index_of: dict[str | None, int] = defaultdict(
        count(BLANK + 1).__next__, {"": BLANK, None: _END}
    )
    # One stream of cells, with None after each record, so that no Python code runs per row.
    stream = chain.from_iterable(chain.from_iterable(zip(records, repeat([None]))))
    indices = np.fromiter(map(index_of.__getitem__, islice(stream, MOST_CELLS + 1)), np.int32)
    if len(indices) > MOST_CELLS:
        raise InputError(f"the table has more than {MOST_CELLS:,} cells, which is the limit")
    raw_texts = [text for text in index_of if text is not None]
    ends = np.flatnonzero(indices == _END)
    lengths = np.diff(ends, prepend=-1) - 1
    lines = np.arange(len(ends)) + first_line
    if line_word == "line" and "\n" in "".join(raw_texts):
        breaks = np.array([text.count("\n") for text in raw_texts] + [0])
        lines[1:] += np.cumsum(breaks[indices])[ends[:-1]]

    indices, lines, lengths = indices[indices != _END], lines[lengths > 0], lengths[lengths > 0]
    texts = list(map(str.strip, raw_texts))
    if texts.count("") > 1:
        indices[np.array([not text for text in texts])[indices]] = BLANK
    width = int(lengths.max(initial=0))
    check_size(len(lengths), width)
    cells = np.zeros((len(lengths), width), np.int32)
    cells[np.arange(width) < lengths[:, None]] = indices
    return Grid(texts, cells, lines, lengths, line_word)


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
