"""Proposals for antiderivatives: our own for the common kinds, and otherwise SymPy's."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from nestsym.kernel.citations.integrals import bell
from nestsym.kernel.language.logic import Eq, Ne
from nestsym.kernel.language.numbers import ABS, DIV, POW, atan, exp, log, sqrt
from nestsym.kernel.terms import KernelError, Term, substitute, subterms
from nestsym.provers.analysis.algebra import (
    Field,
    Ratio,
    combination_of,
    guessed_rewrite,
    similar_parts,
)
from nestsym.provers.analysis.branches import branches
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.sympy_primitives import by_sympy
from nestsym.provers.analysis.telescoping import rational_quotient
from nestsym.provers.analysis.wave_primitives import wave_primitive, waves_apart
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum, vanishes

_MOST_UNKNOWNS = 24


def primitive_of(integrand: Term, x: Term, inside: Context) -> Term:
    """An antiderivative. `inside` knows the range of x."""
    return without_known_abs(_proposed(integrand, x, inside), inside)


def without_known_abs(term: Term, inside: Context) -> Term:
    """The term without those absolute values whose branch is known."""
    nodes = [node for node in subterms(term, under_binders=False) if node.op is ABS]
    known = {node: value for node in nodes for test, value in branches(node) if inside.holds(test)}
    return guessed_rewrite(term, known)


def _proposed(integrand: Term, x: Term, inside: Context) -> Term:
    parts = similar_parts(guessed_normal(integrand, inside), x)
    found = [_of_part(coefficient.term(), core, x, inside) for coefficient, core in parts or ()]
    if parts is not None and None not in found:
        return balanced_sum([part for part in found if part is not None])
    if (primitive := _by_substitution(integrand, x, inside)) is not None:
        return primitive
    if not inside.analysis.uses_sympy:
        inside.analysis.wants_sympy = True
        raise ProofFailed("no antiderivative was found")
    positive = frozenset(symbol for symbol in integrand.free if inside.holds(symbol > 0))
    return by_sympy(integrand, x, positive)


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
                if x not in multiple.free and not vanishes(multiple):
                    inside.demand(Ne(multiple, 0))
                    return guess / multiple
    return None


def logarithmic_slope(term: Term, x: Term, inside: Context) -> Term | None:
    """The derivative over the term, if that is a rational function of x."""
    return rational_quotient(differentiate(term, x).slope, term, x, inside)


def _of_part(coefficient: Term, core: Term, x: Term, inside: Context) -> Term | None:
    waves, core = waves_apart(core, x)
    rate = logarithmic_slope(core, x, inside)
    if rate is None:
        return None
    if waves:
        found = wave_primitive(coefficient, rate, waves, x, inside)
        return None if found is None else found * core
    field = Field(x, coefficient, rate)
    factor, growth = field(coefficient), field(rate)
    if growth and all(part.is_polynomial_in(x) for part in (factor, growth)):
        return _by_parts(factor, core, growth, x, inside)
    poles = [f for f, _ in (growth.denominator * factor.denominator).factors()[1] if f.mentions(x)]
    (base, *others) = poles or [field(x)]
    if others or base.degree(x) != 1 or (growth * base).mentions(x):
        return _by_reduction(factor, core, growth, x, inside)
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
    return balanced_sum(parts)


def _by_reduction(
    factor: Ratio, core: Term, growth: Ratio, x: Term, inside: Context
) -> Term | None:
    """Hermite's method: a rational multiple of the core, plus logarithms and arctangents."""
    field, below = factor.field, factor.denominator
    count = factor.numerator.degree(x) + below.degree(x) + 2
    if count > _MOST_UNKNOWNS:
        return None
    known = list(_of_root(core, growth, x, inside) if growth else _of_fractions(below, x, inside))
    unit = growth.denominator / below
    basis = [unit * field(x) ** place for place in range(count)]
    parts = [y.derivative(x) + y * growth for y in basis] + [part for part, _ in known]
    weights = combination_of(parts, factor, x)
    if weights is None:
        return None
    rational = sum((w * y for w, y in zip(weights, basis, strict=False)), field(0))
    rest = (
        w.term() * primitive for w, (_, primitive) in zip(weights[count:], known, strict=True) if w
    )
    return sum(rest, rational.term() * core)


def _of_fractions(denominator: Ratio, x: Term, inside: Context) -> Iterator[tuple[Ratio, Term]]:
    """q'/q and 1/q, each with its antiderivative, for the factors q of a denominator."""
    for q, _ in denominator.factors()[1]:
        slope = q.derivative(x)
        if slope:
            yield slope / q, log(abs(q.term()))
        if q.degree(x) == 2:
            rise, discriminant = slope.term(), (slope**2 - q * slope.derivative(x) * 2).term()
            if inside.holds(discriminant < 0):
                yield q**-1, 2 * atan(rise / sqrt(-discriminant)) / sqrt(-discriminant)
            elif inside.holds(discriminant > 0):
                root = sqrt(discriminant)
                yield q**-1, log(abs((rise - root) / (rise + root))) / root


def _of_root(core: Term, growth: Ratio, x: Term, inside: Context) -> Iterator[tuple[Ratio, Term]]:
    """For a core that is a constant times an odd power of sqrt(q), with q quadratic: the factor
    that makes it a multiple of 1/sqrt(q), and the antiderivative of that."""
    q = growth.denominator if inside.holds(growth.denominator.term() > 0) else -growth.denominator
    power = (growth * q / q.derivative(x)).number if q.degree(x) == 2 else None
    if power is None or power.denominator != 2:
        return
    root, rise, leading = sqrt(q.term()), q.derivative(x).term(), q.coefficient(x, 2).term()
    scale = guessed_normal(core / root ** int(2 * power), inside)
    part, size = q ** -int(power + Fraction(1, 2)), sqrt(abs(leading))
    if inside.holds(leading < 0):
        yield part, -scale * atan(rise / (2 * size * root)) / size
    else:
        yield part, scale * log(abs(rise + 2 * size * root)) / size
