"""Limits as LaTeX tables that need no package."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from nestsym.nested.limits import Limits, Number
from nestsym.notation.escaping import latex_text
from nestsym.report.limits_words import lines, places_text, short_number_text

# A `tabular` cannot break across pages, so a long ranking becomes several.
_LINES_IN_A_TABLE = 40


def as_latex(limits: Limits) -> str:
    """A table of the blocks, then the rankings of the rows and of the columns."""
    blocks = (
        (
            str(number),
            str(len(block.rows)),
            str(len(block.columns)),
            f"${block.growth}$",
            f"${block.power}$",
            *("yes" if flag else "no" for flag in (block.survives, block.certified)),
        )
        for number, block in reversed(list(enumerate(limits.blocks, 1)))
    )
    headings = "Block", "Rows", "Columns", "Growth", "Power", "Survives", "Certified"
    tables = [
        *_tables("rrrrrll", headings, blocks),
        *_ranking(limits, "row", "Fitness"),
        *_ranking(limits, "column", "Complexity"),
    ]
    return "\n\n".join(tables)


def _ranking(limits: Limits, side: str, score: str) -> Iterator[str]:
    width = 5 if len(limits.blocks) > 1 else 3
    body = (
        (
            places_text(line.rank).replace("-", "--"),
            latex_text(line.rank.name),
            _number(line.limit, limits.digits),
            str(line.block_number),
            _number(line.score, limits.digits),
        )[:width]
        for line in lines(limits, side)
    )
    headings = "Rank", side.title(), score, "Block", "Within block"
    return _tables("rllrl"[:width], headings[:width], body)


def _tables(
    alignment: str, headings: Sequence[str], body: Iterable[Sequence[str]]
) -> Iterator[str]:
    remaining = iter(body)
    while page := list(islice(remaining, _LINES_IN_A_TABLE)):
        head, *rows = (" & ".join(cells) + r" \\" for cells in (headings, *page))
        start = rf"\noindent{{\footnotesize\begin{{tabular}}{{{alignment}}}"
        yield "\n".join([start, r"\hline", head, r"\hline", *rows, r"\hline", r"\end{tabular}}"])


def _number(number: Number, digits: int) -> str:
    text = short_number_text(number, digits)
    if text is None:
        return "undetermined"
    mantissa, _, exponent = text.partition("e")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else f"${text}$"
