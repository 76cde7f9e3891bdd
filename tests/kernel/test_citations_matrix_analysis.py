"""Each citation about varying matrices, evaluated exactly on polynomials and on step functions.

The operators get their values here, from their definitions: by interpolation, and for an ordered
integral by adding up every order of the times.
"""

from functools import cache, reduce
from itertools import accumulate, permutations, product
from math import factorial, prod
from random import Random

import pytest
from flint import fmpq, fmpq_mat

from nestsym.kernel.citations import CITATIONS, matrix_analysis
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language import matrix_calculus as calculus
from nestsym.kernel.language.calculus import HAS_DERIVATIVE
from nestsym.kernel.language.limits import LIMIT, TENDS_TO
from nestsym.kernel.language.logic import FORALL, TRUE, Eq, Implies, conjuncts
from nestsym.kernel.language.matrices import same_shape
from nestsym.kernel.language.matrix_series import MATRIX_TENDS_TO, POWER_SERIES
from nestsym.kernel.terms import INT
from nestsym.kernel.values import Grid, Undefined
from tests.kernel.subjects import citations_of

NAMES = citations_of("matrix_analysis")
DEGREE = 7
TIMES = [fmpq(k, 2) for k in range(-2, 5)]
JUMP, NEARBY = fmpq(1, 2), fmpq(1, 100)


def matrix(value):
    if not isinstance(value, Grid):
        return fmpq_mat([[value]])
    return fmpq_mat(value.rows, value.cols, list(value.entries))


def grid(value):
    return Grid(value.nrows(), value.ncols(), tuple(value.entries()))


def total(matrices):
    return reduce(lambda first, second: first + second, matrices)


def unit(size):
    return fmpq_mat(size, size, [int(i == j) for i in range(size) for j in range(size)])


def value_at(coefficients, time):
    return total(c * time**k for k, c in enumerate(coefficients))


@cache
def interpolation(low, high):
    nodes = [low + (high - low) * k / DEGREE for k in range(DEGREE + 1)]
    return nodes, fmpq_mat([[x**k for k in range(DEGREE + 1)] for x in nodes]).inv().tolist()


@cache
def fitted(function, low, high):
    """The polynomial that the function is on the interval; undefined if it is none."""
    if low == high:
        return [matrix(function(low))]
    nodes, weights = interpolation(low, high)
    samples = [matrix(function(x)) for x in nodes]
    if len({grid(sample).shape for sample in samples}) > 1:
        raise Undefined("the shape changes")
    coefficients = [total(w * x for w, x in zip(row, samples, strict=True)) for row in weights]
    if any(x for c in coefficients[-2:] for x in c.entries()):
        raise Undefined("the function jumps or bends")
    return coefficients


def derivative(function, time):
    coefficients = fitted(function, time - NEARBY, time + NEARBY)
    return value_at([k * c for k, c in enumerate(coefficients)][1:], time)


def integral(function, low, high):
    if low > high:
        raise Undefined("the interval is empty")
    terms = enumerate(fitted(function, low, high), 1)
    return total(c * ((high**k - low**k) / k) for k, c in terms)


def ordered_integral(order, function, count, end):
    size = function(fmpq(0)).rows
    terms = [(k, c) for k, c in enumerate(fitted(function, fmpq(0), end)) if any(c.entries())]
    result = 0 * unit(size)
    for factors in product(terms, repeat=int(count)):
        for earliest_first in permutations(factors):
            powers = list(accumulate(k + 1 for k, _ in earliest_first))
            matrices = [c for _, c in earliest_first]
            in_order = matrices[::-1] if order is calculus.TIME_ORDERED else matrices
            volume = end ** max(powers, default=0) / prod(powers)
            result += prod(in_order, start=unit(size)) * volume
    return result


def infinite_sum(term_at):
    terms = [matrix(term_at(fmpq(m))) for m in range(4)]
    if any(terms[-1].entries()):
        raise Undefined("the series does not end")
    return total(terms)


def ordered_exp(order, function, end):
    return infinite_sum(
        lambda m: grid(ordered_integral(order, function, m, end) / factorial(int(m)))
    )


def power_series(coefficient, base):
    if base.rows != base.cols:
        raise Undefined("the matrix is not square")
    return infinite_sum(lambda m: grid(coefficient(m) * matrix(base) ** int(m)))


def has(find):
    def holds(*values):
        try:
            return find(*values[:-1]) == matrix(values[-1])
        except Undefined:
            return False

    return holds


def is_continuous(function, low, high):
    try:
        return low > high or bool(fitted(function, low, high))
    except Undefined:
        return False


def settles_at(sequence, value):
    return all(matrix(sequence(fmpq(k))) == matrix(value) for k in (6, 7))


MEANINGS = {
    calculus.MATRIX_DERIVATIVE: derivative,
    calculus.HAS_MATRIX_DERIVATIVE: has(derivative),
    HAS_DERIVATIVE: has(derivative),
    calculus.MATRIX_CONTINUOUS: is_continuous,
    calculus.MATRIX_INTEGRAL: integral,
    calculus.HAS_MATRIX_INTEGRAL: has(integral),
    calculus.MATRIX_SUM: infinite_sum,
    calculus.HAS_MATRIX_SUM: has(infinite_sum),
    POWER_SERIES: power_series,
    LIMIT: lambda sequence: sequence(fmpq(5)),
    TENDS_TO: settles_at,
    MATRIX_TENDS_TO: settles_at,
}
for _order in (calculus.TIME_ORDERED, calculus.ANTI_TIME_ORDERED):
    MEANINGS[_order.integral] = lambda *values, order=_order: ordered_integral(order, *values)
    MEANINGS[_order.exp] = lambda *values, order=_order: ordered_exp(order, *values)


