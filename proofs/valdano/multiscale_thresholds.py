"""Beyond the paper: the epidemic thresholds of the blockmodel and of a Kronecker graph."""

from random import Random

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    ForAll,
    Lambda,
    Lemma,
    Proof,
    Sum,
    Term,
    Values,
    at,
    between,
    lemma,
    log,
    matrices,
    reals,
    substitute,
    sum_constant,
    sum_nonnegative,
)
from nestsym.claims.matrix_api import (
    eigenvalue,
    eigenvalues_multiply,
    indicator,
    is_symmetric,
    kron,
    multiplicity,
    rows,
    sum_bounds_its_terms,
)
from nestsym.lowrank.formulas import epidemic_threshold

from .blockmodel import (
    EQUAL_SUBSETS,
    A,
    c,
    decomposition,
    h,
    k,
    members,
    metric,
    random_blockmodel,
    subsets_are_orthogonal,
)
from .blockmodel_spectrum import CONTRAST, DEGREES, UNIFORM, class_of_blockmodel, spectrum_of_metric
from .kronecker_graphs import base, graph, power, small_power
from .notation import each, i, j, n
from .products import tau
from .steps import learn
from .two_features import extreme_eigenvalues

blockmodel = Claim(
    "valdano.threshold-blockmodel",
    Eq(epidemic_threshold(eigenvalue(A, 1)), 1 / (k + h)),
    given=[EQUAL_SUBSETS, DEGREES],
    says="The epidemic threshold of the blockmodel is one over the degree, whatever its class.",
    cross_check=random_blockmodel,
)


@blockmodel.proved_by
def _(proof: Proof) -> None:
    learn(proof, class_of_blockmodel.at())
    half = members @ (c / n * metric)
    proof.have(Eq(members.T @ half, 1 * metric), subsets_are_orthogonal.at())
    proof.have(CONTRAST <= UNIFORM)
    proof.by(decomposition.at(), extreme_eigenvalues.at(M=A, z=UNIFORM))
    for value in (UNIFORM, eigenvalue(A, 1)):
        proof.by(
            at("swapped_multiplicity", M=half, N=members.T, x=value),
            spectrum_of_metric.at(N=1 * metric, s=1, x=value),
        )


M, N = matrices("M N")
x, y, p, q = reals("x y p q")
bounded_product = Lemma(
    "bounded_product", And(between(-p, x, p), between(-q, y, q)) >> (abs(x * y) <= p * q), By()
)


def _dominant(matrix: Term, value: Term) -> Term:
    """`value` is the largest eigenvalue, and none is larger in size."""
    bounds = Eq(eigenvalue(matrix, 1), value), eigenvalue(matrix, rows(matrix)) >= -value
    return And(is_symmetric(matrix), rows(matrix) >= 1, *bounds)


@lemma(And(_dominant(M, p), _dominant(N, q)) >> _dominant(kron(M, N), p * q))
def dominant_eigenvalues_multiply(proof: Proof) -> None:
    product, size = kron(M, N), rows(kron(M, N))
    proof.use(proof.have(rows(M) * rows(N) >= 1))
    proof.use(proof.have(And(is_symmetric(product), size >= 1), eigenvalues_multiply.at()))

    def pairs(value: Term) -> tuple[Term, Term]:
        in_row = Lambda(j, indicator(Eq(eigenvalue(M, i) * eigenvalue(N, j), value)))
        return in_row, Lambda(i, Sum(in_row(j), (j, 1, rows(N))))

    with proof.show(ForAll(x, Eq(multiplicity(product, x), 0), where=abs(x) > p * q)) as beyond:
        in_row, by_row = pairs(x)
        with beyond.show(each(i, rows(M), Eq(by_row(i), 0))) as empty:
            with empty.show(each(j, rows(N), Eq(in_row(j), 0))) as never:
                for matrix, place, bound in ((M, i, p), (N, j, q)):
                    ends = (
                        at("eigenvalues_descend", M=matrix, j=a, k=b)
                        for a, b in ((1, place), (place, rows(matrix)))
                    )
                    never.use(never.have(between(-bound, eigenvalue(matrix, place), bound), *ends))
                never.apply(bounded_product.at(x=eigenvalue(M, i), y=eigenvalue(N, j)))
            empty.apply(sum_constant.at(f=in_row, c=0, a=1, b=rows(N)), never)
        beyond.apply(sum_constant.at(f=by_row, c=0, a=1, b=rows(M)), empty)
        beyond.by(eigenvalues_multiply.at())
    in_row, by_row = pairs(p * q)
    with proof.show(each(i, rows(M), by_row(i) >= 0)) as counted:
        counted.apply(sum_nonnegative.at(f=in_row, a=1, b=rows(N)))
    proof.apply(sum_bounds_its_terms.at(f=by_row, s=1, n=rows(M)), counted)
    proof.apply(sum_bounds_its_terms.at(f=substitute(in_row, {i: 1}), s=1, n=rows(N)))
    proof.by(
        eigenvalues_multiply.at(x=p * q),
        extreme_eigenvalues.at(M=product, n=size, z=p * q),
        *(beyond.at(x=eigenvalue(product, end)) for end in (1, size)),
    )


_LARGEST = eigenvalue(base, 1)


def nonnegative_power(random: Random) -> Values:
    values = small_power(random)
    return {**values, base: [[abs(entry) for entry in row] for row in values[base]]}


kronecker = Claim(
    "valdano.threshold-kronecker",
    Eq(epidemic_threshold(eigenvalue(graph, 1)), epidemic_threshold(_LARGEST) ** tau),
    given=[
        is_symmetric(base),
        rows(base) >= 1,
        each(i, rows(base), each(j, rows(base), base[i, j] >= 0)),
        _LARGEST > 0,
        tau >= 1,
    ],
    says="The epidemic threshold of a Kronecker graph is that of its base to the power τ.",
    cross_check=nonnegative_power,
)


@kronecker.proved_by
def _(proof: Proof) -> None:
    learn(proof, at("largest_eigenvalue_dominates", S=base))
    with proof.induction(tau, 1, of=_dominant(graph, _LARGEST**tau)) as powers:
        powers.by(power)
        powers.step.apply(
            dominant_eigenvalues_multiply.at(M=graph, N=base, p=_LARGEST**tau, q=_LARGEST)
        )
        powers.step.by(at("power_step", x=_LARGEST, n=tau))
    cancels = (
        at("integer_power_product", x=_LARGEST, y=1 / _LARGEST, n=tau),
        at("real_power", x=1, y=tau),
    )
    one = at("log_product", x=1, y=1), at("exp_zero", x=tau * log(1))
    proof.have(Eq(_LARGEST**tau * (1 / _LARGEST) ** tau, 1), *cancels, *one)
