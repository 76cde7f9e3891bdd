"""Appendix A: the activity-driven model in which nodes also differ in attractiveness."""

from fractions import Fraction

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Eq,
    Ne,
    Proof,
    Term,
    at,
    between,
    define,
    defined,
    from_model,
    lemma,
    sqrt,
)
from nestsym.claims.matrix_api import (
    Identity,
    Matrix,
    Zero,
    body,
    definition,
    eigenvalue,
    has_shape,
)
from nestsym.lowrank.formulas import activity_driven_link, epidemic_threshold

from .model_derivations import attractiveness_eigenvalue, attractiveness_threshold, both_from_model
from .moments import (
    QUARTER,
    average,
    dot,
    fourth_root,
    name_the_pair,
    positive_root,
    strictly_cauchy_schwarz,
)
from .named_models import (
    ATTRACTIVENESS,
    INDEPENDENT_FEATURES,
    U1,
    U2,
    A_attractive,
    Omega,
    Sigma,
    a,
    b,
    m,
    mean_aa,
    mean_ab,
    mean_b,
    mean_bb,
    rho,
)
from .node_experiments import equally_attractive, random_nodes
from .notation import each, i, in_class, j, n
from .steps import from_only, knowing, learn, meaning, nonzero
from .two_features import Mixture, class_of_mixture, extremes, two_eigenvalues
from .vector_pairs import lorentzian_pair

A = A_attractive
GENERAL = [*ATTRACTIVENESS, INDEPENDENT_FEATURES]
MIXTURE = Mixture(A, Omega, Sigma, mean_aa, mean_ab / mean_b, mean_bb / mean_b**2, same=0, cross=m)
root = sqrt(mean_aa * mean_bb)
LARGEST, SMALLEST = m / mean_b * (mean_ab + root), m / mean_b * (mean_ab - root)

Defines("valdano.30", [definition(A)], says="The activity-driven model with attractiveness.")


@lemma(And(*ATTRACTIVENESS) >> And(defined(A), defined(Sigma), MIXTURE.holds))
def attractiveness_mixes(proof: Proof) -> None:
    nonzero(proof, mean_b**2, n * mean_b)
    products = (
        dot(proof, Omega, Omega, [(1, mean_aa)]),
        dot(proof, Omega, Sigma, [(1 / mean_b, mean_ab)]),
        dot(proof, Sigma, Sigma, [(1 / mean_b**2, mean_bb)]),
    )
    for product, wanted in zip(products[1:], MIXTURE.holds.args[-3:-1], strict=True):
        proof.have(wanted, product)
    MIXTURE.compare_entries(proof)


@lemma(
    And(*GENERAL)
    >> And(
        And(mean_aa > 0, mean_bb > 0, MIXTURE.xy**2 < MIXTURE.xx * MIXTURE.yy),
        And(Eq(root**2, mean_aa * mean_bb), -root < mean_ab, mean_ab < root),
    )
)
def features_differ(proof: Proof) -> None:
    name_the_pair(proof, INDEPENDENT_FEATURES)
    products = (a(i) * a(i), mean_aa), (a(i) * b(i), mean_ab), (b(i) * b(i), mean_bb)
    sums = [average(proof, entry, [(1, moment)]) for entry, moment in products]
    strict = proof.apply(strictly_cauchy_schwarz.at(x=a, y=b))
    spread = And(mean_aa > 0, mean_bb > 0, mean_ab**2 < mean_aa * mean_bb)
    proof.use(proof.have(spread, strict, *sums))
    learn(proof, positive_root.at(z=mean_aa * mean_bb))


Claim(
    "valdano.31",
    Eq(A, m / n * (Omega @ Sigma.T + Sigma @ Omega.T)),
    given=ATTRACTIVENESS,
    says="The model with attractiveness, as outer products of two vectors.",
    proof=knowing(attractiveness_mixes),
    cross_check=random_nodes,
)

Claim(
    "valdano.attractiveness-class",
    in_class(A, 2, 1),
    given=ATTRACTIVENESS,
    requires=[INDEPENDENT_FEATURES],
    says="The model with attractiveness is in class 2.1, unless a and b are proportional.",
    proof=knowing(attractiveness_mixes, features_differ, class_of_mixture.at(**MIXTURE.values)),
    counterexample={n: 2, m: 1, a: [1, 0], b: [1, 0]},
    cross_check=random_nodes,
)

DIAGONAL_FORM = Eq(A, m / n * (U1 @ U1.T - U2 @ U2.T))
SQUARED_NORMS = (
    Eq(m / n * (U1.T @ U1), LARGEST * Identity(1)),
    Eq(-(m / n) * (U2.T @ U2), SMALLEST * Identity(1)),
)
ORTHOGONAL = Eq(U1.T @ U2, Zero(1, 1))


