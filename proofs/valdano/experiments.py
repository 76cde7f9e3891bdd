"""Random models, and mpmath on their full matrices. It never sees a reduced formula."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import mpmath
from mpmath.libmp import to_rational

from nestsym.claims.api import Term, Values, sqrt
from nestsym.claims.matrix_api import (
    Identity,
    Matrix,
    eigenvalue,
    expm,
    inverse,
    kron,
    multiplicity,
    rank,
    signature,
)

from .notation import Delta, V, n, r

Rows = list[list[Any]]


def as_mpmath(rows: Rows) -> Any:
    return mpmath.matrix([[mpmath.mpf(x.numerator) / x.denominator for x in row] for row in rows])


def rounded(value: Any) -> Term:
    """An mpmath number or matrix times a ball around 1, so that it is not compared exactly."""
    ball = sqrt(2) ** 2 / 2
    if isinstance(value, mpmath.matrix):
        return ball * Matrix([list(map(_exactly, row)) for row in value.tolist()])
    return ball * _exactly(value)


def _exactly(number: Any) -> Fraction:
    return Fraction(*to_rational(number._mpf_))


def combination(weights: list[Any], matrices: list[Any]) -> Any:
    return _combined_rows(weights, [matrix.tolist() for matrix in matrices])


def _combined_rows(weights: list[Any], tables: list[Rows]) -> Any:
    """`fdot` on lists is much faster than sums of mpmath matrices."""
    return mpmath.matrix(
        [
            [mpmath.fdot(weights, entries) for entries in zip(*rows, strict=True)]
            for rows in zip(*tables, strict=True)
        ]
    )


def sum_entire_series(coefficient: Callable[[int], Any], matrix: Any) -> Any:
    """Term by term, until two terms running are negligible."""
    columns, powers = matrix.T.tolist(), [mpmath.eye(matrix.rows).tolist()]
    weights: list[Any] = []
    sizes = [1, 1]
    while max(sizes[-2:]) >= mpmath.eps:
        weights.append(coefficient(len(weights)))
        sizes.append(abs(weights[-1]) * max(abs(x) for row in powers[-1] for x in row))
        powers.append([[mpmath.fdot(row, column) for column in columns] for row in powers[-1]])
    return _combined_rows(weights, powers)


def _negligible(value: Any) -> bool:
    # 20 of the 30 digits that a cross-check keeps in hand are left for rounding errors.
    return bool(abs(value) < mpmath.eps * 10**20)


def eigenvalues(matrix: Any) -> list[Any]:
    """All of them, by mpmath; in descending order if the matrix is symmetric."""
    return _eigenvalues(tuple(map(tuple, matrix.tolist())), mpmath.mp.prec)


@lru_cache(maxsize=1024)
def _eigenvalues(rows: tuple[tuple[Any, ...], ...], bits: int) -> list[Any]:
    """`bits` only keeps the results of different precisions apart in the cache."""
    matrix = mpmath.matrix(rows)
    if matrix.rows == 1:
        return [matrix[0, 0]]
    if _negligible(mpmath.mnorm(matrix - matrix.T, 1)):
        return sorted(mpmath.eigsy(matrix, eigvals_only=True), reverse=True)
    return list(mpmath.eig(matrix, right=False))


def normal_metadegrees(matrix: Any) -> Any:
    """A symmetric matrix's eigenvectors times √|Λ|, by descending nonzero eigenvalue Λ."""
    values, vectors = mpmath.eigsy(matrix)
    places = [place for place in reversed(range(matrix.rows)) if not _negligible(values[place])]
    return mpmath.matrix([list(vectors[:, k] * mpmath.sqrt(abs(values[k]))) for k in places]).T


def _rank(matrix: Any) -> int:
    square = matrix if matrix == matrix.T else matrix.T * matrix
    return sum(not _negligible(value) for value in eigenvalues(square))


BY_MPMATH: Values = {
    expm: mpmath.expm,
    rank: _rank,
    signature: lambda S: sum(x > 0 and not _negligible(x) for x in eigenvalues(S)),
    multiplicity: lambda M, value: sum(_negligible(x - value) for x in eigenvalues(M)),
    eigenvalue: lambda S, place: eigenvalues(S)[place - 1],
}


def _kronecker(first: Any, second: Any) -> Any:
    return mpmath.matrix(
        [[x * y for x in row for y in inner] for row in first.tolist() for inner in second.tolist()]
    )


PRODUCTS_BY_MPMATH: Values = {**BY_MPMATH, kron: _kronecker}


def random_matrix(random: Random, height: int, width: int) -> Rows:
    return [[Fraction(random.randint(-4, 4), 3) for _ in range(width)] for _ in range(height)]


def random_symmetric(random: Random, size: int) -> Rows:
    upper = random_matrix(random, size, size)
    return [[upper[min(a, b)][max(a, b)] for b in range(size)] for a in range(size)]


def random_invertible(random: Random, size: int) -> Term:
    # A rational eigenvalue of a matrix of thirds is a multiple of a third.
    return Matrix(random_matrix(random, size, size)) + Identity(size) / 2


def random_isometry(random: Random, metric: Term, size: int) -> Term:
    """Cayley's transform of an antisymmetric matrix: an exact Q with QᵀΔQ = Δ."""
    any_matrix = Matrix(random_matrix(random, size, size)) / 7
    twist = any_matrix - any_matrix.T
    return inverse(metric + twist) @ (metric - twist)


def random_rotation(random: Random, size: int) -> Term:
    return random_isometry(random, Identity(size), size)


def random_model(random: Random, most_nodes: int = 5) -> Values:
    """The few that are singular fail the standing assumptions, and are passed over."""
    features = random.choice((1, 2, 2, 3))
    nodes = min(features + random.choice((0, 1, 1, 2)), most_nodes)
    return {
        n: nodes,
        r: features,
        V: random_matrix(random, nodes, features),
        Delta: random_symmetric(random, features),
        **BY_MPMATH,
    }


def matrix_of_class(random: Random, nodes: int, features: int, positive: int) -> tuple[Rows, Term]:
    """A symmetric matrix, and the metadegrees that mpmath finds in it for the normal form."""
    # Rows of a triangular matrix with ones on its diagonal are independent.
    basis = [[0] * k + [1] + random_matrix(random, 1, nodes - k - 1)[0] for k in range(features)]
    signs = [1 if k < positive else -1 for k in range(features)]
    full = [
        [sum(s * v[a] * v[b] for s, v in zip(signs, basis, strict=True)) for b in range(nodes)]
        for a in range(nodes)
    ]
    return full, rounded(normal_metadegrees(as_mpmath(full)))
