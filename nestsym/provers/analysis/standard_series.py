"""Recognising a standard series by the ratio of its consecutive terms."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import prod

from nestsym.kernel.citations.series import HARMONIC_EXCESS, STANDARD_SERIES, Hypergeometric
from nestsym.kernel.citations.series import a as parameter
from nestsym.kernel.citations.series import x as argument
from nestsym.kernel.language.numbers import sqrt
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term, as_term, substitute
from nestsym.provers.analysis.algebra import Ratio, power, product, ratio_of
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.sums import growth_of, linear_factors, termwise
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import use


@remembered
def standard_limit(series: Term, context: Context) -> Theorem:
    """The limit of the partial sums from their natural start, less a logarithm if harmonic."""
    function, low = series.args
    k = context.variable(INT)
    inner = context.fixing(k, k >= low)
    growth = growth_of(function, k, inner)
    for name, values in _matches(growth, k):
        if name.startswith("harmonic"):
            start = Fraction(name.removeprefix("harmonic_"))
            values["c"] = guessed_normal((k - values["N"] + start) * function(k), inner)
        with suppress(ProofFailed):
            return use(name, termwise(context), f=function, **values)
    raise ProofFailed("the series is not a standard one")


def _matches(growth: Ratio, k: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    multiplier, above, below = linear_factors(growth, k)
    if (
        multiplier.number == 1
        and len(above) == len(below) == 1
        and (below[0] - above[0]).number == 1
    ):
        for offset in HARMONIC_EXCESS:
            if (start := (-above[0] + offset).term()).sort is INT:
                yield f"harmonic_{offset}", {"N": start}
    for name, series in STANDARD_SERIES.items():
        if (len(above), len(below)) == (len(series.above), len(series.below)):
            for first in (-shift + series.below[0] for shift in below):
                if first.term().sort is INT and (values := _fitted(series, growth, k, first)):
                    yield name, values


def _fitted(series: Hypergeometric, growth: Ratio, k: Term, start: Ratio) -> dict[str, Term] | None:
    multiplier, above, _ = linear_factors(growth, k)
    values, j = {"N": start.term()}, -start + k
    upper = [above[0] + start if shift is parameter else shift for shift in series.above]
    if parameter in series.value.free and isinstance(upper[0], Ratio):
        values["a"] = upper[0].term()
    one = growth.field(1)
    shape = prod((j + s for s in upper), start=one) / prod((j + s for s in series.below), start=one)
    if growth - shape * multiplier:
        return None
    pattern = as_term(series.multiplier)
    if pattern is argument:
        return values | {"x": multiplier.term()}
    scaled = multiplier / ratio_of(substitute(pattern, {argument: 1})).term()
    if not pattern.free:
        return values if scaled.number == 1 else None
    content, factors = scaled.factors()
    if content < 0:
        return None
    halves = (power(f.term(), count // 2) for f, count in factors if count // 2)
    rest = product([as_term(content), *(f.term() for f, count in factors if count % 2)])
    return values | {"x": product([sqrt(rest), *halves])}
