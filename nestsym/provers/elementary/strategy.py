"""Which plans there are for a goal: first those that only simplify it, then the costly ones."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import AND, Implies
from nestsym.kernel.language.numbers import POW, binomial, cos, exp, log, sin, sqrt
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary import (
    changes,
    connectives,
    cutting,
    estimates,
    factoring,
    induction,
    intervals,
    inverses,
    monotonicity,
    relaxing,
    residues,
    splitting,
    squares,
    summands,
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
from nestsym.provers.steps import right

# Each of these leaves goals that are simpler in a way that cannot go on for ever.
_CASES: Sequence[Method] = (
    residues.by_residues,
    residues.by_fractional_part,
    splitting.by_operator_cases,
)
_RESTATING: Sequence[Method] = (connectives.by_stricter_sign, relaxing.by_relaxing)
_OVER_INTEGERS: Sequence[Method] = (induction.by_induction, induction.by_late_relaxing)
_FOR_BINOMIALS: Sequence[Method] = (estimates.by_known_bounds, splitting.by_operator_cases)
_FOR_PRODUCTS: Sequence[Method] = (
    induction.by_listing,
    induction.by_induction,
    splitting.by_alternatives,
    connectives.by_contraposition,
)
_FOR_IRREDUCIBLES: Sequence[Method] = (
    induction.by_listing,
    residues.by_irrationality,
    summands.by_summands,
    residues.by_removing_floor,
    changes.by_removing_roots,
    squares.by_squares,
    inverses.by_raising,
    inverses.by_logarithms,
    inverses.by_exponentiating,
    estimates.by_known_bounds,
    monotonicity.by_monotonicity,
    induction.by_induction,
    induction.by_late_relaxing,
    induction.by_first_value,
    splitting.by_alternatives,
    cutting.by_cutting,
    changes.by_reciprocal,
    connectives.by_both_bounds,
    connectives.by_contraposition,
)
_PRICE_OF_ATOM, _PRICE_OF_CHOICE, _PRICE_OF_PERSISTENCE = 3, 3, 12
# For each unit of a goal's size, to go on once its factors or its simpler form have been tried.
_PRICE_OF_DETOUR = 3
_LONGEST_PRICED = 30

# A plan, or a number by which the price of all later plans rises.
Option = Plan | int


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
    simpler = changes.elimination(region, formula) or splitting.only_alternative(region, formula)
    if simpler:
        yield simpler
        yield _by_solver(region, formula)
    elif signed:
        if not region.points:
            yield _by_solver(region, formula)
        yield from _for_sign(Goal(region, *signed))
    else:
        yield _by_solver(region, formula)
        yield from connectives.other_plans(region, formula)


def _by_solver(
    region: Region, formula: Term, effort: int = QUICK, as_written: bool = False
) -> Plan:
    return lambda _: solved(region, formula, effort, as_written)


def _for_sign(goal: Goal) -> Iterator[Option]:
    try:
        (equation,) = normal_forms(goal.region, [goal.term])
    except (ProofFailed, KernelError):
        yield _by_solver(goal.region, goal.formula, as_written=True)
        yield from _guarded(summands.by_summands, goal)
        return
    yield from _for_normal(goal) if right(equation) is goal.term else _as_written(goal, equation)


def _as_written(goal: Goal, equation: Theorem) -> Iterator[Option]:
    """The normal form, and the plans that need what it would lose."""
    region, normal = goal.region, right(equation)
    changed = set(atoms(canonical(goal.term))) != set(atoms(canonical(normal)))
    if changed and goal.sign is not ZERO and region.evident.sign(normal) not in goal.sign:
        yield from _guarded(intervals.by_boxes, goal)
        yield _by_solver(region, goal.formula, as_written=True)
    yield lambda prove: transferred(equation, prove(region, stating(normal, goal.sign)))
    yield _PRICE_OF_CHOICE
    yield from _priced([summands.by_summands], goal)
    if any(atom.op is binomial for atom in atoms(goal.term)):
        yield _PRICE_OF_PERSISTENCE
        yield from _priced(_FOR_BINOMIALS, goal)


def _for_normal(goal: Goal) -> Iterator[Option]:
    irreducible = factoring.is_irreducible(goal.term)
    if irreducible and goal.parts.content == 1:
        yield from _for_irreducible(goal)
    else:
        yield from _guarded(factoring.by_factors, goal)
        if not irreducible:
            yield from _for_product(goal)


def _priced(methods: Iterable[Method], goal: Goal) -> Iterator[Option]:
    for method in methods:
        for plan in _guarded(method, goal):
            yield from (plan, _PRICE_OF_CHOICE)


def _for_product(goal: Goal) -> Iterator[Option]:
    """Plans for a product whose factors have not each been given a sign."""
    yield _by_solver(goal.region, goal.formula)
    yield from _guarded(splitting.by_factor_signs, goal)
    yield _PRICE_OF_DETOUR * _size(goal)
    yield from _priced((*_CASES, *_FOR_PRODUCTS), goal)
    yield from _persisting(goal)


def _for_irreducible(goal: Goal) -> Iterator[Option]:
    yield _by_solver(goal.region, goal.formula)
    yield from _guarded(intervals.by_boxes, goal)
    simplifying = (plan for method in (*_CASES, *_RESTATING) for plan in _guarded(method, goal))
    if plan := next(simplifying, None):
        yield from (plan, _size(goal))
        yield from _priced(_OVER_INTEGERS, goal)
        yield _PRICE_OF_DETOUR * _size(goal)
    else:
        yield _size(goal)
    yield from _priced(_FOR_IRREDUCIBLES, goal)
    yield from _persisting(goal)


def _persisting(goal: Goal) -> Iterator[Option]:
    """The solver with more effort, for a problem that it is told everything about.

    z3 does not count its work on algebraic numbers, which several roots can make endless.
    """
    present = {atom for term in (goal.term, *goal.region.hypotheses) for atom in atoms(term)}
    transcendental = any(atom.op in (exp, log, sin, cos) and atom.free for atom in present)
    unknowns = len(present) + len(goal.variables)
    if not transcendental and (unknowns <= 3 or not any(a.op in (POW, sqrt) for a in present)):
        yield from (_PRICE_OF_PERSISTENCE, _by_solver(goal.region, goal.formula, THOROUGH))


def _size(goal: Goal) -> int:
    varying = sum(bool(atom.free) for atom in atoms(goal.term))
    return min(len(goal.parts.above), _LONGEST_PRICED) + _PRICE_OF_ATOM * varying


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
