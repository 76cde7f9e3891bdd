"""The prover behind each step of a proof: one goal, from given facts, in a few small moves.

It takes the goal's logic apart, instantiates the facts at the goal's terms, rewrites equations and
applies the laws of limits. What is left goes to z3.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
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
from nestsym.kernel.language.numbers import DIV, MUL, POW
from nestsym.kernel.rules import DEFAULT_EFFORT, Theorem
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import INT, NUMBER, KernelError, Term, TermLike, fresh, subterms
from nestsym.notation.text import as_text
from nestsym.provers.equations import Rewriting
from nestsym.provers.facts import Clause, Fact, Instances, assumed, atoms, clauses
from nestsym.provers.limit_laws import limit_law, limit_of
from nestsym.provers.matching import match


class ProofFailed(Exception):
    """No proof was found. This says nothing about whether the goal is true."""


def prove(
    goal: Term,
    facts: Sequence[Fact] = (),
    background: Sequence[Fact] = (),
    effort: int = DEFAULT_EFFORT,
) -> Theorem:
    """Prove `goal`. `facts` may bring in new terms; `background` speaks only of those present."""
    return Prover(tuple(facts), tuple(background), effort).prove(goal)


def exhibit(existential: Term, value: TermLike, proof: Theorem) -> Theorem:
    """An existential formula, from a proof of its body at `value`."""
    variable, body = existential.args[0].args
    never = ForAll(variable, Not(body))
    instance = rules.discharge(rules.specialize(rules.assume(never), value), never)
    return rules.decide(existential, instance, proof, theory=Theory.LINEAR)


@dataclass(frozen=True)
class Prover:
    facts: tuple[Fact, ...]
    background: tuple[Fact, ...]
    effort: int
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
        if goal is TRUE or canonical(goal) in self._stated:
            return rules.conclude(goal, *([] if goal is TRUE else [self._stated[canonical(goal)]]))
        if goal.op is AND:
            return self._conjunction(goal)
        if goal.op is Implies:
            condition, consequence = goal.args
            return rules.discharge(self.knowing(assumed(condition)).prove(consequence), condition)
        if goal.op is FORALL:
            theorems = [fact.theorem for fact in self.facts + self.background if not fact.variables]
            taken = [term for known in theorems for term in (known.formula, *known.assumptions)]
            variable = fresh(goal.args[0].args[0], goal, *taken)
            inner = self.prove(goal.args[0](variable))
            return rules.conclude(goal, rules.generalize(inner, variable))
        if goal.op in (If, Iff):
            test, then = goal.args[:2]
            converse = then >> test if goal.op is Iff else Not(test) >> goal.args[2]
            return rules.decide(goal, self.prove(And(test >> then, converse)), theory=Theory.LINEAR)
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
        return self._decide(goal, next(self._rounds(goal)), Theory.LINEAR)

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
                return rules.decide(goal, meaning, body, theory=Theory.LINEAR)
        return None

    def _eventually(self, goal: Term) -> Theorem | None:
        if goal.op is not EVENTUALLY:
            return None
        holds = goal.args[0]
        law = limit_law("eventually_means", holds.args[0], P=holds)
        existential = law.formula.args[1]
        for start in (2, 1000):
            with suppress(ProofFailed):
                some = exhibit(existential, start, self.prove(existential.args[0](start)))
                return rules.decide(goal, law, some, theory=Theory.LINEAR)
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
        return value and rules.decide(goal, value, *found, theory=Theory.LINEAR)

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
        for ground in self._rounds(goal):
            if stages and len(ground) == len(stages[-1]):
                continue
            stages.append(ground)
            if theorem := self._decide(goal, ground, Theory.LINEAR):
                return theorem
            if goal.op is Eq and (theorem := self._rewritten(goal, ground)):
                return theorem
            if len(stages) == 1 and (theorem := self._nonlinear(goal, ground, self.effort // 8)):
                return theorem
        for ground in stages[:2]:
            if theorem := self._nonlinear(goal, ground, self.effort):
                return theorem
        return None

    def _rewritten(self, goal: Term, ground: list[Clause]) -> Theorem | None:
        try:
            return Rewriting(goal, ground, self.holds, self._side_condition).run()
        except (ProofFailed, KernelError):
            return None

    def _side_condition(self, goal: Term) -> Theorem:
        if self.depth >= 2:
            raise ProofFailed("side conditions are nested too deep")
        return replace(self, depth=self.depth + 1).prove(goal)

    def _nonlinear(self, goal: Term, ground: list[Clause], effort: int) -> Theorem | None:
        if not any(map(_is_nonlinear, (goal, *(clause.theorem.formula for clause in ground)))):
            return None
        return self._decide(goal, ground, Theory.NONLINEAR, effort) or self._decide(
            goal, ground, Theory.REAL, effort
        )

    def _decide(
        self, goal: Term, ground: list[Clause], theory: Theory, effort: int | None = None
    ) -> Theorem | None:
        premises = (clause.theorem for clause in ground)
        try:
            return rules.decide(goal, *premises, theory=theory, effort=effort or self.effort)
        except KernelError:
            return None

    def _rounds(self, goal: Term) -> Iterator[list[Clause]]:
        """Ever larger sets of ground clauses: the closest instances, all, and a second round."""
        leading = [clause for fact in self.facts for clause in clauses(fact)]
        passive = [clause for fact in self.background for clause in clauses(fact)]
        found = Instances(goal)
        for clause in leading:
            if not clause.variables:
                found.add(clause, with_atoms=clause.body.op is not FORALL)
        for clause in passive:
            if not clause.variables:
                found.add(clause)
        for closest_only in (True, False, False):
            for schema in leading:
                instances = found.of(schema) if schema.variables else []
                if schema.variables and not (instances or schema.needed or schema.unfolds):
                    found.add(schema, with_atoms=False)
                least = min(map(found.novelty, instances), default=0)
                chosen = [
                    instance
                    for instance in instances
                    if schema.unfolds or not closest_only or found.novelty(instance) == least
                ]
                for instance in chosen:
                    found.add(instance)
            for schema in leading + passive:
                for instance in found.of(schema) if schema.variables else []:
                    if not found.novelty(instance):
                        found.add(instance)
            yield list(found.clauses.values())


def _defines(fact: Fact, goal: Term) -> bool:
    return fact.unfolds and fact.formula.op is Iff and fact.formula.args[0].op is goal.op


def _has_structure(formula: Term) -> bool:
    nodes = subterms(formula, under_binders=False)
    return any(node.op in (FORALL, EXISTS, EVENTUALLY, TENDS_TO, LIMIT) for node in nodes)


def _is_about_sizes(formula: Term) -> bool:
    return formula.op in RELATIONS and all(side.sort is INT for side in formula.args)


def _is_nonlinear(formula: Term) -> bool:
    return any(
        node.op in (MUL, DIV, POW) and (node.op is not MUL or node.args[0].op is not NUMBER)
        for node in subterms(formula, under_binders=False)
    )
