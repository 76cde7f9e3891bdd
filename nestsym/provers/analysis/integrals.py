"""Integrals: by a checked antiderivative, piece by piece, or by a classical value."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import ceil

from nestsym.kernel import rules
from nestsym.kernel.citations.integrals import bell
from nestsym.kernel.language.calculus import INTEGRAL, strictly_between
from nestsym.kernel.language.logic import And, Eq, Not, between
from nestsym.kernel.language.numbers import Max, Min, cos, pi, sin, sqrt, tan
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, as_term, substitute, subterms
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.antiderivatives import (
    logarithmic_slope,
    primitive_of,
    without_known_abs,
)
from nestsym.provers.analysis.branches import kinks
from nestsym.provers.analysis.context import Context, Split, remembered
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.estimates import bounds
from nestsym.provers.analysis.limits import deny_tends, tends
from nestsym.provers.analysis.neighbourhoods import slope_of
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.signs import sign_of
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import vanishes
from nestsym.provers.steps import by_logic, chained, flipped, for_all, right, use

_MOST_PIECES = 8
_MILD_POWER = Fraction(9, 10)


class Span:
    """The interval of an integral whose lower end is not above its upper end."""

    def __init__(self, integral: Term, context: Context) -> None:
        self.function, self.low, self.high = integral.args
        self.context, self.x = context, context.variable(REAL)
        self.values = {"f": self.function, "a": self.low, "b": self.high}
        self._inside = And(self.low < self.x, self.x < self.high)
        self.open = context.fixing(self.x, self._inside)

    def _throughout(self, where: Term, find: Callable[[Context], Theorem]) -> Theorem:
        try:
            return find(self.context.fixing(self.x, where))
        except Split as split:
            if self.x in split.free:
                raise ProofFailed("something is singular on the interval") from None
            raise

    def on_open(self, find: Callable[[Context], Theorem]) -> Theorem:
        return for_all(self.x, self._throughout(self._inside, find), self._inside)

    def between_ends(self, find: Callable[[Context], Theorem], closed: bool) -> Theorem:
        """In the form that does not say which end is the lower."""
        low, x, high = self.low, self.x, self.high
        plain = between(low, x, high) if closed else self._inside
        either = (
            between(Min(low, high), x, Max(low, high)) if closed else strictly_between(low, x, high)
        )
        known = self._throughout(plain, find)
        premises = (rules.discharge(known, plain), self.context.demand(low <= high))
        return for_all(x, by_logic(either >> known.formula, *premises))

    def ends(self, function: Term, power: Fraction | None = None) -> tuple[Theorem, Theorem]:
        t = self.x
        values = (function(self.low + 1 / t), function(self.high - 1 / t))
        first, last = (
            tends(LAMBDA(t, v if power is None else v / t**power), self.context) for v in values
        )
        return first, last


def _parts(has: Theorem) -> dict[str, Term]:
    return dict(zip("fabu", has.formula.args, strict=True))


def integral_equation(has: Theorem) -> Theorem:
    return use("integral_value", has, **_parts(has))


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
        raise ProofFailed("this integral is the standard one")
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
    if not kinks(body, x) and not kinks(plain, x) and not _hides_branches(body, plain):
        raise ProofFailed("the integrand has no branches")
    if changes := kinks(plain, x):
        with suppress(ProofFailed):
            return _in_pieces(span, changes)
        for kink in changes:
            try:
                span.open.own.append(sign_of(kink, span.open)[1])
            except Split as split:
                raise ProofFailed("the integrand changes its branch") from split
        plain = without_known_abs(plain, span.open)
    return scaled_from(span, as_term(1), LAMBDA(x, plain))


def _hides_branches(body: Term, plain: Term) -> bool:
    """Whether the root of a square has gone from the normal form."""
    roots = [
        sum(node.op is sqrt and bool(node.free) for node in subterms(form))
        for form in (body, plain)
    ]
    return roots[0] > roots[1]


def _zeros(term: Term, span: Span) -> Iterator[Term]:
    x = span.x
    for factor, _ in ratio_of(term, x).factors()[1]:
        wave = factor.term()
        line = ratio_of(wave.args[0], x, pi) if wave.op in (sin, cos) else factor
        if (zero := line.root(x)) is None:
            continue
        if wave.op not in (sin, cos):
            yield zero.term()
        elif turns := bounds(substitute(wave.args[0] / pi, {x: span.low})):
            for count in range(ceil(turns[0]) - _MOST_PIECES, ceil(turns[0]) + _MOST_PIECES):
                angle = line.field(pi) * (count + Fraction(wave.op is cos, 2))
                yield (zero + angle / line.derivative(x)).term()


def _in_pieces(span: Span, changes: list[Term]) -> Theorem:
    context, function, low, high = span.context, span.function, span.low, span.high
    for point in (zero for kink in changes for zero in _zeros(kink, span)):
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
    x, body = span.x, span.function(span.x)
    rate = (
        logarithmic_slope(body, x, span.open)
        if (span.low, span.high) == (as_term(0), as_term(1))
        else None
    )
    line = None if rate is None else ratio_of(rate * x * (1 - x), x)
    if line is None or not line.is_polynomial_in(x) or line.degree(x) > 1:
        raise ProofFailed("this is not a beta integral")
    m, n = line.coefficient(x, 0).term(), (-line.coefficient(x, 0) - line.coefficient(x, 1)).term()
    if m.sort is not INT or n.sort is not INT or not (m + n).free:
        raise ProofFailed("this is not a beta integral")
    known = use("beta_integral", span.context.demand, m=m, n=n)
    other = known.formula.args[0]
    return scaled_from(span, guessed_normal(body / other(x), span.open), other, known)


def _checked_slope(span: Span, primitive: Term, inside: Context) -> Theorem:
    found = slope_of(primitive, span.x, inside)
    values = inside.evaluate(span.function(span.x))
    return with_value(found, chained(same(value_in(found), right(values), inside), flipped(values)))


def _primitive(span: Span) -> Term:
    integrand = right(span.open.evaluate(span.function(span.x)))
    return primitive_of(integrand, span.x, span.open)


def _by_antiderivative(span: Span) -> Theorem:
    primitive = _primitive(span)
    check, values = (
        partial(_checked_slope, span, primitive),
        {"F": LAMBDA(span.x, primitive), **span.values},
    )
    with suppress(ProofFailed):
        return use("integral_by_antiderivative", span.between_ends(check, closed=True), **values)
    try:
        inside = span.on_open(check)
    except ProofFailed:
        return _in_pieces(
            span, [cos(node.args[0]) for node in subterms(primitive) if node.op is tan]
        )
    first, last = span.ends(values["F"])
    values |= {"u": value_in(first), "v": value_in(last)}
    return use("integral_improper", inside, first, last, span.context.demand, **values)


def _exists_in_either_order(integral: Term, context: Context) -> Theorem:
    function, low, high = integral.args
    x = context.variable(REAL)
    inside = between(Min(low, high), x, Max(low, high))
    smooth = slope_of(function(x), x, context.fixing(x, inside))
    values = {"f": function, "g": LAMBDA(x, value_in(smooth)), "a": low, "b": high}
    return use("integral_exists", for_all(x, smooth, inside), **values)


def _exists(span: Span) -> Theorem:
    x = span.x
    with suppress(ProofFailed, Split):
        return _exists_in_either_order(INTEGRAL(span.function, span.low, span.high), span.context)
    inside = span.on_open(partial(slope_of, span.function(x), x))
    first, last = span.ends(span.function, _MILD_POWER)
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
    if rules.alike(value, INTEGRAL(*ends)):
        with suppress(ProofFailed, Split):
            return _exists_in_either_order(INTEGRAL(*ends), context)
    found = has_integral(INTEGRAL(*ends), context)
    if rules.alike(value, INTEGRAL(*ends)):
        return with_value(found, flipped(integral_equation(found)))
    return with_value(found, context.establish(Eq(value_in(found), value)))


def deny_integral(formula: Term, context: Context) -> Theorem:
    """An antiderivative has no limit at one of the ends."""
    *ends, value = formula.args
    span = Span(INTEGRAL(*ends), context)
    primitive = _primitive(span)
    inside = span.on_open(partial(_checked_slope, span, primitive))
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
