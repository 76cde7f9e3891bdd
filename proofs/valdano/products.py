"""Section 5 and Appendix E: the spectrum, rank and signature of a product of two models."""

from random import Random
from typing import Any

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    If,
    Ne,
    Proof,
    Step,
    Sum,
    Term,
    Values,
    at,
    define,
    from_model,
    integer,
    integers,
    lemma,
    matrices,
    substitute,
)
from nestsym.claims.matrix_api import (
    Matrix,
    condition_of,
    definition,
    eigenvalue,
    eigenvalues_multiply,
    indicator,
    is_symmetric,
    kron,
    linear_sum,
    mixed_product,
    multiplicity,
    product_of_congruences,
    rank,
    rows,
    signature,
    spectrum_counts,
)
from nestsym.lowrank.formulas import network

from .experiments import PRODUCTS_BY_MPMATH, random_model
from .notation import Delta, V, i, is_model, j, n, r, x

tau = integer("tau")
A1, A2, V1, V2, Delta1, Delta2 = matrices("A_1 A_2 V_1 V_2 Delta_1 Delta_2")
n1, n2, r1, r2 = integers("n_1 n_2 r_1 r_2")
TWO_MODELS = [*is_model(V1, Delta1, n1, r1), *is_model(V2, Delta2, n2, r2)]
SYMMETRIC = And(is_symmetric(A1), is_symmetric(A2))
PRODUCT = kron(A1, A2)


def two_models(random: Random) -> Values:
    values = dict(PRODUCTS_BY_MPMATH)
    for names in ((A1, V1, Delta1, n1, r1), (A2, V2, Delta2, n2, r2)):
        model = random_model(random, most_nodes=3)
        full = network(Matrix(model[V]), Matrix(model[Delta]))
        values |= zip(names, (full, model[V], model[Delta], model[n], model[r]), strict=True)
    return {**values, x: eigenvalue(values[A1], 1) * eigenvalue(values[A2], values[n2])}


_OF_NETWORKS = kron(network(V1, Delta1), network(V2, Delta2))

Claim(
    "valdano.11",
    And(Eq(PRODUCT, _OF_NETWORKS), Eq(_OF_NETWORKS, network(kron(V1, V2), kron(Delta1, Delta2)))),
    given=[TWO_MODELS, Eq(A1, network(V1, Delta1)), Eq(A2, network(V2, Delta2))],
    says="The metadegrees and the metric of a product are the products of those of its factors.",
    misprint="In the text after it, V = V₁⊗V₁ᵀ should read V = V₁⊗V₂.",
    proof=By(product_of_congruences.at(K=V1, L=V2, M=Delta1, N=Delta2)),
    cross_check=two_models,
)

_FIRST, _SECOND = eigenvalue(A1, i), eigenvalue(A2, j)

Claim(
    "valdano.product-spectrum",
    Eq(
        multiplicity(PRODUCT, x),
        Sum(Sum(indicator(Eq(_FIRST * _SECOND, x)), (j, 1, rows(A2))), (i, 1, rows(A1))),
    ),
    given=[SYMMETRIC],
    says="The eigenvalues of a product are all the products of one eigenvalue from each factor.",
    proof=By(eigenvalues_multiply.at(M=A1, N=A2, x=x)),
    cross_check=two_models,
)


def negatives(model: Term) -> Term:
    return rank(model) - signature(model)


def _by_sign(value: Term, if_positive: Term, if_negative: Term) -> list[tuple[Term, Term]]:
    """The parts of a term that is 0 at 0, and otherwise depends only on the sign of `value`."""
    return [
        (if_positive - if_negative, indicator(value > 0)),
        (if_negative, indicator(Ne(value, 0))),
    ]


