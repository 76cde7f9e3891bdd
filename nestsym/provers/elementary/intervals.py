"""Signs on bounded boxes by ball arithmetic, and cutting a line where a function turns."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise, product

from flint import arb, ctx, fmpq

from nestsym.kernel import rules
from nestsym.kernel.language.logic import And
from nestsym.kernel.language.numbers import cos, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import REAL, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.monotonicity import functions
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, joined_cases
from nestsym.provers.elementary.samples import ANYWHERE, BITS, rational_near
from nestsym.provers.elementary.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from nestsym.provers.elementary.splitting import split
from nestsym.provers.facts import atoms
from nestsym.rationals import as_fmpq, as_fraction

Box = dict[Term, tuple[Fraction, Fraction]]

_MOST_BOXES, _FINEST = 60, 20
_GRID = 48
_MOST_TURNS = 6
_MARGIN = Fraction(1, 2**38)


def numerical_range(region: Region, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds on x, from the hypotheses that compare it with a constant."""
    ends = []
    for bounds, outward in zip(region.bounds(x), (-_MARGIN, _MARGIN), strict=True):
        values = [ANYWHERE[bound] for bound in bounds if not bound.free]
        near = [(rational_near(value), isinstance(value, fmpq)) for value in values]
        ends.append(
            [
                as_fraction(q) + (0 if exact else outward * (1 + abs(as_fraction(q))))
                for q, exact in near
                if q is not None
            ]
        )
    return max(ends[0], default=None), min(ends[1], default=None)


def _exact(value: Fraction) -> fmpq:
    return as_fmpq(value)


def _holds_on(formula: Term, box: Box) -> bool:
    with ctx.workprec(BITS):
        balls = {x: arb(_exact(low)).union(_exact(high)) for x, (low, high) in box.items()}
    return ANYWHERE.moved(balls)[formula] is True


def by_boxes(goal: Goal) -> Iterator[Plan]:
    box: Box = {}
    for x in goal.variables:
        low, high = numerical_range(goal.region, x)
        if low is None or high is None or x.sort is not REAL:
            return
        box[x] = low, high
    if goal.sign is not ZERO and 0 < len(box) <= 3 and atoms(goal.term):
        corners = (
            dict(zip(box, map(_exact, ends), strict=True)) for ends in product(*box.values())
        )
        if all(ANYWHERE.moved(corner).sign(goal.term) & goal.sign & NONZERO for corner in corners):
            yield partial(_bisected, goal, box)


def _bisected(goal: Goal, whole: Box, _prove: Prover) -> Theorem:
    pending, boxes = [(whole, 0)], []
    while pending:
        goal.region.search.spend(1)
        box, level = pending.pop()
        if _holds_on(goal.formula, box):
            boxes.append(box)
        elif level > _FINEST or len(boxes) > _MOST_BOXES:
            raise ProofFailed("the boxes are too many")
        else:
            x = list(box)[level % len(box)]
            low, high = box[x]
            halves = pairwise((low, (low + high) / 2, high))
            pending += [(box | {x: half}, level + 1) for half in halves]
    proofs = [rules.compute(goal.formula, box, bits=(BITS,)) for box in boxes]
    return joined_cases(goal.region, goal.formula, proofs)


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
        return ANYWHERE.moved({x: _exact(value)}).sign(slope)

    signed = [(value, sign) for value in grid if (sign := sign_at(value)) in (POSITIVE, NEGATIVE)]
    for (low, before), (high, after) in pairwise(signed):
        if before is not after:
            width = high - low
            for _ in range(44):
                middle = (low + high) / 2
                low, high = (middle, high) if sign_at(middle) is before else (low, middle)
            yield low, width


def _cuts_at(goal: Goal, x: Term, turn: Fraction, width: Fraction) -> list[Fraction] | None:
    """A bracket about a turning point on which the goal is plain, or else the point itself."""
    for _ in range(28):
        width /= 4
        step = Fraction(2) ** (width.numerator.bit_length() - width.denominator.bit_length() - 1)
        middle = round(turn / step) * step
        if _holds_on(goal.formula, {x: (middle - step, middle + step)}):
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
            if None not in brackets:
                yield split(
                    goal, _between_cuts(x, [cut for bracket in brackets for cut in bracket or ()])
                )


def _is_inside(low: Fraction | None, value: int, high: Fraction | None) -> bool:
    return (low is None or low < value) and (high is None or value < high)
