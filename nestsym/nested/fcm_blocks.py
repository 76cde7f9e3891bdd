"""The FCM blocks of any 0/1 matrix, by maximum flows in integers.

FCM scales a matrix towards equal row sums and equal column sums. That succeeds on a piece exactly
if each of its N rows can ship M units along links while each of its M columns takes N. Where it
cannot, the minimum cut parts the rows that grow slower than M/N from those that grow faster.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, maximum_flow

from nestsym.nested.links import Array, Links, components


def fcm_blocks(links: Links) -> tuple[Array, Array]:
    """Each row's and each column's block, numbered from 0 in no particular order."""
    rows, size = links.shape[0], sum(links.shape)
    source, sink = size, size + 1
    block = np.empty(size, np.intp)
    unsettled = np.arange(size)
    tails, heads = links.row, links.column + rows
    first_label = 0
    while len(unsettled):
        capacity = _network(size, unsettled, unsettled < rows, tails, heads)
        residual = capacity - maximum_flow(capacity, source, sink).flow
        count, side = connected_components(residual > 0, connection="strong")
        block[unsettled] = side[unsettled] + first_label
        first_label += count
        # The source's component grows slower than its piece, the sink's faster; others are blocks.
        is_open = (side == side[source]) | (side == side[sink])
        unsettled = unsettled[is_open[unsettled]]
        inside = is_open[tails] & (side[tails] == side[heads])
        tails, heads = tails[inside], heads[inside]
    _, block = np.unique(block, return_inverse=True)
    return block[:rows], block[rows:]


def _network(size: int, nodes: Array, is_row: Array, tails: Array, heads: Array) -> csr_array:
    """One network for all connected pieces, each with its own supply and demand."""
    piece = components(size, tails, heads)
    rows, columns = nodes[is_row], nodes[~is_row]
    height = np.bincount(piece[rows], minlength=size)
    width = np.bincount(piece[columns], minlength=size)
    unit = np.maximum(np.gcd(height, width), 1)
    supply, demand = (width // unit)[piece], (height // unit)[piece]
    capacities = np.concatenate([supply[tails] + 1, supply[rows], demand[columns]])
    arcs = (
        np.concatenate([tails, np.full(len(rows), size), columns]).astype(np.int32),
        np.concatenate([heads, rows, np.full(len(columns), size + 1)]).astype(np.int32),
    )
    return csr_array((capacities.astype(np.int32), arcs), shape=(size + 2, size + 2))
