"""Leading terms and limits of rational functions of scales, and of atoms that stay bounded."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.limits import TendsTo
from nestsym.kernel.language.logic import And, Eq
from nestsym.kernel.language.numbers import exp, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, as_term
from nestsym.provers.analysis import laws
from nestsym.provers.analysis.algebra import Ratio, product, ratio_of
from nestsym.provers.analysis.known_limits import KnownLimits
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.scales import Monomial, Scales, over, spelled
from nestsym.provers.analysis.signs import RELATION, Signed, sign_of
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.tails import Tail, body_of
from nestsym.provers.analysis.values import value_in
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.factoring import negated
from nestsym.provers.elementary.signs import NONZERO, weakened
from nestsym.provers.equations import balanced_sum
from nestsym.provers.steps import (
    a,
    b,
    by_algebra,
    c,
    chained,
    flipped,
    reflexive,
    right,
    then,
    use,
    with_arguments,
    within,
)

_MOST_TERMS = 1500


class Imprecise(ProofFailed):
    """The leading terms cancel: the expansions must go further."""


@dataclass(frozen=True)
class Lead:
    """`equation` makes a term its scale times a cofactor, which `tends` to a value of this sign."""

    scale: Monomial
    equation: Theorem
    tends: Theorem
    sign: Signed

    @property
    def cofactor(self) -> Term:
        return right(self.equation).args[1]

    def after(self, equation: Theorem) -> Lead:
        """The same for an equation's left side, if this is the lead of its right side."""
        return replace(self, equation=chained(equation, self.equation))


