"""Comparing two sides after an increasing function: log, exp, or a power that removes roots."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import lcm

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And, Eq, Iff, Ne
from nestsym.kernel.language.numbers import exp, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, as_term, symbol
from nestsym.provers.elementary.exponentials import HIGHEST_ROOT, is_root, root_degree
from nestsym.provers.elementary.quotients import Quotient, common_unit, product_of, quotient, scaled
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, joined_cases
from nestsym.provers.elementary.scaling import positive_multiple, unscaled
from nestsym.provers.elementary.signs import (
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    Sign,
    stating,
    transferred,
)
from nestsym.provers.elementary.splitting import split
from nestsym.provers.equations import balanced_sum
from nestsym.provers.facts import atoms
from nestsym.provers.steps import instance, use

a, b, p, q = map(symbol, "abpq")

# Given two sides, the theorem that they are in the same order as their images, and those images.
Order = Callable[[Region, Term, Term], tuple[Theorem, Term, Term]]


def _by_log(region: Region, x: Term, y: Term) -> tuple[Theorem, Term, Term]:
    return use("log_increasing", region.need, x=x, y=y), log(x), log(y)


def _by_exp(_: Region, x: Term, y: Term) -> tuple[Theorem, Term, Term]:
    return instance("exp_increasing", x=x, y=y), exp(x), exp(y)


def _by_power(degree: int, region: Region, x: Term, y: Term) -> tuple[Theorem, Term, Term]:
    law = And(a >= 0, b >= 0) >> Iff(a < b, a**degree < b**degree)
    return use(law, region.need, a=x, b=y), x**degree, y**degree


def _compared(
    region: Region, sides: tuple[Term, Term], sign: Sign, order: Order, prove: Prover
) -> Theorem:
    """The sign of the difference of two sides, from that of their images."""
    left, right = sides
    below, first, second = order(region, left, right)
    images = prove(region, stating(first - second, sign))
    above, *_ = order(region, right, left)
    same_order = And(Iff(a < b, p < q), Iff(b < a, q < p))
    pattern = And(same_order, stating(p - q, sign)) >> stating(a - b, sign)
    return use(pattern, below, above, images, a=left, b=right, p=first, q=second)


def _on_sides(goal: Goal, sides: tuple[Term, Term], order: Order, least: Sign) -> Iterator[Plan]:
    """Plans for a goal whose term is a difference. `order` needs sides of the sign `least`."""
    region = goal.region
    left, right = sides
    if POSITIVE not in region.seen(left) | region.seen(right) and region.points:
        left, right = -right, -left

    def directly(within: Region, prove: Prover) -> Theorem:
        for side in (left, right):
            within.evident.learn(prove(within, stating(side, least)))
        signed = _compared(within, (left, right), goal.sign, order, prove)
        return Goal(within, goal.term, goal.sign).from_equal(signed)

    def where_it_applies(prove: Prover) -> Theorem:
        usable, unusable = stating(right, least), stating(right, ~least)
        first = rules.discharge(directly(region.where(usable), prove), usable)
        second = rules.discharge(prove(region.where(unusable), goal.formula), unusable)
        return joined_cases(region, goal.formula, [first, second])

    seen = region.seen(left) | region.seen(right)
    if seen in least:
        yield partial(directly, region)
    elif seen is NONNEGATIVE:
        factors = (factor for side in sides for factor, _ in quotient(side).factors)
        vanishing = next((factor for factor in factors if ZERO in region.seen(factor)), None)
        if vanishing is not None:
            yield split(goal, [Ne(vanishing, 0), Eq(vanishing, 0)])
    elif region.seen(left) in least and POSITIVE in region.seen(right):
        yield where_it_applies


def _two_sides(goal: Goal, chosen: Sequence[Term]) -> tuple[Term, Term] | None:
    """The term as a difference, by the signs of the coefficients of some atoms' monomials."""
    groups = goal.parts.grouped(chosen).items()
    summands = [quotient(factor).factored * product_of(powers) for powers, factor in groups]
    left = [summand for summand in summands if NEGATIVE not in goal.region.seen(summand)]
    if len(summands) == 2:
        left = left[:1] or summands[:1]
    right = [summand for summand in summands if summand not in left]
    return (balanced_sum(left), -balanced_sum(right)) if left and right else None


def by_logarithms(goal: Goal) -> Iterator[Plan]:
    parts = goal.parts
    exponentials = [atom for atom in parts.atoms if atom.op is exp and atom.free]
    if len(goal.variables) == 1 and exponentials == [exp(*goal.variables)]:
        return  # Derivatives do better with a polynomial in x and exp(x).
    together = exponentials + [
        x for x in parts.atoms if is_root(x) and root_degree(x) > HIGHEST_ROOT
    ]
    powers = [[atom] for atom in exponentials if any(inner.op is log for inner in atoms(atom))]
    for chosen in [together] if len(parts.grouped(together)) <= 2 else powers:
        if len(parts.grouped(chosen)) == 2 and (sides := _two_sides(goal, chosen)):
            yield from _on_sides(goal, sides, _by_log, POSITIVE)


def by_raising(goal: Goal) -> Iterator[Plan]:
    roots = [atom for atom in goal.parts.atoms if is_root(atom)]
    if not roots:
        return
    apart = [[root] for root in roots] if len(goal.parts.grouped(roots)) > 2 else []
    for chosen in [roots, *apart]:
        degree, groups = lcm(*map(root_degree, chosen)), len(goal.parts.grouped(chosen))
        manageable = (groups == 2 and degree <= HIGHEST_ROOT) or (degree == 2 and groups <= 4)
        if manageable and (sides := _two_sides(goal, chosen)):
            yield from _on_sides(goal, sides, partial(_by_power, degree), NONNEGATIVE)


def _logarithm_units(parts: Quotient) -> Iterator[Term]:
    """Divisors after which exp of the term is simpler than the term."""
    logs = [atom for atom in parts.atoms if atom.op is log and parts.degrees[atom] == 1]
    slopes = {atom: quotient(parts.coefficients(atom)[1]) for atom in logs}
    varying = [slope for atom, slope in slopes.items() if atom.free] or list(slopes.values())
    rest = parts.grouped(logs).get((), ONE)
    apart = all(rest.free.isdisjoint(atom.free) for atom in logs)
    if apart and len({slope.numerator for slope in varying}) == 1:
        yield scaled(common_unit(slope.content for slope in varying), varying[0].numerator)
    for atom, slope in slopes.items():
        if any(inner.op is exp for inner in atoms(atom)):
            yield scaled(abs(slope.content), slope.numerator)


def by_exponentiating(goal: Goal) -> Iterator[Plan]:
    for unit in dict.fromkeys(_logarithm_units(goal.parts)):
        if (scale := positive_multiple(goal.region, unit)) is not None:
            yield partial(_exponentiated, goal, scale)


def _exponentiated(goal: Goal, scale: Term, prove: Prover) -> Theorem:
    ratio, zero = goal.term / scale, as_term(0)
    signed = _compared(goal.region, (ratio, zero), goal.sign, _by_exp, prove)
    return unscaled(goal, scale, transferred(use(Eq(a - 0, a), a=ratio), signed))
