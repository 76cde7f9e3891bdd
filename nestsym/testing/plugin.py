"""The pytest plugin. It imports nothing of weight until a test or a claim file asks for it."""

from fnmatch import fnmatch
from pathlib import Path

import pytest

_SECTION_OF_ARGUMENT = {
    "nestsym_fcm": "fcm",
    "nestsym_mem": "mem",
    "nestsym_iterate": "iterates",
    "nestsym_model": "models",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "nestsym_claim_files",
        "names of nestsym claim files to run as tests",
        type="args",
        default=["claims_*.py", "*_claims.py", "claims.py"],
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    def matches(setting: str) -> bool:
        return any(fnmatch(file_path.name, pattern) for pattern in parent.config.getini(setting))

    if not matches("nestsym_claim_files") or matches("python_files"):
        return None
    # Another project's claims.py is none of our business.
    if b"nestsym.claims" not in file_path.read_bytes():
        return None
    from nestsym.testing.claim_files import ClaimFile

    return ClaimFile.from_parent(parent, path=file_path)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test with an argument such as `nestsym_fcm` runs once for each required vector."""
    for argument, name in _SECTION_OF_ARGUMENT.items():
        if argument in metafunc.fixturenames:
            from nestsym.testing.vectors import section

            required = [vector for vector in section(name) if vector["required"]]
            metafunc.parametrize(argument, required, ids=[vector["id"] for vector in required])
