import json
from random import Random

from nestsym.claims import mutation
from nestsym.claims.api import Claim, Eq, Sum, integers, reals, sequence
from nestsym.cli import run
from nestsym.kernel.verdicts import Statement

n, k = integers("n k")
x, y = reals("x y")
u = sequence("u")


def test_each_kind_of_change_is_made():
    total = Sum(u(k), (k, 0, n))
    found = set(mutation.mutants(Statement((n >= 0,), Eq(total, x + 1)), Random(0)))
    assert {
        Statement((n >= 0,), Eq(total, x - 1)),
        Statement((n >= 0,), Eq(total, x + 2)),
        Statement((n >= 0,), Eq(Sum(u(k + 1), (k, 0, n)), x + 1)),
        Statement((n >= 0,), Eq(Sum(u(k), (k, 0, n + 1)), x + 1)),
        Statement((), Eq(total, x + 1)),
    } <= found


def test_no_false_mutant_of_the_papers_claims_is_proved(capsys):
    assert run(["verify", "wu.4", "wu.6.corrected", "wu.9", "wu.17", "--mutate", "--json"]) == 0
    totals = json.loads(capsys.readouterr().out)
    assert totals["false"] >= 10
    assert totals["false_numerically"] >= 3
    assert totals["false_but_proved"] == 0


def test_a_prover_that_accepted_anything_would_be_caught(monkeypatch):
    claim = Claim("square", Eq((x + y) ** 2, x**2 + 2 * x * y + y**2), proof=lambda proof: None)
    honest = mutation.mutate(claim)
    assert (honest.counts["false"], honest.false_but_proved) == (mutation.MUTANTS_PER_CLAIM, [])
    monkeypatch.setattr(mutation, "prove_as", lambda claim, formula: None)
    assert len(mutation.mutate(claim).false_but_proved) == mutation.MUTANTS_PER_CLAIM


def test_a_fault_in_a_users_proof_is_a_message(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text(
        "from nestsym.claims.api import Claim, real\n"
        "Claim('square', real('x') ** 2 >= 0, proof=lambda proof: 1 / 0)\n"
    )
    assert run(["verify", str(path), "--mutate"]) == 2
    assert "line 2: ZeroDivisionError" in capsys.readouterr().err