@lemma(And(*GENERAL) >> And(defined(U1), defined(U2), DIAGONAL_FORM, *SQUARED_NORMS, ORTHOGONAL))
def metadegrees(proof: Proof) -> None:
    learn(proof, attractiveness_mixes, features_differ)
    known = [mean_aa > 0, mean_bb > 0, mean_b > 0, root > 0, Eq(root**2, mean_aa * mean_bb)]
    proof.use(from_only(proof, And(rho > 0, Ne(mean_b**2 * mean_aa, 0)), known, meaning(rho)))
    learn(proof, positive_root.at(z=rho), positive_root.at(z=2), fourth_root.at(z=rho))
    known += [sqrt(rho) > 0, Eq(sqrt(rho) ** 2, rho)]
    ratio = Eq(sqrt(rho), root / (mean_b * mean_aa))
    proof.use(from_only(proof, ratio, known, meaning(rho)))
    scale = rho**QUARTER / sqrt(2)
    roots = [sqrt(2) > 0, Eq(sqrt(2) ** 2, 2), Eq((rho**QUARTER) ** 2, sqrt(rho))]
    proof.use(from_only(proof, Eq(scale**2, 1 * sqrt(rho) / 2), roots))
    proof.use(from_only(proof, Eq(MIXTURE.yy, sqrt(rho) ** 2 * mean_aa), known, meaning(rho)))
    moments = {"X": Omega, "Y": Sigma, "xx": mean_aa, "xy": MIXTURE.xy, "yy": MIXTURE.yy}
    rule = lorentzian_pair.at(P=U1, Q=U2, ratio=sqrt(rho), scale=scale, w=1, **moments)
    outer, first, _, second = proof.apply(rule, meaning(U1), meaning(U2)).formula.args
    proof.use(proof.steps[-1])
    nonzero(proof, mean_b * mean_aa)
    shapes = [n >= 1, *(has_shape(column, n, 1) for column in (U1, U2, Omega, Sigma))]
    from_only(proof, DIAGONAL_FORM, [*shapes, MIXTURE.holds.args[-1], outer])
    for norm, product in zip(SQUARED_NORMS, (first, second), strict=True):
        from_only(proof, norm, [*shapes, product, ratio, mean_b > 0, Ne(mean_b * mean_aa, 0)])


DIAGONALISED = (attractiveness_mixes, features_differ, metadegrees)

for number, metadegree, norm in zip((32, 33), (U1, U2), SQUARED_NORMS, strict=True):
    Claim(
        f"valdano.{number}",
        And(Eq(metadegree, body(metadegree)), Eq(rho, body(rho)), ORTHOGONAL, norm),
        given=GENERAL,
        says="The metadegrees are orthogonal, and their squared norms give the eigenvalues.",
        misprint="The printed prefactor √(m/(2n⟨b⟩)) should be 1/√2, and the printed ratio "
        "⟨b²⟩/⟨a²⟩ should be ρ = ⟨b²⟩/(⟨b⟩²⟨a²⟩), since Σ is already divided by ⟨b⟩.",
        proof=knowing(*DIAGONALISED, meaning(metadegree), meaning(rho)),
        cross_check=random_nodes,
    )


def _as_printed(name: str, direction: Term) -> Term:
    scale = (m / (2 * n * mean_b)) ** Fraction(1, 2) * (mean_bb / mean_aa) ** QUARTER
    return define(name, scale * direction)()


_tilt = (mean_bb / mean_aa) ** Fraction(-1, 2) * Sigma
_U1, _U2 = _as_printed("U_1", Omega + _tilt), _as_printed("U_2", Omega - _tilt)

eq34 = Claim(
    "valdano.34",
    And(Eq(A, m / n * (_U1 @ _U1.T - _U2 @ _U2.T)), Eq(_U1, body(_U1)), Eq(_U2, body(_U2))),
    given=GENERAL,
    says="The vectors of Eqs. 32 and 33, as printed there, are said to diagonalise the model.",
    counterexample={n: 2, m: 1, a: [1, Fraction(1, 2)], b: [1, 1]},
)
Claim(
    "valdano.34.corrected",
    And(DIAGONAL_FORM, Eq(U1, body(U1)), Eq(U2, body(U2)), Eq(rho, body(rho))),
    given=GENERAL,
    corrects=eq34,
    says="They give m/(n⟨b⟩) times A, since Eq. 34 and Σ already hold that factor. Without it they "
    "give A; with ρ for ⟨b²⟩/⟨a²⟩ they are also orthogonal, as the text says.",
    proof=knowing(*DIAGONALISED, meaning(U1), meaning(U2), meaning(rho)),
    cross_check=random_nodes,
)

_MOMENTS = {"m": m, "b": mean_b, "aa": mean_aa, "ab": mean_ab, "bb": mean_bb}
_SPECTRUM = knowing(
    attractiveness_mixes,
    features_differ,
    two_eigenvalues.at(high=LARGEST, low=SMALLEST, **MIXTURE.values),
)

Claim(
    "valdano.35",
    Eq(extremes(A), Matrix([[LARGEST, SMALLEST]])),
    given=GENERAL,
    says="The two nonzero eigenvalues of the model with attractiveness.",
    proof=_SPECTRUM,
    cross_check=random_nodes,
    derivation=both_from_model(attractiveness_eigenvalue, **_MOMENTS),
)

Claim(
    "valdano.threshold-attractiveness",
    Eq(epidemic_threshold(eigenvalue(A, 1)), mean_b / (m * (mean_ab + root))),
    given=GENERAL,
    says="The epidemic threshold of the model with attractiveness.",
    proof=_SPECTRUM,
    cross_check=random_nodes,
    derivation=from_model(attractiveness_threshold, **_MOMENTS),
)

eq36 = Claim(
    "valdano.36",
    Eq(A[i, j], activity_driven_link(a(i), a(j), m, n)),
    given=[each(i, n, Eq(b(i), 1)), between(1, i, n), between(1, j, n)],
    says="With equal attractiveness it is the original activity-driven model.",
    cross_check=equally_attractive,
)


@eq36.proved_by
def _(proof: Proof) -> None:
    summed = average(proof, b(i), [], constant=1)
    proof.use(proof.have(Eq(mean_b, 1), summed, meaning(mean_b)))
    proof.by(meaning(A), proof.apply(at("entry_table", f=body(A).args[0], m=n)))
