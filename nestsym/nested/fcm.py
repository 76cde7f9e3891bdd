"""Where FCM goes on any 0/1 matrix."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import ctx

from nestsym.nested.fcm_blocks import fcm_blocks
from nestsym.nested.fcm_powers import Pair
from nestsym.nested.fcm_scales import CoarseWeightsError, standings
from nestsym.nested.fcm_scores import block_scores
from nestsym.nested.links import Array, Links, members, places
from nestsym.nested.solution import ONE, Part, Progress, Score, Solution
from nestsym.nested.symmetry import twins
from nestsym.rationals import as_fraction


def solve_fcm(links: Links, bits: int, exact: bool, progress: Progress) -> Solution:
    progress("finding the blocks")
    blocks = fcm_blocks(links)
    # Only cycles among blocks of equal growth need spare bits, and they say so.
    spare_bits = 0
    while True:
        try:
            return _solved(links, *blocks, bits, spare_bits, exact, progress)
        except CoarseWeightsError:
            spare_bits = 2 * spare_bits + 100


def _solved(
    links: Links,
    row_block: Array,
    column_block: Array,
    bits: int,
    spare_bits: int,
    exact: bool,
    progress: Progress,
) -> Solution:
    count = row_block.max() + 1
    parts = [
        Part(Fraction(len(columns), len(rows)), Fraction(0), rows, columns, [], [])
        for rows, columns in zip(
            members(row_block, count), members(column_block, count), strict=True
        )
    ]
    growth_ids: dict[Fraction, int] = {}
    growth = np.array([growth_ids.setdefault(part.growth, len(growth_ids)) for part in parts])
    upper, lower = row_block[links.row], column_block[links.column]
    inner = links.keeping(upper == lower)
    rivalry = links.keeping((upper != lower) & (growth[upper] == growth[lower]))

    score_bits = bits + spare_bits
    with ctx.workprec(score_bits + 64):
        for done, (part, block) in enumerate(_blocks(parts, inner, row_block, column_block)):
            if block is None:
                part.fitness, part.complexity = [ONE] * len(part.rows), [ONE] * len(part.columns)
            else:
                progress(f"certifying block {done + 1} of {count}")
                part.fitness, part.complexity = block_scores(block, score_bits, exact)

        kind = np.arange(count)
        if len(growth_ids) < count:
            progress("comparing blocks of equal growth")
            # Blocks that share a colour are copies as far as the iteration can see.
            colours = twins(links)[0]
            kind = np.unique([colours[part.rows].min() for part in parts], return_inverse=True)[1]
            _compare(parts, kind, inner, rivalry, kind[row_block], kind[column_block], bits)
    return Solution(parts, lambda: twins(inner, kind[row_block]))


def _blocks(
    parts: list[Part], inner: Links, row_block: Array, column_block: Array
) -> Iterator[tuple[Part, Links | None]]:
    """Each part with its own matrix, or with None if that is all ones."""
    link_block = row_block[inner.row]
    order = np.argsort(link_block, kind="stable")
    row_place = places(np.argsort(row_block, kind="stable"))
    column_place = places(np.argsort(column_block, kind="stable"))
    start = 0
    for part, size in zip(parts, np.bincount(link_block).tolist(), strict=True):
        shape = len(part.rows), len(part.columns)
        if size == shape[0] * shape[1]:
            yield part, None
        else:
            chosen = order[start : start + size]
            row = row_place[inner.row[chosen]] - row_place[part.rows[0]]
            column = column_place[inner.column[chosen]] - column_place[part.columns[0]]
            yield part, Links(row, column, shape)
        start += size


def _compare(
    parts: list[Part],
    kind: Array,
    inner: Links,
    rivalry: Links,
    row_kind: Array,
    column_kind: Array,
    bits: int,
) -> None:
    """Set the parts' powers, families and scales."""
    fitness = {row: f for part in parts for row, f in zip(part.rows, part.fitness, strict=True)}
    complexity: dict[int, Score] = {}
    for part in parts:
        # The factor that turns complexity with mean 1 into Eq. 13's, given the fitness.
        holders = inner.transposed.columns_of[part.columns[0]]
        unit = 1 / (part.complexity[0] * sum(1 / fitness[row] for row in holders))
        complexity |= {c: q * unit for c, q in zip(part.columns, part.complexity, strict=True)}
        part.complexity_scale = unit

    links_of = defaultdict(list)
    pairs = zip(row_kind[rivalry.row].tolist(), column_kind[rivalry.column].tolist(), strict=True)
    for link, pair in enumerate(pairs):
        links_of[pair].append(link)

    def weight(pair: Pair) -> Score:
        return sum(complexity[rivalry.column[k]] / fitness[rivalry.row[k]] for k in links_of[pair])

    standing_of = standings(np.bincount(row_kind).tolist(), links_of, weight, bits)
    for part, part_kind in zip(parts, kind.tolist(), strict=True):
        standing = standing_of[part_kind]
        part.power, *log_powers = map(as_fraction, standing.powers or [0 * ONE])
        part.log_powers = tuple(log_powers)
        part.family = standing.family
        part.fitness_scale = standing.scale
        part.complexity_scale *= standing.scale
