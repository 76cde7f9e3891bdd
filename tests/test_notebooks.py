"""Each notebook runs from an empty folder. Its own assertions test what its prose says."""

import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from nbclient import NotebookClient

import nestsym
from nestsym.catalogue import select

FOLDER = Path(__file__).resolve().parents[1] / "notebooks"
each_notebook = pytest.mark.parametrize("name", sorted(p.name for p in FOLDER.glob("*.ipynb")))


def read(name):
    return nbformat.read(FOLDER / name, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@cache
def executed_cells(name):
    """The code cells with their outputs, from the same copy of nestsym that the tests import."""
    environment = os.environ | {
        "PYTHONPATH": str(Path(nestsym.__file__).parents[1]),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    with TemporaryDirectory() as folder:
        client = NotebookClient(read(name), timeout=300)
        return code_cells(client.execute(cwd=folder, env=environment))


def outputs_of(name):
    return [output for cell in executed_cells(name) for output in cell.outputs]


@each_notebook
def test_runs_and_draws_its_plots(name):
    plots = 0
    for cell in executed_cells(name):
        images = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        assert images == cell.source.count("plt.subplots("), cell.source
        plots += images
    assert plots > 0


@each_notebook
def test_warns_of_nothing(name):
    printed = "".join(output.get("text", "") for output in outputs_of(name))
    assert "Warning" not in printed


@each_notebook
def test_is_stored_without_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(notebook))


@each_notebook
def test_links_lead_to_files(name):
    prose = "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\(([\w./]+)\)", prose)
    assert [target for target in targets if not (FOLDER / target).is_file()] == []


def test_the_tour_lists_every_erratum():
    outputs = outputs_of("1_errata.ipynb")
    shown = "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
    errata = {entry.id for entry in select([]) if getattr(entry, "correction", None)}
    assert set(re.findall(r"^\| `(.+?)` \|", shown, re.MULTILINE)) == errata
