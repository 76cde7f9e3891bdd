"""Running entries in worker processes, which are reused until one overruns or dies."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from threading import Lock
from time import monotonic

from nestsym.claims.checks.results import CheckResult
from nestsym.reading.derivations import Entry

_MOST_WORKERS = 4
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


class Worker:
    """One process at a time, started when it is needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()
        self._closed = False

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise ChildProcessError("the check was stopped")
            if self._process is not None and self._process.poll() is None:
                return self._process
            # A fixed hash seed makes the search, and so each witness, the same in every run.
            paths = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "0"}
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if os.environ.get("NESTSYM_DEBUG") else subprocess.DEVNULL,
                env=os.environ | _ONE_THREAD | paths,
            )
        assert process.stdout is not None
        try:
            pickle.load(process.stdout)
        except EOFError:
            raise ChildProcessError(
                "the checker did not start; NESTSYM_DEBUG=1 shows why"
            ) from None
        return process

    def run(self, entry: Entry, seconds: float) -> CheckResult | None:
        """None for a directive that was understood."""
        if entry.kind in ("skipped", "unsupported"):
            return CheckResult("skipped", reason=entry.text, line=entry.line)
        process, result = self._started(), None
        assert process.stdin is not None and process.stdout is not None
        start = monotonic()
        try:
            pickle.dump((entry, seconds), process.stdin)
            process.stdin.flush()
            while (better := pickle.load(process.stdout)) is not None:
                result = better
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            late = monotonic() - start >= seconds
            cause = f"the time limit of {seconds:g} s" if late else "a limit of memory or size"
            result = result or CheckResult("undecided")
            if result.verdict == "undecided":
                result = replace(result, reason=f"the check was stopped at {cause}")
        except BaseException:
            self.stop()
            raise
        return result and replace(result, line=entry.line)

    def stop(self, for_good: bool = False) -> None:
        with self._lock:
            self._closed |= for_good
            process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:
                process.wait()


def results_in_order(
    entries: Sequence[Entry], seconds: float
) -> Generator[CheckResult | None, None, None]:
    """One result for each entry, from as many processes as there are cores to use."""
    count = max(min(os.cpu_count() or 1, _MOST_WORKERS, (len(entries) + 2) // 3), 1)
    workers = [Worker() for _ in range(count)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(entry: Entry) -> CheckResult | None:
        worker = idle.get()
        try:
            return worker.run(entry, seconds)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        yield from threads.map(run, entries)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop(for_good=True)