class Growth:
    def __init__(self, tail: Tail) -> None:
        self.tail, self.n = tail, tail.n
        self.limits = KnownLimits(tail)
        self.scales = Scales(self.limits, self._nonzero)
        self._cofactors: dict[Term, Lead] = {}
        # Equations to 1, for the quotients of scales that differ only in how they are written.
        self._ones: dict[Monomial, Theorem] = {}

    def large_part(self, term: Term) -> tuple[Term, Monomial] | None:
        """The constant and the scale of the leading term, if that is unbounded. Only a proposal."""
        ratio = ratio_of(term)
        below = self.lead(ratio.denominator.term())
        groups = self._grouped(ratio.numerator)
        large = [scale for scale in groups if self.order(over(scale, below.scale)) > 0]
        if not large:
            return None
        scale, _, value = self._top({scale: groups[scale] for scale in large})
        if value is not as_term(0):
            quotient = normal(value / value_in(below.tends), self.tail.constants)
            return right(quotient), over(scale, below.scale)
        lead = self.lead(term)
        return (value_in(lead.tends), lead.scale) if self.order(lead.scale) > 0 else None

    def _top(self, groups: dict[Monomial, Ratio]) -> tuple[Monomial, dict[Monomial, Ratio], Term]:
        """The largest scale, the groups of that size, and the limit of their coefficients."""
        scale = self._dominant(list(groups))
        level = {own: part for own, part in groups.items() if not self.order(over(own, scale))}
        total = self._relative({(): reduce(add, level.values())}, ())
        return scale, level, value_in(self.limits.normal_value(self.limits.of(total)))

    def algebra(self, left: Term, other: Term) -> Theorem:
        return by_algebra(left, other, self._nonzero)

    def _nonzero(self, goal: Term) -> Theorem:
        divisor = goal.args[0]
        if self.n not in divisor.free:
            return self.tail.constants.demand(goal)
        sign, known = self.sign(divisor)
        if not sign:
            raise ProofFailed("a divisor is eventually zero")
        return weakened(known, NONZERO)

    def sign(self, term: Term) -> Signed:
        """The sign that a term has in the end."""
        if term in self.scales:
            return 1, self.scales.positive(((canonical(term), 1),))
        if self.n not in term.free:
            return sign_of(term, self.tail.constants)
        return self.tail.once((Growth.sign, canonical(term)), lambda: self._sign(term))

    def _sign(self, term: Term) -> Signed:
        if canonical(term) in self._cofactors:
            return self._cofactor_sign(self._cofactors[canonical(term)])
        lead = self.lead(term)
        sign, known = self._cofactor_sign(lead)
        pattern = And(Eq(a, b * c), b > 0, RELATION[sign](c, 0)) >> RELATION[sign](a, 0)
        premises = (lead.equation, self.scales.positive(lead.scale), known)
        return sign, use(pattern, *premises, a=term, b=spelled(lead.scale), c=lead.cofactor)

    def _cofactor_sign(self, lead: Lead) -> Signed:
        if self.n not in lead.cofactor.free:
            return sign_of(lead.cofactor, self.tail.constants)
        tends, known = (lead.tends, lead.sign[1]) if lead.sign[0] > 0 else self._negated(lead)
        values = {"f": body_of(tends, self.n), "a": value_in(tends)}
        positive = self.tail.take(self.tail.law("limit_positive", tends, known, **values))
        if lead.sign[0] > 0:
            return 1, positive
        return -1, negated(positive)

    def _negated(self, lead: Lead) -> tuple[Theorem, Theorem]:
        value = value_in(lead.tends)
        tends = self.tail.law("limit_neg", lead.tends, f=lead.cofactor, a=value)
        return tends, use((a < 0) >> (-a > 0), lead.sign[1], a=value)

    def limit(self, term: Term) -> Theorem | Lead:
        """A TendsTo theorem, or the leading term of what is unbounded."""
        ratio = ratio_of(term)
        below = self.lead(ratio.denominator.term())
        groups = self._grouped(ratio.numerator)
        if all(self.order(over(scale, below.scale)) <= 0 for scale in groups):
            like = self.algebra(term, self._relative(groups, below.scale) / below.cofactor)
        else:
            lead = self.lead(term)
            if self.order(lead.scale) > 0:
                return lead
            like = lead.equation
        return self.limits.normal_value(self.tail.carried(like, self.limits.of(right(like))))

    def infinite(self, lead: Lead) -> Theorem:
        """That an unbounded term, or its negative, tends to infinity."""
        term, tends, known = lead.equation.formula.args[0], lead.tends, lead.sign[1]
        equation = lead.equation
        if lead.sign[0] < 0:
            term, (tends, known) = -term, self._negated(lead)
            equation = within(reflexive(term), equation)
        inverse = over((), lead.scale)
        cofactor, small = body_of(tends, self.n), spelled(inverse)
        quotient = chained(equation, self.algebra(right(equation), cofactor / small))
        eventual = map(self.tail.eventually, (self.scales.positive(inverse), quotient))
        premises = (tends, known, self.limits.of(small), *eventual)
        return self.tail.law(
            "infinity_quotient", *premises, f=term, g=small, h=cofactor, a=value_in(tends)
        )

    def lead(self, term: Term) -> Lead:
        found = self.tail.once((Growth.lead, canonical(term)), lambda: self._lead(term))
        if found.sign[0]:
            self._cofactors.setdefault(canonical(found.cofactor), found)
        return found

    def _lead(self, term: Term) -> Lead:
        ratio = ratio_of(term)
        if not ratio.denominator.mentions(self.n):
            return self._polynomial_lead(term, ratio)
        top, bottom = ratio.numerator.term(), ratio.denominator.term()
        above, below = self.lead(top), self.lead(bottom)
        if not below.sign[0]:
            raise ProofFailed("a divisor is eventually zero")
        scale = over(above.scale, below.scale)
        cofactor = above.cofactor / below.cofactor if above.sign[0] else as_term(0)
        equation = within(self.algebra(term, top / bottom), above.equation, below.equation)
        equation = chained(equation, self.algebra(right(equation), spelled(scale) * cofactor))
        return self._finished(scale, equation)

    def _finished(self, scale: Monomial, equation: Theorem) -> Lead:
        tends = self.limits.normal_value(self.limits.of(right(equation).args[1]))
        sign = sign_of(value_in(tends), self.tail.constants)
        if not sign[0] and scale:
            zero = self.algebra(right(equation), 1 * as_term(0))
            return Lead((), chained(equation, zero), tends, sign)
        return Lead(scale, equation, tends, sign)

    def _polynomial_lead(self, term: Term, ratio: Ratio) -> Lead:
        groups = self._grouped(ratio)
        if not groups:
            return self._finished((), self.algebra(term, 1 * as_term(0)))
        scale, level, value = self._top(groups)
        if sign_of(value, self.tail.constants)[0]:
            cofactor = self._relative(groups, scale)
            return self._finished(scale, self.algebra(term, spelled(scale) * cofactor))
        if reduce(add, level.values()).mentions(self.n):
            raise Imprecise("the leading terms cancel")
        rest = self._relative({own: part for own, part in groups.items() if own not in level}, ())
        return self._lead_of_rest(term, scale, level, rest)

    def _lead_of_rest(
        self, term: Term, scale: Monomial, level: dict[Monomial, Ratio], rest: Term
    ) -> Lead:
        """The leading terms cancel exactly, once scales of one size are seen to be equal."""
        top = self._relative(level, scale)
        ones = within(
            reflexive(top), *(self._ones[over(own, scale)] for own in level if own != scale)
        )
        zero = then(ones, lambda constant: normal(constant, self.tail.constants))
        zero = chained(zero, sign_of(right(zero), self.tail.constants)[1])
        pattern = And(Eq(a, b * c + laws.x), Eq(c, 0)) >> Eq(a, laws.x)
        apart = self.algebra(term, spelled(scale) * top + rest)
        dropped = use(pattern, apart, zero, a=term, b=spelled(scale), c=top, x=rest)
        return self.lead(rest).after(dropped)

    def _grouped(self, polynomial: Ratio) -> dict[Monomial, Ratio]:
        if len(polynomial.above) > _MOST_TERMS:
            raise ProofFailed("the expansion is too long")
        scales = [atom for atom in polynomial.atoms if atom in self.scales]
        parts = polynomial.by_powers(scales).items()
        return {over(tuple(zip(scales, powers, strict=True)), ()): part for powers, part in parts}

    def _dominant(self, scales: list[Monomial]) -> Monomial:
        """The largest. Two that cannot be compared do no harm if a third exceeds both."""
        doubts: list[Split] = []
        for candidate in scales:
            try:
                if all(self.order(over(other, candidate)) <= 0 for other in scales):
                    return candidate
            except Split as split:
                doubts.append(split)
        raise doubts[0]

    def _relative(self, groups: dict[Monomial, Ratio], scale: Monomial) -> Term:
        """A polynomial over a monomial, with any bounded atoms as the last factors of its terms."""
        parts = []
        for own, coefficient in groups.items():
            bounded = [atom for atom in coefficient.atoms if self.limits.is_bounded(atom)]
            for powers, part in coefficient.by_powers(bounded).items():
                waves = [atom for atom, k in zip(bounded, powers, strict=True) for _ in range(k)]
                sizes = [spelled(over(own, scale))] * (own != scale)
                parts.append(product([part.term(), *sizes, *waves]))
        return balanced_sum(parts)

    def order(self, monomial: Monomial) -> int:
        """-1 if the monomial tends to zero, 1 if to infinity, and 0 if it is 1."""
        if not monomial:
            return 0
        return self.tail.once((Growth.order, monomial), lambda: self._order(monomial))

    def _order(self, monomial: Monomial) -> int:
        inverse, size = over((), monomial), spelled(monomial)
        if self.scales.is_plainly_small(monomial):
            return -1
        if self.scales.is_plainly_small(inverse):
            return 1
        logarithm = self.scales.logarithm(monomial)
        lead = self.lead(right(logarithm))
        if lead.sign[0] > 0:
            return -self.order(inverse)
        undone = flipped(use("exp_log", self.scales.positive(monomial), x=size))
        if not lead.sign[0]:
            zero = chained(logarithm, lead.equation, self.algebra(right(lead.equation), as_term(0)))
            self._ones[monomial] = chained(undone, use("exp_zero", zero, x=log(size)))
            self.limits.note(self.tail.carried(self._ones[monomial], self.limits.of(as_term(1))))
            return 0
        self.order(lead.scale)  # This notes the limit that `infinite` needs.
        decays = self.tail.law("infinity_exp", self.infinite(lead), f=-right(logarithm))
        equation = chained(undone, with_arguments(exp(log(size)), lambda _: logarithm))
        falls = rules.conclude(TendsTo(right(equation), self.n, 0), decays)
        self.limits.note(self.tail.carried(equation, falls))
        return -1
