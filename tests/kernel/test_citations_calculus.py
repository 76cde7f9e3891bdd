"""The citations of calculus, tried numerically on smooth, kinked, broken and singular functions."""

import random
from contextlib import suppress
from fractions import Fraction
from math import prod

import mpmath
import pytest
from flint import arb, ctx, fmpq

from nestsym.kernel.citations import CITATIONS, series
from nestsym.kernel.evaluation import Closure, Evaluation
from nestsym.kernel.language.calculus import HAS_DERIVATIVE, HAS_INTEGRAL, INTEGRAL
from nestsym.kernel.language.limits import TENDS_TO
from nestsym.kernel.language.logic import EXISTS, FORALL, And, If, Implies, conjuncts
from nestsym.kernel.language.numbers import atan, exp, factorial, floor, log, sqrt
from nestsym.kernel.language.ranges import SUM, Product
from nestsym.kernel.terms import (
    APPLY,
    BOOL,
    INT,
    LAMBDA,
    SYMBOL,
    Arrow,
    KernelError,
    as_term,
    substitute,
    subterms,
    symbol,
)
from nestsym.kernel.values import Undefined, Unknown
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.core import ProofFailed
from nestsym.provers.witnesses.estimates import Estimation
from tests.kernel.subjects import citations_of

NAMES = citations_of("asymptotics", "derivatives", "integrals", "series")
HALF = as_term(Fraction(1, 2))
NUMBERS = [Fraction(k, 2) for k in (-4, -2, -1, 0, 0, 1, 1, 2, 2, 3, 4, 6)]
BY_MPMATH = ("gaussian_integral", "dirichlet_integral", "euler_gamma_digits")
JUNK = fmpq(37, 100)


def far_values(function):
    """At growing places, the last two of them adjacent. Sums and integrals are kept short."""
    costly = isinstance(function, Closure) and any(
        node.op in (SUM, INTEGRAL) for node in subterms(function.function)
    )
    return [
        function(fmpq(n)) for n in ((6, 12, 24, 25) if costly else (2**6, 2**12, 2**18, 2**18 + 1))
    ]


class Model(Estimation):
    """Estimates for everything, with quantifiers sampled and a junk value outside each domain."""

    def value(self, term, scope):
        if term.op not in (FORALL, EXISTS):
            return super().value(term, scope)
        holds = super().value(term.args[0], scope)
        if term.op is EXISTS:
            if any(holds(fmpq(k, 4)) for k in range(-8, 13)):
                return True
            raise Unknown("a sample cannot rule a point out")
        if term.args[0].args[0].sort is INT:
            return all(holds(fmpq(k)) for k in (*range(-3, 9), 20))
        close = [
            fmpq(n.numerator, n.denominator) + fmpq(s, 997)
            for n in set(NUMBERS)
            for s in (0, 1, -1)
        ]
        return all(holds(x) for x in (*close, *(fmpq(k, 7) for k in range(-15, 30, 3)), fmpq(200)))

    def apply(self, op, values):
        try:
            return super().apply(op, values)
        except Undefined:
            if op.compute is None:
                raise
            return JUNK

    def _estimate_near(self, holds, point):
        return all(holds(point + fmpq(side, 2**20)) for side in (-1, 0, 1))

    def _estimate_derivative(self, function, point):
        slope = super()._estimate_derivative(function, point)
        if not abs(slope) < 1e9:
            raise Undefined("a pole")
        return slope

    def _estimate_tends_to(self, function, value):
        first, second, *last = (abs(arb(x - value)).mid() for x in far_values(function))
        if max(last) < 1e-6 or max(last) < 0.62 * second < 0.4 * first:
            return True
        if max(last) < 0.9 * second:
            raise Unknown("it converges too slowly to tell")
        return False

    def _estimate_eventually(self, holds):
        return all(far_values(holds)[-2:])

    def _estimate_has_derivative(self, function, point, slope):
        return self._agrees(self._estimate_derivative, slope, function, point)

    def _estimate_has_integral(self, function, low, high, value):
        return self._agrees(self._estimate_integral, value, function, low, high)

    def _agrees(self, estimate, value, *args):
        try:
            return bool(abs(arb(estimate(*args) - value)).lower() < 1e-9)
        except Undefined:
            return False


