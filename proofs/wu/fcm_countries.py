"""Eq. 1 on the full matrix is two interleaved runs of Eq. 13, and both have the same limits."""

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    ForAll,
    If,
    Lambda,
    Limit,
    Proof,
    Sum,
    TendsTo,
    Term,
    TermLike,
    as_term,
    at,
    between,
    defined,
    integer,
    lemma,
    same_tail,
    sequence,
    substitute,
    sum_congruent,
    sum_constant,
    sum_nonnegative,
    sum_positive,
)
from nestsym.nested.formulas import fitness_ratio_step

from .experiments import iterate_fcm
from .fcm_convergence import (
    FALLING,
    X,
    Y,
    from_falling_start,
    ratios_converge,
    uniform_start_falls,
    x_rule_grows,
)
from .fcm_limits import (
    Slope,
    U,
    limits_describe_the_hull,
    limits_from_heights,
    limits_from_the_hull,
)
from .fcm_ratios import fitness_ratio_rule
from .fcm_sweeps import SWEEPS, ratios_in_range, scores_positive, x, y
from .notation import (
    GROUPS,
    UNIFORM,
    D,
    N,
    alpha,
    always,
    d,
    delta,
    e,
    each,
    epsilon,
    exports,
    f,
    hypothesis,
    i,
    j,
    m,
    n,
    q,
    start,
)
from .notation import fcm_F as F
from .notation import fcm_Q as Q
from .staircase import (
    GROUPED,
    GROUPING,
    NESTED,
    column_sum,
    corners,
    country_in,
    degree_in_group,
    degree_step,
    degrees_increase,
    g,
    group_step,
    groups_increase,
    product_in,
    row_sum,
    sum_by_runs,
)

COUNTRIES_POSITIVE = each(i, 1, N, And(defined(F(n, i)), F(n, i) > 0))
PRODUCTS_POSITIVE = each(alpha, 1, D(N), And(defined(Q(n, alpha)), Q(n, alpha) > 0))


@lemma(And(NESTED, N >= 1, n >= 0) >> And(COUNTRIES_POSITIVE, PRODUCTS_POSITIVE))
def iterates_positive(proof: Proof) -> None:
    with proof.induction(n, of=proof.goal) as steps:
        steps.base.by(F, Q, F.is_defined, Q.is_defined)
        countries, products = steps.step.goal.args
        with steps.step.show(countries) as rows:
            rows.use(rows.have(between(1, D(i), D(N)), degree_step.at(i=0), degrees_increase))
            scores = Lambda(alpha, Q(n, alpha))
            rows.apply(sum_positive.at(f=scores, a=1, b=D(i)))
            rows.by(F, F.is_defined, row_sum.at(phi=scores))
        with steps.step.show(products) as columns:
            terms = Lambda(i, exports(i, alpha) * (1 / F(n, i)))
            others = columns.apply(sum_nonnegative.at(f=terms, a=1, b=N - 1), exports)
            total = Sum(terms(i), (i, 1, N))
            columns.use(columns.have(total > 0, others, at("sum_step", f=terms, a=1, b=N), exports))
            columns.by(Q, Q.is_defined)


lag = integer("lag")


def countries_match(step: TermLike, sweep: TermLike) -> Term:
    return each(g, 1, m, ForAll(i, Eq(F(step, i), f(sweep, g)), where=country_in(g, i)))


def products_match(step: Term, sweep: TermLike) -> Term:
    return each(g, 1, m, ForAll(alpha, Eq(Q(step, alpha), q(sweep, g)), where=product_in(g, alpha)))


@lemma(
    And(GROUPED, SWEEPS, n >= 0, lag >= 0, countries_match(lag, n)) >> products_match(lag + 1, n)
)
def products_follow(proof: Proof) -> None:
    matching = hypothesis(proof, countries_match(lag, n))
    reciprocal, in_groups = Lambda(i, 1 / F(lag, i)), Lambda(j, 1 / f(n, j))
    runs = sum_by_runs.at(
        c=Lambda(j, e(j)), size=epsilon, phi=reciprocal, value=in_groups, first=g, g=m
    )
    proof.use(scores_positive)
    proof.apply(runs, group_step, matching)
    same = sum_congruent.at(
        f=Lambda(j, epsilon(j) * in_groups(j)), g=Lambda(j, epsilon(j) / f(n, j)), a=g, b=m
    )
    proof.apply(same)
    proof.by(at(Q, n=lag + 1), at(q, i=g), column_sum.at(phi=reciprocal))


