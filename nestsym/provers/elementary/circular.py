"""Normal forms of sin, cos and atan. What is left is the sine and cosine of a monomial."""

from fractions import Fraction
from functools import cache
from math import isqrt

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.language.numbers import atan, cos, pi, sin, sqrt
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Operator, Term, symbol
from nestsym.provers.elementary.quotients import combined, quotient, scaled
from nestsym.provers.elementary.rewriting import Rewriter, Rule
from nestsym.provers.elementary.samples import ANYWHERE, rational_near
from nestsym.provers.steps import by_logic, instance

x = symbol("x")
_HALF = Fraction(1, 2)
# Twice the sine of each of these multiples of pi is the square root of this number.
_SPECIAL = {Fraction(0): 0, Fraction(1, 6): 1, Fraction(1, 4): 2, Fraction(1, 3): 3, _HALF: 4}


@cache
def _special_value(atom: Term, turn: Fraction) -> Theorem:
    square = _SPECIAL[turn if atom.op is sin else _HALF - turn]
    value = sqrt(square) / 2 if square in (2, 3) else Fraction(isqrt(square), 2)
    return by_logic(Eq(atom, value), instance("quarter_turn"), instance("special_angles"))


def _part(atom: Term, both: Theorem) -> Theorem:
    """From a theorem about a sine and a cosine, the equation for this one of them."""
    return rules.conclude(both.formula.args[atom.op is cos], both)


def _of_sum(rewriter: Rewriter, atom: Term, first: Term, second: Term) -> Theorem:
    law = instance(f"{atom.op.name}_sum", x=first, y=second)
    return rewriter.regrouped(atom, first + second, law)


def _of_turn(rewriter: Rewriter, atom: Term, turn: Fraction) -> Theorem | None:
    """The sine or cosine of a positive rational multiple of pi."""
    if turn in _SPECIAL:
        return _special_value(atom, turn)
    if turn > _HALF:
        whole = Fraction(int(turn)) or _HALF
        return _of_sum(rewriter, atom, whole * pi, (turn - whole) * pi)
    if turn.denominator == 12:
        return _of_sum(rewriter, atom, pi / 4, (turn - Fraction(1, 4)) * pi)
    return None


def sine_or_cosine(rewriter: Rewriter, atom: Term) -> Theorem | None:
    (angle,) = atom.args
    turns = quotient(angle / pi).tidy
    if turns.sort is INT:
        return rewriter.regrouped(atom, turns * pi, _part(atom, instance("half_turns", n=turns)))
    summands = dict(quotient(angle).summands)
    monomial, factor = summands.popitem()
    if summands:
        return _of_sum(rewriter, atom, combined(summands), scaled(factor, monomial))
    if factor < 0:
        law = instance("sin_odd" if atom.op is sin else "cos_even", x=scaled(-factor, monomial))
        return rewriter.regrouped(atom, law.formula.args[0].args[0], law)
    if monomial is pi and (special := _of_turn(rewriter, atom, factor)):
        return special
    unit = rewriter.unit((sin, monomial), factor)
    if unit == factor:
        return None
    half = factor / unit // 2 * unit
    return _of_sum(rewriter, atom, scaled(half, monomial), scaled(factor - half, monomial))


@cache
def cosine_square() -> Theorem:
    return rules.decide(Eq(cos(x) ** 2, 1 - sin(x) ** 2), instance("pythagoras"))


@cache
def _atan_odd() -> Theorem:
    laws = [instance(law, x=atan(x)) for law in ("sin_odd", "cos_even")]
    laws += [instance("atan_means"), instance("atan_inverse", x=-x, y=-atan(x))]
    return rules.decide(Eq(atan(-x), -atan(x)), *laws)


def arctangent(rewriter: Rewriter, atom: Term) -> Theorem | None:
    (slope,) = atom.args
    twelfths = None if slope.free else rational_near(ANYWHERE[12 * atom / pi])
    if twelfths is not None and twelfths.q == 1:
        return rewriter.law("atan_inverse", x=slope, y=pi * (twelfths / 12))
    if quotient(slope).content < 0:
        opposite = quotient(-slope).tidy
        return rewriter.regrouped(atom, -opposite, instance(_atan_odd(), x=opposite))
    return None


RULES: dict[Operator, Rule] = {sin: sine_or_cosine, cos: sine_or_cosine, atan: arctangent}
