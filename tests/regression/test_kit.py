import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import expm

from nestsym import InputError
from nestsym.experiments import at_step, float_iterates
from nestsym.testing import (
    assert_communicability,
    assert_iterate,
    assert_limit,
    matrices,
    models,
    staircases,
)

METRICS = ["fcm", "mem"]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("regime", ["positive", "exponential", "power", "ties"])
@given(data=st.data())
def test_staircases_are_in_their_regime(regime, metric, data):
    stairs = data.draw(staircases(regime, metric))
    *lower, top = stairs.blocks(metric)
    assert bool(lower) == (regime in ("exponential", "power"))
    assert any(block.growth == top.growth for block in lower) == (regime == "power")
    assert regime != "ties" or max(stairs.epsilon) > 1


@pytest.mark.parametrize("label", ["1.0", "2.1", "3.3", "4.1"])
@settings(max_examples=15)
@given(data=st.data())
def test_models_are_in_their_class(label, data):
    assert data.draw(models(label)).label == label


@settings(max_examples=20)
@given(models())
def test_communicability_agrees_with_scipy(model):
    assert_communicability(model, expm(np.array(model.matrix().tolist(), float)), 1e-10)


@settings(max_examples=20)
@given(staircases("positive", "mem"))
def test_the_iteration_reaches_the_limit(stairs):
    scores = at_step(float_iterates(stairs, "mem"), 200)
    assert_limit(stairs, (scores.fitness, scores.complexity), "mem")


@given(matrices(), st.sampled_from(METRICS), st.integers(0, 6))
def test_float_iterates_are_right(matrix, metric, step):
    scores = at_step(float_iterates(matrix, metric), step)
    assert_iterate(matrix, (scores.fitness, scores.complexity), step, metric)


def test_the_scale_between_twins_is_not_demanded():
    assert_limit([[1, 0], [0, 1]], [1, 5])
    with pytest.raises(AssertionError):
        assert_limit([[1, 0, 0], [1, 0, 0], [0, 1, 1]], [1, 1, 5])


def test_assertions_fail_with_evidence():
    with pytest.raises(AssertionError, match=r"expected 0.5 1.5\n  got      1 1"):
        assert_limit([[1, 1, 0], [1, 1, 1]], [3, 3])
    with pytest.raises(AssertionError, match="power of n"):
        assert_limit([[1, 0], [1, 1]], [0.001, 2])
    with pytest.raises(AssertionError, match="fitness is out"):
        assert_iterate([[1, 0], [1, 1]], [1, 2], step=2)
    with pytest.raises(AssertionError, match="communicability is out"):
        assert_communicability([[0, 1], [1, 0]], np.exp([[0, 1], [1, 0]]))
    with pytest.raises(InputError, match="row 2 is empty"):
        assert_limit([[1], [0]], [1, 0])


CLAIMS = """
from nestsym.claims.api import *
x, y = reals("x y")
Claim("mine.square", Eq((x + y) ** 2, x**2 + 2 * x * y + y**2))
Claim("mine.dream", Eq((x + y) ** 2, x**2 + y**2))
"""


@pytest.fixture
def other_project(tmp_path, pytestconfig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run_pytest(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_text(text)
        command = [sys.executable, "-m", "pytest", "-q", "-p", "nestsym.testing.plugin"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run_pytest


def test_the_plugin_costs_other_projects_nothing(other_project):
    light = (
        "import sys\n"
        "def test_light():\n"
        "    assert not {'numpy', 'sympy', 'flint', 'hypothesis', 'z3'} & set(sys.modules)\n"
    )
    assert "1 passed in" in other_project(test_light=light, claims="raise SystemExit")


def test_claim_files_and_vectors_run_as_tests(other_project):
    on_vectors = "def test_it(nestsym_iterate):\n    assert nestsym_iterate['step'] > 0\n"
    output = other_project(claims_mine=CLAIMS, test_it=on_vectors)
    assert "1 failed, 37 passed" in output
    assert "mine.dream is refuted at x = " in output
