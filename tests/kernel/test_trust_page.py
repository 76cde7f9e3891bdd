"""docs/trust.md names every textbook theorem that a verdict can rest on."""

from pathlib import Path

from nestsym.kernel.citations import CITATIONS


def test_the_page_lists_exactly_the_textbook_theorems():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    section = page.split("### Textbook theorems")[1].split("\n#")[0]
    listed = {line[2:] for line in section.splitlines() if line.startswith("- ")}
    assert listed == {citation.source for citation in CITATIONS.values()} - {None}
