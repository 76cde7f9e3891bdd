from functools import cache
from pathlib import Path

import pytest

from nestsym.catalogue import file_entries
from nestsym.claims.api import Eq, Max, integer, real, recurrence, sequence
from nestsym.claims.judging import judge
from nestsym.claims.proving import is_established
from nestsym.provers.recurrences.proposals import closed_form, fixed_points
from nestsym.provers.recurrences.tracks import as_call
from nestsym.report.explanations import explain

CLAIMS = {claim.id: claim for claim in file_entries(Path(__file__).with_name("examples.py"))}
n, a, x = integer("n"), real("a"), sequence("x")


@cache
def named(*prefixes):
    return [name for name in CLAIMS if name.startswith(prefixes)]


@pytest.mark.parametrize("name", [c for c in CLAIMS if c not in named("false", "undefined")])
def test_a_true_claim_is_proved(name):
    assert is_established(CLAIMS[name])


@pytest.mark.parametrize("name", named("false"))
def test_a_false_claim_is_refuted(name):
    assert judge(CLAIMS[name]).verdict == "refuted"


@pytest.mark.parametrize(
    ("name", "index"),
    [("false-hanoi", "4"), ("false-fibonacci-bound", "39"), ("false-heron-falls", "0")],
)
def test_the_counterexample_has_the_least_index(name, index):
    assert judge(CLAIMS[name]).counterexample["n"] == index


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("undefined-before-start", "at n = 0; it needs: n >= 1"),
        ("undefined-affine", "1 - a != 0"),
        ("undefined-step", "at n = 3; it needs: 1 + x(2) != 0"),
        ("undefined-limit", "limit(x(n), n, oo) exists"),
    ],
)
def test_an_undefined_claim_says_what_it_needs(name, words):
    result = judge(CLAIMS[name])
    assert result.verdict == "undecided"
    assert words in result.reason


def test_a_proof_that_was_found_can_be_explained():
    explanation = explain(judge(CLAIMS["radical"]))
    assert {"By induction,", "Base:", "Step:"} <= {line.lead for line in explanation.lines}
    assert "Monotone convergence theorem" in explanation.cites


def track_of(step, order=1):
    """Of the sequence that starts with ones and has this value at n + order."""
    (defined,) = recurrence(*(Eq(x(i), 1) for i in range(order)), Eq(x(n + order), step))
    return as_call(defined(n)).track


@pytest.mark.parametrize(
    ("step", "order"),
    [
        (x(n + 3) + x(n + 2) + x(n + 1) + x(n), 4),
        (a * x(n + 2) + x(n + 1) + x(n), 3),
        ((a + n + 1) * (2 * x(n) + 1) + 1, 1),
    ],
)
def test_sympy_is_not_asked_for_a_closed_form_that_is_of_no_use(monkeypatch, step, order):
    monkeypatch.setattr("sympy.rsolve", lambda *_: pytest.fail("it may never answer"))
    assert closed_form(track_of(step, order)) is None


def test_a_step_that_sympy_refuses_has_no_fixed_points():
    assert fixed_points(track_of(x(n) - Max(a, 1 / (a - a)))) == []
