from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from nestsym import InputError
from nestsym.modelling import Model

CUBIC = [[1, 1, 1], [1, 1, 0], [1, 0, 0]]
MATRICES = {
    "zero": [[0, 0], [0, 0]],
    "one node": [[-7]],
    "cubic": CUBIC,
    "repeated cubic": sympy.diag(sympy.Matrix(CUBIC), sympy.Matrix(CUBIC), 0).tolist(),
    "complete": (sympy.ones(5) - sympy.eye(5)).tolist(),
    "path": nx.to_numpy_array(nx.path_graph(5), dtype=int).tolist(),
    "cycle": nx.to_numpy_array(nx.cycle_graph(7), dtype=int).tolist(),
    "nearly singular": [[1, 1], [1, 1 - Fraction(1, 10**40)]],
    "nearly diagonal": [[1, Fraction(1, 10**40)], [Fraction(1, 10**40), 1]],
}


@st.composite
def factors(draw):
    size, width = draw(st.integers(1, 5)), draw(st.integers(1, 4))
    entry = st.sampled_from([0, 0, 1, 1, -1, 2, Fraction(1, 2)])
    V = sympy.Matrix(size, width, lambda *_: draw(entry))
    half = sympy.Matrix(width, width, lambda *_: draw(entry))
    return V, half.lower_triangular() + half.lower_triangular(-1).T


def test_the_example_of_the_interface():
    model = Model(metadegrees=[[1, 1], [1, 0], [1, -1]], metric=[[1, 0], [0, -1]])
    assert (model.size, model.rank, model.signature, model.label) == (3, 2, 1, "2.1")
    assert model.spectrum() == (Fraction(3), Fraction(-2))
    assert model.psi() == sympy.diag((sympy.exp(3) - 1) / 3, (sympy.exp(-2) - 1) / 2)
    assert (model.J, model.B) == (sympy.diag(3, 2), sympy.diag(3, -2))
    assert model.threshold() == Fraction(1, 3)


@settings(max_examples=40)
@given(factors())
def test_any_factors_agree_with_the_full_matrix(full, pair):
    V, Delta = pair
    A, model = V * Delta * V.T, Model(V, Delta)
    spectrum = full.spectrum(A)
    assert (model.rank, model.signature) == (A.rank(), sum(x > 0 for x in spectrum))
    assert model.V.shape == (A.rows, model.rank)
    assert model.matrix() == A
    full.agree(model.spectrum(digits=40), spectrum, 40)
    full.agree(model.communicability(digits=40), full.expm(A), 40)
    if model.rank:
        with mpmath.workdps(150):
            B, metric = full.of(model.B), full.of(model.Delta)
            psi = metric * B**-1 * (mpmath.expm(B) - mpmath.eye(model.rank))
        full.agree(model.psi(digits=40), psi, 40)
    rows, signs = model.normal_form()
    assert (rows * signs * rows.T).expand() == A
    assert list(signs.diagonal() if model.rank else []) == [1] * model.signature + [-1] * (
        model.rank - model.signature
    )


@pytest.mark.parametrize("name", MATRICES)
def test_every_part_of_the_communicability(full, name):
    A = MATRICES[name]
    model, wanted, size = Model.from_matrix(A), full.expm(A), len(A)
    full.agree(model.communicability(digits=50), wanted, 50)
    full.agree(model.exp.diagonal(50), [wanted[i, i] for i in range(size)], 50)
    full.agree([model.exp.entry(0, size - 1, 50)], [wanted[0, size - 1]], 50)
    full.agree([model.exp.entry(0, size - 1)], [wanted[0, size - 1]], 20)
    vector = [3, -1, 0, 2, 5, 1, 1][:size]
    with mpmath.workdps(150):
        full.agree(model.exp.times(vector, 50), wanted * mpmath.matrix(vector), 50)
    full.agree(model.spectrum(), full.spectrum(A), 20)


