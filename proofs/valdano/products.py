"""Section 5 and Appendix E: the spectrum, rank and signature of a product of models."""

from random import Random
from typing import Any

from nestsym.claims.api import (
    MATRIX,
    PRODUCTS,
    And,
    By,
    Claim,
    Defines,
    Eq,
    If,
    Ne,
    Product,
    Proof,
    Script,
    Step,
    Sum,
    Term,
    TermLike,
    Values,
    at,
    define,
    from_model,
    integers,
    lemma,
    matrices,
    product_congruent,
    real,
    recurrence,
    sequence,
    substitute,
)
from nestsym.claims.matrix_api import (
    Matrix,
    condition_of,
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
from nestsym.lowrank.formulas import network, product_signature

from .experiments import BY_MPMATH, random_model, random_symmetric
from .notation import Delta, V, each, i, is_model, j, n, r

tau, k = integers("tau k")
x = real("x", r"\Lambda")
A1, A2, V1, V2, Delta1, Delta2 = matrices("A_1 A_2 V_1 V_2 Delta_1 Delta_2")
n1, n2, r1, r2 = integers("n_1 n_2 r_1 r_2")
TWO_MODELS = [*is_model(V1, Delta1, n1, r1), *is_model(V2, Delta2, n2, r2)]
SYMMETRIC = And(is_symmetric(A1), is_symmetric(A2))
PRODUCT = kron(A1, A2)


def two_models(random: Random) -> Values:
    values = dict(BY_MPMATH)
    for names in ((A1, V1, Delta1, n1, r1), (A2, V2, Delta2, n2, r2)):
        model = random_model(random, most_nodes=3)
        full = network(Matrix(model[V]), Matrix(model[Delta]))
        values |= zip(names, (full, model[V], model[Delta], model[n], model[r]), strict=True)
    return {**values, x: eigenvalue(values[A1], 1) * eigenvalue(values[A2], values[n2])}


_OF_NETWORKS = kron(network(V1, Delta1), network(V2, Delta2))

eq11 = Claim(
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


def _by_sign(value: Term, if_positive: TermLike, if_negative: TermLike) -> list[tuple[Term, Term]]:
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
_NAMES = [term.op for term in (_r, _p, _r1, _p1, _r2, _p2)]


def _collect_rank(r1: Any, p1: Any, r2: Any, p2: Any) -> Any:
    return r1 * r2 * ((p1 * p2 + (r1 - p1) * (r2 - p2)) / (r1 * r2)).expand()


eq12 = Claim(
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


# Any number of factors.
factor = sequence("A", of=MATRIX)
_so_far = sequence("product", r"(A_1 \otimes \cdots \otimes A_{#1})", of=MATRIX)
(product,) = recurrence(
    Eq(_so_far(tau + 1), kron(_so_far(tau), factor(tau + 1))), Eq(_so_far(1), factor(1))
)
FACTORS = And(tau >= 1, each(j, tau, is_symmetric(factor(j))))

r_of, p_of, q_of = (
    define(name, count(factor(j)), [j])
    for name, count in (("r", rank), ("p", signature), ("q", negatives))
)
r_all, p_all, q_all = (
    define(name, count(product(tau)))()
    for name, count in (("r", rank), ("p", signature), ("q", negatives))
)
_COUNTS = (r_of, p_of, q_of, r_all.op, p_all.op, q_all.op)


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


def _over_factors(body: Term) -> Term:
    return Product(body, (j, 1, tau))


_RANKS, _EXCESSES = _over_factors(r_of(j)), _over_factors(2 * p_of(j) - r_of(j))
_CLASS = And(
    is_symmetric(product(tau)), Eq(rank(product(tau)), _RANKS), Eq(excess(product(tau)), _EXCESSES)
)


@lemma(FACTORS >> _CLASS)
def class_of_product(proof: Proof) -> None:
    with proof.induction(tau, 1) as factors:
        factors.base.by(product, r_of, p_of, *PRODUCTS, factors.base.have(is_symmetric(factor(1))))
        step = factors.step
        earlier = step.apply(factors.hypothesis)
        last = step.have(is_symmetric(factor(tau + 1)))
        step.have(Eq(product(tau + 1), kron(product(tau), factor(tau + 1))), product)
        step.by(
            earlier,
            last,
            excess_multiplies.at(A_1=product(tau), A_2=factor(tau + 1)),
            *(at("product_step", f=whole.args[0], a=1, b=tau + 1) for whole in (_RANKS, _EXCESSES)),
            at(r_of, j=tau + 1),
            at(p_of, j=tau + 1),
        )


def several_factors(random: Random) -> Values:
    sizes = random.choice(((3,), (2, 2), (3, 2), (2, 1, 3), (2, 2, 2)))
    factors = [random_symmetric(random, size) for size in sizes]
    return {tau: len(sizes), factor: factors, **BY_MPMATH}


def _by_factors(*alike: tuple[Term, Term]) -> Script:
    """From `class_of_product`, where each pair of products agrees factor by factor."""

    def script(proof: Proof) -> None:
        for first, second in alike:
            same = product_congruent.at(f=first.args[0], g=second.args[0], a=1, b=tau)
            proof.use(proof.apply(same, q_of, r_of, p_of))
        proof.use(proof.apply(class_of_product.at()))
        proof.by(*_COUNTS)

    return script


eq14 = Claim(
    "valdano.14",
    Eq(r_all, _RANKS),
    given=[FACTORS],
    says="The rank of a product of any number of models is the product of their ranks.",
    proof=_by_factors(),
    cross_check=several_factors,
)


def _combine(r: Any, excesses: Any) -> Any:
    import sympy

    p, q = sympy.symbols("p q")
    return sympy.solve([p + q - r, p - q - excesses], [p, q])[p]


eq15 = Claim(
    "valdano.15",
    Eq(p_all, product_signature(r_all, _EXCESSES)),
    given=[FACTORS],
    says="The signature of a product of any number of models.",
    misprint="The index i under the product should be j.",
    proof=_by_factors(),
    derivation=from_model(_combine, r=r_all, excesses=_EXCESSES),
    cross_check=several_factors,
)

_SUMS, _DIFFERENCES = _over_factors(p_of(j) + q_of(j)), _over_factors(p_of(j) - q_of(j))

Claim(
    "valdano.66",
    And(Eq(r_all, p_all + q_all), Eq(p_all + q_all, _RANKS), Eq(_RANKS, _SUMS)),
    given=[FACTORS],
    says="The numbers p + q of nonzero eigenvalues multiply.",
    proof=_by_factors((_RANKS, _SUMS)),
    cross_check=several_factors,
)

Defines("valdano.67", [_DIFFERENCES], says="The product of the factors' differences p - q.")

Claim(
    "valdano.68",
    Eq(_DIFFERENCES, p_all - q_all),
    given=[FACTORS],
    says="The differences p - q between positive and negative eigenvalues multiply.",
    proof=_by_factors((_EXCESSES, _DIFFERENCES)),
    cross_check=several_factors,
)
