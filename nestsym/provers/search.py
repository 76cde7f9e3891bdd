"""The search for a proof of a formula that comes with no hints."""

from collections.abc import Sequence
from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.logic import AND, FORALL, Implies, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, KernelError, Term, subterms
from nestsym.notation.text import as_text
from nestsym.provers import core
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.abstraction import (
    is_elementary,
    is_quantifier_free,
    prove_quantifier_free,
)
from nestsym.provers.facts import Fact, assumed
from nestsym.provers.steps import by_logic, generalized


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
        return generalized(goal, known, lambda body: prove_elementary(body, known))
    return _last_resort(goal, known)


def _last_resort(goal: Term, known: Sequence[Theorem]) -> Theorem:
    """What is left may follow from unrelated hypotheses, from quantified ones, or by congruence."""
    elementary = is_elementary(goal)
    if known or not elementary:
        with suppress(KernelError):
            return by_logic(goal, *known)
    if not elementary:
        with suppress(KernelError):
            return core.prove(goal, background=[Fact(theorem) for theorem in known])
    raise ProofFailed(f"could not show {as_text(goal)}")
