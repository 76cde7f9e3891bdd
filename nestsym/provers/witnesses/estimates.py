"""Values at a point, with limits, series, derivatives and integrals estimated numerically.

The radius of an estimate is a guess at its error, so these values only ever suggest a point.
"""

from collections.abc import Callable
from functools import cache
from math import comb
from typing import Any

from flint import arb, fmpq

from nestsym.kernel.evaluation import Closure, Evaluation
from nestsym.kernel.language.logic import Eq, Ge, Le
from nestsym.kernel.language.numbers import cos, sin
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.terms import Operator, subterms
from nestsym.kernel.values import Grid, Number, Undefined, Unknown, whole

BITS = 512
_EXACT_BITS = 4096
_NEGLIGIBLE = arb(2) ** -300
_STEP = fmpq(1, 2**40)
_CANCELLING = frozenset({"add", "sub", "sin", "cos", "tan", "log"})

Function = Callable[[Any], Any]


def _blurred(value: Number, error: Number) -> arb:
    return arb(arb(value).mid(), arb(value).rad() + abs(arb(error)).upper())


def _size(value: Number) -> arb:
    return abs(arb(value).mid())


def _is_stepwise(function: Function) -> bool:
    """Whether the cost of a value grows with the argument, as for a sum or a recurrence."""
    return not isinstance(function, Closure) or any(
        term.free and (term.op in (SUM, PRODUCT) or getattr(term.op, "first", None) is not None)
        for term in subterms(function.function)
    )


def _extrapolated(sequence: Function, last: int) -> arb:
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


@cache
def _nodes() -> list[tuple[int, arb, arb]]:
    """Tanh-sinh nodes in (0, 1) and their weights, numbered outward from the middle."""
    nodes = []
    for index in range(-32, 33):
        t = arb(index) / 8
        node = 1 / (1 + (-arb.pi() * t.sinh()).exp())
        nodes.append((index, node, arb.pi() * t.cosh() * node * (1 - node) / 8))
    return nodes