class ByDefinition(Evaluation):
    def value(self, term, scope):
        if term.op is not FORALL:
            return super().value(term, scope)
        holds = self.value(term.args[0], scope)
        if term.args[0].args[0].sort is INT:
            return all(holds(fmpq(k)) for k in range(6))
        return all(map(holds, [*TIMES, NEARBY, JUMP + NEARBY]))

    def apply(self, op, values):
        if op not in MEANINGS:
            return super().apply(op, values)
        result = MEANINGS[op](*values)
        return grid(result) if isinstance(result, fmpq_mat) else result


def random_matrix(random, height, width, nilpotent=False):
    places = product(range(height), range(width))
    entries = [0 if nilpotent and i >= j else random.randint(-2, 3) for i, j in places]
    return fmpq_mat(height, width, entries)


def random_function(random, height, width, nilpotent):
    """A line, which may jump or change its shape."""
    line = [random_matrix(random, height, width, nilpotent) for _ in range(2)]
    if random.random() < 0.8:
        return lambda time: grid(value_at(line, time))
    later = random_matrix(random, height + random.randint(0, 1), width, nilpotent)
    return lambda time: grid(value_at(line, time) if time < JUMP else later)


def attempt(find, otherwise):
    try:
        return grid(find())
    except Undefined:
        return otherwise


def random_point(random, ordered):
    """Values by name. Most are tied to each other, so that hypotheses hold often enough."""
    height = random.choice((0, 1, 2, 3, 3, 3))
    width = height if random.random() < 0.75 else random.randint(0, 3)
    F, other = (random_function(random, height, width, ordered) for _ in range(2))
    a, b, t = random.choice(TIMES[:5]), random.choice(TIMES[1:]), random.choice(TIMES[1:])
    c, rise = fmpq(random.randint(-2, 2)), random.randint(-2, 2)
    S = random_matrix(random, height, width)
    related = [other, F, lambda s: grid(c * matrix(F(s))), lambda s: grid(derivative(F, s))]
    solutions = [
        other,
        lambda s: grid(ordered_exp(calculus.TIME_ORDERED, F, s) * S),
        lambda s: grid(S * ordered_exp(calculus.ANTI_TIME_ORDERED, F, s)),
    ]
    G = cache(random.choice(solutions if ordered and height == width else related))
    terms = [random_matrix(random, height, width) * int(m < 3) for m in range(6)]
    U = lambda m: grid(terms[int(m)])  # noqa: E731
    candidates = (lambda: integral(F, a, b), lambda: total(terms), lambda: S)
    if height == width:
        squares = [x * x for x in (S + S.transpose()).entries()]
        candidates += (lambda: fmpq_mat(height, width, squares),)
    series = [fmpq(random.randint(-2, 2)) for _ in range(3)] + [fmpq(random.random() < 0.2)] * 9
    return {
        "F": F,
        "G": G,
        "U": U,
        "W": random.choice((U, lambda m: grid(S))),
        "a": a,
        "b": b,
        "c": c,
        "t": t,
        "m": fmpq(random.randint(-1, 2)),
        "D": attempt(lambda: derivative(F, t), grid(S)),
        "E": attempt(lambda: derivative(G, t), grid(S)),
        "S": attempt(random.choice(candidates), grid(S)),
        "f": lambda s: c * s + rise,
        "g": lambda s: c,
        "series": lambda m: series[int(m)],
    }


def outcome(formula, point):
    """None where the hypotheses fail; else whether the conclusion holds."""
    names = {x: x.name for x in formula.free}
    names |= {x: "series" for x in names if x is matrix_analysis.coefficient}
    scope = {x: point[name] for x, name in names.items()}
    hypotheses, conclusion = formula.args if formula.op is Implies else (TRUE, formula)
    evaluation = ByDefinition()
    try:
        if not all(evaluation.value(part, scope) for part in conjuncts(hypotheses)):
            return None
    except Undefined:
        return None
    return evaluation.value(conclusion, scope)


@cache
def points(ordered):
    random = Random(0)
    return [random_point(random, ordered) for _ in range(90)]


def outcomes(formula, ordered):
    return (outcome(formula, point) for point in points(ordered))


@pytest.mark.parametrize("name", NAMES)
def test_citation_holds(name):
    found = list(outcomes(CITATIONS[name].formula(), ordered="ordered" in name))
    assert False not in found
    assert found.count(True) >= 3


def test_the_other_order_is_caught():
    hypotheses, _ = CITATIONS["time_ordered_solution"].formula().args
    F, G, t = matrix_analysis.F, matrix_analysis.G, matrix_analysis.t
    swapped = Eq(G(t), calculus.ANTI_TIME_ORDERED.exp(F, t) @ G(0))
    assert False in outcomes(hypotheses >> swapped, ordered=True)


def test_a_jump_is_caught():
    _, conclusion = CITATIONS["matrix_continuous_add"].formula().args
    F, G, a = matrix_analysis.F, matrix_analysis.G, matrix_analysis.a
    assert False in outcomes(same_shape(F(a), G(a)) >> conclusion, ordered=False)
