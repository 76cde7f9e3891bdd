"""Points far from the unit scale: long runs of integers, powers of ten, continued fractions."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice, permutations, product
from math import isqrt

from flint import arb, fmpq

from nestsym.kernel.language.logic import Eq
from nestsym.kernel.language.numbers import ABS, ceil, cos, floor, pi, sin, tan
from nestsym.kernel.terms import INT, KernelError, Term, as_term, subterms
from nestsym.provers.witnesses.numerals import convergents
from nestsym.provers.witnesses.sampling import Sampler
from nestsym.provers.witnesses.trials import Point, Trials, integers_in, midpoint

_EXPONENTS = (*range(1, 10), 12, 15, 20, 30, 50, 100, 200, 300, 500, 1000)
_HUGE = 10**70
_FARTHEST_COUNT = 5_000
_MOST_GAPS = 4
_FARTHEST_ROOT = 10**12
_MOST_CONVERGENTS = 90


def scaled_points(sampler: Sampler, base: Point) -> Iterator[Point]:
    """One symbol at a time made ever larger, or brought ever nearer to an end of its range."""
    for exponent in _EXPONENTS:
        for variable in sampler.order:
            allowed, tiny = sampler.range_of(variable, base), Fraction(1, 10**exponent)
            leading = (1, 2, 5) if exponent < 7 else (1,)
            values = [sign * digit / tiny for digit in leading for sign in (1, -1)]
            if variable.sort is not INT and exponent <= 100:
                ends = {end for end in (0, allowed.low, allowed.high) if end is not None}
                values += [end + sign * tiny for end in ends for sign in (1, -1)]
            for value in filter(allowed.admits, values):
                yield {**base, variable: as_term(value)}


def counted_points(sampler: Sampler, base: Point) -> Iterator[Point]:
    """One integer at a time, counted away from its value in `base`."""
    integers = integers_in(base)
    for distance in range(1, _FARTHEST_COUNT):
        for variable in integers:
            for value in (base[variable].value + distance, base[variable].value - distance):
                if sampler.range_of(variable, base).admits(value):
                    yield {**base, variable: as_term(value)}


def _approximations(ratio: arb | fmpq | None) -> Iterator[Fraction]:
    try:
        return islice(convergents(midpoint(ratio)), _MOST_CONVERGENTS) if ratio else iter(())
    except KernelError:
        return iter(())


def resonant_points(trials: Trials, base: Point) -> Iterator[Point]:
    """Integers n at which a multiple of n under floor, or sine, comes unusually near to a jump."""
    for part in subterms(trials.statement.conclusion, under_binders=False):
        if part.op not in (floor, ceil, sin, cos, tan):
            continue
        phase = part.args[0] if part.op in (floor, ceil) else part.args[0] / (pi / 2)
        for variable in (v for v in trials.symbols if v.sort is INT and v in part.free):
            slope = trials.value(phase / variable, {**base, variable: fmpq(_HUGE)})
            for fraction in _approximations(slope):
                for multiple in (1, 2, 3):
                    yield {**base, variable: as_term(multiple * fraction.denominator)}


def _crossing(
    trials: Trials, gap: Term, point: Point, variable: Term, low: int, high: int
) -> int | None:
    """An integer value of `variable` at which `gap` has just lost the sign it has at `low`."""

    def sign_at(x: int) -> int:
        value = trials.value(gap, {**point, variable: fmpq(x)})
        return 0 if value is None else (value > 0) - (value < 0)

    at_low = sign_at(low)
    if at_low == sign_at(high):
        return None
    while high - low > 1:
        middle = isqrt(low * high) if high > 4 * low > 0 else (low + high) // 2
        low, high = (middle, high) if sign_at(middle) == at_low else (low, middle)
    return high


def _gaps(trials: Trials) -> list[Term]:
    """The differences that vanish where sides cross, or where an absolute value does."""
    relations = [*trials.relations, *(given for given in trials.hypotheses if given.op is Eq)]
    parts = subterms(*relations, under_binders=False)
    gaps = [relation.args[0] - relation.args[1] for relation in relations]
    return [*gaps, *(part.args[0] for part in parts if part.op is ABS)][:_MOST_GAPS]


def proportional_points(trials: Trials, base: Point) -> Iterator[Point]:
    """Pairs of integers in nearly the ratio at which the sides cross, as for Pell's equation."""
    for gap in _gaps(trials):
        integers = [v for v in trials.symbols if v.sort is INT and v in gap.free]
        for above, below in islice(permutations(integers, 2), _MOST_GAPS):
            distant = {**base, below: as_term(_HUGE)}
            root = _crossing(trials, gap, distant, above, _HUGE // 1000, _HUGE * 1000)
            for fraction in _approximations(fmpq(root or 0, _HUGE)):
                pair = map(as_term, fraction.as_integer_ratio())
                yield base | dict(zip((above, below), pair, strict=True))


def solved_points(trials: Trials, bases: Iterable[Point]) -> Iterator[Point]:
    """Each base, with one of its integers moved to where the sides cross."""
    gaps = _gaps(trials)
    for base in bases:
        for gap, variable in product(gaps, (v for v in trials.symbols if v.sort is INT)):
            root = _crossing(trials, gap, base, variable, 1, _FARTHEST_ROOT)
            yield base if root is None else {**base, variable: as_term(root)}
