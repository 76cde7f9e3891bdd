"""How rankings stand up to reverted bits: Wu et al., Section IV.2."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nestsym.errors import InputError
from nestsym.nested.links import Array, Links, check_link_count
from nestsym.nested.spearman import spearman
from nestsym.nested.stopping import Halt

REGIONS = ("all", "top-left", "bottom-right")
# Tied scores can differ by rounding, which must not rank one above the other.
_TIED_WITHIN = 1e-10


class Trial(NamedTuple):
    """Spearman's ρ between the scores before and after; `stopped` if Eq. 65 ended both runs."""

    fitness: float
    complexity: float
    stopped: bool


def noise_trials(
    links: Links,
    run: Callable[[Links], Halt],
    eta: float,
    region: tuple[Array, Array],
    random: np.random.Generator,
) -> Iterator[Trial]:
    """Each trial reverts the fraction `eta` of the cells in the region's rows and columns.

    A row or a column that this leaves empty has no score, and is left out of the correlation.
    """
    if not 0 <= eta <= 1:
        raise InputError(f"eta must be from 0 to 1, not {eta}")
    region_rows, region_columns = region
    cells, width = len(region_rows) * len(region_columns), links.shape[1]
    count = round(eta * cells)
    check_link_count(count)
    before = run(links)
    while True:
        row, column = np.divmod(random.choice(cells, count, replace=False), len(region_columns))
        reverted = region_rows[row] * width + region_columns[column]
        row, column = np.divmod(np.setxor1d(links.row * width + links.column, reverted), width)
        if not len(row):
            raise InputError("the noise removed every link")
        (rows, row), (columns, column) = (np.unique(x, return_inverse=True) for x in (row, column))
        after = run(Links(row, column, (len(rows), len(columns))))
        fitness, complexity = (
            spearman(_levels(old[kept]), _levels(new))
            for old, new, kept in zip(before.scores, after.scores, (rows, columns), strict=True)
        )
        yield Trial(fitness, complexity, before.stopped and after.stopped)


def region_of(links: Links, name: str, run_mem: Callable[[Links], Halt]) -> tuple[Array, Array]:
    """`top-left` is the fitter half of the rows with the simpler half of the columns, by MEM."""
    if name not in REGIONS:
        raise InputError(f"region must be one of {', '.join(REGIONS)}, not {name!r}")
    height, width = links.shape
    if name == "all":
        return np.arange(height), np.arange(width)
    if min(height, width) < 2:
        raise InputError(f"a {height} × {width} matrix has no {name} quarter")
    scores = run_mem(links).scores
    # Degree and ubiquity part the many columns that MEM ties.
    rows = np.lexsort((links.degrees, _levels(scores.log_fitness)))
    columns = np.lexsort((-links.ubiquities, _levels(scores.log_complexity)))
    if name == "top-left":
        return rows[::-1][: height // 2], columns[: width // 2]
    return rows[: height // 2], columns[::-1][: width // 2]


def _levels(logs: Array) -> Array:
    values, level = np.unique(logs, return_inverse=True)
    return np.asarray(np.cumsum(np.diff(values, prepend=values[0]) > _TIED_WITHIN)[level])
