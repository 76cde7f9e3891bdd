"""The syntax tree that plain text and LaTeX are both read into, and errors that point into it."""

from __future__ import annotations

from dataclasses import dataclass

from nestsym.errors import InputError

LONGEST_STATEMENT = 20_000
DEEPEST_NESTING = 60
# The name of Euler's number in a tree; `e` is a variable.
EULER = r"\euler"
_SHOWN_BESIDE = 70


@dataclass(frozen=True)
class Place:
    source: str
    offset: int

    def caret(self) -> str:
        """The line, or the nearest part of a long one, with a caret under the place."""
        before = self.source[: self.offset].rpartition("\n")[2].lstrip()
        after = self.source[self.offset :].partition("\n")[0].rstrip()
        if len(before) > _SHOWN_BESIDE:
            before = "..." + before[-_SHOWN_BESIDE:]
        if len(after) > _SHOWN_BESIDE:
            after = after[:_SHOWN_BESIDE] + "..."
        line = "".join(c if c.isprintable() else " " for c in before + after)
        return f"    {line}\n    {' ' * len(before)}^"


class ReadError(InputError):
    def __init__(self, cause: str, place: Place) -> None:
        super().__init__(f"{cause}\n{place.caret()}")
        self.place = place


@dataclass(frozen=True)
class Node:
    """`text` is a name, a number, a function, a pair of brackets, or the signs between `args`."""

    kind: str
    place: Place
    text: str = ""
    args: tuple[Node, ...] = ()

    def refused(self, cause: str) -> ReadError:
        return ReadError(cause, self.place)


BINDERS = frozenset({"sum", "prod", "limit", "integral"})


def call(function: str, place: Place, *args: Node) -> Node:
    return Node("call", place, function, args)


def names_in(node: Node) -> set[str]:
    """The names that occur free in a tree. An average is a symbol of its own."""
    if node.kind == "name":
        return {node.text}
    if node.text == "⟨⟩":
        return set()
    names = [names_in(arg) for arg in node.args]
    if node.kind == "call" and node.text in BINDERS and len(names) > 1:
        names[:2] = [names[0] - names[1]]
    return set().union(*names)
