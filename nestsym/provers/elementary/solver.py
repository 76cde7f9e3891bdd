"""Goals handed to z3, with the hypotheses that bear on them and facts about their atoms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.numbers import POW, IsInteger
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.smt import LARGEST_WRITTEN_POWER, Theory
from nestsym.kernel.terms import INT, KernelError, Term, subterms
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.atom_facts import basic_facts, tangent_facts
from nestsym.provers.elementary.normal_forms import normal_forms
from nestsym.provers.elementary.quotients import quotient
from nestsym.provers.elementary.region import Region
from nestsym.provers.facts import atoms, is_nonlinear
from nestsym.provers.steps import right

QUICK, THOROUGH = 20_000, 400_000
_MOST_OVER_INTEGERS = 80_000
_EFFORT_PER_STEP = 4_000


def connected(formula: Term, theorems: Sequence[Theorem]) -> list[Theorem]:
    """The theorems that are linked to a formula through shared symbols, or have no symbols."""
    reached, size = set(formula.free), -1
    while size < len(reached):
        size = len(reached)
        reached.update(*(t.formula.free for t in theorems if t.formula.free & reached))
    return [t for t in theorems if t.formula.free <= reached or not formula.free]


def _atoms(formulas: Iterable[Term]) -> list[Term]:
    found = (atom for formula in formulas for atom in atoms(canonical(formula)))
    return [atom for atom in dict.fromkeys(found) if atom.op is not IsInteger]


def _theories(formula: Term, premises: Sequence[Theorem]) -> Iterator[Theory]:
    formulas = [formula, *(premise.formula for premise in premises)]
    integers = any(node.sort is INT and node.free for node in subterms(*formulas))
    if integers or not is_nonlinear(formula):
        yield Theory.LINEAR
    if is_nonlinear(*formulas):
        yield Theory.REAL
        if integers:
            yield Theory.NONLINEAR


def _spelled_powers(*formulas: Term) -> Iterator[Theorem]:
    """Equations for the integer powers that z3 is not told about: negative ones and high ones."""
    for node in subterms(*formulas):
        exponent = node.args[1].value if node.op is POW and operands(node) else 0
        with suppress(KernelError):
            if exponent < 0 or (exponent > LARGEST_WRITTEN_POWER and not node.free):
                yield rules.identity(node, quotient(node).tidy)
            elif LARGEST_WRITTEN_POWER < exponent <= 4 * LARGEST_WRITTEN_POWER:
                times, rest = divmod(int(exponent), 8)
                yield rules.identity(node, (node.args[0] ** 8) ** times * node.args[0] ** rest)


def _premises(region: Region, formula: Term, as_written: bool) -> Iterator[list[Theorem]]:
    """Ever more to tell the solver."""
    known = connected(formula, region.assumptions)
    present = _atoms([formula, *(theorem.formula for theorem in known)])
    if not as_written and _atoms(theorem.formula for theorem in known):
        equations = zip(present, normal_forms(region, present), strict=True)
        changed = [
            equation for atom, equation in equations if not rules.alike(atom, right(equation))
        ]
        known += changed
        present = list(dict.fromkeys(present + _atoms(map(right, changed))))
    known += basic_facts(region, present)
    known += _spelled_powers(formula, *(theorem.formula for theorem in known))
    yield known
    if tangents := tangent_facts(region, present):
        yield known + tangents


def solved(region: Region, formula: Term, effort: int, as_written: bool = False) -> Theorem:
    """A proof by z3. Unless `as_written`, the atoms are tied to their normal forms."""
    for premises in _premises(region, formula, as_written):
        for theory in _theories(formula, premises):
            allowed = min(effort, _MOST_OVER_INTEGERS) if theory is Theory.NONLINEAR else effort
            region.search.spend(4)
            try:
                return rules.decide(formula, *premises, theory=theory, effort=allowed)
            except KernelError:
                region.search.spend(allowed // _EFFORT_PER_STEP)
    raise ProofFailed("the solver found no proof")
