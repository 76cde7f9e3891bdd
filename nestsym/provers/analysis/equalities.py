"""Equations and inequalities between terms, by way of their normal forms."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, as_term
from nestsym.provers.analysis import shifts
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import vanishes
from nestsym.provers.steps import a, b, by_algebra, by_logic, chained, reflexive, right, then, use


def same(left: Term, other: Term, context: Context) -> Theorem:
    """A proof that two terms are equal."""
    if known := identical(left, other, context):
        return known
    gap = normal(left - other, context)
    with suppress(ProofFailed):
        return _no_gap(chained(gap, context.prove(Eq(right(gap), 0))))
    return context.prove(Eq(left, other))


def identical(left: Term, other: Term, context: Context) -> Theorem | None:
    """That two terms are equal, if their normal forms show it."""
    if rules.alike(left, other):
        return rules.conclude(Eq(left, other), reflexive(left))
    if vanishes(left - other):
        return by_algebra(left, other, context.demand)
    gap = normal(left - other, context)
    gap = then(
        gap, partial(shifts.as_factorials, context=context), partial(normal, context=context)
    )
    return _no_gap(gap) if right(gap) is as_term(0) else None


def _no_gap(equation: Theorem) -> Theorem:
    left, other = equation.formula.args[0].args
    return use(Eq(a - b, 0) >> Eq(a, b), equation, a=left, b=other)


def at_most(small: Term, large: Term, context: Context) -> Theorem:
    """A proof that one term does not exceed another, from the normal form of their gap."""
    gap = normal(large - small, context)
    return by_logic(small <= large, gap, context.prove(right(gap) >= 0))
