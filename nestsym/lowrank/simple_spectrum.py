"""Digits of a model with irrational entries and distinct eigenvalues, with no algebra at all.

SymPy takes minutes to factor a characteristic polynomial in a few dozen constants such as cos 3.
Balls show that its roots are distinct and nonzero, and then nothing needs a factor.
"""

from typing import Any

from flint import arb, arb_mat

from nestsym.lowrank.balls import certain
from nestsym.lowrank.constants import ball_matrix, simple_real_roots
from nestsym.lowrank.enclosure import interpolated_core
from nestsym.lowrank.functions import Function

# Roots that this much precision cannot part are most likely equal.
_BITS_TO_PART = 2**9


class SimpleSpectrum:
    """J is a Gram matrix, so the eigenvalues of JΔ are real."""

    def __init__(self, gram: Any, metric: Any) -> None:
        """Raises `InputError` unless they are shown to be distinct and nonzero."""
        self.J, self.Delta = gram, metric
        self.signature = sum(value > 0 for value in certain(self.balls, 1, _BITS_TO_PART))

    def balls(self) -> list[arb]:
        """The eigenvalues, descending, at the working precision."""
        return simple_real_roots(lambda: self._reduced().charpoly().coeffs())

    def eigenvalues(self, digits: int) -> list[arb]:
        return certain(self.balls, digits)

    def core(self, f: Function, at_zero: arb) -> arb_mat:
        points = [(root, f.enclose(root)) for root in self.balls()]
        return interpolated_core(ball_matrix(self.Delta), self._reduced(), points, at_zero)

    def _reduced(self) -> Any:
        return ball_matrix(self.J) * ball_matrix(self.Delta)
