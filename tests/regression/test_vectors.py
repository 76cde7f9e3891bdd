import json
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest

from nestsym import InputError
from nestsym.cli import run
from nestsym.experiments import at_step, fcm_iterates, mem_iterates
from nestsym.testing import audit_results, make_vectors, read_vectors
from nestsym.testing.answers import limit_vector
from nestsym.testing.judging import judge
from nestsym.testing.shrinking import small_matrices
from nestsym.testing.vector_files import SECTIONS
from nestsym.testing.vectors import is_fair, section

STORED = Path(__file__).with_name("vectors-version-1.json")


@pytest.fixture(scope="module")
def vectors():
    return make_vectors(seed=1)


def number(text):
    value = Fraction(text)
    return mpmath.mpf(value.numerator) / value.denominator


def test_the_command_is_seeded(vectors, tmp_path):
    assert run(["vectors", "--seed", "1", "-o", str(tmp_path / "v.json")]) == 0
    assert read_vectors(tmp_path / "v.json") == vectors
    assert section("mem", seed=2) != vectors["mem"]


def test_every_regime_is_covered(vectors):
    for metric in ("fcm", "mem"):
        regimes = {vector["regime"] for vector in vectors[metric]}
        assert regimes == {"positive", "exponential", "power", "ties", "not nested", "disconnected"}
        for vector in vectors[metric]:
            assert vector["required"] == (vector["regime"] != "power") == is_fair(vector, metric)
    assert not all(vector["determined"] for vector in vectors["fcm"])
    classes = {f"{rank}.{p}" for rank in (1, 2, 3) for p in range(rank + 1)}
    assert classes <= {vector["class"] for vector in vectors["models"]}


@pytest.mark.parametrize("metric", ["fcm", "mem"])
def test_limits_agree_with_the_definition_to_their_last_digits(vectors, metric):
    chosen = [v for v in vectors[metric] if v["regime"] == "not nested" and v["shape"][0] < 7]
    with mpmath.workdps(40):
        for vector in chosen[-4:]:
            matrix, one = vector["matrix"], mpmath.mpf(1)
            iterates = fcm_iterates(matrix, one, order="sweep")
            found = at_step(mem_iterates(matrix, one) if metric == "mem" else iterates, 700)
            errors = [abs(x - number(y)) for x, y in zip(found[0], vector["fitness"], strict=True)]
            assert max(errors) < 1e-27


def test_models_agree_with_the_full_exponential(vectors):
    with mpmath.workdps(80):
        for vector in vectors["models"]:
            V, Delta, psi, found = (
                mpmath.matrix([list(map(number, row)) for row in vector[name]])
                for name in ("V", "Delta", "psi", "communicability")
            )
            A = mpmath.matrix(vector["matrix"])
            assert mpmath.mnorm(A - V * Delta * V.T) < 1e-70
            exponential = mpmath.expm(A)
            size = mpmath.mnorm(exponential)
            assert mpmath.mnorm(found - exponential) < 1e-28 * size
            assert mpmath.mnorm(mpmath.eye(A.rows) + V * psi * V.T - exponential) < 1e-25 * size


def test_the_small_matrices_are_all_there():
    counts = {(2, 2): 3, (2, 3): 5, (3, 2): 5, (3, 3): 17, (3, 4): 42}
    shapes = [matrix.shape for matrix in small_matrices()]
    assert {shape: shapes.count(shape) for shape in counts} == counts


def right_answer(vector):
    if vector.get("determined", True):
        return vector["floats"]
    return at_step(fcm_iterates(vector["matrix"], 1.0), 100)._asdict()


def write_results(path, vectors, change=lambda results: None):
    results = [{"id": v["id"], **right_answer(v)} for name in SECTIONS for v in vectors[name]]
    change(results)
    path.write_text(json.dumps(results))
    return path


def test_a_stored_version_1_file_still_judges_results(tmp_path):
    stored = read_vectors(STORED)
    assert audit_results(write_results(tmp_path / "r.json", stored), stored).passed
    for old in stored["fcm"]:
        new = limit_vector(np.array(old["matrix"]), "fcm", old["regime"])
        assert new["id"] == old["id"]
        assert new.keys() >= old.keys()
        assert judge(old, right_answer(new), 1e-14).fault is None


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda results: results[1].update(fitness=["2//3", "1/3"]), "wrong"),
        (lambda results: results[1].update(fitness=["NA", None]), "not finite"),
        (lambda results: results[1].update(fitness=[1, 2, 3]), "malformed"),
        (lambda results: results.pop(1), "missing"),
        (lambda results: results[-1].update(signature=0), "wrong"),
        (lambda results: results[-1]["psi"][0].reverse(), "wrong"),
    ],
)
def test_faults_in_a_results_file(tmp_path, capsys, change, fault):
    path = write_results(tmp_path / "r.json", read_vectors(STORED), change)
    assert run(["audit", str(path), "--vectors", str(STORED), "--json"]) == 1
    assert [f["fault"] for f in json.loads(capsys.readouterr().out)["findings"]] == [fault]


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "not JSON"), ("[]", "must hold a list"), ("[1]", "id"), ('[{"id": "x"}]', "--vectors")],
)
def test_a_results_file_that_cannot_be_judged(tmp_path, text, message):
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(InputError, match=message):
        audit_results(tmp_path / "r.json", read_vectors(STORED))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"version": 1', '"version": 9', "version 9"), ('"3/2"', '"half"', "damaged")],
)
def test_a_vectors_file_that_cannot_be_used(tmp_path, old, new, message):
    (tmp_path / "v.json").write_text(STORED.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v.json")
