"""The displayed formulas of a .tex file, with the conditions that its comments give."""

import re
from bisect import bisect
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nestsym.errors import InputError
from nestsym.reading.derivations import DEFINING_SIGN, Directive, Entry, after, directive_in
from nestsym.reading.tex_macros import Macros
from nestsym.reading.tex_rows import RELATION, Chain, chains

_COMMENT = re.compile(r"\\[^\n]|(?P<comment>%[^\n]*)")
_SWITCHED_OFF = re.compile(r"\\iffalse\b(?:(?!\\(?:if(?!f\b)|else\b)).)*?\\fi\b", re.DOTALL)
_DISPLAY = r"(?:equation|multline|displaymath|dmath|align|flalign|alignat|eqnarray|gather)\*?"
_VERBATIM = "verbatim|comment|lstlisting|minted"
# Passed over whole, so that `$a$$b$` does not seem to open a display.
_INLINE = r"\$(?:\\(?!begin|\[).|[^$\\\n]|\n(?!\s*\n))+\$"
_OPENING = re.compile(
    rf"\\begin\s*\{{(?P<name>{_DISPLAY}|{_VERBATIM})\}}(?:(?<=at\}})\{{\d\}}|(?<=at\*\}})\{{\d\}})?"
    r"|\\\[|\$\$|\\end\{document\}|\\(?:input|include)(?![A-Za-z])"
    rf"|(?P<command>\\[A-Za-z]+|\\.|{_INLINE})"
)
_SHORTHAND = re.compile(rf"\s*\\begin\s*\{{({_DISPLAY})\}}\s*")
_MARK = re.compile(r"%+\s*(nestsym\s*:?\s*)?")
_MATHEMATICAL = re.compile(rf"{RELATION}|\b(?:integer|positive|negative|real)s?$|integer,|\\in\b|∈")
_FOR = re.compile(r"(?:for(?:\s+all)?\s|where\s|conditions?\s*:)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class _Display:
    """The body of an environment, or with a `problem`, the place of something that is not read."""

    start: int
    end: int
    name: str = ""
    problem: str = ""


def _displays(text: str, macros: Macros) -> Iterator[_Display]:
    position = max(text.find(r"\begin{document}"), 0)
    while (opening := _OPENING.search(text, position)) and opening[0] != r"\end{document}":
        position, name = opening.end(), opening["name"] or ""
        if opening["command"]:
            shorthand = _SHORTHAND.fullmatch(macros.body_of(opening[0]))
            if not shorthand:
                continue
            name = shorthand[1]
        elif opening[0] in (r"\input", r"\include"):
            yield _Display(opening.start(), position, problem="this other file is not read")
            continue
        closers = [r"\$\$" if opening[0] == "$$" else r"(?<!\\)\\\]"]
        if name:
            closers = [
                rf"\\end\s*\{{{re.escape(name)}\}}",
                *macros.standing_for(rf"\end{{{name}}}"),
            ]
        closing = re.compile("|".join(closers)).search(text, position)
        if closing is None:
            problem = f"{opening[0]} is never closed, so nothing after it is read"
            yield _Display(opening.start(), position, problem=problem)
            return
        if not re.match(_VERBATIM, name):
            yield _Display(position, closing.start(), name)
        position = closing.end()


def _comment_directive(line: int, comment: str) -> Directive | None:
    """Prose that merely starts with `for` or `let` is left alone."""
    mark = _MARK.match(comment)
    assert mark is not None
    text = comment[mark.end() :].strip().removesuffix(".")
    if text.lower() in ("skip", "forget"):
        return Directive(line, text.lower(), text)
    if not mark[1] and not _MATHEMATICAL.search(text):
        return None
    if condition := _FOR.match(text):
        return Directive(line, "for", text, condition.end())
    directive = directive_in(line, text)
    if directive and (directive.start or mark[1]):
        return directive
    return Directive(line, "assume", text) if mark[1] else None


def tex_entries(source: str) -> Iterator[Entry]:
    """`% for` and `% skip` hold for the display that they precede, or the chain they stand in."""
    line_starts = [match.end() for match in re.finditer("\n", source)]

    def line_of(offset: int) -> int:
        return bisect(line_starts, offset) + 1

    comments = (match for match in _COMMENT.finditer(source) if match["comment"])
    pending = deque(filter(None, (_comment_directive(line_of(c.start()), c[0]) for c in comments)))
    text = _COMMENT.sub(lambda match: " " * len(match[0]) if match["comment"] else match[0], source)
    text = _SWITCHED_OFF.sub(lambda match: " " * len(match[0]), text)
    macros = Macros(text)
    text = macros.with_plain_row_ends(text)
    general: tuple[Directive, ...] = ()
    for display in _displays(text, macros):
        if display.problem:
            yield Entry(line_of(display.start), display.problem, kind="unsupported")
            continue
        found = chains(text, display.start, display.end, display.name)
        shared: list[Directive] = []
        for chain in found:
            own: list[Directive] = []
            last_line = line_of(display.end if chain is found[-1] else chain.end)
            while pending and pending[0].line <= last_line:
                directive = pending.popleft()
                if directive.word in ("for", "skip"):
                    above = directive.line < line_of(found[0].start)
                    (shared if above else own).append(directive)
                elif general := after(general, directive):
                    yield Entry(directive.line, directive.source, general, "directive")
            entry = _entry(line_of(chain.start), chain, macros, general, shared + own)
            general = entry.directives if entry.kind == "directive" else general
            yield entry


def _entry(
    line: int,
    chain: Chain,
    macros: Macros,
    general: tuple[Directive, ...],
    local: Sequence[Directive],
) -> Entry:
    if any(directive.word == "skip" for directive in local):
        return Entry(line, "a comment says to skip it", kind="skipped")
    if chain.is_ambiguous:
        cause = r"does the row that starts with - continue the one above? If so, indent it by \quad"
        return Entry(line, cause, kind="unsupported")
    try:
        formula = macros.expanded(chain.formula).strip()
    except InputError as error:
        return Entry(line, str(error), kind="unsupported")
    if re.search(DEFINING_SIGN, formula):
        definition = Directive(line, "let", formula, latex=True)
        return Entry(line, formula, after(general, definition), "directive")
    notes = tuple(f'The remark "{remark}" was set aside.' for remark in chain.remarks)
    return Entry(line, formula, (*general, *local), "formula", notes)
