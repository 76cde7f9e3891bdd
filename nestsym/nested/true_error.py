"""How far the scores of a finite iteration are from the limit."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import arb

from nestsym.nested.limits import Limits
from nestsym.nested.links import Array
from nestsym.nested.log_iteration import LogScores
from nestsym.nested.stopping import neighbour_ratios


class TrueError(NamedTuple):
    """`ratios` is the sum of Eq. 65 with the limit in place of the next step.

    It leaves out `undetermined` pairs of neighbours, whose ratio has no known limit. `scores` is
    the greatest error of a fitness with mean 1, or None if that limit is not determined.
    """

    ratios: float
    undetermined: int
    scores: float | None


def true_error(scores: LogScores, limits: Limits) -> TrueError:
    ranking, ratios = _limit_ratios(limits)
    errors = abs(neighbour_ratios(scores.log_fitness[ranking]) - ratios)
    is_known = limits.is_determined and all(b.certified for b in limits.blocks if b.survives)
    return TrueError(
        float(np.nansum(errors)),
        int(np.isnan(errors).sum()),
        float(abs(scores.fitness - np.array(limits.fitness, float)).max()) if is_known else None,
    )


def _limit_ratios(limits: Limits) -> tuple[list[int], Array]:
    """The rows from the least fit up, and lim F_i/F_{i+1} along them; NaN where it is unknown."""
    rows = sorted(
        (
            (block.growth, block.power, part.log_powers),
            part.family,
            float(arb(score * part.fitness_scale).log()) if block.certified else np.nan,
            row,
        )
        for part, block in zip(limits.parts, limits.blocks, strict=True)
        for row, score in zip(part.rows, part.fitness, strict=True)
    )
    log_ratios = [
        -np.inf if lower[0] != upper[0] else np.nan if lower[1] != upper[1] else lower[2] - upper[2]
        for lower, upper in pairwise(rows)
    ]
    return [row for *_, row in rows], np.exp(log_ratios)
