"""Reasoning about all points near one, and the derivatives that rest on it."""

from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import DERIVATIVE, HAS_DERIVATIVE, INTEGRAL
from nestsym.kernel.language.logic import AND, OR, And, Eq, Ge, Gt, Le, Lt, Ne, Not, between
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, substitute
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.derivatives import (
    derivative,
    derivative_equation,
    differentiate_nearby,
    locally,
    nearby,
)
from nestsym.provers.analysis.inequalities import weakly_between
from nestsym.provers.analysis.limits import deny_common_limit, tends
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, for_all, instance, joined, refuting, right, then, use

_STRICT = {Le: Lt, Ge: Gt, Lt: Lt, Gt: Gt, Ne: Ne}


class Around(Context):
    """The context in which a variable is as close to a point as need be.

    A strict condition that holds at the point is simply assumed.
    """

    def __init__(self, outer: Context, point: Term) -> None:
        super().__init__(outer.analysis, (), outer)
        self.constants, self.point = outer, point
        self.x = self.moving = self.fixed = outer.variable(REAL)

    def arrange(self, goal: Term) -> Theorem | None:
        if goal.op is OR:
            known = next(filter(None, map(self.holds, goal.args)), None)
            return known and by_logic(goal, known)
        if goal.op is AND:
            parts = list(map(self.holds, goal.args))
            return rules.conclude(goal, *filter(None, parts)) if all(parts) else None
        strict = _strict(goal)
        if strict is None or not self.constants.holds(self._there(strict)):
            return None
        return self._admit(strict, goal)

    def demand(self, goal: Term) -> Theorem:
        if known := self.holds(goal):
            return known
        if self.x not in goal.free:
            return self.constants.demand(goal)
        if goal.op is OR:
            return by_logic(goal, self.demand(goal.args[0]))
        if (strict := _strict(goal)) is None:
            return super().prove(goal)
        self.constants.demand(self._there(strict))
        return self._admit(strict, goal)

    def prove(self, goal: Term) -> Theorem:
        with suppress(ProofFailed):
            return self.demand(goal)
        return super().prove(goal)

    def _there(self, formula: Term) -> Term:
        return substitute(formula, {self.x: self.point})

    def _admit(self, strict: Term, goal: Term) -> Theorem:
        self.own.append(rules.assume(strict))
        return by_logic(goal, self.own[-1])

    def conditions(self, theorem: Theorem) -> Term:
        return And(
            *sorted((a for a in theorem.assumptions if self.x in a.free), key=lambda a: a.key)
        )

    def at_point(self, theorem: Theorem) -> Theorem:
        """From a theorem of this context to one of the outer context, about the point itself."""
        general = rules.discharge(theorem, self.conditions(theorem))
        return use(
            rules.specialize(rules.generalize(general, self.x), self.point), self.constants.demand
        )


def _strict(formula: Term) -> Term | None:
    if formula.op is Not and formula.args[0].op is Eq:
        return Ne(*formula.args[0].args)
    return _STRICT[formula.op](*formula.args) if formula.op in _STRICT else None


def around(point: Term, context: Context) -> Around:
    return context.once((Around, point), lambda: Around(context, point))


def prove_near(goal: Term, context: Context) -> Theorem:
    holds, point = goal.args
    near = around(point, context)
    theorem = near.establish(holds(near.x))
    return near.at_point(nearby(theorem, near.conditions(theorem), near.x, near.demand))


def deny_near(formula: Term, context: Context) -> Theorem:
    holds, point = formula.args
    supposed = rules.assume(formula)
    here, sides = (use(law, supposed, P=holds, x=point) for law in ("near_here", "near_sides"))
    both = joined(here, sides)
    return refuting(formula, both, context.establish(Not(both.formula)))


