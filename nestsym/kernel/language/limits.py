"""Limits as a variable grows, and the infinite sums and products built on them.

The variable's sort says whether it runs through the integers or the reals.
"""

from nestsym.kernel.language.logic import TRUE, And, ForAll, defined
from nestsym.kernel.language.ranges import PRODUCT, SEQUENCE, SUM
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

REAL_FUNCTION = Arrow((REAL,), REAL)


def _eventually_defined(function: Term, *_: Term) -> Term:
    variable, body = function.args
    return Eventually(defined(body), variable)


EVENTUALLY = operator(
    "eventually",
    signature((Arrow((INT,), BOOL), BOOL), (Arrow((REAL,), BOOL), BOOL)),
    domain=_eventually_defined,
)
TENDS_TO = operator(
    "tends_to",
    signature((SEQUENCE, REAL, BOOL), (REAL_FUNCTION, REAL, BOOL)),
    domain=_eventually_defined,
)
TENDS_TO_INFINITY = operator(
    "tends_to_infinity",
    signature((SEQUENCE, BOOL), (REAL_FUNCTION, BOOL)),
    domain=_eventually_defined,
)
LIMIT: Operator = operator(
    "limit",
    signature((SEQUENCE, REAL), (REAL_FUNCTION, REAL)),
    domain=lambda f: And(_eventually_defined(f), TENDS_TO(f, LIMIT(f))),
)


def _unending(name: str, partial: Operator) -> Operator:
    """The limit of `partial` as its upper end grows."""

    def domain(function: Term, low: Term) -> Term:
        index = fresh(function.args[0], function, low)
        return And(
            ForAll(index, defined(function(index)), where=index >= low),
            TendsTo(partial(function, low, index), index, op(function, low)),
        )

    op = operator(name, signature((SEQUENCE, INT, REAL)), domain=domain)
    return op


SERIES = _unending("series", SUM)
INFINITE_PRODUCT = _unending("infinite_product", PRODUCT)


def Eventually(formula: Term, variable: Term) -> Term:
    """`formula` holds for every large enough `variable`."""
    return TRUE if formula is TRUE else EVENTUALLY(LAMBDA(variable, formula))


def TendsTo(body: TermLike, variable: Term, value: TermLike) -> Term:
    return TENDS_TO(LAMBDA(variable, body), value)


def TendsToInfinity(body: TermLike, variable: Term) -> Term:
    return TENDS_TO_INFINITY(LAMBDA(variable, body))


def Limit(body: TermLike, variable: Term) -> Term:
    return LIMIT(LAMBDA(variable, body))


def Converges(body: TermLike, variable: Term) -> Term:
    return TendsTo(body, variable, Limit(body, variable))


def Series(body: TermLike, index: Term, low: TermLike) -> Term:
    return SERIES(LAMBDA(index, body), low)


def InfiniteProduct(body: TermLike, index: Term, low: TermLike) -> Term:
    return INFINITE_PRODUCT(LAMBDA(index, body), low)
