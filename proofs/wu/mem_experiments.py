"""Eq. 3 run by mpmath on the full matrix of a random staircase. It never sees a closed form."""

from functools import partial
from itertools import accumulate
from random import Random

import mpmath

from nestsym.claims.api import Trajectory, Values
from nestsym.nested.iteration import mem_iterates

from .notation import Delta, N, mem_F, mem_Q


def full_matrix(gaps: list[int]) -> list[list[int]]:
    return [[int(column < degree) for column in range(sum(gaps))] for degree in accumulate(gaps)]


def iterate_mem(random: Random) -> Values:
    # Unequal gaps are far apart, so that 1,000 digits are within reach of plain iteration.
    gaps = [random.choice((1, 2, 4)), *random.choices((0, 1, 2, 4), k=random.randint(1, 3))]
    steps = Trajectory(partial(mem_iterates, full_matrix(gaps), mpmath.mpf(1), normalised=False))
    return {
        N: len(gaps),
        Delta: gaps,
        mem_F: lambda n, i: steps[n].fitness[i - 1],
        mem_Q: lambda n, alpha: steps[n].complexity[alpha - 1],
    }
