"""What the reports on limits share: numbers, rates and ranked lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from itertools import zip_longest

from nestsym.digits import exact_text
from nestsym.nested.limits import Block, Limits, Number
from nestsym.nested.ranking import Rank


@dataclass(frozen=True, slots=True)
class Line:
    """A row or a column: `score` is within its block, `limit` overall."""

    rank: Rank
    block_number: int
    block: Block
    score: Number
    limit: Number


def lines(limits: Limits, side: str) -> Iterator[Line]:
    """The rows or the columns, from the top rank down."""
    is_row = side == "row"
    found = {}
    for number, (part, block) in enumerate(zip(limits.parts, limits.blocks, strict=True), 1):
        scores = (part.rows, block.fitness) if is_row else (part.columns, block.complexity)
        for position, score in zip(*scores, strict=True):
            found[position] = number, block, score
    overall = limits.fitness if is_row else limits.complexity
    for position, rank in limits.ranks[0 if is_row else 1].items():
        yield Line(rank, *found[position], overall[position])


def number_text(number: Number) -> str | None:
    if number is None:
        return None
    return exact_text(number) if isinstance(number, Fraction) else f"{number:g}"


def decimal_number_text(number: Number, digits: int) -> str | None:
    if isinstance(number, Fraction):
        number = Context(prec=digits).divide(Decimal(number.numerator), number.denominator)
    return number_text(number)


def short_number_text(number: Number, digits: int) -> str | None:
    """A fraction while it is no harder to read than its digits."""
    if isinstance(number, Fraction) and max(number.numerator, number.denominator) < 10**8:
        return exact_text(number)
    return decimal_number_text(number, digits)


def places_text(rank: Rank) -> str:
    if rank.status == "unresolved":
        return f"{rank.rank}-{rank.last_rank}?"
    return f"{rank.rank}=" if rank.status == "tied" else str(rank.rank)


def decay(block: Block, top: Block) -> tuple[Fraction, list[Fraction]]:
    """A block's normalised scores go as ratio^n times these powers of n, log n, log log n, ..."""
    pairs = zip_longest(block.log_powers, top.log_powers, fillvalue=Fraction(0))
    return block.growth / top.growth, [block.power - top.power, *(own - its for own, its in pairs)]


def decay_text(block: Block, top: Block) -> str:
    ratio, powers = decay(block, top)
    factors = [f"({ratio})^n"] if ratio != 1 else []
    for depth, power in enumerate(powers):
        if power:
            base = f"({'log ' * depth}n)" if depth else "n"
            exponent = f"^{power}" if power.denominator == 1 else f"^({power})"
            factors.append(base + ("" if power == 1 else exponent))
    return " ".join(factors) or "1"
