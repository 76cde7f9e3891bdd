from fractions import Fraction
from itertools import pairwise, product

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import nestsym
from nestsym import InputError, Staircase
from nestsym.nested.fcm import solve_fcm
from nestsym.nested.mem import solve_mem
from tests.limits.brute_force import mem_integers

a, b, c, n = sympy.symbols("a b c n")
degree_lists = st.lists(st.integers(1, 12), min_size=1, max_size=8)


def test_the_papers_names():
    stairs = Staircase.from_degrees(np.array([5, 2, 2, 6]))
    assert (stairs.D, stairs.Delta) == ((2, 2, 5, 6), (2, 0, 3, 1))
    assert (stairs.d, stairs.delta) == ((2, 5, 6), (2, 3, 1))
    assert (stairs.e, stairs.epsilon) == ((2, 3, 4), (2, 1, 1))
    assert stairs == Staircase.from_gaps([2, 0, 3, 1])
    assert stairs.matrix().sum(axis=1).tolist() == [2, 2, 5, 6]


def test_limits_of_a_known_staircase():
    stairs = Staircase.from_degrees([3, 5, 6])
    assert stairs.limit_ratios("fcm") == (Fraction(1, 3), Fraction(1, 2))
    assert stairs.limit_ratios("mem") == (Fraction(1, 3), Fraction(2, 3))
    assert stairs.complexity_limit_ratios("fcm") == (1, 1, Fraction(1, 3), 1, Fraction(1, 3))
    assert stairs.limit_scores("fcm") == (Fraction(3, 10), Fraction(9, 10), Fraction(9, 5))


def test_a_touching_point_splits_a_block():
    blocks = Staircase.from_degrees([1, 2]).blocks()
    assert [(block.growth, block.power) for block in blocks] == [(1, -0.5), (1, 0.5)]


@given(degree_lists)
def test_the_formulas_agree_with_the_solvers_for_any_matrix(degrees):
    def outline(parts):
        return sorted(
            (p.growth, p.power, p.rows, p.columns, p.fitness, p.complexity) for p in parts
        )

    matrix = np.arange(max(degrees)) < np.array(degrees)[:, None]
    fcm, mem = nestsym.limits(matrix), nestsym.limits(matrix, "mem")
    assert fcm.staircase == Staircase.from_degrees(degrees)
    assert outline(fcm.parts) == outline(solve_fcm(fcm.links, 80, False, str).parts)
    assert outline(mem.parts) == outline(solve_mem(mem.links, 80, str).parts)


@given(degree_lists, st.integers(0, 150))
def test_mem_iterates_at_any_step(degrees, steps):
    stairs = Staircase.from_degrees(degrees)
    ((fitness, _),) = mem_integers(stairs.matrix(), [steps])
    assert list(stairs.iterate("mem", steps)) == fitness


def test_mem_iterates_at_a_distant_or_symbolic_step():
    assert Staircase.from_gaps([1, 1, 1]).iterate("mem", 10**30)[1] == 10**30 + 1
    assert Staircase.from_gaps([2, 1]).iterate("mem", 10**6)[1] == 2 ** (10**6 + 1) - 1
    stairs = Staircase.from_gaps([2, 3, 0, 2, 3])
    assert tuple(f.subs(n, 7) for f in stairs.iterate("mem", n)) == stairs.iterate("mem", 7)


@given(degree_lists)
def test_eqs_17_to_22_give_the_ratios_of_eq_13(degrees):
    stairs = Staircase.from_degrees(degrees)
    groups = sorted(set(stairs.iterate("fcm", 2)))
    assert stairs.iterate_ratios(2)[0] == tuple(low / high for low, high in pairwise(groups))


def test_iterates_in_other_numbers():
    with mpmath.workdps(40):
        low, high = Staircase.from_degrees([2, 3]).iterate("fcm", 200, number=mpmath.mpf)
        assert abs(3 * low / high - 1) < 1e-38


def test_symbolic_iterates():
    assert Staircase.from_gaps([a, b]).iterate("mem", 2) == (a**2, a**2 + a * b + b**2)


@pytest.mark.parametrize("metric", ["fcm", "mem"])
def test_symbolic_ratios_hold_at_every_small_point(metric):
    stairs = Staircase.from_gaps([a, b, 2, c])
    ratios, condition = stairs.limit_ratios(metric), stairs.survival_condition(metric)
    for x, y, z in product(range(1, 5), range(4), range(4)):
        point, numeric = {a: x, b: y, c: z}, Staircase.from_gaps([x, y, 2, z])
        assert tuple(ratio.subs(point) for ratio in ratios) == numeric.limit_ratios(metric)
        assert condition.subs(point) == numeric.survival_condition(metric)


def test_a_large_staircase_has_decimals_unless_fractions_are_asked_for():
    stairs = Staircase.from_gaps(range(300, 0, -1))
    (exact,), (rounded,) = (nestsym.limits(stairs, exact=flag).blocks for flag in (True, False))
    assert tuple(exact.fitness) == stairs.limit_scores()
    assert rounded.certified
    assert not isinstance(rounded.fitness[0], Fraction)
    for digits, true in zip(rounded.fitness, exact.fitness, strict=True):
        assert abs(Fraction(digits) / true - 1) < 1e-14


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Staircase.from_degrees([]), "at least one degree"),
        (lambda: Staircase.from_degrees([2, 0]), "degree 2 must be a positive number"),
        (lambda: Staircase.from_degrees([2, float("nan")]), "degree 2"),
        (lambda: Staircase.from_degrees("2,3"), "give a list"),
        (lambda: Staircase.from_gaps([0, 1]), "first row is empty"),
        (lambda: Staircase.from_gaps([1, -1]), "gap 2"),
        (lambda: Staircase.from_gaps([a, b]).blocks(), "depend on the symbols"),
        (lambda: Staircase.from_gaps([2, 1]).limit_ratios("eci"), "metric must be"),
        (lambda: Staircase.from_gaps([2, 1]).iterate("mem", -1), "steps must be"),
        (lambda: Staircase.from_gaps([2, 1]).iterate("mem", 10**12), "exceed"),
        (lambda: Staircase.from_gaps([5, 3, 2, 1]).iterate("fcm", 100), "exceed"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(InputError, match=message):
        make()
