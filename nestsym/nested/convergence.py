"""How the iterates approach their limits: followed in floats, and as predicted."""

from collections.abc import Iterator

import numpy as np

from nestsym.nested.links import Array, Links


def log_fitness_iterates(links: Links, metric: str) -> Iterator[Array]:
    """log F with mean F = 1 at n = 1, 2, ... Vanishing scores would underflow as they are."""
    logs = np.zeros(links.shape[0])
    while True:
        if metric == "fcm":
            log_complexity = -links.along_columns(np.logaddexp, -logs)
        else:
            log_complexity = links.along_columns(np.minimum, logs)
        logs = links.along_rows(np.logaddexp, log_complexity)
        logs -= np.logaddexp.reduce(logs) - np.log(len(logs))
        yield logs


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
