"""The laws of the elementary functions, evaluated at ordinary and at degenerate points."""

import random
from fractions import Fraction

import pytest
from flint import arb, ctx

from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.language.numbers import exp, log, pi, sqrt
from nestsym.kernel.terms import INT, as_term, substitute, symbol
from nestsym.kernel.values import Undefined, Unknown
from tests.kernel.subjects import citations_of

NAMES = citations_of("elementary", "powers")
INTEGERS = [as_term(k) for k in (-4, -3, -2, -1, 0, 0, 1, 1, 2, 3, 4, 7, 30)]
FRACTIONS = [as_term(Fraction(k, 6)) for k in (-15, -3, -2, 1, 2, 3, 5, 9, 20)]
REALS = [*INTEGERS, *FRACTIONS, pi, -pi, pi / 2, -pi / 2, pi / 4, -pi / 4, sqrt(2)]


class Approximate(Evaluation):
    """Takes balls that agree to 60 digits as equal, and gives undefined terms arbitrary values."""

    def __init__(self, chance):
        super().__init__()
        self.chance = chance

    def apply(self, op, values):
        try:
            return super().apply(op, values)
        except Undefined:
            return arb(self.chance.uniform(-3, 3))

    def compare(self, relation, left, right):
        if abs(arb(left - right)) < 1e-60 * (abs(arb(left)) + 1e-30):
            left = right = arb(0)
        return super().compare(relation, left, right)


def outcomes(formula):
    """At each of many points: whether the hypothesis is met, and whether the formula holds."""
    chance = random.Random(0)
    variables = sorted(formula.free, key=lambda x: x.name)
    for _ in range(400 if variables else 1):
        point = {x: chance.choice(INTEGERS if x.sort is INT else REALS) for x in variables}
        instance = substitute(formula, point)
        with ctx.workprec(600):
            try:
                evaluation = Approximate(chance)
                met = instance.name != "implies" or evaluation.value(instance.args[0], {})
                yield point, met, evaluation.value(instance, {})
            except Unknown:
                continue


@pytest.mark.parametrize("name", NAMES)
def test_a_citation_holds_wherever_it_is_evaluated(name):
    found = list(outcomes(CITATIONS[name].formula()))
    assert any(met for _, met, _ in found)
    assert [point for point, _, holds in found if not holds] == []


x, y = symbol("x"), symbol("y")


@pytest.mark.parametrize(
    "false_law",
    [
        Eq(exp(log(x)), x),
        (x >= 0) >> (x**y > 0),
        (x >= 0) >> Eq(x ** (y - y), x**y * x**-y),
        exp(x) > 1 + x,
    ],
)
def test_a_law_without_its_hypothesis_is_caught(false_law):
    assert not all(holds for _, _, holds in outcomes(false_law))
