"""A statement compared, on random instances, with an independent computation of its terms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import mpmath
from flint import arb, ctx

from nestsym.claims.entries import Experiment, Values
from nestsym.claims.extrapolation import DECIDE_BY, estimate_limit
from nestsym.claims.numerical import NumericalEvaluation, from_mpmath, to_mpmath
from nestsym.claims.sampling import cases
from nestsym.digits import bits_for
from nestsym.kernel.terms import KernelError
from nestsym.kernel.values import Undefined, Unknown
from nestsym.kernel.verdicts import Statement

DEFAULT_DIGITS = 50
MOST_DIGITS = 1000
_CASES = 8
_GUARD_DIGITS = 30
# A trajectory keeps every step up to here, and later ones this close to a multiple of DECIDE_BY.
_ALL_KEPT, _KEPT_BESIDE = 1100, 4


def _least(reached: int, so_far: int | None) -> int:
    return reached if so_far is None else min(reached, so_far)


@dataclass
class CrossCheck:
    """`digits` is the least agreement; cases that converge as a power of n are counted apart."""

    cases: int = 0
    digits: int | None = None
    slow_cases: int = 0
    slow_digits: int | None = None
    disagreement: Values | None = None

    def count(self, reached: int, slow: bool) -> None:
        if slow:
            self.slow_cases += 1
            self.slow_digits = _least(reached, self.slow_digits)
        else:
            self.cases += 1
            self.digits = _least(reached, self.digits)

    def as_json(self) -> dict[str, int | None]:
        slow = {"slow_cases": self.slow_cases, "slow_digits": self.slow_digits}
        return {"cases": self.cases, "digits": self.digits, **(slow if self.slow_cases else {})}


@contextmanager
def precision(digits: int) -> Iterator[None]:
    bits = bits_for(digits + _GUARD_DIGITS)
    with ctx.workprec(bits), mpmath.workprec(bits):
        yield


def cross_check(statement: Statement, experiment: Experiment | None, digits: int) -> CrossCheck:
    report = CrossCheck()
    with precision(digits):
        for case in islice(cases(statement, experiment, digits), _CASES):
            evaluation = NumericalEvaluation(case.stand_ins, case.scope, digits)
            try:
                holds = evaluation.value(statement.conclusion, case.scope)
            except KernelError:
                continue
            if not holds and evaluation.estimated and experiment is None:
                # The estimate may be at fault, so this is no evidence either way.
                return CrossCheck()
            if not holds:
                report.disagreement = case.values
                break
            for slow, reached in (evaluation.least_digits or {False: digits}).items():
                report.count(max(int(reached), 0), slow)
    return report


def settled_value(value_at: Callable[[int], Any]) -> Any:
    """For experiments: where a sequence of mpmath numbers settles, if it does so geometrically."""
    digits = mpmath.mp.dps - _GUARD_DIGITS + 10
    estimate = estimate_limit(lambda step: arb(from_mpmath(value_at(step))), digits)
    if estimate.slow:
        raise Unknown("the sequence converges only as a power of n")
    return to_mpmath(estimate.value)


class Trajectory:
    """The steps of an iteration, run as far as they are asked for: `Trajectory(start)[n]`.

    `start` makes a new iterator. Of the late steps, only those that limits are estimated from
    are kept.
    """

    def __init__(self, start: Callable[[], Iterator[Any]]) -> None:
        self._start = start
        self._running = zip(count(), start())
        self._next = 0
        self._kept: dict[int, Any] = {}

    def __getitem__(self, step: int) -> Any:
        if step < 0:
            raise Undefined("an iteration has no steps before 0")
        if step not in self._kept and step < self._next:
            self._running, self._next = zip(count(), self._start()), 0
        while step not in self._kept:
            index, state = next(self._running)
            self._next = index + 1
            is_beside = (index + _KEPT_BESIDE) % DECIDE_BY <= 2 * _KEPT_BESIDE
            if index <= _ALL_KEPT or index == step or is_beside:
                self._kept[index] = state
        return self._kept[step]
