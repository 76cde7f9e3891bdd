"""Section 3: the r × r matrix B = JΔ carries the nonzero spectrum of A, and its eigenvectors."""

from random import Random

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Eq,
    Exists,
    Lambda,
    Ne,
    Proof,
    Values,
    at,
    define,
    lemma,
    matrices,
    matrix,
)
from nestsym.claims.matrix_api import (
    Diagonal,
    Identity,
    Matrix,
    Zero,
    congruence_keeps_class,
    definition,
    det,
    eigenvalue,
    has_shape,
    independent_columns_keep_rank,
    inverse,
    inverse_symmetric,
    inverse_unique,
    is_invertible,
    is_symmetric,
    multiplicity,
    signature,
)
from nestsym.lowrank.formulas import network

from .experiments import BY_MPMATH, random_invertible, random_model, random_rotation
from .notation import (
    MODEL,
    STANDING,
    A,
    B,
    Delta,
    J,
    V,
    cancels,
    gram_invertible,
    mu,
    n,
    network_symmetric,
    r,
    reduced_invertible,
    x,
    xi,
    xi_inverse,
)


@lemma(MODEL >> Eq(signature(A), signature(Delta)))
def same_signature(proof: Proof) -> None:
    proof.by(definition(A), congruence_keeps_class.at(M=V, N=Delta))


def model_and_eigenvalue(random: Random) -> Values:
    model = random_model(random)
    full = network(Matrix(model[V]), Matrix(model[Delta]))
    return {**model, x: eigenvalue(full, random.choice((1, model[n])))}


@lemma(MODEL >> And(Eq(V @ Delta @ V.T, A), Eq(V.T @ (V @ Delta), B)))
def swapped_factors(proof: Proof) -> None:
    proof.by(definition(A), definition(B), definition(J))


reduced_spectrum = Claim(
    "valdano.reduced-spectrum",
    Eq(multiplicity(A, x), multiplicity(B, x)),
    given=[STANDING, Ne(x, 0)],
    says="A and B have the same nonzero eigenvalues, with the same multiplicities.",
    proof=By(swapped_factors.at(), at("swapped_multiplicity", M=V @ Delta, N=V.T, x=x)),
    cross_check=model_and_eigenvalue,
)

reduced_map = Claim(
    "valdano.reduced-map",
    And(Eq(xi @ xi_inverse, Identity(r)), Eq(B, xi @ A @ xi_inverse)),
    given=STANDING,
    says="B = JΔ is the linear map A, seen in the reduced space.",
    proof=By(
        gram_invertible.at(),
        definition(A),
        definition(B),
        definition(J),
        definition(xi),
        definition(xi_inverse),
    ),
    cross_check=random_model,
)

null_space = Claim(
    "valdano.null-space",
    And(Eq(multiplicity(A, 0), n - r), Eq(multiplicity(B, 0), 0)),
    given=STANDING,
    says="The eigenvalue 0 occurs n - r times in A, and never in B.",
    cross_check=random_model,
)


@null_space.proved_by
def _(proof: Proof) -> None:
    opposite = 0 * Identity(r) - B
    proof.use(reduced_invertible.at())
    undone = proof.have(Eq(-inverse(B) @ opposite, Identity(r)))
    proof.by(
        undone,
        inverse_unique.at(M=opposite, N=-inverse(B)),
        at("eigenvalue_is_root", M=B, x=0),
        swapped_factors.at(),
        at("swapped_multiplicity", M=V @ Delta, N=V.T, x=0),
    )


f, W, Spectrum = matrix("f"), matrix("W"), matrix("Lambda")


def model_with_eigenvectors(random: Random) -> Values:
    """Built backwards from rational eigenvalues and eigenvectors of A, so that all is exact."""
    features = random.randint(1, 3)
    nodes = features + random.randint(0, 2)
    values = [random.choice((-3, -1, 1, 2, 5)) for _ in range(features)]
    spectrum = Matrix([[y * (a == b) for b in range(features)] for a, y in enumerate(values)])
    first_columns = Matrix([[int(a == b) for b in range(features)] for a in range(nodes)])
    mixing = random_invertible(random, features)
    eigenvectors = mixing.T @ inverse(spectrum)
    return {
        n: nodes,
        r: features,
        V: random_rotation(random, nodes) @ first_columns @ mixing,
        Delta: inverse(mixing) @ spectrum @ inverse(mixing).T,
        Spectrum: spectrum,
        W: eigenvectors,
        x: values[0],
        f: eigenvectors @ Matrix([[int(a == 0)] for a in range(features)]),
        **BY_MPMATH,
    }


