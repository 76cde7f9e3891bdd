"""Where FCM or MEM goes on a matrix: the answer, with names and final digits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from flint import ctx, fmpq

from nestsym.digits import bits_for, decimal_text
from nestsym.nested.links import Array, Links, check_link_count, grouped
from nestsym.nested.ranking import Entry, Rank, ranking
from nestsym.nested.solution import Part, Progress, Score, Solution
from nestsym.nested.staircase import Staircase
from nestsym.nested.staircase_parts import staircase_parts
from nestsym.rationals import as_fraction

# Exact; or a decimal whose every digit is right; or None where no digit is known.
Number = Fraction | Decimal | None
# Ranks are decided at this precision or more, however few digits are shown.
_LEAST_DIGITS = 15
_GUARD_BITS = 16


@dataclass(frozen=True)
class Network:
    """A matrix with names. An array stands for the staircase with those row degrees."""

    matrix: Links | Array
    rows: Sequence[str]
    columns: Sequence[str]
    empty_rows: Sequence[str] = ()
    empty_columns: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Block:
    """Rows and columns whose scores keep finite ratios; within it each kind has mean 1.

    Unnormalised, its scores grow as growth^n · n^power · (log n)^log_powers[0] ···. It is
    `certified` if each score is exact or rigorously enclosed to all the digits asked for.
    """

    growth: Fraction
    power: Fraction
    rows: list[str]
    columns: list[str]
    fitness: list[Number]
    complexity: list[Number]
    certified: bool
    survives: bool
    log_powers: tuple[Fraction, ...]


class Limits:
    """The limits of one metric on one matrix. `blocks` run from least to most fit.

    `fitness` and `complexity` are the overall limits with mean 1, in the order of `rows` and
    `columns`: 0 where a score vanishes, and None where the matrix does not determine it.
    `staircase` is the matrix as a `Staircase`, if it is perfectly nested.
    """

    def __init__(
        self, network: Network, metric: str, digits: int, exact: bool, progress: Progress
    ) -> None:
        self.metric, self.digits, self.notes = metric, digits, list(network.notes)
        self.rows, self.columns = list(network.rows), list(network.columns)
        self.shape = len(self.rows), len(self.columns)
        self.dropped = {"rows": list(network.empty_rows), "columns": list(network.empty_columns)}
        self._matrix = matrix = network.matrix
        bits = bits_for(max(digits, _LEAST_DIGITS)) + _GUARD_BITS
        self._precision = bits + 64
        with ctx.workprec(self._precision):
            self.staircase, solution = _solve(matrix, metric, bits, exact, progress)
            self._ties = solution.ties
            self.parts = sorted(solution.parts, key=_order)
            top = _tier(self.parts[-1])
            self.blocks = [self._block(part, _tier(part) == top) for part in self.parts]

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<Limits of {self.metric.upper()}: {rows} × {columns}, {len(self.blocks)} block(s)>"

    @cached_property
    def links(self) -> Links:
        matrix = self._matrix
        return matrix if isinstance(matrix, Links) else Links.of_degrees(matrix)

    @cached_property
    def is_determined(self) -> bool:
        """Whether the matrix determines the scale between the blocks that survive."""
        return len({part.family for part in self._survivors}) == 1

    @cached_property
    def fitness(self) -> list[Number]:
        return self._overall(_row_scores, len(self.rows))

    @cached_property
    def complexity(self) -> list[Number]:
        return self._overall(_column_scores, len(self.columns))

    @property
    def row_ranking(self) -> list[Rank]:
        """From the fittest row down, vanishing ones included."""
        return list(self.ranks[0].values())

    @property
    def column_ranking(self) -> list[Rank]:
        """From the most complex column down, vanishing ones included."""
        return list(self.ranks[1].values())

    @cached_property
    def ranks(self) -> tuple[dict[int, Rank], dict[int, Rank]]:
        """The two rankings, keyed by position in `rows` and in `columns`."""
        row_ties, column_ties = self._ties()
        return (
            self._ranking(_row_scores, row_ties.tolist(), self.rows),
            self._ranking(_column_scores, column_ties.tolist(), self.columns),
        )

    @cached_property
    def _survivors(self) -> list[Part]:
        return [part for part, block in zip(self.parts, self.blocks, strict=True) if block.survives]

    def _block(self, part: Part, survives: bool) -> Block:
        fitness, complexity = self._numbers(part.fitness), self._numbers(part.complexity)
        enough = bits_for(self.digits)
        certified = all(
            type(score) is fmpq or score.rel_accuracy_bits() >= enough
            for score in part.fitness + part.complexity
        )
        log_powers = list(part.log_powers)
        while log_powers and not log_powers[-1]:
            log_powers.pop()
        rows, columns = [self.rows[i] for i in part.rows], [self.columns[i] for i in part.columns]
        return Block(
            part.growth,
            part.power,
            rows,
            columns,
            fitness,
            complexity,
            certified,
            survives,
            tuple(log_powers),
        )

    def _numbers(self, scores: Sequence[Score]) -> list[Number]:
        # A group's members share one object, which may be a very long fraction.
        distinct = {id(score): score for score in scores}
        numbers = {key: _number(score, self.digits) for key, score in distinct.items()}
        return [numbers[id(score)] for score in scores]

    def _overall(self, scores_of: _Side, count: int) -> list[Number]:
        limits: list[Number] = [Fraction(0)] * count
        with ctx.workprec(self._precision):
            scores = dict(pair for part in self._survivors for pair in scores_of(part))
            factor = count / sum(scores.values())
            numbers = self._numbers([score * factor for score in scores.values()])
        for position, number in zip(scores, numbers, strict=True):
            limits[position] = number if self.is_determined else None
        return limits

    def _ranking(self, scores_of: _Side, ties: list[int], names: list[str]) -> dict[int, Rank]:
        tiers = (
            [Entry(i, part.family, ties[i], score) for part in tier for i, score in scores_of(part)]
            for _, tier in groupby(reversed(self.parts), key=_tier)
        )
        with ctx.workprec(self._precision):
            return ranking(tiers, names)


_Side = Callable[[Part], Iterator[tuple[int, Score]]]


def _row_scores(part: Part) -> Iterator[tuple[int, Score]]:
    return zip(part.rows, [f * part.fitness_scale for f in part.fitness], strict=True)


def _column_scores(part: Part) -> Iterator[tuple[int, Score]]:
    return zip(part.columns, [q * part.complexity_scale for q in part.complexity], strict=True)


def _solve(
    matrix: Links | Array, metric: str, bits: int, exact: bool, progress: Progress
) -> tuple[Staircase | None, Solution]:
    nested: tuple[Staircase, Array, Array] | None
    if not isinstance(matrix, Links):
        nested = grouped(matrix, np.arange(matrix.max()))
    elif (nested := matrix.as_staircase()) is None:
        check_link_count(len(matrix.row))
        # These load SciPy, which a staircase does not need.
        if metric == "fcm":
            from nestsym.nested.fcm import solve_fcm

            return None, solve_fcm(matrix, bits, exact, progress)
        from nestsym.nested.mem import solve_mem

        return None, solve_mem(matrix, bits, progress)
    return nested[0], Solution(staircase_parts(*nested, metric, exact), lambda: nested[1:])


def _tier(part: Part) -> tuple[Fraction, ...]:
    return part.growth, part.power, *part.log_powers


def _order(part: Part) -> tuple[Any, ...]:
    scale = part.fitness_scale
    return _tier(part), part.family, scale if type(scale) is fmpq else scale.mid(), part.rows[0]


def _number(score: Score, digits: int) -> Number:
    if type(score) is fmpq:
        return as_fraction(score)
    return Decimal(decimal_text(score, digits)) if score.rel_accuracy_bits() >= 8 else None
