"""The search for a proof of a formula that comes with no hints."""

from collections.abc import Sequence
from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.logic import AND, FORALL, Implies, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import LAMBDA, KernelError, Term, fresh, subterms
from nestsym.notation.text import as_text
from nestsym.provers import core
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.abstraction import (
    is_elementary,
    is_quantifier_free,
    prove_quantifier_free,
)
from nestsym.provers.facts import Fact, assumed


def prove(formula: Term) -> Theorem:
    """A theorem of `formula`, without assumptions. Raises `ProofFailed` if none is found."""
    return prove_under(formula, ())


def prove_under(goal: Term, known: Sequence[Theorem]) -> Theorem:
    """A theorem of `goal`, with no other assumptions than those of the theorems in hand."""
    if any(node.op is LAMBDA for node in subterms(goal)):
        # The provers for sums, limits and integrals import this module for their side goals.
        from nestsym.provers.analysis import goals

        if goals.is_analytic(goal):
            return goals.prove_under(goal, known)
    return prove_elementary(goal, known)


def prove_elementary(goal: Term, known: Sequence[Theorem] = ()) -> Theorem:
    """Like `prove_under`, but a sum, a limit or an integral is just some number."""
    if is_quantifier_free(goal):
        with suppress(ProofFailed):
            return prove_quantifier_free(goal, known)
    elif goal.op is AND:
        proofs: list[Theorem] = []
        for part in conjuncts(goal):
            proofs.append(prove_elementary(part, [*known, *proofs]))
        return rules.conclude(goal, *proofs)
    elif goal.op is Implies:
        condition, consequence = goal.args
        proof = prove_elementary(consequence, [*known, *assumed(condition)])
        return rules.discharge(proof, condition)
    elif goal.op is FORALL:
        taken = [term for theorem in known for term in (theorem.formula, *theorem.assumptions)]
        variable = fresh(goal.args[0].args[0], goal, *taken)
        proof = prove_elementary(goal.args[0](variable), known)
        return rules.conclude(goal, rules.generalize(proof, variable))
    return _by_logic(goal, known)


def _by_logic(goal: Term, known: Sequence[Theorem]) -> Theorem:
    """What is left may follow from unrelated hypotheses, from quantified ones, or by congruence."""
    with suppress(KernelError):
        if known or not is_elementary(goal):
            return rules.decide(goal, *known, theory=Theory.LINEAR)
    with suppress(KernelError):
        if not is_elementary(goal):
            return core.prove(goal, background=[Fact(theorem) for theorem in known])
    raise ProofFailed(f"could not show {as_text(goal)}")
