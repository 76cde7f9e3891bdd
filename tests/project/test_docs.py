"""Every example in the README and the docs runs, in an empty folder, and prints what is shown."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def run_console(text):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        as_modules = re.sub(
            r"(^|[|&] )(nestsym|pytest)\b", rf"\1{shlex.quote(sys.executable)} -m \2", command
        )
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "COLUMNS": "100"}
        done = subprocess.run(
            as_modules,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=environment,
        )
        assert "Traceback" not in done.stdout, done.stdout
        if shown:
            assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), (
                f"$ {command}\n{done.stdout}"
            )
        else:
            assert done.returncode == 0, f"$ {command}\n{done.stdout}"


def has_examples(page):
    return re.search(r"^```(pycon|console)", page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    for _, title, text in blocks:
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
    names = {}
    for kind, _, text in blocks:
        if kind == "console":
            run_console(text)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert (
                doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False).failed == 0
            )
            names = example.globs


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: re.findall(
            r"\]\((?!https?:)([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8")
        )
        for page in PAGES
    }
    assert [
        (p.name, link) for p in PAGES for link in links[p] if not (p.parent / link).exists()
    ] == []
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links[PAGES[0]])
