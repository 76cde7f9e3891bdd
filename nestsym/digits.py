"""Numbers as text in which every digit is right."""

from fractions import Fraction

from flint import arb, fmpq

from nestsym.errors import InputError
from nestsym.rationals import as_fmpq

SHOWN_DIGITS = 15
MOST_DIGITS = 10_000


def checked_digits(digits: int, most: int = MOST_DIGITS) -> int:
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= most:
        raise InputError(f"digits must be a whole number from 1 to {most}, not {digits!r}")
    return digits


def bits_for(digits: int) -> int:
    """A ball with this relative accuracy has `digits` right digits, and a few to spare."""
    return digits * 10 // 3 + 10


def exact_text(value: Fraction | fmpq | int) -> str:
    """`2/3`. Unlike `str`, this has no limit on the length of an integer."""
    return str(as_fmpq(value))


def decimal_text(ball: arb, digits: int) -> str:
    """At most `digits` significant digits, as many as the ball makes certain (last digit ±1)."""
    return str(ball.str(digits, radius=False))
