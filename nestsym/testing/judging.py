"""Comparing an answer with a vector, in no more than the input determines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from nestsym.errors import InputError
from nestsym.nested.links import Array
from nestsym.testing.answers import Vector

TOLERANCE = 1e-6
SIDE_OF_SCORES = {"fitness": "rows", "complexity": "columns"}
QUANTITIES = (*SIDE_OF_SCORES, "communicability", "psi", "spectrum", "rank", "signature")


class Fault(StrEnum):
    WRONG = "wrong"
    NOT_FINITE = "not finite"
    MALFORMED = "malformed"
    RAISED = "raised"
    HUNG = "hung"
    MISSING = "missing"


class Comparison(NamedTuple):
    """Scores have mean 1 here."""

    quantity: str
    expected: Array
    got: Array
    error: float


@dataclass(frozen=True)
class Outcome:
    """`comparison` is that of the first quantity at fault, or else of the least accurate."""

    vector: Vector = field(repr=False)
    fault: Fault | None = None
    detail: str = ""
    comparison: Comparison | None = None

    @property
    def matrix(self) -> Array:
        return np.array(self.vector["matrix"])


def checked_tolerance(tolerance: float) -> float:
    if not 0 < tolerance < 1:
        raise InputError(f"the tolerance must lie between 0 and 1, not {tolerance}")
    return tolerance


def judge(vector: Vector, answer: Mapping[str, Any], tolerance: float) -> Outcome:
    """`answer` maps the names of quantities to numbers or nested lists of them."""
    comparisons = []
    for quantity in QUANTITIES:
        if quantity not in answer or quantity not in vector:
            continue
        wanted = np.shape(vector[quantity])
        try:
            raw = np.array(answer[quantity], float)
        except (TypeError, ValueError, OverflowError):
            return Outcome(vector, Fault.MALFORMED, f"the {quantity} is not an array of numbers")
        if raw.squeeze().shape != tuple(size for size in wanted if size != 1):
            detail = f"the {quantity} has shape {raw.shape}, not {wanted}"
            if quantity in SIDE_OF_SCORES and raw.size in vector["shape"]:
                detail += " (perhaps rows and columns, or fitness and complexity, are swapped)"
            return Outcome(vector, Fault.MALFORMED, detail)
        raw = raw.reshape(wanted)
        if not np.isfinite(raw).all():
            found = "NaN" if np.isnan(raw).any() else "infinity"
            return Outcome(vector, Fault.NOT_FINITE, f"the {quantity} holds {found}")
        comparison = compare(vector, quantity, raw)
        if not comparison.error <= tolerance:
            detail = f"the {quantity} is out by {comparison.error:.2g}"
            return Outcome(vector, Fault.WRONG, detail, comparison)
        comparisons.append(comparison)
    if not comparisons:
        return Outcome(vector, Fault.MISSING, "there is no result for it")
    return Outcome(vector, comparison=max(comparisons, key=lambda found: found.error))


def compare(vector: Vector, quantity: str, raw: Array) -> Comparison:
    """Errors are relative to the mean score, or to the greatest entry of a matrix or spectrum."""
    if quantity not in SIDE_OF_SCORES:
        expected = _floats(vector[quantity])
        with np.errstate(over="ignore"):
            error = abs(raw - expected).max() / (abs(expected).max() or 1)
        return Comparison(quantity, expected, raw, float(error))
    got = with_mean_one(raw)
    if vector.get("determined", True):
        expected = _floats(vector[quantity])
    else:
        expected = _at_the_scales_of(got, vector, quantity)
    error = np.nanmax(abs(got - expected) / np.fmax(expected, 1), initial=0)
    return Comparison(quantity, expected, got, float(error))


def with_mean_one(scores: Array) -> Array:
    # Unnormalised scores can be so large that their sum overflows.
    scaled = scores / (abs(scores).max() or 1)
    return np.asarray(scaled / (abs(scaled).mean() or 1))


def _at_the_scales_of(got: Array, vector: Vector, quantity: str) -> Array:
    """The scale between the surviving blocks is free, so each takes the share that it got."""
    shapes = [
        (np.array(block[SIDE_OF_SCORES[quantity]]) - 1, _floats(block[quantity]))
        for block in vector["blocks"]
        if block["survives"]
    ]
    has_shares = any(got[members].any() for members, _ in shapes)
    expected = np.zeros(len(got))
    for members, shape in shapes:
        expected[members] = shape * (abs(got[members]).mean() if has_shares else 1)
    return np.asarray(expected / np.nanmean(expected))


def _floats(texts: Any) -> Array:
    """NaN stands for a score of which no digit is known."""

    def value(text: str | int | None) -> float:
        return np.nan if text is None else float(Fraction(text) if "/" in str(text) else text)

    return np.asarray(np.vectorize(value, [float])(np.array(texts, object)))
