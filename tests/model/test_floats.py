import math
from contextlib import suppress
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from scipy.linalg import expm

from nestsym import InputError
from nestsym.lowrank.floating import BorderlineRank
from nestsym.modelling import Model


def random_factors(size, rank, seed=0):
    generator = np.random.default_rng(seed)
    half = generator.normal(size=(rank, rank))
    return generator.normal(size=(size, rank)) / math.sqrt(size), half + half.T


@pytest.mark.parametrize(("size", "rank"), [(1, 1), (3, 5), (6, 6), (40, 3), (300, 5), (600, 20)])
@pytest.mark.parametrize("from_matrix", [False, True])
def test_against_the_full_matrix(size, rank, from_matrix):
    V, Delta = random_factors(size, rank)
    A = V @ Delta @ V.T
    model = Model.from_matrix(A) if from_matrix else Model(V, Delta)
    values, wanted = np.linalg.eigvalsh(A)[::-1], expm(A)
    assert (model.rank, model.borderline) == (min(size, rank), False)
    assert model.signature == (values > 1e-9).sum()
    assert np.allclose(model.spectrum(), values[abs(values) > 1e-9], rtol=1e-10)
    close = {"rtol": 0, "atol": 1e-11 * abs(wanted).max()}
    assert np.allclose(model.communicability(), wanted, **close)
    assert np.allclose(np.eye(size) + model.V @ model.psi() @ model.V.T, wanted, **close)
    assert np.allclose(model.exp.diagonal(), wanted.diagonal(), **close)
    assert np.allclose(model.exp.times(np.ones(size)), wanted.sum(axis=1), rtol=1e-9)
    assert np.isclose(model.exp.entry(0, size - 1), wanted[0, -1], **close)
    G, (rows, signs) = model.eigenvectors(), model.normal_form()
    assert np.allclose(A @ G, G * model.spectrum())
    assert np.allclose(rows @ signs @ rows.T, A)
    assert np.allclose(model.resolvent(0.01).matrix(), np.linalg.inv(np.eye(size) - 0.01 * A))


def test_dependent_columns_and_a_singular_metric_are_reduced_away():
    V, Delta = random_factors(20, 2)
    assert Model(np.hstack([V, V @ [[1], [2]]]), np.eye(3)).V.shape == (20, 2)
    assert Model(V, np.outer([1, 3], [1, 3]) / 7).label == "1.1"
    assert Model(np.hstack([V, V]), np.kron(np.diag([1, -1]), Delta)).label == "0.0"
    assert np.array_equal(Model.from_matrix(np.zeros((200, 200))).communicability(), np.eye(200))


def test_a_borderline_rank_is_announced():
    A = [[1.0, 1.0], [1.0, 1 - 1e-13]]
    with pytest.warns(BorderlineRank, match="borderline"):
        assert Model.from_matrix(A).borderline
    assert Model.from_matrix(A, tolerance=1e-8).label == "1.1"
    assert Model.from_matrix(A, tolerance=0).label == "2.1"


def test_a_small_eigenvalue_is_not_lost_in_a_large_matrix():
    V, _ = random_factors(400, 3)
    assert Model.from_matrix(V @ np.diag([1, -1, 1e-9]) @ V.T).label == "3.2"


def test_overflow_inside_a_finite_result():
    model = Model.from_matrix(np.ones((712, 712)) - np.eye(712))
    assert model.communicability()[0, 0] == pytest.approx(8.52897103614e305, rel=1e-10)
    assert model.exp.diagonal()[5] == pytest.approx(8.52897103614e305, rel=1e-10)


def test_true_overflow_points_to_digits():
    model = Model.from_matrix([[2000.0, 0.0], [0.0, -50.0]])
    with pytest.raises(InputError, match="digits"):
        model.communicability()
    assert mpmath.nstr(model.communicability(digits=10)[0, 0], 10) == "3.881180194e+868"


def test_decay_and_tiny_weights_keep_their_accuracy():
    assert Model.from_matrix([[-50.0]]).communicability()[0, 0] == pytest.approx(
        math.exp(-50), rel=1e-14, abs=0
    )
    assert Model([1.0, 1.0], [[1e-30]]).exp.entry(0, 1) == pytest.approx(1e-30, rel=1e-14, abs=0)


