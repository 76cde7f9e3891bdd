"""Equations between values of sequences, used to take those values out of a goal."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import add, mul

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, KernelError, Term, subterms
from nestsym.provers.analysis.algebra import Field, Ratio, linear_solution
from nestsym.provers.core import ProofFailed
from nestsym.provers.recurrences.tracks import as_call, calls
from nestsym.provers.search import prove_elementary, prove_under
from nestsym.provers.steps import (
    a,
    b,
    backward,
    by_algebra,
    by_logic,
    c,
    flipped,
    rewritten,
    right,
    use,
)


def prove_by_elimination(goal: Term, facts: Sequence[Theorem]) -> Theorem:
    for fact in facts:
        if value := _as_value(fact):
            equivalence = rules.rewrite(goal, value)
            others = [_with(value, other) for other in facts if other is not fact]
            return backward(equivalence, prove_by_elimination(right(equivalence), others))
    equations = [fact for fact in facts if fact.formula.op is Eq and calls(fact.formula)]
    if goal.op is Eq and equations and calls(goal):
        with suppress(ProofFailed, KernelError):
            return _by_combination(goal, equations, facts)
    return _calculated(goal, facts)


def _calculated(goal: Term, facts: Sequence[Theorem]) -> Theorem:
    """A sum that is a value of a track is just some number; any other one is worked out."""
    nodes = subterms(goal, under_binders=False)
    binders = (node for node in nodes if any(arg.op is LAMBDA for arg in node.args))
    if not calls(goal):
        facts = [fact for fact in facts if fact.formula.op is not Eq or not calls(fact.formula)]
    return (prove_elementary if all(map(as_call, binders)) else prove_under)(goal, facts)


def _as_value(fact: Theorem) -> Theorem | None:
    """The fact, turned so that it gives one call in terms of the others."""
    if fact.formula.op is Eq:
        for side, other in (fact.formula.args, fact.formula.args[::-1]):
            if (call := as_call(side)) and call not in calls(other):
                return fact if side is fact.formula.args[0] else flipped(fact)
    return None


def _with(value: Theorem, fact: Theorem) -> Theorem:
    mentioned = canonical(value.formula.args[0]) in map(canonical, subterms(fact.formula))
    return rewritten(fact, value) if mentioned else fact


def _gap(equation: Term) -> Term:
    return equation.args[0] - equation.args[1]


def _weights(goal: Term, equations: Sequence[Theorem]) -> list[Ratio]:
    """Weights for the equations' gaps, and a rest, that add up to the goal's and call nothing."""
    gaps = [_gap(equation.formula) for equation in equations]
    field = Field(*gaps, _gap(goal))
    columns = [*map(field, gaps), field(1), field(_gap(goal))]
    common = reduce(mul, (column.denominator for column in columns))
    unknowns = [atom for atom in field.atoms if calls(atom)]
    parts = [(column * common).by_powers(unknowns) for column in columns]
    monomials = dict.fromkeys(monomial for part in parts for monomial in part)
    weights = linear_solution(
        [[part.get(monomial, field(0)) for part in parts] for monomial in monomials]
    )
    if weights is None:
        raise ProofFailed("the goal is no combination of the equations")
    return weights


def _by_combination(goal: Term, equations: Sequence[Theorem], facts: Sequence[Theorem]) -> Theorem:
    prove = partial(_calculated, facts=facts)
    *weights, rest = _weights(goal, equations)
    vanishing = [prove(Eq(rest.term(), 0))]
    for weight, equation in zip(weights, equations, strict=True):
        if weight:
            left, other = equation.formula.args
            law = Eq(a, b) >> Eq(c * (a - b), 0)
            vanishing.append(use(law, equation, a=left, b=other, c=weight.term()))
    total = reduce(add, (zero.formula.args[0] for zero in vanishing))
    return by_logic(goal, by_algebra(_gap(goal), total, prove), *vanishing)