@pytest.mark.parametrize("name", [name for name in MATRICES if name != "zero"])
def test_eigenvectors_are_orthonormal(full, name):
    model = Model.from_matrix(MATRICES[name])
    G = model.eigenvectors(digits=40)
    with mpmath.workdps(60):
        assert mpmath.norm(G.T * G - mpmath.eye(model.rank), 1) < 1e-38
        A = G * mpmath.diag(model.spectrum(digits=40)) * G.T
        assert mpmath.norm(A - full.of(MATRICES[name]), 1) < 1e-38
    full.agree(model.eigenvectors()[:, 0], G[:, 0], 15)


def test_a_class_that_floats_cannot_see():
    assert Model.from_matrix([[1, 1], [1, 1 - Fraction(1, 10**40)]]).label == "2.1"
    assert Model.from_matrix([["1", "1"], ["1", "1.0000000000000000000000001"]]).label == "2.2"


def test_a_cubic_has_its_digits_at_once():
    value = Model.from_matrix(CUBIC).communicability(digits=20)[0, 0]
    assert mpmath.nstr(value, 20) == "5.4815939593845503922"


def test_huge_and_tiny_entries_side_by_side(full):
    big = 10**30
    found = Model.from_matrix(sympy.diag(-big, big, sympy.ones(2))).communicability(digits=30)
    with mpmath.workdps(100):
        near = (mpmath.e**2 - 1) / 2
        wanted = mpmath.diag([mpmath.exp(-big), mpmath.exp(big), near + 1, near + 1])
        wanted[2, 3] = wanted[3, 2] = near
        for x, y in zip(found, wanted, strict=True):
            assert abs(x - y) <= abs(y) * mpmath.mpf(10) ** -30


def test_the_far_end_of_a_long_path_keeps_its_digits(full):
    A = nx.to_numpy_array(nx.path_graph(30), dtype=int) * Fraction(1, 1000)
    model = Model.from_matrix(A)
    with mpmath.workdps(200):
        modes = [mpmath.pi * k / 31 for k in range(1, 31)]
        terms = (
            mpmath.exp(mpmath.cos(x) / 500) * mpmath.sin(x) * mpmath.sin(30 * x) for x in modes
        )
        wanted = 2 * mpmath.fsum(terms) / 31
    assert wanted < 1e-117
    found = [model.communicability(digits=25)[0, 29], model.exp.entry(29, 0, 25)]
    full.agree(found, [wanted] * 2, 25, zero=0)


def test_a_vector_that_misses_the_top_eigenvalue(full):
    model = Model.from_matrix([[10**9, 10**9], [10**9, 10**9]])
    assert model.exp.times([1, -1], digits=10) == (1, -1)


def test_many_nodes_with_two_eigenvalues(full):
    model = Model.from_matrix(np.ones((90, 90), int) - np.eye(90, dtype=int))
    assert model.multiplicities() == ((89, 1), (-1, 89))
    assert model.exp.entry(3, 3) == sympy.exp(89) / 90 + sympy.exp(-1) * 89 / 90


def test_a_real_network_of_high_rank(full):
    graph = nx.Graph(nx.karate_club_graph().edges)
    graph.add_edge("apart", "too")
    A, model = nx.to_numpy_array(graph), Model.from_matrix(graph)
    values = np.linalg.eigvalsh(A)[::-1]
    assert np.allclose(np.array(model.spectrum(digits=20), float), values[abs(values) > 1e-9])
    found = np.array(model.communicability(digits=20).tolist(), float)
    assert np.allclose(found, Model.from_matrix(A).communicability(), rtol=1e-10, atol=1e-11)
    assert (found[:34, 34:] == 0).all()


@pytest.mark.parametrize("name", ["cubic", "path", "complete", "zero"])
@pytest.mark.parametrize(
    ("f", "reference"),
    [
        (sympy.sinh, mpmath.sinh),
        ("cos(z)", mpmath.cos),
        ("log(9 + z)", lambda z: mpmath.log(9 + z)),
    ],
)
def test_other_functions(full, name, f, reference):
    found = Model.from_matrix(MATRICES[name]).function(f).matrix(digits=30)
    full.agree(found, full.function(reference, MATRICES[name]))


