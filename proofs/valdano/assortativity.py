"""Appendix B: the assortativity that the Euclidean model of rank 2 can have."""

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Exists,
    ForAll,
    Iff,
    Lambda,
    Ne,
    Not,
    Or,
    Proof,
    Sum,
    at,
    define,
    lemma,
    matrix,
    substitute,
    sum_positive,
)
from nestsym.claims.matrix_api import cols, rank, rows, sum_bounds_its_terms

from .degree_correlations import (
    CONNECTED,
    ROOT_IS_REAL,
    b,
    corrected47,
    degree_moments,
    mean_k,
    mean_kk,
    mean_uk,
    mean_vk,
    neighbours,
    neighbours_defined,
    row_sums,
)
from .moments import Means, at_some_pair, average, name_the_pair, one, other, total
from .named_models import A_correlated as A
from .named_models import degree, intercept, mean_u, mean_v, slope, u, v
from .named_models import neighbour_degree as k_nn
from .node_experiments import correlated_degrees
from .notation import each, i, j, mean, n
from .steps import Named, from_only, knowing, learn, meaning

mean_kkk = mean("mean_k3", degree(i) ** 3, "k^3")
_MISMATCH = mean_u * mean_vk - mean_v * mean_uk
LINEAR = each(i, n, Eq(k_nn(i), intercept + slope * degree(i)))
UNEQUAL_DEGREES = at_some_pair(Ne(degree(i), degree(j)))

covariance = Claim(
    "valdano.link-degree-covariance",
    Eq(
        total(degree(i) * Sum(A[i, j] * degree(j), (j, 1, n))) / (n * mean_k)
        - (mean_kk / mean_k) ** 2,
        (_MISMATCH / mean_k) ** 2,
    ),
    given=[n >= 1, mean_k > 0],
    says="The covariance of the degrees at the ends of a link is a square, so that Newman's "
    "coefficient is never negative in this model.",
    cross_check=correlated_degrees,
)


@covariance.proved_by
def _(proof: Proof) -> None:
    learn(proof, degree_moments)
    entry = degree(i) * Sum(A[i, j] * degree(j), (j, 1, n))
    average(proof, entry, [(mean_uk, mean_uk), (mean_vk, mean_vk)], row_sums)


@lemma(And(n >= 1, CONNECTED, LINEAR) >> Eq(slope * (mean_k * mean_kkk - mean_kk**2), _MISMATCH**2))
def constant_slope(proof: Proof) -> None:
    plain = u(i) * mean_uk + v(i) * mean_vk
    with proof.show(each(i, n, Eq(plain, (intercept + slope * degree(i)) * degree(i)))) as line:
        line.have(And(degree(i) > 0, Eq(k_nn(i), intercept + slope * degree(i))))
        line.by(line.apply(neighbours.at(i=i)))
    sums = [
        average(proof, plain, [(mean_uk, mean_u), (mean_vk, mean_v)]),
        average(proof, plain, [(intercept, mean_k), (slope, mean_kk)], line),
        average(proof, plain * degree(i), [(mean_uk, mean_uk), (mean_vk, mean_vk)]),
        average(proof, plain * degree(i), [(intercept, mean_kk), (slope, mean_kkk)], line),
    ]
    first = proof.have(
        Eq(slope * mean_kk, mean_uk * mean_u + mean_vk * mean_v - intercept * mean_k), *sums[:2]
    )
    second = proof.have(
        Eq(slope * mean_kkk, mean_uk**2 + mean_vk**2 - intercept * mean_kk), *sums[2:]
    )
    learn(proof, degree_moments)
    moments = degree_moments.formula.args[1].args[-2:]
    proof.use(first, second)
    factored = mean_k * (slope * mean_kkk) - mean_kk * (slope * mean_kk)
    regrouped = from_only(proof, Eq(proof.goal.args[0], factored), [])
    known = [first.formula, second.formula, *moments]
    proof.by(regrouped, from_only(proof, Eq(factored, _MISMATCH**2), known))


