"""The fixed point of FCM on one block: exact where it is simple, else in certified balls."""

from fractions import Fraction

import numpy as np
from flint import arb, ctx, fmpq

from nestsym.nested.balance import enclose
from nestsym.nested.links import Array, Links
from nestsym.nested.solution import Score, as_fmpq, with_mean_one
from nestsym.nested.staircase_parts import staircase_parts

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
    if rational := _rational_fixed_point(block, point):
        return rational
    # Q is monotone and homogeneous in F, so it has F's relative error.
    complexity, rounding = sweep.complexity(point)
    complexity_error = error * rounding
    return [int(f) * error for f in point], [int(q) * complexity_error for q in complexity]


def _rational_fixed_point(block: Links, point: Array) -> tuple[list[Score], list[Score]] | None:
    """Simple fractions near the point, if they are a fixed point exactly."""
    guesses = []
    for score in point:
        ratio = Fraction(int(score), int(point[0]))
        guess = ratio.limit_denominator(_GREATEST_DENOMINATOR)
        if abs(guess - ratio) * 2**80 > ratio:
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

    def excess(self, point: Array) -> list[arb]:
        complexity, rounding = self.complexity(point)
        swept = self.block.along_rows(np.add, complexity)
        growth = arb(self.block.shape[1]) / self.block.shape[0]
        return [rounding * int(s) / int(f) - growth for s, f in zip(swept, point, strict=True)]

    def complexity(self, point: Array) -> tuple[Array, arb]:
        """Integers, and a ball whose products with them hold Q. Integers add faster than balls."""
        inverse, shift = _reciprocals(point)
        complexity, next_shift = _reciprocals(self.block.along_columns(np.add, inverse))
        # Each rounding down loses less than 2^−prec of its value, and they pull opposite ways.
        return complexity, arb(1, arb(2) ** (1 - ctx.prec)) * arb(2) ** (shift - next_shift)

    def _shares(self, logs: Array) -> tuple[Array, Array]:
        """Q_α/F_i on each link, and log Q, for scores of any range."""
        row, column = self.block.row, self.block.column
        least = self.block.along_columns(np.minimum, logs)
        weights = np.exp(least[column] - logs[row])
        totals = np.bincount(column, weights)
        return weights / totals[column], least - np.log(totals)


def _reciprocals(values: Array) -> tuple[Array, int]:
    """⌊2^shift / value⌋, with a shift that leaves each at least 2^prec."""
    shift = values.max().bit_length() + ctx.prec
    return np.array(1 << shift, dtype=object) // values, shift
