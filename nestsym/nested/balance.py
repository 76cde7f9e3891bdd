"""Certified solution of a balance: positive unknowns, up to scale, at which every excess is 0.

The excess of an unknown falls as it rises, rises with each of its neighbours, and ignores a common
factor; the neighbours form a connected graph. Such a system obeys a maximum principle. Pin one
unknown. A point where all other excesses are negative lies above the solution: otherwise scale it
up until it touches the solution from above, and where it touches, the excess is at least the
solution's, which is 0. Likewise a point where they are positive lies below. Newton's method only
proposes the two points; the signs are checked in ball arithmetic.
"""

from collections.abc import Callable
from math import log
from typing import Protocol

import numpy as np
from flint import arb, ctx
from gmpy2 import mpz
from scipy.linalg import lu_factor, lu_solve

from nestsym.errors import InputError
from nestsym.nested.links import Array

MOST_UNKNOWNS = 10_000
_MOST_NEWTON_STEPS = 1000
_LONGEST_STEP = 30.0


class Balance(Protocol):
    def estimate(self, logs: Array) -> tuple[float, Array]:
        """In floats: a convex potential of the unknowns' logarithms, and minus its gradient."""

    def coupling(self, logs: Array) -> Array:
        """The symmetric matrix of ∂ excess_i / ∂ log x_j; its diagonal is ignored."""

    def excess(self, point: Array) -> list[arb]:
        """The excesses at a point of large `mpz`, in balls."""


def enclose(balance: Balance, logs: Array, bits: int) -> tuple[Array, arb]:
    """Integers, and a ball 1 ± 2^−bits or less, whose products hold a solution."""
    if len(logs) > MOST_UNKNOWNS:
        raise InputError(
            f"a block needs {len(logs):,} unknowns (the lesser of its rows and columns); "
            f"the limit is {MOST_UNKNOWNS:,}"
        )
    logs, solve = _newton(balance, logs)
    # Moving along `lift` lowers every excess but the pinned one at the same rate.
    lift = solve(np.ones(len(logs)))
    reach = int(np.abs(lift).max()) + 1
    working_bits = bits + reach.bit_length() + 40
    point = _integers(logs, working_bits)
    with ctx.workprec(working_bits):
        accuracy = 0
        while accuracy < bits + reach.bit_length() + 2:
            excess = balance.excess(point)[1:]
            previous, accuracy = accuracy, -max(_exponent(value) for value in excess)
            if accuracy <= previous:
                raise ArithmeticError("Newton's method stalled before the scores were enclosed")
            unit = arb(2) ** accuracy
            step = solve(np.array([0.0, *(float(value * unit) for value in excess)]))
            point = _moved(point, step, accuracy)
        margin = bits + reach.bit_length()
        above, below = _moved(point, lift, margin), _moved(point, -lift, margin)
        if not (
            all(value < 0 for value in balance.excess(above)[1:])
            and all(value > 0 for value in balance.excess(below)[1:])
            and all(np.maximum(above - point, point - below) << bits <= point)
        ):
            raise ArithmeticError("the scores could not be enclosed")
        return point, arb(1, arb(2) ** -bits)


def _newton(balance: Balance, logs: Array) -> tuple[Array, Callable[[Array], Array]]:
    """The solution in floats, and a solver for the linearisation there."""
    potential, excess = balance.estimate(logs)
    solve, is_fresh, last_length = _linearised(balance, logs), True, np.inf
    for _ in range(_MOST_NEWTON_STEPS):
        step = solve(excess)
        length = np.abs(step).max()
        if is_fresh and (length < 1e-9 or last_length / 2 < length < 1e-5):
            return logs + step, solve
        # Factoring is the dear part, so a factorisation serves while it converges quickly.
        if not is_fresh and not 1e-12 < length < last_length / 3:
            solve, is_fresh = _linearised(balance, logs), True
            continue
        step *= min(1, _LONGEST_STEP / length)
        trial = balance.estimate(logs + step)
        # A short step is always good, and its gain is lost in the potential's rounding.
        while np.abs(step).max() > 0.1 and not trial[0] < potential - excess @ step / 10:
            step /= 2
            trial = balance.estimate(logs + step)
        logs, (potential, excess), is_fresh, last_length = logs + step, trial, False, length
    raise ArithmeticError("Newton's method did not converge")


def _linearised(balance: Balance, logs: Array) -> Callable[[Array], Array]:
    """From excesses to the change of logarithms that cancels them, with unknown 0 pinned."""
    laplacian = balance.coupling(logs)
    np.fill_diagonal(laplacian, 0)
    diagonal = laplacian.sum(axis=1)
    laplacian *= -1
    # Far from the solution the graph may all but fall apart; the excess keeps the matrix regular.
    np.fill_diagonal(laplacian, diagonal * (1 + 1e-15) + 1e-30)
    laplacian[0, :] = laplacian[:, 0] = 0
    laplacian[0, 0] = 1
    factors = lu_factor(laplacian.T, overwrite_a=True, check_finite=False)
    return lambda excess: np.asarray(lu_solve(factors, np.r_[0, excess[1:]], check_finite=False))


def _integers(logs: Array, bits: int) -> Array:
    """Integers of at least `bits` bits, in proportion to exp(logs)."""
    exponents, fractions = np.divmod((logs - logs.min()) / log(2), 1)
    return _mantissas(np.exp2(fractions), 52) << exponents.astype(int).astype(object) + bits - 52


def _moved(point: Array, change: Array, shift: int) -> Array:
    """point · (1 + change · 2^−shift), rounded."""
    return np.asarray(point + (point * _mantissas(change, 60) >> shift + 60))


def _mantissas(values: Array, bits: int) -> Array:
    return np.array([mpz(value) for value in np.ldexp(values, bits).tolist()], dtype=object)


def _exponent(value: arb) -> int:
    """An e with |value| < 2^e."""
    mantissa, exponent = (abs(value).upper() + arb(2) ** -ctx.prec).upper().man_exp()
    return int(exponent + mantissa.bit_length())
