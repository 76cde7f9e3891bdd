"""Cases on the residue of an integer, and on the fractional part of a real."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import lcm

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.language.logic import And, Eq
from nestsym.kernel.language.numbers import POW, cos, floor, pi, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    INT,
    REAL,
    Term,
    substitute,
    symbol,
)
from nestsym.provers.elementary.changes import changed, through
from nestsym.provers.elementary.discrete import MINUS_ONE
from nestsym.provers.elementary.quotients import quotient
from nestsym.provers.elementary.region import (
    Goal,
    Plan,
    Prover,
    joined_cases,
)
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.elementary.signs import NONZERO
from nestsym.provers.facts import atoms

_LARGEST_MODULUS = 120
_OBSTRUCTIONS = (2, 3, 4, 5, 7, 8, 9)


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
            yield partial(through, goal, (x, n + x), inverse, And(x >= 0, x < 1))
            return
