"""Section III.2: Eq. 4, from the definition of the MEM on the full matrix, and its solution."""

from nestsym.claims.api import (
    MAXIMA,
    SUMS,
    And,
    By,
    ByInduction,
    Claim,
    Eq,
    Exists,
    ForAll,
    Lambda,
    Lemma,
    Max,
    Proof,
    Sum,
    Term,
    at,
    between,
    defined,
    lemma,
    recurrence,
    sequence,
    sum_congruent,
    sum_constant,
    sum_scaled,
    sum_split,
)
from nestsym.nested.formulas import mem_step

from .mem_experiments import iterate_mem
from .notation import STAIRCASE, D, Delta, H, N, alpha, each, exports, i, j, k, n
from .notation import mem_F as F
from .notation import mem_Q as Q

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


def held(last: Term) -> Term:
    """The summed complexity of the first products, at step n."""
    return Sum(Q(n, alpha), (alpha, 1, last))


def in_order(step: Term) -> Term:
    return each(j, 1, N, And(F(step, j) > 0, each(k, j, N, F(step, j) <= F(step, k))))


@lemma(And(NESTED, n >= 0, between(1, i, N)) >> Eq(F(n + 1, i), held(D(i))))
def fitness_is_a_partial_sum(proof: Proof) -> None:
    row = Lambda(alpha, exports(i, alpha) * Q(n, alpha))
    proof.use(proof.have(between(0, D(i), D(N)), degree_step, degrees_increase))
    own = proof.apply(sum_congruent.at(f=row, g=Lambda(alpha, Q(n, alpha)), a=1, b=D(i)), exports)
    others = proof.apply(sum_constant.at(f=row, c=0, a=D(i) + 1, b=D(N)), exports)
    proof.by(F, own, others, sum_split.at(f=row, a=1, s=D(i), b=D(N)))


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


# The complete homogeneous polynomial: the sum of all monomials of degree n in Delta_1..Delta_i,
# grouped by the power of the last variable.
h = sequence("h", r"h_{#2}(\Delta_1,\dots,\Delta_{#1})", indices=2)
(h,) = recurrence(
    Eq(h(i + 1, n), Sum(Delta(i + 1) ** (n - k) * h(i, k), (k, 0, n))),
    Eq(h(1, n), Delta(1) ** n),
)


@lemma(And(i >= 1, n >= 0) >> Eq(h(i + 1, n + 1), h(i, n + 1) + h(i + 1, n) * Delta(i + 1)))
def polynomial_step(proof: Proof) -> None:
    now, before = (Lambda(k, Delta(i + 1) ** (d - k) * h(i, k)) for d in (n + 1, n))
    proof.apply(sum_scaled.at(f=now, g=before, c=Delta(i + 1), a=0, b=n), "power_step")
    proof.by(at(h, i=i + 1, n=n + 1), at(h, i=i + 1), at("sum_step", f=now, a=0, b=n + 1))


@lemma((i >= 1) >> ForAll(n, defined(h(i, n)), where=n >= 0))
def polynomial_is_defined(proof: Proof) -> None:
    with proof.induction(i, 1, of=ForAll(n, defined(h(i, n)), where=n >= 0)) as variables:
        variables.by(h.is_defined)


closed_form = Claim(
    "wu.mem-closed-form",
    Eq(F(n, i), h(i, n)),
    given=[STAIRCASE, n >= 0, between(1, i, N)],
    says="The MEM fitness is the complete homogeneous symmetric polynomial in the gaps.",
    cross_check=iterate_mem,
)


@closed_form.proved_by
def _(proof: Proof) -> None:
    proof.use(positive, polynomial_is_defined)
    with proof.induction(i, 1, of=(i <= N) >> Eq(h(i, 0), 1)) as constant:
        constant.by(h, *SUMS)
    with proof.induction(i, 1, of=(i <= N) >> ForAll(n, Eq(F(n, i), h(i, n)), n >= 0)) as rows:
        rows.base.by(least_fit, h)
        with rows.step.induction(n) as steps:
            steps.base.by(F, constant)
            steps.step.by(eq4.at(n=n, i=i), polynomial_step.at(n=n, i=i))
