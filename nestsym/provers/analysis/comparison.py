"""Inequalities for sums and integrals that have no closed form, from those for their terms."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import INTEGRAL, INTEGRAL_FROM
from nestsym.kernel.language.limits import SERIES
from nestsym.kernel.language.logic import Eq, Ge, Gt, Le, Lt
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, KernelError, Operator, Term, as_term
from nestsym.provers import range_lemmas
from nestsym.provers.analysis import shifts
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.inequalities import ORDERINGS, ascending, is_strict
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.sums_and_integrals import first_order_bounds
from nestsym.provers.analysis.values import variable_sort
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, use

_FIRST_TERMS = 4


def by_comparison(goal: Term, unknowns: list[Term], context: Context) -> Theorem:
    """Gather facts about the unknowns, one at a time, until the goal follows."""
    facts: list[Theorem] = []
    failure: Exception = ProofFailed("no comparison of terms settles it")
    for attempt in _comparisons(goal, unknowns, context):
        try:
            facts.append(attempt())
            return context.knowing(*facts).prove(goal)
        except Split as split:
            failure = failure if isinstance(failure, Split) else split
        except (ProofFailed, KernelError):
            continue
    raise failure


def _comparisons(
    goal: Term, unknowns: list[Term], context: Context
) -> Iterator[Callable[[], Theorem]]:
    if goal.op in ORDERINGS:
        small, large = ascending(goal)
        yield partial(_ordered, small, large, Lt if is_strict(goal) else Le, context)
    for unknown in unknowns:
        zero = as_term(0)
        for order in (Lt, Le):
            yield partial(_ordered, zero, unknown, order, context)
            yield partial(_ordered, unknown, zero, order, context)
        if unknown.op is SUM and goal.op in ORDERINGS:
            yield partial(_below_series, unknown, goal, context)
        if unknown.op in (SUM, SERIES):
            yield partial(first_order_bounds, unknown, context)


def _ordered(small: Term, large: Term, order: Operator, context: Context) -> Theorem:
    """small < large, or small <= large, where one side or both is a sum or an integral."""
    whole = small if small.op in _BY_OPERATOR else large
    if whole.op not in _BY_OPERATOR:
        raise ProofFailed("neither side is a sum or an integral")
    known = _BY_OPERATOR[whole.op](small, large, whole, order, context)
    return rules.decide(order(small, large), *known, *context.known)


def _spread(side: Term, whole: Term, size: Term, context: Context) -> tuple[Term, list[Theorem]]:
    """The lambda that gives one side over the range of `whole`: its own, or else a constant."""
    if side.op is whole.op and side.args[1:] == whole.args[1:]:
        return side.args[0], []
    variable = context.variable(variable_sort(whole.args[0]))
    function = LAMBDA(variable, ratio_of(side / size).term())
    spread = whole.op(function, *whole.args[1:])
    return function, [context.establish(Eq(spread, side))]


def _integrals(
    small: Term, large: Term, whole: Term, order: Operator, context: Context
) -> list[Theorem]:
    _, low, high = whole.args
    context.demand(low < high)
    (f, first), (g, second) = (_spread(side, whole, high - low, context) for side in (small, large))
    u, v = INTEGRAL(f, low, high), INTEGRAL(g, low, high)
    law = "integral_strictly_monotone" if order is Lt else "integral_monotone"
    return [use(law, context.establish, f=f, g=g, a=low, b=high, u=u, v=v), *first, *second]


def _sums(
    small: Term, large: Term, whole: Term, order: Operator, context: Context
) -> list[Theorem]:
    _, low, high = whole.args
    (f, first), (g, second) = (
        _spread(side, whole, high - low + 1, context) for side in (small, large)
    )
    law = range_lemmas.sum_monotone.theorem
    if order is Le:
        return [use(law, context.establish, f=f, g=g, a=low, b=high), *first, *second]
    # One term is strictly smaller: the last, or else the first.
    for ends, end in (((0, 1), high), ((1, 0), low)):
        with suppress(ProofFailed):
            apart = [shifts.trimmed(SUM(h, low, high), *ends, context.demand) for h in (f, g)]
            smaller = context.establish(f(end) < g(end))
            rest = use(law, context.establish, f=f, g=g, a=low + ends[0], b=high - ends[1])
            return [rest, smaller, *apart, *first, *second]
    raise ProofFailed("no term is strictly smaller")


def _products(
    small: Term, large: Term, whole: Term, order: Operator, context: Context
) -> list[Theorem]:
    law = range_lemmas.product_positive.theorem
    return [use(law, context.establish, **dict(zip("fab", whole.args, strict=True)))]


def _series(
    small: Term, large: Term, whole: Term, order: Operator, context: Context
) -> list[Theorem]:
    function, low = whole.args
    if large is whole:
        last = low + _FIRST_TERMS
        known = use("series_above_partial_sum", context.establish, f=function, N=low, M=last)
        return [known, context.establish(order(small, SUM(function, low, last)))]
    other = large.args[0] if large.op is SERIES else LAMBDA(context.variable(INT), 0)
    place = low if context.holds(order(function(low), other(low))) else low + 1
    first = context.establish(order(function(place), other(place)))
    known = use("series_monotone", context.establish, f=function, g=other, N=low, M=place)
    return [known, first, context.evaluate(SERIES(other, low))]


def _unbounded(
    small: Term, large: Term, whole: Term, order: Operator, context: Context
) -> list[Theorem]:
    function, low = whole.args
    part = INTEGRAL(function, low, low + 1)
    known = use("integral_above_part", context.establish, f=function, a=low, b=low + 1, u=whole)
    return [known, context.establish(order(small, part))]


def _below_series(total: Term, goal: Term, context: Context) -> Theorem:
    """A partial sum of positive terms is below the series, for which the goal may hold."""
    function, low, high = total.args
    series = SERIES(function, low)
    small, large = ascending(goal)
    if small is not total or not function.free.isdisjoint(high.free):
        raise ProofFailed("the goal is not a bound on partial sums")
    known = use("series_above_partial_sum", context.establish, f=function, N=low, M=high + 1)
    step = shifts.trimmed(SUM(function, low, high + 1), 0, 1, context.demand)
    following = context.prove((Gt if is_strict(goal) else Ge)(function(high + 1), 0))
    return by_logic(goal, known, step, following, context.establish(series <= large))


_BY_OPERATOR = {
    INTEGRAL: _integrals,
    SUM: _sums,
    PRODUCT: _products,
    SERIES: _series,
    INTEGRAL_FROM: _unbounded,
}
