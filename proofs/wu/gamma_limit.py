"""Section II: the MEM as the limit of the FCM with an exponent gamma."""

from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Lambda,
    Proof,
    Sum,
    TendsTo,
    Values,
    at,
    between,
    exp,
    lemma,
    log,
    real,
    same_tail,
    sequence,
    sum_bounds_term,
    sum_constant,
    sum_monotone,
)

from .notation import N, each, j, k

F, gamma, x = sequence("F"), real("gamma"), real("x")
terms = Lambda(j, F(j) ** -gamma)
total = Sum(terms(j), (j, 1, N))
# Country k is the least fit of the N exporters of a product.
LEAST_FIT = [between(1, k, N), F(k) > 0, each(j, 1, N, F(k) <= F(j))]
log_complexity = -1 / gamma * log(total)


@lemma(
    And(*LEAST_FIT, gamma > 0)
    >> And(total > 0, abs(log_complexity - log(F(k))) <= log(N) * (1 / gamma))
)
def least_fit_dominates(proof: Proof) -> None:
    largest = terms(k)
    with proof.show(each(j, 1, N, And(terms(j) > 0, terms(j) <= largest))) as ordered:
        ordered.use(ordered.have(-gamma * log(F(j)) <= -gamma * log(F(k)), "log_increasing"))
        ordered.by("real_power", "exp_increasing", "exp_positive")
    proof.use(proof.have(largest > 0, "power_positive"))
    constant = Lambda(j, largest)
    bounds = (
        proof.apply(sum_bounds_term.at(f=terms, a=1, b=N, s=k), ordered),
        proof.apply(sum_monotone.at(f=terms, g=constant, a=1, b=N), ordered),
        proof.apply(sum_constant.at(f=constant, c=largest, a=1, b=N)),
    )
    proof.use(proof.have(between(largest, total, N * largest), *bounds))
    laws = (at("log_product", x=N, y=largest), at("log_power", x=F(k), y=-gamma), "log_increasing")
    proof.have(between(-gamma * log(F(k)), log(total), log(N) - gamma * log(F(k))), *laws)


def exporters(random: Random) -> Values:
    scores = [random.choice((1, 3, 9)) for _ in range(random.randint(1, 4))]
    return {N: len(scores), F: scores, k: 1 + scores.index(min(scores))}


gamma_limit = Claim(
    "wu.gamma-limit",
    TendsTo(total ** (-1 / gamma), gamma, F(k)),
    given=LEAST_FIT,
    says="As γ grows, a product's complexity tends to the fitness of its least-fit exporter.",
    misprint="The text mentions only 1/F^γ for 1/F; the sum also needs the outer power -1/γ.",
    cross_check=exporters,
)


@gamma_limit.proved_by
def _(proof: Proof) -> None:
    proof.use(least_fit_dominates)
    exponent, bound = Lambda(gamma, log_complexity), Lambda(gamma, log(N) * (1 / gamma))
    proof.use(proof.apply(at("limit_squeeze_real", f=exponent, g=bound, a=log(F(k)))))
    slope = at("derivative_exp", f=Lambda(x, x), x=log(F(k)), a=1)
    smooth = proof.apply(slope, at("derivative_variable", x=log(F(k))))
    continuity = at(
        "limit_continuous_real",
        F=Lambda(x, exp(x)),
        f=exponent,
        a=log(F(k)),
        b=smooth.formula.args[2],
    )
    proof.use(proof.apply(continuity, smooth))
    same_tail(proof, gamma_limit.statement, exp(log_complexity), "real_power", "exp_log")