def test_rational_functions_are_exact():
    A, z = sympy.Matrix(CUBIC), sympy.Symbol("z")
    model = Model.from_matrix(A)
    assert model.resolvent("1/5").matrix() == (sympy.eye(3) - A / 5).inv()
    assert (
        (model.resolvent(z).matrix() - (sympy.eye(3) - z * A).inv())
        .applyfunc(sympy.cancel)
        .is_zero_matrix
    )
    assert model.function("1/z").matrix() == A.inv()
    assert model.function(lambda x: x**5 - 2).matrix() == A**5 - 2 * sympy.eye(3)


def test_a_square_root_with_exact_zeros(full):
    root = sympy.Matrix([[2, 1, 0], [1, 2, 1], [0, 1, 2]])
    full.agree(Model.from_matrix(root**2).function(sympy.sqrt).matrix(digits=20), root, 20)


@pytest.mark.parametrize(
    ("f", "place"), [("1/(1 - z/2)", "2"), ("1/z", "0"), ("log(z)", "0"), ("sqrt(1 - z)", "2")]
)
@pytest.mark.parametrize("matrix", [[[1, 1], [1, 1]], [[1.0, 1.0], [1.0, 1.0]]])
def test_a_function_without_a_value_is_refused(matrix, f, place):
    with pytest.raises(InputError, match=f"no real value at the eigenvalue {place}"):
        Model.from_matrix(matrix).function(f).matrix()


def test_time_can_stay_a_symbol(full):
    t = sympy.Symbol("t")
    found = Model.from_matrix([[1, 2], [2, 0]]).function(lambda z: sympy.exp(t * z)).matrix()
    full.agree(found.subs(t, 3), full.expm([[3, 6], [6, 0]]))


def test_the_callers_precision_is_left_alone():
    import flint

    before = flint.ctx.prec
    with mpmath.workdps(5):
        value = Model.from_matrix([[1]]).communicability(digits=60)[0, 0]
        assert (mpmath.mp.dps, flint.ctx.prec) == (5, before)
    with mpmath.workdps(70):
        assert abs(value - mpmath.e) < mpmath.mpf(10) ** -60


def test_no_positive_eigenvalue_means_no_threshold():
    assert Model.from_matrix([[-1]]).threshold() == float("inf")
    assert Model.from_matrix([[0]]).spectrum() == ()


@pytest.mark.parametrize("scale", [1, 10**7])
def test_one_changed_unit_in_a_large_integer_matrix_raises_the_rank(scale):
    V = np.random.default_rng(2).integers(-9, 10, (60, 3)) * scale
    A = V @ np.diag([1, 2, -3]) @ V.T
    assert Model.from_matrix(A).label == "3.2"
    assert Model.from_matrix(A).spectrum() == Model(V, np.diag([1, 2, -3])).spectrum()
    A[41, 41] -= 1
    assert Model.from_matrix(A).label == "4.2"


def test_roots_of_high_degree_have_all_their_digits(full):
    half = np.random.default_rng(4).integers(-3, 4, (27, 27))
    full.agree(Model.from_matrix(half + half.T).spectrum(60), full.spectrum(half + half.T, 90), 60)


def test_a_closed_form_that_mixes_radicals_and_a_cubic(full):
    A = sympy.diag(sympy.Matrix(CUBIC), 4, sympy.Matrix([[1, 1], [1, 0]]))
    reflection = sympy.eye(6) - sympy.ones(6) / 3
    A = reflection * A * reflection
    found = Model.from_matrix(A).function("1 + z + exp(z)").entry(0, 5)
    full.agree([found], [full.function(lambda z: 1 + z + mpmath.exp(z), A)[0, 5]], 15)
