"""Special points along one real symbol: where a part of the statement vanishes or is extreme."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from nestsym.kernel.language.logic import RELATIONS, Eq, Ge, Gt, Ne, defined
from nestsym.kernel.language.numbers import ABS, MAX, MIN, POW
from nestsym.kernel.terms import INT, NUMBER, Term, as_term, subterms
from nestsym.provers.witnesses.numerals import closed_forms
from nestsym.provers.witnesses.sampling import Range, Sampler
from nestsym.provers.witnesses.trials import Point, Trials
from nestsym.rationals import as_fmpq

_MOST_WATCHED = 10
_MOST_DIPS = 4
_GOLDEN = fmpq(381966, 1000000)
_NARROWINGS = 64
# More than any relative margin, so that the search stays where the statement applies.
_OUTSIDE = 2.0


def _margin(relation: Term) -> Term:
    """A number that is least where the relation comes nearest to failing."""
    left, right = relation.args
    if relation.op in (Eq, Ne):
        return abs(left - right) if relation.op is Ne else -abs(left - right)
    return left - right if relation.op in (Gt, Ge) else right - left


def _watched(trials: Trials) -> list[Term]:
    """The terms whose local minima are worth a look."""
    conclusion = trials.statement.conclusion
    zeros = []
    for part in subterms(defined(conclusion), *trials.hypotheses, under_binders=False):
        if part.op in RELATIONS:
            zeros.append(part.args[0] - part.args[1])
    for part in subterms(conclusion, under_binders=False):
        if part.op in (ABS, POW, MAX, MIN) and part.args[0].args:
            zeros.append(part.args[0] - part.args[1] if part.op in (MAX, MIN) else part.args[0])
    margins = [_margin(relation) for relation in trials.relations if relation.op is not Eq]
    return list(dict.fromkeys([*margins, *map(abs, zeros)]))


def _stations(allowed: Range) -> list[fmpq]:
    """Evenly spaced places, and places on every scale from each end."""
    offsets = [Fraction(k, 7) for k in range(1, 50)]
    offsets += [m * Fraction(10) ** e for e in range(-4, 7) for m in (1, 3)]
    low, high = allowed.low, allowed.high
    if low is not None and high is not None:
        parts = [offset / 7 for offset in offsets if offset < 7]
        places = {x for p in parts for x in (low + p * (high - low), high - p * (high - low))}
    else:
        centre = low if low is not None else high or Fraction(1, 101)
        places = {centre + sign * offset for offset in offsets for sign in (1, -1)}
    return [as_fmpq(x) for x in sorted(places) if allowed.admits(x)]


def _least(function: Callable[[fmpq], arb | None], low: fmpq, best: fmpq, high: fmpq) -> fmpq:
    """Golden-section search, from a point that is lower than both ends."""
    least = function(best)
    for _ in range(_NARROWINGS):
        probe = best + _GOLDEN * ((high if high - best > best - low else low) - best)
        probe = fmpq((probe * 2**120).floor(), 2**120)
        value = function(probe)
        if value is not None and least is not None and value < least:
            low, high = (best, high) if probe > best else (low, best)
            best, least = probe, value
        else:
            low, high = (low, probe) if probe > best else (probe, high)
    return best


def _dips(function: Callable[[fmpq], arb | None], stations: list[fmpq]) -> Iterator[fmpq]:
    values = list(map(function, stations))
    dips = [
        place
        for place, (before, here, after) in enumerate(
            zip(values, values[1:], values[2:], strict=False), 1
        )
        if here is not None and all(side is not None and here <= side for side in (before, after))
        if not before == here == after
    ]
    nearest = sorted(dips, key=lambda place: (abs(stations[place]).floor(), stations[place] < 0))
    lowest = sorted(dips, key=lambda place: values[place] or 0)
    for place in dict.fromkeys(nearest[: _MOST_DIPS - 1] + lowest[:1]):
        yield _least(function, *stations[place - 1 : place + 2])


def line_points(sampler: Sampler, base: Point, steps: int) -> Iterator[Point]:
    """Points that differ from `base` in one symbol."""
    trials = sampler.trials
    spent = trials.budget(steps)

    def along(term: Term, variable: Term, x: fmpq) -> arb | None:
        value = None if spent() else trials.value(term, {**base, variable: x})
        return None if value is None else arb(value).mid()

    for term in _watched(trials)[:_MOST_WATCHED]:
        for variable in (v for v in sampler.order if v in term.free and v.sort is not INT):
            stations = _stations(sampler.range_of(variable, base))
            for place in _dips(partial(along, term, variable), stations):
                for value in (*closed_forms(float(arb(place))), as_term(place)):
                    yield {**base, variable: value}


def valley_points(sampler: Sampler, start: Point, evaluations: int) -> Iterator[Point]:
    """Where Nelder and Mead's search for the least relative margin ends."""
    trials = sampler.trials
    moving = [v for v in sampler.order if v.sort is not INT and start[v].op is NUMBER]
    moving = [v for v in moving if sampler.range_of(v, start).only is None]

    def point_at(values: list[float]) -> Point:
        point = start | {v: as_term(Fraction(x)) for v, x in zip(moving, values, strict=True)}
        for variable in sampler.order:
            only = sampler.range_of(variable, point).only
            point[variable] = point[variable] if only is None else only
        return point

    def objective(values: list[float], relative: Term) -> float:
        if not all(abs(value) < 1e100 for value in values):
            return _OUTSIDE
        point = point_at(values)
        inside = all(trials.value(given, point) for given in trials.hypotheses)
        value = trials.value(relative, point) if inside else None
        return _OUTSIDE if value is None else float(value)

    relations = [relation for relation in trials.relations if relation.op is not Eq]
    if not moving or not relations:
        return
    from scipy.optimize import minimize

    first = [float(min(max(start[v].value, -(10**50)), 10**50)) for v in moving]
    options = {"maxfev": evaluations, "xatol": 1e-12, "fatol": 1e-24}
    for relation in relations:
        relative = _margin(relation) / (abs(relation.args[0]) + abs(relation.args[1]) + 1)
        found = minimize(objective, first, (relative,), method="Nelder-Mead", options=options)
        yield point_at(found.x)
