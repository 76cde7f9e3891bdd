"""The algebra of Valdano and Arenas, each formula written once for any kind of matrix or number.

The catalogue proves these very expressions, on the kernel's terms; the library evaluates them on
SymPy matrices, NumPy arrays and integers.
"""

from typing import Any


def network(metadegrees: Any, metric: Any) -> Any:
    """Eq. 2: A = V Δ Vᵀ. With Ψ for the metric, it is the communicability less the identity."""
    return metadegrees @ metric @ metadegrees.T


def gram(metadegrees: Any) -> Any:
    """J = VᵀV."""
    return metadegrees.T @ metadegrees


def reduced(gram_matrix: Any, metric: Any) -> Any:
    """B = JΔ."""
    return gram_matrix @ metric


def product_signature(rank: Any, excess_product: Any) -> Any:
    """Eqs. 15 and 22: p of a product of that rank, from the product of its factors' 2p - r."""
    return (rank + excess_product) / 2


def quadratic_eigenvalues(trace: Any, discriminant_root: Any) -> tuple[Any, Any]:
    """Of a 2×2 matrix B, the larger first. The root is that of `discriminant`."""
    return (trace + discriminant_root) / 2, (trace - discriminant_root) / 2


def discriminant(trace: Any, determinant: Any) -> Any:
    return trace**2 - 4 * determinant


def epidemic_threshold(largest_eigenvalue: Any) -> Any:
    return 1 / largest_eigenvalue


def configuration_link(k_i: Any, k_j: Any, n: Any, mean_k: Any) -> Any:
    """A_ij of the configuration model (Sec. 2)."""
    return k_i * k_j / (n * mean_k)


def attractiveness_link(a_i: Any, a_j: Any, b_i: Any, b_j: Any, m: Any, n: Any, mean_b: Any) -> Any:
    """Eq. 30."""
    return m * (a_i * b_j + a_j * b_i) / (n * mean_b)


def activity_driven_link(a_i: Any, a_j: Any, m: Any, n: Any) -> Any:
    """Eq. 36."""
    return m * (a_i + a_j) / n


def simplicial_link(a_i: Any, a_j: Any, n: Any, mean_q: Any, w: Any) -> Any:
    """Eq. 38, with w = ⟨a(q-1)(q-2)⟩."""
    return (mean_q - 1) * (a_i + a_j) / n + w * (1 - a_i) * (1 - a_j) / n


def clique_weight(a: Any, q: Any) -> Any:
    """What Eq. 38 averages to get w."""
    return a * (q - 1) * (q - 2)


def degree_correlated_link(u_i: Any, u_j: Any, v_i: Any, v_j: Any, n: Any) -> Any:
    """Eq. 44."""
    return (u_i * u_j + v_i * v_j) / n


def lorentzian_metadegrees(x: Any, y: Any, ratio_root: Any) -> tuple[Any, Any]:
    """Eqs. 3-4 and the corrected 32-33, up to a common factor; `ratio_root` is √(⟨y²⟩/⟨x²⟩)."""
    return x + y / ratio_root, x - y / ratio_root


def blockmodel_between(h: Any, c: Any) -> Any:
    """Eq. 57: the metric off its diagonal. On it, it is k."""
    return h / (c - 1)


def blockmodel_eigenvalues(k: Any, h: Any, c: Any) -> tuple[Any, Any]:
    """Appendix C, corrected: the first is simple, and the second occurs c - 1 times."""
    return k + h, k - blockmodel_between(h, c)
