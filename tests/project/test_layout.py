"""Imports point down the layout of docs/architecture.md, and the wheel holds all of it."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = [
    {"__main__", "__init__"},
    {"cli"},
    {"testing"},
    {"catalogue", "checking", "experiments", "modelling", "scoring"},
    {"proofs"},
    {"report"},
    {"claims"},
    {"reading"},
    {"nested", "lowrank"},
    {"provers"},
    {"notation"},
    {"kernel"},
    {"digits", "exports", "files"},
    {"errors", "rationals"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(path):
    return [name.split(".")[1:] for name in imports(path) if name.startswith("nestsym.")]


def test_imports_point_down():
    upward = set()
    for path in (ROOT / "nestsym").rglob("*.py"):
        home = path.relative_to(ROOT / "nestsym").parts[0].removesuffix(".py")
        for target, *_ in own_imports(path):
            beside = home in ("nested", "lowrank") and DEPTH[target] == DEPTH[home]
            if target != home and (DEPTH[target] < DEPTH[home] or beside):
                upward.add((str(path.relative_to(ROOT)), target))
    assert upward == set()


def test_the_catalogue_uses_only_the_public_claim_api():
    used = {
        tuple(name[:2]) for path in (ROOT / "proofs").rglob("*.py") for name in own_imports(path)
    }
    assert ("claims", "api") in used
    private = {n for n in used if n[0] not in ("nested", "lowrank") and not n[1].endswith("api")}
    assert private == set()


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        ".".join(("nestsym", *path.parent.relative_to(base).parts))
        for base, folder in ((ROOT / "nestsym", ROOT / "nestsym"), (ROOT, ROOT / "proofs"))
        for path in folder.rglob("__init__.py")
    ]
    assert sorted(listed) == sorted(found)


@pytest.mark.parametrize("command", ["", "verify", "check", "report", "audit"])
def test_help_loads_no_heavy_library(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "nestsym", *command.split(), "--help"]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "usage: nestsym" in done.stdout
    assert loaded & {"sympy", "scipy", "numpy", "z3", "mpmath", "matplotlib", "pandas"} == set()
