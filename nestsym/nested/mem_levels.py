"""MEM's blocks, found by counting, and the scores within one.

Call a column free while no placed row holds it. A row with f free columns cannot grow faster than
f^n, but for what its other columns feed it. So the rows with the fewest free columns, g, start the
next block, and every row whose count then drops below g is carried along by it.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

import numpy as np
from flint import fmpq

from nestsym.nested.links import Links

Scores = dict[int, fmpq]


@dataclass(frozen=True)
class Level:
    """`rows` are in the order of their placing, which begins with the `starters`."""

    growth: int
    power: int
    starters: list[int]
    rows: list[int]


class Levels:
    """The blocks from least to most fit, with the index of each row's and each column's."""

    def __init__(self, links: Links) -> None:
        self.links = links
        self.all: list[Level] = []
        self.of_row = np.full(links.shape[0], -1)
        self.of_column = np.full(links.shape[1], -1)
        free = links.degrees.copy()
        while (waiting := self.of_row < 0).any():
            growth = int(free[waiting].min())
            last = self.all[-1] if self.all else None
            power = last.power + 1 if last and last.growth == growth else 0
            wave = np.flatnonzero(waiting & (free == growth)).tolist()
            level = Level(growth, power, wave, [])
            while wave:
                level.rows.extend(wave)
                self.of_row[wave] = len(self.all)
                held = np.unique([column for row in wave for column in links.columns_of[row]])
                claimed = held[self.of_column[held] < 0]
                self.of_column[claimed] = len(self.all)
                np.subtract.at(free, self._holders(claimed.tolist()), 1)
                wave = np.flatnonzero((self.of_row < 0) & (free < growth)).tolist()
            self.all.append(level)
        self._column_levels = self.of_column.tolist()

    def columns(self, row: int, index: int) -> list[int]:
        """The row's columns that belong to this level or a later one."""
        return [c for c in self.links.columns_of[row] if self._column_levels[c] >= index]

    def settle(
        self, index: int, caps: Mapping[int, fmpq], wanted: list[int]
    ) -> tuple[Scores, Scores]:
        """Row and column scores in units of the level's growth, until `wanted` rows have theirs.

        They are the greatest that stay within `caps` and at which no row grows slower than the
        level. A row with f < g free columns, and a sum a of others, is held to a/(g − f); the least
        such bound is final, as in Dijkstra's algorithm. Raising a cap lowers no score.
        """
        growth = self.all[index].growth
        rows: Scores = {}
        columns: Scores = {}
        held: Scores = {}
        free: dict[int, int] = {}
        missing = set(wanted)
        candidates = missing | caps.keys()
        queue = [(cap, row) for row, cap in caps.items()]
        heapify(queue)
        while missing:
            score, row = heappop(queue)
            if row in rows:
                continue
            rows[row] = score
            missing.discard(row)
            claimed = [column for column in self.columns(row, index) if column not in columns]
            columns |= dict.fromkeys(claimed, score)
            for holder, count in Counter(self._holders(claimed)).items():
                if holder in candidates and holder not in rows:
                    if holder not in free:
                        free[holder], held[holder] = len(self.columns(holder, index)), fmpq(0)
                    free[holder] -= count
                    held[holder] += count * score
                    if free[holder] < growth:
                        heappush(queue, (held[holder] / (growth - free[holder]), holder))
        return rows, columns

    def _holders(self, columns: list[int]) -> list[int]:
        rows_of = self.links.transposed.columns_of
        return [row for column in columns for row in rows_of[column]]
