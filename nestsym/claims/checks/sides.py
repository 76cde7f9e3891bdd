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
from nestsym.provers.counterexamples import has_long_sum
from nestsym.provers.search import prove
from nestsym.provers.witnesses.numerals import closed_forms, magnitude
from nestsym.provers.witnesses.trials import Point, Trials, midpoint
from nestsym.rationals import as_fmpq

_DIGITS = 15
_DIGITS_IF_CLOSE = 40
_FEW_DIGITS = 6
_PRECISIONS = (256, 2048, 16384)
_BITS_OF_A_FRACTION = 160
_BITS_OF_AN_INTEGER = 2_000


def _text(value: Number | None, digits: int) -> str | None:
    if value is None:
        return None
    if isinstance(value, fmpq):
        if value.height_bits() <= (_BITS_OF_AN_INTEGER if value.q == 1 else _BITS_OF_A_FRACTION):
            return exact_text(value)
        value = arb(value)
    return decimal_text(value, digits) if value.rel_accuracy_bits() >= bits_for(digits) else None


def _value(side: Term) -> Number | None:
    with suppress(KernelError):
        return None if has_long_sum(side) else Evaluation().value(side, {})
    return None


def _are_close(left: Number | None, right: Number | None, digits: int) -> bool:
    if left is None or right is None:
        return False
    return bool(abs(arb(left - right)) * 10**digits < abs(arb(left)))


def computed_sides(relation: Term, point: Point) -> list[str | None]:
    """Left, right, and their difference if it is hard to see. None where evaluation fails."""
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            left, right = (_value(substitute(side, point)) for side in relation.args)
            close = _are_close(left, right, _DIGITS - 4)
            gap = left - right if close and left is not None and right is not None else None
            digits = _DIGITS_IF_CLOSE if close else _DIGITS
            texts = [_text(left, digits), _text(right, digits), _text(gap, _FEW_DIGITS)]
        if texts.count(None) == sum(value is None for value in (left, right, gap)):
            break
    return [*texts[:2], None if texts[2] == "0" else texts[2]]


def proved_side(side: Term, other: Term, point: Point, trials: Trials) -> str | None:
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
    close = _are_close(ball, trials.value(other, point), _FEW_DIGITS - 2)
    digits = 2 * _FEW_DIGITS if close else _FEW_DIGITS
    unit = Fraction(10) ** (magnitude(midpoint(ball)) + 1 - digits)
    middle = round(midpoint(ball) / unit) * unit
    prove(And(defined(closed), closed > middle - unit, closed < middle + unit))
    with ctx.workprec(bits_for(digits) + 20):
        return decimal_text(arb(as_fmpq(middle)), digits)
