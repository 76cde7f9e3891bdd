from fractions import Fraction
from itertools import islice

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from nestsym import InputError, Staircase
from nestsym.experiments import at_step, fcm_iterates, float_iterates, mem_iterates
from nestsym.testing.strategies import matrices, staircases

ORDERS = st.sampled_from(["simultaneous", "sweep"])


def test_eq_1_alternates_on_a_disconnected_matrix():
    matrix = [[1, 0, 0], [0, 1, 1], [0, 1, 1]]
    fitness = [scores.fitness for scores in islice(fcm_iterates(matrix), 4)]
    assert fitness[0] == fitness[2] == [1, 1, 1]
    assert fitness[1] == fitness[3] == [Fraction(3, 5), Fraction(6, 5), Fraction(6, 5)]


@given(matrices(most_rows=4, most_columns=4))
def test_a_sweep_is_two_steps(matrix):
    sweep = at_step(fcm_iterates(matrix, order="sweep"), 2)
    assert sweep.fitness == at_step(fcm_iterates(matrix), 4).fitness
    assert sweep.complexity == at_step(fcm_iterates(matrix), 5).complexity


@given(staircases())
def test_the_full_matrix_agrees_with_the_staircase_recurrences(stairs):
    mem = mem_iterates(stairs.matrix(), 1, normalised=False)
    assert tuple(at_step(mem, 7).fitness) == stairs.iterate("mem", 7)
    fcm = fcm_iterates(stairs.matrix(), order="sweep", normalised=False)
    assert tuple(at_step(fcm, 2).fitness) == stairs.iterate("fcm", 2)


def test_symbols():
    a, b = sympy.symbols("a b", positive=True)
    iterates = fcm_iterates([[1, 0], [1, 1]], sympy.S.One, order="sweep", start=[a, b])
    low, high = at_step(iterates, 1).fitness
    assert sympy.cancel(low / high) == a / (2 * a + b)


def test_mpmath_reaches_the_limit():
    with mpmath.workdps(50):
        iterates = fcm_iterates([[1, 1, 0], [1, 1, 1]], mpmath.mpf(1), order="sweep")
        assert abs(at_step(iterates, 300).fitness[0] - 0.5) < 1e-45


def test_only_the_outer_power_makes_gamma_tend_to_mem():
    matrix, one = Staircase.from_degrees([3, 5, 6]).matrix(), mpmath.mpf(1)
    mem = np.array(at_step(mem_iterates(matrix, 1.0), 5).fitness)
    for outer_power in (True, False):
        iterates = fcm_iterates(matrix, one, order="sweep", gamma=10**4, outer_power=outer_power)
        assert np.allclose(np.array(at_step(iterates, 5).fitness, float), mem, 1e-3) == outer_power


@given(st.one_of(matrices(), staircases()), ORDERS, st.sampled_from([1, 0.5, 3]))
def test_fast_floats_agree_with_the_definition(network, order, gamma):
    matrix = network.matrix() if isinstance(network, Staircase) else network
    for fast, plain in [
        (
            float_iterates(network, order=order, gamma=gamma),
            fcm_iterates(matrix, 1.0, order=order, gamma=gamma),
        ),
        (float_iterates(network, "mem"), mem_iterates(matrix, 1.0)),
    ]:
        fast, plain = at_step(fast, 9), at_step(plain, 9)
        np.testing.assert_allclose(fast.fitness, plain.fitness, rtol=1e-11)
        np.testing.assert_allclose(fast.complexity, plain.complexity, rtol=1e-11)


@pytest.mark.parametrize("as_given", [Staircase.matrix, lambda stairs: stairs])
@pytest.mark.parametrize("variant", ["sweep", "simultaneous", "mem"])
def test_fast_floats_do_not_underflow(as_given, variant):
    stairs = Staircase.from_degrees([2, 3, 40])
    if variant == "mem":
        plain = mem_iterates(stairs.matrix(), mpmath.mpf(1))
        fast = float_iterates(as_given(stairs), "mem")
    else:
        plain = fcm_iterates(stairs.matrix(), mpmath.mpf(1), order=variant)
        fast = float_iterates(as_given(stairs), order=variant)
    for exact, scores in islice(zip(plain, fast, strict=True), 500):
        assert scores.log_fitness == pytest.approx([float(mpmath.log(f)) for f in exact.fitness])
    assert scores.log_fitness[0] < -750


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[1, 0], [1, 0]], {}, "column 2 is empty"),
        ([[1, -1]], {}, "row 1, column 2"),
        ([[1, 1], [1]], {}, "one length"),
        ([[1]], {"gamma": 2}, "irrational"),
        ([[1]], {"order": "backwards"}, "order"),
    ],
)
def test_bad_input(matrix, options, message):
    with pytest.raises(InputError, match=message):
        fcm_iterates(matrix, **options)
