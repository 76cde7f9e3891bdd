"""Sums of monotone or convex terms, which stay close to the integral of those terms."""

from contextlib import suppress

from nestsym.kernel.language.logic import between
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, REAL, Term, as_term
from nestsym.provers.analysis.algebra import guessed_rewrite
from nestsym.provers.analysis.antiderivatives import primitive_of
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.derivatives import derivative
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.limits import tends
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.splits import throughout
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, for_all, joined, right, use


def at_real(function: Term, value: Term) -> Term:
    """The body of a sequence's lambda at a real number."""
    index, body = function.args
    return guessed_rewrite(body, {index: value})


def gap_to_integral(total: Term, order: int, context: Context) -> Theorem:
    """|total - estimate| <= bound for a sum or a series, from derivatives up to `order`."""
    function, low, *high = total.args
    x = context.variable(REAL)
    where = between(low, x, *high) if high else x >= low
    inside, term = context.fixing(x, where), at_real(function, x)
    with throughout(x):
        first = derivative(primitive_of(term, x, inside), x, inside.demand)
        chain = [with_value(first, same(value_in(first), term, inside))]
        for _ in range(order - 1):
            chain.append(derivative(value_in(chain[-1]), x, inside.demand))
        sign, steady = _steady_sign(value_in(chain[-1]), inside)
    values = {f"F{place}": LAMBDA(x, value_in(step)) for place, step in enumerate(chain, start=1)}
    values |= {"F": first.formula.args[0], "M": low, "c": as_term(sign)}
    smooth = for_all(x, joined(*chain, steady), where)
    if high:
        return use(f"sum_by_integral_{order}", smooth, context.demand, N=high[0], **values)
    end = tends(values["F"], context)
    return use(
        f"series_by_integral_{order}", smooth, end, context.demand, a=value_in(end), **values
    )


def _steady_sign(term: Term, inside: Context) -> tuple[int, Theorem]:
    equation = normal(term, inside)
    for sign in (1, -1):
        with suppress(ProofFailed):
            return sign, by_logic(
                sign * term >= 0, equation, inside.prove(sign * right(equation) >= 0)
            )
    raise ProofFailed("a derivative of the terms changes its sign")


def first_order_bounds(total: Term, context: Context) -> Theorem:
    """Bounds on a sum or a series of monotone terms, each in its normal form."""
    known = gap_to_integral(total, 2, context)
    distance, bound = (known.formula if total.op is SUM else known.formula.args[1]).args
    estimate = distance.args[0].args[1]
    low, high = (normal(estimate + sign * bound, context) for sign in (-1, 1))
    return by_logic(between(right(low), total, right(high)), known, low, high)
