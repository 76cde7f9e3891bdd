"""The two sides of a relation at a counterexample, with no digit that is not certain."""

from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx, fmpq

from nestsym.digits import bits_for, decimal_text, exact_text
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import And, Eq, defined
from nestsym.kernel.terms import KernelError, Term, as_term, substitute
from nestsym.kernel.values import Number
from nestsym.notation.text import as_text
from nestsym.provers.core import ProofFailed
from nestsym.provers.search import prove
from nestsym.provers.witnesses.numerals import closed_forms, magnitude
from nestsym.provers.witnesses.trials import Point, Trials, as_fraction

_DIGITS = 15
_DIGITS_IF_CLOSE = 40
_BITS = (256, 2048, 16384)
_LONGEST_FRACTION = 80
_PROVED_DIGITS = 6


def _text(value: Number, digits: int) -> str | None:
    if isinstance(value, fmpq):
        if value.q == 1 or value.height_bits() <= 2 * _LONGEST_FRACTION:
            return (
                exact_text(value)
                if value.height_bits() < 2_000
                else decimal_text(arb(value), digits)
            )
        value = arb(value)
    return decimal_text(value, digits) if value.rel_accuracy_bits() >= bits_for(digits) else None


def _computed(side: Term, digits: int) -> str | None:
    for bits in _BITS:
        with suppress(KernelError), ctx.workprec(bits):
            if text := _text(Evaluation().value(side, {}), digits):
                return text
    return None


def computed_sides(relation: Term, point: Point) -> list[str | None]:
    """Left, right, and their difference if it is hard to see. None where evaluation fails."""
    left, right = (substitute(side, point) for side in relation.args)
    is_close = False
    with suppress(KernelError), ctx.workprec(_BITS[0]):
        is_close = Evaluation().value(abs(left - right) * 10 ** (_DIGITS - 4) < abs(left), {})
    texts = [_computed(side, _DIGITS_IF_CLOSE if is_close else _DIGITS) for side in (left, right)]
    gap = _computed(left - right, _PROVED_DIGITS) if is_close else None
    return [*texts, None if gap == "0" else gap]


def proved_side(side: Term, point: Point, trials: Trials) -> str | None:
    """The value of a limit, series or integral: its numerical estimate, once that is proved."""
    estimate, closed = trials.value(side, point), substitute(side, point)
    if estimate is None:
        return None
    ball = arb(estimate)
    guesses = [as_term(0)] if ball.contains(0) else list(closed_forms(float(ball)))[:1]
    for guess in guesses:
        with suppress(ProofFailed):
            prove(And(defined(closed), Eq(closed, guess)))
            return as_text(guess)
    if ball.contains(0):
        return None
    unit = Fraction(10) ** (magnitude(as_fraction(ball)) + 1 - _PROVED_DIGITS)
    middle = round(as_fraction(ball) / unit) * unit
    prove(And(defined(closed), closed > middle - unit, closed < middle + unit))
    return decimal_text(arb(fmpq(middle.numerator, middle.denominator)), _PROVED_DIGITS)
