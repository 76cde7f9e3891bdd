"""Limits of sequences of matrices, power series of a matrix, and its exponential."""

from collections.abc import Callable

from flint import arb_mat, fmpq

from nestsym.kernel.language.logic import And, ForAll, defined
from nestsym.kernel.language.matrices import is_square, require, shape_of
from nestsym.kernel.language.ranges import SEQUENCE, defined_between
from nestsym.kernel.language.spectra import from_flint, to_flint
from nestsym.kernel.terms import (
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    Arrow,
    Term,
    TermLike,
    as_term,
    fresh,
    operator,
    signature,
    symbol,
)
from nestsym.kernel.values import Grid, Number, Unknown, whole

MATRIX_SEQUENCE = Arrow((INT,), MATRIX)
_LARGEST_DEGREE = 10_000


def _polynomial(coefficient: Callable[[fmpq], Number], a: Grid, degree: fmpq) -> Grid:
    require(a.rows == a.cols)
    if whole(degree) > _LARGEST_DEGREE:
        raise Unknown("the degree is too large")
    total = Grid.tabulate(a.rows, a.rows, lambda *_: fmpq(0))
    for power in range(whole(degree), -1, -1):
        product, c = to_flint(total) * to_flint(a), coefficient(fmpq(power))
        entries = (
            x if place % (a.rows + 1) else x + c for place, x in enumerate(product.entries())
        )
        total = Grid(a.rows, a.rows, tuple(entries))
    return total


def _exponential(a: Grid) -> Grid:
    require(a.rows == a.cols)
    return from_flint(arb_mat(a.rows, a.cols, list(a.entries)).exp())


def defined_from_zero(sequence: Term, *_: Term) -> Term:
    index = fresh(sequence.args[0], sequence)
    return ForAll(index, defined(sequence(index)), where=index >= 0)


def converges(coefficient: Term, matrix: Term) -> Term:
    """The partial sums of a power series tend to its value at `matrix`."""
    degree = fresh(symbol("N", INT), coefficient, matrix)
    partial_sum = MATRIX_POLYNOMIAL(coefficient, matrix, degree)
    return MatrixTendsTo(partial_sum, degree, POWER_SERIES(coefficient, matrix))


# c(0) + c(1) M + ... + c(N) M^N.
MATRIX_POLYNOMIAL = operator(
    "matrix_polynomial",
    signature((SEQUENCE, MATRIX, INT, MATRIX)),
    compute=_polynomial,
    domain=lambda c, a, degree: And(is_square(a), defined_between(c, as_term(0), degree)),
    shape=lambda _, a, __: shape_of(a),
)
# From some index on the matrices have the shape of the limit, and each entry tends to its own.
MATRIX_TENDS_TO = operator(
    "matrix_tends_to", signature((MATRIX_SEQUENCE, MATRIX, BOOL)), domain=defined_from_zero
)
POWER_SERIES = operator(
    "power_series",
    signature((SEQUENCE, MATRIX, MATRIX)),
    domain=lambda c, a: And(is_square(a), defined_from_zero(c), converges(c, a)),
    shape=lambda _, a: shape_of(a),
)
expm = operator(
    "expm", signature((MATRIX, MATRIX)), compute=_exponential, domain=is_square, shape=shape_of
)


def MatrixTendsTo(body: Term, index: Term, limit: Term) -> Term:
    return MATRIX_TENDS_TO(LAMBDA(index, body), limit)


def PowerSeries(coefficient: TermLike, index: Term, matrix: Term) -> Term:
    """The sum, over `index` from 0, of the coefficient times that power of `matrix`."""
    return POWER_SERIES(LAMBDA(index, as_term(coefficient)), matrix)
