"""A model with float entries: A = U Λ Uᵀ, from a QR decomposition of V."""

import math
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx

from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.entries import Entries, Floats, Kind
from nestsym.lowrank.functions import EXP, Function, undefined_at
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Case, Core, Diagonal, Entry, Part, Reduction, Times
from nestsym.lowrank.scalars import binary_fraction

# An eigenvalue within this factor of the cut-off makes the rank borderline.
BORDERLINE_FACTOR = 100
# Enough for f(λ) - f(0) at the smallest float.
_BITS = 1200
_BAND_ROWS = 4096


class BorderlineRank(UserWarning):
    """A slightly different tolerance would give a different rank."""


def default_tolerance(size: int) -> float:
    """Rounding errors stay a factor of `BORDERLINE_FACTOR` below it."""
    return 2 * BORDERLINE_FACTOR * math.ulp(1.0) * math.sqrt(size)


def exactly(values: Floats) -> Any:
    return Entries(values, Kind.FLOAT).rationals()


def _tall_qr(matrix: Floats) -> tuple[Floats, Floats]:
    """QR of bands of rows, then of their triangles. Each band stays in the cache, so the time for
    each row does not grow with their number."""
    width = matrix.shape[1]
    count = len(matrix) // max(_BAND_ROWS, 8 * width)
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


class Floating(Reduction):
    """`scale` is the size of A's terms. `given` makes the model of the input's exact values."""

    kind = Kind.FLOAT
    MOST_ENTRIES = 10**9

    def __init__(
        self,
        values: Floats,
        vectors: Floats,
        scale: float,
        tolerance: float | None,
        given: Callable[[], Reduction],
        factors: tuple[Floats, Floats] | None,
    ) -> None:
        self.size = len(vectors)
        self.tolerance = default_tolerance(self.size) if tolerance is None else tolerance
        self.given = given
        # Those below the tolerance do not count for the rank, but still do for f(A).
        self._values, self._vectors = values, vectors
        cutoff, sizes = self.tolerance * scale, np.abs(values)
        self._kept = np.flatnonzero(sizes > cutoff)[::-1]
        self.rank = len(self._kept)
        self._factors = factors if factors and len(factors[1]) == self.rank else None
        near = (sizes > cutoff / BORDERLINE_FACTOR) & (sizes < cutoff * BORDERLINE_FACTOR)
        self.borderline = bool(near.any())
        if self.borderline:
            warnings.warn(
                f"the rank {self.rank} is borderline: the eigenvalue {values[near][0]:.3g} is close"
                f" to the cut-off {cutoff:.3g}; set the tolerance, or give exact entries",
                BorderlineRank,
                stacklevel=5,
            )

    @classmethod
    def of_factors(cls, V: Entries, Delta: Entries, tolerance: float | None) -> "Floating":
        metadegrees, metric = V.floats(), Delta.floats()
        basis, triangle = _tall_qr(metadegrees)
        with np.errstate(over="ignore", invalid="ignore"):
            scale = formulas.network(np.abs(triangle), np.abs(metric)).max(initial=0)
        if not math.isfinite(scale):
            raise InputError("V Δ Vᵀ is too large for floats: make all entries exact")
        values, rotation = np.linalg.eigh(formulas.network(triangle, metric))
        return cls(
            values,
            basis @ rotation,
            max(scale, np.abs(values).max(initial=0)),
            tolerance,
            lambda: Rational.of_factors(V.rationals(), Delta.rationals()),
            (metadegrees, metric),
        )

    @classmethod
    def of_matrix(cls, entries: Entries, tolerance: float | None) -> "Floating":
        matrix = entries.floats()
        values, vectors = _sketched(matrix, tolerance) or np.linalg.eigh(matrix)
        scale = np.abs(values).max()
        if not math.isfinite(scale):
            raise InputError("the eigenvalues are too large for floats: make all entries exact")
        factors = (np.eye(len(matrix)), matrix) if len(values) == len(matrix) else None
        return cls(
            values,
            vectors,
            scale,
            tolerance,
            lambda: Rational.of_matrix(entries),
            factors,
        )

    @cached_property
    def exact(self) -> Reduction:
        return self.given()

    @cached_property
    def exact_factors(self) -> Reduction:
        """An exact model with the same metadegrees, to which Ψ refers."""
        if self._factors and self.exact.cases()[0].rank == self.rank:
            return self.exact
        return Rational(exactly(self.metadegrees()), exactly(self.metric()))

    def cases(self) -> list[Case]:
        return [Case(self.rank, int((self._values[self._kept] > 0).sum()))]

    def metadegrees(self) -> Floats:
        return self._factors[0].copy() if self._factors else self._vectors[:, self._kept]

    def metric(self) -> Floats:
        return self._factors[1].copy() if self._factors else np.diag(self._values[self._kept])

    def gram(self) -> Any:
        return formulas.gram(self.metadegrees())

    def normal_form(self) -> tuple[Floats, Floats]:
        values = self._values[self._kept]
        return self._vectors[:, self._kept] * np.sqrt(np.abs(values)), np.diag(np.sign(values))

    def _counted(self, digits: int) -> tuple[list[arb], list[int]]:
        """The eigenvalues of the exact input, and the places of those above the tolerance."""
        values = [x for x, times in self.exact.eigenvalues(digits + 20) for _ in range(times)]
        rank, positive, _ = self.cases()[0]
        places = range(len(values))
        return values, [k for k in places if k < positive or k >= len(values) - rank + positive]

    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        if digits is None:
            return [(float(value), 1) for value in self._values[self._kept]]
        values, places = self._counted(digits)
        return [(values[place], 1) for place in places]

    def eigenvectors(self, digits: int | None) -> Any:
        if digits is None:
            return self._vectors[:, self._kept]
        values, places = self._counted(digits)
        flat = self.exact.eigenvectors(digits)
        return [flat[i * len(values) + place] for i in range(self.size) for place in places]

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        if digits is not None:
            exact = self.exact_factors if isinstance(part, Core) else self.exact
            return exact.evaluate(f, part, digits)
        with np.errstate(over="ignore", invalid="ignore"):
            return self._core(f) if isinstance(part, Core) else self._part(f, part)

    def _part(self, f: Function, part: Part) -> Any:
        at_zero = value_off_range(f, self.size > len(self._values))
        shift = float(at_zero)
        # Half of each f(λ) goes to either side: e^711 overflows, but e^711/712 does not.
        signs, roots = signs_and_roots(f, self._settled_values(f), at_zero)
        if isinstance(part, Entry):
            left, right = self._vectors[[part.row, part.column]] * roots
            return finite(shift * (part.row == part.column) + (left * signs) @ right)
        half = self._vectors * roots
        if isinstance(part, Times):
            vector = part.vector.floats().ravel()
            return finite(shift * vector + half @ (signs * (vector @ half)))
        if isinstance(part, Diagonal):
            return finite(shift + np.square(half, out=half) @ signs)
        self.check_room(self.size**2)
        whole = (half * signs) @ half.T
        whole.ravel()[:: self.size + 1] += shift
        # By Cauchy-Schwarz this bounds every entry, and saves a pass over them.
        return whole if np.isfinite(np.square(half).sum(axis=1)).all() else finite(whole)

    def _settled_values(self, f: Function) -> Floats:
        """Rounding can push a zero eigenvalue off a pole of f, or out of its domain."""
        if f is EXP:
            return self._values
        values = np.zeros_like(self._values)
        values[self._kept] = self._values[self._kept]
        return values

    def _core(self, f: Function) -> Any:
        values, at_zero = self._values[self._kept], _value(f, 0.0)
        signs, roots = signs_and_roots(f, values, at_zero)
        # In the eigenvectors' coordinates V is T, and B is Tᵀ Λ T⁻ᵀ.
        change = self._vectors[:, self._kept].T @ self.metadegrees()
        left = self.metric() @ change.T * (roots / values)
        core = left @ (np.linalg.inv(change) * (signs * roots)).T
        return finite(core / 2 + core.T / 2)


