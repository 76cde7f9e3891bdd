"""Where the FCM's ratios go on any perfectly nested matrix, and how fast.

The paper has no such general result; Theorem 2 and the block procedure both follow from it.
"""

from fractions import Fraction
from itertools import accumulate, combinations
from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    ForAll,
    Lambda,
    Limit,
    Proof,
    TendsTo,
    Term,
    TermLike,
    Values,
    at,
    between,
    lemma,
    pass_to_limit,
    real,
    same_tail,
    substitute,
)

from .experiments import iterate_fcm
from .fcm_convergence import FALLING, X, Y, from_falling_start, ratios_converge, ratios_fall
from .fcm_fixed_points import (
    c,
    height,
    hull_follows_a_line_between_contacts,
    is_lower_hull,
    lam,
    no_convex_line_is_higher,
    rises,
    s,
    slope,
    solution_from_heights,
    solution_is_taut,
    solves,
    t,
    u,
    x_equation,
    x_from,
    xs,
    y_equation,
    y_from,
    ys,
)
from .fcm_ratios import complexity_ratio_rule, eq21, fitness_ratio_rule, x_step, y_step
from .fcm_sweeps import (
    complexity_from_fitness,
    complexity_gap,
    ratios_in_range,
    scores_positive,
    x,
    y,
)
from .notation import UNIFORM, always, d, delta, e, each, epsilon, f, i, j, m, n
from .staircase import group_step

LIMITS = {"x": Lambda(i, X(i)), "y": Lambda(i, Y(i))}
U, Slope = (
    Lambda(i, substitute(of(i), {xs: LIMITS["x"], ys: LIMITS["y"]})) for of in (height, slope)
)


@lemma(
    And(FALLING, between(1, i, m))
    >> And(
        TendsTo(x(n, i - 1), n, X(i - 1)),
        TendsTo(y(n, i), n, Y(i)),
        X(i - 1) >= 0,
        X(i - 1) < 1,
        Y(i) >= 0,
        Y(i) < 1,
    )
)
def boundary_ratios_converge(proof: Proof) -> None:
    proof.use(at(X, i=i - 1), at(Y))
    with proof.show(Eq(i, 1) >> TendsTo(x(n, i - 1), n, X(i - 1))) as first:
        with first.show(ForAll(n, Eq(x(n, i - 1), 0), where=n >= 1)) as zero:
            zero.by(ratios_in_range.at(n=n - 1))
        same_tail(first, first.goal, 0, zero)
    with proof.show(Eq(i, m) >> TendsTo(y(n, i), n, Y(i))) as last:
        same_tail(last, last.goal, 0, y)
    proof.use(first, last)
    proof.use(proof.have(proof.goal, ratios_converge.at(), ratios_converge.at(i=i - 1)))


@lemma(FALLING >> solves(X, Y))
def limits_are_a_solution(proof: Proof) -> None:
    with proof.show(each(i, 1, m - 1, And(x_equation(X, Y, i), y_equation(X, Y, i)))) as both:
        both.use(*(both.apply(boundary_ratios_converge.at(i=group)) for group in (i, i + 1)))
        pass_to_limit(both, x_equation(X, Y, i), Eq(x(n, i), x_step(n, i)), n, fitness_ratio_rule)
        pass_to_limit(
            both, y_equation(X, Y, i), Eq(y(n, i), y_step(n, i)), n, complexity_ratio_rule
        )
    proof.by(both, ratios_converge, at(X, i=0), at(Y, i=m))


def growth(group: TermLike) -> Term:
    return f(n + 1, group) / f(n, group)


@lemma(And(FALLING, between(1, i, m)) >> TendsTo(growth(i), n, Slope(i)))
def slope_is_growth(proof: Proof) -> None:
    proof.use(scores_positive, proof.apply(boundary_ratios_converge), at(slope, **LIMITS))
    in_ratios = delta(i) * (1 - y(n, i)) / (epsilon(i) * (1 - x(n + 1, i - 1)))
    with proof.show(always(Eq(growth(i), in_ratios))) as equal:
        equal.by(complexity_gap.at(), complexity_from_fitness.at())
    same_tail(proof, proof.goal, in_ratios, equal)


