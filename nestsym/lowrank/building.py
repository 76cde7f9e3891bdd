"""From a user's matrices to the form of reduction that suits their numbers."""

import sys
from numbers import Real
from typing import Any, cast

import numpy as np

from nestsym.errors import InputError
from nestsym.lowrank.echelon import check_exact_rank
from nestsym.lowrank.entries import (
    FLOAT_ASYMMETRY,
    CellName,
    Entries,
    Kind,
    indexed,
    not_symmetric,
    read,
    read_symmetric,
)
from nestsym.lowrank.floating import Floating
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Reduction

# A larger sparse matrix is not made dense: its equal rows are merged first.
_MOST_DENSE = 2_000
MOST_DISTINCT_ROWS = 10_000


def _check_tolerance(tolerance: Any) -> None:
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 <= float(tolerance) < 1):
        raise InputError(f"the tolerance must be a number from 0 to below 1, not {tolerance!r}")


def of_factors(metadegrees: Any, metric: Any, tolerance: float | None = None) -> Reduction:
    _check_tolerance(tolerance)
    V, Delta = read(metadegrees, "V"), read_symmetric(metric, "Delta")
    (size, columns), side = V.values.shape, len(Delta.values)
    if size == 0:
        raise InputError("V has no rows, but a model needs at least one node")
    if columns != side:
        raise InputError(
            f"V is {size}×{columns} but Delta is {side}×{side}: V needs a row for each node and a"
            " column for each row of Delta"
        )
    kind = max(V.kind, Delta.kind)
    if kind is Kind.RATIONAL:
        check_exact_rank(side)
        return Rational.of_factors(V.rationals(), Delta.rationals())
    if kind is Kind.FLOAT:
        return Floating.of_factors(V.copy(), Delta.copy(), tolerance)
    from nestsym.lowrank.symbolic import Symbolic

    return Symbolic.of_factors(V.expressions(), Delta.expressions())


def of_matrix(
    matrix: Any, tolerance: float | None = None, cell_name: CellName | None = None
) -> Reduction:
    _check_tolerance(tolerance)
    networkx = sys.modules.get("networkx")
    if networkx is not None and isinstance(matrix, networkx.Graph):
        cell_name, matrix = indexed("A", list(matrix)), _adjacency(matrix)
    if hasattr(matrix, "columns") and hasattr(matrix, "reindex"):
        cell_name = indexed("A", list(matrix.index))
        if matrix.columns.is_unique and set(matrix.columns) == set(matrix.index):
            matrix = matrix[list(matrix.index)]
    cell_name = cell_name or indexed("A")
    if hasattr(matrix, "tocsr") and matrix.shape[0] == matrix.shape[-1] > _MOST_DENSE:
        return of_factors(*_merged_rows(matrix, cell_name), tolerance)
    return _of_entries(read_symmetric(matrix, "A", cell_name), tolerance)


def of_scaled_matrix(matrix: Any, scale: int) -> Reduction:
    """The model of an exact `matrix` divided by `scale`."""
    scaled = cast(Rational, of_matrix(matrix))
    return Rational(scaled.V, scaled.Delta / scale, scaled.J)


def matrix_of_cells(values: Any, rows: Any, columns: Any, size: int, floats: bool = False) -> Any:
    """Sparse if it is large and has machine numbers. Repeated cells add up."""
    entries = read(values, "the weights")
    weights = (entries.floats() if floats or entries.kind is Kind.FLOAT else entries.values).ravel()
    # Their sums must not overflow.
    if weights.dtype.kind == "i" and np.abs(weights.astype(float)).sum() > 2**62:
        weights = weights.astype(object)
    if size > _MOST_DENSE and weights.dtype != object:
        from scipy.sparse import coo_array

        return coo_array((weights, (rows, columns)), shape=(size, size))
    if size > MOST_DISTINCT_ROWS:
        raise InputError(f"a matrix of fractions can have {MOST_DISTINCT_ROWS:,} rows at most")
    matrix = np.zeros((size, size), dtype=weights.dtype)
    np.add.at(matrix, (rows, columns), weights)
    return matrix


def _of_entries(entries: Entries, tolerance: float | None) -> Reduction:
    if not len(entries.values):
        raise InputError("A is empty, but a model needs at least one node")
    if entries.kind is Kind.RATIONAL:
        return Rational.of_matrix(entries)
    if entries.kind is Kind.FLOAT:
        return Floating.of_matrix(entries, tolerance)
    return of_factors(np.eye(len(entries.values), dtype=int), entries.values)


def _adjacency(graph: Any) -> Any:
    """Exact weights stay exact, which NetworkX's own conversions do not allow."""
    place = {node: at for at, node in enumerate(graph)}
    links = [(place[u], place[v], w) for u, v, w in graph.edges(data="weight", default=1)]
    if not graph.is_directed():
        links += [(j, i, weight) for i, j, weight in links if i != j]
    rows, columns = (np.array([link[side] for link in links], dtype=int) for side in (0, 1))
    weights = [weight for *_, weight in links] or np.zeros((0, 1), dtype=int)
    return matrix_of_cells(weights, rows, columns, len(graph))


def _merged_rows(sparse: Any, cell_name: CellName) -> tuple[Any, Any]:
    """V marks the nodes that have the same row, and Δ links these groups."""
    rows = sparse.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    read(rows.data, "the stored values of A")
    allowed = FLOAT_ASYMMETRY * abs(rows).max() if rows.dtype.kind == "f" else 0
    mismatch = abs(rows - rows.T) > allowed if allowed else rows != rows.T
    for i, j in zip(*mismatch.nonzero(), strict=True):
        raise not_symmetric("A", cell_name, rows, i, j)
    first: dict[tuple[bytes, bytes], int] = {}
    spans = map(slice, rows.indptr[:-1], rows.indptr[1:])
    leaders = [
        first.setdefault((rows.indices[span].tobytes(), rows.data[span].tobytes()), node)
        for node, span in enumerate(spans)
    ]
    kept = np.array(list(first.values()))
    if len(kept) * len(leaders) > MOST_DISTINCT_ROWS**2:
        raise InputError(
            f"A has {len(leaders):,} rows, {len(kept):,} of them distinct, which is too many to"
            " reduce: give V and Delta"
        )
    return np.equal.outer(leaders, kept), rows[kept][:, kept].toarray()
