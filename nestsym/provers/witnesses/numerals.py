"""Simple exact numbers near a computed one."""

from collections.abc import Iterator
from fractions import Fraction
from math import exp as float_exp
from math import floor, isqrt, log10
from math import log as float_log
from math import pi as float_pi

from nestsym.kernel.language.numbers import exp, log, pi, sqrt
from nestsym.kernel.terms import Term, as_term


def convergents(value: Fraction) -> Iterator[Fraction]:
    """The best rational approximations, from the continued fraction."""
    above, below, earlier_above, earlier_below = 1, 0, 0, 1
    numerator, denominator = value.as_integer_ratio()
    while denominator:
        whole, rest = divmod(numerator, denominator)
        numerator, denominator = denominator, rest
        above, earlier_above = whole * above + earlier_above, above
        below, earlier_below = whole * below + earlier_below, below
        yield Fraction(above, below)


def magnitude(value: Fraction) -> int:
    return floor(log10(abs(value.numerator)) - log10(value.denominator)) if value else 0


def rounded(value: Fraction, digits: int) -> Fraction:
    """To that many significant digits."""
    return round(value, digits - 1 - magnitude(value))


def _small_fraction(value: float, largest: int = 200) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(largest)
    close = abs(fraction - Fraction(value)) <= 1e-10 * max(1, abs(value))
    return fraction if close and abs(fraction) < 10**4 else None


def _times(factor: Fraction, term: Term) -> Term:
    above, below = abs(factor.numerator), factor.denominator
    size = term if above == 1 else above * term
    size = size if below == 1 else size / below
    return -size if factor < 0 else size


def surd(centre: Fraction, square: Fraction, above: bool) -> Term:
    """centre ± sqrt(square), with squares taken out of the root."""
    radicand = square.numerator * square.denominator
    outside = max(k for k in range(1, min(isqrt(radicand), 1000) + 1) if radicand % k**2 == 0)
    root = _times(Fraction(outside, square.denominator), sqrt(radicand // outside**2))
    if not centre:
        return root if above else -root
    return centre + root if above else centre - root


def closed_forms(value: float) -> Iterator[Term]:
    """Numbers such as 2/3, pi/2, 1 + sqrt(5) or log(2) that agree with `value` to ten digits."""
    if not abs(value) < 1e9:
        return
    if (fraction := _small_fraction(value, 5000)) is not None:
        yield as_term(fraction)
        return
    if multiple := _small_fraction(value / float_pi):
        yield _times(multiple, pi)
    for centre in sorted({Fraction(p, q) for q in (1, 2, 3, 4) for p in range(-6, 7)}, key=abs):
        if square := _small_fraction((value - centre) ** 2):
            yield surd(centre, square, value > centre)
            break
    if value > 0 and (exponent := _small_fraction(float_log(value))):
        yield exp(exponent)
    if abs(value) < 9 and (argument := _small_fraction(float_exp(value))):
        yield log(argument)
    if cube := _small_fraction(value**3):
        yield _times(Fraction(1 if cube > 0 else -1), as_term(abs(cube)) ** Fraction(1, 3))
