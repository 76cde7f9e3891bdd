import mpmath
import numpy as np
import pytest
import sympy
from sympy import Matrix

from nestsym import InputError
from nestsym.modelling import Model

MODEL = Model([[1, 2], [0, 1], [3, 1]], [[1, 0], [0, -1]])
BOOST = Matrix([[5, 3], [3, 5]]) / 4
ROTATION = Matrix([[1, 2, 2], [2, 1, -2], [2, -2, 1]]) / 3


def assert_maps(one, other, found):
    S, Q, V, goal, metric, other_metric = (
        np.array(x.tolist(), float) for x in (*found, one.V, other.V, one.Delta, other.Delta)
    )
    assert np.allclose(S.T @ S, np.eye(len(S)))
    assert np.allclose(Q.T @ other_metric @ Q, metric)
    assert np.allclose(S @ V @ Q.T, goal)


def test_an_internal_transformation_keeps_the_matrix():
    moved = MODEL.internal(BOOST)
    assert moved.matrix() == MODEL.matrix()
    assert moved.B == BOOST * MODEL.B * BOOST.inv()
    general = Model.named("activity-driven")
    assert sympy.expand(general.internal(BOOST).B.trace() - general.B.trace()) == 0


def test_an_external_transformation_keeps_the_reduced_matrix():
    moved = MODEL.external(ROTATION)
    assert moved.B == MODEL.B
    assert moved.matrix() == ROTATION * MODEL.matrix() * ROTATION.T


def test_a_symbolic_boost():
    theta = sympy.Symbol("theta", real=True)
    Q = Matrix([[sympy.cosh(theta), sympy.sinh(theta)], [sympy.sinh(theta), sympy.cosh(theta)]])
    assert sympy.simplify(MODEL.internal(Q).matrix()) == MODEL.matrix()


def test_other_matrices_are_refused():
    with pytest.raises(InputError, match=r"QᵀΔQ = Δ.*\[0, 0\]"):
        MODEL.internal([[0, 1], [1, 0]])
    with pytest.raises(InputError, match="SᵀS = 1"):
        MODEL.external(np.eye(3) * 1.001)


@pytest.mark.parametrize("digits", [None, 30])
def test_activity_driven_maps_onto_a_blockmodel(digits):
    activity = Model.named("activity-driven", m=1, a=[1, 0, 1, 0])
    blocks = Model.named("blockmodel", n=4, c=2, k="1/2", h="sqrt(1/2)")
    assert_maps(activity, blocks, activity.equivalence(blocks, digits))
    assert activity.equivalence(blocks.subs()) is not None
    assert (
        activity.equivalence(Model.named("blockmodel", n=4, c=2, k="1/2", h="0.70710678118654752"))
        is None
    )


def test_the_mapping_holds_for_all_moments():
    activity = Model.named("activity-driven")
    assert activity.is_equivalent(Model.named("blockmodel", c=2, k="m*mean_a", h="m*sqrt(mean_a2)"))
    assert not activity.is_equivalent(Model.named("blockmodel", c=2, k="m*mean_a", h="m*mean_a2"))


def test_digits_of_a_mapping_with_repeated_eigenvalues(full):
    one = Model.from_matrix(sympy.diag(2, 2, -1))
    other = Model.from_matrix(ROTATION * one.matrix() * ROTATION.T)
    S, _ = found = one.equivalence(other, digits=40)
    assert_maps(one, other, found)
    with mpmath.workdps(60):
        assert mpmath.norm(S * full.of(one.matrix()) * S.T - full.of(other.matrix()), 1) < 1e-38


def test_float_models():
    generator = np.random.default_rng(1)
    one = Model(generator.normal(size=(30, 3)), np.diag([1.0, 1, -1]))
    S = np.linalg.qr(generator.normal(size=(30, 30)))[0]
    other = Model.from_matrix(S @ one.matrix() @ S.T)
    assert_maps(one, other, one.equivalence(other))
    assert not one.is_equivalent(Model(one.V * 1.000001, one.Delta))


def test_the_same_class_is_not_enough():
    assert not MODEL.is_equivalent(Model(MODEL.V * 2, MODEL.Delta))
    assert not Model.from_matrix([[1]]).is_equivalent(Model.from_matrix([[1, 0], [0, 0]]))


def test_a_mapping_pairs_eigenvalues_whose_order_is_unknown():
    a, b = sympy.symbols("a b")
    one, other = Model.from_matrix(sympy.diag(a, b)), Model.from_matrix(sympy.diag(b, a))
    S, Q = map(sympy.simplify, one.equivalence(other))
    assert (S * one.V * Q.T, Q.T * other.Delta * Q) == (other.V, one.Delta)


def test_large_rational_products_are_compared():
    power = Model.from_matrix([[1, 1], [1, 0]]).power(6)
    assert power.is_equivalent(Model.from_matrix([[0, 1], [1, 1]]).power(6))
    assert not power.is_equivalent(Model.from_matrix([[2, 1], [1, 1]]).power(6))


def test_an_identity_that_is_not_proved_is_no_inequivalence():
    a, b = sympy.Symbol("a", positive=True), sympy.Symbol("b", real=True)

    def equivalent(one, other):
        return Model([[1]], [[one]]).is_equivalent(Model([[1]], [[other]]))

    assert not equivalent(abs(b), b)
    assert not equivalent(sympy.exp(a), sympy.exp(a * a))
    with pytest.raises(InputError, match="cannot decide"):
        equivalent(sympy.atan(a) + sympy.atan(1 / a), sympy.pi / 2)
