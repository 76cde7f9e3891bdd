"""FCM and MEM iterated fast in floats. Scores that could underflow are kept as logarithms."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nestsym.nested.float_sums import LinkSums, StaircaseSums
from nestsym.nested.iteration import Order, check_variant
from nestsym.nested.links import Array, Links
from nestsym.nested.metrics import checked_metric
from nestsym.nested.staircase import Staircase

# One step shrinks the least score by no more than a power of the matrix's size.
_LEAST_SAFE_SCORE = 1e-200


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
    is_sweep = is_mem or order == "sweep"
    sums = StaircaseSums(network) if isinstance(network, Staircase) else LinkSums(network)

    def steps(
        fitness_from: Callable[[Array], Array],
        fcm_complexity_from: Callable[[Array], Array],
        fitness: Array,
        complexity: Array,
    ) -> Iterator[tuple[Array, Array]]:
        complexity_from = sums.least_holder if is_mem else fcm_complexity_from
        if is_sweep:
            complexity = complexity_from(fitness)
        while True:
            yield fitness, complexity
            previous, fitness = fitness, fitness_from(complexity)
            complexity = complexity_from(fitness if is_sweep else previous)

    def scores() -> Iterator[LogScores]:
        logs = LogScores(np.zeros(network.shape[0]), np.zeros(network.shape[1]))
        # Plain floats are much faster, but F^-γ could leave their range at any step.
        if is_mem or gamma == 1:
            for fitness, complexity in steps(
                lambda q: _mean_one(sums.over_held(q)),
                lambda f: _mean_one(1 / sums.over_holders(1 / f)),
                logs.fitness,
                logs.complexity,
            ):
                logs = LogScores(np.log(fitness), np.log(complexity))
                if fitness[fitness.argmin()] < _LEAST_SAFE_SCORE:
                    break
                yield logs
        for step in steps(
            lambda q: _log_mean_one(sums.log_over_held(q)),
            lambda f: _log_mean_one(-sums.log_over_holders(-gamma * f) / gamma),
            *logs,
        ):
            yield LogScores(*step)

    return scores()


def _mean_one(scores: Array) -> Array:
    scores *= len(scores) / np.add.reduce(scores)
    return scores


def _log_mean_one(logs: Array) -> Array:
    logs = logs - logs.max()
    return np.asarray(logs - np.log(np.exp(logs).sum() / len(logs)))
