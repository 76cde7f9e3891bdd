"""Section 2.1 and Appendix A: the activity-driven model, its metadegrees and its spectrum."""

from nestsym.claims.api import And, Claim, Eq, Lambda, Proof, defined, from_model, lemma, sqrt
from nestsym.claims.matrix_api import (
    Identity,
    Matrix,
    Zero,
    body,
    eigenvalue,
    has_shape,
    is_symmetric,
)
from nestsym.lowrank.formulas import epidemic_threshold

from .model_derivations import (
    activity_driven_eigenvalue,
    activity_driven_threshold,
    both_from_model,
)
from .moments import (
    QUARTER,
    F,
    dot,
    dot_is,
    fourth_root,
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
from .notation import i, n, symmetric_in_class
from .steps import Named, from_only, knowing, learn, meaning
from .two_features import Mixture, class_of_mixture, extremes, two_eigenvalues
from .vector_pairs import lorentzian_pair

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
    proof.use(proof.have(And(mean_aa > 0, mean_a**2 < mean_aa), strict, *products))
    learn(proof, positive_root.at(z=mean_aa))
    known = [s > 0, Eq(s**2, mean_aa), mean_a**2 < mean_aa]
    from_only(proof, And(-s < mean_a, mean_a < s), known)


MIXTURE = Mixture(A_adm, Omega, F, mean_aa, mean_a, 1, same=0, cross=m)


@lemma(ACTIVE >> And(defined(A_adm), MIXTURE.holds))
def activity_driven_mixes(proof: Proof) -> None:
    proof.use(proof.apply(activity_moments))
    MIXTURE.compare_entries(proof)


@lemma(ACTIVE >> And(n >= 2, defined(A_adm), symmetric_in_class(A_adm, 2, 1)))
def activity_driven_is_lorentzian(proof: Proof) -> None:
    learn(proof, activity_moments, activity_driven_mixes)
    proof.use(proof.have(is_symmetric(A_adm)))
    proof.by(class_of_mixture.at(**MIXTURE.values))


@lemma(ACTIVE >> And(defined(v1), defined(v2), has_shape(v1, n, 1), has_shape(v2, n, 1)))
def metadegrees_defined(proof: Proof) -> None:
    learn(proof, activity_moments)
    proof.use(proof.have(m / (2 * n) > 0))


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
    learn(proof, activity_moments, activity_driven_mixes, metadegrees_defined)
    size, root = sqrt(m / (2 * n)), mean_aa**QUARTER
    learn(proof, positive_root.at(z=m / (2 * n)), fourth_root.at(z=mean_aa))
    squares = [n >= 1, Eq(size**2, m / (2 * n)), Eq(root**2, s)]
    proof.use(from_only(proof, Eq((size * root) ** 2, m / n * s / 2), squares))
    proof.use(proof.have(dot_is(F, Omega, mean_a)))
    moments: Named = {"X": F, "Y": Omega, "xx": 1, "xy": mean_a, "yy": mean_aa}
    rule = lorentzian_pair.at(P=v1, Q=v2, ratio=s, scale=size * root, w=m / n, **moments)
    outer, first, _, second = proof.apply(rule, meaning(v1), meaning(v2)).formula.args
    proof.use(proof.steps[-1])
    shapes = [n >= 1, *(has_shape(column, n, 1) for column in (v1, v2, Omega, F))]
    whole, *norms = (proof.goal.args[place] for place in (0, 1, 3))
    from_only(proof, whole, [*shapes, MIXTURE.holds.args[-1], outer])
    for norm, product in zip(norms, (first, second), strict=True):
        from_only(proof, norm, [*shapes, product])


DIAGONALISED = (activity_moments, activity_driven_mixes, metadegrees_defined, normal_form)

for number, metadegree, sign in ((3, v1, "positive"), (4, v2, "negative")):
    Claim(
        f"valdano.{number}",
        And(Eq(metadegree, body(metadegree)), Eq(A_adm, v1 @ v1.T - v2 @ v2.T)),
        given=ACTIVITY_DRIVEN,
        says=f"The metadegree of the activity-driven model on which the metric is {sign}.",
        proof=knowing(*DIAGONALISED, meaning(metadegree)),
        cross_check=random_nodes,
    )

by_the_two_eigenvalues = knowing(
    activity_moments,
    activity_driven_mixes,
    two_eigenvalues.at(high=LARGEST, low=SMALLEST, **MIXTURE.values),
)

Claim(
    "valdano.37",
    Eq(extremes(A_adm), Matrix([[LARGEST, SMALLEST]])),
    given=ACTIVITY_DRIVEN,
    says="The two nonzero eigenvalues of the activity-driven model.",
    proof=by_the_two_eigenvalues,
    cross_check=random_nodes,
    derivation=both_from_model(activity_driven_eigenvalue, m=m, a=mean_a, aa=mean_aa),
)

Claim(
    "valdano.threshold-activity-driven",
    Eq(epidemic_threshold(eigenvalue(A_adm, 1)), 1 / LARGEST),
    given=ACTIVITY_DRIVEN,
    says="The epidemic threshold of the activity-driven model, one over its largest eigenvalue.",
    proof=by_the_two_eigenvalues,
    cross_check=random_nodes,
    derivation=from_model(activity_driven_threshold, m=m, a=mean_a, aa=mean_aa),
)
