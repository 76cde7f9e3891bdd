"""Reasoning about every point of an integral's interval, and about its two ends."""

from collections.abc import Callable
from fractions import Fraction

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import strictly_between
from nestsym.kernel.language.logic import And, between
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, REAL, Term
from nestsym.provers.analysis.antiderivatives import primitive_of
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.inequalities import weakly_between
from nestsym.provers.analysis.limits import tends
from nestsym.provers.analysis.neighbourhoods import slope_of
from nestsym.provers.analysis.splits import throughout
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.steps import by_logic, chained, flipped, for_all, right


class Span:
    """The interval of an integral whose lower end is not above its upper end."""

    def __init__(self, integral: Term, context: Context) -> None:
        self.function, self.low, self.high = integral.args
        self.context, self.x = context, context.variable(REAL)
        self.values = {"f": self.function, "a": self.low, "b": self.high}
        self._inside = And(self.low < self.x, self.x < self.high)
        self.open = context.fixing(self.x, self._inside)

    def on_open(self, find: Callable[[Context], Theorem]) -> Theorem:
        with throughout(self.x):
            return for_all(self.x, find(self.open), self._inside)

    def between_ends(self, find: Callable[[Context], Theorem], closed: bool) -> Theorem:
        """In the form that does not say which end is the lower."""
        low, x, high = self.low, self.x, self.high
        plain = between(low, x, high) if closed else self._inside
        either = (weakly_between if closed else strictly_between)(low, x, high)
        with throughout(x):
            known = find(self.context.fixing(x, plain))
        premises = (rules.discharge(known, plain), self.context.demand(low <= high))
        return for_all(x, by_logic(either >> known.formula, *premises))

    def limits_at_ends(self, function: Term, power: Fraction | None = None) -> list[Theorem]:
        """From inside: of the function, times the distance to the end to that power."""
        t = self.x
        sides = (function(self.low + 1 / t), function(self.high - 1 / t))
        weighted = (side if power is None else side / t**power for side in sides)
        return [tends(LAMBDA(t, side), self.context) for side in weighted]

    def primitive(self) -> Term:
        """A proposed antiderivative, in `x`."""
        integrand = right(self.open.evaluate(self.function(self.x)))
        return primitive_of(integrand, self.x, self.open)

    def checked_slope(self, primitive: Term, inside: Context) -> Theorem:
        """That the integrand is the derivative of `primitive` at `x`."""
        found = slope_of(primitive, self.x, inside)
        values = inside.evaluate(self.function(self.x))
        equal = same(value_in(found), right(values), inside)
        return with_value(found, chained(equal, flipped(values)))
