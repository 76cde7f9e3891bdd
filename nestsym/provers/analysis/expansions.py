"""Elementary functions of a large variable, rewritten exactly in scales and convergent atoms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import floor as round_down
from typing import TypeVar

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.citations.asymptotics import stirling_estimate
from nestsym.kernel.language.limits import TendsToInfinity
from nestsym.kernel.language.logic import Eq, If, between
from nestsym.kernel.language.numbers import (
    ABS,
    MAX,
    MIN,
    POW,
    atan,
    binomial,
    ceil,
    cos,
    cosh,
    exp,
    factorial,
    floor,
    log,
    pi,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Operator, Term, as_term, subterms, symbol
from nestsym.notation.text import as_text
from nestsym.provers.analysis import laws, shifts
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.branches import branches
from nestsym.provers.analysis.derivatives import derivative_at, differentiate_nearby
from nestsym.provers.analysis.estimates import bounds
from nestsym.provers.analysis.growth import Growth, Imprecise, Lead
from nestsym.provers.analysis.known_limits import Oscillates
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.scales import Monomial, spelled
from nestsym.provers.analysis.sign_facts import sign_facts
from nestsym.provers.analysis.signs import Signed
from nestsym.provers.analysis.tails import body_of
from nestsym.provers.analysis.values import value_in, variable_sort
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.signs import NONZERO, transferred, weakened
from nestsym.provers.equations import vanishes
from nestsym.provers.steps import (
    by_algebra,
    by_logic,
    chained,
    instance,
    reflexive,
    replacing,
    right,
    then,
    tidied,
    use,
    with_arguments,
    within,
)

Result = TypeVar("Result")
# A constant times an unbounded monomial.
_Large = tuple[Term, Monomial]

y = symbol("‹y")
_MOST_LARGE_TERMS = 8


def _total(large: Sequence[_Large]) -> Term:
    return sum((constant * spelled(scale) for constant, scale in large), as_term(0))


class Expansion:
    """Taylor series are cut after `order` terms, with their remainders kept as atoms."""

    def __init__(self, growth: Growth, orders: Sequence[int]) -> None:
        self.growth, self.order = growth, orders[0]
        self.finer = Expansion(growth, orders[1:]) if orders[1:] else None
        self.tail, self.n = growth.tail, growth.n
        self.limits, self.scales = growth.limits, growth.scales
        self._done: dict[Term, Theorem] = {}
        self._rules: dict[Operator, Callable[[Term], Theorem]] = {
            exp: self._exponential,
            log: self._logarithm,
            sqrt: self._power,
            POW: self._power,
            atan: self._arctangent,
            factorial: self._factorial,
            binomial: self._binomial,
            **dict.fromkeys((sin, cos), self._wave),
            **dict.fromkeys((tan, sinh, cosh, tanh), self._by_meaning),
            **dict.fromkeys((floor, ceil), self._rounded),
            **dict.fromkeys((ABS, MAX, MIN, If), self._chosen),
        }

    def precisely(self, find: Callable[[Expansion], Result]) -> Result:
        """With this many terms, or the fewest more that are enough."""
        try:
            return find(self)
        except Imprecise:
            if self.finer is None:
                raise ProofFailed("the leading terms cancel to a high order") from None
        return self.finer.precisely(find)

    def of(self, term: Term) -> Theorem:
        return then(tidied(term), lambda tidy: replacing(tidy, self._atom))

    def sign(self, term: Term) -> Signed:
        equation = self.of(term)
        sign, known = self.growth.sign(right(equation))
        return sign, transferred(equation, known)

    def limit(self, term: Term) -> Theorem:
        """That a term tends to a value, or that it or its negative tends to infinity."""
        equation = self.of(term)
        outcome = self.growth.limit(right(equation))
        if isinstance(outcome, Theorem):
            return self.tail.carried(equation, outcome)
        return self.growth.infinite(outcome.after(equation))

    def along(self, tends: Theorem, large: Term) -> Theorem:
        """From the limit of a sequence or a function to that of its value at a term that grows."""
        grows = self.limit(large)
        if not rules.alike(grows.formula, TendsToInfinity(large, self.n)):
            raise ProofFailed(f"{as_text(large)} does not grow")
        function, value = tends.formula.args
        law = "limit_compose" if variable_sort(function) is INT else "limit_compose_function"
        return self.tail.law(law, tends, grows, u=function, F=function, g=large, a=value)

    def _atom(self, node: Term) -> Theorem | None:
        if not node.args or node in self.scales or node in self.limits:
            return None
        if self.n not in node.free:
            constants = self.tail.constants
            value = constants.evaluate(node)
            return then(value, lambda term: normal(term, constants))
        if canonical(node) not in self._done:
            rule = self._rules.get(node.op, lambda atom: self.tail.analysis.expand(atom, self))
            self._done[canonical(node)] = then(rule(node), self.of)
        return self._done[canonical(node)]

    def _through(self, function: Term, tends: Theorem) -> Theorem:
        """A smooth function of something that converges."""
        inner, point = body_of(tends, self.n), value_in(tends)
        demand = self.tail.constants.demand
        if not ratio_of(inner).mentions(self.n):
            constant = self.growth.algebra(inner, ratio_of(inner).term())
            return with_arguments(function(inner), lambda _: constant)
        if not self.order:
            smooth = derivative_at(function, point)
            values = {"f": inner, "F": function, "a": point, "b": smooth.slope}
            return self.limits.converging(
                self.tail.law("limit_continuous", tends, smooth.given(demand), **values)
            )
        slopes, premises = [function(y)], [tends]
        for _ in range(self.order):
            smooth = differentiate_nearby(slopes[-1], y)
            premises.append(use(rules.instantiate(smooth.theorem, {y: point}), demand))
            slopes.append(smooth.slope)
        values = {f"F{place}": LAMBDA(y, slope) for place, slope in enumerate(slopes)}
        both = self.tail.law(
            f"taylor_{self.order}", *premises, f=inner, a=point, n=self.n, t=self.n, **values
        )
        expansion, rest = (rules.conclude(part, both) for part in both.formula.args)
        return within(expansion, self.limits.converging(rest))

    def _exponential(self, node: Term) -> Theorem:
        """The exponent may need more terms than the exponential does."""
        argument, large, rest = self.precisely(lambda finer: finer._large_terms(node.args[0]))
        equation, exponent = with_arguments(node, lambda _: argument), right(argument)
        for factor, scale in large:
            piece = factor * spelled(scale)
            law = instance("exp_sum", x=piece, y=exponent - piece)
            equation = within(equation, within(law, self.scales.exponential(factor, scale)))
            exponent -= piece
        return within(equation, self._through(LAMBDA(y, exp(y)), rest))

    def _large_terms(self, term: Term) -> tuple[Theorem, list[_Large], Theorem]:
        """A term expanded, its unbounded terms, and the limit of what they leave."""
        equation = self.of(term)
        rest = right(equation)
        large: list[_Large] = []
        for _ in range(_MOST_LARGE_TERMS):
            if (found := self.growth.large_part(rest)) is None:
                break
            constant, scale = found
            large += [
                (count * unit.term(), scale) for count, unit in ratio_of(constant).monomials()
            ]
            rest = right(equation) - _total(large)
        if isinstance(tends := self.growth.limit(rest), Lead):
            raise ProofFailed(f"{as_text(term)} has too many unbounded terms")
        return equation, large, tends

    def _lead(self, term: Term) -> Lead:
        equation = self.of(term)
        return self.growth.lead(right(equation)).after(equation)

    def _logarithm(self, node: Term) -> Theorem:
        lead = self.precisely(lambda finer: finer._lead(node.args[0]))
        if lead.sign[0] <= 0:
            raise ProofFailed(f"{as_text(node)} is not defined in the end")
        signs = (self.scales.positive(lead.scale), self.growth.sign(lead.cofactor)[1])
        law = use("log_product", *signs, x=spelled(lead.scale), y=lead.cofactor)
        parts = (self.scales.logarithm(lead.scale), self._through(LAMBDA(y, log(y)), lead.tends))
        return chained(with_arguments(node, lambda _: lead.equation), within(law, *parts))

    def _power(self, node: Term) -> Theorem:
        base, exponent = node.args[0], node.args[-1]
        if base is as_term(-1) and exponent.sort is INT:
            return self._simpler(node) or self._bounded(node, node)
        sign, known = self.precisely(lambda finer: finer.sign(base))
        if sign > 0:
            return laws.as_exponential(node, known)
        if node.op is sqrt:
            return rules.decide(Eq(node, 0), known, instance("square_root", x=base))
        if sign == 0 and self.tail.holds(Eq(exponent, 0)):
            return use("power_zero", self.tail.demand, x=base, y=exponent)
        if sign == 0:
            return use("power_of_zero", known, self.tail.demand, x=base, y=exponent)
        if exponent.sort is not INT:
            raise ProofFailed(f"{as_text(node)} has a negative base")
        law = instance("integer_power_product", x=-1, y=-base, n=exponent)
        apart = use(law, by_logic(law.formula.args[0], known))
        return laws.regrouped(node, -1 * -base, apart, self.tail.demand)

    def _simpler(self, node: Term) -> Theorem | None:
        equation = normal(node, self.tail)
        return None if rules.alike(right(equation), node) else equation

    def _bounded(self, atom: Term, wave: Term) -> Theorem:
        """Keep an atom that is no larger than a sine, a cosine or a power of -1."""
        self.limits.note_bounded(by_logic(abs(atom) <= 1, *sign_facts(wave)))
        return reflexive(atom)

    def _wave(self, node: Term) -> Theorem:
        with suppress(Oscillates):
            argument, large, rest = self.precisely(lambda finer: finer._large_terms(node.args[0]))
            equation = with_arguments(node, lambda _: argument)
            if not large:
                return chained(equation, self._through(LAMBDA(y, node.op(y)), rest))
            turns = ratio_of(_total(large) / pi).term()
            if turns.sort is INT and not vanishes(right(argument) - turns * pi):
                law = instance(f"{node.op.name}_sum", x=turns * pi, y=node.args[0] - turns * pi)
                return rules.conclude(Eq(node, right(law)), law)
        return self._simpler(node) or self._bounded(node, node)

    def _by_meaning(self, node: Term) -> Theorem:
        return use(f"{node.op.name}_means", self.tail.demand, x=node.args[0])

    def _arctangent(self, node: Term) -> Theorem:
        equation = with_arguments(node, self.of)
        outcome = self.growth.limit(right(equation).args[0])
        if isinstance(outcome, Theorem):
            return chained(equation, self._through(LAMBDA(y, atan(y)), outcome))
        return use("atan_reciprocal", self.tail.demand, x=node.args[0])

    def _chosen(self, node: Term) -> Theorem:
        for test, value in branches(node):
            if known := self.tail.holds(test):
                return by_logic(Eq(node, value), known)
        if node.op is ABS and node.args[0].op in (sin, cos):
            return self._bounded(node, node.args[0])
        raise Oscillates(f"{as_text(node)} keeps changing its branch")

    def _rounded(self, node: Term) -> Theorem:
        simpler = self._simpler(node)
        if simpler and all(part.op is not node.op for part in subterms(right(simpler))):
            return simpler
        (argument,) = node.args
        if steady := self.bracket(argument):
            return by_logic(Eq(node, steady[0] + (node.op is ceil)), *steady[1:])
        name = self.tail.named(node - argument)
        self.limits.note_bounded(by_logic(abs(right(name)) <= 1, name))
        return by_logic(Eq(node, argument + right(name)), name)

    def bracket(self, term: Term) -> tuple[int, Theorem, Theorem] | None:
        """The integer that a convergent term ends strictly above, and less than 1 above."""
        outcome = self.growth.limit(right(self.of(term)))
        found = bounds(value_in(outcome)) if isinstance(outcome, Theorem) else None
        for whole in () if found is None else (round_down(found[1]), round_down(found[1]) - 1):
            above, below = self.tail.holds(term > whole), self.tail.holds(term < whole + 1)
            if above and below:
                return whole, above, below
        return None

    def _factorial(self, node: Term) -> Theorem:
        (count,) = node.args
        if count.sort is not INT:
            raise ProofFailed(f"{as_text(count)} is not known to be an integer")
        tends, estimate = self.along(instance("stirling"), count), stirling_estimate(count)
        positive = instance("exp_positive", x=estimate.args[0])
        nonzero = weakened(positive, NONZERO)
        equation = by_algebra(node, node / estimate * estimate, lambda _: nonzero)
        return within(equation, self.limits.converging(tends))

    def _binomial(self, node: Term) -> Theorem:
        top, bottom = node.args
        if polynomial := shifts.written_out(node, self.tail):
            return polynomial
        if top.sort is not INT or bottom.sort is not INT:
            raise ProofFailed(f"{as_text(node)} is not a quotient of factorials")
        if negative := self.tail.holds(bottom < 0):
            return use("binomial_negative", negative, x=top, n=bottom)
        if beyond := self.tail.holds(bottom > top):
            return use("binomial_beyond", beyond, self.tail.demand, m=top, n=bottom)
        inside = map(self.tail.demand, between(0, bottom, top).args)
        return use("binomial_factorials", *inside, m=top, n=bottom)
