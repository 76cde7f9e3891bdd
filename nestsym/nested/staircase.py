"""Perfectly nested matrices, and the limits that Wu et al. prove for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain, groupby, pairwise, repeat
from operator import sub
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from nestsym.errors import InputError
from nestsym.nested import formulas, staircase_steps
from nestsym.nested.hull import lower_hull
from nestsym.nested.metrics import checked_metric
from nestsym.nested.staircase_input import checked_numbers, checked_steps, has_formulas
from nestsym.rationals import as_fraction

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_CELLS = 10**9
_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True, slots=True)
class Step:
    """A block of a staircase: groups whose unnormalised scores grow as growth^n · n^power."""

    groups: range
    rows: range
    growth: Any
    power: Fraction


class Staircase:
    """A perfectly nested matrix, with its rows in order of increasing degree.

    `D` and `Delta` are the degrees and gaps of the rows. Rows of one degree form a group: `d` and
    `delta` are the groups' degrees and gaps, `epsilon` their sizes and `e` the running total of
    those (Section III.1). Gaps may be integers, rationals, floats or SymPy expressions.

    >>> Staircase.from_degrees([3, 5, 6]).limit_ratios("fcm")
    (Fraction(1, 3), Fraction(1, 2))
    """

    def __init__(self, delta: Iterable[Any], epsilon: Iterable[int]) -> None:
        self.delta = tuple(checked_numbers(delta, "group gap", may_be_zero=False))
        self.epsilon = tuple(checked_numbers(epsilon, "group size", may_be_zero=False))
        if len(self.delta) != len(self.epsilon):
            raise InputError(f"{len(self.delta)} group gaps, but {len(self.epsilon)} group sizes")
        if not all(type(size) is int for size in self.epsilon):
            raise InputError("group sizes must be whole numbers")
        self.d = tuple(accumulate(self.delta))
        self.e = tuple(accumulate(self.epsilon))
        self.is_symbolic = has_formulas(self.delta)

    @classmethod
    def from_degrees(cls, degrees: Iterable[Any]) -> Staircase:
        """Numbers may come in any order; symbolic degrees are taken to increase."""
        D = checked_numbers(degrees, "degree", may_be_zero=False)
        if not has_formulas(D):
            D.sort()
        return cls.from_gaps(map(sub, D, chain([0], D)))

    @classmethod
    def from_gaps(cls, gaps: Iterable[Any]) -> Staircase:
        """From Δ_1 > 0 and Δ_i = D_i − D_{i−1} ≥ 0."""
        Delta = checked_numbers(gaps, "gap", may_be_zero=True)
        if Delta[0] == 0:
            raise InputError("gap 1 must be positive, or the first row is empty")
        starts = [row for row, gap in enumerate(Delta) if gap != 0]
        return cls([Delta[row] for row in starts], map(sub, [*starts[1:], len(Delta)], starts))

    def __repr__(self) -> str:
        return f"Staircase(delta={self.delta}, epsilon={self.epsilon})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Staircase) and (self.d, self.e) == (other.d, other.e)

    def __hash__(self) -> int:
        return hash((self.d, self.e))

    @cached_property
    def D(self) -> tuple[Any, ...]:
        return tuple(spread(self.d, self.epsilon))

    @cached_property
    def Delta(self) -> tuple[Any, ...]:
        return tuple(map(sub, self.D, chain([0], self.D)))

    @property
    def shape(self) -> tuple[int, Any]:
        return self.e[-1], self.d[-1]

    def matrix(self) -> NDArray[Any]:
        """The 0/1 matrix: the least fit row first, and the most ubiquitous column first."""
        import numpy as np

        self.require_whole_gaps("a matrix")
        rows, columns = self.shape
        if rows * columns > MOST_CELLS:
            raise InputError(f"a {rows} × {columns} matrix has more than {MOST_CELLS:,} cells")
        return (np.arange(columns) < np.array(self.D)[:, None]).astype(int)

    def limit_ratios(self, metric: str = "fcm") -> tuple[Any, ...]:
        """lim F_i/F_{i+1}, row by row (Eqs. 11 and 39), in linear time.

        Symbolic gaps give Eq. 11 with its `Max`, and for FCM a `Piecewise` with one case for each
        block that the two rows can share.
        """
        return _between_members(self.group_fitness_ratios(metric), self.epsilon)

    def complexity_limit_ratios(self, metric: str = "fcm") -> tuple[Any, ...]:
        """lim Q_α/Q_{α+1}, column by column (Eq. 40)."""
        self.require_whole_gaps("ratios column by column")
        return _between_members(self.group_complexity_ratios(metric), self.delta)

    def group_fitness_ratios(self, metric: str = "fcm") -> tuple[Any, ...]:
        """lim f_i/f_{i+1}, group by group (Eqs. 11 and 31)."""
        if checked_metric(metric) == "fcm":
            return self._fcm_ratios(_fitness_ratio)
        greatest: Callable[[Any, Any], Any] = max
        if self.is_symbolic:
            from sympy import Max

            greatest = Max
        gaps = self._for_division(self.delta)
        ratios = map(formulas.mem_limit_ratio, gaps, accumulate(gaps, greatest))
        return tuple(map(_plain, ratios))[1:]

    def group_complexity_ratios(self, metric: str = "fcm") -> tuple[Any, ...]:
        """lim q_i/q_{i+1}, group by group (Eq. 32). Under MEM, q_i is f_i."""
        if checked_metric(metric) == "fcm":
            return self._fcm_ratios(_complexity_ratio)
        return self.group_fitness_ratios(metric)

    def survival_condition(self, metric: str = "fcm") -> Any:
        """Whether no score tends to 0 (Eq. 28; for MEM, Δ_i < Δ_1): a bool or a SymPy condition."""
        if not self.is_symbolic:
            return len(self.blocks(metric)) == 1
        from nestsym.nested import staircase_symbols

        if checked_metric(metric) == "fcm":
            return staircase_symbols.is_block(*self._corners, 0, len(self.d))
        return staircase_symbols.first_is_greatest(self.delta)

    def blocks(self, metric: str = "fcm") -> tuple[Step, ...]:
        """The blocks, from least to most fit, in linear time."""
        if self.is_symbolic:
            raise InputError("the blocks depend on the symbols' values; limit_ratios has the cases")
        e, d = self._corners
        if checked_metric(metric) == "fcm":
            pieces = list(pairwise(self._hull))
            growths = [_divisible(d[k] - d[j]) / (e[k] - e[j]) for j, k in pieces]
            powers = _centred_powers(growths, [e[k] - e[j] for j, k in pieces])
        else:
            greatest = list(accumulate(self.delta, max))
            starts = [i for i, gap in enumerate(self.delta) if gap == greatest[i]]
            pieces = list(pairwise([*starts, len(greatest)]))
            growths = [_divisible(greatest[i]) for i in starts]
            powers = (Fraction(k) for _, run in groupby(growths) for k, _ in enumerate(run))
        return tuple(
            Step(range(j, k), range(e[j], e[k]), _plain(growth), power)
            for (j, k), growth, power in zip(pieces, growths, powers, strict=True)
        )

    def limit_scores(self, metric: str = "fcm") -> tuple[Any, ...]:
        """The limit of the fitness, with mean 1. Exact scores take quadratic room in all."""
        ratios = self._for_division(self.group_fitness_ratios(metric))
        scores = scores_from_ratios(ratios, self.epsilon, self._for_division([_ONE])[0])
        return tuple(spread(map(_plain, scores), self.epsilon))

    def iterate(
        self, metric: str, steps: Any, number: Callable[[Any], Any] | None = None
    ) -> tuple[Any, ...]:
        """Unnormalised fitness, row by row, after `steps` of Eq. 4 or Eq. 13 from F = 1.

        It is exact, unless `number` (such as `float`, `mpmath.mpf` or `flint.arb`) converts the
        gaps. For MEM on numeric gaps, `steps` may be huge, or a SymPy symbol.
        """
        metric = checked_metric(metric)
        gaps = self.delta if number is None else tuple(map(number, self.delta))
        if metric == "mem" and getattr(steps, "free_symbols", None) and not self.is_symbolic:
            from nestsym.nested import staircase_symbols

            fitness = staircase_symbols.mem_closed_form(gaps, steps)
        elif metric == "mem":
            fitness = staircase_steps.mem_fitness(gaps, checked_steps(steps))
        else:
            delta = self._for_division(gaps)
            fitness = staircase_steps.fcm_fitness(delta, self.epsilon, checked_steps(steps))
        return tuple(spread(map(_plain, fitness), self.epsilon))

    def iterate_ratios(
        self, steps: int, number: Callable[[Any], Any] | None = None
    ) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """The FCM group ratios x and y after `steps` of Eqs. 17–20, from Eqs. 21–22."""
        delta, epsilon = (
            self._for_division(values) if number is None else list(map(number, values))
            for values in (self.delta, self.epsilon)
        )
        x, y = staircase_steps.fcm_ratios(delta, epsilon, checked_steps(steps))
        return tuple(map(_plain, x)), tuple(map(_plain, y))

    @property
    def _corners(self) -> tuple[tuple[int, ...], tuple[Any, ...]]:
        return (0, *self.e), (0, *self.d)

    @cached_property
    def _hull(self) -> list[int]:
        return lower_hull(*self._corners)

    def _fcm_ratios(self, ratio: Callable[..., Any]) -> tuple[Any, ...]:
        e, d = self._corners
        if self.is_symbolic:
            from nestsym.nested import staircase_symbols

            return staircase_symbols.ratios_by_case(e, d, ratio)
        ratios: list[Any] = []
        for j, k in pairwise(self._hull):
            ratios.extend(_plain(ratio(e, d, j, i, k, _divisible)) for i in range(j + 1, k))
            ratios.append(_ZERO)
        return tuple(ratios[:-1])

    def _for_division(self, values: Iterable[Any]) -> list[Any]:
        if self.is_symbolic:
            from sympy import S

            return [S.One * value for value in values]
        return list(map(_divisible, values))

    def require_whole_gaps(self, purpose: str) -> None:
        if not all(type(gap) is int for gap in self.delta):
            raise InputError(f"gaps must be whole numbers to give {purpose}")


def spread(values: Iterable[Any], counts: Iterable[int]) -> Iterator[Any]:
    """Each group's value, once for each of its members."""
    return chain.from_iterable(map(repeat, values, counts))


