"""MEM's blocks, found by counting, and the scores within one.

Call a column free while no placed row holds it. A row with f free columns cannot grow faster than
f^n, but for what its other columns feed it. So the rows with the fewest free columns, g, start the
next block, and every row whose count then drops below g is carried along by it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

import numpy as np
from flint import fmpq, fmpz

from nestsym.nested.links import Links

Scores = dict[int, fmpq]
_UNREDUCED = fmpq(0)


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

    def settle(self, index: int, caps: Mapping[int, fmpq]) -> tuple[Scores, Scores]:
        """The scores of a level's rows and columns, given caps on those of its starters."""
        rows: Scores = {}
        columns: Scores = {}
        for row, score, claimed in self.placings(index, caps):
            rows[row] = score
            columns |= dict.fromkeys(claimed, score)
        return rows, columns

    def placings(
        self, index: int, caps: Mapping[int, fmpq]
    ) -> Iterator[tuple[int, fmpq, list[int]]]:
        """Rows from the least fit up, each with its score and the columns whose score it sets.

        The scores are the greatest that stay within `caps` and at which no row grows slower than
        the level. A row with f < g free columns, and a sum a of others, is held to a/(g − f); the
        least such bound is final, as in Dijkstra's algorithm. Raising a cap lowers no score.
        """
        growth = self.all[index].growth
        waiting = {*self.all[index].rows, *caps}
        taken: set[int] = set()
        free: dict[int, int] = {}
        # Sums share the denominator `unit`, and a bound is reduced only once it leads the queue.
        held: dict[int, fmpz] = {}
        unit = fmpz(1)
        queue = [(_coarse(cap.p, cap.q), cap, row) for row, cap in caps.items()]
        heapify(queue)
        while waiting:
            coarse, score, row = heappop(queue)
            if row not in waiting:
                continue
            if score is _UNREDUCED:
                heappush(queue, (coarse, fmpq(held[row], unit * (growth - free[row])), row))
                continue
            waiting.remove(row)
            held.pop(row, None)
            claimed = [column for column in self._free_columns(row, index) if column not in taken]
            taken.update(claimed)
            yield row, score, claimed
            if claimed and (factor := score.q // unit.gcd(score.q)) > 1:
                unit *= factor
                held = {holder: total * factor for holder, total in held.items()}
            share = score.p * (unit // score.q)
            for holder, count in Counter(self._holders(claimed)).items():
                if holder in waiting:
                    if holder not in free:
                        free[holder], held[holder] = len(self._free_columns(holder, index)), fmpz()
                    free[holder] -= count
                    held[holder] += count * share
                    if (spare := growth - free[holder]) > 0:
                        heappush(queue, (_coarse(held[holder], unit * spare), _UNREDUCED, holder))

    def _free_columns(self, row: int, index: int) -> list[int]:
        """The row's columns that are free when this level starts."""
        return [c for c in self.links.columns_of[row] if self._column_levels[c] >= index]

    def _holders(self, columns: list[int]) -> list[int]:
        rows_of = self.links.transposed.columns_of
        return [row for column in columns for row in rows_of[column]]


def _coarse(numerator: fmpz, denominator: fmpz) -> int:
    """An integer that never falls as the fraction rises, and is quicker to compare."""
    return int((numerator << 32) // denominator)
