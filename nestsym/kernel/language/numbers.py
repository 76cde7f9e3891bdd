"""Arithmetic and the elementary functions of real numbers."""

import math
import operator as python
from collections.abc import Callable, Sequence
from functools import reduce

from flint import arb, fmpq

from nestsym.kernel.language.logic import TRUE, And, Eq, Ne, Or
from nestsym.kernel.terms import (
    BOOL,
    INT,
    NUMBER,
    REAL,
    AnySort,
    Operator,
    Term,
    TermLike,
    as_term,
    operator,
    signature,
)
from nestsym.kernel.values import EXACT_BITS, Number, Undefined, Unknown, sign, whole

_UNARY = signature((INT, INT), (REAL, REAL))
_BINARY = signature((INT, INT, INT), (REAL, REAL, REAL))
_REAL_UNARY = signature((REAL, REAL))
_REAL_BINARY = signature((REAL, REAL, REAL))

# Past these an exact value would be slow to find, so a ball stands in.
_LARGEST_EXACT_ROOT = 1_000
_LARGEST_EXACT_FACTORIAL = 20_000
_LARGEST_EXACT_BINOMIAL = 5_000
# Past these there is not even a ball. Arb takes a lower index as a machine word.
_MOST_EXPONENT_BITS = 4096
_MOST_INDEX_BITS = 63


def is_natural_literal(term: Term) -> bool:
    return term.op is NUMBER and term.sort is INT and term.value >= 0


def nonzero(term: Term) -> Term:
    return TRUE if term.op is NUMBER and term.value != 0 else Ne(term, 0)


def integer_valued(term: Term) -> Term:
    return TRUE if term.sort is INT else IsInteger(term)


def _divide(numerator: Number, denominator: Number) -> Number:
    if sign(denominator) == 0:
        raise Undefined("division by zero")
    return numerator / denominator


def _power_sort(args: Sequence[Term]) -> AnySort | None:
    if _BINARY(args) is INT and is_natural_literal(args[1]):
        return INT
    return _REAL_BINARY(args)


def _power_domain(base: Term, exponent: Term) -> Term:
    if is_natural_literal(exponent) or (base.op is NUMBER and base.value > 0):
        return TRUE
    if exponent.sort is INT:
        return TRUE if nonzero(base) is TRUE else Or(Ne(base, 0), exponent >= 0)
    if exponent.op is NUMBER:
        return base >= 0 if exponent.value > 0 else base > 0
    return Or(base > 0, And(Eq(base, 0), exponent >= 0), And(base < 0, IsInteger(exponent)))


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _integer_power(base, int(exponent.p))
    if sign(base) == 0:
        if sign(exponent) < 0:
            raise Undefined("zero to a negative power")
        return fmpq(sign(exponent) == 0)
    if sign(base) < 0:
        if _is_integer(exponent):
            raise Unknown("the exponent is too large")
        raise Undefined("a negative number to a power that is not an integer")
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= _LARGEST_EXACT_ROOT:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _integer_power(root, int(exponent.p))
    return (arb(base).log() * exponent).exp()


def _integer_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        return _integer_power(_divide(fmpq(1), base), -exponent)
    if isinstance(base, fmpq) and base.height_bits() <= 1 and exponent:
        return base if exponent % 2 else base * base
    if isinstance(base, fmpq) and base.height_bits() * exponent <= EXACT_BITS:
        return base**exponent
    if exponent.bit_length() > _MOST_EXPONENT_BITS:
        raise Unknown("the exponent is too large")
    result, square = arb(1), arb(base)
    for bit in bin(exponent)[:1:-1]:
        result, square = result * square if bit == "1" else result, square * square
    return result


def _is_integer(value: Number) -> bool:
    if isinstance(value, fmpq):
        return bool(value.q == 1)
    if value.is_integer() or not value.contains_integer():
        return bool(value.is_integer())
    raise Unknown("a ball holds an integer")


def _greater(left: Number, right: Number) -> Number:
    if left >= right:
        return left
    return right if right >= left else arb(left).max(arb(right))


def _floor(value: Number) -> Number:
    return fmpq(value.floor()) if isinstance(value, fmpq) else value.floor()


def _log(value: Number) -> Number:
    if sign(value) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return arb(value).log()


def _factorial(value: Number) -> Number:
    if not _is_integer(value) or value < 0:
        raise Undefined("the factorial of something other than a natural number")
    count = whole(value)
    if count > _LARGEST_EXACT_FACTORIAL:
        return arb(count + 1).gamma()
    return fmpq(math.factorial(count))


def _binomial(top: Number, bottom: Number) -> Number:
    """top (top - 1) ... (top - bottom + 1) / bottom!, and 0 if bottom is negative."""
    if not _is_integer(bottom):
        raise Undefined("a binomial coefficient whose lower index is not an integer")
    count = whole(bottom)
    if isinstance(top, fmpq) and top.q == 1 and top >= 0:
        count = min(count, whole(top) - count)
    if count < 0:
        return fmpq(0)
    if count.bit_length() > _MOST_INDEX_BITS:
        raise Unknown("the lower index is too large")
    if count > _LARGEST_EXACT_BINOMIAL:
        return arb(top).bin(count)
    result: Number = fmpq(1)
    for step in range(count):
        result = result * (top - step) / (step + 1)
    return result


def _entire(name: str) -> Operator:
    return operator(name, _REAL_UNARY, compute=lambda x: getattr(arb(x), name)())


def _folded(op: Operator) -> Callable[..., Term]:
    def apply(first: TermLike, *rest: TermLike) -> Term:
        return reduce(op, rest, as_term(first))

    return apply


ADD = operator("add", _BINARY, compute=python.add)
SUB = operator("sub", _BINARY, compute=python.sub)
MUL = operator("mul", _BINARY, compute=python.mul)
NEG = operator("neg", _UNARY, compute=python.neg)
DIV = operator("div", _REAL_BINARY, compute=_divide, domain=lambda _, below: nonzero(below))
POW = operator("pow", _power_sort, compute=_power, domain=_power_domain)
ABS = operator("abs", _UNARY, compute=abs)
MAX = operator("max", _BINARY, compute=_greater)
MIN = operator("min", _BINARY, compute=lambda a, b: -_greater(-a, -b))
Max, Min = _folded(MAX), _folded(MIN)
floor = operator("floor", signature((REAL, INT)), compute=_floor)
ceil = operator("ceil", signature((REAL, INT)), compute=lambda x: -_floor(-x))
IsInteger = operator("integer", signature((REAL, BOOL)), compute=_is_integer)

pi = operator("pi", signature((REAL,)), compute=arb.pi)()
exp, sin, cos, atan, sinh, cosh, tanh = map(
    _entire, ("exp", "sin", "cos", "atan", "sinh", "cosh", "tanh")
)
sqrt = operator(
    "sqrt", _REAL_UNARY, compute=lambda x: _power(x, fmpq(1, 2)), domain=lambda x: x >= 0
)
log = operator("log", _REAL_UNARY, compute=_log, domain=lambda x: x > 0)
tan = operator("tan", _REAL_UNARY, compute=lambda x: arb(x).tan(), domain=lambda x: Ne(cos(x), 0))
factorial = operator(
    "factorial", _REAL_UNARY, compute=_factorial, domain=lambda n: And(integer_valued(n), n >= 0)
)
binomial = operator(
    "binomial", _REAL_BINARY, compute=_binomial, domain=lambda _, k: integer_valued(k)
)
