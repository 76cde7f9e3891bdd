"""Real matrices of any shape, and their algebra. Entries are numbered from 1.

Where shapes do not match, a result still has the shape that its operator states.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

from flint import fmpq

from nestsym.kernel.language.logic import And, Eq, ForAll, between, defined
from nestsym.kernel.language.numbers import Max, is_natural_literal
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    MATRIX,
    REAL,
    AnySort,
    Arrow,
    KernelError,
    Operator,
    Term,
    TermLike,
    as_term,
    fits,
    fresh,
    operator,
    signature,
)
from nestsym.kernel.values import Grid, Undefined, Unknown, whole

_UNARY = signature((MATRIX, MATRIX))
_BINARY = signature((MATRIX, MATRIX, MATRIX))
_LARGEST_POWER = 1000

rows = operator("rows", signature((MATRIX, INT)), compute=lambda a: fmpq(a.rows))
cols = operator("cols", signature((MATRIX, INT)), compute=lambda a: fmpq(a.cols))


def shape_of(matrix: Term, *_: Term) -> tuple[Term, Term]:
    return rows(matrix), cols(matrix)


def has_shape(matrix: Term, height: TermLike, width: TermLike) -> Term:
    return And(Eq(rows(matrix), height), Eq(cols(matrix), width))


def same_shape(left: Term, right: Term) -> Term:
    return has_shape(left, *shape_of(right))


def is_square(matrix: Term) -> Term:
    return Eq(rows(matrix), cols(matrix))


def require(condition: bool) -> None:
    if not condition:
        raise Undefined("the shapes of matrices do not match")


def _total(values: Iterable[Any]) -> Any:
    first, *rest = list(values) or [fmpq(0)]
    return sum(rest, first)


def _entrywise(combine: Callable[[Any, Any], Any]) -> Callable[[Grid, Grid], Grid]:
    def compute(a: Grid, b: Grid) -> Grid:
        require(a.shape == b.shape)
        return Grid(a.rows, a.cols, tuple(map(combine, a.entries, b.entries)))

    return compute


def _product(a: Grid, b: Grid) -> Grid:
    require(a.cols == b.rows)
    return Grid.tabulate(
        a.rows, b.cols, lambda i, j: _total(a.at(i, k) * b.at(k, j) for k in range(a.cols))
    )


def _identity(size: int) -> Grid:
    return Grid.tabulate(size, size, lambda i, j: fmpq(i == j))


def _power(a: Grid, exponent: fmpq) -> Grid:
    require(a.rows == a.cols and whole(exponent) >= 0)
    if whole(exponent) > _LARGEST_POWER:
        raise Unknown("the exponent is too large")
    return reduce(_product, [a] * whole(exponent)) if exponent else _identity(a.rows)


def _kronecker(a: Grid, b: Grid) -> Grid:
    def entry(i: int, j: int) -> Any:
        return a.at(i // b.rows, j // b.cols) * b.at(i % b.rows, j % b.cols)

    return Grid.tabulate(a.rows * b.rows, a.cols * b.cols, entry)


def _trace(a: Grid) -> Any:
    require(a.rows == a.cols)
    return _total(a.at(i, i) for i in range(a.rows))


def _entry(a: Grid, row: fmpq, column: fmpq) -> Any:
    require(1 <= whole(row) <= a.rows and 1 <= whole(column) <= a.cols)
    return a.at(whole(row) - 1, whole(column) - 1)


def _table(entry: Callable[[fmpq, fmpq], Any], height: fmpq, width: fmpq) -> Grid:
    return Grid.tabulate(whole(height), whole(width), lambda i, j: entry(fmpq(i + 1), fmpq(j + 1)))


def _table_domain(entry: Term, height: Term, width: Term) -> Term:
    i = fresh(entry.args[0], entry, height, width)
    j = fresh(entry.args[1], entry, height, width, i)
    in_row = ForAll(j, defined(entry(i, j)), where=between(1, j, width))
    return And(height >= 0, width >= 0, ForAll(i, in_row, where=between(1, i, height)))


def _matrix_sum(term_at: Callable[[fmpq], Grid], low: fmpq, high: fmpq) -> Grid:
    if low > high:
        raise Undefined("an empty sum of matrices has no shape")
    terms = (term_at(fmpq(index)) for index in range(whole(low), whole(high) + 1))
    return reduce(_entrywise(lambda a, b: a + b), terms)


def _matrix_sum_domain(term_at: Term, low: Term, high: Term) -> Term:
    index = fresh(term_at.args[0], term_at, low, high)
    fitting = And(defined(term_at(index)), same_shape(term_at(index), term_at(low)))
    return And(low <= high, ForAll(index, fitting, where=between(low, index, high)))


def _literal_sort(args: Sequence[Term]) -> AnySort | None:
    height, width, *entries = args
    sized = is_natural_literal(height) and is_natural_literal(width)
    complete = sized and len(entries) == height.value * width.value
    return MATRIX if complete and all(fits(entry.sort, REAL) for entry in entries) else None


def _like_both(name: str, combine: Callable[[Any, Any], Any]) -> Operator:
    return operator(name, _BINARY, compute=_entrywise(combine), domain=same_shape, shape=shape_of)


MATRIX_ADD = _like_both("matrix_add", lambda a, b: a + b)
MATRIX_SUB = _like_both("matrix_sub", lambda a, b: a - b)
MATRIX_NEG = operator(
    "matrix_neg",
    _UNARY,
    compute=lambda a: Grid(a.rows, a.cols, tuple(-x for x in a.entries)),
    shape=shape_of,
)
SCALE = operator(
    "matrix_mul",
    signature((REAL, MATRIX, MATRIX)),
    compute=lambda c, a: Grid(a.rows, a.cols, tuple(c * x for x in a.entries)),
    shape=lambda _, a: shape_of(a),
)
MATMUL = operator(
    "matmul",
    _BINARY,
    compute=_product,
    domain=lambda a, b: Eq(cols(a), rows(b)),
    shape=lambda a, b: (rows(a), cols(b)),
)
MATRIX_POW = operator(
    "matrix_pow",
    signature((MATRIX, INT, MATRIX)),
    compute=_power,
    domain=lambda a, k: And(is_square(a), k >= 0),
    shape=shape_of,
)
TRANSPOSE = operator(
    "transpose",
    _UNARY,
    compute=lambda a: Grid.tabulate(a.cols, a.rows, lambda i, j: a.at(j, i)),
    shape=lambda a: (cols(a), rows(a)),
)
kron = operator(
    "kron",
    _BINARY,
    compute=_kronecker,
    shape=lambda a, b: (rows(a) * rows(b), cols(a) * cols(b)),
)
Identity = operator(
    "identity",
    signature((INT, MATRIX)),
    compute=lambda n: _identity(whole(n)),
    domain=lambda n: n >= 0,
    shape=lambda n: (Max(n, 0), Max(n, 0)),
)
Zero = operator(
    "zero",
    signature((INT, INT, MATRIX)),
    compute=lambda height, width: _table(lambda *_: fmpq(0), height, width),
    domain=lambda height, width: And(height >= 0, width >= 0),
    shape=lambda height, width: (Max(height, 0), Max(width, 0)),
)
TABLE = operator(
    "table",
    signature((Arrow((INT, INT), REAL), INT, INT, MATRIX)),
    compute=_table,
    domain=_table_domain,
    shape=lambda _, height, width: (Max(height, 0), Max(width, 0)),
)
LITERAL = operator(
    "matrix",
    _literal_sort,
    compute=lambda height, width, *entries: Grid(whole(height), whole(width), entries),
    shape=lambda height, width, *_: (height, width),
)
ENTRY = operator(
    "entry",
    signature((MATRIX, INT, INT, REAL)),
    compute=_entry,
    domain=lambda a, i, j: And(between(1, i, rows(a)), between(1, j, cols(a))),
)
FINITE_MATRIX_SUM = operator(
    "matrix_sum",
    signature((Arrow((INT,), MATRIX), INT, INT, MATRIX)),
    compute=_matrix_sum,
    domain=_matrix_sum_domain,
    shape=lambda term_at, low, _: shape_of(term_at(low)),
)
trace = operator("trace", signature((MATRIX, REAL)), compute=_trace, domain=is_square)

# These only add and multiply entries, so they compute on terms as they do on numbers.
BY_ENTRIES = frozenset(
    {MATRIX_ADD, MATRIX_SUB, MATRIX_NEG, SCALE, MATMUL, MATRIX_POW, TRANSPOSE, kron}
    | {Identity, Zero, TABLE, ENTRY, trace}
)


def Matrix(entries: Sequence[Sequence[TermLike]]) -> Term:
    """A matrix written out, row by row."""
    if len({len(row) for row in entries}) != 1:
        raise KernelError("the rows of a matrix must be equally long")
    return LITERAL(len(entries), len(entries[0]), *(x for row in entries for x in row))


def MatrixSum(body: Term, limits: tuple[Term, TermLike, TermLike]) -> Term:
    index, low, high = limits
    return FINITE_MATRIX_SUM(LAMBDA(index, body), low, high)


def Table(entry: TermLike, down: tuple[Term, TermLike], across: tuple[Term, TermLike]) -> Term:
    """`Table(entry, (i, height), (j, width))` is the matrix with that entry at (i, j)."""
    return TABLE(LAMBDA(down[0], across[0], as_term(entry)), down[1], across[1])
