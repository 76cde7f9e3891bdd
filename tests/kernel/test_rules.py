"""Each rule is given something false, beside the true case that it does accept."""

import copy
import pickle
from fractions import Fraction

import pytest

from nestsym.kernel import rules
from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.citations.entries import ENTRIES, Citation
from nestsym.kernel.definitions import define
from nestsym.kernel.language.limits import TendsTo
from nestsym.kernel.language.logic import FALSE, And, Eq, Exists, ForAll, Ne, Not
from nestsym.kernel.language.matrices import (
    Identity,
    Matrix,
    Table,
    Zero,
    cols,
    has_shape,
    kron,
    rows,
    same_shape,
    trace,
)
from nestsym.kernel.language.numbers import exp, sqrt
from nestsym.kernel.language.ranges import SEQUENCE, Sum
from nestsym.kernel.language.spectra import inverse
from nestsym.kernel.rules import Theorem, alike, assume
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, KernelError, symbol

x, y, a, b = map(symbol, "xyab")
j, k, n = (symbol(name, INT) for name in "jkn")
A, B = symbol("A", MATRIX), symbol("B", MATRIX)
f = symbol("f", SEQUENCE)


def refused(rule, *args, **options):
    with pytest.raises(KernelError):
        rule(*args, **options)


def test_a_theorem_cannot_be_built_changed_or_copied():
    theorem = assume(FALSE)
    refused(Theorem, FALSE)
    refused(type, "Forged", (Theorem,), {})
    refused(setattr, theorem, "assumptions", frozenset())
    refused(copy.copy, theorem)
    with pytest.raises((KernelError, pickle.PicklingError, AttributeError)):
        pickle.loads(pickle.dumps(theorem))


@pytest.mark.parametrize(
    "formula, rule",
    [
        (x > 0, lambda premise: rules.conclude(x > 0, premise)),
        (x > 0, lambda premise: rules.decide(x >= 0, premise)),
        (x > 0, lambda premise: rules.discharge(premise, y > 0)),
        (x > 0, lambda premise: rules.generalize(premise, y)),
        (x > 0, lambda premise: rules.instantiate(premise, {y: 1})),
        (x > 0, lambda premise: rules.modus_ponens(rules.decide((x > 0) >> (x > -1)), premise)),
        (Eq(x, 1), lambda premise: rules.rewrite(x + y, premise)),
        (ForAll(x, x > 0), lambda premise: rules.specialize(premise, -1)),
    ],
)
def test_a_premise_must_be_a_theorem_and_hands_on_its_assumptions(formula, rule):
    assert rule(assume(formula)).assumptions == {formula}
    lookalike = type("Theorem", (), {"formula": formula, "assumptions": (), "cites": ()})
    refused(rule, lookalike())


def test_only_a_formula_can_be_assumed():
    assert assume(x > 0).formula is (x > 0)
    refused(assume, x + 1)


def test_discharge_drops_only_what_the_condition_states():
    both = rules.decide(x + y > 0, assume(x > 0), assume(y > 0))
    assert not rules.discharge(both, And(0 < y, x > 0)).assumptions
    assert rules.discharge(both, x > 0).assumptions == {y > 0}
    assert rules.discharge(both, (x > 0) | (y > 0)).assumptions == both.assumptions
    assert rules.discharge(both, x >= 0).assumptions == both.assumptions


def test_conclude_takes_conjuncts_and_nothing_else():
    known = assume(And(x > 0, (y > 0) | (y < -1)))
    assert rules.conclude(0 < x, known).formula is (0 < x)
    for wrong in (y > 0, x < 0, And(x > 0, x > 1), FALSE):
        refused(rules.conclude, wrong, known)


def test_modus_ponens_needs_every_condition():
    law = assume(And(x > 0, y > 0) >> (x * y > 0))
    assert rules.modus_ponens(law, assume(x > 0), assume(y > 0)).formula is (x * y > 0)
    refused(rules.modus_ponens, law, assume(x > 0))
    refused(rules.modus_ponens, law, assume(x * y > 0))
    refused(rules.modus_ponens, assume((x > 0) | (y > 0)), assume(x > 0))


def test_generalize_needs_an_arbitrary_symbol():
    assert rules.generalize(rules.decide(x < x + 1), x).formula is ForAll(x, x < x + 1)
    refused(rules.generalize, assume(x > 0), x)
    refused(rules.generalize, rules.decide(x < x + 1), x + 1)


def test_generalize_sees_the_hidden_arguments_of_a_definition():
    double = define("double", 2 * x)()
    assert rules.generalize(assume(double > 0), y).assumptions == {double > 0}
    refused(rules.generalize, assume(double > 0), x)


