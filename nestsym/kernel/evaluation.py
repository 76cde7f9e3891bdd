"""The value of a term at a point or on a box, in exact rationals or in Arb balls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import fmpq

from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import (
    AND,
    EXISTS,
    FORALL,
    OR,
    RELATIONS,
    Eq,
    Ge,
    Gt,
    If,
    Iff,
    Implies,
    Le,
    Lt,
    Ne,
    Not,
    conjuncts,
)
from nestsym.kernel.terms import APPLY, INT, LAMBDA, NUMBER, SYMBOL, KernelError, Operator, Term
from nestsym.kernel.values import Grid, Number, Unknown, settled, sign, whole
from nestsym.rationals import as_fmpq

Scope = Mapping[Term, Any]
_DEEPEST_RECURSION = 20


@dataclass(frozen=True)
class Closure:
    """A lambda, with the values of its free symbols."""

    evaluation: Evaluation
    function: Term
    captured: tuple[tuple[Term, Any], ...]

    def __call__(self, *values: Any) -> Any:
        *variables, body = self.function.args
        scope = dict(self.captured) | dict(zip(variables, values, strict=True))
        return self.evaluation.value(body, scope)


def _memo_key(value: Any) -> Any:
    if isinstance(value, Closure):
        return value.function, *(_memo_key(item) for _, item in value.captured)
    return value if isinstance(value, fmpq) else (id(value),)


class Evaluation:
    """Evaluates at the current Arb precision. What it cannot be sure of raises `Unknown`."""

    def __init__(self, steps: int = 2_000_000) -> None:
        self.steps_left = steps
        self._memo: dict[tuple[Any, ...], tuple[Any, list[Any]]] = {}

    def value(self, term: Term, scope: Scope) -> Any:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise KernelError("the computation is too long")
        op, args = term.op, term.args
        if op is NUMBER:
            return as_fmpq(term.value)
        if op is SYMBOL:
            if term not in scope:
                raise Unknown(f"{term!r} has no value")
            return scope[term]
        if op is LAMBDA:
            captured = tuple((free, self.value(free, scope)) for free in term.free)
            body = args[-1]
            if body.op is APPLY and body.args[1:] == args[:-1]:
                return captured[0][1]
            return Closure(self, term, captured)
        if op in (AND, OR):
            return _connect((partial(self.value, arg, scope) for arg in args), decisive=op is OR)
        if op is Implies:
            return self.value(OR(Not(args[0]), args[1]), scope)
        if op is If:
            return self.value(args[1] if self.value(args[0], scope) else args[2], scope)
        if op in (FORALL, EXISTS):
            function = self.value(args[0], scope)
            cases = (partial(function, fmpq(k)) for k in self.quantified_range(term, scope))
            return _connect(cases, decisive=op is EXISTS)
        return self.apply(op, [self.value(arg, scope) for arg in args])

    def apply(self, op: Operator, values: list[Any]) -> Any:
        if op is APPLY:
            return values[0](*values[1:])
        if op is Not:
            return not values[0]
        if op is Iff:
            return values[0] == values[1]
        if op in RELATIONS:
            return self.compare(op, *values)
        if isinstance(op, Definition):
            return self._unfold(op, values)
        if op.compute is None:
            raise Unknown(f"{op.name} cannot be computed")
        return settled(op.compute(*values))

    def compare(self, relation: Operator, left: Any, right: Any) -> bool:
        if relation is Ne:
            return not self.compare(Eq, left, right)
        if isinstance(left, Grid):
            pairs = zip(left.entries, right.entries, strict=False)
            equal = (partial(self.compare, Eq, *pair) for pair in pairs)
            return left.shape == right.shape and _connect(equal, decisive=False)
        gap: Number = left - right if relation in (Gt, Ge) else right - left
        if relation is Eq:
            return sign(gap) == 0
        if relation in (Le, Ge):
            return bool(gap >= 0) or sign(gap) >= 0
        return not gap <= 0 and sign(gap) > 0

    def quantified_range(self, formula: Term, scope: Scope) -> Iterable[int]:
        """The integers outside of which the quantified formula's own guard is false."""
        lows, highs = self.bounds(formula, scope)
        if not lows or not highs:
            raise Unknown("a quantifier has no finite range")
        return range(max(lows), min(highs) + 1)

    def bounds(self, formula: Term, scope: Scope) -> tuple[list[int], list[int]]:
        variable, body = formula.args[0].args
        if variable.sort is not INT or (formula.op is FORALL and body.op is not Implies):
            return [], []
        lows, highs = [], []
        for guard in conjuncts(body.args[0] if formula.op is FORALL else body):
            if guard.op in (Lt, Le, Gt, Ge):
                small, large = guard.args if guard.op in (Lt, Le) else reversed(guard.args)
                bound = small if large is variable else large
                if variable in (small, large) and variable not in bound.free:
                    value = self.value(bound, scope)
                    if isinstance(value, fmpq) and large is variable:
                        lows.append(int(value.floor()))
                    elif isinstance(value, fmpq):
                        highs.append(int(value.ceil()))
        return lows, highs

    def _unfold(self, definition: Definition, values: list[Any]) -> Any:
        key = (definition, *map(_memo_key, values))
        if key not in self._memo:
            if (
                definition.first is not None
                and whole(values[0]) > definition.first + _DEEPEST_RECURSION
            ):
                # Filling the memo from below keeps Python's stack shallow.
                previous = (definition, values[0] - 1, *key[2:])
                if previous not in self._memo:
                    for index in range(definition.first, whole(values[0])):
                        self._unfold(definition, [fmpq(index), *values[1:]])
            scope = dict(zip(definition.variables + definition.parameters, values, strict=True))
            # Holding on to the arguments keeps their ids from being used again.
            self._memo[key] = self.value(definition.body, scope), values
        return self._memo[key][0]


def _connect(cases: Iterable[Callable[[], bool]], decisive: bool) -> bool:
    """`and` or `or`, where one decisive case settles it even if others are unknown."""
    doubt = None
    for case in cases:
        try:
            if case() == decisive:
                return decisive
        except Unknown as unknown:
            doubt = unknown
    if doubt is not None:
        raise doubt
    return not decisive
