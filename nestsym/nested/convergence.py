"""How fast the iterates approach a positive limit."""

import numpy as np

from nestsym.nested.links import Array, Links


def contraction(links: Links, metric: str, log_fitness: Array) -> float:
    """On a single block, the factor by which each step shrinks the error near the limit."""
    if metric == "mem":
        # The linearised step is triangular, with each row's count of owned columns on its diagonal.
        least = links.along_columns(np.minimum, log_fitness)
        owned = np.bincount(links.row[log_fitness[links.row] == least[links.column]])
        growth = links.degrees.min()
        return float(owned[owned < growth].max(initial=0) / growth)
    from scipy.sparse.linalg import svds

    log_complexity = -links.along_columns(np.logaddexp, -log_fitness)
    shares = links.sparse(np.exp(log_complexity[links.column] - log_fitness[links.row]))
    if min(links.shape) > 500:
        values = svds(shares, k=2, return_singular_vectors=False, tol=1e-6)
    else:
        values = np.linalg.svd(shares.toarray(), compute_uv=False)
    first, second, *_ = sorted([*values, 0.0], reverse=True)
    return float(second / first) ** 2
