"""Proposed antiderivatives of a polynomial times an exponential times sines and cosines."""

from nestsym.kernel.language.logic import Eq, Ne
from nestsym.kernel.language.numbers import cos, sin
from nestsym.kernel.terms import Term
from nestsym.provers.analysis.algebra import Field, Ratio, power, product, ratio_of
from nestsym.provers.analysis.context import Context
from nestsym.provers.equations import balanced_sum

# A cos(u) + B sin(u), as (A, B, u).
Wave = tuple[Ratio, Ratio, Ratio]

_MOST_FACTORS = 8


def waves_apart(core: Term, x: Term) -> tuple[list[Term], Term]:
    """The sines and cosines of x in a product, with repeats, and the other factors."""
    factors = [(factor.term(), count) for factor, count in ratio_of(core).factors()[1]]
    waves = {f: count for f, count in factors if f.op in (sin, cos) and x in f.free and count > 0}
    others = product(power(factor, count) for factor, count in factors if factor not in waves)
    return [wave for wave, count in waves.items() for _ in range(count)], others


def wave_primitive(
    polynomial: Term, rate: Term, waves: list[Term], x: Term, inside: Context
) -> Term | None:
    """The antiderivative of polynomial * exp(rate x) * the waves, divided by that exponential."""
    field = Field(x, polynomial, rate, *(wave.args[0] for wave in waves))
    growth, factor = field(rate), field(polynomial)
    speeds = [field(wave.args[0]).derivative(x) for wave in waves]
    steady = not any(part.mentions(x) for part in (growth, *speeds))
    if not steady or not factor.is_polynomial_in(x) or len(waves) > _MOST_FACTORS:
        return None
    terms: list[Wave] = [(factor, field(0), field(0))]
    for wave in waves:
        terms = [part for term in terms for part in _times(term, wave)]
    return balanced_sum([_integrated(term, growth, x, inside) for term in terms])


def _times(term: Wave, wave: Term) -> list[Wave]:
    """By the formulas that turn products into sums."""
    a, b, u = term
    v = u.field(wave.args[0])
    if wave.op is cos:
        return [(a / 2, b / 2, u + v), (a / 2, b / 2, u - v)]
    return [(-b / 2, a / 2, u + v), (b / 2, -a / 2, u - v)]


def _integrated(term: Wave, growth: Ratio, x: Term, inside: Context) -> Term:
    a, b, u = term
    speed = u.derivative(x)
    size = growth**2 + speed**2
    if inside.holds(Eq(size.term(), 0)):
        with_cos, with_sin = (_polynomial_primitive(part, x) for part in (a, b))
    else:
        inside.demand(Ne(size.term(), 0))
        with_cos = with_sin = u.field(0)
        while a or b:
            a, b = (growth * a - speed * b) / size, (speed * a + growth * b) / size
            with_cos, with_sin = with_cos + a, with_sin + b
            a, b = -a.derivative(x), -b.derivative(x)
    parts = ((with_cos, cos), (with_sin, sin))
    return balanced_sum([part.term() * wave(u.term()) for part, wave in parts if part])


def _polynomial_primitive(polynomial: Ratio, x: Term) -> Ratio:
    field = polynomial.field
    raised = (c * field(x) ** (k + 1) / (k + 1) for (k,), c in polynomial.by_powers([x]).items())
    return sum(raised, field(0))
