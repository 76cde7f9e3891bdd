import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from scipy.linalg import expm
from sympy import Matrix, kronecker_product

from nestsym import InputError
from nestsym.lowrank.separability import class_factors
from nestsym.modelling import Model

GOLDEN = Matrix([[1, 1], [1, 0]])
SWAP = Matrix([[0, 1], [1, 0]])
PATH = Matrix([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
CUBIC = Matrix([[1, 1, 1], [1, 1, 0], [1, 0, 0]])
NEGATIVE = Matrix([[-3, 1], [1, 0]])


@pytest.mark.parametrize(
    "matrices",
    [
        (GOLDEN,) * 3,
        (PATH, SWAP),
        (PATH, PATH),
        (CUBIC, NEGATIVE),
        (NEGATIVE,) * 2,
        (GOLDEN, sympy.zeros(2)),
    ],
)
def test_a_product_agrees_with_the_full_matrix(full, matrices):
    models = {id(matrix): Model.from_matrix(matrix) for matrix in matrices}
    first, *rest = (models[id(matrix)] for matrix in matrices)
    model, A = first.kron(*rest), kronecker_product(*matrices)
    spectrum, wanted = full.spectrum(A), full.expm(A)
    assert (model.size, model.label, model.matrix()) == (A.rows, Model.from_matrix(A).label, A)
    full.agree(model.spectrum(digits=30), spectrum)
    full.agree(model.spectrum(), spectrum, 15)
    full.agree(model.communicability(digits=30), wanted)
    full.agree([model.exp.entry(1, j, 30) for j in range(A.rows)], wanted[1, :])
    full.agree(model.exp.diagonal(30), [wanted[j, j] for j in range(A.rows)])
    if spectrum:
        with mpmath.workdps(50):
            full.agree([model.threshold(30), model.threshold()], [1 / spectrum[0]] * 2, 15)
            V = full.of(model.V)
            assert mpmath.norm(mpmath.eye(A.rows) + V * model.psi(40) * V.T - wanted, 1) < 1e-30


def test_a_float_product():
    base = np.array([[0.9, 0.5], [0.5, 0.1]])
    model, A = Model.from_matrix(base).power(3), np.kron(np.kron(base, base), base)
    assert np.allclose(model.spectrum(), np.linalg.eigvalsh(A)[::-1])
    assert np.allclose(model.communicability(), expm(A))
    assert np.allclose(np.eye(8) + model.V @ model.psi() @ model.V.T, expm(A))
    assert model.threshold() == pytest.approx(1 / np.linalg.eigvalsh(A)[-1])
    large = Model.from_matrix(base / 1.14).power(100)
    series = sum(
        np.linalg.matrix_power(base / 1.14, m)[0, 1] ** 100 / math.factorial(m) for m in range(40)
    )
    assert large.exp.entry(0, 2**100 - 1) == pytest.approx(series, rel=1e-11, abs=0)


def test_vectors_of_a_float_product_come_from_its_factors():
    first, second = np.array(PATH, float) / 2, np.array([[0.9, 0.5], [0.5, -0.1]])
    model = Model.from_matrix(first).kron(Model.from_matrix(second).power(2))
    wanted = expm(np.kron(first, np.kron(second, second)))
    assert np.allclose(model.exp.diagonal(), wanted.diagonal())
    assert np.allclose(model.exp.times(np.arange(12)), wanted @ np.arange(12))
    large = Model.from_matrix(second).power(16)
    assert large.exp.diagonal()[777] == pytest.approx(large.exp.entry(777, 777))


def test_the_hundredth_power_stays_factored(full):
    base = Matrix([[9, 5], [5, 1]]) / 10
    model = Model.from_matrix(base).power(100)
    assert (model.size, model.rank, model.signature) == (2**100, 2**100, 2**99)
    pairs = model.multiplicities(digits=20)
    assert (len(pairs), sum(times for _, times in pairs)) == (101, 2**100)
    with mpmath.workdps(60):
        largest = full.spectrum(base)[0] ** 100
        full.agree(
            [pairs[0][0], model.threshold(20), model.threshold()],
            [largest, 1 / largest, 1 / largest],
            20,
        )
    with pytest.raises(InputError, match="multiplicities"):
        model.spectrum()


def test_an_entry_of_the_hundredth_power_is_its_series(full):
    base = Matrix([[7, 4], [4, 1]]) / 10
    powers = [base**m for m in range(40)]
    series = sum(
        x[0, 0] ** 98 * x[0, 1] * x[1, 1] / sympy.factorial(m) for m, x in enumerate(powers)
    )
    full.agree([Model.from_matrix(base).power(100).exp.entry(1, 3, digits=30)], [series])


def test_a_huge_power_of_rank_one_has_its_psi():
    model = Model([1, 1], [["1/2"]]).power(100)
    assert model.psi() == Matrix([[(sympy.E - 1) / 2**100]])
    assert model.exp.entry(0, 5) == (sympy.E - 1) / 2**100


def test_symbolic_products():
    blocks = Model.named("blockmodel", c=3, k=2, h=2)
    assert blocks.kron(Model.named("activity-driven")).label == "6.3"
    model = Model.named("kronecker", a=1, b=2, c=1)
    (tau,) = model.parameters
    assert (model.rank, model.threshold()) == (2**tau, 3**-tau)
    assert model.subs(tau=2).multiplicities() == ((9, 1), (1, 1), (-3, 2))
    general = Model.named("kronecker", tau=2)
    assert [case.label for case in general.classes()] == ["4.4", "4.2", "1.1"]


def test_class_factors_against_every_product_of_signs():
    products = {}
    for r, s in itertools.combinations_with_replacement(range(2, 9), 2):
        for p, q in itertools.product(range(r + 1), range(s + 1)):
            name = (r * s, p * q + (r - p) * (s - q))
            products.setdefault(name, set()).add(frozenset({f"{r}.{p}", f"{s}.{q}"}))
    for rank in range(1, 17):
        for signature in range(rank + 1):
            found = list(map(frozenset, class_factors(rank, signature)))
            assert sorted(found, key=sorted) == sorted(
                products.get((rank, signature), ()), key=sorted
            )
    assert class_factors(4, 1) == class_factors(8, 3) == class_factors(9, 2) == []


@pytest.mark.parametrize("number", [Fraction, float])
@pytest.mark.parametrize(
    "pair", [(SWAP, SWAP), (GOLDEN, PATH), (CUBIC, NEGATIVE), (sympy.zeros(2), PATH)]
)
def test_a_product_is_separated_into_its_factors(pair, number):
    A = np.frompyfunc(number, 1, 1)(np.array(kronecker_product(*pair), int).astype(object))
    first, second = Model.from_matrix(A).separate(pair[0].rows)
    assert np.allclose(np.array(first.kron(second).matrix(), float), A.astype(float))


@pytest.mark.parametrize(
    "matrix",
    [
        sympy.diag(SWAP, Matrix([[1, 2], [2, 1]])),
        kronecker_product(*[Matrix([[0, 1], [-1, 0]])] * 2),
        sympy.diag(1, 1, 1, 1 + Fraction(1, 10**40)),
    ],
)
def test_an_entangled_model_has_no_factors(matrix):
    assert Model.from_matrix(matrix).separate(2) is None


def test_a_factored_product_separates_without_multiplying():
    first, second = Model.from_matrix(GOLDEN).power(100).separate(8)
    assert (first.rank, second.rank) == (8, 2**97)


@pytest.mark.parametrize("number", [Fraction, float])
def test_the_threshold_of_many_different_factors(full, number):
    matrices = [[[number(-k), 1], [1, 0]] for k in range(1, 32)]
    first, *rest = map(Model.from_matrix, matrices)
    model, spectra = first.kron(*rest), [full.spectrum(x, 60) for x in matrices]
    # All but one factor give their negative eigenvalue; the first loses least by the exchange.
    with mpmath.workdps(50):
        wanted = 1 / (spectra[0][0] * mpmath.fprod(low for _, low in spectra[1:]))
    full.agree([model.threshold(30)], [wanted])
    full.agree([model.threshold()], [wanted], 13)


def test_a_symbolic_power_of_a_projector():
    model = Model.named("kronecker", a=1, b=0, c=1)
    (tau,) = model.parameters
    assert model.multiplicities() == ((1, 2**tau),)
    with pytest.raises(InputError, match="power has no value"):
        model.multiplicities(digits=5)


def test_factors_that_share_a_parameter_rule_out_classes():
    a = sympy.Symbol("a")
    assert Model.from_matrix([[a]]).kron(Model.from_matrix([[a]])).label == "1.1 or 0.0"


def test_eigenvectors_follow_the_spectrum_with_parameters():
    x = sympy.Symbol("x", positive=True)
    model = Model.from_matrix(sympy.diag(x, 2 * x)).kron(Model.from_matrix(sympy.diag(1, 3)))
    G = model.eigenvectors()
    assert model.matrix() * G == G * sympy.diag(*model.spectrum())


def test_products_that_differ_far_out_are_in_order():
    tiny = sympy.sin(sympy.exp(-sympy.exp(8)))
    model = Model.from_matrix(sympy.diag(1, 2)).kron(Model.from_matrix(sympy.diag(1, 2 + tiny)))
    assert model.spectrum()[1:] == (2 + tiny, 2, 1)


def test_a_float_factor_beside_a_symbol_is_its_decimals():
    x, tau = sympy.symbols("x tau", positive=True, integer=True)
    rank_one, other = Model.from_matrix([[0.1, 0.3], [0.3, 0.9]]), Model.from_matrix([[x]])
    assert rank_one.kron(other).spectrum() == (x,)
    golden = Model.from_matrix(np.array(GOLDEN, float))
    assert golden.power(tau).threshold() == Model.from_matrix(GOLDEN).power(tau).threshold()
    with pytest.raises(InputError, match="only within the tolerance"):
        Model.from_matrix([[1 / 3, 1], [1, 3]]).kron(other)


def test_a_float_product_keeps_its_small_eigenvalues():
    base = [[1.0, 1.0], [1.0, 1.001]]
    model = Model.from_matrix(base).power(5)
    G, (rows, signs) = model.eigenvectors(), model.normal_form()
    assert G.shape == rows.shape == (32, 32)
    assert np.allclose(model.matrix() @ G, G * model.spectrum())
    assert np.allclose(rows @ signs @ rows.T, model.matrix())
    with pytest.raises(InputError, match="nearly dependent"):
        Model(base, np.eye(2)).power(5).psi()


def test_the_tolerance_of_a_float_power_covers_its_rounding():
    model = Model.from_matrix([[1.0001]]).power(10_000)
    assert (
        abs(model.spectrum()[0] / float(Fraction(10_001, 10_000) ** 10_000) - 1) < model.tolerance
    )


def test_other_functions_of_a_product(full):
    z, model = sympy.Symbol("z"), Model.from_matrix(PATH).kron(Model.from_matrix(SWAP))
    A = model.matrix()
    whole = sympy.eye(6) + model.V * model.resolvent(z).core() * model.V.T
    assert whole.subs(z, 3) == (sympy.eye(6) - 3 * A).inv()
    for f, reference in [(sympy.sinh, mpmath.sinh), (sympy.cos, mpmath.cos)]:
        row = [model.function(f).entry(0, j, 30) for j in range(6)]
        full.agree(row, full.function(reference, A)[0, :])
