"""Facts about matrices: rank, spectrum, inertia and Kronecker products."""

from nestsym.kernel.citations.entries import law, textbook
from nestsym.kernel.language.logic import And, Eq, Exists, ForAll, If, Iff, Ne, between
from nestsym.kernel.language.matrices import (
    Identity,
    Zero,
    cols,
    has_shape,
    is_square,
    kron,
    rows,
    same_shape,
    trace,
)
from nestsym.kernel.language.numbers import Min
from nestsym.kernel.language.ranges import PRODUCT, SEQUENCE, SUM, Sum
from nestsym.kernel.language.spectra import (
    DIAGONAL,
    Diagonal,
    det,
    eigenvalue,
    inverse,
    is_invertible,
    is_orthogonal,
    is_symmetric,
    multiplicity,
    rank,
    signature,
)
from nestsym.kernel.terms import INT, MATRIX, Term, symbol

RANK = "Basic properties of rank, trace and determinant"
DIAGONALS = "Diagonal matrices add and multiply entry by entry"
KRONECKER = "Algebra of Kronecker products (mixed-product rule)"
SPECTRAL = "Spectral theorem"
SYLVESTER = "Sylvester's law of inertia"
CAUCHY_SCHWARZ = "Cauchy–Schwarz inequality"

K, L, M, N, Q = (symbol(name, MATRIX) for name in "KLMNQ")
f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
j, k, m, n = (symbol(name, INT) for name in "jkmn")
a, b, x = map(symbol, "abx")

BOTH_WAYS = has_shape(N, cols(M), rows(M))


def _count(condition: Term, size: Term) -> Term:
    return Sum(If(condition, 1, 0), (k, 1, size))


@law
def inverse_cancels() -> Term:
    one = Identity(rows(M))
    return is_invertible(M) >> And(Eq(inverse(M) @ M, one), Eq(M @ inverse(M), one))


@law
def det_1() -> Term:
    return has_shape(M, 1, 1) >> Eq(det(M), M[1, 1])


@law
def det_2() -> Term:
    return has_shape(M, 2, 2) >> Eq(det(M), M[1, 1] * M[2, 2] - M[1, 2] * M[2, 1])


@law
def eigenvalue_is_root() -> Term:
    is_root = Iff(multiplicity(M, x) > 0, Eq(det(x * Identity(rows(M)) - M), 0))
    return is_square(M) >> And(multiplicity(M, x) >= 0, is_root)


@law
def eigenvalues_descend() -> Term:
    in_order = And(between(1, j, k), k <= rows(M))
    return And(is_symmetric(M), in_order) >> (eigenvalue(M, j) >= eigenvalue(M, k))


@textbook(RANK)
def rank_bounds() -> Term:
    return between(0, rank(M), Min(rows(M), cols(M)))


@textbook(RANK)
def rank_zero() -> Term:
    return Iff(Eq(rank(M), 0), Eq(M, Zero(rows(M), cols(M))))


@textbook(RANK)
def rank_identity() -> Term:
    return (n >= 0) >> Eq(rank(Identity(n)), n)


@textbook(RANK)
def rank_transpose() -> Term:
    return Eq(rank(M.T), rank(M))


@textbook(RANK)
def rank_gram() -> Term:
    return Eq(rank(M.T @ M), rank(M))


@textbook(RANK)
def rank_product() -> Term:
    bounds = between(rank(M) + rank(N) - cols(M), rank(M @ N), Min(rank(M), rank(N)))
    return Eq(cols(M), rows(N)) >> bounds


@textbook(RANK)
def rank_factorisation() -> Term:
    right = Exists(N, Eq(M, L @ N), where=has_shape(N, n, cols(M)))
    return (rank(M) <= n) >> Exists(L, right, where=has_shape(L, rows(M), n))


@textbook(RANK)
def full_rank() -> Term:
    return is_square(M) >> Iff(Ne(det(M), 0), Eq(rank(M), rows(M)))


@textbook(RANK)
def det_product() -> Term:
    return And(is_square(M), same_shape(M, N)) >> Eq(det(M @ N), det(M) * det(N))


@textbook(RANK)
def trace_cyclic() -> Term:
    return BOTH_WAYS >> Eq(trace(M @ N), trace(N @ M))


@textbook(DIAGONALS)
def diagonal_constant() -> Term:
    return Eq(Diagonal(a, (k, n)), a * Identity(n))


@textbook(DIAGONALS)
def diagonal_linear() -> Term:
    return Eq(Diagonal(a * f(k) + b, (k, n)), a * DIAGONAL(f, n) + b * Identity(n))


@textbook(DIAGONALS)
def diagonal_product() -> Term:
    return Eq(DIAGONAL(f, n) @ DIAGONAL(g, n), Diagonal(f(k) * g(k), (k, n)))