def _value(f: Function, argument: float) -> arb:
    with ctx.workprec(_BITS):
        value = f.enclose(binary_fraction(argument))
    if not value.is_finite():
        raise undefined_at(argument)
    return value


def value_off_range(f: Function, has_null_space: bool) -> arb:
    """f(0). At full rank any value serves, and 0 avoids cancellation and poles."""
    return _value(f, 0.0) if has_null_space else arb(0)


def signs_and_roots(f: Function, values: Floats, at_zero: arb) -> tuple[Floats, Floats]:
    """Of f(λ) - f(0)."""
    with ctx.workprec(_BITS):
        rises = [(_value(f, value) - at_zero).mid() for value in values.tolist()]
        roots = [float(abs(rise).sqrt().min(arb(2) ** 1025)) for rise in rises]
    return np.array([float(rise.sgn()) for rise in rises]), np.array(roots)


def finite(result: Any) -> Any:
    if not np.isfinite(result).all():
        raise InputError("the result is too large for floats: ask for digits, such as digits=15")
    return result


def float_spectrum(model: Reduction) -> Floats:
    return np.array(
        list(map(float, model.listed_eigenvalues(None if model.kind is Kind.FLOAT else 17)))
    )


def float_eigenvectors(model: Reduction) -> Any:
    model.check_nodes()
    if model.kind is Kind.FLOAT:
        return model.eigenvectors(None)
    return np.array(list(map(float, model.eigenvectors(17)))).reshape(model.size, -1)


def _sketched(matrix: Floats, tolerance: float | None) -> tuple[Floats, Floats] | None:
    """Eigenpairs in O(n²r) from a random sample of the range, if only rounding is left over."""
    size, width = len(matrix), 16
    noise = min(default_tolerance(size), tolerance or math.inf) / BORDERLINE_FACTOR
    while 8 * width <= size and tolerance != 0:
        sample = matrix @ np.random.default_rng(0).standard_normal((size, width))
        basis, triangle = np.linalg.qr(sample)
        # Within this range the squares in the norms neither overflow nor underflow.
        first = abs(triangle[0, 0])
        if abs(triangle[-1, -1]) <= 1e-9 * first and 1e-120 < first < 1e120:
            values, rotation = np.linalg.eigh(basis.T @ (matrix @ basis))
            vectors, scale = basis @ rotation, np.abs(values).max()
            # In bands, which stay in the cache.
            bands = (slice(start, start + 64) for start in range(0, size, 64))
            scaled = vectors * values
            left = (np.linalg.norm(scaled[b] @ vectors.T - matrix[b]) for b in bands)
            if math.hypot(*left) <= noise * scale:
                return values, vectors
        width *= 4
    return None
