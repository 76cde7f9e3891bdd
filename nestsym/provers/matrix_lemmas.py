"""Facts about matrices of any size, proved from the citations."""

from collections.abc import Iterator
from contextlib import contextmanager

from nestsym.kernel.language.logic import And, Eq, ForAll, Ne, between, conjuncts
from nestsym.kernel.language.matrices import (
    FINITE_MATRIX_SUM,
    MATRIX_ADD,
    MATRIX_SUB,
    SCALE,
    TABLE,
    TRANSPOSE,
    Identity,
    Table,
    Zero,
    cols,
    is_square,
    rows,
    same_shape,
)
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.language.spectra import DIAGONAL, inverse, is_invertible, is_symmetric, rank
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, Arrow, Term, TermLike, as_term, fresh, symbol
from nestsym.provers.linear_sums import sum_single
from nestsym.provers.proof import At, Proof, Reason, Step, at, lemma
from nestsym.provers.range_lemmas import sum_congruent

M, N = symbol("M", MATRIX), symbol("N", MATRIX)
f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
F = symbol("F", Arrow((INT,), MATRIX))
i, j, k, n, s = (symbol(name, INT) for name in "ijkns")

_ENTRY_LAWS = {
    MATRIX_ADD: ("entry_add", "MN"),
    MATRIX_SUB: ("entry_sub", "MN"),
    SCALE: ("entry_scale", "cM"),
    Identity: ("entry_identity", "n"),
    Zero: ("entry_zero", "nm"),
    TABLE: ("entry_table", "fnm"),
    DIAGONAL: ("entry_diagonal", "fn"),
}


def Column(entry: TermLike, down: tuple[Term, TermLike]) -> Term:
    """`Column(entry, (i, n))` is the vector with that entry in row i."""
    return Table(entry, down, (fresh(j, as_term(entry), down[0]), 1))


def entries_of(matrix: Term, row: TermLike, column: TermLike) -> list[At]:
    """The laws that take an entry of a linear combination down to the entries of its parts."""
    op, args = matrix.op, matrix.args
    if op is TRANSPOSE:
        return [
            at("entry_transpose", M=args[0], i=row, j=column),
            *entries_of(args[0], column, row),
        ]
    if op not in _ENTRY_LAWS:
        return []
    name, letters = _ENTRY_LAWS[op]
    inner = (law for arg in args if arg.sort is MATRIX for law in entries_of(arg, row, column))
    return [at(name, i=row, j=column, **dict(zip(letters, args, strict=True))), *inner]


def condition_of(rule: At) -> Term:
    """The last hypothesis of a rule, for a sub-proof to show."""
    return conjuncts(rule.fact().formula.args[0])[-1]


def obtain_both(proof: Proof, existential: Step, first: Term, second: Term) -> Step:
    """Name the two values that nested `Exists` formulas say there are."""
    inner = conjuncts(proof.obtain(first, existential).formula)[-1]
    return proof.obtain(second, proof.have(inner))


def exhibit_both(
    proof: Proof, existential: Term, first: Term, second: Term, *reasons: Reason
) -> Step:
    """Nested `Exists` formulas, by proving their body at two values."""
    inner = proof.exhibit(conjuncts(existential.args[0](first))[-1], second, *reasons)
    return proof.exhibit(existential, first, inner, *reasons)


@contextmanager
def entrywise(proof: Proof, left: Term, right: Term) -> Iterator[Proof]:
    """A sub-proof that `left[i, j]` is `right[i, j]`. The last step is then their equality."""
    extensionality = at("matrices_equal", M=left, N=right)
    with proof.show(condition_of(extensionality)) as entry:
        yield entry
    proof.have(Eq(left, right), extensionality, entry)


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
    And(Eq(cols(M), 1), Eq(rows(N), 1), between(1, i, rows(M)), between(1, j, cols(N)))
    >> Eq((M @ N)[i, j], M[i, 1] * N[1, j])
)
def entry_column_times_row(proof: Proof) -> None:
    terms = LAMBDA(k, M[i, k] * N[k, j])
    proof.by(
        at("entry_product"), at("sum_step", f=terms, a=1, b=1), at("sum_empty", f=terms, a=1, b=0)
    )


@lemma(
    And(Eq(cols(M), 1), Eq(cols(N), 1), between(1, i, rows(M)), between(1, j, rows(N)))
    >> Eq((M @ N.T)[i, j], M[i, 1] * N[j, 1])
)
def entry_outer(proof: Proof) -> None:
    proof.by(entry_column_times_row.at(N=N.T), at("entry_transpose", M=N, i=1))


@lemma(
    And(
        between(1, s, n),
        ForAll(k, same_shape(F(k), F(1)), where=between(1, k, n)),
        between(1, i, rows(F(1))),
        between(1, j, cols(F(1))),
        ForAll(k, Eq(F(k)[i, j], 0), where=And(between(1, k, n), Ne(k, s))),
    )
    >> Eq(FINITE_MATRIX_SUM(F, 1, n)[i, j], F(s)[i, j])
)
def entry_of_one_summand(proof: Proof) -> None:
    proof.by(sum_single.at(f=LAMBDA(k, F(k)[i, j])), at("entry_matrix_sum", m=1))
