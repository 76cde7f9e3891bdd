"""Section III.3.2, Eqs. 38 to 40: the block procedure, which the paper states without proof."""

from fractions import Fraction
from itertools import accumulate
from random import Random

from nestsym.claims.api import (
    INT,
    And,
    Claim,
    Eq,
    Exists,
    ForAll,
    Iff,
    Limit,
    Not,
    Proof,
    Reason,
    Step,
    Term,
    TermLike,
    Values,
    as_term,
    between,
    defined,
    integer,
    integers,
    lemma,
    sequence,
)

from .experiments import iterate_fcm
from .fcm_countries import country_ratio, iterates_positive, product_ratio
from .fcm_fixed_points import c, s, t
from .notation import STAIRCASE, D, Delta, N, alpha, each, hypothesis, i, j, k, n
from .staircase import GROUPING, degree_step, degrees_increase
from .supporting_lines import (
    countries_along_a_line,
    country_limit,
    product_limit,
    products_along_a_line,
)

j_max = integer("j_max", r"j_{max}")


def clears(last: Term, up_to: Term) -> Term:
    """Eq. 38: the diagonal to country `last` leaves the first countries strictly on one side."""
    return each(i, 1, up_to, D(i) - i / last * D(last) > 0)


def is_greatest(last: Term) -> Term:
    return And(each(k, last + 1, N, Not(clears(k, k - 1))), clears(last, last - 1))


eq38 = Claim(
    "wu.38",
    Exists(j_max, clears(j_max, j_max), where=between(1, j_max, N)),
    given=[STAIRCASE, N >= 1],
    says="The first step looks for a country that meets this condition for all i up to itself.",
    counterexample={N: 1, Delta: [1]},
)
eq38_corrected = Claim(
    "wu.38.corrected",
    Exists(j_max, is_greatest(j_max), where=between(1, j_max, N)),
    given=[STAIRCASE, N >= 1],
    says="At i = j_max the condition reads 0 > 0, on every matrix. With i < j_max, a most-fit such "
    "country exists, and the procedure is right.",
    corrects=eq38,
    cross_check=iterate_fcm,
)


@eq38_corrected.proved_by
def _(proof: Proof) -> None:
    with proof.induction(N, 1, of=eq38_corrected.statement) as countries:
        countries.base.exhibit(countries.base.goal, 1)
        step, newest = countries.step, clears(N + 1, N)
        with step.show(newest >> step.goal) as new:
            new.exhibit(step.goal, N + 1)
        with step.show(Not(newest) >> step.goal) as old:
            old.obtain(j, countries.hypothesis)
            old.exhibit(step.goal, j)


# The same condition for the matrix that is left once the countries up to `cut` are removed.
def diagonal(cut: Term, last: Term, country: Term) -> Term:
    return D(cut) + (country - cut) * (D(last) - D(cut)) / (last - cut)


def clears_after(cut: Term, last: Term) -> Term:
    return each(i, cut + 1, last - 1, D(i) > diagonal(cut, last, i))


def no_later_clears(cut: Term, last: Term) -> Term:
    return each(k, last + 1, N, Not(clears_after(cut, k)))


def is_next_block(cut: Term, last: Term) -> Term:
    return And(cut < last, last <= N, clears_after(cut, last), no_later_clears(cut, last))


def supports(cut: Term, slope: Term, first: TermLike, last: Term) -> Term:
    return each(j, first, last, D(j) >= D(cut) + (j - cut) * slope)


def slope_of(cut: Term, last: Term) -> Term:
    return (D(last) - D(cut)) / (last - cut)


