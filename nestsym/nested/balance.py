"""Certified solution of a balance: positive unknowns, up to scale, at which every excess is 0.

The excess of an unknown falls as it rises, rises with each of its neighbours, and ignores a common
factor; the neighbours form a connected graph. Such a system obeys a maximum principle. Pin one
unknown. A point where all other excesses are negative lies above the solution: otherwise scale it
up until it touches the solution from above, and where it touches, the excess is at least the
solution's, which is 0. Likewise a point where they are positive lies below. Newton's method only
proposes the two points; the signs are checked in integers.
"""

from contextlib import suppress
from math import log
from typing import Protocol

import gmpy2
import numpy as np
from flint import arb
from gmpy2 import mpfr, mpz
from threadpoolctl import ThreadpoolController

from nestsym.errors import InputError
from nestsym.nested.laplacian import Cholesky, Elimination, integers
from nestsym.nested.links import Array

MOST_UNKNOWNS = 10_000
EXCESS_ERROR = 3
_MOST_NEWTON_STEPS = 400
# On smaller systems the BLAS threads of NumPy and SciPy spend far longer waiting than working.
_LEAST_THREADED_UNKNOWNS = 2500
_THREAD_POOLS = ThreadpoolController()
# In units of the excess, how far the two points of a certificate aim from 0.
_CLEARANCE = 64
# An excess can be far steeper than 1, so points and steps are finer than excesses by these bits.
_FINE_BITS = 48


class Balance(Protocol):
    def estimate(self, logs: Array) -> tuple[float, Array]:
        """In floats: a convex potential of the unknowns' logarithms, and minus its gradient."""

    def coupling(self, logs: Array) -> Array:
        """The symmetric matrix of ∂ excess_i / ∂ log x_j for i ≠ j, in the type of `logs`."""

    def excess(self, point: Array, bits: int) -> Array:
        """At a point of `mpz`: 2^bits times the excesses, as `mpz` within EXCESS_ERROR."""


def enclose(balance: Balance, logs: Array, bits: int) -> tuple[Array, arb]:
    """Integers, and the ball 1 ± 2^−bits, whose products hold a solution. `logs` is a guess."""
    if len(logs) > MOST_UNKNOWNS:
        raise InputError(
            f"a block needs {len(logs):,} unknowns (the lesser of its rows and columns); "
            f"the limit is {MOST_UNKNOWNS:,}"
        )
    point = None
    threads = 1 if len(logs) < _LEAST_THREADED_UNKNOWNS else None
    with suppress(np.linalg.LinAlgError), _THREAD_POOLS.limit(limits=threads, user_api="blas"):
        logs, solver = _float_newton(balance, logs)
        point = _certified(balance, _exponentials(logs), solver, bits)
    if point is None:
        point = _certified(balance, *_long_newton(balance, _exponentials(logs)), bits)
    if point is None:
        raise ArithmeticError("a block's scores could not be enclosed")
    return point, arb(1, arb(2) ** -bits)


def _certified(
    balance: Balance, point: Array, solver: Cholesky | Elimination, bits: int
) -> Array | None:
    """The point, refined until the solution is provably within 2^−bits of it; or None."""
    lift = _lift(solver, len(point))
    working = bits + max(abs(lift).max().bit_length() - _FINE_BITS, 0) + 1
    fine = working + _FINE_BITS
    point = _lengthened(point, fine)
    last_size = last_length = mpz(1) << fine
    while True:
        excess = balance.excess(point, working)
        if (size := abs(excess[1:]).max()) <= _CLEARANCE // 4:
            break
        step = solver.solve(excess << _FINE_BITS)
        length = abs(step).max()
        if length >> fine - 1 or (2 * size >= last_size and 2 * length >= last_length):
            return None
        point = point + (point * step >> fine)
        last_size, last_length = min(size, last_size), min(length, last_length)
    margin = point * lift >> fine
    is_enclosed = (
        (abs(margin) << bits <= point).all()
        and (balance.excess(point + margin, working)[1:] < -EXCESS_ERROR).all()
        and (balance.excess(point - margin, working)[1:] > EXCESS_ERROR).all()
    )
    return point if is_enclosed else None