g = define("g", V @ Delta @ f)()

eigenvector_lift = Claim(
    "valdano.eigenvector-lift",
    And(Eq(A @ g, x * g), Ne(g, Zero(n, 1)), Eq(g.T @ g, x * (f.T @ Delta @ f))),
    given=[STANDING, has_shape(f, r, 1), Ne(f, Zero(r, 1)), Eq(B @ f, x * f)],
    says="An eigenvector f of B gives the eigenvector g = VΔf of A, of squared norm Λ fᵀΔf.",
    cross_check=model_with_eigenvectors,
)


@eigenvector_lift.proved_by
def _(proof: Proof) -> None:
    proof.have(
        Ne(g, Zero(n, 1)),
        definition(g),
        at("full_rank", M=Delta),
        independent_columns_keep_rank.at(M=V, N=Delta),
        independent_columns_keep_rank.at(M=V @ Delta, N=f),
        at("rank_zero", M=f),
        at("rank_zero", M=g),
    )
    proof.by(definition(g), definition(A), definition(B), definition(J))


_NORMALISED = And(
    has_shape(W, r, r),
    has_shape(Spectrum, r, r),
    Eq(Spectrum, Diagonal(Spectrum[mu, mu], (mu, r))),
    Ne(det(Spectrum), 0),
    Eq(B @ W, W @ Spectrum),
    Eq(W.T @ Delta @ W, inverse(Spectrum)),
)
G = define("G", V @ Delta @ W)()

orthonormal_lift = Claim(
    "valdano.eigenvector-normalisation",
    And(Eq(G.T @ G, Identity(r)), Eq(A @ G, G @ Spectrum)),
    given=[STANDING, _NORMALISED],
    says="Eigenvectors of B with fᵀΔf′ = δ/Λ, the columns of W, give orthonormal ones of A.",
    cross_check=model_with_eigenvectors,
)


@orthonormal_lift.proved_by
def _(proof: Proof) -> None:
    proof.have(Eq(G.T @ G, W.T @ Delta @ (B @ W)), definition(G), definition(B), definition(J))
    proof.by(
        at("inverse_cancels", M=Spectrum),
        definition(G),
        definition(A),
        definition(B),
        definition(J),
    )


_ATTAINED = Exists(Spectrum, Exists(W, _NORMALISED))

eigenbasis = Claim(
    "valdano.eigenvector-basis",
    _ATTAINED,
    given=STANDING,
    says="In every signature, B has a basis of eigenvectors with fᵀΔf′ = δ/Λ.",
    cross_check=model_with_eigenvectors,
)


@eigenbasis.proved_by
def _(proof: Proof) -> None:
    Q, D = matrices("Q D")
    proof.use(proof.apply(network_symmetric.at()))
    columns = proof.obtain(Q, proof.apply(at("compact_spectral_theorem", M=A)))
    proof.obtain(D, proof.have(columns.formula.args[-1]))
    proof.use(
        proof.have(
            is_invertible(D),
            at("rank_product", M=Q, N=D),
            at("rank_product", M=Q @ D, N=Q.T),
            at("rank_bounds", M=D),
            at("full_rank", M=D),
        )
    )
    symmetric = proof.have(is_symmetric(D), at("diagonal_symmetric", f=Lambda(mu, D[mu, mu]), n=r))
    inverted = proof.have(
        And(cancels(D, r), is_symmetric(inverse(D))),
        symmetric,
        at("inverse_cancels", M=D),
        inverse_symmetric.at(M=D),
    )
    both_forms = proof.have(Eq(network(V, Delta), Q @ D @ Q.T), definition(A))
    basis = V.T @ Q @ inverse(D)
    found = proof.exhibit(
        _ATTAINED.args[0](D), basis, inverted, both_forms, definition(B), definition(J)
    )
    proof.exhibit(_ATTAINED, D, found)
