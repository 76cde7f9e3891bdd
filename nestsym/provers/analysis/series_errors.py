"""Estimates of series and long sums that have no parameters, each with a bound on its error."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil as round_up

from nestsym.kernel import rules
from nestsym.kernel.canonical import collected
from nestsym.kernel.language.limits import SERIES
from nestsym.kernel.language.logic import FORALL
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, KernelError, Term, as_term, substitute
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.convergence import alternates
from nestsym.provers.analysis.equalities import at_most
from nestsym.provers.analysis.estimates import ball, bounds, majorant, rational_ends
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.sums import restarted
from nestsym.provers.analysis.sums_and_integrals import gap_to_integral
from nestsym.provers.analysis.telescoping import later
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, for_all, joined, use

# Terms that fall by a smaller share than this at each step are taken to fall as a power.
_GEOMETRIC_FALL = Fraction(1, 8)


def _fall(size: Term, k: Term, start: int) -> Fraction | None:
    """By what share a term falls from `start` to the next index, if it plainly does."""
    here, following = (ball(substitute(size, {k: index})) for index in (start, start + 1))
    if here is None or following is None or not here > 0:
        return None
    found = rational_ends(1 - following / here)
    return found[0] if found and found[0] > 0 else None


def _tail_bounds(size: Term, fall: Fraction, k: Term, start: int) -> Iterator[Term]:
    """Terms that may fall by at least the size of each term of the series."""
    # The tail of k^-p is about k^(1 - p)/(p - 1), and fall * start is about p. Both have margins.
    if fall <= _GEOMETRIC_FALL and fall * start > 1:
        yield round_up(2 / (fall * start - 1)) * k * size
    yield round_up(4 / fall) * size


def _slow_series_error(series: Term, start: int, context: Context) -> Theorem:
    function, low = series.args
    rest = gap_to_integral(SERIES(function, start), 3, context)
    values = {"f": function, "N": low, "M": as_term(start), "a": SERIES(function, start)}
    whole = use("series_restarted", rest, context.demand, **values)
    return _with_head(series, SUM(function, low, start - 1), rest.formula.args[1], rest, whole)


def long_sum_error(total: Term, terms: int, context: Context) -> Theorem:
    function, low, high = total.args
    start = collected(low + terms)
    rest = gap_to_integral(SUM(function, start, high), 3, context)
    whole = restarted(total, start, context)
    return _with_head(total, SUM(function, low, start - 1), rest.formula, rest, whole)


def _with_head(total: Term, head: Term, error: Term, *premises: Theorem) -> Theorem:
    distance, radius = error.args
    return by_logic(abs(total - (head + distance.args[0].args[1])) <= radius, *premises)


def series_error(series: Term, terms: int, context: Context) -> Theorem:
    """|series - estimate| <= radius, by adding about this many terms and bounding the tail."""
    function, low = series.args
    k, first = context.variable(INT), bounds(low)
    if first is None:
        raise ProofFailed("the start of the series cannot be computed")
    start, size = max(int(first[0]), 0) + terms, majorant(function(k))
    fall = _fall(size, k, start)
    if fall and fall <= _GEOMETRIC_FALL:
        with suppress(ProofFailed, Split, KernelError):
            return _slow_series_error(series, start, context)
    values = {"f": function, "N": low, "M": as_term(start)}
    tail = context.fixing(k, k >= start)
    for bound in _tail_bounds(size, fall, k, start) if fall else ():
        with suppress(ProofFailed, Split):
            falls = at_most(abs(function(k)), bound - later(bound, k), tail)
            each = for_all(k, joined(falls, tail.prove(bound >= 0)), k >= start)
            law = use("series_dominated_tail", each, context.demand, g=LAMBDA(k, bound), **values)
            return rules.conclude(law.formula.args[1], law)

    def hypothesis(goal: Term) -> Theorem:
        if goal.op is FORALL:
            return for_all(k, alternates(goal.args[0](k).args[1], tail), k >= start)
        return context.establish(goal)

    law = use("series_alternating_tail", hypothesis, **values)
    return rules.conclude(law.formula.args[1], law)
