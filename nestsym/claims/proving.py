"""Running a claim's proof, once, and what it turned out to use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

from nestsym.claims.clock import within
from nestsym.claims.entries import Claim
from nestsym.kernel import rules
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term
from nestsym.kernel.values import Unknown
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import Fact
from nestsym.provers.proof import At, Lemma, Proof, Reason, Script

FAILURES = (ProofFailed, KernelError)
_SECONDS_IN_A_FILE = 30
_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Proved:
    proof: Proof
    theorem: Theorem


def run_script(formula: Term, script: Script | None) -> Proved:
    """Prove a formula by a script, or by search if there is none."""
    proof = Proof(formula)
    if script is None:
        from nestsym.provers.recurrences import find_proof

        script = find_proof
    script(proof)
    return Proved(proof, proof.close())


def in_time(claim: Claim, search: Callable[[], _Found], written: Script | None = None) -> _Found:
    """Budgets of steps do not bound a search's time, so a clock does. A `written` proof is free."""
    seconds = claim.timeout or (_SECONDS_IN_A_FILE if claim.source else None)
    return search() if written or seconds is None else within(seconds, search)


def prove_as(claim: Claim, formula: Term) -> Proved:
    """Prove a formula as the claim is proved: by its written proof, or else by search."""
    return in_time(claim, partial(run_script, formula, claim.proof), claim.proof)


@cache
def _attempt(claim: Claim) -> Proved | str:
    """The proof, or why there is none: a failure is worth remembering too."""
    try:
        return prove_as(claim, claim.provable.formula)
    except FAILURES as failure:
        return str(failure)


def proof_of(claim: Claim) -> Proved:
    outcome = _attempt(claim)
    if isinstance(outcome, str):
        raise ProofFailed(outcome)
    return outcome


def is_established(claim: Claim) -> bool:
    """Whether the claim is offered as true, with any conditions, and its proof checks."""
    offered = claim.counterexample is None or bool(claim.requires)
    return offered and isinstance(_attempt(claim), Proved)


@cache
def fact_of(claim: Claim) -> Fact:
    """A claim's theorem, for use in another proof."""
    try:
        return Fact.general(proof_of(claim).theorem)
    except ProofFailed as failure:
        raise ProofFailed(f"it uses {claim.id}, where: {failure}") from None


def prove_at_point(formula: Term, script: Script | None) -> tuple[Theorem, Proof | None]:
    """A formula at a point: by the script if there is one, else by evaluation, else by search."""
    if script is None:
        try:
            return rules.compute(formula), None
        except Unknown:
            pass
    proved = run_script(formula, script)
    return proved.theorem, proved.proof


def uninstantiated(reason: Reason) -> Reason:
    return uninstantiated(reason.reason) if isinstance(reason, At) else reason


def reasons_in(proof: Proof) -> Iterator[Reason]:
    """Those of every step and sub-proof."""
    yield from map(uninstantiated, (*proof.standing, *proof.closing))
    for step in proof.steps:
        yield from map(uninstantiated, step.reasons)
        for part in step.parts:
            yield from reasons_in(part)


@cache
def claims_used(proof: Proof | None) -> tuple[str, ...]:
    ids = []
    for reason in reasons_in(proof) if proof else ():
        if isinstance(reason, Claim):
            ids.append(reason.id)
        elif isinstance(reason, Lemma):
            ids += claims_used(reason.proof)
    return tuple(dict.fromkeys(ids))
