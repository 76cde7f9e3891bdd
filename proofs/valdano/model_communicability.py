"""Section 6: the communicability of the activity-driven model."""

from nestsym.claims.api import (
    And,
    Claim,
    Defines,
    Eq,
    Ne,
    Proof,
    at,
    between,
    define,
    defined,
    exp,
    lemma,
    substitute,
)
from nestsym.claims.matrix_api import (
    Identity,
    body,
    definition,
    det,
    expm,
    has_shape,
    inverse_unique,
)

from . import model_derivations as derivations
from .activity_driven import (
    ACTIVE,
    DIAGONALISED,
    LARGEST,
    SMALLEST,
    activity_moments,
    metadegrees_defined,
    s,
)
from .communicability import communicability
from .moments import F, delta, fourth_root, positive_root
from .named_models import (
    ACTIVITY_DRIVEN,
    NORMAL_FORM,
    A_adm,
    Omega,
    Psi_adm,
    a,
    m,
    mean_a,
    mean_aa,
    v1,
    v2,
)
from .node_experiments import random_nodes
from .notation import MODEL, A, B, Delta, J, Psi, V, i, j, n
from .steps import Named, finish, from_only, knowing, learn, meaning
from .two_features import two_by_two_diagonal
from .vector_pairs import (
    diagonal,
    listed,
    mixed,
    mixed_entry,
    pair_gram,
    pair_independent,
    pair_network,
)

rising, falling = s + mean_a, s - mean_a
psi1 = define("psi_1", (exp(m * rising) - 1) / rising)()
psi2 = define("psi_2", (exp(-m * falling) - 1) / falling)()
C = define("C_adm", expm(A_adm), latex="C^{(adm)}")()

_MODEL, _A, _B, _Psi = (substitute(term, NORMAL_FORM) for term in (MODEL, A, B, Psi))
_V, _Delta = NORMAL_FORM[V], NORMAL_FORM[Delta]
_SPECTRUM = m * rising, -m * falling
PSI = 1 / m * diagonal(body(psi1), body(psi2))


@lemma(ACTIVE >> And(_MODEL, Eq(_A, A_adm), Eq(_B, diagonal(*_SPECTRUM))))
def reduced_is_diagonal(proof: Proof) -> None:
    learn(proof, *DIAGONALISED)
    moments: Named = {"X": v1, "Y": v2, "xx": LARGEST / n, "xy": 0, "yy": -SMALLEST / n}
    products = proof.apply(pair_gram.at(**moments))
    proof.apply(pair_independent.at(**moments))
    proof.have(
        Eq(_A, A_adm), definition(A), proof.apply(pair_network.at(X=v1, Y=v2, p=1, q=0, w=-1))
    )
    proof.have(Eq(_B, diagonal(*_SPECTRUM)), definition(B), definition(J), products)
    proof.have(And(Eq(_Delta.T, _Delta), Eq(det(_Delta), -1)))


@lemma(ACTIVE >> And(defined(Psi_adm), Eq(Psi_adm, PSI)))
def metric_of_communicability(proof: Proof) -> None:
    learn(proof, activity_moments, metadegrees_defined, reduced_is_diagonal)
    high, low = _SPECTRUM
    signs = [m > 0, -s < mean_a, mean_a < s]
    divisors = And(Ne(high, 0), Ne(low, 0))
    proof.use(from_only(proof, divisors, signs))
    reciprocal = diagonal(1 / high, 1 / low)
    cancels = from_only(proof, Eq(reciprocal @ diagonal(high, low), Identity(2)), [divisors])
    undone = proof.apply(inverse_unique.at(M=_B, N=reciprocal), cancels)
    exponential = proof.have(
        Eq(expm(_B), diagonal(exp(high), exp(low))), two_by_two_diagonal.at(high=high, low=low)
    )
    written = _Delta @ reciprocal @ (diagonal(exp(high), exp(low)) - Identity(2))
    value = from_only(proof, Eq(written, PSI), [*signs, divisors])
    finish(proof, meaning(Psi_adm), definition(Psi), undone, exponential, value)


_entries = derivations.both_from_model(derivations.activity_driven_psi, m=m, a=mean_a, s=s)

Claim(
    "valdano.25",
    Eq(Psi_adm, PSI),
    given=ACTIVITY_DRIVEN,
    says="Ψ of the activity-driven model, for the metadegrees of Eqs. 3 and 4.",
    proof=knowing(activity_moments, metric_of_communicability),
    cross_check=random_nodes,
    derivation=lambda: diagonal(*_entries().args[2:]),
)

Defines("valdano.26", [definition(psi1)], says="A name for the first entry of Eq. 25.")
Defines("valdano.27", [definition(psi2)], says="A name for the second entry of Eq. 25.")

_ENTRY = Eq(
    C[i, j],
    delta(i, j)
    + 1 / (2 * n) * ((psi1 + psi2) * (s + a(i) * a(j) / s) + (psi1 - psi2) * (a(i) + a(j))),
)
_NODES = [*ACTIVITY_DRIVEN, between(1, i, n), between(1, j, n)]

eq28 = Claim(
    "valdano.28",
    _ENTRY,
    given=_NODES,
    says="The communicability of the activity-driven model.",
    cross_check=random_nodes,
)


@eq28.proved_by
def _(proof: Proof) -> None:
    learn(proof, *DIAGONALISED)
    modelled, metric = proof.apply(reduced_is_diagonal), proof.apply(metric_of_communicability)
    reduction = proof.apply(communicability.at(V=_V, Delta=_Delta, r=2), modelled)
    weights: Named = {"p": psi1 / m, "q": 0, "w": psi2 / m}
    named = proof.have(
        Eq(_Psi, diagonal(psi1 / m, psi2 / m)),
        proof.have(Eq(_Psi, Psi_adm), meaning(Psi_adm)),
        metric,
        meaning(psi1),
        meaning(psi2),
    )
    outer = mixed(v1, v2, *weights.values())
    spread = proof.apply(pair_network.at(X=v1, Y=v2, **weights))
    by_metadegrees = proof.have(
        Eq(C, Identity(n) + outer), meaning(C), modelled, reduction, named, spread
    )
    both, gap = (psi1 + psi2) / (2 * n), (psi1 - psi2) / (2 * n)
    plain = mixed(F, Omega, both * s, gap, both / s)
    roots = proof.apply(positive_root.at(z=m / (2 * n))), proof.apply(fourth_root.at(z=mean_aa))
    known = [n >= 1, m > 0, s > 0, has_shape(F, n, 1), has_shape(Omega, n, 1)]
    proof.use(*roots)
    known += [root.formula for root in roots]
    by_features = from_only(proof, Eq(outer, plain), known, meaning(v1), meaning(v2))
    entry = mixed_entry.at(p=both * s, q=gap, w=both / s, **listed(F, Omega))
    entries = (
        proof.apply(entry, meaning(F), meaning(Omega)),
        proof.apply(at("entry_add", M=Identity(n), N=plain)),
        proof.have(Eq(Identity(n)[i, j], delta(i, j)), at("entry_identity"), at(delta)),
    )
    proof.by(proof.have(Eq(C, Identity(n) + plain), by_metadegrees, by_features), *entries)


Claim(
    "valdano.29",
    _ENTRY,
    given=_NODES,
    says="The second line of Eq. 28: one formula carries both numbers.",
    proof=knowing(eq28.at()),
    cross_check=random_nodes,
)
