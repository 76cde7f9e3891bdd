"""What the benchmarks share: one row of the table, and how a time is taken."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

# Real tables that are not part of the project; rows that need them are left out where it is absent.
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Measurement:
    """`target` is the least `peer_seconds / seconds` that we aim for."""

    task: str
    seconds: float
    peer: str | None = None
    peer_seconds: float | None = None
    target: float | None = None
    note: str = ""


def best_time(function, repeats=3):
    """The least wall time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def python_time(*arguments, repeats=3, statuses=(0,)):
    """The least wall time of a new interpreter that is given these arguments."""

    def run():
        done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True)
        if done.returncode not in statuses:
            raise RuntimeError(f"{arguments} failed: {done.stderr.decode()}")

    return best_time(run, repeats)


def command_time(*arguments, repeats=3, statuses=(0,)):
    return python_time("-m", "nestsym", *arguments, repeats=repeats, statuses=statuses)


def sympy_import_time():
    return python_time("-c", "import sympy", repeats=5)
