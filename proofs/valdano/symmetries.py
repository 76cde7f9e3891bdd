"""Section 4: internal transformations mix the metadegrees, and external ones the nodes."""

from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Lambda,
    Ne,
    Proof,
    Sum,
    Values,
    at,
    between,
    define,
    matrices,
    sqrt,
)
from nestsym.claims.matrix_api import (
    Diagonal,
    Identity,
    Matrix,
    definition,
    has_shape,
    indicator,
    inverse,
    inverse_unique,
    is_invertible,
    is_orthogonal,
    multiplicity,
)
from nestsym.lowrank.formulas import gram, network, reduced

from .experiments import BY_MPMATH, random_isometry, random_rotation
from .notation import STANDING, A, B, Delta, J, V, mu, n, r, x
from .spectrum import model_and_eigenvalue, reduced_spectrum

Q, S = matrices("Q S")
mixed = define("V_mixed", V @ Q.T, latex="V'")()
moved = define("V_moved", S @ V, latex="V'")()


def transformed_model(random: Random) -> Values:
    model = model_and_eigenvalue(random)
    return {
        **model,
        Q: random_isometry(random, Matrix(model[Delta]), model[r]),
        S: random_rotation(random, model[n]),
    }


_NEW_B = reduced(gram(mixed), Delta)

internal = Claim(
    "valdano.internal-symmetry",
    And(
        Eq(network(mixed, Delta), A),
        Eq(_NEW_B, Q @ B @ inverse(Q)),
        Eq(multiplicity(_NEW_B, x), multiplicity(B, x)),
    ),
    given=[STANDING, has_shape(Q, r, r), Eq(Q.T @ Delta @ Q, Delta)],
    says="With V′ = VQᵀ for an isometry Q of Δ, A is unchanged, and B turns into a similar matrix.",
    cross_check=transformed_model,
)


@internal.proved_by
def _(proof: Proof) -> None:
    undo = inverse(Delta) @ Q.T @ Delta
    undone = proof.have(Eq(undo @ Q, Identity(r)), at("inverse_cancels", M=Delta))
    inverted = proof.apply(inverse_unique.at(M=Q, N=undo), undone)
    proof.use(proof.have(is_invertible(Q), inverted))
    similar = proof.have(
        Eq(_NEW_B, Q @ (B @ inverse(Q))),
        inverted,
        at("inverse_cancels", M=Delta),
        definition(mixed),
        definition(B),
        definition(J),
    )
    back = proof.have(Eq(B @ inverse(Q) @ Q, B), at("inverse_cancels", M=Q))
    proof.use(proof.have(Eq(network(mixed, Delta), A), definition(mixed), definition(A)))
    proof.by(similar, back, at("swapped_multiplicity", M=Q, N=B @ inverse(Q), x=x))


_NEW_A = network(moved, Delta)

external = Claim(
    "valdano.external-symmetry",
    And(
        Eq(_NEW_A, S @ A @ S.T),
        Eq(reduced(gram(moved), Delta), B),
        Eq(multiplicity(_NEW_A, x), multiplicity(A, x)),
    ),
    given=[STANDING, is_orthogonal(S, n)],
    says="With V′ = SV for an orthogonal S, B is unchanged, and A turns into a similar matrix.",
    cross_check=transformed_model,
)


@external.proved_by
def _(proof: Proof) -> None:
    proof.by(
        proof.have(
            Eq(reduced(gram(moved), Delta), B), definition(moved), definition(B), definition(J)
        ),
        proof.have(Eq(_NEW_A, S @ A @ S.T), definition(moved), definition(A)),
        proof.have(Eq(S.T @ (S @ A), A)),
        at("swapped_multiplicity", M=S @ A, N=S.T, x=x),
    )


norm = define("norm", sqrt(J[mu, mu]), [mu], r"\lVert v_{#1}\rVert")
squared_norm = define("squared_norm", J[mu, mu], [mu], r"\lVert v_{#1}\rVert^2")
ORTHOGONAL = Eq(J, Diagonal(J[mu, mu], (mu, r)))

norms = Claim(
    "valdano.norms-are-eigenvalues",
    multiplicity(A, norm(mu)) >= 1,
    given=[STANDING, Eq(Delta, Identity(r)), ORTHOGONAL, between(1, mu, r)],
    says="The norms of orthogonal metadegrees are said to be the nonzero eigenvalues of A.",
    counterexample={n: 1, r: 1, mu: 1, V: [[2]], Delta: [[1]]},
)


def orthogonal_metadegrees(random: Random) -> Values:
    features = random.randint(1, 3)
    nodes = features + random.randint(0, 2)
    lengths = random.choices((1, 2, 3), k=features)
    signs = random.choices((1, -1, 2), k=features)
    axes = Matrix([[y * (a == b) for b, y in enumerate(lengths)] for a in range(nodes)])
    return {
        n: nodes,
        r: features,
        V: random_rotation(random, nodes) @ axes,
        Delta: [[y * (a == b) for b, y in enumerate(signs)] for a in range(features)],
        x: signs[0] * lengths[0] ** 2,
        **BY_MPMATH,
    }


_SIGNED = squared_norm(mu) * Delta[mu, mu]

squared_norms = Claim(
    "valdano.norms-are-eigenvalues.corrected",
    And(
        Eq(A @ V, V @ Diagonal(_SIGNED, (mu, r))),
        Eq(multiplicity(A, x), Sum(indicator(Eq(_SIGNED, x)), (mu, 1, r))),
    ),
    given=[STANDING, Eq(Delta, Diagonal(Delta[mu, mu], (mu, r))), ORTHOGONAL, Ne(x, 0)],
    corrects=norms,
    says="The eigenvalues are the squared norms, signed by Δ; the metadegrees are eigenvectors.",
    cross_check=orthogonal_metadegrees,
)


@squared_norms.proved_by
def _(proof: Proof) -> None:
    lengths, signs = Lambda(mu, J[mu, mu]), Lambda(mu, Delta[mu, mu])
    products, signed = Lambda(mu, J[mu, mu] * Delta[mu, mu]), Diagonal(_SIGNED, (mu, r))
    named = proof.apply(at("diagonals_equal", f=products, g=signed.args[0], n=r), squared_norm)
    diagonal = proof.have(
        Eq(B, signed), definition(B), named, at("diagonal_product", f=lengths, g=signs, n=r)
    )
    symmetric = proof.have(Eq(B.T, B), diagonal, at("diagonal_symmetric", f=signed.args[0], n=r))
    eigenvectors = proof.have(Eq(A @ V, V @ B.T), definition(A), definition(B), definition(J))
    form = at("read_from_diagonal_form", Q=Identity(r), M=B, f=signed.args[0], n=r, x=x)
    proof.by(
        proof.apply(form, diagonal),
        diagonal,
        symmetric,
        eigenvectors,
        reduced_spectrum.at(),
        squared_norm,
    )
