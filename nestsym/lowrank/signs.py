"""Which signs expressions in a model's parameters can take, by z3.

A sign is ruled out only when z3 proves it impossible. What z3 cannot decide stays possible, which
can make an answer longer but never wrong.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import eq, ge, gt, le, lt, ne
from random import Random
from typing import Any

import sympy

from nestsym.digits import exact_text
from nestsym.errors import InputError
from nestsym.lowrank.constants import ball, certified, sign

SIGNS = (1, 0, -1)
_EFFORT = 300_000
_MOST_MILLISECONDS = 2_000
# After so many questions that z3 could not answer, it is asked no more about that model.
_MOST_FAILURES = 3
_MOST_POWER = 24
_POINTS_TRIED = 500
_NUMERATORS, _DENOMINATORS = (-1009, -5, -2, -1, 1, 2, 3, 5, 12, 1009), (1, 4, 7, 2003)
_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


def _has_sign(value: Any, wanted: int) -> Any:
    return value > 0 if wanted > 0 else value < 0 if wanted < 0 else value == 0


@lru_cache(maxsize=256)
def _with_real_symbols(node: Any) -> Any:
    return node.xreplace({x: sympy.Dummy(real=True) for x in node.free_symbols if not x.is_real})


class Signs:
    """Every symbol is real, and each expression in `assumed` is positive."""

    def __init__(self, assumed: Sequence[Any] = ()) -> None:
        self._assumed = assumed
        self._known: dict[Any, frozenset[int]] = {}
        self._failures = 0

    def of(self, expression: Any) -> frozenset[int]:
        if not expression.free_symbols:
            return frozenset([sign(expression)])
        if expression not in self._known:
            self._known[expression] = frozenset(cell[0] for cell in self.cells([expression]))
        return self._known[expression]

    def is_zero(self, expression: Any) -> bool:
        """At all values of the parameters."""
        if not expression.free_symbols:
            return sign(expression) == 0
        return bool(sympy.cancel(expression) == 0 or self.of(expression) == {0})

    def is_identically_zero(self, expression: Any) -> bool:
        """Slower than `is_zero`, but it also knows the identities of functions such as cosh."""
        return self.is_zero(sympy.expand(expression)) or sympy.simplify(expression) == 0

    def is_nonzero_somewhere(self, expression: Any) -> bool:
        """True only if that is shown: by z3, or at a point that meets the assumptions."""
        if 0 not in self.of(expression):
            return True
        symbols = sorted(sympy.Tuple(expression, *self._assumed).free_symbols, key=str)
        values = [sympy.Rational(p, q) for p in _NUMERATORS for q in _DENOMINATORS]
        pools = [[v for v in values if sympy.check_assumptions(v, x)] for x in symbols]
        random = Random(0)
        for _ in range(_POINTS_TRIED if all(pools) else 0):
            point = {x: ball(random.choice(pool)) for x, pool in zip(symbols, pools, strict=True)}
            if all(ball(x, point) > 0 for x in self._assumed) and abs(ball(expression, point)) > 0:
                return True
        return False

    def is_nonnegative(self, expression: Any) -> bool:
        return -1 not in self.of(expression)

    def can_vanish(self, zeros: Sequence[Any], others: Sequence[Any]) -> bool:
        """Whether all of `zeros` can be zero where none of the `others` is."""
        encoding = _Encoding(self._assumed)
        claims = [encoding.term(x) == 0 for x in zeros] + [encoding.term(x) != 0 for x in others]
        return self._may_hold(encoding, claims)

    def allows(self, condition: Any) -> bool:
        """Whether SymPy relations, joined by And and Or, can hold."""
        encoding = _Encoding(self._assumed)
        return self._may_hold(encoding, [encoding.claim(condition)])

    def matching(self, wanted: Sequence[Any], values: Sequence[Any]) -> list[int]:
        """The places in `values` of the same eigenvalues, which parameters may leave unordered."""
        left, places = dict(enumerate(values)), []
        for x in wanted:
            place = next((k for k, y in left.items() if self.is_zero(sympy.expand(x - y))), None)
            if place is None:
                raise InputError("the eigenvectors have no closed form: give the parameters values")
            del left[place]
            places.append(place)
        return places

    def _may_hold(self, encoding: "_Encoding", claims: Sequence[Any]) -> bool:
        answer = encoding.can_hold(claims) if self._failures < _MOST_FAILURES else None
        self._failures += answer is None
        return answer is not False

    def cells(
        self, expressions: Sequence[Any], defined: Sequence[Any] = ()
    ) -> Iterator[tuple[int, ...]]:
        """The signs that they can take together, wherever those in `defined` have a value."""
        encoding = _Encoding(self._assumed)
        terms = [encoding.term(expression) for expression in expressions]
        for expression in defined:
            encoding.term(expression)

        def extend(cell: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            if cell and not self._may_hold(encoding, list(map(_has_sign, terms, cell))):
                return
            if len(cell) == len(terms):
                yield cell
                return
            for wanted in SIGNS:
                yield from extend((*cell, wanted))

        return extend(())


class _Encoding:
    """Polynomials in z3. Anything else is a new unknown, with a few true facts about it."""

    def __init__(self, positive: Sequence[Any]) -> None:
        import z3

        self._z3 = z3
        self._facts: list[Any] = []
        self._terms: dict[Any, Any] = {}
        for quantity in positive:
            self._facts.append(self.term(quantity) > 0)

    @cached_property
    def _tactic(self) -> Any:
        return self._z3.Tactic("qfnra-nlsat")

    def can_hold(self, claims: Sequence[Any]) -> bool | None:
        solver = self._tactic.solver()
        solver.set(rlimit=_EFFORT, timeout=_MOST_MILLISECONDS)
        solver.add(*self._facts, *claims)
        answer = solver.check()
        return None if answer == self._z3.unknown else bool(answer == self._z3.sat)

    def claim(self, condition: Any) -> Any:
        if condition.is_Relational:
            return _COMPARISONS[condition.rel_op](self.term(condition.lhs - condition.rhs), 0)
        join = self._z3.And if isinstance(condition, sympy.And) else self._z3.Or
        return join(*map(self.claim, condition.args))

    def term(self, node: Any) -> Any:
        if node not in self._terms:
            self._terms[node] = self._encode(node)
        return self._terms[node]

    def _encode(self, node: Any) -> Any:
        z3 = self._z3
        if node.is_Rational:
            return z3.RealVal(exact_text(node))
        if node.is_Add or node.is_Mul:
            return (z3.Sum if node.is_Add else z3.Product)([self.term(x) for x in node.args])
        if node.is_Pow and node.exp.is_Rational and max(abs(node.exp.p), node.exp.q) <= _MOST_POWER:
            return self._power(node)
        unknown = z3.FreshReal()
        if isinstance(node, sympy.Abs):
            self._facts += [unknown >= 0, unknown * unknown == self.term(node.args[0] ** 2)]
        elif not node.free_symbols:
            near = Fraction(certified(node, 30).str(30, radius=False))
            margin = abs(near) / 10**28
            self._facts += [
                unknown >= z3.RealVal(near - margin),
                unknown <= z3.RealVal(near + margin),
            ]
        real = _with_real_symbols(node)
        for impossible, known in zip(
            SIGNS, (real.is_nonpositive, real.is_nonzero, real.is_nonnegative), strict=True
        ):
            if known:
                self._facts.append(z3.Not(_has_sign(unknown, impossible)))
        return unknown

    def _power(self, node: Any) -> Any:
        z3, top, bottom = self._z3, int(node.exp.p), int(node.exp.q)
        if top == -1:
            inverse = z3.FreshReal()
            self._facts.append(inverse * self.term(node.base ** (-node.exp)) == 1)
            return inverse
        if top == 1 and bottom > 1:
            root = z3.FreshReal()
            self._facts += [root >= 0, z3.Product([root] * bottom) == self.term(node.base)]
            return root
        unit = sympy.Pow(node.base, node.exp / abs(top), evaluate=False)
        return z3.Product([self.term(node.base if unit.exp == 1 else unit)] * abs(top))
