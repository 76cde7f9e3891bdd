"""A goal about a few consecutive values: unfold them to the earliest, and calculate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical, collected
from nestsym.kernel.language.logic import AND, FORALL, TRUE, If, Implies, Not, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import APPLY, BOOL, INT, NUMBER, KernelError, Term, subterms
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import assumed
from nestsym.provers.recurrences.elimination import prove_by_elimination
from nestsym.provers.recurrences.tracks import Call, as_call, calls, is_abbreviation
from nestsym.provers.steps import backward, by_logic, chained, rewritten, right

_MOST_UNFOLDED = 24


@dataclass(frozen=True)
class Invariant:
    """`theorem` says that `formula` holds for every `index` from `start`."""

    formula: Term
    index: Term
    start: Term
    theorem: Theorem

    @property
    def first(self) -> int | None:
        """The start, if that is a plain number."""
        return int(self.start.value) if self.start.op is NUMBER else None


class Window:
    """`spanning` are the formulas whose earliest values all later ones are unfolded to."""

    def __init__(
        self, spanning: Sequence[Term], known: Sequence[Theorem], invariants: Sequence[Invariant]
    ) -> None:
        self.known = [rules.conclude(p, each) for each in known for p in conjuncts(each.formula)]
        self.invariants = invariants
        # What was unfolded and which invariants were drawn on, for the reader.
        self.unfolded: list[Theorem] = []
        self.used: list[Invariant] = []
        self._plain = [each for each in self.known if not calls(each.formula)]
        self._values: dict[Term, Theorem | None] = {}
        self._earliest: dict[Term, int] = {}
        for call in calls(*spanning):
            self._earliest[call.stem] = min(call.offset, self._earliest.get(call.stem, call.offset))

    def prove(self, goal: Term, *supposed: Theorem) -> Theorem:
        if not goal.free:
            with suppress(KernelError):
                return rules.compute(goal)
        with suppress(KernelError):
            return rules.conclude(goal, *self.known, *supposed)
        if goal.op is AND:
            return rules.conclude(goal, *(self.prove(part, *supposed) for part in conjuncts(goal)))
        if goal.op is If:
            return by_logic(goal, *(self.prove(part, *supposed) for part in goal.args[:2]))
        if goal.op is Implies:
            condition, consequence = goal.args
            if excluded := self._holds(Not(condition)):
                return by_logic(goal, excluded)
            inner = self.prove(consequence, *supposed, *assumed(condition))
            return rules.discharge(inner, condition)
        if (call := as_call(goal)) or is_abbreviation(goal):
            return self._predicate(goal, call, supposed)
        unfolding = self._unfolding(goal)
        facts = [*self.known, *supposed]
        facts += self._instances(right(unfolding), *(fact.formula for fact in facts))
        facts = [self._unfolded_fact(part) for fact in facts for part in self._parts(fact)]
        return backward(unfolding, prove_by_elimination(right(unfolding), facts))

    def _predicate(self, goal: Term, call: Call | None, supposed: Sequence[Theorem]) -> Theorem:
        with suppress(KernelError):
            return rules.conclude(goal, *self._instances(goal))
        if call is not None and not self._is_in_reach(call):
            raise ProofFailed("the earliest value is not known to be defined")
        meaning = rules.unfold(goal)
        return backward(meaning, self.prove(right(meaning), *supposed))

    def _holds(self, guard: Term) -> Theorem | None:
        with suppress(KernelError):
            return by_logic(guard, *self._plain) if guard.free else rules.compute(guard)
        return None

    def _is_in_reach(self, call: Call) -> bool:
        if not call.stem.free:
            return 0 <= call.offset - call.track.first <= _MOST_UNFOLDED
        earliest = self._earliest.setdefault(call.stem, call.offset)
        return call.track.order <= call.offset - earliest <= _MOST_UNFOLDED

    def _unfolding(self, term: Term) -> Theorem:
        return rules.rewrite(term, *self._values_in(term))

    def _values_in(self, term: Term) -> list[Theorem]:
        nodes = (node for node in subterms(term, under_binders=False) if node.sort is not BOOL)
        return list(filter(None, map(self._value, nodes)))

    def _value(self, term: Term) -> Theorem | None:
        if canonical(term) not in self._values:
            equation = self._one_step(term)
            if equation is not None:
                self.unfolded.append(equation)
                equation = chained(equation, self._unfolding(right(equation)))
            self._values[canonical(term)] = equation
        return self._values[canonical(term)]

    def _one_step(self, term: Term) -> Theorem | None:
        if is_abbreviation(term):
            return rules.unfold(term)
        call = as_call(term)
        if call is None or not self._is_in_reach(call):
            return None
        if not call.stem.free and call.offset < call.track.first_step:
            return call.track.starting_value(call.offset)
        started = self._holds(call.index >= call.track.first_step)
        return started and call.track.stepped(call.index, started)

    def _unfolded_fact(self, fact: Theorem) -> Theorem:
        values = self._values_in(fact.formula)
        return rewritten(fact, *values) if values else fact

    def _parts(self, fact: Theorem) -> Iterator[Theorem]:
        for part in conjuncts(fact.formula):
            known = rules.conclude(part, fact)
            if part.op is Implies and (guard := self._holds(part.args[0])):
                yield from self._parts(rules.modus_ponens(known, guard))
            elif not as_call(part):
                yield known

    def _instances(self, *formulas: Term) -> list[Theorem]:
        """The invariants and the quantified hypotheses, at the indices that the formulas use."""
        found: list[Theorem] = []
        present = [c for c in calls(*formulas) if c.track.is_predicate or not self._value(c.term)]
        for invariant in self.invariants:
            indices = (
                collected(call.index - own.offset)
                for own in calls(invariant.formula)
                for call in present
                if own.track == call.track and own.stem is invariant.index
            )
            for index in dict.fromkeys(indices):
                if started := self._holds(index >= invariant.start):
                    instance = rules.specialize(invariant.theorem, index)
                    found.append(rules.modus_ponens(instance, started))
                    self.used += [] if invariant in self.used else [invariant]
        nodes = subterms(*formulas, under_binders=False)
        arguments = dict.fromkeys(node.args[1] for node in nodes if node.op is APPLY)
        for known in self.known:
            if known.formula.op is FORALL:
                real = known.formula.args[0].args[0].sort is not INT
                found += [rules.specialize(known, x) for x in arguments if real or x.sort is INT]
        return [instance for instance in found if instance.formula is not TRUE]