@lemma(FALLING >> is_lower_hull(U, Slope))
def limits_describe_the_hull(proof: Proof) -> None:
    proof.use(scores_positive)
    with proof.show(each(i, 1, m - 1, Slope(i) <= Slope(i + 1))) as convex:
        convex.use(*(convex.apply(slope_is_growth.at(i=group)) for group in (i, i + 1)))
        with convex.show(always(growth(i) <= growth(i + 1))) as ordered:
            ordered.by(ordered.have(x(n + 1, i) < x(n, i), ratios_fall.at()), x)
        pass_to_limit(convex, convex.goal, growth(i) <= growth(i + 1), n, ordered)
    proof.apply(solution_is_taut.at(**LIMITS), proof.apply(limits_are_a_solution))


def limits_at(height: Term, slope: Term) -> Term:
    """The limits of x_i and y_i, from the height of corner i over the hull and the slope there."""
    return And(Eq(X(i), x_from(height, i)), Eq(Y(i), y_from(height, slope, i)))


@lemma(And(FALLING, between(1, i, m - 1)) >> limits_at(U(i), Slope(i)))
def limits_from_heights(proof: Proof) -> None:
    proof.use(proof.apply(limits_are_a_solution))
    proof.by(*(proof.apply(solution_from_heights.at(**LIMITS, i=group)) for group in (i, i + 1)))


@lemma(
    And(FALLING, is_lower_hull(u, lam), between(1, i, m))
    >> And(Eq(U(i), u(i)), Eq(Slope(i), lam(i)), lam(i) > 0)
)
def hull_is_unique(proof: Proof) -> None:
    proof.use(proof.apply(limits_describe_the_hull), proof.apply(limits_are_a_solution))
    for group in (i - 1, i):
        proof.apply(no_convex_line_is_higher.at(u=U, v=u, mu=lam, i=group, lam=Slope))
        proof.apply(no_convex_line_is_higher.at(v=U, mu=Slope, i=group))
    proof.by(*proof.steps[2:], solution_from_heights.at(**LIMITS), *proof.hypotheses)


@lemma(And(FALLING, is_lower_hull(u, lam), between(1, i, m - 1)) >> limits_at(u(i), lam(i)))
def limits_from_the_hull(proof: Proof) -> None:
    proof.by(proof.apply(hull_is_unique), proof.apply(limits_from_heights))


b = real("b")


def over_line(group: TermLike) -> Term:
    """How far a corner of the border lies above the line d = b + c e."""
    return d(group) - (b + c * e(group))


@lemma(
    And(
        FALLING,
        each(j, 0, m, over_line(j) >= 0),
        Eq(over_line(s), 0),
        Eq(over_line(t), 0),
        s >= 0,
        between(s, i, t),
        t <= m,
        between(1, i, m - 1),
    )
    >> And(Eq(X(i), x_from(over_line(i), i)), (s < i) >> Eq(Y(i), y_from(over_line(i), c, i)))
)
def limits_along_a_supporting_line(proof: Proof) -> None:
    proof.use(proof.apply(limits_describe_the_hull), proof.apply(limits_from_heights))
    heights = Lambda(j, over_line(j))
    proof.use(proof.have(rises(heights, lambda _: c), group_step))
    same = hull_follows_a_line_between_contacts.at(u=U, v=heights, lam=Slope)
    proof.use(proof.apply(same))
    with proof.show((s < i) >> Eq(Slope(i) * epsilon(i), c * epsilon(i))) as parallel:
        below = hull_follows_a_line_between_contacts.at(u=U, v=heights, i=i - 1, lam=Slope)
        parallel.by(parallel.apply(below), group_step.at())


