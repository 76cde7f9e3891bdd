"""Comparing two sides after an increasing function: log, exp, or a power that removes roots."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import lcm

from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And, Eq, Iff
from nestsym.kernel.language.numbers import exp, floor, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, Term, as_term, symbol
from nestsym.provers.analysis.steps import by_algebra, instance, use
from nestsym.provers.elementary.exponentials import is_root
from nestsym.provers.elementary.quotients import Quotient, common_unit, product_of, quotient, scaled
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, by_cases
from nestsym.provers.elementary.scaling import positive_multiple, unscaled
from nestsym.provers.elementary.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Sign,
    stating,
    transferred,
)
from nestsym.provers.equations import balanced_sum
from nestsym.provers.facts import atoms

a, b, p, q = map(symbol, "abpq")
n = symbol("n", INT)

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
    pattern = And(Iff(a < b, p < q), Iff(b < a, q < p), stating(p - q, sign)) >> stating(
        a - b, sign
    )
    return use(pattern, below, above, images, a=left, b=right, p=first, q=second)


def _on_sides(goal: Goal, sides: tuple[Term, Term], order: Order, least: Sign) -> Iterator[Plan]:
    """Plans for a goal whose term is a difference. `order` needs sides of the sign `least`."""
    region = goal.region
    left, right = sides
    if POSITIVE not in region.seen(left) | region.seen(right) and region.points:
        left, right = -right, -left

    def directly(within: Region, _: Term, prove: Prover) -> Theorem:
        if within is not region and within.hypotheses[-1] is not usable:
            return prove(within, goal.formula)
        for side in (left, right):
            within.evident.learn(prove(within, stating(side, least)))
        signed = _compared(within, (left, right), goal.sign, order, prove)
        return transferred(by_algebra(goal.term, left - right, within.need), signed)

    usable = stating(right, least)
    if region.seen(left) in least and region.seen(right) in least:
        yield partial(directly, region, goal.formula)
    elif region.seen(left) in least and POSITIVE in region.seen(right):
        cases = [usable, stating(right, ~least)]
        yield lambda prove: by_cases(region, goal.formula, cases, partial(directly, prove=prove))


def _two_sides(goal: Goal, chosen: Sequence[Term]) -> tuple[Term, Term] | None:
    """The term as a difference, by the signs of the coefficients of some atoms' monomials."""
    groups = goal.parts.grouped(chosen)
    summands = [factor * product_of(powers) for powers, factor in groups.items()]
    if len(summands) == 2:
        first, second = (
            summands if NEGATIVE not in goal.region.seen(summands[0]) else summands[::-1]
        )
        return first, -second
    signs = [goal.region.seen(summand) for summand in summands]
    left = [summand for summand, sign in zip(summands, signs, strict=True) if sign in NONNEGATIVE]
    right = [summand for summand in summands if summand not in left]
    return (balanced_sum(left), -balanced_sum(right)) if left and right else None


def by_logarithms(goal: Goal) -> Iterator[Plan]:
    exponentials = [atom for atom in goal.parts.atoms if atom.op is exp and atom.free]
    roots = [atom for atom in goal.parts.atoms if is_root(atom)]
    single = [[atom] for atom in exponentials if any(inner.op is log for inner in atoms(atom))]
    high = [root for root in roots if root.args[1].value.denominator > 12]
    if [atom.args[0] for atom in exponentials] == goal.variables[:1] and len(goal.variables) == 1:
        return  # Derivatives do better with a polynomial in x and exp(x).
    together = exponentials + high
    for chosen in [together] if len(goal.parts.grouped(together)) <= 2 else single:
        if len(goal.parts.grouped(chosen)) == 2 and (sides := _two_sides(goal, chosen)):
            yield from _on_sides(goal, sides, _by_log, POSITIVE)


def by_raising(goal: Goal) -> Iterator[Plan]:
    roots = [atom for atom in goal.parts.atoms if is_root(atom)]
    apart = [[root] for root in roots if len(goal.parts.grouped(roots)) > 2]
    for chosen in [roots, *apart] if roots else []:
        degree = lcm(*(root.args[1].value.denominator for root in chosen))
        groups = len(goal.parts.grouped(chosen))
        if (groups == 2 and degree <= 12) or (degree == 2 and groups <= 4):
            sides = _two_sides(goal, chosen)
            yield from (
                _on_sides(goal, sides, partial(_by_power, degree), NONNEGATIVE) if sides else ()
            )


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


def by_removing_floor(goal: Goal) -> Iterator[Plan]:
    """Compares what is rounded with the integer that its floor is compared with."""
    parts = goal.parts
    for atom in parts.atoms if goal.sign is not NONZERO else ():
        bound = parts.root_in(atom) if atom.op is floor else None
        if bound is not None and bound.sort is INT:
            slope = parts.coefficients(atom)[1]
            if slope.op is NUMBER:
                yield partial(_without_floor, goal, atom, bound, slope)


def _without_floor(goal: Goal, atom: Term, bound: Term, slope: Term, prove: Prover) -> Theorem:
    sign = goal.sign * Sign.of(slope.value)
    conditions = [a >= (n if ZERO in sign else n + 1)] if NEGATIVE not in sign else []
    conditions += [a < (n + 1 if ZERO in sign else n)] if POSITIVE not in sign else []
    law = And(*conditions) >> stating(slope * (floor(a) - n), goal.sign)
    signed = use(law, partial(prove, goal.region), a=atom.args[0], n=bound)
    return transferred(by_algebra(goal.term, slope * (atom - bound), goal.region.need), signed)
