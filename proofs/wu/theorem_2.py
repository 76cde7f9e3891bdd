"""Section III.3.1: Theorem 2, for a matrix whose diagonal does not cross its empty region."""

from fractions import Fraction
from random import Random

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Defines,
    Eq,
    Limit,
    Proof,
    TendsTo,
    Term,
    TermLike,
    Values,
    at,
    between,
    define,
    defined,
    from_model,
    lemma,
    same_tail,
)
from nestsym.nested import derivations
from nestsym.nested.formulas import complexity_limit_ratio, fitness_limit_ratio

from .experiments import iterate_fcm, settled_ratios
from .fcm_convergence import FALLING, X, Y, from_falling_start, lemma1
from .fcm_fixed_points import (
    height,
    slope,
    solution_from_heights,
    solution_is_taut,
    solves,
    x_from,
    xs,
    y_from,
    ys,
)
from .fcm_limits import limits_along_a_supporting_line
from .fcm_sweeps import x, y
from .notation import GROUPS, UNIFORM, d, delta, e, each, epsilon, f, i, j, m, n, q
from .staircase import group_step, groups_increase

NO_CROSSING = each(j, 1, m - 1, d(j) > e(j) * (d(m) / e(m)))
a = define("a", fitness_limit_ratio(d(i), d(i + 1), e(i), d(m), e(m)), [i])
b = define("b", complexity_limit_ratio(d(i), e(i), e(i - 1), d(m), e(m)), [i])

Defines(
    "wu.28", [NO_CROSSING], says="The condition that the diagonal stays out of the empty region."
)
Defines("wu.31", [a], says="The limit that Theorem 2 gives for the fitness ratios.")
Defines("wu.32", [b], says="The limit that Theorem 2 gives for the complexity ratios.")


def over_diagonal(group: TermLike) -> Term:
    return d(group) - d(m) / e(m) * e(group)


@lemma(
    And(*GROUPS, NO_CROSSING, between(1, i, m - 1))
    >> And(
        d(m) > 0,
        e(m) > 0,
        over_diagonal(i) > 0,
        defined(a(i)),
        defined(b(i)),
        Eq(a(i), x_from(over_diagonal(i), i)),
        Eq(b(i), y_from(over_diagonal(i), d(m) / e(m), i)),
    )
)
def in_heights(proof: Proof) -> None:
    proof.use(proof.have(And(d(m) > 0, e(m) > 0), groups_increase.at(i=0, k=m), group_step.at()))
    steps = proof.have(
        And(Eq(d(i + 1), d(i) + delta(i + 1)), Eq(e(i - 1), e(i) - epsilon(i))), group_step
    )
    proof.by(at(a), at(b), steps)


@lemma(And(FALLING, NO_CROSSING, between(1, i, m - 1)) >> And(Eq(X(i), a(i)), Eq(Y(i), b(i))))
def diagonal_is_the_hull(proof: Proof) -> None:
    proof.use(proof.apply(in_heights), group_step.at())
    proof.apply(limits_along_a_supporting_line.at(b=0, c=d(m) / e(m), s=0, t=m))


def by_the_diagonal(proof: Proof) -> None:
    from_falling_start(proof)
    proof.use(
        proof.have(And(TendsTo(x(n, i), n, X(i)), TendsTo(y(n, i), n, Y(i))), lemma1.at(), X, Y)
    )
    proof.use(proof.apply(in_heights), proof.apply(diagonal_is_the_hull))


THEOREM_2 = [*UNIFORM, NO_CROSSING, between(1, i, m - 1)]
SHAPE = {"d": d(i), "e": e(i), "d_last": d(m), "e_last": e(m)}

eq29 = Claim(
    "wu.29",
    Eq(Limit(f(n, i) / f(n, i + 1), n), a(i)),
    given=THEOREM_2,
    says="Theorem 2: the fitness ratios converge to Eq. 31.",
    cross_check=iterate_fcm,
    derivation=from_model(derivations.fitness_limit_ratio, **SHAPE, next_delta=delta(i + 1)),
    comparison=By(in_heights.at()),
)
eq30 = Claim(
    "wu.30",
    Eq(Limit(q(n, i) / q(n, i + 1), n), b(i)),
    given=THEOREM_2,
    says="Theorem 2: the complexity ratios converge to Eq. 32.",
    cross_check=iterate_fcm,
    derivation=from_model(derivations.complexity_limit_ratio, **SHAPE, epsilon=epsilon(i)),
    comparison=By(in_heights.at()),
)


@eq29.proved_by
def _(proof: Proof) -> None:
    by_the_diagonal(proof)
    same_tail(proof, TendsTo(f(n, i) / f(n, i + 1), n, a(i)), x(n, i), x)


@eq30.proved_by
def _(proof: Proof) -> None:
    by_the_diagonal(proof)
    same_tail(proof, TendsTo(q(n, i) / q(n, i + 1), n, b(i)), y(n, i), y)


POSITIVE_SOLUTION = And(solves(xs, ys), each(j, 1, m - 1, xs(j) > 0))


@lemma(
    And(*GROUPS, NO_CROSSING, POSITIVE_SOLUTION, between(1, i, m - 1))
    >> And(Eq(xs(i), a(i)), Eq(ys(i), b(i)))
)
def positive_solution_is_unique(proof: Proof) -> None:
    taut = proof.apply(solution_is_taut)
    proof.use(proof.have(each(j, 1, m - 1, height(j) > 0), height))
    telescoped = (j <= m) >> And(Eq(slope(j), slope(1)), Eq(height(j), d(j) - slope(1) * e(j)))
    with proof.induction(j, 1, of=telescoped) as groups:
        groups.by(taut, group_step)
    proof.use(proof.apply(in_heights))
    diagonal = proof.have(Eq(slope(1), d(m) / e(m)), groups.at(j=m), taut)
    both = And(Eq(height(i), over_diagonal(i)), Eq(slope(i), d(m) / e(m)))
    proof.use(proof.have(both, groups.at(j=i), diagonal))
    proof.by(*(proof.apply(solution_from_heights.at(i=group)) for group in (i, i + 1)))


def iterate_to_the_end(random: Random) -> Values:
    """The FCM experiment, with the ratios that it settles at as the solution x, y."""
    values = iterate_fcm(random)
    groups = range(1, values[m] + 1)
    return {**values, xs: settled_ratios(values[f], groups), ys: settled_ratios(values[q], groups)}


TWO_GROUPS = {
    m: 2,
    delta: [2, 1],
    epsilon: [1, 1],
    i: 1,
    xs: {0: 0, 1: Fraction(1, 3)},
    ys: [Fraction(1, 4), 0],
}

Claim(
    "wu.theorem-2-uniqueness",
    And(Eq(xs(i), a(i)), Eq(ys(i), b(i))),
    given=[GROUPS, NO_CROSSING, POSITIVE_SOLUTION, between(1, i, m - 1)],
    says="Eqs. 31 and 32 are the only fixed point of Eqs. 17 to 20 with positive ratios.",
    proof=By(positive_solution_is_unique.at(), in_heights.at()),
    example=TWO_GROUPS,
    cross_check=iterate_to_the_end,
)
