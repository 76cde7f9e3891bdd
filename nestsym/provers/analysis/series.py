"""Infinite sums and products: the standard series, and the tests of convergence."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import prod

from nestsym.kernel import rules
from nestsym.kernel.citations.series import HARMONIC_EXCESS, STANDARD_SERIES, Hypergeometric
from nestsym.kernel.citations.series import a as parameter
from nestsym.kernel.citations.series import x as argument
from nestsym.kernel.language.limits import SERIES, TENDS_TO, TendsTo
from nestsym.kernel.language.logic import And, Eq, Not, between
from nestsym.kernel.language.numbers import log, sqrt
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Term, as_term, substitute
from nestsym.provers.analysis import limits
from nestsym.provers.analysis.algebra import Ratio, power, product, ratio_of, similar_parts
from nestsym.provers.analysis.context import Context, Split, remembered
from nestsym.provers.analysis.expansions import Expansion
from nestsym.provers.analysis.limits import Approach, approach, behaviour, tends
from nestsym.provers.analysis.normal_form import guessed_normal, normal, same
from nestsym.provers.analysis.riemann_sums import riemann_sum
from nestsym.provers.analysis.signs import sign_of
from nestsym.provers.analysis.steps import (
    a,
    b,
    by_algebra,
    by_logic,
    c,
    chained,
    right,
    then,
    use,
    within,
)
from nestsym.provers.analysis.sums import (
    growth_of,
    linear_factors,
    reduced,
    residual_sums,
    restarted,
    termwise,
)
from nestsym.provers.analysis.sums_and_integrals import integral_error
from nestsym.provers.analysis.tails import body_of, value_in
from nestsym.provers.analysis.telescoping import later, rational_quotient
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum


def series_value(term: Term, context: Context) -> Theorem:
    function, low = term.args
    n = context.variable(INT)
    found = tends(LAMBDA(n, (SUM if term.op is SERIES else PRODUCT)(function, low, n)), context)
    return use(f"{term.op.name}_value", found, f=function, N=low, a=value_in(found))


def expanded_sum(total: Term, expansion: Expansion) -> Theorem:
    """A sum that has no closed form, in terms of atoms that converge."""
    function, low, _ = total.args
    tail = expansion.tail
    if tail.n in function.free:
        return riemann_sum(total, expansion)
    if tail.n in low.free:
        return restarted(total, as_term(1), tail)
    with suppress(ProofFailed):
        equation = vanishing(reduced(total, tail), expansion)
        return within(
            equation, *(_standard(part, expansion) for part in residual_sums(right(equation)))
        )
    with suppress(ProofFailed):
        known = converges(SERIES(function, low), tail.constants)
        return expansion.growth.converging(_along(known, total, expansion))
    return _like_integral(total, expansion)


def _like_integral(total: Term, expansion: Expansion) -> Theorem:
    """The estimate by an integral, plus the bound on its error times a bounded atom."""
    error = integral_error(total, 2, expansion.tail)
    (distance,), bound = error.formula.args[0].args, error.formula.args[1] + 1
    name = expansion.tail.named(distance / bound)
    pattern = And(abs(a) <= b - 1, Eq(a / b, c)) >> And(abs(c) <= 1, Eq(a, b * c))
    within_bound = by_logic(abs(distance) <= bound - 1, error)
    both = use(pattern, within_bound, name, a=distance, b=bound, c=right(name))
    expansion.growth.bounded(rules.conclude(both.formula.args[0], both))
    return by_logic(Eq(total, distance.args[1] + bound * right(name)), both)


def _by_ratio_test(term: Term, low: Term, tail: Approach) -> Theorem:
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


def vanishing(equation: Theorem, expansion: Expansion) -> Theorem:
    """The value of a sum, with a name for each term that falls to zero at least geometrically.

    This is quicker than finding their orders of growth, and needs no cases for their signs.
    """
    tail, n = expansion.tail, expansion.n
    if expansion.order or n.sort is not INT:
        return equation
    equation = then(equation, lambda term: normal(term, tail))
    parts = similar_parts(ratio_of(right(equation), n), lambda x: n in x.free and x is not n)
    pieces, names = [], []
    for coefficient, core in parts or ():
        pieces.append(coefficient.term() * core)
        if n in core.free and not residual_sums(core):
            rise = coefficient.field(n) ** max(coefficient.degree(n), 0)
            with suppress(ProofFailed, Split):
                small = rise.term() * core
                known = _by_ratio_test(small, as_term(0), approach(LAMBDA(n, n), tail.constants))
                names.append(
                    expansion.growth.converging(rules.conclude(TendsTo(small, n, 0), known))
                )
                pieces[-1] = (coefficient / rise).term() * small
    if not names:
        return equation
    return within(
        chained(equation, by_algebra(right(equation), balanced_sum(pieces), tail.demand)), *names
    )


def _along(known: Theorem, total: Term, expansion: Expansion) -> Theorem:
    """The limit of a sequence, taken along the upper end of a sum."""
    sequence, value = known.formula.args
    high = total.args[2]
    return expansion.tail.law(
        "limit_compose", known, expansion.grows(high), u=sequence, g=high, a=value
    )


def _standard(total: Term, expansion: Expansion) -> Theorem:
    function, low, _ = total.args
    tail = expansion.tail
    if tail.n in function.free:
        raise ProofFailed("the terms vary with the end of the sum")
    known = _standard_limit(SERIES(function, low), tail.constants)
    along = _along(known, total, expansion)
    converging = body_of(along, tail.n)
    whole = converging if converging.op is SUM else converging.args[0]
    name = expansion.growth.converging(along)
    equation = by_logic(Eq(whole, right(name) + (whole - converging)), name)
    equation = chained(
        equation, by_algebra(right(equation), ratio_of(right(equation)).term(), tail.demand)
    )
    return within(restarted(total, whole.args[1], tail), equation)


@remembered
def _standard_limit(series: Term, context: Context) -> Theorem:
    """The limit of the partial sums from their natural start, less a logarithm if harmonic."""
    function, low = series.args
    k = context.variable(INT)
    inner = context.fixing(k, k >= low)
    growth = growth_of(function, k, inner)
    for name, values in _matches(growth, k):
        if name.startswith("harmonic"):
            start = Fraction(name.removeprefix("harmonic_"))
            values["c"] = guessed_normal((k - values["N"] + start) * function(k), inner)
        with suppress(ProofFailed):
            return use(name, termwise(context), f=function, **values)
    raise ProofFailed("the series is not a standard one")


def _matches(growth: Ratio, k: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    multiplier, above, below = linear_factors(growth, k)
    if (
        multiplier.number == 1
        and len(above) == len(below) == 1
        and (below[0] - above[0]).number == 1
    ):
        for offset in HARMONIC_EXCESS:
            if (start := (-above[0] + offset).term()).sort is INT:
                yield f"harmonic_{offset}", {"N": start}
    for name, series in STANDARD_SERIES.items():
        if (len(above), len(below)) == (len(series.above), len(series.below)):
            for start in (-shift + series.below[0] for shift in below):
                if start.term().sort is INT and (values := _fitted(series, growth, k, start)):
                    yield name, values


def _fitted(series: Hypergeometric, growth: Ratio, k: Term, start: Ratio) -> dict[str, Term] | None:
    multiplier, above, _ = linear_factors(growth, k)
    values, j = {"N": start.term()}, -start + k
    upper = [above[0] + start if shift is parameter else shift for shift in series.above]
    if parameter in series.value.free and isinstance(upper[0], Ratio):
        values["a"] = upper[0].term()
    one = growth.field(1)
    shape = prod((j + s for s in upper), start=one) / prod((j + s for s in series.below), start=one)
    if growth - shape * multiplier:
        return None
    pattern = as_term(series.multiplier)
    if pattern is argument:
        return values | {"x": multiplier.term()}
    scaled = multiplier / ratio_of(substitute(pattern, {argument: 1})).term()
    if not pattern.free:
        return values if scaled.number == 1 else None
    content, factors = scaled.factors()
    if content < 0:
        return None
    halves = (power(f.term(), count // 2) for f, count in factors if count // 2)
    rest = product([as_term(content), *(f.term() for f, count in factors if count % 2)])
    return values | {"x": product([sqrt(rest), *halves])}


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
        known = _by_ratio_test(function(k), low, tail)
        return rules.conclude(known.formula.args[1], known)
    for p in decay_power(function, context):
        with suppress(ProofFailed, Split):
            small = tends(LAMBDA(k, k**p * function(k)), context)
            return use("series_power_test", small, context.demand, p=p, a=value_in(small), **values)
    return use("series_alternating_test", lambda goal: _alternating(goal, context), **values)


def _alternating(goal: Term, context: Context) -> Theorem:
    if goal.op is TENDS_TO:
        return context.analysis.prove(goal, context)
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


def deny_tends(formula: Term, context: Context) -> Theorem:
    function, value = formula.args
    with suppress(ProofFailed):
        return limits.deny_tends(formula, context)
    tail, grows = approach(function, context), _diverges(function, context)
    return by_logic(Not(formula), grows, tail.law("infinity_no_limit", f=function(tail.n), a=value))


def _diverges(sums: Term, context: Context) -> Theorem:
    """That partial sums tend to infinity, because their terms are not below a harmonic term."""
    tail = approach(sums, context)
    total = sums(tail.n)
    if (
        total.op is not SUM
        or total.args[2] is not tail.n
        or tail.n in total.args[0].free | total.args[1].free
    ):
        raise ProofFailed("these are not the partial sums of a series")
    function, low, k = total.args
    found = behaviour(LAMBDA(k, k * function(k)), context)
    least = value_in(found) / 2 if found.formula.op is TENDS_TO else as_term(1)
    above = tail.eventually(tail.prove(k * function(k) >= least))
    return use("series_harmonic_test", above, context.demand, f=function, N=low, c=least)
