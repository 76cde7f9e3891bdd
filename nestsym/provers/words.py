"""Matrix equations as rules on words, and a record of how a combination of words reduces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias, TypeVar

from nestsym.kernel.canonical import ONE, canonical, linear_parts
from nestsym.kernel.polynomials import RationalFunctions
from nestsym.kernel.terms import KernelError, Term
from nestsym.kernel.words import Word, combination
from nestsym.rationals import as_fraction

Coefficient: TypeAlias = Fraction | Term
Combination: TypeAlias = dict[Word, Coefficient]
# Two words around the difference of an equation's sides, which may be transposed.
Use: TypeAlias = tuple[Word, Term, bool, Word]
Key = TypeVar("Key")

_MOST_STEPS = 400


def _simplest(number: Coefficient) -> Coefficient:
    """A fraction, if the number is a constant rational function."""
    if isinstance(number, Fraction):
        return number
    parts = linear_parts(number)
    if parts.keys() <= {ONE}:
        return parts.get(ONE, Fraction(0))
    term = canonical(number)
    above, below = RationalFunctions([term]).quotient(term)
    if above.is_zero():
        return Fraction(0)
    if above.is_constant() and below.is_constant():
        return as_fraction(above.leading_coefficient() / below.leading_coefficient())
    return number


def _times(first: Coefficient, second: Coefficient) -> Coefficient:
    return second if first == 1 else first if second == 1 else first * second


def _add(total: dict[Key, Coefficient], key: Key, amount: Coefficient) -> None:
    total[key] = _simplest(total[key] + amount) if key in total else amount
    if total[key] == 0:
        del total[key]


@lru_cache(maxsize=1 << 12)
def _expanded(term: Term) -> tuple[tuple[Word, Coefficient], ...]:
    found = ((word, _simplest(c)) for word, c in combination(canonical(term), []).items())
    return tuple((word, c) for word, c in found if c != 0)


@dataclass
class Reduction:
    """A matrix is the combination of the words `left` and of the `uses` of equations."""

    left: Combination
    uses: dict[Use, Coefficient]


class Rules:
    """Equations, and their transposes, read from left to right where that is possible.

    Those that replace one letter go first. Each is reduced by the ones before it.
    """

    def __init__(self, equations: Iterable[Term]) -> None:
        # Each word with what it reduces to in one step.
        self._rules: dict[Word, Reduction] = {}
        self._lengths: set[int] = set()
        for equation in sorted(equations, key=_longest_on_left):
            for transposed in (False, True):
                self._learn(equation, transposed)

    def reduce(self, matrix: Term) -> Reduction:
        state = Reduction(dict(_expanded(matrix)), {})
        for _ in range(_MOST_STEPS):
            place = next((found for word in state.left for found in self._places(word)), None)
            if place is None:
                return state
            before, middle, after = place
            rule, factor = self._rules[middle], state.left.pop(before + middle + after)
            for word, c in rule.left.items():
                _add(state.left, before + word + after, _times(factor, c))
            for (first, equation, transposed, last), c in rule.uses.items():
                use = (before + first, equation, transposed, last + after)
                _add(state.uses, use, _times(factor, c))
        raise KernelError("the rewriting does not end")

    def _places(self, word: Word) -> Iterator[tuple[Word, Word, Word]]:
        for length in sorted(self._lengths):
            for start in range(len(word) - length + 1):
                if word[start : start + length] in self._rules:
                    yield word[:start], word[start : start + length], word[start + length :]

    def _learn(self, equation: Term, transposed: bool) -> None:
        left, right = (side.T if transposed else side for side in equation.args)
        gap = self.reduce(left - right)
        candidates = [
            word
            for word, c in gap.left.items()
            if isinstance(c, Fraction) and word and not _inside_another(word, gap.left)
        ]
        if not candidates:
            return
        on_left = self.reduce(left).left
        leading = max(candidates, key=lambda word: (word in on_left, len(word)))
        scale = -1 / gap.left.pop(leading)
        _add(gap.uses, ((), equation, transposed, ()), Fraction(-1))
        self._rules[leading] = Reduction(
            {word: _times(scale, c) for word, c in gap.left.items()},
            {use: _times(scale, c) for use, c in gap.uses.items()},
        )
        self._lengths.add(len(leading))


def _longest_on_left(equation: Term) -> int:
    return max((len(word) for word, _ in _expanded(equation.args[0])), default=0)


def _inside_another(word: Word, words: Iterable[Word]) -> bool:
    return any(
        other[start : start + len(word)] == word
        for other in words
        if len(other) > len(word)
        for start in range(len(other))
    )
