"""The configuration model: its communicability (Section 6) and its epidemic threshold."""

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Lambda,
    Ne,
    Proof,
    as_term,
    at,
    between,
    define,
    defined,
    exp,
    from_model,
    lemma,
    substitute,
)
from nestsym.claims.matrix_api import (
    Identity,
    body,
    definition,
    det,
    eigenvalue,
    expm,
    inverse_unique,
)
from nestsym.lowrank.formulas import configuration_link, epidemic_threshold, gram

from .communicability import communicability
from .model_derivations import configuration_threshold
from .moments import average, delta, dot
from .named_models import CONFIGURATION, A_cm, k, mean_k, mean_kk
from .node_experiments import random_nodes
from .notation import MODEL, A, B, Delta, J, Psi, V, i, j, n, r, vector
from .steps import finish, knowing, learn, meaning, nonzero
from .two_features import Mixture, two_eigenvalues

K = vector("k", k(i))
C = define("C_cm", expm(A_cm), latex="C^{(cm)}")()
LARGEST = mean_kk / mean_k
FACTOR = mean_k / mean_kk * (exp(LARGEST) - 1)

# Its one metadegree stands for both of the two.
MIXTURE = Mixture(A_cm, K, K, mean_kk, mean_kk, mean_kk, same=0, cross=1 / (2 * mean_k))


@lemma(And(*CONFIGURATION) >> And(mean_kk > 0, defined(A_cm), MIXTURE.holds))
def configuration_mixes(proof: Proof) -> None:
    squares = dot(proof, K, K, [(1, mean_kk)])
    sums = average(proof, k(i) * 1, [(1, mean_k)]), average(proof, as_term(1) * 1, [], constant=1)
    proof.have(mean_kk > 0, at("cauchy_schwarz", f=k, g=Lambda(i, 1)), squares, *sums)
    proof.by(squares, MIXTURE.compare_entries(proof))


_ONE = Identity(1)
_RANK_ONE = {V: K, Delta: _ONE / (n * mean_k), r: as_term(1)}
_MODEL, _A, _B, _Psi = (substitute(term, _RANK_ONE) for term in (MODEL, A, B, Psi))

proportional = Claim(
    "valdano.cm-communicability-proportional",
    Eq(C - Identity(n), FACTOR * A_cm),
    given=CONFIGURATION,
    says="The communicability of the configuration model is proportional to its adjacency matrix.",
    misprint="The text calls C proportional to A. That holds for C less the identity; C itself "
    "has full rank.",
    cross_check=random_nodes,
)


@proportional.proved_by
def _(proof: Proof) -> None:
    learn(proof, configuration_mixes)
    nonzero(proof, n * mean_k, 2 * mean_k, LARGEST)
    for matrix, value in ((gram(K), n * mean_kk), (_RANK_ONE[Delta], 1 / (n * mean_k))):
        entry = at("entry_scale", M=_ONE, c=value, i=1, j=1), at("entry_identity", n=1, i=1, j=1)
        volume = proof.have(Eq(det(matrix), value), at("det_1", M=matrix), *entry)
        proof.use(proof.have(Ne(det(matrix), 0), volume))
    modelled = proof.have(_MODEL, at("rank_gram", M=K), at("full_rank", M=gram(K)))
    reduction = proof.apply(communicability.at(V=K, Delta=_RANK_ONE[Delta], r=1), modelled)
    proof.use(proof.have(Eq(_B, LARGEST * _ONE), definition(B), definition(J)))
    undone = proof.apply(inverse_unique.at(M=_B, N=_ONE / LARGEST))
    constants = [at("diagonal_constant", a=value, n=1) for value in (LARGEST, exp(LARGEST))]
    form = at("exponential_of_diagonal_form", M=_B, Q=_ONE, f=Lambda(i, LARGEST), n=1)
    exponential = proof.have(
        Eq(expm(_B), exp(LARGEST) * _ONE), proof.apply(form, *constants), *constants
    )
    metric = proof.have(
        Eq(_Psi, FACTOR / (n * mean_k) * _ONE), definition(Psi), undone, exponential
    )
    whole = proof.have(Eq(C, expm(_A)), meaning(C), proof.have(Eq(_A, A_cm), definition(A)))
    finish(proof, whole, reduction, metric)


eq24 = Claim(
    "valdano.24",
    Eq(C[i, j], delta(i, j) + FACTOR * configuration_link(k(i), k(j), n, mean_k)),
    given=[CONFIGURATION, between(1, i, n), between(1, j, n)],
    says="The communicability of the configuration model.",
    cross_check=random_nodes,
)


@eq24.proved_by
def _(proof: Proof) -> None:
    learn(proof, configuration_mixes, proportional.at())
    proof.by(
        proof.apply(at("entry_sub", M=C, N=Identity(n))),
        proof.apply(at("entry_scale", M=A_cm, c=FACTOR)),
        proof.apply(at("entry_table", f=body(A_cm).args[0], m=n)),
        at("entry_identity"),
        meaning(A_cm),
        at(delta),
    )


Claim(
    "valdano.threshold-configuration",
    Eq(epidemic_threshold(eigenvalue(A_cm, 1)), mean_k / mean_kk),
    given=CONFIGURATION,
    says="The epidemic threshold of the configuration model, one over its largest eigenvalue.",
    proof=knowing(configuration_mixes, two_eigenvalues.at(high=LARGEST, low=0, **MIXTURE.values)),
    cross_check=random_nodes,
    derivation=from_model(configuration_threshold, k=mean_k, kk=mean_kk),
)
