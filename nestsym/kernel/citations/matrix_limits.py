"""Facts about limits of matrices, power series of a matrix, and its exponential."""

from nestsym.kernel.citations.entries import law, textbook
from nestsym.kernel.citations.limits import ALGEBRA
from nestsym.kernel.citations.linear_algebra import SPECTRAL
from nestsym.kernel.language.logic import And, Eq, ForAll
from nestsym.kernel.language.matrices import Identity, Zero, cols, is_square, rows, same_shape
from nestsym.kernel.language.matrix_series import (
    MATRIX_POLYNOMIAL,
    MATRIX_SEQUENCE,
    MATRIX_TENDS_TO,
    POWER_SERIES,
    MatrixTendsTo,
    expm,
)
from nestsym.kernel.language.numbers import exp, factorial
from nestsym.kernel.language.ranges import SEQUENCE
from nestsym.kernel.language.spectra import DIAGONAL, Diagonal, is_orthogonal
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, Term, symbol

EXPONENTIAL = "The exponential series of a matrix converges"

K, L, M, Q = (symbol(name, MATRIX) for name in "KLMQ")
F, G = symbol("F", MATRIX_SEQUENCE), symbol("G", MATRIX_SEQUENCE)
f = symbol("f", SEQUENCE)
k, n, s = (symbol(name, INT) for name in "kns")


@law
def polynomial_start() -> Term:
    constant = Eq(MATRIX_POLYNOMIAL(f, M, n), f(0) * Identity(rows(M)))
    return And(is_square(M), Eq(n, 0)) >> constant


@law
def polynomial_empty() -> Term:
    return And(is_square(M), n < 0) >> Eq(MATRIX_POLYNOMIAL(f, M, n), Zero(rows(M), rows(M)))


@law
def polynomial_step() -> Term:
    longer = MATRIX_POLYNOMIAL(f, M, n - 1) + f(n) * M**n
    return And(is_square(M), n >= 0) >> Eq(MATRIX_POLYNOMIAL(f, M, n), longer)


@law
def power_series_value() -> Term:
    tends = MatrixTendsTo(MATRIX_POLYNOMIAL(f, M, k), k, L)
    return And(is_square(M), tends) >> Eq(POWER_SERIES(f, M), L)


@textbook(ALGEBRA)
def matrix_limit_constant() -> Term:
    return MatrixTendsTo(L, k, L)


@textbook(ALGEBRA)
def matrix_limit_same_tail() -> Term:
    same = ForAll(k, Eq(G(k + s), F(k)), where=k >= n)
    return And(MATRIX_TENDS_TO(F, L), same) >> MATRIX_TENDS_TO(G, L)


@textbook(ALGEBRA)
def matrix_limit_add() -> Term:
    both = And(MATRIX_TENDS_TO(F, K), MATRIX_TENDS_TO(G, L), same_shape(K, L))
    return both >> MatrixTendsTo(F(k) + G(k), k, K + L)


@textbook(ALGEBRA)
def matrix_limit_product() -> Term:
    both = And(MATRIX_TENDS_TO(F, K), MATRIX_TENDS_TO(G, L), Eq(cols(K), rows(L)))
    return both >> MatrixTendsTo(F(k) @ G(k), k, K @ L)


@textbook(EXPONENTIAL)
def exponential_series() -> Term:
    partial_sum = MATRIX_POLYNOMIAL(LAMBDA(n, 1 / factorial(n)), M, k)
    return is_square(M) >> MatrixTendsTo(partial_sum, k, expm(M))


@textbook(SPECTRAL)
def exponential_of_diagonal_form() -> Term:
    rotated = Q @ Diagonal(exp(f(k)), (k, n)) @ Q.T
    return And(is_orthogonal(Q, n), Eq(M, Q @ DIAGONAL(f, n) @ Q.T)) >> Eq(expm(M), rotated)
