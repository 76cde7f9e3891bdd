"""Eigenpairs of any model in floats, and f at them, without a silent overflow."""

import sys
from typing import Any

import numpy as np
from flint import arb, ctx

from nestsym.errors import InputError
from nestsym.lowrank.balls import FLOAT_DIGITS
from nestsym.lowrank.entries import Floats, Kind
from nestsym.lowrank.functions import Function, undefined_at
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import binary_fraction

# Enough for f(λ) - f(0) at the smallest float.
_BITS = 1200


def _out_of_range() -> InputError:
    return InputError("the result is beyond the range of floats: ask for digits, such as digits=15")


def finite(result: Any) -> Any:
    if not np.isfinite(result).all():
        raise _out_of_range()
    return result


def as_float(nonzero: arb) -> float:
    if not sys.float_info.min < abs(nonzero) < sys.float_info.max:
        raise _out_of_range()
    return float(nonzero)


def float_digits(model: Reduction) -> int | None:
    """What to ask of a model for results that are as good as floats."""
    return None if model.kind is Kind.FLOAT else FLOAT_DIGITS


def float_spectrum(model: Reduction) -> Floats:
    values = np.array(list(map(float, model.listed_eigenvalues(float_digits(model)))))
    if not np.isfinite(values).all():
        raise InputError("this is done in floats, but an eigenvalue is too large for them")
    return values


def float_eigenvectors(model: Reduction) -> Any:
    model.check_nodes()
    vectors = model.eigenvectors(float_digits(model))
    if model.kind is Kind.FLOAT:
        return vectors
    return np.array(list(map(float, vectors))).reshape(model.size, -1)


def value_at(f: Function, eigenvalue: float) -> arb:
    with ctx.workprec(_BITS):
        value = f.enclose(binary_fraction(eigenvalue))
    if not value.is_finite():
        raise undefined_at(eigenvalue)
    return value


def value_off_range(f: Function, has_null_space: bool) -> arb:
    """f(0). At full rank any value serves, and 0 avoids cancellation and poles."""
    return value_at(f, 0.0) if has_null_space else arb(0)


def refuse_poles(f: Function, values: Floats, error: float) -> None:
    """Rounding can push an eigenvalue off a pole. The edge of f's domain is not one."""
    with ctx.workprec(_BITS):
        for value in values.tolist():
            near = arb(value, error)
            if f.enclose(near).is_finite():
                continue
            if f.enclose(near.lower()).is_finite() and f.enclose(near.upper()).is_finite():
                raise undefined_at(arb(value))


def signs_and_roots(f: Function, values: Floats, at_zero: arb) -> tuple[Floats, Floats]:
    """Of f(λ) - f(0). A root beyond the range of floats is infinite."""
    beyond = arb(2) ** (sys.float_info.max_exp + 1)
    with ctx.workprec(_BITS):
        rises = [(value_at(f, value) - at_zero).mid() for value in values.tolist()]
        roots = [float(abs(rise).sqrt().min(beyond)) for rise in rises]
    return np.array([float(rise.sgn()) for rise in rises]), np.array(roots)
