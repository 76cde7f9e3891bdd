"""A symmetric matrix M as Rᵀ M[I, I] R, for independent rows I and the echelon form R."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import fmpq_mat, fmpz, fmpz_mat, nmod_mat

from nestsym.errors import InputError
from nestsym.lowrank.selection import rows_of

MOST_EXACT_RANK = 1_000
_MOST_LIKELY_ROWS = 32
# A sum of that many products of residues still fits in 64 bits.
_LARGEST_MODULUS = 2**26


def check_exact_rank(rank: int) -> None:
    if rank > MOST_EXACT_RANK:
        raise InputError(
            f"exact arithmetic is limited to rank {MOST_EXACT_RANK:,}, and this may need {rank:,}:"
            " give floats, or use --float for a file"
        )


def row_basis(matrix: fmpq_mat) -> tuple[fmpq_mat, list[int]]:
    """R and I."""
    if matrix.nrows() > MOST_EXACT_RANK:
        check_exact_rank(nmod_mat(matrix.numer_denom()[0], next(_primes())).rank())
    echelon, rank = matrix.rref()
    pivots: list[int] = []
    for column in range(matrix.ncols()):
        if len(pivots) < rank and echelon[len(pivots), column]:
            pivots.append(column)
    return (echelon if rank == matrix.nrows() else rows_of(echelon, range(rank))), pivots


def submatrix(matrix: fmpq_mat, kept: list[int]) -> fmpq_mat:
    if len(kept) == matrix.nrows():
        return matrix
    return fmpq_mat(len(kept), len(kept), [matrix[i, j] for i in kept for j in kept])


def low_rank_basis(matrix: Any) -> tuple[fmpq_mat, fmpq_mat] | None:
    """R and M[I, I] for an int64 array of low rank, without converting all its entries.

    Floats propose the rows. M = M[:, I] R is then checked modulo so many primes that it is exact.
    """
    kept = _likely_rows(matrix)
    if not kept:
        return None
    rows = matrix[kept]
    block = fmpq_mat(fmpz_mat(rows[:, kept].tolist()))
    if block.rank() < len(kept):
        return None
    basis = block.solve(fmpq_mat(fmpz_mat(rows.tolist())))
    numerators, denominator = basis.numer_denom()
    whole = np.array(list(map(int, numerators.entries())), dtype=object).reshape(rows.shape)
    largest = max(int(matrix.max()), -int(matrix.min()))
    bound = largest * (len(kept) * np.abs(whole).max() + int(denominator))
    for prime in _primes():
        combined = (rows.T % prime) @ (whole % prime).astype(np.int64)
        reduced = matrix if largest < _LARGEST_MODULUS else matrix % prime
        if ((combined - int(denominator % prime) * reduced) % prime).any():
            return None
        bound //= prime
        if not bound:
            break
    return basis, block


def _likely_rows(matrix: Any) -> list[int] | None:
    """Gaussian elimination on a few random combinations of the columns."""
    width = min(len(matrix) // 4, _MOST_LIKELY_ROWS)
    rest = matrix.astype(float) @ np.random.default_rng(0).standard_normal((len(matrix), width))
    noise = 1e-11 * np.abs(rest).max(initial=0)
    kept: list[int] = []
    for column in range(width):
        row = int(np.abs(rest[:, column]).argmax())
        if abs(rest[row, column]) <= noise:
            return sorted(kept)
        kept.append(row)
        rest -= np.outer(rest[:, column], rest[row] / rest[row, column])
    return None


def _primes() -> Iterator[int]:
    return (odd for odd in range(_LARGEST_MODULUS - 1, 2, -2) if fmpz(odd).is_prime())