def test_specialize_keeps_to_the_sort_of_the_variable():
    gap = rules.generalize(rules.decide((n <= 0) | (n >= 1)), n)
    assert rules.specialize(gap, k + 1).formula is (k + 1 <= 0) | (k + 1 >= 1)
    for wrong in (Fraction(1, 2), x, k / 2, 2**k, A):
        refused(rules.specialize, gap, wrong)
    refused(rules.specialize, assume(Exists(x, x > 0)), -1)


def test_specialize_captures_nothing():
    larger = rules.specialize(assume(ForAll(x, Exists(y, y > x))), y).formula
    assert alike(larger, Exists(a, a > y))
    assert not alike(larger, Exists(y, y > y))


def test_instantiate_changes_the_assumptions_too():
    moved = rules.instantiate(rules.decide(x >= 0, assume(x > 0)), {x: y - 1})
    assert (moved.formula, moved.assumptions) == (y - 1 >= 0, {y - 1 > 0})


def test_instantiate_captures_nothing():
    constant = rules.instantiate(rules.cite("limit_constant"), {a: n}).formula
    assert alike(constant, TendsTo(n, k, n))
    assert not alike(constant, TendsTo(n, n, n))


def test_instantiate_keeps_to_sorts():
    gap = rules.decide((n <= 0) | (n >= 1))
    assert rules.instantiate(gap, {n: k}).formula.free == {k}
    refused(rules.instantiate, gap, {n: x})
    refused(rules.instantiate, gap, {n <= 0: FALSE})


def case(principle, place):
    """The base case or the step of an induction, proved by z3 if it can be."""
    formula = principle.formula.args[0].args[place]
    if place == 0:
        return rules.decide(formula)
    return rules.generalize(rules.decide(formula.args[0](n)), n)


def test_induction_needs_its_base_case():
    true = rules.induction(n >= 1, n, 1)
    proved = rules.modus_ponens(true, case(true, 0), case(true, 1))
    assert proved.formula is ForAll(n, n >= 1, where=n >= 1)
    false = rules.induction(n >= 1, n, 0)
    step = case(false, 1)
    refused(case, false, 0)
    refused(rules.modus_ponens, false, step)
    refused(rules.modus_ponens, false, step, case(true, 0))


def test_induction_needs_its_step_in_its_own_direction():
    down = rules.induction(n <= 5, n, 0, downward=True)
    proved = rules.modus_ponens(down, case(down, 0), case(down, 1))
    assert proved.formula is ForAll(n, n <= 5, where=n <= 0)
    up = rules.induction(n <= 5, n, 0)
    refused(case, up, 1)
    refused(rules.modus_ponens, up, case(up, 0), case(down, 1))


@pytest.mark.parametrize("on, start", [(x, 0), (n + 1, 0), (n, Fraction(1, 2)), (n, x), (n, n)])
def test_induction_runs_over_integers_from_a_fixed_start(on, start):
    assert rules.induction(n >= x, n, k).formula.free == {x, k}
    refused(rules.induction, n >= x, on, start)


def test_unfold_captures_nothing():
    total = define("total", Sum(k * j, (k, 1, 3)), [j])
    body = rules.unfold(total(k)).formula.args[1]
    assert alike(body, Sum(n * k, (n, 1, 3)))
    refused(rules.unfold, exp(x))


def test_rewrite_leaves_a_bound_variable_alone():
    term = Sum(k + x, (k, 1, k))
    assert rules.rewrite(term, assume(Eq(x, 2))).formula.args[1] is Sum(k + 2, (k, 1, k))
    assert rules.rewrite(term, assume(Eq(k, 2))).formula.args[1] is Sum(k + x, (k, 1, 2))
    assert rules.rewrite(term, assume(Eq(x, k))).formula.args[1] is term


def test_rewrite_needs_an_outright_equation():
    assert rules.rewrite(x + y, assume(Eq(x, 1))).formula is Eq(x + y, 1 + y)
    for wrong in (x <= 1, Ne(x, 1), (y > 0) >> Eq(x, 1)):
        refused(rules.rewrite, x + y, assume(wrong))


def test_a_citation_keeps_its_hypotheses_and_names_its_source():
    half = rules.instantiate(rules.cite("limit_geometric"), {a: Fraction(1, 2)})
    tends = rules.modus_ponens(half, rules.compute(half.formula.args[0]))
    assert tends.cites == {CITATIONS["limit_geometric"].source}
    double = rules.instantiate(rules.cite("limit_geometric"), {a: 2})
    condition, consequence = double.formula.args
    refused(rules.compute, condition)
    refused(rules.modus_ponens, double)
    refused(rules.conclude, consequence, double)
    refused(rules.decide, consequence, double)


