"""Infinite sums and products, as the limits of finite ones."""

from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.limits import SERIES, TendsTo
from nestsym.kernel.language.logic import And, Eq
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Term, as_term
from nestsym.provers.analysis.algebra import ratio_of, similar_parts
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.convergence import by_ratio_test, converges
from nestsym.provers.analysis.expansions import Expansion
from nestsym.provers.analysis.limits import approach, tends
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.riemann_sums import riemann_sum
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.standard_series import standard_limit
from nestsym.provers.analysis.sums import reduced, residual_sums, restarted
from nestsym.provers.analysis.sums_and_integrals import gap_to_integral
from nestsym.provers.analysis.tails import body_of
from nestsym.provers.analysis.values import value_in
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum
from nestsym.provers.steps import a, b, by_algebra, by_logic, c, chained, right, then, use, within


def series_value(term: Term, context: Context) -> Theorem:
    function, low = term.args
    n = context.variable(INT)
    found = tends(LAMBDA(n, (SUM if term.op is SERIES else PRODUCT)(function, low, n)), context)
    return use(f"{term.op.name}_value", found, f=function, N=low, a=value_in(found))


def expanded_sum(total: Term, expansion: Expansion) -> Theorem:
    """A sum that has no closed form, in terms of atoms that converge."""
    function, low, high = total.args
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
        return expansion.limits.converging(expansion.along(known, high))
    return _like_integral(total, expansion)


def _like_integral(total: Term, expansion: Expansion) -> Theorem:
    """The estimate by an integral, plus the bound on its error times a bounded atom."""
    error = gap_to_integral(total, 2, expansion.tail)
    (distance,), bound = error.formula.args[0].args, error.formula.args[1] + 1
    name = expansion.tail.named(distance / bound)
    pattern = And(abs(a) <= b - 1, Eq(a / b, c)) >> And(abs(c) <= 1, Eq(a, b * c))
    within_bound = by_logic(abs(distance) <= bound - 1, error)
    both = use(pattern, within_bound, name, a=distance, b=bound, c=right(name))
    expansion.limits.note_bounded(rules.conclude(both.formula.args[0], both))
    return by_logic(Eq(total, distance.args[1] + bound * right(name)), both)


def vanishing(equation: Theorem, expansion: Expansion) -> Theorem:
    """The value of a sum, with a name for each term that falls to zero at least geometrically.

    This is quicker than finding their orders of growth, and needs no cases for their signs.
    """
    tail, n = expansion.tail, expansion.n
    if expansion.order or n.sort is not INT:
        return equation
    equation = then(equation, lambda term: normal(term, tail))
    parts = similar_parts(right(equation), n)
    pieces, names = [], []
    for coefficient, core in parts or ():
        pieces.append(coefficient.term() * core)
        if n in core.free and not residual_sums(core):
            rise = coefficient.field(n) ** max(coefficient.degree(n), 0)
            with suppress(ProofFailed, Split):
                small = rise.term() * core
                known = by_ratio_test(small, as_term(0), approach(LAMBDA(n, n), tail.constants))
                names.append(
                    expansion.limits.converging(rules.conclude(TendsTo(small, n, 0), known))
                )
                pieces[-1] = (coefficient / rise).term() * small
    if not names:
        return equation
    return within(
        chained(equation, by_algebra(right(equation), balanced_sum(pieces), tail.demand)), *names
    )


def _standard(total: Term, expansion: Expansion) -> Theorem:
    function, low, high = total.args
    tail = expansion.tail
    if tail.n in function.free:
        raise ProofFailed("the terms vary with the end of the sum")
    known = standard_limit(SERIES(function, low), tail.constants)
    along = expansion.along(known, high)
    converging = body_of(along, tail.n)
    whole = converging if converging.op is SUM else converging.args[0]
    name = expansion.limits.converging(along)
    equation = by_logic(Eq(whole, right(name) + (whole - converging)), name)
    equation = chained(
        equation, by_algebra(right(equation), ratio_of(right(equation)).term(), tail.demand)
    )
    return within(restarted(total, whole.args[1], tail), equation)
