"""Proposals for antiderivatives: our own for powers and exponentials, and otherwise SymPy's."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from nestsym.kernel import rules
from nestsym.kernel.citations.integrals import bell
from nestsym.kernel.language.logic import Eq, Ne
from nestsym.kernel.language.numbers import ABS, DIV, POW, exp, log, pi, sqrt
from nestsym.kernel.terms import KernelError, Term, as_term, substitute, subterms
from nestsym.provers.analysis.algebra import Field, Ratio, is_zero, ratio_of, similar_parts
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.analysis.normal_form import branches, guessed_normal
from nestsym.provers.analysis.steps import right
from nestsym.provers.analysis.telescoping import rational_quotient
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum


def primitive_of(integrand: Term, x: Term, inside: Context) -> Term:
    """An antiderivative. `inside` knows the range of x."""
    return without_known_abs(_proposed(integrand, x, inside), inside)


def without_known_abs(term: Term, inside: Context) -> Term:
    """The term without those absolute values whose branch is known."""
    nodes = [node for node in subterms(term, under_binders=False) if node.op is ABS]
    known = (
        (node, value) for node in nodes for test, value in branches(node) if inside.holds(test)
    )
    return right(rules.rewrite(term, *(rules.assume(Eq(*pair)) for pair in known)))


def _proposed(integrand: Term, x: Term, inside: Context) -> Term:
    whole = ratio_of(guessed_normal(integrand, inside), x)
    parts = similar_parts(whole, lambda atom: x in atom.free and atom is not x)
    found = [_of_part(coefficient.term(), core, x, inside) for coefficient, core in parts or ()]
    if parts is not None and None not in found:
        return balanced_sum([part for part in found if part is not None])
    if (primitive := _by_substitution(integrand, x, inside)) is not None:
        return primitive
    if not inside.analysis.uses_sympy:
        inside.analysis.wants_sympy = True
        raise ProofFailed("no antiderivative was found")
    positive = frozenset(symbol for symbol in integrand.free if inside.holds(symbol > 0))
    return _by_sympy(integrand, x, positive)


def _by_substitution(integrand: Term, x: Term, inside: Context) -> Term | None:
    """For a constant times u' u^a, u' exp(u) or u'/u, where u is a part of the integrand."""
    nodes = (node for node in subterms(integrand, under_binders=False) if x in node.free)
    inner = (node.args[node.op is DIV] for node in nodes if node.op in (POW, sqrt, exp, DIV))
    for u in dict.fromkeys(part for part in inner if x in part.free):
        with suppress(ProofFailed, KernelError):
            over_slope = guessed_normal(integrand / differentiate(u, x).slope, inside)
            if x not in (factor := guessed_normal(over_slope * u, inside)).free:
                return factor * log(abs(u))
            for guess in (over_slope, factor):
                multiple = guessed_normal(differentiate(guess, x).slope / integrand, inside)
                if x not in multiple.free and not is_zero(multiple):
                    inside.demand(Ne(multiple, 0))
                    return guess / multiple
    return None


def logarithmic_slope(term: Term, x: Term, inside: Context) -> Term | None:
    """The derivative over the term, if that is a rational function of x."""
    return rational_quotient(differentiate(term, x).slope, term, x, inside)


def _of_part(coefficient: Term, core: Term, x: Term, inside: Context) -> Term | None:
    rate = logarithmic_slope(core, x, inside)
    if rate is None:
        return None
    field = Field(x, coefficient, rate)
    factor, growth = field(coefficient), field(rate)
    if growth and all(part.is_polynomial_in(x) for part in (factor, growth)):
        return _by_parts(factor, core, growth, x, inside)
    poles = [f for f, _ in (growth.denominator * factor.denominator).factors()[1] if f.mentions(x)]
    (base, *others) = poles or [field(x)]
    if others or base.degree(x) != 1 or (growth * base).mentions(x):
        return None
    return _of_powers(factor, core, growth * base / base.derivative(x), base, x, inside)


def _by_parts(factor: Ratio, core: Term, growth: Ratio, x: Term, inside: Context) -> Term | None:
    """For a polynomial times the exponential of a polynomial, whose derivative is `growth`."""
    degree = growth.degree(x)
    leading, total = growth.coefficient(x, degree), factor.field(0)
    inside.demand(Ne(leading.term(), 0))
    while factor and (top := factor.degree(x)) >= degree:
        piece = factor.coefficient(x, top) / leading * factor.field(x) ** (top - degree)
        total, factor = total + piece, factor - piece.derivative(x) - piece * growth
    if not factor:
        return total.term() * core
    if (peak := growth.root(x)) is None or not inside.holds(leading.term() < 0):
        return None
    width = sqrt((-leading / 2).term())
    height = factor.term() * substitute(core, {x: peak.term()})
    return total.term() * core + height / width * bell(width * (x - peak.term()))


def _of_powers(
    factor: Ratio, core: Term, exponent: Ratio, base: Ratio, x: Term, inside: Context
) -> Term:
    """For a core that is a power of a linear base, times a sum of whole powers of that base."""
    slope, parts = base.derivative(x), []
    while factor:
        degree = factor.degree(x)
        top, bottom = factor.numerator, factor.denominator
        leading = top.coefficient(x, top.degree(x)) / bottom.coefficient(x, bottom.degree(x))
        piece = leading * (base / slope) ** degree
        raised, whole = (exponent + degree + 1).term(), (piece * base / slope).term() * core
        if inside.holds(Eq(raised, 0)):
            parts.append(whole * log(abs(base.term())))
        else:
            inside.demand(Ne(raised, 0))
            parts.append(whole / raised)
        factor -= piece
    return balanced_sum(parts) if parts else as_term(0)


@lru_cache(maxsize=1 << 8)
def _by_sympy(integrand: Term, x: Term, positive: frozenset[Term]) -> Term:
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
