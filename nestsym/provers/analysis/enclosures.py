"""Rigorous numerical bounds on series and integrals that have no parameters."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import ceil as round_up
from typing import NamedTuple

from flint import arb

from nestsym.kernel import rules
from nestsym.kernel.canonical import collected
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.calculus import INTEGRAL
from nestsym.kernel.language.limits import SERIES
from nestsym.kernel.language.logic import FORALL, And, Eq, between
from nestsym.kernel.language.numbers import POW, Max, Min, ceil, cos, floor, sin
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    REAL,
    KernelError,
    Term,
    as_term,
    substitute,
    subterms,
    symbol,
)
from nestsym.kernel.values import Unknown
from nestsym.provers.analysis.context import Context, Split
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.analysis.estimates import ball, bounds, ends, is_computable
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.series import alternates
from nestsym.provers.analysis.steps import by_logic, for_all, joined, right, use
from nestsym.provers.analysis.sums import restarted
from nestsym.provers.analysis.sums_and_integrals import integral_error
from nestsym.provers.core import ProofFailed


class Level(NamedTuple):
    """How many terms of a series are added, and into how many pieces an interval is cut."""

    terms: int
    pieces: int
    bits: int


_LEVELS = (Level(30, 64, 256), Level(400, 2_000, 2_048), Level(5_000, 20_000, 256))
_BOXES = 32
_GEOMETRIC_FALL = Fraction(1, 8)


def by_enclosures(goal: Term, unknowns: list[Term], context: Context) -> Theorem:
    """A closed formula, from ever narrower bounds on the series and integrals in it."""
    unknowns = [
        term for term in unknowns if term.op not in (SUM, PRODUCT) or not is_computable(term)
    ]
    if goal.free or any(term.op not in _ERRORS for term in unknowns):
        raise ProofFailed("there is no numerical bound for this")
    names = {symbol(f"§{context.depth + place}"): term for place, term in enumerate(unknowns)}
    general = right(rules.rewrite(goal, *(rules.assume(Eq(term, x)) for x, term in names.items())))
    for level in _LEVELS:
        bits = level.bits
        errors = (_ERRORS[term.op](term, level, context) for term in unknowns)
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
    slack = max((ends(size) or (0, 0))[1], middle[1] - middle[0], Fraction(1, 2**bits))
    low, high = middle[0] - slack, middle[1] + slack
    numbers = rules.compute(
        And(abs(estimate - (low + high) / 2) <= high - low, radius <= 2 * slack), bits=(bits + 32,)
    )
    return by_logic(between(low - 5 * slack, value, high + 5 * slack), error, numbers)


def _majorant(term: Term) -> Term:
    """A smooth term that may bound this one in size."""
    nodes = list(subterms(term, under_binders=False))
    waves = [n for n in nodes if n.op in (sin, cos) or (n.op is POW and n.args[0] is as_term(-1))]
    steps = [Eq(node, abs(node.args[0]) + 1) for node in nodes if node.op in (floor, ceil)]
    equations = (*(Eq(wave, 1) for wave in waves if wave.free), *steps)
    return abs(right(rules.rewrite(term, *map(rules.assume, equations))))


def _fall(size: Term, k: Term, start: int) -> Fraction | None:
    """By what share a term falls from `start` to the next index."""
    here, following = (ball(substitute(size, {k: index})) for index in (start, start + 1))
    found = (
        None if here is None or following is None or not here > 0 else ends(1 - following / here)
    )
    return found[0] if found and found[0] > 0 else None


def _tail_bounds(function: Term, k: Term, start: int) -> Iterator[Term]:
    """Terms that may fall by at least the size of each term of the series."""
    size = _majorant(function(k))
    if fall := _fall(size, k, start):
        if fall <= _GEOMETRIC_FALL and fall * start > 1:
            yield round_up(2 / (fall * start - 1)) * k * size
        yield round_up(4 / fall) * size


def _slow_series_error(series: Term, start: int, context: Context) -> Theorem:
    function, low = series.args
    rest = integral_error(SERIES(function, start), 3, context)
    values = {"f": function, "N": low, "M": as_term(start), "a": SERIES(function, start)}
    whole = use("series_restarted", rest, context.demand, **values)
    return _with_head(series, SUM(function, low, start - 1), rest.formula.args[1], rest, whole)


def _long_sum_error(total: Term, level: Level, context: Context) -> Theorem:
    function, low, high = total.args
    start = collected(low + level.terms)
    rest = integral_error(SUM(function, start, high), 3, context)
    whole = restarted(total, start, context)
    return _with_head(total, SUM(function, low, start - 1), rest.formula, rest, whole)


def _with_head(total: Term, head: Term, error: Term, *premises: Theorem) -> Theorem:
    distance, radius = error.args
    return by_logic(abs(total - (head + distance.args[0].args[1])) <= radius, *premises)


def _series_error(series: Term, level: Level, context: Context) -> Theorem:
    function, low = series.args
    k, first = context.variable(INT), bounds(low)
    if first is None:
        raise ProofFailed("the start of the series cannot be computed")
    start = max(int(first[0]), 0) + level.terms
    values = {"f": function, "N": low, "M": as_term(start)}
    later = context.fixing(k, k >= start)
    if (_fall(_majorant(function(k)), k, start) or 1) <= _GEOMETRIC_FALL:
        with suppress(ProofFailed, Split, KernelError):
            return _slow_series_error(series, start, context)
    for bound in _tail_bounds(function, k, start):
        with suppress(ProofFailed, Split):
            falls = _nonnegative(bound - LAMBDA(k, bound)(k + 1) - abs(function(k)), later)
            each = by_logic(
                And(abs(function(k)) <= bound - LAMBDA(k, bound)(k + 1), bound >= 0),
                falls,
                later.prove(bound >= 0),
            )
            law = use(
                "series_dominated_tail",
                for_all(k, each, k >= start),
                context.demand,
                g=LAMBDA(k, bound),
                **values,
            )
            return rules.conclude(law.formula.args[1], law)

    def hypothesis(goal: Term) -> Theorem:
        if goal.op is FORALL:
            return for_all(k, alternates(goal.args[0](k).args[1], later), k >= start)
        return context.analysis.prove(goal, context)

    law = use("series_alternating_tail", hypothesis, **values)
    return rules.conclude(law.formula.args[1], law)


def _nonnegative(term: Term, context: Context) -> Theorem:
    equation = normal(term, context)
    return by_logic(term >= 0, equation, context.prove(right(equation) >= 0))


def _integral_error(integral: Term, level: Level, context: Context) -> Theorem:
    function, low, high = integral.args
    x = context.variable(REAL)
    first = differentiate(function(x), x)
    second = differentiate(first.slope, x)
    corners = [corner for end in (low, high) for corner in bounds(end) or ()]
    if len(corners) < 4:
        raise ProofFailed("the ends of the interval cannot be computed")
    left, width = min(corners), max(corners) - min(corners)
    boxes = list(pairwise(left + width * Fraction(place, _BOXES) for place in range(_BOXES + 1)))
    bend = 2 * max(_largest(second.slope, x, box) for box in boxes) + 1
    smooth = And(first.condition, second.condition, abs(second.slope) <= bend)
    covered = [rules.compute(smooth, {x: box}) for box in boxes]
    inside = between(Min(low, high), x, Max(low, high))
    hull = rules.compute(And(*(between(left, end, left + width) for end in (low, high))))
    known = rules.modus_ponens(by_logic(inside >> smooth, hull, *covered), rules.assume(inside))
    bends = joined(
        use(first.theorem, known),
        use(second.theorem, known),
        rules.conclude(abs(second.slope) <= bend, known),
    )
    values = {
        "f": function,
        "g": LAMBDA(x, first.slope),
        "h": LAMBDA(x, second.slope),
        "a": low,
        "b": high,
    }
    return use(
        "integral_midpoint",
        for_all(x, bends, inside),
        context.demand,
        c=bend,
        n=level.pieces,
        **values,
    )


def _largest(term: Term, x: Term, box: tuple[Fraction, Fraction]) -> int:
    low, high = (arb(corner.numerator) / corner.denominator for corner in box)
    found = ends(abs(arb(Evaluation().value(term, {x: low.union(high)}))))
    if found is None:
        raise ProofFailed("the integrand bends too sharply")
    return round_up(found[1])


_ERRORS = {SERIES: _series_error, SUM: _long_sum_error, INTEGRAL: _integral_error}
