"""Appendix B: the Euclidean model of rank 2, and the expected degree of a node's neighbours."""

from functools import partial

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Derivative,
    Eq,
    Ne,
    Proof,
    Sum,
    at,
    between,
    define,
    defined,
    from_model,
    function,
    lemma,
    real,
    substitute,
)
from nestsym.claims.matrix_api import body, definition
from nestsym.lowrank.formulas import degree_correlated_link

from .model_derivations import neighbour_degree_coefficient
from .moments import average, name_the_pair, not_proportional, one, other, place, total
from .named_models import A_correlated as A
from .named_models import a_any, b_any, mean_u, mean_v, u, v
from .named_models import degree as k
from .named_models import neighbour_degree as k_nn
from .node_experiments import correlated_degrees
from .notation import each, i, j, mean, n, vector
from .steps import finish, knowing, learn, meaning, nonzero
from .vector_pairs import as_mixture

mean_k, mean_kk = mean("mean_k", k(i), "k"), mean("mean_k2", k(i) ** 2, "k^2")
mean_uk, mean_vk = mean("mean_uk", u(i) * k(i), "uk"), mean("mean_vk", v(i) * k(i), "vk")
U, K = vector("u", u(i)), vector("k", k(i))
NODE = between(1, i, n)
ROOT_IS_REAL = [n >= 1, mean_k - mean_u**2 > 0]
CONNECTED = each(i, n, k(i) > 0)

a = define("a", (mean_kk - mean_u * mean_uk) / (mean_k - mean_u**2))()
b = define("b", (-mean_u * mean_kk + mean_k * mean_uk) / (mean_k - mean_u**2))()

Defines("valdano.44", [definition(A)], says="The general Euclidean model of rank 2.")


@lemma(
    (n >= 1)
    >> And(
        defined(A),
        Eq(mean_k, mean_u**2 + mean_v**2),
        Eq(mean_kk, mean_u * mean_uk + mean_v * mean_vk),
    )
)
def degree_moments(proof: Proof) -> None:
    first = average(proof, k(i), [(mean_u, mean_u), (mean_v, mean_v)], k)
    second = average(proof, k(i) ** 2, [(mean_u, mean_uk), (mean_v, mean_vk)], k)
    proof.by(first, second, meaning(mean_k), meaning(mean_kk))


@lemma(
    And(NODE, between(1, j, n)) >> Eq(A[i, j], degree_correlated_link(u(i), u(j), v(i), v(j), n))
)
def link(proof: Proof) -> None:
    proof.by(meaning(A), at("entry_table", f=body(A).args[0], m=n))


@lemma(
    between(1, place, n)
    >> And(
        Eq(total(A[place, i]), k(place)),
        Eq(total(A[place, i] * k(i)), u(place) * mean_uk + v(place) * mean_vk),
    )
)
def row_sums(proof: Proof) -> None:
    plain = average(proof, A[place, i], [(u(place) / n, mean_u), (v(place) / n, mean_v)], link)
    weighted = average(
        proof, A[place, i] * k(i), [(u(place) / n, mean_uk), (v(place) / n, mean_vk)], link
    )
    proof.by(plain, weighted, at(k, i=place))


Claim(
    "valdano.degree-vector",
    Eq(Sum(A[i, j], (j, 1, n)), body(k(i))),
    given=[NODE],
    says="The degree vector k of the model of Eq. 44 is ⟨u⟩u + ⟨v⟩v.",
    proof=knowing(degree_moments, row_sums.at(l=i), at(k)),
    cross_check=correlated_degrees,
)

_OUTER_PRODUCTS = mean_k * (U @ U.T) + K @ K.T - mean_u * (U @ K.T + K @ U.T)

eq45 = Claim(
    "valdano.45",
    Eq(A, 1 / n * (1 / (mean_k - mean_u**2)) * _OUTER_PRODUCTS),
    given=ROOT_IS_REAL,
    says="The same model, with the degree vector as one of its metadegrees.",
    misprint="In the text before it, v = (k = ⟨u⟩u)/… stands for v = (k - ⟨u⟩u)/….",
    cross_check=correlated_degrees,
)


