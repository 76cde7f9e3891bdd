"""Steps, sub-proofs, witnesses and inductions join only where logic allows."""

import pytest

from nestsym.kernel.language.logic import Eq, Exists, ForAll
from nestsym.kernel.language.ranges import Sum
from nestsym.kernel.terms import INT, KernelError, symbol
from nestsym.provers.core import ProofFailed
from nestsym.provers.proof import ByInduction, Proof

x, y, w = map(symbol, "xyw")
k, n = symbol("k", INT), symbol("n", INT)


def shadowing(formula):
    proof = Proof((x > 0) >> formula)
    with proof.show(formula.args[0]):
        pass
    return proof


def obtaining(formula):
    some = Exists(y, y > x, where=y < 0)
    proof = Proof(some >> formula)
    proof.obtain(w, proof.have(some))
    return proof


def inducting(formula):
    proof = Proof((n >= 0) >> formula)
    ByInduction(n, "sum_step", "sum_empty")(proof)
    return proof


@pytest.mark.parametrize(
    "script, true, false",
    [
        (shadowing, ForAll(x, x < 0, where=x < -1) & (x > 0), ForAll(x, x > 0) & (x > 0)),
        (obtaining, x < 0, w < 0),
        (inducting, Eq(Sum(2, (k, 1, n)), 2 * n), Eq(Sum(2, (k, 1, n)), 2 * n + 1)),
    ],
)
def test_the_same_steps_prove_the_true_formula_only(script, true, false):
    theorem = script(true).close()
    assert theorem.formula.args[1] is true and not theorem.assumptions
    with pytest.raises((ProofFailed, KernelError)):
        script(false).close()


def test_a_sub_proof_cannot_be_its_own_reason():
    with pytest.raises(KernelError, match="before its block ends"), Proof(x > 0).show(x > 0) as own:
        own.by(own)
