"""The core prover instantiates facts at the goal's terms, and no further than they reach."""

import pytest

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Eq, ForAll
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.terms import INT, symbol
from nestsym.provers.core import ProofFailed, prove
from nestsym.provers.facts import Fact
from nestsym.provers.matching import match
from nestsym.provers.range_lemmas import sum_constant, sum_positive

x, y = symbol("x"), symbol("y")
k, n = symbol("k", INT), symbol("n", INT)
f = symbol("f", SEQUENCE)


@pytest.mark.parametrize(
    "known, true, false",
    [
        (ForAll(k, f(k + 1) > 0, where=k >= 0), f(1) > 0, f(0) > 0),
        (x > 0, ForAll(y, x + y > y), ForAll(x, x > 0)),
    ],
)
def test_a_fact_reaches_only_as_far_as_it_says(known, true, false):
    facts = [Fact(rules.assume(known))]
    assert prove(true, facts).formula is true
    with pytest.raises(ProofFailed):
        prove(false, facts)


def test_matching_solves_for_an_index_and_lets_no_bound_variable_out():
    assert match(f(k + 1), f(3), frozenset({k}), {})[k].value == 2
    pattern = Sum(x, (k, 1, n))
    assert match(pattern, Sum(y, (k, 1, n)), frozenset({x}), {}) == {x: y}
    assert match(pattern, Sum(k, (k, 1, n)), frozenset({x}), {}) is None


@pytest.mark.parametrize("lemma", [sum_constant, sum_positive])
def test_a_lemma_about_ranges_is_proved_outright(lemma):
    theorem = lemma.fact().theorem
    assert theorem.formula is lemma.formula
    assert not theorem.assumptions and not theorem.cites
    with pytest.raises(ProofFailed):
        prove(Eq(Sum(k, (k, 1, n)), -1), [lemma.fact()])
