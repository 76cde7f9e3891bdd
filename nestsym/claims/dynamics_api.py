"""What a file of claims about differential equations needs, besides `nestsym.claims.api`."""

from nestsym.claims.cross_checks import precision
from nestsym.claims.entries import Values
from nestsym.claims.points import point_of
from nestsym.kernel.language.calculus import DERIVATIVE, HAS_DERIVATIVE
from nestsym.kernel.language.logic import EXISTS
from nestsym.kernel.language.matrix_calculus import (
    ANTI_TIME_ORDERED,
    HAS_MATRIX_DERIVATIVE,
    MATRIX_CONTINUOUS,
    MATRIX_DERIVATIVE,
    MATRIX_INTEGRAL,
    MATRIX_SUM,
    TIME_ORDERED,
    HasMatrixDerivative,
    InfiniteMatrixSum,
    MatrixContinuous,
    MatrixDerivative,
    MatrixIntegral,
    Ordering,
    is_entire,
)
from nestsym.kernel.terms import INT, MATRIX, REAL, Arrow, Term, substitute, symbol
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.matrix_derivatives import (
    defined_nearby,
    matrix_continuity,
    matrix_slope,
    slope_between_constants,
)

__all__ = [
    "ANTI_TIME_ORDERED",
    "DERIVATIVE",
    "EXISTS",
    "HAS_DERIVATIVE",
    "HAS_MATRIX_DERIVATIVE",
    "MATRIX_CONTINUOUS",
    "MATRIX_DERIVATIVE",
    "MATRIX_INTEGRAL",
    "MATRIX_SUM",
    "TIME_ORDERED",
    "HasMatrixDerivative",
    "InfiniteMatrixSum",
    "MatrixContinuous",
    "MatrixDerivative",
    "MatrixIntegral",
    "Ordering",
    "at_point",
    "defined_nearby",
    "differentiate",
    "function_sequence",
    "is_entire",
    "matrix_continuity",
    "matrix_slope",
    "precision",
    "slope_between_constants",
]


def at_point(term: Term, values: Values) -> Term:
    """A term with the values of an example or a counterexample put for its symbols."""
    point = point_of(values)
    return point[term] if term in point else substitute(term, point)


def function_sequence(name: str, latex: str | None = None) -> Term:
    """A symbol for a sequence of matrices that vary: its arguments are the index and the time."""
    return symbol(name, Arrow((INT, REAL), MATRIX), latex)
