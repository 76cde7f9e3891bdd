"""Section 3: how the eigenvalues depend on the second moments of the metadegrees, which are J/n."""

from nestsym.claims.api import By, Claim, Eq, Iff, Ne, at, matrices
from nestsym.claims.matrix_api import Identity, det, eigenvalue, multiplicity
from nestsym.lowrank.formulas import gram, network

from .moments import at_some_pair
from .notation import STANDING, A, B, Delta, J, V, i, is_model, j, n, r, x
from .spectrum import model_and_eigenvalue, reduced_spectrum
from .steps import meaning

V1, V2 = matrices("V_1 V_2")

# Were they linear, adding the moments of two models would add some eigenvalue of each.
_SUM = Eq(eigenvalue(A, 1), eigenvalue(network(V1, Delta), i) + eigenvalue(network(V2, Delta), j))

linear = Claim(
    "valdano.eigenvalues-linear-in-moments",
    at_some_pair(_SUM),
    given=[
        STANDING,
        is_model(V1, Delta, n, r),
        is_model(V2, Delta, n, r),
        Eq(J, gram(V1) + gram(V2)),
    ],
    says="The eigenvalues are said to be linear combinations of the second moments. If they "
    "were, they would add where the moments do, as those of V₁ and V₂ add to those of V.",
    counterexample={
        n: 2,
        r: 2,
        Delta: [[1, 0], [0, 1]],
        V1: [[0, 1], [2, 0]],
        V2: [[1, 3], [2, 0]],
        V: [[3, 1], [0, 3]],
    },
)

Claim(
    "valdano.eigenvalues-linear-in-moments.corrected",
    Iff(multiplicity(A, x) > 0, Eq(det(x * Identity(r) - J @ Delta), 0)),
    given=[STANDING, Ne(x, 0)],
    corrects=linear,
    says="The entries of B = JΔ are linear in the second moments; the nonzero eigenvalues are the "
    "roots of its characteristic polynomial, which is of degree r.",
    proof=By(reduced_spectrum.at(), at("eigenvalue_is_root", M=B, x=x), meaning(B), meaning(J)),
    cross_check=model_and_eigenvalue,
)
