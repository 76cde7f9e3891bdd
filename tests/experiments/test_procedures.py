import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from nestsym import InputError, Staircase
from nestsym.experiments import (
    groups,
    model_a,
    model_b,
    noise_experiment,
    spearman,
    stopping_rule,
)


def test_the_stopping_rule_bounds_no_error():
    stop = stopping_rule(Staircase.from_degrees([1, 2]), "mem")
    assert (stop.stopped, stop.steps) == (True, 316)
    assert stop.changes[-1] == pytest.approx(1 / 316 - 1 / 317)
    assert stop.error == pytest.approx((1 / 317, 0, 2 / 318))


def test_the_rule_is_close_where_convergence_is_fast_in_any_row_order():
    matrix = np.array([[1, 1, 1, 1, 0], [1, 1, 0, 0, 1], [1, 1, 1, 1, 1]])
    stop, reordered = stopping_rule(matrix), stopping_rule(matrix[::-1])
    assert 0 < stop.error.ratios < 1e-4
    assert (stop.steps, stop.error) == (reordered.steps, pytest.approx(reordered.error))


def test_the_rule_may_never_stop():
    stop = stopping_rule([[1, 1, 0], [1, 1, 0], [0, 0, 1]], most_steps=50)
    assert (stop.stopped, stop.steps, stop.error) == (False, 50, (0, 1, None))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=12))
def test_spearman_agrees_with_scipy(pairs):
    x, y = zip(*pairs, strict=True)
    if len(set(x)) == 1 or len(set(y)) == 1:
        assert math.isnan(spearman(x, y))
    else:
        assert spearman(x, y) == pytest.approx(spearmanr(x, y).statistic)


def test_spearman_keeps_exact_order():
    assert spearman([1, 1 + Fraction(1, 10**30), 2], [3, 2, 1]) == -1
    with pytest.raises(InputError, match="missing"):
        spearman([1, None], [1, 2])


def test_model_a_is_capped_and_never_crosses_the_diagonal():
    stairs = model_a(25, 0.95)
    assert stairs.shape == (25, 137)
    assert stairs.survival_condition("fcm")


@pytest.mark.parametrize(("rows", "columns"), [(100, 100), (49, 49), (225, 1233)])
def test_model_a_floors_exactly(rows, columns):
    roots = [math.isqrt(columns**2 * i // rows) for i in range(1, rows + 1)]
    assert tuple(min(1 + root, columns) for root in roots) == model_a(rows, 0.5, columns).D


def test_model_b():
    assert model_b(5, x=3, alpha=0.5, k1=2, k2=1).D == (5, 7, 9, 10, 11)
    assert model_b(101, x=0, alpha=0.29, k1=2, k2=1).Delta.count(2) == 30


def test_groups():
    stairs = Staircase.from_gaps([2, 1, 2, 3, 1])
    assert [rows for rows, _ in groups(stairs)] == [["1", "2"], ["3"], ["4", "5"]]
    assert [len(columns) for _, columns in groups(stairs)] == [3, 2, 4]
    assert len(groups([[1, 1, 0], [1, 1, 0], [0, 0, 1]], "fcm")) == 1


def test_noise_lowers_the_correlation_and_is_seeded():
    stairs = model_a(20, 0.5)
    assert noise_experiment(stairs, 0, trials=1) == [(1, 1, True)]
    light, heavy = (noise_experiment(stairs, eta, trials=3) for eta in (0.02, 0.4))
    assert np.mean(light, axis=0)[0] > np.mean(heavy, axis=0)[0]
    assert light == noise_experiment(stairs, 0.02, trials=3)
    assert light != noise_experiment(stairs, 0.02, trials=3, seed=1)


def test_noise_among_the_least_fit_matters_most():
    top, bottom = (
        noise_experiment(model_a(20, 0.5), 0.1, "mem", region=region, trials=2, most_steps=300)
        for region in ("top-left", "bottom-right")
    )
    assert max(trial.complexity for trial in bottom) < min(trial.complexity for trial in top)
