"""Leading terms and limits of rational functions whose atoms are of three kinds.

Scales are positive and tend to zero or infinity: n, log n, log log n, ... and exponentials of
unbounded monomials. Other atoms converge, or stay between -1 and 1.
"""

from __future__ import annotations

from functools import reduce
from operator import add

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical, collected
from nestsym.kernel.language.limits import TendsTo, TendsToInfinity
from nestsym.kernel.language.logic import And, Eq
from nestsym.kernel.language.numbers import DIV, MUL, NEG, POW, exp, log
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import NUMBER, Term, as_term
from nestsym.provers.analysis import laws
from nestsym.provers.analysis.algebra import Ratio, product, ratio_of
from nestsym.provers.analysis.context import Split
from nestsym.provers.analysis.monomials import Lead, Monomial, over, spelled
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.signs import RELATION, Sign, sign_of
from nestsym.provers.analysis.tails import Tail, body_of
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.evident import EvidentSigns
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
    instance,
    reflexive,
    replacing,
    right,
    then,
    use,
    with_arguments,
    within,
)

_MOST_TERMS = 1500
_LARGEST_MULTIPLE = 16


class Imprecise(ProofFailed):
    """The leading terms cancel: the expansions must go further."""


class Oscillates(ProofFailed):
    """A factor that has no limit stands in a leading term."""


def _whole_multiple(constant: Term) -> tuple[int, Term]:
    """A constant as an integer times a unit, so that exp(2x) and exp(-x) share a scale."""
    count = ratio_of(constant).factors()[0].numerator
    count = count if 0 < abs(count) <= _LARGEST_MULTIPLE else 1
    return count, (ratio_of(constant) / count).term()


