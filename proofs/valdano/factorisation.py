"""Section 5: which classes are products of smaller ones."""

from random import Random

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Exists,
    If,
    Iff,
    Lambda,
    Lemma,
    Ne,
    Or,
    Proof,
    Term,
    Values,
    at,
    between,
    define,
    floor,
    integers,
    lemma,
    substitute,
    sum_constant,
    sum_split,
)
from nestsym.claims.matrix_api import (
    Identity,
    IsInteger,
    Matrix,
    exhibit_both,
    indicator,
    is_symmetric,
    kron,
    obtain_both,
    rank,
    signature,
    signature_bounds,
)

from .experiments import BY_MPMATH
from .notation import M, i, j, mu, normal_metric, r, symmetric_in_class
from .products import (
    A1,
    A2,
    PRODUCT,
    SYMMETRIC,
    excess_multiplies,
    r1,
    r2,
    signs_multiply,
    two_models,
)

p, p1, p2, t1, t2 = integers("p p_1 p_2 t_1 t_2")

# The metric in normal form stands for its class.
normal = define("normal_form", normal_metric(r, p), [r, p], r"(\mathbf{#1.#2})")


@lemma(between(0, p, r) >> symmetric_in_class(normal(r, p), r, p))
def class_of_normal_form(proof: Proof) -> None:
    signs = normal.body.args[0]
    positive = Lambda(mu, indicator(signs(mu) > 0))
    form = at("read_from_diagonal_form", Q=Identity(r), M=normal.body, f=signs, n=r)
    proof.by(
        at(normal),
        at("diagonal_symmetric", f=signs, n=r),
        proof.apply(form),
        proof.apply(sum_constant.at(f=Lambda(mu, indicator(Ne(signs(mu), 0))), c=1, a=1, b=r)),
        proof.apply(sum_constant.at(f=positive, c=1, a=1, b=p)),
        proof.apply(sum_constant.at(f=positive, c=0, a=p + 1, b=r)),
        sum_split.at(f=positive, a=1, s=p, b=r),
    )


_OF_CLASSES = kron(normal(r1, p1), normal(r2, p2))
_FACTORS = Exists(
    p1, Exists(p2, Eq(signature(_OF_CLASSES), p), between(0, p2, r2)), between(0, p1, r1)
)

eq13 = Claim(
    "valdano.13",
    _FACTORS,
    given=[r1 >= 2, r2 >= 2, between(1, p, r1 * r2)],
    says="Every class whose rank is not prime is said to be a product of classes. Here there are "
    "two factors, of ranks r₁ and r₂.",
    counterexample={r1: 2, r2: 2, p: 1},
)


def _possible_excess(t: Term, its_rank: Term) -> Term:
    return And(between(-its_rank, t, its_rank), IsInteger((its_rank + t) / 2))


_RULE = Exists(
    t1, Exists(t2, Eq(2 * p - r1 * r2, t1 * t2), _possible_excess(t2, r2)), _possible_excess(t1, r1)
)


def any_class(random: Random) -> Values:
    first, second = random.choice(((2, 2), (2, 3), (1, 3)))
    return {r1: first, r2: second, p: random.randint(0, first * second), **BY_MPMATH}


rule = Claim(
    "valdano.13.corrected",
    Iff(_FACTORS, _RULE),
    given=[r1 >= 1, r2 >= 1],
    corrects=eq13,
    says="A class factors exactly when 2p - r = t₁t₂, with each tᵢ within ±rᵢ and of its parity.",
    cross_check=any_class,
)


@lemma(
    And(between(0, p1, r1), between(0, p2, r2))
    >> And(
        is_symmetric(_OF_CLASSES),
        Eq(rank(_OF_CLASSES), r1 * r2),
        Eq(2 * signature(_OF_CLASSES) - r1 * r2, (2 * p1 - r1) * (2 * p2 - r2)),
    )
)
def product_of_classes(proof: Proof) -> None:
    proof.by(
        class_of_normal_form.at(r=r1, p=p1),
        class_of_normal_form.at(r=r2, p=p2),
        excess_multiplies.at(A_1=normal(r1, p1), A_2=normal(r2, p2)),
    )


