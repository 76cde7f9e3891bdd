import json

import pytest

from nestsym.cli import run


@pytest.fixture
def check_file(tmp_path, capsys):
    """Runs `nestsym check --json` on a file, for its exit status and its results."""

    def checked(content, name="derivation.txt", options=()):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = run(["check", "--json", "--file", str(path), *options])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return checked
