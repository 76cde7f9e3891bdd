"""The closed forms of the named models, worked out by SymPy from their metadegrees and metrics.

Each takes moments as symbols. The factor n of J cancels the 1/n of Δ, so both are left out.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from nestsym.claims.api import Term, TermLike, from_model
from nestsym.claims.matrix_api import Matrix as MatrixTerm
from nestsym.lowrank import formulas

SWAP = [[0, 1], [1, 0]]


def both_from_model(derive: Callable[..., Any], **terms: TermLike) -> Callable[[], Term]:
    """A `derivation` of a row of two formulas, which `derive` tells apart by their place."""
    first, second = (from_model(partial(derive, place), **terms) for place in (0, 1))
    return lambda: MatrixTerm([[first(), second()]])


def _spectrum(moments: list[list[Any]], metric: list[list[Any]]) -> list[Any]:
    """The eigenvalues of B, the one with the positive radical first."""
    from sympy import Matrix

    B = formulas.reduced(Matrix(moments), Matrix(metric))
    first, second = B.eigenvals(multiple=True)
    return [second, first] if (first - second).could_extract_minus_sign() else [first, second]


def attractiveness_eigenvalue(place: int, m: Any, b: Any, aa: Any, ab: Any, bb: Any) -> Any:
    return m / b * _spectrum([[aa, ab], [ab, bb]], SWAP)[place]


def activity_driven_eigenvalue(place: int, m: Any, a: Any, aa: Any) -> Any:
    return attractiveness_eigenvalue(place, m, 1, aa, a, 1)


def configuration_threshold(k: Any, kk: Any) -> Any:
    from sympy import Matrix

    (only,) = formulas.reduced(Matrix([kk]), Matrix([1 / k])).eigenvals()
    return formulas.epidemic_threshold(only)


def attractiveness_threshold(**moments: Any) -> Any:
    return formulas.epidemic_threshold(attractiveness_eigenvalue(0, **moments))


def activity_driven_threshold(**moments: Any) -> Any:
    return formulas.epidemic_threshold(activity_driven_eigenvalue(0, **moments))


def simplicial_threshold(a: Any, aa: Any, w: Any, y: Any) -> Any:
    return formulas.epidemic_threshold(_spectrum([[aa, a], [a, 1]], [[w, y], [y, w]])[0])


def activity_driven_psi(place: int, m: Any, a: Any, s: Any) -> Any:
    """An entry on the diagonal of Ψ, for the metadegrees of Eqs. 3 and 4; s is √⟨a²⟩."""
    from sympy import Matrix, diag, eye, factor

    F, Omega = eye(2).columnspace()
    basis = Matrix.hstack(*formulas.lorentzian_metadegrees(F, Omega, s))
    metric = diag(1, -1)
    B = formulas.reduced(m * s / 2 * basis.T @ Matrix([[1, a], [a, s**2]]) @ basis, metric)
    B = B.applyfunc(factor)
    return (metric @ B.inv() @ (B.exp() - eye(2)))[place, place]


def neighbour_degree_coefficient(place: int, u: Any, k: Any, uk: Any, kk: Any) -> Any:
    """In A k, the coefficient of k (place 0) or of u (place 1), from the metric of Eq. 45."""
    from sympy import Matrix, together

    metric = Matrix([[1, -u], [-u, k]]) / (k - u**2)
    return together((metric @ Matrix([kk, uk]))[place])


def constant_assortativity(k: Any, u_0: Any, slope: Any, b: Any) -> Any:
    """Eq. 51 is the derivative of b u/k; integrate it from k = 1."""
    from sympy import Dummy, integrate

    return k * (u_0 + integrate(slope / b, (Dummy(), 1, k)))