@lemma(And(GROUPED, n >= 0, lag >= 0, products_match(lag, n)) >> countries_match(lag + 1, n + 1))
def countries_follow(proof: Proof) -> None:
    scores = Lambda(alpha, Q(lag, alpha))
    runs = sum_by_runs.at(
        c=Lambda(j, d(j)), size=delta, phi=scores, value=Lambda(j, q(n, j)), first=1
    )
    proof.apply(runs, group_step)
    proof.by(
        at(F, n=lag + 1),
        at(f, n=n + 1, i=g),
        row_sum.at(phi=scores),
        degree_in_group.at(),
        group_step.at(),
    )


CHAIN = And(GROUPED, FALLING, lag >= 0, countries_match(lag, 0))


@lemma(
    And(CHAIN, n >= 0) >> And(countries_match(lag + 2 * n, n), products_match(lag + 1 + 2 * n, n))
)
def every_second_step_is_a_sweep(proof: Proof) -> None:
    with proof.induction(n, of=countries_match(lag + 2 * n, n)) as sweeps:
        sweeps.step.by(
            products_follow.at(lag=lag + 2 * n), countries_follow.at(lag=lag + 1 + 2 * n)
        )
    proof.by(products_follow.at(lag=lag + 2 * n))


def country_ratio(step: Term) -> Term:
    return F(step, i) / F(step, i + 1)


def product_ratio(step: Term) -> Term:
    return Q(step, alpha) / Q(step, alpha + 1)


COUNTRY = And(between(1, g, m), country_in(g, i), i < N)
PRODUCT = And(between(1, g, m), product_in(g, alpha), alpha < D(N))
COUNTRY_LIMIT, PRODUCT_LIMIT = If(i < e(g), 1, X(g)), If(alpha < d(g), 1, Y(g))


@lemma(
    CHAIN
    >> And(
        COUNTRY >> TendsTo(country_ratio(lag + 2 * n), n, COUNTRY_LIMIT),
        PRODUCT >> TendsTo(product_ratio(lag + 1 + 2 * n), n, PRODUCT_LIMIT),
    )
)
def chain_converges(proof: Proof) -> None:
    proof.use(scores_positive)
    sides = zip(proof.goal.args, ("i", "alpha"), (i, alpha), (e, d), (x, y), strict=True)
    for claim, name, index, ends, ratio in sides:
        with proof.show(claim) as side:
            side.use(group_step.at(i=g + 1), corners.at(g=m))
            score_ratio = side.goal.args[0].args[1]
            for case, like, group in (
                (index < ends(g), 1, g),
                (index >= ends(g), ratio(n, g), g + 1),
            ):
                with side.show(case >> side.goal) as known:
                    if group is not g:
                        known.use(known.have(g < m), known.apply(ratios_converge.at(i=g)))
                    with known.show(always(Eq(score_ratio, like))) as equal:
                        matches = equal.apply(every_second_step_is_a_sweep)
                        equal.by(at(ratio, i=g), matches.at(**{name: index}, g=g))
                        equal.by(matches.at(**{name: index + 1}, g=group))
                    same_tail(known, known.goal, like, equal)


def from_start(scores: Term, term: Term) -> Term:
    return substitute(term, {start: scores})


# Step 0 of Eq. 1 has uniform fitness, and step 1 has the diversifications.
ONES, DEGREES = Lambda(j, 1), Lambda(j, d(j))


