"""Bounds on the rows that start a new growth together under MEM; their ratio depends on the past.

The integer iterates are run to some step N. From there:

- Letting each column follow one fixed holder, its owner, instead of the least fit, can only raise
  scores. It makes the iteration linear and triangular, so its limit is rational: an upper bound.
- Scores below the iterates that no step lets fall behind the level's growth are a lower bound.
- If the owners provably stay the least fit for ever, the upper bound is the limit.
"""

from collections import Counter
from functools import cached_property

import numpy as np
from flint import fmpq, fmpz

from nestsym.nested.links import Array, Links, places
from nestsym.nested.mem_levels import Levels, Scores
from nestsym.nested.solution import Progress

# In additions of short integers: some seconds' worth.
MOST_WORK = 10**8


def starter_bounds(
    levels: Levels, wanted: list[int], bits: int, progress: Progress
) -> dict[int, tuple[Scores, Scores]]:
    """For each wanted level, lower and upper bounds on its starters' scores, in some unit."""
    links = levels.links
    fitness = np.full(links.shape[0], fmpz(1), dtype=object)
    # The order of placing always gives an upper bound, if a poor one.
    policy = _Policy(links, np.concatenate([level.rows for level in levels.all]))
    bounds: dict[int, tuple[Scores, Scores]] = {}
    unsettled, step, work = set(wanted), 0, 0.0
    while True:
        is_final = policy.lasts(fitness)
        for index in wanted if is_final else sorted(unsettled):
            if upper := _upper_bounds(levels, index, policy, fitness):
                lower = upper if is_final else _lower_bounds(levels, index, fitness)
                bounds[index] = lower, upper
                if _are_tight(levels, index, lower, upper, bits):
                    unsettled.discard(index)
        if not unsettled or work > MOST_WORK:
            return bounds
        progress(f"following the transient, step {step:,}")
        for _ in range(4 + step // 2):
            order = np.argsort(fitness, kind="stable")
            fitness = links.along_rows(np.add, fitness[_owners(links, order)])
            step += 1
            work += (len(links.row) + 300) * (1 + fitness[order[-1]].bit_length() / 4000)
            if work > MOST_WORK:
                break
        order = np.argsort(fitness, kind="stable")
        policy = _Policy(links, order[np.argsort(levels.of_row[order], kind="stable")])


def _owners(links: Links, order: Array) -> Array:
    """Each column's first holder in an order of the rows."""
    return np.asarray(order[links.along_columns(np.minimum, places(order))])


class _Policy:
    """The linear iteration in which each column follows its first holder in `order`."""

    def __init__(self, links: Links, order: Array) -> None:
        self.links, self.order = links, order
        self.owners = _owners(links, order)
        self.owned = np.bincount(self.owners, minlength=len(order))

    @cached_property
    def sources(self) -> list[Counter[int]]:
        """For each row, how many of its columns each row owns."""
        owners = self.owners.tolist()
        return [Counter(map(owners.__getitem__, columns)) for columns in self.links.columns_of]

    def lasts(self, fitness: Array) -> bool:
        """Whether it is certain that the owners are the least fit from this state on.

        Let x_0 be the state and x_j = (A − λ_j) x_{j−1}, for the policy's matrix A and any λ_j ≥ 0.
        If these end in 0, each later state is a sum of them with weights that are not negative.
        """
        links, eigenvalues = self.links, None
        while fitness.any():
            complexity = fitness[self.owners]
            if (fitness[links.row] < complexity[links.column]).any():
                return False
            eigenvalues = eigenvalues or iter(self._eigenvalues())
            fitness = links.along_rows(np.add, complexity) - next(eigenvalues) * fitness
        return True

    def _eigenvalues(self) -> list[int]:
        """The numbers of owned columns, ascending, each as often as one chain of rows meets it."""
        values, position = np.unique(self.owned, return_inverse=True)
        met = np.zeros((len(self.order), len(values)), int)
        for row in self.order.tolist():
            met[row] = met[list(self.sources[row])].max(axis=0)
            met[row, position[row]] += 1
        return list(np.repeat(values, met.max(axis=0)).tolist())


def _upper_bounds(levels: Levels, index: int, policy: _Policy, fitness: Array) -> Scores | None:
    """None if, under this policy, a lower row does not fall behind the level."""
    growth = levels.all[index].growth
    lower_rows = policy.order[levels.of_row[policy.order] < index]
    if policy.owned[lower_rows].max() >= growth:
        return None
    totals: Scores = {}  # Σ_n F(N + n)/growth^n

    def fed(row: int) -> fmpq:
        feeds = (k * totals[owner] for owner, k in policy.sources[row].items() if owner in totals)
        return sum(feeds, fmpq(growth * fitness[row]))

    for row in lower_rows[policy.owned[lower_rows] > 0].tolist():
        totals[row] = fed(row) / (growth - int(policy.owned[row]))
    return {row: fed(row) / growth for row in levels.all[index].starters}


def _lower_bounds(levels: Levels, index: int, fitness: Array) -> Scores:
    starters = levels.all[index].starters
    caps = {row: fmpq(fitness[row]) for row in np.flatnonzero(levels.of_row >= index).tolist()}
    scores, _ = levels.settle(index, caps, starters)
    return {row: scores[row] for row in starters}


def _are_tight(levels: Levels, index: int, lower: Scores, upper: Scores, bits: int) -> bool:
    settled, _ = levels.settle(index, upper, list(upper))
    return all((settled[row] - low) * 2**bits <= low for row, low in lower.items())
