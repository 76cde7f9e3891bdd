"""Users' claim files must keep opening, so a name that they may use stays, even if we do not."""

import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from nestsym.kernel.citations import CITATIONS

STORED = tomllib.loads(Path(__file__).with_name("names_version_1.toml").read_text())


def test_every_citation_stays():
    assert set(STORED["citations"].split()) - set(CITATIONS) == set()


@pytest.mark.parametrize("module", ["api", "matrix_api", "dynamics_api"])
def test_every_name_of_the_api_stays(module):
    exported = import_module(f"nestsym.claims.{module}").__all__
    assert set(STORED[module].split()) - set(exported) == set()
