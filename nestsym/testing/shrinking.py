"""From an input that fails to a smallest one that fails in the same way."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from time import monotonic

import numpy as np

from nestsym.nested.links import Array
from nestsym.testing.judging import Outcome

# Every 0/1 matrix up to this size is tried, in one order of its rows and columns.
MOST_CELLS_TRIED = 12
MOST_NODES_TRIED = 3


def shrink(
    failure: Outcome, retry: Callable[[Array], Outcome | None], symmetric: bool, seconds: float
) -> Outcome:
    """`retry` gives the outcome if a matrix fails too. After `seconds`, the smallest so far."""
    deadline = monotonic() + seconds

    def first_failure(candidates: Iterator[Array]) -> Outcome | None:
        for matrix in candidates:
            if monotonic() > deadline:
                break
            if found := retry(matrix):
                return found
        return None

    small = _small_graphs() if symmetric else small_matrices()
    if found := first_failure(m for m in small if m.size < failure.matrix.size):
        return found
    simpler = _simpler_graphs if symmetric else _simpler_matrices
    while found := first_failure(simpler(failure.matrix)):
        failure = found
    return failure


@cache
def small_matrices() -> list[Array]:
    """Without empty rows or columns; by cells, then by links."""
    found = {}
    for height in range(1, int(MOST_CELLS_TRIED**0.5) + 1):
        patterns = list(product((1, 0), repeat=height))[:-1]
        for width in range(height, MOST_CELLS_TRIED // height + 1):
            for columns in combinations_with_replacement(patterns, width):
                rows = list(zip(*columns, strict=True))
                if all(map(any, rows)):
                    forms = (sorted(zip(*order, strict=True)) for order in permutations(rows))
                    found[tuple(max(forms))] = np.array(rows)
    matrices = [*found.values(), *(m.T for m in found.values() if len(m) != len(m.T))]
    return sorted(matrices, key=lambda matrix: (matrix.size, matrix.sum()))


def _small_graphs() -> Iterator[Array]:
    for size in range(1, MOST_NODES_TRIED + 1):
        pairs = list(combinations(range(size), 2))
        for edges in range(len(pairs) + 1):
            graph = np.zeros((size, size))
            for i, j in pairs[:edges]:
                graph[i, j] = graph[j, i] = 1
            yield graph


def _simpler_matrices(matrix: Array) -> Iterator[Array]:
    smaller = [np.delete(matrix, at, axis) for axis in (0, 1) for at in range(matrix.shape[axis])]
    for cell in np.flatnonzero(matrix):
        smaller.append(matrix.copy())
        smaller[-1].flat[cell] = 0
    for candidate in smaller:
        if candidate.any():
            yield candidate[candidate.any(axis=1)][:, candidate.any(axis=0)]


def _simpler_graphs(matrix: Array) -> Iterator[Array]:
    for node in range(len(matrix) if len(matrix) > 1 else 0):
        yield np.delete(np.delete(matrix, node, 0), node, 1)
    for i, j in np.argwhere(np.triu(matrix)):
        for entry in (0, 1) if matrix[i, j] != 1 else (0,):
            simpler = matrix.copy()
            simpler[i, j] = simpler[j, i] = entry
            yield simpler
