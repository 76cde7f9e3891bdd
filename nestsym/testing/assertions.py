"""Assertions for test suites. A failure shows the input, and expected against got."""

from collections.abc import Callable
from typing import Any

import numpy as np

import nestsym
from nestsym.errors import InputError
from nestsym.nested.iteration import Order
from nestsym.nested.links import Array
from nestsym.nested.metrics import checked_metric
from nestsym.nested.staircase import Staircase
from nestsym.reading.tables import as_table
from nestsym.testing.answers import Vector, communicability_vector, iterate_vector, limit_vector
from nestsym.testing.auditing import audit
from nestsym.testing.findings import evidence
from nestsym.testing.judging import TOLERANCE, checked_tolerance, judge
from nestsym.testing.returned import answer_of


def assert_limit(matrix: Any, got: Any, metric: str = "fcm", tolerance: float = TOLERANCE) -> None:
    """`got` is the limit of the fitness, or of (fitness, complexity), at any scale."""
    __tracebackhide__ = True
    metric = checked_metric(metric)
    vector = limit_vector(_links(matrix), metric)
    if not any(block["survives"] and None not in block["fitness"] for block in vector["blocks"]):
        raise InputError("no digit of this limit is known, so there is nothing to assert")
    _assert_answer(vector, got, metric, tolerance)


def assert_iterate(
    matrix: Any,
    got: Any,
    step: int,
    metric: str = "fcm",
    order: Order = "simultaneous",
    tolerance: float = 1e-10,
) -> None:
    """`got` is the fitness, or (fitness, complexity), after `step` steps from all ones."""
    __tracebackhide__ = True
    metric = checked_metric(metric)
    _assert_answer(iterate_vector(_links(matrix), metric, order, step), got, metric, tolerance)


def assert_communicability(matrix: Any, got: Any, tolerance: float = TOLERANCE) -> None:
    """`got` is exp(A), for a symmetric matrix or a `Model`."""
    __tracebackhide__ = True
    if isinstance(matrix, nestsym.Model):
        matrix = matrix.matrix()
    entries = np.array(as_table(matrix, square=True).fractions())
    _assert_answer(communicability_vector(entries), got, "communicability", tolerance)


def assert_passes_audit(
    function: str | Callable[[Array], Any], kind: str = "fcm", **options: Any
) -> None:
    """The options are those of `audit`."""
    __tracebackhide__ = True
    if not (found := audit(function, kind, **options)).passed:
        raise AssertionError(str(found))


def _assert_answer(vector: Vector, got: Any, kind: str, tolerance: float) -> None:
    __tracebackhide__ = True
    outcome = judge(vector, answer_of(got, kind, vector["shape"]), checked_tolerance(tolerance))
    if outcome.fault is not None:
        lines = [outcome.detail, *evidence(outcome)]
        if vector.get("convergence") == "power":
            lines.append("Here the iteration nears its limit only as a power of n.")
        raise AssertionError("\n".join(lines))


def _links(matrix: Any) -> Array:
    if isinstance(matrix, Staircase):
        return matrix.matrix()
    table, rows, columns = as_table(matrix).links().without_empty()
    if rows or columns:
        side, name = ("row", rows[0]) if rows else ("column", columns[0])
        raise InputError(f"{side} {name} is empty, so it has no score: drop it")
    return table.floats().astype(int)
