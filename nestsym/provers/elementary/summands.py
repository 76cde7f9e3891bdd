"""The sign of a sum, from the signs of its parts."""

from collections.abc import Iterator
from functools import partial

from nestsym.kernel.canonical import linear_parts
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term
from nestsym.provers.elementary.quotients import product_of, scaled
from nestsym.provers.elementary.region import Goal, Plan, Prover
from nestsym.provers.elementary.signs import NONNEGATIVE, POSITIVE, stating
from nestsym.provers.equations import balanced_sum
from nestsym.provers.facts import atoms

_MOST_LEADERS = 3


def _dissections(goal: Goal) -> Iterator[list[Term]]:
    """The term's summands as written, and with those of the same functions taken together."""
    yield [scaled(factor, part) for part, factor in linear_parts(goal.term).items()]
    if not goal.parts.divisors:
        groups = goal.parts.grouped([atom for atom in atoms(goal.term) if atom.free])
        yield [factor * product_of(powers) for powers, factor in groups.items()]


def by_summands(goal: Goal) -> Iterator[Plan]:
    if goal.sign not in (POSITIVE, NONNEGATIVE):
        return
    for summands in _dissections(goal):
        seen = [goal.region.seen(summand) for summand in summands]
        if len(summands) > 1 and all(sign and sign in NONNEGATIVE for sign in seen):
            fitting = [part for part, sign in zip(summands, seen, strict=True) if sign in goal.sign]
            for leader in fitting[: _MOST_LEADERS if goal.sign is POSITIVE else 1]:
                yield partial(_each, goal, summands, leader)
            return


def _each(goal: Goal, summands: list[Term], leader: Term, prove: Prover) -> Theorem:
    """No summand is negative, and the leader has the goal's sign."""
    region = goal.region
    for summand in summands:
        sign = goal.sign if summand is leader else NONNEGATIVE
        region.evident.learn(prove(region, stating(summand, sign)))
    return goal.from_equal(region.read_off(balanced_sum(summands), goal.sign))
