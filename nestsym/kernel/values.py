"""What terms evaluate to: exact rationals, Arb balls, and matrices of either."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import arb, fmpq

from nestsym.kernel.terms import KernelError

Number: TypeAlias = fmpq | arb

# A rational larger than this continues as a ball, so that 9^9^9 takes no time.
EXACT_BITS = 1 << 18
_MOST_ENTRIES = 10**6


class Unknown(KernelError):
    """Evaluation cannot tell: the balls overlap, or the term is beyond computing."""


class Undefined(Unknown):
    """An operator was applied outside its domain."""


def settled(value: Any) -> Any:
    """A finite result, as a rational if it is known exactly and is of a workable size."""
    if isinstance(value, fmpq):
        return value if value.height_bits() <= EXACT_BITS else arb(value)
    if isinstance(value, arb):
        if not value.is_finite():
            raise Unknown("a value has no finite enclosure")
        if value.is_exact() and abs(value.man_exp()[1]) <= EXACT_BITS:
            return value.fmpq()
    return value


def sign(value: Number) -> int:
    """-1, 0 or 1. A comparison of balls is true only if it is certain."""
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Unknown("a ball holds zero")


def whole(value: Number) -> int:
    if not isinstance(value, fmpq) or value.q != 1:
        raise Unknown("a value is not known to be an integer")
    return int(value.p)


@dataclass(frozen=True, eq=False)
class Grid:
    """A matrix of numbers or of terms, row by row. It may have no rows or no columns."""

    rows: int
    cols: int
    entries: tuple[Any, ...]

    @staticmethod
    def tabulate(rows: int, cols: int, entry: Callable[[int, int], Any]) -> "Grid":
        rows, cols = max(rows, 0), max(cols, 0)
        if max(rows, rows * cols) > _MOST_ENTRIES:
            raise Unknown("a matrix is too large to write out")
        return Grid(rows, cols, tuple(entry(i, j) for i in range(rows) for j in range(cols)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    def at(self, row: int, column: int) -> Any:
        return self.entries[row * self.cols + column]
