"""Eq. 11, the limit of the MEM's score ratios, and its proof in Appendix A.

Appendix A puts a limit into a recurrence (Eqs. 45 and 46). Here the induction carries, beside the
ratio, that each country's growth factor falls to H_i; monotone convergence then closes the gap.
"""

from itertools import permutations

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Converges,
    Eq,
    Iff,
    Lambda,
    Lemma,
    Limit,
    Max,
    Maximum,
    Proof,
    Script,
    TendsTo,
    Term,
    TermLike,
    at,
    between,
    defined,
    falls_to_its_limit,
    from_model,
    lemma,
    maximum_bounds,
    pass_to_limit,
    reals,
    same_tail,
    sequence,
    substitute,
)
from nestsym.nested import derivations
from nestsym.nested.formulas import mem_limit_ratio

from .experiments import iterate_mem
from .mem_recurrence import eq4, first_country, positive, starts_at_one
from .notation import STAIRCASE, Delta, H, N, always, each, i, j, k, n
from .notation import mem_F as F
from .staircase import NESTED, greatest_gap_step


def ratio(step: TermLike, country: TermLike) -> Term:
    return F(step, country) / F(step, country + 1)


def growth(step: TermLike, country: TermLike) -> Term:
    return F(step + 1, country) / F(step, country)


def falls_to(value: Term, limit: Term) -> Term:
    later = substitute(value, {n: n + 1})
    return And(always(And(later <= value, value >= limit)), TendsTo(value, n, limit))


# One step of the induction over countries, for any ratio r and growth g that obey Eq. 4.
r, g = sequence("r"), sequence("g")
G, gap = reals("G gap")
SETTLED = mem_limit_ratio(gap, Max(G, gap))
NEXT_COUNTRY = And(
    G > 0,
    gap >= 0,
    falls_to(g(n), G),
    Eq(r(0), 1),
    always(And(r(n) > 0, Eq(r(n + 1) * (r(n) * g(n) + gap), r(n) * g(n)))),
)


@lemma(NEXT_COUNTRY >> And(falls_to(r(n), SETTLED), falls_to(r(n) * g(n) + gap, Max(G, gap))))
def next_country(proof: Proof) -> None:
    falling, _, _, rule = proof.hypotheses[2:]
    with proof.induction(n, of=And(r(n + 1) <= r(n), r(n) >= SETTLED)) as monotone:
        monotone.base.by(rule.at(n=0), falling.at(n=0))
        monotone.step.by(rule.at(n=n), rule.at(n=n + 1), falling.at(n=n), falling.at(n=n + 1))
    proof.use(proof.apply(falls_to_its_limit.at(f=r, a=SETTLED), monotone))
    L = Limit(r(n), n)
    fixed = pass_to_limit(
        proof,
        Eq(L * (L * G + gap), L * G),
        Eq(r(n + 1) * (r(n) * g(n) + gap), r(n) * g(n)),
        n,
        rule,
    )
    proof.use(proof.have(Eq(L, SETTLED), fixed))
    proof.by(monotone, falling, rule)


@lemma(And(NESTED, between(1, i, N)) >> And(H(i) >= Delta(1), H(i) >= Delta(i)))
def greatest_gap_bounds(proof: Proof) -> None:
    proof.by(H, *(maximum_bounds.at(f=Delta, a=1, b=i, s=place) for place in (1, i)))


def ratio_falls(country: TermLike) -> Term:
    return falls_to(ratio(n, country), mem_limit_ratio(Delta(country + 1), H(country + 1)))


@lemma(
    And(NESTED, n >= 0, between(1, i, N - 1))
    >> And(
        Eq(growth(n, i + 1), ratio(n, i) * growth(n, i) + Delta(i + 1)),
        Eq(ratio(n + 1, i) * growth(n, i + 1), ratio(n, i) * growth(n, i)),
    )
)
def eq4_in_ratios(proof: Proof) -> None:
    proof.use(positive)
    proof.by(eq4.at())


