"""A model with float entries: A = U Λ Uᵀ, from a QR decomposition of V."""

import math
import sys
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb

from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.decompositions import sketched_eigenpairs, tall_qr
from nestsym.lowrank.entries import Entries, Floats, Kind, Reading, beyond_floats, read
from nestsym.lowrank.float_values import (
    finite,
    refuse_poles,
    signs_and_roots,
    value_at,
    value_off_range,
)
from nestsym.lowrank.functions import EXP, Function
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Case, Core, Diagonal, Entry, Part, Reduction, Times
from nestsym.lowrank.scalars import binary_fraction, decimal_fraction

# An eigenvalue within this factor of the cut-off makes the rank borderline.
BORDERLINE_FACTOR = 100
# Where A's terms are this much larger than A, and than 1, half the digits of f(A) are lost.
_MOST_CANCELLATION = 1e8


class BorderlineRank(UserWarning):
    """A slightly different tolerance would give a different rank."""


def default_tolerance(size: int) -> float:
    """Rounding errors stay a factor of `BORDERLINE_FACTOR` below it."""
    return 2 * BORDERLINE_FACTOR * math.ulp(1.0) * math.sqrt(size)


def rounding_bound(size: int, tolerance: float | None) -> float:
    """On the error of an eigenvalue, relative to the size of A. A lower tolerance is believed."""
    return min(default_tolerance(size), math.inf if tolerance is None else tolerance)


def _check_range(scale: float, is_zero: bool, subject: str) -> None:
    if not math.isfinite(scale):
        raise beyond_floats(subject, "large")
    if scale < sys.float_info.min and not is_zero:
        raise beyond_floats(subject, "small")


class Floating(Reduction):
    """The `values` ascend, and `scale` is the size of A's terms.

    `given` makes the exact model of the input, for a way to read its floats.
    """

    kind = Kind.FLOAT
    MOST_ENTRIES = 10**9

    def __init__(
        self,
        values: Floats,
        vectors: Floats,
        scale: float,
        tolerance: float | None,
        given: Callable[[Reading], Reduction],
        factors: tuple[Floats, Floats] | None,
    ) -> None:
        self.size = len(vectors)
        self.tolerance = default_tolerance(self.size) if tolerance is None else tolerance
        self.given, self._scale = given, scale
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
        basis, triangle = tall_qr(metadegrees)
        with np.errstate(over="ignore", invalid="ignore"):
            scale = formulas.network(np.abs(triangle), np.abs(metric)).max(initial=0)
        used = triangle.any(axis=0)
        _check_range(scale, not metric[np.ix_(used, used)].any(), "V Δ Vᵀ")
        values, rotation = np.linalg.eigh(formulas.network(triangle, metric))
        return cls(
            values,
            basis @ rotation,
            max(scale, np.abs(values).max(initial=0)),
            tolerance,
            lambda reading: Rational.of_factors(V.rationals(reading), Delta.rationals(reading)),
            (metadegrees, metric),
        )

    @classmethod
    def of_matrix(cls, entries: Entries, tolerance: float | None) -> "Floating":
        matrix = entries.floats()
        noise = rounding_bound(len(matrix), tolerance) / BORDERLINE_FACTOR
        values, vectors = sketched_eigenpairs(matrix, noise) or np.linalg.eigh(matrix)
        scale = np.abs(values).max()
        _check_range(scale, not scale, "an eigenvalue")
        factors = (np.eye(len(matrix)), matrix) if len(values) == len(matrix) else None
        return cls(
            values,
            vectors,
            scale,
            tolerance,
            lambda reading: Rational.of_matrix(entries, reading),
            factors,
        )

    @cached_property
    def exact(self) -> Reduction:
        return self.given(binary_fraction)

    @cached_property
    def exact_factors(self) -> Reduction:
        """An exact model with the same metadegrees, to which Ψ refers."""
        if not self._factors:
            return Rational(
                *(read(x, "A").rationals() for x in (self.metadegrees(), self.metric()))
            )
        if self.exact.cases()[0].rank != self.rank:
            raise InputError("the rank is due to rounding: raise the tolerance, or make A exact")
        return self.exact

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
        values = [x for x, times in self.exact.eigenvalues(digits) for _ in range(times)]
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

    def threshold(self, digits: int | None) -> Any:
        # At a tolerance of zero, a positive eigenvalue can be mere rounding.
        if digits and not self.exact.cases()[0].signature:
            return None
        return super().threshold(digits)

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        if digits is not None:
            exact = self.exact_factors if isinstance(part, Core) else self.exact
            return exact.evaluate(f, part, digits)
        if self._scale > _MOST_CANCELLATION * np.abs(self._values).max(initial=1):
            raise InputError(
                "the terms of A cancel too far for floats: ask for digits, such as digits=15"
            )
        if f is not EXP:
            error = rounding_bound(self.size, self.tolerance) * self._scale
            refuse_poles(f, self._values[self._kept], error)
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
        values, at_zero = self._values[self._kept], value_at(f, 0.0)
        signs, roots = signs_and_roots(f, values, at_zero)
        # In the eigenvectors' coordinates V is T, and B is Tᵀ Λ T⁻ᵀ.
        change = self._vectors[:, self._kept].T @ self.metadegrees()
        left = self.metric() @ change.T * (roots / values)
        core = left @ (np.linalg.inv(change) * (signs * roots)).T
        return finite(core / 2 + core.T / 2)


def beside_symbols(model: Reduction) -> Reduction:
    """There a float counts as the decimal that it prints as."""
    if not isinstance(model, Floating):
        return model
    exact = model.given(decimal_fraction)
    if exact.cases() != model.cases():
        raise only_within_tolerance()
    return exact


def only_within_tolerance() -> InputError:
    return InputError("a factor has its rank only within the tolerance: make it exact")
