"""Section 5: which classes are products of smaller ones, and in what sense a model factors."""

import itertools
from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Exists,
    If,
    Iff,
    Lambda,
    Ne,
    Or,
    Proof,
    Sum,
    Term,
    TermLike,
    Values,
    at,
    between,
    define,
    floor,
    integers,
    lemma,
    matrix,
    substitute,
    sum_constant,
    sum_split,
)
from nestsym.claims.matrix_api import (
    Diagonal,
    Identity,
    IsInteger,
    Matrix,
    cols,
    eigenvalue,
    eigenvalues_multiply,
    exhibit_both,
    has_shape,
    indicator,
    is_orthogonal,
    is_symmetric,
    kron,
    multiplicity,
    obtain_both,
    rank,
    rows,
    signature,
    signature_bounds,
    sum_of_two,
)
from nestsym.lowrank.formulas import network

from .experiments import BY_MPMATH, random_invertible
from .notation import i, j, mu, n, r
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
M, Q, W = matrix("M", "A"), matrix("Q"), matrix("W")

# The metric in normal form stands for its class.
_SIGN = If(mu <= p, 1, -1)
normal = define("normal_form", Diagonal(_SIGN, (mu, r)), [r, p], r"(\mathbf{#1.#2})")


def in_class(model: Term, its_rank: TermLike, its_signature: TermLike) -> Term:
    return And(is_symmetric(model), Eq(rank(model), its_rank), Eq(signature(model), its_signature))


@lemma(between(0, p, r) >> in_class(normal(r, p), r, p))
def class_of_normal_form(proof: Proof) -> None:
    signs, positive = Lambda(mu, _SIGN), Lambda(mu, indicator(_SIGN > 0))
    form = at("read_from_diagonal_form", Q=Identity(r), M=normal.body, f=signs, n=r)
    proof.by(
        at(normal),
        at("diagonal_symmetric", f=signs, n=r),
        proof.apply(form),
        proof.apply(sum_constant.at(f=Lambda(mu, indicator(Ne(_SIGN, 0))), c=1, a=1, b=r)),
        proof.apply(sum_constant.at(f=positive, c=1, a=1, b=p)),
        proof.apply(sum_constant.at(f=positive, c=0, a=p + 1, b=r)),
        sum_split.at(f=positive, a=1, s=p, b=r),
    )


_OF_CLASSES = kron(normal(r1, p1), normal(r2, p2))
_FACTORS = Exists(
    p1, Exists(p2, in_class(_OF_CLASSES, r1 * r2, p), between(0, p2, r2)), between(0, p1, r1)
)

eq13 = Claim(
    "valdano.13",
    _FACTORS,
    given=[r1 >= 2, r2 >= 2, between(1, p, r1 * r2)],
    says="Every class whose rank is a product r₁r₂ is a product of classes of ranks r₁ and r₂.",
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
    says="A class factors exactly when 2p - r is a product t₁t₂, each tᵢ within ±rᵢ and of its parity.",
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
    says="Any model whose rank is not prime is a product of models of lower rank.",
    counterexample={M: _COMPLETE_GRAPH, r1: 2, r2: 2},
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

    def sizes(x: Term, y: Term) -> Term:
        """A product of natural numbers is 0 with either, and otherwise no less than either."""
        return If(Or(Eq(x, 0), Eq(y, 0)), Eq(x * y, 0), And(x * y >= x, x * y >= y))

    for x, y in itertools.product((p1, q1), (p2, q2)):
        proof.use(proof.have(sizes(x, y)))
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
    counted = proof.have(in_class(_COMPLETE_GRAPH, 4, 1))
    factors = substitute(class_factorisation.statement, {M: _COMPLETE_GRAPH})
    with proof.show(factors >> Or()) as absurd:
        obtain_both(absurd, absurd.hypotheses[0], A1, A2)
        product = absurd.apply(signs_multiply.at())
        bounds = (at("rank_bounds", M=factor) for factor in (A1, A2))
        absurd.have(And(rank(A1) >= 2, rank(A2) >= 2), product, counted, *bounds)
        absurd.by(unfactorable.at(), counted)


_EUCLIDEAN, _LORENTZIAN = (
    And(has_shape(A2, 2, 2), in_class(A2, 2, 2)),
    And(has_shape(A1, 2, 2), in_class(A1, 2, 1)),
)
_ENTANGLED = Matrix([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 2, 1]])
_ROTATED = Exists(A1, Exists(A2, Eq(M, network(Q, PRODUCT)), _EUCLIDEAN), _LORENTZIAN)

