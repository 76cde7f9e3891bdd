"""Equations between numbers or matrices, proved by rewriting until an identity is left."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import add, matmul, mul

from flint import fmpq_mpoly

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import TRUE, And, Eq, Implies
from nestsym.kernel.language.matrices import BY_ENTRIES, LITERAL, Identity, Zero, cols, rows
from nestsym.kernel.polynomials import RationalFunctions, operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import MATRIX, NUMBER, KernelError, Term, as_term, subterms
from nestsym.kernel.words import Word, combination
from nestsym.provers.facts import Clause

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
        prove: Callable[[Term], Theorem],
    ) -> None:
        self.goal, self.holds, self.prove = goal, holds, prove
        self.equations = [clause for clause in equations if clause.body.op is Eq]
        self.gap = goal.args[0] - goal.args[1]
        self.links: list[Theorem] = []
        self.conditions: list[Term] = []

    def run(self) -> Theorem | None:
        seen = set()
        while not self._finished():
            seen.add(canonical(self.gap))
            if len(seen) > _MOST_STEPS or not self._step(seen):
                return self._by_coefficients() if self.gap.sort is MATRIX else None
        return self._close()

    def _finished(self) -> bool:
        return not self._words() if self.gap.sort is MATRIX else vanishes(self.gap)

    def _words(self) -> dict[Word, Term]:
        found = combination(canonical(self.gap), [])
        return {word: factor for word, factor in found.items() if not vanishes(factor)}

    def _close(self) -> Theorem:
        left, right = self.goal.args
        if left.sort is MATRIX:
            zero = Zero(rows(left), cols(left))
            self._link(rules.identity(self.gap, zero))
            self._note(rules.identity(left, (left - right) + right))
            self._note(rules.identity(zero + right, right))
        else:
            self._link(rules.identity(self.gap, 0))
        sides = [self.prove(And(*self.conditions))] if self.conditions else []
        return rules.decide(self.goal, *self.links, *sides, theory=Theory.LINEAR)

    def _note(self, equation: Theorem) -> Term:
        """Keep an equation, whose conditions are proved at the end, and return its right side."""
        self.links.append(equation)
        formula = equation.formula
        if formula.op is Implies:
            condition, formula = formula.args
            self.conditions.append(condition)
        return formula.args[1]

    def _link(self, equation: Theorem) -> None:
        self.gap = self._note(equation)

    def _usable(self, clause: Clause) -> Theorem | None:
        if clause.guard is TRUE:
            return clause.theorem
        guard = self.holds(clause.guard)
        return None if guard is None else rules.modus_ponens(clause.theorem, guard)

    def _step(self, seen: set[Term]) -> bool:
        for regrouped, equation in self._moves():
            try:
                step = rules.rewrite(regrouped, equation)
            except KernelError:
                continue  # A real cannot be put where an integer is needed.
            if canonical(step.formula.args[1]) not in seen:
                if regrouped is not self.gap:
                    self._link(rules.identity(self.gap, regrouped))
                self._link(step)
                return True
        return False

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
            if left.sort is MATRIX and self.gap.sort is MATRIX:
                for side in (left, left.T):
                    regrouped = self._around_word(side)
                    if regrouped is not None and (equation := self._usable(clause)):
                        yield regrouped, equation
            elif MATRIX not in (left.sort, self.gap.sort) and operands(left):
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

    def _around_word(self, product: Term) -> Term | None:
        (wanted, factor), *others = list(combination(canonical(product), []).items()) or [((), 0)]
        if others or not wanted or factor is not as_term(1):
            return None
        parts, found = [], False
        for word, coefficient in self._words().items():
            letters = list(word)
            for start in range(len(word) - len(wanted) + 1):
                if word[start : start + len(wanted)] == wanted:
                    letters[start : start + len(wanted)], found = [product], True
                    break
            parts.append(coefficient * self._spelled(letters))
        return balanced_sum(parts) if found else None

    def _spelled(self, letters: Sequence[Term]) -> Term:
        return reduce(matmul, letters) if letters else Identity(rows(self.goal.args[0]))

    def _by_coefficients(self) -> Theorem | None:
        """What is left vanishes if each entry does, or else each word's coefficient."""
        if self.gap.op is LITERAL:
            numbers = list(self.gap.args[2:])
            zero = rules.write_out(Zero(*self.gap.args[:2]))
            entries = self.prove(And(*(Eq(number, 0) for number in numbers)))
            self.links += [zero, entries]
            self.gap = zero.formula.args[0]
            return self._close()
        words = self._words()
        if any(not factor.free for factor in words.values()):
            return None
        self.links.append(self.prove(And(*(Eq(factor, 0) for factor in words.values()))))
        spelled = [(factor, self._spelled(word)) for word, factor in words.items()]
        self._link(rules.identity(self.gap, balanced_sum([c * word for c, word in spelled])))
        self.gap = balanced_sum([0 * word for _, word in spelled])
        return self._close()


def _is_written_out(term: Term) -> bool:
    matrices = [arg for arg in term.args if arg.sort is MATRIX]
    if not matrices:
        return term.op in BY_ENTRIES and all(size.op is NUMBER for size in term.args[-2:])
    return term.op in BY_ENTRIES and all(matrix.op is LITERAL for matrix in matrices)
