"""How a statement seems to fare at a point."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import RELATIONS, conjuncts
from nestsym.kernel.terms import NUMBER, KernelError, Term
from nestsym.kernel.values import Number, Undefined
from nestsym.kernel.verdicts import Statement
from nestsym.provers.witnesses.estimates import BITS, Estimation

# Each symbol's value is a term without symbols, such as 2/3 or pi/2.
Point: TypeAlias = dict[Term, Term]

_STEPS_AT_A_POINT = 20_000
_MODEST = 60


class Outcome(Enum):
    OUTSIDE = auto()
    HOLDS = auto()
    FALSE = auto()
    UNDEFINED = auto()
    # It looks false, but at a point where the estimates are poor.
    DOUBTFUL = auto()
    UNCLEAR = auto()


_UNSETTLED = (Outcome.DOUBTFUL, Outcome.UNCLEAR)


def as_fraction(value: Number) -> Fraction:
    """A number, or the midpoint of a ball, which must not be astronomically large or small."""
    if isinstance(value, arb):
        if abs(value.mid().man_exp()[1]) > 20_000:
            raise KernelError("the number is out of range")
        value = value.mid().fmpq()
    return Fraction(int(value.p), int(value.q))


@lru_cache(maxsize=1 << 12)
def number_of(value: Term) -> Any:
    with ctx.workprec(BITS):
        return Evaluation(steps=_STEPS_AT_A_POINT).value(value, {})


def height(value: Term) -> int:
    """How long a value is to write. Among equals, the positive and the larger come first."""
    if value.op is not NUMBER:
        return 40 + sum(map(height, value.args))
    number: Fraction = value.value
    return 2 * (abs(number.numerator) + 2 * (number.denominator - 1)) + (number < 0)


class Trials:
    """Evaluates a statement at points, and counts the work in `steps`, so runs are repeatable."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.hypotheses = [part for given in statement.hypotheses for part in conjuncts(given)]
        self.relations = [part for part in conjuncts(statement.conclusion) if part.op in RELATIONS]
        symbols = statement.conclusion.free.union(*(given.free for given in self.hypotheses))
        self.symbols = sorted(symbols, key=lambda variable: variable.name)
        self.steps = 0
        self._steps_at_a_point = _STEPS_AT_A_POINT
        self.tried: dict[tuple[Term, ...], Outcome] = {}
        self._estimation = Estimation()

    @contextmanager
    def thoroughly(self) -> Iterator[None]:
        """Meanwhile long sums are added up term by term, and what was unclear is tried again."""
        settled = (item for item in self.tried.items() if item[1] not in _UNSETTLED)
        self.tried = dict(settled)
        self._steps_at_a_point, self._estimation.shortcuts = 25 * _STEPS_AT_A_POINT, False
        try:
            yield
        finally:
            self._steps_at_a_point, self._estimation.shortcuts = _STEPS_AT_A_POINT, True

    @contextmanager
    def _counting(self) -> Iterator[Estimation]:
        self._estimation.steps_left = self._steps_at_a_point
        try:
            with ctx.workprec(BITS):
                yield self._estimation
        finally:
            self.steps += 5 + self._steps_at_a_point - self._estimation.steps_left

    def _evaluated(self, term: Term, point: Mapping[Term, Term | fmpq]) -> Any:
        values = ((free, point[free]) for free in term.free)
        scope = {free: number_of(v) if isinstance(v, Term) else v for free, v in values}
        with self._counting() as estimation:
            return estimation.value(term, scope)

    def value(self, term: Term, point: Mapping[Term, Term | fmpq]) -> Any:
        """The term's estimated value; None if it has none."""
        try:
            return self._evaluated(term, point)
        except (KernelError, OverflowError, ZeroDivisionError):
            return None

    def outcome(self, point: Point) -> Outcome:
        key = tuple(point[variable] for variable in self.symbols)
        if key not in self.tried:
            self.tried[key] = self._outcome(point)
        self.steps += 1
        return self.tried[key]

    def _outcome(self, point: Point) -> Outcome:
        if not all(self.value(hypothesis, point) for hypothesis in self.hypotheses):
            return Outcome.OUTSIDE
        self._estimation.tied = self._estimation.guessed = False
        try:
            holds = self._evaluated(self.statement.conclusion, point)
            outcome = Outcome.HOLDS if holds else Outcome.FALSE
        except Undefined:
            outcome = Outcome.UNDEFINED
        except (KernelError, OverflowError, ZeroDivisionError):
            return Outcome.UNCLEAR
        # Far from the unit scale, what is tiny is rarely zero and convergence is slow.
        rough = self._estimation.tied or self._estimation.guessed
        if rough and outcome is not Outcome.HOLDS and not all(map(is_modest, point.values())):
            tied = self._estimation.tied
            return Outcome.DOUBTFUL if outcome is Outcome.FALSE and not tied else Outcome.UNCLEAR
        return outcome

    def points(self, outcome: Outcome) -> list[Point]:
        """The points tried so far that had this outcome."""
        keys = (key for key, found in self.tried.items() if found is outcome)
        return [dict(zip(self.symbols, key, strict=True)) for key in keys]


def is_modest(value: Term) -> bool:
    if value.op is not NUMBER:
        return True
    return bool(abs(value.value) <= _MODEST and value.value.denominator <= _MODEST)
