"""`nestsym.Model`: the library's model, which here also reads formulas as text, and files."""

import os
from typing import TYPE_CHECKING, Any, Self

from nestsym.digits import SHOWN_DIGITS, checked_digits
from nestsym.errors import InputError
from nestsym.lowrank import building, model

if TYPE_CHECKING:
    from nestsym.reading.tables import Table, TableOptions


class Model(model.Model):
    __doc__ = model.Model.__doc__

    @classmethod
    def _read(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        from nestsym.notation.symbolic import to_sympy
        from nestsym.reading.statements import read_expression

        return to_sympy(read_expression(value))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], options: "TableOptions | None" = None) -> Self:
        """From a symmetric matrix or an edge list. Decimals and `p/q` are exact."""
        from nestsym.reading.tables import TableOptions, read_table

        return cls.from_table(read_table(path, options or TableOptions(), square=True))

    @classmethod
    def from_table(cls, table: "Table", *, floats: bool = False) -> Self:
        height, width = table.shape
        if height != width:
            cell = table.cell_name(*((width, 0) if height > width else (0, height)))
            raise InputError(
                f"the matrix is not square: it has {height} rows and {width} columns, so the"
                f" entry in {cell} has no mirror entry"
            )
        places = (table.row_index, table.column_index, height)
        if table.scale > 1 and not floats:
            # Whole numbers reduce much faster. A fault is reported in the table's own values.
            whole = building.matrix_of_cells(table.scaled, *places)
            if not (whole != whole.T).sum():
                return cls._of(building.of_scaled_matrix(whole, table.scale))
        matrix = building.matrix_of_cells(table.values, *places, floats)
        return cls._of(building.of_matrix(matrix, cell_name=table.cell_name))

    def latex(self, digits: int | None = None) -> str:
        """Class, spectrum, Ψ and communicability as an `align*`, in closed form or to `digits`."""
        from nestsym.report.model_latex import as_latex
        from nestsym.report.model_summary import summary

        shown = checked_digits(SHOWN_DIGITS if digits is None else digits)
        closed = digits is None
        return as_latex(
            summary(self.reduction, shown, everything=False, closed_forms=closed, abbreviated=True)
        )