class Growth:
    def __init__(self, tail: Tail) -> None:
        self.tail, self.n = tail, tail.n
        self._positive: dict[Term, Theorem] = {self.n: tail.own[0]}
        self._logarithms = [tail.law("infinity_variable")]
        self._limits: dict[Term, Theorem] = {}
        self._bounded: dict[Term, Theorem] = {}
        self._cofactors: dict[Term, Lead] = {}
        self._ones: dict[Monomial, Theorem] = {}
        self._note(tail.law("infinity_reciprocal", self._logarithms[0], f=self.n))

    def knows(self, atom: Term) -> bool:
        key = canonical(atom)
        return key in self._positive or key in self._limits or key in self._bounded

    def converging(self, tends: Theorem) -> Theorem:
        """Make an atom of what tends to a limit, and return the equation that names it."""
        name = self.tail.named(body_of(tends, self.n))
        self._note(self.tail.carried(flipped(name), self._normal_value(tends)))
        return name

    def bounded(self, bound: Theorem) -> None:
        """Accept an atom whose absolute value is at most 1."""
        self._bounded[canonical(bound.formula.args[0].args[0])] = self.tail.eventually(bound)

    def exponential(self, factor: Term, monomial: Monomial) -> Theorem:
        """exp of a constant times an unbounded monomial, in terms of scales."""
        size, (count, unit) = spelled(monomial), _whole_multiple(factor)
        if unit is as_term(1) and size.op is log:
            scale = use("exp_log", self._positive[size.args[0]], x=size.args[0])
        else:
            self._positive[canonical(exp(unit * size))] = instance("exp_positive", x=unit * size)
            scale = reflexive(exp(unit * size))
        regrouped = self.algebra(factor * size, count * (unit * size))
        law = instance("exp_multiple", x=unit * size, y=count)
        return within(chained(with_arguments(exp(factor * size), lambda _: regrouped), law), scale)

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
        return scale, level, value_in(self._normal_value(self._tends(total)))

    def logarithm(self, monomial: Monomial) -> Theorem:
        whole, equation = laws.positive_product([(self._positive[s], k) for s, k in monomial])
        regrouped = self.algebra(spelled(monomial), whole.formula.args[0])
        start = with_arguments(log(spelled(monomial)), lambda _: regrouped)
        return then(chained(start, equation), lambda term: replacing(term, self._log_of_scale))

    def _log_of_scale(self, atom: Term) -> Theorem | None:
        if atom.op is not log:
            return None
        if atom.args[0].op is exp:
            return instance("log_exp", x=atom.args[0].args[0])
        if canonical(atom) not in self._positive:
            facts = self.tail.law("infinity_log", self._logarithms[-1], f=atom.args[0])
            self._logarithms.append(rules.conclude(TendsToInfinity(atom, self.n), facts))
            self._note(rules.conclude(facts.formula.args[1], facts))
            self._note(self.tail.law("infinity_reciprocal", facts, f=atom))
            meaning = self.tail.law("tends_to_infinity_means", f=atom)
            above = rules.decide(right(meaning), meaning, self._logarithms[-1])
            self._positive[canonical(atom)] = self.tail.take(rules.specialize(above, 0))
        return None

    def positive(self, monomial: Monomial) -> Theorem:
        signs = EvidentSigns()
        for scale, _ in monomial:
            signs.learn(self._positive[scale])
        return signs.proof(spelled(monomial))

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

    def sign(self, term: Term) -> Sign:
        """The sign that a term has in the end."""
        if canonical(term) in self._positive:
            return 1, self._positive[canonical(term)]
        if self.n not in term.free:
            return sign_of(term, self.tail.constants)
        return self.tail.once((Growth.sign, canonical(term)), lambda: self._sign(term))

    def _sign(self, term: Term) -> Sign:
        if canonical(term) in self._cofactors:
            return self._cofactor_sign(self._cofactors[canonical(term)])
        lead = self.lead(term)
        sign, known = self._cofactor_sign(lead)
        pattern = And(Eq(a, b * c), b > 0, RELATION[sign](c, 0)) >> RELATION[sign](a, 0)
        premises = (lead.equation, self.positive(lead.scale), known)
        return sign, use(pattern, *premises, a=term, b=spelled(lead.scale), c=lead.cofactor)

    def _cofactor_sign(self, lead: Lead) -> Sign:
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
        return self._normal_value(self.tail.carried(like, self._tends(right(like))))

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
        eventual = map(self.tail.eventually, (self.positive(inverse), quotient))
        premises = (tends, known, self._tends(small), *eventual)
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
        tends = self._normal_value(self._tends(right(equation).args[1]))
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
        # The leading terms cancel exactly, once scales of one size are seen to be equal.
        rest = self._relative({own: part for own, part in groups.items() if own not in level}, ())
        top = self._relative(level, scale)
        ones = within(
            reflexive(top), *(self._ones[over(own, scale)] for own in level if own != scale)
        )
        zero = then(ones, lambda constant: normal(constant, self.tail.constants))
        zero = chained(zero, sign_of(right(zero), self.tail.constants)[1])
        pattern = And(Eq(a, b * c + laws.x), Eq(c, 0)) >> Eq(a, laws.x)
        apart = self.algebra(term, spelled(scale) * top + rest)
        dropped = use(pattern, apart, zero, a=term, b=spelled(scale), c=top, x=rest)
        lead = self.lead(rest)
        return Lead(lead.scale, chained(dropped, lead.equation), lead.tends, lead.sign)

    def _grouped(self, polynomial: Ratio) -> dict[Monomial, Ratio]:
        if len(polynomial.above) > _MOST_TERMS:
            raise ProofFailed("the expansion is too long")
        scales = [atom for atom in polynomial.atoms if atom in self._positive]
        parts = polynomial.by_powers(scales).items()
        return {over(tuple(zip(scales, powers, strict=True)), ()): part for powers, part in parts}

    def _dominant(self, scales: list[Monomial]) -> Monomial:
        """The largest. Two that cannot be compared do no harm if a third exceeds both."""
        doubt = None
        for candidate in scales:
            try:
                if all(self.order(over(other, candidate)) <= 0 for other in scales):
                    return candidate
            except Split as split:
                doubt = doubt or split
        assert doubt is not None
        raise doubt

    def _relative(self, groups: dict[Monomial, Ratio], scale: Monomial) -> Term:
        """A polynomial over a monomial, with any bounded atoms as the last factors of its terms."""
        parts = []
        for own, coefficient in groups.items():
            bounded = [atom for atom in coefficient.atoms if atom in self._bounded]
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
        if self._plainly_small(monomial):
            return -1
        if self._plainly_small(inverse):
            return 1
        logarithm = self.logarithm(monomial)
        lead = self.lead(right(logarithm))
        if lead.sign[0] > 0:
            return -self.order(inverse)
        undone = flipped(use("exp_log", self.positive(monomial), x=size))
        if not lead.sign[0]:
            zero = then(
                chained(logarithm, lead.equation), lambda term: self.algebra(term, as_term(0))
            )
            self._ones[monomial] = chained(undone, use("exp_zero", zero, x=log(size)))
            self._note(self.tail.carried(self._ones[monomial], self._tends(as_term(1))))
            return 0
        self.order(lead.scale)
        decays = self.tail.law("infinity_exp", self.infinite(lead), f=-right(logarithm))
        equation = chained(undone, with_arguments(exp(log(size)), lambda _: logarithm))
        self._note(
            self.tail.carried(equation, rules.conclude(TendsTo(right(equation), self.n, 0), decays))
        )
        return -1

    def _plainly_small(self, monomial: Monomial) -> bool:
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
        self._note(self.tail.carried(self.algebra(spelled(monomial), steps), self._tends(steps)))
        return True

    def _note(self, tends: Theorem) -> None:
        self._limits[canonical(body_of(tends, self.n))] = tends

    def _normal_value(self, tends: Theorem) -> Theorem:
        return with_value(tends, normal(value_in(tends), self.tail.constants))

    def _tends(self, term: Term) -> Theorem:
        """The limit of a term from the limits of its parts."""
        key = canonical(term)
        if key not in self._limits:
            tends = self._by_laws(term)
            tidy = TendsTo(term, self.n, collected(canonical(value_in(tends))))
            self._limits[key] = rules.conclude(tidy, tends)
        return self._limits[key]

    def _by_laws(self, term: Term) -> Theorem:
        law, args = self.tail.law, term.args
        if self.n not in term.free:
            return law("limit_constant", a=term)
        if operands(term) is None:
            raise (Oscillates if canonical(term) in self._bounded else ProofFailed)(
                "a part has no limit"
            )
        first = self._tends(args[0])
        values = {"f": args[0], "a": value_in(first)}
        if term.op is MUL and canonical(args[1]) in self._bounded:
            if value_in(first) is not as_term(0):
                raise Oscillates("a part has no limit")
            return law(
                "limit_bounded", first, self._bounded[canonical(args[1])], f=args[0], g=args[1]
            )
        if term.op is NEG:
            return law("limit_neg", first, **values)
        if term.op is POW:
            raised = law("limit_pow", first, self.tail.constants.demand, k=args[1], **values)
            return self._normal_value(raised) if value_in(first).op is NUMBER else raised
        second = self._tends(args[1])
        values |= {"g": args[1], "b": value_in(second)}
        needs = [self.tail.constants.demand] * (term.op is DIV)
        return law(f"limit_{term.op.name}", first, second, *needs, **values)
