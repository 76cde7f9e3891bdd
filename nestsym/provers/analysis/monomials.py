"""Products of powers of scales, and the leading term that one of them makes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term
from nestsym.provers.analysis.algebra import power, product
from nestsym.provers.analysis.signs import Sign
from nestsym.provers.steps import right

# Scales with their exponents, in a fixed order.
Monomial = tuple[tuple[Term, int], ...]


def over(above: Monomial, below: Monomial) -> Monomial:
    powers = Counter(dict(above))
    powers.subtract(dict(below))
    return tuple(sorted(((s, k) for s, k in powers.items() if k), key=lambda item: item[0].key))


def spelled(monomial: Monomial) -> Term:
    return product(power(scale, k) if k > 0 else power(1 / scale, -k) for scale, k in monomial)


@dataclass(frozen=True)
class Lead:
    """`equation` makes a term its scale times a cofactor, which `tends` to a value of this sign."""

    scale: Monomial
    equation: Theorem
    tends: Theorem
    sign: Sign

    @property
    def cofactor(self) -> Term:
        return right(self.equation).args[1]
