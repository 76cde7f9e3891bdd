"""Normal forms of abs, max, floor, factorials, binomials and powers with integer exponents."""

from fractions import Fraction
from functools import cache
from math import floor as rounded_down

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And, Eq, between
from nestsym.kernel.language.numbers import ABS, MAX, MIN, POW, binomial, ceil, factorial, floor
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, Operator, Term, as_term, symbol
from nestsym.provers.elementary.quotients import combined, quotient
from nestsym.provers.elementary.rewriting import Rewriter, Rule
from nestsym.provers.elementary.signs import NONNEGATIVE, NONPOSITIVE, stating
from nestsym.provers.steps import instance, use

x, y = symbol("x"), symbol("y")
m, n = symbol("m", INT), symbol("n", INT)
MINUS_ONE = as_term(-1)
_LONGEST_PRODUCT = 24


def absolute(rewriter: Rewriter, atom: Term) -> Theorem | None:
    sign = rewriter.region.sign_among(atom.args[0], NONNEGATIVE, NONPOSITIVE)
    if sign:
        value = x if sign is NONNEGATIVE else -x
        return rewriter.law(stating(x, sign) >> Eq(abs(x), value), x=atom.args[0])
    parts = quotient(atom.args[0])
    if parts.content == 1:
        return None
    rest = quotient(atom.args[0] / parts.content).tidy
    law = use(Eq(abs(parts.content * x), abs(parts.content) * abs(x)), x=rest)
    return rewriter.regrouped(atom, parts.content * rest, law)


def extreme(rewriter: Rewriter, atom: Term) -> Theorem | None:
    left, right = atom.args
    sign = rewriter.region.sign_among(left - right, NONNEGATIVE, NONPOSITIVE)
    if not sign:
        return None
    value = x if (sign is NONNEGATIVE) == (atom.op is MAX) else y
    return rewriter.law(stating(x - y, sign) >> Eq(atom.op(x, y), value), x=left, y=right)


def ceiling(_: Rewriter, atom: Term) -> Theorem:
    return use(Eq(ceil(x), -floor(-x)), x=atom.args[0])


def whole_part(rewriter: Rewriter, atom: Term) -> Theorem | None:
    summands = quotient(atom.args[0]).summands
    whole = {part: Fraction(rounded_down(c)) for part, c in summands.items() if part.sort is INT}
    if any(whole.values()):
        rest = combined({part: c - whole.get(part, 0) for part, c in summands.items()})
        law = use(Eq(floor(n + x), n + floor(x)), n=combined(whole), x=rest)
        return rewriter.regrouped(atom, combined(whole) + rest, law)
    values = {point[atom] for point in rewriter.region.points if isinstance(point[atom], fmpq)}
    if len(values) != 1:
        return None
    return rewriter.law(And(n <= x, x < n + 1) >> Eq(floor(x), n), x=atom.args[0], n=values.pop())


def _follows_another(rewriter: Rewriter, family: object, index: Term) -> bool:
    summands = dict(quotient(index).summands)
    offset = summands.pop(ONE, Fraction(0))
    return rewriter.has_earlier((family, frozenset(summands.items())), offset)


def factorial_of(rewriter: Rewriter, atom: Term) -> Theorem | None:
    (count,) = atom.args
    if count.sort is INT and _follows_another(rewriter, factorial, count):
        return rewriter.law("factorial_step", n=count - 1)
    return None


@cache
def _binomial_from_previous() -> Theorem:
    formula = (n >= 0) >> Eq(binomial(x, n + 1), (x - n) / (n + 1) * binomial(x, n))
    return rules.decide(formula, instance("binomial_step"))


def binomial_coefficient(rewriter: Rewriter, atom: Term) -> Theorem | None:
    top, bottom = atom.args
    if bottom.sort is not INT:
        return None
    if bottom.op is NUMBER and 0 <= bottom.value <= _LONGEST_PRODUCT:
        if not bottom.value:
            return rewriter.law("binomial_zero", x=top, y=0)
        return rewriter.law(_binomial_from_previous(), x=top, n=bottom.value - 1)
    holds = rewriter.region.holds
    if top.sort is INT and holds(between(0, bottom, top)):
        return rewriter.law("binomial_factorials", m=top, n=bottom)
    if top.sort is INT and holds(And(top >= 0, bottom > top)):
        return rewriter.law("binomial_beyond", m=top, n=bottom)
    return rewriter.law("binomial_negative", x=top, n=bottom) if holds(bottom < 0) else None


def _about_signs(formula: Term, half: Term, first: Term) -> Theorem:
    product = instance("integer_power_sum", x=-1, m=first, n=n)
    return rules.decide(formula, product, instance("power_of_minus_one", n=half))


@cache
def even_powers_of_minus_one() -> Theorem:
    return _about_signs(Eq(MINUS_ONE ** (2 * m + n), MINUS_ONE**n), m, 2 * m)


@cache
def alternating_square() -> Theorem:
    return _about_signs(Eq((MINUS_ONE**n) ** 2, 1), n, n)


def _alternating(rewriter: Rewriter, atom: Term) -> Theorem | None:
    summands = quotient(atom.args[1]).summands
    halves = {part: Fraction(factor // 2) for part, factor in summands.items()}
    odd = {part: Fraction(1) for part, factor in summands.items() if factor % 2}
    if any(halves.values()):
        law = instance(even_powers_of_minus_one(), m=combined(halves), n=combined(odd))
    elif len(odd) > 1:
        law = rewriter.law("integer_power_sum", x=-1, m=odd.popitem()[0], n=combined(odd))
    else:
        return None
    return rewriter.regrouped(atom, law.formula.args[0].args[1], law, place=1)


def integer_power(rewriter: Rewriter, atom: Term) -> Theorem | None:
    """A power with an integer exponent, of a base that is not known to be positive."""
    base, exponent = atom.args
    if base is MINUS_ONE:
        return _alternating(rewriter, atom)
    if rewriter.region.holds(base < 0):
        law = rewriter.law("integer_power_product", x=-1, y=-base, n=exponent)
        return rewriter.regrouped(atom, MINUS_ONE * -base, law)
    if _follows_another(rewriter, (POW, base), exponent):
        return rewriter.law("power_step", x=base, n=exponent - 1)
    return None


RULES: dict[Operator, Rule] = {
    ABS: absolute,
    MAX: extreme,
    MIN: extreme,
    ceil: ceiling,
    floor: whole_part,
    factorial: factorial_of,
    binomial: binomial_coefficient,
}
