"""Statements evaluated on numbers that an independent mpmath computation supplies.

This is evidence, never proof: equal means equal to the digits asked for, limits are estimated,
and a quantifier without bounds is tried on a few values.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import mpmath
from flint import arb, ctx, fmpq

from nestsym.claims.extrapolation import DECIDE_BY, agreement, estimate_limit
from nestsym.kernel.definitions import Definition
from nestsym.kernel.evaluation import Evaluation, Scope
from nestsym.kernel.language.limits import EVENTUALLY, LIMIT, SERIES, TENDS_TO, TENDS_TO_INFINITY
from nestsym.kernel.language.logic import EXISTS, Eq, Ge, Le, Ne
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.terms import MATRIX, Operator, Term, as_term
from nestsym.kernel.values import Grid, Unknown
from nestsym.rationals import as_fmpq

# An extrapolated limit that agrees to fewer digits than this is a disagreement.
_LEAST_SLOW_DIGITS = 3
_SAMPLED_RANGE = 5


def from_mpmath(value: Any) -> Any:
    """A number or a matrix from independent code, as the evaluator holds it."""
    if isinstance(value, mpmath.matrix):
        return Grid.tabulate(value.rows, value.cols, lambda i, j: from_mpmath(value[i, j]))
    if isinstance(value, list):
        return Grid.tabulate(len(value), len(value[0]), lambda i, j: from_mpmath(value[i][j]))
    if isinstance(value, mpmath.mpf):
        sign, mantissa, exponent, _ = value._mpf_
        # A ball, not a rational: it is marked as rounded.
        return arb(((-1) ** sign * int(mantissa), int(exponent))) * arb(1, (1, -ctx.prec))
    if isinstance(value, bool | arb | Grid):
        return value
    return as_fmpq(as_term(value).value)


def to_mpmath(value: Any) -> Any:
    if isinstance(value, Grid):
        rows = [[to_mpmath(value.at(i, j)) for j in range(value.cols)] for i in range(value.rows)]
        return mpmath.matrix(rows)
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else mpmath.mpf(int(value.p)) / int(value.q)
    if isinstance(value, arb):
        return mpmath.mpf(tuple(map(int, value.mid().man_exp())))
    return lambda *args: to_mpmath(value(*map(from_mpmath, args)))


def call_mpmath(code: Callable[..., Any], *values: Any) -> Any:
    return from_mpmath(code(*map(to_mpmath, values)))


class NumericalEvaluation(Evaluation):
    """`stand_ins` maps definitions and other operators to the code that computes them apart.

    A definition's stand-in takes its visible arguments; it replaces the definition only where the
    hidden ones are the definition's own. A matrix that is said to exist is taken from `witnesses`.
    """

    def __init__(
        self, stand_ins: Mapping[Operator, Callable[..., Any]], witnesses: Scope, digits: int
    ) -> None:
        super().__init__(steps=50_000_000)
        self.stand_ins, self.witnesses, self.digits = stand_ins, witnesses, digits
        self.estimated = False
        # The least agreement so far, under True for comparisons with an extrapolated limit.
        self.least_digits: dict[bool, float] = {}
        self._slow = False

    def value(self, term: Term, scope: Scope) -> Any:
        op = term.op
        if op is EXISTS and (bound := term.args[0].args[0]).sort is MATRIX:
            if bound not in self.witnesses:
                raise Unknown(f"the experiment gives no {bound.name}")
            return self.value(term.args[0].args[1], {**scope, bound: self.witnesses[bound]})
        if op not in self.stand_ins:
            return super().value(term, scope)
        args = term.args
        if isinstance(op, Definition):
            args = args[: len(op.variables)]
            if op(*args) is not term:
                return super().value(term, scope)
        return call_mpmath(self.stand_ins[op], *(self.value(arg, scope) for arg in args))

    def apply(self, op: Operator, values: list[Any]) -> Any:
        if op is LIMIT:
            return self._limit(values[0])
        if op is TENDS_TO:
            # One step on, so that a sequence is not compared with its own estimate.
            return self.compare(Eq, self._limit(lambda n: values[0](n + 1)), values[1])
        if op is TENDS_TO_INFINITY:
            reciprocal = self._limit(lambda n: 1 / values[0](n))
            return self.compare(Eq, reciprocal, fmpq(0)) and bool(values[0](fmpq(DECIDE_BY)) > 0)
        if op is SERIES:
            return self._limit(lambda last: self.apply(SUM, [*values, last]))
        if op is EVENTUALLY:
            return any(values[0](fmpq(n)) and values[0](fmpq(n + 1)) for n in (64, 256, 1024))
        return super().apply(op, values)

    def _limit(self, function: Callable[[fmpq], Any]) -> arb:
        estimate = estimate_limit(lambda n: arb(function(fmpq(n))), self.digits)
        self.estimated = True
        self._slow |= estimate.slow
        return estimate.value

    def compare(self, relation: Operator, left: Any, right: Any) -> bool:
        if isinstance(left, fmpq) and isinstance(right, fmpq):
            return super().compare(relation, left, right)
        self.least_digits.setdefault(self._slow, self.digits)
        holds = self._related(relation, left, right)
        self._slow = False
        return holds

    def _related(self, relation: Operator, left: Any, right: Any) -> bool:
        if relation is Ne:
            return not self._related(Eq, left, right)
        if isinstance(left, Grid):
            if left.shape != right.shape:
                return False
            size = max((abs(arb(x)).mid() for x in left.entries + right.entries), default=arb(0))
            pairs = zip(left.entries, right.entries, strict=True)
            return all(self._equal(x, y, size) for x, y in pairs)
        if relation is Eq:
            return self._equal(left, right, arb(0))
        if self._slow:
            doubt = max(arb(left).rad(), arb(right).rad())
            self.least_digits[True] = min(self.least_digits[True], agreement(doubt, arb(0), arb(1)))
        if arb(left).overlaps(arb(right)) or agreement(arb(left), arb(right)) > self.digits + 10:
            return relation in (Le, Ge)
        return super().compare(relation, arb(left).mid(), arb(right).mid())

    def _equal(self, left: Any, right: Any, size: arb) -> bool:
        if isinstance(left, fmpq) and isinstance(right, fmpq):
            return bool(left == right)
        # Nothing shares a leading digit with zero, so zero is compared by decimal places.
        left, right = arb(left), arb(right)
        floor = max(size, arb(1)) if left.contains(0) or right.contains(0) else size
        shared = agreement(left, right, floor)
        if shared < (_LEAST_SLOW_DIGITS if self._slow else self.digits):
            return False
        self.least_digits[self._slow] = min(self.least_digits[self._slow], shared)
        return True

    def quantified_range(self, formula: Term, scope: Scope) -> Iterable[int]:
        lows, highs = self.bounds(formula, scope)
        if formula.op is EXISTS and not (lows and highs):
            raise Unknown("a witness cannot be searched for without bounds")
        low = max(lows) if lows else min([0, *highs]) - 1
        return range(low, (min(highs) if highs else low + _SAMPLED_RANGE) + 1)
