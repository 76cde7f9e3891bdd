"""Revealed comparative advantage: Wu et al., Eq. 63, with e_{iβ} in its first denominator.

Volumes come as the positive cells of a table, at any one scale.
A float, as a volume or a threshold, stands for the decimal that Python prints for it.
"""

from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError

Index = NDArray[np.intp]
# Within this range no product or quotient of four sums leaves the normal floats.
_SAFE_MAGNITUDE = 1e60


def rca_values(rows: Index, columns: Index, volumes: NDArray[Any]) -> list[Fraction]:
    """The exact RCA of each nonzero cell (`rows[k]`, `columns[k]`), which holds `volumes[k]`."""
    actual, expected = _sides(rows, columns, _exact(volumes))
    return list(map(Fraction, actual, expected))


def rca_links(
    rows: Index, columns: Index, volumes: NDArray[Any], threshold: Any = 1, *, strict: bool = False
) -> NDArray[np.bool_]:
    """Whether each nonzero cell has RCA ≥ `threshold`, or > with `strict`, decided exactly."""
    bound = checked_threshold(threshold)
    links, doubtful = np.zeros(len(volumes), bool), np.ones(len(volumes), bool)
    floats = _safe_floats(volumes)
    if floats is not None and 1 / _SAFE_MAGNITUDE < bound < _SAFE_MAGNITUDE:
        ratio, expected = _sides(rows, columns, floats)
        ratio /= expected
        # A sum of n positive floats is out by at most n roundings, and there are three sums.
        rounding = 4 * (len(volumes) + 4) * np.finfo(float).eps
        links = ratio > float(bound) * (1 + rounding)
        doubtful = ~links & (ratio >= float(bound) * (1 - rounding))
    if doubtful.any():
        actual, expected = _sides(rows, columns, _exact(volumes), doubtful)
        excess = actual * bound.denominator - expected * bound.numerator
        links[doubtful] = excess > 0 if strict else excess >= 0
    return links


def checked_threshold(threshold: Any) -> Fraction:
    text = str(threshold)
    try:
        # `Fraction` would work out any power of ten, however long that takes.
        is_modest = "/" in text or 0 < float(text) < np.inf
        if is_modest and (bound := Fraction(text)) > 0:
            return bound
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f"the RCA threshold must be a positive number, not {text!r}")


def _sides(
    rows: Index, columns: Index, volumes: NDArray[Any], cells: Any = slice(None)
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The numerator and the denominator of Eq. 63, cleared of fractions."""
    row_totals, column_totals = _totals(rows, volumes), _totals(columns, volumes)
    return (
        volumes[cells] * row_totals.sum(),
        row_totals[rows[cells]] * column_totals[columns[cells]],
    )


def _totals(index: Index, volumes: NDArray[Any]) -> NDArray[Any]:
    totals = np.zeros(index.max(initial=0) + 1, volumes.dtype)
    np.add.at(totals, index, volumes)
    return totals


def _safe_floats(numbers: NDArray[Any]) -> NDArray[np.float64] | None:
    try:
        floats = numbers.astype(float)
    except OverflowError:
        return None
    least, greatest = floats.min(initial=1), floats.max(initial=1)
    return floats if 1 / _SAFE_MAGNITUDE < least and greatest < _SAFE_MAGNITUDE else None


def _exact(volumes: NDArray[Any]) -> NDArray[Any]:
    exact = [
        volume if isinstance(volume, Rational) else Fraction(str(volume))
        for volume in volumes.tolist()
    ]
    return np.fromiter(exact, object, len(exact))
