"""Appendix A.1: the simplicial activity-driven model, whose class depends on the activity."""

from operator import gt, lt

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Eq,
    Lambda,
    Or,
    Proof,
    Term,
    at,
    define,
    defined,
    from_model,
    lemma,
    reals,
    sqrt,
    sum_nonnegative,
)
from nestsym.claims.matrix_api import Matrix, body, definition, eigenvalue
from nestsym.lowrank.formulas import (
    clique_weight,
    discriminant,
    epidemic_threshold,
    network,
    quadratic_eigenvalues,
)

from .activity_driven import activity_moments
from .model_derivations import simplicial_threshold
from .moments import F, average
from .named_models import (
    SIMPLICIAL,
    UNEQUAL_ACTIVITIES,
    A_simplicial,
    Omega,
    a,
    clique_size,
    mean_a,
    mean_aa,
    mean_q,
    q,
    weight,
)
from .node_experiments import equal_cliques, random_nodes
from .notation import each, i, in_class, n
from .steps import from_only, knowing, learn, meaning
from .two_features import Mixture, class_of_mixture, two_eigenvalues
from .vector_pairs import pair_network, side_by_side

A = A_simplicial
cross = mean_q - weight - 1
MIXTURE = Mixture(A, Omega, F, mean_aa, mean_a, 1, same=weight, cross=cross)
LORENTZIAN, EUCLIDEAN = Omega @ F.T + F @ Omega.T, F @ F.T + Omega @ Omega.T

Defines("valdano.38", [definition(A)], says="The simplicial activity-driven model.")


@lemma(And(*SIMPLICIAL) >> And(mean_q >= 2, defined(A), MIXTURE.holds))
def simplicial_mixes(proof: Proof) -> None:
    learn(proof, activity_moments)
    excess = proof.apply(sum_nonnegative.at(f=Lambda(i, q(i) - 2), a=1, b=n))
    summed = average(proof, q(i) - 2, [(1, mean_q)], constant=-2)
    proof.use(proof.have(mean_q >= 2, excess, summed))
    MIXTURE.compare_entries(proof)


MIXES = (activity_moments, simplicial_mixes)

Claim(
    "valdano.39",
    Eq(A, cross / n * LORENTZIAN + weight / n * EUCLIDEAN),
    given=SIMPLICIAL,
    says="The simplicial model as outer products of two vectors.",
    proof=knowing(*MIXES),
    cross_check=random_nodes,
)

V = define("V", side_by_side(Omega, F), latex=r"(\Omega, F)")()
Delta = define("Delta", Matrix([[weight / n, cross / n], [cross / n, weight / n]]))()

Claim(
    "valdano.40",
    And(Eq(Delta, body(Delta)), Eq(A, network(V, Delta))),
    given=SIMPLICIAL,
    says="The metric of the simplicial model, for the metadegrees Ω and F.",
    proof=knowing(
        *MIXES,
        pair_network.at(X=Omega, Y=F, p=weight / n, q=cross / n, w=weight / n),
        meaning(Delta),
        meaning(V),
    ),
    cross_check=random_nodes,
)

for number, sign, value, remark in (
    (41, 1, (mean_q - 1) / n, "first"),
    (42, -1, (1 - mean_q + 2 * weight) / n, "second"),
):
    direction = Matrix([[1], [sign]])
    Claim(
        f"valdano.{number}",
        Eq(Delta @ direction, value * direction),
        given=[n >= 1],
        says=f"The {remark} eigenvalue of that metric, with its eigenvector.",
        proof=knowing(by=[meaning(Delta)]),
        cross_check=random_nodes,
    )


def _by_side(value: Term, threshold: Term) -> Term:
    return And(
        (value > threshold) >> in_class(A, 2, 2),
        (value < threshold) >> in_class(A, 2, 1),
        Eq(value, threshold) >> in_class(A, 1, 1),
    )


classes = Claim(
    "valdano.simplicial-classes",
    _by_side(weight, (mean_q - 1) / 2),
    given=SIMPLICIAL,
    says="For any joint distribution of a and q, the sign of Eq. 42 decides the class.",
    proof=knowing(*MIXES, class_of_mixture.at(**MIXTURE.values)),
    cross_check=equal_cliques,
)

size = clique_size
a_c = define("a_c", 1 / (2 * (size - 2)))()
EQUAL_CLIQUES = [UNEQUAL_ACTIVITIES, each(i, n, Eq(q(i), size)), size > 2]


