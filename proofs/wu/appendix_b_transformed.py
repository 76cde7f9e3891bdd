"""Appendix B.1, Eqs. 56 to 62: the equations for a matrix with one more group put in front."""

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Defines,
    Definition,
    Eq,
    If,
    Ne,
    Proof,
    Script,
    Term,
    TermLike,
    at,
    between,
    define,
    lemma,
    real,
)

from .appendix_b import merged_x, merged_y
from .experiments import iterate_fcm
from .fcm_fixed_points import solves, x_equation, xs, y_equation, ys
from .notation import GROUPS, d, delta, e, epsilon, i, m
from .staircase import group_step, groups_increase
from .theorem_2 import TWO_GROUPS, iterate_to_the_end


def primed(name: str, latex: str, body: Term) -> Definition:
    return define(f"{name}_prime", body, [i], rf"{latex}'_{{#1}}")


new_delta, new_epsilon = real("new_delta", r"\delta'_1"), real("new_epsilon", r"\epsilon'_1")
x_ = primed("x", "x", If(i >= 2, xs(i - 1), 0))
y_ = primed("y", "y", If(i >= 2, ys(i - 1), 0))
delta_ = primed("delta", r"\delta", If(i >= 2, delta(i - 1), new_delta))
epsilon_ = primed("epsilon", r"\epsilon", If(i >= 2, epsilon(i - 1), new_epsilon))
d_ = primed("d", "d", If(i >= 1, new_delta + d(i - 1), 0))
e_ = primed("e", "e", If(i >= 1, new_epsilon + e(i - 1), 0))
EXTENDED = [*GROUPS, new_delta > 0, new_epsilon > 0]

Defines("wu.56", [x_, y_], says="The ratios, shifted by one group; the new first ones are zero.")


def by_shifting(original: Term) -> Script:
    def script(proof: Proof) -> None:
        with proof.show((i >= 2) >> proof.goal) as old:
            old.use(old.have(And(xs(i - 1) >= 0, ys(i - 1) >= 0, xs(i - 2) < 1, ys(i) < 1)))
            old.by(x_, y_, delta_, epsilon_, old.have(original, *proof.hypotheses))
        proof.have((i < 2) >> proof.goal, x_, y_, delta_, epsilon_)

    return script


for number, equation, original in (
    ("57", merged_x(x_, y_, delta_), x_equation(xs, ys, i - 1)),
    ("58", merged_y(x_, y_, epsilon_), y_equation(xs, ys, i - 1)),
):
    Claim(
        f"wu.{number}",
        equation,
        given=[EXTENDED, solves(xs, ys), between(1, i, m)],
        says=f"A shifted solution satisfies Eq. {int(number) - 3} for the larger matrix.",
        proof=by_shifting(original),
        example={**TWO_GROUPS, new_delta: 1, new_epsilon: 1},
        cross_check=iterate_to_the_end,
    )


def across(products: TermLike, countries: TermLike) -> Term:
    return e_(m + 1) * d_(products) - e_(countries) * d_(m + 1)


x_formula, y_formula = across(i, i) / across(i + 1, i), across(i, i) / across(i, i - 1)
x_bar = primed("x_bar", r"\bar{x}", x_formula)
y_bar = primed("y_bar", r"\bar{y}", y_formula)


@lemma(
    And(*EXTENDED, between(1, i, m + 1))
    >> And(
        Eq(d_(i), d_(i - 1) + delta_(i)),
        Eq(e_(i), e_(i - 1) + epsilon_(i)),
        delta_(i) > 0,
        epsilon_(i) > 0,
        d_(i) > 0,
        e_(i) > 0,
    )
)
def extended_step(proof: Proof) -> None:
    proof.by(d_, e_, delta_, epsilon_, group_step.at(i=i - 1), groups_increase.at(i=0, k=i - 1))


