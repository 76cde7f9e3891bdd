"""What a file of claims about matrices needs, besides `nestsym.claims.api`."""

from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.matrices import (
    Identity,
    Matrix,
    MatrixSum,
    Table,
    Zero,
    cols,
    has_shape,
    is_square,
    kron,
    rows,
    same_shape,
    trace,
)
from nestsym.kernel.language.matrix_series import (
    MATRIX_POLYNOMIAL,
    MATRIX_TENDS_TO,
    POWER_SERIES,
    MatrixTendsTo,
    PowerSeries,
    converges,
    expm,
)
from nestsym.kernel.language.numbers import IsInteger
from nestsym.kernel.language.spectra import (
    Diagonal,
    det,
    eigenvalue,
    inverse,
    is_invertible,
    is_orthogonal,
    is_symmetric,
    multiplicity,
    rank,
    signature,
)
from nestsym.kernel.terms import INT, MATRIX, Arrow, KernelError, Term, symbol
from nestsym.provers.kronecker_lemmas import (
    block,
    eigenvalues_multiply,
    entry_by_blocks,
    joins_from_blocks,
    mixed_product,
    pair,
    place,
    product_of_congruences,
    splits_into_blocks,
)
from nestsym.provers.linear_sums import (
    linear_sum,
    sum_bounds_its_terms,
    sum_by_blocks,
    sum_of_two,
    sum_single,
)
from nestsym.provers.matrix_lemmas import (
    Column,
    condition_of,
    dot_product,
    entries_of,
    entry_column_times_row,
    entry_of_one_summand,
    entry_outer,
    entrywise,
    exhibit_both,
    independent_columns_keep_rank,
    inverse_symmetric,
    inverse_unique,
    obtain_both,
)
from nestsym.provers.series_lemmas import (
    limit_of_sandwich,
    partial_sums,
    polynomial_pushed_through,
    series_pushed_through,
    series_sums_to,
    shifted,
)
from nestsym.provers.spectral_lemmas import (
    congruence_keeps_class,
    exponential_keeps_signs,
    indicator,
    signature_bounds,
    some_eigenvalue_is_positive,
    spectrum_counts,
    spectrum_from_projector,
)


def matrix_map(name: str, latex: str | None = None) -> Term:
    """A matrix that depends on an integer and on a matrix, to be defined by a recurrence."""
    return symbol(name, Arrow((INT, MATRIX), MATRIX), latex)


def definition(term: Term) -> Definition:
    """The definition of a defined term, such as A."""
    if not isinstance(term.op, Definition):
        raise KernelError(f"{term!r} has no definition")
    return term.op


def body(term: Term) -> Term:
    """What a defined term stands for."""
    return definition(term).expand(*term.args)


__all__ = [
    "MATRIX_POLYNOMIAL",
    "MATRIX_TENDS_TO",
    "POWER_SERIES",
    "Column",
    "Definition",
    "Diagonal",
    "Identity",
    "IsInteger",
    "Matrix",
    "MatrixSum",
    "MatrixTendsTo",
    "PowerSeries",
    "Table",
    "Zero",
    "block",
    "body",
    "cols",
    "condition_of",
    "congruence_keeps_class",
    "converges",
    "definition",
    "det",
    "dot_product",
    "eigenvalue",
    "eigenvalues_multiply",
    "entries_of",
    "entry_by_blocks",
    "entry_column_times_row",
    "entry_of_one_summand",
    "entry_outer",
    "entrywise",
    "exhibit_both",
    "expm",
    "exponential_keeps_signs",
    "has_shape",
    "independent_columns_keep_rank",
    "indicator",
    "inverse",
    "inverse_symmetric",
    "inverse_unique",
    "is_invertible",
    "is_orthogonal",
    "is_square",
    "is_symmetric",
    "joins_from_blocks",
    "kron",
    "limit_of_sandwich",
    "linear_sum",
    "matrix_map",
    "mixed_product",
    "multiplicity",
    "obtain_both",
    "pair",
    "partial_sums",
    "place",
    "polynomial_pushed_through",
    "product_of_congruences",
    "rank",
    "rows",
    "same_shape",
    "series_pushed_through",
    "series_sums_to",
    "shifted",
    "signature",
    "signature_bounds",
    "some_eigenvalue_is_positive",
    "spectrum_counts",
    "spectrum_from_projector",
    "splits_into_blocks",
    "sum_bounds_its_terms",
    "sum_by_blocks",
    "sum_of_two",
    "sum_single",
    "trace",
]
