"""Ranks from limits, with ties and open questions reported as such."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flint import arb, fmpq

from nestsym.nested.solution import Score

Status = Literal["alone", "tied", "unresolved"]


@dataclass(frozen=True, slots=True)
class Rank:
    """A row's or a column's place: somewhere from `rank` to `last_rank`, where 1 is the highest.

    It is `alone` there, or provably `tied` with all that share the places, or `unresolved`.
    """

    name: str
    rank: int
    last_rank: int
    status: Status


class Entry(NamedTuple):
    """Scores compare within one `family`, where equal `tie` labels prove them equal."""

    position: int
    family: int
    tie: int
    score: Score


def ranking(tiers: Iterable[Sequence[Entry]], names: Sequence[str]) -> dict[int, Rank]:
    """Ranks by position, best first. Each tier is infinitely above the next."""
    ranks: dict[int, Rank] = {}
    for tier in tiers:
        families = defaultdict(list)
        for entry in tier:
            families[entry.family].append(entry)
        placed = []
        for family in families.values():
            rivals, rank = len(tier) - len(family), len(ranks) + 1
            for run in _runs(family):
                status = "unresolved" if rivals else _status(run)
                placed += [(rank, e.position, rank + len(run) - 1 + rivals, status) for e in run]
                rank += len(run)
        for rank, position, last_rank, status in sorted(placed):
            ranks[position] = Rank(names[position], rank, last_rank, status)
    return ranks


def _runs(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """The entries from the highest down, split wherever the order is certain."""
    if all(type(entry.score) is fmpq for entry in entries):
        spans = [(entry.score, entry.score, entry) for entry in entries]
    else:
        balls = [arb(entry.score) for entry in entries]
        if not all(ball.is_finite() for ball in balls):
            yield list(entries)
            return
        spans = [(ball.upper(), ball.lower(), e) for ball, e in zip(balls, entries, strict=True)]
    spans.sort(key=lambda span: span[0], reverse=True)
    run: list[Entry] = []
    floor = spans[0][1]
    for upper, lower, entry in spans:
        if upper < floor:
            yield run
            run = []
        run.append(entry)
        floor = min(floor, lower)
    yield run


def _status(run: Sequence[Entry]) -> Status:
    if len(run) == 1:
        return "alone"
    exact = [entry for entry in run if type(entry.score) is fmpq]
    if all(entry.score == exact[0].score for entry in exact):
        equal_ties = {entry.tie for entry in exact or run[:1]}
        if all(entry.tie in equal_ties for entry in run):
            return "tied"
    return "unresolved"
