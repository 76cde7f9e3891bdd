"""Cutting the range of one variable where a function turns."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise

from nestsym.kernel.language.logic import And
from nestsym.kernel.language.numbers import cos, sin
from nestsym.kernel.terms import REAL, Term
from nestsym.provers.elementary.intervals import holds_on, numerical_range
from nestsym.provers.elementary.monotonicity import functions
from nestsym.provers.elementary.region import Goal, Plan
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.elementary.signs import NEGATIVE, NONNEGATIVE, POSITIVE, Sign
from nestsym.provers.elementary.splitting import split
from nestsym.provers.facts import atoms
from nestsym.rationals import as_fmpq

_GRID = 48
_MOST_TURNS = 6
_BISECTIONS, _NARROWINGS = 44, 28


def _grid(low: Fraction | None, high: Fraction | None) -> list[Fraction]:
    """Points inside an interval, which crowd towards its finite ends."""
    reaches = [Fraction(3, 2) ** k for k in range(-_GRID // 2, _GRID // 2)]
    reaches = [reach.limit_denominator(1 << 20) for reach in reaches]
    if low is not None and high is not None:
        return [low + (high - low) * reach / (1 + reach) for reach in reaches]
    if low is not None:
        return [low + reach for reach in reaches] + [low + 10**k for k in range(5, 40, 3)]
    if high is not None:
        return [high - reach for reach in reversed(reaches)]
    return [-reach for reach in reversed(reaches)] + reaches


def _turns(slope: Term, x: Term, grid: list[Fraction]) -> Iterator[tuple[Fraction, Fraction]]:
    """Where the slope changes sign, each with the width of the grid there."""

    def sign_at(value: Fraction) -> Sign:
        return ANYWHERE.moved({x: as_fmpq(value)}).sign(slope)

    signed = [(value, sign) for value in grid if (sign := sign_at(value)) in (POSITIVE, NEGATIVE)]
    for (low, before), (high, after) in pairwise(signed):
        if before is not after:
            width = high - low
            for _ in range(_BISECTIONS):
                middle = (low + high) / 2
                low, high = (middle, high) if sign_at(middle) is before else (low, middle)
            yield low, width


def _cuts_at(goal: Goal, x: Term, turn: Fraction, width: Fraction) -> list[Fraction]:
    """A bracket about a turn on which the goal is plain; or the turn itself, if it is simple."""
    for _ in range(_NARROWINGS):
        width /= 4
        step = Fraction(2) ** (width.numerator.bit_length() - width.denominator.bit_length() - 1)
        middle = round(turn / step) * step
        if holds_on(goal.formula, {x: (middle - step, middle + step)}):
            return [middle - step, middle + step]
    simple = turn.limit_denominator(1000)
    return [simple] if abs(simple - turn) < Fraction(1, 10**12) else []


def _between_cuts(x: Term, cuts: list[Fraction]) -> list[Term]:
    return [
        x <= cuts[0],
        *(And(low <= x, x <= high) for low, high in pairwise(cuts)),
        x >= cuts[-1],
    ]


def by_cutting(goal: Goal) -> Iterator[Plan]:
    """A function of one variable, on each stretch where it is monotonic."""
    if len(goal.variables) != 1 or goal.sign not in (POSITIVE, NONNEGATIVE):
        return
    (x,) = goal.variables
    if x.sort is not REAL or not any(atom.free for atom in atoms(goal.term)):
        return
    low, high = numerical_range(goal.region, x)
    if any(atom.op in (sin, cos) for atom in atoms(goal.term)):
        # Near zero the derivatives have signs; far from it, the bounds of sin and cos often do.
        for reaches in ((-4, -1, 1, 4), (-32, 32)):
            cuts = [Fraction(cut) for cut in reaches if _is_inside(low, cut, high)]
            if cuts:
                yield split(goal, _between_cuts(x, cuts))
                break
    for _, _, slope in functions(goal):
        goal.region.search.spend(10)
        turns = list(islice(_turns(slope, x, _grid(low, high)), _MOST_TURNS + 1))
        if 0 < len(turns) <= _MOST_TURNS:
            brackets = [_cuts_at(goal, x, *turn) for turn in turns]
            if all(brackets):
                cuts = [cut for bracket in brackets for cut in bracket]
                yield split(goal, _between_cuts(x, cuts))


def _is_inside(low: Fraction | None, value: int, high: Fraction | None) -> bool:
    return (low is None or low < value) and (high is None or value < high)
