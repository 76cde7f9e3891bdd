"""How fast a vanishing MEM ratio vanishes. The paper says so for the first two countries only."""

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Lemma,
    Proof,
    TendsTo,
    between,
    lemma,
    reals,
    same_tail,
)

from .experiments import iterate_mem
from .mem_limit import eq4_in_ratios, greatest_gap_bounds, growth, growth_falls, ratio
from .mem_recurrence import eq4, first_country, positive, starts_at_one
from .notation import STAIRCASE, Delta, H, N, always, i, n
from .staircase import NESTED, greatest_gap_step

exponential = Claim(
    "wu.mem-exponential-decay",
    TendsTo(ratio(n + 1, i) / ratio(n, i), n, H(i) / Delta(i + 1)),
    given=[STAIRCASE, between(1, i, N - 1), Delta(i + 1) > H(i)],
    says="Below a gap greater than all before it, the MEM ratio shrinks by a fixed factor a step.",
    cross_check=iterate_mem,
)


@exponential.proved_by
def _(proof: Proof) -> None:
    proof.use(positive, greatest_gap_bounds.at(), greatest_gap_step.at())
    proof.use(proof.apply(growth_falls.at()), proof.apply(growth_falls.at(i=i + 1)))
    goal = TendsTo(ratio(n + 1, i) / ratio(n, i), n, H(i) / Delta(i + 1))
    same_tail(proof, goal, growth(n, i) / growth(n, i + 1))


@lemma(
    And(NESTED, n >= 0, between(1, i, N - 1))
    >> Eq(ratio(n + 1, i), 1 - Delta(i + 1) / growth(n, i + 1))
)
def ratio_from_growth(proof: Proof) -> None:
    proof.use(positive)
    proof.by(eq4.at())


r, g, next_g, gap, G, t = reals("r g next_g gap G t")
growth_bound_step = Lemma(
    "growth_bound_step",
    And(
        between(0, gap, G),
        t >= 1,
        n >= 0,
        r > 0,
        Eq(r, 1 - gap / g),
        And(g > 0, g * (n + 1) <= G * t),
        And(next_g > 0, next_g * (n + 2) <= G * t),
    )
    >> ((r * next_g + gap) * (n + 2) <= G * (t + 1)),
    By(),
)


@lemma(And(NESTED, between(1, i, N)) >> always(growth(n, i) * (n + 1) <= H(i) * (n + i)))
def growth_is_bounded(proof: Proof) -> None:
    proof.use(positive)
    with proof.induction(
        i, 1, of=(i <= N) >> always(growth(n, i) * (n + 1) <= H(i) * (n + i))
    ) as rows:
        rows.base.by(first_country.at(), greatest_gap_step.at())
        rows.step.use(greatest_gap_step.at(), greatest_gap_bounds.at())
        with rows.step.induction(n) as steps:
            steps.base.by(eq4_in_ratios.at(n=0), starts_at_one, rows.hypothesis.at(n=0))
            bound = growth_bound_step.at(
                r=ratio(n + 1, i),
                g=growth(n, i + 1),
                next_g=growth(n + 1, i),
                gap=Delta(i + 1),
                G=H(i + 1),
                t=n + i + 1,
            )
            steps.step.apply(bound, ratio_from_growth.at(), rows.hypothesis.at(n=n + 1))
            steps.step.by(eq4_in_ratios.at(n=n + 1))


slow = Claim(
    "wu.mem-slow-decay",
    And(1 / (n + 1) <= ratio(n, i), ratio(n, i) <= i / (n + i)),
    given=[STAIRCASE, between(1, i, N - 1), Eq(Delta(i + 1), H(i)), n >= 0],
    says="Below a gap equal to the greatest before it, the MEM ratio vanishes as 1/n.",
    cross_check=iterate_mem,
)


@slow.proved_by
def _(proof: Proof) -> None:
    proof.use(positive, greatest_gap_step.at(), greatest_gap_bounds.at())
    below, above = proof.apply(growth_falls.at()), proof.apply(growth_is_bounded.at(i=i + 1))
    with proof.induction(n) as steps:
        steps.base.by(starts_at_one)
        step = steps.step
        step.have(ratio(n + 1, i) <= i / (n + 1 + i), ratio_from_growth.at(), above.at(n=n))
        step.have(1 / (n + 2) <= ratio(n + 1, i), eq4_in_ratios.at(), below.at(n=n))
