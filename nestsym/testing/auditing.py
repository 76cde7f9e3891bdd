"""Running somebody's function against the vectors."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import numpy as np

from nestsym.checking import checked_timeout
from nestsym.errors import InputError
from nestsym.nested.links import Array
from nestsym.testing.answers import Vector, communicability_vector, limit_vector
from nestsym.testing.calling import Reply, Worker, call
from nestsym.testing.causes import likely_cause
from nestsym.testing.findings import Audit, Finding
from nestsym.testing.judging import TOLERANCE, Fault, Outcome, checked_tolerance, judge
from nestsym.testing.shrinking import shrink
from nestsym.testing.vectors import is_fair, section

SECTION_OF_KIND = {"fcm": "fcm", "mem": "mem", "communicability": "models"}
TIMEOUT = 10.0
_SECONDS_TO_SHRINK = 10


def audit(
    function: str | Callable[[Array], Any],
    kind: str = "fcm",
    *,
    tolerance: float = TOLERANCE,
    seed: int = 0,
    vectors: dict[str, Any] | None = None,
    unweighted: bool = False,
    timeout: float = TIMEOUT,
    progress: Callable[[str], None] = lambda stage: None,
) -> Audit:
    """Judge a function of a matrix, whose `kind` is `fcm`, `mem` or `communicability`.

    `"MODULE:FUNCTION"` runs in a process of its own, with `timeout` seconds for each matrix; a
    callable runs here, without a limit. `unweighted` keeps to graphs without weights or loops.
    """
    checked_tolerance(tolerance)
    if kind not in SECTION_OF_KIND:
        raise InputError(f"the kind must be one of {', '.join(SECTION_OF_KIND)}, not {kind!r}")
    checked_timeout(timeout)
    if isinstance(function, str) and not all(function.rpartition(":")):
        raise InputError(
            f"name a function as MODULE:FUNCTION or FILE.py:FUNCTION, not {function!r}"
        )
    name = SECTION_OF_KIND[kind]
    suite = section(name, seed) if vectors is None else vectors[name]
    if unweighted and kind == "communicability":
        suite = [vector for vector in suite if vector["regime"] == "graph"]
    if not any(vector["required"] for vector in suite):
        raise InputError(f"there are no vectors for {kind}")

    with ExitStack() as stack:
        ask: Callable[[Any], Reply]
        if isinstance(function, str):
            subject, ask = function, stack.enter_context(closing(Worker(function, kind, timeout)))
        else:
            subject, ask = getattr(function, "__name__", "it"), partial(call, function, kind)

        def run(vector: Vector) -> Outcome:
            reply = ask(vector["matrix"])
            if "answer" in reply:
                return judge(vector, reply["answer"], tolerance)
            return Outcome(vector, Fault(reply["fault"]), reply["detail"])

        def smallest(failure: Outcome) -> Outcome:
            progress(f"shrinking a matrix on which the result is {failure.fault}")
            retry = partial(_same_fault, run, kind, failure.fault)
            return shrink(failure, retry, kind == "communicability", _SECONDS_TO_SHRINK)

        outcomes: list[Outcome] = []
        for vector in sorted(suite, key=lambda vector: not vector["required"]):
            progress(f"matrix {len(outcomes) + 1} of {len(suite)}")
            outcomes.append(run(vector))
            # Each further hang would cost the whole timeout.
            if outcomes[-1].fault is Fault.HUNG:
                break
        found = findings_in(outcomes, kind, smallest)
    return Audit(subject, tolerance, outcomes, found, not_run=len(suite) - len(outcomes))


def findings_in(
    outcomes: Sequence[Outcome], kind: str | None, smallest: Callable[[Outcome], Outcome]
) -> list[Finding]:
    """One finding for each fault, smallest matrix first. Without a `kind`, no cause is sought."""
    failures = (
        [outcome for outcome in outcomes if outcome.fault is fault and outcome.vector["required"]]
        for fault in Fault
    )
    findings = [
        Finding(smallest(alike[0]), len(alike), kind and likely_cause(kind, alike))
        for alike in failures
        if alike
    ]
    return sorted(findings, key=lambda finding: np.prod(finding.smallest.vector["shape"]))


def _same_fault(
    run: Callable[[Vector], Outcome], kind: str, fault: Fault | None, matrix: Array
) -> Outcome | None:
    if kind == "communicability":
        outcome = run(communicability_vector(matrix))
        return outcome if outcome.fault is fault else None
    vector = limit_vector(matrix, kind)
    if not vector["required"]:
        return None
    outcome = run(vector)
    return outcome if outcome.fault is fault and is_fair(vector, kind) else None