@lemma(And(is_next_block(s, t), Eq(D(t), D(s) + (t - s) * c)) >> supports(s, c, s, N))
def no_later_country_is_under_the_diagonal(proof: Proof) -> None:
    with proof.induction(k, t, of=(k <= N) >> supports(s, c, s, k)) as countries:
        with countries.base.show(each(j, s + 1, t - 1, D(j) >= D(s) + (j - s) * c)) as inside:
            inside.by(inside.have(Eq(diagonal(s, t, j), D(s) + (j - s) * c)))
        countries.base.by(inside)
        step = countries.step
        # A country under the diagonal would itself meet the condition.
        under = D(k + 1) < D(s) + (k + 1 - s) * c
        with step.show(under >> clears_after(s, k + 1)) as flatter:
            flatter.use(flatter.have(D(i) >= D(s) + (i - s) * c, countries.hypothesis))
            flatter.have(slope_of(s, k + 1) < c)
        no_later = hypothesis(proof, no_later_clears(s, t))
        step.use(step.have(Not(under), flatter, no_later.at(k=k + 1)))
    proof.by(countries.at(k=N))


cuts, block, blocks = sequence("j", of=INT), *integers("p B")
CUT, LAST = cuts(block - 1), cuts(block)
EACH_IS_NEXT = each(block, 1, blocks, is_next_block(CUT, LAST))
PROCEDURE = [Eq(cuts(0), 0), EACH_IS_NEXT]


def block_supports(number: Term) -> Term:
    cut, last = cuts(number - 1), cuts(number)
    return And(cut >= 0, supports(cut, slope_of(cut, last), 0, N))


@lemma(And(*PROCEDURE, between(1, block, blocks)) >> block_supports(block))
def each_diagonal_supports_the_whole_border(proof: Proof) -> None:
    chosen = hypothesis(proof, EACH_IS_NEXT)

    def later_countries(case: Proof, number: Term) -> Step:
        cut, last = cuts(number - 1), cuts(number)
        case.use(case.have(is_next_block(cut, last), chosen.at(p=number)))
        return case.apply(
            no_later_country_is_under_the_diagonal.at(s=cut, t=last, c=slope_of(cut, last))
        )

    with proof.induction(block, 1, of=(block <= blocks) >> block_supports(block)) as steps:
        steps.base.by(later_countries(steps.base, as_term(1)))
        step = steps.step
        before, cut, last = cuts(block - 1), cuts(block), cuts(block + 1)
        old, new = slope_of(before, cut), slope_of(cut, last)
        later = later_countries(step, block + 1)
        step.use(step.have(And(before >= 0, before < cut), steps.hypothesis, chosen.at(p=block)))
        # Each diagonal is steeper than the last, so the earlier countries are above it too.
        with step.show(each(j, 0, cut, D(j) >= D(cut) + (j - cut) * new)) as earlier:
            for row in (j, last):
                over_old = earlier.have(
                    D(row) >= D(before) + (row - before) * old, steps.hypothesis
                )
                through_cut = Eq(D(before) + (row - before) * old, D(cut) + (row - cut) * old)
                earlier.by(
                    earlier.have(
                        D(row) >= D(cut) + (row - cut) * old, over_old, earlier.have(through_cut)
                    )
                )
            earlier.by(earlier.have(old <= new, earlier.steps[-1]))
        step.by(later, earlier)


def run_the_procedure(random: Random) -> Values:
    """The FCM experiment, and the cuts that the paper's three steps give."""
    values = iterate_fcm(random)
    degrees, found = [0, *accumulate(values[Delta])], [0]
    while (cut := found[-1]) < values[N]:
        left = [degree - degrees[cut] for degree in degrees[cut:]]
        ends = range(1, len(left))
        fits = (j for j in ends if all(left[i] > Fraction(i, j) * left[j] for i in range(1, j)))
        found.append(cut + max(fits))
    return {**values, cuts: dict(enumerate(found)), blocks: len(found) - 1, j_max: found[1]}


