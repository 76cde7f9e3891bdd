"""The laws of sums, products and extremes, evaluated at random points and on empty ranges."""

from random import Random

import pytest
from flint import fmpq

from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.evaluation import Evaluation
from tests.kernel.subjects import citations_of


def random_point(formula, random):
    terms = {fmpq(k): fmpq(random.randint(-4, 4), 2) for k in range(-4, 5)}
    chosen = {k: random.random() < 0.6 for k in terms}
    values = {name: fmpq(random.randint(-2, 2)) for name in "abk"}
    values |= {"f": terms.get, "P": chosen.get}
    return {variable: values[variable.name] for variable in formula.free}


@pytest.mark.parametrize("name", citations_of("ranges"))
def test_a_law_holds_wherever_its_hypotheses_do(name):
    formula, random = CITATIONS[name].formula(), Random(name)
    condition, consequence = formula.args
    points = (random_point(formula, random) for _ in range(200))
    met = [point for point in points if Evaluation().value(condition, point)]
    assert len(met) >= 5
    assert all(Evaluation().value(consequence, point) for point in met)
