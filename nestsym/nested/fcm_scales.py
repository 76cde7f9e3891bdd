"""How FCM blocks of equal growth stand to one another: powers, logarithms and scales.

A block b that holds columns of a block c gains on it. With s a block's scale and W the sum of
Q_α/F_i over those links, d(log s_b)/dn is proportional to (Σ_c W s_c/s_b − Σ_a W s_b/s_a)/size_b.
The links between blocks whose powers differ by exactly 1 dominate, each of order 1/n. Those that
carry force lock their blocks into a family, and fix the scales in it. Those that carry none pose
the same problem again, between families and with log n for n. This is asymptotic reasoning that
iteration bears out; it is not a proof.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import arb, ctx, fmpq
from gmpy2 import mpz

from nestsym.nested.balance import enclose
from nestsym.nested.fcm_powers import Pair, least_powers
from nestsym.nested.links import Array, components, members
from nestsym.nested.solution import ONE, Score


class CoarseWeightsError(ArithmeticError):
    """The weights' balls are too wide to fix the scales to the bits asked for."""


@dataclass
class Standing:
    """`powers` are those of n, log n, log log n, ...; `scale` compares blocks of one `family`."""

    family: int
    scale: Score = ONE
    powers: list[fmpq] = field(default_factory=list)


def standings(
    sizes: Sequence[int], pairs: Iterable[Pair], weight: Callable[[Pair], Score], bits: int
) -> list[Standing]:
    blocks = [Standing(family) for family in range(len(sizes))]
    while pairs := list(pairs):
        powers, forces = least_powers(sizes, pairs)
        # Force can be moved round a cycle of tight pairs, but never made negative.
        arcs = [*forces, *((lower, upper) for (upper, lower), force in forces.items() if force)]
        tails, heads = zip(*arcs, strict=True)
        labels = components(len(sizes), tails, heads, connection="strong")
        family = labels.tolist()
        families = members(labels, max(family) + 1)
        inner: defaultdict[int, dict[Pair, tuple[Score, fmpq]]] = defaultdict(dict)
        for pair, force in forces.items():
            if family[pair[0]] == family[pair[1]]:
                inner[family[pair[0]]][pair] = weight(pair), force
        scales = [ONE] * len(sizes)
        for label, ties in inner.items():
            for node, scale in _scales(families[label], ties, bits).items():
                scales[node] = scale

        outer: defaultdict[Pair, Score] = defaultdict(int)
        for upper, lower in forces:
            if family[upper] != family[lower]:
                rescaled = weight((upper, lower)) * scales[lower] / scales[upper]
                outer[family[upper], family[lower]] += rescaled
        for block in blocks:
            block.powers.append(powers[block.family])
            block.scale *= scales[block.family]
            block.family = family[block.family]
        sizes = [sum(sizes[node] for node in nodes) for nodes in families]
        pairs, weight = outer, outer.__getitem__
    return blocks


def _scales(nodes: list[int], ties: dict[Pair, tuple[Score, fmpq]], bits: int) -> dict[int, Score]:
    """Scales at which the flows W·s_lower/s_upper load each block as the forces do.

    Outside the cycles each flow equals its force, which keeps exact weights exact.
    """
    neighbours = defaultdict(list)
    for (upper, lower), (weight, force) in ties.items():
        ratio = weight / force if force else ONE
        neighbours[lower].append((upper, ratio))
        neighbours[upper].append((lower, 1 / ratio))
    scales = {nodes[0]: ONE}
    queue = [nodes[0]]
    for node in queue:
        for neighbour, ratio in neighbours[node]:
            if neighbour not in scales:
                scales[neighbour] = scales[node] * ratio
                queue.append(neighbour)
    if len(ties) < len(nodes):
        return scales
    start = np.array([float(arb(scales[node]).log()) for node in nodes])
    # Half of the spare bits are spent here; the next round may need the others.
    known_bits = min(ctx.prec, *(arb(weight).rel_accuracy_bits() for weight, _ in ties.values()))
    point, error = enclose(_Flows(nodes, ties), start, max(bits, (bits + known_bits) // 2))
    return {node: int(scale) * error for node, scale in zip(nodes, point, strict=True)}


class _Flows:
    """The balance of a family with cycles: a block's excess is its net flow, less its load."""

    def __init__(self, nodes: list[int], ties: dict[Pair, tuple[Score, fmpq]]) -> None:
        self.size = len(nodes)
        self.upper, self.lower = np.searchsorted(nodes, list(ties)).T
        self.weights, self.forces = np.array(list(ties.values()), dtype=object).T
        self.log_weights = np.array([float(arb(weight).log()) for weight in self.weights])
        self.loads = self._net(self.forces).astype(float)

    def estimate(self, logs: Array) -> tuple[float, Array]:
        flows = self._flows(logs)
        return flows.sum() + self.loads @ logs, self._net(flows) - self.loads

    def coupling(self, logs: Array) -> Array:
        coupling = np.zeros((self.size, self.size), logs.dtype)
        coupling[self.upper, self.lower] = coupling[self.lower, self.upper] = self._flows(logs)
        return coupling

    def excess(self, point: Array, bits: int) -> Array:
        scales = np.array([arb(int(scale)) for scale in point], dtype=object)
        with ctx.workprec(bits + 64):
            flows = self.weights * scales[self.lower] / scales[self.upper]
            balls = self._net(flows - self.forces) * 2**bits
            if not all(ball.rad() < 1 for ball in balls):
                raise CoarseWeightsError
            return np.array([mpz(int(ball.mid().floor().fmpz())) for ball in balls], dtype=object)

    def _flows(self, logs: Array) -> Array:
        return np.asarray(np.exp(self.log_weights + logs[self.lower] - logs[self.upper]))

    def _net(self, flows: Array) -> Array:
        net = np.zeros(self.size, dtype=flows.dtype)
        np.add.at(net, self.upper, flows)
        np.subtract.at(net, self.lower, flows)
        return net
