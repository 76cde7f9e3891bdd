"""The rank reduction beside the usual ways to the same numbers."""

import math
import tempfile
import tracemalloc
from pathlib import Path

import mpmath
import networkx as nx
import numpy as np
import sympy
from scipy.linalg import expm

from benchmarks.timing import Measurement, best_time, command_time, python_time, sympy_import_time
from nestsym import Model


def integer_factors(size, rank):
    V = np.random.default_rng(size).integers(-9, 10, (size, rank))
    return V, np.diag([(-1) ** k * (k + 1) for k in range(rank)])


def float_factors(size, rank):
    V = np.random.default_rng(size).normal(size=(size, rank)) / math.sqrt(size)
    return V, integer_factors(size, rank)[1].astype(float)


def exact_spectrum():
    V, Delta = integer_factors(150, 6)
    A = V @ Delta @ V.T
    matrix = sympy.Matrix(A)

    def ours(given):
        model = Model.from_matrix(given)
        return model.label, model.spectrum(digits=30)

    peer = best_time(matrix.charpoly)
    task = "Exact class and 30-digit spectrum, 150×150 of rank 6"
    for source, given in (("an array", A), ("a SymPy matrix", matrix)):
        seconds = best_time(lambda given=given: ours(given), 10)
        yield Measurement(f"{task}, from {source}", seconds, "SymPy charpoly", peer, 20)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.csv"
        np.savetxt(path, A, "%d", ",")
        load = "numpy.loadtxt(sys.argv[1], int, delimiter=',')"
        script = f"import sys, numpy, sympy; sympy.Matrix({load}).charpoly()"
        seconds, peer = command_time("model", path, "--digits", 30), python_time("-c", script, path)
    yield Measurement("The same, by `nestsym model FILE`", seconds, "a SymPy script", peer, 2)


def decimal_file():
    V, Delta = integer_factors(1000, 4)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.csv"
        np.savetxt(path, V @ Delta @ V.T / 1000, "%.3f", ",")
        seconds = command_time("model", path)
    yield Measurement("`nestsym model FILE`, 1,000×1,000 exact decimals of rank 4", seconds)


def float_communicability():
    V, Delta = float_factors(2000, 5)
    A = V @ Delta @ V.T
    peer, task = best_time(lambda: expm(A), 2), "Float communicability, n = 2,000, r = 5"
    seconds = best_time(lambda: Model(V, Delta).communicability(), 10)
    yield Measurement(task, seconds, "scipy.linalg.expm", peer, 50)
    seconds = best_time(lambda: Model.from_matrix(A).communicability())
    yield Measurement(f"{task}, from A itself", seconds, "scipy.linalg.expm", peer, 2)


def certified_communicability():
    V, Delta = integer_factors(40, 5)
    metric = sympy.Matrix(Delta) / 1000
    with mpmath.workdps(50):
        A = mpmath.matrix((V @ Delta @ V.T).tolist()) / 1000
        peer = best_time(lambda: mpmath.expm(A), 1)
    seconds = best_time(lambda: Model(V, metric).communicability(digits=50), 5)
    yield Measurement(
        "Communicability to 50 digits, n = 40, r = 5", seconds, "mpmath.expm", peer, 50
    )

    graph = nx.karate_club_graph()
    with mpmath.workdps(50):
        peer = best_time(lambda: mpmath.expm(mpmath.matrix(nx.to_numpy_array(graph))), 1)
    seconds = best_time(lambda: Model.from_matrix(graph).communicability(digits=50))
    yield Measurement(
        "The same for the karate club, n = 34, r = 27", seconds, "mpmath.expm", peer, 2
    )


def many_nodes():
    for size in (10**5, 10**6):
        V, Delta = float_factors(size, 10)

        def ours(V=V, Delta=Delta):
            model = Model(V, Delta)
            return model.spectrum(), model.exp.diagonal()

        seconds = best_time(ours)
        tracemalloc.start()
        ours()
        peak = tracemalloc.get_traced_memory()[1] + V.nbytes
        tracemalloc.stop()
        note = f"{seconds / size * 1e9:.0f} ns a node; {peak / 1e6:.0f} MB of arrays at the peak"
        yield Measurement(
            f"Spectrum and diagonal of exp(A), n = {size:,}, r = 10", seconds, note=note
        )


def formulas():
    def power():
        model = Model.from_matrix([["0.9", "0.5"], ["0.5", "0.1"]]).power(100)
        return model.label, model.multiplicities(30), model.exp.entry(1, 2, 30)

    yield Measurement("Class, spectrum and one entry of a 100th Kronecker power", best_time(power))
    for size in (10, 1000):
        data = "a=" + ",".join(map(str, range(size)))
        seconds = command_time("model", "1 + cos(a_i - a_j)", data, repeats=2)
        yield Measurement(f"`nestsym model '1 + cos(a_i - a_j)'`, {size:,} exact values", seconds)
    note = f"importing SymPy takes {sympy_import_time():.2g} s"
    for name in ("activity-driven", "simplicial"):
        yield Measurement(
            f"`nestsym model {name}`", command_time("model", name, repeats=2), note=note
        )


def measurements():
    for group in (
        exact_spectrum,
        decimal_file,
        float_communicability,
        certified_communicability,
        many_nodes,
        formulas,
    ):
        yield from group()