def slope_of(body: Term, x: Term, context: Context) -> Theorem:
    """A theorem `HasDerivative(body, x, slope)`, where sums and integrals may stand in the body."""

    def special(part: Term) -> Theorem | None:
        if part.op is SUM:
            return _of_sum(part, x, context)
        if part.op is INTEGRAL and x not in part.args[0].free | part.args[1].free:
            with suppress(ProofFailed):
                return _of_upper_end(part, x, context)
        if part.op is not DERIVATIVE and any(arg.op is LAMBDA for arg in part.args):
            return _of_value(part, x, context)
        return None

    try:
        return derivative(body, x, context.demand, special)
    except ProofFailed:
        return _of_value(body, x, context)


def _of_sum(total: Term, x: Term, context: Context) -> Theorem:
    function, low, high = total.args
    if x in low.free | high.free:
        raise ProofFailed("the range of a sum varies")
    k = context.variable(INT)
    inside = between(low, k, high)
    each = slope_of(function(k), x, context.fixing(k, inside))
    values = {"f": LAMBDA(k, x, function(k)), "g": LAMBDA(k, value_in(each)), "m": low, "n": high}
    return use("derivative_sum", for_all(k, each, inside), x=x, **values)


def _of_upper_end(integral: Term, x: Term, context: Context) -> Theorem:
    function, low, high = integral.args
    y = context.variable(REAL)
    smooth = differentiate_nearby(function(y), y)
    inside = weakly_between(low, y, high)
    here = derivative(function(y), y, context.fixing(y, inside).demand)
    near = use(rules.instantiate(smooth.theorem, {y: high}), context.demand)
    values = {"f": function, "g": LAMBDA(y, smooth.slope), "a": low, "b": high}
    outer = use("derivative_integral", for_all(y, here, inside), near, **values)
    inner = slope_of(high, x, context)
    values = {
        "f": LAMBDA(x, high),
        "g": outer.formula.args[0],
        "a": value_in(inner),
        "b": value_in(outer),
    }
    return use("derivative_chain", inner, outer, x=x, **values)


def _of_value(body: Term, x: Term, context: Context) -> Theorem:
    """By the closed form that the body has near x."""
    near = around(x, context)
    equation = near.evaluate(substitute(body, {x: near.x}))
    if right(equation) is equation.formula.args[0]:
        raise ProofFailed("no rule gives the derivative")
    known = slope_of(right(equation), near.x, near)
    return near.at_point(locally(equation, near.conditions(equation), known, near.demand))


@remembered
def has_derivative(term: Term, context: Context) -> Theorem:
    function, point = term.args
    near = around(point, context)
    try:
        return near.at_point(slope_of(function(near.x), near.x, near))
    except ProofFailed:
        return _by_definition(function, point, context)


def _quotients(function: Term, point: Term, value: Term) -> tuple[Theorem, tuple[Term, ...]]:
    """What it means to have a derivative, and the two limits that this speaks of."""
    meaning = instance("derivative_means", f=function, x=point, a=value)
    return meaning, meaning.formula.args[0].args[1].args


def _by_definition(function: Term, point: Term, context: Context) -> Theorem:
    value = value_in(tends(_quotients(function, point, point)[1][0].args[0], context))
    meaning, limits = _quotients(function, point, value)
    sides = (context.establish(limit) for limit in limits)
    return by_logic(HAS_DERIVATIVE(function, point, value), meaning, *sides)


def derivative_value(term: Term, context: Context) -> Theorem:
    equation = derivative_equation(has_derivative(term, context))
    return then(equation, context.evaluate)


def prove_derivative(goal: Term, context: Context) -> Theorem:
    function, point, value = goal.args
    found = has_derivative(DERIVATIVE(function, point), context)
    return with_value(found, context.establish(Eq(value_in(found), value)))


def deny_derivative(formula: Term, context: Context) -> Theorem:
    """The difference quotients from the two sides have no common limit."""
    meaning, limits = _quotients(*formula.args)
    return by_logic(Not(formula), meaning, deny_common_limit(limits, context))