@lemma(And(*GROUPS) >> from_start(DEGREES, FALLING))
def degree_start_falls(proof: Proof) -> None:
    def x_(step: int, group: TermLike) -> Term:
        return from_start(DEGREES, x(step, group))

    proof.use(proof.have(from_start(DEGREES, SWEEPS), groups_increase, group_step.at()))
    falls = (i < m) >> And(x_(1, i) <= x_(0, i), x_(0, i) < 1, (i >= 1) >> (x_(1, i) < x_(0, i)))
    with proof.induction(i, of=falls) as groups:
        groups.base.by(x, f, group_step.at(i=1), ratios_in_range.at(n=0, start=DEGREES))
        step = groups.step
        step.use(
            step.have(
                And(
                    d(i) >= 0,
                    Eq(d(i + 1), d(i) + delta(i + 1)),
                    Eq(d(i + 2), d(i + 1) + delta(i + 2)),
                ),
                groups_increase.at(i=0, k=i),
                group_step,
            )
        )
        in_degrees = step.have(
            And(Eq(x_(0, i), d(i) / d(i + 1)), Eq(x_(0, i + 1), d(i + 1) / d(i + 2))), x, f
        )
        # This start is where Eq. 17 leads from complexity ratios of 1.
        rule = fitness_ratio_step(delta(i + 1), delta(i + 2), 1, x_(0, i))
        step.by(step.have(And(Eq(x_(0, i + 1), rule), x_(0, i + 1) < 1), in_degrees))
        step.by(
            fitness_ratio_rule.at(n=1, i=i + 1, start=DEGREES),
            ratios_in_range.at(n=0, i=i + 1, start=DEGREES),
        )
        step.by(
            x_rule_grows(
                i + 1, (from_start(DEGREES, y(0, i + 1)), x_(1, i)), (as_term(1), x_(0, i))
            )
        )


other = sequence("other")


@lemma(
    And(FALLING, from_start(other, FALLING), between(1, i, m - 1))
    >> And(Eq(from_start(other, X(i)), X(i)), Eq(from_start(other, Y(i)), Y(i)))
)
def start_does_not_matter(proof: Proof) -> None:
    hull = proof.apply(limits_describe_the_hull)
    proof.apply(limits_from_the_hull.at(start=other, u=U, lam=Slope), hull)
    proof.by(proof.apply(limits_from_heights))


@lemma(
    GROUPED
    >> And(from_start(ONES, countries_match(0, 0)), from_start(DEGREES, countries_match(1, 0)))
)
def chains_start(proof: Proof) -> None:
    proof.have(proof.goal.args[0], F, f)
    with proof.show(proof.goal.args[1]) as first:
        first.use(first.apply(degree_in_group), corners.at())
        scores = Lambda(alpha, Q(0, alpha))
        first.apply(sum_constant.at(f=scores, c=1, a=1, b=D(i)), Q)
        first.by(at(F, n=1), f, row_sum.at(phi=scores))


@lemma(
    And(GROUPED, FALLING)
    >> And(
        COUNTRY >> TendsTo(country_ratio(n), n, COUNTRY_LIMIT),
        PRODUCT >> TendsTo(product_ratio(n), n, PRODUCT_LIMIT),
    )
)
def scores_follow_their_groups(proof: Proof) -> None:
    proof.use(proof.apply(uniform_start_falls.at(start=ONES)), proof.apply(degree_start_falls))
    proof.use(proof.apply(chains_start), corners.at(g=m))
    for step, scores in enumerate((ONES, DEGREES)):
        proof.by(
            chain_converges.at(lag=step, start=scores), start_does_not_matter.at(other=scores, i=g)
        )
    for step, claim in enumerate(proof.goal.args):
        ratios, limit = claim.args[1].args
        proof.by(at("limit_interleaved", f=ratios, k=step, a=limit))


same_limit = Claim(
    "wu.same-limit",
    And(
        Eq(Limit(F(n, e(g)) / F(n, e(g) + 1), n), Limit(f(n, g) / f(n, g + 1), n)),
        Eq(Limit(Q(n, d(g)) / Q(n, d(g) + 1), n), Limit(q(n, g) / q(n, g + 1), n)),
    ),
    given=[GROUPING, UNIFORM, between(1, g, m - 1)],
    says="On a perfectly nested matrix, the sweeps of Eq. 13 have the same limits as Eq. 1.",
    cross_check=iterate_fcm,
)


@same_limit.proved_by
def _(proof: Proof) -> None:
    from_falling_start(proof)
    inside = And(
        between(1, e(g), N - 1), between(1, d(g), D(N) - 1), e(g - 1) < e(g), d(g - 1) < d(g)
    )
    steps = (corners.at(g=g - 1), corners.at(g=g + 1), group_step.at(i=g), group_step.at(i=g + 1))
    proof.use(iterates_positive, proof.have(inside, *steps), proof.apply(ratios_converge.at(i=g)))
    proof.use(proof.apply(scores_follow_their_groups.at(i=e(g), alpha=d(g))))
    proof.use(same_tail(proof, TendsTo(f(n, g) / f(n, g + 1), n, X(g)), x(n, g), x))
    proof.use(same_tail(proof, TendsTo(q(n, g) / q(n, g + 1), n, Y(g)), y(n, g), y))
