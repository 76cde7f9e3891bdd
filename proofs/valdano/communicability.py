"""Section 6: the communicability C = exp(A) is 1 + VΨVᵀ, and Ψ is in the class of Δ."""

from functools import reduce
from itertools import pairwise
from operator import add
from random import Random
from typing import Any

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Ne,
    Proof,
    Term,
    Values,
    at,
    define,
    factorial,
    lemma,
)
from nestsym.claims.matrix_api import (
    POWER_SERIES,
    Identity,
    PowerSeries,
    congruence_keeps_class,
    converges,
    definition,
    det,
    expm,
    exponential_keeps_signs,
    inverse,
    is_symmetric,
    rank,
    series_pushed_through,
    shifted,
    signature,
)
from nestsym.lowrank.formulas import network

from .experiments import random_model, sum_entire_series
from .matrix_functions import EXPONENTIAL, exponential_is_its_series, m, reduced_series_converges
from .notation import (
    MODEL,
    STANDING,
    A,
    B,
    Delta,
    J,
    Psi,
    V,
    gram_invertible,
    n,
    network_symmetric,
    r,
    reduced_invertible,
    xi_inverse,
)
from .spectrum import same_signature, swapped_factors
from .steps import named

C = define("C", expm(A))()

_TAIL = PowerSeries(1 / factorial(m + 1), m, B)
_QUOTIENT = inverse(B) @ (expm(B) - Identity(r))


@lemma(
    MODEL
    >> And(
        converges(shifted(EXPONENTIAL), B),
        Eq(expm(A), Identity(n) + V @ Delta @ _TAIL @ V.T),
        Eq(_TAIL, _QUOTIENT),
    )
)
def exponential_reduces(proof: Proof) -> None:
    large, small = (proof.apply(exponential_is_its_series.at(M=matrix)) for matrix in (A, B))
    first = proof.have(Eq(1 / factorial(0), 1))
    proof.use(proof.apply(reduced_series_converges.at(f=EXPONENTIAL), large))
    pushed = proof.apply(
        series_pushed_through.at(f=EXPONENTIAL, X=V @ Delta, Y=V.T, M=A, N=B), swapped_factors.at()
    )
    split = proof.apply(series_pushed_through.at(f=EXPONENTIAL, X=B, Y=Identity(r), M=B, N=B))
    plain = proof.have(Eq(1 * Identity(n), Identity(n)))
    proof.have(Eq(expm(A), Identity(n) + V @ Delta @ _TAIL @ V.T), large, pushed, first, plain)
    grown = proof.have(Eq(expm(B), 1 * Identity(r) + B @ _TAIL @ Identity(r)), small, split, first)
    proof.have(Eq(_TAIL, _QUOTIENT), grown, reduced_invertible.at())


def _summed_by_sympy() -> Term:
    """SymPy sums the series in B as one in a number b; functions of B commute."""
    import sympy

    b, degree = sympy.Symbol("b", nonzero=True), sympy.Symbol("m", integer=True)
    tail = sympy.summation(b ** (degree - 1) / sympy.factorial(degree), (degree, 1, sympy.oo))
    above, below = sympy.fraction(sympy.together(tail))

    def at_reduced(function: Any) -> Term:
        meaning = {1: Identity(r), b: B, sympy.exp(b): expm(B)}
        parts = function.as_coefficients_dict().items()
        return reduce(add, (meaning[x] if c == 1 else int(c) * meaning[x] for x, c in parts))

    metric = Delta @ inverse(at_reduced(below)) @ at_reduced(above)
    return Identity(n) + V @ metric @ V.T


def model_and_summation(random: Random) -> Values:
    return {**random_model(random, most_nodes=3), POWER_SERIES: sum_entire_series}


_CHAIN = (
    C,
    PowerSeries(1 / factorial(m), m, network(V, Delta)),
    Identity(n) + V @ Delta @ _TAIL @ V.T,
    Identity(n) + V @ Delta @ inverse(B) @ (expm(B) - Identity(r)) @ V.T,
    Identity(n) + network(V, Psi),
)

eq23 = Claim(
    "valdano.23",
    And(*(Eq(*link) for link in pairwise(_CHAIN))),
    given=STANDING,
    says="The communicability is the identity plus the model with metadegrees V and metric Ψ.",
    cross_check=model_and_summation,
    derivation=_summed_by_sympy,
    comparison=By(definition(Psi)),
)


@lemma(MODEL >> Eq(expm(A), _CHAIN[-1]))
def communicability(proof: Proof) -> None:
    proof.by(proof.apply(exponential_reduces.at()), definition(Psi))


@eq23.proved_by
def _(proof: Proof) -> None:
    proof.use(reduced_invertible.at(), "factorial_positive")
    series = proof.apply(exponential_is_its_series.at(M=network(V, Delta)))
    reduces = proof.apply(exponential_reduces.at())
    proof.use(proof.have(Eq(_CHAIN[2], _CHAIN[3]), reduces))
    proof.by(series, reduces, definition(C), definition(A), communicability.at())


@lemma(
    MODEL
    >> And(
        is_symmetric(Psi),
        Eq(rank(Psi), r),
        Eq(signature(Psi), signature(Delta)),
        Eq(rank(network(V, Psi)), r),
        Eq(rank(C), n),
    )
)
def class_of_psi(proof: Proof) -> None:
    growth = expm(A) - Identity(n)
    network_is = proof.have(Eq(growth, network(V, Psi)), communicability.at())
    back = network(xi_inverse.T, network(V, Psi))
    recovered = proof.have(
        Eq(Psi, back), gram_invertible.at(), definition(xi_inverse), definition(J)
    )
    signs = proof.apply(exponential_keeps_signs.at(M=A), network_symmetric.at())
    inner = proof.have(is_symmetric(network(V, Psi)), signs, network_is)
    outer = proof.have(Eq(back.T, network(xi_inverse.T, network(V, Psi).T)))
    proof.by(
        network_is,
        recovered,
        signs,
        inner,
        outer,
        congruence_keeps_class.at(M=V, N=Psi),
        network_symmetric.at(),
        same_signature.at(),
        definition(C),
    )


Claim(
    "valdano.communicability-rank",
    And(is_symmetric(Psi), Ne(det(Psi), 0), Eq(rank(network(V, Psi)), r), Eq(rank(C), n)),
    given=STANDING,
    says="Ψ is symmetric and nonsingular, so VΨVᵀ is a model of rank r, while C has full rank.",
    proof=By(class_of_psi.at(), reduced_invertible.at(), at("full_rank", M=Psi)),
    cross_check=random_model,
)

_MIXED_SIGNS = {n: 2, r: 2, V: [[2, 1], [1, 0]], Delta: [[1, 0], [0, -1]]}

changes_class = Claim(
    "valdano.communicability-signature",
    Ne(signature(Psi), signature(Delta)),
    given=[STANDING, Ne(B @ Delta, Delta @ B)],
    says="Where B and Δ do not commute, the communicability is said to be able to change class, "
    "and in general to do so: p′ ≠ p.",
    counterexample=_MIXED_SIGNS,
)

keeps_class = Claim(
    "valdano.communicability-signature.corrected",
    Eq(signature(Psi), signature(Delta)),
    given=STANDING,
    corrects=changes_class,
    says="Ψ has the signature of Δ in every model: the communicability never changes class.",
    proof=By(class_of_psi.at(), reduced_invertible.at()),
    cross_check=random_model,
)


@changes_class.refuted_by
def _(proof: Proof) -> None:
    proof.apply(keeps_class.at(**named(_MIXED_SIGNS)))