def functions(x):
    smooth = [x, x**2, as_term(1), exp(-x), 1 / (1 + x**2), atan(x), 2 - exp(-x), exp(x / 2)]
    rough = [1 / x, 1 / x**2, abs(x), If(x > 0, 1, 0), log(x), sqrt(x), -x]
    whole = [HALF**x, (-HALF) ** x, (-1) ** x, (-1) ** x / x] if x.sort is INT else []
    return smooth + rough + whole * 2


def drawn(variable, chance):
    if not isinstance(variable.sort, Arrow):
        return chance.randint(-2, 4) if variable.sort is INT else chance.choice(NUMBERS)
    *others, x = (symbol(f"v{place}", sort) for place, sort in enumerate(variable.sort.inputs))
    if variable.sort.output is BOOL:
        return LAMBDA(x, chance.choice([x > 0, x >= 1, x < 2, x**2 >= 0, x**2 > 0]))
    if variable.sort.output is INT:
        return LAMBDA(x, chance.choice([floor(x), 2 * floor(x) + 1, -floor(x), as_term(3)]))
    return LAMBDA(*others, x, prod(others, start=chance.choice(functions(x))))


def with_true_slopes(formula, values):
    """Give each function that stands as another's derivative that derivative."""
    for node in subterms(formula):
        if node.op is HAS_DERIVATIVE and node.args[2].op is APPLY and len(node.args[0].free) == 1:
            (function,), slope = node.args[0].free, node.args[2].args[0]
            if function.sort == slope.sort and isinstance(function.sort, Arrow):
                x, body = values[function].args
                with suppress(ProofFailed):
                    values[slope] = LAMBDA(x, differentiate(body, x).slope)


def with_true_values(formula, values, model):
    """Give each symbol that stands as a limit, a slope or an integral the value of that."""
    estimates = {TENDS_TO: "limit", HAS_DERIVATIVE: "derivative", HAS_INTEGRAL: "integral"}
    numbers = {
        x: model.value(as_term(v), {}) for x, v in values.items() if not isinstance(x.sort, Arrow)
    }
    formula = substitute(formula, {x: v for x, v in values.items() if x not in numbers})
    settled = set()
    for node in subterms(formula, under_binders=False):
        if node.op in estimates and node.args[-1].op is SYMBOL and node.args[-1] not in settled:
            settled.add(node.args[-1])
            with suppress(Unknown):
                args = (model.value(arg, numbers) for arg in node.args[:-1])
                value = arb(getattr(model, f"_estimate_{estimates[node.op]}")(*args))
                simple = fmpq(round(float(value) * 12), 12) if abs(value) < 1e6 else value
                numbers[node.args[-1]] = simple if abs(value - simple) < 1e-9 else value
    return formula, numbers


def suited(name):
    """Functions for the citations whose hypotheses a random draw would hardly meet."""
    k, j, N, m = (symbol(letter, INT) for letter in "kjNm")
    a, c, x = map(symbol, "acx")
    n = x if name.endswith("_real") else k
    if entry := series.STANDARD_SERIES.get(name):
        above, below = (
            prod((j + s for s in part), start=as_term(1)) for part in (entry.above, entry.below)
        )
        return {"f": LAMBDA(k, 3 * Product(entry.multiplier * above / below, (j, 0, k - N - 1)))}
    if name.startswith("harmonic"):
        return {"f": LAMBDA(k, c / (k - N + Fraction(name.removeprefix("harmonic_"))))}
    if name.startswith("taylor"):
        slopes = {
            f"F{order}": LAMBDA(x, factorial(order) / (5 - x) ** (order + 1)) for order in range(9)
        }
        return slopes | {"f": LAMBDA(n, 2 + 1 / n)}
    if name.startswith("infinity_quotient"):
        return {
            "f": LAMBDA(n, (a + 1 / n) / (1 / n)),
            "g": LAMBDA(n, 1 / n),
            "h": LAMBDA(n, a + 1 / n),
        }
    return {
        "binomial_theorem": {"f": LAMBDA(k, 3 * Product(x * (m - j) / (j + 1), (j, 0, k - N - 1)))},
        "ratio_test": {"f": LAMBDA(k, a**k), "g": LAMBDA(k, a)},
        "series_dominated_tail": {"f": LAMBDA(k, (-HALF) ** k), "g": LAMBDA(k, 3 * HALF**k)},
        "integral_dominated_tail": {"f": LAMBDA(x, 1 / x**2), "g": LAMBDA(x, -2 / x**3)},
        "integral_above_part": {"f": LAMBDA(x, (x + 1) * exp(-x))},
    }.get(name, {})


