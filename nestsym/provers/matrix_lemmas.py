"""Facts about matrices of any size, proved from the citations."""

from nestsym.kernel.language.logic import And, Eq, between
from nestsym.kernel.language.matrices import (
    Identity,
    Table,
    cols,
    is_square,
    rows,
    same_shape,
)
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.language.spectra import inverse, is_invertible, is_symmetric, rank
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, Term, TermLike, as_term, fresh, symbol
from nestsym.provers.proof import Proof, at, lemma
from nestsym.provers.range_lemmas import sum_congruent

M, N = symbol("M", MATRIX), symbol("N", MATRIX)
f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
i, j, k, n = (symbol(name, INT) for name in "ijkn")

ENTRIES = tuple(
    f"entry_{name}" for name in ("add", "sub", "scale", "transpose", "identity", "zero", "table")
)


def Column(entry: TermLike, down: tuple[Term, TermLike]) -> Term:
    """`Column(entry, (i, n))` is the vector with that entry in row i."""
    return Table(entry, down, (fresh(j, as_term(entry), down[0]), 1))


@lemma(And(Eq(cols(M), rows(N)), Eq(rank(M), cols(M))) >> Eq(rank(M @ N), rank(N)))
def independent_columns_keep_rank(proof: Proof) -> None:
    proof.by(at("rank_product", M=M), at("rank_bounds", M=N))


@lemma(
    And(is_square(M), same_shape(M, N), Eq(N @ M, Identity(rows(M))))
    >> And(is_invertible(M), Eq(inverse(M), N))
)
def inverse_unique(proof: Proof) -> None:
    ranks = at("rank_product", M=N, N=M), at("rank_identity", n=rows(M)), at("rank_bounds", M=M)
    proof.use(proof.have(is_invertible(M), *ranks, at("full_rank", M=M)))
    proof.have(Eq(N @ M @ inverse(M), inverse(M)))
    proof.have(Eq(N @ (M @ inverse(M)), N), at("inverse_cancels", M=M))


@lemma(And(is_symmetric(M), is_invertible(M)) >> is_symmetric(inverse(M)))
def inverse_symmetric(proof: Proof) -> None:
    cancels = proof.apply(at("inverse_cancels", M=M))
    proof.have(Eq(inverse(M).T @ M, Identity(rows(M))), cancels)
    proof.by(inverse_unique.at(N=inverse(M).T))


@lemma(And(is_square(M), n >= 0) >> Eq(M ** (n + 1), M @ M**n))
def power_step_left(proof: Proof) -> None:
    with proof.induction(n) as powers:
        powers.base.by(at("matrix_power_step", n=0), at("matrix_power_zero", n=0))
        step = powers.step
        step.by(at("matrix_power_step", n=n + 1), at("matrix_power_step", n=n))


_X, _Y = Column(f(i), (i, n)), Column(g(i), (i, n))


@lemma((n >= 0) >> Eq(_X.T @ _Y, Sum(f(k) * g(k), (k, 1, n)) * Identity(1)))
def dot_product(proof: Proof) -> None:
    terms = LAMBDA(k, _X.T[1, k] * _Y[k, 1])
    same = sum_congruent.at(f=terms, g=LAMBDA(k, f(k) * g(k)), a=1, b=n)
    total = proof.apply(same, "entry_transpose", "entry_table")
    scaled = Sum(f(k) * g(k), (k, 1, n)) * Identity(1)
    entries = Eq((_X.T @ _Y)[1, 1], scaled[1, 1])
    proof.have(entries, total, "entry_product", "entry_scale", "entry_identity")
    proof.by(at("written_out_1", M=_X.T @ _Y), at("written_out_1", M=scaled))


@lemma(
    And(Eq(cols(M), 1), Eq(cols(N), 1), between(1, i, rows(M)), between(1, j, rows(N)))
    >> Eq((M @ N.T)[i, j], M[i, 1] * N[j, 1])
)
def entry_outer(proof: Proof) -> None:
    terms = LAMBDA(k, M[i, k] * N.T[k, j])
    proof.by(
        at("entry_product", N=N.T),
        at("sum_step", f=terms, a=1, b=1),
        at("sum_empty", f=terms, a=1, b=0),
        at("entry_transpose", M=N, i=1),
    )
