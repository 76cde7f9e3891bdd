"""Reasoning about all large values of a variable, as if about one.

A formula known to hold eventually is simply assumed. What follows from such assumptions holds
eventually too, and `eventually` makes that a theorem.
"""

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.definitions import define
from nestsym.kernel.language.limits import TendsTo
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, Sort, Term, TermLike
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.values import value_in
from nestsym.provers.core import ProofFailed
from nestsym.provers.limit_laws import limit_law
from nestsym.provers.steps import Prove, flipped, use


def body_of(theorem: Theorem, n: Term) -> Term:
    """What a theorem about a limit is about."""
    return theorem.formula.args[0](n)


class Tail(Context):
    """The context in which a variable is as large as need be."""

    def __init__(self, outer: Context, sort: Sort) -> None:
        super().__init__(outer.analysis, (), outer)
        self.constants = outer
        self.n = self.moving = self.fixed = outer.variable(sort)
        self._eventual: dict[Term, Theorem] = {}
        self.beyond(0)

    def law(self, name: str, /, *premises: Theorem | Prove, **values: TermLike) -> Theorem:
        """A citation about limits, in its version for the variable's sort.

        Its functions f, g, h, P and Q are given by their bodies.
        """
        for function in values.keys() & set("fghPQ"):
            values[function] = LAMBDA(self.n, values[function])
        return use(limit_law(name, self.n, **values), *premises)

    def take(self, eventual: Theorem) -> Theorem:
        """Assume what a theorem says to hold eventually."""
        formula = body_of(eventual, self.n)
        self._eventual.setdefault(canonical(formula), eventual)
        return rules.assume(formula)

    def beyond(self, bound: TermLike) -> Theorem:
        self.own.append(self.take(self.law("eventually_large", a=bound)))
        return self.own[-1]

    def eventually(self, theorem: Theorem) -> Theorem:
        """From a theorem of this context to one of the outer context: that it holds eventually."""
        waiting = sorted((a for a in theorem.assumptions if self.n in a.free), key=lambda a: a.key)
        for assumption in waiting:
            if canonical(assumption) not in self._eventual:
                raise ProofFailed("an assumption is not known to hold eventually")
            theorem = rules.discharge(theorem, assumption)
        formula = theorem.formula
        result = self.law("eventually_always", rules.generalize(theorem, self.n), P=formula)
        for _ in waiting:
            assumption, formula = formula.args
            known = self._eventual[canonical(assumption)]
            result = self.law("eventually_follows", known, result, P=assumption, Q=formula)
        return result

    def carried(self, equation: Theorem, tends: Theorem) -> Theorem:
        """The limit of an equation's left side, from that of its right side."""
        left, other = equation.formula.args
        if rules.alike(left, other):
            return rules.conclude(TendsTo(left, self.n, value_in(tends)), tends)
        agree = self.eventually(flipped(equation))
        return self.law("limit_same_tail", tends, agree, f=other, g=left, a=value_in(tends))

    def named(self, term: Term) -> Theorem:
        """An equation from a term to a name for it, which algebra does not look into."""
        name = self.once((define, canonical(term)), lambda: define("part", term, of=[self.n]))
        return flipped(rules.unfold(name(self.n)))
