"""Eqs. 12 and 65: the rule for stopping the iteration, and what it does not tell."""

from collections.abc import Callable
from fractions import Fraction

from nestsym.claims.api import (
    SUMS,
    And,
    Claim,
    Converges,
    Eq,
    Eventually,
    If,
    Lambda,
    Max,
    Proof,
    Sum,
    TendsTo,
    Term,
    as_term,
    at,
    lemma,
    real,
    same_tail,
    sequence,
)
from nestsym.nested.formulas import mem_limit_ratio

from .experiments import iterate_fcm, iterate_mem
from .fcm_convergence import uniform_start_falls
from .fcm_countries import ONES, country_ratio, iterates_positive, scores_follow_their_groups
from .mem_limit import ratio, ratios_fall
from .mem_recurrence import positive
from .mem_two_countries import eq7_corrected
from .notation import STAIRCASE, Delta, N, each, i, k, m, n
from .staircase import GROUPING, corners, group_of_country, group_step, groups_increase
from .supporting_lines import own

tolerance = real("tolerance", r"\epsilon")
THRESHOLD = Fraction(1, 10**5)  # Eq. 65
r = sequence("r", indices=2)


def change(ratios: Callable[[Term, Term], Term], last: Term) -> Term:
    return Sum(abs(ratios(n, i) - ratios(n + 1, i)), (i, 1, last))


@lemma(And(k >= 0, each(i, 1, k, Converges(r(n, i), n))) >> TendsTo(change(r, k), n, 0))
def change_vanishes(proof: Proof) -> None:
    converging = each(i, 1, k, Converges(r(n, i), n))
    with proof.induction(k, of=converging >> proof.goal) as terms:
        same_tail(terms.base, terms.base.goal, 0, "sum_empty")
        step = terms.step
        step.use(
            step.apply(terms.hypothesis),
            step.have(Converges(r(n, k + 1), n), step.hypotheses[-1].at(i=k + 1)),
        )
        gap = r(n, k + 1) - r(n + 1, k + 1)
        sign = If(gap < 0, -1, 1)
        step.use(step.apply(at("limit_bounded", f=Lambda(n, gap), g=Lambda(n, sign))))
        same_tail(step, step.goal, change(r, k) + gap * sign, "sum_step")


@lemma(
    And(k >= 0, tolerance > 0, each(i, 1, k, Converges(r(n, i), n)))
    >> Eventually(change(r, k) < tolerance, n)
)
def rule_is_met(proof: Proof) -> None:
    margin = tolerance - change(r, k)
    proof.use(proof.apply(change_vanishes))
    proof.use(proof.apply(at("limit_positive", f=Lambda(n, margin), a=tolerance)))
    proof.apply(
        at("eventually_follows", P=Lambda(n, margin > 0), Q=Lambda(n, change(r, k) < tolerance))
    )


SUM_ENDS_EARLIER = "The sum should end at N - 1, since there is no country N + 1."

eq12 = Claim(
    "wu.12",
    Eventually(change(ratio, N - 1) < tolerance, n),
    given=[STAIRCASE, N >= 1, tolerance > 0],
    says="The stopping rule. On a perfectly nested matrix the MEM meets it, at any threshold.",
    misprint=SUM_ENDS_EARLIER,
    cross_check=iterate_mem,
)


@eq12.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    with proof.show(each(i, 1, N - 1, Converges(ratio(n, i), n))) as converging:
        converging.apply(ratios_fall)
    proof.apply(rule_is_met.at(r=Lambda(n, i, ratio(n, i)), k=N - 1), converging)


fcm_ratios = Lambda(n, i, country_ratio(n))
eq65 = Claim(
    "wu.65",
    Eventually(change(fcm_ratios, N - 1) < THRESHOLD, n),
    given=GROUPING,
    says="The same rule with the paper's threshold. On a perfectly nested matrix the FCM meets it.",
    misprint=SUM_ENDS_EARLIER,
    cross_check=iterate_fcm,
)


@eq65.proved_by
def _(proof: Proof) -> None:
    proof.use(
        iterates_positive,
        proof.have(N >= 1, corners.at(g=m), groups_increase.at(i=0, k=m), group_step.at()),
    )
    with proof.show(each(i, 1, N - 1, Converges(country_ratio(n), n))) as converging:
        group_of_country(converging, own, i)
        converging.use(converging.apply(uniform_start_falls.at(start=ONES)))
        converging.apply(scores_follow_their_groups.at(start=ONES, g=own))
    proof.apply(rule_is_met.at(r=fcm_ratios, k=N - 1, tolerance=THRESHOLD), converging)


error = ratio(n, 1) - mem_limit_ratio(Delta(2), Max(Delta(1), Delta(2)))
stop_rule = Claim(
    "wu.stop-rule",
    abs(error) < THRESHOLD,
    given=[STAIRCASE, N >= 2, n >= 0, change(ratio, N - 1) < THRESHOLD],
    says="A caution, not an error in the paper, which calls ε an accuracy threshold and claims no "
    "bound. It is tempting to read that as: once Eq. 65 is met, a ratio is within ε of its limit.",
    counterexample={N: 2, Delta: [1, 1], n: 315},
)
corrected = Claim(
    "wu.stop-rule.corrected",
    error**2 > change(ratio, N - 1),
    given=[STAIRCASE, Eq(N, 2), Eq(Delta(1), Delta(2)), n >= 1],
    says="The rule bounds only the last change. For two countries with equal gaps, the error "
    "exceeds the square root of that change at every step n ≥ 1.",
    corrects=stop_rule,
    cross_check=iterate_mem,
)


@corrected.proved_by
def _(proof: Proof) -> None:
    proof.use(positive)
    values = And(Eq(ratio(n, 1), 1 / (n + 1)), Eq(ratio(n + 1, 1), 1 / (n + 2)))
    known = proof.have(values, eq7_corrected.at(n=n - 1), eq7_corrected.at())
    one_term = proof.have(Eq(change(ratio, N - 1), change(ratio, as_term(1))))
    proof.use(
        proof.have(Eq(change(ratio, N - 1), abs(1 / (n + 1) - 1 / (n + 2))), one_term, known, *SUMS)
    )
    proof.use(proof.have(Eq(error, 1 / (n + 1)), known))
