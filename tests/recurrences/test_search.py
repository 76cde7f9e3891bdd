from functools import cache
from pathlib import Path

import pytest

from nestsym.catalogue import file_entries
from nestsym.claims.judging import judge
from nestsym.claims.proving import is_established
from nestsym.report.explanations import explain

CLAIMS = {claim.id: claim for claim in file_entries(Path(__file__).with_name("examples.py"))}


@cache
def named(*prefixes):
    return [name for name in CLAIMS if name.startswith(prefixes)]


@pytest.mark.parametrize("name", [n for n in CLAIMS if n not in named("false", "undefined")])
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
