"""Section 5 and Appendix E: the rank and signature of a product of any number of models."""

from random import Random
from typing import Any

from nestsym.claims.api import (
    MATRIX,
    PRODUCTS,
    And,
    Claim,
    Defines,
    Eq,
    Product,
    Proof,
    Script,
    Term,
    Values,
    at,
    define,
    from_model,
    lemma,
    product_congruent,
    recurrence,
    sequence,
)
from nestsym.claims.matrix_api import definition, is_symmetric, kron, rank, signature
from nestsym.lowrank.formulas import product_signature

from .experiments import PRODUCTS_BY_MPMATH, random_symmetric
from .notation import each, j
from .products import excess, excess_multiplies, negatives, tau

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
_COUNTS = (r_of, p_of, q_of, definition(r_all), definition(p_all), definition(q_all))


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
    return {tau: len(sizes), factor: factors, **PRODUCTS_BY_MPMATH}


def _by_factors(*alike: tuple[Term, Term]) -> Script:
    """From `class_of_product`, where each pair of products agrees factor by factor."""

    def script(proof: Proof) -> None:
        for first, second in alike:
            same = product_congruent.at(f=first.args[0], g=second.args[0], a=1, b=tau)
            proof.use(proof.apply(same, q_of, r_of, p_of))
        proof.use(proof.apply(class_of_product.at()))
        proof.by(*_COUNTS)

    return script


Claim(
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


Claim(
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
