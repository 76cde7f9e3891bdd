"""What an audit found, for a person and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nestsym.nested.links import Array
from nestsym.testing.judging import Outcome


@dataclass(frozen=True)
class Finding:
    """One kind of fault: the smallest input that shows it, and how many vectors do."""

    smallest: Outcome
    count: int
    cause: str | None

    def lines(self) -> Iterator[str]:
        rows, columns = self.smallest.vector["shape"]
        fault, detail = str(self.smallest.fault).capitalize(), self.smallest.detail
        yield f"{fault} on {_matrices(self.count)}. On the smallest, {rows} x {columns}, {detail}:"
        yield from evidence(self.smallest)
        if self.cause:
            yield f"Likely cause: {self.cause}."

    def as_json(self) -> dict[str, Any]:
        return _outcome_json(self.smallest) | {"count": self.count, "cause": self.cause}


@dataclass(frozen=True)
class Audit:
    """Vectors that are not `required` are reported apart, and never fail an audit."""

    subject: str
    tolerance: float
    outcomes: Sequence[Outcome]
    findings: Sequence[Finding]
    not_run: int = 0

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def required(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.vector["required"]]

    @property
    def apart(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.vector["required"]]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        tried = Counter(outcome.vector["regime"] for outcome in self.required)
        right = Counter(o.vector["regime"] for o in self.required if o.fault is None)
        yield (
            f"{'PASSED' if self.passed else 'FAILED'}: {self.subject} is right on {right.total()} "
            f"of {tried.total()} matrices, to within {self.tolerance:g}."
        )
        for regime in sorted(tried):
            yield f"  {regime:<16}{right[regime]:>3} of {tried[regime]}"
        if self.not_run:
            yield f"After a hang, the audit left out {_matrices(self.not_run)}."
        for finding in self.findings:
            yield ""
            yield from finding.lines()
        if self.apart:
            yield ""
            yield "Reported apart, and no reason to fail:"
        for outcome in self.apart:
            rows, columns = outcome.vector["shape"]
            why = (
                "converges slowly, as a power of n"
                if "convergence" in outcome.vector
                else "at the edge of overflow"
            )
            yield f"  {rows} x {columns}, {why}: {outcome.detail or 'right'}"

    def as_json(self) -> dict[str, Any]:
        return {
            "subject": self.subject,
            "passed": self.passed,
            "tolerance": self.tolerance,
            "matrices": len(self.required),
            "right": sum(outcome.fault is None for outcome in self.required),
            "not_run": self.not_run,
            "findings": [finding.as_json() for finding in self.findings],
            "apart": list(map(_outcome_json, self.apart)),
        }


def evidence(outcome: Outcome) -> Iterator[str]:
    """The input, and the expected answer against the one that came."""
    yield from _labelled("matrix", outcome.matrix)
    if (comparison := outcome.comparison) is not None:
        digits = int(np.clip(3 - np.log10(comparison.error), 7, 17))
        yield from _labelled("expected", comparison.expected, digits)
        yield from _labelled("got", comparison.got, digits)
        if comparison.quantity in ("fitness", "complexity"):
            free = "" if outcome.vector.get("determined", True) else "; blocks at your own scales"
            yield f"  (both scaled to mean 1{free})"


def _labelled(label: str, array: Array, digits: int = 12) -> Iterator[str]:
    texts = [[f"{number:.{digits}g}" for number in row] for row in np.atleast_2d(array)]
    width = max(len(text) for row in texts for text in row) if len(texts) > 1 else 0
    for row in texts:
        yield f"  {label:<9}" + " ".join(text.rjust(width) for text in row)
        label = ""


def _outcome_json(outcome: Outcome) -> dict[str, Any]:
    comparison = outcome.comparison
    return {
        "id": outcome.vector["id"],
        "matrix": outcome.vector["matrix"],
        "fault": outcome.fault,
        "detail": outcome.detail,
        "quantity": comparison and comparison.quantity,
        "expected": comparison and outcome.vector[comparison.quantity],
        "got": comparison and comparison.got.tolist(),
        "error": comparison and min(comparison.error, np.finfo(float).max.item()),
    }


def _matrices(count: int) -> str:
    return "1 matrix" if count == 1 else f"{count} matrices"
