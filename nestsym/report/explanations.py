"""A checked claim as plain data, ready to print: its statement, evidence and every step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from nestsym.claims.checks.sides import computed_sides
from nestsym.claims.entries import Claim, Defines, Values, defining_equations
from nestsym.claims.points import point_latex, point_of, point_text
from nestsym.claims.proving import reasons_in, uninstantiated
from nestsym.claims.results import Result
from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, linear_parts
from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import RELATIONS, Eq, conjuncts
from nestsym.kernel.language.matrices import cols, rows
from nestsym.kernel.language.numbers import ADD, SUB
from nestsym.kernel.terms import (
    INT,
    MATRIX,
    KernelError,
    Term,
    as_term,
    substitute,
    subterms,
)
from nestsym.notation.latex import as_latex
from nestsym.notation.text import as_text
from nestsym.provers.proof import Lemma, Proof, Reason, Step
from nestsym.report.verdict_table import cross_check_words


@dataclass(frozen=True)
class Formula:
    text: str
    latex: str

    @staticmethod
    def of(term: Term) -> Formula:
        return Formula(as_text(term), as_latex(term))


@dataclass(frozen=True)
class Reference:
    """A reason for a step. Claims and lemmas have an `anchor`, at which a report explains them."""

    name: str
    anchor: str | None = None


@dataclass(frozen=True)
class Line:
    depth: int
    lead: str
    formula: Formula
    reasons: tuple[Reference, ...] = ()


@dataclass(frozen=True)
class Argument:
    """A lemma with its proof."""

    reference: Reference
    given: list[Formula]
    statement: Formula
    lines: list[Line]


@dataclass(frozen=True)
class Explanation:
    id: str
    verdict: str
    ok: bool
    says: str
    misprint: str | None
    reason: str | None
    statement: list[Formula]
    given: list[Formula]
    requires: list[Formula]
    notation: list[Formula]
    counterexample: list[Formula]
    sides: tuple[str, str] | None
    derived: Formula | None
    corrects: str | None
    correction: str | None
    lines: list[Line]
    lemmas: list[Argument]
    uses: tuple[str, ...]
    cites: tuple[str, ...]
    cross_check: str

    @property
    def heading(self) -> str:
        """Only a numbered equation is in the paper as it stands here; prose was put in symbols."""
        if self.correction and self.id.partition(".")[2].isdecimal():
            return "As printed"
        return "Corrected" if self.corrects else "Statement"


def _formulas(terms: Iterable[Term]) -> list[Formula]:
    return [Formula.of(term) for term in terms]


@cache
def _tidied(term: Term) -> Term:
    """With the constants in each index added up, so that a step shows n + 2 and not n + 1 + 1."""
    if term.sort is INT and term.op in (ADD, SUB):
        parts = linear_parts(term)
        constant = parts.pop(ONE, 0)
        if not parts:
            return as_term(constant)
        if list(parts.values()) == [1]:
            rest = _tidied(*parts)
            return rest + constant if constant > 0 else rest - -constant if constant else rest
    return term.op(*map(_tidied, term.args)) if term.args else term


def _reference(reason: Reason) -> Reference | None:
    """None for an earlier step of the same proof, which the reader has just seen."""
    if isinstance(reason, Claim):
        return Reference(reason.id, reason.id)
    if isinstance(reason, Lemma):
        name = reason.name.strip("_")
        # Lemmas can share a name, so a few digits of the formula's key tell them apart.
        return Reference(f"“{name.replace('_', ' ')}”", f"{name}-{reason.formula.key % 9973}")
    if isinstance(reason, Definition):
        return Reference(f"the definition of {reason.name.replace('_is_defined', '')}")
    if isinstance(reason, str):
        return Reference(CITATIONS[reason].source or f"the law “{reason.replace('_', ' ')}”")
    return None


def _references(reasons: Iterable[Reason]) -> tuple[Reference, ...]:
    return tuple(dict.fromkeys(filter(None, map(_reference, map(uninstantiated, reasons)))))


def proof_lines(proof: Proof, goal: Term, depth: int = 0) -> Iterator[Line]:
    """The steps of a proof, sub-proofs indented, and the step that joins them into `goal`."""
    for step in proof.steps:
        yield from _step_lines(step, depth)
    reasons = _references((*proof.standing, *proof.closing))
    yield Line(depth, "Hence" if proof.steps else "Directly,", Formula.of(_tidied(goal)), reasons)


def _step_lines(step: Step, depth: int) -> Iterator[Line]:
    lead = {"induction": "By induction,", "show": "We show", "obtain": "Choose"}.get(step.how, "")
    yield Line(depth, lead, Formula.of(_tidied(step.formula)), _references(step.reasons))
    leads = ("Base:", "Step:") if step.how == "induction" else ("Hence",)
    for part, closing in zip(step.parts, leads, strict=False):
        *inner, last = proof_lines(part, part.goal, depth + 1)
        yield from inner
        yield Line(last.depth, closing, last.formula, last.reasons)


def _lemmas(proof: Proof, found: dict[Lemma, None]) -> dict[Lemma, None]:
    """Those that the proof rests on, each after the ones that it uses."""
    for reason in reasons_in(proof):
        if isinstance(reason, Lemma) and reason not in found:
            _lemmas(reason.proof, found)[reason] = None
    return found


@cache
def _argument(lemma: Lemma) -> Argument:
    proof, reference = lemma.proof, _reference(lemma)
    assert reference is not None
    given = _formulas(hypothesis.formula for hypothesis in proof.hypotheses)
    return Argument(reference, given, Formula.of(proof.goal), list(proof_lines(proof, proof.goal)))


def _notation(terms: Iterable[Term], shown: Iterable[object] = ()) -> list[Term]:
    """The definitions that the terms mention, and those that they mention in turn."""
    found, pending, equations = set(shown), list(terms), list[Term]()
    while pending:
        for node in subterms(pending.pop(0)):
            if isinstance(node.op, Definition) and node.op not in found:
                found.add(node.op)
                pending += defining_equations(node.op)
                equations += defining_equations(node.op)
    return equations


def _sides(claim: Claim, result: Result) -> tuple[str, str] | None:
    """The values on the two sides of the first relation that the counterexample breaks."""
    point = point_of(result.point or {})
    for relation in conjuncts(claim.statement) if result.verdict == "refuted" else ():
        if relation.op in RELATIONS:
            with suppress(KernelError):
                rules.compute(~substitute(relation, point))
                left, right = (_value(side, point) for side in relation.args)
                return (left, right) if left and right else None
    return None


def _value(side: Term, point: dict[Term, Term]) -> str | None:
    if side.sort is not MATRIX:
        return computed_sides(Eq(side, 0), point)[0]
    height, width = (int(_value(size(side), point) or 0) for size in (rows, cols))
    entries = [
        [_value(side[i + 1, j + 1], point) or "" for j in range(width)] for i in range(height)
    ]
    if not all(map(all, entries)):
        return None
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in entries) + "]"


def _point(values: Values) -> list[Formula]:
    texts = (f"{name} = {value}" for name, value in point_text(values).items())
    return list(map(Formula, texts, point_latex(values)))


def explain(result: Result) -> Explanation:
    entry, proof = result.entry, result.proof
    claim = entry if isinstance(entry, Claim) else None
    given, requires = (claim.hypotheses, claim.requires) if claim else ((), ())
    refuted = result.verdict == "refuted"
    lines = proof and proof_lines(proof, claim.statement if claim and not refuted else proof.goal)
    compared = None if refuted or not result.cross_check else result.cross_check.as_json()
    return Explanation(
        id=result.id,
        verdict=result.verdict.value,
        ok=result.ok,
        says=entry.says,
        misprint=entry.misprint,
        reason=result.reason,
        statement=_formulas(entry.terms),
        given=_formulas(given),
        requires=_formulas(requires),
        notation=_formulas(
            _notation(
                (*entry.terms, *given), entry.definitions if isinstance(entry, Defines) else ()
            )
        ),
        counterexample=_point(result.point or {}),
        sides=_sides(claim, result) if claim else None,
        derived=None if result.derived is None else Formula.of(result.derived),
        corrects=claim.corrects.id if claim and claim.corrects else None,
        correction=result.correction.id if result.correction else None,
        lines=list(lines or ()),
        lemmas=[_argument(lemma) for lemma in _lemmas(proof, {})] if proof else [],
        uses=result.uses,
        cites=result.cites,
        cross_check=cross_check_words(compared),
    )
