"""Appendix C: the metric of the blockmodel, once its metadegrees are normalised."""

from fractions import Fraction
from random import Random

from nestsym.claims.api import And, By, Claim, Eq, Ne, Proof, Values, at, between, lemma, sqrt
from nestsym.claims.matrix_api import Matrix, has_shape
from nestsym.lowrank.formulas import network

from .blockmodel import (
    ACROSS,
    EQUAL_SUBSETS,
    A,
    c,
    decomposition,
    full_blockmodel,
    h,
    k,
    members,
    metric,
    metric_entry,
    s,
    subset,
    subsets_are_orthogonal,
)
from .notation import Delta, mu, n, nu


def blockmodel_and_metric(random: Random) -> Values:
    """The metric is read off the full matrix, as VᵀAV. Here √(c/n) is rational."""
    subsets, root = random.choice(((2, 1), (3, 1), (4, 1), (2, 2)))
    size = root**2
    within, outside = (Fraction(random.randint(1, 12), 3) for _ in range(2))
    labels = [node % subsets + 1 for node in range(subsets * size)]
    values = {c: subsets, n: len(labels), k: within, h: outside, s: Fraction(1, root)}
    links = full_blockmodel(labels, within, outside)
    columns = Matrix([[Fraction(a == b, root) for b in range(1, subsets + 1)] for a in labels])
    return {**values, subset: labels, Delta: network(columns.T, Matrix(links))}


_IS_THE_METRIC = And(EQUAL_SUBSETS, has_shape(Delta, c, c), Eq(A, network(s * members, Delta)))
_NORMALISED = Eq(s, sqrt(c / n))
# The printed metadegrees, with s = c/n.
_AS_PRINTED = {
    c: 2,
    n: 4,
    subset: [1, 1, 2, 2],
    k: 1,
    h: 2,
    s: Fraction(1, 2),
    Delta: [[2, 4], [4, 2]],
    mu: 1,
    nu: 2,
}


@lemma(And(_IS_THE_METRIC, _NORMALISED) >> Eq(Delta, metric))
def metric_is_unique(proof: Proof) -> None:
    square = proof.have(Eq(s * s, c / n), at("square_root", x=c / n))
    gram = proof.apply(subsets_are_orthogonal.at())
    reduced = network(members.T, A)
    found = proof.have(Eq(reduced, (s * s * (n / c) ** 2) * Delta), gram)
    expected = proof.have(
        Eq(network(members.T, network(members, c / n * metric)), n / c * metric), gram
    )
    scale = proof.have(Eq(s * s * (n / c) ** 2, n / c), square)
    same = proof.have(Eq(n / c * Delta, n / c * metric), found, expected, scale, decomposition.at())
    proof.by(same, *(proof.have(Eq(c / n * (n / c * side), side)) for side in (Delta, metric)))


Claim(
    "valdano.56",
    Eq(Delta[mu, mu], k),
    given=[_IS_THE_METRIC, between(1, mu, c)],
    requires=[_NORMALISED],
    counterexample=_AS_PRINTED,
    says="With the metadegrees s F_μ, the metric is k on its diagonal. The text has s = c/n.",
    proof=By(metric_is_unique.at(), metric_entry.at(nu=mu)),
    cross_check=blockmodel_and_metric,
)

Claim(
    "valdano.57",
    Eq(Delta[mu, nu], ACROSS),
    given=[_IS_THE_METRIC, between(1, mu, c), between(1, nu, c), Ne(mu, nu)],
    requires=[_NORMALISED],
    counterexample=_AS_PRINTED,
    says="With the metadegrees s F_μ, the metric is h/(c - 1) elsewhere. The text has s = c/n.",
    proof=By(metric_is_unique.at(), metric_entry.at()),
    cross_check=blockmodel_and_metric,
)
