"""Section 5, model entanglement: in what sense a model of class 4.2 is a product."""

from functools import reduce
from itertools import product
from random import Random

from nestsym.claims.api import (
    MATRIX,
    And,
    Claim,
    Eq,
    Exists,
    Lambda,
    Or,
    Proof,
    Reason,
    Sum,
    Term,
    Values,
    at,
    define,
    defined,
    integers,
    lemma,
    matrices,
    matrix,
    sequence,
    substitute,
)
from nestsym.claims.matrix_api import (
    Identity,
    Matrix,
    MatrixSum,
    cols,
    definition,
    eigenvalue,
    eigenvalues_multiply,
    has_shape,
    indicator,
    is_orthogonal,
    kron,
    mixed_product,
    multiplicity,
    obtain_both,
    rank,
    rows,
    sum_of_two,
)
from nestsym.lowrank.formulas import network

from .experiments import BY_MPMATH, matrix_of_class, random_matrix
from .factorisation import normal
from .notation import M, each, i, j, n, normal_metric, obtain_normal_metadegrees, symmetric_in_class
from .products import A1, A2, PRODUCT, n1, n2

Q, W = matrices("Q W")
a, b, c, d = integers("a b c d")

e, f = sequence("e", of=MATRIX), sequence("f", of=MATRIX)
eta = define("eta", Matrix([[1, 0], [0, -1]]))()
delta = define("delta", Identity(2))()
_v1, _v2, _v3, _v4 = (kron(e(first), f(second)) for first, second in product((1, 2), repeat=2))
A = define("A", _v1 @ _v1.T + _v2 @ _v2.T - _v3 @ _v3.T - _v4 @ _v4.T)()

_JOINED = eta[a, b] * delta[c, d] * (kron(e(a), f(c)) @ kron(e(b), f(d)).T)
_SPLIT = kron(eta[a, b] * (e(a) @ e(b).T), delta[c, d] * (f(c) @ f(d).T))


def _over_all(body: Term, indices: tuple[Term, ...] = (a, b, c, d)) -> Term:
    return reduce(lambda inner, index: MatrixSum(inner, (index, 1, 2)), reversed(indices), body)


def product_metadegrees(random: Random) -> Values:
    sizes = {n1: random.randint(2, 3), n2: 2}
    first, second = ([random_matrix(random, size, 1) for _ in range(2)] for size in sizes.values())
    return {**sizes, e: first, f: second}


_COLUMNS = And(each(a, 2, has_shape(e(a), n1, 1)), each(c, 2, has_shape(f(c), n2, 1)))

eq16 = Claim(
    "valdano.16",
    And(Eq(A, _over_all(_JOINED)), Eq(_over_all(_JOINED), _over_all(_SPLIT))),
    given=[_COLUMNS],
    says="If its metadegrees are the products e ⊗ f, a model 4.2 splits into 2.1 ⊗ 2.2.",
    cross_check=product_metadegrees,
)


@eq16.proved_by
def _(proof: Proof) -> None:
    sizes = ((e, n1), (f, n2))
    shapes = (has_shape(vectors(index), size, 1) for vectors, size in sizes for index in (1, 2))
    proof.use(proof.have(And(*shapes)))
    for body in (_JOINED, _SPLIT):
        proof.have(defined(_over_all(body)))
    with proof.show(each(a, 2, each(b, 2, each(c, 2, each(d, 2, Eq(_JOINED, _SPLIT)))))) as term:
        term.by(
            at("kronecker_transpose", M=e(b), N=f(d)),
            mixed_product(kron(e(a), f(c)), kron(e(b).T, f(d).T)),
            at("kronecker_scale", a=eta[a, b], b=delta[c, d], M=e(a) @ e(b).T, N=f(c) @ f(d).T),
        )
    agree = term
    for outer in ((a, b, c), (a, b), (a,), ()):
        inner = (a, b, c, d)[len(outer) :]
        first, second = (_over_all(body, inner) for body in (_JOINED, _SPLIT))
        everywhere = reduce(
            lambda body, index: each(index, 2, body), reversed(outer), Eq(first, second)
        )
        with proof.show(everywhere) as level:
            fixed = {index.name: index for index in outer}
            level.by(
                *(agree.at(**fixed, **{inner[0].name: value}) for value in (1, 2)),
                *(at("matrix_sum_of_two", F=total.args[0]) for total in (first, second)),
            )
        agree = level
    proof.use(agree)
    written, reasons = _written_out(proof, ())
    proof.have(Eq(A, written), definition(A))
    proof.have(Eq(_over_all(_JOINED), written), *reasons)


