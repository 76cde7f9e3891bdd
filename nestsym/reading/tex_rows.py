"""From the rows and columns of a displayed formula to the chains that they spell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nestsym.reading.syntax.latex_atoms import WIDE_SPACE

RELATION = (
    r"[=<>≤≥≠]|\\(?:[lg]eq?(?:slant|q)?|neq?|[lg]t|equiv|approx|sim(?:eq)?|ll|gg)(?![A-Za-z])"
)
_LAYOUT = (
    r"[\s&~]|\\[,;:! ]|\\q?quad|\{\}|\\no(?:number|tag)|\\displaystyle"
    r"|\\(?:label|tag\*?|h?phantom|hspace\*?|color)\s*\{[^{}]*\}"
    r"|\\(?:begin|end)\s*\{(?:split|aligned|gathered)\}|\\(?:left|right)\."
)
_OPERATOR = rf"{RELATION}|[+*/]|\\times|\\cdot(?!s)"
_BLANK = re.compile(rf"(?:{_LAYOUT}|[.,;])*")
_OPERATOR_NEXT = re.compile(rf"(?:{_LAYOUT})*(?:{_OPERATOR})")
_CONTINUES = re.compile(rf"{_OPERATOR_NEXT.pattern}|\s*&(?:{_LAYOUT})*-")
_UNFINISHED = re.compile(rf"(?:{_OPERATOR}|-)(?:{_LAYOUT})*$")
_ALIGNED = re.compile(rf"(?:[^&\\]|\\[^\\])*&\s*(?:\{{\}})?(?:{RELATION})")
_SCRIPT = re.compile(r"[_^]\s*\{[^{}]*\}")
_WORDS = r"\\(?:text\w*|mbox|mathrm)\s*\{"
_CONDITION = r"(?:for|if|where|when|with)\b"
_OTHER = r"\s*\{(?!split|aligned|gathered)[^{}]*\}"
_PARTS = re.compile(
    r"(?P<row>\\\\\*?(?:\s*\[[-\d. ]+[a-z]{2}\])?"
    r"|\\(?:short)?intertext\s*\{(?:[^{}]|\{[^{}]*\})*\})"
    rf"|(?P<opens>\{{|\\begin{_OTHER})|(?P<closes>\}}|\\end{_OTHER})"
    rf"|(?P<tail>(?=,\s*\\q?quad|\\forall|{_WORDS}\s*{_CONDITION}))"
    rf"|(?P<space>{WIDE_SPACE}(?!(?:{_LAYOUT})*(?:{_OPERATOR}|-)))"
    r"|\\.|&"
)
# Words beside a step that explain it. Those that may restrict it are not set aside.
_REMARK = re.compile(
    rf"(?:&|\\q?quad)\s*\(?{_WORDS}(?![^{{}}]*(?:\b{_CONDITION}|\$|since|provided|assum|large|small))"
    rf"(?P<words>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}\)?(?:{_LAYOUT}|[.,;])*$"
)
# A pattern that ends in `$` is sought only in this many characters, or a long row would be slow.
_NEAR = 300


@dataclass
class Chain:
    """`tails` are the conditions beside its rows, which belong after the last of them."""

    start: int
    end: int
    rows: list[str] = field(default_factory=list)
    tails: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    has_relation: bool = False
    is_ambiguous: bool = False

    @property
    def formula(self) -> str:
        return "\\\\".join(self.rows) + "".join(self.tails)


def _cells(text: str, start: int, end: int, columns: bool) -> Iterator[tuple[int, int, int, int]]:
    """Each cell's column, and where it starts, where its conditions start, and where it ends."""
    depth = ampersands = column = 0
    tail: int | None = None
    for part in _PARTS.finditer(text, start, end):
        depth += bool(part["opens"]) - bool(part["closes"])
        if depth:
            continue
        ampersands += part[0] == "&"
        new_column = columns and part[0] == "&" and ampersands % 2 == 0
        if (new_column or part["space"]) and _UNFINISHED.search(
            text[start : part.start()][-_NEAR:]
        ):
            continue
        if new_column and _OPERATOR_NEXT.match(text, part.end(), end):
            continue
        # A formula of its own is aligned at a relation.
        if part["row"] or (new_column and _ALIGNED.match(text, part.end(), end)):
            yield column, start, part.start() if tail is None else tail, part.start()
            start, tail = part.end(), None
            column, ampersands = (0, 0) if part["row"] else (column + 1, ampersands)
        elif tail is None:
            is_set_off = part["space"] and _is_step(text[start : part.start()])
            tail = part.start() if new_column or is_set_off or part["tail"] is not None else None
    yield column, start, end if tail is None else tail, end


def _has_relation(row: str) -> bool:
    return bool(re.search(RELATION, _SCRIPT.sub("", row)))


def _is_step(row: str) -> bool:
    return _has_relation(row) or bool(_CONTINUES.match(row))


def chains(text: str, start: int, end: int, environment: str) -> list[Chain]:
    """A row continues the one above if it starts with a relation or an operator, or has none."""
    found: list[Chain] = []
    current: dict[int, Chain] = {}
    for column, first, tail, last in _cells(text, start, end, "eqnarray" not in environment):
        blank = _BLANK.match(text, first, last)
        assert blank is not None
        if blank.end() == last:
            continue
        cell = text[first:last]
        remark = _REMARK.search(cell, max(len(cell) - _NEAR, 0))
        cell = cell[: remark.start()] if remark else cell
        row, conditions = cell[: tail - first], cell[tail - first :]
        has_relation = _has_relation(row)
        # The rows of a multline are one formula, as if they were aligned.
        continues = _CONTINUES.match("&" * ("multline" in environment) + row)
        chain = current.get(column)
        complete = chain and chain.has_relation and not _UNFINISHED.search(chain.rows[-1][-_NEAR:])
        if chain is None or (complete and has_relation and not continues):
            chain = current[column] = Chain(blank.end(), last)
            found.append(chain)
        elif complete and has_relation and row.replace(" ", "").lstrip().startswith("&-"):
            # Below `& a = b`, the row `& -c = d` may as well be the next in a list of formulas.
            chain.is_ambiguous |= chain.rows[0].lstrip().startswith("&")
        chain.end = first + len(text[first:last].rstrip())
        chain.has_relation |= has_relation
        chain.rows.append(row)
        if not _BLANK.fullmatch(conditions):
            chain.tails.append("," * conditions.startswith("&") + conditions.rstrip(".,; \n"))
        chain.remarks += [remark["words"].strip()] if remark else []
    return found
