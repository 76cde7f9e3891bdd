"""Power series of a matrix, through their partial sums."""

from nestsym.kernel.language.logic import And, Eq, ForAll
from nestsym.kernel.language.matrices import Identity, cols, has_shape, is_square, rows
from nestsym.kernel.language.matrix_series import (
    MATRIX_POLYNOMIAL,
    MATRIX_SEQUENCE,
    MATRIX_TENDS_TO,
    POWER_SERIES,
    MatrixTendsTo,
    converges,
)
from nestsym.kernel.language.ranges import SEQUENCE
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, Term, symbol
from nestsym.provers.matrix_lemmas import condition_of
from nestsym.provers.proof import Proof, at, lemma

C, L, M, N, X, Y = (symbol(name, MATRIX) for name in "CLMNXY")
F, G = symbol("F", MATRIX_SEQUENCE), symbol("G", MATRIX_SEQUENCE)
f = symbol("f", SEQUENCE)
k, m, s = (symbol(name, INT) for name in "kms")


def shifted(coefficient: Term) -> Term:
    """The coefficients of (f(z) - f(0))/z."""
    return LAMBDA(m, coefficient(m + 1))


def partial_sums(coefficient: Term, matrix: Term) -> Term:
    return LAMBDA(k, MATRIX_POLYNOMIAL(coefficient, matrix, k))


@lemma(
    And(
        MATRIX_TENDS_TO(F, L),
        has_shape(L, cols(X), rows(Y)),
        has_shape(C, rows(X), cols(Y)),
        ForAll(k, Eq(G(k + s), C + X @ F(k) @ Y), where=k >= 1),
    )
    >> MATRIX_TENDS_TO(G, C + X @ L @ Y)
)
def limit_of_sandwich(proof: Proof) -> None:
    inner, whole = LAMBDA(k, X @ F(k) @ Y), LAMBDA(k, C + X @ F(k) @ Y)
    proof.by(
        *(at("matrix_limit_constant", L=constant) for constant in (C, X, Y)),
        at("matrix_limit_product", F=LAMBDA(k, X), G=F, K=X, L=L),
        at("matrix_limit_product", F=LAMBDA(k, X @ F(k)), G=LAMBDA(k, Y), K=X @ L, L=Y),
        at("matrix_limit_add", F=LAMBDA(k, C), G=inner, K=C, L=X @ L @ Y),
        at("matrix_limit_same_tail", F=whole, L=C + X @ L @ Y, n=1),
    )


@lemma(
    And(is_square(M), MatrixTendsTo(MATRIX_POLYNOMIAL(f, M, k), k, L))
    >> And(converges(f, M), Eq(POWER_SERIES(f, M), L))
)
def series_sums_to(proof: Proof) -> None:
    proof.by(at("power_series_value"))


_FACTORED = And(has_shape(Y, cols(X), rows(X)), Eq(M, X @ Y), Eq(N, Y @ X))
_CONSTANT = f(0) * Identity(rows(X))


@lemma(And(_FACTORED, m >= 0) >> Eq(M ** (m + 1), X @ N**m @ Y))
def power_pushed_through(proof: Proof) -> None:
    with proof.induction(m) as powers:
        start = (at("matrix_power_zero", M=matrix, n=0) for matrix in (M, N))
        powers.base.by(at("matrix_power_step", n=0), *start)
        powers.step.by(at("matrix_power_step", n=m + 1), at("matrix_power_step", M=N, n=m))


@lemma(
    And(_FACTORED, k >= -1)
    >> Eq(MATRIX_POLYNOMIAL(f, M, k + 1), _CONSTANT + X @ MATRIX_POLYNOMIAL(shifted(f), N, k) @ Y)
)
def polynomial_pushed_through(proof: Proof) -> None:
    small = {"f": shifted(f), "M": N}
    with proof.induction(k, -1) as degrees:
        degrees.base.by(at("polynomial_start", n=0), at("polynomial_empty", **small, n=-1))
        degrees.step.by(
            at("polynomial_step", n=k + 2),
            at("polynomial_step", **small, n=k + 1),
            power_pushed_through.at(m=k + 1),
        )


@lemma(
    And(_FACTORED, converges(shifted(f), N))
    >> And(converges(f, M), Eq(POWER_SERIES(f, M), _CONSTANT + X @ POWER_SERIES(shifted(f), N) @ Y))
)
def series_pushed_through(proof: Proof) -> None:
    small = POWER_SERIES(shifted(f), N)
    sequences = {"F": partial_sums(shifted(f), N), "G": partial_sums(f, M)}
    limit = limit_of_sandwich.at(**sequences, L=small, C=_CONSTANT, s=1)
    with proof.show(condition_of(limit)) as termwise:
        termwise.by(polynomial_pushed_through.at())
    proof.apply(limit, termwise)
    proof.by(series_sums_to.at(L=_CONSTANT + X @ small @ Y))
