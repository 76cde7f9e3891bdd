from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Matrix, Rational, sqrt

from nestsym import InputError
from nestsym.cli.model import NAMES
from nestsym.lowrank.named import MODELS
from nestsym.modelling import Model

X = [Rational(1, 2), Rational(1, 5), 1, 0]
Y = [2, 1, 1, 3]
i, j = sympy.symbols("i j", integer=True)


def mean(*columns):
    return sum(map(sympy.prod, zip(*columns, strict=True))) / sympy.S(4)


# Each link is typed from the paper, apart from the library's own formulas.
CASES = {
    "configuration": ({"k": Y}, {}, lambda p, q: Y[p] * Y[q] / (4 * mean(Y))),
    "activity-driven": ({"a": X}, {"m": 3}, lambda p, q: Rational(3, 4) * (X[p] + X[q])),
    "attractiveness": (
        {"a": X, "b": Y},
        {"m": 2},
        lambda p, q: (X[p] * Y[q] + X[q] * Y[p]) / (2 * mean(Y)),
    ),
    "simplicial": (
        {"a": X},
        {"q": 4},
        lambda p, q: (3 * sympy.S(X[p] + X[q]) + 6 * mean(X) * (1 - X[p]) * (1 - X[q])) / 4,
    ),
    "degree-correlated": (
        {"u": X, "v": Y},
        {},
        lambda p, q: (X[p] * X[q] + Y[p] * Y[q]) / sympy.S(4),
    ),
}


def test_the_command_lists_every_model():
    assert tuple(MODELS) == NAMES


@pytest.mark.parametrize("name", CASES)
def test_data_and_moments_both_give_the_papers_matrix(full, name):
    data, numbers, link = CASES[name]
    A = Matrix(4, 4, link)
    assert Model.named(name, **data, **numbers).matrix() == A
    floats = {key: np.array(column, float) for key, column in data.items()}
    assert np.allclose(Model.named(name, **floats, **numbers).matrix(), np.array(A, float))

    general, wanted = Model.named(name), full.expm(A)
    known = {"n": 4, **numbers}
    for (x, first), (y, second) in [(p, q) for p in data.items() for q in data.items()]:
        known |= {f"mean_{x}": mean(first), f"mean_{x}{2 if x == y else y}": mean(first, second)}
    values = {symbol: known[symbol.name] for symbol in general.parameters}
    full.agree([x.subs(values) for x in general.spectrum()], full.spectrum(A))
    full.agree([1 / general.threshold().subs(values)], full.spectrum(A)[:1])
    full.agree(general.subs(values).spectrum(digits=30), full.spectrum(A))
    entry = general.exp.entry(i, j).subs(values)
    for p, q in [(0, 0), (1, 2)]:
        nodes = {
            f"{x}_{k}": column[at] for x, column in data.items() for k, at in (("i", p), ("j", q))
        }
        features = {s: nodes[s.name] for s in entry.free_symbols - {i, j}}
        full.agree([entry.subs(features).subs({i: p, j: q})], [wanted[p, q]])


def test_activity_driven_psi_is_equation_25():
    model = Model.named("activity-driven")
    m, first, second, _ = model.parameters
    s = sqrt(second)
    plus, minus = (
        (sympy.exp(m * (s + first)) - 1) / (s + first),
        (sympy.exp(-m * (s - first)) - 1) / (s - first),
    )
    assert (model.psi() - sympy.diag(plus, minus) / m).applyfunc(sympy.simplify).is_zero_matrix
    assert (model.label, model.Delta) == ("2.1", sympy.diag(1, -1))


def test_constant_activities_lower_the_rank():
    model = Model.named("activity-driven", m=1, mean_a="1/2", mean_a2="1/4")
    assert (model.label, model.spectrum(), model.psi().shape) == ("1.1", (1,), (1, 1))
    assert Model.named("attractiveness", m=1, a=[1, 2], b=[2, 4]).label == "1.1"


@pytest.mark.parametrize(("activity", "label"), [("1/5", "2.1"), ("1/4", "1.1"), ("1/3", "2.2")])
def test_the_simplicial_model_changes_class_at_the_critical_activity(activity, label):
    assert Model.named("simplicial", q=4, mean_a=activity).label == label


def test_cliques_of_different_sizes():
    model = Model.named("simplicial", a=["1/2", "1/4"], q=[2, 4])
    assert model.matrix()[0, 1] == (2 * Rational(3, 4) + Rational(3, 4) * Rational(3, 8)) / 2


def test_blockmodel_classes_with_their_boundary():
    model = Model.named("blockmodel")
    c, h, k, _ = model.parameters
    assert [case.label for case in model.classes()] == ["c.c", "c.1", "1.1"]
    for within, place in [(2, 0), (0, 1), (1, 2)]:
        holds = [bool(case.condition.subs({c: 3, h: 2, k: within})) for case in model.classes()]
        assert holds == [at == place for at in range(3)]
    assert model.multiplicities() == ((k + h, 1), (k - h / (c - 1), c - 1))
    assert model.threshold() == 1 / (k + h)
    assert model.subs(c=3, k=2, h=2).spectrum() == (4, 1, 1)
    assert model.subs(k="h/(c - 1)").label == "1.1"


