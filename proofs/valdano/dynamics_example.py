"""A solution of Eq. 5 that can be written down, which shows that the hypotheses can be met."""

from typing import Any

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    ForAll,
    Lambda,
    Proof,
    TendsTo,
    Term,
    as_term,
    defined,
    exp,
    lemma,
    matrix,
    same_tail,
    substitute,
    sum_constant,
)
from nestsym.claims.dynamics_api import at_point, is_entire, matrix_slope
from nestsym.claims.matrix_api import Identity, definition, has_shape

from .dynamics_algebra import linear_series, projection
from .dynamics_experiments import trajectory
from .dynamics_notation import (
    SETTING,
    SOLVES_NOW,
    SOLVES_SO_FAR,
    STARTS_EVENLY,
    X,
    c,
    coefficient,
    d,
    epsilon,
    holomorphic,
    s,
    t,
)
from .notation import MODEL, A, Delta, V, j, n, r
from .steps import knowing, learn, named

X_0 = matrix("X_0")
FREE_GROWTH = {X: Lambda(s, exp(c * s) * X_0), coefficient: Lambda(j, 0), d: as_term(0)}
ASSUMED = And(*(And(defined(h), h) for h in (*SETTING, SOLVES_NOW, *SOLVES_SO_FAR)))
_NO_SERIES = {"f": FREE_GROWTH[coefficient]}


@lemma(substitute(And(defined(holomorphic), holomorphic), FREE_GROWTH))
def zero_is_entire(proof: Proof) -> None:
    with proof.show(is_entire(FREE_GROWTH[coefficient])) as everywhere:
        last, total = everywhere.goal.args[0].args
        with everywhere.show(ForAll(last, Eq(total, 0), where=last >= 0)) as zeros:
            zeros.apply(sum_constant.at(f=total.args[0], a=0, b=last, c=0))
        same_tail(everywhere, TendsTo(total, last, 0), 0, zeros)
    proof.by(definition(holomorphic))


@lemma(And(MODEL, has_shape(X_0, n, n), t >= 0) >> substitute(ASSUMED, FREE_GROWTH))
def free_growth(proof: Proof) -> None:
    """With d = 0 and f = 0, Eq. 5 has a solution that can be written down."""
    learn(proof, projection, zero_is_entire)
    solves = substitute(SOLVES_NOW, FREE_GROWTH)
    with proof.show(ForAll(s, substitute(And(defined(solves), solves), {t: s}))) as always:
        state = FREE_GROWTH[X](s)
        series = always.apply(linear_series.at(Z=A @ state, **_NO_SERIES))
        always.use(series)
        matrix_slope(always, state, s, substitute(solves.args[2], {t: s}), series)
    proof.by(always)


EXAMPLE_MODEL = {n: 2, r: 1, V: [[1], [0]], Delta: [[1]]}
GROWTH = 2
EXAMPLE = {**EXAMPLE_MODEL, c: GROWTH, d: 0, t: 1, epsilon: 1, coefficient: Lambda(j, 0)}
EXAMPLE[X] = Lambda(s, exp(GROWTH * s) * Identity(2))


@lemma(at_point(And(ASSUMED, defined(STARTS_EVENLY), STARTS_EVENLY), EXAMPLE))
def example_solves(proof: Proof) -> None:
    grows_freely(proof, Identity(2))
    proof.use(proof.have(at_point(STARTS_EVENLY, EXAMPLE)))


def grows_freely(proof: Proof, start: Term) -> None:
    learn(proof, free_growth.at(X_0=start, c=GROWTH, t=1, **named(EXAMPLE_MODEL)))


def dynamical(name: str, statement: Term, *given: Term, **rest: Any) -> Claim:
    """A claim about a solution of Eq. 5."""
    rest = {"cross_check": trajectory, "example": EXAMPLE, **rest}
    return Claim(
        f"valdano.{name}",
        statement,
        given=[SETTING, given],
        example_proof=knowing(example_solves),
        **rest,
    )
