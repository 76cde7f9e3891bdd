"""The search itself: the cheapest lines of proof first, within a budget of steps.

Each plan has a price. A line of proof costs the sum of the prices along it, and the allowance for
one line grows until a proof is found.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import OR, TRUE, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.connectives import one_of
from nestsym.provers.elementary.region import Plan, Region
from nestsym.provers.elementary.signs import as_sign, comparison, from_sign, to_sign
from nestsym.provers.elementary.strategy import Option, options

# Steps are rough units of work: a new goal costs 2, a new region 6, a call to z3 at least 4.
BUDGET = 10_000
_HIGHEST_ALLOWANCE = 600
_SIDE_ALLOWANCE = 45
_MOST_NESTED = 70


class OutOfSteps(Exception):
    """The budget is spent. Unlike `ProofFailed`, this ends the whole search."""


class TooDear(ProofFailed):
    """The search could go on with this allowance."""

    def __init__(self, needed: int) -> None:
        self.needed = needed


@dataclass
class _Node:
    """The state of the search for one formula in one region."""

    untried: Iterator[Option] | None
    price: int = 0
    # Plans that may yet succeed: the allowance that each needs to go on, its price, and the plan.
    waiting: list[tuple[int, int, Plan]] = field(default_factory=list)
    busy: bool = False

    def affordable(self, allowance: int) -> Iterator[tuple[int, Plan]]:
        for entry in sorted(self.waiting, key=lambda entry: entry[0]):
            if entry[0] <= allowance:
                self.waiting.remove(entry)
                yield entry[1:]
        while self.untried and self.price <= allowance:
            option = next(self.untried, None)
            if option is None:
                self.untried = None
            elif isinstance(option, int):
                self.price += option
            else:
                yield self.price, option

    def failure(self) -> ProofFailed:
        needs = [needed for needed, _, _ in self.waiting] + ([self.price] if self.untried else [])
        return TooDear(min(needs)) if needs else ProofFailed("every plan failed")


class Search:
    def __init__(self) -> None:
        self.steps_left = BUDGET
        self._regions: dict[frozenset[Term], Region] = {}
        self._nodes: dict[tuple[Region, Term], _Node] = {}
        self._proved: dict[tuple[Region, Term], Theorem] = {}
        self._nested = self._side_conditions = 0

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def region(self, hypotheses: Iterable[Term], parent: Region | None = None) -> Region:
        parts = tuple(dict.fromkeys(part for known in hypotheses for part in conjuncts(known)))
        if frozenset(parts) not in self._regions:
            self.spend(6)
            self._regions[frozenset(parts)] = Region(parts, self, parent)
        return self._regions[frozenset(parts)]

    def prove(self, region: Region, formula: Term, most: int = _HIGHEST_ALLOWANCE) -> Theorem:
        allowance = 0
        while allowance <= most:
            try:
                return self._attempt(allowance, region, formula)
            except TooDear as dear:
                allowance = max(dear.needed, allowance + 1)
        raise ProofFailed("no proof is this short")

    def side_condition(self, region: Region, formula: Term, plain: bool) -> Theorem:
        most = 0 if plain or self._side_conditions else _SIDE_ALLOWANCE
        self._side_conditions += 1
        try:
            return self.prove(region, formula, most)
        finally:
            self._side_conditions -= 1

    def _attempt(self, allowance: int, region: Region, formula: Term) -> Theorem:
        if (region, formula) not in self._proved:
            theorem = _at_sight(region, formula)
            if theorem is None:
                theorem = self._searched(allowance, region, formula)
                if comparison(formula):
                    region.evident.learn(to_sign(theorem))
            self._proved[region, formula] = theorem
        return self._proved[region, formula]

    def _searched(self, allowance: int, region: Region, formula: Term) -> Theorem:
        if (region, formula) not in self._nodes:
            self.spend(2)
            plans = None if region.refutes(formula) else options(region, formula)
            self._nodes[region, formula] = _Node(plans)
        node = self._nodes[region, formula]
        if node.busy or self._nested > _MOST_NESTED:
            raise ProofFailed("the search goes round in a circle")
        node.busy, self._nested = True, self._nested + 1
        try:
            for price, plan in node.affordable(allowance):
                try:
                    return plan(partial(self._attempt, allowance - price))
                except TooDear as dear:
                    node.waiting.append((dear.needed + price, price, plan))
                except (ProofFailed, KernelError):
                    continue
        finally:
            node.busy, self._nested = False, self._nested - 1
        raise node.failure()


def _at_sight(region: Region, formula: Term) -> Theorem | None:
    if formula is TRUE:
        return rules.conclude(TRUE)
    for known in region.assumptions:
        if canonical(known.formula) is canonical(formula):
            return rules.conclude(formula, known)
    if formula.op is OR:
        proofs = filter(None, (_at_sight(region, part) for part in formula.args[:2]))
        proof = next(proofs, None)
        return proof and one_of(formula, proof)
    signed = as_sign(formula)
    if signed and region.evident.sign(signed[0]) in signed[1]:
        return from_sign(formula, region.read_off(*signed))
    return None
