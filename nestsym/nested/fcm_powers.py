"""The powers of n among FCM blocks of equal growth.

They minimise Σ size·power², where a block's power exceeds by 1 or more that of every block whose
columns it holds. The dual active-set method solves this in rationals: it props apart one violated
pair after another, and takes a prop away when its force has fallen to 0. Props form a forest.
"""

from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from random import Random

from flint import fmpq
from gmpy2 import mpq

from nestsym.rationals import as_fmpq

Pair = tuple[int, int]  # the upper block, the lower block


def least_powers(
    sizes: Sequence[int], pairs: Iterable[Pair]
) -> tuple[list[fmpq], dict[Pair, fmpq]]:
    """The powers, and a Lagrange multiplier for each pair whose powers differ by exactly 1."""
    forest = _Forest(sizes)
    powers = forest.powers
    covers = _likeliest_first(_covers(pairs), len(sizes))
    is_settled = False
    while not is_settled:
        is_settled = True
        for upper, lower in covers:
            if powers[upper] - powers[lower] < 1:
                forest.prop_apart(upper, lower)
                is_settled = False
    tight = [(upper, lower) for upper, lower in covers if powers[upper] - powers[lower] == 1]
    forces = {pair: as_fmpq(forest.forces.get(pair, 0)) for pair in tight}
    return list(map(as_fmpq, powers)), forces


def _covers(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs that no chain of others implies, from the bottom up."""
    lowers_of: dict[int, list[int]] = {}
    for upper, lower in pairs:
        lowers_of.setdefault(upper, []).append(lower)
    beneath: dict[int, int] = {}  # sets of blocks, as bits
    covers = []
    for upper in TopologicalSorter(lowers_of).static_order():
        lowers, implied = lowers_of.get(upper, []), 0
        for lower in lowers:
            implied |= beneath[lower]
        direct = [lower for lower in lowers if not implied >> lower & 1]
        beneath[upper] = implied | sum(1 << lower for lower in direct)
        covers += [(upper, lower) for lower in direct]
    return covers


def _likeliest_first(covers: list[Pair], count: int) -> list[Pair]:
    """Pairs on long chains first, since their props tend to stay.

    The order affects only the time. Shuffling a chain makes its trees merge in even halves.
    """
    below, above = [0] * count, [0] * count
    for upper, lower in covers:
        below[upper] = max(below[upper], below[lower] + 1)
    for upper, lower in reversed(covers):
        above[lower] = max(above[lower], above[upper] + 1)
    shuffled = Random(0).sample(covers, len(covers))
    return sorted(shuffled, key=lambda pair: -above[pair[0]] - below[pair[1]])


class _Forest:
    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.powers = [mpq(0)] * len(sizes)
        self.forces: dict[Pair, mpq] = {}
        self.props_at: list[dict[int, Pair]] = [{} for _ in sizes]

    def prop_apart(self, upper: int, lower: int) -> None:
        force = mpq(0)
        while (shortfall := 1 - self.powers[upper] + self.powers[lower]) > 0:
            speeds, rates = self._response(upper, lower)
            parting = speeds[upper] - speeds[lower]
            # Push until the pair is 1 apart, or until some prop carries nothing.
            limits = [(self.forces[pair] / -rate, pair) for pair, rate in rates if rate < 0]
            push, slack = min(limits) if limits else (shortfall / parting, None)
            if parting and shortfall / parting <= push:
                push, slack = shortfall / parting, None
            force += push
            for block, speed in speeds.items():
                self.powers[block] += push * speed
            for pair, rate in rates:
                self.forces[pair] += push * rate
            if slack:
                del self.forces[slack]
                del self.props_at[slack[0]][slack[1]], self.props_at[slack[1]][slack[0]]
        self.forces[upper, lower] = force
        self.props_at[upper][lower] = self.props_at[lower][upper] = (upper, lower)

    def _response(self, upper: int, lower: int) -> tuple[dict[int, mpq], list[tuple[Pair, mpq]]]:
        """How powers and forces change for each unit of force between two blocks."""
        outer_force = {upper: 1, lower: -1}
        speeds: dict[int, mpq] = {}
        rates = []
        for root in (upper, lower):
            if root in speeds:
                continue
            tree = self._tree(root)
            size = sum(self.sizes[block] for block, _ in tree)
            net = sum(outer_force.get(block, 0) for block, _ in tree)
            speeds |= dict.fromkeys((block for block, _ in tree), mpq(net, size))
            # The lift, times `size`, that each branch needs from the prop towards the root.
            need = {b: self.sizes[b] * net - outer_force.get(b, 0) * size for b, _ in tree}
            for block, parent in reversed(tree[1:]):
                need[parent] += need[block]
                pair = self.props_at[block][parent]
                rates.append((pair, mpq(need[block] if pair[0] == block else -need[block], size)))
        return speeds, rates

    def _tree(self, root: int) -> list[tuple[int, int]]:
        """Each block that props join to the root, with its parent, parents first."""
        tree = [(root, root)]
        for block, parent in tree:
            tree += [(child, block) for child in self.props_at[block] if child != parent]
        return tree
