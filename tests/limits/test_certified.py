"""Every digit is right, and a certificate is refused where it should be."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy.optimize import nnls

import nestsym
from nestsym.nested import balance
from nestsym.nested.fcm_powers import least_powers
from nestsym.nested.fcm_scores import _Sweep

IRRATIONAL = np.array([[1, 1, 1, 0, 1], [0, 1, 1, 1, 0], [1, 0, 1, 1, 1], [1, 1, 0, 0, 0]])


def sweep(matrix, fitness):
    complexity = [1 / sum(1 / fitness[i] for i in np.flatnonzero(column)) for column in matrix.T]
    return [sum(complexity[j] for j in np.flatnonzero(row)) for row in matrix], complexity


def assert_digits(shown, values, digits):
    mean = sum(values) / len(values)
    for number, value in zip(shown, values, strict=True):
        assert len(number.as_tuple().digits) == digits
        assert (
            abs(mpmath.mpf(str(number)) - value / mean)
            <= mpmath.mpf(10) ** number.as_tuple().exponent
        )


@pytest.mark.parametrize("digits", [1, 12, 50, 120])
@pytest.mark.parametrize("matrix", [IRRATIONAL, IRRATIONAL.T])
def test_digits_against_mpmath_sweeps(matrix, digits):
    (block,) = nestsym.limits(matrix, digits=digits).blocks
    assert block.certified
    with mpmath.workdps(digits + 20):
        fitness = [mpmath.mpf(1)] * len(matrix)
        for _ in range(4 * digits + 60):
            fitness, complexity = sweep(matrix, fitness)
        assert_digits(block.fitness, fitness, digits)
        assert_digits(block.complexity, complexity, digits)


@pytest.mark.parametrize("size", [20, 130])
def test_a_block_that_floats_see_as_falling_apart(size):
    """One link closes a triangle, and is all that ties its row to the rest."""
    matrix = np.tril(np.ones((size, size), int))
    matrix[0, -1] = 1
    (block,) = nestsym.limits(matrix).blocks
    (finer,) = nestsym.limits(matrix, digits=100).blocks
    with mpmath.workdps(120):
        fitness = [mpmath.mpf(str(score)) for score in finer.fitness]
        # The weakest cut carries about 2^(-size/2), so this residual fixes far more than 15 digits.
        assert all(
            abs(a / b - 1) < 1e-95 for a, b in zip(sweep(matrix, fitness)[0], fitness, strict=True)
        )
        assert_digits(block.fitness, fitness, 15)


def test_a_block_with_steep_growth():
    matrix = np.random.default_rng(0).random((3, 5000)) < 0.7
    result = nestsym.limits(matrix)
    fitness = np.array(result.fitness, float)
    complexity = np.array(result.complexity, float)
    swept = matrix[:, matrix.any(axis=0)] @ complexity
    assert swept / swept.mean() == pytest.approx(fitness, rel=1e-12)


def test_a_wrong_point_gets_no_certificate(monkeypatch):
    """The search is told that a point near the solution is the solution."""
    system = _Sweep(nestsym.limits(IRRATIONAL).links)
    logs, solver = balance._float_newton(system, system.warm_start())
    point = balance._exponentials(logs)
    assert balance._certified(system, point, solver, 100) is not None
    lies = iter([np.zeros(len(point), object)])
    honest = system.excess
    monkeypatch.setattr(system, "excess", lambda *point: next(lies, honest(*point)))
    assert balance._certified(system, point, solver, 100) is None


def test_simple_fixed_points_are_exact():
    (path,) = nestsym.limits([[1, 1, 0], [0, 1, 1]]).blocks
    assert path.complexity == [Fraction(6, 5), Fraction(3, 5), Fraction(6, 5)]
    assert isinstance(nestsym.limits(IRRATIONAL).fitness[0], Decimal)


def test_powers_against_a_float_solver():
    random = np.random.default_rng(0)
    for _ in range(60):
        sizes = random.integers(1, 5, size=14)
        pairs = np.argwhere(np.tril(random.random((14, 14)) < random.uniform(0.1, 0.5), -1))
        powers, _ = least_powers(sizes.tolist(), map(tuple, pairs.tolist()))
        # Lawson and Hanson's least distance programme.
        gaps = (np.eye(14)[pairs[:, 0]] - np.eye(14)[pairs[:, 1]]) / np.sqrt(sizes)
        system, target = np.vstack([gaps.T, np.ones(len(pairs))]), np.eye(15)[-1]
        residual = system @ nnls(system, target)[0] - target
        expected = -residual[:-1] / residual[-1] / np.sqrt(sizes)
        assert list(map(float, powers)) == pytest.approx(expected, abs=1e-7)
