"""What checking one entry found."""

from dataclasses import dataclass
from typing import Any

from nestsym.claims.cross_checks import CrossCheck
from nestsym.claims.entries import Claim, Entry, Values
from nestsym.claims.points import point_latex, point_text
from nestsym.kernel.terms import Term
from nestsym.kernel.verdicts import Verdict
from nestsym.notation.escaping import latex_text
from nestsym.notation.latex import as_latex
from nestsym.notation.text import as_text
from nestsym.provers.proof import Proof


@dataclass(repr=False)
class Result:
    entry: Entry
    verdict: Verdict
    # Why the verdict is `supported` or `undecided`.
    reason: str | None = None
    # The values at which it is refuted, or at which it fails without its conditions.
    point: Values | None = None
    proof: Proof | None = None
    uses: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    # The right side as the model produced it; the kernel proved it equal to the stated one.
    derived: Term | None = None
    cross_check: CrossCheck | None = None
    correction: "Result | None" = None

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}>"

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def says(self) -> str:
        return self.entry.says

    @property
    def misprint(self) -> str | None:
        return self.entry.misprint

    @property
    def caution(self) -> str | None:
        """Why the formula must not be copied as it stands, if it must not."""
        if self.verdict is Verdict.CONDITIONAL:
            return f"{self.id} requires {' and '.join(self.requires)}"
        if self.verdict in (Verdict.REFUTED, Verdict.SUPPORTED, Verdict.UNDECIDED):
            instead = f"; use {self.correction.id}" if self.correction else ""
            return f"{self.id} is {self.verdict}, not proved{instead}"
        return None

    @property
    def counterexample(self) -> dict[str, str] | None:
        return None if self.point is None else point_text(self.point)

    @property
    def requires(self) -> list[str]:
        conditions = self.entry.requires if isinstance(self.entry, Claim) else ()
        return [as_text(condition) for condition in conditions]

    @property
    def ok(self) -> bool:
        """Whether the entry is settled as it claims; an erratum is, if its correction is."""
        if self.verdict is Verdict.REFUTED:
            return self.correction is not None and self.correction.ok
        return self.verdict not in (Verdict.SUPPORTED, Verdict.UNDECIDED)

    def as_json(self) -> dict[str, Any]:
        hypotheses = self.entry.hypotheses if isinstance(self.entry, Claim) else ()
        return {
            "id": self.id,
            "verdict": self.verdict.value,
            "ok": self.ok,
            "says": self.says,
            "latex": self.entry.latex(),
            "hypotheses": [as_text(hypothesis) for hypothesis in hypotheses],
            "counterexample": self.counterexample,
            "correction": self.correction and self.correction.id,
            "misprint": self.misprint,
            "requires": self.requires,
            "uses": list(self.uses),
            "cites": list(self.cites),
            "derived": None if self.derived is None else as_latex(self.derived),
            "cross_check": self.cross_check and self.cross_check.as_json(),
            "reason": self.reason,
        }

    def _repr_latex_(self) -> str:
        rows = [rf"\text{{{latex_text(self.id)}: {self.verdict}}} \qquad {self.entry.latex()}"]
        if isinstance(self.entry, Claim):
            for lead, terms in (
                ("given", self.entry.hypotheses),
                ("requires", self.entry.requires),
            ):
                rows += [rf"\quad \text{{{lead} }} {as_latex(term)}" for term in terms]
        if point := point_latex(self.point or {}):
            rows.append(r"\quad \text{fails at } " + r",\; ".join(point))
        return r"$\displaystyle \begin{aligned} & " + r" \\ & ".join(rows) + r" \end{aligned}$"
