"""One number of a user's: checked, and as an exact rational or a SymPy expression."""

import math
import re
import sys
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from nestsym.digits import exact_text
from nestsym.errors import InputError
from nestsym.rationals import as_fmpq

_NUMBER = re.compile(r"\s*[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?)\s*")


def scalar(value: Any, place: str) -> Any:
    """An int, fmpq, float or SymPy expression. Text may be a number, and is never evaluated."""
    if isinstance(value, int | np.integer | np.bool_ | fmpz):
        return int(value)
    if isinstance(value, Rational | fmpq):
        return as_fmpq(value)  # type: ignore[arg-type]
    if isinstance(value, float | np.floating):
        if math.isfinite(value):
            return float(value)
    elif isinstance(value, str | Decimal):
        if _NUMBER.fullmatch(str(value)):
            top, _, bottom = str(value).partition("/")
            return as_fmpq(Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1)))
    elif _is_expression(value) and not is_unreal(value):
        return _inexact(value) if value.is_Float else value
    elif hasattr(value, "_mpf_") and (value._mpf_[1] or not value):
        return binary_fraction(value)
    raise InputError(f"{place} is {value!r:.60}, which is not a finite real number")


def expression(value: Any) -> Any:
    """A number as a SymPy expression. A float counts as the decimal that it prints as."""
    import sympy

    if isinstance(value, sympy.Expr):
        floats = value.atoms(sympy.Float)
        return value.xreplace({x: expression(_inexact(x)) for x in floats})
    number = decimal_fraction(value) if isinstance(value, float) else value
    return sympy.Rational(int(number.numerator), int(number.denominator))


def binary_fraction(value: Any) -> fmpq:
    """The exact value of a float of Python, mpmath or SymPy."""
    if isinstance(value, float):
        return fmpq(*value.as_integer_ratio())
    negative, mantissa, exponent, _ = value._mpf_
    return fmpq(2) ** int(exponent) * int(-mantissa if negative else mantissa)


def decimal_fraction(value: float) -> fmpq:
    """The decimal that a float prints as."""
    return as_fmpq(Fraction(repr(value)))


def is_unreal(formula: Any) -> bool:
    """Whether a SymPy expression or matrix is plainly complex, infinite or undefined."""
    import sympy

    has_mark = formula.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I)
    return has_mark or getattr(formula, "is_extended_real", None) is False


def text_of(value: Any) -> str:
    """`str`, without its limit on the length of an integer."""
    return exact_text(value) if isinstance(value, int) else str(value)


def _is_expression(value: Any) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Expr) and not value.is_Matrix


def _inexact(value: Any) -> float | fmpq:
    """A SymPy Float keeps all its digits."""
    near = float(value)
    fits = value._prec <= sys.float_info.mant_dig and math.isfinite(near)
    return near if fits and bool(near) == bool(value) else binary_fraction(value)
