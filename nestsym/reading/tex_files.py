"""The displayed formulas of a .tex file, with the conditions that its comments give."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from nestsym.errors import InputError
from nestsym.reading.derivations import Directive, Entry, after, directive_in
from nestsym.reading.tex_macros import Macros

_COMMENT = re.compile(r"\\[^\n]|%[^\n]*")
_SINGLE = "equation|multline|displaymath|dmath"
_ROWS = "align|flalign|alignat|eqnarray|gather"
_VERBATIM = "verbatim|comment|lstlisting|minted"
_OPENING = re.compile(
    rf"\\begin\s*\{{(?P<name>(?:{_SINGLE}|{_ROWS}|{_VERBATIM})\*?)\}}(?:\{{\d\}})?"
    r"|\\\[|\$\$|\\end\{document\}|\\(?:input|include)(?![A-Za-z])|(?P<command>\\[A-Za-z]+|\\.)"
)
_SHORTHAND = re.compile(rf"\s*\\begin\s*\{{((?:{_SINGLE}|{_ROWS})\*?)\}}\s*")
_RELATION = (
    r"[=<>≤≥≠]|\\(?:[lg]eq?(?:slant|q)?|neq?|[lg]t|equiv|approx|sim(?:eq)?|ll|gg)(?![A-Za-z])"
)
_LAYOUT = (
    r"[\s&~]|\\[,;:! ]|\\q?quad|\{\}|\\no(?:number|tag)|\\(?:label|tag\*?|h?phantom)\s*\{[^{}]*\}"
    r"|\\(?:begin|end)\s*\{(?:split|aligned|gathered)\}|\\(?:left|right)\."
)
_BLANK = re.compile(rf"(?:{_LAYOUT}|[.,;])*")
_CONTINUES = re.compile(
    rf"(?:{_LAYOUT})*(?:{_RELATION}|[+*/]|\\(?:times|cdot|forall)|\\text\s*\{{\s*(?:for|if|where))"
)
_STARTS_NEGATIVE = re.compile(rf"(?:{_LAYOUT})*-")
_UNFINISHED = re.compile(rf"(?:{_RELATION}|[-+*/]|\\times|\\cdot)(?:{_LAYOUT})*$")
_ROW_PARTS = re.compile(
    r"(?P<break>\\\\\*?(?:\s*\[[-\d. ]+[a-z]{2}\])?)|\\(?:short)?intertext\s*\{(?:[^{}]|\{[^{}]*\})*\}"
    r"|\\(?P<side>begin|end)\s*\{(?!split|aligned|gathered)|\\.|[{}]"
)
_MARKED = re.compile(r"%+\s*(nestsym\s*:?\s*)?(.*?)\s*")
_MATHEMATICAL = re.compile(rf"{_RELATION}|\binteger|\\in\b|∈")
_FOR = re.compile(r"for\s+(?:all\s+)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    kind: str


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _displays(text: str, macros: Macros) -> Iterator[_Span]:
    """Each displayed formula's body. `text` has its comments blanked out."""
    position = max(text.find(r"\begin{document}"), 0)
    while opening := _OPENING.search(text, position):
        position, name = opening.end(), opening["name"]
        if opening["command"]:
            shorthand = _SHORTHAND.fullmatch(macros.body_of(opening[0]))
            if not shorthand:
                continue
            name = shorthand[1]
        if opening[0] == r"\end{document}":
            return
        if opening[0].startswith(r"\in"):
            yield _Span(opening.start(), position, "input")
            continue
        closers = [r"\$\$" if opening[0] == "$$" else r"(?<!\\)\\\]"]
        if name:
            closers = [
                rf"\\end\s*\{{{re.escape(name)}\}}",
                *macros.standing_for(rf"\end{{{name}}}"),
            ]
        closing = re.compile("|".join(closers)).search(text, position)
        if closing is None:
            yield _Span(opening.start(), position, "unclosed")
            return
        if not re.match(_VERBATIM, name or ""):
            yield _Span(position, closing.start(), "rows")
        position = closing.end()