def _quadrature(integrand: Function) -> arb:
    """The integral over (0, 1)."""
    parts = {index: weight * integrand(node) for index, node, weight in _nodes()}
    if any(_size(parts[end]) > _size(parts[end * 7 // 8]) + _NEGLIGIBLE for end in (-32, 32)):
        raise Undefined("the integral seems to diverge")
    fine, coarse, coarser = (
        stride * sum((parts[index] for index in range(-32, 33, stride)), arb(0))
        for stride in (1, 2, 4)
    )
    # Two rules can agree by chance, so the gap to a third one counts too.
    mass = sum(map(_size, parts.values()), _NEGLIGIBLE)
    error = _size(fine - coarse) + _size(fine - coarser) ** 2 / mass
    if error > mass / 5 and max(map(_size, parts.values())) > mass / 3:
        raise Undefined("the integrand seems to have a pole")
    if error > mass / 50:
        raise Unknown("the integrand varies too fast")
    return _blurred(fine, 4 * (error + _size(parts[-32]) + _size(parts[32]) + mass / 10**12))


class Estimation(Evaluation):
    """`guessed` is set when an answer rests on more than ball arithmetic can certify.

    `tied` is set when it rests on taking a very small number for zero.
    """

    def __init__(self) -> None:
        super().__init__()
        self.guessed = self.tied = False
        self._running: dict[Any, list[Number]] = {}

    def apply(self, op: Operator, values: list[Any]) -> Any:
        estimate = getattr(self, f"_estimate_{op.name}", None) if type(op) is Operator else None
        if estimate is not None:
            self.guessed |= op.compute is None
            result = estimate(*values)
            if result is not None:
                return self._tidied(op, result)
        return self._tidied(op, super().apply(op, values))

    def _tidied(self, op: Operator, result: Any) -> Any:
        if type(result) is fmpq:
            return result if result.height_bits() <= _EXACT_BITS else arb(result)
        if type(result) is arb:
            if not result.is_finite():
                raise Unknown("a value has no finite estimate")
            if op.name in _CANCELLING and result.contains(0) and result.rad() < _NEGLIGIBLE:
                self.tied = True
                return fmpq(0)
        return result

    def compare(self, relation: Operator, left: Any, right: Any) -> bool:
        balls = type(left) is arb or type(right) is arb
        if not balls or isinstance(left, Grid) or not arb(left).overlaps(arb(right)):
            return super().compare(relation, left, right)
        blur = arb(left).rad() + arb(right).rad()
        if not blur < (_size(left) + _size(right) + 1) / 100:
            raise Unknown("the estimates are too rough to compare")
        self.tied |= relation not in (Eq, Le, Ge)
        return relation in (Eq, Le, Ge)

    def _estimate_pow(self, base: Number, exponent: Number) -> Number | None:
        if (
            type(exponent) is fmpq
            and exponent.q == 1
            and abs(exponent) > 64
            and not arb(base).contains(0)
        ):
            exact = type(base) is fmpq and (base.height_bits() - 1) * abs(exponent) <= _EXACT_BITS
            if exponent.height_bits() > _EXACT_BITS // 2:
                raise Unknown("the exponent is too large")
            return None if exact else arb(base) ** exponent.p
        return None

    def _estimate_factorial(self, count: Number) -> Number | None:
        large = type(count) is fmpq and count.q == 1 and count > 300
        return arb(count + 1).gamma() if large else None

    def _estimate_binomial(self, top: Number, bottom: Number) -> Number | None:
        if type(bottom) is not fmpq or bottom.q != 1 or not bottom > 40:
            return None
        if top > bottom + 40:
            return arb(top + 1).gamma() / arb(bottom + 1).gamma() / arb(top - bottom + 1).gamma()
        if bottom > 2000 and not (type(top) is fmpq and top.q == 1 and top >= 0):
            raise Unknown("the binomial coefficient is too large")
        return None

    def _estimate_floor(self, value: Number) -> Number | None:
        if type(value) is arb and value.rad() < _NEGLIGIBLE and value.contains_integer():
            self.tied = True
            return fmpq(value.unique_fmpz() or 0)
        return None

    def _estimate_ceil(self, value: Number) -> Number | None:
        return self._estimate_floor(value)

    def _estimate_tan(self, angle: Number) -> Number:
        below = self.apply(cos, [angle])
        if below == 0:
            raise Undefined("a pole of the tangent")
        result: Number = self.apply(sin, [angle]) / below
        return result

    def _estimate_sum(self, term_at: Function, low: Number, high: Number) -> Number | None:
        return self._accumulated(SUM, term_at, whole(low), whole(high))

    def _estimate_product(self, term_at: Function, low: Number, high: Number) -> Number | None:
        return self._accumulated(PRODUCT, term_at, whole(low), whole(high))

    def _accumulated(self, op: Operator, term_at: Function, low: int, high: int) -> Number | None:
        """Partial results are kept, so that trying one upper bound after another stays cheap."""
        if not isinstance(term_at, Closure):
            return None
        exact = all(type(value) is fmpq for _, value in term_at.captured)
        results: list[Number] = [fmpq(op is PRODUCT)]
        if exact:
            results = self._running.setdefault(
                (op, low, term_at.function, term_at.captured), results
            )
        if high - low - len(results) > self.steps_left // 2:
            raise Unknown("the range is too long")
        for index in range(low + len(results) - 1, high + 1):
            term = term_at(fmpq(index))
            total = results[-1] + term if op is SUM else results[-1] * term
            results.append(self._tidied(op, total))
        return results[max(high - low + 1, 0)]

    def _estimate_limit(self, function: Function) -> arb:
        if _is_stepwise(function):
            early, late, odd = (function(fmpq(n)) for n in (64, 128, 127))
            growing = _size(late - early) > 0.98 * _size(early - function(fmpq(32))) + 1e-9
            if growing or _size(late - odd) > (_size(late) + 1) / 10:
                raise Undefined("the sequence seems not to converge")
            fine, coarse = _extrapolated(function, 128), _extrapolated(function, 64)
            if _size(late - early) < _size(fine - coarse):
                return _blurred(late, late - early)
            return _blurred(fine, 20 * (fine - coarse))
        early, late, odd = (function(fmpq(n)) for n in (2**80, 2**128, 2**128 + 1))
        error = _size(late - early) + _size(late - odd)
        if error > (min(_size(late), _size(early)) + 1) / 5:
            raise Undefined("the function seems to have no limit")
        return _blurred(late, 4 * error)

    def _estimate_tends_to(self, function: Function, value: Number) -> bool:
        try:
            return self.compare(Eq, self._estimate_limit(function), value)
        except Undefined:
            return False

    def _estimate_tends_to_infinity(self, function: Function) -> bool:
        places = (32, 64, 127, 128) if _is_stepwise(function) else (2**16, 2**32, 2**64 - 1, 2**64)
        first, second, odd, last = (arb(function(fmpq(n))).mid() for n in places)
        return bool(min(odd, last) - second > 0.9 * (second - first) > 0)

    def _estimate_eventually(self, holds: Function) -> bool:
        return all(holds(fmpq(n)) for n in (127, 128))

    def _estimate_series(self, term_at: Function, low: Number) -> arb:
        terms: list[arb] = []
        sums = [arb(0)]
        for count in (48, 160):
            for index in range(whole(low) + len(terms), whole(low) + count):
                terms.append(arb(term_at(fmpq(index))).mid())
                sums.append(sums[-1] + terms[-1])
            late, early = (max(map(_size, terms[end - 4 : end])) for end in (count, count // 2))
            if late * 10**12 <= _size(sums[-1]):
                return _blurred(sums[-1], 1000 * late + _size(sums[-1]) / 10**100)
        alternating = terms[-1] * terms[-2] < 0
        if late > early * (0.98 if alternating else 0.49):
            raise Undefined("the series seems to diverge")
        if any(term == 0 for term in terms[-24:]):
            return _blurred(sums[-1], 20 * (sums[-1] - sums[80]) + late)
        fine, coarse = (_levin(terms, sums[1:], order) for order in (20, 14))
        return _blurred(fine, 1000 * _size(fine - coarse) + _size(fine) / 10**12)

    def _estimate_infinite_product(self, term_at: Function, low: Number) -> arb:
        return self._estimate_limit(lambda count: self.apply(PRODUCT, [term_at, low, low + count]))

    def _estimate_limit_at(self, function: Function, within: Function, point: Number) -> arb:
        values = []
        for side in (_STEP, -_STEP):
            if within(point + side):
                values += [function(point + side), function(point + side * _STEP)]
        if not values:
            raise Undefined("the function is not defined near the point")
        error = max(_size(value - values[-1]) for value in values)
        if error > (min(map(_size, values)) + 1) / 5:
            raise Undefined("the function seems to have no limit")
        return _blurred(values[-1], 4 * error + _STEP * _STEP)

    def _estimate_derivative(self, function: Function, point: Number) -> arb:
        before, here, after = (arb(function(point + k * _STEP)).mid() for k in (-1, 0, 1))
        left, right = (here - before) / _STEP, (after - here) / _STEP
        if _size(right - left) > (_size(right + left) + 1) / 100:
            raise Undefined("the function seems to have a corner")
        return _blurred((left + right) / 2, _size(right - left) + (_size(left) + 1) * _STEP)

    def _estimate_integral(self, function: Function, low: Number, high: Number) -> Number:
        width = high - low
        return fmpq(0) if width == 0 else width * _quadrature(lambda u: function(low + width * u))

    def _estimate_integral_from(self, function: Function, low: Number) -> arb:
        return _quadrature(lambda u: function(low + u / (1 - u)) / (1 - u) ** 2)

    def _estimate_integral_up_to(self, function: Function, high: Number) -> arb:
        return self._estimate_integral_from(lambda x: function(-x), -high)

    def _estimate_integral_over_line(self, function: Function) -> arb:
        halves = (self._estimate_integral_from, self._estimate_integral_up_to)
        return sum((half(function, fmpq(0)) for half in halves), arb(0))
