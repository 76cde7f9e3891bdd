"""Putting a textbook bound in the place of a factorial or a binomial coefficient."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from nestsym.kernel.language.logic import And, Eq, Le, between
from nestsym.kernel.language.numbers import POW, binomial, factorial, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term, as_term, symbol
from nestsym.provers.elementary.quotients import product_of, quotient
from nestsym.provers.elementary.region import Goal, Plan, Prover
from nestsym.provers.elementary.signs import NONNEGATIVE, POSITIVE, stating
from nestsym.provers.facts import atoms
from nestsym.provers.steps import by_algebra, instance, use

a, b, s, u, v = map(symbol, "absuv")


def _bounds(goal: Goal, atom: Term) -> Iterator[Theorem]:
    """Laws that compare the atom with something else, under a condition."""
    if any(argument.sort is not INT for argument in atom.args):
        return
    if atom.op is factorial:
        for base in (other.args[0] for other in atoms(goal.term) if other.op is log):
            yield instance("poisson_probability", n=atom.args[0], x=base)
        yield from (instance(law, n=atom.args[0]) for law in ("stirling_lower", "stirling_upper"))
    elif atom.op is binomial:
        bases = [other.args[0] for other in goal.parts.atoms if other.op is POW]
        chances = [base for base in bases if not goal.region.refutes(between(0, base, 1))]
        top, bottom = atom.args
        for chance in (as_term(Fraction(1, 2)), *chances):
            yield instance("binomial_probability", m=top, n=bottom, x=chance)
        yield instance("binomial_below_power", m=top, n=bottom)


def by_known_bounds(goal: Goal) -> Iterator[Plan]:
    if goal.sign not in (POSITIVE, NONNEGATIVE):
        return
    parts = goal.parts
    for atom in parts.atoms:
        if parts.degrees[atom] != 1 or atom.op not in (factorial, binomial):
            continue
        slope = parts.coefficients(atom)[1] * product_of(parts.divisors)
        for law in _bounds(goal, atom):
            condition, comparison = law.formula.args
            small, large = comparison.args
            rate = -slope if small is atom else slope
            estimate = goal.term - rate * (large - small)
            if not goal.region.refutes(And(condition, rate >= 0, estimate >= 0)):
                yield partial(_estimated, goal, law, rate, estimate)


def _estimated(goal: Goal, law: Theorem, rate: Term, estimate: Term, prove: Prover) -> Theorem:
    """The goal's term is the estimate, plus `rate` times the slack of the law."""
    region = goal.region
    bound = use(law, region.need)
    small, large = bound.formula.args
    strict = bound.formula.op is not Le and goal.sign is POSITIVE
    least, pace = (NONNEGATIVE, POSITIVE) if strict else (goal.sign, NONNEGATIVE)
    tidy = quotient(estimate).tidy
    premises = [prove(region, stating(tidy, least)), prove(region, stating(rate, pace)), bound]
    premises.append(by_algebra(goal.term, tidy + rate * (large - small), region.need))
    known = And(stating(b, least), stating(s, pace), bound.formula.op(u, v), Eq(a, b + s * (v - u)))
    values = {"a": goal.term, "b": tidy, "s": rate, "u": small, "v": large}
    return use(known >> stating(a, goal.sign), *premises, **values)
