"""A definition can never add a false fact, nor pass an undefined value off as defined."""

from fractions import Fraction

import pytest

from nestsym.kernel import rules
from nestsym.kernel.definitions import define, recurrence
from nestsym.kernel.language.logic import Eq, Ne, Not, defined
from nestsym.kernel.language.ranges import SEQUENCE, SUM, Sum
from nestsym.kernel.terms import INT, LAMBDA, REAL, Arrow, KernelError, substitute, symbol

x, y = symbol("x"), symbol("y")
k, n = symbol("k", INT), symbol("n", INT)
u, v, f = (symbol(name, SEQUENCE) for name in "uvf")
w = symbol("w", Arrow((INT, INT), REAL))
count = symbol("count", Arrow((INT,), INT))


def test_recurrences_take_the_values_that_their_equations_give():
    (fibonacci,) = recurrence(Eq(u(0), 0), Eq(u(1), 1), Eq(u(n + 2), u(n + 1) + u(n)))
    assert rules.compute(Eq(fibonacci(90), 2880067194370816120))
    ahead, behind = recurrence(Eq(u(n + 1), 2 * v(n)), Eq(v(n), u(n) + 1), Eq(u(0), 0))
    assert rules.compute(Eq(ahead(3), 14) & Eq(behind(3), 15))
    (pascal,) = recurrence(Eq(w(0, k), k), Eq(w(n + 1, k), w(n, k) + w(n, k + 1)))
    assert rules.compute(Eq(pascal(2, 1), 8))


@pytest.mark.parametrize(
    "equations",
    [
        pytest.param([Eq(u(n + 1), u(n) + 1)], id="no start"),
        pytest.param([Eq(u(0), 0), Eq(u(n + 2), u(n) + 1)], id="a start short"),
        pytest.param([Eq(u(0), 0), Eq(u(2), 0), Eq(u(n + 2), u(n))], id="a gap in the starts"),
        pytest.param([Eq(u(0), 0), Eq(u(0), 1), Eq(u(n + 1), u(n))], id="two starts at once"),
        pytest.param([Eq(u(0), 0), Eq(u(n + 1), 0), Eq(u(n + 1), 1)], id="two steps"),
        pytest.param([Eq(u(0), u(0) + 1), Eq(u(n + 1), u(n))], id="a circular start"),
        pytest.param([Eq(u(0), n), Eq(u(n + 1), u(n))], id="a start that varies"),
        pytest.param([Eq(u(0), 0), Eq(u(n), u(n) + 1)], id="a circular step"),
        pytest.param([Eq(u(0), 0), Eq(u(n), u(n + 1) + 1)], id="a step that looks ahead"),
        pytest.param([Eq(u(0), 0), Eq(u(n + 1), u(5) + 1)], id="a fixed index"),
        pytest.param([Eq(u(0), 0), Eq(u(n + 1), u(n + k) + 1)], id="an unknown lag"),
        pytest.param([Eq(u(0), 0), Eq(u(2 * n), n)], id="a stride"),
        pytest.param([Eq(u(0), 0), Eq(u(n), Sum(u(n - 1), (n, 1, 9)) + 1)], id="n bound again"),
        pytest.param([Eq(u(0), 0), Eq(u(n + 1), SUM(u, 0, 9) + 1)], id="the whole sequence"),
        pytest.param(
            [Eq(u(0), 0), Eq(u(n), define("hidden", u(n))() + 1)], id="inside a definition"
        ),
        pytest.param([Eq(u(n), v(n) + 1), Eq(v(n), u(n))], id="a circle of two"),
        pytest.param(
            [Eq(u(1), 0), Eq(v(0), 0), Eq(u(n + 1), v(n)), Eq(v(n + 1), u(n))], id="unequal starts"
        ),
        pytest.param([Eq(w(0, k), 0), Eq(w(n + 1, k), w(n + 1, k + 1) + 1)], id="sideways"),
        pytest.param([Eq(w(0, n), 0), Eq(w(n + 1, n), 1)], id="an argument twice"),
        pytest.param([Eq(w(0, 1), 0), Eq(w(n + 1, k), w(n, k))], id="a start at one place"),
        pytest.param([Eq(count(0), 1), Eq(count(n + 1), count(n) / 2)], id="not an integer"),
        pytest.param([Eq(u(0), 0), u(n + 1) >= u(n)], id="not an equation"),
    ],
)
def test_equations_that_need_not_have_one_solution_are_refused(equations):
    with pytest.raises(KernelError):
        recurrence(*equations)


def test_a_step_does_not_reach_back_over_the_start():
    (doubled,) = recurrence(Eq(u(0), 1), Eq(u(n + 1), 2 * u(n)))
    step, unfolded = Eq(doubled(n + 1), 2 * doubled(n)), rules.unfold(doubled(n + 1))
    assert rules.decide((n >= 0) >> step, unfolded)
    with pytest.raises(KernelError):
        rules.decide(step, unfolded)
    assert rules.compute(defined(doubled(0)) & Not(defined(doubled(-1))))


def test_a_sequence_is_undefined_from_its_first_failed_step_on():
    (forgetful,) = recurrence(Eq(u(0), 1), Eq(u(n + 1), 0 * u(n) + 1 / (n - 2)))
    assert rules.compute(defined(forgetful(2)))
    for index in (3, 4, 40):
        assert rules.compute(Not(defined(forgetful(index))))


def test_a_failed_step_spreads_to_the_sequences_that_use_it():
    _, copied = recurrence(Eq(u(0), x), Eq(u(n + 1), 1 / u(n)), Eq(v(n), u(n)))
    assert rules.compute(substitute(defined(copied(5)), {x: 2}))
    assert rules.compute(Not(substitute(defined(copied(5)), {x: 0})))


@pytest.mark.parametrize("step", [u(n) + f(n), f(n) / u(n)])
def test_a_function_parameter_cannot_bring_in_an_undefined_value(step):
    (sequence,) = recurrence(Eq(u(0), 1), Eq(u(n + 1), step))
    assert rules.compute(defined(substitute(sequence(3), {f: LAMBDA(k, k + 1)})))
    with pytest.raises(KernelError):
        defined(substitute(sequence(3), {f: LAMBDA(k, 1 / k)}))


def test_a_name_carries_the_parameters_and_the_conditions_of_its_body():
    ratio = define("ratio", x / y)()
    assert defined(ratio) is Ne(y, 0)
    assert rules.compute(Eq(substitute(ratio, {x: 1, y: 2}), Fraction(1, 2)))
    with pytest.raises(KernelError):
        rules.decide(Eq(ratio, substitute(ratio, {x: y, y: x})))


def test_two_definitions_with_one_name_are_unrelated():
    first, second = define("c", x + 1)(), define("c", x + 2)()
    unfolded = rules.unfold(first), rules.unfold(second)
    assert rules.decide(first < second, *unfolded)
    with pytest.raises(KernelError):
        rules.decide(Eq(first, second), *unfolded)


@pytest.mark.parametrize("function", [LAMBDA(x, x > y), f])
def test_a_name_cannot_stand_for_a_function(function):
    assert rules.compute(substitute(define("above", x > y, [x])(1), {y: 0}))
    with pytest.raises(KernelError):
        define("above", function)
