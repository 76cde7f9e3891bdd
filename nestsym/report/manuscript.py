"""Checked claims as LaTeX for a manuscript: formulas, aligned derivations, or named macros."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import wrap

from nestsym.claims.results import Result
from nestsym.errors import InputError
from nestsym.notation.escaping import latex_text
from nestsym.report.explanations import explain
from nestsym.report.line_breaks import unbreakable_parts

_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
# In characters that are set, for the text width of the article class.
_LINE_WIDTH = 50


def macro_name(claim_id: str) -> str:
    """A TeX name has only letters: wu.17 is \\wuOneSeven, wu.6.corrected is \\wuSixCorrected."""
    first, *rest = re.findall(r"[A-Za-z]+|\d", claim_id)
    words = [_DIGITS[int(word)] if word.isdigit() else word.capitalize() for word in (first, *rest)]
    return "\\" + (words[0] if first.isdigit() else first) + "".join(words[1:])


def _comments(result: Result) -> list[str]:
    claim = explain(result)
    lines = [f"{claim.id}: {claim.verdict}" + f"; see {claim.correction}" * bool(claim.correction)]
    lines += [f"given {formula.latex}" for formula in (*claim.given, *claim.requires)]
    return ["% " + " ".join(line.splitlines()) for line in lines]


def _macros(results: Sequence[Result]) -> str:
    for name, count in Counter(macro_name(result.id) for result in results).items():
        if count > 1:
            raise InputError(f"two claims would both be named {name}")
    definition = r"\newcommand{{{}}}{{\ensuremath{{{}}}}}".format
    return "\n\n".join(
        "\n".join([*_comments(result), definition(macro_name(result.id), result.entry.latex())])
        for result in results
    )


def _width(latex: str) -> int:
    """Too much for a fraction, whose two lines both count."""
    bare = re.sub(r"\\(text|frac|left|right|math\w+|operatorname)\b|[{}^_&]", "", latex)
    return len(re.sub(r"\\[a-zA-Z]+", "x", bare).replace(" ", "")) + 2 * latex.count("quad")


def _rows(latex: str, lead: str, depth: int) -> list[str]:
    indent = "&" + r"\quad" * depth
    rows = [indent + (rf" \text{{{latex_text(lead)} }} " if lead else " ")]
    for place, part in enumerate(unbreakable_parts(latex)):
        if place and _width(rows[-1] + part) > _LINE_WIDTH:
            rows.append(indent + r" \qquad ")
        rows[-1] += part.removeprefix("{}")
    return rows


def _derivation(result: Result) -> str:
    claim = explain(result)
    rows = [
        row for given in (*claim.given, *claim.requires) for row in _rows(given.latex, "Given", 0)
    ]
    for line in claim.lines:
        rows += _rows(line.formula.latex, line.lead, line.depth)
        reasons = wrap("by " + "; ".join(reason.name for reason in line.reasons), 60)
        rows += [
            "&" + r"\quad" * line.depth + rf" \qquad \text{{\footnotesize {latex_text(part)}}}"
            for part in (reasons if line.reasons else ())
        ]
    if not claim.lines:
        lead = "It is false that" if claim.verdict == "refuted" else ""
        rows += [row for formula in claim.statement for row in _rows(formula.latex, lead, 0)]
        rows += [row for value in claim.counterexample for row in _rows(value.latex, "at", 1)]
    return "\n".join(
        [_comments(result)[0], r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"]
    )


def manuscript_latex(results: Sequence[Result], style: str) -> str:
    formulas = [result for result in results if result.entry.terms]
    if not formulas:
        raise InputError(f"{results[0].id} reports on data, and has no formula")
    if style == "formula":
        return "\n".join(result.entry.latex() for result in formulas)
    if style == "derivation":
        return "\n\n".join(map(_derivation, formulas))
    if style == "macros":
        return _macros(formulas)
    raise InputError(f"the style must be formula, derivation or macros, not {style!r}")
