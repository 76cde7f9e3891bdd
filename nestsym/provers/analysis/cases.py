"""Proof by the cases that a step of the search asked for."""

from collections.abc import Callable

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Eq, Not, Or, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import SYMBOL, Term, fits
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.splits import Split
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import atoms
from nestsym.provers.steps import backward, by_logic, right

Method = Callable[[Term, Context], Theorem]

_DEEPEST = 12
_CASE_COST = 10


def splitting(goal: Term, context: Context, method: Method) -> Theorem:
    """A proof by `method`, in as many cases as it turns out to need."""
    try:
        return method(goal, context)
    except Split as split:
        if not context.can_split(split):
            raise
        cases = split.cases
    if context.depth > _DEEPEST or any(known.formula in cases for known in context.known):
        raise ProofFailed("there are too many cases")
    proofs = [_case(goal, case, context, method) for case in cases]
    return by_logic(goal, context.prove(Or(*cases)), *proofs)


def _case(goal: Term, case: Term, context: Context, method: Method) -> Theorem:
    context.analysis.spend(_CASE_COST)
    if impossible := context.easy(Not(case)):
        return impossible
    try:
        return supposing(case, goal, context, method)
    except ProofFailed:
        if not atoms(case):
            raise
        return context.prove(Not(case))


def supposing(condition: Term, goal: Term, context: Context, method: Method) -> Theorem:
    """The implication. Where the condition fixes the value of a symbol, that value is put in."""
    inner, steps = context.assuming(condition), []
    for part in conjuncts(condition):
        if equation := _solved(part, goal, inner):
            steps.append(rules.rewrite(goal, equation))
            goal = right(steps[-1])
    theorem = splitting(goal, inner, method)
    for step in reversed(steps):
        theorem = backward(step, theorem)
    return rules.discharge(theorem, condition)


def _solved(formula: Term, goal: Term, context: Context) -> Theorem | None:
    """An equation solved for one of the goal's symbols; for its left side, if that can be done."""
    if formula.op is not Eq:
        return None
    gap = ratio_of(formula.args[0] - formula.args[1]).numerator
    symbols = [x for x in gap.atoms if x.op is SYMBOL and x in goal.free and gap.degree(x) == 1]
    for x in sorted(symbols, key=lambda x: (x is not formula.args[0], x.name)):
        value = (-gap.coefficient(x, 0) / gap.coefficient(x, 1)).term()
        usable = x not in value.free and fits(value.sort, x.sort)
        if usable and (known := context.easy(Eq(x, value))):
            return known
    return None
