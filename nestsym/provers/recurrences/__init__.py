"""Proofs for claims that come without one: closed forms, bounds and limits of recurrences."""

from nestsym.provers.proof import Proof
from nestsym.provers.recurrences.goals import prove
from nestsym.provers.recurrences.induction import Findings


def find_proof(proof: Proof) -> None:
    """Search for a proof of the goal and record its steps, or raise `ProofFailed`."""
    proof.by(prove(Findings(proof), proof.goal))
