"""Rigorous numerical bounds on series and integrals that have no parameters."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import ceil as round_up

from flint import arb

from nestsym.kernel import rules
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.calculus import INTEGRAL
from nestsym.kernel.language.limits import SERIES
from nestsym.kernel.language.logic import FORALL, And, Eq, between
from nestsym.kernel.language.numbers import POW, Max, Min, ceil, cos, floor, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, as_term, subterms, symbol
from nestsym.kernel.values import Unknown
from nestsym.provers.analysis.context import Context, Split
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.analysis.estimates import ball, bounds, ends
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.series import alternates
from nestsym.provers.analysis.steps import by_logic, for_all, joined, right, use
from nestsym.provers.core import ProofFailed

# Terms of a series, pieces of an interval and bits of precision, from quick to thorough.
_LEVELS = ((30, 64, 256), (400, 2_000, 2_048), (5_000, 20_000, 256))
_BOXES = 32


def by_enclosures(goal: Term, unknowns: list[Term], context: Context) -> Theorem:
    """A closed formula, from ever narrower bounds on the series and integrals in it."""
    if goal.free or any(term.op not in (SERIES, INTEGRAL) for term in unknowns):
        raise ProofFailed("there is no numerical bound for this")
    names = {symbol(f"§{context.depth + place}"): term for place, term in enumerate(unknowns)}
    general = right(rules.rewrite(goal, *(rules.assume(Eq(term, x)) for x, term in names.items())))
    for terms, pieces, bits in _LEVELS:
        errors = (
            _series_error(term, terms, context)
            if term.op is SERIES
            else _integral_error(term, pieces, context)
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


def _tail_bounds(function: Term, k: Term, start: int) -> Iterator[Term]:
    """Terms that may fall by at least the size of each term of the series."""
    size = LAMBDA(k, _majorant(function(k)))
    here, following = ball(size(start)), ball(size(start + 1))
    fall = (
        ends(1 - following / here)
        if here is not None and following is not None and here > 0
        else None
    )
    if fall is not None and fall[0] > Fraction(1, 8):
        yield round_up(2 / fall[0]) * size(k)
    if fall is not None and fall[0] * start > Fraction(21, 20):
        yield round_up(2 / (fall[0] * start - 1)) * k * size(k)
    if fall is not None and fall[0] > 0:
        yield round_up(4 / fall[0]) * size(k)


def _series_error(series: Term, count: int, context: Context) -> Theorem:
    function, low = series.args
    k, first = context.variable(INT), bounds(low)
    if first is None:
        raise ProofFailed("the start of the series cannot be computed")
    start = max(int(first[0]), 0) + count
    values = {"f": function, "N": low, "M": as_term(start)}
    later = context.fixing(k, k >= start)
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


def _integral_error(integral: Term, pieces: int, context: Context) -> Theorem:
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
        "integral_midpoint", for_all(x, bends, inside), context.demand, c=bend, n=pieces, **values
    )


def _largest(term: Term, x: Term, box: tuple[Fraction, Fraction]) -> int:
    low, high = (arb(corner.numerator) / corner.denominator for corner in box)
    found = ends(abs(arb(Evaluation().value(term, {x: low.union(high)}))))
    if found is None:
        raise ProofFailed("the integrand bends too sharply")
    return round_up(found[1])
