"""Formulas for every index from a start, by induction on a window of consecutive values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from nestsym.kernel import rules
from nestsym.kernel.canonical import collected
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import AND, FORALL, And, Eq, ForAll, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    NUMBER,
    KernelError,
    Term,
    as_term,
    fresh,
    substitute,
    subterms,
    symbol,
)
from nestsym.notation.text import as_text
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import assumed
from nestsym.provers.proof import Proof, Reason, Step
from nestsym.provers.recurrences.runs import Runs
from nestsym.provers.recurrences.tracks import calls, tracks_behind
from nestsym.provers.recurrences.windows import Invariant, Window
from nestsym.provers.steps import backward, by_logic, for_all

FAILURES = (ProofFailed, KernelError)
_WIDEST = 5


def _shifted(formula: Term, n: Term, steps: int) -> Term:
    """One step at a time, since that is how the principle of induction writes it."""
    return _shifted(substitute(formula, {n: n + 1}), n, steps - 1) if steps else formula


class Findings:
    """What has been shown so far within one proof, where it is also recorded for the reader."""

    def __init__(self, proof: Proof, outer: Findings | None = None) -> None:
        self.proof = proof
        self.known: list[Theorem] = [*(outer.known if outer else ())]
        self.known += [step.theorem for step in proof.hypotheses]
        self.invariants: list[Invariant] = [*(outer.invariants if outer else ())]
        # Comparisons with whether they were strict, and terms whose limit has been looked for.
        self.guessed: set[tuple[Term, bool]] = set()
        self.sought: set[Term] = set()
        self.limits: dict[Term, Theorem] = {}
        self._steps: dict[Invariant, Step] = dict(outer._steps) if outer else {}
        self._attempts: dict[tuple[object, ...], tuple[Theorem, Window] | None] = {}
        self._context: list[Term] = [*(outer._context if outer else ()), proof.goal, *proof.fixed]
        self._context += [known.formula for known in self.known]
        # The index of the invariants that the search itself thinks of.
        self.k = fresh(symbol("k", INT), *self._context)

    @cached_property
    def runs(self) -> Runs:
        return Runs([known.formula for known in self.known], self.proof.goal)

    def record(self, theorem: Theorem, *reasons: Reason) -> Theorem:
        self.proof.record(theorem, reasons=reasons)
        return theorem

    def within(self, goal: Term, method: Callable[[Findings, Term], Theorem]) -> Theorem:
        """A quantified formula or an implication, in a sub-proof of its own."""
        renamed = goal
        if goal.op is FORALL:
            variable = fresh(goal.args[0].args[0], goal, *self._context)
            renamed = FORALL(LAMBDA(variable, goal.args[0](variable)))
        with self.proof.show(renamed) as inner:
            inner.by(method(Findings(inner, self), inner.goal))
        return rules.conclude(goal, inner.fact().theorem)

    def directly(self, goal: Term) -> Theorem:
        """A goal from the steps and the invariants so far, without induction."""
        window = Window(
            [goal, *(known.formula for known in self.known)], self.known, self.invariants
        )
        return self.record(window.prove(goal), *self._reasons(window))

    def follows(self, goal: Term, formula: Term, n: Term, start: Term, width: int) -> bool:
        """Whether `goal` holds at n + width if `formula` does from n up to there."""
        return all(self._step(part, formula, n, start, width) for part in conjuncts(goal))

    def establish(self, formula: Term, n: Term, start: Term) -> Invariant:
        """Prove a formula for every n from `start`, and keep it for later steps."""
        for delay, width in self._plans(formula, start):
            if self.follows(formula, formula, n, collected(start + delay), width):
                return self.conclude(formula, n, start, delay, width)
        raise ProofFailed(f"found no induction for {as_text(formula)}")

    def attempt(self, formula: Term, start: int) -> Invariant | None:
        """Like `establish`, for a formula in `k` that may well fail."""
        for invariant in self.invariants:
            if invariant.formula is formula and invariant.first == start:
                return invariant
        with suppress(*FAILURES):
            return self.establish(formula, self.k, as_term(start))
        return None

    def _plans(self, formula: Term, start: Term) -> Iterator[tuple[int, int]]:
        """How many first values to check apart, and how many values the hypothesis spans."""
        tracks = tracks_behind(formula)
        # A product of linear sequences obeys a longer recurrence than its factors do.
        is_equation = any(part.op is Eq for part in subterms(formula, under_binders=False))
        widest = sum(t.order for t in tracks if not t.is_predicate) + is_equation
        widths = range(min(max([widest, *(track.order for track in tracks)]), _WIDEST) + 1)
        delays = {0, 1}
        if start.op is NUMBER:
            lowest = int(start.value) + min((call.offset for call in calls(formula)), default=0)
            starts = [i.first for i in self.invariants if i.first is not None]
            starts += [t.first_step - t.order for t in tracks if not t.is_predicate]
            delays |= {later - lowest for later in starts if later > lowest}
        return ((delay, width) for delay in sorted(delays) for width in widths)

    def _step(
        self, goal: Term, formula: Term, n: Term, start: Term, width: int
    ) -> tuple[Theorem, Window] | None:
        key = (goal, formula, n, start, width, len(self.invariants))
        if key not in self._attempts:
            self._attempts[key] = None
            supposed = And(n >= start, *(_shifted(formula, n, place) for place in range(width)))
            later = _shifted(goal, n, width)
            window = Window(
                [supposed, later], [*self._fixed(n), *assumed(supposed)], self.invariants
            )
            with suppress(*FAILURES):
                self._attempts[key] = window.prove(later), window
        return self._attempts[key]

    def _fixed(self, n: Term) -> list[Theorem]:
        return [k for k in self.known if not any(n in part.free for part in k.assumptions)]

    def first_value(self, formula: Term, n: Term, index: Term) -> tuple[Theorem, Window]:
        goal = substitute(formula, {n: collected(index)})
        window = Window([goal], self._fixed(n), self.invariants)
        return window.prove(goal), window

    def conclude(self, formula: Term, n: Term, start: Term, delay: int, width: int) -> Invariant:
        """Join a step that `follows` with the first values."""
        later = collected(start + delay)
        firsts = [self.first_value(formula, n, start + place) for place in range(delay)]
        firsts += [self.first_value(_shifted(formula, n, j), n, later) for j in range(width)]
        attempts = (self._step(part, formula, n, later, width) for part in conjuncts(formula))
        steps = [attempt for attempt in attempts if attempt]
        if width:
            general = self._induction(formula, n, later, width, firsts[delay:], steps)
            here = rules.modus_ponens(rules.specialize(general.theorem, n), *assumed(n >= later))
            reasons: list[Reason] = [general]
        else:
            here = rules.conclude(formula, *(theorem for theorem, _ in steps))
            reasons = self._reasons(*(window for _, window in steps))
        cases = [rules.discharge(rules.conclude(formula, here), n >= later)]
        for place, (first, window) in enumerate(firsts[:delay]):
            case = Eq(n, collected(start + place))
            there = backward(rules.rewrite(formula, rules.assume(case)), first)
            cases.append(rules.discharge(there, case))
            reasons.append(self.proof.record(first, reasons=self._reasons(window)))
        theorem = for_all(n, by_logic(formula, *cases, *assumed(n >= start)), n >= start)
        invariant = Invariant(formula, n, start, theorem)
        if width and rules.alike(general.formula, ForAll(n, formula, where=n >= start)):
            self._steps[invariant] = general
        else:
            self._steps[invariant] = self.proof.record(theorem, reasons=reasons)
        self.invariants.append(invariant)
        return invariant

    def _induction(
        self,
        formula: Term,
        n: Term,
        start: Term,
        width: int,
        firsts: Sequence[tuple[Theorem, Window]],
        steps: Sequence[tuple[Theorem, Window]],
    ) -> Step:
        spanned = And(*(_shifted(formula, n, place) for place in range(width)))
        principle = rules.induction(spanned, n, start)
        base, step = (Proof(part, self.proof) for part in principle.formula.args[0].args)
        for case, proved in ((base, firsts), (step, steps)):
            for theorem, window in proved:
                for equation in window.unfolded:
                    case.record(equation, reasons=_definitions(equation))
                case.by(theorem, *self._drawn_on(window))
        started = rules.conclude(base.formula, *(theorem for theorem, _ in firsts))
        proved_next = (*assumed(spanned), *(theorem for theorem, _ in steps))
        following = rules.conclude(substitute(spanned, {n: n + 1}), *proved_next)
        inductive = for_all(n, following, AND(n >= start, spanned))
        theorem = rules.modus_ponens(principle, started, inductive)
        return self.proof.record(theorem, "induction", parts=(base, step))

    def step_of(self, invariant: Invariant) -> Step:
        return self._steps[invariant]

    def _drawn_on(self, window: Window) -> list[Reason]:
        return [self._steps[invariant] for invariant in window.used]

    def _reasons(self, *windows: Window) -> list[Reason]:
        unfolded = (d for window in windows for e in window.unfolded for d in _definitions(e))
        drawn_on = (step for window in windows for step in self._drawn_on(window))
        return list(dict.fromkeys((*unfolded, *drawn_on)))


def _definitions(equation: Theorem) -> list[Reason]:
    op = equation.formula.args[0].op
    return [op] if isinstance(op, Definition) else []
