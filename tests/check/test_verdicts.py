"""Judged in this process and with ample time, so that nothing depends on the machine's load."""

import json
from pathlib import Path

import pytest

from nestsym.claims.checks.judging import judge
from nestsym.reading.statements import read_statement

LINES = Path(__file__).with_name("statements.jsonl").read_text(encoding="utf-8").splitlines()
VERDICTS = {"true": "proved", "false": "refuted", "conditional": "conditional"}


def judged(text):
    *_, result = judge(read_statement(text), seconds=600)
    return result


# benchmarks/check.py runs all of them.
@pytest.mark.parametrize("case", [*map(json.loads, LINES[3::6])], ids=lambda case: case["id"])
def test_labelled_statements(case):
    assert judged(case["statement"]).verdict == VERDICTS[case["truth"]]


@pytest.mark.parametrize(
    ("text", "witness", "left", "right"),
    [
        ("sqrt(x^2) = x", {"x": "-1"}, "1", "-1"),
        ("exp(x) = 1 + x", {"x": "1"}, "2.71828182845905", "2"),
        ("limit((1 + c/n)^n, n, oo) = 1 + c for c > 0", {"c": "1"}, "exp(1)", "2"),
        ("sum(1/2^k, k, 1, oo) = 2", {}, "1", "2"),
    ],
)
def test_a_counterexample_shows_both_sides(text, witness, left, right):
    result = judged(text)
    assert result.verdict == "refuted"
    assert (result.witness, result.left, result.right) == (witness, left, right)


def test_sides_that_look_alike_get_more_digits_and_their_difference():
    result = judged("exp(pi*sqrt(163)) = 262537412640768744")
    assert result.left.startswith("262537412640768743.99999999999925")
    assert result.difference == "-7.49927e-13"


@pytest.mark.parametrize(
    ("text", "requires", "witness"),
    [
        ("x/x = 1", ["x != 0"], {"x": "0"}),
        ("1/(q*(1 + q)^2) > 0 for q >= 0", ["q != 0"], {"q": "0"}),
        ("(1 - q^2)/(1 - q) = 1 + q", ["q != 1"], {"q": "1"}),
        ("sqrt(h - k)^2 = h - k for h > 0", ["h >= k"], {"h": "1", "k": "2"}),
        ("(x^4 - 4)/(x^2 - 2) = x^2 + 2", ["x^2 != 2"], {"x": "sqrt(2)"}),
        ("sum(r^k, k, 0, oo) = 1/(1 - r) for r > 0", ["r < 1"], {"r": "1"}),
        ("sum(k, k, 1, n) = n*(n + 1)/2 for n >= 1", ["n integer"], None),
        ("factorial(n + 1) = (n + 1)*factorial(n) for n >= 0", ["n integer"], None),
    ],
)
def test_a_missing_condition_is_named(text, requires, witness):
    result = judged(text)
    assert (result.verdict, result.requires, result.witness) == ("conditional", requires, witness)
    assert judged(result.suggestion).verdict == "proved"


def test_a_difference_below_the_precision_of_the_search():
    assert judged("tanh(x) = 1 for x > 1000").witness == {"x": "1001"}


def test_a_sum_too_long_to_add_up():
    result = judged("sum(1/k, k, 1, n) < 100 for n integer, n >= 1")
    assert result.verdict == "refuted"
    assert int(result.witness["n"]) > 10**43


def test_a_failure_at_the_edge_of_the_domain_is_not_hidden_by_a_condition():
    result = judged("limit((x^2/2)^n, n, oo) = 0 for x > 0")
    assert (result.verdict, result.witness) == ("refuted", {"x": "sqrt(2)"})


@pytest.mark.parametrize(
    "conditions", ["x > 1, x < 0", "x^2 < 0", "x integer, 0 < x < 1", "sqrt(x) > 0, x < 0"]
)
def test_conditions_that_cannot_be_met(conditions):
    result = judged(f"x = x for {conditions}")
    assert result.verdict == "undecided"
    assert "cannot be met" in result.reason


def test_what_is_never_defined_is_not_proved():
    result = judged("1/(x - x) = 1/(x - x)")
    assert result.verdict == "undecided"
    assert "undefined at every point" in result.reason


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("x^2 > 0", "x^2 >= 0"),
        ("(x - 1)*(x + 1) + 1 = x^2 + 1", "(x - 1)*(x + 1) + 1 = x^2"),
        ("(x + x)/2 = 2*x", "(x + x)/2 = x"),
        ("(a - b)^2 = a^2 + 2*a*b + b^2", "(a - b)^2 = a^2 - 2*a*b + b^2"),
        ("(a + b)^2 = a^2 + b^2", "(a + b)^2 = a^2 + b^2 + 2*a*b"),
        ("diff(exp(c*u), u) = exp(c*u)", "diff(exp(c*u), u) = c*exp(c*u)"),
        ("sqrt(x^2) = x", "sqrt(x^2) = abs(x)"),
        ("x^3 >= x^2 for x > 0", "x^3 >= x^2 for x > 0, x >= 1"),
        (
            "sum(2^k, k, 0, n) = 2^n - 1 for n integer, n >= 0",
            "sum(2^k, k, 0, n) = 2^(n + 1) - 1 for n integer, n >= 0",
        ),
    ],
)
def test_near_misses(text, suggestion):
    result = judged(text)
    assert (result.verdict, result.suggestion) == ("refuted", suggestion)


def test_a_near_miss_that_fits_every_sample_but_is_false_is_not_offered():
    result = judged("(x - 1234.5678)^2*x^2 > 10^(-9)*x^2")
    assert result.verdict == "refuted"
    assert result.suggestion is None or judged(result.suggestion).verdict == "proved"
    assert result.suggestion != result.read_as.replace(">", ">=")


def test_a_chain_names_the_first_step_that_fails():
    # The third step fails at simpler points than the second does.
    result = judged("x*x = x^2 <= 10^6*x <= -1 for x > 0")
    assert (result.verdict, result.step, result.failing_step) == ("refuted", 2, "x^2 <= 10^6*x")


def test_a_chain_gathers_the_conditions_of_its_steps():
    result = judged("x/x = 1 = y/y")
    assert (result.verdict, result.requires) == ("conditional", ["x != 0", "y != 0"])
