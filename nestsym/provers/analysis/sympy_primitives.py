"""Antiderivatives that SymPy proposes, as terms."""

from functools import lru_cache
from typing import Any

from nestsym.kernel.citations.integrals import bell
from nestsym.kernel.language.numbers import log, pi, sqrt
from nestsym.kernel.terms import KernelError, Term
from nestsym.provers.core import ProofFailed


@lru_cache(maxsize=1 << 8)
def by_sympy(integrand: Term, x: Term, positive: frozenset[Term]) -> Term:
    import sympy

    from nestsym.notation.symbolic import from_sympy, to_sympy

    symbols = {
        free: sympy.Dummy(free.name, **{"positive" if free in positive else "real": True})
        for free in integrand.free | {x}
    }
    terms: dict[Any, Term] = {stand_in: free for free, stand_in in symbols.items()}
    try:
        found = sympy.integrate(
            to_sympy(integrand, symbols), symbols[x], meijerg=False, conds="none"
        )
    except Exception as failure:  # SymPy gives up with exceptions of many kinds.
        raise ProofFailed("no antiderivative was found") from failure
    found = found.replace(sympy.Piecewise, lambda *pieces: _generic(pieces))
    # SymPy's floors join the branches of a tangent; here the interval is cut instead.
    found = found.replace(sympy.floor, lambda _: sympy.S.Zero)
    found = found.replace(sympy.asin, lambda u: 2 * sympy.atan(u / (1 + sympy.sqrt(1 - u**2))))
    found = found.rewrite([sympy.asinh, sympy.acosh, sympy.atanh], sympy.log)
    try:
        for part in sorted(found.atoms(sympy.erf, sympy.log), key=sympy.count_ops):
            inner = from_sympy(part.args[0], terms)
            terms[part] = log(abs(inner)) if part.func is sympy.log else 2 / sqrt(pi) * bell(inner)
        return from_sympy(found, terms)
    except KernelError:
        raise ProofFailed("no elementary antiderivative was found") from None


def _generic(pieces: Any) -> Any:
    """The piece that does not need two parameters to be equal."""
    import sympy

    return next(value for value, condition in pieces if not condition.has(sympy.Eq))
