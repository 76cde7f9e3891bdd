"""Rows and columns that no step of either metric can tell apart, by colour refinement."""

import numpy as np

from nestsym.nested.links import Array, Links


def twins(links: Links, row_colours: Array | None = None) -> tuple[Array, Array]:
    """Colours such that rows of one colour hold equally many columns of each, and vice versa.

    Rows of one colour keep equal scores for ever if they start equal; so do columns.
    """
    rows = np.zeros(links.shape[0], np.intp) if row_colours is None else row_colours
    columns = np.zeros(links.shape[1], np.intp)
    random = np.random.default_rng(0)
    while True:
        count = rows.max() + columns.max()
        columns = _refined(links.transposed, columns, rows, random)
        rows = _refined(links, rows, columns, random)
        # Hashes only propose; colours are returned once they pass the exact test.
        if (
            rows.max() + columns.max() == count
            and _is_equitable(links, rows, columns)
            and _is_equitable(links.transposed, columns, rows)
        ):
            return rows, columns


def _refined(links: Links, own: Array, others: Array, random: np.random.Generator) -> Array:
    hashes = random.integers(2**64, size=others.max() + 1, dtype=np.uint64)
    _, neighbourhood = np.unique(links.along_rows(np.add, hashes[others]), return_inverse=True)
    return np.unique(own * len(own) + neighbourhood, return_inverse=True)[1]


def _is_equitable(links: Links, own: Array, others: Array) -> bool:
    from scipy.sparse import csr_array

    counts = csr_array((np.ones(len(links.row)), (links.row, others[links.column])))
    _, first = np.unique(own, return_index=True)
    return bool((counts != counts[first[own]]).nnz == 0)
