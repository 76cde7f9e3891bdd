"""Proofs for claims that come without one."""

from nestsym.provers.proof import Proof


def find_proof(proof: Proof) -> None:
    proof.by()
