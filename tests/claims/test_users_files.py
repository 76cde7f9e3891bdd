import json

import pytest

import nestsym
from nestsym.claims.api import Claim, real
from nestsym.cli import run

HEAD = "from nestsym.claims.api import *\nx = real('x')\n"


def spin(_):
    while True:
        pass


def test_a_search_that_never_ends_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr("nestsym.provers.recurrences.find_proof", spin)
    monkeypatch.setattr("nestsym.claims.judging.diagnose", lambda claim, _: spin(claim))
    monkeypatch.setattr("nestsym.claims.proving._SECONDS_IN_A_FILE", 0.05)
    path = tmp_path / "mine.py"
    path.write_text(HEAD + "Claim('a', x**2 >= 0)\nClaim('b', x**4 >= 0, timeout=0.1)")
    assert [(result.verdict, result.reason) for result in nestsym.verify(path)] == [
        ("supported", "the search was stopped at its timeout of 0.05 s"),
        ("supported", "the search was stopped at its timeout of 0.1 s"),
    ]


@pytest.mark.parametrize("command", [["verify"], ["verify", "--mutate"], ["show"]])
def test_what_a_file_prints_stays_out_of_the_json(tmp_path, capsys, command):
    path = tmp_path / "mine.py"
    path.write_text(HEAD + "print('hello')\nClaim('a', x <= x, proof=lambda proof: print('hi'))")
    assert run([*command, str(path), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)
    assert printed.err.startswith("hello\nhi\n")


def test_a_single_hypothesis_needs_no_list():
    x = real("x")
    assert Claim("a", x**3 > 0, given=x > 0).hypotheses == (x > 0,)
