"""Wu et al., Eqs. 1-3, on a full 0/1 matrix and in any kind of number.

The kind is that of `one`: `1.0`, `Fraction(1)`, `mpmath.mpf(1)`, `sympy.S.One`, `flint.arb(1)`.
Nothing here knows a closed form, so these iterates can check one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from numbers import Rational
from typing import Any, Literal, NamedTuple, TypeVar

from nestsym.errors import InputError

Order = Literal["simultaneous", "sweep"]
ORDERS = ("simultaneous", "sweep")
EXACT_ONE = Fraction(1)
_Iterate = TypeVar("_Iterate")


class Scores(NamedTuple):
    fitness: list[Any]
    complexity: list[Any]


def fcm_iterates(
    matrix: Any,
    one: Any = EXACT_ONE,
    *,
    order: Order = "simultaneous",
    normalised: bool = True,
    gamma: Any = 1,
    outer_power: bool = True,
    start: Sequence[Any] | None = None,
) -> Iterator[Scores]:
    """The FCM scores at n = 0, 1, 2, ..., from the fitness `start` (all ones by default).

    `order="simultaneous"` is Eq. 1, where Q starts at 1. `order="sweep"` is Eq. 13, where each Q,
    the first included, comes from the F of the same step; a sweep is two steps of Eq. 1.
    With `gamma`, Q = (Σ F^-γ)^(-1/γ), which tends to the MEM; without `outer_power`, 1/Σ F^-γ.

    >>> at_step(fcm_iterates([[1, 0], [1, 1]], order="sweep"), 1).fitness
    [Fraction(1, 2), Fraction(3, 2)]
    """
    check_variant(order, gamma)
    takes_root = outer_power and gamma != 1
    if isinstance(one, Rational) and not hasattr(one, "free_symbols"):
        one = Fraction(one) if isinstance(one, int) else one
        if takes_root or gamma != int(gamma):
            raise InputError(f"gamma = {gamma} makes irrational scores: use mpmath or floats")
        gamma = int(gamma)
    held, holders = _links(matrix)
    total = _summation(one)

    def complexity_from(fitness: list[Any]) -> list[Any]:
        inverse = [one / (score if gamma == 1 else score**gamma) for score in fitness]
        scores = [one / total([inverse[row] for row in rows]) for rows in holders]
        if takes_root:
            scores = [score ** (one / gamma) for score in scores]
        return _mean_one(scores, total) if normalised else scores

    def steps() -> Iterator[Scores]:
        fitness = _first_fitness(start, one, len(held))
        complexity = complexity_from(fitness) if order == "sweep" else [one] * len(holders)
        while True:
            yield Scores(fitness, complexity)
            previous, fitness = fitness, _fitness_from(complexity, held, total, normalised)
            complexity = complexity_from(fitness if order == "sweep" else previous)

    return steps()


def mem_iterates(
    matrix: Any,
    one: Any = EXACT_ONE,
    *,
    normalised: bool = True,
    minimum: Callable[[list[Any]], Any] = min,
    start: Sequence[Any] | None = None,
) -> Iterator[Scores]:
    """The MEM scores of Eq. 3 at n = 0, 1, 2, ...; as there, only F is normalised.

    `minimum` gets the fitness of a column's holders, in row order. Python's `min` cannot compare
    symbols and is unsound on balls: pass `lambda scores: sympy.Min(*scores)`, or the like.

    >>> at_step(mem_iterates([[1, 1, 0], [1, 1, 1]], 1, normalised=False), 2).fitness
    [4, 7]
    """
    if normalised and isinstance(one, int):
        one = Fraction(one)
    held, holders = _links(matrix)
    total = _summation(one)

    def steps() -> Iterator[Scores]:
        fitness = _first_fitness(start, one, len(held))
        while True:
            complexity = [minimum([fitness[row] for row in rows]) for rows in holders]
            yield Scores(fitness, complexity)
            fitness = _fitness_from(complexity, held, total, normalised)

    return steps()


def at_step(iterates: Iterable[_Iterate], step: int) -> _Iterate:
    """The scores at n = `step`."""
    if step < 0:
        raise InputError(f"the step must be 0 or more, not {step}")
    return next(islice(iterates, step, None))


def check_variant(order: str, gamma: Any) -> None:
    if order not in ORDERS:
        raise InputError(f"order must be 'simultaneous' or 'sweep', not {order!r}")
    if not hasattr(gamma, "free_symbols") and not gamma > 0:
        raise InputError(f"gamma must be positive, not {gamma}")


def _links(matrix: Any) -> tuple[list[list[int]], list[list[int]]]:
    """The columns that each row holds, and the rows that hold each column."""
    for conversion in ("toarray", "to_numpy", "tolist"):
        if hasattr(matrix, conversion):
            matrix = getattr(matrix, conversion)()
    if len(matrix) == 0 or any(len(row) != len(matrix[0]) for row in matrix):
        raise InputError("the matrix must have at least one row, and rows of one length")
    held = [[column for column, entry in enumerate(row) if entry] for row in matrix]
    holders: list[list[int]] = [[] for _ in matrix[0]]
    for row, columns in enumerate(held):
        for column in columns:
            if not matrix[row][column] > 0:
                raise InputError(f"row {row + 1}, column {column + 1} is negative or missing")
            holders[column].append(row)
    for side, lines in (("row", held), ("column", holders)):
        if [] in lines:
            raise InputError(f"{side} {lines.index([]) + 1} is empty, so it has no score: drop it")
    return held, holders


def _summation(one: Any) -> Callable[[list[Any]], Any]:
    # mpmath's own sum rounds once, and is several times faster than repeated addition.
    context = getattr(one, "context", None)
    return getattr(context, "fsum", lambda terms: sum(terms[1:], terms[0]))


def _first_fitness(start: Sequence[Any] | None, one: Any, rows: int) -> list[Any]:
    if start is None:
        return [one] * rows
    if len(start) != rows:
        raise InputError(f"start has {len(start)} scores, but the matrix has {rows} rows")
    return [one * score for score in start]


def _fitness_from(
    complexity: list[Any],
    held: list[list[int]],
    total: Callable[[list[Any]], Any],
    normalised: bool,
) -> list[Any]:
    fitness = [total([complexity[column] for column in columns]) for columns in held]
    return _mean_one(fitness, total) if normalised else fitness


def _mean_one(scores: list[Any], total: Callable[[list[Any]], Any]) -> list[Any]:
    """Eq. 2."""
    mean = total(scores) / len(scores)
    return [score / mean for score in scores]
