"""A term seen as a quotient of polynomials in its atoms. Nothing here is a proof."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from math import gcd, lcm, prod
from operator import mul

from flint import fmpq_mpoly

from nestsym.kernel.canonical import ONE, canonical
from nestsym.kernel.polynomials import RationalFunctions
from nestsym.kernel.terms import KernelError, Term, as_term
from nestsym.provers.equations import balanced_sum
from nestsym.rationals import as_fraction

Powers = tuple[tuple[Term, int], ...]

_MOST_MONOMIALS = 3_000
_HIGHEST_FACTORED_DEGREE = 200


def product_of(powers: Iterable[tuple[Term, int]]) -> Term:
    """The product of powers, with the negative ones in a denominator."""
    above: list[Term] = []
    below: list[Term] = []
    for base, exponent in powers:
        if exponent:
            side = above if exponent > 0 else below
            side.append(base if abs(exponent) == 1 else base ** abs(exponent))
    top = reduce(mul, above) if above else ONE
    return top / reduce(mul, below) if below else top


def scaled(factor: Fraction, term: Term) -> Term:
    return as_term(factor) if term is ONE or not factor else term if factor == 1 else factor * term


def combined(summands: dict[Term, Fraction]) -> Term:
    return balanced_sum([scaled(factor, term) for term, factor in summands.items() if factor])


def common_unit(numbers: Iterable[Fraction]) -> Fraction:
    """The greatest number of which all these are integer multiples."""
    given = list(numbers)
    return Fraction(gcd(*(x.numerator for x in given)), lcm(*(x.denominator for x in given)))


def _coefficients(polynomial: fmpq_mpoly) -> list[Fraction]:
    return list(map(as_fraction, polynomial.coeffs()))


def _primitive(polynomial: fmpq_mpoly) -> tuple[Fraction, fmpq_mpoly]:
    """A number, times a polynomial with coprime integer coefficients that starts with a plus."""
    coefficients = _coefficients(polynomial)
    if not coefficients:
        return Fraction(0), polynomial + 1
    content = common_unit(coefficients) * (1 if coefficients[0] > 0 else -1)
    return content, polynomial * content.denominator / content.numerator


def _irreducible(primitive: fmpq_mpoly) -> list[tuple[fmpq_mpoly, int]]:
    if primitive.total_degree() > _HIGHEST_FACTORED_DEGREE and len(primitive) > 1:
        monomial = primitive.term_content()
        return [*_irreducible(monomial), (primitive / monomial, 1)]
    return [(_primitive(factor)[1], int(power)) for factor, power in primitive.factor()[1]]


class Quotient:
    """`content * above / below`, where the polynomials are primitive and coprime."""

    def __init__(self, term: Term) -> None:
        term = canonical(term)
        self._field = RationalFunctions([term])
        above, below = self._field.quotient(term)
        if len(above) + len(below) > _MOST_MONOMIALS:
            raise KernelError("the expansion is too large")
        (top, self.above), (bottom, self.below) = _primitive(above), _primitive(below)
        self.content = top / bottom
        degrees = zip(self._field.atoms, self.above.degrees(), self.below.degrees(), strict=False)
        self.degrees = {atom: int(up) for atom, up, down in degrees if up or down}
        self.atoms = tuple(self.degrees)

    def _monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Powers, Fraction]]:
        for powers, factor in zip(polynomial.monoms(), _coefficients(polynomial), strict=True):
            pairs = zip(self._field.atoms, powers, strict=False)
            yield tuple((atom, int(k)) for atom, k in pairs if k), factor

    def _term(self, polynomial: fmpq_mpoly) -> Term:
        return combined({product_of(powers): c for powers, c in self._monomials(polynomial)})

    @cached_property
    def _divisors(self) -> list[tuple[fmpq_mpoly, int]]:
        return _irreducible(self.below)

    @cached_property
    def divisors(self) -> Powers:
        """The irreducible factors of the denominator, with negative exponents."""
        return self._sorted((self._term(factor), -k) for factor, k in self._divisors)

    @cached_property
    def factors(self) -> Powers:
        """The irreducible factors, which `content` multiplies."""
        return self._sorted((self._term(f), k) for f, k in _irreducible(self.above)) + self.divisors

    @staticmethod
    def _sorted(powers: Iterable[tuple[Term, int]]) -> Powers:
        return tuple(sorted(powers, key=lambda power: power[0].key))

    @cached_property
    def numerator(self) -> Term:
        return self._term(self.above)

    @cached_property
    def tidy(self) -> Term:
        """One term for all that are equal as rational functions."""
        return scaled(self.content, product_of([(self.numerator, 1), *self.divisors]))

    @cached_property
    def factored(self) -> Term:
        return scaled(self.content, product_of(self.factors))

    def grouped(self, atoms: Sequence[Term]) -> dict[Powers, Term]:
        """The numerator, content included, as the coefficients of the monomials in `atoms`."""
        groups: dict[Powers, dict[Term, Fraction]] = defaultdict(dict)
        for powers, factor in self._monomials(self.above):
            rest = product_of(power for power in powers if power[0] not in atoms)
            groups[tuple(p for p in powers if p[0] in atoms)][rest] = factor * self.content
        return {monomial: combined(group) for monomial, group in groups.items()}

    def coefficients(self, atom: Term) -> dict[int, Term]:
        """The numerator, content included, by powers of one atom."""
        return {powers[0][1] if powers else 0: c for powers, c in self.grouped([atom]).items()}

    def root_in(self, atom: Term) -> Term | None:
        """The value of an atom at which the numerator is zero, if that is linear in it."""
        if self.degrees.get(atom) != 1:
            return None
        parts = self.coefficients(atom)
        return quotient(-parts.get(0, as_term(0)) / parts[1]).tidy

    @cached_property
    def summands(self) -> dict[Term, Fraction]:
        """The term as a combination of monomials, each over as small a denominator as is easy."""
        found: dict[Term, Fraction] = defaultdict(Fraction)
        pending = [(self.above, [factor for factor, k in self._divisors for _ in range(k)])]
        while pending:
            above, divisors = pending.pop()
            for place, divisor in enumerate(divisors):
                whole, above = divmod(above, divisor)
                if not whole.is_zero():
                    pending.append((whole, divisors[:place] + divisors[place + 1 :]))
            below = self._term(prod(divisors, start=self.below**0))
            for powers, factor in self._monomials(above):
                found[quotient(product_of(powers) / below).tidy] += factor * self.content
        return {term: factor for term, factor in found.items() if factor}


quotient = lru_cache(maxsize=1 << 12)(Quotient)


def solved_for(x: Term, term: Term) -> Term | None:
    """The x at which `term` is zero, if its numerator is linear in x."""
    try:
        parts = quotient(term)
    except KernelError:
        return None
    if any(x in atom.free and atom is not x for atom in parts.atoms):
        return None
    return parts.root_in(x)
