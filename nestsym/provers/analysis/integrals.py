"""Integrals: by a checked antiderivative, piece by piece, or by a classical value."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.citations.integrals import bell
from nestsym.kernel.language.calculus import INTEGRAL
from nestsym.kernel.language.logic import Eq, Not
from nestsym.kernel.language.numbers import cos, sqrt, tan
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, as_term, subterms
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.antiderivatives import logarithmic_slope, without_known_abs
from nestsym.provers.analysis.branches import kinks, zeros_of
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.inequalities import weakly_between
from nestsym.provers.analysis.limits import deny_tends
from nestsym.provers.analysis.neighbourhoods import slope_of
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.signs import sign_of
from nestsym.provers.analysis.spans import Span
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import vanishes
from nestsym.provers.steps import by_logic, flipped, for_all, use

# An integrand that grows no faster than distance^-p at an end is integrable, for any p < 1.
_MILD_POWER = Fraction(9, 10)


def integral_equation(has: Theorem) -> Theorem:
    return use("integral_value", has, **dict(zip("fabu", has.formula.args, strict=True)))


@remembered
def has_integral(integral: Term, context: Context) -> Theorem:
    """A HAS_INTEGRAL theorem. If no value is found, it says only that the integral exists."""
    function, low, high = integral.args
    if empty := context.holds(Eq(low, high)):
        return use("integral_empty", empty, f=function, a=low, b=high)
    if context.holds(high <= low):
        turned = has_integral(INTEGRAL(function, high, low), context)
        return use("integral_reversed", turned, f=function, a=low, b=high, u=value_in(turned))
    context.demand(low <= high)
    span = Span(integral, context)
    for method in (_without_branches, _beta, _by_antiderivative):
        with suppress(ProofFailed):
            return method(span)
    return _exists(span)


def integral_value(integral: Term, context: Context) -> Theorem:
    if rules.alike(integral, bell(integral.args[2])) and not vanishes(integral.args[2]):
        raise ProofFailed("the Gaussian integral from 0 is what others are reduced to")
    return integral_equation(has_integral(integral, context))


def scaled_from(span: Span, factor: Term, other: Term, known: Theorem | None = None) -> Theorem:
    """From the integral of the lambda `other`, of which the integrand is a multiple."""
    x = span.x
    agree = span.between_ends(
        lambda inside: same(span.function(x), factor * other(x), inside), closed=False
    )
    known = known or has_integral(INTEGRAL(other, span.low, span.high), span.context)
    return use("integral_scaled", agree, known, g=other, c=factor, u=value_in(known), **span.values)


def _without_branches(span: Span) -> Theorem:
    x, body = span.x, span.function(span.x)
    plain = guessed_normal(body, span.open)
    changes = kinks(plain, x)
    # The root of a square hides a branch, and has gone from the normal form.
    if not (changes or kinks(body, x) or _count_roots(body) > _count_roots(plain)):
        raise ProofFailed("the integrand has no branches")
    if changes:
        with suppress(ProofFailed):
            return _in_pieces(span, changes)
        for kink in changes:
            try:
                span.open.own.append(sign_of(kink, span.open)[1])
            except Split as split:
                raise ProofFailed("the integrand changes its branch") from split
        plain = without_known_abs(plain, span.open)
    return scaled_from(span, as_term(1), LAMBDA(x, plain))


def _count_roots(term: Term) -> int:
    return sum(node.op is sqrt and bool(node.free) for node in subterms(term))


def _in_pieces(span: Span, changes: list[Term]) -> Theorem:
    context, function, low, high = span.context, span.function, span.low, span.high
    for point in (zero for kink in changes for zero in zeros_of(kink, span.x, low)):
        outside = (Eq(ratio_of(point - end).term(), 0) for end in (low, high))
        if not any(map(context.holds, (*outside, point <= low, point >= high))):
            # A point that may lie outside raises the cases that tell.
            for side in (low < point, point < high):
                context.demand(side)
            first, second = (
                has_integral(INTEGRAL(function, *ends), context)
                for ends in ((low, point), (point, high))
            )
            values = {"c": point, "u": value_in(first), "v": value_in(second)}
            return use("integral_adjacent", first, second, **values, **span.values)
    raise ProofFailed("no point was found at which to cut the interval")


def _beta(span: Span) -> Theorem:
    """For a multiple of x^m (1 - x)^n, whose logarithmic slope is (m - (m + n) x)/(x (1 - x))."""
    x, body = span.x, span.function(span.x)
    is_unit = span.low is as_term(0) and span.high is as_term(1)
    rate = logarithmic_slope(body, x, span.open) if is_unit else None
    line = None if rate is None else ratio_of(rate * x * (1 - x), x)
    if line is None or not line.is_polynomial_in(x) or line.degree(x) > 1:
        raise ProofFailed("this is not a beta integral")
    m, n = line.coefficient(x, 0).term(), (-line.coefficient(x, 0) - line.coefficient(x, 1)).term()
    if m.sort is not INT or n.sort is not INT or not (m + n).free:
        raise ProofFailed("this is not a beta integral")
    known = use("beta_integral", span.context.demand, m=m, n=n)
    other = known.formula.args[0]
    return scaled_from(span, guessed_normal(body / other(x), span.open), other, known)


def _by_antiderivative(span: Span) -> Theorem:
    primitive = span.primitive()
    check = partial(span.checked_slope, primitive)
    values = {"F": LAMBDA(span.x, primitive), **span.values}
    with suppress(ProofFailed):
        return use("integral_by_antiderivative", span.between_ends(check, closed=True), **values)
    try:
        inside = span.on_open(check)
    except ProofFailed:
        # A tangent makes an antiderivative jump, even where the integrand is smooth.
        poles = [cos(node.args[0]) for node in subterms(primitive) if node.op is tan]
        return _in_pieces(span, poles)
    first, last = span.limits_at_ends(values["F"])
    values |= {"u": value_in(first), "v": value_in(last)}
    return use("integral_improper", inside, first, last, span.context.demand, **values)


def _exists_in_either_order(integral: Term, context: Context) -> Theorem:
    function, low, high = integral.args
    x = context.variable(REAL)
    inside = weakly_between(low, x, high)
    smooth = slope_of(function(x), x, context.fixing(x, inside))
    values = {"f": function, "g": LAMBDA(x, value_in(smooth)), "a": low, "b": high}
    return use("integral_exists", for_all(x, smooth, inside), **values)


def _exists(span: Span) -> Theorem:
    x = span.x
    with suppress(ProofFailed, Split):
        return _exists_in_either_order(INTEGRAL(span.function, span.low, span.high), span.context)
    inside = span.on_open(partial(slope_of, span.function(x), x))
    first, last = span.limits_at_ends(span.function, _MILD_POWER)
    rate = LAMBDA(x, inside.formula.args[0](x).args[1].args[2])
    values = {"g": rate, "p": as_term(_MILD_POWER), "u": value_in(first), "v": value_in(last)}
    return use(
        "integral_exists_improper",
        inside,
        first,
        last,
        span.context.demand,
        **values,
        **span.values,
    )


def prove_integral(goal: Term, context: Context) -> Theorem:
    *ends, value = goal.args
    integral = INTEGRAL(*ends)
    if not rules.alike(value, integral):
        found = has_integral(integral, context)
        return with_value(found, context.establish(Eq(value_in(found), value)))
    with suppress(ProofFailed, Split):
        return _exists_in_either_order(integral, context)
    found = has_integral(integral, context)
    return with_value(found, flipped(integral_equation(found)))


def deny_integral(formula: Term, context: Context) -> Theorem:
    """An antiderivative has no limit at one of the ends."""
    *ends, value = formula.args
    span = Span(INTEGRAL(*ends), context)
    primitive = span.primitive()
    inside = span.on_open(partial(span.checked_slope, primitive))
    law = use(
        "integral_needs_limits",
        inside,
        context.demand,
        F=LAMBDA(span.x, primitive),
        u=value,
        **span.values,
    )
    for limit in law.formula.args[1].args:
        with suppress(ProofFailed):
            return by_logic(Not(formula), law, deny_tends(limit, context))
    raise ProofFailed("the integral was not shown to diverge")
