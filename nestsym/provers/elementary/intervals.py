"""Signs on bounded boxes by ball arithmetic, and cutting a line where a function turns."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.language.logic import And
from nestsym.kernel.language.numbers import cos, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import REAL, KernelError, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.monotonicity import functions
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, joined_cases
from nestsym.provers.elementary.samples import ANYWHERE, rational_near
from nestsym.provers.elementary.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO
from nestsym.provers.elementary.splitting import split
from nestsym.provers.facts import atoms

Box = dict[Term, tuple[Fraction, Fraction]]

_MOST_BOXES = 120
_GRID = 48
_MOST_TURNS = 6
_MARGIN = Fraction(1, 2**38)


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def numerical_range(region: Region, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds on x, from the hypotheses that compare it with a constant."""
    ends = []
    for bounds, outward in zip(region.bounds(x), (-_MARGIN, _MARGIN), strict=True):
        values = [ANYWHERE[bound] for bound in bounds if not bound.free]
        near = [(rational_near(value), isinstance(value, fmpq)) for value in values]
        ends.append(
            [_fraction(q) + (0 if exact else outward) for q, exact in near if q is not None]
        )
    return max(ends[0], default=None), min(ends[1], default=None)


def _on_box(formula: Term, box: Box) -> Theorem | None:
    try:
        return rules.compute(formula, box, bits=(96,))
    except KernelError:
        return None


def by_boxes(goal: Goal) -> Iterator[Plan]:
    box: Box = {}
    for x in goal.variables:
        low, high = numerical_range(goal.region, x)
        if low is None or high is None or x.sort is not REAL:
            return
        box[x] = low, high
    if goal.sign is not ZERO and 0 < len(box) <= 3 and atoms(goal.term):
        yield partial(_bisected, goal, box)


def _bisected(goal: Goal, whole: Box, _: Prover) -> Theorem:
    pending, proofs = [(whole, 0)], []
    for _ in range(_MOST_BOXES):
        box, level = pending.pop()
        if proof := _on_box(goal.formula, box):
            proofs.append(proof)
        elif level > 24:
            break
        else:
            x = list(box)[level % len(box)]
            low, high = box[x]
            for half in pairwise((low, (low + high) / 2, high)):
                pending.append((box | {x: half}, level + 1))
        if not pending:
            return joined_cases(goal.region, goal.formula, proofs)
    goal.region.search.spend(10)
    raise ProofFailed("the boxes are too many")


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

    def sign_at(value: Fraction) -> object:
        return ANYWHERE.moved({x: fmpq(value.numerator, value.denominator)}).sign(slope)

    signed = [(value, sign) for value in grid if (sign := sign_at(value)) in (POSITIVE, NEGATIVE)]
    for (low, before), (high, after) in pairwise(signed):
        if before is not after:
            width = high - low
            for _ in range(64):
                middle = (low + high) / 2
                low, high = (middle, high) if sign_at(middle) is before else (low, middle)
            yield low, width


def _cuts_at(goal: Goal, x: Term, turn: Fraction, width: Fraction) -> list[Fraction] | None:
    """A bracket about a turning point on which the goal is plain, or else the point itself."""
    for _ in range(28):
        width /= 4
        step = Fraction(2) ** (width.numerator.bit_length() - width.denominator.bit_length() - 1)
        middle = round(turn / step) * step
        if _on_box(goal.formula, {x: (middle - step, middle + step)}):
            return [middle - step, middle + step]
    simple = turn.limit_denominator(1000)
    return [simple] if abs(simple - turn) < Fraction(1, 10**12) else None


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
        for reach in (1, 4, 16):
            cuts = [Fraction(cut) for cut in (-reach, reach) if _is_inside(low, cut, high)]
            if cuts and (reach == 1 or None in (low, high)):
                yield split(goal, _between_cuts(x, cuts))
    for _, _, slope in functions(goal):
        turns = [
            turn
            for turn, _ in zip(
                _turns(slope, x, _grid(low, high)), range(_MOST_TURNS + 1), strict=False
            )
        ]
        if 0 < len(turns) <= _MOST_TURNS:
            brackets = [_cuts_at(goal, x, *turn) for turn in turns]
            if None not in brackets:
                yield split(
                    goal, _between_cuts(x, [cut for bracket in brackets for cut in bracket or ()])
                )


def _is_inside(low: Fraction | None, value: int, high: Fraction | None) -> bool:
    return (low is None or low < value) and (high is None or value < high)
