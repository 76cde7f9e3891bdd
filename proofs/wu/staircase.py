"""Section III.1: what the shape of a perfectly nested matrix implies for its rows and columns."""

from nestsym.claims.api import (
    INT,
    MAXIMA,
    SUMS,
    And,
    ByInduction,
    Eq,
    Exists,
    ForAll,
    Lambda,
    Lemma,
    Max,
    Proof,
    Step,
    Sum,
    Term,
    TermLike,
    at,
    between,
    define,
    integers,
    lemma,
    sequence,
    sum_congruent,
    sum_constant,
    sum_split,
)

from .notation import (
    GROUPS,
    STAIRCASE,
    D,
    Delta,
    H,
    N,
    alpha,
    d,
    delta,
    e,
    each,
    epsilon,
    exports,
    hypothesis,
    i,
    j,
    k,
    m,
)

NESTED = And(*STAIRCASE)


@lemma(And(Eq(D(0), 0), (i >= 0) >> Eq(D(i + 1), D(i) + Delta(i + 1))))
def degree_step(proof: Proof) -> None:
    proof.by(D, *SUMS)


degrees_increase = Lemma(
    "degrees_increase",
    And(NESTED, i >= 0, between(i, k, N)) >> (D(i) <= D(k)),
    ByInduction(k, degree_step, start=i),
)


@lemma(And(Eq(H(1), Delta(1)), (i >= 1) >> Eq(H(i + 1), Max(H(i), Delta(i + 1)))))
def greatest_gap_step(proof: Proof) -> None:
    proof.by(H, *MAXIMA)


phi = sequence("phi")


@lemma(
    And(NESTED, between(1, i, N))
    >> Eq(Sum(exports(i, alpha) * phi(alpha), (alpha, 1, D(N))), Sum(phi(alpha), (alpha, 1, D(i))))
)
def row_sum(proof: Proof) -> None:
    row = Lambda(alpha, exports(i, alpha) * phi(alpha))
    proof.use(proof.have(between(0, D(i), D(N)), degree_step, degrees_increase))
    own = proof.apply(sum_congruent.at(f=row, g=phi, a=1, b=D(i)), exports)
    others = proof.apply(sum_constant.at(f=row, c=0, a=D(i) + 1, b=D(N)), exports)
    proof.by(own, others, sum_split.at(f=row, a=1, s=D(i), b=D(N)))


@lemma(
    And(Eq(d(0), 0), Eq(e(0), 0))
    & ((i >= 1) >> And(Eq(d(i), d(i - 1) + delta(i)), Eq(e(i), e(i - 1) + epsilon(i))))
)
def group_step(proof: Proof) -> None:
    proof.by(d, e, *SUMS)


groups_increase = Lemma(
    "groups_increase",
    And(*GROUPS, i >= 0, between(i, k, m)) >> And(d(k) - d(i) >= k - i, e(k) - e(i) >= k - i),
    ByInduction(k, group_step, start=i),
)


g, first = integers("g first")


def country_in(group: Term, country: TermLike) -> Term:
    return between(e(group - 1) + 1, country, e(group))


def product_in(group: Term, product: TermLike) -> Term:
    return between(d(group - 1) + 1, product, d(group))


# The groups are those of the matrix.
DEGREES_BY_GROUP = each(g, 1, m, ForAll(i, Eq(D(i), d(g)), where=country_in(g, i)))
GROUPING = [*STAIRCASE, *GROUPS, Eq(N, e(m)), DEGREES_BY_GROUP]
GROUPED = And(*GROUPING)

ubiquity = define("U", Sum(exports(i, alpha), (i, 1, N)), [alpha])
E = define("E", N - ubiquity(alpha), [alpha])


@lemma(
    And(GROUPED, between(0, g, m))
    >> And(between(0, e(g), N), between(0, d(g), D(N)), Eq(D(e(g)), d(g)), Eq(D(N), d(m)))
)
def corners(proof: Proof) -> None:
    degrees = hypothesis(proof, DEGREES_BY_GROUP)
    for group in (g, m):
        proof.by(degrees.at(g=group, i=e(group)), group_step.at(i=group))
    proof.by(degree_step.at(), groups_increase.at(i=0, k=g), groups_increase.at(i=g, k=m))


@lemma(And(GROUPED, between(1, g, m), country_in(g, i)) >> And(between(1, i, N), Eq(D(i), d(g))))
def degree_in_group(proof: Proof) -> None:
    proof.by(hypothesis(proof, DEGREES_BY_GROUP).at(g=g, i=i), corners.at(), corners.at(g=g - 1))


