"""Checking a user's own statement or derivation."""

import atexit
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from threading import Lock, Timer

from nestsym.claims.checks.processes import Worker, results_in_order
from nestsym.claims.checks.results import CheckResult
from nestsym.errors import InputError
from nestsym.reading.derivations import Entry, statement_entries

DEFAULT_TIMEOUT = 10.0
_LONGEST_TIMEOUT = 86_400
_LARGEST_FILE = 10_000_000
_IDLE_SECONDS = 5


def checked_timeout(timeout: float) -> float:
    if not isinstance(timeout, int | float) or not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most a day, in seconds: {timeout!r}")
    return timeout


class _Standby:
    """A worker that waits a few seconds for the next call, so that a loop need not restart it."""

    def __init__(self) -> None:
        self.owner = os.getpid()
        self._worker, self._busy = Worker(), Lock()
        self._timer = Timer(0, self._rest)
        atexit.register(self._rest)

    def _rest(self) -> None:
        if self.owner == os.getpid() and self._busy.acquire(blocking=False):
            self._worker.stop()
            self._busy.release()

    def run(self, entry: Entry, seconds: float) -> CheckResult | None:
        with self._busy:
            self._timer.cancel()
            result = self._worker.run(entry, seconds)
            if result is None or result.verdict == "undecided":
                # A search that failed may have filled its memory.
                self._worker.stop()
            self._timer = Timer(_IDLE_SECONDS, self._rest)
            self._timer.daemon = True
            self._timer.start()
            return result


_standby = _Standby()


def check(statement: str, timeout: float = DEFAULT_TIMEOUT) -> CheckResult:
    """Prove or refute `RELATION [for CONDITION, ...]`, in plain text or `$LaTeX$`.

    The work is done in another process, within `timeout` seconds and 2 GiB. A statement that
    cannot be read raises `InputError`.

    >>> check("x/x = 1").requires
    ['x != 0']
    """
    global _standby
    if not isinstance(statement, str):
        raise InputError(f"a statement is given as text, not as {type(statement).__name__}")
    if _standby.owner != os.getpid():
        _standby = _Standby()
    result = _standby.run(Entry(1, statement), checked_timeout(timeout))
    assert result is not None
    if result.verdict == "error":
        raise InputError(result.reason)
    return result


def file_entries(path: str | Path) -> list[Entry]:
    """The entries of a derivation or a .tex file; `-` is standard input."""
    source = sys.stdin.fileno() if path == "-" else path
    is_tex = Path(path).suffix.lower() in (".tex", ".ltx")
    # Prose in another encoding does no harm, and in a formula the stand-in character is refused.
    errors = "replace" if is_tex else "strict"
    try:
        with open(source, encoding="utf-8-sig", errors=errors, closefd=path != "-") as file:
            text = file.read(_LARGEST_FILE + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    if len(text) > _LARGEST_FILE:
        raise InputError(f"{path} has more than {_LARGEST_FILE:,} characters")
    if is_tex:
        from nestsym.reading.tex_files import tex_entries

        entries = list(tex_entries(text))
    else:
        entries = list(statement_entries(text))
    if not entries:
        raise InputError(f"{path} has no statement or displayed formula to check")
    return entries


def check_file(path: str | Path, timeout: float = DEFAULT_TIMEOUT) -> Iterator[CheckResult]:
    """The results for a derivation or a .tex file, in order. `timeout` is for each statement."""
    return filter(None, results_in_order(file_entries(path), checked_timeout(timeout)))