def iterate_with_hull(random: Random) -> Values:
    """The FCM experiment, and its hull found by trying every chord."""
    values = iterate_fcm(random)
    rows, columns = ([0, *accumulate(values[sizes])] for sizes in (epsilon, delta))
    corners = range(len(rows))

    def chord(low: int, high: int, corner: int) -> Fraction:
        share = Fraction(rows[corner] - rows[low], rows[high] - rows[low])
        return columns[low] + share * (columns[high] - columns[low])

    pairs = list(combinations(corners, 2))
    hull = [min(chord(*pair, k) for pair in pairs if pair[0] <= k <= pair[1]) for k in corners]
    heights = {k: columns[k] - hull[k] for k in corners}
    slopes = [(hull[k] - hull[k - 1]) / (rows[k] - rows[k - 1]) for k in corners[1:]]
    return {**values, u: heights, lam: slopes}


HULL = [*UNIFORM, is_lower_hull(u, lam)]

lower_hull = Claim(
    "wu.lower-hull",
    And(Eq(Limit(x(n, i), n), x_from(u(i), i)), Eq(Limit(y(n, i), n), y_from(u(i), lam(i), i))),
    given=[HULL, between(1, i, m - 1)],
    says="Every limit follows from the lower convex hull of the points (e_i, d_i), which has slope "
    "λ_i over group i and lies u_i under point i. A ratio vanishes where the point is on the hull.",
    cross_check=iterate_with_hull,
)


@lower_hull.proved_by
def _(proof: Proof) -> None:
    from_falling_start(proof)
    proof.use(proof.apply(ratios_converge), proof.apply(hull_is_unique))
    proof.apply(limits_from_the_hull)


rate = Claim(
    "wu.fcm-decay-rate",
    And(TendsTo(growth(i), n, lam(i)), TendsTo(x(n + 1, i) / x(n, i), n, lam(i) / lam(i + 1))),
    given=[HULL, between(1, i, m - 1)],
    says="Fitness grows by the hull's slope each sweep. So across a bend a ratio shrinks by the "
    "quotient of the slopes, and at a mere contact it is slower than any exponential.",
    cross_check=iterate_with_hull,
)


@rate.proved_by
def _(proof: Proof) -> None:
    from_falling_start(proof)
    for group in (i, i + 1):
        proof.use(proof.apply(slope_is_growth.at(i=group)), proof.apply(hull_is_unique.at(i=group)))
    same_tail(proof, rate.statement.args[1], growth(i) / growth(i + 1), x)
    proof.by(ratios_in_range, x)


touching = Claim(
    "wu.fcm-slow-decay",
    Eq(x(n, 1), 1 / (1 + n * (1 + delta(2) / delta(1)))),
    given=[UNIFORM, Eq(m, 2), Eq(delta(1) * epsilon(2), delta(2) * epsilon(1)), n >= 0],
    says="With two groups and a corner on the diagonal, the fitness ratio vanishes exactly as 1/n.",
    cross_check=iterate_fcm,
)


@touching.proved_by
def _(proof: Proof) -> None:
    from_falling_start(proof)
    with proof.induction(n, of=Eq(1 / x(n, 1), 1 + n * (1 + delta(2) / delta(1)))) as sweeps:
        sweeps.base.by(eq21.at(i=1))
        step = sweeps.step
        step.use(
            step.have(
                And(x(n, 1) > 0, y(n, 1) > 0, Eq(y(n, 2), 0), Eq(x(n + 1, 0), 0)),
                ratios_in_range.at(i=1),
            )
        )
        sizes = step.have(Eq(epsilon(1), delta(1) * epsilon(2) / delta(2)))
        rules = (fitness_ratio_rule.at(n=n + 1, i=1), complexity_ratio_rule.at(i=1))
        step.have(Eq(1 / x(n + 1, 1), 1 / x(n, 1) + 1 + delta(2) / delta(1)), *rules, sizes)
    proof.by(ratios_in_range.at(i=1))