@lemma(
    And(NESTED, between(1, i, N - 1), falls_to(growth(n, i), H(i)))
    >> And(ratio_falls(i), falls_to(growth(n, i + 1), H(i + 1)))
)
def from_one_country_to_the_next(proof: Proof) -> None:
    proof.use(positive, greatest_gap_bounds, greatest_gap_step.at())
    sequences = {"r": Lambda(n, ratio(n, i)), "g": Lambda(n, growth(n, i))}
    both = proof.apply(
        next_country.at(**sequences, G=H(i), gap=Delta(i + 1)), eq4_in_ratios, starts_at_one
    )
    like = ratio(n, i) * growth(n, i) + Delta(i + 1)
    same_tail(proof, TendsTo(growth(n, i + 1), n, H(i + 1)), like, both, eq4_in_ratios)
    proof.by(both, eq4_in_ratios)


@lemma(And(NESTED, between(1, i, N)) >> falls_to(growth(n, i), H(i)))
def growth_falls(proof: Proof) -> None:
    with proof.induction(i, 1, of=(i <= N) >> falls_to(growth(n, i), H(i))) as countries:
        first = countries.base
        first.use(positive, greatest_gap_step.at())
        constant = first.have(always(Eq(growth(n, 1), H(1))), first_country)
        same_tail(first, TendsTo(growth(n, 1), n, H(1)), H(1), constant)
        first.by(constant)
        countries.step.by(from_one_country_to_the_next.at())


ratios_fall = Lemma(
    "ratios_fall",
    And(NESTED, between(1, i, N - 1)) >> ratio_falls(i),
    By(growth_falls.at(), from_one_country_to_the_next.at()),
)

eq11 = Claim(
    "wu.11",
    Eq(Limit(ratio(n, i), n), mem_limit_ratio(Delta(i + 1), Maximum(Delta(j), (j, 1, i + 1)))),
    given=[STAIRCASE, between(1, i, N - 1)],
    says="The limit of each MEM score ratio follows from the gaps in diversification.",
    cross_check=iterate_mem,
    derivation=from_model(derivations.mem_limit_ratio, gap=Delta(i + 1), growth=H(i)),
    comparison=By(at(H, i=i + 1), greatest_gap_step.at(), greatest_gap_bounds.at()),
)


def by_falling_ratios(country: Term) -> Script:
    def script(proof: Proof) -> None:
        proof.use(positive, greatest_gap_bounds.at(i=country + 1), at(H, i=country + 1))
        proof.apply(ratios_fall.at(i=country))

    return script


eq11.proved_by(by_falling_ratios(i))

for number, country, role in (("41", k, "hypothesis"), ("42", k + 1, "conclusion")):
    Claim(
        f"wu.{number}",
        Eq(Limit(ratio(n, country), n), mem_limit_ratio(Delta(country + 1), H(country + 1))),
        given=[STAIRCASE, k >= 1, country + 1 <= N],
        says=f"The {role} of the induction in Appendix A, which is meant in the limit.",
        proof=by_falling_ratios(country),
        cross_check=iterate_mem,
    )

APPENDIX_A = [*STAIRCASE, n >= 0, k >= 1, k + 2 <= N]
now, above = F(n + 1, k + 1), F(n + 1, k + 2)


def by_eq4(proof: Proof) -> None:
    proof.use(positive)
    proof.by(eq4.at(i=k + 1), eq4.at(i=k))


Claim(
    "wu.43",
    And(
        Eq(above / now, (now + F(n, k + 2) * Delta(k + 2)) / now),
        Eq(above / now, 1 + F(n, k + 2) * Delta(k + 2) / now),
    ),
    given=APPENDIX_A,
    says="Eq. 4 for the next country, as a ratio.",
    proof=by_eq4,
    cross_check=iterate_mem,
)

