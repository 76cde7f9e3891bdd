"""What z3 is told has every model that the formulas have, and only `unsat` proves anything."""

from fractions import Fraction

import pytest
import z3

from nestsym.kernel import rules, smt
from nestsym.kernel.language.limits import Limit, TendsTo
from nestsym.kernel.language.logic import FALSE, Eq, Exists, ForAll, Ne, Not
from nestsym.kernel.language.matrices import Identity, Matrix, cols, kron, rows
from nestsym.kernel.language.numbers import IsInteger, Max, Min, ceil, floor
from nestsym.kernel.language.ranges import SEQUENCE, Product, Sum
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import INT, MATRIX, KernelError, symbol

x, y, t = map(symbol, "xyt")
j, k, n = (symbol(name, INT) for name in "jkn")
A, B = symbol("A", MATRIX), symbol("B", MATRIX)
f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)


def accepted(formula, theory):
    try:
        return rules.decide(formula, theory=theory).formula is formula
    except KernelError:
        return False


def up_to_n(body, index=k):
    return Sum(body, (index, 1, n))


PAIRS = {
    "a square": (x * x >= 0, x * x > 0),
    "a gap between integers": ((n > 0) >> (n >= 1), (x > 0) >> (x >= 1)),
    "an integer beside a real": ((n < k) >> (n + 1 <= k), (n < x) >> (n + 1 <= x)),
    "halving": (Eq(2 * (n / 2), n), IsInteger(n / 2)),
    "a quotient of integers": (Ne(k, 0) >> Eq(n / k * k, n), Ne(k, 0) >> IsInteger(n / k)),
    "a zero denominator": (Ne(x, 0) >> Eq(x / x, 1), Eq(x / x, 1)),
    "zero over zero": (Ne(x, 0) >> Eq(0 / x, 0), Eq(0 / x, 0)),
    "a literal zero denominator": (Eq(x / 2 * 2, x), Eq(x / 0, 0)),
    "a negative power": (Eq(x**0, 1), Eq(x * x**-1, 1)),
    "a power of integers": (IsInteger(n**2), IsInteger(2**n)),
    "rounding": (floor(x) <= ceil(x), Eq(floor(-x), -floor(x))),
    "extremes": (Min(x, y) <= Max(x, y), Max(x, y) <= x),
    "a negative fraction": (x - Fraction(1, 3) < x, x + Fraction(-1, 3) > x),
    "congruence": (Eq(j, k) >> Eq(f(j), f(k)), Eq(f(j), f(k)) >> Eq(j, k)),
    "one name, two sorts": (IsInteger(symbol("x", INT)), Eq(symbol("x", INT), x)),
    "one name, two symbols": (Eq(x, symbol("x")), Eq(x, symbol("x", latex="X"))),
    "names in z3's syntax": (
        Eq(symbol("x) (assert false"), symbol("x) (assert false")),
        Eq(symbol("t1"), symbol("u0")) | (symbol("{0}) (assert false") > 0),
    ),
    "a bound name": (Eq(up_to_n(k * x), up_to_n(j * x, j)), Eq(up_to_n(k * j), up_to_n(j * j, j))),
    "a free name that is also bound": (
        Eq(x, y) >> Eq(up_to_n(k * x), up_to_n(k * y)),
        Eq(k, 0) >> Eq(up_to_n(k * x), up_to_n(0 * x)),
    ),
    "a name like a hole's": (
        Eq(up_to_n(k * symbol("z")), up_to_n(j * symbol("z"), j)),
        Eq(up_to_n(symbol("?1", SEQUENCE)(k)), up_to_n(f(k))),
    ),
    "two functions": (Eq(up_to_n(f(k)), up_to_n(f(j), j)), Eq(up_to_n(f(k)), up_to_n(g(k)))),
    "two binders": (Eq(up_to_n(k), up_to_n(j, j)), Eq(up_to_n(k), Product(k, (k, 1, n)))),
    "a sum of reals": (IsInteger(up_to_n(k * j)), IsInteger(up_to_n(k * x))),
    "a square as an index": (
        Eq(up_to_n(f(k**2)), up_to_n(f(j**2), j)),
        Eq(up_to_n(f(k**2)), up_to_n(f(k**3))),
    ),
    "a product that vanishes": (Eq(x, 0) >> Eq(x * y, 0), Eq(x * y, 0) >> Eq(x, 0)),
    "the sort of a limit's variable": (
        Eq(Limit(floor(n) - n, n), Limit(floor(k) - k, k)),
        TendsTo(floor(n) - n, n, 0) >> TendsTo(floor(t) - t, t, 0),
    ),
    "quantifiers": (
        Exists(x, x > y) >> Not(ForAll(t, Not(t > y))),
        Exists(x, x > y) >> ForAll(x, x > y),
    ),
    "a transpose": (Eq(rows(A.T), cols(A)), Eq(rows(A.T), rows(A))),
    "an empty matrix": (rows(A) >= 0, rows(A) >= 1),
    "a negative size": ((n >= 0) >> Eq(rows(Identity(n)), n), Eq(rows(Identity(n)), n)),
    "a wrong shape": (Eq(rows(A + B), rows(A)), Eq(rows(A + B), rows(B))),
    "matrices do not commute": (
        Eq(rows(kron(A, B)), rows(kron(B, A))),
        Eq(kron(A, B), kron(B, A)) | Eq(A @ B, B @ A),
    ),
}


