"""Rational functions of atoms, to calculate with. Nothing here proves anything."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul

from flint import fmpq, fmpq_mpoly

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical, collected
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.polynomials import RationalFunctions
from nestsym.kernel.terms import NUMBER, Term, TermLike, as_term
from nestsym.provers.equations import polynomial_term
from nestsym.provers.steps import right
from nestsym.rationals import as_fraction

Exponents = tuple[int, ...]


def product(factors: Iterable[Term]) -> Term:
    parts = list(factors)
    return reduce(mul, parts) if parts else as_term(1)


def guessed_rewrite(term: Term, values: Mapping[Term, TermLike]) -> Term:
    """A term with some of its parts replaced, whether or not they equal what replaces them."""
    return right(rules.rewrite(term, *(rules.assume(Eq(*pair)) for pair in values.items())))


def literal(term: Term) -> Fraction | None:
    """The number that a term is, if it is one once its like parts are collected."""
    value = collected(canonical(term))
    return Fraction(value.value) if value.op is NUMBER else None


def power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else base**exponent


class Field:
    """The rational functions in the atoms of some terms."""

    def __init__(self, *terms: Term) -> None:
        self._functions = RationalFunctions(map(canonical, terms))
        self.atoms, self.ring = self._functions.atoms, self._functions.ring

    def __call__(self, value: TermLike | fmpq_mpoly) -> Ratio:
        if isinstance(value, fmpq_mpoly):
            return Ratio(self, value, self.ring.constant(1))
        return Ratio.reduced(self, *self._functions.quotient(canonical(as_term(value))))

    def place(self, atom: Term) -> int:
        return self.atoms.index(canonical(atom))


@lru_cache(maxsize=1 << 12)
def ratio_of(term: Term, *others: Term) -> Ratio:
    """In a field that also has the atoms of `others`."""
    return Field(term, *others)(term)


@dataclass(frozen=True, eq=False)
class Ratio:
    """A quotient of polynomials in lowest terms."""

    field: Field
    above: fmpq_mpoly
    below: fmpq_mpoly

    @staticmethod
    def reduced(field: Field, above: fmpq_mpoly, below: fmpq_mpoly) -> Ratio:
        common = above.gcd(below)
        common *= (below / common).leading_coefficient()
        return Ratio(field, above / common, below / common)

    def _like(self, other: Ratio | TermLike) -> Ratio:
        return other if isinstance(other, Ratio) else self.field(other)

    def __add__(self, other: Ratio | TermLike) -> Ratio:
        other = self._like(other)
        above = self.above * other.below + other.above * self.below
        return Ratio.reduced(self.field, above, self.below * other.below)

    def __neg__(self) -> Ratio:
        return Ratio(self.field, -self.above, self.below)

    def __sub__(self, other: Ratio | TermLike) -> Ratio:
        return self + -self._like(other)

    def __mul__(self, other: Ratio | TermLike) -> Ratio:
        other = self._like(other)
        return Ratio.reduced(self.field, self.above * other.above, self.below * other.below)

    def __truediv__(self, other: Ratio | TermLike) -> Ratio:
        return self * self._like(other) ** -1

    def __pow__(self, exponent: int) -> Ratio:
        above, below = (self.above, self.below) if exponent >= 0 else (self.below, self.above)
        return Ratio.reduced(self.field, above ** abs(exponent), below ** abs(exponent))

    def __bool__(self) -> bool:
        return not self.above.is_zero()

    @property
    def numerator(self) -> Ratio:
        return self.field(self.above)

    @property
    def denominator(self) -> Ratio:
        return self.field(self.below)

    @property
    def number(self) -> Fraction | None:
        """The value, if it is a rational number."""
        if not (self.above.is_constant() and self.below.is_constant()):
            return None
        return as_fraction(self.above.leading_coefficient()) if self else Fraction(0)

    @property
    def atoms(self) -> list[Term]:
        degrees = zip(self.field.atoms, self.above.degrees(), self.below.degrees(), strict=False)
        return [atom for atom, above, below in degrees if above > 0 or below > 0]

    def mentions(self, variable: Term) -> bool:
        return any(variable in atom.free for atom in self.atoms)

    def functions_of(self, variable: Term) -> list[Term]:
        """The atoms that keep this from being a rational function of the variable."""
        return [atom for atom in self.atoms if variable in atom.free and atom is not variable]

    def degree(self, atom: Term) -> int:
        place = self.field.place(atom)
        return int(self.above.degrees()[place] - self.below.degrees()[place])

    def is_polynomial_in(self, atom: Term) -> bool:
        return canonical(atom) not in self.denominator.atoms

    def by_powers(self, atoms: Sequence[Term]) -> dict[Exponents, Ratio]:
        """The coefficient of each monomial in `atoms`, of which only the numerator is a sum."""
        places = [self.field.place(atom) for atom in atoms]
        groups: dict[Exponents, dict[Exponents, fmpq]] = {}
        for powers, coefficient in self.above.terms():
            others = tuple(0 if place in places else k for place, k in enumerate(powers))
            groups.setdefault(tuple(int(powers[p]) for p in places), {})[others] = coefficient
        return {
            powers: Ratio.reduced(self.field, self.field.ring.from_dict(group), self.below)
            for powers, group in groups.items()
        }

    def coefficient(self, atom: Term, degree: int) -> Ratio:
        return self.by_powers([atom]).get((degree,)) or self.field(0)

    def monomials(self) -> list[tuple[Fraction, Ratio]]:
        """The numerator's terms over the denominator, each as a number times the rest."""
        ring = self.field.ring
        return [
            (as_fraction(c), Ratio.reduced(self.field, ring.from_dict({powers: 1}), self.below))
            for powers, c in self.above.terms()
        ]

    def factors(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        """A number and irreducible polynomials; those of the denominator have negative powers."""
        (top, above), (bottom, below) = self.above.factor(), self.below.factor()
        powers = [(f, int(k)) for f, k in above] + [(f, -int(k)) for f, k in below]
        return as_fraction(top / bottom), [(self.field(f), k) for f, k in powers]

    def shifted(self, variable: Term, step: int) -> Ratio:
        """With `variable + step` for the variable, where it stands outside other atoms."""
        values = list(self.field.ring.gens())
        values[self.field.place(variable)] += step
        return Ratio.reduced(self.field, self.above.compose(*values), self.below.compose(*values))

    def derivative(self, variable: Term) -> Ratio:
        place = self.field.place(variable)
        above, below = self.above, self.below
        top = above.derivative(place) * below - above * below.derivative(place)
        return Ratio.reduced(self.field, top, below**2)

    def root(self, variable: Term) -> Ratio | None:
        """Where this is zero, if it is linear in the variable."""
        rate = self.derivative(variable)
        if not rate or rate.mentions(variable) or (self - rate * variable).mentions(variable):
            return None
        return -self / rate + variable

    def factored(self) -> Term:
        content, factors = self.factors()
        above = product(power(factor.term(), count) for factor, count in factors if count > 0)
        below = product(power(factor.term(), -count) for factor, count in factors if count < 0)
        return content * above / below

    def term(self) -> Term:
        """The numerator multiplied out, over the denominator's factors."""
        content, factors = self.below.factor()
        above, *bases = (
            polynomial_term(part, self.field.atoms)
            for part in (self.above / content, *(base for base, _ in factors))
        )
        below = [power(base, int(k)) for base, (_, k) in zip(bases, factors, strict=True)]
        return above / product(below) if below else above


def similar_parts(term: Term, x: Term) -> list[tuple[Ratio, Term]] | None:
    """A term as a sum of rational functions of x times monomials in the other atoms that vary."""
    ratio = ratio_of(term, x)
    atoms = ratio.functions_of(x)
    divisor, *others = ratio.denominator.by_powers(atoms).items()
    if others:
        return None
    parts = []
    for powers, coefficient in ratio.numerator.by_powers(atoms).items():
        net = zip(atoms, powers, divisor[0], strict=True)
        monomial = product(power(atom, up - down) for atom, up, down in net if up != down)
        parts.append((coefficient / divisor[1], monomial))
    return parts


def combination_of(parts: Sequence[Ratio], target: Ratio, x: Term) -> list[Ratio] | None:
    """Weights free of x that make the parts add up to the target, later ones zero if possible."""
    common = common_denominator([*parts, target])
    columns = [(part * common).by_powers([x]) for part in (*parts, target)]
    degrees = sorted({powers for column in columns for powers in column}, reverse=True)
    zero = target.field(0)
    return linear_solution(
        [[column.get(powers) or zero for column in columns] for powers in degrees]
    )


def common_denominator(parts: Sequence[Ratio]) -> Ratio:
    common = parts[0].field(1)
    for part in parts:
        common *= (part * common).denominator
    return common


def linear_solution(rows: list[list[Ratio]]) -> list[Ratio] | None:
    """A solution of linear equations whose last column is the right side."""
    pivots: dict[int, list[Ratio]] = {}
    width = len(rows[0]) - 1
    for column in range(width):
        place = next((place for place, row in enumerate(rows) if row[column]), None)
        if place is not None:
            chosen = rows.pop(place)
            pivot = [entry / chosen[column] for entry in chosen]
            for row in (*rows, *pivots.values()):
                if factor := row[column]:
                    row[:] = [entry - factor * own for entry, own in zip(row, pivot, strict=True)]
            pivots[column] = pivot
    if any(row[-1] for row in rows):
        return None
    zero = next(iter([*rows, *pivots.values()]))[0].field(0)
    return [pivots[column][-1] if column in pivots else zero for column in range(width)]