own_part = F(n, k + 1) * Delta(k + 1)
Claim(
    "wu.44",
    And(
        Eq(now, F(n + 1, k) + own_part),
        Eq(now, own_part * (1 + F(n + 1, k) / (Delta(k + 1) * F(n, k + 1)))),
        Eq(now, own_part * (1 + F(n + 1, k) / (now - F(n + 1, k)))),
    ),
    given=APPENDIX_A,
    says="Eq. 4 with a country's own part taken out; this divides by its gap.",
    requires=[Delta(k + 1) > 0],
    counterexample={N: 3, Delta: [1, 0, 0], k: 1, n: 0},
    proof=by_eq4,
    cross_check=iterate_mem,
)

eq45 = Claim(
    "wu.45",
    Eq(now, F(n, k + 1) * H(k + 1)),
    given=APPENDIX_A,
    says="Appendix A puts the limit of Eq. 41 into a single step, at which a country's fitness "
    "would be multiplied by the greatest gap up to it.",
    counterexample={N: 3, Delta: [1, 1, 0], k: 1, n: 0},
)
eq45_corrected = Claim(
    "wu.45.corrected",
    Eq(Limit(growth(n, k + 1), n), H(k + 1)),
    given=[STAIRCASE, between(0, k, N - 1)],
    says="This holds only in the limit: the factor tends to the greatest gap.",
    corrects=eq45,
    cross_check=iterate_mem,
)


@eq45_corrected.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    proof.apply(growth_falls.at(i=k + 1))


eq46 = Claim(
    "wu.46",
    Eq(above / now, 1 + Delta(k + 2) / H(k + 1) * (F(n, k + 2) / F(n, k + 1))),
    given=APPENDIX_A,
    says="By Eq. 45, the ratio of consecutive scores would obey a linear recurrence with a "
    "constant coefficient.",
    counterexample={N: 3, Delta: [1, 1, 1], k: 1, n: 0},
)
coefficient = Delta(k + 2) / growth(n, k + 1)
eq46_corrected = Claim(
    "wu.46.corrected",
    And(
        Eq(above / now, 1 + coefficient * (F(n, k + 2) / F(n, k + 1))),
        TendsTo(coefficient, n, Delta(k + 2) / H(k + 1)),
    ),
    given=APPENDIX_A,
    says="The coefficient varies with n and only tends to the printed one. Eq. 11 still holds.",
    corrects=eq46,
    cross_check=iterate_mem,
)


@eq46_corrected.proved_by
def _(proof: Proof) -> None:
    proof.use(positive, greatest_gap_bounds.at(i=k + 1))
    proof.apply(growth_falls.at(i=k + 1))
    proof.by(eq4.at(i=k + 1))


survives = each(i, 1, N - 1, Limit(ratio(n, i), n) > 0)
first_gap_leads = each(j, 2, N, Delta(j) < Delta(1))
survival = Claim(
    "wu.mem-survival",
    Iff(survives, first_gap_leads),
    given=STAIRCASE,
    says="No MEM score vanishes against another exactly when every later gap is below the first.",
    cross_check=iterate_mem,
)


@lemma(
    And(NESTED, between(1, i, N - 1))
    >> And(Converges(ratio(n, i), n), Iff(Limit(ratio(n, i), n) > 0, Delta(i + 1) < H(i)))
)
def ratio_survives(proof: Proof) -> None:
    proof.use(greatest_gap_bounds.at(), greatest_gap_step.at())
    proof.apply(ratios_fall.at())
    proof.by("limit_value")


@survival.proved_by
def _(proof: Proof) -> None:
    proof.use(positive, greatest_gap_step.at())
    proof.use(proof.have(defined(survives), ratio_survives))
    for one, other in permutations((survives, first_gap_leads)):
        with proof.show(one >> other) as implies:
            with implies.induction(i, 1, of=(i <= N) >> Eq(H(i), Delta(1))) as constant:
                constant.step.by(ratio_survives.at(), greatest_gap_step.at())
            implies.by(ratio_survives.at(i=j - 1), ratio_survives.at(), constant)
