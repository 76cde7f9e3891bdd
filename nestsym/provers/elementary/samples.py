"""Points that meet a list of hypotheses. They steer the search and stop it on a false goal."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq

from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import AND, OR, If, Implies
from nestsym.kernel.terms import INT, NUMBER, SYMBOL, KernelError, Term
from nestsym.provers.elementary.quotients import solved_for
from nestsym.provers.elementary.signs import IMPOSSIBLE, NEGATIVE, POSITIVE, ZERO, Sign, as_sign
from nestsym.rationals import as_fmpq

BITS = 128
_HUGE = 2**4000
_POINTS, _ATTEMPTS = 20, 70
# Mostly over a prime, so that a point is rarely special by accident.
_SIZES = [fmpq(k, 37) for k in (4, 13, 22, 31, 45, 59, 86, 127, 190, 411)]
_SIZES += [fmpq(1, 53), fmpq(1), fmpq(1), fmpq(2), fmpq(43)]
_SHARES = [fmpq(k, 97) for k in (1, 11, 26, 40, 59, 73, 88, 96)] + [fmpq(1, 2)]
_EVALUATION = Evaluation()


class Point:
    """Values of symbols, and of terms there. A symbol that has no value yet is given one."""

    def __init__(self, seed: int, values: Mapping[Term, Any]) -> None:
        self._seed = seed
        self._given = dict(values)
        self._values = dict(values)

    def moved(self, values: Mapping[Term, Any]) -> Point:
        return Point(self._seed, {**self._given, **values})

    def __getitem__(self, term: Term) -> Any:
        """A rational, a ball or a truth value; None where the term is undefined or in doubt."""
        if term in self._values:
            return self._values[term]
        with ctx.workprec(BITS):
            return self._value(term)

    def sign(self, term: Term) -> Sign:
        """The term's sign, or no sign if it is not certain."""
        value = self[term]
        if value is None:
            return IMPOSSIBLE
        return (
            POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO if value == 0 else IMPOSSIBLE
        )

    def _value(self, term: Term) -> Any:
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def _compute(self, term: Term) -> Any:
        if term.op is NUMBER:
            return as_fmpq(term.value)
        if term.op is SYMBOL:
            return next(_candidates(term, [], random.Random(term.key + self._seed)))
        values = [self._value(arg) for arg in term.args]
        if term.op is If:
            return None if values[0] is None else values[1 if values[0] else 2]
        if term.op is Implies and values[0] is not None:
            values[0] = not values[0]
        if term.op in (AND, OR, Implies):
            decisive = term.op is not AND
            return decisive if decisive in values else None if None in values else not decisive
        if any(value is None for value in values):
            return None
        try:
            return _EVALUATION.apply(term.op, values)
        except KernelError:
            return None


ANYWHERE = Point(0, {})


def rational_near(value: Any) -> fmpq | None:
    """A rational close to a value of a workable size."""
    if not isinstance(value, arb):
        return value if isinstance(value, fmpq) else None
    if not abs(value) < _HUGE:
        return None
    return fmpq((value.mid().fmpq() * 2**40 + fmpq(1, 2)).floor(), 2**40)


def breakpoints(x: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """The values of x at which a hypothesis that is linear in x may change."""
    signed = (as_sign(hypothesis) for hypothesis in hypotheses if x in hypothesis.free)
    roots = (solved_for(x, pair[0]) for pair in signed if pair)
    return list(dict.fromkeys(root for root in roots if root is not None))


def _candidates(x: Term, marks: Sequence[fmpq], chance: random.Random) -> Iterator[fmpq]:
    """A value in each gap between the marks and beyond them, and the marks, in random order."""
    ends = sorted(set(marks)) or [fmpq(0)]
    above = ends[-1] + chance.choice(_SIZES) * chance.choice((1, 1 + abs(ends[-1]) / 8))
    gaps = [low + (high - low) * chance.choice(_SHARES) for low, high in pairwise(ends)]
    weighted = [(above, 6), (ends[0] - chance.choice(_SIZES), 3 if marks else 4)]
    weighted += [(value, 6) for value in gaps] + [(value, 1) for value in ends]
    if marks:
        weighted.append((fmpq(chance.choice((0, 1))), 1))
    for value, _ in sorted(weighted, key=lambda pair: chance.expovariate(pair[1])):
        yield fmpq(value.ceil() if value > ends[0] else value.floor()) if x.sort is INT else value


@lru_cache(maxsize=1 << 9)
def points(hypotheses: tuple[Term, ...]) -> tuple[Point, ...]:
    """Some points at which all the hypotheses hold; perhaps none, even if there are some."""
    if any(ANYWHERE[closed] is False for closed in hypotheses if not closed.free):
        return ()
    variables = sorted({x for formula in hypotheses for x in formula.free}, key=lambda x: x.key)
    roots = {x: breakpoints(x, hypotheses) for x in variables}
    chance = random.Random(0)
    found: list[Point] = []

    def placed(point: Point, x: Term, settled: set[Term]) -> Point | None:
        tests = [test for test in hypotheses if x in test.free and test.free <= settled]
        marks = (rational_near(point[root]) for root in roots[x] if root.free <= settled)
        for value in _candidates(x, [mark for mark in marks if mark is not None], chance):
            there = point.moved({x: value})
            if all(there[test] for test in tests):
                return there
        return None

    for attempt in range(_ATTEMPTS):
        point: Point | None = Point(attempt, {})
        order = chance.sample(variables, len(variables))
        for count, x in enumerate(order, start=1):
            point = point and placed(point, x, set(order[:count]))
        found += [point] if point else []
        if len(found) == _POINTS:
            break
    return tuple(found)