def _lift(solver: Cholesky | Elimination, size: int) -> Array:
    """The step that lowers every excess but the pinned one by the clearance."""
    return solver.solve(np.full(size, mpz(_CLEARANCE) << _FINE_BITS, object))


def _float_newton(balance: Balance, logs: Array) -> tuple[Array, Cholesky]:
    """The solution as far as floats can see it, and the linearisation there."""
    potential, excess = balance.estimate(logs)
    solver, is_fresh, last_length = Cholesky(balance.coupling(logs)), True, np.inf
    for _ in range(_MOST_NEWTON_STEPS):
        step = solver.solve_floats(excess)
        length = np.abs(step).max()
        if is_fresh and length < 1e-9:
            return logs + step, solver
        if is_fresh and np.abs(excess).max() < 1e-11:
            break
        # Factoring is the dear part, so a factorisation serves while it converges quickly.
        if not is_fresh and not 1e-13 < length < last_length / 3:
            solver, is_fresh = Cholesky(balance.coupling(logs)), True
            continue
        step *= min(1, 30 / length)
        trial = balance.estimate(logs + step)
        # A short step is always good, and its gain is lost in the potential's rounding.
        while np.abs(step).max() > 0.1 and not trial[0] < potential - excess @ step / 10:
            step /= 2
            trial = balance.estimate(logs + step)
        logs, (potential, excess), is_fresh, last_length = logs + step, trial, False, length
    return logs, solver


def _long_newton(balance: Balance, point: Array) -> tuple[Array, Elimination]:
    """Newton's method in long numbers, for a graph that all but falls apart at the solution."""
    for count in range(_MOST_NEWTON_STEPS):
        logs = np.array([log(int(value)) for value in point], np.longdouble)
        solver = Elimination(balance.coupling(logs), np.argsort(logs).tolist())
        bits = 2 * abs(_lift(solver, len(point))).max().bit_length() + 32
        point = _lengthened(point, bits)
        excess = balance.excess(point, bits)
        step = solver.solve(excess)
        if abs(step).max() << 30 < 1 << bits:
            return point, solver
        # Across a weak cut Newton's step is far too short, yet only the plain step suits the rest.
        point = _searched(balance, point, step, excess @ step, bits, 2**20 if count % 2 else 1)
    raise ArithmeticError("Newton's method did not converge on a block")


def _searched(
    balance: Balance, point: Array, step: Array, slope: mpz, bits: int, longest: int
) -> Array:
    """point · exp(t · step/2^bits), with t doubled up to `longest` while the potential falls."""
    with gmpy2.context(precision=bits + 64):
        change = step / mpfr(2) ** bits
        change -= change.min()

        def moved(t: mpfr) -> Array:
            return integers(point * np.array([gmpy2.exp(t * c) for c in change], object))

        t = min(mpfr(1), 1 / change.max())
        while t < longest and t * change.max() < 1000:
            longer = min(2 * t, mpfr(1)) if t < 1 else 2 * t
            if balance.excess(moved(longer), bits) @ step <= (-slope // 4 if t < 1 else 0):
                break
            t = longer
        return moved(t)


def _exponentials(logs: Array) -> Array:
    """Integers in proportion to exp(logs)."""
    exponents, fractions = np.divmod((logs - logs.min()) / log(2), 1)
    shifts = exponents.astype(int).astype(object)
    return np.asarray(integers(np.exp2(fractions) * 2.0**52) << shifts)


def _lengthened(point: Array, bits: int) -> Array:
    """The point rescaled so that its least entry has these bits, and a few more."""
    shift = bits + 8 - point.min().bit_length()
    return np.asarray(point << shift if shift >= 0 else point >> -shift)
