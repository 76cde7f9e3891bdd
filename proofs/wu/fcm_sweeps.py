"""Section III.3: what each sweep of Eq. 13 does to the scores, from any positive start."""

from nestsym.claims.api import (
    SUMS,
    And,
    By,
    Claim,
    Eq,
    If,
    Lambda,
    Lemma,
    Proof,
    Term,
    between,
    define,
    defined,
    lemma,
    sum_first,
    sum_positive,
)

from .experiments import iterate_fcm
from .notation import GROUPS, SCORE, delta, each, epsilon, f, i, j, m, n, q, start

x = define("x", f(n, i) / f(n, i + 1), [n, i], SCORE("x"))
# With y_m = 0, as in Eq. 55, Eq. 20 is a case of Eq. 19; x_0 is 0 of itself.
y = define("y", If(i < m, q(n, i) / q(n, i + 1), 0), [n, i], SCORE("y"))

SWEEPS = And(*GROUPS, each(j, 1, m, start(j) > 0))


def reciprocals(step: Term) -> Term:
    return Lambda(j, epsilon(j) / f(step, j))


def _all_positive(scores: Term) -> Term:
    return each(i, 1, m, And(defined(scores), scores > 0))


@lemma(And(SWEEPS, n >= 0, _all_positive(f(n, i))) >> _all_positive(q(n, i)))
def complexity_follows(proof: Proof) -> None:
    proof.use(proof.apply(sum_positive.at(f=reciprocals(n), a=i, b=m)))
    proof.by(q, q.is_defined)


@lemma(And(SWEEPS, n >= 0) >> And(_all_positive(f(n, i)), _all_positive(q(n, i))))
def scores_positive(proof: Proof) -> None:
    with proof.induction(n, of=_all_positive(f(n, i))) as steps:
        steps.base.by(f, f.is_defined)
        steps.step.use(steps.step.apply(complexity_follows))
        steps.step.apply(sum_positive.at(f=Lambda(j, delta(j) * q(n, j)), a=1, b=i))
        steps.step.by(f, f.is_defined)
    proof.use(proof.have(_all_positive(f(n, i)), steps.at(n=n)))
    proof.apply(complexity_follows)


Claim(
    "wu.fcm-positive",
    And(f(n, i) > 0, q(n, i) > 0),
    given=[SWEEPS, n >= 0, between(1, i, m)],
    says="Eq. 13 never divides by zero: every score is defined and positive.",
    proof=By(scores_positive.at()),
    cross_check=iterate_fcm,
)

fitness_gap = Lemma(
    "fitness_gap",
    (n >= 0)
    >> And(Eq(f(n + 1, 0), 0), (i >= 1) >> Eq(f(n + 1, i), f(n + 1, i - 1) + q(n, i) * delta(i))),
    By(f, *SUMS),
)


@lemma(And(SWEEPS, n >= 0, between(1, i, m)) >> Eq(q(n, i), f(n, i) * (1 - y(n, i)) / epsilon(i)))
def complexity_gap(proof: Proof) -> None:
    proof.use(scores_positive)
    terms = reciprocals(n)
    proof.use(proof.apply(sum_positive.at(f=terms, a=i, b=m)))
    with proof.show((i < m) >> proof.goal) as inner:
        inner.use(inner.apply(sum_positive.at(f=terms, a=i + 1, b=m)))
        inner.by(y, q, sum_first.at(f=terms, a=i, b=m))
    proof.have(Eq(i, m) >> proof.goal, y, q, sum_first.at(f=terms, a=i, b=m), "sum_empty")


@lemma(
    And(SWEEPS, n >= 0, between(1, i, m))
    >> Eq(q(n, i), f(n + 1, i) * (1 - x(n + 1, i - 1)) / delta(i))
)
def complexity_from_fitness(proof: Proof) -> None:
    proof.use(scores_positive)
    proof.by(x, fitness_gap.at())


@lemma(
    And(SWEEPS, n >= 0)
    >> And(
        Eq(x(n + 1, 0), 0),
        Eq(y(n, m), 0),
        between(1, i, m - 1) >> And(x(n, i) > 0, x(n + 1, i) < 1, y(n, i) > 0, y(n, i) < 1),
    )
)
def ratios_in_range(proof: Proof) -> None:
    proof.use(scores_positive)
    proof.have(And(Eq(x(n + 1, 0), 0), Eq(y(n, m), 0)), x, y, fitness_gap.at(i=1))
    with proof.show(proof.goal.args[-1]) as inside:
        inside.have(And(x(n, i) > 0, y(n, i) > 0), x, y)
        inside.have(x(n + 1, i) < 1, complexity_from_fitness.at(i=i + 1))
        inside.have(y(n, i) < 1, complexity_gap.at())
