"""Limits as a variable grows, and at a point; and proofs that there is none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import beside
from nestsym.kernel.language.limits import EVENTUALLY, TENDS_TO, TENDS_TO_INFINITY, Eventually
from nestsym.kernel.language.logic import AND, OR, RELATIONS, And, Eq, Implies, Ne, Not
from nestsym.kernel.language.numbers import IsInteger, binomial, factorial
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, KernelError, Sort, Term, subterms
from nestsym.provers.analysis import shifts
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.expansions import Expansion
from nestsym.provers.analysis.growth import Growth
from nestsym.provers.analysis.known_limits import Oscillates
from nestsym.provers.analysis.tails import Tail
from nestsym.provers.analysis.values import value_in, variable_sort, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.limit_laws import limit_law
from nestsym.provers.steps import by_logic, instance, joined, reflexive, refuting, right, use

# How many terms of Taylor series to keep, if fewer leave leading terms that cancel.
_ORDERS = (0, 1, 2, 3, 4, 6, 8)


class Approach(Tail):
    """A tail that finds out what holds eventually, from the leading terms."""

    def __init__(self, outer: Context, sort: Sort) -> None:
        super().__init__(outer, sort)
        self.precisely = Expansion(Growth(self), _ORDERS).precisely

    def arrange(self, goal: Term) -> Theorem | None:
        with suppress(ProofFailed, KernelError):
            return self.once((Approach.arrange, goal), lambda: by_logic(goal, *self._reasons(goal)))
        return None

    def _reasons(self, formula: Term) -> list[Theorem]:
        """Theorems that settle the parts of a formula, one way or the other."""
        if formula.op in (AND, OR, Not, Implies):
            found: list[Theorem] = []
            for part in formula.args:
                with suppress(ProofFailed):
                    found += self._reasons(part)
                    if formula.op is OR and self.knowing(*found).easy(part):
                        break
            return found
        if known := self.easy(formula) or self.easy(Not(formula)):
            return [known]
        if formula.op is IsInteger:
            steady = self.precisely(lambda expansion: expansion.bracket(formula.args[0]))
            return list(steady[1:]) if steady else []
        if formula.op not in RELATIONS or self.n not in formula.free:
            return []
        gap = formula.args[0] - formula.args[1]
        ratio = ratio_of(gap, self.n)
        if ratio.derivative(self.n).number and (zero := ratio.root(self.n)) is not None:
            self.beyond(zero.term())
            return [known for known in (self.easy(formula), self.easy(Not(formula))) if known]
        self.own.append(self.precisely(lambda expansion: expansion.sign(gap))[1])
        return self.own[-1:]


def approach(function: Term, context: Context) -> Approach:
    """The tail of a lambda's variable."""
    sort = variable_sort(function)
    return context.once((Approach, sort), lambda: Approach(context, sort))


@remembered
def behaviour(function: Term, context: Context) -> Theorem:
    """That a function tends to a value, or that it or its negative tends to infinity."""
    tail = approach(function, context)
    body = function(tail.n)
    equation = reflexive(body)
    if any(node.op in (factorial, binomial) for node in subterms(body, under_binders=False)):
        equation = shifts.aligned(body, tail.demand) or equation
    try:
        found = tail.precisely(lambda expansion: expansion.limit(right(equation)))
    except Oscillates:
        if tail.n.sort is not INT:
            raise
        return _by_parity(function, context)
    if found.formula.op is TENDS_TO:
        return tail.carried(equation, found)
    if right(equation) is body:
        return found
    grown = found.formula.args[0](tail.n)
    wanted = body if rules.alike(grown, right(equation)) else -body
    above = tail.eventually(by_logic(wanted >= grown, equation))
    return tail.law("infinity_above", found, above, f=wanted, g=grown)


def tends(function: Term, context: Context) -> Theorem:
    found = behaviour(function, context)
    if found.formula.op is not TENDS_TO:
        raise ProofFailed("the limit is infinite")
    return found


def _by_parity(function: Term, context: Context) -> Theorem:
    tail = approach(function, context)
    law = instance("limit_interleaved", f=function, k=0)
    halves = (half.args[0](tail.n) for half in law.formula.args[0].args)
    even, odd = (tail.precisely(partial(Expansion.limit, term=half)) for half in halves)
    if even.formula.op is TENDS_TO and odd.formula.op is TENDS_TO:
        with suppress(ProofFailed):
            odd = with_value(odd, context.establish(Eq(value_in(odd), value_in(even))))
            return use("limit_interleaved", even, odd, f=function, k=0, a=value_in(even))
    raise Oscillates("the even and the odd terms part")


