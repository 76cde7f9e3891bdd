"""Eq. 4 solved for every country. The paper solves it for the second only, in Eq. 5."""

from nestsym.claims.api import (
    SUMS,
    And,
    Claim,
    Eq,
    ForAll,
    If,
    Lambda,
    Proof,
    Sum,
    at,
    between,
    defined,
    from_model,
    lemma,
    recurrence,
    sequence,
    sum_congruent,
    sum_first,
    sum_scaled,
)
from nestsym.nested.derivations import unrolled_mem_fitness

from .experiments import iterate_mem
from .mem_recurrence import eq4, least_fit, positive, starts_at_one
from .notation import STAIRCASE, Delta, N, i, k, n
from .notation import mem_F as F

# The complete homogeneous polynomial: the sum of all monomials of degree n in Delta_1..Delta_i,
# grouped by the power of the last variable.
polynomial = sequence("h", r"h_{#2}(\Delta_1,\dots,\Delta_{#1})", indices=2)
(h,) = recurrence(
    Eq(polynomial(i + 1, n), Sum(Delta(i + 1) ** (n - k) * polynomial(i, k), (k, 0, n))),
    Eq(polynomial(1, n), Delta(1) ** n),
)


@lemma(And(i >= 1, n >= 0) >> Eq(h(i + 1, n + 1), h(i, n + 1) + h(i + 1, n) * Delta(i + 1)))
def polynomial_step(proof: Proof) -> None:
    now, before = (Lambda(k, Delta(i + 1) ** (degree - k) * h(i, k)) for degree in (n + 1, n))
    proof.apply(sum_scaled.at(f=now, g=before, c=Delta(i + 1), a=0, b=n), "power_step")
    proof.by(at(h, i=i + 1, n=n + 1), at(h, i=i + 1), at("sum_step", f=now, a=0, b=n + 1))


@lemma((i >= 1) >> And(Eq(h(i, 0), 1), ForAll(n, defined(h(i, n)), where=n >= 0)))
def polynomial_start(proof: Proof) -> None:
    with proof.induction(i, 1) as variables:
        variables.by(h, h.is_defined, *SUMS)


later_country = from_model(unrolled_mem_fitness, gap=Delta(i), below=h(i - 1, k), n=n, k=k)


def compare_unrolled(proof: Proof) -> None:
    summand = Lambda(k, Delta(i) ** (n - k) * h(i - 1, k))
    derived = later_country().args[1].args[0]
    proof.apply(sum_congruent.at(f=derived, g=summand, a=1, b=n))
    proof.by(at(h), sum_first.at(f=summand, a=0, b=n), polynomial_start.at(i=i - 1))


closed_form = Claim(
    "wu.mem-closed-form",
    Eq(F(n, i), h(i, n)),
    given=[STAIRCASE, n >= 0, between(1, i, N)],
    says="The MEM fitness is the complete homogeneous symmetric polynomial in the gaps.",
    cross_check=iterate_mem,
    derivation=lambda: If(Eq(i, 1), Delta(1) ** n, later_country()),
    comparison=compare_unrolled,
)


@closed_form.proved_by
def _(proof: Proof) -> None:
    proof.use(positive, polynomial_start)
    with proof.induction(i, 1, of=(i <= N) >> ForAll(n, Eq(F(n, i), h(i, n)), n >= 0)) as rows:
        rows.base.by(least_fit, h)
        with rows.step.induction(n) as steps:
            steps.base.by(starts_at_one)
            steps.step.by(eq4.at(), polynomial_step.at())
