from decimal import Decimal
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

from nestsym import InputError
from nestsym.modelling import Model

A = [[2, 1], [1, 2]]


@pytest.mark.parametrize(
    "matrix",
    [
        np.array(A, np.uint8),
        np.array(A, dtype=object),
        sympy.Matrix(A),
        sympy.ImmutableSparseMatrix(A),
        mpmath.matrix(A),
        sparse.csr_array(A),
        sparse.coo_matrix(A),
        pd.DataFrame([[1, 2], [2, 1]], index=["x", "y"], columns=["y", "x"]),
        [["4/2", "1.0"], [Decimal(1), Fraction(2)]],
        nx.Graph([(0, 0, {"weight": 2}), (0, 1), (1, 1, {"weight": Fraction(2)})]),
        nx.MultiGraph([(0, 0), (0, 0), (0, 1), (1, 1), (1, 1)]),
    ],
)
def test_every_exact_form_gives_the_same_model(matrix):
    model = Model.from_matrix(matrix)
    assert (model.spectrum(), model.tolerance) == ((3, 1), None)


def test_large_integers_stay_exact():
    assert Model.from_matrix([[2**63, 1], [1, -1]]).matrix()[0, 0] == 2**63
    assert Model(np.array([[2**62], [2**62]]), [[1]]).spectrum() == (2**125,)


def test_a_large_sparse_graph_of_low_rank():
    model = Model.from_matrix(nx.star_graph(10_000))
    assert model.spectrum() == (100, -100)
    assert model.exp.entry(0, 0) == (sympy.exp(100) + sympy.exp(-100)) / 2


def test_a_model_does_not_change_with_the_callers_array():
    matrix = np.array(A, float)
    model = Model.from_matrix(matrix)
    matrix[0, 0] = 9
    assert (model.matrix()[0, 0], model.spectrum(digits=5)) == (2, (3, 1))


def test_a_graph_without_links():
    assert Model.from_matrix(nx.empty_graph(3)).label == "0.0"


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 2], [3, 4]], r"A\[0, 1\] is 2 but A\[1, 0\] is 3"),
        ([[1.0, 2.0], [2.001, 4.0]], r"A\[0, 1\] is 2.0 but A\[1, 0\] is 2.001"),
        ([[1, sympy.Symbol("x")], [0, 1]], r"A\[0, 1\] is x"),
        (nx.DiGraph([("p", "q")]), r"A\['p', 'q'\] is 1 but"),
        (sparse.coo_array(([5], ([7], [9])), shape=(3000, 3000)), r"A\[7, 9\] is 5 but"),
        ([[1, 2, 3], [2, 1, 0]], r"not square: it is 2×3, so A\[0, 2\]"),
        ([[1, 2], [2]], "row 1 of A has 1 entries"),
        ([[1, np.nan], [np.nan, 1]], r"A\[0, 1\] is nan"),
        (np.array([[1j]]), "not a finite real number"),
        ([[sympy.I]], "not a finite real number"),
        ([[None]], "not a finite real number"),
        ([["print(1)"]], "not a finite real number"),
        ([["1/0"]], "not a finite real number"),
        ([], "empty"),
        (np.eye(1001, dtype=int), "limited to rank 1,000"),
        (np.zeros((2, 2, 2)), "dimensions"),
    ],
)
def test_a_bad_matrix_is_refused_by_name(matrix, message):
    with pytest.raises(InputError, match=message):
        Model.from_matrix(matrix)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Model([[1, 2]], [[1]]), "V is 1×2 but Delta is 1×1"),
        (lambda: Model([[1, 2]], [[1, 2], [0, 1]]), r"Delta\[0, 1\] is 2"),
        (lambda: Model([[1.0]], [[1]], tolerance=-1), "tolerance"),
        (lambda: Model.from_matrix(A).spectrum(digits=0), "digits"),
        (lambda: Model.from_matrix(A).exp.entry(0, 2), "no node 2"),
        (lambda: Model.from_matrix(A).exp.times([1]), "2 entries"),
        (lambda: Model.from_matrix(A).kron(A), "not a Model"),
        (lambda: Model.from_matrix(A).function(np.sin), "SymPy symbol"),
        (lambda: Model.from_matrix([[sympy.Symbol("x")]]).psi(digits=5), "x has no value"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("matrix", [[[1, 1], [1, 0]], [[1.0, 1.0], [1.0, 0.0]]])
def test_the_most_digits_allowed_can_be_had(matrix):
    model = Model.from_matrix(matrix)
    found, square = model.threshold(digits=10_000), model.power(2).threshold(digits=10_000)
    with mpmath.workdps(10_010):
        assert abs(found * mpmath.phi - 1) < mpmath.mpf(10) ** -10_000
        assert abs(square * mpmath.phi**2 - 1) < mpmath.mpf(10) ** -10_000


def test_integers_too_long_for_str():
    power = Model.from_matrix(np.eye(3, dtype=int)).power(10_000)
    assert repr(power).startswith("<Model of size 16313501853")
    assert not power.is_equivalent(Model.from_matrix(A))
    with pytest.raises(InputError, match="no node -1"):
        power.exp.entry(-1, 0)
    with pytest.raises(InputError, match="not symmetric"):
        Model.from_matrix([[1, 10**5000], [2, 1]])


@pytest.mark.parametrize(
    ("model", "f"),
    [
        (Model.named("blockmodel", n=4, c=2, k=2, h=1), sympy.asin),
        (Model.named("blockmodel", n=4, c=2, k=0, h=1), "z^(1/3)"),
        (Model([1, 1], [[sympy.sqrt(2)]]), lambda z: sympy.asin(z - 3)),
        (Model([1, 1], [[1]]).power(100), "1/z"),
        (Model.from_matrix([[-1, 0], [0, 1]]).power(99), "sqrt(z)"),
    ],
)
def test_no_closed_form_is_complex_or_infinite(model, f):
    with pytest.raises(InputError, match="no real value"):
        model.function(f).entry(0, 0)
