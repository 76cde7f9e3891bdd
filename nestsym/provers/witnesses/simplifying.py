"""From a point where a statement fails to a simpler one where it fails in the same way."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import log10

from nestsym.kernel.terms import INT, NUMBER, Term, as_term
from nestsym.provers.witnesses.numerals import convergents, magnitude, rounded
from nestsym.provers.witnesses.trials import Point, Trials, as_fraction, height, number_of

_SMALL = [Fraction(x) for x in ("0", "1", "-1", "2", "-2", "1/2", "3", "-1/2", "1/3", "4", "3/2")]
_STEPS = 150_000
_LARGEST_BISECTED = 10**9


def _length(value: Term) -> tuple[float, int]:
    """Roughly the digits that a reader must take in; the zeros of a round number count little."""
    if value.op is not NUMBER:
        return 2.5, height(value)
    parts = [abs(part) for part in value.value.as_integer_ratio()]
    total = 0.0
    for part in parts:
        zeros = next(k for k in range(5000) if not part or part % 10 ** (k + 1) or k == 4999)
        total += log10(part // 10**zeros + 1) + (zeros if zeros < 2 else 1 + zeros / 10)
    return total, height(value)


def _point_length(point: Point) -> float:
    return sum(_length(value)[0] for value in point.values())


def _unsigned(value: Term) -> Term:
    if value.op is NUMBER:
        return as_term(abs(value.value))
    return value.args[0] if value.op.name == "neg" else value


def _together(point: Point) -> Iterator[Point]:
    """All the reals rounded at once, and rescaled in case the statement is homogeneous."""
    reals = {v: as_fraction(number_of(x)) for v, x in point.items() if v.sort is not INT}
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


def simplified(trials: Trials, point: Point) -> Point:
    outcome, last_step = trials.outcome(point), trials.steps + _STEPS

    def fails(other: Point) -> bool:
        return trials.steps < last_step and trials.outcome(other) is outcome

    mirrored = {v: _unsigned(value) for v, value in point.items()}
    point = mirrored if fails(mirrored) else point
    if _point_length(point) > 1.2 * len(point):
        shorter = (p for p in _together(point) if _point_length(p) < _point_length(point))
        point = next(filter(fails, shorter), point)
    for variable in [*point] * 2:
        value = as_fraction(number_of(point[variable]))
        options = [
            as_term(x) for x in _alone(value) if variable.sort is not INT or x.denominator == 1
        ]
        options = [option for option in options if _length(option) < _length(point[variable])]
        if variable.sort is INT and abs(value) <= _LARGEST_BISECTED:
            options = [option for option in options if abs(option.value) < abs(value)]
        changed = ({**point, variable: option} for option in sorted(options, key=_length))
        point = next(filter(fails, changed), point)
    for variable in (v for v in point if v.sort is INT):
        safe, failing = 0, int(point[variable].value)
        while 1 < abs(failing - safe) <= _LARGEST_BISECTED:
            middle = (safe + failing) // 2
            found = trials.outcome({**point, variable: as_term(middle)}) is outcome
            safe, failing = (safe, middle) if found else (middle, failing)
        point = {**point, variable: as_term(failing)}
    return point