@lemma(
    And(*EXTENDED, between(1, i, m), Ne(across(i + 1, i), 0), Ne(across(i, i - 1), 0))
    >> And(
        Eq(
            y_bar(i) + delta_(i + 1) / delta_(i) * (1 - x_bar(i - 1)),
            across(i + 1, i) / across(i, i - 1),
        ),
        Eq(
            x_bar(i) + epsilon_(i) / epsilon_(i + 1) * (1 - y_bar(i + 1)),
            across(i, i - 1) / across(i + 1, i),
        ),
    )
)
def denominators(proof: Proof) -> None:
    proof.use(*(proof.apply(extended_step.at(i=group)) for group in (i, i + 1)))
    sizes = (
        Eq(size(group), total(group) - total(group - 1))
        for size, total in ((delta_, d_), (epsilon_, e_))
        for group in (i, i + 1)
    )
    proof.by(x_bar, y_bar, proof.have(And(*sizes)))


def by_substitution(proof: Proof) -> None:
    proof.use(*(proof.apply(extended_step.at(i=group)) for group in (i, i + 1)))
    proof.by(proof.apply(denominators), at(x_bar), at(y_bar))


for number, ratio, formula, equation in (
    ("59", x_bar, x_formula, merged_x(x_bar, y_bar, delta_)),
    ("60", y_bar, y_formula, merged_y(x_bar, y_bar, epsilon_)),
):
    Claim(
        f"wu.{number}",
        And(Eq(ratio(i), formula), equation),
        given=[EXTENDED, between(1, i, m)],
        says=f"The formulas of Theorem 2 solve Eq. {int(number) - 2}, unless they divide by zero.",
        requires=[Ne(across(i + 1, i), 0), Ne(across(i, i - 1), 0)],
        # The matrix meets Eq. 28, as Appendix B assumes; the new group's sizes are arbitrary.
        counterexample={m: 2, delta: [2, 1], epsilon: [1, 1], new_delta: 1, new_epsilon: 6, i: 1},
        proof=by_substitution,
        cross_check=iterate_fcm,
    )


def in_old_sizes(countries: Term) -> Term:
    all_countries, all_products = new_epsilon + e(m), new_delta + d(m)
    return all_countries * (new_delta + d(m - 1)) - (new_epsilon + e(countries)) * all_products


LAST_EXISTS = [*EXTENDED, m >= 2, Ne(across(m, m - 1), 0)]
eq61 = Claim(
    "wu.61",
    And(
        Eq(y_bar(m), across(m, m) / across(m, m - 1)),
        Eq(y_bar(m), in_old_sizes(m - 1) / in_old_sizes(m - 2)),
    ),
    given=LAST_EXISTS,
    says="The last component of that solution, in the sizes of the original matrix.",
    proof=By(y_bar, d_, e_),
    cross_check=iterate_fcm,
)

last_y = y_bar(m)
divisor = epsilon(m) - (epsilon(m) + epsilon(m - 1)) * last_y
eq62 = Claim(
    "wu.62",
    Eq(new_delta, (1 + e(m)) * delta(m) * (1 - last_y) / divisor - d(m)),
    given=[LAST_EXISTS, Eq(new_epsilon, 1)],
    says="Eq. 61 solved for the size of the new group.",
    cross_check=lambda random: {**iterate_fcm(random), new_epsilon: 1},
)


@eq62.proved_by
def _(proof: Proof) -> None:
    sizes = And(
        Eq(d(m - 1), d(m) - delta(m)),
        Eq(e(m - 1), e(m) - epsilon(m)),
        Eq(e(m - 2), e(m) - epsilon(m) - epsilon(m - 1)),
    )
    formula, steps = proof.apply(eq61, y_bar), proof.have(sizes, group_step)
    below = in_old_sizes(m - 2)
    proof.use(
        proof.have(
            And(Ne(below, 0), e(m) > 0), d_, e_, groups_increase.at(i=0, k=m), group_step.at()
        )
    )
    value = proof.have(Eq(last_y, in_old_sizes(m - 1) / below), formula)
    simple = proof.have(Eq(divisor, epsilon(m - 1) * (1 + e(m)) * delta(m) / below), value, steps)
    proof.use(proof.have(Ne(divisor, 0), simple))
    proof.by(simple, value, steps)