def test_the_list_of_citations_is_closed(monkeypatch):
    monkeypatch.setitem(ENTRIES, "anything", Citation("anything", None, lambda: FALSE))
    refused(rules.cite, "anything")
    with pytest.raises(TypeError):
        CITATIONS["anything"] = ENTRIES["anything"]


@pytest.mark.parametrize(
    "left, right, wrong",
    [
        ((x + y) ** 2, x**2 + 2 * x * y + y**2, x**2 + y**2),
        (x / 3, x * Fraction(1, 3), x * Fraction(333333333333333333, 10**18)),
        (f(k + 1 - 1), f(k), f(k + 1)),
        (sqrt(x**2) * 2, sqrt(x**2) + sqrt(x**2), 2 * x),
        (Sum(f(k) * j, (k, 1, 2)), Sum(f(n) * j, (n, 1, 2)), Sum(f(j) * j, (j, 1, 2))),
        ((A @ B).T, B.T @ A.T, A.T @ B.T),
        ((A + B) ** 2, A @ A + A @ B + B @ A + B @ B, A @ A + 2 * A @ B + B @ B),
        (inverse(A) @ (2 * A), 2 * inverse(A) @ A, 2 * Identity(rows(A))),
    ],
)
def test_identity_accepts_only_identities(left, right, wrong):
    assert not rules.identity(left, right).assumptions
    refused(rules.identity, left, wrong)


@pytest.mark.parametrize(
    "left, right, divisor",
    [(x / x, 1, x), (x**-1 * x, 1, x), (1 / (1 / x), x, x), ((x**2 - 1) / (x - 1), x + 1, x - 1)],
)
def test_an_identity_holds_only_where_its_divisors_are_not_zero(left, right, divisor):
    theorem = rules.identity(left, right)
    assert rules.decide(Ne(divisor, 0) >> Eq(left, right), theorem)
    refused(rules.decide, Eq(left, right), theorem)


@pytest.mark.parametrize("zero", [0, x - x, (x + 1) ** 2 - x * (x + 2) - 1])
def test_identity_refuses_a_zero_denominator(zero):
    assert rules.identity(y * (zero + 1) / (zero + 1), y)
    refused(rules.identity, y * zero / zero, y)
    refused(rules.identity, y * zero / zero, 0)


@pytest.mark.parametrize(
    "left, right, fitting",
    [
        (A + B - B, A, same_shape(A, B)),
        (A @ Identity(n), A, Eq(cols(A), n)),
        (A - A, Zero(2, 3), has_shape(A, 2, 3)),
        (0 * A, 0 * A.T, Eq(rows(A), cols(A))),
        (Identity(n), Identity(k), Eq(n, k)),
        (A**0, Identity(rows(A)), Eq(rows(A), cols(A))),
    ],
)
def test_an_identity_of_matrices_holds_only_where_the_shapes_match(left, right, fitting):
    theorem = rules.identity(left, right)
    assert rules.decide(fitting >> Eq(left, right), theorem)
    refused(rules.decide, Eq(left, right), theorem)


ROW, COLUMN = Matrix([[x, y]]), Matrix([[a], [b]])


@pytest.mark.parametrize(
    "term, result, wrong",
    [
        (ROW @ COLUMN, Matrix([[x * a + y * b]]), ROW @ ROW),
        (ROW + ROW, Matrix([[x + x, y + y]]), ROW + COLUMN),
        (ROW[1, 2], y, ROW[2, 1]),
        (ROW[1, 1], x, ROW[1, 0]),
        (ROW[1, 1], x, ROW[1, k]),
        (trace(Matrix([[x]])), x, trace(ROW)),
        (Matrix([[x]]) ** 2, Matrix([[x * x]]), Matrix([[x]]) ** -1),
        (kron(ROW, COLUMN), Matrix([[x * a, y * a], [x * b, y * b]]), kron(ROW, A)),
        (Table(f(k), (j, 1), (k, 2)), Matrix([[f(1), f(2)]]), Table(f(k), (j, 1), (k, k))),
        (ROW.T, Matrix([[x], [y]]), inverse(Matrix([[x]]))),
    ],
)
def test_write_out_needs_the_right_shapes(term, result, wrong):
    assert rules.write_out(term).formula is Eq(term, result)
    refused(rules.write_out, wrong)


def test_contradictory_assumptions_stay_with_what_they_prove():
    absurd = rules.decide(Eq(1, 2), assume(x > 0), assume(Not(x > 0)))
    assert absurd.assumptions == {x > 0, Not(x > 0)}
    assert rules.instantiate(absurd, {x: 1, f: LAMBDA(k, 0)}).assumptions
