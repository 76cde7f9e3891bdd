"""Checking the degrees, gaps and steps that a user gives for a staircase."""

from collections.abc import Iterable
from math import inf
from numbers import Rational, Real
from typing import Any

from nestsym.errors import InputError
from nestsym.rationals import as_fraction


def has_formulas(values: Iterable[Any]) -> bool:
    return any(hasattr(kind, "free_symbols") for kind in set(map(type, values)))


def checked_numbers(values: Iterable[Any], name: str, may_be_zero: bool) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"give a list with one {name} for each row, not {values!r}")
    given = values.tolist() if hasattr(values, "tolist") else list(values)
    if not given:
        raise InputError(f"a staircase needs at least one {name}")
    if set(map(type, given)) == {int} and min(given) >= (0 if may_be_zero else 1):
        return given
    wanted = "a number that is not negative" if may_be_zero else "a positive number"
    for place, value in enumerate(given, 1):
        if not _is_allowed(value, may_be_zero):
            raise InputError(f"{name} {place} must be {wanted}, not {value!r}")
    return list(map(_simplest, given))


def _is_allowed(value: Any, may_be_zero: bool) -> bool:
    if hasattr(value, "free_symbols"):
        return (value.is_nonnegative if may_be_zero else value.is_positive) is not False
    return (
        isinstance(value, Real) and value < inf and (not value <= 0 or (may_be_zero and value == 0))
    )


def _simplest(value: Any) -> Any:
    """Whole numbers as `int` and other rationals as `Fraction`, whatever library they come from."""
    if not hasattr(value, "free_symbols") and value == int(value):
        return int(value)
    if not isinstance(value, Rational):
        return value
    exact = as_fraction(value)
    return int(exact) if exact.denominator == 1 else exact


def checked_steps(steps: Any) -> int:
    if not hasattr(steps, "__index__") or steps < 0:
        raise InputError(f"steps must be a whole number that is not negative, not {steps!r}")
    return int(steps)