@pytest.mark.parametrize("true, false", PAIRS.values(), ids=PAIRS)
def test_no_theory_accepts_the_false_one_of_a_pair(true, false):
    assert any(accepted(true, theory) for theory in Theory)
    assert not any(accepted(false, theory) for theory in Theory)


@pytest.mark.parametrize("theory", Theory)
def test_terms_outside_their_domains_bring_in_no_contradiction(theory):
    strange = [x / 0, x / (y - y), rows(Identity(-1)), cols(Matrix([[1, 2]]) @ Matrix([[3]]))]
    premises = [rules.assume(Eq(term, term)) for term in strange]
    with pytest.raises(KernelError, match="no proof"):
        rules.decide(FALSE, *premises, theory=theory)


def cancel(_):
    raise z3.Z3Exception("canceled")


@pytest.mark.parametrize("answer", [lambda _: z3.unknown, cancel])
@pytest.mark.parametrize("theory", Theory)
def test_unknown_is_not_a_proof(theory, answer, monkeypatch):
    assert accepted(x < x + 1, theory)
    monkeypatch.setattr(smt, "unsatisfiable", smt.unsatisfiable.__wrapped__)
    monkeypatch.setattr(z3.Solver, "check", answer)
    assert not accepted(x < x + 1, theory)


@pytest.mark.parametrize("theory", [Theory.NONLINEAR, Theory.REAL])
def test_running_out_of_effort_proves_nothing(theory):
    true, false = x * x + y * y >= 2 * x * y, x * x + y * y > 2 * x * y
    assert accepted(true, Theory.REAL)
    for formula, effort in [(true, 1), *((false, 3**power) for power in range(9))]:
        with pytest.raises(KernelError, match="no proof"):
            rules.decide(formula, theory=theory, effort=effort)


def test_effort_must_be_bounded():
    with pytest.raises(KernelError, match="bounded"):
        rules.decide(x < x + 1, effort=0)


@pytest.mark.parametrize("body", [f(k**2), Matrix([[k, 1]])[1, 1]])
def test_literals_that_decide_a_sort_may_stand_under_a_binder(body):
    total = Sum(body, (k, 1, n))
    assert accepted(total < total + 1, Theory.LINEAR)
    assert not accepted(Eq(Sum(f(k**2), (k, 1, n)), Sum(f(k**3), (k, 1, n))), Theory.LINEAR)


def test_an_interrupted_problem_leaves_nothing_behind(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(z3.Solver, "check", cancel)
        assert not accepted(t < t + 7, Theory.LINEAR)
    assert not accepted(t > t + 7, Theory.LINEAR)
    assert accepted(t < t + 8, Theory.LINEAR)
