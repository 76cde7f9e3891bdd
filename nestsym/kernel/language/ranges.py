"""Sums, products and extremes over a range of integers."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import fmpq

from nestsym.kernel.language.logic import TRUE, And, Exists, ForAll, between, defined
from nestsym.kernel.language.numbers import ADD, MAX, MIN, MUL
from nestsym.kernel.terms import (
    BOOL,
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

    sorts = signature((Arrow((INT,), INT), INT, INT, INT), (SEQUENCE, INT, INT, REAL))
    return operator(name, sorts, compute=compute, domain=domain)


def _least_where(
    term_at: Callable[[fmpq], Number], chosen: Callable[[fmpq], bool], low: Number, high: Number
) -> Any:
    indices = map(fmpq, range(whole(low), whole(high) + 1))
    values = [term_at(index) for index in indices if chosen(index)]
    if not values:
        raise Undefined("the minimum of an empty set")
    assert MIN.compute is not None
    return reduce(MIN.compute, values)


def _least_where_domain(function: Term, chosen: Term, low: Term, high: Term) -> Term:
    index = fresh(function.args[0], function, chosen, low, high)
    return And(
        defined_between(function, low, high),
        defined_between(chosen, low, high),
        Exists(index, chosen(index), where=between(low, index, high)),
    )


def over_range(op: Operator) -> Callable[[TermLike, tuple[Term, TermLike, TermLike]], Term]:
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
MINIMUM_WHERE = operator(
    "minimum_where",
    signature((SEQUENCE, Arrow((INT,), BOOL), INT, INT, REAL)),
    compute=_least_where,
    domain=_least_where_domain,
)


def MinimumWhere(body: TermLike, limits: tuple[Term, TermLike, TermLike], chosen: Term) -> Term:
    """The least `body` over the indices in the range at which `chosen` holds."""
    index, low, high = limits
    return MINIMUM_WHERE(LAMBDA(index, body), LAMBDA(index, chosen), low, high)
