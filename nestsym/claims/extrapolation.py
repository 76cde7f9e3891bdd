"""The limit of a sequence from its values alone, with an honest count of its digits."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from flint import arb

from nestsym.kernel.values import Unknown

# By this step, a sequence that does not converge geometrically is taken to be slow.
DECIDE_BY = 512
_MOST_STEPS = 1 << 17


@dataclass(frozen=True)
class Estimate:
    # The radius is an estimate of the error, not a bound.
    value: arb
    # Whether the sequence converges only as a power of n, so that it had to be extrapolated.
    slow: bool


def agreement(left: arb, right: arb, floor: arb | None = None) -> float:
    """How many leading digits two numbers share; below `floor`, how many decimal places."""
    gap = abs(left.mid() - right.mid())
    if gap.mid() == 0:
        return inf
    size = max(abs(left.mid()).mid(), abs(right.mid()).mid(), arb(0) if floor is None else floor)
    return float((size / gap).log_base(10).mid())


def estimate_limit(value_at: Callable[[int], arb], digits: int) -> Estimate:
    """Double n until the value stands still, or until its gain in digits stops growing."""
    steps, previous, reached, gain = 16, value_at(16), 0.0, 0.0
    while steps < _MOST_STEPS:
        steps *= 2
        current = value_at(steps)
        shared = agreement(current, previous, floor=arb(1))
        # Geometric convergence doubles the digits with n, so `current` has about twice `shared`.
        geometric = shared - reached > 1.4 * gain > 0.7
        still = shared > digits + 2 or (
            geometric and shared + 1.9 * (shared - reached) > digits + 4
        )
        slow = steps >= DECIDE_BY and not geometric
        expected = min(shared, digits) - 1
        if (still or slow) and agreement(value_at(steps + 1), current, arb(1)) < expected:
            raise Unknown("the sequence alternates")
        if still:
            return Estimate(arb(current.mid(), arb(10) ** -digits), slow=False)
        if slow:
            finer, coarser = _richardson(value_at, steps), _richardson(value_at, steps // 2)
            error = 100 * abs(finer - coarser) + arb(10) ** -digits
            return Estimate(arb(finer.mid(), error.mid()), slow=True)
        previous, reached, gain = current, shared, shared - reached
    raise Unknown("the sequence converges too slowly")


def _richardson(value_at: Callable[[int], arb], last: int) -> arb:
    """The polynomial in 1/n through the second half of the sequence, at 1/n = 0."""
    nodes = range(last // 2, last + 1, last // 32)
    total = arb(0)
    for node in nodes:
        weight = arb(1)
        for other in nodes:
            weight *= arb(node) / (node - other) if other != node else 1
        total += weight * value_at(node).mid()
    return total
