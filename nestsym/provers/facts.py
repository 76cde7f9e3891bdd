"""Theorems made ready for use: cut into clauses, and instantiated at the terms of a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import (
    AND,
    EXISTS,
    FORALL,
    OR,
    RELATIONS,
    TRUE,
    And,
    Eq,
    If,
    Iff,
    Implies,
    Not,
    conjuncts,
)
from nestsym.kernel.language.numbers import ABS, DIV, MAX, MIN, MUL, POW
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    BOOL,
    LAMBDA,
    NUMBER,
    SYMBOL,
    KernelError,
    Term,
    TermLike,
    fresh,
    subterms,
    symbol,
)
from nestsym.provers.matching import Binding, match
from nestsym.provers.steps import by_logic

_STRUCTURE = frozenset(
    {AND, OR, Not, Implies, Iff, If, FORALL, EXISTS, LAMBDA, SYMBOL, ABS, MAX, MIN, *RELATIONS}
)
_MOST_INSTANCES = 60


@lru_cache(maxsize=1 << 15)
def atoms(term: Term) -> tuple[Term, ...]:
    """The applications in a term, outside binders, that arithmetic cannot look into."""
    found = subterms(term, under_binders=False)
    return tuple(filter(_is_atom, found))


def _is_atom(node: Term) -> bool:
    if node.op is Not:
        return node.args[0].op is FORALL
    return node.op not in _STRUCTURE and operands(node) is None


def is_nonlinear(*formulas: Term) -> bool:
    """Whether there is arithmetic, outside binders, that z3's linear theory cannot look into."""
    return any(
        node.op is POW
        or (node.op is DIV and node.args[1].op is not NUMBER)
        or (node.op is MUL and all(arg.op is not NUMBER for arg in node.args))
        for node in subterms(*formulas, under_binders=False)
    )


def assumed(formula: Term) -> list[Theorem]:
    """The conjuncts of a formula, each assumed on its own."""
    return [_assumption(part) for part in conjuncts(formula)]


# One theorem for each assumption, so that what is cached about it is found again.
_assumption = lru_cache(maxsize=1 << 12)(rules.assume)


@dataclass(frozen=True)
class Fact:
    """A theorem, and those of its free symbols that a prover may choose values for."""

    theorem: Theorem
    variables: frozenset[Term] = frozenset()
    # A definition is unfolded only where the defined term occurs.
    unfolds: bool = False

    @staticmethod
    def general(theorem: Theorem) -> Fact:
        return Fact(theorem, theorem.formula.free)

    @property
    def formula(self) -> Term:
        return self.theorem.formula

    def at(self, **values: TermLike) -> Fact:
        """The fact with values for its variables, free or quantified, given by name.

        Free variables that are not named keep their meaning.
        """
        quantified = {n.args[0].args[0] for n in subterms(self.formula) if n.op is FORALL}
        unknown = set(values) - {variable.name for variable in self.variables | quantified}
        if unknown:
            raise KernelError(f"{', '.join(sorted(unknown))}: not a variable of this fact")
        free = {v: values[v.name] for v in self.variables if v.name in values}
        return Fact(_specialized(rules.instantiate(self.theorem, free), values))


def _specialized(theorem: Theorem, values: Mapping[str, TermLike]) -> Theorem:
    formula = theorem.formula
    if formula.op is FORALL:
        variable = formula.args[0].args[0]
        name = variable.name.rstrip("'")
        if name in values:
            rest = {other: value for other, value in values.items() if other != name}
            return _specialized(rules.specialize(theorem, values[name]), rest)
        given = [value for value in values.values() if isinstance(value, Term)]
        kept = fresh(variable, formula, *theorem.assumptions, *given)
        return rules.generalize(_specialized(rules.specialize(theorem, kept), values), kept)
    if formula.op is Implies and any(node.op is FORALL for node in subterms(formula.args[1])):
        inner = rules.modus_ponens(theorem, *assumed(formula.args[0]))
        return rules.discharge(_specialized(inner, values), formula.args[0])
    if formula.op is AND:
        parts = [_specialized(rules.conclude(part, theorem), values) for part in conjuncts(formula)]
        return rules.conclude(And(*(part.formula for part in parts)), *parts)
    return theorem


@dataclass(frozen=True)
class Clause:
    """`theorem` proves `guard >> body`, or `body` alone if the guard is TRUE."""

    theorem: Theorem
    guard: Term
    body: Term
    # Quantified variables need values; a lemma's free symbols may also stay as they are.
    needed: frozenset[Term] = frozenset()
    variables: frozenset[Term] = frozenset()
    unfolds: bool = False

    def instance(self, binding: Binding) -> Clause:
        theorem = rules.instantiate(self.theorem, binding)
        guard, body = (TRUE, theorem.formula) if self.guard is TRUE else theorem.formula.args
        return Clause(theorem, guard, body)

    def bindings(self, targets: Iterable[Term]) -> Iterator[Binding]:
        """Values that make one of the clause's most telling atoms a target."""
        patterns = [a for a in atoms(self.body) if not a.free.isdisjoint(self.variables)]
        if self.unfolds:
            patterns = [self.body.args[0]]
        reach = [pattern.free & self.variables for pattern in patterns]
        for pattern, own in zip(patterns, reach, strict=True):
            if not any(own < other for other in reach):
                for target in targets:
                    if target.op is pattern.op:
                        binding = _matched(pattern, target, self.variables)
                        if binding is not None:
                            rest = [*patterns, *atoms(self.guard)]
                            yield from self._completed(binding, rest, targets)

    def _completed(
        self, binding: Binding, patterns: Sequence[Term], targets: Iterable[Term]
    ) -> Iterator[Binding]:
        for pattern in patterns:
            if not binding.keys() >= pattern.free & self.variables:
                same_kind = (target for target in targets if target.op is pattern.op)
                known = tuple(binding.items())
                tried = (_matched(pattern, target, self.variables, known) for target in same_kind)
                found = [extended for extended in tried if extended is not None]
                for extended in found:
                    yield from self._completed(extended, patterns, targets)
                if found:
                    return
        if binding.keys() >= self.needed:
            yield binding


