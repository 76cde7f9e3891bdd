import re
import shutil
import subprocess
from pathlib import Path

import pytest

import nestsym
from nestsym.catalogue import PAPERS
from nestsym.cli import run
from nestsym.report.documents import report
from nestsym.report.line_breaks import unbreakable_parts

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")

HOSTILE = r"""
from nestsym.claims.api import Claim, real
x = real("x")
Claim("mine.square", x**2 >= 0, says=r"<script>alert(1)</script> \input{/dev/null} 100% $x_1 & é")
"""


def compile_tex(folder, text):
    (folder / "document.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "document.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall(r"Overfull \\hbox.*", done.stdout) == []


def test_the_errata_page_in_the_docs_is_current(explained):
    page = Path(__file__).parents[2] / "docs" / "errata.md"
    assert page.read_text(encoding="utf-8") == report(explained, PAPERS, ".md", proofs=False), (
        "run: nestsym report --errata-only -o docs/errata.md"
    )


def test_the_page_is_self_contained_with_errata_first(explained):
    page = report(explained, PAPERS, ".html")
    assert page.index('id="errata"') < page.index('id="claims"') < page.index("<svg")
    assert not re.search(r"\bsrc=|<link|@import|url\(|https?:", page)
    targets = set(re.findall(r'\bid="([^"]+)"', page))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= targets
    assert {claim.id for claim in explained} <= targets
    assert re.findall(r"<m[ion][^>]*>\\[a-zA-Z]+", page) == [], "a command was not typeset"


@needs_pdflatex
def test_the_latex_report_compiles_without_overfull_lines(explained, tmp_path):
    compile_tex(tmp_path, report(explained, PAPERS, ".tex"))


@needs_pdflatex
def test_macros_and_derivations_compile_in_a_manuscript(tmp_path):
    names = ("wu.6", "wu.6.corrected", "wu.17", "wu.22")
    assert run(["latex", *names, "--macros", "-o", str(tmp_path / "formulas.tex")]) == 0
    body = r"\[\wuSixCorrected\] \wuOneSeven" + "\n" + nestsym.latex(*names[1:], style="derivation")
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\input{formulas}"
    compile_tex(tmp_path, f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}")


@pytest.mark.parametrize("suffix", [".html", ".md", pytest.param(".tex", marks=needs_pdflatex)])
def test_a_users_words_stay_text(tmp_path, suffix):
    (tmp_path / "mine.py").write_text(HOSTILE, encoding="utf-8")
    target = tmp_path / f"report{suffix}"
    assert run(["report", str(tmp_path / "mine.py"), "-o", str(target)]) == 0
    text = target.read_text(encoding="utf-8")
    assert "alert(1)" in text
    assert "<script>alert" not in text
    if suffix == ".tex":
        assert r"\input" not in text
        compile_tex(tmp_path, text)


@pytest.mark.parametrize(("name", "complaint"), [("r.pdf", "must end in"), ("no/r.md", "folder")])
def test_a_bad_output_name_writes_nothing(tmp_path, capsys, name, complaint):
    assert run(["report", "wu.4", "-o", str(tmp_path / name)]) == 2
    assert complaint in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_breaking_a_formula_loses_nothing(explained):
    def bare(latex):
        return re.sub(r"\{\}|\\(left|right|Big)(?=[()])", "", latex)

    formulas = [line.formula.latex for claim in explained for line in claim.lines]
    assert any(len(unbreakable_parts(latex)) > 3 for latex in formulas)
    for latex in formulas:
        assert bare("".join(unbreakable_parts(latex))) == bare(latex)
