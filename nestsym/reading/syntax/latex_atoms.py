"""LaTeX as TeX sees it: commands, characters and brace groups, without spacing or sizing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nestsym.reading.syntax.nodes import DEEPEST_NESTING, Place, ReadError
from nestsym.reading.syntax.tokens import INVISIBLE, SUBSCRIPTS, SUPERSCRIPTS

# Wide enough to set a condition or another formula apart.
WIDE_SPACE = r"(?:\\q?quad(?![A-Za-z])|\\hspace\*?\s*\{[^-{}]*\}|(?:(?:~|\\[; ])\s*){2,})"
_IGNORED = (
    rf"[\s{INVISIBLE}]+|~|%.*|\\[,;:!>\s]"
    r"|\\(?:label|tag\*?|[hv]space\*?|[hv]?phantom|color)\s*\{[^{}]*\}"
    r"|\\(?:begin|end)\s*\{(?:split|aligned|gathered)\}|\\(?:left|right)\s*\."
    r"|\\eqno\s*\([^()]*\)|\\(?:(?:neg)?(?:thin|med|thick)space|enspace"
    r"|(?:display|text|script)style|(?:no)?limits|nonumber|notag|mathstrut|allowbreak|boxed"
    r"|ensuremath|mathop|mathopen|mathclose|lefteqn|displaybreak|qedhere)(?![A-Za-z])"
)
_LEXEME = re.compile(
    rf"(?P<space>{WIDE_SPACE})|(?P<ignored>{_IGNORED})"
    r"|(?P<alignment>&|\\\\\*?(?:\s*\[[-\d. ]+[a-z]{2}\])?)|\\begin\{[a-z*]+\}"
    r"|(?P<size>\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z]))"
    r"|\\(?:text(?:rm|normal|it|up)?|mbox)\s*\{(?P<words>(?:[^{}$]|\$[^$]*\$)*)\}"
    rf"|\\not\s*=|(?<=\s)!=|\\[A-Za-z]+|\\.|[<>:]=|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|(?s:.)"
)
_INLINE = re.compile(r"\$([^$]+)\$")
_SYNONYMS = {
    "<=": r"\le \leq \leqslant \leqq",
    ">=": r"\ge \geq \geqslant \geqq",
    "≠": r"\ne \neq \not=",
    "<": r"\lt",
    ">": r"\gt",
    ":=": r"\coloneqq \triangleq",
    "*": r"\cdot \times \ast \star",
    "/": r"\div",
    "∞": r"\infty",
    "∈": r"\in",
    "→": r"\to \rightarrow \longrightarrow",
    "⦃": r"\{ \lbrace",
    "⦄": r"\} \rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "|": r"\vert",
    "|<": r"\lvert",
    "|>": r"\rvert",
    ",": ";",
    "∧": r"\land \wedge",
    "'": "′",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\mathrm": r"\operatorname",
    r"\bar": r"\overline",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\int": "∫",
    r"\partial": "∂",
}
USUAL = {synonym: usual for usual, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
# A sizing command tells which way a bar or an angle faces.
_OPENING = {"|": "|<", "<": "⟨"}
_CLOSING = {"|": "|>", ">": "⟩"}


@dataclass(frozen=True)
class Atom:
    """A command or a character; `{` with the atoms `inside`; or `\\text` with its `words`."""

    text: str
    at: int
    inside: tuple[Atom, ...] = ()
    words: str = ""

    @property
    def content(self) -> tuple[Atom, ...]:
        return self.inside if self.text == "{" else (self,)

    @property
    def spelling(self) -> str:
        return "".join(atom.spelling for atom in self.inside) or self.words or self.text


def _text_atoms(source: str, at: int, start: int, end: int) -> Iterator[Atom]:
    """The words of a `\\text` that stands `at` there, and the formulas among them."""
    for formula in _INLINE.finditer(source, start, end):
        yield Atom(r"\text", at, words=source[start : formula.start()].strip())
        yield from latex_atoms(source, *formula.span(1))
        start = formula.end()
    yield Atom(r"\text", at, words=source[start:end].strip())


def latex_atoms(source: str, start: int, end: int) -> tuple[Atom, ...]:
    groups: list[tuple[int, list[Atom]]] = [(start, [])]
    facing: dict[str, str] = {}
    for lexeme in _LEXEME.finditer(source, start, end):
        text, at = lexeme[0], lexeme.start()
        if lexeme["ignored"]:
            continue
        if lexeme["size"]:
            opens, closes = text.endswith(("left", "l")), text.endswith(("right", "r"))
            facing = _OPENING if opens else _CLOSING if closes else {}
            continue
        if text == "{":
            if len(groups) > DEEPEST_NESTING:
                cause = f"braces are nested more than {DEEPEST_NESTING} deep"
                raise ReadError(cause, Place(source, at))
            groups.append((at, []))
        elif text == "}":
            if len(groups) == 1:
                raise ReadError("this brace was never opened", Place(source, at))
            opened, inside = groups.pop()
            groups[-1][1].append(Atom("{", opened, tuple(inside)))
        elif lexeme["words"] is not None:
            groups[-1][1].extend(_text_atoms(source, at, *lexeme.span("words")))
        elif lexeme["space"]:
            groups[-1][1].append(Atom(r"\quad", at))
        else:
            text = "&" if lexeme["alignment"] else USUAL.get(text.replace(" ", ""), text)
            groups[-1][1].append(Atom(facing.get(text, text), at))
        facing = {}
    if len(groups) > 1:
        raise ReadError("this brace is never closed", Place(source, groups[-1][0]))
    return tuple(groups[0][1])
