"""The stochastic blockmodel of Appendix C, for any number c of equal subsets.

With the metadegrees √(c/n) F_μ, J is the identity and Δ has just two eigenvalues.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import sympy

from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.classes import classes
from nestsym.lowrank.functions import Function
from nestsym.lowrank.normal_form import normal_form
from nestsym.lowrank.parameters import NODE_COUNT, still_assumed, substituted
from nestsym.lowrank.reduction import Case, Core, Diagonal, Entry, Part, Reduction, Times
from nestsym.lowrank.symbolic import SymbolicSpectrum, evaluated
from nestsym.lowrank.symbolic_roots import Factor

# A dense SymPy matrix is built so slowly that each entry counts as this many.
_ENTRY_COST = 10
_MOST_SUBSETS_LISTED = 1_000


def general_blockmodel() -> "Blockmodel":
    c = sympy.Symbol("c", positive=True, integer=True)
    k, h = sympy.symbols("k h", nonnegative=True)
    return Blockmodel(NODE_COUNT, c, k, h, [c - 1, k + h])


class Blockmodel(SymbolicSpectrum):
    """Nodes come subset by subset. Without n and c, the subset of node i is the symbol `g_i`."""

    def __init__(self, n: Any, c: Any, k: Any, h: Any, assumed: Sequence[Any]) -> None:
        if c == 1:
            raise InputError("a blockmodel needs c = 2 subsets or more")
        if n.is_Integer and c.is_Integer and n % c:
            raise InputError(f"the subsets are equal, so c = {c} must divide n = {n}")
        self._values, self.assumed = sympy.Tuple(n, c, k, h), tuple(assumed)
        self.parameters = frozenset(self._values.free_symbols)
        self._uniform, self._contrast = formulas.blockmodel_eigenvalues(k, h, c)
        self.factors = [Factor((-self._uniform, sympy.S.One), 1)]
        if self.signs.is_zero(self._contrast):
            # Δ is singular: the subsets cannot be told apart, and reduce to one.
            c, self._contrast = sympy.S.One, self._uniform
        self._n, self._c, self.has_nodes = n, c, n.is_Integer and c.is_Integer
        self.size, self._subsets = (int(x) if x.is_Integer else x for x in (n, c))
        if c != 1:
            self.factors.append(Factor((-self._contrast, sympy.S.One), self._subsets - 1))

    def substituted(self, values: Mapping[Any, Any]) -> Reduction:
        n, c, k, h = substituted(self._values, values)
        return Blockmodel(n, c, k, h, still_assumed(self.assumed, values))

    @cached_property
    def _cases(self) -> list[Case]:
        return classes(self.factors, self.signs)

    def cases(self) -> list[Case]:
        return self._cases

    def _between_subsets(self, uniform: Any, contrast: Any) -> Any:
        """The c×c matrix with the first eigenvalue on (1, ..., 1), and the second across it."""
        c = self._subsets
        shared = sympy.together((uniform - contrast) / c)
        if not isinstance(c, int):
            return contrast * sympy.Identity(c) + shared * sympy.OneMatrix(c, c)
        self.check_room(_ENTRY_COST * c**2)
        diagonal = sympy.together(contrast + shared)
        return sympy.Matrix(c, c, lambda i, j: diagonal if i == j else shared)

    def _indicators(self) -> Any:
        self.check_room(_ENTRY_COST * self.size * self._subsets)
        return np.repeat(np.eye(self._subsets, dtype=int), self.size // self._subsets, axis=0)

    def metadegrees(self) -> Any:
        n, c = self._n, self._c
        if self.has_nodes:
            return sympy.sqrt(c / n) * sympy.Matrix(self._indicators())
        subset, one, mu = sympy.symbols("g_i _ mu", integer=True)
        entry = sympy.sqrt(c / n) * sympy.KroneckerDelta(subset, mu)
        entry = sympy.sqrt(1 / n) if c == 1 else entry
        row = sympy.FunctionMatrix(1, c, sympy.Lambda((one, mu), entry))
        return (
            sympy.Matrix(row.as_explicit()) if c.is_Integer and c <= _MOST_SUBSETS_LISTED else row
        )

    def metric(self) -> Any:
        return self._between_subsets(self._uniform, self._contrast)

    def gram(self) -> Any:
        return self._between_subsets(sympy.S.One, sympy.S.One)

    def normal_form(self) -> tuple[Any, Any]:
        if not isinstance(self._subsets, int):
            raise InputError("the normal form needs a value for c")
        return normal_form(self.metadegrees(), self.metric(), self.signs)

    def eigenvectors(self, digits: int | None) -> Any:
        """The constant vector, and Helmert's contrasts between the subsets."""
        self.check_nodes()
        n, c = self.size, self._subsets
        constant = [[1 / sympy.sqrt(n)] * c]
        self.check_room(n * c)
        contrasts = []
        for k in range(1, c):
            norm = sympy.sqrt(n // c * k * (k + 1))
            contrasts.append([x / norm for x in [1] * k + [-k] + [0] * (c - k - 1)])
        columns = []
        for root, _ in self.eigenvalues(None):
            columns += constant if self.signs.is_zero(root - self._uniform) else []
            columns += contrasts if self.signs.is_zero(root - self._contrast) else []
        rows = [[evaluated(column[subset], digits) for column in columns] for subset in range(c)]
        flat = [x for row in rows for x in row * (n // c)]
        return flat if digits else sympy.Matrix(n, len(columns), flat)

    def _core(self, uniform: Any, contrast: Any, digits: int | None) -> Any:
        """A flat list, or one matrix expression if c has no value."""
        matrix = self._between_subsets(uniform, contrast)
        if self._c.is_Integer:
            found = {x: evaluated(x, digits) for x in {*matrix}}
            return [found[x] for x in matrix]
        if digits is not None:
            raise InputError("digits need numbers, but c has no value: use subs(c=...)")
        return matrix

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        n, c = self._n, self._c
        uniform, contrast = f.real_value(self._uniform), f.real_value(self._contrast)
        # With one node in each subset, zero is no eigenvalue, and f need not exist there.
        at_zero = f.real_value(0) if isinstance(part, Core) or n != c else uniform
        if isinstance(part, Core):
            return self._core(uniform - at_zero, contrast - at_zero, digits)

        @cache
        def applied(own: Any, subset_mean: Any, mean: Any) -> Any:
            """At one node, f(A) times a vector with that value there and those means."""
            total = at_zero * (own - subset_mean) + contrast * (subset_mean - mean) + uniform * mean
            return evaluated(total, digits)

        def entry(i: Any, j: Any) -> Any:
            if self.has_nodes:
                return applied(int(i == j), int(i // width == j // width) * c / n, 1 / n)
            subsets = (sympy.Symbol(f"g_{node}", integer=True) for node in (i, j))
            together = 1 if c == 1 else sympy.KroneckerDelta(*subsets)
            return applied(sympy.KroneckerDelta(i, j), together * c / n, 1 / n)

        width = self.size // self._subsets
        if isinstance(part, Entry):
            return [entry(part.row, part.column)]
        self.check_nodes()
        if isinstance(part, Diagonal):
            self.check_room(self.size)
            return [entry(0, 0)] * self.size
        if isinstance(part, Times):
            vector = list(part.vector.expressions())
            means = [sympy.Add(*vector[k : k + width]) / width for k in range(0, self.size, width)]
            mean = sympy.Add(*means) / c
            return [applied(x, means[i // width], mean) for i, x in enumerate(vector)]
        self.check_whole()
        own, near, far = entry(0, 0), entry(0, 1), entry(0, width)
        nodes = range(self.size)
        return [
            own if i == j else near if i // width == j // width else far
            for i in nodes
            for j in nodes
        ]
