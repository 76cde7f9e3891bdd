"""The fixed point of FCM on one block: exact where it is simple, else in certified balls."""

from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from nestsym.nested.balance import enclose
from nestsym.nested.links import Array, Links
from nestsym.nested.solution import Score, with_mean_one
from nestsym.nested.staircase_parts import staircase_parts
from nestsym.rationals import as_fmpq

_WARMING_SWEEPS = 25
_GREATEST_DENOMINATOR = 10**9
_MOST_DENSE_CELLS = 5 * 10**7


def block_scores(block: Links, bits: int, exact: bool) -> tuple[list[Score], list[Score]]:
    """Fitness and complexity, each with mean 1."""
    if nested := block.as_staircase():
        (part,) = staircase_parts(*nested, "fcm", exact)
        return part.fitness, part.complexity
    if block.shape[0] <= block.shape[1]:
        fitness, complexity = _fixed_point(block, bits)
    else:
        # Transposing the matrix swaps F with 1/Q, and leaves fewer unknowns.
        inverses = _fixed_point(block.transposed, bits)
        complexity, fitness = ([1 / score for score in scores] for scores in inverses)
    return with_mean_one(fitness), with_mean_one(complexity)


def _fixed_point(block: Links, bits: int) -> tuple[list[Score], list[Score]]:
    sweep = _Sweep(block)
    point, error = enclose(sweep, sweep.warm_start(), bits)
    if rational := _rational_fixed_point(block, point, bits):
        return rational
    # Q is monotone and homogeneous in F, so it has F's relative error.
    complexity, _ = sweep.complexity(point, bits + 1)
    complexity_error = error * arb(1, arb(2) ** -bits)
    return [int(f) * error for f in point], [int(q) * complexity_error for q in complexity]


def _rational_fixed_point(
    block: Links, point: Array, bits: int
) -> tuple[list[Score], list[Score]] | None:
    """Simple fractions near the point, if they are a fixed point exactly."""
    guesses = []
    for score in point:
        ratio = Fraction(int(score), int(point[0]))
        guess = ratio.limit_denominator(_GREATEST_DENOMINATOR)
        if abs(guess - ratio) * 2 ** (bits - 2) > ratio:
            return None
        guesses.append(as_fmpq(guess))
    fitness = np.array(guesses, dtype=object)
    complexity = 1 / block.along_columns(np.add, 1 / fitness)
    growth = fmpq(block.shape[1], block.shape[0])
    if any(block.along_rows(np.add, complexity) != fitness * growth):
        return None
    return guesses, complexity.tolist()


class _Sweep:
    """The balance of Eq. 13: a row's excess is its growth in one sweep, less the block's."""

    def __init__(self, block: Links) -> None:
        self.block = block
        self.growth = block.shape[1] / block.shape[0]

    def warm_start(self) -> Array:
        matrix = self.block.sparse()
        transposed = matrix.T
        fitness = np.ones(self.block.shape[0])
        for _ in range(_WARMING_SWEEPS):
            fitness = matrix @ (1 / (transposed @ (self.growth / fitness)))
        return np.log(fitness)

    def estimate(self, logs: Array) -> tuple[float, Array]:
        shares, log_complexity = self._shares(logs)
        potential = self.growth * logs.sum() - log_complexity.sum()
        return potential, np.bincount(self.block.row, shares) - self.growth

    def coupling(self, logs: Array) -> Array:
        rows, columns = self.block.shape
        shares = self.block.sparse(self._shares(logs)[0])
        sparse_work = float(self.block.ubiquities @ self.block.ubiquities) + 10**4
        if rows * columns <= _MOST_DENSE_CELLS and rows * rows * columns < 150 * sparse_work:
            shares = shares.toarray()
            return np.asarray(shares @ shares.T)
        return np.asarray((shares @ shares.T).toarray())

    def excess(self, point: Array, bits: int) -> Array:
        rows, columns = self.block.shape
        # No row grows by more than `columns`, so Q's error costs under one unit; two floors follow.
        complexity, shift = self.complexity(point, bits + columns.bit_length() + 1)
        swept = self.block.along_rows(np.add, complexity)
        growth = (swept << bits + max(-shift, 0)) // (point << max(shift, 0))
        return np.asarray(growth - (columns << bits) // rows)

    def complexity(self, point: Array, bits: int) -> tuple[Array, int]:
        """2^shift · Q as integers, to a relative error under 2^(1 − bits), and the shift.

        Each of the two roundings loses less than 2^−bits of its value, and they pull opposite ways.
        """
        inverse, shift = _reciprocals(point, bits)
        complexity, next_shift = _reciprocals(self.block.along_columns(np.add, inverse), bits)
        return complexity, next_shift - shift

    def _shares(self, logs: Array) -> tuple[Array, Array]:
        """Q_α/F_i on each link, and log Q, for scores of any range."""
        row, column = self.block.row, self.block.column
        least = self.block.along_columns(np.minimum, logs)
        weights = np.exp(least[column] - logs[row])
        totals = np.zeros_like(least)
        np.add.at(totals, column, weights)
        return weights / totals[column], least - np.log(totals)


def _reciprocals(values: Array, bits: int) -> tuple[Array, int]:
    """⌊2^shift / value⌋, with a shift that leaves each at least 2^bits."""
    shift = values.max().bit_length() + bits
    return np.array(1 << shift, dtype=object) // values, shift
