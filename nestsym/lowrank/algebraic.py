"""The eigenvalues of a rational matrix B, held exactly as roots of irreducible polynomials."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly, nmod_mat

from nestsym.lowrank import formulas
from nestsym.lowrank.balls import identity
from nestsym.lowrank.newton import roots_near
from nestsym.lowrank.scalars import expression

X = fmpq_poly([0, 1])
# One search at this precision serves both to order the roots and to give 30 digits.
_LEAST_BITS = 192
_PRIME = 2**61 - 1
FEW_EIGENVALUES = 12


class Family:
    """The roots of one monic irreducible polynomial, all real, in descending order."""

    def __init__(
        self,
        polynomial: fmpq_poly,
        multiplicity: int = 1,
        guesses: Callable[[], Sequence[float]] = list,
    ) -> None:
        self._guesses = guesses
        self.polynomial = polynomial / polynomial.leading_coefficient()
        self.degree = polynomial.degree()
        self.multiplicity = multiplicity
        self._precision = 0
        self._balls: list[arb] = []

    def roots(self) -> Sequence[Any]:
        """Balls at the working precision, or the one rational root itself."""
        if self.degree == 1:
            return [-self.polynomial[0]]
        if self._precision < ctx.prec:
            self._precision = max(ctx.prec, _LEAST_BITS)
            with ctx.workprec(self._precision):
                self._balls = self._isolated()
        return self._balls

    def _isolated(self) -> list[arb]:
        whole = self.polynomial.numer()
        if self.degree > 2 * FEW_EIGENVALUES and (found := roots_near(whole, self._guesses())):
            return found
        roots: Any = whole.complex_roots()
        return [root.real for root, _ in reversed(roots)]

    @cached_property
    def closed_forms(self) -> list[Any]:
        import sympy

        from nestsym.lowrank.radicals import square_root

        if self.degree == 1:
            return [expression(self.roots()[0])]
        if self.degree == 2:
            trace, determinant = -self.polynomial[1], self.polynomial[0]
            root = square_root(formulas.discriminant(trace, determinant))
            return list(formulas.quadratic_eigenvalues(expression(trace), root))
        coefficients = [int(c) for c in reversed(self.polynomial.numer().coeffs())]
        polynomial = sympy.PurePoly(coefficients, sympy.Symbol("x"))
        # The public constructor would factor the polynomial again for every root.
        return [sympy.CRootOf._new(polynomial, index) for index in reversed(range(self.degree))]


class Eigenvalue(NamedTuple):
    family: Family
    place: int

    def point(self) -> Any:
        return self.family.roots()[self.place]

    def ball(self) -> arb:
        return arb(self.point())

    def closed_form(self) -> Any:
        return self.family.closed_forms[self.place]


def positive_roots(coefficients: Sequence[Any]) -> int:
    """Descartes' rule of signs, which is exact when all roots are real."""
    signs = [coefficient > 0 for coefficient in coefficients if coefficient != 0]
    return sum(one != other for one, other in pairwise(signs))


def numerator(denominator: fmpq_poly, moments: Sequence[Any]) -> fmpq_poly:
    """N such that N/denominator = Σ moments[k]/x^(k+1); its residues weigh the eigenvalues."""
    return (denominator * fmpq_poly(list(moments)[::-1])).right_shift(len(moments))


def polynomial_at(polynomial: fmpq_poly, root: Any) -> Any:
    total = 0 * root
    for coefficient in reversed(polynomial.coeffs()):
        total = total * root + coefficient
    return total


class Spectrum:
    """Of a nonsingular B that is diagonalisable over the reals."""

    def __init__(self, reduced: fmpq_mat) -> None:
        self._reduced = reduced

    @cached_property
    def is_short(self) -> bool:
        """Whether there seem to be few distinct eigenvalues. This only chooses between methods."""
        if self._reduced.nrows() <= FEW_EIGENVALUES:
            return True
        residues = nmod_mat(self._reduced.numer_denom()[0], _PRIME)
        return bool(residues.minpoly().degree() <= FEW_EIGENVALUES)

    def _guesses(self) -> list[float]:
        size = self._reduced.nrows()
        floats = np.array([float(x) for x in arb_mat(self._reduced).entries()]).reshape(size, size)
        return np.linalg.eigvals(floats).real.tolist() if np.isfinite(floats).all() else []

    @cached_property
    def families(self) -> list[Family]:
        size = self._reduced.nrows()
        if size <= 5 * FEW_EIGENVALUES or not self.is_short:
            return [
                Family(q, times, self._guesses) for q, times in self._reduced.charpoly().factor()[1]
            ]
        # As in a complete graph: the traces of a few powers give the multiplicities.
        minimal = self._reduced.minpoly()
        powers = [identity(size, fmpq_mat), self._reduced]
        while len(powers) < minimal.degree():
            powers.append(powers[-1] * self._reduced)
        traces = [sum((power[i, i] for i in range(size)), fmpq()) for power in powers]
        weights = numerator(minimal, traces)
        return [
            Family(factor, int(((weights % factor) // (minimal.derivative() % factor))[0]))
            for factor, _ in minimal.factor()[1]
        ]

    @cached_property
    def minimal_polynomial(self) -> fmpq_poly:
        product = fmpq_poly([1])
        for family in self.families:
            product *= family.polynomial
        return product

    @cached_property
    def signature(self) -> int:
        return sum(f.multiplicity * positive_roots(f.polynomial.coeffs()) for f in self.families)

    @cached_property
    def descending(self) -> list[Eigenvalue]:
        found = [Eigenvalue(f, place) for f in self.families for place in range(f.degree)]
        precision = 64
        while True:
            with ctx.workprec(precision):
                found.sort(key=lambda eigenvalue: eigenvalue.ball().mid(), reverse=True)
                if all(one.ball() > other.ball() for one, other in pairwise(found)):
                    return found
            precision *= 2