generic = Claim(
    "valdano.generic-4-2",
    Exists(Q, _ROTATED, where=is_orthogonal(Q, 4)),
    given=[has_shape(M, 4, 4), in_class(M, 4, 2)],
    says="In a suitable orthonormal basis, any model of class 4.2 is a product 2.1 ⊗ 2.2.",
    counterexample={M: _ENTANGLED},
)


@generic.refuted_by
def _(proof: Proof) -> None:
    spectrum = {3: 1, 1: 1, -1: 2}
    with proof.show(substitute(generic.statement, {M: _ENTANGLED}) >> Or()) as absurd:
        rotation = absurd.obtain(Q, absurd.hypotheses[0])
        obtain_both(absurd, absurd.have(rotation.formula.args[-1]), A1, A2)
        absurd.use(
            absurd.have(
                has_shape(PRODUCT, 4, 4),
                absurd.have(And(Eq(rows(A1) * rows(A2), 4), Eq(cols(A1) * cols(A2), 4))),
            )
        )
        back = absurd.have(Eq(Q.T @ (Q @ PRODUCT), PRODUCT))
        products = [eigenvalue(A1, a) * eigenvalue(A2, b) for a in (1, 2) for b in (1, 2)]
        counts = []
        for value, times in spectrum.items():
            passes = indicator(Eq(eigenvalue(A1, i) * eigenvalue(A2, j), value))
            inner = Sum(passes, (j, 1, rows(A2)))
            sums = [Lambda(i, inner), *(Lambda(j, substitute(passes, {i: a})) for a in (1, 2))]
            counts.append(
                absurd.have(
                    Eq(sum(indicator(Eq(y, value)) for y in products), times),
                    proof.have(Eq(multiplicity(_ENTANGLED, value), times)),
                    back,
                    at("swapped_multiplicity", M=Q @ PRODUCT, N=Q.T, x=value),
                    eigenvalues_multiply.at(M=A1, N=A2, x=value),
                    *(sum_of_two.at(f=f) for f in sums),
                )
            )
        absurd.by(*counts, absurd.have(Eq(products[0] * products[3], products[1] * products[2])))


def congruent_to_product(random: Random) -> Values:
    nodes = random.choice((4, 5))
    columns = Matrix([[int(a == b) for b in range(4)] for a in range(nodes)])
    basis = random_invertible(random, nodes) @ columns
    return {
        n: nodes,
        W: basis,
        M: network(basis, Diagonal(If(mu <= 2, 1, -1), (mu, 4))),
        **BY_MPMATH,
    }


_TWO_BY_TWO = kron(normal(2, 1), normal(2, 2))

up_to_congruence = Claim(
    "valdano.generic-4-2.corrected",
    Exists(W, Eq(M, network(W, _TWO_BY_TWO)), where=And(has_shape(W, n, 4), Eq(rank(W), 4))),
    given=[has_shape(M, n, n), in_class(M, 4, 2)],
    corrects=generic,
    says="Only the metric is sure to factor, in a basis that need not be orthogonal.",
    cross_check=congruent_to_product,
)


@up_to_congruence.proved_by
def _(proof: Proof) -> None:
    basis, normal_form = matrix("U"), at("congruent_to_signs", M=M)
    proof.obtain(basis, proof.have(normal_form.fact().formula.args[1].args[-1], normal_form))
    same = proof.have(Eq(_TWO_BY_TWO, Diagonal(If(mu <= 2, 1, -1), (mu, 4))))
    proof.exhibit(up_to_congruence.statement, basis, same)
