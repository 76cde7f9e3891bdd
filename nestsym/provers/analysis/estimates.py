"""Numerical values of closed terms: guesses to steer by, and bounds that the kernel confirms."""

from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx

from nestsym.kernel import rules
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import FORALL, between
from nestsym.kernel.language.numbers import POW, ceil, cos, floor, sin
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term, TermLike, as_term, subterms
from nestsym.provers.analysis.algebra import guessed_rewrite

_LONGEST_RANGE = 60_000
_LARGEST_BITS = 4096


def is_computable(term: Term) -> bool:
    """Whether a term is closed, and has no range that is too long to go through."""
    return not term.free and all(map(_is_short, subterms(term, under_binders=False)))


def _is_short(node: Term) -> bool:
    if node.op in (SUM, PRODUCT):
        length = ball(node.args[2] - node.args[1])
        return length is not None and bool(length < _LONGEST_RANGE)
    if node.op is FORALL:
        with suppress(KernelError):
            lows, highs = Evaluation().bounds(node, {})
            return bool(lows and highs) and min(highs) - max(lows) < _LONGEST_RANGE
    return node.op is not FORALL


def ball(term: Term, bits: int = 64) -> arb | None:
    try:
        with ctx.workprec(bits):
            return arb(Evaluation().value(term, {}))
    except KernelError:
        return None


def rational_ends(value: arb) -> tuple[Fraction, Fraction] | None:
    """Rational ends of a ball, unless it is huge. What is tiny is rounded outwards."""
    if not abs(value) < arb(2) ** _LARGEST_BITS:
        return None
    middle, radius = (_rational(part) for part in (value.mid(), value.rad()))
    if not radius and not (value.is_exact() and (middle or value.is_zero())):
        radius = Fraction(1, 2 ** (_LARGEST_BITS - 1))
    return middle - radius, middle + radius


def _rational(exact: arb) -> Fraction:
    if abs(exact) < arb(2) ** -_LARGEST_BITS:
        return Fraction(0)
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def bounds(term: Term, bits: int = 64) -> tuple[Fraction, Fraction] | None:
    value = ball(term, bits) if is_computable(term) else None
    return None if value is None else rational_ends(value)


def enclosed(term: Term, bits: int = 32) -> Theorem | None:
    """That a closed term lies between two rational numbers."""
    found = bounds(term, bits)
    if found is None:
        return None
    margin = (found[1] - found[0]) / 2
    try:
        return rules.compute(between(found[0] - margin, term, found[1] + margin), bits=(2 * bits,))
    except KernelError:
        return None


def majorant(term: Term) -> Term:
    """A smooth term that may bound this one in size."""
    larger: dict[Term, TermLike] = {}
    for node in subterms(term, under_binders=False):
        if node.op in (floor, ceil):
            larger[node] = abs(node.args[0]) + 1
        elif node.op in (sin, cos) or (node.op is POW and node.args[0] is as_term(-1)):
            larger[node] = 1 if node.free else node
    return abs(guessed_rewrite(term, larger))
