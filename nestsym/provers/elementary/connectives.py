"""Plans that rest on logic alone."""

from collections.abc import Iterator
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.logic import AND, FALSE, OR, And, Eq, Iff, Implies, Not, Or, conjuncts
from nestsym.kernel.language.numbers import IsInteger, floor
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import BOOL, Term, symbol
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region
from nestsym.provers.elementary.signs import (
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    comparison,
    stating,
    weakened,
)
from nestsym.provers.facts import atoms
from nestsym.provers.steps import by_logic, use


def conjunction(region: Region, formula: Term, prove: Prover) -> Theorem:
    return rules.conclude(formula, *(prove(region, part) for part in conjuncts(formula)))


def one_of(disjunction: Term, theorem: Theorem) -> Theorem:
    """A disjunction, from a theorem of one of its parts."""
    parts = {f"part{place}": part for place, part in enumerate(disjunction.args)}
    names = [symbol(name, BOOL) for name in parts]
    return use(names[disjunction.args.index(theorem.formula)] >> OR(*names), theorem, **parts)


def implication(region: Region, formula: Term, prove: Prover) -> Theorem:
    condition, consequence = formula.args
    return rules.discharge(prove(region.where(condition), consequence), condition)


def _through(region: Region, formula: Term, stronger: Term, prove: Prover) -> Theorem:
    return by_logic(formula, prove(region, stronger))


def _stronger(formula: Term) -> Iterator[Term]:
    """Formulas from which this one follows by logic."""
    op, args = formula.op, formula.args
    if op is OR:
        yield from args
        for place, part in enumerate(args):
            if others := args[:place] + args[place + 1 :]:
                yield And(*map(Not, others)) >> part
    elif op is Iff:
        yield And(args[0] >> args[1], args[1] >> args[0])
    elif op is IsInteger:
        yield Eq(args[0], floor(args[0]))
    elif op is Not:
        inner = args[0]
        if inner.op in (AND, OR):
            yield (Or if inner.op is AND else And)(*map(Not, inner.args))
        elif inner.op is Implies:
            yield And(inner.args[0], Not(inner.args[1]))
        elif inner.op is Not:
            yield inner.args[0]
        elif inner.op is IsInteger:
            yield inner.args[0] > floor(inner.args[0])


def other_plans(region: Region, formula: Term) -> Iterator[Plan]:
    for stronger in _stronger(formula):
        yield partial(_through, region, formula, stronger)
    if formula is FALSE:
        yield from _contrapositives(region, formula)


def by_stricter_sign(goal: Goal) -> Iterator[Plan]:
    """A term is not zero because it is positive, or because it is negative."""
    if goal.sign is NONZERO and goal.region.seen(goal.term) in (POSITIVE, NEGATIVE):
        strict = stating(goal.term, goal.region.seen(goal.term))
        yield lambda prove: weakened(prove(goal.region, strict), NONZERO)


def by_both_bounds(goal: Goal) -> Iterator[Plan]:
    if goal.sign is ZERO and atoms(goal.term):
        yield partial(_through, goal.region, goal.formula, And(goal.term >= 0, goal.term <= 0))


def by_contraposition(goal: Goal) -> Iterator[Plan]:
    """Denying the goal, to refute a hypothesis that is harder to use than to refute."""
    return _contrapositives(goal.region, goal.formula)


def _contrapositives(region: Region, formula: Term) -> Iterator[Plan]:
    for hypothesis in region.hypotheses:
        transcendental = atoms(hypothesis) and comparison(hypothesis)
        if transcendental and not (region.points and atoms(formula)):
            yield partial(_refuting, region, formula, hypothesis)


def _refuting(region: Region, formula: Term, hypothesis: Term, prove: Prover) -> Theorem:
    denied = region.without(hypothesis, Not(formula))
    refutation = rules.discharge(prove(denied, Not(hypothesis)), Not(formula))
    return by_logic(formula, refutation, rules.assume(hypothesis))
