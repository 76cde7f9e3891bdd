"""Section 4: an orthogonal map takes the activity-driven model to a blockmodel of two subsets."""

from fractions import Fraction

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Iff,
    Lambda,
    Lemma,
    Ne,
    Proof,
    at,
    define,
    exp,
    lemma,
    log,
    reals,
    sqrt,
    substitute,
    sum_constant,
    sum_split,
)
from nestsym.claims.dynamics_api import at_point
from nestsym.claims.matrix_api import dot_product, has_shape, trace

from .activity_driven import ACTIVE, activity_driven_mixes, activity_moments, s
from .moments import QUARTER, F, dot_is, entry_of, positive_root, total
from .named_models import (
    ACTIVITY_DRIVEN,
    F1,
    F2,
    A_adm,
    Omega,
    a,
    h,
    half,
    m,
    mean_a,
    mean_aa,
    theta,
)
from .named_models import k_within as k
from .node_experiments import two_subsets
from .notation import i, n
from .orthogonal_maps import (
    SCALED,
    S,
    alpha,
    beta,
    for_some_orthogonal,
    orthogonal_maps_keep_products,
    similar_matrices,
    ww,
    zw,
    zz,
)
from .steps import from_only, learn, meaning, named
from .vector_pairs import Q, mixed

h_plus = define("h_plus", sqrt(h + k), latex="h^+")()
h_minus = define("h_minus", sqrt(h - k), latex="h^-")()
LEFT = (
    (h_plus + h_minus) * F1 + (h_plus - h_minus) * F2,
    (h_plus - h_minus) * F1 + (h_plus + h_minus) * F2,
)
_SCALES = exp(-theta) * sqrt(2 * m), exp(theta) * sqrt(2 * m)
SYSTEM = And(Eq(LEFT[0], _SCALES[0] * (S @ F)), Eq(LEFT[1], _SCALES[1] * (S @ Omega)))
SOLVABLE = for_some_orthogonal(SYSTEM)
DEGREES = And(Eq(k, m * mean_a), Eq(h, m * s))
GAUGE = Eq(theta, -QUARTER * log(mean_aa))
BIPARTITE = And(ACTIVE, -h < k, k < h)
EVEN = Eq(2 * half, n)


@lemma((n >= 1) >> And(dot_is(F1, F1, half / n), dot_is(F1, F2, 0), dot_is(F2, F2, (n - half) / n)))
def subset_sizes(proof: Proof) -> None:
    for left, right, inside, outside in ((F1, F1, 1, 0), (F1, F2, 0, 0), (F2, F2, 0, 1)):
        f, g = Lambda(i, entry_of(left)), Lambda(i, entry_of(right))
        product = Lambda(i, f(i) * g(i))
        parts = (
            proof.apply(sum_constant.at(f=product, c=inside, a=1, b=half)),
            proof.apply(sum_constant.at(f=product, c=outside, a=half + 1, b=n)),
            proof.apply(sum_split.at(f=product, a=1, s=half, b=n)),
        )
        size = inside * half + outside * (n - half)
        summed = proof.have(Eq(total(product(i)), size), *parts)
        proof.use(summed)
        reasons = meaning(left), meaning(right), dot_product.at(f=f, g=g)
        share = half / n if inside else (n - half) / n if outside else 0
        from_only(proof, dot_is(left, right, share), [n >= 1, summed.formula], *reasons)


_SKEW = (2 * half - n) * h_plus * h_minus / n
_LEFT_MOMENTS = {"xx": 2 * (h + _SKEW), "xy": 2 * k, "yy": 2 * (h - _SKEW)}
_RIGHT_MOMENTS = {
    "xx": 2 * m / exp(theta) ** 2,
    "xy": 2 * m * mean_a,
    "yy": 2 * m * mean_aa * exp(theta) ** 2,
}
SAME_PRODUCTS = And(*(Eq(_LEFT_MOMENTS[key], _RIGHT_MOMENTS[key]) for key in _LEFT_MOMENTS))


@lemma(
    And(m > 0, -h < k, k < h)
    >> And(
        And(Eq(h_plus**2, h + k), Eq(h_minus**2, h - k), Eq(sqrt(2 * m) ** 2, 2 * m)),
        And(exp(theta) > 0, Eq(exp(-theta), 1 / exp(theta))),
    )
)
def stubs_and_degrees(proof: Proof) -> None:
    learn(proof, *(positive_root.at(z=z) for z in (h + k, h - k, 2 * m)))
    opposite = at("exp_sum", x=theta, y=-theta), at("exp_zero", x=0), at("exp_positive", x=theta)
    proof.by(meaning(h_plus), meaning(h_minus), *opposite)


@lemma(BIPARTITE >> Iff(SOLVABLE, SAME_PRODUCTS))
def solvable_when(proof: Proof) -> None:
    learn(proof, activity_moments, subset_sizes, stubs_and_degrees)
    first, second = LEFT
    pairs = (first, first), (first, second), (second, second)
    products = [
        proof.have(dot_is(*pair, moment))
        for pair, moment in zip(pairs, _LEFT_MOMENTS.values(), strict=True)
    ]
    vectors = {"X": first, "Y": second, "Z": F, "W": Omega, "alpha": _SCALES[0], "beta": _SCALES[1]}
    rule = orthogonal_maps_keep_products.at(zz=1, zw=mean_a, ww=mean_aa, **vectors, **_LEFT_MOMENTS)
    criterion = proof.apply(rule, *products)
    scaled = (
        substitute(moment, {alpha: _SCALES[0], beta: _SCALES[1], zz: 1, zw: mean_a, ww: mean_aa})
        for moment in SCALED.values()
    )
    tidied = proof.have(And(*map(Eq, scaled, _RIGHT_MOMENTS.values())))
    proof.by(criterion, tidied)


