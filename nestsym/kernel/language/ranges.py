"""Sums, products and extremes over a range of integers."""

from collections.abc import Callable
from typing import Any

from flint import fmpq

from nestsym.kernel.language.logic import TRUE, And, ForAll, between, defined
from nestsym.kernel.language.numbers import ADD, MAX, MIN, MUL
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    REAL,
    Arrow,
    Operator,
    Term,
    TermLike,
    fresh,
    operator,
    signature,
)
from nestsym.kernel.values import Number, Undefined, settled, whole

SEQUENCE = Arrow((INT,), REAL)


def defined_between(function: Term, low: Term, high: Term) -> Term:
    index = fresh(function.args[0], function, low, high)
    return ForAll(index, defined(function(index)), where=between(low, index, high))


def _fold(name: str, step: Operator, empty: int | None) -> Operator:
    """`step` applied across a range, whose value on an empty range is `empty`, if any."""

    def compute(term_at: Callable[[fmpq], Number], low: Number, high: Number) -> Any:
        first, last = whole(low), whole(high)
        if first > last:
            if empty is None:
                raise Undefined(f"the {name} of an empty range")
            return fmpq(empty)
        assert step.compute is not None
        result = term_at(fmpq(first))
        for index in range(first + 1, last + 1):
            result = settled(step.compute(result, term_at(fmpq(index))))
        return result

    def domain(function: Term, low: Term, high: Term) -> Term:
        return And(low <= high if empty is None else TRUE, defined_between(function, low, high))

    return operator(name, signature((SEQUENCE, INT, INT, REAL)), compute=compute, domain=domain)


def over_range(op: Operator) -> Callable[[Term | int, tuple[Term, TermLike, TermLike]], Term]:
    """The constructor `op(body, (index, low, high))`, with both ends included."""

    def build(body: TermLike, limits: tuple[Term, TermLike, TermLike]) -> Term:
        index, low, high = limits
        return op(LAMBDA(index, body), low, high)

    return build


SUM = _fold("sum", ADD, 0)
PRODUCT = _fold("product", MUL, 1)
MAXIMUM = _fold("maximum", MAX, None)
MINIMUM = _fold("minimum", MIN, None)
Sum, Product, Maximum, Minimum = map(over_range, (SUM, PRODUCT, MAXIMUM, MINIMUM))