def prove_tends(goal: Term, context: Context) -> Theorem:
    found = tends(goal.args[0], context)
    return with_value(found, context.establish(Eq(value_in(found), goal.args[1])))


def prove_eventually(goal: Term, context: Context) -> Theorem:
    tail = approach(goal.args[0], context)
    return tail.eventually(tail.establish(goal.args[0](tail.n)))


def deny_eventually(formula: Term, context: Context) -> Theorem:
    tail = approach(formula.args[0], context)
    holds = formula.args[0](tail.n)
    never = prove_eventually(Eventually(Not(holds), tail.n), context)
    return tail.law("eventually_consistent", never, P=holds)


def _consequences(formula: Term, found: Theorem, tail: Tail) -> Theorem:
    """What decides a TendsTo formula, given how its function is found to behave."""
    function, value = formula.args
    if found.formula.op is TENDS_TO_INFINITY:
        return joined(found, tail.law("infinity_no_limit", f=function(tail.n), a=value))
    laws = (limit_law("limit_value", tail.n, f=function, a=a) for a in (value, value_in(found)))
    return joined(found, *laws)


def is_partial_sum(term: Term, n: Term) -> bool:
    """Whether a term is the sum up to n of a series."""
    return term.op is SUM and term.args[2] is n and n not in term.args[0].free | term.args[1].free


def deny_tends(formula: Term, context: Context) -> Theorem:
    function, value = formula.args
    tail = approach(function, context)
    body, supposed = function(tail.n), rules.assume(formula)
    if is_partial_sum(body, tail.n):
        with suppress(ProofFailed):
            terms = deny_tends(TENDS_TO(body.args[0], 0), context)
            vanish = use("series_terms_vanish", supposed, f=body.args[0], N=body.args[1], a=value)
            return refuting(formula, vanish, terms)
    try:
        found = behaviour(function, context)
    except Oscillates:
        return _deny_by_parity(formula, context)
    facts = [supposed, _consequences(formula, found, tail)]
    if found.formula.op is TENDS_TO:
        facts.append(context.establish(Ne(value_in(found), value)))
    return refuting(formula, *facts)


def _deny_by_parity(formula: Term, context: Context) -> Theorem:
    function, value = formula.args
    tail = approach(function, context)
    if tail.n.sort is not INT:
        raise ProofFailed("a function of a real variable oscillates")
    halves = []
    for index in (2 * tail.n, 2 * tail.n + 1):
        premises = (rules.assume(formula), behaviour(LAMBDA(tail.n, index), context))
        halves.append(tail.law("limit_compose", *premises, u=function, g=index, a=value))
    return refuting(formula, *halves, deny_common_limit([h.formula for h in halves], context))


def deny_common_limit(formulas: Sequence[Term], context: Context) -> Theorem:
    """That two functions do not both tend to the one value that the formulas give them."""
    found = [behaviour(formula.args[0], context) for formula in formulas]
    tail = approach(formulas[0].args[0], context)
    facts = [_consequences(*pair, tail) for pair in zip(formulas, found, strict=True)]
    if all(each.formula.op is TENDS_TO for each in found):
        facts.append(context.prove(Ne(*map(value_in, found))))
    return by_logic(Not(And(*formulas)), *facts)


def deny_infinite(formula: Term, context: Context) -> Theorem:
    (function,) = formula.args
    tail = approach(function, context)
    found = behaviour(function, context)
    value = value_in(found) if found.formula.op is TENDS_TO else 0
    return by_logic(Not(formula), found, tail.law("infinity_no_limit", f=function(tail.n), a=value))


def limit_value(term: Term, context: Context) -> Theorem:
    (function,) = term.args
    tail, found = approach(function, context), tends(function, context)
    return tail.law("limit_value", found, f=function(tail.n), a=value_in(found))


def limit_at_value(term: Term, context: Context) -> Theorem:
    function, within, point = term.args
    t, from_right, from_left = beside(point, function, within)
    try:
        law, side = "limit_at_right", from_right
        known = prove_eventually(EVENTUALLY(LAMBDA(t, within(from_right))), context)
    except ProofFailed:
        law, side = "limit_at_left", from_left
        known = prove_eventually(Eventually(Not(within(from_right)), t), context)
    found = tends(LAMBDA(t, function(side)), context)
    return use(law, known, found, F=function, P=within, x=point, a=value_in(found))
