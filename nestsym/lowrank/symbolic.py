"""A model whose entries hold parameters or irrational numbers, in SymPy."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from typing import Any

import sympy
from flint import arb

from nestsym.errors import InputError
from nestsym.lowrank import building, formulas
from nestsym.lowrank.classes import classes
from nestsym.lowrank.constants import ball, ball_matrix, certified
from nestsym.lowrank.enclosure import enclose_cells
from nestsym.lowrank.entries import Entries, Kind
from nestsym.lowrank.functions import EXP, Function, undefined_at
from nestsym.lowrank.normal_form import normal_form
from nestsym.lowrank.parameters import still_assumed, substituted
from nestsym.lowrank.reduction import Case, Core, Entry, Part, Reduction, Whole
from nestsym.lowrank.scalars import is_unreal
from nestsym.lowrank.selection import Selection, mirrored, select, symmetric
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.simple_spectrum import SimpleSpectrum
from nestsym.lowrank.symbolic_core import Setting, core
from nestsym.lowrank.symbolic_roots import Factor, Root, at_least, distinct, factors, is_long, tidy
from nestsym.rationals import as_fmpq

_MOST_ROWS_FOR_DETERMINANT = 8
# In J and Δ together. Beyond this a closed form is too long to read, and slow to find.
_MOST_OPERATIONS = 24


class SymbolicSpectrum(Reduction):
    """What follows from the factors of a characteristic polynomial with parameters."""

    kind = Kind.SYMBOLIC
    factors: list[Factor]

    @cached_property
    def signs(self) -> Signs:
        return Signs(self.assumed)

    @cached_property
    def roots(self) -> dict[Any, Any]:
        return distinct(self.factors, self.signs)

    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        pairs = [(root, times) for root, times in self.roots.items() if root != 0]
        return [(evaluated(root, digits), times) for root, times in pairs]

    def largest_eigenvalue(self, digits: int | None) -> Any:
        roots = list(self.roots)
        unbeaten = [
            root
            for place, root in enumerate(roots)
            if not any(at_least(other, root, self.signs) for other in roots[:place])
        ]
        largest = sympy.Max(*unbeaten, evaluate=False) if unbeaten else sympy.S.Zero
        return evaluated(largest, digits) if 1 in self.signs.of(largest) else None

    def threshold(self, digits: int | None) -> Any:
        largest = None if digits else self.largest_eigenvalue(None)
        if largest is None or self.signs.of(largest) == {1}:
            return super().threshold(digits)
        return threshold_if_positive(largest)


def threshold_if_positive(largest: Any) -> Any:
    return sympy.Piecewise((formulas.epidemic_threshold(largest), largest > 0), (sympy.oo, True))


def evaluated(formula: Any, digits: int | None) -> Any:
    return formula if digits is None else certified(formula, digits)


def node_symbol(feature: Any, node: Any) -> Any:
    """`a_i` at another node."""
    return sympy.Symbol(f"{feature.name.removesuffix('_i')}_{node}", **feature.assumptions0)


class Symbolic(SymbolicSpectrum):
    """With a `size`, there are no data: V is the one row of a node i, in its `features`.

    A dependence that holds only at some parameter values is not reduced away.
    """

    def __init__(
        self,
        gram: Any,
        metric: Any,
        metadegrees: Any,
        size: Any = None,
        features: Sequence[Any] = (),
        assumed: Sequence[Any] = (),
    ) -> None:
        self.J, self.Delta, self.V = gram, metric, metadegrees
        self.has_nodes = size is None
        self.size = metadegrees.rows if size is None else int(size) if size.is_Integer else size
        self.features, self.assumed = tuple(features), tuple(assumed)
        self.names: dict[Any, Any] = {}
        parts = sympy.Tuple(*gram, *metric, *metadegrees, self.size)
        self.parameters = frozenset(parts.free_symbols - {*features})

    @classmethod
    def of_factors(cls, metadegrees: Any, metric: Any, assumed: Sequence[Any] = ()) -> "Symbolic":
        gram = formulas.gram(metadegrees).applyfunc(sympy.expand)
        return cls(gram, metric, metadegrees, assumed=assumed).reduced()

    def with_factors(self, gram: Any, metric: Any, metadegrees: Any) -> "Symbolic":
        size = None if self.has_nodes else sympy.S.One * self.size
        gram, metric = gram.applyfunc(tidy), metric.applyfunc(tidy)
        return Symbolic(gram, metric, metadegrees, size, self.features, self.assumed)

    def abbreviated(self) -> "Symbolic":
        """For display: in f(A), `Lambda_k` stands for the k-th eigenvalue if that is long."""
        if self.prefers_digits:
            return self
        model = copy(self)
        roots = enumerate((root for root, _ in self.eigenvalues(None)), start=1)
        model.names = {root: sympy.Symbol(f"Lambda_{k}") for k, root in roots if is_long(root)}
        return model

    def reduced(self) -> "Symbolic":
        model = self
        if found := self._row_basis(model.J):
            combinations, kept = found
            metric = formulas.network(combinations, model.Delta)
            model = self.with_factors(model.J.extract(kept, kept), metric, model.V[:, kept])
        if found := self._row_basis(model.Delta):
            basis, kept = found
            gram = formulas.network(basis, model.J)
            model = self.with_factors(gram, model.Delta.extract(kept, kept), model.V * basis.T)
        return model

    def _row_basis(self, matrix: Any) -> tuple[Any, list[int]] | None:
        """None if the matrix is nonsingular, or if reducing it would divide by a possible zero."""
        if _is_nonsingular_somewhere(matrix):
            return None
        echelon, pivots = matrix.rref(iszerofunc=self.signs.is_zero, simplify=False)
        basis = echelon[: len(pivots), :].applyfunc(sympy.cancel).applyfunc(tidy)
        if len(pivots) == matrix.rows or any(0 in self.signs.of(sympy.denom(x)) for x in basis):
            return None
        return basis, list(pivots)

    def substituted(self, values: Mapping[Any, Any]) -> Reduction:
        assumed = still_assumed(self.assumed, values)
        gram, metric, rows = (substituted(x, values) for x in (self.J, self.Delta, self.V))
        if not self.has_nodes:
            size = substituted(sympy.S.One * self.size, values)
            return Symbolic(gram, metric, rows, size, self.features, assumed).reduced()
        if assumed:
            return Symbolic.of_factors(rows, metric, assumed)
        return building.of_factors(rows, metric)

    @cached_property
    def factors(self) -> list[Factor]:  # type: ignore[override]
        return factors(formulas.reduced(self.J, self.Delta).applyfunc(tidy))

    @cached_property
    def _simple(self) -> SimpleSpectrum | None:
        if self.has_nodes and self.J.rows and not self.parameters:
            with suppress(InputError):
                return SimpleSpectrum(self.J, self.Delta)
        return None

    @cached_property
    def prefers_digits(self) -> bool:  # type: ignore[override]
        if self._simple is None:
            return False
        return bool(sympy.count_ops([*self.J, *self.Delta]) > _MOST_OPERATIONS)

    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        if digits is None or self._simple is None:
            return super().eigenvalues(digits)
        return [(value, 1) for value in self._simple.eigenvalues(digits)]

    def largest_eigenvalue(self, digits: int | None) -> Any:
        if digits is None or self._simple is None:
            return super().largest_eigenvalue(digits)
        return Reduction.largest_eigenvalue(self, digits)

    @cached_property
    def _cases(self) -> list[Case]:
        if self._simple is not None:
            return [Case(self.J.rows, self._simple.signature)]
        # By Sylvester's law Δ alone decides, if the columns of V are independent throughout.
        if self.parameters and self.J.rows <= _MOST_ROWS_FOR_DETERMINANT:
            determinant = sympy.factor(self.J.det(method="berkowitz"))
            if 0 not in self.signs.of(determinant):
                return classes(factors(self.Delta), self.signs)
        return classes(self.factors, self.signs)

    def cases(self) -> list[Case]:
        return self._cases

    def metadegrees(self) -> Any:
        return self.V.copy()

    def metric(self) -> Any:
        return self.Delta.copy()

    def gram(self) -> Any:
        return self.J.copy()

    def normal_form(self) -> tuple[Any, Any]:
        return normal_form(self.V, self.Delta, self.signs)

    def eigenvectors(self, digits: int | None) -> Any:
        """Where parameters make eigenvalues meet, substitute first."""
        if self.parameters and any(root.has(Root) for root in self.roots):
            raise InputError("the eigenvectors have no closed form: give the parameters values")
        if digits is not None:
            self.check_nodes()
        operator, unit = self.Delta * self.J, sympy.eye(self.J.rows)
        columns = []
        for root, times in self.eigenvalues(None):
            projector = unit
            # Where Δ or J is singular, the root zero can have a Jordan block of size two.
            for other in [*self.roots, 0] if 0 in self.roots else self.roots:
                if other != root:
                    projector = (projector * (operator - other * unit)).applyfunc(sympy.expand)
            columns += self._orthonormal(projector, times)
        vectors = self.V * sympy.Matrix.hstack(unit[:, :0], *columns)
        return vectors if digits is None else [certified(x, digits) for x in vectors]

    def _orthonormal(self, spanning: Any, count: int) -> list[Any]:
        """Gram-Schmidt in the scalar product J."""
        found: list[tuple[Any, Any]] = []
        for place in range(spanning.cols):
            if len(found) == count:
                break
            x = spanning[:, place]
            for y, square in found:
                x = (x - y * y.dot(self.J * x) / square).applyfunc(tidy)
            square = tidy(sympy.expand(x.dot(self.J * x)))
            if not self.signs.is_zero(square):
                found.append((x, square))
        return [(x / sympy.sqrt(square)).applyfunc(tidy) for x, square in found]

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        selection, side = self._select(part)
        at_zero = f(0)
        cells: list[Any] = [None] * len(selection.cells)
        if digits is not None and (simple := self._simple) and not is_unreal(at_zero):
            cells = enclose_cells(
                selection, lambda: (simple.core(f, ball(at_zero)), ball(at_zero)), _balls, digits
            )
        if any(cell is None for cell in cells):
            cells = self._closed_cells(f, selection, isinstance(part, Core), digits)
        return mirrored(cells, side) if isinstance(part, Core | Whole) else cells

    def _closed_cells(
        self, f: Function, selection: Selection, is_core: bool, digits: int | None
    ) -> list[Any]:
        """By way of the closed form, which can also show that a cell is zero or undefined."""
        at_zero = f(0)
        if is_unreal(at_zero):
            if is_core or self.size != self.J.rows or 0 in self.roots:
                raise undefined_at(0)
            at_zero = sympy.S.Zero
        if f is not EXP:
            for root in self.roots:
                if not root.free_symbols:
                    f.check_defined(partial(_point, root))
        middle = core(self.J, self.Delta, Setting(f, at_zero, self.signs, self.names))
        cells: list[Any] = [None] * len(selection.cells)
        if digits is not None:
            cells = enclose_cells(
                selection, lambda: (_balls(middle), ball(at_zero)), _balls, digits
            )
        if pending := [place for place, cell in enumerate(cells) if cell is None]:
            rest = selection.only(pending)
            rows, columns, weights = rest.left.tolist(), rest.right.tolist(), middle.todok()
            for place, (i, j), offset in zip(pending, rest.cells, rest.offsets, strict=True):
                shares = ((rows[i][a] * columns[j][b], x) for (a, b), x in weights.items())
                terms = [share * x for share, x in shares if share != 0]
                cells[place] = evaluated(sympy.Add(at_zero * offset, *terms), digits)
        return cells

    def _select(self, part: Part) -> tuple[Selection, int]:
        if isinstance(part, Core):
            return symmetric(sympy.eye(self.J.rows), 0), self.J.rows
        if isinstance(part, Entry) and not self.has_nodes:
            left, right = (
                self.V.xreplace({x: node_symbol(x, node) for x in self.features})
                for node in (part.row, part.column)
            )
            offset = sympy.KroneckerDelta(part.row, part.column)
            return Selection(left, right, [(0, 0)], [offset]), 1
        self.check_nodes()
        if isinstance(part, Whole):
            self.check_whole()
        return select(part, self.V, Entries.expressions), self.size


def _point(constant: Any) -> Any:
    return as_fmpq(constant) if constant.is_Rational else ball(constant)


def _balls(value: Any) -> Any:
    if isinstance(value, sympy.MatrixBase):
        return ball_matrix(value)
    return ball(sympy.S.One * value)


def _is_nonsingular_somewhere(matrix: Any) -> bool:
    """A quick certificate at one point, which spares most models any elimination."""
    symbols = sorted(matrix.free_symbols, key=str)
    point = {x: arb(place + 2).sqrt().exp() for place, x in enumerate(symbols)}
    try:
        return bool(ball_matrix(matrix, point).det() != 0)
    except InputError:
        return False
