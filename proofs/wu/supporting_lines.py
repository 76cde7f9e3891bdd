"""The limits of Eq. 1 for the countries and products between two contacts of a supporting line.

The diagonal of Theorem 2 is such a line, and so is the diagonal of each block.
"""

from collections.abc import Callable

from nestsym.claims.api import (
    And,
    Eq,
    Exists,
    Proof,
    TendsTo,
    Term,
    TermLike,
    between,
    integers,
    lemma,
    substitute,
)

from .fcm_convergence import uniform_start_falls
from .fcm_countries import (
    COUNTRY_LIMIT,
    ONES,
    PRODUCT_LIMIT,
    country_ratio,
    from_start,
    product_ratio,
    scores_follow_their_groups,
)
from .fcm_fixed_points import c, s, t, y_from
from .fcm_limits import b, limits_along_a_supporting_line, over_line
from .notation import D, N, alpha, d, delta, e, each, epsilon, i, j, k, m, n
from .staircase import (
    GROUPED,
    E,
    corners,
    countries_without,
    degree_in_group,
    degree_step,
    degrees_increase,
    g,
    group_of_country,
    group_of_product,
    group_step,
    groups_increase,
)

low, high, own = integers("low high own")


def line(country: TermLike) -> Term:
    return b + c * country


# A line that no point (k, D_k) lies under, and that touches the points s and t.
SUPPORTED = And(
    GROUPED,
    each(k, 0, N, D(k) >= line(k)),
    s >= 0,
    s < t,
    t <= N,
    Eq(D(s), line(s)),
    Eq(D(t), line(t)),
)


@lemma(SUPPORTED >> And(c > 0, each(j, 0, m, over_line(j) >= 0)))
def line_supports_the_groups(proof: Proof) -> None:
    proof.have(c > 0, degrees_increase.at(i=1, k=t), degree_step.at(i=0))
    with proof.show(each(j, 0, m, over_line(j) >= 0)) as below:
        below.by(corners.at(g=j))


@lemma(
    And(SUPPORTED, between(0, i, N), Eq(D(i), line(i)))
    >> Exists(j, Eq(e(j), i), where=between(0, j, m))
)
def contact_is_a_corner(proof: Proof) -> None:
    with proof.show(Eq(i, 0) >> proof.goal) as origin:
        origin.exhibit(proof.goal, 0, group_step.at())
    with proof.show((i > 0) >> proof.goal) as later:
        group_of_country(later, own, i)
        # Within a group the border is level, and the line would rise through it.
        level = (degree_in_group.at(g=own), degree_in_group.at(g=own, i=i + 1))
        later.exhibit(proof.goal, own, *level, line_supports_the_groups.at())


def along_the_line(proof: Proof) -> None:
    """Name the groups that end at the two contacts, and recall what holds for the group `own`."""
    proof.use(
        proof.apply(line_supports_the_groups), proof.apply(uniform_start_falls.at(start=ONES))
    )
    for group, contact in ((low, s), (high, t)):
        proof.obtain(group, proof.apply(contact_is_a_corner.at(i=contact)))
        proof.use(proof.have(Eq(over_line(group), 0), corners.at(g=group)))
    proof.use(proof.apply(scores_follow_their_groups.at(start=ONES, g=own)))


GROUP_LIMITS = limits_along_a_supporting_line.at(start=ONES, s=low, t=high, i=own)


def country_limit(height: Callable[[Term], Term]) -> Term:
    return (D(i) - height(i)) / (D(i + 1) - height(i))


def product_limit(country: Term) -> Term:
    return (country - E(alpha + 1)) / (country - E(alpha))


@lemma(
    And(SUPPORTED, between(s, i, t), between(1, i, N - 1))
    >> And(D(i + 1) > line(i), TendsTo(country_ratio(n), n, country_limit(line)))
)
def countries_along_a_line(proof: Proof) -> None:
    group_of_country(proof, own, i)
    along_the_line(proof)
    proof.use(proof.have(D(i + 1) > line(i)), proof.apply(degree_in_group.at(g=own)))
    limit = from_start(ONES, substitute(COUNTRY_LIMIT, {g: own}))
    same = Eq(limit, country_limit(line))
    inside = proof.have((i < e(own)) >> same, degree_in_group.at(g=own, i=i + 1))
    with proof.show((i >= e(own)) >> same) as corner:
        corner.use(corner.have(And(between(low, own, high), own < m), groups_increase))
        next_degree = Eq(D(i + 1), d(own) + delta(own + 1))
        corner.use(
            corner.have(
                next_degree, degree_in_group.at(g=own + 1, i=i + 1), group_step.at(i=own + 1)
            )
        )
        corner.apply(GROUP_LIMITS)
    proof.have(same, inside, corner)


@lemma(
    And(SUPPORTED, D(s) < alpha, alpha <= D(t), alpha < D(N))
    >> And((alpha - b) / c > E(alpha), TendsTo(product_ratio(n), n, product_limit((alpha - b) / c)))
)
def products_along_a_line(proof: Proof) -> None:
    proof.use(proof.have(alpha >= 1, degrees_increase.at(i=0, k=s), degree_step.at()))
    group_of_product(proof, own, alpha)
    along_the_line(proof)
    proof.use(proof.apply(countries_without.at(g=own)))
    proof.use(proof.have((alpha - b) / c > E(alpha), proof.have(over_line(own - 1) >= 0)))
    limit = from_start(ONES, substitute(PRODUCT_LIMIT, {g: own}))
    same = Eq(limit, product_limit((alpha - b) / c))
    inside = proof.have((alpha < d(own)) >> same, countries_without.at(g=own, alpha=alpha + 1))
    with proof.show((alpha >= d(own)) >> same) as corner:
        ends = (corners.at(g=low), corners.at(g=high))
        corner.use(corner.have(And(low < own, own <= high, own < m), groups_increase, *ends))
        after = (
            countries_without.at(g=own + 1, alpha=alpha + 1),
            group_step.at(i=own + 1),
            group_step.at(i=own),
        )
        sizes = corner.have(
            And(Eq(E(alpha + 1), e(own)), Eq(E(alpha), e(own) - epsilon(own)), Eq(alpha, d(own))),
            *after,
        )
        formula = y_from(over_line(own), c, own)
        corner.use(corner.have(over_line(own) >= 0))
        corner.by(
            corner.have(Eq(formula, product_limit((d(own) - b) / c)), sizes),
            corner.apply(GROUP_LIMITS),
            sizes,
        )
    proof.have(same, inside, corner)
