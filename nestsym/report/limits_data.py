"""Limits for other programs: JSON and CSV."""

import csv
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TextIO

from nestsym.nested.limits import Block, Limits, Number
from nestsym.nested.ranking import Rank
from nestsym.report.limits_words import decay_text, decimal_number_text, lines, number_text

CSV_HEADINGS = (
    *("side", "name", "rank", "last_rank", "status", "limit"),
    *("block", "growth", "power", "score", "exact_score", "certified"),
)


def as_json(limits: Limits) -> dict[str, Any]:
    document = {
        "metric": limits.metric,
        "shape": list(limits.shape),
        "dropped": limits.dropped,
        "blocks": [_block(block, limits.blocks[-1]) for block in limits.blocks],
        "determined": limits.is_determined,
        "rows": limits.rows,
        "columns": limits.columns,
        "fitness": _texts(limits.fitness),
        "complexity": _texts(limits.complexity),
        "row_ranking": list(map(_rank, limits.row_ranking)),
        "column_ranking": list(map(_rank, limits.column_ranking)),
        "notes": limits.notes,
    }
    if stairs := limits.staircase:
        document["staircase"] = {
            "degrees": list(stairs.D),
            "fitness_ratios": _texts(stairs.limit_ratios(limits.metric)),
            "complexity_ratios": _texts(stairs.complexity_limit_ratios(limits.metric)),
        }
    return document


def write_csv(limits: Limits, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(CSV_HEADINGS)
    for side in ("row", "column"):
        for line in lines(limits, side):
            rank, block = line.rank, line.block
            writer.writerow(
                [
                    side,
                    _inert(rank.name),
                    rank.rank,
                    rank.last_rank,
                    rank.status,
                    decimal_number_text(line.limit, limits.digits),
                    line.block_number,
                    block.growth,
                    block.power,
                    decimal_number_text(line.score, limits.digits),
                    number_text(line.score) if isinstance(line.score, Fraction) else None,
                    str(block.certified).lower(),
                ]
            )


def _block(block: Block, top: Block) -> dict[str, Any]:
    return {
        "growth": str(block.growth),
        "power": str(block.power),
        "rows": block.rows,
        "columns": block.columns,
        "fitness": _texts(block.fitness),
        "complexity": _texts(block.complexity),
        "certified": block.certified,
        "survives": block.survives,
        "log_powers": _texts(block.log_powers),
        "rate": decay_text(block, top),
    }


def _rank(rank: Rank) -> dict[str, Any]:
    return {
        "name": rank.name,
        "rank": rank.rank,
        "last_rank": rank.last_rank,
        "status": rank.status,
    }


def _texts(numbers: Sequence[Number]) -> list[str | None]:
    return list(map(number_text, numbers))


def _inert(name: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    return "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name
