"""The rules of the normal form for exponentials, logarithms, roots and powers."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, collected, linear_parts
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.language.numbers import POW, exp, log, sqrt
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term, as_term
from nestsym.provers.analysis import laws
from nestsym.provers.analysis.algebra import Ratio, power, ratio_of
from nestsym.provers.analysis.branches import square_forms
from nestsym.provers.analysis.context import Context
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.discrete import even_powers_of_minus_one
from nestsym.provers.elementary.exponentials import prime_powers
from nestsym.provers.steps import (
    Prove,
    by_algebra,
    chained,
    flipped,
    instance,
    reflexive,
    replacing,
    right,
    then,
    tidied,
    use,
    with_arguments,
    within,
)

_LARGEST_MULTIPLE = 64


class PowerRules:
    """Each rule gives an equation for an atom whose arguments are normal, or None if it is too.

    `again` carries an equation on by normalising the atoms of its right side.
    """

    def __init__(
        self, context: Context, need: Prove, again: Callable[[Theorem | None], Theorem | None]
    ) -> None:
        self.context, self.need, self._again = context, need, again

    def exponential(self, node: Term) -> Theorem:
        """exp of a sum as a product, with a power b^e for each exp(e log b)."""
        (exponent,) = node.args
        monomials = ratio_of(exponent).monomials()
        if not monomials:
            return use("exp_zero", by_algebra(exponent, 0, self.need), x=exponent)
        pieces = [factor * unit.term() for factor, unit in monomials]
        total, equation = pieces[0], self._exponential_piece(*monomials[0])
        for piece, monomial in zip(pieces[1:], monomials[1:], strict=True):
            law = instance("exp_sum", x=total, y=piece)
            equation = within(law, equation, self._exponential_piece(*monomial))
            total += piece
        return laws.regrouped(node, total, equation, self.need)

    def _exponential_piece(self, factor: Fraction, unit: Ratio) -> Theorem:
        if abs(factor.numerator) > _LARGEST_MULTIPLE:
            return reflexive(exp(factor * unit.term()))
        part = Fraction(1, factor.denominator)
        equation = instance("exp_multiple", x=part * unit.term(), y=factor.numerator)
        logs = [atom for atom in unit.atoms if atom.op is log and unit.degree(atom) == 1]
        if not logs or not (positive := self.context.holds(logs[0].args[0] > 0)):
            return equation
        base, exponent = logs[0].args[0], collected((unit / logs[0] * part).term())
        if exponent is ONE:
            return within(equation, use("exp_log", positive, x=base))
        if exponent is as_term(laws.HALF):
            return within(equation, flipped(laws.as_exponential(sqrt(base), positive)))
        atom, as_power = (
            exp(part * unit.term()),
            flipped(laws.as_exponential(base**exponent, positive)),
        )
        return within(equation, laws.regrouped(atom, exponent * logs[0], as_power, self.need))

    def _signed_factors(self, term: Term) -> tuple[int, list[tuple[Term, int]]]:
        """A sign, and primes and irreducible polynomials, made positive where that shows."""
        content, polynomials = ratio_of(term).factors()
        sign, factors = (content > 0) - (content < 0), prime_powers(abs(content) or Fraction(1))
        for polynomial, count in polynomials:
            factor = polynomial.term()
            if not self.context.holds(factor >= 0) and self.context.holds(factor <= 0):
                factor, sign = (-polynomial).term(), sign * (-1) ** (count % 2)
            factors.append((factor, count))
        return sign, factors

    def logarithm(self, node: Term) -> Theorem | None:
        (argument,) = node.args
        sign, factors = self._signed_factors(argument)
        positive = [
            (known, k) for factor, k in factors if (known := self.context.holds(factor > 0))
        ]
        if sign != 1 or len(positive) < len(factors):
            return None
        whole, logarithm = laws.positive_product(positive)
        equation = laws.regrouped(node, whole.formula.args[0], logarithm, self.need)
        return then(equation, lambda term: replacing(term, self._logarithm_of_atom))

    def _logarithm_of_atom(self, node: Term) -> Theorem | None:
        inner = node.args[0] if node.op is log else node
        if inner.op is exp:
            return self._again(instance("log_exp", x=inner.args[0]))
        if inner.op in (POW, sqrt) and (step := self._as_exponential(inner)):
            undone = instance("log_exp", x=right(step).args[0])
            return self._again(chained(with_arguments(node, lambda _: step), undone))
        return None

    def _as_exponential(self, node: Term) -> Theorem | None:
        positive = self.context.holds(node.args[0] > 0)
        return positive and laws.as_exponential(node, positive)

    def root(self, node: Term) -> Theorem | None:
        return self._again(self._root_of_square(node) or self._as_exponential(node))

    def _root_of_square(self, node: Term) -> Theorem | None:
        (square,) = node.args
        for factor, root in square_forms(square):
            with suppress(ProofFailed):
                equation = self.context.prove(Eq(square, factor * root**2))
                return use(
                    laws.root_of_square(), equation, self.context.prove, x=square, y=root, z=factor
                )
        return None

    def power(self, node: Term) -> Theorem | None:
        base, exponent = node.args
        if base is ONE:
            return instance(laws.power_of_one(), y=exponent)
        if base is as_term(0):
            with suppress(ProofFailed):
                return use("power_of_zero", self.need, x=base, y=exponent)
            return None
        if step := self._as_exponential(node):
            return self._again(step)
        return self._distributed(base, exponent) if exponent.sort is INT else None

    def _distributed(self, base: Term, exponent: Term) -> Theorem | None:
        """An integer power of a product, as a product of powers."""
        sign, factors = self._signed_factors(base)
        factors += [(as_term(-1), 1)] * (sign < 0)
        if [count for _, count in factors] == [1]:
            return None

        def raised(factor: Term, count: int) -> Theorem:
            if count == 1:
                return reflexive(factor**exponent)
            merged = self._easily("integer_power_power", x=factor, m=count, n=exponent)
            apart = self._easily("integer_power_power", x=factor, m=exponent, n=count)
            return chained(merged, flipped(apart))

        with suppress(ProofFailed):
            total, equation = power(*factors[0]), raised(*factors[0])
            for factor in factors[1:]:
                law = self._easily("integer_power_product", x=total, y=power(*factor), n=exponent)
                total, equation = total * power(*factor), within(law, equation, raised(*factor))
            return self._again(laws.regrouped(base**exponent, total, equation, self.need))
        return None

    def _easily(self, law: str, **values: Term | int) -> Theorem:
        theorem = instance(law, **values)
        condition = self.context.holds(theorem.formula.args[0])
        if condition is None:
            raise ProofFailed(f"{law} does not apply")
        return rules.modus_ponens(theorem, condition)

    def integer_exponent(self, node: Term) -> Theorem | None:
        """A power of a base of unknown sign, taken apart along the sum in its exponent."""
        if node.op is not POW or node.args[1].sort is not INT:
            return None
        base, exponent = node.args
        parts = {part: int(count) for part, count in linear_parts(exponent).items()}
        equation = reflexive(node)
        if base is as_term(-1):
            even = sum((count // 2 * part for part, count in parts.items()), as_term(0))
            parts = {part: 1 for part, count in parts.items() if count % 2}
            odd = sum(parts, as_term(0))
            equation = instance(even_powers_of_minus_one(), m=even, n=odd)
        with suppress(ProofFailed):
            return chained(equation, self._exponent_apart(base, list(parts.items())))
        return None

    def _exponent_apart(self, base: Term, parts: list[tuple[Term, int]]) -> Theorem:
        if not parts:
            return tidied(base**0)
        (part, count), *others = parts
        if others:
            rest = sum((k * other for other, k in others), as_term(0))
            law = self._easily("integer_power_sum", x=base, m=count * part, n=rest)
            return within(law, *(self._exponent_apart(base, some) for some in (parts[:1], others)))
        if part is ONE or count == 1 or abs(count) > _LARGEST_MULTIPLE:
            return tidied(base ** (count * part))
        return flipped(self._easily("integer_power_power", x=base, m=part, n=count))
