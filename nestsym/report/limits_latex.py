"""Limits as LaTeX tables that need no package."""

from collections.abc import Iterator
from itertools import islice

from nestsym.nested.limits import Limits, Number
from nestsym.notation.escaping import latex_text
from nestsym.report.limits_words import lines, places_text, short_number_text

# A `tabular` cannot break across pages, so a long ranking becomes several.
_LINES_IN_A_TABLE = 40


def as_latex(limits: Limits) -> str:
    tables = [*_tables(limits, "row", "Fitness"), *_tables(limits, "column", "Complexity")]
    return "\n\n".join(tables)


def _tables(limits: Limits, side: str, score: str) -> Iterator[str]:
    headings = "Rank", side.title(), score, "Block", "Growth", "Power", "Within block"
    remaining = lines(limits, side)
    while page := list(islice(remaining, _LINES_IN_A_TABLE)):
        body = [
            (
                places_text(line.rank).replace("-", "--"),
                latex_text(line.rank.name),
                _number(line.limit, limits.digits),
                str(line.block_number) + ("" if line.block.certified else " (not certified)"),
                _number(line.block.growth, limits.digits),
                _number(line.block.power, limits.digits),
                _number(line.score, limits.digits),
            )
            for line in page
        ]
        head, *rows = (" & ".join(cells) + r" \\" for cells in (headings, *body))
        yield "\n".join(
            [
                r"\begin{tabular}{rllrrrl}",
                r"\hline",
                head,
                r"\hline",
                *rows,
                r"\hline",
                r"\end{tabular}",
            ]
        )


def _number(number: Number, digits: int) -> str:
    text = short_number_text(number, digits)
    if text is None:
        return "undetermined"
    mantissa, _, exponent = text.partition("e")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else f"${text}$"
