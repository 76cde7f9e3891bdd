"""A derivation as a list of entries to check, from a file with a statement on each line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

MOST_DIRECTIVES = 500
DEFINING_SIGN = r":=|≔|\\coloneqq|\\triangleq"
_DIRECTIVE = re.compile(
    r"(let|assume)(?::|\s+that)?\s+(?=[^\s=<>!+*/^-]|-\S)|forget\s*$", re.IGNORECASE
)


@dataclass(frozen=True)
class Directive:
    """A `let` or an `assume`, whose own text is `source[start:]`."""

    line: int
    word: str
    source: str
    start: int = 0
    latex: bool = False


@dataclass(frozen=True)
class Entry:
    """What starts on one line, under the directives before it.

    A `formula` comes from a .tex file, where much that is displayed is not a claim. For a
    `directive`, which is the last of `directives`, and for `skipped`, nothing is proved.
    """

    line: int
    text: str
    directives: tuple[Directive, ...] = ()
    kind: Literal["statement", "formula", "directive", "skipped", "unsupported"] = "statement"
    notes: tuple[str, ...] = ()


def directive_in(line: int, text: str) -> Directive | None:
    if match := _DIRECTIVE.match(text):
        return Directive(line, (match[1] or "forget").lower(), text, match.end())
    return Directive(line, "let", text) if re.search(DEFINING_SIGN, text) else None


def after(directives: tuple[Directive, ...], directive: Directive) -> tuple[Directive, ...]:
    """What is in force after one more directive. `forget` ends all that came before it."""
    return () if directive.word == "forget" else (*directives[:MOST_DIRECTIVES], directive)


def statement_entries(text: str) -> Iterator[Entry]:
    directives: tuple[Directive, ...] = ()
    for number, line in enumerate(text.split("\n"), 1):
        content = line.partition("#")[0].strip()
        if directive := directive_in(number, content):
            directives = after(directives, directive)
            if directives:
                yield Entry(number, content, directives, "directive")
        elif content:
            yield Entry(number, content, directives)
