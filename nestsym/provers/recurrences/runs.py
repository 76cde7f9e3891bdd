"""Sequences run for a while at a few values of their parameters, to see what is worth proving."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from flint import arb, ctx, fmpq

from nestsym.kernel.evaluation import Evaluation, Scope
from nestsym.kernel.language.logic import And, Eq
from nestsym.kernel.terms import INT, REAL, KernelError, Operator, Term
from nestsym.kernel.verdicts import Statement
from nestsym.provers.witnesses.sampling import Sampler
from nestsym.provers.witnesses.trials import Point, Trials, number_of

_BITS = 256
# How far past its latest possible start a formula is tried.
_LOOK_AHEAD = 12
_SIMPLE_POINTS, _RANDOM_POINTS = 6, 8
_SAMPLING_STEPS, _STEPS_PER_VALUE = 3_000, 100_000


class Run(Evaluation):
    """Evaluation at one point. A fraction that grows long goes on as a ball."""

    def __init__(self, point: Point) -> None:
        super().__init__()
        self.point = point
        self.steps_taken = 0
        self._scope = {variable: number_of(value) for variable, value in point.items()}

    def apply(self, op: Operator, values: list[Any]) -> Any:
        value = super().apply(op, values)
        return arb(value) if isinstance(value, fmpq) and value.height_bits() > 8 * _BITS else value

    def at(self, term: Term, n: Term, index: int) -> Any:
        return self.of(term, {n: fmpq(index)})

    def of(self, term: Term, indices: Scope | None = None) -> Any:
        """The term's value, or None if evaluation cannot tell."""
        self.steps_left = _STEPS_PER_VALUE
        try:
            with ctx.workprec(_BITS):
                return self.value(term, {**self._scope, **(indices or {})})
        except (KernelError, RecursionError):
            return None
        finally:
            self.steps_taken += _STEPS_PER_VALUE - self.steps_left


def sample_points(hypotheses: Sequence[Term], symbols: Sequence[Term]) -> Iterator[Point]:
    """Values that meet the hypotheses: the simplest ones first, then some random ones."""
    trials = Trials(Statement(tuple(hypotheses), And(*(Eq(x, x) for x in symbols))))
    sampler = Sampler(trials)
    simple = islice(sampler.simple_points(_SAMPLING_STEPS), _SIMPLE_POINTS)
    random = islice(sampler.random_points(2 * _SAMPLING_STEPS, reach=0), _RANDOM_POINTS)
    points: Iterable[Point] = chain(simple, random) if trials.symbols else [{}]
    return (p for p in points if all(trials.value(given, p) for given in trials.hypotheses))


def are_numbers(symbols: frozenset[Term]) -> bool:
    return all(symbol.sort in (INT, REAL) for symbol in symbols)


class Runs:
    def __init__(self, hypotheses: Sequence[Term], goal: Term) -> None:
        usable = [formula for formula in hypotheses if are_numbers(formula.free)]
        symbols = sorted((x for x in goal.free if x.sort in (INT, REAL)), key=lambda x: x.name)
        points = {tuple(point.items()): point for point in sample_points(usable, symbols)}
        self.runs = [Run(point) for point in points.values()]

    def holds_from(self, formula: Term, n: Term, first: int, latest: int) -> int | None:
        """The least index from which the formula seems to hold, if that is at most `latest`."""
        for index in range(latest + _LOOK_AHEAD, first - 1, -1):
            if any(run.at(formula, n, index) is False for run in self.runs):
                return index + 1 if index < latest else None
        return first

    def approaches(self, term: Term, n: Term, value: Term) -> bool:
        """Whether the term seems to be on its way to the value."""
        if any(run.of(value) is None for run in self.runs):
            return False
        # The distance must shrink by a few percent, unless only rounding is left of it.
        gaps = ([run.at(abs(term - value), n, index) for index in (30, 120)] for run in self.runs)
        return all(
            late is None or early is None or not arb(late) > 0.97 * arb(early) + 2.0**-60
            for early, late in gaps
        )
