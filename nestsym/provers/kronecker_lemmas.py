"""The Kronecker product: its entries by block, and the spectrum of a product."""

from nestsym.kernel.language.logic import And, Eq, ForAll, Ne, between
from nestsym.kernel.language.matrices import cols, is_square, kron, rows
from nestsym.kernel.language.numbers import floor
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.language.spectra import (
    DIAGONAL,
    eigenvalue,
    is_orthogonal,
    is_symmetric,
    multiplicity,
    rank,
    signature,
)
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, REAL, Arrow, Term, TermLike, symbol
from nestsym.provers.linear_sums import sum_by_blocks
from nestsym.provers.proof import At, Proof, at, lemma
from nestsym.provers.range_lemmas import sum_congruent
from nestsym.provers.spectral_lemmas import diagonalise, indicator

K, L, M, N = (symbol(name, MATRIX) for name in "KLMN")
f, g, weight = symbol("f", SEQUENCE), symbol("g", SEQUENCE), symbol("w", Arrow((REAL,), REAL))
i, j, k, m, n = (symbol(name, INT) for name in "ijkmn")
x = symbol("x")


def pair(outer: TermLike, inner: TermLike, size: Term) -> Term:
    """The number of the row or column in a place of a block, when blocks are of that size."""
    return (outer - 1) * size + inner


def block(index: Term, size: Term) -> Term:
    return floor((index - 1) / size) + 1


def place(index: Term, size: Term) -> Term:
    return index - (block(index, size) - 1) * size


@lemma(
    And(m >= 1, between(1, k, n * m)) >> And(between(1, block(k, m), n), between(1, place(k, m), m))
)
def splits_into_blocks(proof: Proof) -> None:
    proof.use(proof.have(between(1, place(k, m), m)))


@lemma(
    And(between(1, i, n), between(1, j, m))
    >> And(
        between(1, pair(i, j, m), n * m),
        Eq(block(pair(i, j, m), m), i),
        Eq(place(pair(i, j, m), m), j),
    )
)
def joins_from_blocks(proof: Proof) -> None:
    proof.use(
        proof.have(between(i - 1, (pair(i, j, m) - 1) / m, i) & ((pair(i, j, m) - 1) / m < i))
    )


_ROW, _COLUMN = (i, rows(N)), (j, cols(N))


@lemma(
    And(between(1, i, rows(M) * rows(N)), between(1, j, cols(M) * cols(N)))
    >> Eq(kron(M, N)[i, j], M[block(*_ROW), block(*_COLUMN)] * N[place(*_ROW), place(*_COLUMN)])
)
def entry_by_blocks(proof: Proof) -> None:
    proof.have(And(rows(N) >= 1, cols(N) >= 1))
    proof.by(
        splits_into_blocks.at(k=i, n=rows(M), m=rows(N)),
        splits_into_blocks.at(k=j, n=cols(M), m=cols(N)),
        at("entry_kronecker", i=block(*_ROW), j=block(*_COLUMN), k=place(*_ROW), m=place(*_COLUMN)),
    )


def mixed_product(first: Term, second: Term) -> At:
    """The rule for the matrix product of two Kronecker products."""
    return at("kronecker_mixed_product", **dict(zip("KLMN", first.args + second.args, strict=True)))


@lemma(
    And(is_square(M), is_square(N), Eq(cols(K), rows(M)), Eq(cols(L), rows(N)))
    >> Eq(kron(K @ M @ K.T, L @ N @ L.T), kron(K, L) @ kron(M, N) @ kron(K, L).T)
)
def product_of_congruences(proof: Proof) -> None:
    proof.by(
        mixed_product(kron(K, L), kron(M, N)),
        mixed_product(kron(K @ M, L @ N), kron(K.T, L.T)),
        at("kronecker_transpose", M=K, N=L),
    )


@lemma(And(is_orthogonal(K, n), is_orthogonal(L, m)) >> is_orthogonal(kron(K, L), n * m))
def product_of_rotations(proof: Proof) -> None:
    proof.by(
        mixed_product(kron(K.T, L.T), kron(K, L)),
        mixed_product(kron(K, L), kron(K.T, L.T)),
        at("kronecker_transpose", M=K, N=L),
        at("kronecker_identity"),
    )


_DIAGONALS = kron(DIAGONAL(f, n), DIAGONAL(g, m))


@lemma(
    And(n >= 0, m >= 0)
    >> Eq(
        Sum(weight(_DIAGONALS[k, k]), (k, 1, n * m)),
        Sum(Sum(weight(f(i) * g(j)), (j, 1, m)), (i, 1, n)),
    )
)
def _sum_over_pairs(proof: Proof) -> None:
    along = LAMBDA(k, weight(_DIAGONALS[k, k]))
    found, wanted = along(pair(i, j, m)), weight(f(i) * g(j))
    in_block = (Sum(body, (j, 1, m)) for body in (found, wanted))
    with proof.show(ForAll(i, Eq(*in_block), where=between(1, i, n))) as blocks:
        with blocks.show(ForAll(j, Eq(found, wanted), where=between(1, j, m))) as entries:
            entries.by(
                at("entry_kronecker", M=DIAGONAL(f, n), N=DIAGONAL(g, m), j=i, k=j, m=j),
                at("entry_diagonal", j=i),
                at("entry_diagonal", f=g, n=m, i=j),
            )
        blocks.apply(sum_congruent.at(f=LAMBDA(j, found), g=LAMBDA(j, wanted), a=1, b=m), entries)
    first, second = (LAMBDA(i, side) for side in blocks.goal.args)
    proof.apply(sum_congruent.at(f=first, g=second, a=1, b=n), blocks)
    proof.by(sum_by_blocks.at(f=along))


_PRODUCT = eigenvalue(M, i) * eigenvalue(N, j)


def _pairs(condition: Term) -> Term:
    return Sum(Sum(indicator(condition), (j, 1, rows(N))), (i, 1, rows(M)))


@lemma(
    And(is_symmetric(M), is_symmetric(N))
    >> And(
        is_symmetric(kron(M, N)),
        Eq(rank(kron(M, N)), _pairs(Ne(_PRODUCT, 0))),
        Eq(signature(kron(M, N)), _pairs(_PRODUCT > 0)),
        Eq(multiplicity(kron(M, N), x), _pairs(Eq(_PRODUCT, x))),
    )
)
def eigenvalues_multiply(proof: Proof) -> None:
    diagonalise(proof, M, K)
    diagonalise(proof, N, L)
    sizes = {"n": rows(M), "m": rows(N)}
    values = {"f": LAMBDA(k, eigenvalue(M, k)), "g": LAMBDA(k, eigenvalue(N, k))}
    first, second = DIAGONAL(values["f"], rows(M)), DIAGONAL(values["g"], rows(N))
    form = {"Q": kron(K, L), "f": LAMBDA(k, kron(first, second)[k, k]), "n": rows(M) * rows(N)}
    y = symbol("y")
    tests = (LAMBDA(y, indicator(test)) for test in (Ne(y, 0), y > 0, Eq(y, x)))
    proof.by(
        at("read_from_diagonal_form", M=kron(M, N), **form),
        product_of_rotations.at(**sizes),
        product_of_congruences.at(M=first, N=second),
        at("kronecker_diagonal", **values, **sizes),
        at("kronecker_transpose"),
        *(_sum_over_pairs.at(w=test, **values, **sizes) for test in tests),
    )
