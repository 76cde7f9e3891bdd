"""Guesses at the condition that a statement lacks. Only a proof makes one count."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from operator import eq, ge, gt, le, lt, ne

from flint import arb

from nestsym.kernel.canonical import ONE, linear_parts
from nestsym.kernel.language.logic import (
    MIRRORED,
    OR,
    RELATIONS,
    Eq,
    Ge,
    Gt,
    Le,
    Lt,
    Ne,
    conjuncts,
    defined,
)
from nestsym.kernel.language.numbers import ABS, DIV, MUL, NEG, POW, SUB, exp
from nestsym.kernel.terms import INT, LAMBDA, NUMBER, Operator, Term, as_term, subterms
from nestsym.provers.witnesses.trials import Outcome, Point, Trials, is_modest

Conditions = tuple[Term, ...]

_COMPARISONS = {Ne: ne, Ge: ge, Gt: gt, Le: le, Lt: lt, Eq: eq}
_MOST_POINTS = 80
_MOST_SUBJECTS = 12


def readable(condition: Term) -> Term:
    """`q != 1` for `1 - q != 0`."""
    if condition.op not in RELATIONS or condition.args[1] is not as_term(0):
        return condition
    parts = linear_parts(condition.args[0])
    constant = parts.pop(ONE, 0)
    if len(parts) == 1:
        ((part, factor),) = parts.items()
        return (condition.op if factor > 0 else MIRRORED[condition.op])(part, -constant / factor)
    return condition.op(*condition.args[0].args) if condition.args[0].op is SUB else condition


def _is_plain(formula: Term) -> bool:
    return all(part.op is not LAMBDA for part in subterms(formula))


def plain_domain(formula: Term) -> list[Term]:
    """The conditions for a formula to be defined, apart from those on limits and ranges."""
    parts = (part for whole in conjuncts(defined(formula)) for part in _factored(whole))
    return [part for part in dict.fromkeys(parts) if _is_plain(part) and part.free]


def _factored(condition: Term) -> list[Term]:
    """`a != 0` and `b != 0`, for `a*b^2/c != 0`."""
    if condition.op is not Ne or condition.args[1] is not as_term(0):
        return [condition]
    term = condition.args[0]
    is_power = term.op is POW and term.args[1].op is NUMBER and term.args[1].value != 0
    if is_power or term.op in (DIV, NEG):
        return _factored(Ne(term.args[0], 0))
    if term.op is MUL:
        return [part for factor in term.args for part in _factored(Ne(factor, 0))]
    return [condition]


def from_domain(trials: Trials) -> Iterator[Conditions]:
    """The parts of the conclusion's domain that were seen to fail; then all of its plain parts."""
    parts = plain_domain(trials.statement.conclusion)
    failures = trials.points(Outcome.UNDEFINED)[:_MOST_POINTS]
    failed = [[part for part in parts if trials.value(part, p) is False] for p in failures]
    if not all(failed):
        return
    needed = {first for first, *_ in failed}
    for chosen in dict.fromkeys((tuple(p for p in parts if p in needed), tuple(parts))):
        yield tuple(dict.fromkeys(readable(_narrowed(trials, part)) for part in chosen))


def _narrowed(trials: Trials, condition: Term) -> Term:
    """A choice of conditions without those that the hypotheses seem to rule out."""
    if condition.op is not OR:
        return condition
    points = [*trials.points(Outcome.HOLDS), *trials.points(Outcome.UNCLEAR)][: 4 * _MOST_POINTS]
    possible = [case for case in condition.args if any(trials.value(case, p) for p in points)]
    return possible[0] if len(possible) == 1 else condition


def _comparisons(trials: Trials, bad: Sequence[Point]) -> Iterator[tuple[Term, Term]]:
    """Pairs whose order may matter: a symbol, base or exponent, and a number or another symbol."""
    parts = list(subterms(trials.statement.conclusion))
    symbols = [variable for variable in trials.symbols if variable in parts]
    subjects = [*symbols, *map(abs, symbols)]
    for part in parts:
        if part.op in (POW, ABS, exp):
            subjects += [*part.args, abs(part.args[0])]
    subjects = [s for s in subjects if s.free and s.free <= set(symbols) and _is_plain(s)]
    for subject in list(dict.fromkeys(subjects))[: 2 * _MOST_SUBJECTS]:
        for number in (1,) if subject.op is ABS else (0, 1, -1, 2, 3, -2):
            yield subject, as_term(number)
    for variable in symbols:
        seen = [point[variable].value for point in bad if point[variable].op is NUMBER]
        if seen and (variable.sort is INT or len(set(seen)) == 1):
            yield variable, as_term(max(seen) + (variable.sort is INT))
    yield from combinations(symbols[:_MOST_SUBJECTS], 2)


def _is_coarse(value: Term) -> bool:
    return value.op is not NUMBER or value.value.denominator <= 4


def _spread(points: Sequence[Point]) -> list[Point]:
    modest = [point for point in points if all(map(is_modest, point.values()))] or list(points)
    half = _MOST_POINTS // 2
    return modest[:half] + modest[half :: len(modest) // half + 1]


def separating(trials: Trials, least_kept: float) -> Iterator[Conditions]:
    """One or two comparisons that leave out every failure seen and keep most other points."""
    good = _spread(trials.points(Outcome.HOLDS))
    # Just inside its domain a limit converges so slowly that it can look undefined.
    undefined = trials.points(Outcome.UNDEFINED)
    coarse = [point for point in undefined if all(map(_is_coarse, point.values()))]
    bad = _spread(trials.points(Outcome.FALSE)) + _spread(coarse or undefined)
    points, good_bits = good + bad, (1 << len(good)) - 1
    values: dict[Term, list[float]] = {}
    kept_by: dict[int, tuple[Operator, Term, Term]] = {}
    for pair in _comparisons(trials, bad):
        for term in set(pair) - values.keys():
            found = (trials.value(term, point) for point in points)
            values[term] = [float("nan" if value is None else arb(value)) for value in found]
        for relation in (Gt, Ge, Lt, Le, Ne):
            holds = map(_COMPARISONS[relation], *(values[term] for term in pair))
            kept_by.setdefault(
                sum(bit << place for place, bit in enumerate(holds)), (relation, *pair)
            )
    enough = max(least_kept * len(good), 2)
    masks = [mask for mask in kept_by if (mask & good_bits).bit_count() >= enough]
    single = [(mask, mask) for mask in masks if mask <= good_bits]
    double = combinations([mask for mask in masks if mask > good_bits], 2)
    choices = [(a, b) for a, b in (*single, *double) if a & b <= good_bits]
    # A second comparison must earn its place by keeping many more points.
    choices.sort(
        key=lambda pair: -(pair[0] & pair[1]).bit_count() * (1 if pair[0] == pair[1] else 0.7)
    )
    for first, second in islice((c for c in choices if (c[0] & c[1]).bit_count() >= enough), 3):
        chosen = dict.fromkeys(kept_by[mask] for mask in (first, second))
        yield tuple(relation(left, right) for relation, left, right in chosen)
