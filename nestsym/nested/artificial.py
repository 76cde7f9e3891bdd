"""The artificial staircases of Wu et al., Appendix F. A float stands for its printed decimal."""

from fractions import Fraction
from math import floor
from typing import Any

import numpy as np
from gmpy2 import iroot, mpz

from nestsym.errors import InputError
from nestsym.nested.staircase import Staircase

COLUMNS_PER_ROW = Fraction("5.48")
MOST_ROWS = 10**7
_FINEST_EXPONENT = 10**4


def model_a(rows: int, alpha: Any, columns: int | None = None) -> Staircase:
    """Row i holds 1 + ⌊M (i/N)^α⌋ columns, but no more than M, which is 5.48 N rounded.

    >>> model_a(4, 0.5).D
    (12, 16, 20, 22)
    """
    _check_count(rows, "rows", MOST_ROWS)
    M = round(COLUMNS_PER_ROW * rows) if columns is None else columns
    _check_count(M, "columns", 10 * MOST_ROWS)
    exponent = _share(alpha).limit_denominator(_FINEST_EXPONENT)
    if exponent == 0 or abs(exponent - _share(alpha)) > 1e-12:
        raise InputError(f"alpha must be positive, with at most four decimal places, not {alpha}")
    border = M * (np.arange(1, rows + 1) / rows) ** float(exponent)
    floors = border.astype(int)
    # Floats may land on the wrong side of a whole number, so those rows are done in integers.
    p, q = exponent.as_integer_ratio()
    for i in np.flatnonzero(abs(border - border.round()) < 1e-13 * M).tolist():
        floors[i] = int(iroot(mpz(M) ** q * mpz(i + 1) ** p // mpz(rows) ** p, q)[0])
    return Staircase.from_degrees(np.minimum(1 + floors, M))


def model_b(rows: int, x: int, alpha: Any, k1: int, k2: int) -> Staircase:
    """The first row holds x + k1 columns; ⌊α (N − 1)⌋ rows add k1 each, and the rest add k2.

    >>> model_b(5, x=3, alpha=0.5, k1=2, k2=1).D
    (5, 7, 9, 10, 11)
    """
    _check_count(rows, "rows", MOST_ROWS)
    steep = floor(_share(alpha) * (rows - 1))
    return Staircase.from_gaps([x + k1] + [k1] * steep + [k2] * (rows - 1 - steep))


def _share(alpha: Any) -> Fraction:
    if not 0 <= alpha <= 1:
        raise InputError(f"alpha must be from 0 to 1, not {alpha}")
    return Fraction(str(alpha))


def _check_count(count: Any, name: str, most: int) -> None:
    if not hasattr(count, "__index__") or not 1 <= count <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {count!r}")
