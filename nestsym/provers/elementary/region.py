"""The set of points at which some hypotheses hold, and what is known there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import TRUE, And, Not, Or, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import BOOL, KernelError, Term, fresh, symbol
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary import samples
from nestsym.provers.elementary.evident import EvidentSigns
from nestsym.provers.elementary.quotients import Quotient, product_of, quotient, solved_for
from nestsym.provers.elementary.signs import (
    IMPOSSIBLE,
    NONNEGATIVE,
    NONPOSITIVE,
    Sign,
    as_sign,
    stating,
    transferred,
    weakened,
)
from nestsym.provers.steps import by_algebra, by_logic, use

# Proves a formula in a region, or raises ProofFailed.
Prover = Callable[["Region", Term], Theorem]
# One way to prove a goal, given a prover for the simpler goals that it leads to.
Plan = Callable[[Prover], Theorem]


class Searcher(Protocol):
    """The search that a region belongs to."""

    def region(self, hypotheses: Iterable[Term], parent: Region | None = None) -> Region: ...

    def side_condition(self, region: Region, formula: Term, plain: bool) -> Theorem: ...

    def spend(self, steps: int) -> None: ...


class Region:
    """A theorem holds in a region if all its assumptions are among the region's hypotheses."""

    def __init__(self, hypotheses: tuple[Term, ...], search: Searcher, parent: Region | None):
        self.hypotheses, self.search, self._parent = hypotheses, search, parent
        self.assumptions = [rules.assume(hypothesis) for hypothesis in hypotheses]

    @cached_property
    def evident(self) -> EvidentSigns:
        signs = EvidentSigns(self._parent.evident if self._parent else None)
        signs.learn_from(self.assumptions[len(self._parent.hypotheses) if self._parent else 0 :])
        return signs

    @property
    def points(self) -> tuple[samples.Point, ...]:
        return samples.points(self.hypotheses)

    def where(self, *conditions: Term) -> Region:
        return self.search.region((*self.hypotheses, *conditions), self)

    def without(self, hypothesis: Term, *instead: Term) -> Region:
        others = (other for other in self.hypotheses if other is not hypothesis)
        return self.search.region((*others, *instead))

    def fresh(self, like: Term, *avoid: Term) -> Term:
        return fresh(like, *self.hypotheses, *avoid)

    def seen(self, term: Term) -> Sign:
        """The signs that a term is seen to take at the sample points."""
        signs = IMPOSSIBLE
        for point in self.points:
            signs |= point.sign(term)
        return signs

    def refutes(self, formula: Term) -> bool:
        return any(point[formula] is False for point in self.points)

    def allows(self, case: Term) -> bool:
        """False if the hypotheses plainly exclude a case."""
        return bool(self.where(case).points) or not self.holds(Not(case))

    def read_off(self, term: Term, sign: Sign) -> Theorem:
        """The theorem that a term has this sign. Raises `ProofFailed` unless that is evident."""
        if self.evident.sign(term) not in sign:
            raise ProofFailed("the sign is not evident")
        return weakened(self.evident.proof(term), sign)

    def need(self, formula: Term) -> Theorem:
        """A proof of a side condition. Raises `ProofFailed` unless it is an easy one."""
        return self.search.side_condition(self, formula, plain=False)

    def holds(self, formula: Term) -> Theorem | None:
        """A proof of a formula, if it takes no search."""
        with suppress(ProofFailed):
            return self.search.side_condition(self, formula, plain=True)
        return None

    def sign_among(self, term: Term, *options: Sign) -> Sign | None:
        """The first of these signs that the term plainly has, or else any that a search shows."""
        for sign in options:
            if self.holds(stating(term, sign)):
                return sign
        if not self.points:
            return None
        for sign in reversed(options):
            with suppress(ProofFailed):
                self.need(stating(term, sign))
                return sign
        return None

    def bounds(self, x: Term) -> tuple[list[Term], list[Term]]:
        """The lower and the upper bounds, strict or not, that single hypotheses put on x."""
        lows, highs = [], []
        for term, sign in filter(None, map(as_sign, self.hypotheses)):
            bound = solved_for(x, term) if x in term.free else None
            if bound is not None:
                slope = quotient(term).coefficients(x)[1] * product_of(quotient(term).divisors)
                side = sign * (self.seen(slope) if slope.free else samples.ANYWHERE.sign(slope))
                lows += [bound] if side and side in NONNEGATIVE else []
                highs += [bound] if side and side in NONPOSITIVE else []
        return lows, highs


@dataclass(frozen=True)
class Goal:
    """That `term` has `sign` throughout a region."""

    region: Region
    term: Term
    sign: Sign

    @property
    def formula(self) -> Term:
        return stating(self.term, self.sign)

    @property
    def parts(self) -> Quotient:
        return quotient(self.term)

    @property
    def variables(self) -> list[Term]:
        return sorted(self.term.free, key=lambda x: x.name)

    def from_equal(self, signed: Theorem) -> Theorem:
        """The goal, from the sign of a term that equals its own as a rational function."""
        return transferred(by_algebra(self.term, signed.formula.args[0], self.region.need), signed)


Method = Callable[[Goal], Iterator[Plan]]


def given(theorem: Theorem, *premises: Theorem) -> Theorem:
    """A theorem with those of its assumptions that the premises state replaced by their proofs."""
    stated = {canonical(part) for premise in premises for part in conjuncts(premise.formula)}
    condition = And(*(part for part in theorem.assumptions if canonical(part) in stated))
    if condition is TRUE:
        return theorem
    return rules.modus_ponens(rules.discharge(theorem, condition), *premises)


def imported(region: Region, theorem: Theorem) -> Theorem:
    """A theorem from another region, whose assumptions are easily shown in this one."""
    missing = sorted(theorem.assumptions.difference(region.hypotheses), key=lambda part: part.key)
    return given(theorem, *map(region.need, missing))


def by_cases(region: Region, formula: Term, cases: Sequence[Term], prove: Prover) -> Theorem:
    """A formula from its proof in each of some cases that cover the region."""
    possible = [case for case in cases if region.allows(case)] or cases[:1]
    proofs = [rules.discharge(prove(region.where(case), formula), case) for case in possible]
    return joined_cases(region, formula, proofs)


def joined_cases(region: Region, formula: Term, implications: Sequence[Theorem]) -> Theorem:
    """A formula from theorems `case >> formula` whose cases cover the region."""
    cases = [implication.formula.args[0] for implication in implications]
    names = [symbol(f"case{place}", BOOL) for place in range(len(cases))]
    goal = symbol("goal", BOOL)
    pattern = And(Or(*names), *(name >> goal for name in names)) >> goal
    values = {name.name: case for name, case in zip(names, cases, strict=True)}
    cover = Or(*cases)
    try:
        covering = by_logic(cover, *region.assumptions)
    except KernelError:
        covering = region.need(cover)
    return use(pattern, covering, *implications, goal=formula, **values)
