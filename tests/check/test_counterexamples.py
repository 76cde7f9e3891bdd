import pytest

import nestsym
from nestsym.kernel import verdicts
from nestsym.kernel.definitions import recurrence
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.terms import INT, REAL, Arrow, as_term, symbol
from nestsym.kernel.verdicts import Statement
from nestsym.notation.text import as_text
from nestsym.provers.counterexamples import Search, counterexample, satisfying_point
from nestsym.reading.statements import read_statement


def named(instance):
    return {variable.name: as_text(value) for variable, value in instance.point.items()}


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("2^n >= n^2 for n integer, n >= 0", {"n": "3"}),
        ("(x - 1/3)^2 + (y - 22/7)^2 > 0", {"x": "1/3", "y": "22/7"}),
        ("abs(x^2 - 2) > 0", {"x": "sqrt(2)"}),
        ("cos(x) > -1 for 0 < x < 4", {"x": "pi"}),
        ("sum(1/k^2, k, 1, n) < 1.644 for n integer", {"n": "1071"}),
        ("1.001^n < n^2 for n integer, n >= 2", {"n": "19797"}),
        ("n^2 - 109*m^2 != -1 for n integer, m integer", {"m": "851525", "n": "8890182"}),
        ("abs(sin(n)) > 1/10^6 for n integer, n >= 1", {"n": "1146408"}),
    ],
)
def test_the_simplest_witness(text, witness):
    statement = read_statement(text).statement
    found = counterexample(statement)
    assert named(found) == witness
    assert verdicts.refuted(statement, found) == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "log(log(N)) < 5 for N > 3",
        "x*exp(-x) < 0.36787944117 for x > 0",
        "tanh(beta*m) < m for 0 < beta < 1.00001, m > 0",
        "x^4 - 3*x^2*y + 2.2499*y^2 + 1 > 0",
        "sin(x) + sin(y) + sin(x + y) < 2.598 for 0 < x < pi, 0 < y < pi",
        "factorial(n) + 1 != m^2 for n integer, m integer, n > 5",
    ],
)
def test_points_that_sampling_misses(text):
    search = Search(read_statement(text).statement)
    found = search.glance() or search.scrutinise() or search.persist()
    assert verdicts.refuted(search.statement, found) == "refuted"


def test_an_integer_too_long_to_write_out():
    statement = read_statement("n < 7 for n integer, n = 10^2000").statement
    assert named(counterexample(statement)) == {"n": "10^2000"}
    assert counterexample(read_statement("n > 7 for n integer, n = 10^2000").statement) is None


def test_a_zero_beyond_the_range_of_floats():
    text = "abs(cos(x/10^400)) > 1/10^6 for 10^400 < x < 2*10^400"
    statement = read_statement(text).statement
    assert verdicts.refuted(statement, counterexample(statement)) == "refuted"


@pytest.mark.parametrize("text", ["tanh(x) < 1 for x > 500", "x/x = 1"])
def test_neither_rounding_nor_an_undefined_point_is_a_counterexample(text):
    assert counterexample(read_statement(text).statement) is None


@pytest.mark.parametrize(
    ("conditions", "point"),
    [
        ("10^9 < x < 10^9 + 1", {"x": "2000000001/2"}),
        ("x^2 = 3, x > 0", {"x": "sqrt(3)"}),
        ("exp(x) = 5", {"x": "log(5)"}),
        ("x = 2*y + 1, y > 4", {"x": "11", "y": "5"}),
    ],
)
def test_a_point_that_meets_the_conditions(conditions, point):
    assert named(satisfying_point(read_statement(f"x = x for {conditions}").statement)) == point


def test_a_recurrence_is_evaluated_like_any_term():
    n, a = symbol("n", INT), symbol("a", Arrow((INT,), REAL))
    (doubling,) = recurrence(Eq(a(0), 1), Eq(a(n + 1), 2 * a(n)))
    found = counterexample(Statement((n >= 0,), Eq(doubling(n), n + 1)))
    assert found.point == {n: as_term(2)}


def test_the_slope_of_an_estimate_is_no_surer_than_the_estimate():
    text = "diff(integral(exp(-t^2), t, x, 1), x) = -exp(-x^2)"
    assert "looks false" not in (nestsym.check(text).reason or "")