def outcomes(formula, name, draws):
    """Whether the conclusion held, at each draw that met the hypotheses and could be judged."""
    chance, chosen = random.Random(name), suited(name)
    for _ in range(draws):
        values = {x: drawn(x, chance) for x in sorted(formula.free, key=lambda x: x.name)}
        if not chosen:
            with_true_slopes(formula, values)
        numbers = {x: v for x, v in values.items() if not isinstance(x.sort, Arrow)}
        values |= {x: substitute(chosen[x.name], numbers) for x in values if x.name in chosen}
        model = Model()
        with suppress(KernelError), ctx.workprec(512):
            instance, scope = with_true_values(formula, values, model)
            *hypotheses, conclusion = instance.args if instance.op is Implies else (instance,)
            if all(model.value(part, scope) for given in hypotheses for part in conjuncts(given)):
                yield model.value(conclusion, scope), values


def failures(formula, name, wanted=8, draws=150):
    found = []
    for outcome in outcomes(formula, name, draws):
        found.append(outcome)
        if len(found) == wanted:
            break
    assert found, "no draw met the hypotheses"
    return [values for held, values in found if not held]


@pytest.mark.parametrize("name", [name for name in NAMES if name not in BY_MPMATH])
def test_holds_wherever_its_hypotheses_do(name):
    assert not failures(CITATIONS[name].formula(), name)


@pytest.mark.parametrize(
    "name", ["derivative_abs", "derivative_div", "limit_positive", "integral_monotone"]
)
def test_the_model_notices_a_missing_hypothesis(name):
    known, conclusion = CITATIONS[name].formula().args
    assert failures(And(*conjuncts(known)[:-1]) >> conclusion, name, wanted=150)


def number(term, **values):
    point = {x: values[x.name] for x in term.free}
    with ctx.workprec(200):
        return mpmath.mpf(
            arb(Evaluation().value(substitute(term, point), {})).str(40, radius=False)
        )


@pytest.mark.parametrize("name", series.STANDARD_SERIES)
def test_standard_series_agree_with_mpmath(name):
    entry, point = series.STANDARD_SERIES[name], {"x": Fraction(-3, 7), "a": Fraction(5, 3)}
    above, below = (
        [number(as_term(s), **point) for s in part] for part in (entry.above, entry.below)
    )
    expected = mpmath.hyper([*above, 1], below, number(as_term(entry.multiplier), **point))
    assert mpmath.almosteq(number(entry.value, **point), expected, 1e-12)


@pytest.mark.parametrize("start", series.HARMONIC_EXCESS)
def test_harmonic_sums_agree_with_the_digamma_function(start):
    expected = -mpmath.digamma(float(start)) - mpmath.euler
    assert mpmath.almosteq(number(series.HARMONIC_EXCESS[start]), expected, 1e-12, 1e-12)


def test_the_digits_of_eulers_constant():
    with mpmath.workdps(40):
        distance, radius = CITATIONS["euler_gamma_digits"].formula().args
        assert abs(mpmath.euler - number(distance.args[0].args[1])) < number(radius)


def test_the_integrals_of_gauss_and_dirichlet():
    halves = [number(half.args[1]) for half in CITATIONS["gaussian_integral"].formula().args]
    bell = mpmath.quad(lambda x: mpmath.exp(-x * x), [0, mpmath.inf])
    assert halves == pytest.approx([bell, -bell])
    waves = mpmath.quadosc(lambda x: mpmath.sin(3 * x) / x, [0, mpmath.inf], omega=3)
    assert number(CITATIONS["dirichlet_integral"].formula().args[1].args[1]) == pytest.approx(waves)
