"""Appendix C: the eigenvalues of the blockmodel's metric, and its class."""

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    If,
    Iff,
    Lambda,
    Ne,
    Proof,
    Term,
    at,
    lemma,
    matrix,
    sum_constant,
)
from nestsym.claims.matrix_api import (
    Column,
    Identity,
    congruence_keeps_class,
    dot_product,
    entries_of,
    entry_outer,
    entrywise,
    is_symmetric,
    multiplicity,
    rank,
    signature,
    spectrum_from_projector,
    trace,
)
from nestsym.lowrank.formulas import blockmodel_eigenvalues, network

from .blockmodel import (
    ACROSS,
    EQUAL_SUBSETS,
    A,
    blockmodel_defined,
    c,
    decomposition,
    h,
    k,
    members,
    metric,
    metric_entry,
    random_blockmodel,
    s,
    subset,
    subsets_are_orthogonal,
)
from .notation import i, in_class, j, mu, n, symmetric_in_class, x

N = matrix("N")
UNIFORM, CONTRAST = blockmodel_eigenvalues(k, h, c)
_ONES = Column(1, (mu, c))
# The projector on the uniform vector.
_MEAN = _ONES @ (_ONES.T / c)


@lemma((c >= 1) >> And(is_symmetric(_MEAN), Eq(_MEAN @ _MEAN, _MEAN), Eq(trace(_MEAN), 1)))
def mean_is_a_projector(proof: Proof) -> None:
    one = Lambda(mu, 1)
    total = proof.apply(sum_constant.at(f=one, c=1, a=1, b=c))
    length = proof.have(
        Eq(_ONES.T @ _ONES, c * Identity(1)), dot_product.at(f=one, g=one, n=c), total
    )
    proof.use(proof.have(And(is_symmetric(_MEAN), Eq(_MEAN @ _MEAN, _MEAN)), length))
    proof.by(
        proof.have(Eq(_ONES.T / c @ _ONES, Identity(1)), length),
        proof.have(Eq(trace(Identity(1)), 1)),
        at("trace_cyclic", M=_ONES, N=_ONES.T / c),
    )


def _weights(on_uniform: Term, on_contrasts: Term) -> Term:
    return If(on_uniform, 1, 0) + If(on_contrasts, c - 1, 0)


@lemma(
    And(c >= 2, Eq(N, s * metric))
    >> And(
        is_symmetric(N),
        Eq(rank(N), _weights(Ne(s * UNIFORM, 0), Ne(s * CONTRAST, 0))),
        Eq(signature(N), _weights(s * UNIFORM > 0, s * CONTRAST > 0)),
        Eq(multiplicity(N, x), _weights(Eq(s * UNIFORM, x), Eq(s * CONTRAST, x))),
    )
)
def spectrum_of_metric(proof: Proof) -> None:
    split = (k - ACROSS) * Identity(c) + ACROSS * (_ONES @ _ONES.T)
    with entrywise(proof, metric, split) as entry:
        entry.by(
            metric_entry.at(mu=i, nu=j),
            entry_outer.at(M=_ONES, N=_ONES),
            *entries_of(split, i, j),
            *entries_of(_ONES, i, 1),
            *entries_of(_ONES, j, 1),
        )
    spelled, a, b = proof.steps[-1], s * UNIFORM, s * CONTRAST
    proof.use(proof.have(is_symmetric(N), spelled))
    proof.have(Eq(N, a * _MEAN + b * (Identity(c) - _MEAN)), spelled)
    proof.by(mean_is_a_projector.at(), spectrum_from_projector.at(M=_MEAN, a=a, b=b, x=x))


swapped = Claim(
    "valdano.blockmodel-multiplicities",
    And(Eq(multiplicity(metric, UNIFORM), c - 1), Eq(multiplicity(metric, CONTRAST), 1)),
    given=[c >= 2, k > 0, h > 0],
    says="The metric is said to have the eigenvalue k + h with multiplicity c - 1, and "
    "k - h/(c - 1) once.",
    counterexample={c: 3, k: 2, h: 2},
)

multiplicities = Claim(
    "valdano.blockmodel-multiplicities.corrected",
    And(Eq(multiplicity(metric, UNIFORM), 1), Eq(multiplicity(metric, CONTRAST), c - 1)),
    given=[c >= 2, Ne(h, 0)],
    corrects=swapped,
    says="It is the other way round: k + h is simple, and k - h/(c - 1) occurs c - 1 times.",
    cross_check=random_blockmodel,
)


@multiplicities.proved_by
def _(proof: Proof) -> None:
    proof.by(
        proof.have(Eq(metric, 1 * metric)),
        proof.have(Ne(UNIFORM, CONTRAST)),
        *(spectrum_of_metric.at(N=metric, s=1, x=value) for value in (UNIFORM, CONTRAST)),
    )


DEGREES = And(k >= 0, h >= 0, k + h > 0)
_RANK, _SIGNATURE = If(Eq(k, ACROSS), 1, c), If(k > ACROSS, c, 1)


@lemma(And(c >= 2, DEGREES, s > 0, Eq(N, s * metric)) >> symmetric_in_class(N, _RANK, _SIGNATURE))
def class_of_metric(proof: Proof) -> None:
    signs = (
        s * UNIFORM > 0,
        Iff(s * CONTRAST > 0, k > ACROSS),
        Iff(Eq(s * CONTRAST, 0), Eq(k, ACROSS)),
    )
    proof.by(proof.have(And(*signs)), spectrum_of_metric.at())


@lemma(And(EQUAL_SUBSETS, DEGREES) >> symmetric_in_class(A, _RANK, _SIGNATURE))
def class_of_blockmodel(proof: Proof) -> None:
    scaled, undo = c / n * metric, c / n * members.T
    undone = proof.have(Eq(undo @ members, Identity(c)), subsets_are_orthogonal.at())
    ranks = (
        at("rank_product", M=undo, N=members),
        at("rank_identity", n=c),
        at("rank_bounds", M=members),
    )
    independent = proof.have(Eq(rank(members), c), undone, *ranks)
    small = proof.apply(class_of_metric.at(N=scaled, s=c / n))
    proof.by(
        proof.have(Eq(network(members, scaled).T, network(members, scaled.T))),
        independent,
        small,
        decomposition.at(),
        congruence_keeps_class.at(M=members, N=scaled),
    )


blockmodel_class = Claim(
    "valdano.blockmodel-class",
    in_class(A, c, _SIGNATURE),
    given=[EQUAL_SUBSETS, DEGREES],
    requires=[Ne(k, ACROSS)],
    counterexample={c: 2, n: 2, subset: [1, 2], k: 1, h: 1},
    says="The blockmodel has rank c. It is Euclidean if k > h/(c - 1), and else Lorentzian.",
    cross_check=random_blockmodel,
)


@blockmodel_class.proved_by
def _(proof: Proof) -> None:
    proof.apply(blockmodel_defined.at())
    proof.apply(class_of_blockmodel.at())
