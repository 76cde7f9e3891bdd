"""Goals about integers, proved for all real numbers."""

from collections.abc import Iterator, Mapping

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Gt, Lt
from nestsym.kernel.language.numbers import POW, binomial, factorial, floor
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term, subterms, symbol
from nestsym.provers.elementary.region import Goal, Plan, Prover, imported
from nestsym.provers.facts import atoms


def _needs_integer(n: Term, term: Term) -> bool:
    """Whether a normal form has n where only an integer is of use."""
    return any(
        n in (node.args[1] if node.op is POW else node).free
        for node in subterms(term)
        if node.op in (factorial, binomial, floor, POW)
    )


def _tightened(hypothesis: Term) -> Term:
    """A strict comparison of integers as the stronger one that it amounts to."""
    if hypothesis.op in (Lt, Gt) and all(side.sort is INT for side in hypothesis.args):
        small, large = hypothesis.args if hypothesis.op is Lt else reversed(hypothesis.args)
        return small + 1 <= large
    return hypothesis


def _with_reals(term: Term, reals: Mapping[Term, Term]) -> Term:
    if term.free.isdisjoint(reals):
        return term
    return term.op(*(_with_reals(arg, reals) for arg in term.args)) if term.args else reals[term]


def relaxed(goal: Goal, *conditions: Term) -> Plan | None:
    """A plan for a goal where some conditions hold, if it seems to hold there for reals too."""
    region = goal.region
    integers = [n for n in goal.variables if n.sort is INT and not _needs_integer(n, goal.term)]
    if not any(n in atom.free for n in integers for atom in atoms(goal.term)):
        return None
    reals = {n: region.fresh(symbol(f"real {n.name}"), goal.term) for n in integers}
    kept = (*map(_tightened, region.hypotheses), *conditions)
    wider = region.search.region(_with_reals(hypothesis, reals) for hypothesis in kept)
    formula = _with_reals(goal.formula, reals)

    def plan(prove: Prover) -> Theorem:
        theorem = rules.instantiate(prove(wider, formula), {real: n for n, real in reals.items()})
        return imported(region.where(*conditions), theorem)

    return None if wider.refutes(formula) else plan


def by_relaxing(goal: Goal) -> Iterator[Plan]:
    if plan := relaxed(goal):
        yield plan
