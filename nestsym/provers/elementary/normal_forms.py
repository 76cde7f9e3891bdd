"""Terms as rational functions of as few, and as independent, atoms as the laws allow."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import Eq, If
from nestsym.kernel.language.numbers import ABS, POW, cos
from nestsym.kernel.polynomials import RationalFunctions, operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, KernelError, Term, subterms, symbol
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary import circular, discrete, exponentials
from nestsym.provers.elementary.quotients import product_of, quotient
from nestsym.provers.elementary.region import Region
from nestsym.provers.elementary.rewriting import Rewriter, replaced
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.elementary.signs import ANY, transferred
from nestsym.provers.equations import balanced_sum
from nestsym.provers.steps import chained, continued, instance, reflexive, right, use

_RULES = exponentials.RULES | discrete.RULES | circular.RULES
_MOST_PASSES = 6


def normal_forms(region: Region, terms: Sequence[Term]) -> list[Theorem]:
    """For each term, the theorem that it equals its normal form. They share their atoms."""
    rewriter = Rewriter(region)
    for _ in range(_MOST_PASSES):
        revisions = rewriter.revisions
        equations = list(map(_Pass(rewriter).normal, terms))
        if rewriter.revisions == revisions:
            break
    return equations


class _Pass:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter, self.region = rewriter, rewriter.region
        self._atoms: dict[Term, Theorem | None] = {}

    def normal(self, term: Term) -> Theorem:
        equation = self._with_normal_atoms(term)
        while True:
            so_far = right(equation)
            equation = chained(equation, self.rewriter.algebra(so_far, quotient(so_far).tidy))
            lowered = self._lowered(right(equation))
            if lowered is None:
                return equation
            equation = chained(equation, lowered)

    def _with_normal_atoms(self, term: Term) -> Theorem:
        equations = map(self._atom, RationalFunctions([term]).atoms)
        return rules.rewrite(term, *filter(None, equations))

    def _atom(self, atom: Term) -> Theorem | None:
        key = canonical(atom)
        if key not in self._atoms:
            self._atoms[key] = None
            if atom.args and atom.op is not If:
                self.region.search.spend(1)
                equation = self._rewritten(atom)
                self._atoms[key] = None if canonical(right(equation)) is key else equation
        return self._atoms[key]

    def _rewritten(self, atom: Term) -> Theorem:
        equation, evident = reflexive(atom), self.region.evident
        with suppress(ProofFailed, KernelError):
            for place, argument in enumerate(atom.args):
                inner = self.normal(argument)
                if right(inner) is not argument and evident.sign(argument) is not ANY:
                    evident.learn(transferred(inner, evident.proof(argument)))
                equation = chained(equation, replaced(right(equation), place, inner))
            step = self._step(right(equation))
            if step is not None:
                equation = chained(equation, step)
                return chained(equation, self._with_normal_atoms(right(equation)))
        return equation

    def _step(self, atom: Term) -> Theorem | None:
        if operands(atom) is not None:
            return reflexive(atom)
        if not atom.free and isinstance(value := ANYWHERE[atom], fmpq):
            return rules.compute(Eq(atom, value))
        return _RULES[atom.op](self.rewriter, atom)

    def _lowered(self, term: Term) -> Theorem | None:
        """A tidy term with one atom's power in its numerator lowered by that atom's relation."""
        parts = quotient(term)
        for atom in sorted(parts.atoms, key=lambda atom: -sum(1 for _ in subterms(atom))):
            degree = relation_degree(atom)
            if degree and parts.degrees[atom] >= degree:
                with suppress(ProofFailed):
                    relation = power_relation(self.rewriter, atom)
                    summands = [
                        factor * product_of([(atom, k % degree), (atom**degree, k // degree)])
                        for k, factor in quotient(parts.numerator).coefficients(atom).items()
                    ]
                    regrouped = self.rewriter.algebra(parts.numerator, balanced_sum(summands))
                    lower = continued(regrouped, relation)
                    return rules.rewrite(term, lower)
        return None


def relation_degree(atom: Term) -> int | None:
    """The power of an atom that equals something simpler, if there is one."""
    if exponentials.is_root(atom):
        return exponentials.root_degree(atom)
    alternates = atom.op is POW and atom.args[0] is discrete.MINUS_ONE and atom.args[1].sort is INT
    return 2 if alternates or atom.op in (cos, ABS) else None


def power_relation(rewriter: Rewriter, atom: Term) -> Theorem:
    if exponentials.is_root(atom):
        return exponentials.root_relation(rewriter, atom)
    if atom.op is cos:
        return instance(circular.cosine_square(), x=atom.args[0])
    if atom.op is ABS:
        return use(Eq(abs(symbol("x")) ** 2, symbol("x") ** 2), x=atom.args[0])
    return instance(discrete.alternating_square(), n=atom.args[1])