@textbook(DIAGONALS)
def diagonal_symmetric() -> Term:
    return is_symmetric(DIAGONAL(f, n))


@textbook(DIAGONALS)
def diagonals_equal() -> Term:
    agree = ForAll(k, Eq(f(k), g(k)), where=between(1, k, n))
    return agree >> Eq(DIAGONAL(f, n), DIAGONAL(g, n))


@textbook(KRONECKER)
def kronecker_mixed_product() -> Term:
    fit = And(Eq(cols(K), rows(M)), Eq(cols(L), rows(N)))
    return fit >> Eq(kron(K, L) @ kron(M, N), kron(K @ M, L @ N))


@textbook(KRONECKER)
def kronecker_transpose() -> Term:
    return Eq(kron(M, N).T, kron(M.T, N.T))


@textbook(KRONECKER)
def kronecker_scale() -> Term:
    return Eq(kron(a * M, b * N), (a * b) * kron(M, N))


@textbook(KRONECKER)
def kronecker_identity() -> Term:
    return And(n >= 0, m >= 0) >> Eq(kron(Identity(n), Identity(m)), Identity(n * m))


@textbook(KRONECKER)
def kronecker_diagonal() -> Term:
    product = kron(DIAGONAL(f, n), DIAGONAL(g, m))
    return And(n >= 0, m >= 0) >> Eq(product, Diagonal(product[k, k], (k, n * m)))


@textbook(SPECTRAL)
def spectral_theorem() -> Term:
    rotated = Q @ Diagonal(eigenvalue(M, k), (k, rows(M))) @ Q.T
    return is_symmetric(M) >> Exists(Q, Eq(M, rotated), where=is_orthogonal(Q, rows(M)))


@textbook(SPECTRAL)
def compact_spectral_theorem() -> Term:
    size = rank(M)
    orthonormal = And(has_shape(Q, rows(M), size), Eq(Q.T @ Q, Identity(size)))
    diagonal = Eq(N, Diagonal(N[k, k], (k, size)))
    return is_symmetric(M) >> Exists(Q, Exists(N, Eq(M, Q @ N @ Q.T), diagonal), orthonormal)


@textbook(SPECTRAL)
def read_from_diagonal_form() -> Term:
    return And(is_orthogonal(Q, n), Eq(M, Q @ DIAGONAL(f, n) @ Q.T)) >> And(
        Eq(rank(M), _count(Ne(f(k), 0), n)),
        Eq(signature(M), _count(f(k) > 0, n)),
        Eq(multiplicity(M, x), _count(Eq(f(k), x), n)),
        Eq(trace(M), SUM(f, 1, n)),
        Eq(det(M), PRODUCT(f, 1, n)),
    )


@textbook(SYLVESTER)
def congruence_keeps_signature() -> Term:
    independent = And(Eq(cols(M), rows(N)), Eq(rank(M), cols(M)))
    return And(is_symmetric(N), independent) >> Eq(signature(M @ N @ M.T), signature(N))


@textbook(SYLVESTER)
def congruent_to_signs() -> Term:
    signs = Diagonal(If(k <= signature(M), 1, -1), (k, rank(M)))
    independent = And(has_shape(N, rows(M), rank(M)), Eq(rank(N), rank(M)))
    normal_form = Exists(N, Eq(M, N @ signs @ N.T), where=independent)
    return is_symmetric(M) >> And(between(0, signature(M), rank(M)), normal_form)


@textbook("Weinstein–Aronszajn identity")
def swapped_multiplicity() -> Term:
    extra_zeros = If(Eq(x, 0), rows(M) - cols(M), 0)
    return BOTH_WAYS >> Eq(multiplicity(M @ N, x), multiplicity(N @ M, x) + extra_zeros)


def _dot(first: Term, second: Term) -> Term:
    return Sum(first(k) * second(k), (k, 1, n))


@textbook(CAUCHY_SCHWARZ)
def cauchy_schwarz() -> Term:
    return _dot(f, g) ** 2 <= _dot(f, f) * _dot(g, g)


@textbook(CAUCHY_SCHWARZ)
def cauchy_schwarz_equality() -> Term:
    equal = Eq(_dot(f, g) ** 2, _dot(f, f) * _dot(g, g))
    return And(equal, between(1, j, n)) >> Eq(_dot(g, g) * f(j), _dot(f, g) * g(j))


@textbook("Witt's extension theorem")
def equal_gram_matrices() -> Term:
    rotation = Exists(Q, Eq(Q @ M, N), where=is_orthogonal(Q, rows(M)))
    return And(same_shape(M, N), Eq(M.T @ M, N.T @ N)) >> rotation
