"""Where a term changes its branch: absolute values, extremes, and roots of squares."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from nestsym.kernel.language.logic import If, Not
from nestsym.kernel.language.numbers import ABS, MAX, MIN, cos, pi, sin
from nestsym.kernel.terms import INT, Term, substitute, subterms
from nestsym.provers.analysis.algebra import power, product, ratio_of
from nestsym.provers.analysis.estimates import bounds

_HALF_TURNS = 8


def square_forms(term: Term) -> Iterator[tuple[Fraction, Term]]:
    """Positive numbers c and terms w for which the term seems to be c w^2."""
    content, factors = ratio_of(term).factors()
    if factors and content > 0 and all(count % 2 == 0 for _, count in factors):
        yield content, product(power(factor.term(), count // 2) for factor, count in factors)
    angles = [atom.args[0] for atom in ratio_of(term).atoms if atom.op in (sin, cos) and atom.free]
    anywhere = {x: 3 if x.sort is INT else Fraction(3, 7) for x in term.free}
    for root in (wave(u) for angle in angles for u in (angle, angle / 2) for wave in (sin, cos)):
        if found := bounds(substitute(term / root**2, anywhere)):
            guess = found[0].limit_denominator(64)
            if guess > 0 and found[0] <= guess <= found[1]:
                yield guess, root


def kinks(term: Term, x: Term) -> list[Term]:
    """Terms at whose zeros this one changes its branch as x varies."""
    nodes = (node for node in subterms(term, under_binders=False) if x in node.free)
    tests = (branches(node)[0][0] for node in nodes if node.op in (ABS, MAX, MIN))
    return [test.args[0] - test.args[1] for test in tests]


def zeros_of(term: Term, x: Term, start: Term) -> Iterator[Term]:
    """The values of x at which a linear factor is zero; for a wave, the few nearest to `start`."""
    for factor, _ in ratio_of(term, x).factors()[1]:
        wave = factor.term()
        line = ratio_of(wave.args[0], x, pi) if wave.op in (sin, cos) else factor
        if (zero := line.root(x)) is None:
            continue
        if wave.op not in (sin, cos):
            yield zero.term()
        elif turns := bounds(substitute(wave.args[0] / pi, {x: start})):
            for count in range(ceil(turns[0]) - _HALF_TURNS, ceil(turns[0]) + _HALF_TURNS):
                angle = line.field(pi) * (count + Fraction(wave.op is cos, 2))
                yield (zero + angle / line.derivative(x)).term()


def branches(node: Term) -> list[tuple[Term, Term]]:
    """The two values of an absolute value, an extreme or a choice, each with its condition."""
    if node.op is If:
        return [(node.args[0], node.args[1]), (Not(node.args[0]), node.args[2])]
    first, second = (node.args[0], -node.args[0]) if node.op is ABS else node.args
    larger, smaller = (second, first) if node.op is MIN else (first, second)
    return [(first >= second, larger), (first <= second, smaller)]
