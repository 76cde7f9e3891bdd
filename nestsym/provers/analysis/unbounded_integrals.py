"""Integrals up to infinity, as the limits of finite ones."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from nestsym.kernel import rules
from nestsym.kernel.canonical import collected
from nestsym.kernel.citations.integrals import bell
from nestsym.kernel.language.calculus import INTEGRAL, INTEGRAL_FROM, INTEGRAL_OVER_LINE, integrable
from nestsym.kernel.language.limits import Eventually
from nestsym.kernel.language.numbers import sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, as_term, subterms
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.antiderivatives import logarithmic_slope
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.convergence import decay_power
from nestsym.provers.analysis.expansions import Expansion
from nestsym.provers.analysis.integrals import has_integral, integral_equation, scaled_from
from nestsym.provers.analysis.limits import tends
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.spans import Span
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.values import value_in
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import instance, then, use, within


def unbounded_value(term: Term, context: Context) -> Theorem:
    if term.op is INTEGRAL_OVER_LINE:
        halves = instance("integral_over_line_value", f=term.args[0])
        return then(halves, context.evaluate)
    function, end = term.args
    t = context.variable(REAL)
    ends = (end, t) if term.op is INTEGRAL_FROM else (-t, end)
    found = tends(LAMBDA(t, INTEGRAL(function, *ends)), context)
    return use(f"{term.op.name}_value", found, f=function, a=end, u=value_in(found))


def expanded_integral(integral: Term, expansion: Expansion) -> Theorem:
    """An integral with no elementary value, whose upper end is large."""
    function, low, high = integral.args
    tail, limits = expansion.tail, expansion.limits
    if tail.n in low.free and tail.n not in function.free | high.free:
        return _mirrored(integral, tail)
    if tail.n in function.free | low.free:
        raise ProofFailed("the integrand varies with the end of the interval")
    if rules.alike(integral, bell(high)):
        sign = expansion.sign(high)[0]
        gauss = instance("gaussian_integral")
        known = rules.conclude(gauss.formula.args[sign < 0], gauss)
        return limits.converging(expansion.along(known, sign * high))
    span = Span(integral, tail)
    for known in _classical(span, tail.constants):
        with suppress(ProofFailed):
            other = known.formula.args[0](tail.n).args[0]
            factor = guessed_normal(function(span.x) / other(span.x), span.open)
            equation = integral_equation(scaled_from(span, factor, other))
            return within(equation, limits.converging(expansion.along(known, high)))
    known = _converges(function, low, tail.constants)
    return limits.converging(expansion.along(known, high))


def _mirrored(integral: Term, context: Context) -> Theorem:
    function, low, high = integral.args
    x = context.variable(REAL)
    has = has_integral(INTEGRAL(LAMBDA(x, function(-x)), -high, -low), context)
    return integral_equation(
        use("integral_mirrored", has, f=function, a=low, b=high, u=value_in(has))
    )


def _classical(span: Span, context: Context) -> Iterator[Theorem]:
    """The integrals from 0 of x^n exp(-c x) and of sin(c x)/x that the integrand may match."""
    x, body = span.x, span.function(span.x)
    if span.low is not as_term(0):
        return
    if (rate := logarithmic_slope(body, x, span.open)) is not None:
        line = ratio_of(rate * x, x)
        n, c = line.coefficient(x, 0).term(), (-line.coefficient(x, 1)).term()
        for law, count in (("gamma_integral", n), ("gamma_integral_half", n + Fraction(1, 2))):
            if line.is_polynomial_in(x) and line.degree(x) == 1 and collected(count).sort is INT:
                yield use(law, context.demand, n=collected(count), c=c)
    for wave in (node for node in subterms(body) if node.op is sin):
        if x not in (c := ratio_of(wave.args[0] / x).term()).free and context.holds(c > 0):
            yield use("dirichlet_integral", context.demand, c=c)


def _converges(function: Term, low: Term, context: Context) -> Theorem:
    """That an integral up to infinity exists, whatever its value."""
    t = context.variable(REAL)
    finite = context.establish(Eventually(integrable(function, low, t), t))
    for p in decay_power(function, context):
        with suppress(ProofFailed, Split):
            small = tends(LAMBDA(t, t**p * function(t)), context)
            return use(
                "integral_power_test",
                finite,
                small,
                context.demand,
                f=function,
                a=low,
                p=p,
                u=value_in(small),
            )
    raise ProofFailed("the integral was not shown to converge")
