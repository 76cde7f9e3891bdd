"""Section III.3, Eqs. 14 to 22: the recurrences for the FCM's score ratios, from Eq. 13."""

from collections.abc import Callable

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
    Reason,
    Script,
    Term,
    TermLike,
    as_term,
    at,
    between,
    define,
    defined,
    from_model,
    lemma,
    sum_congruent,
    sum_first,
    sum_positive,
    sum_split,
)
from nestsym.nested.derivations import next_complexity_ratio, next_fitness_ratio
from nestsym.nested.formulas import (
    complexity_ratio_step,
    first_complexity_ratio,
    fitness_ratio_step,
)

from .experiments import iterate_fcm
from .notation import GROUPS, SCORE, UNIFORM, delta, e, each, epsilon, f, i, j, m, n, q, start
from .staircase import groups_increase

x = define("x", f(n, i) / f(n, i + 1), [n, i], SCORE("x"))
# With y_m = 0, as in Eq. 55, Eq. 20 is a case of Eq. 19; x_0 is 0 of itself.
y = define("y", If(i < m, q(n, i) / q(n, i + 1), 0), [n, i], SCORE("y"))

SWEEPS = And(*GROUPS, each(j, 1, m, start(j) > 0))


def _reciprocals(step: Term) -> Term:
    return Lambda(j, epsilon(j) / f(step, j))


def _all_positive(scores: Term) -> Term:
    return each(i, 1, m, And(defined(scores), scores > 0))


@lemma(And(SWEEPS, n >= 0, _all_positive(f(n, i))) >> _all_positive(q(n, i)))
def complexity_follows(proof: Proof) -> None:
    proof.use(proof.apply(sum_positive.at(f=_reciprocals(n), a=i, b=m)))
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


def from_uniform_start(proof: Proof) -> None:
    proof.use(proof.have(SWEEPS), scores_positive)


def by(*reasons: Reason) -> Script:
    def script(proof: Proof) -> None:
        from_uniform_start(proof)
        proof.by(*reasons)

    return script


