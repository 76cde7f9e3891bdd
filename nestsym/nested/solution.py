"""What a solver finds, by row and column index and at working precision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from nestsym.nested.links import Array

# An exact `fmpq`, or an `arb` ball that holds the true value. The two mix in arithmetic.
Score = Any
Progress = Callable[[str], None]
ONE = fmpq(1)


@dataclass(slots=True)
class Part:
    """A block. Its unnormalised scores grow as growth^n · n^power · (log n)^log_powers[0] ···.

    `fitness` and `complexity` have mean 1. Among parts that grow alike, those of one `family` tend
    to the proportions of their `fitness_scale` and `complexity_scale`; between families the
    proportion depends on the start.
    """

    growth: Fraction
    power: Fraction
    rows: list[int]
    columns: list[int]
    fitness: list[Score]
    complexity: list[Score]
    log_powers: tuple[Fraction, ...] = ()
    family: int = 0
    fitness_scale: Score = ONE
    complexity_scale: Score = ONE


@dataclass(frozen=True)
class Solution:
    """`ties()` labels rows and columns: in one family, equal labels prove equal scores."""

    parts: list[Part]
    ties: Callable[[], tuple[Array, Array]]


def with_mean_one(scores: Sequence[Score]) -> list[Score]:
    mean = sum(scores) / len(scores)
    return [score / mean for score in scores]