@pytest.mark.parametrize(
    ("n", "k", "h"), [(6, 2, 2), (6, 0, 3), (6, 1, 2), (6, 3, 0), (3, 1, 5), (6, 0, 0)]
)
def test_blockmodel_against_the_full_matrix(full, n, k, h):
    width = n // 3
    A = Matrix(
        n, n, lambda p, q: (k if p // width == q // width else Rational(h, 2)) * Rational(3, n)
    )
    model, wanted = Model.named("blockmodel", n=n, c=3, k=k, h=h), full.expm(A)
    assert model.matrix() == A
    assert model.label == Model.from_matrix(A).label
    full.agree(model.communicability(digits=30), wanted)
    full.agree(sympy.eye(n) + model.V * model.psi() * model.V.T, wanted)
    full.agree(model.exp.times([1] + [0] * (n - 1)), wanted[:, 0])
    G = model.eigenvectors()
    assert (G * sympy.diag(*model.spectrum()) * G.T).expand() == A


@pytest.mark.parametrize(
    "formula",
    [
        "m*(a_i + a_j)/n",
        "(a_i - a_j)^2",
        "cos(a_i - a_j)",
        "abs((1 - 3*a_i)*(1 - 3*a_j))",
        "exp(m*(a_i + a_j))",
        "sqrt(a_i*a_j)/mean_a",
        "a_i*a_j/((1 + a_i)*(1 + a_j)) + b_i + b_j",
        "(1 + a_i*a_j)^m",
    ],
)
def test_a_formula_gives_the_matrix_that_it_describes(formula):
    values = (
        {"a": X}
        | ({"b": Y} if "b_i" in formula else {})
        | ({"m": 2} if "m*" in formula or "^m" in formula else {})
    )
    link = sympy.sympify(formula).subs({"m": 2, "n": 4, "mean_a": mean(X)})
    A = Matrix(4, 4, lambda p, q: link.subs({"a_i": X[p], "a_j": X[q], "b_i": Y[p], "b_j": Y[q]}))
    model = Model.from_formula(formula, **values)
    assert np.allclose(np.array(model.matrix(), float), np.array(A, float))
    assert model.rank == np.linalg.matrix_rank(np.array(A, float))


def test_a_formula_without_data_has_classes_in_its_parameters():
    assert Model.from_formula("(x_i - x_j)^2").label == "3.1"
    assert Model.from_formula("m*(a_i + a_j)/n").label == "2.1 or 0.0"
    assert Model.from_formula("1 + p*a_i*a_j").label == "2.2 or 2.1 or 1.1"
    model = Model.from_formula("m*(a_i + a_j)/n", m=1, mean_a=Fraction(1, 2), mean_a2=1)
    assert model.spectrum() == (Fraction(3, 2), Fraction(-1, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Model.from_formula("a_i + 2*a_j"), "not symmetric"),
        (lambda: Model.from_formula("1/(1 + a_i*a_j)"), "no small rank"),
        (lambda: Model.from_formula("abs(a_i - a_j)"), "no small rank"),
        (
            lambda: Model.from_formula("sin(a_i)^2*sin(a_j)^2 + cos(a_i)^2*cos(a_j)^2 - 1"),
            "dependent",
        ),
        (lambda: Model.from_formula("1/(a_i*a_j)", a=[1, 0]), "not defined at a_i = 0"),
        (lambda: Model.named("small-world"), "choose from"),
        (lambda: Model.named("activity-driven", z=1), "no parameter z"),
        (lambda: Model.named("activity-driven", m=-1), "m must be positive"),
        (lambda: Model.named("activity-driven", mean_a=1, mean_a2="1/2"), "no network"),
        (lambda: Model.named("activity-driven", a=[1, -1]), r"a\[1\] is -1"),
        (lambda: Model.named("activity-driven", a=1), "mean_a"),
        (lambda: Model.named("activity-driven", a=[1, 2], n=3), "2 nodes"),
        (lambda: Model.named("activity-driven").communicability(), "only their moments"),
        (lambda: Model.named("attractiveness", a=[1, 2]), "b has no data"),
        (lambda: Model.named("attractiveness", a=[1, 2], b=[1]), "a has 2, b has 1"),
        (lambda: Model.named("configuration", k=[0, 0]), "not defined"),
        (lambda: Model.named("degree-correlated", mean_u2=0, mean_uv=0, mean_v2=-1), "nonnegative"),
        (lambda: Model.named("simplicial", q=1), "two nodes"),
        (lambda: Model.named("blockmodel", c=1), "2 subsets"),
        (lambda: Model.named("blockmodel", c="5/2"), "integer"),
        (lambda: Model.named("blockmodel", c=3, n=7), "divide"),
    ],
)
def test_bad_models_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_value_goes_to_every_symbol_of_its_name():
    model = Model.from_matrix([[sympy.Symbol("m")]]).kron(Model.named("activity-driven"))
    assert list(map(str, model.subs(m=1).parameters)) == ["mean_a", "mean_a2", "n"]
