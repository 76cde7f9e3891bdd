"""Equations between numbers or matrices, proved by rewriting until an identity is left."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import add, matmul, mul

from flint import fmpq_mpoly

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import TRUE, And, Eq, Implies
from nestsym.kernel.language.matrices import BY_ENTRIES, LITERAL, Identity, Zero, rows
from nestsym.kernel.polynomials import RationalFunctions, operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import MATRIX, NUMBER, KernelError, Term, as_term, subterms
from nestsym.kernel.words import Word
from nestsym.provers.facts import Clause
from nestsym.provers.steps import Prove, by_logic
from nestsym.provers.words import Coefficient, Reduction, Rules

_MOST_STEPS = 80


def polynomial_term(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    """A polynomial of a `RationalFunctions` field, as a term in the field's atoms."""
    monomials = []
    for powers, coefficient in polynomial.terms():
        factors = [a if k == 1 else a ** int(k) for a, k in zip(atoms, powers, strict=False) if k]
        leading = [as_term(coefficient)] if coefficient != 1 or not factors else []
        monomials.append(reduce(mul, leading + factors))
    return balanced_sum(monomials)


def balanced_sum(terms: Sequence[Term]) -> Term:
    """A sum nested only as deep as the logarithm of its length."""
    if len(terms) <= 4:
        return reduce(add, terms) if terms else as_term(0)
    return balanced_sum(terms[: len(terms) // 2]) + balanced_sum(terms[len(terms) // 2 :])


def vanishes(term: Term) -> bool:
    """Whether a number is zero as a rational function of its atoms."""
    term = canonical(term)
    return bool(RationalFunctions([term]).quotient(term)[0].is_zero())


class Rewriting:
    """Rewrites the difference of a goal's sides with equations, from left to right.

    `holds` proves a guard or returns None; `prove` proves a formula or raises.
    """

    def __init__(
        self,
        goal: Term,
        equations: Sequence[Clause],
        holds: Callable[[Term], Theorem | None],
        prove: Prove,
    ) -> None:
        self.goal, self.holds, self.prove = goal, holds, prove
        self.known = [clause.theorem for clause in equations]
        self.equations = [clause for clause in equations if clause.body.op is Eq]
        self.gap = goal.args[0] - goal.args[1]
        self.links: list[Theorem] = []
        self.conditions: list[Term] = []
        self._times_used: Counter[Term] = Counter()

    def run(self) -> Theorem | None:
        if self.gap.sort is MATRIX:
            return self._of_matrices()
        seen = set()
        while not vanishes(self.gap):
            seen.add(canonical(self.gap))
            if len(seen) > _MOST_STEPS or not self._step(seen):
                return None
        self._link(rules.identity(self.gap, 0))
        sides = [self.prove(And(*self.conditions))] if self.conditions else []
        return by_logic(self.goal, *self.links, *sides)

    def _link(self, equation: Theorem) -> None:
        """Go on to the right side of an equation, whose conditions are proved at the end."""
        self.links.append(equation)
        formula = equation.formula
        if formula.op is Implies:
            condition, formula = formula.args
            self.conditions.append(condition)
        self.gap = formula.args[1]

    def _usable(self, clause: Clause) -> Theorem | None:
        if clause.guard is TRUE:
            return clause.theorem
        guard = self.holds(clause.guard)
        return None if guard is None else rules.modus_ponens(clause.theorem, guard)

    def _step(self, seen: set[Term]) -> bool:
        for regrouped, equation in self._moves():
            if self._times_used[equation.formula] >= 2 and self._leads_back(equation.formula):
                continue
            try:
                step = rules.rewrite(regrouped, equation)
            except KernelError:
                continue  # A real cannot be put where an integer is needed.
            if canonical(step.formula.args[1]) not in seen:
                if regrouped is not self.gap:
                    self._link(rules.identity(self.gap, regrouped))
                self._link(step)
                self._times_used[equation.formula] += 1
                return True
        return False

    def _leads_back(self, equation: Term) -> bool:
        """Whether rewriting its right side can bring back its left side."""
        start, result = map(canonical, equation.args)
        reached, sides = set(subterms(result)), [canonical(c.body).args for c in self.equations]
        while further := [r for left, r in sides if left in reached and r not in reached]:
            reached.update(subterms(*further))
        return start in reached

    def _moves(self) -> Iterator[tuple[Term, Theorem]]:
        """The gap, regrouped if need be to show an equation's left side, with that equation."""
        present = {canonical(node) for node in subterms(self.gap)}
        for node in subterms(self.gap, under_binders=False):
            if _is_written_out(node):
                try:
                    yield self.gap, rules.write_out(node)
                except KernelError:
                    continue
        for clause in self.equations:
            left = canonical(clause.body.args[0])
            if left.op is not NUMBER and left in present and (equation := self._usable(clause)):
                yield self.gap, equation
        for clause in self.equations:
            left = clause.body.args[0]
            if MATRIX not in (left.sort, self.gap.sort) and operands(left):
                regrouped = self._around_monomial(left)
                if regrouped is not None and (equation := self._usable(clause)):
                    yield regrouped, equation

    def _around_monomial(self, monomial: Term) -> Term | None:
        gap, divisor = canonical(self.gap), canonical(monomial)
        field = RationalFunctions([gap, divisor])
        (above, below), (factor, unit) = field.quotient(gap), field.quotient(divisor)
        if len(factor) != 1 or factor.is_constant() or not unit.is_constant():
            return None
        times, rest = divmod(above, factor / unit)
        if times.is_zero():
            return None
        content, factors = below.factor()
        powers = (polynomial_term(base, field.atoms) ** int(k) for base, k in factors)
        top = polynomial_term(times, field.atoms) * monomial + polynomial_term(rest, field.atoms)
        return top / reduce(mul, powers, as_term(content))

    def _of_matrices(self) -> Theorem | None:
        """By reducing words; failing that, by rewriting inside them and writing out entries."""
        equations = [clause for clause in self.equations if clause.body.args[0].sort is MATRIX]
        while True:
            words = Rules(clause.body for clause in equations)
            reduction = words.reduce(self.gap)
            # Guards mostly hold, and are then checked all at once with the shapes.
            if theorem := self._by_words(reduction):
                return theorem
            used = {equation for _, equation, _, _ in reduction.uses}
            usable = [c for c in equations if c.body not in used or self._usable(c)]
            if len(usable) == len(equations):
                break
            equations = usable
        first, seen = self.gap, {canonical(self.gap)}
        while len(seen) <= _MOST_STEPS and self._step(seen):
            seen.add(canonical(self.gap))
            reduction = words.reduce(self.gap)
            if not reduction.left:
                return self._by_words(reduction)
        if self.gap.op is LITERAL:
            return self._by_entries()
        for gap in (self.gap, first):
            reduction = words.reduce(gap)
            if all(isinstance(c, Term) for c in reduction.left.values()):
                self.gap = gap
                self.links.append(self.prove(And(*(Eq(c, 0) for c in reduction.left.values()))))
                return self._by_words(reduction, coefficients_vanish=True)
        return None

    def _by_entries(self) -> Theorem | None:
        zero = rules.write_out(Zero(*self.gap.args[:2]))
        self.links += [zero, self.prove(And(*(Eq(number, 0) for number in self.gap.args[2:])))]
        self.gap = zero.formula.args[0]
        return self._by_words(Reduction({}, {}))

    def _by_words(self, reduction: Reduction, coefficients_vanish: bool = False) -> Theorem | None:
        """The gap is a sum of pieces, each of which z3 sees to equal one that cancels outright."""
        if reduction.left and not coefficients_vanish:
            return None
        left, right = self.goal.args
        pieces, cancelling = [right], [right]
        for (before, equation, transposed, after), factor in reduction.uses.items():
            for side, total in zip(equation.args, (pieces, cancelling), strict=True):
                gap = side - equation.args[1]
                total.append(self._spelled(factor, (*before, gap.T if transposed else gap, *after)))
        for word, factor in reduction.left.items():
            pieces.append(self._spelled(factor, word))
            cancelling.append(self._spelled(as_term(0), word))
        if self.gap is left - right:
            identities = [(left, balanced_sum(pieces))]
        else:
            shifted = right + self.gap
            identities = [(left, right + (left - right)), (shifted, balanced_sum(pieces))]
        identities.append((balanced_sum(cancelling), right))
        proved = [rules.identity(*sides) for sides in identities if sides[0] is not sides[1]]
        premises = (*proved, *self.links, *self.known)
        with suppress(KernelError):
            return by_logic(self.goal, *premises)
        guarded = [known.formula for known in proved if known.formula.op is Implies]
        sides = self.prove(And(*(formula.args[0] for formula in guarded)))
        with suppress(KernelError):
            return by_logic(self.goal, *premises, sides)
        return None

    def _spelled(self, factor: Coefficient, letters: Word) -> Term:
        word = reduce(matmul, letters) if letters else Identity(rows(self.goal.args[0]))
        return word if factor == 1 else as_term(factor) * word


def _is_written_out(term: Term) -> bool:
    matrices = [arg for arg in term.args if arg.sort is MATRIX]
    if not matrices:
        return term.op in BY_ENTRIES and all(size.op is NUMBER for size in term.args[-2:])
    return term.op in BY_ENTRIES and all(matrix.op is LITERAL for matrix in matrices)
