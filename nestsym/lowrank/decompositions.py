"""Decompositions of large float matrices of low rank, faster than LAPACK's general ones."""

import math

import numpy as np

from nestsym.lowrank.entries import Floats

# Bands of this many rows stay in the cache: of a tall V, and of a square A.
_TALL_BAND = 4096
_SQUARE_BAND = 64
# A block with fewer rows for each column than this gains nothing over a plain decomposition.
_LEAST_ASPECT = 8


def tall_qr(matrix: Floats) -> tuple[Floats, Floats]:
    """QR of bands of rows, then of their triangles, so the time for each row stays the same."""
    width = matrix.shape[1]
    count = len(matrix) // max(_TALL_BAND, _LEAST_ASPECT * width)
    if count < 2 or not width:
        return np.linalg.qr(matrix)
    basis = np.empty(matrix.shape)
    bands, triangles = np.array_split(basis, count), []
    for band, rows in zip(bands, np.array_split(matrix, count), strict=True):
        band[:], triangle = np.linalg.qr(rows)
        triangles.append(triangle)
    mixing, triangle = np.linalg.qr(np.concatenate(triangles))
    for band, part in zip(bands, np.split(mixing, count), strict=True):
        band[:] = band @ part
    return basis, triangle


def sketched_eigenpairs(matrix: Floats, noise: float) -> tuple[Floats, Floats] | None:
    """In O(n²r) from a random sample of the range; None if more than `noise` times A is left."""
    size, width = len(matrix), 16
    while noise and _LEAST_ASPECT * width <= size:
        sample = matrix @ np.random.default_rng(0).standard_normal((size, width))
        basis, triangle = np.linalg.qr(sample)
        first, last = abs(triangle[0, 0]), abs(triangle[-1, -1])
        seems_spanned = last <= 1e-9 * first
        # Within this range the squares in the norms neither overflow nor underflow.
        if seems_spanned and 1e-120 < first < 1e120:
            values, rotation = np.linalg.eigh(basis.T @ (matrix @ basis))
            vectors = basis @ rotation
            bands = (slice(start, start + _SQUARE_BAND) for start in range(0, size, _SQUARE_BAND))
            scaled = vectors * values
            left = (np.linalg.norm(scaled[b] @ vectors.T - matrix[b]) for b in bands)
            if math.hypot(*left) <= noise * np.abs(values).max():
                return values, vectors
        width *= 4
    return None
