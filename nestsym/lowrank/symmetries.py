"""Internal and external transformations of a model (Sec. 4)."""

from contextlib import suppress
from typing import Any

import numpy as np

from nestsym.errors import InputError
from nestsym.lowrank import building, formulas
from nestsym.lowrank.entries import Kind, as_array, read
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic import Symbolic

# How nearly a float matrix must preserve its scalar product.
FLOAT_AGREEMENT = 1e-10


def _isometry(data: Any, name: str, form: Any, model: Reduction, law: str) -> Any:
    entries = read(data, name)
    if entries.values.shape != form.shape:
        rows, columns = entries.values.shape
        raise InputError(f"{name} must be {len(form)}×{len(form)}, not {rows}×{columns}")
    if max(entries.kind, model.kind) is Kind.FLOAT or (
        entries.kind is Kind.FLOAT and not model.parameters
    ):
        matrix, form = entries.floats(), form.astype(float)
        scale = formulas.network(np.abs(matrix.T), np.abs(form)).max(initial=0)
        wrong = np.abs(formulas.network(matrix.T, form) - form) > FLOAT_AGREEMENT * scale
    else:
        exact, form = entries.expressions(), read(form, name).expressions()
        matrix, error = as_array(exact), as_array(formulas.network(exact.T, form) - form)
        wrong = ~np.vectorize(Signs(model.assumed).is_identically_zero, [bool])(error)
    for i, j in zip(*np.nonzero(wrong), strict=True):
        raise InputError(f"{name} must satisfy {law}, but that fails at entry [{i}, {j}]")
    return matrix


def _product(left: Any, right: Any) -> Any:
    """In floats if either factor is, unless the other has a symbol."""
    kinds = {read(x, "a factor").kind for x in (left, right)}
    if Kind.FLOAT in kinds:
        with suppress(TypeError):
            return left.astype(float) @ right.astype(float)
    return left @ right


def internal(model: Reduction, data: Any) -> Reduction:
    metric = as_array(model.metric())
    Q = _isometry(data, "Q", metric, model, "QᵀΔQ = Δ")
    if isinstance(model, Symbolic) and not model.has_nodes:
        exact = read(Q, "Q").expressions()
        return model.with_factors(formulas.network(exact, model.J), model.Delta, model.V * exact.T)
    model.check_nodes()
    return building.of_factors(
        _product(as_array(model.metadegrees()), Q.T), metric, model.tolerance
    )


def external(model: Reduction, data: Any) -> Reduction:
    model.check_whole()
    S = _isometry(data, "S", np.eye(model.size, dtype=int), model, "SᵀS = 1")
    return building.of_factors(
        _product(S, as_array(model.metadegrees())), model.metric(), model.tolerance
    )
