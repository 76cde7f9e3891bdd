"""Values at a point, with limits, series, derivatives and integrals estimated numerically.

The radius of an estimate is a guess at its error, so these values only ever suggest a point.
"""

from contextlib import suppress
from typing import Any

from flint import arb, fmpq

from nestsym.kernel.definitions import Definition
from nestsym.kernel.evaluation import Closure, Evaluation
from nestsym.kernel.language.logic import Eq, Ge, Le
from nestsym.kernel.language.numbers import ADD, SUB, cos, log, sin, tan
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.terms import Operator, subterms
from nestsym.kernel.values import Number, Undefined, Unknown, whole
from nestsym.provers.witnesses.acceleration import (
    NEGLIGIBLE,
    Function,
    blurred,
    extrapolated,
    long_sum,
    quadrature,
    series,
    size,
)

BITS = 512
_EXACT_BITS = 4096
_LONG_SUM = 2_000
_STEP = fmpq(1, 2**40)
_CANCELLING = frozenset({ADD, SUB, sin, cos, tan, log})


def _is_recurrence(op: Operator) -> bool:
    return isinstance(op, Definition) and op.first is not None


def _is_stepwise(function: Function) -> bool:
    """Whether the cost of a value grows with the argument, as for a sum or a recurrence."""
    return not isinstance(function, Closure) or any(
        term.free and (term.op in (SUM, PRODUCT) or _is_recurrence(term.op))
        for term in subterms(function.function)
    )


class Estimation(Evaluation):
    """`guessed` is set when an answer rests on more than ball arithmetic can certify.

    `tied` is set when it rests on taking a very small number for zero. With `shortcuts`, a
    long sum is estimated instead of added up.

    The method `_estimate_<name>` stands in for the operator of that name, unless it returns None.
    """

    def __init__(self) -> None:
        super().__init__()
        self.guessed = self.tied = False
        self.shortcuts = True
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
            if op in _CANCELLING and result.contains(0) and result.rad() < NEGLIGIBLE:
                self.tied = True
                return fmpq(0)
        return result

    def compare(self, relation: Operator, left: Any, right: Any) -> bool:
        balls = type(left) is arb or type(right) is arb
        if not balls or not arb(left).overlaps(arb(right)):
            return super().compare(relation, left, right)
        blur = arb(left).rad() + arb(right).rad()
        if not blur < (size(left) + size(right) + 1) / 100:
            raise Unknown("the estimates are too rough to compare")
        self.tied |= relation not in (Eq, Le, Ge)
        return relation in (Eq, Le, Ge)

    def _estimate_pow(self, base: Number, exponent: Number) -> Number | None:
        if type(exponent) is not fmpq or exponent.q != 1:
            return None
        if abs(exponent) <= 64 or arb(base).contains(0):
            return None
        if exponent.height_bits() > _EXACT_BITS // 2:
            raise Unknown("the exponent is too large")
        exact = type(base) is fmpq and (base.height_bits() - 1) * abs(exponent) <= _EXACT_BITS
        return None if exact else arb(base) ** exponent.p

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
        if type(value) is arb and value.rad() < NEGLIGIBLE and value.contains_integer():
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
        if self.shortcuts and whole(high) - whole(low) > _LONG_SUM:
            with suppress(Unknown):
                total = long_sum(term_at, whole(low), whole(high))
                self.guessed = True
                return total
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
            growing = size(late - early) > 0.98 * size(early - function(fmpq(32))) + 1e-9
            if growing or size(late - odd) > (size(late) + 1) / 10:
                raise Undefined("the sequence seems not to converge")
            fine, coarse = extrapolated(function, 128), extrapolated(function, 64)
            if size(late - early) < size(fine - coarse):
                return blurred(late, late - early)
            return blurred(fine, 20 * (fine - coarse))
        early, late, odd = (function(fmpq(n)) for n in (2**80, 2**128, 2**128 + 1))
        error = size(late - early) + size(late - odd)
        if error > (min(size(late), size(early)) + 1) / 5:
            raise Undefined("the function seems to have no limit")
        return blurred(late, 4 * error)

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
        return series(term_at, whole(low))

    def _estimate_infinite_product(self, term_at: Function, low: Number) -> arb:
        return self._estimate_limit(lambda count: self.apply(PRODUCT, [term_at, low, low + count]))

    def _estimate_limit_at(self, function: Function, within: Function, point: Number) -> arb:
        values = []
        for side in (_STEP, -_STEP):
            if within(point + side):
                values += [function(point + side), function(point + side * _STEP)]
        if not values:
            raise Undefined("the function is not defined near the point")
        error = max(size(value - values[-1]) for value in values)
        if error > (min(map(size, values)) + 1) / 5:
            raise Undefined("the function seems to have no limit")
        return blurred(values[-1], 4 * error + _STEP * _STEP)

    def _estimate_derivative(self, function: Function, point: Number) -> arb:
        values = [arb(function(point + k * _STEP)) for k in (-1, 0, 1)]
        before, here, after = (value.mid() for value in values)
        left, right = (here - before) / _STEP, (after - here) / _STEP
        if size(right - left) > (size(right + left) + 1) / 100:
            raise Undefined("the function seems to have a corner")
        # An estimated function errs smoothly, so its slope errs about as much as its value.
        error = size(right - left) + (size(left) + 1) * _STEP + 10 * values[1].rad()
        return blurred((left + right) / 2, error)

    def _estimate_integral(self, function: Function, low: Number, high: Number) -> Number:
        width = high - low
        return fmpq(0) if width == 0 else width * quadrature(lambda u: function(low + width * u))

    def _estimate_integral_from(self, function: Function, low: Number) -> arb:
        return quadrature(lambda u: function(low + u / (1 - u)) / (1 - u) ** 2)

    def _estimate_integral_up_to(self, function: Function, high: Number) -> arb:
        return self._estimate_integral_from(lambda x: function(-x), -high)

    def _estimate_integral_over_line(self, function: Function) -> arb:
        halves = (self._estimate_integral_from, self._estimate_integral_up_to)
        return sum((half(function, fmpq(0)) for half in halves), arb(0))
