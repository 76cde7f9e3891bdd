"""A model with rational entries, in exact arithmetic."""

from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from nestsym.lowrank.algebraic import Spectrum, X
from nestsym.lowrank.balls import certain, identity, matrix_polynomial
from nestsym.lowrank.echelon import low_rank_basis, row_basis, submatrix
from nestsym.lowrank.enclosure import enclose_cells, interpolated_core
from nestsym.lowrank.entries import Entries, Kind, Reading
from nestsym.lowrank.functions import EXP, Function, undefined_at
from nestsym.lowrank.reduction import Case, Core, Entry, Part, Reduction, Times, Whole
from nestsym.lowrank.scalars import binary_fraction, expression
from nestsym.lowrank.selection import Selection, mirrored, rows_of, select, symmetric
from nestsym.lowrank.weights import Moments, Weights, too_long

MOST_CLOSED_FORM_TERMS = 10**6


def _sympy_matrix(matrix: fmpq_mat) -> Any:
    import sympy

    return sympy.Matrix(matrix.nrows(), matrix.ncols(), list(map(expression, matrix.entries())))


def _balls(value: Any) -> Any:
    return arb_mat(value) if isinstance(value, fmpq_mat) else arb(value)


class Rational(Reduction):
    """V has independent columns and Δ is nonsingular. For the core alone, `gram` stands for V."""

    kind = Kind.RATIONAL

    def __init__(
        self, metadegrees: fmpq_mat, metric: fmpq_mat, gram: fmpq_mat | None = None
    ) -> None:
        self.V, self.Delta = metadegrees, metric
        self.J = metadegrees.transpose() * metadegrees if gram is None else gram
        self.B = self.J * metric
        self.size = metadegrees.nrows()
        self.rank = metric.nrows()
        self.spectrum = Spectrum(self.B)

    @classmethod
    def of_factors(cls, metadegrees: fmpq_mat, metric: fmpq_mat) -> "Rational":
        gram = metadegrees.transpose() * metadegrees
        combinations, independent = row_basis(gram)
        if len(independent) == metric.nrows() == metric.rank():
            return cls(metadegrees, metric, gram)
        metadegrees = rows_of(metadegrees.transpose(), independent).transpose()
        metric = combinations * metric * combinations.transpose()
        basis, kept = row_basis(metric)
        return cls(metadegrees * basis.transpose(), submatrix(metric, kept))

    @classmethod
    def of_matrix(cls, entries: Entries, reading: Reading = binary_fraction) -> "Rational":
        is_machine = np.can_cast(entries.values.dtype, np.int64)
        if is_machine and (found := low_rank_basis(entries.values.astype(np.int64, copy=False))):
            return cls(found[0].transpose(), found[1])
        matrix = entries.rationals(reading)
        basis, kept = row_basis(matrix)
        return cls(basis.transpose(), submatrix(matrix, kept))

    def cases(self) -> list[Case]:
        return [Case(self.rank, self.spectrum.signature)]

    def metadegrees(self) -> Any:
        return _sympy_matrix(self.V)

    def metric(self) -> Any:
        return _sympy_matrix(self.Delta)

    def gram(self) -> Any:
        return _sympy_matrix(self.J)

    def normal_form(self) -> tuple[Any, Any]:
        from nestsym.lowrank.normal_form import normal_form

        return normal_form(self.metadegrees(), self.metric())

    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        found = self.spectrum.descending
        if digits is None:
            values = [eigenvalue.closed_form() for eigenvalue in found]
        else:
            values = certain(lambda: [eigenvalue.ball() for eigenvalue in found], digits)
        return [(value, e.family.multiplicity) for value, e in zip(values, found, strict=True)]

    def eigenvectors(self, digits: int | None) -> Any:
        from nestsym.lowrank.eigenvectors import eigenvectors

        return eigenvectors(self.V, self.Delta, self.J, self.spectrum, digits)

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        has_symbols = isinstance(part, Times) and part.vector.kind is Kind.SYMBOLIC
        if has_symbols or (f.parameters and f.is_rational):
            from nestsym.lowrank.symbolic import Symbolic

            return Symbolic(self.gram(), self.metric(), self.metadegrees()).evaluate(
                f, part, digits
            )
        side = self.rank if isinstance(part, Core) else self.size
        if isinstance(part, Core):
            selection = symmetric(identity(side, fmpq_mat), 0)
        else:
            self.check_room(side**2 if isinstance(part, Whole) else side)
            selection = select(part, self.V, Entries.rationals)
        # At full rank zero is no eigenvalue, and f need not exist there.
        uses_zero = isinstance(part, Core) or self.size > self.rank
        if f.quotient is not None:
            exact = self._rational_cells(f, selection, uses_zero)
            cells = (
                certain(lambda: list(map(arb, exact)), digits)
                if digits
                else list(map(expression, exact))
            )
        elif digits is None:
            cells = self._closed_cells(f, selection, uses_zero)
        else:
            cells = self._certified_cells(f, selection, uses_zero, digits, isinstance(part, Entry))
        return mirrored(cells, side) if isinstance(part, Core | Whole) else cells

    def moments(self, selection: Selection, count: int) -> list[Moments]:
        """For each cell, its values in A⁰, A¹, ..."""
        left, right = selection.left * self.Delta, selection.right.transpose()
        powers = [selection.offsets]
        for power in range(1, count):
            right = self.B * right if power > 1 else right
            powers.append(selection.contract(left, right))
        return list(zip(*powers, strict=True))

    def _rational_cells(self, f: Function, selection: Selection, uses_zero: bool) -> list[fmpq]:
        top, bottom = f.quotient  # type: ignore[misc]
        if uses_zero and not bottom[0]:
            raise undefined_at(0)
        at_zero = top[0] / bottom[0] if bottom[0] else 0
        above, below = (
            matrix_polynomial(p.coeffs(), self.B) for p in (top - at_zero * bottom, X * bottom)
        )
        try:
            right = below.solve(above * selection.right.transpose())
        except ZeroDivisionError:
            poles = (e for e in self.spectrum.descending if not bottom % e.family.polynomial)
            raise undefined_at(next(poles).ball()) from None
        cells = selection.contract(selection.left * self.Delta, right)
        return [
            fmpq(at_zero * offset + cell)
            for cell, offset in zip(cells, selection.offsets, strict=True)
        ]

    def _points(self, f: Function) -> list[tuple[Any, arb]]:
        return [(x, f.enclose(x)) for family in self.spectrum.families for x in family.roots()]

    def _check_defined(self, f: Function, uses_zero: bool) -> None:
        if uses_zero:
            f.check_defined(lambda: fmpq(0))
        for eigenvalue in self.spectrum.descending:
            f.check_defined(eigenvalue.point)

    def _closed_cells(self, f: Function, selection: Selection, uses_zero: bool) -> list[Any]:
        self._check_defined(f, uses_zero)
        weights = Weights(self.spectrum, f)
        if max(len(selection.cells), weights.length**2) * weights.length > MOST_CLOSED_FORM_TERMS:
            raise too_long()
        moments = self.moments(selection, weights.length)
        forms = {cell: weights.closed_form(cell) for cell in set(moments)}
        return [forms[cell] for cell in moments]

    def _certified_cells(
        self, f: Function, selection: Selection, uses_zero: bool, digits: int, is_single: bool
    ) -> list[Any]:
        def core() -> tuple[arb_mat, arb]:
            at_zero = f.enclose(fmpq(0)) if uses_zero else arb(0)
            metric, reduced = arb_mat(self.Delta), arb_mat(self.B)
            if f is EXP and not self.spectrum.is_short:
                return self._inverse_gram * (reduced.exp() - at_zero), at_zero
            return interpolated_core(metric, reduced, self._points(f), at_zero), at_zero

        self._check_defined(f, uses_zero)
        skip = is_single and self.spectrum.is_short
        cells: list[Any] = [None] if skip else enclose_cells(selection, core, _balls, digits)
        if pending := [place for place, cell in enumerate(cells) if cell is None]:
            weights = Weights(self.spectrum, f)
            moments = self.moments(selection.only(pending), weights.length)
            settled = {cell: weights.certified(cell, digits) for cell in set(moments)}
            for place, cell in zip(pending, moments, strict=True):
                cells[place] = settled[cell]
        return cells

    @cached_property
    def _inverse_gram(self) -> Any:
        return self.J.inv()