Claim(
    "wu.fcm-positive",
    And(f(n, i) > 0, q(n, i) > 0),
    given=[UNIFORM, n >= 0, between(1, i, m)],
    says="Eq. 13 never divides by zero: every score is defined and positive.",
    proof=by(),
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
    terms = _reciprocals(n)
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


def x_step(step: Term, group: Term) -> Term:
    return as_term(
        fitness_ratio_step(delta(group), delta(group + 1), y(step - 1, group), x(step, group - 1))
    )


def y_step(step: Term, group: Term) -> Term:
    return as_term(
        complexity_ratio_step(
            epsilon(group), epsilon(group + 1), x(step, group), y(step, group + 1)
        )
    )


@lemma(And(SWEEPS, n >= 1, between(1, i, m - 1)) >> Eq(x(n, i), x_step(n, i)))
def fitness_ratio_rule(proof: Proof) -> None:
    proof.use(scores_positive, ratios_in_range.at(n=n - 1), ratios_in_range.at(n=n - 1, i=i - 1))
    proof.by(x, y, fitness_gap.at(n=n - 1, i=i + 1), fitness_gap.at(n=n - 1))


@lemma(And(SWEEPS, n >= 0, between(1, i, m - 1)) >> Eq(y(n, i), y_step(n, i)))
def complexity_ratio_rule(proof: Proof) -> None:
    proof.use(scores_positive, ratios_in_range.at(), ratios_in_range.at(i=i + 1))
    balance = Eq(y(n, i) * epsilon(i) * (1 - y(n, i + 1)), epsilon(i + 1) * x(n, i) * (1 - y(n, i)))
    own = proof.have(Eq(1 - y(n, i), epsilon(i) * q(n, i) / f(n, i)), complexity_gap.at())
    above = proof.have(
        Eq(1 - y(n, i + 1), epsilon(i + 1) * q(n, i + 1) / f(n, i + 1)), complexity_gap.at(i=i + 1)
    )
    proof.by(proof.have(balance, own, above, at(y), at(x)))


Claim(
    "wu.14",
    Eq(f(n + 1, i + 1), f(n + 1, i) + q(n, i + 1) * delta(i + 1)),
    given=[UNIFORM, n >= 0, between(1, i, m - 1)],
    says="A group's fitness is that of the group before it, plus its additional products.",
    proof=by(fitness_gap.at(i=i + 1)),
    cross_check=iterate_fcm,
)

eq15 = Claim(
    "wu.15",
    Eq(1 / x(n, i), 1 + delta(i + 1) * q(n - 1, i + 1) / f(n, i + 1)),
    given=[UNIFORM, n >= 1, between(1, i, m - 1)],
    says="Eq. 14 in terms of the fitness ratio, with the upper group's fitness in the denominator.",
    counterexample={m: 2, delta: [1, 1], epsilon: [1, 1], start: [1, 1], n: 1, i: 1},
)
Claim(
    "wu.15.corrected",
    Eq(1 / x(n, i), 1 + delta(i + 1) * q(n - 1, i + 1) / f(n, i)),
    given=[UNIFORM, n >= 1, between(1, i, m - 1)],
    says="The denominator is the lower group's fitness. Eqs. 16 to 18 agree with this form.",
    corrects=eq15,
    proof=by(x, fitness_gap.at(n=n - 1, i=i + 1)),
    cross_check=iterate_fcm,
)

IN_RANGE = (ratios_in_range.at(n=n - 1), ratios_in_range.at(n=n - 1, i=i - 1))

Claim(
    "wu.16",
    Eq(
        (1 / x(n, i) - 1) / (1 / x(n, i - 1) - 1),
        delta(i + 1) / delta(i) * (x(n, i - 1) / y(n - 1, i)),
    ),
    given=[UNIFORM, n >= 1, between(2, i, m - 1)],
    says="The quotient of two consecutive instances of Eq. 15.",
    proof=by(fitness_ratio_rule.at(), *IN_RANGE, ratios_in_range.at(i=i - 1), ratios_in_range.at()),
    cross_check=iterate_fcm,
)


def derived_x(group: TermLike, x_below: TermLike) -> Callable[[], Term]:
    sizes = {"delta": delta(group), "next_delta": delta(group + 1)}
    return from_model(next_fitness_ratio, **sizes, y=y(n - 1, group), x_below=x_below)


def derived_y(group: Term, y_above: TermLike) -> Callable[[], Term]:
    sizes = {"epsilon": epsilon(group), "next_epsilon": epsilon(group + 1)}
    return from_model(next_complexity_ratio, **sizes, x=x(n, group), y_above=y_above)


eq17 = Claim(
    "wu.17",
    Eq(x(n, i), x_step(n, i)),
    given=[UNIFORM, n >= 1, between(2, i, m - 1)],
    says="Each fitness ratio follows from the one below it and from the last complexity ratio.",
    proof=by(fitness_ratio_rule.at(), *IN_RANGE),
    cross_check=iterate_fcm,
    derivation=derived_x(i, x(n, i - 1)),
)
eq18 = Claim(
    "wu.18",
    Eq(x(n, 1), delta(1) * y(n - 1, 1) / (delta(1) * y(n - 1, 1) + delta(2))),
    given=[UNIFORM, n >= 1, m >= 2],
    says="The first fitness ratio.",
    proof=by(fitness_ratio_rule.at(i=1), ratios_in_range.at(n=n - 1, i=1)),
    cross_check=iterate_fcm,
    derivation=derived_x(1, 0),
)
eq19 = Claim(
    "wu.19",
    Eq(y(n, i), y_step(n, i)),
    given=[UNIFORM, n >= 0, between(1, i, m - 2)],
    says="Each complexity ratio follows from the one above it and from the fitness ratio.",
    proof=by(complexity_ratio_rule.at(), ratios_in_range.at(), ratios_in_range.at(i=i + 1)),
    cross_check=iterate_fcm,
    derivation=derived_y(i, y(n, i + 1)),
)
eq20 = Claim(
    "wu.20",
    Eq(y(n, m - 1), epsilon(m) * x(n, m - 1) / (epsilon(m) * x(n, m - 1) + epsilon(m - 1))),
    given=[UNIFORM, n >= 0, m >= 2],
    says="The last complexity ratio.",
    proof=by(complexity_ratio_rule.at(i=m - 1), ratios_in_range.at(i=m - 1)),
    cross_check=iterate_fcm,
    derivation=derived_y(m - 1, 0),
)

eq21 = Claim(
    "wu.21",
    Eq(x(0, i), 1),
    given=[UNIFORM, between(1, i, m - 1)],
    says="The fitness ratios at the uniform start.",
    proof=by(x, f),
    cross_check=iterate_fcm,
)


@lemma(And(*UNIFORM, between(1, i, m)) >> And(Eq(q(0, i), 1 / (e(m) - e(i - 1))), e(m) > e(i - 1)))
def first_complexity(proof: Proof) -> None:
    uniform = sum_congruent.at(f=_reciprocals(as_term(0)), g=epsilon, a=i, b=m)
    proof.by(q, proof.apply(uniform, f), e, sum_split.at(f=epsilon, a=1, s=i - 1, b=m))
    proof.by(groups_increase.at(i=i - 1, k=m))


eq22 = Claim(
    "wu.22",
    Eq(y(0, i), first_complexity_ratio(e(i - 1), e(i), e(m))),
    given=[UNIFORM, between(1, i, m - 1)],
    says="The complexity ratios at the uniform start.",
    proof=by(y, first_complexity.at(), first_complexity.at(i=i + 1)),
    cross_check=iterate_fcm,
)
