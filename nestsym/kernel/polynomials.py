"""Terms as quotients of exact polynomials in their atoms."""

from collections.abc import Iterable
from math import comb

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from nestsym.kernel.language.numbers import ADD, DIV, MUL, NEG, POW, SUB
from nestsym.kernel.terms import INT, NUMBER, KernelError, Term
from nestsym.rationals import as_fmpq

Quotient = tuple[fmpq_mpoly, fmpq_mpoly]

LARGEST_EXPANSION = 2_000_000
LARGEST_EXPONENT = 2_000


def operands(term: Term) -> tuple[Term, ...] | None:
    """What a field operation acts on; None for an atom, which is any other term."""
    if term.op in (ADD, SUB, MUL, DIV, NEG, NUMBER):
        return term.args
    if term.op is POW and term.args[1].op is NUMBER and term.args[1].sort is INT:
        return term.args[:1] if abs(term.args[1].value) <= LARGEST_EXPONENT else None
    return None


class RationalFunctions:
    """The field over the atoms of some canonical terms.

    `quotient(term)` is the value of the term wherever none of `divisors` is zero.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        pending, seen, atoms = list(terms), set(), []
        while pending:
            term = pending.pop()
            if term not in seen:
                seen.add(term)
                parts = operands(term)
                pending += parts or ()
                atoms += [term] if parts is None else []
        self.atoms = sorted(atoms, key=lambda atom: atom.key)
        self.ring = fmpq_mpoly_ctx.get(("x", max(len(atoms), 1)), "degrevlex")
        self.divisors: list[Term] = []
        one = self.ring.constant(1)
        self._known = {a: (x, one) for a, x in zip(self.atoms, self.ring.gens(), strict=False)}

    def quotient(self, term: Term) -> Quotient:
        if term not in self._known:
            above, below = self._combine(term)
            common = above.gcd(below)
            self._known[term] = above / common, below / common
        return self._known[term]

    def _combine(self, term: Term) -> Quotient:
        if term.op is NUMBER:
            value = as_fmpq(term.value)
            return self.ring.constant(value), self.ring.constant(1)
        a, b = self.quotient(term.args[0])
        if term.op is NEG:
            return -a, b
        if term.op is POW:
            exponent = int(term.args[1].value)
            if exponent < 0:
                a, b = self._reciprocal(term.args[0])
            return _power(a, abs(exponent)), _power(b, abs(exponent))
        c, d = self._reciprocal(term.args[1]) if term.op is DIV else self.quotient(term.args[1])
        if term.op in (MUL, DIV):
            return _times(a, c), _times(b, d)
        return _times(a, d) + _times(c if term.op is ADD else -c, b), _times(b, d)

    def _reciprocal(self, term: Term) -> Quotient:
        above, below = self.quotient(term)
        if above.is_zero():
            raise KernelError(f"the divisor {term!r} is zero")
        self.divisors.append(term)
        return below, above


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    if len(left) * len(right) > 10 * LARGEST_EXPANSION:
        raise KernelError("the expansion is too large")
    return left * right


def _power(base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    variables = sum(degree > 0 for degree in base.degrees())
    by_degree = comb(max(int(base.total_degree()), 0) * exponent + variables, variables)
    size = min(comb(len(base) + exponent, exponent), by_degree)
    bits = exponent * max((c.height_bits() for c in base.coeffs()), default=0)
    if size * (1 + bits // 64) > LARGEST_EXPANSION:
        raise KernelError("the expansion is too large")
    return base**exponent
