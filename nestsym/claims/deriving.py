"""Closed forms that SymPy derives from a model, brought back as terms for the kernel to compare."""

from collections.abc import Callable
from typing import Any

from nestsym.kernel.terms import Term, TermLike, as_term


def from_model(derive: Callable[..., Any], **terms: TermLike) -> Callable[[], Term]:
    """A claim's `derivation`: `derive` is called with a SymPy symbol for each term named here."""

    def derivation() -> Term:
        from sympy import Symbol

        from nestsym.notation.symbolic import from_sympy

        symbols = {name: Symbol(name) for name in terms}
        meaning = {symbols[name]: as_term(term) for name, term in terms.items()}
        return from_sympy(derive(**symbols), meaning)

    return derivation
