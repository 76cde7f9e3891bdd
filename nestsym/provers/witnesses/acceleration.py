"""Numerical limits, series and integrals. Each radius is a guess at the error, not a bound."""

from collections.abc import Callable
from functools import cache
from math import comb
from typing import Any

from flint import arb, fmpq

from nestsym.kernel.values import Number, Undefined, Unknown

Function = Callable[[Any], Any]

NEGLIGIBLE = arb(2) ** -300
_LAST_NODE = 128
_SUMMED_DIRECTLY = 100


def blurred(value: Number, error: Number) -> arb:
    return arb(arb(value).mid(), arb(value).rad() + abs(arb(error)).upper())


def size(value: Number) -> arb:
    return abs(arb(value).mid())


def extrapolated(sequence: Function, last: int) -> arb:
    """The value at 1/n = 0 of the polynomial in 1/n through eight even places up to `last`."""
    places = range(last, last // 2, -(last // 16))
    total = arb(0)
    for place in places:
        weight = fmpq(1)
        for other in places:
            weight *= fmpq(place, place - other) if other != place else 1
        total += weight * arb(sequence(fmpq(place))).mid()
    return total


def _levin(terms: list[arb], sums: list[arb], order: int) -> arb:
    """Levin's u transform of the last `order` + 1 partial sums."""
    first = len(terms) - order - 1
    above = below = arb(0)
    for step in range(order + 1):
        place = first + step
        weight = (-1) ** step * comb(order, step) * arb(place + 1) ** (order - 2) / terms[place]
        above, below = above + weight * sums[place], below + weight
    return above / below


def _shrinks_geometrically(terms: list[arb]) -> bool:
    """Whether the ratio of neighbouring terms seems to tend to less than 1."""
    half = len(terms) // 2
    late, early = (size(terms[end - 1] / terms[end - 2]) for end in (2 * half, half))
    return bool(2 * late - early < 0.995 or (size(late - early) < NEGLIGIBLE and late < 1))


def series(term_at: Function, first: int) -> arb:
    terms: list[arb] = []
    sums = [arb(0)]
    for count in (48, 160):
        for index in range(first + len(terms), first + count):
            terms.append(arb(term_at(fmpq(index))).mid())
            sums.append(sums[-1] + terms[-1])
        late, early = (max(map(size, terms[end - 4 : end])) for end in (count, count // 2))
        if late * 10**12 <= size(sums[-1]):
            return blurred(sums[-1], 1000 * late + size(sums[-1]) / 10**100)
    alternating = terms[-1] * terms[-2] < 0
    if late > early * (0.98 if alternating else 0.49) and not _shrinks_geometrically(terms):
        raise Undefined("the series seems to diverge")
    if any(term == 0 for term in terms[-24:]):
        return blurred(sums[-1], 20 * (sums[-1] - sums[80]) + late)
    fine, coarse = (_levin(terms, sums[1:], order) for order in (20, 14))
    return blurred(fine, 1000 * size(fine - coarse) + size(fine) / 10**12)


@cache
def _node(index: int) -> tuple[arb, arb]:
    """A tanh-sinh node in (0, 1) and its weight, numbered outward from the middle."""
    t = arb(index) / 32
    node = 1 / (1 + (-arb.pi() * t.sinh()).exp())
    return node, arb.pi() * t.cosh() * node * (1 - node) / 32


def quadrature(integrand: Function) -> arb:
    """The integral over (0, 1)."""

    @cache
    def part(index: int) -> arb:
        node, weight = _node(index)
        return weight * arb(integrand(node))

    def rule(stride: int) -> list[arb]:
        return [stride * part(index) for index in range(-_LAST_NODE, _LAST_NODE + 1, stride)]

    ends = (-_LAST_NODE, _LAST_NODE)
    if any(size(part(end)) > size(part(end * 7 // 8)) + NEGLIGIBLE for end in ends):
        raise Undefined("the integral seems to diverge")
    for stride in (4, 1):
        # Two rules can agree by chance, so the gap to a third one counts too.
        fine, coarse, coarser = (sum(rule(k * stride), arb(0)) for k in (1, 2, 4))
        mass = sum(map(size, rule(stride)), NEGLIGIBLE)
        error = size(fine - coarse) + size(fine - coarser) ** 2 / mass
        if error < mass / 10**4:
            break
    if error > mass / 5 and max(map(size, rule(stride))) > mass / 3:
        raise Undefined("the integrand seems to have a pole")
    if error > mass / 50:
        raise Unknown("the integrand varies too fast")
    tails = 4 * sum((size(part(end)) for end in ends), mass / 10**12)
    return blurred(fine, 4 * (error + tails))


def long_sum(term_at: Function, first: int, last: int) -> arb:
    """By the Euler-Maclaurin formula, for terms that vary smoothly between the integers."""
    head = [arb(term_at(fmpq(first + step))) for step in range(_SUMMED_DIRECTLY + 1)]
    near = fmpq(2 * _SUMMED_DIRECTLY - 1, 2)
    span = arb((last - first + fmpq(1, 2)) / near).log()

    def stretched(u: arb) -> arb:
        distance = near * (span * u).exp()
        return span * distance * arb(term_at(first + distance))

    slopes = head[-1] - head[-2] - (term_at(fmpq(last)) - term_at(fmpq(last - 1)))
    total = sum(head[:-1], quadrature(stretched)) + slopes / 24
    return blurred(total, slopes / 10**4)