def along_the_block(proof: Proof, cut: Term, last: Term, supported: Reason) -> dict[str, Term]:
    """The values that put the lemmas on supporting lines to work on one block."""
    slope = slope_of(cut, last)
    line = {"b": D(cut) - slope * cut, "c": slope, "s": cut, "t": last}
    proof.use(iterates_positive)
    with proof.show(each(k, 0, N, D(k) >= line["b"] + slope * k)) as below:
        below.by(below.have(D(k) >= D(cut) + (k - cut) * slope, supported))
    proof.use(below)
    return line


def first_block(proof: Proof) -> dict[str, Term]:
    origin = as_term(0)
    proof.use(proof.have(Eq(D(0), 0), degree_step.at()))
    same = proof.have(each(k, 1, N, Iff(clears(k, k - 1), clears_after(origin, k))))
    with proof.show(no_later_clears(origin, j_max)) as later:
        later.by(same.at(k=k), later.have(Not(clears(k, k - 1))))
    clear = proof.have(is_next_block(origin, j_max), same.at(k=j_max), later)
    rule = no_later_country_is_under_the_diagonal.at(s=0, t=j_max, c=slope_of(origin, j_max))
    return along_the_block(proof, origin, j_max, proof.apply(rule, clear))


FIRST_BLOCK = [*GROUPING, between(1, j_max, N), is_greatest(j_max)]

eq39 = Claim(
    "wu.39",
    Eq(Limit(country_ratio(n), n), country_limit(lambda row: row * D(j_max) / j_max)),
    given=[FIRST_BLOCK, between(1, i, j_max), i < N],
    says="The fitness ratios in the first block. At its last country the formula gives 0.",
    cross_check=run_the_procedure,
)


@eq39.proved_by
def _(proof: Proof) -> None:
    proof.use(proof.apply(countries_along_a_line.at(**first_block(proof))))


eq40 = Claim(
    "wu.40",
    Eq(Limit(product_ratio(n), n), product_limit(alpha * j_max / D(j_max))),
    given=[FIRST_BLOCK, between(1, alpha, D(j_max)), alpha < D(N)],
    says="The complexity ratios in the first block. At its last product the formula gives 0.",
    misprint="The index should run over the block's products, up to D at j_max, where j_max is "
    "printed; the ratio that vanishes is the one at that last product.",
    cross_check=run_the_procedure,
)


@eq40.proved_by
def _(proof: Proof) -> None:
    proof.use(proof.apply(products_along_a_line.at(**first_block(proof))))


in_block = And(i > CUT, i <= LAST, i < N)
held_in_block = And(D(CUT) < alpha, alpha <= D(LAST), alpha < D(N))
crossing = CUT + (alpha - D(CUT)) * (LAST - CUT) / (D(LAST) - D(CUT))

procedure = Claim(
    "wu.block-procedure",
    And(
        ForAll(
            i,
            Eq(Limit(country_ratio(n), n), country_limit(lambda row: diagonal(CUT, LAST, row))),
            in_block,
        ),
        ForAll(alpha, Eq(Limit(product_ratio(n), n), product_limit(crossing)), held_in_block),
    ),
    given=[GROUPING, PROCEDURE, between(1, block, blocks)],
    says="Cutting off one block after another, at countries j_1, j_2, ..., gives every limit.",
    cross_check=run_the_procedure,
)


@procedure.proved_by
def _(proof: Proof) -> None:
    proof.use(proof.have(And(CUT < LAST, LAST <= N)))
    supported = proof.apply(each_diagonal_supports_the_whole_border)
    proof.use(proof.have(CUT >= 0, supported))
    proof.use(proof.have(D(CUT) >= 0, degrees_increase.at(i=0, k=CUT), degree_step.at()))
    line = along_the_block(proof, CUT, LAST, supported)
    for ratios, rule in zip(
        procedure.statement.args, (countries_along_a_line, products_along_a_line), strict=True
    ):
        index, body = ratios.args[0].args
        where, equation = body.args
        with proof.show(ForAll(index, And(defined(equation), equation), where)) as limit:
            limit.use(limit.apply(rule.at(**line)))
        proof.by(limit)