_boost, _s, _a, _aa, _skew = reals("boost s a aa skew")
_PLAIN = And(
    Eq(2 * (h + _skew), 2 * m / _boost),
    Eq(2 * k, 2 * m * _a),
    Eq(2 * (h - _skew), 2 * m * _aa * _boost),
)


balanced = Lemma(
    "balanced",
    And(_boost > 0, _s > 0, m > 0, Eq(_s**2, _aa), Eq(_skew, 0))
    >> Iff(_PLAIN, And(Eq(k, m * _a), Eq(h, m * _s), Eq(_boost * _s, 1))),
    By(),
)

# Three nodes with ⟨a²⟩ = 1, so that θ = 0.
_ODD = {n: 3, m: 1, a: [Fraction(1, 3), Fraction(1, 3), Fraction(5, 3)], k: Fraction(7, 9), h: 1}
_EVEN = {n: 2, m: 1, a: [Fraction(1, 5), Fraction(7, 5)], k: Fraction(4, 5), h: 1}

eq10 = Claim(
    "valdano.10",
    Iff(SOLVABLE, And(DEGREES, GAUGE)),
    given=[BIPARTITE],
    requires=[EVEN],
    says="An orthogonal S solves the system just when k = m⟨a⟩, h = m√⟨a²⟩ and θ = -¼ log⟨a²⟩. The "
    "text's two equal subsets need an even n.",
    misprint="The system starts from the metadegrees √(m/2n)(Ω ± F); those of Eqs. 3 and 4, which "
    "the text refers to, would give θ = 0.",
    counterexample={**_ODD, theta: 0},
    example={**_EVEN, theta: 0},
    cross_check=two_subsets,
)


@eq10.proved_by
def _(proof: Proof) -> None:
    learn(proof, activity_moments, solvable_when)
    boost = exp(theta) ** 2
    proof.use(at("exp_positive", x=theta), proof.have(Eq(_SKEW, 0)))
    exponent = 2 * theta + log(s)
    halved = proof.have(Eq(log(mean_aa), 2 * log(s)), at("log_product", x=s, y=s))
    sums = at("exp_sum", x=theta, y=theta), at("exp_sum", x=2 * theta, y=log(s))
    product = proof.have(Eq(exp(exponent), boost * s), *sums, proof.apply(at("exp_log", x=s)))
    injective = at("log_exp", x=exponent), at("log_exp", x=0), at("exp_zero", x=0)
    gauge = proof.have(Iff(GAUGE, Eq(boost * s, 1)), halved, product, *injective)
    proof.by(gauge, proof.apply(balanced.at(boost=boost, s=s, a=mean_a, aa=mean_aa, skew=_SKEW)))


@eq10.refuted_by
def _(proof: Proof) -> None:
    point = {**_ODD, theta: 0}
    evaluated = And(BIPARTITE, DEGREES, GAUGE, ~SAME_PRODUCTS)
    proof.use(proof.have(at_point(evaluated, point)))
    learn(proof, solvable_when.at(**named(point)))


# Eq. 53 for two subsets.
A_sbm = define("A_sbm", mixed(F1, F2, 2 * k / n, 2 * h / n, 2 * k / n), latex="A^{(sbm)}")()
SIMILAR = for_some_orthogonal(Eq(A_sbm, S @ A_adm @ S.T))

mapped = Claim(
    "valdano.adm-to-sbm",
    SIMILAR,
    given=[ACTIVITY_DRIVEN, DEGREES],
    requires=[EVEN],
    says="An external transformation takes the activity-driven model to a blockmodel of two "
    "subsets, if these can be equally large.",
    counterexample=_ODD,
    example=_EVEN,
    cross_check=two_subsets,
)


@lemma(And(BIPARTITE, SOLVABLE) >> SIMILAR)
def solution_maps_the_models(proof: Proof) -> None:
    learn(proof, activity_moments, activity_driven_mixes, stubs_and_degrees)
    product = (LEFT[0] @ LEFT[1].T + LEFT[1] @ LEFT[0].T) / (2 * n)
    blocks = proof.have(Eq(A_sbm, product), meaning(A_sbm))
    proof.obtain(Q, proof.hypotheses[-1])
    proof.exhibit(SIMILAR, Q, blocks, proof.have(Eq(product, Q @ A_adm @ Q.T)))


@mapped.proved_by
def _(proof: Proof) -> None:
    learn(proof, activity_moments, activity_driven_mixes)
    proof.use(proof.have(And(-h < k, k < h)))
    angle = GAUGE.args[1]
    learn(proof, eq10.at(theta=angle))
    proof.by(solution_maps_the_models.at(theta=angle))


@mapped.refuted_by
def _(proof: Proof) -> None:
    blocks, activities = (at_point(matrix, _ODD) for matrix in (A_sbm, A_adm))
    proof.use(proof.have(at_point(mapped.printed.premise, _ODD)))
    proof.have(
        And(has_shape(activities, 3, 3), Ne(trace(blocks @ blocks), trace(activities @ activities)))
    )
    proof.by(similar_matrices.at(M=activities, X=blocks, n=3))
