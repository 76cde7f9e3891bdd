"""Recognising a standard series by the ratio of its consecutive terms."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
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

# The name of a citation, and values for its symbols.
_Match = tuple[str, dict[str, Term]]


@remembered
def standard_limit(series: Term, context: Context) -> Theorem:
    """The limit of the partial sums from their natural start, less a logarithm if harmonic."""
    function, low = series.args
    k = context.variable(INT)
    inner = context.fixing(k, k >= low)
    growth = growth_of(function, k, inner)
    for name, values in chain(_harmonic(function(k), growth, k, inner), _convergent(growth, k)):
        with suppress(ProofFailed):
            return use(name, termwise(context), f=function, **values)
    raise ProofFailed("the series is not a standard one")


def _harmonic(summand: Term, growth: Ratio, k: Term, inner: Context) -> Iterator[_Match]:
    multiplier, above, below = linear_factors(growth, k)
    if multiplier.number != 1 or not len(above) == len(below) == 1:
        return
    for offset in HARMONIC_EXCESS if (below[0] - above[0]).number == 1 else ():
        if (start := (-above[0] + offset).term()).sort is INT:
            constant = guessed_normal((k - start + offset) * summand, inner)
            yield f"harmonic_{offset}", {"N": start, "c": constant}


def _convergent(growth: Ratio, k: Term) -> Iterator[_Match]:
    _, above, below = linear_factors(growth, k)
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
    # What is left is a series in x^2.
    content, factors = scaled.factors()
    if content < 0:
        return None
    halves = (power(f.term(), count // 2) for f, count in factors if count // 2)
    rest = product([as_term(content), *(f.term() for f, count in factors if count % 2)])
    return values | {"x": product([sqrt(rest), *halves])}
