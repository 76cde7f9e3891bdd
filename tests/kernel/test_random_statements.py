"""Whatever the kernel accepts of random statements is true at random points.

The evaluator here shares no code with the kernel. It is exact, and at each point it gives new,
arbitrary values to the function symbols and to operators outside their domains.
"""

import math
import operator
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language import logic, matrices, numbers, ranges
from nestsym.kernel.language.logic import And, Eq, Exists, ForAll, If, Iff, Not, between, defined
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, KernelError, as_term, substitute, symbol

x, y = REALS = symbol("x"), symbol("y")
j, k = INTEGERS = symbol("j", INT), symbol("k", INT)
A, B = MATRICES = symbol("A", MATRIX), symbol("B", MATRIX)
f = symbol("f", ranges.SEQUENCE)
VALUES = [Fraction(value) for value in ("-2", "-1", "-1/2", "0", "0", "1/3", "1", "3/2", "2")]

PLAIN = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "iff": operator.eq,
    "not": operator.not_,
    "max": max,
    "min": min,
    "floor": math.floor,
    "ceil": math.ceil,
    "integer": lambda value: value == int(value),
    "apply": lambda function, *values: function(*values),
    "div": lambda above, below: Fraction(above) / below,
    "pow": lambda base, exponent: Fraction(base) ** int(exponent),
    "sum": lambda term, low, high: sum(map(term, range(low, high + 1))),
    "product": lambda term, low, high: math.prod(map(term, range(low, high + 1))),
    "rows": lambda a: a[0],
    "cols": lambda a: a[1],
}


def table(height, width, entry):
    return height, width, tuple(tuple(entry(r, c) for c in range(width)) for r in range(height))


class Point:
    """Values for the symbols. `left_domain` records whether an arbitrary value was needed."""

    def __init__(self, random):
        self.seed, self.left_domain = random.random(), False
        self.scope = {real: random.choice(VALUES) for real in REALS}
        self.scope |= {integer: random.randint(-2, 3) for integer in INTEGERS}
        self.scope[f] = lambda index: self.arbitrary("f", index)
        size = random.randint(0, 2)
        for matrix in MATRICES:
            shape = [random.choice((size, size, size, 1, 2)) for _ in range(2)]
            self.scope[matrix] = table(*shape, lambda *_: random.choice(VALUES))

    def arbitrary(self, *key):
        return Random(" ".join(map(str, (self.seed, *key)))).choice(VALUES)

    def __call__(self, term, scope=None):
        scope = self.scope if scope is None else scope
        name, args = term.op.name, term.args
        if name == "number":
            return int(term.value) if term.value.denominator == 1 else term.value
        if name == "symbol":
            return scope[term]
        if name == "lambda":
            return lambda value: self(args[1], {**scope, args[0]: value})
        if name in ("and", "or"):
            return (all if name == "and" else any)(self(arg, scope) for arg in args)
        if name == "implies":
            return not self(args[0], scope) or self(args[1], scope)
        if name == "if":
            return self(args[1] if self(args[0], scope) else args[2], scope)
        if name in ("forall", "exists"):
            return (all if name == "forall" else any)(map(self(args[0], scope), range(-4, 5)))
        values = [self(arg, scope) for arg in args]
        if term.sort is MATRIX:
            return self.matrix(name, *values)
        try:
            result = PLAIN[name](*values)
        except ZeroDivisionError:
            self.left_domain = True
            return self.arbitrary(name, *values)
        return int(result) if term.sort is INT else result

    def matrix(self, name, a, b=None):
        if name == "identity":
            return table(max(a, 0), max(a, 0), lambda r, c: int(r == c))
        if name == "zero":
            return table(max(a, 0), max(b, 0), lambda *_: 0)
        if name == "transpose":
            return table(a[1], a[0], lambda r, c: a[2][c][r])
        if name == "matrix_mul":
            return table(*b[:2], lambda r, c: a * b[2][r][c])
        if name == "matmul" and a[1] == b[0]:
            inner = range(a[1])
            return table(a[0], b[1], lambda r, c: sum(a[2][r][i] * b[2][i][c] for i in inner))
        if name != "matmul" and a[:2] == b[:2]:
            combine = PLAIN[name.removeprefix("matrix_")]
            return table(*a[:2], lambda r, c: combine(a[2][r][c], b[2][r][c]))
        width = b[1] if name == "matmul" else a[1]
        return table(a[0], width, lambda r, c: self.arbitrary(name, r, c))


