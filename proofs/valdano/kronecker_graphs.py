"""Section 5, Kronecker graphs: the rank and signature of a tensor power."""

from collections.abc import Callable
from random import Random
from typing import Any

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Defines,
    Eq,
    Proof,
    Term,
    Values,
    at,
    define,
    from_model,
    lemma,
    log,
    matrix,
    recurrence,
)
from nestsym.claims.matrix_api import (
    cols,
    definition,
    has_shape,
    is_symmetric,
    kron,
    matrix_map,
    product_of_congruences,
    rank,
    rows,
    signature,
)
from nestsym.lowrank.formulas import network, product_signature

from .experiments import PRODUCTS_BY_MPMATH, random_model, random_symmetric
from .notation import STANDING, A, Delta, V
from .products import excess, excess_multiplies, tau

base = matrix("A_hat", r"\hat{A}")
_power = matrix_map("tensor_power", r"#2^{[#1]}")
(power,) = recurrence(
    Eq(_power(tau + 1, base), kron(_power(tau, base), base)), Eq(_power(1, base), base)
)
graph = power(tau, base)

Defines("valdano.20", [power], says="A Kronecker graph is the τ-th tensor power of its base.")

n, n_hat = define("n", rows(graph))(), define("n_hat", rows(base), latex=r"\hat{n}")()
r, r_hat = define("r", rank(graph))(), define("r_hat", rank(base), latex=r"\hat{r}")()
p, p_hat = define("p", signature(graph))(), define("p_hat", signature(base), latex=r"\hat{p}")()
BASE = And(is_symmetric(base), tau >= 1)
# Each of these counts multiplies in a product; beside it is its value for the base.
_GROWTHS: dict[Callable[[Term], Term], Term] = {rows: n_hat, rank: r_hat, excess: 2 * p_hat - r_hat}
_POWERS = (Eq(count(graph), growth**tau) for count, growth in _GROWTHS.items())


@lemma(BASE >> And(is_symmetric(graph), *_POWERS))
def class_of_power(proof: Proof) -> None:
    named = And(*(Eq(count(base), growth) for count, growth in _GROWTHS.items()))
    proof.use(proof.have(named, *map(definition, (n_hat, r_hat, p_hat))))
    with proof.induction(tau, 1) as powers:
        powers.base.by(power)
        step = powers.step
        step.have(Eq(power(tau + 1, base), kron(graph, base)), power)
        step.by(excess_multiplies.at(A_1=graph, A_2=base))
        for count, growth in _GROWTHS.items():
            both = count(graph) * count(base)
            known = step.have(Eq(both, growth**tau * growth), powers.hypothesis)
            step.have(Eq(both, growth ** (tau + 1)), known, at("power_step", x=growth, n=tau))


def small_power(random: Random) -> Values:
    size, times = random.choice(((3, 1), (2, 2), (2, 2), (3, 2), (2, 3)))
    entries = random_symmetric(random, size)
    if random.random() < 0.3:
        # A node that repeats another makes the rank less than the size.
        entries = [
            [entries[a % (size - 1)][b % (size - 1)] for b in range(size)] for a in range(size)
        ]
    return {tau: times, base: entries, **PRODUCTS_BY_MPMATH}


eq21 = Claim(
    "valdano.21",
    And(Eq(r, r_hat**tau), Eq(r_hat**tau, n ** (log(r_hat) / log(n_hat)))),
    given=[BASE, r_hat >= 1, n_hat >= 2],
    says="The rank of a Kronecker graph is a power of its number of nodes.",
    cross_check=small_power,
)


@eq21.proved_by
def _(proof: Proof) -> None:
    exponent = log(r_hat) / log(n_hat)
    counted = proof.have(
        And(Eq(n, n_hat**tau), Eq(r, r_hat**tau)), class_of_power.at(), definition(n), definition(r)
    )
    proof.use(counted, proof.have(n > 0, counted, at("power_positive", x=n_hat, y=tau)))
    proof.use(
        proof.have(log(n_hat) > 0, at("log_increasing", x=1, y=n_hat), at("log_product", x=1, y=1))
    )
    logarithm = proof.have(Eq(log(n), tau * log(n_hat)), at("log_power", x=n_hat, y=tau))
    proof.by(
        proof.have(Eq(exponent * log(n), tau * log(r_hat)), logarithm),
        at("real_power", x=n, y=exponent),
        at("real_power", x=r_hat, y=tau),
    )


def _solve_recurrence(p: Any, r: Any, tau: Any) -> Any:
    """Each factor takes the counts (p, q) to (p p̂ + q q̂, p q̂ + q p̂), from (1, 0)."""
    import sympy

    vectors, values = sympy.Matrix([[p, r - p], [r - p, p]]).diagonalize()
    powers = sympy.diag(*(value**tau for value in values.diagonal()))
    return (vectors * powers * vectors.inv())[0, 0]


Claim(
    "valdano.22",
    Eq(p, product_signature(r_hat**tau, (2 * p_hat - r_hat) ** tau)),
    given=[BASE],
    says="The signature of a Kronecker graph, for every power τ.",
    proof=By(class_of_power.at(), definition(p)),
    derivation=from_model(_solve_recurrence, p=p_hat, r=r_hat, tau=tau),
    cross_check=small_power,
)

_V, _Delta = power(tau, V), power(tau, Delta)

powers_of_metadegrees = Claim(
    "valdano.kronecker-metadegrees",
    Eq(power(tau, A), network(_V, _Delta)),
    given=[STANDING, tau >= 1],
    says="The metadegrees and the metric of a Kronecker graph are the powers of those of its base.",
    cross_check=lambda random: {**random_model(random, most_nodes=3), tau: random.randint(1, 2)},
)


@powers_of_metadegrees.proved_by
def _(proof: Proof) -> None:
    fitting = And(has_shape(_Delta, cols(_V), cols(_V)), powers_of_metadegrees.statement)
    with proof.induction(tau, 1, of=fitting) as powers:
        powers.by(power, definition(A))
        powers.step.by(product_of_congruences.at(K=_V, L=V, M=_Delta, N=Delta))