def test_digits_are_those_of_the_floats_given(full):
    V, Delta = random_factors(6, 2)
    with mpmath.workdps(100):
        A = mpmath.matrix(V) * mpmath.matrix(Delta) * mpmath.matrix(V).T
        wanted = mpmath.expm(A)
    full.agree(Model(V, Delta).communicability(digits=50), wanted, 50)
    rounded = Model.from_matrix(V @ Delta @ V.T)
    assert np.allclose(np.array(rounded.spectrum(digits=30), float), rounded.spectrum())


def test_parts_never_form_the_matrix():
    V, Delta = random_factors(200_000, 3)
    model = Model(V, Delta)
    trace = sum(math.expm1(value) for value in model.spectrum())
    assert (model.exp.diagonal() - 1).sum() == pytest.approx(trace, rel=1e-8)
    with pytest.raises(InputError, match="single entries"):
        model.communicability()


def test_nothing_is_rounded_before_the_digits_are_certified(full):
    tenth, third = Fraction(0.1), Fraction(1, 3)
    mixed = Model([0.1], [[third]])
    full.agree(mixed.communicability(digits=40), full.expm([[tenth**2 * third]]), 40)
    full.agree(mixed.psi(digits=40), Model([tenth], [[third]]).psi(digits=50), 40)
    full.agree(mixed.power(2).communicability(digits=40), full.expm([[tenth**4 / 9]]), 40)
    degrees = Model.named("configuration", k=[0.1, 1.0, 2.0])
    full.agree(degrees.spectrum(digits=40), [sympy.S((tenth**2 + 5) / (tenth + 3))], 40)


def test_a_model_with_many_bands_of_nodes():
    V = np.random.default_rng(5).normal(size=(20_001, 3)) / 100
    V[:9000, 0] = 0
    Delta = np.diag([1.0, -2.0, 0.5])
    model = Model(V, Delta)
    expected = np.sort(np.linalg.eigvals(V.T @ V @ Delta).real)[::-1]
    vectors = np.asarray(model.eigenvectors())
    assert np.allclose(model.spectrum(), expected, rtol=1e-12, atol=0)
    assert np.allclose(V @ (Delta @ (V.T @ vectors)), vectors * expected, rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Model([1e-200], [[1.0]]),
        lambda: Model.from_matrix([[0.0, "1e-400"], ["1e-400", 0]]),
        lambda: Model.from_matrix([[1e-320]]),
    ],
)
def test_underflow_is_not_taken_for_a_lower_rank(make):
    with pytest.raises(InputError, match="too small for floats"):
        make()


def test_an_exact_model_does_not_overflow_into_floats():
    with pytest.raises(InputError, match="digits"):
        Model.from_matrix([[1000]]).exp.times([1.0])
    with pytest.raises(InputError, match="too large"):
        Model.from_matrix([[10**400]]).evolve(1, d=-1)


def test_rounding_does_not_hide_a_pole():
    ones = Model.from_matrix(np.ones((3, 3)))
    with pytest.raises(InputError, match="no real value at the eigenvalue 3"):
        ones.resolvent("1/3").matrix()
    assert ones.resolvent(1 / (3 + 1e-9)).entry(0, 1) == pytest.approx(1e9, rel=1e-5)
    assert Model.from_matrix([[1.0]]).function("sqrt(1 - z)").entry(0, 0) == 0


def test_terms_that_cancel_leave_no_floats_to_trust(full):
    model = Model.from_formula("(x_i - x_j)^2", x=[1e9, 1e9 + 1, 1e9 + 2])
    with pytest.raises(InputError, match="cancel"):
        model.communicability()
    full.agree(model.communicability(digits=30), full.expm([[0, 1, 4], [1, 0, 1], [4, 1, 0]]))


@pytest.mark.parametrize("size", [3, 4, 5])
def test_rounding_above_a_tolerance_of_zero_gets_no_digits(size):
    A = -np.ones((size, size))
    model = Model.from_matrix(A, tolerance=0)
    assert model.threshold(digits=10) == math.inf
    # Whether rounding makes the rank full depends on LAPACK.
    with suppress(InputError):
        psi = np.array(model.psi(digits=17).tolist(), float)
        assert np.allclose(np.eye(size) + model.V @ psi @ model.V.T, expm(A))


def test_a_fraction_opposite_a_float_is_averaged_exactly(full):
    mean = (Fraction(1, 10) + Fraction(0.1)) / 2
    model = Model.from_matrix([[1.0, Fraction(1, 10)], [0.1, 1.0]])
    full.agree(model.communicability(digits=40), full.expm([[1, mean], [mean, 1]]), 40)
