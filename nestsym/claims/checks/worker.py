"""The process in which statements are read and judged, under limits of time and memory.

It takes pickled (entry, seconds) pairs on standard input. For each it sends ever better results
and then None. If it overruns, a watchdog outside the interpreter ends the process.
"""

import faulthandler
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue

from nestsym.claims.checks.judging import judge
from nestsym.claims.checks.results import CheckResult
from nestsym.claims.clock import interruptions
from nestsym.errors import InputError
from nestsym.reading.derivations import Entry
from nestsym.reading.entries import NotAClaim, check_directive, read_entry

_MEMORY_CAP = 2 << 30
_RECURSION_LIMIT = 6_000
# The search winds down a little early, so that the process can be used again.
_SEARCH_SHARE = 0.95


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already, or the system has none.
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))


def results_for(entry: Entry, seconds: float) -> Iterator[CheckResult]:
    try:
        if entry.kind == "directive":
            check_directive(entry)
            return
        reading = read_entry(entry)
    except NotAClaim as meaning:
        yield CheckResult("definition", reason=str(meaning))
    except InputError as error:
        in_tex = entry.kind == "formula" or (
            entry.kind == "directive" and entry.directives[-1].latex
        )
        yield CheckResult("skipped" if in_tex else "error", reason=str(error))
    else:
        yield from judge(reading, seconds * _SEARCH_SHARE)


def _receive(tasks: SimpleQueue[tuple[Entry, float]]) -> None:
    """Standard input closes when the parent ends, however it does, and then so does this."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def serve() -> None:
    # The libraries below may print; only results must reach the parent.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(message: CheckResult | None) -> None:
        pickle.dump(message, output)
        output.flush()

    _limit_memory()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    # Ctrl-C reaches the parent too, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tasks: SimpleQueue[tuple[Entry, float]] = SimpleQueue()
    threading.Thread(target=_receive, args=[tasks], daemon=True).start()
    send(None)
    while True:
        entry, seconds = tasks.get()
        faulthandler.dump_traceback_later(seconds, exit=True)
        for result in results_for(entry, seconds):
            send(result)
        faulthandler.cancel_dump_traceback_later()
        send(None)


if __name__ == "__main__":
    with interruptions():
        serve()
