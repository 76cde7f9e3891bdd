"""Section III.2: Eq. 4, from the definition of the MEM on the full matrix."""

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Exists,
    ForAll,
    Lambda,
    Lemma,
    Proof,
    Sum,
    Term,
    at,
    between,
    defined,
    lemma,
    sum_constant,
    sum_split,
)
from nestsym.nested.formulas import mem_step

from .experiments import iterate_mem
from .notation import STAIRCASE, D, Delta, N, alpha, each, exports, i, j, k, n
from .notation import mem_F as F
from .notation import mem_Q as Q
from .staircase import NESTED, degree_step, degrees_increase, row_sum


def held(last: Term) -> Term:
    """The summed complexity of the first products, at step n."""
    return Sum(Q(n, alpha), (alpha, 1, last))


def in_order(step: Term) -> Term:
    return each(j, 1, N, And(F(step, j) > 0, each(k, j, N, F(step, j) <= F(step, k))))


@lemma(And(NESTED, n >= 0, between(1, i, N)) >> Eq(F(n + 1, i), held(D(i))))
def fitness_is_a_partial_sum(proof: Proof) -> None:
    proof.by(F, row_sum.at(phi=Lambda(alpha, Q(n, alpha))))


@lemma(
    And(NESTED, in_order(n), between(0, i, N - 1))
    >> Eq(held(D(i + 1)), held(D(i)) + F(n, i + 1) * Delta(i + 1))
)
def new_products_score_as_their_country(proof: Proof) -> None:
    proof.use(degree_step.at(i=i), proof.have(D(i) >= 0, degree_step, degrees_increase))
    with proof.show(each(alpha, D(i) + 1, D(i + 1), Eq(Q(n, alpha), F(n, i + 1)))) as least:
        exporters = Lambda(j, Eq(exports(j, alpha), 1))
        minimum = at("minimum_where_attained", f=Lambda(j, F(n, j)), P=exporters, k=i + 1, a=1, b=N)
        least.by(Q, least.apply(minimum, exports, degrees_increase))
    scores = Lambda(alpha, Q(n, alpha))
    proof.apply(sum_constant.at(f=scores, c=F(n, i + 1), a=D(i) + 1, b=D(i + 1)), least)
    proof.by(sum_split.at(f=scores, a=1, s=D(i), b=D(i + 1)))


@lemma(And(NESTED, n >= 0) >> in_order(n))
def fitness_is_in_order(proof: Proof) -> None:
    with proof.induction(n, of=in_order(n)) as steps:
        steps.base.by(F)
        step = steps.step
        grows = step.have(
            each(i, 0, N - 1, held(D(i + 1)) >= held(D(i))), new_products_score_as_their_country
        )
        first = step.have(
            (N >= 1) >> (held(D(1)) > 0),
            new_products_score_as_their_country.at(i=0),
            degree_step,
            "sum_empty",
        )
        with step.show(each(j, 1, N, each(k, j, N, held(D(j)) <= held(D(k))))) as rising:
            with rising.induction(k, j) as rows:
                rows.by(grows)
        step.by(rising.at(j=1), rising, first, fitness_is_a_partial_sum)


@lemma(And(NESTED, N >= 1, n >= 0) >> ForAll(i, defined(F(n, i))))
def every_product_has_an_exporter(proof: Proof) -> None:
    with proof.induction(n, of=ForAll(i, defined(F(n, i)))) as steps:
        steps.base.by(F.is_defined)
        with steps.step.show(each(alpha, 1, D(N), defined(Q(n, alpha)))) as products:
            exporter = Exists(j, Eq(exports(j, alpha), 1), where=between(1, j, N))
            products.by(Q.is_defined, products.exhibit(exporter, N, exports))
        steps.step.by(F.is_defined)


positive = Claim(
    "wu.mem-positive",
    F(n, i) > 0,
    given=[STAIRCASE, n >= 0, between(1, i, N)],
    says="On a perfectly nested matrix every MEM iterate is defined and positive.",
    proof=By(every_product_has_an_exporter, fitness_is_in_order),
    cross_check=iterate_mem,
)

eq4 = Claim(
    "wu.4",
    Eq(F(n + 1, i + 1), mem_step(F(n + 1, i), F(n, i + 1), Delta(i + 1))),
    given=[STAIRCASE, n >= 0, between(1, i, N - 1)],
    says="A country's MEM fitness is that of the country before it, plus its additional products.",
    misprint="The tilde belongs on both terms of step n+1 or on neither; nothing is normalised.",
    cross_check=iterate_mem,
)


@eq4.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    order = proof.apply(fitness_is_in_order)
    proof.by(fitness_is_a_partial_sum, new_products_score_as_their_country.at(i=i), order)


@lemma(And(NESTED, n >= 0, N >= 1) >> Eq(F(n + 1, 1), F(n, 1) * Delta(1)))
def first_country(proof: Proof) -> None:
    order = proof.apply(fitness_is_in_order)
    new_products = new_products_score_as_their_country.at(i=0)
    proof.by(fitness_is_a_partial_sum, new_products, order, degree_step, "sum_empty")


least_fit = Claim(
    "wu.mem-least-fit",
    Eq(F(n, 1), Delta(1) ** n),
    given=[STAIRCASE, n >= 0, N >= 1],
    says="The least-fit country's MEM fitness grows as a power of its diversification.",
    cross_check=iterate_mem,
)


@least_fit.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    with proof.induction(n) as steps:
        steps.base.by(F)
        steps.step.by(first_country, "power_step")


starts_at_one = Lemma("starts_at_one", Eq(F(0, i), 1), By(F))