def scores_from_ratios(ratios: Sequence[Any], counts: Sequence[int], one: Any) -> list[Any]:
    """The groups' scores with mean 1, from the ratio of each to the next."""
    scores = list(accumulate(reversed(ratios), lambda score, ratio: score * ratio, initial=one))
    scores.reverse()
    mean = sum(score * count for score, count in zip(scores, counts, strict=True)) / sum(counts)
    return [score / mean for score in scores]


def _fitness_ratio(e: Any, d: Any, j: int, i: int, k: int, number: Any) -> Any:
    """Eq. 31 at corner i of the block between corners j and k."""
    return formulas.fitness_limit_ratio(
        d[i] - d[j], d[i + 1] - d[j], e[i] - e[j], number(d[k] - d[j]), e[k] - e[j]
    )


def _complexity_ratio(e: Any, d: Any, j: int, i: int, k: int, number: Any) -> Any:
    """Eq. 32 at corner i of the block between corners j and k."""
    return formulas.complexity_limit_ratio(
        d[i] - d[j], e[i] - e[j], e[i - 1] - e[j], number(d[k] - d[j]), e[k] - e[j]
    )


def _centred_powers(growths: Sequence[Any], sizes: Sequence[int]) -> Iterator[Fraction]:
    """Along one straight piece of the hull the powers rise by 1, and their mean by row is 0."""
    for _, run in groupby(zip(growths, sizes, strict=True), key=lambda block: block[0]):
        rows = [size for _, size in run]
        total, moment = sum(rows), sum(k * size for k, size in enumerate(rows))
        yield from (Fraction(k * total - moment, total) for k in range(len(rows)))


def _between_members(group_ratios: Sequence[Any], sizes: Sequence[int]) -> tuple[Any, ...]:
    ratios = [_ONE] * (sum(sizes) - 1)
    for end, ratio in zip(accumulate(sizes), group_ratios, strict=False):
        ratios[end - 1] = ratio
    return tuple(ratios)


def _divisible(value: Any) -> Any:
    return mpq(value) if type(value) in (int, Fraction) else value


def _plain(value: Any) -> Any:
    return as_fraction(value) if type(value) is mpq else value
