"""The iterates of a staircase, group by group, in whatever kind of number the gaps are."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import log2, prod
from typing import Any

from flint import fmpz_poly
from gmpy2 import mpq

from nestsym.errors import InputError
from nestsym.nested import formulas

MOST_MEM_BITS = 10**10
MOST_FCM_BITS = 10**6


def mem_fitness(delta: Sequence[Any], steps: int) -> list[Any]:
    """Unnormalised MEM fitness after `steps` of Eq. 4."""
    if all(type(gap) is int for gap in delta):
        if steps * len(delta) > MOST_MEM_BITS / max(log2(max(delta)), 1e-300):
            raise InputError(f"the iterates at step {steps} exceed {MOST_MEM_BITS:,} bits")
        if steps > 8 * len(delta):
            return _distant_mem_fitness(delta, steps)
    fitness = [gap**0 for gap in delta]
    for _ in range(steps):
        fitness = [f.expand() if hasattr(f, "expand") else f for f in _mem_step(delta, fitness)]
    return fitness


def _mem_step(delta: Sequence[Any], fitness: Sequence[Any]) -> list[Any]:
    stepped = [0]
    for previous, gap in zip(fitness, delta, strict=True):
        stepped.append(formulas.mem_step(stepped[-1], previous, gap))
    return stepped[1:]


def _distant_mem_fitness(delta: Sequence[int], steps: int) -> list[int]:
    """Eq. 4 is linear with the gaps as eigenvalues, so x^steps counts only modulo Π(x − δ_i)."""
    x = fmpz_poly([0, 1])
    modulus = prod(x - gap for gap in delta)
    remainder = fmpz_poly([1])
    for bit in f"{steps:b}":
        remainder = remainder * remainder * x ** int(bit) % modulus
    fitness = [0] * len(delta)
    for coefficient in reversed(remainder.coeffs()):
        fitness = [f + coefficient for f in _mem_step(delta, fitness)]
    return list(map(int, fitness))


def fcm_fitness(delta: Sequence[Any], epsilon: Sequence[int], steps: int) -> list[Any]:
    """Unnormalised FCM fitness after `steps` of Eq. 13."""
    fitness = [gap**0 for gap in delta]
    for step in range(steps):
        shares = [size / f for size, f in zip(epsilon, fitness, strict=True)]
        inverse_complexity = reversed(list(accumulate(reversed(shares))))
        fitness = list(
            accumulate(gap / s for gap, s in zip(delta, inverse_complexity, strict=True))
        )
        _refuse_huge(fitness, step)
    return fitness


def fcm_ratios(
    delta: Sequence[Any], epsilon: Sequence[Any], steps: int
) -> tuple[list[Any], list[Any]]:
    """The ratios x and y after `steps` of Eqs. 17–20."""
    e = [0, *accumulate(epsilon)]
    x = [gap**0 for gap in delta[1:]]
    y = [formulas.first_complexity_ratio(*pair, e[-1]) for pair in pairwise(e[:-1])]
    for step in range(steps):
        below = above = 0
        for i in range(len(x)):
            x[i] = below = formulas.fitness_ratio_step(delta[i], delta[i + 1], y[i], below)
        for i in reversed(range(len(y))):
            y[i] = above = formulas.complexity_ratio_step(epsilon[i], epsilon[i + 1], x[i], above)
        _refuse_huge(x, step)
    return x, y


def _refuse_huge(values: Sequence[Any], step: int) -> None:
    if sum(v.denominator.bit_length() for v in values if type(v) is mpq) > MOST_FCM_BITS:
        raise InputError(
            f"exact FCM iterates exceed {MOST_FCM_BITS:,} bits at step {step + 1}; "
            "pass number=float or number=mpmath.mpf"
        )
