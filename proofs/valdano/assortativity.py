"""Appendix B: the assortativity that the Euclidean model of rank 2 can have."""

from nestsym.claims.api import (
    And,
    Claim,
    Derivative,
    Eq,
    Exists,
    ForAll,
    HasDerivative,
    Iff,
    Lambda,
    Max,
    Min,
    Ne,
    Not,
    Or,
    Proof,
    Script,
    Step,
    Sum,
    Term,
    at,
    define,
    defined,
    from_model,
    lemma,
    log,
    matrix,
    reals,
    substitute,
    sum_positive,
)
from nestsym.claims.dynamics_api import differentiate
from nestsym.claims.matrix_api import cols, rank, rows, sum_bounds_its_terms

from . import model_derivations as derivations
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
from .moments import (
    at_some_pair,
    average,
    name_the_pair,
    one,
    other,
    total,
)
from .named_models import A_correlated as A
from .named_models import (
    a_any,
    b_any,
    degree,
    intercept,
    mean_u,
    mean_v,
    slope,
    u,
    u_0,
    u_of,
    v,
)
from .named_models import neighbour_degree as k_nn
from .node_experiments import constant_assortativity, correlated_degrees, degree_function
from .notation import each, i, j, mean, n
from .steps import knowing, learn, meaning

k, x = reals("k x")
du = Derivative(u_of(k), k)
SMOOTH = HasDerivative(u_of(k), k, du)
ASSORTATIVITY = b_any / k * (du - u_of(k) / k)


def _slope_of(proof: Proof, expression: Term, *known: Step) -> Step:
    """The `HasDerivative` formula that the rules of differentiation give."""
    return proof.apply(differentiate(expression, k, [step.theorem for step in known]).theorem)


eq51 = Claim(
    "valdano.51",
    Eq(Derivative(a_any + b_any * u_of(k) / k, k), ASSORTATIVITY),
    given=[k > 0, SMOOTH],
    says="The slope of the corrected Eq. 47 at one degree k, where u is a function of k.",
    example={k: 1, u_of: Lambda(x, x)},
    cross_check=degree_function,
)


@eq51.proved_by
def _(proof: Proof) -> None:
    body = a_any + b_any * u_of(k) / k
    found = _slope_of(proof, body, proof.have(SMOOTH))
    function, _, value = found.formula.args
    proof.use(
        proof.apply(at("near_nonzero", f=Lambda(x, x), x=k, a=1), at("derivative_variable", x=k))
    )
    proof.use(found)
    learn(proof, at("derivative_value", f=function, x=k, a=value))


def _meets_eq51(solution: Term) -> Script:
    """For a given u(k), everything that a point asks of its derivative."""

    def script(proof: Proof) -> None:
        with proof.show(
            ForAll(
                k,
                substitute(
                    And(defined(SMOOTH), SMOOTH, Eq(du, differentiate(solution(k), k).slope)),
                    {u_of: solution},
                ),
            )
        ) as smooth:
            found = _slope_of(smooth, solution(k))
            smooth.by(found, at("derivative_value", f=solution, x=k, a=found.formula.args[2]))
        proof.use(smooth)
        proof.by(smooth)

    return script


eq51.example_proof = _meets_eq51(Lambda(x, x))

CONSTANT = [Ne(b_any, 0), ForAll(k, Eq(ASSORTATIVITY, slope), where=k > 0), Eq(u_0, u_of(1)), k > 0]
_PARABOLA = {u_of: Lambda(x, x * (x - 1)), u_0: 0, slope: 1, b_any: 1, k: 2}

eq52 = Claim(
    "valdano.52",
    Eq(u_of(k), (u_0 + slope / b_any * log(k)) * k),
    given=CONSTANT,
    says="A constant assortativity in Eq. 51 is said to give u a logarithmic correction.",
    counterexample=_PARABOLA,
    refutation=_meets_eq51(_PARABOLA[u_of]),
)

corrected52 = Claim(
    "valdano.52.corrected",
    Eq(u_of(k), (u_0 + slope / b_any * (k - 1)) * k),
    given=CONSTANT,
    corrects=eq52,
    says="The correction is quadratic; the logarithm would make the assortativity fall as 1/k.",
    example=_PARABOLA,
    example_proof=_meets_eq51(_PARABOLA[u_of]),
    cross_check=constant_assortativity,
    derivation=from_model(derivations.constant_assortativity, k=k, u_0=u_0, slope=slope, b=b_any),
)


@corrected52.proved_by
def _(proof: Proof) -> None:
    remainder = Lambda(k, u_of(k) / k - slope / b_any * k)
    with proof.show(ForAll(k, HasDerivative(remainder(k), k, 0), where=k > 0)) as level:
        constant = level.have(And(SMOOTH, Eq(ASSORTATIVITY, slope)))
        found = _slope_of(level, remainder(k), level.have(SMOOTH))
        level.by(found, level.have(Eq(found.formula.args[2], 0), constant))
    ends = [
        proof.apply(at("derivative_zero", f=remainder, g=Lambda(x, 0), a=low, b=high), level)
        for low, high in ((Min(1, k), Max(1, k)),)
    ]
    proof.have(Eq(remainder(k), remainder(1)), *ends)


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
    with proof.show(
        each(i, n, Eq(u(i) * mean_uk + v(i) * mean_vk, (intercept + slope * degree(i)) * degree(i)))
    ) as line:
        line.have(And(degree(i) > 0, Eq(k_nn(i), intercept + slope * degree(i))))
        line.by(line.apply(neighbours.at(i=i)))
    plain = u(i) * mean_uk + v(i) * mean_vk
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
    proof.by(first, second, proof.apply(degree_moments))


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
    some = proof.have((spread(one) > 0) | (spread(other) > 0))
    parts = [(1, mean_kkk), (-2 * centre, mean_kk), (centre**2, mean_k)]
    proof.have(
        mean_kkk - 2 * centre * mean_kk + centre**2 * mean_k > 0,
        average(proof, spread(i), parts),
        some,
        *bounds,
    )


W = matrix("W")
_OF_W = {n: rows(W), u: Lambda(i, W[i, 1]), v: Lambda(i, W[i, 2]), intercept: intercept}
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

never_negative = Claim(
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
    values = {"n": rows(W), "u": _OF_W[u], "v": _OF_W[v], "assortativity": -1}
    body = substitute(_REALISED, {slope: -1})
    with proof.show(ForAll(W, Not(realises(W, -1)))) as never:
        with never.show(body >> Or()) as absurd:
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
