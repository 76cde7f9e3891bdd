"""Points that meet a statement's hypotheses: the simplest ones in order, or random ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor
from random import Random

from flint import fmpq

from nestsym.kernel.language.logic import RELATIONS, Eq, Ge, Gt, Le, Lt
from nestsym.kernel.language.numbers import cos, exp, log, pi, sin, tan
from nestsym.kernel.terms import (
    INT,
    NUMBER,
    SYMBOL,
    KernelError,
    Term,
    as_term,
    substitute,
    subterms,
)
from nestsym.provers.witnesses.trials import Point, Trials, height, midpoint

_INTEGERS = [Fraction(n) for n in range(-12, 13)]
_FRACTIONS = [Fraction(p, q) for q in (2, 3, 4) for p in range(-5, 6)] + [Fraction(1, 10)]
_ANGLES = [pi / 2, pi, -pi / 2, pi / 4, 3 * pi / 2, 2 * pi, pi / 3, pi / 6]
_MOST_CONSTANTS = 12
# About the most simple values that one symbol can have.
_MOST_OPTIONS = 70


@dataclass
class Range:
    """What the hypotheses say of one symbol, once those before it have values."""

    low: Fraction | None = None
    high: Fraction | None = None
    ends: list[Term] = field(default_factory=list)
    only: Term | None = None

    def admits(self, value: Fraction) -> bool:
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)

    def inner_values(self) -> list[Fraction]:
        """Simple numbers near each end, and between the two."""
        values = [
            Fraction(round(end) + step)
            for end in (self.low, self.high)
            if end is not None
            for step in range(-3, 4)
        ]
        if self.low is not None and self.high is not None and self.low < self.high:
            width = self.high - self.low
            for part in (Fraction(1, 2), Fraction(1, 4), Fraction(3, 4)):
                values.append((self.low + part * width).limit_denominator(ceil(4 / width)))
        return values


class Sampler:
    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        solved = [h.args[0] for h in trials.hypotheses if h.op is Eq and h.args[0].op is SYMBOL]
        # A symbol that an equation gives outright is chosen after the others.
        self.order = list(dict.fromkeys([*(s for s in trials.symbols if s not in solved), *solved]))
        self._settled_by = {
            variable: [
                hypothesis
                for hypothesis in trials.hypotheses
                if variable in hypothesis.free and hypothesis.free <= set(self.order[: place + 1])
            ]
            for place, variable in enumerate(self.order)
        }
        parts = list(subterms(trials.statement.conclusion, *trials.hypotheses))
        numbers = [part.value for part in parts if part.op is NUMBER and part.value]
        self.constants: list[Fraction] = numbers[:_MOST_CONSTANTS]
        operators = {part.op for part in parts}
        self.special = _ANGLES * bool(operators & {sin, cos, tan}) + [exp(1)] * (log in operators)
        self._ranges: dict[tuple[Term, ...], Range] = {}
        self._options: dict[tuple[Term, ...], list[Term]] = {}

    def _key(self, variable: Term, point: Point) -> tuple[Term, ...]:
        related = frozenset().union(*(given.free for given in self._settled_by[variable]))
        return variable, *(point[s] for s in self.order if s in related and s is not variable)

    def range_of(self, variable: Term, point: Point) -> Range:
        key = self._key(variable, point)
        if key not in self._ranges:
            found = self._ranges[key] = Range()
            for hypothesis in self._settled_by[variable]:
                if hypothesis.op in RELATIONS:
                    self._narrow(found, hypothesis, variable, point)
        return self._ranges[key]

    def _narrow(self, found: Range, relation: Term, variable: Term, point: Point) -> None:
        """Use a relation that is linear in the variable."""
        left, right = relation.args
        if variable in (left, right) and variable not in left.free & right.free:
            rising, other = (True, right) if left is variable else (False, left)
            value = self.trials.value(other, point)
            end = as_term(value) if isinstance(value, fmpq) else substitute(other, point)
        else:
            a, b, c = (
                self.trials.value(left - right, {**point, variable: fmpq(x)}) for x in (1, 2, 5)
            )
            if not all(isinstance(gap, fmpq) for gap in (a, b, c)) or not 4 * (b - a) == c - a != 0:
                return
            rising, value = b > a, 1 - a / (b - a)
            end = as_term(value)
        if value is None:
            return
        try:
            bound = midpoint(value)
        except KernelError:
            return
        found.ends.append(end)
        if relation.op is Eq:
            found.only = end
        elif relation.op in ((Gt, Ge) if rising else (Lt, Le)):
            found.low = bound if found.low is None else max(found.low, bound)
        elif relation.op in (Gt, Ge, Lt, Le):
            found.high = bound if found.high is None else min(found.high, bound)

    def _fits(self, variable: Term, value: Term, point: Point) -> bool:
        if variable.sort is INT and value.sort is not INT:
            return False
        extended = {**point, variable: value}
        return all(self.trials.value(given, extended) for given in self._settled_by[variable])

    def options(self, variable: Term, point: Point) -> list[Term]:
        """Simple values that the hypotheses allow, the simplest first."""
        key = self._key(variable, point)
        if key not in self._options:
            allowed = self.range_of(variable, point)
            numbers = {*_INTEGERS, *_FRACTIONS, *self.constants, *allowed.inner_values()}
            values = {*map(as_term, filter(allowed.admits, numbers)), *allowed.ends, *self.special}
            ordered = sorted(values, key=lambda value: (height(value), value.key))
            ordered = ordered if allowed.only is None else [allowed.only]
            self._options[key] = [v for v in ordered if self._fits(variable, v, point)]
        return self._options[key]

    def simple_points(self, steps: int) -> Iterator[Point]:
        """Points in order of the total rank of their values, until `steps` have been spent."""
        spent = self.trials.budget(steps)

        def extended(point: Point, rank: int) -> Iterator[Point]:
            self.trials.steps += 3
            if len(point) == len(self.order):
                if rank == 0:
                    yield point
                return
            variable = self.order[len(point)]
            options = list(enumerate(self.options(variable, point)[: rank + 1]))
            for place, value in options[rank:] if variable is self.order[-1] else options:
                if spent():
                    return
                yield from extended({**point, variable: value}, rank - place)

        for rank in range(_MOST_OPTIONS * len(self.order) + 1):
            yield from extended({}, rank)

    def random_points(self, steps: int, reach: int, seed: int = 0) -> Iterator[Point]:
        """Random points on scales from 10^-reach to 10^reach, often at or near a boundary."""
        random, spent = Random(seed), self.trials.budget(steps)
        while self.order and not spent():
            point: Point = {}
            for variable in self.order:
                self.trials.steps += 10
                draws = (self._draw(variable, point, random, reach) for _ in range(6))
                value = next((v for v in draws if self._fits(variable, v, point)), None)
                if value is None:
                    break
                point[variable] = value
            else:
                yield point

    def _draw(self, variable: Term, point: Point, random: Random, reach: int) -> Term:
        allowed = self.range_of(variable, point)
        if allowed.only is not None:
            return allowed.only
        exact = [*allowed.ends, *point.values(), *self.special, *map(as_term, self.constants)]
        if exact and random.random() < 0.25:
            return random.choice(allowed.ends if allowed.ends and random.random() < 0.5 else exact)
        scale = random.randint(-reach, reach) if random.random() < 0.6 else 0
        size = Fraction(random.randint(1, 40), random.choice((5, 7, 8))) * Fraction(10) ** scale
        low, high = allowed.low, allowed.high
        value: Fraction
        if low is not None and high is not None:
            value = random.choice((low + size * high, high + size * low)) / (1 + size)
            value = value.limit_denominator(ceil(50 * max(size, 1 / size) / (abs(high - low) or 1)))
        elif low is not None or high is not None:
            value = low + size if low is not None else (high or 0) - size
            value = value.limit_denominator(ceil(60 / size) + 60)
        else:
            centre = random.choice([Fraction(0)] * 4 + self.constants[:3])
            value = centre + random.choice((size, -size))
        return as_term(random.choice((floor, ceil))(value) if variable.sort is INT else value)
