"""The sign of a product, from the signs of its factors."""

from collections.abc import Iterator
from functools import partial

from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, symbol
from nestsym.provers.elementary.quotients import product_of, quotient, scaled
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region
from nestsym.provers.elementary.signs import (
    IMPOSSIBLE,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Sign,
    sign_in,
    stating,
)
from nestsym.provers.steps import use


def negated(theorem: Theorem) -> Theorem:
    """From the sign of -t to that of t."""
    a, sign = symbol("a"), sign_in(theorem)
    return use(stating(-a, sign) >> stating(a, -sign), theorem, a=theorem.formula.args[0].args[0])


def is_irreducible(term: Term) -> bool:
    return [count for _, count in quotient(term).factors] == [1]


def _strict_sign(region: Region, factor: Term) -> Sign | None:
    """The one sign other than zero that a factor seems to take."""
    evident = region.evident.sign(factor) & NONZERO
    seen = evident if evident in (POSITIVE, NEGATIVE) else region.seen(factor) & NONZERO
    if not seen and not region.points:
        return region.sign_among(factor, POSITIVE, NEGATIVE)
    return seen if seen in (POSITIVE, NEGATIVE) else None


def by_factors(goal: Goal) -> Iterator[Plan]:
    region, factors = goal.region, goal.parts.factors
    if goal.sign is ZERO:
        divisors = {divisor: NONZERO for divisor, _ in goal.parts.divisors}
        for factor, count in factors:
            if count > 0:
                yield partial(_product, goal, list(factors), {factor: ZERO, **divisors})
        return
    wanted: dict[Term, Sign] = {}
    settled, unsettled, sign = [], [], Sign.of(goal.parts.content)
    for factor, count in factors:
        zero = goal.sign & ZERO if count > 0 else IMPOSSIBLE
        if count % 2 == 0 or goal.sign is NONZERO:
            wanted |= {} if zero else {factor: NONZERO}
        elif strict := _strict_sign(region, factor):
            wanted[factor], sign = strict | zero, sign * strict
        else:
            unsettled.append((factor, count))
            continue
        settled.append((factor, count))
    if not settled and goal.parts.content == 1:
        return
    if unsettled:
        rest = quotient(product_of(unsettled)).tidy
        wanted[rest] = goal.sign * sign
        settled.append((rest, 1))
    yield partial(_product, goal, settled, wanted)


def _product(
    goal: Goal, powers: list[tuple[Term, int]], wanted: dict[Term, Sign], prove: Prover
) -> Theorem:
    region = goal.region
    for factor, sign in wanted.items():
        region.evident.learn(prove(region, stating(factor, sign)))
    factored = scaled(goal.parts.content, product_of(powers))
    return goal.from_equal(region.read_off(factored, goal.sign))
