"""Whole numbers: cases on residues and on fractional parts, floors, and irrational roots."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from math import lcm

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.language.logic import And, Eq, Ne
from nestsym.kernel.language.numbers import POW, cos, floor, pi, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, REAL, Term, substitute, symbol
from nestsym.provers.elementary.changes import changed, through
from nestsym.provers.elementary.discrete import MINUS_ONE
from nestsym.provers.elementary.quotients import quotient
from nestsym.provers.elementary.region import Goal, Plan, Prover, joined_cases
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.elementary.signs import NEGATIVE, NONZERO, POSITIVE, ZERO, Sign, stating
from nestsym.provers.facts import atoms
from nestsym.provers.steps import by_arithmetic, by_logic, instance, use

_LARGEST_MODULUS = 120
_OBSTRUCTIONS = (2, 3, 4, 5, 7, 8, 9)
_MOST_VARIABLES = 3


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
    whole = (c for part, c in summands if part.sort is INT and n in quotient(part).atoms)
    return lcm(*(factor.denominator for factor in whole))


def _obstruction(goal: Goal) -> tuple[Term, int] | None:
    """A variable and a modulus under which a polynomial in integers is never zero."""
    variables = goal.variables
    if goal.sign is not NONZERO or goal.term.sort is not INT or atoms(goal.term):
        return None
    if len(variables) > _MOST_VARIABLES:
        return None
    for modulus in _OBSTRUCTIONS:
        residues = {}
        for values in product(range(modulus), repeat=len(variables)):
            point = ANYWHERE.moved(dict(zip(variables, map(fmpq, values), strict=True)))
            residues[values] = int(point[goal.term].p) % modulus
        if not all(residues.values()):
            continue
        for place, n in enumerate(variables):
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


def by_removing_floor(goal: Goal) -> Iterator[Plan]:
    """Compares what is rounded with the integer that its floor is compared with."""
    if goal.sign is NONZERO:
        return
    parts = goal.parts
    for atom in parts.atoms:
        bound = parts.root_in(atom) if atom.op is floor else None
        if bound is not None and bound.sort is INT:
            slope = parts.coefficients(atom)[1]
            if slope.op is NUMBER:
                yield partial(_without_floor, goal, atom, bound, slope)


def _without_floor(goal: Goal, atom: Term, bound: Term, slope: Term, prove: Prover) -> Theorem:
    a, n = symbol("a"), symbol("n", INT)
    sign = goal.sign * Sign.of(slope.value)
    conditions = [a >= (n if ZERO in sign else n + 1)] if NEGATIVE not in sign else []
    conditions += [a < (n + 1 if ZERO in sign else n)] if POSITIVE not in sign else []
    law = And(*conditions) >> stating(slope * (floor(a) - n), goal.sign)
    signed = use(law, partial(prove, goal.region), a=atom.args[0], n=bound)
    return goal.from_equal(signed)


def by_irrationality(goal: Goal) -> Iterator[Plan]:
    """a n^k + b m^k is not zero if -b/a is not the k-th power of a rational."""
    monomials = goal.parts.grouped(goal.variables)
    if goal.sign is NONZERO and goal.term.sort is INT and list(map(len, monomials)) == [1, 1]:
        for ((n, degree),), ((m, other),) in permutations(monomials):
            a, b = monomials[((n, degree),)], monomials[((m, other),)]
            if degree == other > 1 and a.op is b.op is NUMBER and goal.region.holds(Ne(m, 0)):
                power = -b.value * a.value ** (degree - 1)
                yield partial(_without_root, goal, a * n, m, degree, power)


def _without_root(
    goal: Goal, above: Term, below: Term, degree: int, power: Fraction, prove: Prover
) -> Theorem:
    """The goal's term is zero only if above / below is a root of `power`, which no integer is."""
    n, region = symbol("n", INT), goal.region
    no_integer = prove(region.search.region([]), Ne(n**degree, power))
    root = Eq(goal.term, 0) >> Eq(above**degree, power * below**degree)
    return by_logic(
        goal.formula,
        by_arithmetic(root),
        instance("rational_root", n=above, m=below, k=degree, j=power),
        rules.instantiate(no_integer, {n: floor(above / below)}),
        region.need(Ne(below, 0)),
    )
