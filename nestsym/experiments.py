"""The numerical procedures of Wu et al., on a matrix in any form that `nestsym.limits` takes.

Empty rows and columns are dropped, as there. docs/experiments.md has examples.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.nested.artificial import model_a, model_b
from nestsym.nested.iteration import Order, at_step, fcm_iterates, mem_iterates
from nestsym.nested.links import Links
from nestsym.nested.log_iteration import LogScores, log_iterates
from nestsym.nested.noise import Trial, noise_trials, region_of
from nestsym.nested.rca import rca_values
from nestsym.nested.spearman import spearman
from nestsym.nested.staircase import Staircase
from nestsym.nested.stopping import EPSILON, MOST_STEPS, Halt, halt
from nestsym.nested.true_error import TrueError, true_error
from nestsym.reading.tables import Table, as_table
from nestsym.scoring import limits, rca_matrix

__all__ = [
    "at_step",
    "fcm_iterates",
    "float_iterates",
    "groups",
    "mem_iterates",
    "model_a",
    "model_b",
    "noise_experiment",
    "rca",
    "rca_matrix",
    "spearman",
    "stopping_rule",
]


@dataclass(frozen=True)
class Stop(Halt):
    """Where the stopping rule ended. `error` works out the limit when it is first read."""

    matrix: Staircase | Table
    metric: str

    @cached_property
    def error(self) -> TrueError:
        return true_error(self.scores, limits(self.matrix, self.metric))

    def __repr__(self) -> str:
        return (
            f"<{'Stopped' if self.stopped else 'Not stopped'} after {self.steps} steps: "
            f"last change {self.changes[-1]:.3g}, true error {self.error.ratios:.3g}>"
        )


def float_iterates(
    matrix: Any, metric: str = "fcm", *, order: Order = "simultaneous", gamma: float = 1
) -> Iterator[LogScores]:
    """Eqs. 1-3 at n = 0, 1, 2, ..., for large matrices. The logarithms never underflow."""
    return log_iterates(_network(_read(matrix)), metric, order, gamma)


def stopping_rule(
    matrix: Any,
    metric: str = "fcm",
    epsilon: float = EPSILON,
    *,
    order: Order = "simultaneous",
    most_steps: int = MOST_STEPS,
) -> Stop:
    """Iterate until Eq. 65 holds. The rule bounds no error, so the true one comes with it.

    >>> stopping_rule([[1, 0], [1, 1]], "mem")
    <Stopped after 316 steps: last change 9.98e-06, true error 0.00315>
    """
    read = _read(matrix)
    end = halt(log_iterates(_network(read), metric, order), epsilon, most_steps)
    return Stop(end.scores, end.changes, end.stopped, read, metric)


def noise_experiment(
    matrix: Any,
    eta: float,
    metric: str = "fcm",
    *,
    region: str = "all",
    trials: int = 10,
    seed: int = 0,
    epsilon: float = EPSILON,
    most_steps: int = MOST_STEPS,
) -> list[Trial]:
    """Section IV.2: Spearman's ρ of the scores before and after a fraction `eta` of bits flips.

    `region` is `all`, `top-left` or `bottom-right`. Scores are those of sweeps stopped by Eq. 65.
    """
    if trials < 1:
        raise InputError(f"trials must be 1 or more, not {trials}")
    links = _network(_read(matrix))
    if isinstance(links, Staircase):
        links.require_whole_gaps("bits to revert")
        links = Links.of_degrees(np.array(links.D))

    def run(metric: str, links: Links) -> Halt:
        return halt(log_iterates(links, metric, "sweep"), epsilon, most_steps)

    cells = region_of(links, region, partial(run, "mem"))
    found = noise_trials(links, partial(run, metric), eta, cells, np.random.default_rng(seed))
    return list(islice(found, trials))


def groups(matrix: Any, metric: str = "mem") -> list[tuple[list[str], list[str]]]:
    """Appendix G: (rows, columns) of each group with nonzero ratios inside, least fit first."""
    found: dict[object, tuple[list[str], list[str]]] = {}
    for block in limits(matrix, metric).blocks:
        rows, columns = found.setdefault((block.growth, block.power, block.log_powers), ([], []))
        rows += block.rows
        columns += block.columns
    return list(found.values())


def rca(volumes: Any) -> Table:
    """Eq. 63, exactly. `fractions()` or `floats()` of the result is the whole table."""
    table = as_table(volumes)
    table.require_nonnegative()
    cells = table.row_index, table.column_index
    return Table(table.rows, table.columns, *cells, np.array(rca_values(*cells, table.scaled)))


def _read(matrix: Any) -> Staircase | Table:
    if isinstance(matrix, Staircase):
        return matrix
    table, _, _ = as_table(matrix).links().without_empty()
    if not table.rows:
        raise InputError("the matrix has no links")
    return table


def _network(read: Staircase | Table) -> Staircase | Links:
    if isinstance(read, Staircase):
        return read
    return Links(read.row_index, read.column_index, read.shape)
