"""The search for a proof of a formula that comes with no hints."""

from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term
from nestsym.provers import core


def prove(formula: Term) -> Theorem:
    """A theorem of `formula`, without assumptions. Raises `ProofFailed` if none is found."""
    return core.prove(formula)
