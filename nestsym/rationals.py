"""Between Python's rationals and FLINT's."""

from fractions import Fraction

from flint import fmpq


def as_fmpq(value: Fraction | fmpq | int) -> fmpq:
    return fmpq(int(value.numerator), int(value.denominator))


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
