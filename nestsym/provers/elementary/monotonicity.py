"""Inequalities by the sign of a derivative: a function grows away from a well-chosen anchor."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And, Eq, Ge, Gt, Le, Lt, between
from nestsym.kernel.language.numbers import cos, exp, log, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, REAL, Term, as_term, substitute, symbol
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.exponentials import is_root
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, imported, joined_cases
from nestsym.provers.elementary.samples import Point, breakpoints, rational_near
from nestsym.provers.elementary.scaling import scales, unscaled
from nestsym.provers.elementary.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Sign, stating
from nestsym.provers.elementary.zeros import zeros
from nestsym.provers.facts import atoms
from nestsym.provers.steps import backward, for_all, use

a, b = symbol("a"), symbol("b")
# The shares of the way from an anchor to a sample at which the slope is looked at.
_STOPS = (fmpq(1, 50), fmpq(3, 10), fmpq(7, 10))
# The solver does better with a polynomial in few variables, unless its degree is as high as this.
_HIGH_DEGREE = 12


def _is_transcendental_in(x: Term, term: Term) -> bool:
    return any(x in atom.free and not is_root(atom) for atom in atoms(term))


def functions(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """Each real variable with a scale, and the slope of the term over that scale."""
    variables = [x for x in goal.variables if x.sort is REAL]
    for x in sorted(variables, key=lambda x: not _is_transcendental_in(x, goal.term)):
        for scale in scales(goal, x):
            with suppress(ProofFailed):
                yield x, scale, differentiate(goal.term / scale, x).slope


def _anchors(goal: Goal, x: Term, slope: Term) -> Iterator[Term]:
    """Values of x at which a function may be least, the likeliest first."""
    yield from breakpoints(x, goal.region.hypotheses)
    yield from (as_term(0), ONE)
    yield from (other for other in goal.variables if other is not x)
    for atom in atoms(goal.term):
        if x in atom.free and atom.op in (log, exp, sin, cos):
            yield from zeros(goal.region, atom.args[0] - (1 if atom.op is log else 0), x)
    yield from zeros(goal.region, slope, x)


def _journeys(region: Region, x: Term, anchor: Term) -> Iterator[tuple[Sign, list[Point]]]:
    """For each sample, its side of the anchor and some points on the way there."""
    for point in region.points:
        start, end = rational_near(point[anchor]), point[x]
        if start is not None and (side := point.sign(x - anchor)) in (POSITIVE, NEGATIVE):
            yield side, [point.moved({x: start + (end - start) * stop}) for stop in _STOPS]


def _is_least_at(goal: Goal, function: Term, x: Term, slope: Term, anchor: Term) -> bool:
    region, start = goal.region, substitute(function, {x: anchor})
    for point in region.points:
        if point[start] is None or NEGATIVE in point.sign(start) | point.sign(slope * (x - anchor)):
            return False
    return not any(
        stop[slope] is None or stop.sign(slope) is -side
        for side, stops in _journeys(region, x, anchor)
        for stop in stops
    )


def by_monotonicity(goal: Goal) -> Iterator[Plan]:
    if goal.sign not in (POSITIVE, NONNEGATIVE) or not goal.region.points:
        return
    small = len(goal.variables) < 3 and goal.parts.above.total_degree() < _HIGH_DEGREE
    if small and not any(atom.free for atom in atoms(goal.term)):
        return
    for x, scale, slope in functions(goal):
        function = goal.term / scale
        fitting = (
            anchor
            for anchor in _distinct(_anchors(goal, x, slope))
            if x not in anchor.free and _is_least_at(goal, function, x, slope, anchor)
        )
        for anchor in islice(fitting, 1 if len(goal.variables) == 1 else 2):
            yield partial(_from_anchor, goal, scale, x, anchor)


def _distinct(terms: Iterator[Term]) -> Iterator[Term]:
    seen = set()
    for term in terms:
        if term not in seen:
            seen.add(term)
            yield term


def _from_anchor(goal: Goal, scale: Term, x: Term, anchor: Term, prove: Prover) -> Theorem:
    region, function = goal.region, goal.term / scale
    formula, start = stating(function, goal.sign), substitute(function, {x: anchor})
    proofs = []
    for side, case in ((POSITIVE, x > anchor), (NEGATIVE, x < anchor), (ZERO, Eq(x, anchor))):
        if side not in region.seen(x - anchor) and region.holds(~case):
            continue
        within = region.where(case)
        if side is ZERO:
            there = prove(within, stating(start, goal.sign))
            proof = backward(rules.rewrite(formula, rules.assume(case)), there)
        else:
            strictly = goal.sign is POSITIVE and not all(
                point.sign(start) is POSITIVE for point in region.points
            )
            first = NONNEGATIVE if strictly else goal.sign
            there = prove(region, stating(start, first))
            grown = _growth(within, function, x, anchor, side, strictly, prove)
            pattern = And(stating(a, first), a < b if strictly else a <= b) >> stating(b, goal.sign)
            proof = use(pattern, there, grown, a=start, b=function)
        proofs.append(rules.discharge(proof, case))
    return unscaled(goal, scale, joined_cases(region, formula, proofs))


def _opened(hypothesis: Term, x: Term) -> Term:
    """A bound on x made strict, as it is inside any stretch whose ends meet it."""
    if hypothesis.op in (Le, Ge) and [side for side in hypothesis.args if x in side.free] == [x]:
        return (Lt if hypothesis.op is Le else Gt)(*hypothesis.args)
    return hypothesis


def _growth(
    region: Region, function: Term, x: Term, anchor: Term, side: Sign, strictly: bool, prove: Prover
) -> Theorem:
    """The function is greater at x than at the anchor; x is on that side of it in the region."""
    t = region.fresh(symbol("t"), function, anchor)
    low, high = (anchor, x) if side is POSITIVE else (x, anchor)
    rising = function if side is POSITIVE else -function
    derivative = differentiate(rising, x)
    stops = [stop for _, journey in _journeys(region, x, anchor) for stop in journey]
    kept = [_opened(known, x) for known in region.hypotheses if all(stop[known] for stop in stops)]
    wanted = stating(derivative.slope, POSITIVE if strictly else NONNEGATIVE)
    sloping = prove(region.search.region(kept), wanted)

    def throughout(theorem: Theorem, stretch: Term) -> Theorem:
        moved = imported(region.where(stretch), rules.instantiate(theorem, {x: t}))
        return for_all(t, moved, stretch)

    smooth = throughout(derivative.given(rules.assume), between(low, t, high))
    law = "derivative_positive" if strictly else "derivative_nonnegative"
    grown = use(
        law,
        smooth,
        throughout(sloping, And(low < t, t < high)),
        region.need,
        f=LAMBDA(x, rising),
        g=LAMBDA(x, derivative.slope),
        a=low,
        b=high,
    )
    if side is POSITIVE:
        return grown
    pattern = (-b < -a) >> (a < b) if strictly else (-b <= -a) >> (a <= b)
    return use(pattern, grown, a=substitute(function, {x: anchor}), b=function)
