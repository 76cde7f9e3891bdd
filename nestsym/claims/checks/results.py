"""What `check` says about one statement."""

from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any


@dataclass(frozen=True)
class CheckResult:
    """A verdict, with its evidence as text.

    `witness` is a counterexample, or for `conditional` a point that shows the need for `requires`.
    `left` and `right` are the two sides there, where they are certain, and `difference` is given
    if they look alike. In a chain they belong to `failing_step`, which is number `step`.
    A `suggestion` is a nearby statement that was proved.
    """

    verdict: str
    read_as: str | None = None
    latex: str | None = None
    witness: dict[str, str] | None = None
    requires: list[str] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    left: str | None = None
    right: str | None = None
    difference: str | None = None
    step: int | None = None
    failing_step: str | None = None
    suggestion: str | None = None
    reason: str | None = None
    notes: list[str] = field(default_factory=list)
    line: int = 1

    def as_json(self) -> dict[str, Any]:
        return {"line": self.line, "read_as": self.read_as} | asdict(self)

    def details(self) -> list[tuple[str, str]]:
        at = ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())
        rows = [
            (f"step {self.step}", self.failing_step),
            ("requires", ", ".join(self.requires)),
            ("false at" if self.verdict == "refuted" else "undefined at", at),
            ("left side", self.left),
            ("right side", self.right),
            ("left - right", self.difference),
            ("proved instead", self.suggestion),
            ("why", self.reason if self.read_as else None),
            ("cites", "; ".join(self.cites)),
            *(("note", note) for note in self.notes),
        ]
        return [(label, text) for label, text in rows if text]

    def __str__(self) -> str:
        details = (f"  {label}: {text}" for label, text in self.details())
        return "\n".join([f"{self.verdict}: {self.read_as or self.reason}", *details])

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        shown = f"${self.latex}$" if self.latex else f"<code>{escape(self.reason or '')}</code>"
        details = (f"- {label}: `{text}`" for label, text in self.details())
        return "\n".join([f"**{self.verdict}**: {shown}", "", *details])
