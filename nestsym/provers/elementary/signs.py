"""Every comparison as a statement about the sign of one term."""

from enum import Flag
from fractions import Fraction
from functools import cache
from itertools import product

from nestsym.kernel import rules
from nestsym.kernel.language.logic import FALSE, TRUE, And, Eq, Ge, Gt, Le, Lt, Ne, Not
from nestsym.kernel.language.numbers import ABS, ADD, DIV, MAX, MIN, MUL, NEG, SUB
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import NUMBER, Operator, Term, symbol
from nestsym.provers.steps import use

a, b = symbol("a"), symbol("b")


class Sign(Flag):
    """The signs that a number may have."""

    NEGATIVE = 1
    ZERO = 2
    POSITIVE = 4
    NONPOSITIVE = NEGATIVE | ZERO
    NONZERO = NEGATIVE | POSITIVE
    NONNEGATIVE = ZERO | POSITIVE
    ANY = NEGATIVE | ZERO | POSITIVE

    @staticmethod
    def of(value: Fraction | int) -> "Sign":
        return Sign.POSITIVE if value > 0 else Sign.NEGATIVE if value < 0 else Sign.ZERO

    def __neg__(self) -> "Sign":
        return result_sign(NEG, self)

    def __mul__(self, other: "Sign") -> "Sign":
        return result_sign(MUL, self, other)


NEGATIVE, ZERO, POSITIVE = Sign.NEGATIVE, Sign.ZERO, Sign.POSITIVE
NONPOSITIVE, NONZERO, NONNEGATIVE = Sign.NONPOSITIVE, Sign.NONZERO, Sign.NONNEGATIVE
ANY, IMPOSSIBLE = Sign.ANY, Sign(0)

_SIGNS = {Lt: NEGATIVE, Eq: ZERO, Gt: POSITIVE, Le: NONPOSITIVE, Ne: NONZERO, Ge: NONNEGATIVE}
_RELATIONS = {sign: relation for relation, sign in _SIGNS.items()}
ARITHMETIC = (ADD, SUB, MUL, DIV, NEG, ABS, MAX, MIN)


def stating(term: Term, sign: Sign) -> Term:
    """The formula that says that `term` has this sign."""
    return TRUE if sign is ANY else _RELATIONS[sign](term, 0) if sign else FALSE


def comparison(formula: Term) -> tuple[Term, Term, Sign] | None:
    """The sides of a relation or of its negation, and the sign that it gives their difference."""
    if formula.op is Not and formula.args[0].op in _SIGNS:
        left, right = formula.args[0].args
        return left, right, ~_SIGNS[formula.args[0].op]
    return (formula.args[0], formula.args[1], _SIGNS[formula.op]) if formula.op in _SIGNS else None


def is_zero(term: Term) -> bool:
    return term.op is NUMBER and term.value == 0


def as_sign(formula: Term) -> tuple[Term, Sign] | None:
    """A term and a sign for it, which together say the same as a comparison."""
    if (parts := comparison(formula)) is None:
        return None
    left, right, sign = parts
    if is_zero(right):
        return left, sign
    return (right, -sign) if is_zero(left) else (left - right, sign)


def _patterns(formula: Term) -> tuple[Term, Term, dict[str, Term]]:
    """A comparison and its `as_sign` form over the symbols a and b, and the values of those."""
    relation = formula.args[0] if formula.op is Not else formula
    left, right = relation.args
    pattern = relation.op(left if is_zero(left) else a, right if is_zero(right) else b)
    pattern = Not(pattern) if formula.op is Not else pattern
    signed = as_sign(pattern)
    assert signed is not None
    return pattern, stating(*signed), {"a": left, "b": right}


def to_sign(theorem: Theorem) -> Theorem:
    """A comparison in its `as_sign` form."""
    written, signed, values = _patterns(theorem.formula)
    return theorem if written is signed else use(written >> signed, theorem, **values)


def from_sign(formula: Term, theorem: Theorem) -> Theorem:
    """A comparison, from a theorem of its `as_sign` form."""
    written, signed, values = _patterns(formula)
    if written is signed:
        return rules.conclude(formula, theorem)
    return use(signed >> written, theorem, **values)


def sign_in(theorem: Theorem) -> Sign:
    """The sign that a theorem of the form `stating(term, sign)` gives."""
    return _SIGNS[theorem.formula.op]


def weakened(theorem: Theorem, sign: Sign) -> Theorem:
    if sign_in(theorem) is sign:
        return theorem
    pattern = stating(a, sign_in(theorem)) >> stating(a, sign)
    return use(pattern, theorem, a=theorem.formula.args[0])


def transferred(equation: Theorem, theorem: Theorem) -> Theorem:
    """The sign of one side of an equation, from a theorem about the sign of the other."""
    left, right = equation.formula.args
    if left is right:
        return theorem
    source, target = (b, a) if rules.alike(theorem.formula.args[0], right) else (a, b)
    sign = sign_in(theorem)
    pattern = And(Eq(a, b), stating(source, sign)) >> stating(target, sign)
    return use(pattern, equation, theorem, a=left, b=right)


@cache
def result_sign(op: Operator, *signs: Sign) -> Sign:
    """The signs that an operator of `ARITHMETIC` can give to operands of these signs."""
    if op is DIV:
        return ANY if ZERO in signs[1] else signs[0] * signs[1]
    assert op.compute is not None
    # Two sizes of each sign are enough for a sum to come out either way.
    values = ([k for k in (-2, -1, 0, 1, 2) if Sign.of(k) in sign] for sign in signs)
    result = IMPOSSIBLE
    for operands in product(*values):
        result |= Sign.of(op.compute(*operands))
    return result
