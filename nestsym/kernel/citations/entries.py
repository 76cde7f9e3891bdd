"""How an entry joins the list of citations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from nestsym.kernel.terms import KernelError, Term


@dataclass(frozen=True)
class Citation:
    """A formula taken without proof. It must hold for every value of its free symbols.

    `source` names the textbook theorem; None marks a law that defines an operator.
    """

    name: str
    source: str | None
    formula: Callable[[], Term]


ENTRIES: dict[str, Citation] = {}


def enter(name: str, source: str | None, formula: Callable[[], Term]) -> None:
    if name in ENTRIES:
        raise KernelError(f"there is already a citation named {name}")
    ENTRIES[name] = Citation(name, source, cache(formula))


def textbook(source: str | None) -> Callable[[Callable[[], Term]], None]:
    """Enter the decorated formula under its function's name."""
    return lambda formula: enter(formula.__name__, source, formula)


law = textbook(None)
