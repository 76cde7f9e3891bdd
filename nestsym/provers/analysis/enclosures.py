"""Rigorous numerical bounds on series and integrals that have no parameters."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import INTEGRAL, INTEGRAL_FROM
from nestsym.kernel.language.limits import SERIES
from nestsym.kernel.language.logic import And, between
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, symbol
from nestsym.kernel.values import Unknown
from nestsym.provers.analysis.algebra import guessed_rewrite
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.estimates import bounds, is_computable
from nestsym.provers.analysis.integral_errors import integral_error, unbounded_error
from nestsym.provers.analysis.series_errors import long_sum_error, series_error
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, use


class Level(NamedTuple):
    """How many terms of a series are added, and into how many pieces an interval is cut."""

    terms: int
    pieces: int
    bits: int


# Many bits pay only for a series that converges fast, and such a one never needs the last level.
_LEVELS = (Level(30, 64, 256), Level(400, 1_000, 2_048), Level(5_000, 8_000, 256))


def by_enclosures(goal: Term, unknowns: list[Term], context: Context) -> Theorem:
    """A closed formula, from ever narrower bounds on the series and integrals in it."""
    hard = [term for term in unknowns if term.op not in (SUM, PRODUCT) or not is_computable(term)]
    if goal.free or any(term.op not in _ERRORS for term in hard):
        raise ProofFailed("there is no numerical bound for this")
    names = {symbol(f"‹{place}"): term for place, term in enumerate(hard)}
    general = guessed_rewrite(goal, {term: x for x, term in names.items()})
    for level in _LEVELS:
        bits = level.bits if all(term.op is SERIES for term in hard) else _LEVELS[0].bits
        box, known = {}, []
        for x, term in names.items():
            count = level.terms if term.op in (SUM, SERIES) else level.pieces
            box[x], between_them = _enclosure(_ERRORS[term.op](term, count, context), bits)
            known.append(between_them)
        with suppress(Unknown):
            on_box = rules.compute(general, box, bits=(2 * bits,))
            return use(rules.instantiate(on_box, names), *known)
    raise ProofFailed("the numerical bounds are too wide")


def _enclosure(error: Theorem, bits: int) -> tuple[tuple[Fraction, Fraction], Theorem]:
    """From |value - estimate| <= radius to rational bounds on the value, and their proof."""
    distance, radius = error.formula.args
    value, estimate = distance.args[0].args
    middle, size = bounds(estimate, bits), bounds(radius)
    if middle is None or size is None:
        raise ProofFailed("an estimate cannot be computed")
    slack = max(size[1], middle[1] - middle[0], Fraction(1, 2**bits))
    centre = (middle[0] + middle[1]) / 2
    # Twice the slack in each leaves room for the kernel's own rounding.
    close = And(abs(estimate - centre) <= 2 * slack, radius <= 2 * slack)
    low, high = centre - 4 * slack, centre + 4 * slack
    numbers = rules.compute(close, bits=(bits + 32,))
    return (low, high), by_logic(between(low, value, high), error, numbers)


_ERRORS = {
    SERIES: series_error,
    SUM: long_sum_error,
    INTEGRAL: integral_error,
    INTEGRAL_FROM: unbounded_error,
}
