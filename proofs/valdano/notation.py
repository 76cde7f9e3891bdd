"""Sections 2 and 3: a model A = V Δ Vᵀ, its reduction, and averages over its n nodes."""

from nestsym.claims.api import (
    And,
    Eq,
    ForAll,
    If,
    Ne,
    Proof,
    Sum,
    Term,
    TermLike,
    at,
    between,
    define,
    integers,
    lemma,
    matrices,
    matrix,
    real,
)
from nestsym.claims.matrix_api import (
    Column,
    Diagonal,
    Identity,
    definition,
    det,
    expm,
    has_shape,
    independent_columns_keep_rank,
    inverse,
    inverse_symmetric,
    is_invertible,
    is_symmetric,
    rank,
    signature,
)
from nestsym.lowrank.formulas import gram, network, reduced

n, r, i, j, mu, nu = integers("n r i j mu nu")
V, Delta = matrices("V Delta")
# An eigenvalue; and a network's matrix, where no metadegrees are given.
x, M = real("x", r"\Lambda"), matrix("M", "A")


def each(index: Term, last: TermLike, formula: Term) -> Term:
    return ForAll(index, formula, where=between(1, index, last))


def is_model(metadegrees: Term, metric: Term, nodes: TermLike, features: TermLike) -> list[Term]:
    """The metadegrees are independent, and the metric is symmetric and nonsingular."""
    return [
        has_shape(metadegrees, nodes, features),
        Eq(rank(metadegrees), features),
        has_shape(metric, features, features),
        is_symmetric(metric),
        Ne(det(metric), 0),
    ]


def in_class(model: Term, features: TermLike, positive: TermLike) -> Term:
    return And(Eq(rank(model), features), Eq(signature(model), positive))


def symmetric_in_class(model: Term, features: TermLike, positive: TermLike) -> Term:
    return And(is_symmetric(model), in_class(model, features, positive))


def normal_metric(features: TermLike, positive: TermLike) -> Term:
    return Diagonal(If(mu <= positive, 1, -1), (mu, features))


def obtain_normal_metadegrees(proof: Proof, name: Term) -> None:
    """Let `name` be metadegrees of the symmetric matrix M, for the metric in normal form."""
    sylvester = at("congruent_to_signs", M=M)
    proof.obtain(name, proof.have(sylvester.fact().formula.args[1].args[-1], sylvester))


STANDING = is_model(V, Delta, n, r)
MODEL = And(*STANDING)

A = define("A", network(V, Delta))()
J = define("J", gram(V))()
B = define("B", reduced(J, Delta))()
xi = define("xi", V.T)()
xi_inverse = define("xi_inverse", V @ inverse(J), latex=r"\xi^{-1}")()
P = define("P", xi_inverse @ xi)()
v = define("v", Column(V[i, mu], (i, n)), [mu])
Psi = define("Psi", Delta @ inverse(B) @ (expm(B) - Identity(r)))()


def mean(name: str, entry: TermLike, latex: str) -> Term:
    """⟨entry⟩ over the nodes i; `latex` is what stands between the brackets."""
    return define(name, Sum(entry, (i, 1, n)) / n, latex=rf"\langle {latex}\rangle")()


def vector(name: str, entry: TermLike, latex: str | None = None) -> Term:
    """The column with that entry for node i."""
    return define(name, Column(entry, (i, n)), latex=latex)()


def cancels(square: Term, size: Term) -> Term:
    one = Identity(size)
    return And(Eq(inverse(square) @ square, one), Eq(square @ inverse(square), one))


@lemma(MODEL >> And(is_invertible(J), cancels(J, r), is_symmetric(J), is_symmetric(inverse(J))))
def gram_invertible(proof: Proof) -> None:
    proof.use(
        proof.have(is_invertible(J), definition(J), at("rank_gram", M=V), at("full_rank", M=J))
    )
    proof.have(is_symmetric(J), definition(J))
    proof.by(at("inverse_cancels", M=J), inverse_symmetric.at(M=J))


@lemma(MODEL >> And(is_invertible(B), cancels(B, r)))
def reduced_invertible(proof: Proof) -> None:
    proof.have(
        is_invertible(B), definition(B), gram_invertible.at(), at("det_product", M=J, N=Delta)
    )
    proof.by(at("inverse_cancels", M=B))


@lemma(MODEL >> And(is_symmetric(A), Eq(rank(A), r)))
def network_symmetric(proof: Proof) -> None:
    proof.have(is_symmetric(A), definition(A))
    proof.by(
        definition(A),
        independent_columns_keep_rank.at(M=V, N=Delta),
        at("rank_product", M=V @ Delta, N=V.T),
        at("rank_transpose", M=V),
        at("full_rank", M=Delta),
    )


@lemma(MODEL >> And(Eq(xi @ xi_inverse, Identity(r)), Eq(P @ P, P), is_symmetric(P)))
def projector(proof: Proof) -> None:
    proof.use(proof.apply(gram_invertible))
    proof.by(definition(P), definition(xi), definition(xi_inverse), definition(J))


@lemma(MODEL >> And(Eq(P @ A, A), Eq(A @ P, A)))
def projector_keeps_network(proof: Proof) -> None:
    proof.use(proof.apply(gram_invertible))
    proof.by(definition(A), definition(P), definition(xi), definition(xi_inverse), definition(J))


@lemma(between(1, i, n) >> Eq(v(mu)[i, 1], V[i, mu]))
def column_entry(proof: Proof) -> None:
    proof.by(v, at("entry_table", f=v.body.args[0], m=1, j=1))
