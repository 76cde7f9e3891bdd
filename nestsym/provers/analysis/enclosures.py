"""Rigorous numerical bounds on series and integrals that have no parameters."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import INTEGRAL, INTEGRAL_FROM
from nestsym.kernel.language.limits import SERIES
from nestsym.kernel.language.logic import And, Eq, between
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, symbol
from nestsym.kernel.values import Unknown
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.estimates import ball, bounds, is_computable, rational_ends
from nestsym.provers.analysis.integral_errors import integral_error, unbounded_error
from nestsym.provers.analysis.series_errors import long_sum_error, series_error
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, right, use


class Level(NamedTuple):
    """How many terms of a series are added, and into how many pieces an interval is cut."""

    terms: int
    pieces: int
    bits: int


_LEVELS = (Level(30, 64, 256), Level(400, 1_000, 2_048), Level(5_000, 8_000, 256))


def by_enclosures(goal: Term, unknowns: list[Term], context: Context) -> Theorem:
    """A closed formula, from ever narrower bounds on the series and integrals in it."""
    unknowns = [
        term for term in unknowns if term.op not in (SUM, PRODUCT) or not is_computable(term)
    ]
    if goal.free or any(term.op not in _ERRORS for term in unknowns):
        raise ProofFailed("there is no numerical bound for this")
    names = {symbol(f"‹{place}"): term for place, term in enumerate(unknowns)}
    general = right(rules.rewrite(goal, *(rules.assume(Eq(term, x)) for x, term in names.items())))
    for level in _LEVELS:
        bits = level.bits if all(term.op is SERIES for term in unknowns) else _LEVELS[0].bits
        errors = (
            _ERRORS[term.op](
                term, level.terms if term.op in (SUM, SERIES) else level.pieces, context
            )
            for term in unknowns
        )
        known = [_between_numbers(error, bits) for error in errors]
        box = {
            x: (k.formula.args[0].args[0].value, k.formula.args[1].args[1].value)
            for x, k in zip(names, known, strict=True)
        }
        with suppress(Unknown):
            return use(
                rules.instantiate(rules.compute(general, box, bits=(2 * bits,)), names), *known
            )
    raise ProofFailed("the numerical bounds are too wide")


def _between_numbers(error: Theorem, bits: int) -> Theorem:
    """From |value - estimate| <= radius to rational bounds on the value."""
    distance, radius = error.formula.args
    value, estimate = distance.args[0].args
    middle, size = bounds(estimate, bits), ball(radius)
    if middle is None or size is None:
        raise ProofFailed("an estimate cannot be computed")
    slack = max((rational_ends(size) or (0, 0))[1], middle[1] - middle[0], Fraction(1, 2**bits))
    low, high = middle[0] - slack, middle[1] + slack
    numbers = rules.compute(
        And(abs(estimate - (low + high) / 2) <= high - low, radius <= 2 * slack), bits=(bits + 32,)
    )
    return by_logic(between(low - 5 * slack, value, high + 5 * slack), error, numbers)


_ERRORS = {
    SERIES: series_error,
    SUM: long_sum_error,
    INTEGRAL: integral_error,
    INTEGRAL_FROM: unbounded_error,
}
