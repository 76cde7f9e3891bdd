"""What `nestsym show` prints."""

from collections.abc import Iterable, Iterator
from textwrap import fill

from nestsym.report.explanations import Explanation, Formula, Line


def _steps(lines: Iterable[Line]) -> Iterator[tuple[int, str]]:
    for line in lines:
        yield 2 + 2 * line.depth, f"- {line.lead} {line.formula.text}".replace("-  ", "- ", 1)
        if line.reasons:
            yield 6 + 2 * line.depth, "by " + ", ".join(reason.name for reason in line.reasons)


def _listed(heading: str, items: Iterable[Formula | str]) -> Iterator[tuple[int, str]]:
    if texts := [item if isinstance(item, str) else item.text for item in items]:
        yield 0, f"{heading}:"
        yield from ((2, text) for text in texts)


def _paragraphs(claim: Explanation, lemmas: bool) -> Iterator[tuple[int, str]]:
    yield 0, f"{claim.id}: {claim.verdict}"
    yield from ((0, text) for text in (claim.says, claim.reason) if text)
    yield from _listed(claim.heading, claim.statement)
    yield from _listed("Misprint", filter(None, [claim.misprint]))
    yield from _listed("Given", claim.given)
    yield from _listed("Requires", claim.requires)
    yield from _listed("Where", claim.notation)
    point = [", ".join(value.text for value in claim.counterexample)] * bool(claim.counterexample)
    sides = (
        ["The left side is {} and the right side is {}.".format(*claim.sides)]
        if claim.sides
        else []
    )
    yield from _listed("Without that it fails at" if claim.requires else "False at", point + sides)
    yield from _listed("Derived from the model, and proved equal", filter(None, [claim.derived]))
    if claim.lines:
        yield 0, "Proof:"
        yield from _steps(claim.lines)
    for lemma in claim.lemmas if lemmas else ():
        yield from _listed(f"Lemma {lemma.reference.name}", [lemma.statement])
        if lemma.given:
            yield 4, "given " + "; ".join(formula.text for formula in lemma.given)
        yield from _steps(lemma.lines)
    if claim.lemmas and not lemmas:
        yield 2, f"It rests on {len(claim.lemmas)} lemmas; --lemmas prints their proofs."
    yield from _listed("Uses", [", ".join(claim.uses)] * bool(claim.uses))
    yield from _listed("Cites", claim.cites)
    yield from _listed("Cross-check", filter(None, [claim.cross_check]))


def claim_text(claim: Explanation, width: int, lemmas: bool = False) -> str:
    return "\n".join(
        fill(
            text,
            width,
            initial_indent=" " * indent,
            subsequent_indent=" " * (indent + 2 * bool(indent)),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for indent, text in _paragraphs(claim, lemmas)
    )
