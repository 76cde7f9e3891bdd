"""Goals over the integers: a few values one by one, and the rest by induction or as reals."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, floor

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import TRUE, And, Eq, provided
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, Term, as_term, substitute, symbol
from nestsym.provers.elementary.intervals import numerical_range
from nestsym.provers.elementary.region import (
    Goal,
    Plan,
    Prover,
    Region,
    given,
    imported,
    joined_cases,
)
from nestsym.provers.elementary.relaxing import relaxed
from nestsym.provers.elementary.scaling import scales, unscaled
from nestsym.provers.elementary.signs import NONNEGATIVE, POSITIVE, stating
from nestsym.provers.elementary.solver import QUICK, solved
from nestsym.provers.elementary.splitting import split
from nestsym.provers.facts import atoms
from nestsym.provers.steps import for_all, use

a, b = symbol("a"), symbol("b")
_MOST_VALUES = 200
# How far above an integer's least value an induction may start.
_LATEST_START = 64
# With other variables to sample too, only the first values and then every few are tested.
_TESTED_IN_FULL, _STRIDE, _SAMPLES = 12, 8, 6


def _integers(goal: Goal) -> list[Term]:
    return [n for n in goal.variables if n.sort is INT]


def _least(region: Region, n: Term) -> int | None:
    low, _ = numerical_range(region, n)
    return None if low is None else ceil(low) + bool(region.holds(n > ceil(low)))


def by_listing(goal: Goal) -> Iterator[Plan]:
    """Each value of an integer that has only a few."""
    for n in _integers(goal):
        low, high = numerical_range(goal.region, n)
        if low is not None and high is not None and 0 <= floor(high) - ceil(low) < _MOST_VALUES:
            yield split(goal, [Eq(n, value) for value in range(ceil(low), floor(high) + 1)])
            return


def by_first_value(goal: Goal) -> Iterator[Plan]:
    """Zero apart from the other natural numbers, which can then be divided by."""
    for n in _integers(goal):
        if len(goal.variables) > 1 and _least(goal.region, n) == 0:
            yield split(goal, [n >= 1, Eq(n, 0)])


def _settles_at(region: Region, n: Term, least: int, test: Term, offset: fmpq) -> int | None:
    """The integer from which on `test` seems to hold, at n plus the offset."""
    others = region.points[: _SAMPLES if len(test.free) > 1 else 1]
    for value in range(least + _LATEST_START, least - 1, -1):
        if len(others) > 1 and value >= least + _TESTED_IN_FULL and value % _STRIDE:
            continue
        for point in others:
            there = point.moved({n: value + offset})
            if there[test] is False and False not in (there[known] for known in region.hypotheses):
                return None if value > least + _LATEST_START - _STRIDE else value + 1
    return least


def _after_first_values(goal: Goal, n: Term, least: int, start: int, rest: Plan) -> Plan:
    """A goal at each value before `start`, and by a plan that assumes `n >= start`."""

    def plan(prove: Prover) -> Theorem:
        proofs = [rules.discharge(rest(prove), n >= start)]
        for case in (Eq(n, value) for value in range(least, start)):
            proofs.append(rules.discharge(prove(goal.region.where(case), goal.formula), case))
        return joined_cases(goal.region, goal.formula, proofs)

    return plan


def by_late_relaxing(goal: Goal) -> Iterator[Plan]:
    """A goal that holds for real values once they are large enough."""
    for n in _integers(goal):
        least = _least(goal.region, n)
        if least is not None and relaxed(goal, n >= least + _LATEST_START):
            start = _settles_at(goal.region, n, least, goal.formula, fmpq(1, 2))
            if start is not None and start > least and (rest := relaxed(goal, n >= start)):
                yield _after_first_values(goal, n, least, start, rest)


# In a region where a goal holds at n, a proof that it does at the next integer.
Step = Callable[[Region, Term, Term, Prover], Theorem]


def _by_solver(region: Region, here: Term, there: Term, _: Prover) -> Theorem:
    return solved(region.where(here), there, QUICK)


def _by_difference(region: Region, here: Term, there: Term, prove: Prover) -> Theorem:
    before, after = here.args[0], there.args[0]
    pattern = And(here.op(a, 0), b - a >= 0) >> here.op(b, 0)
    return use(pattern, rules.assume(here), prove(region, after - before >= 0), a=before, b=after)


def _reached(n: Term, start: Term, direction: int) -> Term:
    return n >= start if direction > 0 else n <= start


def _induction(
    region: Region, formula: Term, n: Term, start: Term, direction: int, step: Step, prove: Prover
) -> Theorem:
    """A formula where n has reached `start`, going up or down."""
    reached = _reached(n, start, direction)
    fixed = [hypothesis for hypothesis in region.hypotheses if n not in hypothesis.free]
    beyond = region.search.region([*fixed, reached])
    # The other hypotheses about n stay in the claim. The step must carry them backwards.
    about = And(*(h for h in region.hypotheses if n in h.free and not beyond.holds(h)))
    claim, following = provided(about, formula), {n: n + direction}

    def under(condition: Term, theorem: Theorem) -> Theorem:
        return theorem if claim is formula else rules.discharge(theorem, condition)

    later = substitute(about, following)
    stepping = beyond.where(about, later)
    grown = step(stepping, formula, substitute(formula, following), prove)
    if claim is not formula:
        earlier = beyond.where(later).need(about)
        grown = given(grown, earlier, rules.modus_ponens(rules.assume(claim), earlier))
    inductive = for_all(n, under(later, grown), And(reached, claim))
    first = substitute(about, {n: start})
    base = prove(region.search.region([*fixed, first]), substitute(formula, {n: start}))
    principle = rules.induction(claim, n, start, downward=direction < 0)
    general = rules.specialize(rules.modus_ponens(principle, under(first, base), inductive), n)
    here = rules.modus_ponens(general, rules.assume(reached))
    return here if claim is formula else rules.modus_ponens(here, *region.assumptions)


def _starts(region: Region, n: Term) -> Iterator[tuple[Term, int]]:
    lows, highs = region.bounds(n)
    for bounds, direction in ((lows, 1), (highs, -1)):
        for bound in bounds:
            if bound.sort is INT and (bound.op is not NUMBER or direction < 0):
                further = direction * (n - bound) > 0
                yield bound + direction if region.holds(further) else bound, direction


def _inductively(
    goal: Goal, scale: Term, n: Term, step: Step, start: Term, direction: int, prove: Prover
) -> Theorem:
    """A goal where n has reached `start`, by induction for its term over a scale."""
    within = goal.region.where(_reached(n, start, direction))
    formula = stating(goal.term / scale, goal.sign)
    theorem = _induction(within, formula, n, start, direction, step, prove)
    return unscaled(Goal(within, goal.term, goal.sign), scale, theorem)


def _throughout(region: Region, plan: Plan, prove: Prover) -> Theorem:
    return imported(region, plan(prove))


def _steps(goal: Goal, n: Term, least: int | None) -> Iterator[tuple[Term, Step]]:
    yield ONE, _by_solver
    single = len(goal.variables) == 1
    if single and least is not None and relaxed(goal, n >= least + _LATEST_START):
        return  # Derivatives do better than differences.
    if goal.sign in (POSITIVE, NONNEGATIVE):
        yield from ((scale, _by_difference) for scale in scales(goal, n))


def by_induction(goal: Goal) -> Iterator[Plan]:
    region = goal.region
    for n in _integers(goal):
        if not any(n in atom.free for atom in atoms(goal.term)):
            continue
        least = _least(region, n)
        for scale, step in _steps(goal, n, least):
            function, plan = goal.term / scale, partial(_inductively, goal, scale, n, step)
            if least is not None:
                grows = TRUE if step is _by_solver else substitute(function, {n: n + 1}) >= function
                start = _settles_at(region, n, least, grows, fmpq(0))
                if start is not None:
                    rest = partial(plan, as_term(start), 1)
                    yield _after_first_values(goal, n, least, start, rest)
            for bound, direction in _starts(region, n):
                moves = substitute(function, {n: n + direction}) >= function
                inner = substitute(And(*region.hypotheses), {n: n + direction})
                if step is _by_solver or not region.refutes(inner >> moves):
                    yield partial(_throughout, region, partial(plan, bound, direction))