@lemma(And(CONNECTED, UNEQUAL_DEGREES) >> And(n >= 2, mean_k * mean_kkk - mean_kk**2 > 0))
def degrees_spread(proof: Proof) -> None:
    name_the_pair(proof, UNEQUAL_DEGREES)
    proof.use(proof.have(And(n >= 2, degree(one) > 0, degree(other) > 0)))
    summed = average(proof, degree(i), [(1, mean_k)])
    proof.use(
        proof.have(
            mean_k > 0, proof.apply(sum_positive.at(f=Lambda(i, degree(i)), a=1, b=n)), summed
        )
    )
    centre = mean_kk / mean_k
    spread = Lambda(i, degree(i) * (degree(i) - centre) ** 2)
    nonnegative = proof.have(each(i, n, spread(i) >= 0))
    bounds = [
        proof.apply(sum_bounds_its_terms.at(f=spread, s=node), nonnegative) for node in (one, other)
    ]
    known = [degree(one) > 0, degree(other) > 0, Ne(degree(one), degree(other))]
    some = from_only(proof, (spread(one) > 0) | (spread(other) > 0), known)
    parts: Means = [(1, mean_kkk), (-2 * centre, mean_kk), (centre**2, mean_k)]
    proof.have(
        mean_kkk - 2 * centre * mean_kk + centre**2 * mean_k > 0,
        average(proof, spread(i), parts),
        some,
        *bounds,
    )


W = matrix("W")
_OF_W = {n: rows(W), u: Lambda(i, W[i, 1]), v: Lambda(i, W[i, 2])}
_REALISED = substitute(
    And(Eq(cols(W), 2), rows(W) >= 1, CONNECTED, UNEQUAL_DEGREES, Exists(intercept, LINEAR)), _OF_W
)
realises = define(
    "has_constant_assortativity",
    _REALISED,
    [W, slope],
    latex=r"\text{the model with metadegrees } #1 \text{ has } \mathrm{d}k^{(nn)}/\mathrm{d}k = #2",
)

any_value = Claim(
    "valdano.disassortative-2-2",
    Exists(W, realises(W, slope)),
    says="The model of class 2.2 is said to allow any constant assortativity, negative ones too.",
    counterexample={slope: -1},
)

Claim(
    "valdano.disassortative-2-2.corrected",
    slope >= 0,
    given=[CONNECTED, UNEQUAL_DEGREES, LINEAR],
    corrects=any_value,
    says="A constant assortativity is never negative in class 2.2; only one that varies with the "
    "degree can have a negative mean in Eq. 46.",
    proof=knowing(degrees_spread, constant_slope),
    cross_check=correlated_degrees,
)


@any_value.refuted_by
def _(proof: Proof) -> None:
    values: Named = {"n": rows(W), "u": _OF_W[u], "v": _OF_W[v], "assortativity": -1}
    with proof.show(ForAll(W, Not(realises(W, -1)))) as never:
        with never.show(substitute(_REALISED, {slope: -1}) >> Or()) as absurd:
            absurd.obtain(intercept, absurd.hypotheses[-1])
            learn(
                absurd,
                degrees_spread.at(n=rows(W), u=_OF_W[u], v=_OF_W[v]),
                constant_slope.at(**values),
            )
        never.by(absurd, at(realises, assortativity=-1))
    proof.use(never)


NEUTRAL = each(i, n, Eq(k_nn(i), k_nn(1)))

neutral = Claim(
    "valdano.neutral-implies-rank-1",
    Eq(rank(A), 1),
    given=[ROOT_IS_REAL, CONNECTED, UNEQUAL_DEGREES, NEUTRAL],
    says="Without assortativity the model is said to reduce to the configuration model, of rank 1.",
    counterexample={n: 3, u: [1, -2, 1], v: [1, 2, 3]},
)

neutral_when = Claim(
    "valdano.neutral-implies-rank-1.corrected",
    Iff(NEUTRAL, Eq(b, 0)),
    given=[ROOT_IS_REAL, CONNECTED],
    corrects=neutral,
    says="There is no assortativity just when the b of Eq. 49 vanishes, which Eq. 52 divides by; "
    "the rank may then still be 2.",
    cross_check=correlated_degrees,
)


@neutral_when.proved_by
def _(proof: Proof) -> None:
    learn(proof, degree_moments, neighbours_defined)
    proof.use(neighbours_defined.at(i=1))
    with proof.show(NEUTRAL >> Eq(b, 0)) as needed:
        level = needed.apply(constant_slope.at(c=k_nn(1), assortativity=0))
        factored = needed.have(Eq(b, -mean_v * _MISMATCH / (mean_k - mean_u**2)), meaning(b))
        needed.by(needed.have(Eq(_MISMATCH, 0), level), factored)
    with proof.show(Eq(b, 0) >> NEUTRAL) as enough:
        learn(enough, corrected47.at(i=i), corrected47.at(i=1))
    proof.use(needed, enough)