@lemma(
    And(GROUPED, between(1, g, m), product_in(g, alpha))
    >> Eq(Sum(exports(i, alpha) * phi(i), (i, 1, N)), Sum(phi(i), (i, e(g - 1) + 1, N)))
)
def column_sum(proof: Proof) -> None:
    column, last = Lambda(i, exports(i, alpha) * phi(i)), e(g - 1)
    ends = And(Eq(D(last), d(g - 1)), Eq(D(last + 1), d(g)), between(0, last, N - 1))
    proof.use(
        proof.have(ends, corners.at(g=g - 1), degree_in_group.at(i=last + 1), group_step.at(i=g))
    )
    own = proof.apply(sum_congruent.at(f=column, g=phi, a=last + 1, b=N), exports, degrees_increase)
    others = proof.apply(sum_constant.at(f=column, c=0, a=1, b=last), exports, degrees_increase)
    proof.by(own, others, sum_split.at(f=column, a=1, s=last, b=N))


@lemma(And(GROUPED, between(1, g, m), product_in(g, alpha)) >> Eq(E(alpha), e(g - 1)))
def countries_without(proof: Proof) -> None:
    ones = Lambda(i, exports(i, alpha) * 1)
    proof.apply(sum_congruent.at(f=ones, g=Lambda(i, exports(i, alpha)), a=1, b=N))
    counted = proof.apply(
        sum_constant.at(f=Lambda(i, 1), c=1, a=e(g - 1) + 1, b=N), corners.at(g=g - 1)
    )
    proof.by(at(E), at(ubiquity), column_sum.at(phi=Lambda(i, 1)), counted)


# Lemmas about any cut of the integers into runs that end at c_0 < c_1 < ...
c, size, value = sequence("c", of=INT), sequence("size", of=INT), sequence("value")


def _run(group: Term, index: Term) -> Term:
    return between(c(group - 1) + 1, index, c(group))


@lemma(And(g >= 0, between(c(0) + 1, k, c(g))) >> Exists(j, _run(j, k), where=between(1, j, g)))
def lies_in_a_run(proof: Proof) -> None:
    with proof.induction(g, of=between(c(0) + 1, k, c(g)) >> proof.goal) as runs:
        step = runs.step
        with step.show((k > c(g)) >> step.goal) as new:
            new.exhibit(step.goal, g + 1)
        with step.show((k <= c(g)) >> step.goal) as old:
            old.obtain(first, old.have(proof.goal, runs.hypothesis))
            old.exhibit(step.goal, first)


_RUNS = each(
    j,
    first,
    g,
    And(
        Eq(c(j), c(j - 1) + size(j)), size(j) > 0, ForAll(k, Eq(phi(k), value(j)), where=_run(j, k))
    ),
)


@lemma(
    And(g >= first - 1, _RUNS)
    >> And(
        c(first - 1) <= c(g),
        Eq(Sum(phi(k), (k, c(first - 1) + 1, c(g))), Sum(size(j) * value(j), (j, first, g))),
    )
)
def sum_by_runs(proof: Proof) -> None:
    with proof.induction(g, first - 1, of=_RUNS >> proof.goal) as runs:
        runs.base.by("sum_empty")
        step = runs.step
        (known,) = step.hypotheses[2:]
        step.use(
            step.apply(runs.hypothesis),
            step.have(And(Eq(c(g + 1), c(g) + size(g + 1)), size(g + 1) > 0)),
        )
        step.apply(
            sum_constant.at(f=phi, c=value(g + 1), a=c(g) + 1, b=c(g + 1)), known.at(j=g + 1)
        )
        step.by(sum_split.at(f=phi, a=c(first - 1) + 1, s=c(g), b=c(g + 1)))
        step.by(at("sum_step", f=Lambda(j, size(j) * value(j)), a=first, b=g + 1))


def group_of_country(proof: Proof, group: Term, country: TermLike) -> Step:
    """Let `group` be the group that a country belongs to."""
    runs = lies_in_a_run.at(c=Lambda(j, e(j)), g=m, k=country)
    return proof.obtain(group, proof.apply(runs, group_step.at()))


def group_of_product(proof: Proof, group: Term, product: TermLike) -> Step:
    runs = lies_in_a_run.at(c=Lambda(j, d(j)), g=m, k=product)
    return proof.obtain(group, proof.apply(runs, group_step.at(), corners.at(g=m)))