def _rows(text: str, display: _Span) -> Iterator[tuple[int, int]]:
    start, depth = display.start, 0
    for part in _ROW_PARTS.finditer(text, display.start, display.end):
        if part["side"]:
            depth += 2 if part["side"] == "begin" else 0
        elif part[0] in "{}":
            depth += 1 if part[0] == "{" else -1
        elif part["break"] and depth == 0:
            yield start, part.start()
            start = part.end()
    yield start, display.end


def _chains(text: str, display: _Span) -> Iterator[_Span]:
    """A row that starts with a relation or an operator continues the row before it."""
    current: _Span | None = None
    for start, end in _rows(text, display):
        row = text[start:end]
        if _BLANK.fullmatch(row):
            continue
        before = text[current.start : current.end] if current else ""
        has_relation = re.search(_RELATION, re.sub(r"[_^]\{[^{}]*\}", "", row))
        aligned_minus = _STARTS_NEGATIVE.match(row) and row.lstrip().startswith("&")
        unfinished = _UNFINISHED.search(before[-200:]) or not re.search(_RELATION, before)
        if current and (_CONTINUES.match(row) or not has_relation or aligned_minus or unfinished):
            current = _Span(current.start, end, "formula")
            continue
        if current:
            yield current
        current = _Span(start, end, "formula")
    if current:
        yield current


def _comment_directive(line: int, comment: str) -> Directive | None:
    """Prose that merely starts with `for` or `let` is left alone."""
    match = _MARKED.fullmatch(comment)
    assert match is not None
    marked, text = match[1], match[2].removesuffix(".")
    if text.lower() in ("skip", "forget"):
        return Directive(line, text.lower(), text)
    if not marked and not _MATHEMATICAL.search(text):
        return None
    if condition := _FOR.match(text):
        return Directive(line, "for", text, condition.end())
    directive = directive_in(line, text)
    if directive and (directive.start or marked):
        return directive
    return Directive(line, "assume", text) if marked else None


def tex_entries(source: str) -> Iterator[Entry]:
    line_starts = [match.end() for match in re.finditer("\n", source)]

    def line_of(offset: int) -> int:
        return bisect(line_starts, offset) + 1

    comments = [match for match in _COMMENT.finditer(source) if match[0].startswith("%")]
    text = _COMMENT.sub(lambda m: _blanked(m) if m[0].startswith("%") else m[0], source)
    macros = Macros(text)
    pending = [
        (c.start(), _comment_directive(line_of(c.start()), c[0])) for c in reversed(comments)
    ]
    general: tuple[Directive, ...] = ()
    for display in _displays(text, macros):
        if display.kind != "rows":
            cause = (
                "another file is not read" if display.kind == "input" else "this is never closed"
            )
            yield Entry(line_of(display.start), cause, kind="unsupported")
            continue
        chains = list(_chains(text, display))
        shared: list[Directive] = []
        for chain in chains:
            own: list[Directive] = []
            first = _BLANK.match(text, chain.start, chain.end)
            assert first is not None
            last_line = line_of(
                display.end if chain is chains[-1] else len(text[: chain.end].rstrip())
            )
            while pending and line_of(pending[-1][0]) <= last_line:
                offset, directive = pending.pop()
                if directive and directive.word in ("for", "skip"):
                    (shared if offset < first.end() and chain is chains[0] else own).append(
                        directive
                    )
                elif directive:
                    general = after(general, directive)
                    if general:
                        yield Entry(directive.line, directive.source, general, "directive")
            entry = _entry(
                line_of(first.end()), text[chain.start : chain.end], macros, general, shared + own
            )
            general = entry.directives if entry.kind == "directive" else general
            yield entry


def _entry(
    line: int, formula: str, macros: Macros, general: tuple[Directive, ...], local: list[Directive]
) -> Entry:
    if any(directive.word == "skip" for directive in local):
        return Entry(line, "a comment says to skip it", kind="skipped")
    try:
        formula = macros.expanded(formula).strip()
    except InputError as error:
        return Entry(line, str(error), kind="unsupported")
    if re.search(r":=|\\coloneqq|\\triangleq", formula):
        return Entry(
            line, formula, after(general, Directive(line, "let", formula, 0, True)), "directive"
        )
    return Entry(line, formula, (*general, *local), "formula")