@eq45.proved_by
def _(proof: Proof) -> None:
    learn(proof, degree_moments)
    scale = 1 / (n * (mean_k - mean_u**2))
    nonzero(proof, n * (mean_k - mean_u**2))
    as_mixture(proof, A, U, K, scale * mean_k, -scale * mean_u, scale, by=[k])
    finish(proof, proof.steps[-1])


@lemma(CONNECTED >> each(i, n, Eq(k_nn(i), (u(i) * mean_uk + v(i) * mean_vk) / k(i))))
def neighbours(proof: Proof) -> None:
    proof.by(k_nn, row_sums)


@lemma(And(n >= 1, CONNECTED) >> each(i, n, defined(k_nn(i))))
def neighbours_defined(proof: Proof) -> None:
    learn(proof, degree_moments)


_as_function = function("k_nn", latex="k^{(nn)}")
_degree = real("k")
Defines(
    "valdano.46",
    [
        define(
            "assortativity",
            total(substitute(Derivative(_as_function(_degree), _degree), {_degree: k(i)})) / n,
            latex=r"\mathcal{A}",
        ),
        k_nn,
    ],
    says="Assortativity is the mean slope of the neighbours' expected degree against the degree.",
    misprint="The sum for the neighbours' degree is printed without j = i, but Eqs. 48 and 49 "
    "are exact only with that term.",
)

eq47 = Claim(
    "valdano.47",
    Eq(k_nn(i), a * k(i) + b * u(i)),
    given=[ROOT_IS_REAL, CONNECTED, NODE],
    says="The neighbours' expected degree is said to be ak + bu.",
    counterexample={n: 2, u: [2, 0], v: [0, 4], i: 1},
)
corrected47 = Claim(
    "valdano.47.corrected",
    Eq(k_nn(i), a + b * u(i) / k(i)),
    given=[ROOT_IS_REAL, CONNECTED, NODE],
    corrects=eq47,
    says="That is the sum of the neighbours' degrees; their expected degree is 1/k of it.",
    cross_check=correlated_degrees,
)


@corrected47.proved_by
def _(proof: Proof) -> None:
    learn(proof, degree_moments, neighbours_defined.at(i=i), neighbours.at(i=i))
    proof.use(proof.have(k(i) > 0))
    proof.by(meaning(a), meaning(b), at(k))


_FITS = [
    *ROOT_IS_REAL,
    CONNECTED,
    not_proportional(u, v),
    each(i, n, Eq(k_nn(i), a_any + b_any * u(i) / k(i))),
]


@lemma(And(*_FITS) >> And(Eq(a_any, a), Eq(b_any, b)))
def coefficients_are_unique(proof: Proof) -> None:
    learn(proof, degree_moments)
    name_the_pair(proof, not_proportional(u, v))
    for node in (one, other):
        fitted = proof.have(And(k(node) > 0, Eq(k_nn(node), a_any + b_any * u(node) / k(node))))
        derived = proof.apply(corrected47.at(i=node), neighbours_defined)
        proof.use(proof.have(Eq((a_any - a) * k(node), (b - b_any) * u(node)), fitted, derived))
    apart = Eq(
        u(one) * k(other) - u(other) * k(one), mean_v * (u(one) * v(other) - u(other) * v(one))
    )
    proof.have(Ne(apart.args[0], 0), proof.have(apart, k))


for number, (coefficient, solved) in enumerate(((a_any, a), (b_any, b))):
    Claim(
        f"valdano.{48 + number}",
        Eq(coefficient, body(solved)),
        given=_FITS,
        says=f"The coefficient {coefficient.name} of the corrected Eq. 47; no other value fits.",
        proof=knowing(coefficients_are_unique, meaning(solved)),
        cross_check=correlated_degrees,
        derivation=from_model(
            partial(neighbour_degree_coefficient, number),
            u=mean_u,
            k=mean_k,
            uk=mean_uk,
            kk=mean_kk,
        ),
    )
