"""The laws that define the operations of matrix algebra, entry by entry."""

from nestsym.kernel.citations.entries import law
from nestsym.kernel.language.logic import And, Eq, ForAll, If, between
from nestsym.kernel.language.matrices import (
    FINITE_MATRIX_SUM,
    TABLE,
    Identity,
    Matrix,
    Zero,
    cols,
    has_shape,
    is_square,
    kron,
    rows,
    same_shape,
    trace,
)
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.language.spectra import DIAGONAL
from nestsym.kernel.terms import INT, MATRIX, REAL, Arrow, Term, symbol

M, N = symbol("M", MATRIX), symbol("N", MATRIX)
i, j, k, m, n = (symbol(name, INT) for name in "ijkmn")
c, F = symbol("c"), symbol("F", Arrow((INT,), MATRIX))


def _inside(height: Term, width: Term) -> Term:
    return And(between(1, i, height), between(1, j, width))


IN_M = _inside(rows(M), cols(M))


@law
def matrices_equal() -> Term:
    in_row = ForAll(j, Eq(M[i, j], N[i, j]), where=between(1, j, cols(M)))
    return And(same_shape(M, N), ForAll(i, in_row, where=between(1, i, rows(M)))) >> Eq(M, N)


@law
def written_out_1() -> Term:
    return has_shape(M, 1, 1) >> Eq(M, Matrix([[M[1, 1]]]))


@law
def written_out_2() -> Term:
    return has_shape(M, 2, 2) >> Eq(M, Matrix([[M[1, 1], M[1, 2]], [M[2, 1], M[2, 2]]]))


@law
def entry_add() -> Term:
    return And(same_shape(M, N), IN_M) >> Eq((M + N)[i, j], M[i, j] + N[i, j])


@law
def entry_sub() -> Term:
    return And(same_shape(M, N), IN_M) >> Eq((M - N)[i, j], M[i, j] - N[i, j])


@law
def entry_scale() -> Term:
    return IN_M >> Eq((c * M)[i, j], c * M[i, j])


@law
def entry_transpose() -> Term:
    return _inside(cols(M), rows(M)) >> Eq(M.T[i, j], M[j, i])


@law
def entry_product() -> Term:
    inner = Sum(M[i, k] * N[k, j], (k, 1, cols(M)))
    return And(Eq(cols(M), rows(N)), _inside(rows(M), cols(N))) >> Eq((M @ N)[i, j], inner)


@law
def entry_identity() -> Term:
    return _inside(n, n) >> Eq(Identity(n)[i, j], If(Eq(i, j), 1, 0))


@law
def entry_zero() -> Term:
    return _inside(n, m) >> Eq(Zero(n, m)[i, j], 0)


@law
def entry_table() -> Term:
    f = symbol("f", Arrow((INT, INT), REAL))
    return _inside(n, m) >> Eq(TABLE(f, n, m)[i, j], f(i, j))


@law
def entry_diagonal() -> Term:
    f = symbol("f", SEQUENCE)
    return _inside(n, n) >> Eq(DIAGONAL(f, n)[i, j], If(Eq(i, j), f(i), 0))


@law
def entry_kronecker() -> Term:
    inside = And(IN_M, between(1, k, rows(N)), between(1, m, cols(N)))
    entry = kron(M, N)[(i - 1) * rows(N) + k, (j - 1) * cols(N) + m]
    return inside >> Eq(entry, M[i, j] * N[k, m])


@law
def entry_matrix_sum() -> Term:
    total = Eq(FINITE_MATRIX_SUM(F, m, n)[i, j], Sum(F(k)[i, j], (k, m, n)))
    alike = ForAll(k, same_shape(F(k), F(m)), where=between(m, k, n))
    return And(m <= n, alike, _inside(rows(F(m)), cols(F(m)))) >> total


@law
def matrix_sum_of_two() -> Term:
    return same_shape(F(1), F(2)) >> Eq(FINITE_MATRIX_SUM(F, 1, 2), F(1) + F(2))


@law
def trace_sum() -> Term:
    return is_square(M) >> Eq(trace(M), Sum(M[k, k], (k, 1, rows(M))))


@law
def matrix_power_zero() -> Term:
    return And(is_square(M), Eq(n, 0)) >> Eq(M**n, Identity(rows(M)))


@law
def matrix_power_step() -> Term:
    return And(is_square(M), n >= 0) >> Eq(M ** (n + 1), M**n @ M)
