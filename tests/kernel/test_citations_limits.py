"""The facts about limits, evaluated on functions whose fate shows at a far point."""

from random import Random

import pytest
from flint import fmpq

from nestsym.kernel.citations import CITATIONS, limits
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import FORALL, Implies
from nestsym.kernel.terms import REAL, Arrow
from nestsym.kernel.values import Undefined
from tests.kernel.subjects import citations_of

FAR = [fmpq(10**12), fmpq(10**12 + 1), fmpq(10**13)]
FUNCTIONS = [
    lambda n: fmpq(0),
    lambda n: fmpq(1),
    lambda n: 1 / (1 + n * n),
    lambda n: 1 - 1 / (1 + n * n),
    lambda n: fmpq(n.floor() % 2),
    lambda n: fmpq(n == 0),
    lambda n: n,
]
PREDICATES = [lambda n: n > 5, lambda n: n < 5, lambda n: n.floor() % 2 == 0]
NAMES = citations_of("limits")


class AtInfinity(Evaluation):
    """Limits are read off at `FAR`; sums and products stop at an index of the same parity."""

    def value(self, term, scope):
        if term.op.name not in ("forall", "exists"):
            return super().value(term, scope)
        variable = term.args[0].args[0]
        tried = [fmpq(k) for k in range(-2, 8)] + (FAR if variable.name in "nt" else [])
        tried += [fmpq(1, 10**4)] if variable.sort is REAL else []
        return (all if term.op is FORALL else any)(map(self.value(term.args[0], scope), tried))

    def apply(self, op, values):
        if op.name == "eventually":
            return all(map(values[0], FAR))
        if op.name == "tends_to":
            return all(abs(values[0](n) - values[1]) < fmpq(1, 10**9) for n in FAR)
        if op.name == "tends_to_infinity":
            return all(values[0](n) > 10**9 for n in FAR)
        if op.name == "limit":
            return fmpq((values[0](FAR[0]) * 10**6).round(), 10**6)
        if op.name in ("series", "infinite_product"):
            fold = limits.SUM if op is limits.SERIES else limits.PRODUCT
            return fmpq((self.apply(fold, [*values, FAR[0]]) * 10**6).round(), 10**6)
        if op in (limits.SUM, limits.PRODUCT):
            values = [*values[:2], fmpq(30 + values[2].floor() % 2)]
        try:
            return super().apply(op, values)
        except Undefined:
            return fmpq(7)


def random_value(variable, random):
    if isinstance(variable.sort, Arrow):
        return random.choice(FUNCTIONS if variable.sort.output is REAL else PREDICATES)
    return fmpq(
        random.choice((0, 0, 1, 1, -1)), random.choice((1, 1, 2)) if variable.sort is REAL else 1
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_fact_holds_wherever_its_hypotheses_do(name):
    formula, random, met = CITATIONS[name].formula(), Random(name), 0
    free = sorted(formula.free, key=lambda variable: variable.name)
    for _ in range(300):
        point = {variable: random_value(variable, random) for variable in free}
        assert AtInfinity().value(formula, point), point
        met += formula.op is not Implies or AtInfinity().value(formula.args[0], point)
    assert met
