"""Beyond the paper: any power series of A reduces to one of B, and so does the resolvent."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

import mpmath

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Lambda,
    Ne,
    Proof,
    Term,
    Values,
    as_term,
    at,
    factorial,
    integer,
    lemma,
    matrix,
    real,
    sequence,
    substitute,
)
from nestsym.claims.matrix_api import (
    MATRIX_TENDS_TO,
    POWER_SERIES,
    Identity,
    Matrix,
    PowerSeries,
    condition_of,
    converges,
    definition,
    det,
    expm,
    inverse,
    inverse_unique,
    is_square,
    limit_of_sandwich,
    partial_sums,
    polynomial_pushed_through,
    series_pushed_through,
    series_sums_to,
    shifted,
)

from .experiments import random_model, sum_entire_series
from .notation import MODEL, STANDING, A, B, Delta, J, V, gram_invertible, n, r
from .spectrum import swapped_factors

f, m, z = sequence("f"), integer("m"), real("z")
_FACTORS = {"X": V @ Delta, "Y": V.T, "M": A, "N": B}


def _nears(sequence_at: Callable[[int], Any], limit: Any) -> bool:
    """This only picks the instances: it confirms the hypothesis that the series converges."""
    # The coefficients fall as 1/(2m)!, so thirty terms leave far less than this.
    return bool(mpmath.mnorm(sequence_at(30) - limit, 1) < 1e-20)


def model_and_series(random: Random) -> Values:
    rate = as_term(Fraction(random.choice((-2, -1, 1, 3)), 3))
    return {
        **random_model(random, most_nodes=3),
        f: Lambda(m, (m + random.randint(1, 3)) * rate**m / factorial(2 * m)),
        POWER_SERIES: sum_entire_series,
        MATRIX_TENDS_TO: _nears,
    }


@lemma(And(MODEL, converges(f, A)) >> converges(shifted(f), B))
def reduced_series_converges(proof: Proof) -> None:
    proof.use(proof.apply(gram_invertible.at()), proof.apply(swapped_factors.at()))
    left, right = inverse(Delta) @ inverse(J) @ V.T, V @ inverse(J)
    constant = -f(0) * (left @ right)
    sequences = {"F": partial_sums(f, A), "G": partial_sums(shifted(f), B)}
    limit = limit_of_sandwich.at(
        **sequences, L=POWER_SERIES(f, A), C=constant, X=left, Y=right, s=-1
    )
    with proof.show(condition_of(limit)) as termwise:
        (k,) = termwise.fixed
        pushed = termwise.apply(polynomial_pushed_through.at(**_FACTORS, k=k - 1))
        termwise.by(pushed, definition(J), at("inverse_cancels", M=Delta))
    tends = proof.apply(limit, termwise)
    proof.by(series_sums_to.at(f=shifted(f), M=B, L=tends.formula.args[1]))


matrix_function = Claim(
    "valdano.matrix-function",
    Eq(PowerSeries(f(m), m, A), f(0) * Identity(n) + V @ Delta @ PowerSeries(f(m + 1), m, B) @ V.T),
    given=[STANDING, converges(f, A)],
    says="Any power series f that converges at A reduces to the series (f(z) - f(0))/z at B.",
    example={n: 1, r: 1, V: [[1]], Delta: [[1]], f: Lambda(m, 1 / factorial(m))},
    cross_check=model_and_series,
)


@matrix_function.proved_by
def _(proof: Proof) -> None:
    proof.use(proof.apply(reduced_series_converges.at()))
    proof.by(series_pushed_through.at(**_FACTORS), swapped_factors.at())


EXPONENTIAL = Lambda(m, 1 / factorial(m))
M = matrix("M")


@lemma(is_square(M) >> And(converges(EXPONENTIAL, M), Eq(POWER_SERIES(EXPONENTIAL, M), expm(M))))
def exponential_is_its_series(proof: Proof) -> None:
    proof.by(at("exponential_series"), series_sums_to.at(f=EXPONENTIAL, L=expm(M)))


def _exponential_converges(proof: Proof) -> None:
    one = Matrix([[1]])
    proof.use("factorial_positive")
    proof.by(exponential_is_its_series.at(M=substitute(A, {V: one, Delta: one})))


matrix_function.example_proof = _exponential_converges

_SMALL = Identity(r) - z * B
_REDUCED_RESOLVENT = Identity(n) + z * (V @ Delta @ inverse(_SMALL) @ V.T)

resolvent = Claim(
    "valdano.resolvent",
    Eq(inverse(Identity(n) - z * A), _REDUCED_RESOLVENT),
    given=[STANDING, Ne(det(_SMALL), 0)],
    says="The resolvent of A reduces to that of B, whether or not its series converges.",
    cross_check=lambda random: {**random_model(random), inverse: mpmath.inverse},
)


@resolvent.proved_by
def _(proof: Proof) -> None:
    def around(middle: Term) -> Term:
        return Identity(n) + z * (V @ Delta @ (middle - Identity(r)) @ V.T)

    product = _REDUCED_RESOLVENT @ (Identity(n) - z * A)
    proof.by(
        proof.have(
            Eq(product, around(inverse(_SMALL) @ _SMALL)),
            definition(A),
            definition(B),
            definition(J),
        ),
        proof.have(Eq(around(Identity(r)), Identity(n))),
        at("inverse_cancels", M=_SMALL),
        inverse_unique.at(M=Identity(n) - z * A, N=_REDUCED_RESOLVENT),
    )
