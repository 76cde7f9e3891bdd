"""The geometry of a solution of Eqs. 54 and 55: it describes the lower convex hull of the border.

The border's corners are the points (e_i, d_i). A solution gives each a height u_i above a broken
line from the first corner to the last, whose slope over group i is lambda_i. The line bends only
where the height is zero.
"""

from collections.abc import Callable

from nestsym.claims.api import (
    And,
    Eq,
    If,
    Lambda,
    Proof,
    Term,
    TermLike,
    at,
    between,
    define,
    integers,
    lemma,
    real,
    sequence,
)
from nestsym.nested.formulas import complexity_ratio_step, fitness_ratio_step

from .notation import GROUPS, delta, each, epsilon, i, j, m

Sequence = Callable[[TermLike], Term]

xs, ys = sequence("x"), sequence("y")


def x_equation(x: Sequence, y: Sequence, group: Term) -> Term:
    return Eq(x(group), fitness_ratio_step(delta(group), delta(group + 1), y(group), x(group - 1)))


def y_equation(x: Sequence, y: Sequence, group: Term) -> Term:
    return Eq(
        y(group), complexity_ratio_step(epsilon(group), epsilon(group + 1), x(group), y(group + 1))
    )


def solves(x: Sequence, y: Sequence) -> Term:
    inside = And(x(j) >= 0, x(j) < 1, y(j) >= 0, y(j) < 1)
    equations = And(x_equation(x, y, j), y_equation(x, y, j))
    return And(Eq(x(0), 0), Eq(y(m), 0), each(j, 1, m - 1, inside), each(j, 1, m - 1, equations))


def rises(height: Sequence, slope: Sequence) -> Term:
    return each(j, 1, m, Eq(height(j), height(j - 1) + delta(j) - slope(j) * epsilon(j)))


def is_below(height: Sequence, slope: Sequence) -> Term:
    """The broken line is convex, and no corner of the border lies under it."""
    convex = each(j, 1, m - 1, slope(j) <= slope(j + 1))
    return And(rises(height, slope), each(j, 0, m, height(j) >= 0), convex)


def is_taut(height: Sequence, slope: Sequence) -> Term:
    """The broken line joins the first corner to the last, and bends only at corners."""
    straight = each(j, 1, m - 1, (height(j) > 0) >> Eq(slope(j + 1), slope(j)))
    return And(Eq(height(0), 0), Eq(height(m), 0), straight)


def is_lower_hull(height: Sequence, slope: Sequence) -> Term:
    return And(is_below(height, slope), is_taut(height, slope))


def x_from(height: Term, group: Term) -> Term:
    """The fitness ratio at the end of a group, whose corner is this high over the line."""
    return height / (height + delta(group + 1))


def y_from(height: Term, slope: Term, group: Term) -> Term:
    """The complexity ratio there, given also the line's slope over the group."""
    return height / (height + slope * epsilon(group))


height = define("height", If(i < m, delta(i + 1) * xs(i) / (1 - xs(i)), 0), [i], "U_{#1}")
slope = define(
    "slope", delta(i) * (1 - ys(i)) / (epsilon(i) * (1 - xs(i - 1))), [i], r"\Lambda_{#1}"
)
SOLUTION = And(*GROUPS, solves(xs, ys))


@lemma(And(SOLUTION, between(1, i, m)) >> Eq(height(i), delta(i) * ys(i) / (1 - xs(i - 1))))
def height_from_below(proof: Proof) -> None:
    with proof.show((i < m) >> proof.goal) as inside:
        inside.use(inside.have(And(xs(i - 1) < 1, ys(i) >= 0, xs(i) < 1)))
        inside.by(height, inside.have(x_equation(xs, ys, i)))
    proof.have(Eq(i, m) >> proof.goal, height)


