"""The prover behind each step of a proof: one goal, from given facts, in a few small moves.

It takes the goal's logic apart, instantiates the facts at the goal's terms, rewrites equations and
applies the laws of limits. What is left goes to z3.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.limits import EVENTUALLY, LIMIT, TENDS_TO, Limit
from nestsym.kernel.language.logic import (
    AND,
    EXISTS,
    FORALL,
    RELATIONS,
    TRUE,
    And,
    Eq,
    ForAll,
    If,
    Iff,
    Implies,
    Not,
    conjuncts,
)
from nestsym.kernel.rules import DEFAULT_EFFORT, Theorem
from nestsym.kernel.smt import QUICK_EFFORT, Theory
from nestsym.kernel.terms import INT, KernelError, Term, TermLike, subterms
from nestsym.notation.text import as_text
from nestsym.provers.equations import Rewriting
from nestsym.provers.facts import Clause, Fact, assumed, atoms, clauses, is_nonlinear, rounds
from nestsym.provers.limit_laws import limit_law, limit_of
from nestsym.provers.matching import match
from nestsym.provers.steps import by_logic, generalized

_DEEPEST_SIDE_CONDITION = 2
# Where a property that holds eventually is tried from.
_STARTS = (2, 1000)


class ProofFailed(Exception):
    """No proof was found. This says nothing about whether the goal is true."""


def prove(goal: Term, facts: Sequence[Fact] = (), background: Sequence[Fact] = ()) -> Theorem:
    """Prove `goal`. `facts` may bring in new terms; `background` speaks only of those present."""
    return Prover(tuple(facts), tuple(background)).prove(goal)


def exhibit(existential: Term, value: TermLike, proof: Theorem) -> Theorem:
    """An existential formula, from a proof of its body at `value`."""
    variable, body = existential.args[0].args
    never = ForAll(variable, Not(body))
    instance = rules.discharge(rules.specialize(rules.assume(never), value), never)
    return by_logic(existential, instance, proof)


@dataclass(frozen=True)
class Prover:
    facts: tuple[Fact, ...]
    background: tuple[Fact, ...]
    # How many side conditions this prover is nested in.
    depth: int = 0

    def knowing(self, theorems: Iterable[Theorem]) -> Prover:
        return replace(self, background=(*self.background, *map(Fact, theorems)))

    @cached_property
    def _guards(self) -> dict[Term, Theorem | None]:
        return {}

    @cached_property
    def _stated(self) -> dict[Term, Theorem]:
        theorems = (fact.theorem for fact in self.facts + self.background)
        return {canonical(part): known for known in theorems for part in conjuncts(known.formula)}

    def prove(self, goal: Term) -> Theorem:
        if goal is TRUE:
            return rules.conclude(goal)
        if canonical(goal) in self._stated:
            return rules.conclude(goal, self._stated[canonical(goal)])
        if goal.op is AND:
            return self._conjunction(goal)
        if goal.op is Implies:
            condition, consequence = goal.args
            return rules.discharge(self.knowing(assumed(condition)).prove(consequence), condition)
        if goal.op is FORALL:
            known = (fact.theorem for fact in self.facts + self.background if not fact.variables)
            return generalized(goal, known, self.prove)
        if goal.op in (If, Iff):
            test, then = goal.args[:2]
            converse = then >> test if goal.op is Iff else Not(test) >> goal.args[2]
            return by_logic(goal, self.prove(And(test >> then, converse)))
        for attempt in (self._unfolded, self._limit, self._eventually, self._by_arithmetic):
            if theorem := attempt(goal):
                return theorem
        raise ProofFailed(f"could not show {as_text(goal)}")

    def holds(self, guard: Term) -> Theorem | None:
        """A proof of a side condition, if it is an easy one."""
        if guard not in self._guards:
            self._guards[guard] = self._linear(guard)
        return self._guards[guard]

    def _linear(self, goal: Term) -> Theorem | None:
        parts = [canonical(part) for part in conjuncts(goal)]
        if all(part in self._stated for part in parts):
            return rules.conclude(goal, *(self._stated[part] for part in parts))
        return _decide(goal, next(rounds(goal, self.facts, self.background)), Theory.LINEAR)

    def _conjunction(self, goal: Term) -> Theorem:
        parts = conjuncts(goal)
        stated = [self._stated[key] for key in map(canonical, parts) if key in self._stated]
        left = [part for part in parts if canonical(part) not in self._stated]
        proved: list[Theorem] = []
        # Side conditions come by the dozen, and one call to z3 mostly settles them all.
        plain = [part for part in left if not _has_structure(part)]
        for batch in (plain, [part for part in plain if _is_about_sizes(part)]):
            if len(batch) > 1 and (together := self._linear(And(*batch))):
                proved.append(together)
                left = [part for part in left if part not in batch]
                break
        for part in left:
            proved.append(self.knowing(proved).prove(part))
        return rules.conclude(goal, *stated, *proved)

    def _unfolded(self, goal: Term) -> Theorem | None:
        """A defined predicate, through its definition if that is among the facts."""
        if any(_defines(fact, goal) for fact in self.facts):
            meaning = rules.unfold(goal)
            others = tuple(fact for fact in self.facts if not _defines(fact, goal))
            with suppress(ProofFailed):
                body = replace(self, facts=others).prove(meaning.formula.args[1])
                return by_logic(goal, meaning, body)
        return None

    def _eventually(self, goal: Term) -> Theorem | None:
        if goal.op is not EVENTUALLY:
            return None
        holds = goal.args[0]
        law = limit_law("eventually_means", holds.args[0], P=holds)
        existential = law.formula.args[1]
        for start in _STARTS:
            with suppress(ProofFailed):
                some = exhibit(existential, start, self.prove(existential.args[0](start)))
                return by_logic(goal, law, some)
        return None

    def _limit(self, goal: Term) -> Theorem | None:
        """A goal about limits, once the laws of limits have found their values."""
        functions = [atom.args[0] for atom in atoms(goal) if atom.op in (LIMIT, TENDS_TO)]
        found: list[Theorem] = []
        for function in dict.fromkeys(functions):
            n, body = function.args
            with suppress(ProofFailed):
                tends = limit_of(body, n, self._known_limit, self._side_condition)
                if tends:
                    law = limit_law("limit_value", n, f=function, a=tends.formula.args[1])
                    found += [tends, rules.modus_ponens(law, tends)]
        if not found:
            return None
        informed = replace(self, facts=(*map(Fact, found), *self.facts))
        if goal.op is not TENDS_TO:
            return informed._by_arithmetic(goal)
        value = informed._by_arithmetic(Eq(Limit(*reversed(goal.args[0].args)), goal.args[1]))
        return value and by_logic(goal, value, *found)

    def _known_limit(self, function: Term) -> Theorem | None:
        for clause in self._all_clauses:
            if clause.body.op is TENDS_TO:
                binding = match(clause.body.args[0], function, clause.variables, {})
                if binding is not None and binding.keys() >= clause.needed:
                    instance = clause.instance(binding)
                    if instance.guard is TRUE:
                        return instance.theorem
                    with suppress(ProofFailed):
                        guard = self.holds(instance.guard) or self._side_condition(instance.guard)
                        return rules.modus_ponens(instance.theorem, guard)
        return None

    @cached_property
    def _all_clauses(self) -> list[Clause]:
        return [clause for fact in self.facts + self.background for clause in clauses(fact)]

    def _by_arithmetic(self, goal: Term) -> Theorem | None:
        if not goal.free:
            with suppress(KernelError):
                return rules.compute(goal)
        stages: list[list[Clause]] = []
        for ground in rounds(goal, self.facts, self.background):
            if stages and len(ground) == len(stages[-1]):
                continue
            stages.append(ground)
            if theorem := _decide(goal, ground, Theory.LINEAR):
                return theorem
            if goal.op is Eq and (theorem := self._rewritten(goal, ground)):
                return theorem
            if len(stages) == 1 and (theorem := _nonlinear(goal, ground, QUICK_EFFORT)):
                return theorem
        for ground in stages[:2]:
            if theorem := _nonlinear(goal, ground, DEFAULT_EFFORT):
                return theorem
        return None

    def _rewritten(self, goal: Term, ground: list[Clause]) -> Theorem | None:
        try:
            return Rewriting(goal, ground, self.holds, self._side_condition).run()
        except (ProofFailed, KernelError):
            return None

    def _side_condition(self, goal: Term) -> Theorem:
        if self.depth >= _DEEPEST_SIDE_CONDITION:
            raise ProofFailed("side conditions are nested too deep")
        return replace(self, depth=self.depth + 1).prove(goal)


def _decide(
    goal: Term, ground: list[Clause], theory: Theory, effort: int = DEFAULT_EFFORT
) -> Theorem | None:
    try:
        return rules.decide(goal, *(c.theorem for c in ground), theory=theory, effort=effort)
    except KernelError:
        return None


def _nonlinear(goal: Term, ground: list[Clause], effort: int) -> Theorem | None:
    if not is_nonlinear(goal, *(clause.theorem.formula for clause in ground)):
        return None
    theorem = _decide(goal, ground, Theory.NONLINEAR, effort)
    return theorem or _decide(goal, ground, Theory.REAL, effort)


def _defines(fact: Fact, goal: Term) -> bool:
    return fact.unfolds and fact.formula.op is Iff and fact.formula.args[0].op is goal.op


def _has_structure(formula: Term) -> bool:
    nodes = subterms(formula, under_binders=False)
    return any(node.op in (FORALL, EXISTS, EVENTUALLY, TENDS_TO, LIMIT) for node in nodes)


def _is_about_sizes(formula: Term) -> bool:
    return formula.op in RELATIONS and all(side.sort is INT for side in formula.args)
