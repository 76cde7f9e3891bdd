"""From a point where a statement fails to a simpler one where it fails in the same way."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import log10

from nestsym.kernel.language.numbers import NEG
from nestsym.kernel.terms import INT, NUMBER, Term, as_term
from nestsym.provers.witnesses.numerals import convergents, magnitude, rounded
from nestsym.provers.witnesses.trials import (
    Point,
    Trials,
    height,
    integers_in,
    midpoint,
    number_of,
)

_SMALL = [Fraction(x) for x in ("0", "1", "-1", "2", "-2", "1/2", "3", "-1/2", "1/3", "4", "3/2")]
_STEPS = 150_000
_LARGEST_BISECTED = 10**9


def _length(value: Term) -> tuple[float, int]:
    """Roughly the digits that a reader must take in; the zeros of a round number count little."""
    if value.op is not NUMBER:
        return 2.5, height(value)
    total = 0.0
    for part in value.value.as_integer_ratio():
        digits, zeros = abs(part), 0
        while digits and digits % 10 == 0:
            digits, zeros = digits // 10, zeros + 1
        total += log10(digits + 1) + (zeros if zeros < 2 else 1 + zeros / 10)
    return total, height(value)


def _point_length(point: Point) -> float:
    return sum(_length(value)[0] for value in point.values())


def _unsigned(value: Term) -> Term:
    if value.op is NUMBER:
        return as_term(abs(value.value))
    return value.args[0] if value.op is NEG else value


def _together(point: Point) -> Iterator[Point]:
    """All the reals rounded at once, and rescaled in case the statement is homogeneous."""
    reals = {v: midpoint(number_of(x)) for v, x in point.items() if v.sort is not INT}
    largest = max(map(abs, reals.values()), default=0)
    if len(reals) < 2 or not largest:
        return
    for size in range(1, 160):
        yield point | {v: as_term(round(x * size / largest)) for v, x in reals.items()}
    for digits in range(1, 20):
        yield point | {v: as_term(rounded(x, digits)) for v, x in reals.items()}


def _alone(value: Fraction) -> set[Fraction]:
    power = Fraction(10) ** magnitude(value) * (1 if value > 0 else -1)
    nearby = {*_SMALL, power, 10 * power, power / 10, *islice(convergents(value), 25)}
    return nearby | {rounded(value, digits) for digits in range(1, 25)}


def _shorter(variable: Term, value: Term) -> list[Term]:
    """Other values for one symbol, the shortest first."""
    number, length = midpoint(number_of(value)), _length(value)
    nearby = _alone(number)
    if variable.sort is INT:
        # An integer that bisection will make least must not grow on the way.
        free = abs(number) > _LARGEST_BISECTED
        nearby = {x for x in nearby if x.denominator == 1 and (free or abs(x) < abs(number))}
    return sorted((x for x in map(as_term, nearby) if _length(x) < length), key=_length)


def simplified(trials: Trials, point: Point) -> Point:
    outcome, spent = trials.outcome(point), trials.budget(_STEPS)

    def fails(other: Point) -> bool:
        return not spent() and trials.outcome(other) is outcome

    mirrored = {v: _unsigned(value) for v, value in point.items()}
    point = mirrored if fails(mirrored) else point
    if _point_length(point) > 1.2 * len(point):
        shorter = (p for p in _together(point) if _point_length(p) < _point_length(point))
        point = next(filter(fails, shorter), point)
    for variable in [*point] * 2:
        changed = ({**point, variable: value} for value in _shorter(variable, point[variable]))
        point = next(filter(fails, changed), point)
    for variable in integers_in(point):
        safe, failing = 0, int(point[variable].value)
        while 1 < abs(failing - safe) <= _LARGEST_BISECTED:
            middle = (safe + failing) // 2
            found = trials.outcome({**point, variable: as_term(middle)}) is outcome
            safe, failing = (safe, middle) if found else (middle, failing)
        point = {**point, variable: as_term(failing)}
    return point
