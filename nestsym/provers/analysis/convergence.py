"""Whether a series converges, when its value is not known."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from nestsym.kernel import rules
from nestsym.kernel.language.limits import TENDS_TO
from nestsym.kernel.language.logic import And, Eq, Not, between
from nestsym.kernel.language.numbers import log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Term, as_term
from nestsym.provers.analysis import limits
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.limits import Approach, approach, behaviour, is_partial_sum, tends
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.signs import sign_of
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.telescoping import later, rational_quotient
from nestsym.provers.analysis.values import value_in
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import a, b, by_logic, c, use


def by_ratio_test(term: Term, low: Term, tail: Approach) -> Theorem:
    """That a term tends to zero, and that its series from `low` converges."""
    n, following = tail.n, later(term, tail.n)
    growth = rational_quotient(following, term, n, tail)
    if growth is None or n.sort is not INT:
        raise ProofFailed("the terms are not hypergeometric")
    found = tends(LAMBDA(n, growth), tail.constants)
    if not (inside := tail.constants.holds(abs(value_in(found)) < 1)):
        raise ProofFailed("the ratio test does not apply")
    step = tail.eventually(same(following, growth * term, tail))
    return tail.law("ratio_test", step, found, inside, f=term, g=growth, a=value_in(found), N=low)


def decay_power(function: Term, context: Context) -> Iterator[Term]:
    """Powers p > 1 such that n^p times the function may stay bounded."""
    yield as_term(2)
    n = approach(function, context).n
    with suppress(ProofFailed):
        rate = value_in(tends(LAMBDA(n, -log(abs(function(n))) / log(n)), context))
        if sign_of(ratio_of(rate - 1).term(), context)[0] > 0:
            yield (1 + rate) / 2
    yield as_term(Fraction(21, 20))


@remembered
def converges(series: Term, context: Context) -> Theorem:
    """That the partial sums tend to the series, whatever its value."""
    function, low = series.args
    tail = approach(function, context)
    k, values = tail.n, {"f": function, "N": low}
    with suppress(ProofFailed, Split):
        known = by_ratio_test(function(k), low, tail)
        return rules.conclude(known.formula.args[1], known)
    for p in decay_power(function, context):
        with suppress(ProofFailed, Split):
            small = tends(LAMBDA(k, k**p * function(k)), context)
            return use("series_power_test", small, context.demand, p=p, a=value_in(small), **values)
    return use("series_alternating_test", lambda goal: _alternating(goal, context), **values)


def _alternating(goal: Term, context: Context) -> Theorem:
    if goal.op is TENDS_TO:
        return context.establish(goal)
    tail = approach(goal.args[0], context)
    return tail.eventually(alternates(goal.args[0](tail.n), tail))


def alternates(goal: Term, context: Context) -> Theorem:
    """That consecutive terms differ in sign and fall in size, by the ratio of the two."""
    term, following = goal.args[0].args[0].args
    ratio = guessed_normal(following / term, context)
    step = same(following, ratio * term, context)
    inside = (context.prove(part) for part in between(-1, ratio, 0).args)
    pattern = And(Eq(b, c * a), c >= -1, c <= 0) >> And(a * b <= 0, abs(b) <= abs(a))
    return use(pattern, step, *inside, a=term, b=following, c=ratio)


def prove_infinite(goal: Term, context: Context) -> Theorem:
    try:
        return rules.conclude(goal, behaviour(goal.args[0], context))
    except ProofFailed:
        return _diverges(goal.args[0], context)


def deny_limit(formula: Term, context: Context) -> Theorem:
    """The negation of a TendsTo formula; for partial sums, also by their divergence."""
    function, value = formula.args
    with suppress(ProofFailed):
        return limits.deny_tends(formula, context)
    tail, grows = approach(function, context), _diverges(function, context)
    return by_logic(Not(formula), grows, tail.law("infinity_no_limit", f=function(tail.n), a=value))


def _diverges(sums: Term, context: Context) -> Theorem:
    """That partial sums tend to infinity, because their terms are not below a harmonic term."""
    tail = approach(sums, context)
    total = sums(tail.n)
    if not is_partial_sum(total, tail.n):
        raise ProofFailed("these are not the partial sums of a series")
    function, low, k = total.args
    found = behaviour(LAMBDA(k, k * function(k)), context)
    least = value_in(found) / 2 if found.formula.op is TENDS_TO else as_term(1)
    above = tail.eventually(tail.prove(k * function(k) >= least))
    return use("series_harmonic_test", above, context.demand, f=function, N=low, c=least)
