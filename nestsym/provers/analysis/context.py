"""What is known at a place in a proof, and the side conditions that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import OR, RELATIONS, TRUE, Eq, Ne, Not, conjuncts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import INT, LAMBDA, KernelError, Sort, Term, as_term, subterms, symbol
from nestsym.notation.text import as_text
from nestsym.provers import search
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.estimates import is_computable
from nestsym.provers.analysis.sign_facts import facts_for
from nestsym.provers.analysis.splits import Split, settling
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary import samples
from nestsym.provers.elementary.abstraction import is_quantifier_free
from nestsym.provers.elementary.evident import EvidentSigns
from nestsym.provers.elementary.signs import as_sign, weakened
from nestsym.provers.elementary.solver import connected
from nestsym.provers.facts import assumed, atoms
from nestsym.provers.steps import by_algebra, by_arithmetic, by_logic

Result = TypeVar("Result")

_EASY_EFFORT = 40_000
# In units of one easy side condition.
_BUDGET = 2_500
_SEARCH_COST = 25
_UNDER_WAY = object()
# A variable that a proof makes is named by this mark and its depth. No user can type the mark.
_MARK = "§"


@dataclass
class Analysis:
    """One search. Its functions let any part of it call on the whole, through a `Context`."""

    prove: Callable[[Term, Context], Theorem]
    evaluate: Callable[[Term, Context], Theorem]
    # An equation for a sum or an integral in a large variable, given the expansion under way.
    expand: Callable[[Term, Any], Theorem]
    # SymPy is slow to load, so a first search only notes that it would have asked.
    uses_sympy: bool = False
    wants_sympy: bool = False
    steps_left: int = _BUDGET

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise ProofFailed("the search for a proof took too many steps")


def remembered(find: Callable[..., Result]) -> Callable[..., Result]:
    """Keep what `find(term, context)` returns or raises, for as long as the context lives."""

    @wraps(find)
    def recall(term: Term, context: Context) -> Result:
        try:
            return context.once((find, canonical(term)), lambda: find(term, context))
        except Split as split:
            if all(map(context.speaks_of, split.cases)):
                raise
            raise ProofFailed("the cases depend on a bound variable") from None

    return recall


class Context:
    """Theorems that may be used, on top of those of an outer context."""

    # A variable that stands for all values near some place, so that it cannot be split on.
    moving: Term | None = None

    def __init__(
        self, analysis: Analysis, known: Iterable[Theorem], outer: Context | None = None
    ) -> None:
        self.analysis, self.outer = analysis, outer
        self.depth: int = 0 if outer is None else outer.depth + 1
        self.own = list(known)
        # The innermost of the variables that were made for this proof.
        self.fixed: Term | None = None if outer is None else outer.fixed
        self._memory: dict[Hashable, Any] = {}
        self._easy: dict[Term, Theorem] = {}

    @property
    def known(self) -> list[Theorem]:
        return self.own if self.outer is None else self.outer.known + self.own

    @property
    def nest(self) -> list[Context]:
        """This context and those around it, innermost first."""
        return [self] if self.outer is None else [self, *self.outer.nest]

    def once(self, key: Hashable, find: Callable[[], Result]) -> Result:
        """What `find` returned or raised the first time that this key was asked for."""
        if key not in self._memory:
            self._memory[key] = _UNDER_WAY
            try:
                self._memory[key] = find()
            except (ProofFailed, Split, KernelError) as failure:
                self._memory[key] = failure
        if self._memory[key] is _UNDER_WAY:
            raise ProofFailed("the search went round in a circle")
        if isinstance(self._memory[key], Exception):
            raise self._memory[key].with_traceback(None)
        return self._memory[key]  # type: ignore[no-any-return]

    def variable(self, sort: Sort) -> Term:
        """A symbol about which nothing is known, for use in a context made from this one."""
        return symbol(f"{_MARK}{self.depth}", sort)

    def assuming(self, formula: Term) -> Context:
        return self.once(formula, lambda: Context(self.analysis, assumed(formula), self))

    def fixing(self, variable: Term, where: Term) -> Context:
        """For reasoning about every `variable` of which `where` holds."""
        inner = self.once((variable, where), lambda: self.knowing(*assumed(where)))
        inner.fixed = variable
        return inner

    def knowing(self, *theorems: Theorem) -> Context:
        return Context(self.analysis, theorems, self)

    def can_split(self, split: Split) -> bool:
        """Cases are taken as far out as they make sense, where every step can see them."""
        if not all(map(self.speaks_of, split.cases)):
            return False
        moving = [context.moving for context in self.nest]
        return self.fixed is None or (self.fixed in split.free and self.fixed not in moving)

    def easy(self, goal: Term) -> Theorem | None:
        """A proof by evaluation, or by one small question to z3."""
        key = canonical(goal)
        for context in self.nest:
            if theorem := context._easy.get(key):
                return rules.conclude(goal, theorem)
        # A failure counts only until more is known.
        found = self.once((key, len(self.known)), lambda: self._decide(goal))
        if found:
            self._easy[key] = found
        return found

    def holds(self, goal: Term) -> Theorem | None:
        """An easy proof, or one that comes from taking a moving variable far enough."""
        if theorem := self.easy(goal):
            return theorem
        for context in self.nest:
            if context.moving in goal.free and context.speaks_of(goal):
                return context.arrange(goal)
        return None

    def speaks_of(self, goal: Term) -> bool:
        """Whether a formula is free of the variables that were made further in."""
        return not any(is_made(x) and int(x.name[1:]) >= self.depth for x in goal.free)

    def arrange(self, goal: Term) -> Theorem | None:
        """Make a formula about the moving variable hold, if that can be done."""
        return None

    def prove(self, goal: Term) -> Theorem:
        """A proof that treats sums, limits and the like as unknown numbers."""
        return self.holds(goal) or self.once(("search", goal), lambda: self._search(goal))

    def establish(self, goal: Term) -> Theorem:
        """A proof of a goal of any kind, by the whole search."""
        return self.analysis.prove(goal, self)

    def evaluate(self, term: Term) -> Theorem:
        """An equation that puts values, where they are found, for sums, limits and the like."""
        return self.analysis.evaluate(term, self)

    def demand(self, goal: Term) -> Theorem:
        """A proof of a side condition; failing that, the cases that would settle it are raised."""
        if theorem := self.holds(goal):
            return theorem
        if goal.op is Not and goal.args[0].op is Eq:
            goal = Ne(*goal.args[0].args)
        if goal.op is OR:
            return by_logic(goal, self.demand(goal.args[0]))
        if goal.op is Ne and (theorem := self._by_factors(goal)):
            return theorem
        if atoms(goal) or goal.op not in RELATIONS:
            with suppress(ProofFailed):
                return self.prove(goal)
        if goal.op in RELATIONS and goal.free and not self.easy(Not(goal)):
            raise settling(goal)
        raise ProofFailed(f"could not show {as_text(goal)}")

    def _by_factors(self, goal: Term) -> Theorem | None:
        gap = goal.args[0] - goal.args[1]
        content, factors = ratio_of(gap).factors()
        if not content or [count for _, count in factors] in ([], [1]):
            return None
        parts = [self.demand(Ne(factor.term(), 0)) for factor, _ in factors]
        return by_arithmetic(goal, by_algebra(gap, ratio_of(gap).factored(), self.demand), *parts)

    def _search(self, goal: Term) -> Theorem:
        self.analysis.spend(_SEARCH_COST)
        return search.prove_elementary(goal, connected(goal, self.known))

    def _decide(self, goal: Term) -> Theorem | None:
        if goal is TRUE:
            return rules.conclude(TRUE)
        if is_computable(goal):
            with suppress(KernelError):
                return rules.compute(goal, bits=(64, 512))
            with suppress(KernelError):
                rules.compute(Not(goal), bits=(64,))
                return None
        known = connected(goal, self.known)
        for theorem in known:
            if canonical(goal) in map(canonical, conjuncts(theorem.formula)):
                return rules.conclude(goal, theorem)
        known = [theorem for theorem in known if is_quantifier_free(theorem.formula)]
        if evident := self._evident(goal):
            return evident
        hypotheses = tuple(k.formula for k in known if not has_binder(k.formula))
        if any(point[goal] is False for point in samples.points(hypotheses)):
            return None
        self.analysis.spend()
        facts = facts_for(goal, *(theorem.formula for theorem in known))
        for theory in (Theory.REAL, Theory.NONLINEAR):
            with suppress(KernelError):
                return rules.decide(goal, *known, *facts, theory=theory, effort=_EASY_EFFORT)
            if not facts and all(x.sort is not INT for x in goal.free):
                break  # The second theory adds only integers and functions.
        return None

    def _evident(self, goal: Term) -> Theorem | None:
        """A sign that shows in the shape of a term."""
        if goal.op in RELATIONS and goal.args[1] is as_term(0) and (signed := as_sign(goal)):
            term, wanted = signed
            if self._signs().sign(term) in wanted:
                return weakened(self._signs().proof(term), wanted)
        return None

    def _signs(self) -> EvidentSigns:
        def learned() -> EvidentSigns:
            signs = EvidentSigns(self.outer._signs() if self.outer else None)
            signs.learn_from(self.own)
            return signs

        return self.once((EvidentSigns, len(self.known)), learned)


def is_made(variable: Term) -> bool:
    return variable.name[0] == _MARK and variable.name[1:].isdigit()


def has_binder(term: Term) -> bool:
    return any(node.op is LAMBDA for node in subterms(term, under_binders=False))
