"""A form of terms in which the laws of powers and the recurrences become rational identities."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, collected, linear_parts
from nestsym.kernel.language.logic import Eq, If
from nestsym.kernel.language.numbers import (
    ABS,
    MAX,
    MIN,
    POW,
    atan,
    binomial,
    ceil,
    cos,
    exp,
    floor,
    log,
    pi,
    sin,
    sqrt,
    tan,
)
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, NUMBER, SYMBOL, KernelError, Operator, Term, as_term
from nestsym.provers.analysis import laws, shifts
from nestsym.provers.analysis.algebra import Ratio, ratio_of
from nestsym.provers.analysis.branches import branches
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.estimates import bounds
from nestsym.provers.analysis.powers import PowerRules
from nestsym.provers.analysis.splits import Split
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum
from nestsym.provers.steps import (
    Prove,
    by_algebra,
    by_logic,
    chained,
    instance,
    reflexive,
    replacing,
    right,
    then,
    tidied,
    use,
    with_arguments,
    within,
)

# Aligning shifted atoms brings in new ones, which may need aligning too.
_ROUNDS = 6


def normal(term: Term, context: Context) -> Theorem:
    """An equation from a term to its normal form, a single quotient."""
    return context.once(Normaliser, lambda: Normaliser(context, context.demand)).normal(term)


def guessed_normal(term: Term, context: Context) -> Term:
    """The normal form where nothing is singular, for proposals that are checked later."""
    guesser = context.once(guessed_normal, lambda: Normaliser(context, rules.assume))
    return right(guesser.normal(term))


class Normaliser:
    """`need` proves the conditions without which there is no going on."""

    def __init__(self, context: Context, need: Prove) -> None:
        self.context, self.need = context, need
        self._normal: dict[Term, Theorem] = {}
        self._atoms: dict[Term, Theorem] = {}
        self._powers = PowerRules(context, need, self._again)
        self._rules: dict[Operator, Callable[[Term], Theorem | None]] = {
            exp: self._powers.exponential,
            log: self._powers.logarithm,
            sqrt: self._powers.root,
            POW: self._powers.power,
            **dict.fromkeys((sin, cos, tan, atan), self._angle),
            **dict.fromkeys((floor, ceil), self._rounded),
            **dict.fromkeys((ABS, MAX, MIN, If), self._chosen),
            **dict.fromkeys((binomial, SUM, PRODUCT), self._written_out),
        }

    def normal(self, term: Term) -> Theorem:
        if term not in self._normal:
            self._normal[term] = self._normalised(term) if term.args else reflexive(term)
        return self._normal[term]

    def _normalised(self, term: Term) -> Theorem:
        equation = self._folded(term)
        for _ in range(_ROUNDS):
            step = shifts.aligned(right(equation), self.need)
            if step is None:
                break
            equation = then(chained(equation, step), self._folded)
        split = then(equation, tidied, lambda term: replacing(term, self._powers.integer_exponent))
        return then(split, self._quotient, self._without_squared_roots)

    def _quotient(self, term: Term) -> Theorem:
        tidy = ratio_of(term).term()
        return reflexive(term) if tidy is term else by_algebra(term, tidy, self.need)

    def _without_squared_roots(self, term: Term) -> Theorem:
        ratio = ratio_of(term)
        sides = (ratio.numerator, ratio.denominator)
        for root in (atom for atom in ratio.atoms if atom.op is sqrt):
            (base,) = root.args
            squared = any(side.degree(root) > 1 for side in sides)
            if squared and (real := self.context.holds(base >= 0)):
                above, below = (_by_squares(side, root) for side in sides)
                square = rules.conclude(Eq(root**2, base), use("square_root", real, x=base))
                equation = within(by_algebra(term, above / below, self.need), square)
                return then(equation, self._quotient, self._without_squared_roots)
        return reflexive(term)

    def _folded(self, term: Term) -> Theorem:
        return then(tidied(term), lambda tidy: replacing(tidy, self._atom), tidied)

    def _atom(self, node: Term) -> Theorem | None:
        if not node.args:
            return None
        if node not in self._atoms:
            equation = then(with_arguments(node, self._argument), tidied)
            inner = right(equation)
            if operands(inner) is not None:
                equation = then(equation, self._folded)
            elif step := self._exact(inner) or self._rules.get(inner.op, lambda _: None)(inner):
                equation = chained(equation, step)
            self._atoms[node] = equation
        return self._atoms[node]

    def _argument(self, term: Term) -> Theorem | None:
        if term.op in (SYMBOL, NUMBER):
            return None
        equation = self.normal(term)
        return None if term.sort is INT and right(equation).sort is not INT else equation

    def _exact(self, node: Term) -> Theorem | None:
        found = None if node.free or node.op is LAMBDA else bounds(node, bits=256)
        if found is not None and found[0] == found[1]:
            with suppress(KernelError):
                return rules.compute(Eq(node, found[0]))
        return None

    def _again(self, equation: Theorem | None) -> Theorem | None:
        return equation and then(equation, self._folded)

    def _written_out(self, node: Term) -> Theorem | None:
        return self._again(shifts.written_out(node, self.context))

    def _angle(self, node: Term) -> Theorem | None:
        if node.op in (sin, cos) and (turns := ratio_of(node.args[0] / pi).term()).sort is INT:
            value = Eq(node.op(turns * pi), 0 if node.op is sin else (-1) ** turns)
            known = rules.conclude(value, instance("half_turns", n=turns))
            return self._again(laws.regrouped(node, turns * pi, known, self.need))
        # The values at the special angles are whole multiples of these.
        units = (pi / 12,) if node.op is atan else (as_term(laws.HALF), sqrt(2) / 2, sqrt(3) / 6)
        for unit in units:
            found = bounds(node / unit)
            if found is not None and found[0] <= (count := round(found[0])) <= found[1]:
                with suppress(ProofFailed):
                    return self.context.prove(Eq(node, count * unit if count else 0))
        return None

    def _rounded(self, node: Term) -> Theorem | None:
        parts = linear_parts(node.args[0])
        constant = parts.pop(ONE, Fraction(0))
        if any(part.sort is not INT or count.denominator != 1 for part, count in parts.items()):
            return None
        whole = constant // 1 if node.op is floor else -(-constant // 1)
        return by_logic(Eq(node, collected(node.args[0] - constant + whole)))

    def _chosen(self, node: Term) -> Theorem | None:
        for test, value in branches(node):
            with suppress(Split):
                if known := self.context.holds(test):
                    return self._again(by_logic(Eq(node, value), known))
        return None


def _by_squares(polynomial: Ratio, root: Term) -> Term:
    """A polynomial written so that every square of the root shows."""
    parts = polynomial.by_powers([root]).items()
    return balanced_sum([c.term() * (root**2) ** (k // 2) * root ** (k % 2) for (k,), c in parts])
