import json
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from scipy.linalg import expm

import nestsym
from nestsym.cli import run
from nestsym.testing import assert_passes_audit, audit, make_vectors
from nestsym.testing.judging import Outcome
from nestsym.testing.shrinking import shrink


@pytest.fixture(scope="module")
def vectors():
    return make_vectors()


def fcm(M, steps=250, floor=1e-300, gamma=1.0, simultaneous=False):
    F, Q = np.ones(M.shape[0]), np.ones(M.shape[1])
    for _ in range(steps):
        previous, F = F, M @ Q
        F = np.maximum(F / F.mean(), floor)
        Q = 1 / (M.T @ (previous if simultaneous else F) ** -gamma)
        Q /= Q.mean()
    return F, Q


def mem(M, steps=250):
    F = [1] * len(M)
    for _ in range(steps):
        Q = [min(F[i] for i in np.flatnonzero(column)) for column in M.T]
        F = [sum(Q[j] for j in np.flatnonzero(row)) for row in M]
    return F


def by_eigenvectors(A):
    values, vectors = np.linalg.eigh(A)
    return vectors * np.exp(values) @ vectors.T


def ours(M, metric):
    found = nestsym.limits(M, metric)
    return (found.fitness, found.complexity) if found.is_determined else fcm(M)


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (fcm, "fcm"),
        (partial(fcm, steps=401, simultaneous=True), "fcm"),
        (lambda M: 1e-200 * fcm(M)[0][:, None], "fcm"),
        (lambda M: dict(enumerate(fcm(M)[0].astype(np.float32))), "fcm"),
        (lambda M: list(map(Fraction, fcm(M)[0])), "fcm"),
        (partial(ours, metric="fcm"), "fcm"),
        (partial(mem, steps=320), "mem"),
        (expm, "communicability"),
        (by_eigenvectors, "communicability"),
        (lambda A: nestsym.Model.from_matrix(A).communicability(), "communicability"),
    ],
)
def test_right_implementations_pass(function, kind, vectors):
    assert_passes_audit(function, kind, vectors=vectors)


def z_scores(M):
    F = fcm(M)[0]
    return (F - F.mean()) / F.std() if F.std() > 1e-9 else F


@pytest.mark.parametrize(
    ("function", "kind", "cause"),
    [
        (partial(fcm, steps=20, simultaneous=True), "fcm", "after 10 sweeps, or 20 steps of Eq. 1"),
        (lambda M: fcm(M, steps=len(M) + 3), "fcm", "stopped early"),
        (partial(fcm, floor=1e-4), "fcm", "a floor on scores"),
        (lambda M: fcm(M)[0] + 1e-3, "fcm", "shifted"),
        (partial(fcm, floor=0.05), "fcm", "a floor on scores"),
        (lambda M: M.sum(axis=1), "fcm", "the degrees"),
        (partial(fcm, gamma=0.5), "fcm", "exponent: the scores fit Q = (sum of F^-0.5)^-1"),
        (partial(fcm, gamma=2, floor=1e-100), "fcm", "wrong exponent"),
        (lambda M: np.sqrt(fcm(M)[0]), "fcm", "to the power 0.5"),
        (z_scores, "fcm", "another normalisation"),
        (lambda M: np.sort(fcm(M)[0]), "fcm", "another order"),
        (lambda M: (fcm(M)[0], 1 / M.sum(axis=0) + 1), "fcm", "the fitness is right"),
        (partial(mem, steps=60), "fcm", "--kind mem"),
        (partial(mem, steps=30), "mem", "after 30 steps"),
        (np.exp, "communicability", "entry by entry"),
        (lambda A: expm(A) - np.eye(len(A)), "communicability", "identity"),
        (lambda A: expm(1.0 * (A != 0)), "communicability", "weights are ignored"),
        (lambda A: np.eye(len(A)) + A + A @ A / 2, "communicability", "series ends at A^2"),
    ],
)
def test_mistakes_are_named(function, kind, cause, vectors):
    found = audit(function, kind, vectors=vectors | {"fcm": vectors["fcm"][:20]})
    assert not found.passed
    assert cause in str(found)


def test_a_failure_shrinks_to_a_smallest_matrix(vectors):
    def blind_to_a_fourth_row(M):
        F = fcm(M)[0]
        F[3:] *= 1.1
        return F

    [finding] = audit(blind_to_a_fourth_row, vectors=vectors).findings
    assert finding.smallest.matrix.tolist() == [[1], [1], [1], [1]]
    assert finding.cause is None


def test_a_large_failure_shrinks_too():
    def retry(matrix):
        return Outcome({"matrix": matrix.tolist()}) if min(matrix.shape) >= 4 else None

    smallest = shrink(retry(np.ones((6, 7), int)), retry, symmetric=False, seconds=60).matrix
    assert smallest.shape == (4, 4)
    assert smallest.sum() < 8


def test_only_the_scale_between_undetermined_blocks_is_free(vectors):
    undetermined = {"fcm": [vector for vector in vectors["fcm"] if not vector["determined"]]}

    def tilted(M, rows):
        F = fcm(M)[0]
        F[:rows] *= 7
        return F

    assert audit(partial(tilted, rows=2), vectors=undetermined).passed
    assert not audit(partial(tilted, rows=1), vectors=undetermined).passed


def test_slow_matrices_are_reported_apart(vectors):
    found = audit(fcm, vectors=vectors)
    assert found.passed
    assert {outcome.fault for outcome in found.apart} == {"wrong"}
    assert "power of n" in str(found)


SOURCE = """
import os, sys
import numpy as np
import nestsym
print("chatter on import")

def right(M):
    print("chatter")
    found = nestsym.limits(M)
    return found.fitness if found.is_determined else found.blocks[0].fitness * len(M)

def raises(M):
    return np.ones(len(M)) * (1 // (len(M) - 1))

def hangs(M):
    while True:
        pass

def dies(M):
    os._exit(3)

def nan(M):
    return np.full(len(M), np.nan)

def nothing(M):
    pass
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capfd, vectors):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "theirs.py").write_text(SOURCE)
    (tmp_path / "few.json").write_text(json.dumps(vectors | {"fcm": vectors["fcm"][:2]}))

    def audit_command(*arguments):
        return run(["audit", *arguments, "--vectors", "few.json"]), *capfd.readouterr()

    return audit_command


@pytest.mark.parametrize("target", ["theirs:right", "theirs.py:right"])
def test_the_command_passes_a_right_function_and_prints_only_json(command, target):
    status, out, _ = command(target, "--json")
    assert (status, json.loads(out)["right"]) == (0, 2)


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("raises", "ZeroDivisionError: integer division or modulo by zero (theirs.py, line 13)"),
        ("hangs", "no answer within 0.3 s"),
        ("dies", "ended the Python process"),
        ("nan", "holds NaN"),
        ("nothing", "None"),
    ],
)
def test_a_breakdown_is_a_finding(command, name, finding):
    status, out, _ = command(f"theirs.py:{name}", "--timeout", "0.3" if name == "hangs" else "20")
    assert status == 1
    assert finding in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["theirs.py"], "MODULE:FUNCTION"),
        (["absent.py:f"], "no file absent.py"),
        (["theirs:absent"], "no attribute 'absent'"),
        (["theirs:right", "--tolerance", "nan"], "tolerance"),
        (["absent.json"], "absent.json"),
    ],
)
def test_bad_usage(command, arguments, message):
    status, out, error = command(*arguments)
    assert (status, out) == (2, "")
    assert message in error
