"""Spearman's rank correlation: Wu et al., Appendix D."""

from math import nan, sqrt
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.nested.links import Array


def spearman(first: Any, second: Any) -> float:
    """Eq. 64, with tied scores at their mean rank. It is NaN if one side is all ties.

    Scores are compared as they are, so rationals and mpmath numbers keep their exact order.

    >>> spearman([1, 2, 2, 9], [0.1, 0.3, 0.2, 0.4])
    0.9486832980505138
    """
    x, y = _centred_ranks(first), _centred_ranks(second)
    if len(x) != len(y):
        raise InputError(f"cannot correlate {len(x)} scores with {len(y)}")
    spread = (x @ x) * (y @ y)
    return float(x @ y / sqrt(spread)) if spread else nan


def _centred_ranks(scores: Any) -> Array:
    values = np.asarray(scores, None if hasattr(scores, "dtype") else object)
    if values.ndim != 1 or (values != values).any() or None in values:
        raise InputError("scores must be a list of numbers, with none missing")
    _, level, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties + len(values)) / 2)[level])
