"""A file of claims as pytest tests, one for each claim."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from nestsym.catalogue import file_entries, verify
from nestsym.claims.entries import Entry
from nestsym.errors import InputError


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            entries = file_entries(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for entry in entries:
            yield ClaimItem.from_parent(self, name=entry.id, entry=entry)


class ClaimItem(pytest.Item):
    def __init__(self, *, entry: Entry, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.entry = entry

    def runtest(self) -> None:
        [result] = verify(self.entry)
        if not result.ok:
            point = ", ".join(f"{k} = {v}" for k, v in (result.counterexample or {}).items())
            details = filter(
                None, [point and f"at {point}", result.reason and f"({result.reason})"]
            )
            pytest.fail(" ".join([f"{result.id} is {result.verdict}", *details]), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
