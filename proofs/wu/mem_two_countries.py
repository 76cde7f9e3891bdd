"""Section III.2, Eqs. 5 to 10: the MEM scores of the two least-fit countries."""

from nestsym.claims.api import (
    SUMS,
    And,
    Claim,
    Eq,
    Lambda,
    Limit,
    Max,
    Proof,
    Sum,
    TendsTo,
    Term,
    at,
    lemma,
    real,
    same_tail,
    sum_first,
    sum_scaled,
    sum_shifted,
)

from .experiments import iterate_mem
from .mem_limit import ratio, ratios_fall
from .mem_recurrence import eq4, first_country, least_fit, positive, starts_at_one
from .notation import STAIRCASE, Delta, N, always, k, n
from .notation import mem_F as F
from .staircase import NESTED, greatest_gap_step

TWO_COUNTRIES = [*STAIRCASE, N >= 2]
D1, D2 = Delta(1), Delta(2)
rho = D2 / D1
later_ratio = ratio(n + 1, 1)
x = real("x")


def unrolled(last: Term) -> Term:
    return Sum(D2**k * D1 ** (n + 1 - k), (k, 0, last))


def geometric(last: Term) -> Term:
    return Sum(rho**k, (k, 0, last))


eq5 = Claim(
    "wu.5",
    Eq(F(n + 1, 2), unrolled(n)),
    given=[TWO_COUNTRIES, n >= 0],
    says="Unrolling Eq. 4 gives the second country's fitness as a sum of n + 1 terms.",
    counterexample={N: 2, Delta: [2, 1], n: 0},
)
eq5_corrected = Claim(
    "wu.5.corrected",
    Eq(F(n + 1, 2), unrolled(n + 1)),
    given=[TWO_COUNTRIES, n >= 0],
    says="Unrolling ends in the second country's starting value, which adds one more term.",
    corrects=eq5,
    cross_check=iterate_mem,
)


@eq5_corrected.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    with proof.induction(n, -1, of=Eq(F(n + 1, 2), unrolled(n + 1))) as steps:
        steps.base.by(starts_at_one, *SUMS)
        step = steps.step
        now, before = Lambda(k, D2**k * D1 ** (n + 2 - k)), Lambda(k, D2**k * D1 ** (n + 1 - k))
        shifted = Lambda(k, now(k + 1))
        step.apply(sum_scaled.at(f=shifted, g=before, c=D2, a=0, b=n + 1), "power_step")
        step.by(eq4.at(n=n + 1, i=1), least_fit.at(n=n + 2))
        step.by(sum_first.at(f=now, a=0, b=n + 2), sum_shifted.at(f=now, s=1, a=0, b=n + 1))


@lemma(And(NESTED, N >= 2, n >= 0) >> Eq(1 / ratio(n + 1, 1), 1 + rho / ratio(n, 1)))
def reciprocal_step(proof: Proof) -> None:
    proof.use(positive)
    proof.by(eq4.at(i=1), first_country.at())


@lemma((n >= -1) >> Eq(Sum(x**k, (k, 0, n + 1)), 1 + x * Sum(x**k, (k, 0, n))))
def geometric_step(proof: Proof) -> None:
    with proof.induction(n, -1) as terms:
        terms.by(*SUMS, "power_step")


eq6 = Claim(
    "wu.6",
    Eq(later_ratio, 1 / geometric(n)),
    given=[TWO_COUNTRIES, n >= 0],
    says="The ratio of the two lowest MEM scores is the reciprocal of a geometric sum up to n.",
    counterexample={N: 2, Delta: [2, 1], n: 0},
)
eq6_corrected = Claim(
    "wu.6.corrected",
    Eq(later_ratio, 1 / geometric(n + 1)),
    given=[TWO_COUNTRIES, n >= 0],
    says="The sum runs to n + 1.",
    corrects=eq6,
    cross_check=iterate_mem,
)


@eq6_corrected.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    with proof.induction(n, -1, of=Eq(1 / later_ratio, geometric(n + 1))) as steps:
        steps.base.by(starts_at_one, *SUMS)
        steps.step.by(reciprocal_step.at(n=n + 1), geometric_step.at(n=n + 1, x=rho))


eq7 = Claim(
    "wu.7",
    And(Eq(later_ratio, 1 / (n + 1)), TendsTo(later_ratio, n, 0)),
    given=[TWO_COUNTRIES, Eq(D1, D2), n >= 0],
    says="With equal gaps the ratio is 1/(n + 1), and tends to zero.",
    counterexample={N: 2, Delta: [1, 1], n: 0},
)
eq7_corrected = Claim(
    "wu.7.corrected",
    And(Eq(later_ratio, 1 / (n + 2)), TendsTo(later_ratio, n, 0)),
    given=[TWO_COUNTRIES, Eq(D1, D2), n >= 0],
    says="The ratio is 1/(n + 2). The limit and the rate stand.",
    corrects=eq7,
    cross_check=iterate_mem,
)


def by_eq11(proof: Proof) -> None:
    proof.use(positive, greatest_gap_step.at(i=1))
    proof.use(proof.apply(ratios_fall.at(i=1)))


@eq7_corrected.proved_by
def _(proof: Proof) -> None:
    by_eq11(proof)
    with proof.induction(n, -1, of=Eq(1 / later_ratio, n + 2)) as steps:
        steps.base.by(starts_at_one)
        steps.step.by(reciprocal_step.at(n=n + 1))


eq8 = Claim(
    "wu.8",
    And(TendsTo(later_ratio / (D1 / D2) ** n, n, (rho - 1) / rho**2), TendsTo(later_ratio, n, 0)),
    given=[TWO_COUNTRIES, D2 > D1],
    says="With a larger second gap the ratio vanishes exponentially.",
    misprint="The sign ≃ is read as proportionality: it leaves out the factor (ρ - 1)/ρ², "
    "where ρ = Δ₂/Δ₁.",
    cross_check=iterate_mem,
)


@eq8.proved_by
def _(proof: Proof) -> None:
    by_eq11(proof)
    power = (D1 / D2) ** n
    proof.use(proof.have(always(power > 0), "power_positive"))
    with proof.induction(n, of=Eq(1 / ratio(n, 1), (rho / power - 1) / (rho - 1))) as steps:
        steps.base.by(starts_at_one)
        steps.step.by(reciprocal_step.at(), at("power_step", x=D1 / D2))
    with proof.show(always(Eq(later_ratio / power, (rho - 1) / (rho**2 - power)))) as scaled:
        scaled.by(steps.at(n=n + 1), at("power_step", x=D1 / D2))
    goal = TendsTo(later_ratio / power, n, (rho - 1) / rho**2)
    same_tail(proof, goal, (rho - 1) / (rho**2 - power), scaled)


Claim(
    "wu.9",
    TendsTo(later_ratio, n, 1 - D2 / D1),
    given=[TWO_COUNTRIES, D2 < D1],
    says="With a smaller second gap the ratio has a positive limit.",
    proof=by_eq11,
    cross_check=iterate_mem,
)
Claim(
    "wu.10",
    Eq(Limit(ratio(n, 1), n), 1 - D2 / Max(D1, D2)),
    given=TWO_COUNTRIES,
    says="The three cases in one formula.",
    proof=by_eq11,
    cross_check=iterate_mem,
)