@lru_cache(maxsize=1 << 16)
def _matched(
    pattern: Term,
    target: Term,
    variables: frozenset[Term],
    known: tuple[tuple[Term, Term], ...] = (),
) -> Binding | None:
    return match(pattern, target, variables, dict(known))


@lru_cache(maxsize=1 << 12)
def clauses(fact: Fact) -> tuple[Clause, ...]:
    found = []

    def visit(theorem: Theorem, guards: tuple[Term, ...], opened: frozenset[Term]) -> None:
        formula = theorem.formula
        if formula.op is AND:
            for part in conjuncts(formula):
                visit(rules.conclude(part, theorem), guards, opened)
            return
        if formula.op is Implies:
            inner = rules.modus_ponens(theorem, *assumed(formula.args[0]))
            visit(inner, (*guards, formula.args[0]), opened)
            return
        guard = And(*guards)
        whole = theorem if guard is TRUE else rules.discharge(theorem, guard)
        needed = opened & whole.formula.free
        variables = needed | (fact.variables & whole.formula.free)
        found.append(Clause(whole, guard, formula, needed, variables, fact.unfolds))
        if formula.op is FORALL:
            like = formula.args[0].args[0]
            variable = symbol(f"%{len(opened)}", like.sort)
            visit(rules.specialize(theorem, variable), guards, opened | {variable})

    visit(fact.theorem, (), frozenset())
    return tuple(found)


@cache
def unfolding(definition: Definition) -> Fact:
    """A definition's equations, one for each branch of its body."""
    equation = rules.unfold(definition(*definition.variables))
    term, body = equation.formula.args

    def branches(value: Term, guard: Term) -> Iterator[Term]:
        if value.op is If:
            yield from branches(value.args[1], And(guard, value.args[0]))
            yield from branches(value.args[2], And(guard, Not(value.args[0])))
        else:
            yield guard >> Eq(term, value)

    if body.op is If and body.sort is not BOOL:
        equation = by_logic(And(*branches(body, TRUE)), equation)
    return Fact(equation, equation.formula.free, unfolds=True)


def rounds(goal: Term, facts: Sequence[Fact], background: Sequence[Fact]) -> Iterator[list[Clause]]:
    """Ever larger sets of ground clauses: the closest instances, all, and a second round."""
    leading = [clause for fact in facts for clause in clauses(fact)]
    passive = [clause for fact in background for clause in clauses(fact)]
    found = _Instances(goal)
    for clause in leading:
        if not clause.variables:
            found.add(clause, with_atoms=clause.body.op is not FORALL)
    for clause in passive:
        if not clause.variables:
            found.add(clause)
    for closest_only in (True, False, False):
        for schema in leading:
            if schema.variables:
                found.extend(schema, closest_only)
        for schema in leading + passive:
            if schema.variables:
                found.complete(schema)
        yield list(found.clauses.values())


class _Instances:
    """The ground clauses that a goal may use, and the atoms that they speak of."""

    def __init__(self, goal: Term) -> None:
        self.clauses: dict[Term, Clause] = {}
        self._atoms: dict[Term, Term] = {canonical(atom): atom for atom in atoms(goal)}

    def add(self, clause: Clause, with_atoms: bool = True) -> None:
        self.clauses.setdefault(canonical(clause.theorem.formula), clause)
        if with_atoms:
            for atom in atoms(clause.theorem.formula):
                self._atoms.setdefault(canonical(atom), atom)

    def extend(self, schema: Clause, closest_only: bool) -> None:
        """Add a schema's instances, or just those that bring in the fewest new atoms."""
        instances = self._of(schema)
        if not (instances or schema.needed or schema.unfolds):
            self.add(schema, with_atoms=False)
        if closest_only and not schema.unfolds:
            least = min(map(self._novelty, instances), default=0)
            instances = [instance for instance in instances if self._novelty(instance) == least]
        for instance in instances:
            self.add(instance)

    def complete(self, schema: Clause) -> None:
        """Add those of a schema's instances that speak only of the atoms already present."""
        for instance in self._of(schema):
            if not self._novelty(instance):
                self.add(instance)

    def _novelty(self, clause: Clause) -> int:
        return len({canonical(atom) for atom in atoms(clause.body)} - self._atoms.keys())

    def _of(self, schema: Clause) -> list[Clause]:
        found: dict[frozenset[tuple[Term, Term]], Clause] = {}
        for binding in schema.bindings(list(self._atoms.values())):
            key = frozenset(binding.items())
            if key not in found:
                found[key] = _instance(schema, key)
            if len(found) >= _MOST_INSTANCES:
                break
        return list(found.values())


@lru_cache(maxsize=1 << 14)
def _instance(schema: Clause, binding: frozenset[tuple[Term, Term]]) -> Clause:
    return schema.instance(dict(binding))
