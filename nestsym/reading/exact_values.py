"""Exact numbers as a table holds them: whole where they can be, in the narrowest array."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray


def quotient(numerator: int | Fraction, denominator: int) -> int | Fraction:
    return Fraction(numerator, denominator) if numerator % denominator else numerator // denominator


def exact_array(numbers: list[Any]) -> NDArray[Any]:
    """int64 where that holds every number, else objects."""
    if set(map(type, numbers)) <= {int}:
        with suppress(OverflowError):
            return np.array(numbers, np.int64)
    return np.fromiter(numbers, object, len(numbers))
