"""`nestsym limits` beside fermi-cref (`pip install fermi-cref`) and mpmath, and at scale."""

import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import mpmath
import numpy as np
from scipy import sparse
from scipy.io import mmwrite

import nestsym
from benchmarks.timing import DATA, Measurement, best_time, command_time, python_time

FERMI_SCRIPT = """
import sys, fermi, scipy.io
fermi.efc(scipy.io.mmread(sys.argv[1]).tocsr()).get_fitness_complexity()
"""
# Linux's own count, since the one in `resource` is inherited from the parent process.
MEMORY_SCRIPT = """
import sys, pathlib, nestsym
nestsym.limits(sys.argv[1], sys.argv[2]).ranks
status = pathlib.Path("/proc/self/status")
if status.exists():
    print(int(status.read_text().split("VmHWM:")[1].split()[0]) // 1000, "MB at the peak")
"""


def measurements():
    with TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.mtx"
        if DATA.is_dir():
            yield from real_tables(path)
        yield from staircases()
        yield from large_matrices(path)


def overall(matrix, **options):
    result = nestsym.limits(matrix, **options)
    return result.fitness, result.complexity


def real_tables(path):
    trade = DATA / "trade" / "world_trade_1998_2000.csv"
    matrices = {"trade": nestsym.limits(trade, rca=True).links.sparse()}
    for name in ("M_PL_062", "M_PL_010", "M_PL_015"):
        matrices[name] = nestsym.limits(DATA / "web-of-life" / f"{name}.csv").links.sparse()
    for name, target in (("trade", 2), ("M_PL_062", 2), ("M_PL_015", None), ("M_PL_010", None)):
        yield from beside_fermi(name, matrices[name], target, path)
    for name in ("trade", "M_PL_010"):
        yield Measurement(
            f"FCM, 50 certified digits, {name}",
            best_time(partial(overall, matrices[name], digits=50), 7),
            "mpmath sweeps",
            best_time(partial(mpmath_sweeps, matrices[name], 50), 1),
            target=50,
        )
    yield Measurement(
        "MEM, exact, trade", best_time(partial(overall, matrices["trade"], metric="mem"))
    )
    yield Measurement(
        "`nestsym limits --rca`, trade as CSV", command_time("limits", trade, "--rca")
    )


def beside_fermi(name, matrix, target, path):
    task = f"FCM, 12 certified digits, {name}"
    seconds = best_time(partial(overall, matrix, digits=12), 9)
    if not find_spec("fermi"):
        yield Measurement(task, seconds, note="fermi-cref is not installed")
        return
    from fermi import efc

    peer = best_time(lambda: efc(sparse.csr_matrix(matrix)).get_fitness_complexity(), 9)
    yield Measurement(task, seconds, "fermi-cref", peer, target)
    if target:
        mmwrite(path, matrix)
        seconds = command_time("limits", path, "--digits", 12, "--json")
        peer = python_time("-c", FERMI_SCRIPT, path, repeats=2)
        yield Measurement(f"{task}, as a command", seconds, "a fermi-cref script", peer, target)


def mpmath_sweeps(matrix, digits):
    """Eq. 13 until a sweep changes no score in its first `digits` digits."""
    rows, columns = matrix.tolil().rows, matrix.T.tolil().rows
    with mpmath.workdps(digits + 5):
        fitness, change = [mpmath.mpf(1)] * len(rows), 1
        while change > 10.0**-digits:
            inverse = [1 / score for score in fitness]
            complexity = [1 / mpmath.fsum(inverse[i] for i in column) for column in columns]
            swept = [mpmath.fsum(complexity[j] for j in row) for row in rows]
            mean = mpmath.fsum(swept) / len(swept)
            fitness = [score / mean for score in swept]
            change = max(abs(new * old - 1) for new, old in zip(fitness, inverse, strict=True))
    return fitness


def staircases():
    def ratios(degrees):
        stairs = nestsym.Staircase.from_degrees(degrees)
        return [(stairs.limit_ratios(metric), stairs.blocks(metric)) for metric in ("fcm", "mem")]

    def scores(degrees):
        return overall(nestsym.Staircase.from_degrees(degrees))

    random = np.random.default_rng(0)
    small, large = (random.permutation(random.integers(1, 4, n).cumsum()) for n in (10**5, 10**6))
    for task, function in (("exact ratios and blocks", ratios), ("certified FCM scores", scores)):
        tenth, seconds = best_time(partial(function, small)), best_time(partial(function, large), 1)
        yield Measurement(
            f"Staircase of 10⁶ rows, {task}",
            seconds,
            "15 × the time of 10⁵ rows",
            15 * tenth,
            target=1,
            note=f"{seconds / tenth:.1f} × the time of 10⁵ rows",
        )


def large_matrices(path):
    random = np.random.default_rng(0)
    for kind, links, skew in (("uniform", 160_000, 1), ("skewed", 40_000, 2.5)):
        cells = tuple((size * random.random(links) ** skew).astype(int) for size in (2000, 8000))
        mmwrite(path, sparse.csr_array((np.ones(links), cells), shape=(2000, 8000)))
        for metric in ("fcm", "mem"):
            command = [sys.executable, "-c", MEMORY_SCRIPT, path, metric]
            memory = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            yield Measurement(
                f"`nestsym limits`, {metric.upper()}, {kind} 2,000 × 8,000 with {links:,} links",
                command_time("limits", path, "--metric", metric, repeats=1),
                note=memory.strip(),
            )
