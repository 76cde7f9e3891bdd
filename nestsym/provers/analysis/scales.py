"""Scales: positive atoms that tend to zero or to infinity, and products of their powers.

They are n, log n, log log n, ... and the exponentials of unbounded monomials.
"""

from collections import Counter

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.limits import TendsToInfinity
from nestsym.kernel.language.numbers import exp, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, as_term
from nestsym.provers.analysis import laws
from nestsym.provers.analysis.algebra import power, product, ratio_of
from nestsym.provers.analysis.known_limits import KnownLimits
from nestsym.provers.analysis.tails import body_of
from nestsym.provers.elementary.evident import EvidentSigns
from nestsym.provers.steps import (
    Prove,
    by_algebra,
    instance,
    reflexive,
    replacing,
    right,
    then,
    use,
    within,
)

# Scales with their exponents, in a fixed order.
Monomial = tuple[tuple[Term, int], ...]

_LARGEST_MULTIPLE = 16


def over(above: Monomial, below: Monomial) -> Monomial:
    powers = Counter(dict(above))
    powers.subtract(dict(below))
    return tuple(sorted(((s, k) for s, k in powers.items() if k), key=lambda item: item[0].key))


def spelled(monomial: Monomial) -> Term:
    return product(power(scale, k) if k > 0 else power(1 / scale, -k) for scale, k in monomial)


def _whole_multiple(constant: Term) -> tuple[int, Term]:
    """A constant as an integer times a unit, so that exp(2x) and exp(-x) share a scale."""
    count = ratio_of(constant).factors()[0].numerator
    count = count if 0 < abs(count) <= _LARGEST_MULTIPLE else 1
    return count, (ratio_of(constant) / count).term()


class Scales:
    """Those that have come up in a tail. `nonzero` shows that a divisor is not zero there."""

    def __init__(self, limits: KnownLimits, nonzero: Prove) -> None:
        self.limits, self._nonzero = limits, nonzero
        self.tail, self.n = limits.tail, limits.n
        self._positive: dict[Term, Theorem] = {self.n: self.tail.own[0]}
        self._logarithms = [self.tail.law("infinity_variable")]
        limits.note(self.tail.law("infinity_reciprocal", self._logarithms[0], f=self.n))

    def __contains__(self, atom: Term) -> bool:
        return canonical(atom) in self._positive

    def exponential(self, factor: Term, monomial: Monomial) -> Theorem:
        """exp of a constant times an unbounded monomial, in terms of scales."""
        size, (count, unit) = spelled(monomial), _whole_multiple(factor)
        if unit is as_term(1) and size.op is log:
            scale = use("exp_log", self._positive[size.args[0]], x=size.args[0])
        else:
            self._positive[canonical(exp(unit * size))] = instance("exp_positive", x=unit * size)
            scale = reflexive(exp(unit * size))
        law = instance("exp_multiple", x=unit * size, y=count)
        equation = laws.regrouped(exp(factor * size), count * (unit * size), law, self._nonzero)
        return within(equation, scale)

    def logarithm(self, monomial: Monomial) -> Theorem:
        whole, equation = laws.positive_product([(self._positive[s], k) for s, k in monomial])
        atom = log(spelled(monomial))
        equation = laws.regrouped(atom, whole.formula.args[0], equation, self._nonzero)
        return then(equation, lambda term: replacing(term, self._log_of_scale))

    def _log_of_scale(self, atom: Term) -> Theorem | None:
        if atom.op is not log:
            return None
        if atom.args[0].op is exp:
            return instance("log_exp", x=atom.args[0].args[0])
        if atom not in self:
            facts = self.tail.law("infinity_log", self._logarithms[-1], f=atom.args[0])
            self._logarithms.append(rules.conclude(TendsToInfinity(atom, self.n), facts))
            self.limits.note(rules.conclude(facts.formula.args[1], facts))
            self.limits.note(self.tail.law("infinity_reciprocal", facts, f=atom))
            meaning = self.tail.law("tends_to_infinity_means", f=atom)
            above = rules.decide(right(meaning), meaning, self._logarithms[-1])
            self._positive[canonical(atom)] = self.tail.take(rules.specialize(above, 0))
        return None

    def positive(self, monomial: Monomial) -> Theorem:
        signs = EvidentSigns()
        for scale, _ in monomial:
            signs.learn(self._positive[scale])
        return signs.proof(spelled(monomial))

    def is_plainly_small(self, monomial: Monomial) -> bool:
        """For reciprocals of n and its logarithms, and for one of these over an earlier one."""
        chain = [canonical(body_of(grows, self.n)) for grows in self._logarithms]
        if any(scale not in chain for scale, _ in monomial):
            return False
        if all(k < 0 for _, k in monomial):
            return True
        places = sorted((chain.index(scale), k) for scale, k in monomial)
        if [k for _, k in places] != [-1, 1]:
            return False
        steps = product(
            chain[place + 1] / chain[place] for place in range(places[0][0], places[1][0])
        )
        equation = by_algebra(spelled(monomial), steps, self._nonzero)
        self.limits.note(self.tail.carried(equation, self.limits.of(steps)))
        return True
