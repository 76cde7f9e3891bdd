"""`nestsym.limits`: from a matrix as users have it to where its scores go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from operator import not_
from typing import Any

import numpy as np

from nestsym.digits import SHOWN_DIGITS, checked_digits
from nestsym.errors import InputError
from nestsym.nested.limits import Limits, Network
from nestsym.nested.links import Links
from nestsym.nested.metrics import checked_metric
from nestsym.nested.rca import rca_links
from nestsym.nested.solution import Progress
from nestsym.nested.staircase import Staircase
from nestsym.reading.table import Table, numbered
from nestsym.reading.tables import TableOptions, as_table


@dataclass(frozen=True)
class Degrees:
    """The matrix whose row i holds the first `values[i]` columns, in any order of the rows."""

    values: Sequence[int]


def limits(
    matrix: Any,
    metric: str = "fcm",
    digits: int = SHOWN_DIGITS,
    rca: bool = False,
    *,
    threshold: Any = None,
    exact: bool = False,
    options: TableOptions | None = None,
    progress: Progress = lambda stage: None,
) -> Limits:
    """Where the scores of FCM or MEM go, exactly or to `digits` certified digits.

    `matrix` is an array, a sparse matrix, a data frame, lists, a path or a `Staircase`. Any nonzero
    entry is a link; with `rca`, entries are volumes, and links have RCA ≥ `threshold` (default 1).
    Empty rows and columns are dropped. `exact` keeps the long fractions of a large staircase.
    `options` says how to read a table, and `progress` is told of each stage.

    >>> block, = limits([[1, 1, 0], [1, 1, 1]]).blocks
    >>> block.growth, block.fitness
    (Fraction(3, 2), [Fraction(1, 2), Fraction(3, 2)])
    """
    metric, digits = checked_metric(metric), checked_digits(digits)
    if threshold is not None and not rca:
        raise InputError("a threshold applies to RCA; ask for RCA as well")
    if isinstance(matrix, Staircase):
        matrix.require_whole_gaps("named columns")
        matrix = Degrees(matrix.D)
    if not isinstance(matrix, Degrees):
        network = _table_network(as_table(matrix, options or TableOptions()), rca, threshold)
    elif rca:
        raise InputError("RCA needs a table of volumes, not a staircase")
    else:
        network = _staircase_network(matrix.values)
    return Limits(network, metric, digits, exact, progress)


def rca_matrix(volumes: Any, threshold: Any = 1, *, strict: bool = False) -> Table:
    """The 0/1 table of RCA ≥ `threshold`, or > with `strict`, decided exactly."""
    table = as_table(volumes)
    table.require_nonnegative()
    cells = table.row_index, table.column_index, table.scaled
    return table.keeping(rca_links(*cells, threshold, strict=strict))


def _table_network(table: Table, rca: bool, threshold: Any) -> Network:
    if rca:
        table = rca_matrix(table, 1 if threshold is None else threshold)
    table, empty_rows, empty_columns = table.links().without_empty()
    if not table.rows:
        raise InputError("no cell reaches the RCA threshold" if rca else "the matrix has no links")
    links = Links(table.row_index, table.column_index, table.shape)
    return Network(links, table.rows, table.columns, empty_rows, empty_columns, table.notes)


def _staircase_network(degrees: Sequence[int]) -> Network:
    if not any(degrees):
        raise InputError("the matrix has no links: give at least one positive degree")
    names, columns = numbered(len(degrees)), numbered(max(degrees))
    rows = list(compress(names, degrees))
    empty_rows = list(compress(names, map(not_, degrees)))
    return Network(np.array(list(filter(None, degrees))), rows, columns, empty_rows)
