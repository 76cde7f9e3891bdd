"""Appendix B, Eqs. 47 to 55: the equations that the limits solve, and Properties 3 and 4."""

from collections.abc import Callable
from itertools import accumulate, product
from random import Random

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Lemma,
    Or,
    Proof,
    Reason,
    Script,
    Step,
    Term,
    TermLike,
    Values,
    as_term,
    at,
    between,
    defined,
    lemma,
    real,
    reals,
    sequence,
)
from nestsym.nested.formulas import (
    complexity_ratio_step,
    first_complexity_ratio,
    fitness_ratio_step,
)

from .experiments import iterate_fcm, settled_ratios
from .fcm_convergence import FALLING, X, Y, from_falling_start, ratios_converge, y_rule_grows
from .fcm_fixed_points import Sequence, solves, x_equation, xs, y_equation, ys
from .fcm_limits import boundary_ratios_converge, limits_are_a_solution
from .fcm_ratios import eq22, first_x, last_y
from .fcm_sweeps import scores_positive
from .notation import GROUPS, UNIFORM, d, delta, e, each, epsilon, fcm_F, fcm_Q, i, j, k, m
from .staircase import group_step
from .theorem_2 import (
    NO_CROSSING,
    THEOREM_2,
    TWO_GROUPS,
    a,
    b,
    by_the_diagonal,
    in_heights,
    iterate_to_the_end,
    over_diagonal,
    positive_solution_is_unique,
)


@lemma(And(FALLING, between(1, i, m)) >> And(defined(X(i - 1)), defined(Y(i))))
def limits_exist(proof: Proof) -> None:
    proof.use(scores_positive, at(X, i=i - 1), at(Y), proof.apply(boundary_ratios_converge))


def in_the_limit(group: TermLike, equation: Callable[..., Term]) -> Script:
    def script(proof: Proof) -> None:
        from_falling_start(proof)
        for near in (group, group + 1):
            proof.use(limits_exist.at(i=near), proof.apply(boundary_ratios_converge.at(i=near)))
        proof.have(equation(X, Y, as_term(group)), limits_are_a_solution.at(j=group))
        proof.use(at(X, i=0), at(Y, i=m))

    return script


def merged_x(x: Sequence, y: Sequence, size: Sequence) -> Term:
    return Eq(x(i), y(i) / (y(i) + size(i + 1) / size(i) * (1 - x(i - 1))))


def merged_y(x: Sequence, y: Sequence, size: Sequence) -> Term:
    return Eq(y(i), x(i) / (x(i) + size(i) / size(i + 1) * (1 - y(i + 1))))


for number, equation, where, group, rule, source in (
    ("47", x_equation(X, Y, i), between(2, i, m - 1), i, x_equation, "Eq. 17"),
    ("48", Eq(X(1), first_x(Y(1))), m >= 2, 1, x_equation, "Eq. 18"),
    ("49", y_equation(X, Y, i), between(1, i, m - 2), i, y_equation, "Eq. 19"),
    ("50", Eq(Y(m - 1), last_y(X(m - 1))), m >= 2, m - 1, y_equation, "Eq. 20"),
    ("54", merged_x(X, Y, delta), between(1, i, m - 1), i, x_equation, "Eq. 17 with x_0 = 0"),
    ("55", merged_y(X, Y, epsilon), between(1, i, m - 1), i, y_equation, "Eq. 19 with y_m = 0"),
):
    Claim(
        f"wu.{number}",
        equation,
        given=[UNIFORM, where],
        says=f"The limits satisfy {source}.",
        proof=in_the_limit(group, rule),
        cross_check=iterate_fcm,
    )


def within_bounds(proof: Proof) -> None:
    by_the_diagonal(proof)
    proof.use(limits_exist.at(), limits_exist.at(i=i + 1), eq22.at())
    proof.by(ratios_converge.at(n=0))


def bounds(x: Sequence, y: Sequence) -> tuple[Term, Term]:
    start = first_complexity_ratio(e(i - 1), e(i), e(m))
    return And(a(i) <= x(i), x(i) < 1), And(b(i) <= y(i), y(i) < start)


for number, bound, name in zip(("51", "52"), bounds(X, Y), ("fitness", "complexity"), strict=True):
    Claim(
        f"wu.{number}",
        bound,
        given=THEOREM_2,
        says=f"The limit of a {name} ratio lies between the claimed value and its start.",
        proof=within_bounds,
        cross_check=iterate_fcm,
    )


@lemma(
    And(*GROUPS, NO_CROSSING, between(1, i, m - 1))
    >> And(a(i) > 0, b(i) > 0, defined(b(i + 1)), b(i + 1) < 1, y_equation(a, b, i))
)
def claimed_limits_solve_eq49(proof: Proof) -> None:
    proof.use(proof.apply(in_heights))
    proof.use(proof.have(And(a(i) > 0, b(i) > 0), in_heights.at()))
    sizes = And(
        Eq(d(i + 1), d(i) + delta(i + 1)),
        Eq(e(i + 1), e(i) + epsilon(i + 1)),
        Eq(e(i - 1), e(i) - epsilon(i)),
    )
    steps = proof.have(sizes, group_step)
    total = over_diagonal(i) + delta(i + 1)
    proof.use(
        proof.have(
            e(m) / d(m) * d(i + 1) - e(i) > 0,
            proof.have(Eq(e(m) / d(m) * d(i + 1) - e(i), e(m) / d(m) * total), steps),
        )
    )
    above = proof.have(
        Eq(b(i + 1), 1 - d(m) / e(m) * epsilon(i + 1) / total), at(b, i=i + 1), steps
    )
    proof.use(proof.have(b(i + 1) < 1, above))
    proof.by(above, in_heights.at())


