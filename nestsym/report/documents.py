"""The report on a catalogue, errata first, as a page, a LaTeX document or Markdown."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from html import unescape
from typing import Any
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from nestsym.notation.escaping import latex_text
from nestsym.report.dependency_graph import dependency_graph
from nestsym.report.explanations import Explanation, Formula
from nestsym.report.line_breaks import unbreakable_parts
from nestsym.report.verdict_table import tally_words

FORMATS = (".html", ".tex", ".md")


@cache
def _mathml(formula: Formula) -> Markup:
    from latex2mathml.converter import convert_to_element

    parts = []
    for part in unbreakable_parts(formula.latex):
        element = convert_to_element(part, display="block")
        element.attrib = {"displaystyle": "true"}
        for node in element.iter():
            # The converter writes characters as references, and passes on links that it is given.
            node.text = node.text and unescape(node.text)
            node.attrib.pop("href", None)
            if node.text in ("(", ")", "[", "]") and "stretchy" not in node.attrib:
                node.set("stretchy", "false")
        parts.append(tostring(element, encoding="unicode"))
    return Markup("<wbr>".join(parts))


def _boxed(formula: Formula) -> str:
    return r"\allowbreak".join(rf"\piece{{{part}}}" for part in unbreakable_parts(formula.latex))


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", " ".join(text.splitlines()))


def _markdown_math(formula: Formula) -> str:
    return f"$`{formula.latex}`$"


def _environment(suffix: str) -> Environment:
    # TeX's own braces and percent signs would clash with Jinja's.
    tex_delimiters: dict[str, Any] = {
        "block_start_string": "<%",
        "block_end_string": "%>",
        "comment_start_string": "<#",
        "variable_start_string": "<<",
        "variable_end_string": ">>",
        "comment_end_string": "#>",
    }
    environment = Environment(
        loader=PackageLoader("nestsym.report"),
        autoescape=suffix == ".html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **(tex_delimiters if suffix == ".tex" else {}),
    )
    filters: dict[str, dict[str, Any]] = {
        ".html": {"math": _mathml},
        ".tex": {"math": _boxed, "text": latex_text},
        ".md": {"math": _markdown_math, "text": _markdown_text},
    }
    environment.filters |= filters[suffix]
    return environment


def report(
    claims: Sequence[Explanation], papers: Mapping[str, str], suffix: str, proofs: bool = True
) -> str:
    """`papers` gives the citation for each prefix of an id. Without `proofs`, only the errata."""
    by_id = {claim.id: claim for claim in claims}
    lemmas = {lemma.reference.anchor: lemma for claim in claims for lemma in claim.lemmas}
    return (
        _environment(suffix)
        .get_template(f"report{suffix}.jinja")
        .render(
            claims=claims,
            by_id=by_id,
            papers={
                p: title for p, title in papers.items() if any(i.startswith(f"{p}.") for i in by_id)
            },
            errata=[claim for claim in claims if claim.verdict == "refuted"],
            conditional=[claim for claim in claims if claim.verdict == "conditional"],
            misprints=[claim for claim in claims if claim.misprint],
            lemmas=list(lemmas.values()),
            anchors=by_id.keys() | lemmas.keys(),
            verdicts=Counter(claim.verdict for claim in claims).most_common(),
            tally=tally_words([claim.verdict for claim in claims]),
            graph=dependency_graph(claims),
            proofs=proofs,
        )
    )
