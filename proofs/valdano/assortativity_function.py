"""Appendix B: the assortativity when the metadegree u is a function of the degree k."""

from nestsym.claims.api import (
    And,
    Claim,
    Derivative,
    Eq,
    ForAll,
    HasDerivative,
    Lambda,
    Max,
    Min,
    Ne,
    Proof,
    Script,
    Step,
    Term,
    at,
    defined,
    from_model,
    log,
    reals,
    substitute,
)
from nestsym.claims.dynamics_api import differentiate

from . import model_derivations as derivations
from .named_models import a_any, b_any, slope, u_0, u_of
from .node_experiments import constant_assortativity, degree_function
from .steps import learn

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
    found = _slope_of(proof, a_any + b_any * u_of(k) / k, proof.have(SMOOTH))
    function, _, value = found.formula.args
    proof.use(
        proof.apply(at("near_nonzero", f=Lambda(x, x), x=k, a=1), at("derivative_variable", x=k))
    )
    proof.use(found)
    learn(proof, at("derivative_value", f=function, x=k, a=value))


def _meets_eq51(solution: Term) -> Script:
    """For a given u(k), everything that a point asks of its derivative."""

    def script(proof: Proof) -> None:
        valued = Eq(du, differentiate(solution(k), k).slope)
        asked = substitute(And(defined(SMOOTH), SMOOTH, valued), {u_of: solution})
        with proof.show(ForAll(k, asked)) as smooth:
            found = _slope_of(smooth, solution(k))
            smooth.by(found, at("derivative_value", f=solution, x=k, a=found.formula.args[2]))
        proof.use(smooth)
        proof.by(smooth)

    return script


eq51.example_proof = _meets_eq51(Lambda(x, x))

CONSTANT = [Ne(b_any, 0), ForAll(k, Eq(ASSORTATIVITY, slope), where=k > 0), Eq(u_0, u_of(1)), k > 0]
_QUADRATIC = Lambda(x, x * (x - 1))
_PARABOLA = {u_of: _QUADRATIC, u_0: 0, slope: 1, b_any: 1, k: 2}

eq52 = Claim(
    "valdano.52",
    Eq(u_of(k), (u_0 + slope / b_any * log(k)) * k),
    given=CONSTANT,
    says="A constant assortativity in Eq. 51 is said to give u a logarithmic correction.",
    counterexample=_PARABOLA,
    refutation=_meets_eq51(_QUADRATIC),
)

corrected52 = Claim(
    "valdano.52.corrected",
    Eq(u_of(k), (u_0 + slope / b_any * (k - 1)) * k),
    given=CONSTANT,
    corrects=eq52,
    says="The added term is quadratic in k; with the logarithm the assortativity falls as 1/k.",
    example=_PARABOLA,
    example_proof=_meets_eq51(_QUADRATIC),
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
    ends = {"a": Min(1, k), "b": Max(1, k)}
    same = proof.apply(at("derivative_zero", f=remainder, g=Lambda(x, 0), **ends), level)
    proof.have(Eq(remainder(k), remainder(1)), same)
