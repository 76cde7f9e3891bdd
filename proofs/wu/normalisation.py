"""Section II: each step of either metric is homogeneous, so normalising never changes a ratio."""

from collections.abc import Callable
from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Exists,
    Lambda,
    MinimumWhere,
    Proof,
    Sum,
    Term,
    Values,
    at,
    between,
    real,
    sequence,
    sum_bounds_term,
    sum_scaled,
)

from .notation import N, alpha, any_matrix, any_width, each, i, j, k

F, Q, c = sequence("F"), sequence("Q"), real("c")


def fitness(scale: Callable[[Term], Term]) -> Term:
    return Sum(any_matrix(i, alpha) * scale(Q(alpha)), (alpha, 1, any_width))


def resistance(scale: Callable[[Term], Term]) -> Term:
    return Sum(any_matrix(j, alpha) * (1 / scale(F(j))), (j, 1, N))


exported = Lambda(j, Eq(any_matrix(j, alpha), 1))


def least(scale: Callable[[Term], Term]) -> Term:
    return MinimumWhere(scale(F(j)), (j, 1, N), exported(j))


def scaled(score: Term) -> Term:
    return c * score


def unscaled(score: Term) -> Term:
    return score


def random_matrix(random: Random) -> Values:
    rows = [[random.randint(0, 1) for _ in range(4)] for _ in range(3)]
    return {N: 3, any_width: 4, any_matrix: rows, alpha: random.randint(1, 4)}


has_exporter = Exists(j, exported(j), where=between(1, j, N))
homogeneous = Claim(
    "wu.normalisation",
    And(
        Eq(fitness(scaled), c * fitness(unscaled)),
        Eq(1 / resistance(scaled), c * (1 / resistance(unscaled))),
        Eq(least(scaled), c * least(unscaled)),
    ),
    given=[c > 0, each(j, 1, N, And(F(j) > 0, any_matrix(j, alpha) >= 0)), has_exporter],
    says="Scaling the scores scales the next ones alike, in Eq. 1 and in Eq. 3, on any matrix.",
    cross_check=random_matrix,
)


@homogeneous.proved_by
def _(proof: Proof) -> None:
    proof.obtain(k, proof.apply(at("minimum_where_exists", f=F, P=exported, a=1, b=N)))
    for scale in (scaled, unscaled):
        scores = Lambda(j, scale(F(j)))
        proof.use(proof.apply(at("minimum_where_attained", f=scores, P=exported, a=1, b=N)))
    row, column = fitness(unscaled).args[0], resistance(unscaled).args[0]
    proof.use(proof.apply(sum_scaled.at(f=fitness(scaled).args[0], g=row, a=1, b=any_width)))
    proof.use(proof.apply(sum_scaled.at(f=resistance(scaled).args[0], g=column, c=1 / c, a=1, b=N)))
    proof.use(
        proof.have(
            resistance(unscaled) > 0, proof.apply(sum_bounds_term.at(f=column, a=1, b=N, s=k))
        )
    )
