"""The projector P, and the power series f and g of a matrix that need not be symmetric."""

from nestsym.claims.api import And, Eq, ForAll, Lambda, Proof, at, defined, integer, lemma, matrices
from nestsym.claims.matrix_api import (
    MATRIX_POLYNOMIAL,
    cols,
    has_shape,
    is_square,
    partial_sums,
    rows,
    series_pushed_through,
    series_sums_to,
    shifted,
)

from .dynamics_notation import Z, coefficient, f, g, holomorphic
from .notation import MODEL, A, P, gram_invertible, j, n, projector, projector_keeps_network
from .steps import learn, meaning

L, R, D = matrices("L R D")
k = integer("k")


@lemma(
    MODEL
    >> And(
        defined(P), has_shape(P, n, n), has_shape(A, n, n), Eq(P @ P, P), Eq(P @ A, A), Eq(A @ P, A)
    )
)
def projection(proof: Proof) -> None:
    learn(proof, gram_invertible, projector, projector_keeps_network)


@lemma(And(holomorphic, is_square(Z)) >> And(defined(f(Z)), defined(g(Z))))
def series_converge(proof: Proof) -> None:
    converging = (
        at("entire_converges", f=series, S=Z) for series in (coefficient, shifted(coefficient))
    )
    proof.by(meaning(holomorphic), at("entire_shifted"), *converging)


@lemma(
    And(
        holomorphic,
        Eq(coefficient(0), 0),
        has_shape(R, cols(L), rows(L)),
        Eq(Z, L @ R),
        Eq(D, R @ L),
    )
    >> Eq(f(Z), L @ g(D) @ R)
)
def factors_swap(proof: Proof) -> None:
    converging = proof.apply(series_converge.at(Z=D))
    pushed = proof.apply(series_pushed_through.at(f=coefficient, X=L, Y=R, M=Z, N=D), converging)
    proof.by(pushed, at(f), at(g, Z=D))


@lemma(
    And(is_square(Z), Eq(coefficient(0), 0), ForAll(j, Eq(coefficient(j), 0), where=j >= 2))
    >> And(defined(f(Z)), Eq(f(Z), coefficient(1) * Z))
)
def linear_series(proof: Proof) -> None:
    whole = coefficient(1) * Z
    with proof.induction(k, 1, of=Eq(MATRIX_POLYNOMIAL(coefficient, Z, k), whole)) as degrees:
        degrees.base.by(at("polynomial_step", M=Z, n=1), at("polynomial_start", M=Z, n=0))
        vanishes = degrees.step.have(Eq(coefficient(k + 1), 0))
        degrees.step.by(at("polynomial_step", M=Z, n=k + 1), vanishes)
    tail = at(
        "matrix_limit_same_tail",
        F=Lambda(k, whole),
        G=partial_sums(coefficient, Z),
        L=whole,
        n=1,
        s=0,
    )
    proof.apply(tail, degrees, at("matrix_limit_constant", L=whole))
    proof.by(series_sums_to.at(M=Z, L=whole), at(f))
