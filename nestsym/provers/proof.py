"""Proofs written as a reader would follow them: steps, sub-proofs and inductions.

Nothing here is trusted. Each step is a theorem of the kernel, and so is the way they join.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Protocol, TypeAlias

from nestsym.kernel import rules
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import EXISTS, FORALL, And, Implies, Not, provided
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import BOOL, KernelError, Term, TermLike, symbol
from nestsym.provers.core import ProofFailed, exhibit, prove
from nestsym.provers.facts import Fact, assumed, unfolding
from nestsym.provers.steps import by_logic, cited


class Source(Protocol):
    """Whatever can be given as a reason: a claim, a lemma, a step or a finished sub-proof."""

    def fact(self) -> Fact: ...


# A string is the name of a citation; a definition is unfolded.
Reason: TypeAlias = "Source | Definition | Theorem | str"
Script: TypeAlias = Callable[["Proof"], object]


class Citable:
    """A source whose variables can be given values by name."""

    def fact(self) -> Fact:
        raise NotImplementedError

    def at(self, **values: TermLike) -> At:
        return At(self, values)


@dataclass(frozen=True, eq=False)
class At(Citable):
    reason: Reason
    values: Mapping[str, TermLike]

    def fact(self) -> Fact:
        return as_fact(self.reason).at(**self.values)


def at(reason: Reason, /, **values: TermLike) -> At:
    """A citation, a definition or any other reason, with values for its variables."""
    return At(reason, values)


@cache
def _citation(name: str) -> Fact:
    return Fact.general(cited(name))


def as_fact(reason: Reason) -> Fact:
    if isinstance(reason, str):
        return _citation(reason)
    if isinstance(reason, Definition):
        return unfolding(reason)
    return Fact(reason) if isinstance(reason, Theorem) else reason.fact()


@dataclass(eq=False)
class Step(Citable):
    """A formula, the proof that it stands in, and how it was shown."""

    theorem: Theorem
    within: Proof
    how: str = "have"
    reasons: tuple[Reason, ...] = ()
    parts: tuple[Proof, ...] = ()

    @property
    def formula(self) -> Term:
        return self.theorem.formula

    def fact(self) -> Fact:
        return Fact(self.theorem)


@dataclass(eq=False)
class Proof(Citable):
    """The proof of one formula. Its leading quantifiers are fixed and its conditions assumed.

    When the block ends, `goal` is proved from its steps and from what `by` was given.
    """

    formula: Term
    outer: Proof | None = None
    steps: list[Step] = field(default_factory=list)
    # What every step may draw on, and what the last one is proved from.
    standing: list[Reason] = field(default_factory=list)
    closing: list[Reason] = field(default_factory=list)
    result: Step | None = None

    def __post_init__(self) -> None:
        self.goal = self.formula
        self.fixed: list[Term] = []
        self.hypotheses: list[Step] = []
        self._opened: list[Term] = []
        self._obtained: list[tuple[Term, Term, Theorem]] = []
        while self.goal.op in (FORALL, Implies):
            first, self.goal = self.goal.args[0].args if self.goal.op is FORALL else self.goal.args
            self._opened.append(first)
            if first.sort is BOOL:
                self.hypotheses += [Step(known, self, "assume") for known in assumed(first)]
            elif any(first in earlier.free for earlier in self._opened[:-1]):
                raise KernelError(f"{first!r} is quantified again: give it another name")
            else:
                self.fixed.append(first)
        self._depth: int = 0 if self.outer is None else self.outer._depth + 1
        # Outside this proof a fixed symbol may mean something else, which here goes by an alias.
        self._alias = {v: symbol(v.name + "°" * (self._depth + 1), v.sort) for v in self.fixed}

    def use(self, *reasons: Reason) -> None:
        """Let all later steps draw on these, at the terms that those steps already mention."""
        self.standing += reasons

    def by(self, *reasons: Reason) -> None:
        """Reasons for the goal itself, besides the steps."""
        self.closing += reasons

    def have(self, formula: Term, *reasons: Reason) -> Step:
        return self.record(self._prove(formula, reasons), "have", reasons)

    def apply(self, rule: Reason, *reasons: Reason) -> Step:
        """The conclusion of `rule` as it stands, once its hypotheses are proved from `reasons`."""
        theorem = self._resolve(rule).theorem
        while theorem.formula.op is Implies:
            theorem = rules.modus_ponens(theorem, self._prove(theorem.formula.args[0], reasons))
        return self.record(theorem, "have", (rule, *reasons))

    def exhibit(self, existential: Term, value: TermLike, *reasons: Reason) -> Step:
        """An `Exists` formula, by proving its body at `value`."""
        body = self._prove(existential.args[0](value), reasons)
        return self.record(exhibit(existential, value, body), "have", reasons)

    def obtain(self, name: Term, existential: Step) -> Step:
        """Let `name`, a new symbol, be a value that an `Exists` step says there is."""
        theorem = self._resolve(existential).theorem
        if theorem.formula.op is not EXISTS:
            raise KernelError("obtain needs a step that is an Exists formula")
        body = theorem.formula.args[0](name)
        self._obtained.append((name, body, theorem))
        step = self.record(rules.conclude(body, *assumed(body)), "obtain", (existential,))
        self.use(step)
        return step

    @contextmanager
    def show(self, formula: Term) -> Iterator[Proof]:
        """A sub-proof. After its block, it can be given as a reason."""
        inner = Proof(formula, self)
        yield inner
        inner.result = self.record(inner.close(), "show", parts=(inner,))

    @contextmanager
    def induction(
        self, on: Term, start: TermLike = 0, of: Term | None = None, downward: bool = False
    ) -> Iterator[Induction]:
        """Prove `of` for every `on` from `start`; by default, the goal given its hypotheses."""
        if of is None:
            involved = (h.formula for h in self.hypotheses if on in h.formula.free)
            of = provided(And(*involved), self.goal)
        principle = rules.induction(of, on, start, downward)
        base, step = (Proof(part, self) for part in principle.formula.args[0].args)
        known = rules.conclude(of, *assumed(of))
        cases = Induction(base, step, Step(known, step, "assume"))
        step.by(cases.hypothesis)
        yield cases
        theorem = rules.modus_ponens(principle, base.close(), step.close())
        cases.result = self.record(theorem, "induction", parts=(base, step))
        if on in self.goal.free:
            self.by(At(cases, {on.name: on}))

    def fact(self) -> Fact:
        return _finished(self.result).fact()

    def close(self) -> Theorem:
        """The theorem `formula`, joined from the steps by the kernel."""
        earlier = tuple(self.steps)
        try:
            theorem = self._prove(self.goal, (*self.closing, *earlier[-1:]), also=earlier[:-1])
        except ProofFailed:
            if len(earlier) < 2:
                raise
            theorem = self._prove(self.goal, (*self.closing, *earlier))
        for name, body, existential in reversed(self._obtained):
            theorem = _eliminate(name, body, existential, theorem)
        for first in reversed(self._opened):
            wrap = rules.discharge if first.sort is BOOL else rules.generalize
            theorem = wrap(theorem, first)
        restored = {alias: variable for variable, alias in self._alias.items()}
        return rules.conclude(self.formula, rules.instantiate(theorem, restored))

    def record(
        self,
        theorem: Theorem,
        how: str = "have",
        reasons: Sequence[Reason] = (),
        parts: tuple[Proof, ...] = (),
    ) -> Step:
        """A step whose theorem is already in hand."""
        self.steps.append(Step(theorem, self, how, tuple(reasons), parts))
        return self.steps[-1]

    def _prove(
        self, formula: Term, reasons: tuple[Reason, ...], also: tuple[Reason, ...] = ()
    ) -> Theorem:
        standing = [r for proof in self._nest() for r in (*proof.hypotheses, *proof.standing)]
        background = [self._resolve(reason) for reason in (*standing, *also)]
        return prove(formula, [self._resolve(reason) for reason in reasons], background)

    def _nest(self) -> list[Proof]:
        return [self] if self.outer is None else [*self.outer._nest(), self]

    def _resolve(self, reason: Reason) -> Fact:
        """A reason as seen from here, where symbols fixed since it was shown hide its own."""
        if isinstance(reason, At):
            return self._resolve(reason.reason).at(**reason.values)
        if isinstance(reason, Proof | Induction):
            reason = _finished(reason.result)
        if not isinstance(reason, Step):
            return as_fact(reason)
        theorem = reason.theorem
        for proof in self._nest()[reason.within._depth + 1 :]:
            theorem = _aliased(theorem, tuple(proof._alias.items()))
        return Fact(theorem)


@lru_cache(maxsize=1 << 12)
def _aliased(theorem: Theorem, aliases: tuple[tuple[Term, Term], ...]) -> Theorem:
    return rules.instantiate(theorem, dict(aliases)) if aliases else theorem


def _finished(result: Step | None) -> Step:
    if result is None:
        raise KernelError("a sub-proof cannot be used before its block ends")
    return result


def _eliminate(name: Term, body: Term, existential: Theorem, theorem: Theorem) -> Theorem:
    """Drop the assumption `body` about `name`: were the formula false, nothing would meet it."""
    doubt = Not(theorem.formula)
    refuted = by_logic(Not(body), rules.discharge(theorem, body), rules.assume(doubt))
    never = rules.discharge(rules.generalize(refuted, name), doubt)
    return by_logic(theorem.formula, never, existential)


@dataclass(eq=False)
class Induction(Citable):
    """The two cases of an induction. After its block, it can be given as a reason."""

    base: Proof
    step: Proof
    hypothesis: Step
    result: Step | None = None

    def by(self, *reasons: Reason) -> None:
        """Reasons for both cases."""
        self.base.by(*reasons)
        self.step.by(*reasons)

    def fact(self) -> Fact:
        return _finished(self.result).fact()


def By(*reasons: Reason) -> Script:
    """A proof in one step."""
    return lambda proof: proof.by(*reasons)


def ByInduction(on: Term, *reasons: Reason, start: TermLike = 0, downward: bool = False) -> Script:
    """A proof by induction in which each case is one step."""

    def script(proof: Proof) -> None:
        with proof.induction(on, start, downward=downward) as cases:
            cases.by(*reasons)

    return script


@dataclass(eq=False)
class Lemma(Citable):
    """A general formula with its proof, which is checked when it is first used."""

    name: str
    formula: Term
    script: Script

    @cached_property
    def proof(self) -> Proof:
        proof = Proof(self.formula)
        self.script(proof)
        return proof

    @cached_property
    def _fact(self) -> Fact:
        return Fact.general(self.proof.close())

    @property
    def theorem(self) -> Theorem:
        return self._fact.theorem

    def fact(self) -> Fact:
        return self._fact


def lemma(formula: Term) -> Callable[[Script], Lemma]:
    """Make the decorated script the proof of a `Lemma`."""
    return lambda script: Lemma(script.__name__, formula, script)
