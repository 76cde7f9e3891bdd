import itertools

import mpmath
import pytest
import sympy
from sympy import Matrix, Rational, sqrt

from nestsym import InputError
from nestsym.modelling import Model

a, b, d = sympy.symbols("a b d")
PARAMETRIC = {
    "general": (sympy.eye(2), Matrix([[a, b], [b, d]])),
    "columns can align": (Matrix([[1, a], [1, b], [1, 1]]), Matrix([[1, 0], [0, d]])),
    "always singular": (sympy.eye(3), Matrix([a, b, d]) * Matrix([[a, b, d]])),
    "repeated": (sympy.eye(3), Matrix([[a, b, b], [b, a, b], [b, b, a]])),
    "cubic": (sympy.eye(3), Matrix([[a, b, 0], [b, 0, d], [0, d, 0]])),
}
POINTS = [(2, 0, 1), (1, 0, 1), (0, 0, 0), (1, 1, 1), (1, 1, -1), (0, 1, 0), (3, -2, 5)]


@pytest.mark.parametrize("name", PARAMETRIC)
def test_formulas_hold_at_degenerate_values(full, name):
    V, Delta = PARAMETRIC[name]
    model = Model(V, Delta)
    entry = model.exp.entry(0, 1)
    psi = model.psi() if name != "cubic" else None
    for point in POINTS if psi else POINTS[2:5]:
        values = dict(zip((a, b, d), point, strict=True))
        A = (V * Delta * V.T).subs(values)
        wanted = full.expm(A)
        full.agree([entry.subs(values)], [wanted[0, 1]], 20)
        if psi:
            rows = model.V.subs(values)
            full.agree(sympy.eye(A.rows) + rows * psi.subs(values) * rows.T, wanted, 20)


@pytest.mark.parametrize("name", PARAMETRIC)
def test_exactly_one_class_holds_at_each_point(name):
    V, Delta = PARAMETRIC[name]
    cases = Model(V, Delta).classes()
    for point in itertools.product([-2, 0, 1], repeat=3):
        values = dict(zip((a, b, d), point, strict=True))
        holding = [case.label for case in cases if sympy.S(case.condition).subs(values)]
        assert holding == [Model(V.subs(values), Delta.subs(values)).label]


def test_the_special_point_of_a_symbolic_exponential():
    found = Model.from_matrix([[a, b], [b, d]]).communicability()
    assert found.subs({a: 2, b: 0, d: 1}).expand() == sympy.diag(sympy.exp(2), sympy.E)


def test_assumptions_remove_the_special_cases():
    x, y = sympy.symbols("x y", positive=True)
    model = Model([[1, 1], [1, -1]], [[x, 0], [0, -y]])
    assert (model.rank, model.signature, model.spectrum()) == (2, 1, (2 * x, -2 * y))
    assert model.threshold() == 1 / (2 * x)
    wanted = sympy.diag(sympy.exp(2 * x) - 1, sympy.exp(-2 * y) - 1) / 2
    assert (model.psi() - wanted).expand().is_zero_matrix


def test_rank_and_threshold_follow_the_parameters():
    model = Model.from_matrix([[1, 1], [1, a]])
    assert [model.rank.subs(a, x) for x in (0, 1, 2)] == [2, 1, 2]
    assert [model.signature.subs(a, x) for x in (0, 1, 2)] == [1, 1, 2]
    threshold = Model.from_matrix(sympy.diag(a, b)).threshold()
    points = [(1, 2), (4, -1), (-1, -1)]
    assert [threshold.subs({a: x, b: y}) for x, y in points] == [
        Rational(1, 2),
        Rational(1, 4),
        sympy.oo,
    ]
    assert model.subs(a=1).spectrum() == (2,)


def test_constant_dependence_is_reduced_away():
    model = Model([[1, 2], [a, 2 * a]], sympy.eye(2))
    assert (model.V.shape, model.label) == ((2, 1), "1.1")


def test_symbolic_eigenvectors():
    x = sympy.Symbol("x", positive=True)
    model = Model.from_matrix([[0, x, x], [x, 0, x], [x, x, 0]])
    G = model.eigenvectors()
    assert (G.T * G).expand() == sympy.eye(3)
    assert (G * sympy.diag(*model.spectrum()) * G.T).expand() == model.matrix()


IRRATIONAL = {
    "hidden singularity": [[sqrt(2), 1], [1, sqrt(2) / 2]],
    "denested": [[sqrt(3 + 2 * sqrt(2)), 1], [1, sqrt(2) - 1]],
    "repeated": (sqrt(2) * (sympy.ones(4) + sympy.eye(4))).tolist(),
    "cubic": [[sympy.pi, 1, 1], [1, sqrt(3), 0], [1, 0, 0]],
    "high powers of e": [[sympy.exp(Rational(-1000)), 1], [1, sympy.exp(Rational(1234567, 10**6))]],
    "blocks": sympy.diag(sqrt(2), Matrix([[0, sqrt(2)], [sqrt(2), 0]]), 0).tolist(),
}


@pytest.mark.parametrize("name", IRRATIONAL)
def test_irrational_entries_are_exact_too(full, name):
    A = IRRATIONAL[name]
    model, spectrum = Model.from_matrix(A), full.spectrum(A)
    assert (model.rank, model.signature) == (len(spectrum), sum(x > 0 for x in spectrum))
    full.agree(model.spectrum(digits=40), spectrum, 40)
    full.agree(model.communicability(digits=40), full.expm(A), 40)
    G = model.eigenvectors(digits=20)
    with mpmath.workdps(30):
        assert mpmath.norm(G * mpmath.diag(spectrum) * G.T - full.of(A), 1) < 1e-18


def test_a_normal_form_is_the_same_model(full):
    model = Model([[1, 2, 0], [0, 1, 1], [3, 0, 1], [1, 1, 1]], [[0, 1, 2], [1, 0, 0], [2, 0, 3]])
    normal = Model(*model.normal_form())
    assert normal.label == model.label
    full.agree(normal.communicability(digits=30), model.communicability(digits=40))


def test_a_zero_among_roots_that_algebra_cannot_see_is_an_error():
    model = Model.from_matrix([[sqrt(6), -1, 0], [-1, 1, 1 + sqrt(2)], [0, 1 + sqrt(2), sqrt(6)]])
    with pytest.raises(InputError, match="cannot certify"):
        model.eigenvectors(digits=10)
