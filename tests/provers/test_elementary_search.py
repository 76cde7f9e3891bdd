"""The entry points of the search: logic, theorems in hand, effort and imports."""

import subprocess
import sys
from contextlib import suppress
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nestsym.kernel import rules
from nestsym.kernel.language.logic import FALSE, RELATIONS, And, Eq, ForAll, Iff, Ne, Not
from nestsym.kernel.language.numbers import (
    ABS,
    ADD,
    DIV,
    MAX,
    MUL,
    POW,
    SUB,
    IsInteger,
    atan,
    cos,
    exp,
    floor,
    log,
    pi,
    sqrt,
    tanh,
)
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.terms import INT, as_term, substitute, symbol
from nestsym.kernel.values import Unknown
from nestsym.kernel.verdicts import Statement
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary import deepening
from nestsym.provers.search import prove, prove_elementary, prove_under

x, y = symbol("x"), symbol("y")
k, n = symbol("k", INT), symbol("n", INT)


@pytest.mark.parametrize(
    "formula",
    [
        Not(Ne(sqrt(2) ** 2 - 2, 0)),
        Not(And(Ne(cos(pi / 2), 0), x > 0)),
        Eq(log(6), log(2) + log(3)) | (x > 0),
        (x <= 0) | (exp(x) > 1 + x + x**2 / 2),
        Iff(x > 0, exp(x) > 1),
        Not(And(x > 0, exp(x) < 1 + x + x**2 / 2)),
        And(x > 1, log(x) < 0) >> FALSE,
        IsInteger(n * (n + 1) / 2),
        IsInteger(x) >> Eq((-1) ** (2 * x), 1),
        ForAll(x, log(x) < x, where=x > 0),
        Eq(atan(1), pi / 4),
        (x > 0) >> And(atan(x) < x, Eq(atan(-x), -atan(x))),
    ],
    ids=repr,
)
def test_logic_is_taken_apart(formula):
    theorem = prove(formula)
    assert theorem.formula is formula
    assert not theorem.assumptions


def test_only_the_assumptions_that_bear_on_the_goal_are_kept():
    theorem = prove_under(log(x) > 0, [rules.assume(x > 1), rules.assume(y > 5)])
    assert theorem.assumptions == {x > 1}


def test_a_sum_is_read_as_some_number():
    total = Sum(symbol("f", SEQUENCE)(k), (k, 0, n))
    known = [rules.assume(total > 0)]
    assert prove_elementary(exp(total) > 1 + total, known).assumptions == {total > 0}
    with pytest.raises(ProofFailed):
        prove_elementary(total > 1, known)


def test_a_proof_names_the_textbook_theorems_that_it_uses():
    assert prove(Eq((x + 1) ** 2, x**2 + 2 * x + 1)).cites == set()
    assert "Mean value theorem" in prove((x > 0) >> (exp(x) > 1 + x + x**2 / 2)).cites


def test_effort_is_bounded_by_steps(monkeypatch):
    formula = (x > 0) >> (exp(x) > 1 + x + x**2 / 2)
    monkeypatch.setattr(deepening, "BUDGET", 30)
    with pytest.raises(ProofFailed):
        prove(formula)


def test_a_plainly_false_goal_never_reaches_the_solver(monkeypatch):
    def forbidden(*_):
        raise AssertionError("the solver was asked")

    monkeypatch.setattr("nestsym.provers.elementary.strategy.solved", forbidden)
    with pytest.raises(ProofFailed):
        prove((x > 0) >> (exp(x) < 1 + x + x**2))


@pytest.mark.parametrize(
    "formula",
    [Eq((x + y + k + n + 1) ** 900, (x + y + k + n) ** 900 + 1), x < as_term(9) ** 9**9],
)
def test_a_huge_term_ends_in_failure(formula):
    with pytest.raises(ProofFailed):
        prove(formula)


def test_an_identity_needs_no_computer_algebra_system():
    script = (
        "import sys; from nestsym.provers.search import prove;"
        "from nestsym.reading.statements import read_statement;"
        "prove(read_statement('cosh(x)^2 - sinh(x)^2 = 1').statement.formula);"
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


TERMS = st.recursive(
    st.sampled_from([x, x, y, n, *map(as_term, (0, 1, -1, 2, Fraction(1, 2)))]),
    lambda parts: (
        st.builds(
            lambda op, a: op(a), st.sampled_from([exp, log, sqrt, cos, tanh, ABS, floor]), parts
        )
        | st.builds(
            lambda op, a, b: op(a, b), st.sampled_from([ADD, SUB, MUL, DIV, POW, MAX]), parts, parts
        )
    ),
    max_leaves=4,
)


@given(TERMS, st.sampled_from(RELATIONS), TERMS)
def test_a_random_statement_is_unproved_or_holds_at_every_point_tried(left, relation, right):
    formula = Statement((x > 0, n >= 0), relation(left, right)).formula
    with patch.object(deepening, "BUDGET", 400), suppress(ProofFailed):
        assert not prove(formula).assumptions
        for values in [(1, 0, 0), (Fraction(1, 9), -2, 3), (7, Fraction(5, 2), 1)]:
            with suppress(Unknown):
                rules.compute(substitute(formula, dict(zip((x, y, n), values, strict=True))))
