"""Section III.3.1, Eqs. 33 to 37: Theorem 2 for single countries and products, under Eq. 1."""

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Iff,
    Lemma,
    Limit,
    Proof,
    Script,
    TermLike,
    between,
    define,
    lemma,
)

from .experiments import iterate_fcm
from .fcm_countries import country_ratio, iterates_positive, product_ratio
from .notation import D, N, alpha, d, e, each, i, j, k, m, n
from .staircase import (
    GROUPED,
    GROUPING,
    corners,
    degree_in_group,
    degree_step,
    group_of_country,
    group_step,
    groups_increase,
)
from .supporting_lines import (
    countries_along_a_line,
    country_limit,
    own,
    product_limit,
    products_along_a_line,
)
from .theorem_2 import NO_CROSSING

M = define("M", D(N))
EQ_35 = each(k, 1, N - 1, D(k) > M() / N * k)


@lemma(GROUPED >> And(Eq(M(), d(m)), Eq(M(), D(N)), M() >= 1, N >= 1, Eq(D(0), 0)))
def size(proof: Proof) -> None:
    proof.by(M, corners.at(g=m), groups_increase.at(i=0, k=m), group_step.at(), degree_step.at())


eq35 = Claim(
    "wu.35",
    Iff(NO_CROSSING, EQ_35),
    given=GROUPING,
    says="Condition 28, country by country.",
    misprint="No range is printed. It is read for i < N, since at i = N the two sides are equal.",
    cross_check=iterate_fcm,
)


@eq35.proved_by
def _(proof: Proof) -> None:
    proof.use(proof.apply(size))
    proof.use(proof.have(And(Eq(M() / N, d(m) / e(m)), M() / N > 0, Eq(M() / N * N, M()))))
    with proof.show(EQ_35 >> NO_CROSSING) as groups:
        groups.by(
            corners.at(g=j),
            groups_increase.at(i=0, k=j),
            groups_increase.at(i=j, k=m),
            group_step.at(),
        )
    with proof.show(NO_CROSSING >> EQ_35) as countries:
        group_of_country(countries, own, k)
        countries.by(degree_in_group.at(g=own, i=k))


DIAGONAL: dict[str, TermLike] = {"b": 0, "c": M() / N, "s": 0, "t": N}
P = define("P", i * M() / N, [i], "P_{#1 x}")
R = define("R", alpha * N / M(), [alpha], "R_{#1 y}")


def along_the_diagonal(ratios: Lemma) -> Script:
    def script(proof: Proof) -> None:
        proof.use(iterates_positive, proof.apply(size), P, R)
        with proof.show(each(k, 0, N, D(k) >= 0 + M() / N * k)) as below:
            below.by(below.have(Eq(M() / N * N, M())))
        proof.use(proof.apply(ratios.at(**DIAGONAL), below))
        proof.by(P, R)

    return script


UNDER_DIAGONAL = [*GROUPING, EQ_35]

for number, limit, says in (
    ("33", country_limit(lambda row: M() / N * row), "Theorem 2 for the fitness of each country."),
    ("36", country_limit(P), "Eq. 33, as distances from where the diagonal meets a row."),
):
    Claim(
        f"wu.{number}",
        Eq(Limit(country_ratio(n), n), limit),
        given=[UNDER_DIAGONAL, between(1, i, N - 1)],
        says=says,
        proof=along_the_diagonal(countries_along_a_line),
        cross_check=iterate_fcm,
    )

for number, limit, says in (
    ("34", product_limit(N / M() * alpha), "Theorem 2 for the complexity of each product."),
    ("37", product_limit(R(alpha)), "Eq. 34, as distances from where the diagonal meets a column."),
):
    Claim(
        f"wu.{number}",
        Eq(Limit(product_ratio(n), n), limit),
        given=[UNDER_DIAGONAL, between(1, alpha, M() - 1)],
        says=says,
        proof=along_the_diagonal(products_along_a_line),
        cross_check=iterate_fcm,
    )
