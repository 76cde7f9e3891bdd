"""Running a claim's proof, once, and what it turned out to use."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from nestsym.claims.entries import Claim
from nestsym.kernel import rules
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term
from nestsym.kernel.values import Unknown
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import Fact
from nestsym.provers.proof import At, Lemma, Proof, Reason, Script

FAILURES = (ProofFailed, KernelError)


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


@cache
def _attempt(claim: Claim) -> Proved | str:
    try:
        return run_script(claim.provable.formula, claim.proof)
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


def _reasons(proof: Proof) -> Iterator[Reason]:
    yield from (*proof.standing, *proof.closing)
    for step in proof.steps:
        yield from step.reasons
        for part in step.parts:
            yield from _reasons(part)


@cache
def claims_used(*proofs: Proof | None) -> tuple[str, ...]:
    ids = []
    for reason in (reason for proof in proofs if proof for reason in _reasons(proof)):
        while isinstance(reason, At):
            reason = reason.reason
        if isinstance(reason, Claim):
            ids.append(reason.id)
        elif isinstance(reason, Lemma):
            ids += claims_used(reason.proof)
    return tuple(dict.fromkeys(ids))
