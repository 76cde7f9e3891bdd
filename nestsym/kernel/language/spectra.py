"""Determinant, inverse, rank, signature and eigenvalues of real matrices."""

from collections.abc import Callable
from functools import cmp_to_key
from itertools import pairwise
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly

from nestsym.kernel.language.logic import And, Eq, Ne, between
from nestsym.kernel.language.matrices import (
    Identity,
    has_shape,
    is_square,
    require,
    rows,
    shape_of,
)
from nestsym.kernel.language.numbers import Max
from nestsym.kernel.language.ranges import SEQUENCE, defined_between
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    MATRIX,
    REAL,
    Term,
    TermLike,
    as_term,
    operator,
)
from nestsym.kernel.terms import signature as sorts
from nestsym.kernel.values import Grid, Number, Undefined, Unknown, settled, sign, whole


def to_flint(a: Grid) -> Any:
    """An exact matrix if every entry is exact, and otherwise one of balls."""
    exact = all(isinstance(entry, fmpq) for entry in a.entries)
    return (fmpq_mat if exact else arb_mat)(a.rows, a.cols, list(a.entries))


def from_flint(a: Any) -> Grid:
    return Grid(a.nrows(), a.ncols(), tuple(map(settled, a.entries())))


def _square(a: Grid) -> Any:
    require(a.rows == a.cols)
    return to_flint(a)


def _characteristic(a: Grid, symmetric: bool = False) -> fmpq_poly:
    matrix = _square(a)
    if not isinstance(matrix, fmpq_mat):
        raise Unknown("eigenvalues are counted only for exact matrices")
    if symmetric and matrix != matrix.transpose():
        raise Undefined("the matrix is not symmetric")
    return matrix.charpoly()


def _inverse(a: Grid) -> Grid:
    matrix = _square(a)
    if sign(matrix.det()) == 0:
        raise Undefined("the matrix is singular")
    try:
        return from_flint(matrix.inv())
    except ZeroDivisionError:
        raise Unknown("the matrix may be singular") from None


def _rank(a: Grid) -> fmpq:
    matrix = to_flint(a)
    if isinstance(matrix, fmpq_mat):
        return fmpq(matrix.rank())
    tall = matrix if a.rows >= a.cols else matrix.transpose()
    if not (tall.transpose() * tall).det() > 0:
        raise Unknown("balls can show only that the rank is full")
    return fmpq(min(a.shape))


def _signature(a: Grid) -> fmpq:
    # Descartes's rule of signs is exact for a polynomial whose roots are all real.
    signs = [sign(c) for c in _characteristic(a, symmetric=True).coeffs() if c]
    return fmpq(sum(first != second for first, second in pairwise(signs)))


def _multiplicity(a: Grid, value: Number) -> fmpq:
    polynomial, count = _characteristic(a), 0
    while sign(_value_at(polynomial, value)) == 0:
        polynomial, count = polynomial.derivative(), count + 1
    return fmpq(count)


def _value_at(polynomial: fmpq_poly, point: Number) -> Number:
    total: Number = fmpq(0)
    for coefficient in reversed(polynomial.coeffs()):
        total = total * point + coefficient
    return total


def _eigenvalue(a: Grid, place: fmpq) -> Number:
    _, factors = _characteristic(a, symmetric=True).factor()
    require(1 <= whole(place) <= a.rows)
    roots = [[root] * times for factor, times in factors for root in _real_roots(factor)]
    roots.sort(key=cmp_to_key(_descending))
    return [root for repeats in roots for root in repeats][whole(place) - 1]


def _descending(first: list[Number], second: list[Number]) -> int:
    """Distinct roots are ordered only if their balls are apart."""
    return sign(second[0] - first[0])


def _real_roots(irreducible: Any) -> list[Number]:
    if irreducible.degree() == 1:
        return [-irreducible[0] / irreducible[1]]
    return [arb(root.real) for root, _ in irreducible.complex_roots()]


def _diagonal(entry: Callable[[fmpq], Number], size: fmpq) -> Grid:
    n = whole(size)
    return Grid.tabulate(n, n, lambda i, j: entry(fmpq(i + 1)) if i == j else fmpq(0))


def is_symmetric(matrix: Term) -> Term:
    return Eq(matrix.T, matrix)


def is_invertible(matrix: Term) -> Term:
    return And(is_square(matrix), Ne(det(matrix), 0))


def is_orthogonal(matrix: Term, size: TermLike) -> Term:
    one = Identity(size)
    return And(
        has_shape(matrix, size, size), Eq(matrix.T @ matrix, one), Eq(matrix @ matrix.T, one)
    )


det = operator("det", sorts((MATRIX, REAL)), compute=lambda a: _square(a).det(), domain=is_square)
inverse = operator(
    "inverse", sorts((MATRIX, MATRIX)), compute=_inverse, domain=is_invertible, shape=shape_of
)
rank = operator("rank", sorts((MATRIX, INT)), compute=_rank)
# The number of positive eigenvalues, each counted as often as it occurs.
signature = operator("signature", sorts((MATRIX, INT)), compute=_signature, domain=is_symmetric)
# The order of a real number as a root of the characteristic polynomial; 0 if it is not a root.
multiplicity = operator(
    "multiplicity",
    sorts((MATRIX, REAL, INT)),
    compute=_multiplicity,
    domain=lambda a, _: is_square(a),
)
# `eigenvalue(S, 1)` is the largest. Each is repeated as often as it occurs.
eigenvalue = operator(
    "eigenvalue",
    sorts((MATRIX, INT, REAL)),
    compute=_eigenvalue,
    domain=lambda a, place: And(is_symmetric(a), between(1, place, rows(a))),
)
DIAGONAL = operator(
    "diagonal",
    sorts((SEQUENCE, INT, MATRIX)),
    compute=_diagonal,
    domain=lambda entry, size: And(size >= 0, defined_between(entry, as_term(1), size)),
    shape=lambda _, size: (Max(size, 0), Max(size, 0)),
)


def Diagonal(entry: TermLike, down: tuple[Term, TermLike]) -> Term:
    """`Diagonal(entry, (i, size))` has that entry at (i, i), and zeros off the diagonal."""
    return DIAGONAL(LAMBDA(down[0], as_term(entry)), down[1])