class Generator:
    """Random terms in few symbols, so that bound and free names collide often."""

    def __init__(self, random):
        self.pick = random.choice

    def index(self):
        """An integer that stays small."""
        return self.pick([j, k, j + 1, k - j, 2 - k, as_term(0), as_term(2)])

    def integer(self, depth):
        if depth <= 0:
            return self.index()
        unary = self.pick([numbers.floor, numbers.ceil])
        binary = self.pick([numbers.ADD, numbers.SUB, numbers.MUL, numbers.MAX, numbers.MIN])
        return self.pick(
            [
                lambda: unary(self.number(depth - 1)),
                lambda: binary(self.integer(depth - 1), self.integer(depth - 1)),
                lambda: self.index() ** self.pick([0, 1, 2]),
            ]
        )()

    def number(self, depth):
        if depth <= 0:
            return self.pick([x, x, y, j, k, as_term(self.pick(VALUES))])

        def part():
            return self.number(depth - self.pick([1, 1, 2]))

        fold = self.pick([ranges.Sum, ranges.Product])
        return self.pick(
            [
                lambda: self.pick([numbers.ADD, numbers.SUB, numbers.MUL])(part(), part()),
                lambda: self.pick([numbers.DIV, numbers.MAX, numbers.MIN])(part(), part()),
                lambda: self.pick([numbers.NEG, numbers.ABS])(part()),
                lambda: part() ** self.pick([-2, -1, 0, 1, 2, 3, k]),
                lambda: f(self.integer(depth - 1)),
                lambda: self.integer(depth - 1),
                lambda: If(self.formula(depth - 2), part(), part()),
                lambda: fold(part(), (self.pick(INTEGERS), self.index(), self.index())),
            ]
        )()

    def fraction(self, depth):
        if depth <= 0:
            return self.pick([x, x, x, y, *map(as_term, (0, 1, 2))])
        left, right = self.fraction(depth - 1), self.fraction(depth - self.pick([1, 2]))
        power = left ** self.pick([-2, -1, 0, 2])
        return self.pick([left + right, left - right, left * right, left / right, -left, power])

    def matrix(self, depth):
        if depth <= 0:
            return self.pick([A, A, B, matrices.Identity(k), matrices.Zero(j, k)])
        left, right = self.matrix(depth - 1), self.matrix(depth - self.pick([1, 2]))
        return self.pick([left + right, left - right, left @ right, left.T, x * left])

    def formula(self, depth):
        if depth <= 0 or self.pick([True, False]):
            relation = self.pick([*logic.RELATIONS, lambda a, b: numbers.IsInteger(a - b)])
            return relation(self.number(depth), self.number(depth - 1))
        left, right = self.formula(depth - 1), self.formula(depth - 1)
        bound = self.pick(INTEGERS)
        quantified = self.pick([ForAll, Exists])(bound, left, where=between(-1, bound, 2))
        return self.pick(
            [left & right, left | right, left >> right, ~left, Iff(left, right), quantified]
        )


def first_accepted(attempt):
    for _ in range(1000):
        with suppress(KernelError):
            return attempt()
    raise AssertionError("the kernel accepted nothing")


def assert_true(theorem, random):
    for _ in range(12):
        point = Point(random)
        assert point(theorem.formula), (theorem, point.scope)


seeded = given(st.randoms(use_true_random=True))


@pytest.mark.parametrize("theory", Theory)
@settings(max_examples=25)
@seeded
def test_what_z3_accepts_is_true(theory, random):
    make = Generator(random)
    theorem = first_accepted(
        lambda: rules.decide(make.formula(1) >> make.formula(1), theory=theory, effort=5000)
    )
    assert_true(theorem, random)


@pytest.mark.parametrize("theory", Theory)
@seeded
def test_z3_never_denies_what_holds_at_a_point(theory, random):
    point, term = Point(random), Generator(random).number(3)
    there = And(*(Eq(variable, point.scope[variable]) for variable in REALS + INTEGERS))
    with pytest.raises(KernelError):
        rules.decide(Not(And(there, Eq(term, point(term)))), theory=theory, effort=5000)


@pytest.mark.parametrize("kind", ["fraction", "matrix"])
@seeded
def test_identities_are_true(kind, random):
    make = getattr(Generator(random), kind)
    assert_true(first_accepted(lambda: rules.identity(make(2), make(2))), random)


@seeded
def test_what_is_computed_is_true(random):
    make, point = Generator(random), Point(random)
    there = {variable: point.scope[variable] for variable in REALS + INTEGERS}
    there[f] = LAMBDA(k, 1 / (k - 1))
    assert_true(first_accepted(lambda: rules.compute(substitute(make.formula(3), there))), random)


@seeded
def test_what_is_computed_on_a_box_is_true_throughout(random):
    make = Generator(random)
    box = {variable: tuple(sorted(random.sample(VALUES, 2))) for variable in REALS}
    there = {j: 1, k: 2, f: LAMBDA(k, k * x)}
    theorem = first_accepted(lambda: rules.compute(substitute(make.formula(2), there), box, (53,)))
    assert_true(theorem, random)


@seeded
def test_rewriting_holds_wherever_its_equation_does(random):
    make = Generator(random)
    equation = Eq(*random.sample([j, k, 2 - j], 2))
    rewritten = rules.rewrite(make.number(3), rules.assume(equation))
    assert_true(rules.discharge(rewritten, equation), random)


@seeded
def test_the_canonical_form_has_the_same_value(random):
    make, point = Generator(random), Point(random)
    for term in (make.number(4), make.formula(3)):
        assert point(canonical(term)) == point(term), term


@seeded
def test_substitution_is_evaluation_at_the_new_values(random):
    make, point = Generator(random), Point(random)
    term = make.number(3)
    values = {x: make.number(1), j: make.index(), k: make.index(), f: LAMBDA(j, make.number(1))}
    moved = point.scope | {variable: point(value) for variable, value in values.items()}
    assert point(substitute(term, values)) == point(term, moved), (term, values)


@seeded
def test_a_term_is_defined_just_where_no_arbitrary_value_is_needed(random):
    make, point = Generator(random), Point(random)
    term = make.fraction(2) + ranges.Sum(make.fraction(2) / (j - x), (j, make.index(), k))
    point(term)
    inside = not point.left_domain
    assert point(defined(term)) == inside, (term, point.scope)