def _written_out(proof: Proof, values: tuple[int, ...]) -> tuple[Term, list[Reason]]:
    """The sum over the indices that have no value yet, with numbers for its weights."""
    known = dict(zip((a, b, c, d), values, strict=False))
    total = substitute(_over_all(_JOINED, (a, b, c, d)[len(values) :]), known)
    if len(values) == 4:
        weight, outer = total.args
        number = {(1, 1): 1, (2, 2): -1}.get(values[:2], 0) * (values[2] == values[3])
        return number * outer, [proof.have(Eq(weight, number))]
    (first, some), (second, more) = (_written_out(proof, (*values, index)) for index in (1, 2))
    return first + second, [at("matrix_sum_of_two", F=total.args[0]), *some, *more]


_LORENTZIAN = And(has_shape(A1, 2, 2), symmetric_in_class(A1, 2, 1))
_EUCLIDEAN = And(has_shape(A2, 2, 2), symmetric_in_class(A2, 2, 2))
_ENTANGLED = Matrix([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 2, 1]])
_ROTATED = Exists(A1, Exists(A2, Eq(M, network(Q, PRODUCT)), _EUCLIDEAN), _LORENTZIAN)

generic = Claim(
    "valdano.generic-4-2",
    Exists(Q, _ROTATED, where=is_orthogonal(Q, 4)),
    given=[has_shape(M, 4, 4), symmetric_in_class(M, 4, 2)],
    says="A generic model of class 4.2 is said to be a product 2.1 ⊗ 2.2 after a change of basis. "
    "The text does not say which kind; it is read as orthogonal, so that it keeps the spectrum.",
    counterexample={M: _ENTANGLED},
)


@lemma(And(has_shape(A1, 2, 2), has_shape(A2, 2, 2)) >> has_shape(PRODUCT, 4, 4))
def four_nodes(proof: Proof) -> None:
    proof.have(And(Eq(rows(A1) * rows(A2), 4), Eq(cols(A1) * cols(A2), 4)))


@generic.refuted_by
def _(proof: Proof) -> None:
    proof.use(four_nodes)
    spectrum = {3: 1, 1: 1, -1: 2}
    with proof.show(substitute(generic.statement, {M: _ENTANGLED}) >> Or()) as absurd:
        rotation = absurd.obtain(Q, absurd.hypotheses[0])
        obtain_both(absurd, absurd.have(rotation.formula.args[-1]), A1, A2)
        absurd.use(absurd.apply(four_nodes.at()))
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


def any_of_class_4_2(random: Random) -> Values:
    nodes = random.choice((4, 5))
    full, found = matrix_of_class(random, nodes, 4, 2)
    return {n: nodes, M: full, W: found, **BY_MPMATH}


_TWO_BY_TWO = kron(normal(2, 1), normal(2, 2))

up_to_congruence = Claim(
    "valdano.generic-4-2.corrected",
    Exists(W, Eq(M, network(W, _TWO_BY_TWO)), where=And(has_shape(W, n, 4), Eq(rank(W), 4))),
    given=[has_shape(M, n, n), symmetric_in_class(M, 4, 2)],
    corrects=generic,
    says="It holds if any change of basis is allowed. Then the metric factors, but the spectrum "
    "need not be that of a product.",
    cross_check=any_of_class_4_2,
)


@up_to_congruence.proved_by
def _(proof: Proof) -> None:
    basis = matrix("U")
    obtain_normal_metadegrees(proof, basis)
    same = proof.have(Eq(_TWO_BY_TWO, normal_metric(4, 2)))
    proof.exhibit(up_to_congruence.statement, basis, same)
