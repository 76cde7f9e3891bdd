"""Internal and external transformations (Sec. 4), and the ones that map a model onto another."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import arb, ctx

from nestsym.digits import bits_for
from nestsym.errors import InputError
from nestsym.lowrank import building, formulas
from nestsym.lowrank.balls import mpmath_matrix
from nestsym.lowrank.constants import certified
from nestsym.lowrank.entries import Kind, as_array, read
from nestsym.lowrank.float_values import float_eigenvectors, float_spectrum
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import text_of
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic import Symbolic

# How nearly a float matrix must preserve its scalar product.
FLOAT_AGREEMENT = 1e-10


class Equivalence(NamedTuple):
    S: Any
    Q: Any


def vanishes(value: Any, signs: Signs) -> bool:
    return signs.is_zero(sympy.expand(value)) or sympy.simplify(value) == 0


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
        exact, form, signs = (
            entries.expressions(),
            read(form, name).expressions(),
            Signs(model.assumed),
        )
        error = as_array(formulas.network(exact.T, form) - form)
        matrix, wrong = (
            as_array(exact),
            np.vectorize(lambda x: not vanishes(x, signs), [bool])(error),
        )
    for i, j in zip(*np.nonzero(wrong), strict=True):
        raise InputError(f"{name} must satisfy {law}, but that fails at entry [{i}, {j}]")
    return matrix


def _product(left: Any, right: Any) -> Any:
    if (
        Kind.FLOAT in (kinds := {read(x, "a factor").kind for x in (left, right)})
        and len(kinds) > 1
    ):
        try:
            return left.astype(float) @ right.astype(float)
        except TypeError:
            pass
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


def are_equivalent(one: Reduction, other: Reduction) -> bool:
    """They are if they have the same size and spectrum; floats, within the larger tolerance."""
    if text_of(one.size) != text_of(other.size):
        return False
    if isinstance(one, Rational) and isinstance(other, Rational):
        return bool(one.B.charpoly() == other.B.charpoly())
    if Kind.FLOAT in (one.kind, other.kind):
        first, second = (float_spectrum(model) for model in (one, other))
        allowed = max(one.tolerance or 0, other.tolerance or 0) * np.abs(first).max(initial=0)
        return len(first) == len(second) and bool((np.abs(first - second) <= allowed).all())
    # A symbol means the same in both, and the one with more assumptions speaks for it.
    symbols = sorted(one.parameters | other.parameters, key=lambda x: len(x.assumptions0))
    by_name = {symbol.name: symbol for symbol in symbols}
    same = {symbol: by_name[symbol.name] for symbol in symbols}
    signs = Signs([x.xreplace(same) for x in (*one.assumed, *other.assumed)])
    first, second = (
        sympy.Matrix(as_array(x.gram()) @ as_array(x.metric())).xreplace(same) for x in (one, other)
    )
    # Newton's identities: the traces of the powers fix the nonzero eigenvalues.
    powers = [sympy.eye(first.rows), sympy.eye(second.rows)]
    for _ in range(max(first.rows, second.rows)):
        powers = [
            (x * y).applyfunc(sympy.expand) for x, y in zip(powers, (first, second), strict=True)
        ]
        if not vanishes(powers[0].trace() - powers[1].trace(), signs):
            return False
    return True


def equivalence(one: Reduction, other: Reduction, digits: int | None) -> Equivalence | None:
    if not are_equivalent(one, other):
        return None
    one.check_whole()
    other.check_nodes()
    models = (one, other)
    factors = [as_array(x) for x in (one.metadegrees(), one.metric(), other.metadegrees())]
    if Kind.FLOAT in (one.kind, other.kind):
        if digits is not None:
            raise InputError("float models agree only within a tolerance: S and Q have no digits")
        frames = [np.linalg.qr(float_eigenvectors(x), mode="complete")[0] for x in models]
        values = float_spectrum(one)
        return Equivalence(*_aligned(frames, values, *(x.astype(float) for x in factors)))
    kernels = [as_array(_kernel_basis(x)) for x in models]
    if digits is not None:
        return _certified(models, kernels, factors, digits)
    frames = [
        np.hstack([as_array(x.eigenvectors(None)), rest])
        for x, rest in zip(models, kernels, strict=True)
    ]
    found = _aligned(frames, np.array(one.listed_eigenvalues(None), dtype=object), *factors)
    return Equivalence(*(sympy.Matrix(*x.shape, x.ravel().tolist()) for x in found))


def _kernel_basis(model: Reduction) -> Any:
    """Orthonormal columns that span L, the null space of A."""
    signs = Signs(model.assumed)
    found: list[tuple[Any, Any]] = []
    for x in model.metadegrees().T.nullspace(iszerofunc=signs.is_zero):
        for y, square in found:
            x = x - y * (y.dot(x) / square)
        x = x.applyfunc(
            lambda entry: entry if entry.is_Rational else sympy.radsimp(sympy.cancel(entry))
        )
        found.append((x, sympy.expand(x.dot(x))))
    return sympy.Matrix.hstack(sympy.zeros(model.size, 0), *(x / sympy.sqrt(s) for x, s in found))


def _aligned(frames: Sequence[Any], values: Any, V: Any, metric: Any, other_V: Any) -> Any:
    """S takes one orthonormal frame to the other, eigenvectors first; then Q is forced."""
    start, goal = (frame[:, : len(values)] for frame in frames)
    return frames[1] @ frames[0].T, (metric @ (V.T @ start) / values @ (goal.T @ other_V)).T


def _certified(
    models: Sequence[Reduction], kernels: Sequence[Any], factors: Sequence[Any], digits: int
) -> Equivalence:
    """Each matrix is certified relative to its largest entry, since its zeros cannot be decided."""
    working = digits + 10
    while True:
        balls = np.frompyfunc(partial(certified, digits=working), 1, 1)
        frames = [
            np.hstack([np.array(x.eigenvectors(working), object).reshape(x.size, -1), balls(rest)])
            for x, rest in zip(models, kernels, strict=True)
        ]
        values = np.array(models[0].listed_eigenvalues(working), dtype=object)
        with ctx.workprec(bits_for(working)):
            S, Q = _aligned(frames, values, *map(balls, factors))
        if _is_certain(S, digits) and _is_certain(Q, digits):
            cleaned = (
                [arb(0) if x.contains(0) else x for x in matrix.ravel()] for matrix in (S, Q)
            )
            return Equivalence(*map(mpmath_matrix, cleaned, (len(S), len(Q)), (len(S), len(Q))))
        working *= 2


def _is_certain(balls: Any, digits: int) -> bool:
    largest = max((abs(x.mid()) for x in balls.ravel()), default=0)
    return all(x.rad() * 10 ** (digits + 1) < largest for x in balls.ravel())
