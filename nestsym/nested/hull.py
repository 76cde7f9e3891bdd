"""The block procedure of Section III.3.2, as one pass over a staircase's corners."""

from collections.abc import Sequence
from typing import Any


def lower_hull(e: Sequence[Any], d: Sequence[Any]) -> list[int]:
    """The indices of the points (e_i, d_i) on their lower convex hull, touching points included."""
    hull: list[int] = []
    for k, (e_k, d_k) in enumerate(zip(e, d, strict=True)):
        while len(hull) > 1:
            i, j = hull[-2], hull[-1]
            if (d[j] - d[i]) * (e_k - e[i]) <= (d_k - d[i]) * (e[j] - e[i]):
                break
            hull.pop()
        hull.append(k)
    return hull