def eq49(x: Term, y_above: Term) -> Term:
    return as_term(complexity_ratio_step(epsilon(i), epsilon(i + 1), x, y_above))


x_i, y_next = real("x_i", "x_i"), real("y_next", "y_{i+1}")
Claim(
    "wu.53",
    And(
        eq49(x_i, y_next) > eq49(a(i), y_next),
        eq49(a(i), y_next) >= eq49(a(i), b(i + 1)),
        Eq(eq49(a(i), b(i + 1)), b(i)),
    ),
    given=[GROUPS, NO_CROSSING, between(1, i, m - 1), x_i > a(i), y_next >= b(i + 1), y_next < 1],
    says="By Eq. 49, a fitness ratio above its claimed value makes the complexity ratio so too.",
    proof=By(
        claimed_limits_solve_eq49.at(),
        in_heights.at(),
        y_rule_grows(i, (a(i), y_next), (x_i, y_next)),
        y_rule_grows(i, (a(i), b(i + 1)), (a(i), y_next)),
    ),
    cross_check=iterate_fcm,
)

some_exceeds = Or(xs(j) > a(j), ys(j) > b(j))
property3 = Claim(
    "wu.property-3",
    some_exceeds >> And(xs(i) > a(i), ys(i) > b(i)),
    given=[
        GROUPS,
        NO_CROSSING,
        solves(xs, ys),
        each(i, 1, m - 1, xs(i) >= a(i)),
        between(1, j, m - 1),
        between(1, i, m - 1),
    ],
    says="Property 3: if one ratio of a solution exceeds its claimed value, all do. (None does.)",
    misprint="The index is printed as running to m; it should end at m - 1.",
    example={**TWO_GROUPS, j: 1},
    cross_check=iterate_to_the_end,
)


@property3.proved_by
def _(proof: Proof) -> None:
    proof.use(in_heights.at(i=j), in_heights.at())
    with proof.show(each(k, 1, m - 1, xs(k) > 0)) as positive:
        positive.by(claimed_limits_solve_eq49.at(i=k))
    proof.by(proof.apply(positive_solution_is_unique.at(i=j), positive))


other_x, other_y = sequence("other_x", r"\tilde{x}_{#1}"), sequence("other_y", r"\tilde{y}_{#1}")


def solve_twice(random: Random) -> Values:
    """One solution from the sweeps of Eq. 13, and one from Eq. 1."""
    values = iterate_to_the_end(random)
    rows, columns = (list(accumulate(values[sizes])) for sizes in (epsilon, delta))
    by_eq1 = {
        other_x: settled_ratios(values[fcm_F], rows),
        other_y: settled_ratios(values[fcm_Q], columns),
    }
    return {**values, **by_eq1}


SAME_RATIOS = And(Eq(xs(i), other_x(i)), Eq(ys(i), other_y(i)))
SAME_LAST = Eq(ys(m - 1), other_y(m - 1))

property4 = Claim(
    "wu.property-4",
    And(SAME_LAST >> SAME_RATIOS, Eq(xs(m - 1), other_x(m - 1)) >> SAME_LAST),
    given=[
        GROUPS,
        solves(xs, ys),
        solves(other_x, other_y),
        each(j, 2, m - 1, ys(j) > 0),
        between(1, i, m - 1),
    ],
    says="Property 4: the last complexity ratio of a solution determines all its other ratios, "
    "and they determine it; the last fitness ratio alone does.",
    example={**TWO_GROUPS, other_x: TWO_GROUPS[xs], other_y: TWO_GROUPS[ys]},
    cross_check=solve_twice,
)

own, other, p, s, other_p, other_s = reals("own other p s other_p other_s")
rule_inverts = Lemma(
    "rule_inverts",
    And(
        own > 0,
        other > 0,
        p >= 0,
        other_p >= 0,
        s < 1,
        other_s < 1,
        Eq(fitness_ratio_step(own, other, p, s), fitness_ratio_step(own, other, other_p, other_s)),
    )
    >> And(Eq(s, other_s) >> Eq(p, other_p), And(p > 0, Eq(p, other_p)) >> Eq(s, other_s)),
    By(),
)


def inverted(
    own: Term, other: Term, pair: Callable[[Sequence, Sequence], tuple[Term, Term]]
) -> Reason:
    (p, s), (other_p, other_s) = pair(xs, ys), pair(other_x, other_y)
    return rule_inverts.at(own=own, other=other, p=p, s=s, other_p=other_p, other_s=other_s)


@property4.proved_by
def _(proof: Proof) -> None:
    def near(case: Proof, *groups: Term) -> list[Step]:
        pairs = product(((xs, ys), (other_x, other_y)), groups)
        return [
            case.have(And(x_equation(x, y, group), y_equation(x, y, group)), *proof.hypotheses)
            for (x, y), group in pairs
        ]

    proof.by(proof.have(proof.goal.args[1], *near(proof, m - 1)))
    determined = And(SAME_LAST, i >= 1) >> SAME_RATIOS
    with proof.induction(i, m - 1, of=determined, downward=True) as groups:
        base, step = groups.base, groups.step
        last = inverted(epsilon(m), epsilon(m - 1), lambda x, y: (x(m - 1), y(m)))
        base.by(last, *near(base, m - 1))
        below = inverted(delta(i), delta(i + 1), lambda x, y: (y(i), x(i - 1)))
        step.by(step.have(Eq(xs(i - 1), other_x(i - 1)), below, *near(step, i)), *near(step, i - 1))
