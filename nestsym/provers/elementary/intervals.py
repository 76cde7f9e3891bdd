"""Signs on bounded boxes, by ball arithmetic."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, product

from flint import arb, ctx, fmpq

from nestsym.kernel import rules
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import REAL, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, joined_cases
from nestsym.provers.elementary.samples import ANYWHERE, BITS, rational_near
from nestsym.provers.elementary.signs import NONZERO, ZERO
from nestsym.provers.facts import atoms
from nestsym.rationals import as_fmpq, as_fraction

Box = dict[Term, tuple[Fraction, Fraction]]

_MOST_BOXES, _FINEST = 60, 20
_MOST_DIMENSIONS = 3
# Wider than the error of `rational_near`.
_MARGIN = Fraction(1, 2**38)


def numerical_range(region: Region, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds on x, from the hypotheses that compare it with a constant."""
    lows, highs = region.bounds(x)
    return max(_outer(lows, -_MARGIN), default=None), min(_outer(highs, _MARGIN), default=None)


def _outer(bounds: list[Term], outward: Fraction) -> Iterator[Fraction]:
    """The constant bounds as rationals, moved outward where they have to be rounded."""
    for value in (ANYWHERE[bound] for bound in bounds if not bound.free):
        if (near := rational_near(value)) is not None:
            end = as_fraction(near)
            yield end if isinstance(value, fmpq) else end + outward * (1 + abs(end))


def holds_on(formula: Term, box: Box) -> bool:
    with ctx.workprec(BITS):
        balls = {x: arb(as_fmpq(low)).union(as_fmpq(high)) for x, (low, high) in box.items()}
    return ANYWHERE.moved(balls)[formula] is True


def by_boxes(goal: Goal) -> Iterator[Plan]:
    box: Box = {}
    for x in goal.variables:
        low, high = numerical_range(goal.region, x)
        if low is None or high is None or x.sort is not REAL:
            return
        box[x] = low, high
    if goal.sign is not ZERO and 0 < len(box) <= _MOST_DIMENSIONS and atoms(goal.term):
        corners = (
            dict(zip(box, map(as_fmpq, ends), strict=True)) for ends in product(*box.values())
        )
        if all(ANYWHERE.moved(corner).sign(goal.term) & goal.sign & NONZERO for corner in corners):
            yield partial(_bisected, goal, box)


def _bisected(goal: Goal, whole: Box, _prove: Prover) -> Theorem:
    pending, boxes = [(whole, 0)], []
    while pending:
        goal.region.search.spend(1)
        box, level = pending.pop()
        if holds_on(goal.formula, box):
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
