"""Bounds on the rows that start a new growth together under MEM; their ratio depends on the past.

The integer iterates are run to some step N. From there:

- Letting each column follow one fixed holder, its owner, instead of the least fit, can only raise
  scores. It makes the iteration linear and triangular, so its limit is rational: an upper bound.
- Scores below the iterates that no step lets fall behind the level's growth are a lower bound.
- If the owners that matter provably stay the least fit for ever, the upper bound is the limit.
"""

from collections import Counter
from functools import cache

import numpy as np
from flint import fmpq

from nestsym.nested.links import Array, places
from nestsym.nested.mem_levels import Levels, Scores
from nestsym.nested.solution import Progress

# In additions of short integers: some seconds' worth.
MOST_WORK = 7 * 10**7


def starter_bounds(
    levels: Levels, wanted: list[int], bits: int, progress: Progress
) -> dict[int, tuple[Scores, Scores]]:
    """For each wanted level, lower and upper bounds on its starters' scores, in some unit."""
    links = levels.links
    fitness = np.ones(links.shape[0], dtype=object)
    # The order of placing always gives an upper bound, if a poor one.
    order = np.concatenate([level.rows for level in levels.all])
    bounds: dict[int, tuple[Scores, Scores]] = {}
    unsettled, step, work = set(wanted), 0, 0.0
    while True:
        state, is_final = _State(levels, fitness, order), False
        for index in sorted(unsettled, reverse=True):
            if not (upper := state.upper_bounds(index)):
                continue
            # Owners that last for one level last for all below it.
            if not is_final:
                floors = state.floors(index, max(upper.values()))
                is_final = state.lasts(index, floors, max(upper.values()))
            lower = upper if is_final else {row: floors[row] for row in upper}
            bounds[index] = lower, upper
            if is_final or _are_tight(levels, index, lower, upper, bits):
                unsettled.remove(index)
        work += state.work
        if not unsettled or work > MOST_WORK:
            return bounds
        progress(f"following the transient, step {step:,}")
        for _ in range(4 + step):
            order = np.argsort(fitness, kind="stable")
            fitness = links.along_rows(np.add, fitness[_owners(levels, order)])
            step += 1
            work += (len(links.row) + 300) * (1 + fitness[order[-1]].bit_length() / 1000)
            if work > MOST_WORK:
                break
        order = np.argsort(fitness, kind="stable")
        order = order[np.argsort(levels.of_row[order], kind="stable")]


def _owners(levels: Levels, order: Array) -> Array:
    """Each column's first holder in an order of the rows."""
    return np.asarray(order[levels.links.along_columns(np.minimum, places(order))])


def _are_tight(levels: Levels, index: int, lower: Scores, upper: Scores, bits: int) -> bool:
    greatest = max(upper.values())
    for row, score, _ in levels.placings(index, upper):
        if row in lower and (score - lower[row]) * 2**bits > lower[row]:
            return False
        if score > greatest:
            break
    return True


class _State:
    """The iterates at step N, with each column owned by its first holder in `order`."""

    def __init__(self, levels: Levels, fitness: Array, order: Array) -> None:
        self.levels, self.fitness, self.order = levels, fitness, order
        self.owners = _owners(levels, order)
        self.owned = np.bincount(self.owners, minlength=len(order))
        self.work = 0
        owners, columns_of = self.owners.tolist(), levels.links.columns_of
        # How many of a row's columns each row owns.
        self.sources = cache(lambda row: Counter(map(owners.__getitem__, columns_of[row])))

    def upper_bounds(self, index: int) -> Scores | None:
        """For the level's starters; None if a lower row owns too much to fall behind them."""
        level = self.levels.all[index]
        if self.owned[self.levels.of_row < index].max() >= level.growth:
            return None
        totals: Scores = {}  # Σ_n F(N + n)/growth^n

        def fed(row: int) -> fmpq:
            feeds = (k * totals[owner] for owner, k in self.sources(row).items() if owner in totals)
            return sum(feeds, fmpq(level.growth * self.fitness[row]))

        for row in self._feeding(level.starters):
            if self.levels.of_row[row] < index:
                totals[row] = fed(row) / (level.growth - int(self.owned[row]))
        return {row: fed(row) / level.growth for row in level.starters}

    def floors(self, index: int, enough: fmpq) -> Scores:
        """For this level's rows and higher ones, v with F(N + n) ≥ v·growth^n at every n."""
        rows = np.flatnonzero(self.levels.of_row >= index).tolist()
        floors = {}
        for row, score, _ in self.levels.placings(index, {r: fmpq(self.fitness[r]) for r in rows}):
            floors[row] = score
            if score > enough:
                break
        self.work += 30 * len(rows)
        return dict.fromkeys(rows, score) | floors

    def lasts(self, index: int, floors: Scores, ceiling: fmpq) -> bool:
        """Whether the owners last for certain, in every row that may stay below the ceiling.

        Let A step those rows and their owners, and multiply the others' floors by the growth. Let
        x_0 be the state and x_j = (A − λ_j) x_{j−1}, with λ_j ≥ 0. If these end in 0, each later
        state is a sum of them with weights ≥ 0; so owners that are least in each stay least.
        """
        links, level = self.levels.links, self.levels.all[index]
        lower_rows = np.flatnonzero(self.levels.of_row < index).tolist()
        followed = self._feeding(lower_rows + [r for r in level.rows if floors[r] <= ceiling])
        is_followed = np.isin(np.arange(links.shape[0]), followed)
        own = links.keeping(is_followed[links.row])
        contests = links.keeping(np.isin(links.column, own.column))
        x = self.fitness.copy()
        x[~is_followed] = [
            int(floors[row].floor()) for row in np.flatnonzero(~is_followed).tolist()
        ]
        eigenvalues = None
        while x.any():
            self.work += len(contests.row) + len(own.row)
            complexity = x[self.owners]
            if (x[contests.row] < complexity[contests.column]).any():
                return False
            eigenvalues = eigenvalues or iter(sorted([*self._eigenvalues(followed), level.growth]))
            stepped = np.where(is_followed, 0, x * level.growth)
            np.add.at(stepped, own.row, complexity[own.column])
            x = stepped - next(eigenvalues) * x
        return True

    def _feeding(self, rows: list[int]) -> list[int]:
        """These rows, the owners of their columns, and so on, in order."""
        found, queue = set(rows), list(rows)
        for row in queue:
            new = self.sources(row).keys() - found
            found |= new
            queue += new
        return [row for row in self.order.tolist() if row in found]

    def _eigenvalues(self, rows: list[int]) -> list[int]:
        """The numbers of owned columns, each as often as one chain of these rows meets it."""
        values, position = np.unique(self.owned, return_inverse=True)
        met = np.zeros((len(self.order), len(values)), int)
        for row in rows:
            met[row] = met[list(self.sources(row))].max(axis=0)
            met[row, position[row]] += 1
        return list(np.repeat(values, met.max(axis=0)).tolist())
