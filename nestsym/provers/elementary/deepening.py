"""The search itself: plans are tried to ever greater depth, within a budget of steps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import TRUE, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.factoring import read_off
from nestsym.provers.elementary.region import Plan, Region
from nestsym.provers.elementary.signs import as_sign, from_sign
from nestsym.provers.elementary.strategy import Option, options

BUDGET = 12_000
_DEEPEST = 10
_DEEPEST_SIDE_CONDITION = 2
_MOST_NESTED = 60


class OutOfSteps(Exception):
    """The budget is spent. Unlike `ProofFailed`, this ends the whole search."""


class TooShallow(ProofFailed):
    """A deeper search might succeed."""


@dataclass
class _Node:
    """The state of the search for one formula in one region."""

    untried: Iterator[Option]
    # Plans that may yet succeed at a greater depth, each with the depth that it uses up.
    unfinished: list[tuple[Plan, int]] = field(default_factory=list)
    cost: int = 0
    depth_tried: int = -1
    exhausted: bool = False
    busy: bool = False


class Search:
    def __init__(self, budget: int = BUDGET) -> None:
        self.steps_left = budget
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
            self.spend(4)
            self._regions[frozenset(parts)] = Region(parts, self, parent)
        return self._regions[frozenset(parts)]

    def prove(self, region: Region, formula: Term, deepest: int = _DEEPEST) -> Theorem:
        for depth in range(deepest + 1):
            try:
                return self._attempt(depth, region, formula)
            except TooShallow:
                continue
        raise ProofFailed("no proof is this short")

    def side_condition(self, region: Region, formula: Term) -> Theorem:
        self._side_conditions += 1
        try:
            return self.prove(
                region, formula, max(_DEEPEST_SIDE_CONDITION + 1 - self._side_conditions, 0)
            )
        finally:
            self._side_conditions -= 1

    def _attempt(self, depth: int, region: Region, formula: Term) -> Theorem:
        key = region, formula
        if key not in self._proved:
            self._proved[key] = _at_sight(region, formula) or self._searched(depth, region, formula)
        return self._proved[key]

    def _searched(self, depth: int, region: Region, formula: Term) -> Theorem:
        if (region, formula) not in self._nodes:
            self.spend(1)
            plausible = not region.refutes(formula)
            self._nodes[region, formula] = _Node(
                options(region, formula) if plausible else iter(())
            )
        node = self._nodes[region, formula]
        if node.busy or self._nested > _MOST_NESTED:
            raise ProofFailed("the search goes round in a circle")
        if depth > node.depth_tried:
            node.busy, self._nested = True, self._nested + 1
            try:
                if theorem := self._first_success(node, depth):
                    return theorem
            finally:
                node.busy, self._nested = False, self._nested - 1
            node.depth_tried = depth
        raise (
            ProofFailed("every plan failed")
            if node.exhausted and not node.unfinished
            else TooShallow
        )

    def _first_success(self, node: _Node, depth: int) -> Theorem | None:
        earlier, node.unfinished = node.unfinished, []
        for plan, cost in _plans(node, earlier, depth):
            try:
                return plan(partial(self._attempt, depth - cost))
            except TooShallow:
                node.unfinished.append((plan, cost))
            except (ProofFailed, KernelError):
                continue
        return None


def _plans(node: _Node, earlier: list[tuple[Plan, int]], depth: int) -> Iterator[tuple[Plan, int]]:
    yield from earlier
    while node.cost <= depth and not node.exhausted:
        option = next(node.untried, ...)
        if option is ...:
            node.exhausted = True
        elif option is None:
            node.cost = 1
        else:
            yield option, node.cost


def _at_sight(region: Region, formula: Term) -> Theorem | None:
    if formula is TRUE:
        return rules.conclude(TRUE)
    for known in region.assumptions:
        if canonical(known.formula) is canonical(formula):
            return rules.conclude(formula, known)
    signed = as_sign(formula)
    if signed and region.evident.sign(signed[0]) in signed[1]:
        return from_sign(formula, read_off(region, *signed))
    return None
