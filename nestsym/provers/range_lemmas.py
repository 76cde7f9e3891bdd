"""Facts about finite sums, products and maxima, proved from their recurrences."""

from nestsym.kernel.language.logic import FORALL, And, Eq, ForAll, between, conjuncts
from nestsym.kernel.language.ranges import MAXIMUM, PRODUCT, SEQUENCE, SUM, Sum
from nestsym.kernel.terms import INT, Term, symbol
from nestsym.provers.proof import Lemma, Proof, Reason, at, lemma

f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
a, b, k, s = (symbol(name, INT) for name in "abks")
c = symbol("c")

SUMS = ("sum_step", "sum_empty")
PRODUCTS = ("product_step", "product_empty")
MAXIMA = ("maximum_step", "maximum_single")


def _throughout(formula: Term) -> Term:
    return ForAll(k, formula, where=between(a, k, b))


def _growing(name: str, formula: Term, start: Term, *reasons: Reason) -> Lemma:
    """A lemma proved by induction on the upper end b of the range."""

    def script(proof: Proof) -> None:
        with proof.induction(b, start) as cases:
            for condition in conjuncts(formula.args[0]):
                if condition.op is FORALL:
                    cases.step.use(cases.step.have(condition))
            cases.by(*reasons)
        proof.by(*reasons)

    return Lemma(name, formula, script)


sum_congruent = _growing(
    "sum_congruent", _throughout(Eq(f(k), g(k))) >> Eq(SUM(f, a, b), SUM(g, a, b)), a - 1, *SUMS
)
sum_monotone = _growing(
    "sum_monotone", _throughout(f(k) <= g(k)) >> (SUM(f, a, b) <= SUM(g, a, b)), a - 1, *SUMS
)
sum_nonnegative = _growing(
    "sum_nonnegative", _throughout(f(k) >= 0) >> (SUM(f, a, b) >= 0), a - 1, *SUMS
)
sum_positive = _growing(
    "sum_positive", And(a <= b, _throughout(f(k) > 0)) >> (SUM(f, a, b) > 0), a, *SUMS
)
sum_constant = _growing(
    "sum_constant",
    And(a - 1 <= b, _throughout(Eq(f(k), c))) >> Eq(SUM(f, a, b), (b - a + 1) * c),
    a - 1,
    *SUMS,
)
sum_scaled = _growing(
    "sum_scaled",
    _throughout(Eq(f(k), c * g(k))) >> Eq(SUM(f, a, b), c * SUM(g, a, b)),
    a - 1,
    *SUMS,
)
sum_split = _growing(
    "sum_split",
    between(a - 1, s, b) >> Eq(SUM(f, a, b), SUM(f, a, s) + SUM(f, s + 1, b)),
    s,
    *SUMS,
)
sum_first = _growing("sum_first", (a <= b) >> Eq(SUM(f, a, b), f(a) + SUM(f, a + 1, b)), a, *SUMS)
sum_telescopes = _growing(
    "sum_telescopes",
    And(a - 1 <= b, _throughout(Eq(f(k), g(k + 1) - g(k)))) >> Eq(SUM(f, a, b), g(b + 1) - g(a)),
    a - 1,
    *SUMS,
)
product_congruent = _growing(
    "product_congruent",
    _throughout(Eq(f(k), g(k))) >> Eq(PRODUCT(f, a, b), PRODUCT(g, a, b)),
    a - 1,
    *PRODUCTS,
)
product_positive = _growing(
    "product_positive", _throughout(f(k) > 0) >> (PRODUCT(f, a, b) > 0), a - 1, *PRODUCTS
)
maximum_bounds = _growing(
    "maximum_bounds", between(a, s, b) >> (f(s) <= MAXIMUM(f, a, b)), s, *MAXIMA
)


@lemma(Eq(Sum(f(k) + g(k), (k, a, b)), SUM(f, a, b) + SUM(g, a, b)))
def sum_add(proof: Proof) -> None:
    with proof.induction(b, a - 1) as cases:
        cases.by(*SUMS)
    proof.by("sum_empty")


@lemma(Eq(Sum(f(k + s), (k, a, b)), SUM(f, a + s, b + s)))
def sum_shifted(proof: Proof) -> None:
    with proof.induction(b, a - 1) as cases:
        cases.by(*SUMS)
    proof.by("sum_empty")


@lemma(And(between(a, s, b), _throughout(f(k) >= 0)) >> (f(s) <= SUM(f, a, b)))
def sum_bounds_term(proof: Proof) -> None:
    proof.by(proof.apply(sum_nonnegative.at(b=s - 1)), proof.apply(sum_nonnegative.at(a=s + 1)))
    proof.by(sum_split.at(), at("sum_step", b=s))
