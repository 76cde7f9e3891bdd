"""From the rows and columns of a displayed formula to the chains that they spell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

RELATION = (
    r"[=<>≤≥≠]|\\(?:[lg]eq?(?:slant|q)?|neq?|[lg]t|equiv|approx|sim(?:eq)?|ll|gg)(?![A-Za-z])"
)
_LAYOUT = (
    r"[\s&~]|\\[,;:! ]|\\q?quad|\{\}|\\no(?:number|tag)|\\(?:label|tag\*?|h?phantom)\s*\{[^{}]*\}"
    r"|\\(?:begin|end)\s*\{(?:split|aligned|gathered)\}|\\(?:left|right)\."
)
_OPERATOR = rf"{RELATION}|[+*/]|\\times|\\cdot(?!s)"
_BLANK = re.compile(rf"(?:{_LAYOUT}|[.,;])*")
_CONTINUES = re.compile(rf"(?:{_LAYOUT})*(?:{_OPERATOR})|\s*&(?:{_LAYOUT})*-")
_UNFINISHED = re.compile(rf"(?:{_OPERATOR}|-)(?:{_LAYOUT})*$")
_ALIGNED = re.compile(rf"(?:[^&\\]|\\[^\\])*&\s*(?:\{{\}})?(?:{RELATION})")
_SCRIPT = re.compile(r"[_^]\s*\{[^{}]*\}")
_WORDS = r"\\(?:text\w*|mbox|mathrm)\s*\{"
_CONDITION = r"(?:for|if|where|when|with)\b"
_OTHER = r"\s*\{(?!split|aligned|gathered)[^{}]*\}"
_PARTS = re.compile(
    r"(?P<row>\\\\\*?(?:\s*\[[-\d. ]+[a-z]{2}\])?"
    r"|\\(?:short)?intertext\s*\{(?:[^{}]|\{[^{}]*\})*\})"
    rf"|(?P<nested>\\begin{_OTHER})|(?P<unnested>\\end{_OTHER})"
    rf"|(?P<tail>(?=,\s*\\q?quad|\\forall|{_WORDS}\s*{_CONDITION}|\\q?quad\s*\([^()]*(?:{RELATION}|\\in\b)))"
    r"|\\.|[{}&]"
)
# Words beside a step that explain it. Those that may restrict it are not set aside.
_REMARK = re.compile(
    rf"(?:&|\\q?quad)\s*\(?{_WORDS}(?![^{{}}]*(?:\b{_CONDITION}|\$|since|provided|assum|large|small))"
    rf"(?P<words>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}\)?(?:{_LAYOUT}|[.,;])*$"
)


@dataclass
class Chain:
    """`tails` are the conditions beside its rows, which belong after the last of them."""

    start: int
    end: int
    rows: list[str] = field(default_factory=list)
    tails: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    has_relation: bool = False

    @property
    def formula(self) -> str:
        return "\\\\".join(self.rows) + "".join(self.tails)


def _cells(text: str, start: int, end: int, columns: bool) -> Iterator[tuple[int, int, int, int]]:
    """Each cell's column, and where it starts, where its conditions start, and where it ends."""
    depth = ampersands = column = 0
    tail: int | None = None
    for part in _PARTS.finditer(text, start, end):
        depth += (bool(part["nested"]) or part[0] == "{") - (
            bool(part["unnested"]) or part[0] == "}"
        )
        if depth:
            continue
        ampersands += part[0] == "&"
        new_column = columns and part[0] == "&" and ampersands % 2 == 0
        if part["row"] or (new_column and _is_column(text, part.end(), end)):
            yield column, start, part.start() if tail is None else tail, part.start()
            start, tail = part.end(), None
            column, ampersands = (0, 0) if part["row"] else (column + 1, ampersands)
        elif tail is None and (new_column or part["tail"] is not None):
            tail = part.start()
    yield column, start, end if tail is None else tail, end


def _is_column(text: str, start: int, end: int) -> bool:
    """Whether a formula of its own starts here: one that is aligned at a relation."""
    return bool(_ALIGNED.match(text, start, end))


def chains(text: str, start: int, end: int, columns: bool) -> list[Chain]:
    """A row continues the one above if it starts with a relation or an operator, or has none."""
    found: list[Chain] = []
    current: dict[int, Chain] = {}
    for column, first, tail, last in _cells(text, start, end, columns):
        blank = _BLANK.match(text, first, last)
        assert blank is not None
        if blank.end() == last:
            continue
        cell = text[first:last]
        remark = _REMARK.search(cell, max(len(cell) - 300, 0))
        cell = cell[: remark.start()] if remark else cell
        row, conditions = cell[: tail - first], cell[tail - first :]
        has_relation = bool(re.search(RELATION, _SCRIPT.sub("", row)))
        chain = current.get(column)
        complete = chain and chain.has_relation and not _UNFINISHED.search(chain.rows[-1][-200:])
        if chain is None or (complete and has_relation and not _CONTINUES.match(row)):
            chain = current[column] = Chain(blank.end(), last)
            found.append(chain)
        chain.end = first + len(text[first:last].rstrip())
        chain.has_relation |= has_relation
        chain.rows.append(row)
        if not _BLANK.fullmatch(conditions):
            chain.tails.append("," * conditions.startswith("&") + conditions.rstrip(".,; \n"))
        chain.remarks += [remark["words"].strip()] if remark else []
    return found