@lemma(
    And(SOLUTION, between(1, i, m))
    >> And(
        Eq(height(i), height(i - 1) + delta(i) - slope(i) * epsilon(i)),
        slope(i) > 0,
        Eq(xs(i - 1), x_from(height(i - 1), i - 1)),
        Eq(ys(i), y_from(height(i), slope(i), i)),
    )
)
def solution_from_heights(proof: Proof) -> None:
    proof.use(proof.have(And(xs(i - 1) >= 0, xs(i - 1) < 1, ys(i) >= 0, ys(i) < 1)))
    below = proof.have(Eq(height(i - 1), delta(i) * xs(i - 1) / (1 - xs(i - 1))), height)
    proof.use(
        proof.have(
            And(height(i - 1) >= 0, height(i) >= 0, slope(i) > 0),
            below,
            height_from_below.at(),
            slope,
        )
    )
    proof.by(below, height_from_below.at(), at(slope))


@lemma(And(SOLUTION, between(1, i, m - 1), height(i) > 0) >> Eq(slope(i + 1), slope(i)))
def straight_where_high(proof: Proof) -> None:
    proof.use(proof.have(And(xs(i - 1) < 1, xs(i) < 1, ys(i) < 1, ys(i + 1) < 1, xs(i) >= 0)))
    proof.use(proof.have(xs(i) > 0, height))
    first = proof.have(
        Eq(delta(i) / (1 - xs(i - 1)), delta(i + 1) * xs(i) / ((1 - xs(i)) * ys(i))) & (ys(i) > 0),
        height_from_below.at(),
        at(height),
    )
    own = proof.have(Eq(slope(i), delta(i) / (1 - xs(i - 1)) * (1 - ys(i)) / epsilon(i)), slope)
    proof.by(own, first, proof.have(y_equation(xs, ys, i)), at(slope, i=i + 1))


@lemma(SOLUTION >> And(rises(height, slope), each(j, 0, m, height(j) >= 0), is_taut(height, slope)))
def solution_is_taut(proof: Proof) -> None:
    proof.have(rises(height, slope), solution_from_heights)
    proof.have(And(each(j, 0, m, height(j) >= 0), Eq(height(0), 0), Eq(height(m), 0)), height)
    proof.by(straight_where_high)


u, lam = sequence("u"), sequence("lam", r"\lambda_{#1}")
v, mu = sequence("v"), sequence("mu")


@lemma(
    And(*GROUPS, rises(u, lam), is_taut(u, lam), is_below(v, mu), between(0, i, m))
    >> (u(i) <= v(i))
)
def no_convex_line_is_higher(proof: Proof) -> None:
    # Once the taut line is the lower one it is also the flatter one, and it never catches up.
    with proof.induction(
        j, 0, of=And(j <= m, u(j) > v(j)) >> And(j >= 1, lam(j) < mu(j))
    ) as flatter:
        flatter.step.by(*proof.hypotheses)
    with proof.induction(j, i, of=And(j <= m, u(i) > v(i)) >> (u(j) > v(j))) as behind:
        behind.step.by(flatter.at(j=j), *proof.hypotheses)
    proof.by(behind.at(j=m), *proof.hypotheses)


s, t = integers("s t")
c = real("c")


@lemma(
    And(
        *GROUPS,
        is_lower_hull(u, lam),
        is_below(v, lambda _: c),
        s >= 0,
        between(s, i, t),
        t <= m,
        Eq(v(s), 0),
        Eq(v(t), 0),
    )
    >> Eq(u(i), v(i))
)
def hull_follows_a_line_between_contacts(proof: Proof) -> None:
    for group in (s, i, t):
        proof.use(proof.apply(no_convex_line_is_higher.at(mu=Lambda(j, c), i=group)))
    # Once the hull is above the line it is also steeper, and it never comes back.
    with proof.induction(j, s, of=And(j <= m, u(j) < v(j)) >> And(j >= 1, lam(j) > c)) as steeper:
        steeper.step.by(*proof.hypotheses)
    with proof.induction(j, i, of=And(j <= m, u(i) < v(i)) >> (u(j) < v(j))) as ahead:
        ahead.step.by(steeper.at(j=j), *proof.hypotheses)
    proof.by(ahead.at(j=t))
