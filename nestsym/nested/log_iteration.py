"""FCM and MEM iterated fast in floats. Scores are kept as logarithms, so that none underflows."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nestsym.nested.iteration import Order, check_variant
from nestsym.nested.links import Array, Links
from nestsym.nested.metrics import checked_metric
from nestsym.nested.staircase import Staircase

# Terms whose logarithms lie within this span can share one scale.
_FLOAT_SPAN = 600


class LogScores(NamedTuple):
    log_fitness: Array
    log_complexity: Array

    @property
    def fitness(self) -> Array:
        return np.asarray(np.exp(self.log_fitness))

    @property
    def complexity(self) -> Array:
        return np.asarray(np.exp(self.log_complexity))


def log_iterates(
    network: Links | Staircase, metric: str, order: Order = "simultaneous", gamma: float = 1
) -> Iterator[LogScores]:
    """The normalised scores at n = 0, 1, 2, ..., as `fcm_iterates` and `mem_iterates` give them.

    A step costs one pass over the links; on a staircase, over the rows and the columns.
    """
    check_variant(order, gamma)
    is_mem, gamma = checked_metric(metric) == "mem", float(gamma)
    sums = _StaircaseSums(network) if isinstance(network, Staircase) else _LinkSums(network)

    def complexity_from(fitness: Array) -> Array:
        if is_mem:
            return sums.least_holder(fitness)
        return _mean_one(-sums.over_holders(-gamma * fitness) / gamma)

    def steps() -> Iterator[LogScores]:
        is_sweep = is_mem or order == "sweep"
        fitness = np.zeros(network.shape[0])
        complexity = complexity_from(fitness) if is_sweep else np.zeros(network.shape[1])
        while True:
            yield LogScores(fitness, complexity)
            previous, fitness = fitness, _mean_one(sums.over_held(complexity))
            complexity = complexity_from(fitness if is_sweep else previous)

    return steps()


class _LinkSums:
    def __init__(self, links: Links) -> None:
        self.links, self.sparse = links, links.sparse()

    @cached_property
    def sparse_transposed(self) -> Any:
        return self.sparse.T.tocsr()

    def over_held(self, logs: Array) -> Array:
        return _log_sums(self.links, self.sparse, logs)

    def over_holders(self, logs: Array) -> Array:
        return _log_sums(self.links.transposed, self.sparse_transposed, logs)

    def least_holder(self, logs: Array) -> Array:
        return self.links.along_columns(np.minimum, logs)


class _StaircaseSums:
    def __init__(self, stairs: Staircase) -> None:
        stairs.require_whole_gaps("an iteration column by column")
        self.last_held = np.array(stairs.D) - 1
        self.first_holder = np.repeat(np.arange(len(stairs.D)), stairs.Delta)

    def over_held(self, logs: Array) -> Array:
        return np.asarray(_running_log_sums(logs)[self.last_held])

    def over_holders(self, logs: Array) -> Array:
        return np.asarray(_running_log_sums(logs[::-1])[::-1][self.first_holder])

    def least_holder(self, logs: Array) -> Array:
        return np.asarray(logs[self.first_holder])


def _log_sums(links: Links, sparse: Any, logs: Array) -> Array:
    """For each row, the logarithm of the sum of its columns' scores."""
    top = logs.max()
    if top - logs.min() < _FLOAT_SPAN:
        return np.asarray(np.log(sparse @ np.exp(logs - top)) + top)
    tops = links.along_rows(np.maximum, logs)
    terms = np.exp((logs[links.column] - tops[links.row]).clip(-_FLOAT_SPAN))
    return np.asarray(np.log(np.bincount(links.row, terms)) + tops)


def _running_log_sums(logs: Array) -> Array:
    top = logs.max()
    if top - logs.min() < _FLOAT_SPAN:
        return np.asarray(np.log(np.cumsum(np.exp(logs - top))) + top)
    return np.logaddexp.accumulate(logs)


def _mean_one(logs: Array) -> Array:
    logs = logs - logs.max()
    return np.asarray(logs - np.log(np.exp(logs).sum() / len(logs)))
