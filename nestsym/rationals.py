"""Between Python's rationals and those of other libraries."""

from fractions import Fraction
from numbers import Rational

from flint import fmpq


def as_fmpq(value: Fraction | fmpq | int) -> fmpq:
    return fmpq(int(value.numerator), int(value.denominator))


def as_fraction(value: fmpq | Rational) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