@rule.proved_by
def _(proof: Proof) -> None:
    with proof.show(_FACTORS >> _RULE) as forth:
        obtain_both(forth, forth.hypotheses[0], p1, p2)
        exhibit_both(forth, _RULE, 2 * p1 - r1, 2 * p2 - r2, product_of_classes.at())
    with proof.show(_RULE >> _FACTORS) as back:
        obtain_both(back, back.hypotheses[0], t1, t2)
        first, second = floor((r1 + t1) / 2), floor((r2 + t2) / 2)
        halves = back.have(And(Eq(2 * first - r1, t1), Eq(2 * second - r2, t2)))
        exhibit_both(
            back, _FACTORS, first, second, halves, product_of_classes.at(p_1=first, p_2=second)
        )
    proof.use(product_of_classes)


_SMALLER = And(SYMMETRIC, rank(A1) < rank(M), rank(A2) < rank(M), Eq(M, PRODUCT))
_COMPLETE_GRAPH = Matrix([[int(row != column) for column in range(4)] for row in range(4)])

class_factorisation = Claim(
    "valdano.class-factorisation",
    Exists(A1, Exists(A2, _SMALLER)),
    given=[is_symmetric(M), r1 >= 2, r2 >= 2, Eq(rank(M), r1 * r2)],
    says="Any model whose rank is not prime is said to be a product of models of lower rank.",
    counterexample={M: _COMPLETE_GRAPH, r1: 2, r2: 2},
)


natural_product = Lemma(
    "natural_product",
    And(i >= 0, j >= 0) >> If(Or(Eq(i, 0), Eq(j, 0)), Eq(i * j, 0), And(i * j >= i, i * j >= j)),
    By(),
)


def _can_factor(its_rank: Term, its_signature: Term) -> Term:
    others = (
        Or(Ne(its_rank, x), Ne(its_signature, y)) for x, y in ((8, 3), (8, 5), (9, 2), (9, 7))
    )
    return And(Ne(its_signature, 1), Ne(its_signature, its_rank - 1), *others)


@lemma(
    And(between(0, p1, r1), between(0, p2, r2), r1 >= 2, r2 >= 2)
    >> _can_factor(r1 * r2, p1 * p2 + (r1 - p1) * (r2 - p2))
)
def counts_never_met(proof: Proof) -> None:
    q1, q2 = r1 - p1, r2 - p2
    proof.use(*(natural_product.at(i=x, j=y) for x in (p1, q1) for y in (p2, q2)))
    proof.use(proof.have(Eq(r1 * r2, p1 * p2 + q1 * q2 + p1 * q2 + q1 * p2)))
    proof.use(proof.have((r1 * r2 <= 9) >> And(r1 <= 4, r2 <= 4)))


unfactorable = Claim(
    "valdano.class-factorisation.corrected",
    _can_factor(rank(PRODUCT), signature(PRODUCT)),
    given=[SYMMETRIC, rank(A1) >= 2, rank(A2) >= 2],
    corrects=class_factorisation,
    says="No product of models of lower rank is in a class r.1, r.(r-1), 8.3, 8.5, 9.2 or 9.7.",
    cross_check=two_models,
)


@unfactorable.proved_by
def _(proof: Proof) -> None:
    counts = {"p_1": signature(A1), "p_2": signature(A2), "r_1": rank(A1), "r_2": rank(A2)}
    bounds = (signature_bounds.at(M=factor) for factor in (A1, A2))
    proof.by(proof.apply(counts_never_met.at(**counts), *bounds), signs_multiply.at())


@class_factorisation.refuted_by
def _(proof: Proof) -> None:
    counted = proof.have(symmetric_in_class(_COMPLETE_GRAPH, 4, 1))
    factors = substitute(class_factorisation.statement, {M: _COMPLETE_GRAPH})
    with proof.show(factors >> Or()) as absurd:
        obtain_both(absurd, absurd.hypotheses[0], A1, A2)
        product = absurd.apply(signs_multiply.at())
        bounds = (at("rank_bounds", M=factor) for factor in (A1, A2))
        absurd.have(And(rank(A1) >= 2, rank(A2) >= 2), product, counted, *bounds)
        absurd.by(unfactorable.at(), counted)
