"""Changes of variable: solving an equation, residues, reciprocals, roots, and integers as reals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from math import lcm

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And, Eq, Ne
from nestsym.kernel.language.numbers import POW, binomial, cos, factorial, floor, pi, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    INT,
    NUMBER,
    REAL,
    KernelError,
    Term,
    as_term,
    fits,
    substitute,
    subterms,
    symbol,
)
from nestsym.provers.analysis.steps import backward, rewritten
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.discrete import MINUS_ONE
from nestsym.provers.elementary.exponentials import is_root
from nestsym.provers.elementary.quotients import quotient, solved_for
from nestsym.provers.elementary.region import (
    Goal,
    Plan,
    Prover,
    Region,
    given,
    imported,
    joined_cases,
)
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.elementary.signs import NONZERO, ZERO, as_sign
from nestsym.provers.elementary.solver import QUICK, solved
from nestsym.provers.facts import atoms

_LARGEST_MODULUS = 120
_OBSTRUCTIONS = (2, 3, 4, 5, 7, 8, 9)
_HIGHEST_ROOT = 12
_RECIPROCAL = "1/"


def changed(
    region: Region,
    formula: Term,
    change: tuple[Term, Term],
    equation: Theorem,
    prove: Prover,
    inverse: Mapping[Term, Term] | None = None,
    extra: Sequence[Term] = (),
) -> Theorem:
    """A formula from its proof with a value put for x, where `change` is (x, value).

    `inverse` gives the value's new variables, of which `extra` holds, in terms of the old;
    `equation` says that x equals the value there.
    """
    x, value = change
    moved = (substitute(hypothesis, {x: value}) for hypothesis in region.hypotheses)
    kept = [hypothesis for hypothesis in moved if not _is_trivial(hypothesis)]
    theorem = prove(region.search.region([*extra, *kept]), substitute(formula, {x: value}))
    theorem = rules.instantiate(theorem, inverse or {})
    premises = (
        rewritten(known, equation) for known in region.assumptions if x in known.formula.free
    )
    theorem = imported(region, given(theorem, *premises))
    return backward(rules.rewrite(formula, equation), theorem)


def _is_trivial(hypothesis: Term) -> bool:
    if not hypothesis.free:
        return ANYWHERE[hypothesis] is True
    signed = as_sign(hypothesis)
    with suppress(KernelError):
        return bool(signed and ZERO in signed[1] and not quotient(signed[0]).content)
    return False


def elimination(region: Region, formula: Term) -> Plan | None:
    """Solving a hypothesis that is an equation for one of its variables."""
    options = []
    for known in region.assumptions:
        term, sign = as_sign(known.formula) or (ONE, None)
        for x in sorted(term.free if sign is ZERO else (), key=lambda x: x.name):
            value = solved_for(x, term)
            if value is not None and fits(value.sort, x.sort):
                slope = quotient(term).coefficients(x)[1]
                options.append((bool(slope.free), x not in known.formula.args, x, value))
    for *_, x, value in sorted(options, key=lambda option: option[:2]):
        with suppress(ProofFailed):
            equation = solved(region, Eq(x, value), QUICK, as_written=True)
            poles = [Ne(divisor, 0) for divisor, _ in quotient(value).divisors]
            return partial(changed, region, formula, (x, value), equation, extra=poles)
    return None


def _period(n: Term, atom: Term) -> int:
    """A modulus for n on whose residues a floor, a sign or an angle depends."""
    if atom.op is floor:
        turns = atom.args[0]
    elif atom.op is POW and atom.args[0] is MINUS_ONE:
        turns = atom.args[1] / 2
    elif atom.op in (sin, cos):
        turns = atom.args[0] / pi
    else:
        return 1
    summands = quotient(turns).summands.items()
    return lcm(
        *(
            factor.denominator
            for part, factor in summands
            if part.sort is INT and n in quotient(part).atoms
        )
    )


def _obstruction(goal: Goal) -> tuple[Term, int] | None:
    """A variable and a modulus under which a polynomial in integers is never zero."""
    variables = goal.variables
    if goal.sign is not NONZERO or goal.term.sort is not INT or atoms(goal.term):
        return None
    for modulus in _OBSTRUCTIONS if len(variables) <= 3 else ():
        residues = {}
        for values in product(range(modulus), repeat=len(variables)):
            point = ANYWHERE.moved(dict(zip(variables, map(fmpq, values), strict=True)))
            residues[values] = int(point[goal.term].p) % modulus
        for place, n in enumerate(variables if all(residues.values()) else ()):
            if any(r != residues[(*at[:place], 0, *at[place + 1 :])] for at, r in residues.items()):
                return n, modulus
    return None


def by_residues(goal: Goal) -> Iterator[Plan]:
    present = [atom for term in (goal.term, *goal.region.hypotheses) for atom in atoms(term)]
    for n in goal.variables:
        modulus = lcm(*(_period(n, atom) for atom in present if n in atom.free))
        if n.sort is INT and 1 < modulus <= _LARGEST_MODULUS:
            yield partial(_for_each_residue, goal, n, modulus)
            return
    if obstruction := _obstruction(goal):
        yield partial(_for_each_residue, goal, *obstruction)


def _for_each_residue(goal: Goal, n: Term, modulus: int, prove: Prover) -> Theorem:
    inverse, proofs = {n: floor(n / modulus)}, []
    for residue in range(modulus):
        value = modulus * n + residue
        case = Eq(n, substitute(value, inverse))
        proof = changed(goal.region, goal.formula, (n, value), rules.assume(case), prove, inverse)
        proofs.append(rules.discharge(proof, case))
    return joined_cases(goal.region, goal.formula, proofs)


def by_fractional_part(goal: Goal) -> Iterator[Plan]:
    """A real variable inside a floor as an integer plus a bounded rest."""
    rounded = (quotient(atom.args[0]).summands for atom in atoms(goal.term) if atom.op is floor)
    inside = {part for summands in rounded for part in summands}
    for x in goal.variables:
        if x.sort is REAL and x in inside and not all(goal.region.bounds(x)):
            n = goal.region.fresh(symbol("n", INT), goal.term)
            inverse = {n: floor(x), x: x - floor(x)}
            yield partial(_through, goal, (x, n + x), inverse, And(x >= 0, x < 1))
            return


def by_reciprocal(goal: Goal) -> Iterator[Plan]:
    """Brings infinity to zero, where a function can be compared with its value."""
    for x in goal.variables if len(goal.variables) <= 2 else ():
        inside = any(x in atom.free for atom in atoms(goal.term))
        unbounded = x.sort is REAL and not goal.region.bounds(x)[1]
        if inside and unbounded and not x.name.startswith(_RECIPROCAL) and goal.region.holds(x > 0):
            t = goal.region.fresh(symbol(_RECIPROCAL + x.name), goal.term)
            yield partial(_through, goal, (x, 1 / t), {t: 1 / x}, t > 0)


def by_removing_roots(goal: Goal) -> Iterator[Plan]:
    """Makes a root of a variable the variable, so that the function is smooth at zero."""
    for root in filter(is_root, atoms(goal.term)):
        x, exponent = root.args
        degree = exponent.value.denominator
        if x in goal.variables and x.sort is REAL and degree <= _HIGHEST_ROOT:
            yield partial(_through, goal, (x, x**degree), {x: POW(x, fmpq(1, degree))}, x >= 0)
            return


def _through(
    goal: Goal, change: tuple[Term, Term], inverse: Mapping[Term, Term], extra: Term, prove: Prover
) -> Theorem:
    equation = goal.region.need(Eq(change[0], substitute(change[1], inverse)))
    return changed(goal.region, goal.formula, change, equation, prove, inverse, [extra])


def _needs_integer(n: Term, term: Term) -> bool:
    return any(
        n in node.free
        and (
            node.op in (factorial, binomial, floor)
            or (node.op is POW and n in node.args[1].free and node.args[1].op is not NUMBER)
        )
        for node in subterms(term)
    )


def relaxed(goal: Goal, *conditions: Term) -> Plan | None:
    """Proving a goal for real values of its integer variables, where some conditions hold."""
    integers = [n for n in goal.variables if n.sort is INT and not _needs_integer(n, goal.term)]
    if not any(n in atom.free for n in integers for atom in atoms(goal.term)):
        return None
    region = goal.region
    reals = {n: symbol(n.name) for n in integers}
    if any(
        real in formula.free
        for real in reals.values()
        for formula in (goal.term, *region.hypotheses)
    ):
        return None
    kept = [*map(_closed, region.hypotheses), *conditions]
    wider = region.search.region(substitute_sorts(hypothesis, reals) for hypothesis in kept)
    formula = substitute_sorts(goal.formula, reals)
    if wider.refutes(formula):
        return None

    def plan(prove: Prover) -> Theorem:
        theorem = rules.instantiate(prove(wider, formula), {real: n for n, real in reals.items()})
        return imported(region.where(*conditions), theorem)

    return plan


def by_relaxing(goal: Goal) -> Iterator[Plan]:
    yield from filter(None, [relaxed(goal)])


def _closed(hypothesis: Term) -> Term:
    """A strict comparison of integers as the stronger one that it amounts to."""
    if hypothesis.op.name in ("lt", "gt") and all(side.sort is INT for side in hypothesis.args):
        small, large = hypothesis.args[:: 1 if hypothesis.op.name == "lt" else -1]
        return small + 1 <= large
    return hypothesis


def substitute_sorts(term: Term, values: Mapping[Term, Term]) -> Term:
    """A term without binders, with symbols replaced by others of any numerical sort."""
    if term.free.isdisjoint(values):
        return term
    return (
        values.get(term)
        if term in values
        else term.op(*(substitute_sorts(a, values) for a in term.args))
    )
