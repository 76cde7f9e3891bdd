"""Whether transformations map one model onto another, and which ones do (Sec. 4)."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import arb, ctx

from nestsym.digits import bits_for
from nestsym.errors import InputError
from nestsym.lowrank.balls import mpmath_matrix
from nestsym.lowrank.constants import certified
from nestsym.lowrank.entries import Kind, as_array
from nestsym.lowrank.float_values import float_eigenvectors, float_spectrum
from nestsym.lowrank.products import Product
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import text_of
from nestsym.lowrank.signs import Signs


class Equivalence(NamedTuple):
    S: Any
    Q: Any


def are_equivalent(one: Reduction, other: Reduction) -> bool:
    """They are if they have the same size and spectrum; floats, within the larger tolerance."""
    if text_of(one.size) != text_of(other.size):
        return False
    if Kind.FLOAT in (one.kind, other.kind):
        first, second = (float_spectrum(model) for model in (one, other))
        allowed = max(one.tolerance or 0, other.tolerance or 0) * np.abs(first).max(initial=0)
        return len(first) == len(second) and bool((np.abs(first - second) <= allowed).all())
    one, other = (x.without_nodes() if isinstance(x, Product) else x for x in (one, other))
    if isinstance(one, Rational) and isinstance(other, Rational):
        return bool(one.B.charpoly() == other.B.charpoly())
    same, signs = _shared_symbols(one, other)
    first, second = (
        sympy.Matrix(as_array(x.gram()) @ as_array(x.metric())).xreplace(same) for x in (one, other)
    )
    # Newton's identities: the traces of the powers fix the nonzero eigenvalues.
    powers = [sympy.eye(first.rows), sympy.eye(second.rows)]
    doubts = []
    for _ in range(max(first.rows, second.rows)):
        powers = [
            (x * y).applyfunc(sympy.expand) for x, y in zip(powers, (first, second), strict=True)
        ]
        difference = powers[0].trace() - powers[1].trace()
        if not signs.is_identically_zero(difference):
            if signs.is_nonzero_somewhere(difference):
                return False
            doubts.append(difference)
    if doubts:
        raise InputError(f"cannot decide whether {doubts[0]!s:.80} is always zero")
    return True


def _shared_symbols(one: Reduction, other: Reduction) -> tuple[dict[Any, Any], Signs]:
    """A name means the same in both, and the symbol with more assumptions speaks for it."""
    symbols = sorted(one.parameters | other.parameters, key=lambda x: len(x.assumptions0))
    by_name = {symbol.name: symbol for symbol in symbols}
    same = {symbol: by_name[symbol.name] for symbol in symbols}
    return same, Signs([x.xreplace(same) for x in (*one.assumed, *other.assumed)])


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
    start, goal = (as_array(x.eigenvectors(None)) for x in models)
    if one.parameters or other.parameters:
        same, signs = _shared_symbols(one, other)
        spectra = ([x.xreplace(same) for x in model.listed_eigenvalues(None)] for model in models)
        goal = goal[:, signs.matching(*spectra)]
    frames = [np.hstack(parts) for parts in zip((start, goal), kernels, strict=True)]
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
