"""Section 2: every symmetric matrix is a model, and the classes of low rank."""

from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Exists,
    Lambda,
    Proof,
    Values,
    at,
    between,
    matrix,
    sum_congruent,
    sum_scaled,
)
from nestsym.claims.matrix_api import (
    MatrixSum,
    congruence_keeps_class,
    definition,
    entry_outer,
    entrywise,
    has_shape,
    is_symmetric,
    rank,
    signature,
    signature_bounds,
    some_eigenvalue_is_positive,
)
from nestsym.lowrank.formulas import network

from .experiments import BY_MPMATH, matrix_of_class, random_model
from .notation import (
    STANDING,
    A,
    Delta,
    M,
    V,
    column_entry,
    each,
    i,
    is_model,
    j,
    mu,
    n,
    network_symmetric,
    normal_metric,
    nu,
    obtain_normal_metadegrees,
    r,
    v,
)
from .spectrum import same_signature

_TERM = Delta[mu, nu] * (v(mu) @ v(nu).T)
_ROW = MatrixSum(_TERM, (nu, 1, r))

eq1 = Claim(
    "valdano.1",
    Eq(A, MatrixSum(_ROW, (mu, 1, r))),
    given=[STANDING, r >= 1],
    says="A model is a combination of the outer products of its metadegrees, the columns of V.",
    cross_check=random_model,
)


@eq1.proved_by
def _(proof: Proof) -> None:
    mixed = Delta @ V.T
    with entrywise(proof, V @ mixed, eq1.statement.args[1]) as entry:
        with entry.show(each(mu, r, Eq(_ROW[i, j], V[i, mu] * mixed[mu, j]))) as row:
            summand = Delta[mu, nu] * V.T[nu, j]
            with row.show(each(nu, r, Eq(_TERM[i, j], V[i, mu] * summand))) as term:
                term.by(
                    at("entry_scale", c=Delta[mu, nu], M=v(mu) @ v(nu).T),
                    entry_outer.at(M=v(mu), N=v(nu)),
                    column_entry.at(),
                    column_entry.at(mu=nu, i=j),
                    at("entry_transpose", M=V, i=nu),
                )
            scaled = {"f": Lambda(nu, _TERM[i, j]), "g": Lambda(nu, summand), "c": V[i, mu]}
            row.apply(sum_scaled.at(**scaled, a=1, b=r), term)
            row.by(
                row.apply(at("entry_matrix_sum", F=Lambda(nu, _TERM), m=1, n=r)),
                at("entry_product", M=Delta, N=V.T, i=mu),
            )
        rows_agree = {"f": Lambda(mu, _ROW[i, j]), "g": Lambda(mu, V[i, mu] * mixed[mu, j])}
        entry.apply(sum_congruent.at(**rows_agree, a=1, b=r), row)
        entry.by(
            entry.apply(at("entry_matrix_sum", F=Lambda(mu, _ROW), m=1, n=r)),
            at("entry_product", M=V, N=mixed),
        )
    proof.have(Eq(A, V @ mixed), definition(A))


def symmetric_of_rank_r(random: Random) -> Values:
    features = random.randint(1, 3)
    nodes, positive = features + random.randint(0, 2), random.randint(0, features)
    full, found = matrix_of_class(random, nodes, features, positive)
    metric = normal_metric(features, positive)
    return {n: nodes, r: features, M: full, V: found, Delta: metric, **BY_MPMATH}


_DECOMPOSES = Exists(V, Exists(Delta, Eq(M, network(V, Delta)), And(*is_model(V, Delta, n, r))))

eq2 = Claim(
    "valdano.2",
    _DECOMPOSES,
    given=[has_shape(M, n, n), is_symmetric(M), Eq(rank(M), r)],
    says="Any symmetric matrix of rank r has r independent metadegrees and a nonsingular metric.",
    cross_check=symmetric_of_rank_r,
)


@eq2.proved_by
def _(proof: Proof) -> None:
    W = matrix("W")
    obtain_normal_metadegrees(proof, W)
    signs = normal_metric(rank(M), signature(M))
    metric = proof.have(
        And(*is_model(W, signs, n, r)),
        at("diagonal_symmetric", f=signs.args[0], n=rank(M)),
        congruence_keeps_class.at(M=W, N=signs),
        at("full_rank", M=signs),
    )
    proof.exhibit(_DECOMPOSES, W, proof.exhibit(_DECOMPOSES.args[0](W), signs, metric))


def nonnegative_model(random: Random) -> Values:
    model = random_model(random)
    return {**model, **{key: [list(map(abs, row)) for row in model[key]] for key in (V, Delta)}}


low_rank_classes = Claim(
    "valdano.low-rank-classes",
    between(1, signature(Delta), r),
    given=[STANDING, r >= 1],
    requires=[each(i, n, each(j, n, A[i, j] >= 0))],
    counterexample={n: 1, r: 1, V: [[1]], Delta: [[-1]]},
    says="There is no class r.0: rank 1 has only the class 1.1, and rank 2 has 2.1 and 2.2.",
    cross_check=nonnegative_model,
)


@low_rank_classes.proved_by
def _(proof: Proof) -> None:
    proof.use(network_symmetric.at())
    proof.apply(some_eigenvalue_is_positive.at(M=A))
    proof.by(same_signature.at(), signature_bounds.at(M=A))
