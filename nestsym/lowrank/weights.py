"""One cell of f(A) as Σ f(λ) w(λ) over the eigenvalues, zero included, with exact weights.

An eigenvalue of weight zero drops out exactly, so a small entry never has to emerge from the
cancellation of huge terms. For exp, the Lindemann-Weierstrass theorem says that what is left is
zero only if nothing is left, so raising the precision always ends.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from flint import arb, fmpq, fmpq_poly

from nestsym.errors import InputError
from nestsym.lowrank.algebraic import Eigenvalue, Family, Spectrum, X, numerator, polynomial_at
from nestsym.lowrank.balls import EXTRA_BITS_AT_ONCE, Uncertain, certain
from nestsym.lowrank.functions import EXP, Function
from nestsym.lowrank.scalars import expression

Moments = tuple[Any, ...]


def too_long() -> InputError:
    return InputError("the closed form is too long to be of use: ask for digits")


class Weights:
    """A cell is given by its moments: the same cell of A⁰, A¹, ..., as many as `length`."""

    def __init__(self, spectrum: Spectrum, f: Function) -> None:
        self._f = f
        self._families = [Family(X), *spectrum.families]
        self._denominator = X * spectrum.minimal_polynomial
        self._slope = self._denominator.derivative()
        self._sums: dict[Family, list[Any]] = {}
        self.length = self._denominator.degree() * (1 if f.parity is None else 2)

    def _parts(self, moments: Moments) -> Iterator[tuple[Family, fmpq_poly]]:
        """At each root λ of the family, the weight is the polynomial over the slope."""
        parity = self._f.parity
        # An odd function sees only walks of odd length, and a bipartite graph may have none.
        if parity is not None and not any(moments[parity::2]):
            return
        top = numerator(self._denominator, moments)
        for family in self._families:
            if remainder := top % family.polynomial:
                yield family, remainder

    def terms(self, moments: Moments) -> Iterator[tuple[Eigenvalue, Any]]:
        """Each eigenvalue that counts, with its weight: exact if it is rational, else a ball."""
        for family, top in self._parts(moments):
            for place, root in enumerate(family.roots()):
                weight = polynomial_at(top, root) / polynomial_at(self._slope, root)
                yield Eigenvalue(family, place), weight

    def certified(self, moments: Moments, digits: int) -> arb:
        def total() -> Sequence[arb]:
            return [sum((self._f.enclose(x.point()) * w for x, w in self.terms(moments)), arb(0))]

        if self._f is EXP:
            return certain(total, digits)[0]
        try:
            return certain(total, digits, EXTRA_BITS_AT_ONCE)[0]
        except Uncertain:
            from nestsym.lowrank.constants import certified

            return certified(self.closed_form(moments), digits)

    def closed_form(self, moments: Moments) -> Any:
        import sympy

        terms, shared = [], []
        for family, top in self._parts(moments):
            if family.degree > 2:
                sums = zip(top.coeffs(), self._power_sums(family), strict=False)
                shared += [_times(c, power_sum) for c, power_sum in sums if c]
                continue
            inverse = self._slope.xgcd(family.polynomial)[1]
            weight = top * inverse % family.polynomial
            for root in family.closed_forms:
                terms.append((expression(weight[0]) + expression(weight[1]) * root) * self._f(root))
        total = sympy.Add(*terms)
        return sympy.Add(*[total] * (total != 0), *shared, evaluate=False) if shared else total

    def _power_sums(self, family: Family) -> list[Any]:
        """Σ λᵏ f(λ)/slope(λ), shared by all cells. Evaluating them would make SymPy seek roots."""
        import sympy

        if family not in self._sums:
            slope = (self._slope % family.polynomial).coeffs()
            columns = []
            with sympy.evaluate(False):
                for root in family.closed_forms:
                    powers = [sympy.S.One, root, *(root**k for k in range(2, family.degree))]
                    terms = (_times(c, x) for c, x in zip(slope, powers, strict=False) if c)
                    share = self._f(root) / sympy.Add(*terms)
                    columns.append([share, *(power * share for power in powers[1:])])
                self._sums[family] = [sympy.Add(*row) for row in zip(*columns, strict=True)]
        return self._sums[family]


def _times(number: fmpq, formula: Any) -> Any:
    if number == 1 or formula == 1:
        return formula if number == 1 else expression(number)
    import sympy

    return sympy.Mul(expression(number), formula, evaluate=False)
