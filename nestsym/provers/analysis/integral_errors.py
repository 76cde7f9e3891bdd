"""Estimates of integrals that have no parameters, each with a bound on its error."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import ceil as round_up

from flint import arb

from nestsym.kernel import rules
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.calculus import INTEGRAL, integrable
from nestsym.kernel.language.logic import And, Ge, between
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, REAL, Term, TermLike, as_term, substitute, symbol
from nestsym.kernel.values import Unknown
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.analysis.equalities import at_most
from nestsym.provers.analysis.estimates import bounds, majorant, rational_ends
from nestsym.provers.analysis.inequalities import weakly_between
from nestsym.provers.analysis.integrals import integral_equation
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum
from nestsym.provers.steps import by_arithmetic, by_logic, for_all, joined, right, use
from nestsym.rationals import as_fmpq

a, b, c, d = map(symbol, "abcd")
_TRIANGLE = And(abs(a) <= c, abs(b) <= d) >> (abs(a + b) <= c + d)

_BOXES = 32
# Powers of the distance to an end that may bound an integrand there.
_END_POWERS = (Fraction(0), Fraction(1, 2), Fraction(3, 4))
_TAIL_POWERS = (Fraction(6), Fraction(3), Fraction(2), Fraction(5, 4))
_MOST_HALVINGS = 24


def integral_error(integral: Term, pieces: int, context: Context) -> Theorem:
    """|integral - estimate| <= radius, by the midpoint rule on about this many pieces."""
    function, low, high = integral.args
    with suppress(Unknown):
        return _error_in(_by_midpoints(integral, pieces, context))
    # An end is singular: the pieces shrink towards it, and the last is only bounded.
    middle, depth = (low + high) / 2, min(2 * pieces.bit_length(), _MOST_HALVINGS)
    parts: list[Theorem] = []
    for end, law in ((low, "integral_dominated_start"), (high, "integral_dominated_end")):
        try:
            half = [_by_midpoints(_over(function, end, middle, end is low), pieces, context)]
        except Unknown:
            cuts = [end + (middle - end) / 2**count for count in range(depth + 1)]
            half = [_near_end(_over(function, end, cuts[-1], end is low), end, law, context)]
            for near, far in pairwise(reversed(cuts)):
                half.append(
                    _by_midpoints(_over(function, near, far, end is low), pieces // 8, context)
                )
        parts += half if end is low else reversed(half)
    return _error_in(_added(parts, integral))


def unbounded_error(integral: Term, pieces: int, context: Context) -> Theorem:
    function, low = integral.args
    cuts = _doublings(function, low, pieces)
    first = INTEGRAL(function, low, cuts[0])
    exists = context.establish(integrable(*first.args))
    parts = [joined(exists, integral_error(first, pieces, context))]
    parts += [
        _by_midpoints(INTEGRAL(function, *ends), pieces // 4, context) for ends in pairwise(cuts)
    ]
    finite = _added(parts, INTEGRAL(function, low, cuts[-1]))
    x = context.variable(REAL)
    powers = ((p, x**p, [cuts[-1] * 4**count for count in range(3)]) for p in _TAIL_POWERS)
    values, small = _dominated(function, powers, x >= cuts[-1], context)
    tail = use(
        "integral_dominated_tail", finite, small, context.demand, a=low, b=cuts[-1], **values
    )
    estimate, radius = _estimate(_error_in(finite).formula)
    return by_logic(abs(integral - estimate) <= radius + right(tail), finite, tail)


def _doublings(function: Term, low: Term, pieces: int) -> list[Term]:
    """Cuts beyond `low`, until what is left seems below the error of the midpoint rule."""
    cuts = [as_term(max(round_up((bounds(low) or (0, 0))[1]), 0) + 1)]
    for _ in range(2 * pieces.bit_length()):
        left_over = bounds(abs(function(cuts[-1])) * cuts[-1] * pieces**2)
        if len(cuts) > 2 and left_over is not None and left_over[1] < 1:
            break
        cuts.append(as_term(2 * cuts[-1].value))
    return cuts


def _over(function: Term, first: Term, second: Term, in_order: bool) -> Term:
    return INTEGRAL(function, *((first, second) if in_order else (second, first)))


def _error_in(part: Theorem) -> Theorem:
    """Each part says that an integral exists, and then how well it is estimated."""
    return rules.conclude(part.formula.args[1], part)


def _estimate(error: Term) -> tuple[Term, Term]:
    return error.args[0].args[0].args[1], error.args[1]


def _added(parts: Sequence[Theorem], whole: Term) -> Theorem:
    function, low, _ = whole.args
    has = rules.conclude(parts[0].formula.args[0], parts[0])
    for part in parts[1:]:
        _, cut, high, value = part.formula.args[0].args
        values = {"a": low, "c": cut, "b": high, "u": has.formula.args[3], "v": value}
        has = use("integral_adjacent", has, part, f=function, **values)
    equation = integral_equation(has)
    total = _error_in(parts[0])
    for error in map(_error_in, parts[1:]):
        (first, r), (second, s) = ((e.formula.args[0].args[0], right(e)) for e in (total, error))
        total = use(_TRIANGLE, total, error, a=first, b=second, c=r, d=s)
    estimate = balanced_sum([_estimate(part.formula.args[1])[0] for part in parts])
    return by_logic(
        And(integrable(*whole.args), abs(whole - estimate) <= right(total)), has, equation, total
    )


def _dominated(
    function: Term,
    powers: Iterable[tuple[Fraction, Term, list[Term]]],
    where: Term,
    context: Context,
) -> tuple[dict[str, TermLike], Theorem]:
    """That the integrand is smooth, and bounded once multiplied by one of the weights.

    Each power comes with its weight, and with points at which to guess the bound.
    """
    x = context.variable(REAL)
    inside, smooth = context.fixing(x, where), differentiate(function(x), x)
    # Towards infinity a wave is best bounded by 1; near a finite end it may be what keeps f small.
    larger = majorant(function(x)) if where.op is Ge else abs(function(x))
    for power, weight, points in powers:
        size = larger * weight
        seen = [bounds(substitute(size, {x: point}), bits=256) for point in points]
        if seen[0] is None or any(found and found[0] > 2 * seen[0][1] for found in seen):
            continue  # It still grows.
        bound = _rounded_up(3 * seen[0][1])
        with suppress(ProofFailed):
            steps = (
                at_most(abs(function(x)), larger, inside),
                at_most(size, as_term(bound), inside),
            )
            small = by_arithmetic(
                abs(function(x)) * weight <= bound, *steps, inside.prove(weight >= 0)
            )
            both = joined(smooth.given(inside.prove), small)
            values: dict[str, TermLike] = {
                "f": function,
                "g": LAMBDA(x, smooth.slope),
                "p": power,
                "c": bound,
            }
            return values, for_all(x, both, where)
    raise ProofFailed("no power was found to bound the integrand")


def _near_end(integral: Term, end: Term, law: str, context: Context) -> Theorem:
    function, low, high = integral.args
    x = context.variable(REAL)
    points = [end + (low + high - 2 * end) / 2**count for count in (0, 4, 40)]
    powers = ((p, abs(x - end) ** p, points) for p in _END_POWERS)
    values, small = _dominated(function, powers, And(low < x, x < high), context)
    known = use(law, small, context.demand, a=low, b=high, **values)
    exists, error = known.formula.args
    return by_logic(And(exists, abs(integral - 0) <= error.args[1]), known)


def _by_midpoints(integral: Term, pieces: int, context: Context) -> Theorem:
    function, low, high = integral.args
    x = context.variable(REAL)
    first = differentiate(function(x), x)
    second = differentiate(first.slope, x)
    corners = [corner for end in (low, high) for corner in bounds(end) or ()]
    if len(corners) < 4:
        raise ProofFailed("the ends of the interval cannot be computed")
    left, width = min(corners), max(corners) - min(corners)
    # Exponentials blur on a wide box.
    count = min(max(_BOXES, round_up(4 * width)), 8 * _BOXES)
    boxes = list(pairwise(left + width * Fraction(place, count) for place in range(count + 1)))
    bend = _rounded_up(2 * max(_largest(second.slope, x, box) for box in boxes))
    smooth = And(first.condition, second.condition, abs(second.slope) <= bend)
    covered = [rules.compute(smooth, {x: box}) for box in boxes]
    inside = weakly_between(low, x, high)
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
    error = use(
        "integral_midpoint", for_all(x, bends, inside), context.demand, c=bend, n=pieces, **values
    )
    return joined(
        use("integral_exists", for_all(x, use(first.theorem, known), inside), **values), error
    )


def _largest(term: Term, x: Term, box: tuple[Fraction, Fraction]) -> Fraction:
    low, high = (arb(as_fmpq(corner)) for corner in box)
    found = rational_ends(abs(arb(Evaluation().value(term, {x: low.union(high)}))))
    if found is None:
        raise ProofFailed("the integrand bends too sharply")
    return found[1]


def _rounded_up(size: Fraction) -> Fraction:
    return Fraction(round_up(size * 2**64) + 1, 2**64)
