"""Linear solves with the Laplacian of a weighted graph, with node 0 pinned at 0.

Weights come as a symmetric matrix, which is used up; its diagonal is ignored.
"""

from collections.abc import Sequence

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpz
from scipy.linalg import cho_factor, cho_solve

from nestsym.nested.links import Array


class Cholesky:
    """Fast, but blind to a cut whose weights are lost in the rounding of the others."""

    def __init__(self, weights: Array) -> None:
        np.fill_diagonal(weights, 0)
        diagonal = weights.sum(axis=1)
        weights *= -1
        # A little extra on the diagonal keeps rounding from making the matrix singular.
        np.fill_diagonal(weights, diagonal * (1 + 1e-14) + 1e-30)
        weights[0, :] = weights[:, 0] = 0
        weights[0, 0] = 1
        self.factor = cho_factor(weights.T, overwrite_a=True, check_finite=False)

    def solve_floats(self, loads: Array) -> Array:
        return np.asarray(cho_solve(self.factor, np.append(0, loads[1:]), check_finite=False))

    def solve(self, loads: Array) -> Array:
        """From long integers to long integers."""
        shift = max(abs(loads[1:]).max().bit_length() - 60, 0)
        return integers(self.solve_floats((loads >> shift).astype(float))) << shift


class Elimination:
    """Slower, but it never subtracts, so each weight counts however small it is."""

    def __init__(self, weights: Array, order: Sequence[int]) -> None:
        self.stars = []
        is_left = np.ones(len(weights), bool)
        for node in filter(None, order):
            is_left[node] = False
            neighbours = np.flatnonzero(is_left & (weights[node] > 0))
            if not len(neighbours):
                raise ArithmeticError("a block's scores span too many orders of magnitude")
            star = weights[node, neighbours]
            weights[np.ix_(neighbours, neighbours)] += np.outer(star, star / star.sum())
            mantissas, exponents = np.frexp(star)
            scales = np.array(mpfr(2), object) ** exponents.astype(object)
            self.stars.append((node, neighbours, scales * mantissas.astype(float)))

    def solve(self, loads: Array) -> Array:
        """From long integers to long integers."""
        weakest = min(gmpy2.get_exp(star.max()) for _, _, star in self.stars)
        with gmpy2.context(precision=abs(loads).max().bit_length() + max(-weakest, 0) + 100):
            values = loads * mpfr(1)
            for node, neighbours, star in self.stars:
                values[node] /= star.sum()
                values[neighbours] += star * values[node]
            values[0] = 0
            for node, neighbours, star in reversed(self.stars):
                values[node] += star @ values[neighbours] / star.sum()
            return integers(values)


def integers(values: Array) -> Array:
    return np.array(list(map(mpz, values.tolist())), dtype=object)
