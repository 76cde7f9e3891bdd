"""Runs `measurements()` of each module here, or of those named, and prints a Markdown table."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def row(measurement):
    peer = ratio = target = ""
    if measurement.peer_seconds is not None:
        speedup = measurement.peer_seconds / measurement.seconds
        peer = f"{measurement.peer}: {duration(measurement.peer_seconds)}"
        ratio = f"{speedup:,.0f}" if speedup >= 100 else f"{speedup:.3g}"
        if measurement.target is not None:
            target = (
                f"{measurement.target:.3g}, {'met' if speedup >= measurement.target else 'missed'}"
            )
    cells = (measurement.task, duration(measurement.seconds), peer, ratio, target, measurement.note)
    return f"| {' | '.join(cells)} |"


def main(names):
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    print("| Task | nestsym | Peer | Peer ÷ nestsym | Target | Note |\n" + "|---" * 6 + "|")
    for name in names or [name for name in found if name != "__main__"]:
        for measurement in getattr(import_module(f"benchmarks.{name}"), "measurements", list)():
            print(row(measurement), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
