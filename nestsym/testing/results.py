"""Auditing a file of results, which a program in any language has worked out for the vectors."""

from fractions import Fraction
from pathlib import Path
from typing import Any

from nestsym.errors import InputError
from nestsym.testing.auditing import SECTION_OF_KIND, findings_in
from nestsym.testing.findings import Audit, Finding
from nestsym.testing.judging import TOLERANCE, Outcome, checked_tolerance, judge
from nestsym.testing.vector_files import SECTIONS, read_json
from nestsym.testing.vectors import make_vectors

_KIND_OF_SECTION = {name: kind for kind, name in SECTION_OF_KIND.items()}


def audit_results(
    path: str | Path,
    vectors: dict[str, Any] | None = None,
    *,
    tolerance: float = TOLERANCE,
    seed: int = 0,
) -> Audit:
    """The file is a JSON list of objects, each with a vector's `id` and the quantities found.

    Every section of the vectors for which there is a result must be answered in full.
    """
    checked_tolerance(tolerance)
    results = _results_by_id(path)
    vectors = vectors or make_vectors(seed)
    known = {vector["id"] for name in SECTIONS for vector in vectors[name]}
    if unknown := [identity for identity in results if identity not in known]:
        raise InputError(
            f"{path}: no vector has the id {unknown[0]!r}; give the file that the results were "
            "made from with --vectors"
        )
    outcomes: list[Outcome] = []
    findings: list[Finding] = []
    for name in SECTIONS:
        if any(vector["id"] in results for vector in vectors[name]):
            judged = [judge(v, results.get(v["id"], {}), tolerance) for v in vectors[name]]
            findings += findings_in(judged, _KIND_OF_SECTION.get(name), lambda failure: failure)
            outcomes += judged
    return Audit(str(path), tolerance, outcomes, findings)


def _results_by_id(path: str | Path) -> dict[str, dict[str, Any]]:
    content = read_json(path)
    if isinstance(content, dict):
        # MATLAB writes a list of one object as the object.
        content = [content] if "id" in content else content.get("results")
    if not isinstance(content, list) or not content:
        raise InputError(f'{path} must hold a list such as [{{"id": "...", "fitness": [...]}}]')
    results = {}
    for number, result in enumerate(content, 1):
        match result:
            # R's jsonlite puts a single string in a list.
            case {"id": str(identity) | [str(identity)]} if identity not in results:
                results[identity] = {key.lower(): _numbers(value) for key, value in result.items()}
            case _:
                raise InputError(f"{path}: result {number} needs an id of its own")
    return results


def _numbers(value: Any, depth: int = 0) -> Any:
    """Other languages write NaN as null or "NA", and a rational as "2/3" or "2//3"."""
    if isinstance(value, list) and depth < 3:
        return [_numbers(item, depth + 1) for item in value]
    if isinstance(value, str) and "/" in value:
        try:
            return float(Fraction(value.replace("//", "/")))
        except (ValueError, ArithmeticError):
            return value
    return None if value == "NA" else value
