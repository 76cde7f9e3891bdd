"""Whether a grid is a matrix or a long table, and whether it has headings and row names.

Where the cells could be read in two ways, the answer is an error that names the option to give.
"""

from collections import Counter
from itertools import pairwise

import numpy as np

from nestsym.errors import InputError
from nestsym.reading.table import listed
from nestsym.reading.tables.grid import Grid
from nestsym.reading.tables.headings import heads_long_table, role_of
from nestsym.reading.tables.numbers import is_missing, is_name, is_number
from nestsym.reading.tables.options import TableOptions

_SAMPLE_ROWS = 64
_SAMPLE_COLUMNS = 20


class Layout:
    """Judges from the first row and a sample of the others. `square` expects a graph's matrix."""

    def __init__(self, grid: Grid, options: TableOptions, square: bool) -> None:
        self.grid, self.options, self.square = grid, options, square
        self.first_row = grid.names_of(grid.cells[0])
        self.sample = grid.cells[1 :: max(1, grid.height // _SAMPLE_ROWS)]
        if grid.height == 1:
            self.sample = grid.cells
        # Names stand at the left of a table or, as remarks, at its right.
        outer = [at for at in range(grid.width) if min(at, grid.width - at) < _SAMPLE_COLUMNS]
        self.name_columns = [column for column in outer if self.holds_names(column)]

    def holds_names(self, column: int) -> bool:
        texts = Counter(self.grid.texts_of(self.sample[:, column]))
        names = sum(times for text, times in texts.items() if is_name(text))
        numbers = sum(times for text, times in texts.items() if not is_missing(text)) - names
        # A word among numbers is a faulty cell, and a number at the top counts against names.
        top = self.first_row[column]
        numbers += not (is_name(top) or is_missing(top))
        return names > numbers or (column == 0 and names == numbers > 1)

    def is_long(self) -> bool:
        options, grid = self.options, self.grid
        if options.layout is not None:
            return options.layout == "long"
        if options.chooses_long_columns:
            return True
        if grid.width == 1 or options.row_names is not None:
            return False
        if self._lists_each_name_once():
            return False
        if options.header is not False and heads_long_table(self.first_row):
            return True
        if grid.height == 1 and not any(map(is_number, self.first_row)):
            return False
        if len(self.name_columns) > 1:
            return True
        if "" in self.first_row or options.rows is not None:
            return False
        if self.name_columns:
            [column] = self.name_columns
            repeats = self._repeats_in(column)
            if grid.width <= 3:
                return column > 0 or repeats > 0
            return 3 * repeats >= grid.height
        if not self._may_be_numbered_edges():
            return False
        if self.square:
            return True
        raise InputError(
            f"these {grid.width} columns of numbers may be a matrix or a list of edges: "
            "give --layout matrix or --layout long"
        )

    def long_has_header(self) -> bool:
        options = self.options
        if options.header is not None:
            return options.header
        chosen = (options.rows, options.columns, options.values, *dict(options.where))
        if any(choice is not None and not str(choice).isdecimal() for choice in chosen):
            return True
        if heads_long_table(self.first_row) or self.first_row[0] == "":
            return True
        if over_numbers := self._over_numbers():
            return any(map(is_name, over_numbers))
        cells = self.grid.cells
        if (cells[1:] == cells[0]).any():
            return False
        if any(map(role_of, self.first_row)):
            return True
        raise self._unclear_header()

    def matrix_has_header(self) -> bool:
        if self.options.header is not None:
            return self.options.header
        corner, *rest = self.first_row
        over_numbers = self._over_numbers()
        if self.options.rows is not None or 2 * sum(map(is_name, over_numbers)) > len(over_numbers):
            return True
        if self.grid.height == 1:
            return not any(map(is_number, self.first_row))
        if not rest:
            return False
        if corner == "" and 0 in self.name_columns:
            return len(set(rest)) == len(rest) or not all(map(is_number, rest))
        if corner == "" or role_of(corner) or (is_name(corner) and 0 not in self.name_columns):
            return len(set(rest)) == len(rest) and (
                0 in self.name_columns or not self._repeats_in(0)
            )
        if self.square:
            return self.grid.height > self.grid.width - (0 in self.name_columns)
        if 0 in self.name_columns:
            rest_are_codes = len(rest) > 3 or self._sample_is_binary()
            if any(map(is_name, rest)) and len(set(rest)) == len(rest):
                raise self._unclear_header()
            if rest_are_codes and _look_like_codes(rest):
                raise self._unclear_header()
        elif _look_like_codes(self.first_row) and (len(rest) > 6 or self._sample_is_binary()):
            raise self._unclear_header()
        return False

    def row_name_column(self, has_header: bool) -> int | None:
        if self.options.row_names is not None:
            return 0 if self.options.row_names else None
        if 0 in self.name_columns:
            return 0
        if not has_header:
            return None
        if "" in self.first_row and (blank := self.first_row.index("")) in (0, *self.name_columns):
            return blank
        corner = self.first_row[0]
        if role_of(corner) or (is_name(corner) and not any(map(is_name, self.first_row[1:]))):
            return 0 if self.grid.width > 1 and not self._repeats_in(0) else None
        if len(self.name_columns) == 1 and self._names_every_row(self.name_columns[0]):
            return self.name_columns[0]
        if self.square:
            return 0 if self.grid.width == self.grid.height else None
        first_column = self.grid.texts_of(self.grid.cells[1:, 0])
        if _look_like_codes(first_column) and (len(first_column) > 7 or self._sample_is_binary()):
            raise InputError(
                f"the first column ({listed(first_column, 4)}) may hold row names or entries: "
                "give --row-names or --no-row-names"
            )
        return None

    def _lists_each_name_once(self) -> bool:
        """Names down the first column, then mostly numbers, under no heading such as `value`."""
        if 0 not in self.name_columns:
            return False
        if self.first_row[0] == "":
            return True
        if 2 * len(self.name_columns) >= self.grid.width:
            return False
        roles = map(role_of, self.first_row[:_SAMPLE_COLUMNS])
        return not self._repeats_in(0) and "values" not in roles

    def _names_every_row(self, column: int) -> bool:
        """A lone word might be a faulty cell, and words that repeat might mark links."""
        texts = self.grid.texts_of(self.grid.cells[1:, column])
        return len(set(texts)) == len(texts) > 1 and all(map(is_name, texts))

    def _repeats_in(self, column: int) -> int:
        names = self.grid.cells[:, column]
        return len(names) - len(self.grid.distinct(names))

    def _over_numbers(self) -> list[str]:
        """The cells of the first row that stand above numbers."""
        return [
            text
            for column, text in enumerate(self.first_row[:_SAMPLE_COLUMNS])
            if text and column not in self.name_columns
        ]

    def _sample_is_binary(self) -> bool:
        texts = self.grid.texts_of(self.grid.distinct(self.sample[:, 1:]))
        return set(texts) <= {"0", "1", "0.0", "1.0"}

    def _may_be_numbered_edges(self) -> bool:
        """Pairs of node numbers, seldom repeated, and perhaps a weight that is never 0."""
        grid = self.grid
        body = grid.cells[1:] if any(map(is_name, self.first_row)) else grid.cells
        if grid.width > 3 or len(body) <= grid.width:
            return False
        ends = [grid.texts_of(grid.distinct(body[:, column])) for column in (0, 1)]
        if not all(text.isdecimal() and len(text) < 20 for texts in ends for text in texts):
            return False
        if self.square:
            return not (len(body) == grid.width + 1 and _look_like_codes(self.first_row))
        if "0" in grid.texts_of(grid.distinct(body[:, 2:])):
            return False
        pairs = len(np.unique(body[:, 0].astype(np.int64) * len(grid.texts) + body[:, 1]))
        nodes = [list(map(int, texts)) for texts in ends]
        if max(map(max, nodes)) <= 1 or any(len(side) == len(body) for side in nodes):
            return False
        if len(body) >= 50:
            return pairs >= 0.9 * len(body)
        return pairs == len(body) and all(max(side) - min(side) < len(side) for side in nodes)

    def _unclear_header(self) -> InputError:
        return InputError(
            f"{self.grid.place(0)} ({listed(self.first_row, 4)}) may hold headings or data: "
            "give --header or --no-header"
        )


def _look_like_codes(texts: list[str]) -> bool:
    """Three or more whole numbers in increasing order, as years and indices are."""
    if len(texts) < 3 or not all(text.isdecimal() and len(text) < 20 for text in texts):
        return False
    return all(a < b for a, b in pairwise(map(int, texts)))