@lemma(
    And(*EQUAL_CLIQUES)
    >> And(*SIMPLICIAL, a_c > 0, Eq(mean_q, size), Eq(weight, (size - 1) * mean_a / (2 * a_c)))
)
def constant_size(proof: Proof) -> None:
    learn(proof, activity_moments)
    sizes = average(proof, q(i), [], constant=size)
    weights = average(proof, clique_weight(a(i), q(i)), [((size - 1) * (size - 2), mean_a)])
    proof.by(sizes, weights, meaning(mean_q), meaning(weight), meaning(a_c))


Claim(
    "valdano.43",
    Eq(
        A,
        (size - 1) / n * (1 - mean_a / (2 * a_c)) * LORENTZIAN
        + (size - 1) / n * (mean_a / (2 * a_c)) * EUCLIDEAN,
    ),
    given=EQUAL_CLIQUES,
    says="With cliques of one size q > 2, the activity a_c = 1/(2(q - 2)) weighs the two parts.",
    proof=knowing(constant_size, *MIXES),
    cross_check=equal_cliques,
)


def _same_side(proof: Proof) -> None:
    learn(proof, constant_size, *MIXES, classes)
    sides = (And(sign(mean_a, a_c), sign(weight, (mean_q - 1) / 2)) for sign in (lt, Eq, gt))
    known = [size > 2, *constant_size.formula.args[1].args[-3:]]
    from_only(proof, Or(*sides), known)


Claim(
    "valdano.simplicial-threshold",
    _by_side(mean_a, a_c),
    given=EQUAL_CLIQUES,
    says="The simplicial model is in class 2.2 above a_c, in 2.1 below it, and of rank 1 at it.",
    proof=_same_side,
    cross_check=equal_cliques,
)


def _invariants(a: Term, aa: Term, w: Term, y: Term) -> tuple[Term, Term]:
    """The trace and the determinant of B."""
    return w * (1 + aa) + 2 * y * a, (aa - a**2) * (w**2 - y**2)


_TRACE, _DETERMINANT = _invariants(mean_a, mean_aa, weight, cross)
T, D = define("T", _TRACE)(), define("D", _DETERMINANT)()
root = sqrt(discriminant(T, D))

threshold = Claim(
    "valdano.threshold-simplicial",
    And(
        Eq(T, _TRACE), Eq(D, _DETERMINANT), Eq(epidemic_threshold(eigenvalue(A, 1)), 2 / (T + root))
    ),
    given=SIMPLICIAL,
    says="The epidemic threshold of the simplicial model, from the trace T and determinant D of B.",
    cross_check=random_nodes,
    derivation=from_model(simplicial_threshold, a=mean_a, aa=mean_aa, w=weight, y=cross),
)


def _radicands(term: Term) -> list[Term]:
    return list(term.args) if term.op is sqrt else [x for arg in term.args for x in _radicands(arg)]


def _same_discriminant(proof: Proof) -> None:
    derived, printed = _radicands(proof.goal)
    learn(proof, *MIXES, threshold.at())
    proof.use(proof.have(Eq(derived, printed), meaning(T), meaning(D)))
    proof.by(meaning(T), proof.have(Eq(sqrt(derived), root)))


threshold.comparison = _same_discriminant

_a, _aa, _w, _y = reals("a aa w y")
_T, _D = _invariants(_a, _aa, _w, _y)


@lemma(And(_a**2 < _aa, _w + _y > 0) >> And(discriminant(_T, _D) >= 0, (_T > 0) | (_D < 0)))
def has_a_positive_eigenvalue(proof: Proof) -> None:
    squares = (_w * (_aa - 1)) ** 2 + 4 * (_w * _a + _y * _aa) * (_w * _a + _y)
    proof.have(Eq(discriminant(_T, _D), squares))


@threshold.proved_by
def _(proof: Proof) -> None:
    learn(proof, *MIXES)
    meanings = meaning(T), meaning(D)
    signs = proof.apply(has_a_positive_eigenvalue.at(a=mean_a, aa=mean_aa, w=weight, y=cross))
    proof.use(proof.have(And(discriminant(T, D) >= 0, (T > 0) | (D < 0)), signs, *meanings))
    learn(proof, at("square_root", x=discriminant(T, D)))
    high, low = quadratic_eigenvalues(T, root)
    proof.use(proof.have(And(high > 0, Eq(high * low, D))))
    proof.by(
        proof.apply(two_eigenvalues.at(high=high, low=low, **MIXTURE.values), *meanings), *meanings
    )
