"""How a statement seems to fare at a point."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import RELATIONS, conjuncts
from nestsym.kernel.terms import INT, NUMBER, KernelError, Term
from nestsym.kernel.values import Number, Undefined
from nestsym.kernel.verdicts import Statement
from nestsym.provers.witnesses.estimates import BITS, Estimation
from nestsym.rationals import as_fraction

# Each symbol's value is a term without symbols, such as 2/3 or pi/2.
Point: TypeAlias = dict[Term, Term]

_STEPS_AT_A_POINT = 20_000
_STEPS_WHEN_THOROUGH = 500_000
_LARGEST_EXPONENT = 20_000
_MODEST = 60
_NO_VALUE = (KernelError, OverflowError, ZeroDivisionError)


class Outcome(Enum):
    OUTSIDE = auto()
    HOLDS = auto()
    FALSE = auto()
    UNDEFINED = auto()
    # It looks false, but at a point where the estimates are poor.
    DOUBTFUL = auto()
    UNCLEAR = auto()


_UNSETTLED = (Outcome.DOUBTFUL, Outcome.UNCLEAR)


def midpoint(value: Number) -> Fraction:
    """A number, or the midpoint of a ball, which must not be astronomically large or small."""
    if isinstance(value, arb):
        if abs(value.mid().man_exp()[1]) > _LARGEST_EXPONENT:
            raise KernelError("the number is out of range")
        value = value.mid().fmpq()
    return as_fraction(value)


@lru_cache(maxsize=1 << 12)
def number_of(value: Term) -> Any:
    with ctx.workprec(BITS):
        return Evaluation(steps=_STEPS_AT_A_POINT).value(value, {})


def integers_in(point: Point) -> list[Term]:
    """The integer symbols whose values are written out, as a huge one such as 10^2000 is not."""
    return [v for v, value in point.items() if v.sort is INT and value.op is NUMBER]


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
        self._steps_at_a_point, self._estimation.shortcuts = _STEPS_WHEN_THOROUGH, False
        try:
            yield
        finally:
            self._steps_at_a_point, self._estimation.shortcuts = _STEPS_AT_A_POINT, True

    def budget(self, steps: int) -> Callable[[], bool]:
        """A test of whether more than that many further steps have been spent."""
        last_step = self.steps + steps
        return lambda: self.steps > last_step

    def within(self, steps: int, points: Iterator[Point]) -> Iterator[Point]:
        """The points, until that many steps have gone on finding and on trying them."""
        spent = self.budget(steps)
        yield from takewhile(lambda _: not spent(), points)

    def _evaluated(self, term: Term, point: Mapping[Term, Term | fmpq]) -> Any:
        values = ((free, point[free]) for free in term.free)
        scope = {free: number_of(v) if isinstance(v, Term) else v for free, v in values}
        self._estimation.steps_left = self._steps_at_a_point
        try:
            with ctx.workprec(BITS):
                return self._estimation.value(term, scope)
        finally:
            self.steps += 5 + self._steps_at_a_point - self._estimation.steps_left

    def value(self, term: Term, point: Mapping[Term, Term | fmpq]) -> Any:
        """The term's estimated value; None if it has none."""
        try:
            return self._evaluated(term, point)
        except _NO_VALUE:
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
        except _NO_VALUE:
            return Outcome.UNCLEAR
        # Far from the unit scale, what is tiny is rarely zero and convergence is slow.
        tied = self._estimation.tied
        rough = tied or self._estimation.guessed
        if rough and outcome is not Outcome.HOLDS and not all(map(is_modest, point.values())):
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
