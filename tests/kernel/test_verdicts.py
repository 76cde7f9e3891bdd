"""A verdict needs exactly its own theorems, with nothing left assumed."""

import pytest
import z3

from nestsym.claims.api import By, Claim
from nestsym.claims.judging import judge
from nestsym.kernel import rules, smt, verdicts
from nestsym.kernel.language.calculus import LimitAt
from nestsym.kernel.language.limits import Limit, TendsTo
from nestsym.kernel.language.logic import Eq, Ne
from nestsym.kernel.language.matrices import same_shape
from nestsym.kernel.language.numbers import log, sqrt
from nestsym.kernel.language.ranges import Sum
from nestsym.kernel.terms import INT, MATRIX, KernelError, substitute, symbol
from nestsym.kernel.verdicts import Instance, Statement, Verdict
from nestsym.provers.proof import ByInduction

x, a = symbol("x"), symbol("a")
j, k, n = (symbol(name, INT) for name in "jkn")
A, B = symbol("A", MATRIX), symbol("B", MATRIX)
POSITIVE = Statement((x > 1,), x > 0)
CANCELS = Statement((), Eq(x / x, 1))


def instance(formula_at, value):
    return Instance({x: value}, rules.compute(formula_at({x: value})))


def refused(verdict, *args):
    with pytest.raises(KernelError):
        verdict(*args)


def test_proved_needs_the_statements_own_theorem():
    proof, example = rules.decide(POSITIVE.formula), instance(POSITIVE.applies_at, 2)
    assert verdicts.proved(POSITIVE, proof, example) is Verdict.PROVED
    lookalike = type("Theorem", (), {"formula": POSITIVE.formula, "assumptions": ()})
    for wrong in (
        rules.assume(POSITIVE.formula),
        rules.instantiate(proof, {x: 2}),
        rules.instantiate(proof, {x: n}),
        rules.decide((x > 2) >> (x > 0)),
        lookalike(),
    ):
        refused(verdicts.proved, POSITIVE, wrong, example)


def test_contradictory_hypotheses_are_not_proved():
    absurd = Statement((x > 1, x < 0), Eq(1, 2))
    proof, point = rules.decide(absurd.formula), {x: 2}
    refused(instance, absurd.applies_at, 2)
    for wrong in (rules.assume(absurd.applies_at(point)), instance(POSITIVE.applies_at, 2).theorem):
        refused(verdicts.proved, absurd, proof, Instance(point, wrong))


def test_proved_means_defined():
    statement = Statement((), Eq(1 / x, 1 / x))
    bare = rules.decide(statement.conclusion)
    refused(verdicts.proved, statement, bare, instance(statement.applies_at, 1))
    refused(rules.decide, statement.formula)
    assert rules.decide(statement.requiring(x > 0).formula)


def test_a_counterexample_meets_the_hypotheses_and_is_in_the_domain():
    statement = Statement((x < 2,), log(x) < 0)
    assert verdicts.refuted(statement, instance(statement.false_at, 1)) is Verdict.REFUTED
    refused(instance, statement.false_at, 3)
    refused(instance, statement.false_at, 0)
    refused(verdicts.refuted, statement, instance(statement.fails_at, 0))
    refused(verdicts.refuted, statement, Instance({x: 0}, instance(statement.false_at, 1).theorem))


def test_a_condition_must_be_enough_and_be_needed():
    fixed = CANCELS.requiring(Ne(x, 0))
    proof, example = rules.decide(fixed.formula), instance(fixed.applies_at, 1)
    exception = instance(CANCELS.fails_at, 0)
    verdict = verdicts.conditional(CANCELS, (Ne(x, 0),), proof, example, exception)
    assert verdict is Verdict.CONDITIONAL
    refused(verdicts.conditional, CANCELS, (x >= 0,), proof, example, exception)
    refused(verdicts.conditional, CANCELS, (Ne(x, 0),), proof, example, example)
    refused(verdicts.proved, CANCELS, proof, example)


@pytest.fixture
def kernel_alone(monkeypatch):
    """The verdict on a claim, with no cross-check to stop a false one before its proof is run."""
    monkeypatch.setattr("nestsym.claims.cross_checks.cases", lambda *_: iter(()))
    return lambda statement, given, proof: (
        judge(Claim("trial", statement, given=given, proof=proof)).verdict
    )


GAUSS = Sum(k, (k, 1, n))
STEPS = ByInduction(n, "sum_step", "sum_empty")
CLAIMS = {
    "false": (By(), (x * x >= 0, []), (x * x > 0, [])),
    "no base case": (
        STEPS,
        (Eq(2 * GAUSS, n * (n + 1)), [n >= 0]),
        (Eq(2 * GAUSS, n * (n + 1) + 2), [n >= 0]),
    ),
    "below the base case": (
        STEPS,
        (Eq(2 * GAUSS, n * (n + 1)), [n >= 0]),
        (Eq(2 * GAUSS, n * (n + 1)), [n >= -2]),
    ),
    "a captured variable": (
        STEPS,
        (Eq(Sum(j, (k, 1, n)), n * j), [n >= 0]),
        (Eq(Sum(j, (j, 1, n)), n * j), [n >= 0]),
    ),
    "a zero denominator": (By(), (Eq(x / x, 1), [x > 0]), (Eq(x / x, 1), [x >= 0])),
    "a wrong shape": (By(), (Eq(A + B, B + A), [same_shape(A, B)]), (Eq(A + B, B + A), [])),
    "contradictory hypotheses": (By(), (x > 0, [x > 1, x < 2]), (x > 0, [x > 2, x < 1])),
    "a citation without its hypotheses": (
        By("limit_geometric"),
        (TendsTo(a**n, n, 0), [a > 0, a < 1]),
        (TendsTo(a**n, n, 0), [a > 0, a <= 1]),
    ),
    "a missing limit": (
        By(),
        (Eq(Limit(1 / n, n), Limit(1 / n, n)), []),
        (Eq(Limit(n, n), Limit(n, n)), []),
    ),
}


@pytest.mark.parametrize("proof, sound, unsound", CLAIMS.values(), ids=CLAIMS)
def test_a_proof_does_not_carry_over_to_an_unsound_claim(proof, sound, unsound, kernel_alone):
    assert kernel_alone(*sound, proof) is Verdict.PROVED
    assert kernel_alone(*unsound, proof) is Verdict.UNDECIDED


def test_a_root_put_into_a_limit_must_be_defined():
    claim = Eq(substitute(LimitAt(x * a, x, 0), {a: sqrt(a)}), 0)
    assert judge(Claim("trial", claim, given=[a >= 0])).verdict is Verdict.PROVED
    assert judge(Claim("trial", claim)).verdict is not Verdict.PROVED


def test_a_claim_is_not_proved_when_z3_answers_unknown(kernel_alone, monkeypatch):
    assert kernel_alone(x > 0, [x > 1], By()) is Verdict.PROVED
    monkeypatch.setattr(smt, "unsatisfiable", smt.unsatisfiable.__wrapped__)
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    assert kernel_alone(x > 0, [x > 1], By()) is Verdict.UNDECIDED
