"""Where MEM goes on any 0/1 matrix."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from nestsym.nested.links import Array, Links, components
from nestsym.nested.mem_levels import Levels, Scores
from nestsym.nested.mem_transient import starter_bounds
from nestsym.nested.solution import ONE, Part, Progress, Score, Solution, with_mean_one
from nestsym.nested.symmetry import twins


def solve_mem(links: Links, bits: int, progress: Progress) -> Solution:
    progress("finding the blocks")
    levels = Levels(links)
    equals = _equals(levels)
    contested = [len(set(equals[level.starters])) > 1 for level in levels.all]
    # The lowest block's starters all have fitness growth^n exactly.
    transient = [i for i, level in enumerate(levels.all) if i and contested[i] and not level.power]
    bounds = starter_bounds(levels, transient, bits, progress) if transient else {}

    parts = []
    column_ties = np.arange(links.shape[1])
    column_bounds: Sequence[Scores] = ()
    for index, level in enumerate(levels.all):
        progress(f"scoring block {index + 1} of {len(levels.all)}")
        if contested[index] and level.power:
            lower, upper = (_feeds(links, level.starters, scores) for scores in column_bounds)
        else:
            lower, upper = bounds.get(index, (dict.fromkeys(level.starters, ONE),) * 2)
        low = levels.settle(index, lower)
        high = low if lower == upper else levels.settle(index, upper)
        row_bounds, column_bounds = zip(low, high, strict=True)
        rows, columns = sorted(level.rows), sorted(low[1])
        if low != high:
            _tie_columns(links, equals, low[0], high[1], column_ties)
        fitness, complexity = _scores(rows, *row_bounds), _scores(columns, *column_bounds)
        growth, power = Fraction(level.growth), Fraction(level.power)
        parts.append(Part(growth, power, rows, columns, fitness, complexity))
    return Solution(parts, lambda: (equals, column_ties))


def _feeds(links: Links, starters: list[int], complexity: Scores) -> Scores:
    """A starter of a higher power sums, step after step, what the level before it feeds it."""
    zero = fmpq(0)
    return {
        row: sum((complexity.get(column, zero) for column in links.columns_of[row]), zero)
        for row in starters
    }


def _equals(levels: Levels) -> Array:
    """Labels on rows whose ratio tends to 1: twins, and starters that share a free column."""
    links = levels.links
    rows, columns = links.shape
    is_starter = np.zeros(rows, bool)
    is_starter[[row for level in levels.all for row in level.starters]] = True
    is_free = levels.of_row[links.row] == levels.of_column[links.column]
    shared = links.keeping(is_starter[links.row] & is_free)
    tails = np.concatenate([shared.row, np.arange(rows)])
    heads = np.concatenate([shared.column, twins(links)[0] + columns]) + rows
    return components(2 * rows + columns, tails, heads)[:rows]


def _tie_columns(
    links: Links, equals: Array, least_fitness: Scores, most_complexity: Scores, ties: Array
) -> None:
    """Columns are tied where the holders that can be their least fit are."""
    labels: dict[frozenset[int], int] = {}
    for column, most in most_complexity.items():
        holders = links.transposed.columns_of[column]
        owners = (row for row in holders if row in least_fitness and least_fitness[row] <= most)
        ties[column] = labels.setdefault(frozenset(equals[list(owners)]), column)


def _scores(indices: list[int], lower: Scores, upper: Scores) -> list[Score]:
    if lower == upper:
        return with_mean_one([lower[index] for index in indices])
    return with_mean_one([arb(lower[index]).union(upper[index]) for index in indices])
