"""Random inputs that are in a chosen regime or class by construction."""

from itertools import accumulate
from random import Random

import numpy as np

from nestsym.errors import InputError
from nestsym.nested.links import Array
from nestsym.nested.staircase import Staircase

STAIRCASE_REGIMES = ("positive", "exponential", "power", "ties")
Groups = list[tuple[int, int]]


def check_regime(regime: str) -> None:
    if regime not in STAIRCASE_REGIMES:
        raise InputError(f"regime must be one of {', '.join(STAIRCASE_REGIMES)}, not {regime!r}")


def staircase(random: Random, metric: str, regime: str, most_groups: int = 4) -> Staircase:
    """All scores stay `positive`, or some decay at an `exponential` rate or as a `power` of n.

    With `ties`, all stay positive and some rows are equal.
    """
    count = random.randint(2, max(2, most_groups))
    groups = [(random.randint(1, 4), random.randint(1, 2)) for _ in range(count)]
    if regime == "ties":
        at = random.randrange(count)
        groups[at] = groups[at][0], random.randint(2, 3)
    split = random.randint(1, count - 1)
    arrange = _fcm_groups if metric == "fcm" else _mem_groups
    return Staircase(*zip(*arrange(groups, regime, split), strict=True))


def _fcm_groups(groups: Groups, regime: str, split: int) -> Groups:
    if regime == "power":
        return 2 * _one_block(groups[: max(1, len(groups) // 2)])
    if regime != "exponential":
        return _one_block(groups)
    lower, upper = sorted((_one_block(groups[:split]), _one_block(groups[split:])), key=_slope)
    return lower + (_widened(upper) if _slope(lower) == _slope(upper) else upper)


def _one_block(groups: Groups) -> Groups:
    """Starting from its lowest corner, the border never falls below the diagonal (Eq. 28)."""
    columns, rows = map(sum, zip(*groups, strict=True))
    heights = list(accumulate((delta * rows - size * columns for delta, size in groups), initial=0))
    lowest = heights.index(min(heights))
    turned = groups[lowest:] + groups[:lowest]
    return _widened(turned) if heights[:-1].count(min(heights)) > 1 else turned


def _widened(groups: Groups) -> Groups:
    (delta, size), *rest = groups
    return [(delta + 1, size), *rest]


def _slope(groups: Groups) -> float:
    return sum(delta for delta, _ in groups) / sum(size for _, size in groups)


def _mem_groups(groups: Groups, regime: str, split: int) -> Groups:
    """Eq. 11: the regime is set by where the greatest gap stands, and how often."""
    greatest = max(delta for delta, _ in groups) + 1
    places = {"exponential": [split], "power": [0, split]}.get(regime, [0])
    return [(greatest if at in places else delta, size) for at, (delta, size) in enumerate(groups)]


def matrix(random: Random, most_rows: int = 6, most_columns: int = 8) -> Array:
    """A 0/1 matrix with no empty row or column."""
    height, width = random.randint(1, most_rows), random.randint(1, most_columns)
    cells = np.array([[random.randint(0, 4) < 3 for _ in range(width)] for _ in range(height)], int)
    for row in np.flatnonzero(~cells.any(axis=1)):
        cells[row, random.randrange(width)] = 1
    for column in np.flatnonzero(~cells.any(axis=0)):
        cells[random.randrange(height), column] = 1
    return cells


def side_by_side(first: Array, second: Array) -> Array:
    """The two networks, with no link between them."""
    top = np.pad(first, ((0, 0), (0, second.shape[1])))
    return np.vstack([top, np.pad(second, ((0, 0), (first.shape[1], 0)))])


def shuffled(random: Random, cells: Array) -> Array:
    rows, columns = (random.sample(range(size), size) for size in cells.shape)
    return cells[rows][:, columns]


def graph(random: Random, size: int) -> Array:
    """The adjacency matrix of a graph without weights or loops."""
    upper = np.triu([[random.randint(0, 1) for _ in range(size)] for _ in range(size)], 1)
    return np.asarray(upper + upper.T)


def factors(random: Random, rank: int, signature: int, size: int) -> tuple[Array, Array]:
    """Integer V and Δ of class `rank.signature`: by Sylvester's law, congruence keeps the class."""

    def independent_columns(height: int) -> Array:
        entries = [[random.randint(-1, 1) for _ in range(rank)] for _ in range(height)]
        return np.asarray(np.tril(entries, -1) + np.eye(height, rank, dtype=int))

    signs = np.diag([1] * signature + [-1] * (rank - signature))
    mixing = independent_columns(rank)
    return independent_columns(size)[random.sample(range(size), size)], mixing @ signs @ mixing.T
