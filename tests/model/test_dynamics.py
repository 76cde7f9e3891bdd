import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.linalg import expm, sinm

from nestsym import InputError
from nestsym.modelling import Model

GENERATOR = np.random.default_rng(3)
MODELS = {
    "float": Model(GENERATOR.normal(size=(7, 3)) / 6, [[1, 2, 0], [2, 0, 0], [0, 0, -1]]),
    "exact": Model.named("activity-driven", m=1, a=["1/2", "1/4", 1, 0, 0, 1, "1/3"]),
    "zero": Model.from_matrix(np.zeros((7, 7), int)),
}
FUNCTIONS = {
    "-z": lambda M: -M,
    "z^2 - z/3": lambda M: M @ M - M / 3,
    "sin(z) + 1 - exp(z/2)": lambda M: sinm(M) + np.eye(len(M)) - expm(M / 2),
}


def full_system(A, c, d, f, start, time):
    def slope(_, flat):
        X = flat.reshape(A.shape)
        return (c * X + d * A @ X + X @ f(A @ X)).ravel()

    solution = solve_ivp(slope, (0, time), start.ravel(), "DOP853", rtol=1e-12, atol=1e-14)
    return solution.y[:, -1].reshape(A.shape)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("f", FUNCTIONS)
@pytest.mark.parametrize("start", [np.random.default_rng(5).normal(size=(7, 7)) / 4, 0.3])
def test_the_lifted_solution_is_that_of_the_full_system(name, f, start):
    model = MODELS[name]
    state = model.evolve(0.8, c=-0.4, d=0.7, f=f, start=start)
    A = np.array(model.matrix(), float)
    wanted = full_system(A, -0.4, 0.7, FUNCTIONS[f], np.dot(start, np.eye(7)), 0.8)
    assert state.reduced.shape == (model.rank, model.rank)
    assert np.allclose(state.matrix(), wanted, rtol=0, atol=1e-10)
    assert np.allclose(state.diagonal(), wanted.diagonal(), rtol=0, atol=1e-10)
    assert np.allclose(state.times(np.arange(7)), wanted @ np.arange(7), rtol=0, atol=1e-9)


def test_the_order_of_equation_62_matters():
    A, start = np.diag([1.0, 2, 0]), np.array([[0.0, 1, 0], [1, 0, 0], [1, 0, 0]])
    found = Model.from_matrix(A).evolve(0.2, c=1, d=1, f="z", start=start).matrix()
    assert np.allclose(found, full_system(A, 1, 1, lambda M: M, start, 0.2), rtol=0, atol=1e-10)


def test_decay_keeps_its_accuracy():
    model = MODELS["float"]
    wanted = np.exp(-60) * expm(2 * model.matrix())
    assert np.allclose(
        model.evolve(2, c=-30, d=1).matrix() / np.exp(-60), wanted / np.exp(-60), atol=1e-9
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"f": "1 + z"}, r"f\(0\) = 0"),
        ({"f": "z"}, "blows up near t = 1"),
        ({"start": np.eye(2)}, "1×1"),
    ],
)
def test_what_has_no_solution_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Model.from_matrix([[1]]).evolve(2, **options)
