"""Section IV and Appendices C to G: the procedures applied to data, and what is reported of it."""

from fractions import Fraction
from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Empirical,
    Eq,
    Min,
    Proof,
    Sum,
    Term,
    Values,
    at,
    between,
    define,
    floor,
    integer,
    real,
    sequence,
    sqrt,
)

from .notation import N, alpha, any_width, i, j, n

M = any_width
beta = integer("beta")
volume = sequence("e", "e_{#1 #2}", indices=2)


def exported_by(country: Term) -> Term:
    return Sum(volume(country, beta), (beta, 1, M))


share = Sum(volume(j, alpha), (j, 1, N)) / Sum(exported_by(j), (j, 1, N))
Defines(
    "wu.63",
    [define("RCA", volume(i, alpha) / exported_by(i) / share, [i, alpha], r"\mathrm{RCA}_{#1 #2}")],
    says="Revealed comparative advantage. The text links above 1; the usual convention is from 1.",
    misprint="The first denominator should sum the exports of country i; j is printed.",
)

x, y = sequence("x"), sequence("y")
x_mean, y_mean = (
    define(f"mean_{r.name}", Sum(r(j), (j, 1, n)) / n, latex=rf"\overline{{{r.name}}}")()
    for r in (x, y)
)
covariance = Sum((x(i) - x_mean) * (y(i) - y_mean), (i, 1, n))
spread = sqrt(Sum((x(i) - x_mean) ** 2, (i, 1, n)) * Sum((y(i) - y_mean) ** 2, (i, 1, n)))
Defines(
    "wu.64",
    [define("rho", covariance / spread)],
    says="Spearman's coefficient: the linear correlation of the ranks x and y.",
    misprint="There is a stray closing parenthesis in the numerator.",
)

exponent = real("alpha")
border = M * i**exponent / N**exponent


def model_a_sizes(random: Random) -> Values:
    rows = random.randint(2, 40)
    return {
        N: rows,
        M: round(5.48 * rows),  # The proportions of Model A.
        i: random.randrange(1, rows),
        exponent: Fraction(random.randint(1, 19), 20),
    }


model_a = Claim(
    "wu.model-a",
    Min(M, 1 + floor(border)) > M / N * i,
    given=[M >= 1, between(1, i, N - 1), exponent > 0, exponent < 1],
    says="In Model A with α < 1, the diagonal does not cross the empty region.",
    misprint="The formula gives the last country M + 1 products; it is read as at most M.",
    cross_check=model_a_sizes,
)


@model_a.proved_by
def _(proof: Proof) -> None:
    own, whole = i**exponent, N**exponent
    rest = 1 - exponent
    proof.use(proof.have(And(own > 0, whole > 0), "power_positive"))
    splits = [at("power_sum", x=size, y=exponent, z=rest) for size in (i, N)]
    factored = proof.have(And(Eq(own * i**rest, i), Eq(whole * N**rest, N)), *splits)
    smaller = proof.have(i**rest < N**rest, at("power_increasing", x=i, y=N, z=rest))
    proof.use(proof.have(border > M / N * i, factored, smaller), proof.have(M / N * i < M))


Empirical(
    "wu.section-4",
    says="On 1996 trade data the MEM packs the matrix more sharply than the FCM, and its "
    "ranking of products is more sensitive to noise.",
)
Empirical(
    "wu.appendix-e",
    says="On that data the stopping rule is met after 107 steps of the FCM and 6,700 of the MEM.",
)
Empirical("wu.appendix-f", says="On Models A and B the FCM's stopping step grows about as log N.")
Empirical(
    "wu.appendix-g", says="On that data the MEM splits the countries into groups of 103, 2 and 27."
)
Empirical(
    "wu.vanishing-count",
    says="How many MEM ratios vanish on that data.",
    misprint="Appendix E counts three; Appendix G counts two, which fits its three groups.",
)
