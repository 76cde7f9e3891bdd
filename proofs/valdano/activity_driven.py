"""Section 2.1 and Appendix A: the activity-driven model, its metadegrees and its spectrum."""

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Lambda,
    Proof,
    at,
    defined,
    from_model,
    lemma,
    sqrt,
)
from nestsym.claims.matrix_api import Identity, Matrix, Zero, eigenvalue, has_shape
from nestsym.lowrank.formulas import epidemic_threshold

from .model_derivations import (
    activity_driven_eigenvalue,
    activity_driven_threshold,
    both_from_model,
)
from .moments import (
    F,
    dot,
    dot_is,
    fourth_root,
    knowing,
    learn,
    name_the_pair,
    positive_root,
    strictly_cauchy_schwarz,
)
from .named_models import (
    ACTIVITY_DRIVEN,
    UNEQUAL_ACTIVITIES,
    A_adm,
    Omega,
    a,
    m,
    mean_a,
    mean_aa,
    v1,
    v2,
)
from .node_experiments import random_nodes
from .notation import i, n
from .two_features import Mixture, extremes, two_eigenvalues

ACTIVE = And(*ACTIVITY_DRIVEN)
s = sqrt(mean_aa)
LARGEST, SMALLEST = m * (mean_a + s), m * (mean_a - s)


@lemma(
    UNEQUAL_ACTIVITIES
    >> And(
        n >= 2,
        And(has_shape(Omega, n, 1), has_shape(F, n, 1)),
        And(dot_is(Omega, Omega, mean_aa), dot_is(Omega, F, mean_a), dot_is(F, F, 1)),
        And(mean_a**2 < mean_aa, mean_aa > 0, Eq(s**2, mean_aa), -s < mean_a, mean_a < s),
    )
)
def activity_moments(proof: Proof) -> None:
    name_the_pair(proof, UNEQUAL_ACTIVITIES)
    products = (
        dot(proof, Omega, Omega, [(1, mean_aa)]),
        dot(proof, Omega, F, [(1, mean_a)]),
        dot(proof, F, F, [], constant=1),
    )
    strict = proof.apply(strictly_cauchy_schwarz.at(x=a, y=Lambda(i, 1)))
    spread = proof.have(mean_a**2 < mean_aa, strict, *products)
    proof.by(*products, strict, spread, positive_root.at(z=mean_aa))


MIXTURE = Mixture(A_adm, Omega, F, mean_aa, mean_a, 1, same=0, cross=m)


@lemma(ACTIVE >> And(defined(A_adm), MIXTURE.holds))
def activity_driven_mixes(proof: Proof) -> None:
    proof.use(proof.apply(activity_moments))
    MIXTURE.compare_entries(proof)


@lemma(
    ACTIVE
    >> And(
        Eq(A_adm, v1 @ v1.T - v2 @ v2.T),
        Eq(v1.T @ v1, LARGEST * Identity(1)),
        Eq(v1.T @ v2, Zero(1, 1)),
        Eq(v2.T @ v2, -SMALLEST * Identity(1)),
    )
)
def normal_form(proof: Proof) -> None:
    proof.use(proof.apply(activity_moments), proof.apply(activity_driven_mixes))
    roots = proof.apply(positive_root.at(z=m / (2 * n))), proof.apply(fourth_root.at(z=mean_aa))
    proof.by(at(v1.op), at(v2.op), *roots)


@lemma(ACTIVE >> And(defined(v1), defined(v2), has_shape(v1, n, 1), has_shape(v2, n, 1)))
def metadegrees_defined(proof: Proof) -> None:
    learn(proof, activity_moments)
    proof.use(proof.have(m / (2 * n) > 0))


DIAGONALISED = (activity_moments, activity_driven_mixes, metadegrees_defined, normal_form)

for number, metadegree, sign in ((3, v1, "positive"), (4, v2, "negative")):
    Claim(
        f"valdano.{number}",
        And(Eq(metadegree, metadegree.op.body), Eq(A_adm, v1 @ v1.T - v2 @ v2.T)),
        given=ACTIVITY_DRIVEN,
        says=f"The metadegree of the activity-driven model on which the metric is {sign}.",
        proof=knowing(*DIAGONALISED, at(metadegree.op)),
        cross_check=random_nodes,
    )

eq37 = Claim(
    "valdano.37",
    Eq(extremes(A_adm), Matrix([[LARGEST, SMALLEST]])),
    given=ACTIVITY_DRIVEN,
    says="The two nonzero eigenvalues of the activity-driven model.",
    proof=knowing(
        activity_moments,
        activity_driven_mixes,
        two_eigenvalues.at(high=LARGEST, low=SMALLEST, **MIXTURE.values),
    ),
    cross_check=random_nodes,
    derivation=both_from_model(activity_driven_eigenvalue, m=m, a=mean_a, aa=mean_aa),
)

Claim(
    "valdano.threshold-activity-driven",
    Eq(epidemic_threshold(eigenvalue(A_adm, 1)), 1 / LARGEST),
    given=ACTIVITY_DRIVEN,
    says="The epidemic threshold of the activity-driven model, one over its largest eigenvalue.",
    proof=knowing(
        activity_moments,
        activity_driven_mixes,
        two_eigenvalues.at(high=LARGEST, low=SMALLEST, **MIXTURE.values),
    ),
    cross_check=random_nodes,
    derivation=from_model(activity_driven_threshold, m=m, a=mean_a, aa=mean_aa),
)
