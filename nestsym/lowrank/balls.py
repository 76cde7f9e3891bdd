"""Ball arithmetic, repeated at higher precision until every digit asked for is certain."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from flint import arb, arb_mat, ctx

from nestsym.digits import bits_for, checked_digits
from nestsym.errors import InputError

# Enough to cancel some 150,000 digits. A value that is still unsettled is very likely zero.
MOST_EXTRA_BITS = 2**19
# Where a value may well be zero or undefined: before algebra is tried, and after.
EXTRA_BITS_AT_ONCE = 2**13
EXTRA_BITS_AT_LAST = 2**16
# Enough to fix a float.
FLOAT_DIGITS = 17


class Uncertain(InputError):
    """No precision within reach tells a value from zero."""


def optional_digits(digits: int | None) -> int | None:
    return None if digits is None else checked_digits(digits)


def precisions(digits: int, most_extra: int = MOST_EXTRA_BITS) -> Iterator[int]:
    extra = 64
    while extra <= most_extra:
        yield bits_for(digits) + extra
        extra *= 2


def is_certain(ball: arb, digits: int) -> bool:
    return bool(ball.is_finite() and ball.rel_accuracy_bits() >= bits_for(digits))


def certain(
    compute: Callable[[], Sequence[arb]], digits: int, most_extra: int = MOST_EXTRA_BITS
) -> list[arb]:
    """Each result is accurate relative to its own size, so a zero must be computed exactly."""
    for precision in precisions(digits, most_extra):
        with ctx.workprec(precision):
            balls = compute()
        if all(is_certain(ball, digits) for ball in balls):
            return list(balls)
    raise Uncertain(
        f"cannot certify {digits} digits: at {precision} bits a value is still too close to zero"
        " or to a singularity"
    )


def identity(size: int, matrix_type: Any = arb_mat) -> Any:
    matrix = matrix_type(size, size)
    for i in range(size):
        matrix[i, i] = 1
    return matrix


def matrix_polynomial(coefficients: Sequence[Any], matrix: Any) -> Any:
    """Paterson and Stockmeyer's scheme: about 2√degree products. The constant comes first."""
    step = max(1, round(len(coefficients) ** 0.5))
    powers = [identity(matrix.nrows(), type(matrix)), matrix]
    while len(powers) <= step:
        powers.append(powers[-1] * matrix)
    zero, total = powers[0] * 0, None
    for start in reversed(range(0, len(coefficients), step)):
        terms = zip(powers, coefficients[start : start + step], strict=False)
        part = sum((power * coefficient for power, coefficient in terms), zero)
        total = part if total is None else total * powers[step] + part
    return zero if total is None else total


def mpmath_number(ball: arb) -> Any:
    """The midpoint with all its bits, whatever the caller's mpmath precision."""
    from mpmath import libmp, mp

    mantissa, exponent = ball.mid().man_exp()
    return mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent)))


def mpmath_matrix(balls: Sequence[arb], rows: int, columns: int) -> Any:
    import mpmath

    matrix = mpmath.matrix(rows, columns)
    for place, ball in enumerate(balls):
        matrix[divmod(place, columns)] = mpmath_number(ball)
    return matrix
