"""Section III.3, Eqs. 14 to 22: the recurrences for the FCM's score ratios, from Eq. 13."""

from collections.abc import Callable

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Lemma,
    Proof,
    Reason,
    Script,
    Term,
    TermLike,
    as_term,
    at,
    between,
    from_model,
    lemma,
    sum_congruent,
    sum_split,
)
from nestsym.nested.derivations import next_complexity_ratio, next_fitness_ratio
from nestsym.nested.formulas import (
    complexity_ratio_step,
    first_complexity_ratio,
    fitness_ratio_step,
)

from .experiments import iterate_fcm
from .fcm_sweeps import (
    SWEEPS,
    complexity_gap,
    fitness_gap,
    ratios_in_range,
    reciprocals,
    scores_positive,
    x,
    y,
)
from .notation import UNIFORM, delta, e, epsilon, f, i, m, n, q, start
from .staircase import groups_increase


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


def first_x(y_1: Term) -> Term:
    """The right side of Eq. 18."""
    return delta(1) * y_1 / (delta(1) * y_1 + delta(2))


def last_y(x_last: Term) -> Term:
    """The right side of Eq. 20."""
    return epsilon(m) * x_last / (epsilon(m) * x_last + epsilon(m - 1))


def by(*reasons: Reason) -> Script:
    def script(proof: Proof) -> None:
        proof.use(scores_positive)
        proof.by(*reasons)

    return script


eq14 = Claim(
    "wu.14",
    Eq(f(n + 1, i + 1), f(n + 1, i) + q(n, i + 1) * delta(i + 1)),
    given=[SWEEPS, n >= 0, between(1, i, m - 1)],
    says="A group's fitness is that of the group before it, plus its additional products.",
    proof=by(fitness_gap.at(i=i + 1)),
    cross_check=iterate_fcm,
)

eq15 = Claim(
    "wu.15",
    Eq(1 / x(n, i), 1 + delta(i + 1) * q(n - 1, i + 1) / f(n, i + 1)),
    given=[SWEEPS, n >= 1, between(1, i, m - 1)],
    says="Eq. 14 in terms of the fitness ratio, with the upper group's fitness in the denominator.",
    counterexample={m: 2, delta: [1, 1], epsilon: [1, 1], start: [1, 1], n: 1, i: 1},
)
eq15_corrected = Claim(
    "wu.15.corrected",
    Eq(1 / x(n, i), 1 + delta(i + 1) * q(n - 1, i + 1) / f(n, i)),
    given=[SWEEPS, n >= 1, between(1, i, m - 1)],
    says="The denominator is the lower group's fitness. Eqs. 16 to 18 agree with this form.",
    corrects=eq15,
    proof=by(x, eq14.at(n=n - 1)),
    cross_check=iterate_fcm,
)

IN_RANGE = (ratios_in_range.at(n=n - 1), ratios_in_range.at(n=n - 1, i=i - 1))

eq16 = Claim(
    "wu.16",
    Eq(
        (1 / x(n, i) - 1) / (1 / x(n, i - 1) - 1),
        delta(i + 1) / delta(i) * (x(n, i - 1) / y(n - 1, i)),
    ),
    given=[SWEEPS, n >= 1, between(2, i, m - 1)],
    says="The quotient of two consecutive instances of Eq. 15.",
    proof=by(eq15_corrected.at(), eq15_corrected.at(i=i - 1), x, y, *IN_RANGE),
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
    given=[SWEEPS, n >= 1, between(2, i, m - 1)],
    says="Each fitness ratio follows from the one below it and from the last complexity ratio.",
    proof=by(eq16.at(), *IN_RANGE, ratios_in_range.at(), ratios_in_range.at(i=i - 1)),
    cross_check=iterate_fcm,
    derivation=derived_x(i, x(n, i - 1)),
)
eq18 = Claim(
    "wu.18",
    Eq(x(n, 1), first_x(y(n - 1, 1))),
    given=[SWEEPS, n >= 1, m >= 2],
    says="The first fitness ratio.",
    proof=by(x, y, eq14.at(n=n - 1, i=1), fitness_gap.at(n=n - 1, i=1)),
    cross_check=iterate_fcm,
    derivation=derived_x(1, 0),
)


def by_differences(group: Term) -> Script:
    """The second line of Eq. 13, for a group and for the one above it."""

    def script(proof: Proof) -> None:
        own, above = group, group + 1
        proof.use(scores_positive, ratios_in_range.at(i=own), ratios_in_range.at(i=above))
        gaps = [
            proof.have(Eq(1 - y(n, k), epsilon(k) * q(n, k) / f(n, k)), complexity_gap.at(i=k))
            for k in (own, above)
        ]
        balance = Eq(
            y(n, own) * epsilon(own) * (1 - y(n, above)),
            epsilon(above) * x(n, own) * (1 - y(n, own)),
        )
        proof.by(proof.have(balance, *gaps, at(y, i=own), at(x, i=own)))

    return script


eq19 = Claim(
    "wu.19",
    Eq(y(n, i), y_step(n, i)),
    given=[SWEEPS, n >= 0, between(1, i, m - 2)],
    says="Each complexity ratio follows from the one above it and from the fitness ratio.",
    proof=by_differences(i),
    cross_check=iterate_fcm,
    derivation=derived_y(i, y(n, i + 1)),
)
eq20 = Claim(
    "wu.20",
    Eq(y(n, m - 1), last_y(x(n, m - 1))),
    given=[SWEEPS, n >= 0, m >= 2],
    says="The last complexity ratio.",
    proof=by_differences(m - 1),
    cross_check=iterate_fcm,
    derivation=derived_y(m - 1, 0),
)

# With x_0 = 0 and y_m = 0, the four equations are two.
fitness_ratio_rule = Lemma(
    "fitness_ratio_rule",
    And(SWEEPS, n >= 1, between(1, i, m - 1)) >> Eq(x(n, i), x_step(n, i)),
    By(eq17.at(), eq18.at(), ratios_in_range.at(n=n - 1)),
)
complexity_ratio_rule = Lemma(
    "complexity_ratio_rule",
    And(SWEEPS, n >= 0, between(1, i, m - 1)) >> Eq(y(n, i), y_step(n, i)),
    By(eq19.at(), eq20.at(), ratios_in_range.at()),
)

uniform_is_positive = Lemma("uniform_is_positive", And(*UNIFORM) >> SWEEPS, By())

eq21 = Claim(
    "wu.21",
    Eq(x(0, i), 1),
    given=[UNIFORM, between(1, i, m - 1)],
    says="The fitness ratios at the uniform start.",
    proof=by(uniform_is_positive.at(), x, f),
    cross_check=iterate_fcm,
)


@lemma(And(*UNIFORM, between(1, i, m)) >> And(Eq(q(0, i), 1 / (e(m) - e(i - 1))), e(m) > e(i - 1)))
def first_complexity(proof: Proof) -> None:
    uniform = sum_congruent.at(f=reciprocals(as_term(0)), g=epsilon, a=i, b=m)
    proof.by(q, proof.apply(uniform, f), e, sum_split.at(f=epsilon, a=1, s=i - 1, b=m))
    proof.by(groups_increase.at(i=i - 1, k=m))


eq22 = Claim(
    "wu.22",
    Eq(y(0, i), first_complexity_ratio(e(i - 1), e(i), e(m))),
    given=[UNIFORM, between(1, i, m - 1)],
    says="The complexity ratios at the uniform start.",
    proof=by(uniform_is_positive.at(), y, first_complexity.at(), first_complexity.at(i=i + 1)),
    cross_check=iterate_fcm,
)
