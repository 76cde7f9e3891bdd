"""Sums of f(k/n) from about 0 to about n, whose growth an integral gives."""

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import INTEGRAL
from nestsym.kernel.language.limits import TendsTo
from nestsym.kernel.language.logic import between
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, substitute
from nestsym.provers import range_lemmas
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.derivatives import derivative
from nestsym.provers.analysis.expansions import Expansion
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.sums import termwise
from nestsym.provers.analysis.sums_and_integrals import at_real
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import for_all, use, within

# The terms may be f(k/n) times one of these powers of n, the likeliest first.
_POWERS_OF_N = (-1, 0, -2, 1, 2)


def riemann_sum(total: Term, expansion: Expansion) -> Theorem:
    function, low, high = total.args
    tail, n, constants = expansion.tail, expansion.n, expansion.tail.constants
    x, k = tail.variable(REAL), tail.variable(INT)
    scaled = at_real(function, x * n)
    for count in _POWERS_OF_N:
        sample = guessed_normal(scaled / n**count, tail.fixing(x, x > 0))
        if n not in sample.free:
            integrand = LAMBDA(x, sample)
            sampled = LAMBDA(k, substitute(sample, {x: k / n}) / n)
            integral = INTEGRAL(integrand, 0, 1)
            goal = TendsTo(SUM(sampled, low, high), n, integral)
            tends = rules.conclude(goal, _riemann_limits(integrand, constants))
            tends = with_value(tends, constants.evaluate(integral))
            law = range_lemmas.sum_scaled.theorem
            values = {"f": function, "g": sampled, "c": n ** (count + 1), "a": low, "b": high}
            return within(use(law, termwise(tail), **values), expansion.limits.converging(tends))
    raise ProofFailed("the terms vary with the end of the sum")


def _riemann_limits(integrand: Term, context: Context) -> Theorem:
    x = context.variable(REAL)
    smooth = derivative(integrand(x), x, context.fixing(x, between(0, x, 1)).demand)
    everywhere = for_all(x, smooth, between(0, x, 1))
    return use("riemann_sums", everywhere, f=integrand, g=LAMBDA(x, value_in(smooth)))
