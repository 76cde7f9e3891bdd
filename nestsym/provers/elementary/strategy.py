"""Which plans there are for a goal: first those that only simplify it, then the costly ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.logic import AND, FALSE, Implies, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term
from nestsym.provers.analysis.steps import right
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary import (
    changes,
    connectives,
    factoring,
    induction,
    intervals,
    inverses,
    monotonicity,
    splitting,
    squares,
)
from nestsym.provers.elementary.normal_forms import normal_forms
from nestsym.provers.elementary.region import Goal, Method, Plan, Prover, Region
from nestsym.provers.elementary.signs import (
    NEGATIVE,
    NONPOSITIVE,
    ZERO,
    as_sign,
    from_sign,
    stating,
    transferred,
)
from nestsym.provers.elementary.solver import QUICK, THOROUGH, solved
from nestsym.provers.facts import atoms

# Each of these leaves goals that are simpler in a way that cannot go on for ever.
_SIMPLIFYING: Sequence[Method] = (
    changes.by_residues,
    changes.by_fractional_part,
    splitting.by_operator_cases,
    splitting.by_factor_signs,
    intervals.by_boxes,
    connectives.by_stricter_sign,
    changes.by_relaxing,
)
_COSTLY: Sequence[Method] = (
    induction.by_listing,
    inverses.by_removing_floor,
    squares.by_squares,
    inverses.by_raising,
    inverses.by_logarithms,
    inverses.by_exponentiating,
    monotonicity.by_monotonicity,
    induction.by_induction,
    induction.by_late_relaxing,
    splitting.by_alternatives,
    intervals.by_cutting,
    changes.by_reciprocal,
    changes.by_removing_roots,
    connectives.by_both_bounds,
    connectives.by_contraposition,
)

# A plan, or None to mark that the plans after it are costly.
Option = Plan | None


def options(region: Region, formula: Term) -> Iterator[Option]:
    if formula.op is AND:
        yield partial(connectives.conjunction, region, formula)
        return
    if formula.op is Implies:
        yield partial(connectives.implication, region, formula)
        return
    signed = as_sign(formula)
    if signed and formula is not stating(*signed):
        yield lambda prove: from_sign(formula, prove(region, stating(*signed)))
        return
    if not formula.free:
        yield lambda _: rules.compute(formula)
    if elimination := changes.elimination(region, formula):
        yield elimination
        yield lambda _: solved(region, formula, QUICK)
    elif signed:
        yield from _for_sign(Goal(region, *signed))
    else:
        yield lambda _: solved(region, formula, QUICK)
        yield from connectives.other_plans(region, formula)


def _for_sign(goal: Goal) -> Iterator[Option]:
    region, formula = goal.region, goal.formula
    try:
        (equation,) = normal_forms(region, [goal.term])
    except (ProofFailed, KernelError):
        yield lambda _: solved(region, formula, QUICK, as_written=True)
        return
    normal = right(equation)
    if normal is not goal.term:
        if region.evident.sign(normal) not in goal.sign and atoms(goal.term) != atoms(normal):
            yield from _guarded(intervals.by_boxes, goal)
            if goal.sign is not ZERO:
                yield lambda _: solved(region, formula, QUICK, as_written=True)
        yield lambda prove: transferred(equation, prove(region, stating(normal, goal.sign)))
        return
    if goal.parts.factors and (goal.parts.content != 1 or not factoring.is_irreducible(normal)):
        yield from _guarded(factoring.by_factors, goal)
        if factoring.is_irreducible(normal):
            return
        yield lambda _: solved(region, formula, QUICK)
        for method in _SIMPLIFYING:
            yield from _guarded(method, goal)
        yield None
        for method in (
            induction.by_listing,
            splitting.by_alternatives,
            connectives.by_contraposition,
        ):
            yield from _guarded(method, goal)
        return
    yield lambda _: solved(region, formula, QUICK)
    for method in _SIMPLIFYING:
        yield from _guarded(method, goal)
    yield None
    for method in _COSTLY:
        yield from _guarded(method, goal)
    if not any(atom.op.name in ("exp", "log") and atom.free for atom in atoms(normal)):
        yield lambda _: solved(region, formula, THOROUGH)


def _guarded(method: Method, goal: Goal) -> Iterator[Plan]:
    """A method's plans, as far as it gets. It never sees a goal that asks for a negative sign."""
    with suppress(ProofFailed, KernelError):
        if goal.sign in (NEGATIVE, NONPOSITIVE):
            for plan in method(Goal(goal.region, -goal.term, -goal.sign)):
                yield partial(_negated, plan)
        else:
            yield from method(goal)


def _negated(plan: Plan, prove: Prover) -> Theorem:
    return factoring.negated(plan(prove))
