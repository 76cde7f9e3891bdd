import json
import subprocess
import sys

import pytest

from nestsym.catalogue import explanations


@pytest.fixture(scope="session")
def verified():
    """What `nestsym verify --json` says of each entry."""
    command = [sys.executable, "-m", "nestsym", "verify", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == ""
    rows = {row["id"]: row for row in json.loads(done.stdout)["claims"]}
    assert done.returncode == int(not all(row["ok"] for row in rows.values()))
    return rows


@pytest.fixture(scope="session")
def explained():
    return explanations([], lambda stage: None)
