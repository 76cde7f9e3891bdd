"""The stopping rule of Wu et al., Eqs. 12 and 65, with its sum ending at N − 1."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nestsym.errors import InputError
from nestsym.nested.links import Array
from nestsym.nested.log_iteration import LogScores

EPSILON = 1e-5
MOST_STEPS = 100_000


@dataclass(frozen=True)
class Halt:
    """`changes[n]` is d^(n), and `scores` are those of the last step made."""

    scores: LogScores
    changes: Array
    stopped: bool

    @property
    def steps(self) -> int:
        """The steps made: d^(n) needs step n + 1, so this is the paper's n* plus one."""
        return len(self.changes)


def halt(
    iterates: Iterator[LogScores], epsilon: float = EPSILON, most_steps: int = MOST_STEPS
) -> Halt:
    """Iterate until the ratios of neighbouring rows, in the newer ranking, move less than ε."""
    if not epsilon > 0 or most_steps < 1:
        raise InputError("epsilon and most_steps must be positive")
    scores, changes = next(iterates), []
    ranking = np.arange(len(scores.log_fitness))
    for following in islice(iterates, most_steps):
        # The last ranking is nearly right, which makes a stable sort take linear time.
        ranking = ranking[np.argsort(following.log_fitness[ranking], kind="stable")]
        before, after = (neighbour_ratios(at.log_fitness[ranking]) for at in (scores, following))
        changes.append(abs(after - before).sum())
        scores = following
        if changes[-1] < epsilon:
            break
    return Halt(scores, np.array(changes), bool(changes[-1] < epsilon))


def neighbour_ratios(log_fitness: Array) -> Array:
    """F_i/F_{i+1}."""
    return np.asarray(np.exp(log_fitness[:-1] - log_fitness[1:]))
