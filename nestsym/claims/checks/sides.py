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

_DIGITS = (15, 30, 60, 150, 600)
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
    for bits in (bits_for(digits) + 64, 8 * bits_for(digits) + 1024):
        with suppress(KernelError), ctx.workprec(bits):
            if text := _text(Evaluation().value(side, {}), digits):
                return text
    return None


def computed_sides(relation: Term, point: Point) -> list[str | None]:
    """With enough digits to tell the sides apart, if they differ. None where evaluation fails."""
    sides = [substitute(side, point) for side in relation.args]
    first = [_computed(side, _DIGITS[0]) for side in sides]
    texts = first
    for digits in _DIGITS[1:]:
        if None in texts or not _look_alike(*map(str, texts)):
            return texts if texts is first or None not in texts else first
        texts = [_computed(side, digits) for side in sides]
    return first


def _look_alike(left: str, right: str) -> bool:
    """Whether a decimal's last two digits are all that could set the numbers apart."""
    decimals = [text.partition("e")[0].lstrip("-0.") for text in (left, right) if "." in text]
    if not decimals or any(len(text.partition("e")[2]) > 5 for text in (left, right)):
        return bool(decimals) and left == right
    gap = abs(Fraction(left) - Fraction(right))
    return gap * 10 ** (min(map(len, decimals)) - 3) <= abs(Fraction(left))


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
