"""Eigenvectors, the diagonal of f(A) and f(A) times a vector, for a float product."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from nestsym.lowrank.entries import Floats
from nestsym.lowrank.float_values import (
    finite,
    float_eigenvectors,
    float_spectrum,
    signs_and_roots,
    value_off_range,
)
from nestsym.lowrank.functions import Function
from nestsym.lowrank.reduction import Diagonal, Reduction, Times


def _kronecker_times(matrices: Sequence[Floats], vector: Floats) -> Floats:
    for matrix in matrices:
        vector = (matrix @ vector.reshape(matrix.shape[1], -1)).T.ravel()
    return vector


def _eigenpairs_of_factors(powers: Sequence[tuple[Reduction, int]]) -> Any:
    pairs = {model: (float_spectrum(model), float_eigenvectors(model)) for model, _ in powers}
    return zip(*(pairs[model] for model, tau in powers for _ in range(tau)), strict=True)


def eigenpairs(powers: Sequence[tuple[Reduction, int]]) -> tuple[Floats, Floats]:
    """Ascending. A decomposition of the whole product would lose its small eigenvalues."""
    spectra, bases = _eigenpairs_of_factors(powers)
    with np.errstate(over="ignore"):
        values = finite(reduce(np.kron, spectra))
    order = np.argsort(values, kind="stable")
    return values[order], reduce(np.kron, bases)[:, order]


def vector(powers: Sequence[tuple[Reduction, int]], f: Function, part: Diagonal | Times) -> Any:
    """One factor at a time. Every factor has a nonzero eigenvalue."""
    spectra, bases = _eigenpairs_of_factors(powers)
    at_zero = value_off_range(f, any(len(basis) > basis.shape[1] for basis in bases))
    with np.errstate(over="ignore", invalid="ignore"):
        values, places = np.unique(finite(reduce(np.kron, spectra)), return_inverse=True)
        signs, roots = signs_and_roots(f, values, at_zero)
        weights = (signs * roots**2)[places]
        if isinstance(part, Diagonal):
            return finite(float(at_zero) + _kronecker_times([x**2 for x in bases], weights))
        given = part.vector.floats().ravel()
        weights *= _kronecker_times([basis.T for basis in bases], given)
        return finite(float(at_zero) * given + _kronecker_times(bases, weights))
