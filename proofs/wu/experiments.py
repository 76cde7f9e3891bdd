"""Eqs. 1 and 3 run by mpmath on the full matrix of a random staircase. No closed form is used."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any

import mpmath

from nestsym.claims.api import Trajectory, Values, settled_value
from nestsym.nested.iteration import fcm_iterates, mem_iterates

from .notation import Delta, N, delta, epsilon, f, fcm_F, fcm_Q, m, mem_F, mem_Q, q, start

_sweep_iterates = partial(fcm_iterates, order="sweep")


@lru_cache(maxsize=256)
def _trajectory(metric: Callable[..., Any], gaps: tuple[int, ...], bits: int) -> Trajectory:
    """`bits` only keeps the runs of different precisions apart in the cache."""
    matrix = [[int(column < degree) for column in range(sum(gaps))] for degree in accumulate(gaps)]
    return Trajectory(partial(metric, matrix, mpmath.mpf(1), normalised=False))


def _run(metric: Callable[..., Any], gaps: list[int]) -> Trajectory:
    return _trajectory(metric, tuple(gaps), mpmath.mp.prec)


def iterate_mem(random: Random) -> Values:
    # Unequal gaps are far apart, so that 1,000 digits are within reach of plain iteration.
    gaps = [random.choice((1, 2, 4)), *random.choices((0, 1, 2, 4), k=random.randint(1, 3))]
    steps = _run(mem_iterates, gaps)
    return {
        N: len(gaps),
        Delta: gaps,
        mem_F: lambda n, i: steps[n].fitness[i - 1],
        mem_Q: lambda n, alpha: steps[n].complexity[alpha - 1],
    }


def iterate_fcm(random: Random) -> Values:
    """Both update orders: Eq. 1 for the countries, and sweeps read off at the end of each group."""
    # Groups are square, wide or tall; slopes this far apart make the iteration settle quickly.
    shapes = random.choices(((1, 1), (3, 1), (1, 2)), k=random.choice((2, 3, 3, 4)))
    widths, heights = map(list, zip(*shapes, strict=True))
    gaps = [gap for width, height in shapes for gap in (width, *[0] * (height - 1))]
    last_row, last_column = list(accumulate(heights)), list(accumulate(widths))
    steps, sweeps = _run(fcm_iterates, gaps), _run(_sweep_iterates, gaps)
    return {
        m: len(shapes),
        delta: widths,
        epsilon: heights,
        start: [1] * len(shapes),
        N: len(gaps),
        Delta: gaps,
        f: lambda n, i: sweeps[n].fitness[last_row[i - 1] - 1] if i else 0,
        q: lambda n, i: sweeps[n].complexity[last_column[i - 1] - 1],
        fcm_F: lambda n, i: steps[n].fitness[i - 1],
        fcm_Q: lambda n, alpha: steps[n].complexity[alpha - 1],
    }


def settled_ratios(scores: Callable[[int, int], Any], ends: Sequence[int]) -> Callable[[int], Any]:
    """Where the ratio across the end of each group settles; 0 before the first and at the last."""

    @cache
    def ratio(group: int) -> Any:
        if not 1 <= group < len(ends):
            return 0
        return settled_value(lambda n: scores(n, ends[group - 1]) / scores(n, ends[group - 1] + 1))

    return ratio
