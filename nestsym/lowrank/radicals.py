"""Algebraic numbers as SymPy expressions, without factoring large integers."""

from collections.abc import Sequence
from typing import Any

import sympy
from flint import fmpq

from nestsym.lowrank.scalars import expression


def square_root(value: fmpq) -> Any:
    whole = value.p * value.q
    if whole.is_square():
        return expression(fmpq(whole.isqrt(), value.q))
    if whole.bit_length() < 200:
        return sympy.sqrt(expression(value))
    return sympy.Pow(expression(value), sympy.S.Half, evaluate=False)


def polynomial_in(root: Any, coefficients: Sequence[fmpq]) -> Any:
    """The constant comes first."""
    terms = [expression(c) * root**k for k, c in enumerate(coefficients) if c]
    return sympy.Add(*terms)