def _count_pairs(proof: Proof, test: Term, unlike: int, *counts: Step) -> Step:
    """How many pairs pass a test that takes like signs, and unlike ones if `unlike` is 1."""
    p, q = signature(A2), negatives(A2)
    partners = Sum(indicator(test), (j, 1, rows(A2)))
    split = linear_sum(partners, (i, rows(A1)), _by_sign(_FIRST, p + unlike * q, q + unlike * p))
    with proof.show(condition_of(split)) as one:
        (k,) = one.fixed
        first = eigenvalue(A1, k)
        signs = (
            If(first > 0, same, If(first < 0, other, 0))
            for same, other in ((1, unlike), (unlike, 1))
        )
        inner = linear_sum(
            substitute(indicator(test), {i: k}), (j, rows(A2)), _by_sign(_SECOND, *signs)
        )
        one.by(one.apply(inner), *counts)
    total = proof.apply(split, one)
    expected = signature(A1) * (p + unlike * q) + negatives(A1) * (q + unlike * p)
    return proof.have(Eq(total.formula.args[0], expected), total, *counts)


@lemma(
    SYMMETRIC
    >> And(
        is_symmetric(PRODUCT),
        Eq(rank(PRODUCT), rank(A1) * rank(A2)),
        Eq(signature(PRODUCT), signature(A1) * signature(A2) + negatives(A1) * negatives(A2)),
    )
)
def signs_multiply(proof: Proof) -> None:
    """A positive eigenvalue comes from two positive ones, or from two negative ones."""
    counts = [proof.apply(spectrum_counts.at(M=factor)) for factor in (A1, A2)]
    pairs = proof.apply(eigenvalues_multiply.at(M=A1, N=A2))
    ranks = _count_pairs(proof, Ne(_FIRST * _SECOND, 0), 1, *counts)
    signatures = _count_pairs(proof, _FIRST * _SECOND > 0, 0, *counts)
    proof.use(proof.have(Eq(rank(PRODUCT), rank(A1) * rank(A2)), pairs, ranks))
    proof.by(pairs, signatures)


_r, _p = define("r", rank(PRODUCT))(), define("p", signature(PRODUCT))()
_r1, _p1 = define("r_1", rank(A1))(), define("p_1", signature(A1))()
_r2, _p2 = define("r_2", rank(A2))(), define("p_2", signature(A2))()
_NAMES = [definition(term) for term in (_r, _p, _r1, _p1, _r2, _p2)]


def _collect_rank(r1: Any, p1: Any, r2: Any, p2: Any) -> Any:
    return r1 * r2 * ((p1 * p2 + (r1 - p1) * (r2 - p2)) / (r1 * r2)).expand()


Claim(
    "valdano.12",
    Eq(_p, _r * (1 - _p1 / _r1 - _p2 / _r2 + 2 * (_p1 / _r1) * (_p2 / _r2))),
    given=[SYMMETRIC, _r1 >= 1, _r2 >= 1],
    says="The signature of a product of two models, from their ranks and signatures.",
    proof=By(signs_multiply.at(), *_NAMES),
    derivation=from_model(_collect_rank, r1=_r1, p1=_p1, r2=_r2, p2=_p2),
    comparison=By(signs_multiply.at(), *_NAMES),
    cross_check=two_models,
)

product_model = Claim(
    "valdano.product-model",
    And(*is_model(kron(V1, V2), kron(Delta1, Delta2), n1 * n2, r1 * r2)),
    given=TWO_MODELS,
    says="A product of models is a model of n₁n₂ nodes and rank r₁r₂.",
    cross_check=two_models,
)


@product_model.proved_by
def _(proof: Proof) -> None:
    both, metric, grams = kron(V1, V2), kron(Delta1, Delta2), (V1.T @ V1, V2.T @ V2)
    proof.by(
        proof.have(And(*map(is_symmetric, grams))),
        signs_multiply.at(A_1=grams[0], A_2=grams[1]),
        signs_multiply.at(A_1=Delta1, A_2=Delta2),
        mixed_product(kron(V1.T, V2.T), both),
        at("kronecker_transpose", M=V1, N=V2),
        *(at("rank_gram", M=metadegrees) for metadegrees in (V1, V2, both)),
        *(at("full_rank", M=each_metric) for each_metric in (Delta1, Delta2, metric)),
    )


def excess(model: Term) -> Term:
    return 2 * signature(model) - rank(model)


@lemma(
    SYMMETRIC
    >> And(
        is_symmetric(PRODUCT),
        Eq(rank(PRODUCT), rank(A1) * rank(A2)),
        Eq(excess(PRODUCT), excess(A1) * excess(A2)),
    )
)
def excess_multiplies(proof: Proof) -> None:
    proof.by(proof.apply(signs_multiply.at()))
