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
