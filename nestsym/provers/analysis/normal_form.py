"""A form of terms in which the laws of powers and the recurrences become rational identities."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from flint import fmpz

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, collected, linear_parts
from nestsym.kernel.language.logic import Eq, If, Implies
from nestsym.kernel.language.numbers import (
    ABS,
    MAX,
    MIN,
    POW,
    atan,
    binomial,
    ceil,
    cos,
    exp,
    factorial,
    floor,
    log,
    pi,
    sin,
    sqrt,
    tan,
)
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, NUMBER, SYMBOL, KernelError, Operator, Term, as_term
from nestsym.provers.analysis import laws, shifts
from nestsym.provers.analysis.algebra import Ratio, power, ratio_of
from nestsym.provers.analysis.branches import branches, square_forms
from nestsym.provers.analysis.context import Context, Split
from nestsym.provers.analysis.estimates import bounds
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum
from nestsym.provers.steps import (
    Prove,
    by_algebra,
    by_logic,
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

_ROUNDS = 6
_LARGEST_MULTIPLE = 64


def normal(term: Term, context: Context) -> Theorem:
    """An equation from a term to its normal form, a single quotient."""
    return context.once(Normaliser, lambda: Normaliser(context, context.demand)).normal(term)


def guessed_normal(term: Term, context: Context) -> Term:
    """The normal form where nothing is singular, for proposals that are checked later."""
    guesser = context.once(guessed_normal, lambda: Normaliser(context, rules.assume))
    return right(guesser.normal(term))


class Normaliser:
    """`need` proves the conditions without which there is no going on."""

    def __init__(self, context: Context, need: Prove) -> None:
        self.context, self.need = context, need
        self._normal: dict[Term, Theorem] = {}
        self._atoms: dict[Term, Theorem] = {}
        self._rules: dict[Operator, Callable[[Term], Theorem | None]] = {
            exp: lambda node: self._exponential(node.args[0]),
            log: self._logarithm,
            sqrt: self._root,
            POW: self._power,
            **dict.fromkeys((sin, cos, tan, atan), self._angle),
            **dict.fromkeys((floor, ceil), self._rounded),
            **dict.fromkeys((ABS, MAX, MIN, If), self._chosen),
            **dict.fromkeys((factorial, binomial, SUM, PRODUCT), self._written_out),
        }

    def normal(self, term: Term) -> Theorem:
        if term not in self._normal:
            self._normal[term] = self._normalised(term) if term.args else reflexive(term)
        return self._normal[term]

    def _normalised(self, term: Term) -> Theorem:
        equation = self._folded(term)
        for _ in range(_ROUNDS):
            step = shifts.aligned(right(equation), self.context, self.need)
            if step is None:
                break
            equation = then(chained(equation, step), self._folded)
        split = then(equation, tidied, lambda term: replacing(term, self._integer_exponent))
        return then(split, self._quotient, self._without_squared_roots)

    def _quotient(self, term: Term) -> Theorem:
        tidy = ratio_of(term).term()
        return reflexive(term) if tidy is term else by_algebra(term, tidy, self.need)

    def _without_squared_roots(self, term: Term) -> Theorem:
        ratio = ratio_of(term)
        sides = (ratio.numerator, ratio.denominator)
        for root in (atom for atom in ratio.atoms if atom.op is sqrt):
            if max(side.degree(root) for side in sides) > 1 and (
                real := self.context.holds(root.args[0] >= 0)
            ):
                above, below = (
                    balanced_sum(
                        [
                            c.term() * (root**2) ** (k // 2) * root ** (k % 2)
                            for (k,), c in side.by_powers([root]).items()
                        ]
                    )
                    for side in sides
                )
                square = rules.conclude(
                    Eq(root**2, root.args[0]), use("square_root", real, x=root.args[0])
                )
                equation = within(by_algebra(term, above / below, self.need), square)
                return then(equation, self._quotient, self._without_squared_roots)
        return reflexive(term)

    def _folded(self, term: Term) -> Theorem:
        return then(tidied(term), lambda tidy: replacing(tidy, self._atom), tidied)

    def _atom(self, node: Term) -> Theorem | None:
        if not node.args:
            return None
        if node not in self._atoms:
            equation = then(with_arguments(node, self._argument), tidied)
            inner = right(equation)
            if operands(inner) is not None:
                equation = then(equation, self._folded)
            elif step := self._exact(inner) or self._rules.get(inner.op, lambda _: None)(inner):
                equation = chained(equation, step)
            self._atoms[node] = equation
        return self._atoms[node]

    def _argument(self, term: Term) -> Theorem | None:
        if term.op in (SYMBOL, NUMBER):
            return None
        equation = self.normal(term)
        return None if term.sort is INT and right(equation).sort is not INT else equation

    def _exact(self, node: Term) -> Theorem | None:
        found = None if node.free or node.op is LAMBDA else bounds(node, bits=256)
        if found is not None and found[0] == found[1]:
            with suppress(KernelError):
                return rules.compute(Eq(node, found[0]))
        return None

    def _again(self, equation: Theorem | None) -> Theorem | None:
        return equation and then(equation, self._folded)

    def _written_out(self, node: Term) -> Theorem | None:
        return self._again(shifts.written_out(node, self.context))

    def _exponential(self, exponent: Term) -> Theorem:
        """exp of a sum as a product, with a power b^e for each exp(e log b)."""
        monomials = ratio_of(exponent).monomials()
        if not monomials:
            return use("exp_zero", self._quotient(exponent), x=exponent)
        pieces = [factor * unit.term() for factor, unit in monomials]
        total, equation = pieces[0], self._exponential_piece(*monomials[0])
        for piece, monomial in zip(pieces[1:], monomials[1:], strict=True):
            law = instance("exp_sum", x=total, y=piece)
            total, equation = (
                total + piece,
                within(law, equation, self._exponential_piece(*monomial)),
            )
        regrouped = by_algebra(exponent, total, self.need)
        return chained(with_arguments(exp(exponent), lambda _: regrouped), equation)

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
            return within(equation, flipped(use(laws.root_as_exponential(), positive, x=base)))
        regrouped = by_algebra(part * unit.term(), exponent * logs[0], self.need)
        atom = with_arguments(exp(part * unit.term()), lambda _: regrouped)
        as_power = flipped(use("real_power", positive, x=base, y=exponent))
        return within(equation, chained(atom, as_power))

    def _signed_factors(self, term: Term) -> tuple[int, list[tuple[Term, int]]]:
        """A sign, and primes and irreducible polynomials, made positive where that shows."""
        content, polynomials = ratio_of(term).factors()
        sign, factors = (content > 0) - (content < 0), _primes(abs(content))
        for polynomial, count in polynomials:
            factor = polynomial.term()
            if not self.context.holds(factor >= 0) and self.context.holds(factor <= 0):
                factor, sign = (-polynomial).term(), sign * (-1) ** (count % 2)
            factors.append((factor, count))
        return sign, factors

    def _logarithm(self, node: Term) -> Theorem | None:
        (argument,) = node.args
        sign, factors = self._signed_factors(argument)
        positive = [
            (known, k) for factor, k in factors if (known := self.context.holds(factor > 0))
        ]
        if sign != 1 or len(positive) < len(factors):
            return None
        whole, logarithm = laws.positive_product(positive)
        regrouped = by_algebra(argument, whole.formula.args[0], self.need)
        equation = chained(with_arguments(node, lambda _: regrouped), logarithm)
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
        law = laws.root_as_exponential() if node.op is sqrt else "real_power"
        return positive and use(law, positive, x=node.args[0], y=node.args[-1])

    def _root(self, node: Term) -> Theorem | None:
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

    def _power(self, node: Term) -> Theorem | None:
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
            regrouped = by_algebra(base, total, self.need)
            start = with_arguments(base**exponent, lambda part: regrouped if part is base else None)
            return self._again(chained(start, equation))
        return None

    def _easily(self, law: str, **values: Term | int) -> Theorem:
        theorem = instance(law, **values)
        assert theorem.formula.op is Implies
        condition = self.context.holds(theorem.formula.args[0])
        if condition is None:
            raise ProofFailed(f"{law} does not apply")
        return rules.modus_ponens(theorem, condition)

    def _integer_exponent(self, node: Term) -> Theorem | None:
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
            equation = instance(laws.even_powers_of_minus_one(), m=even, n=odd)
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

    def _angle(self, node: Term) -> Theorem | None:
        if node.op in (sin, cos) and (turns := ratio_of(node.args[0] / pi).term()).sort is INT:
            regrouped = by_algebra(node.args[0], turns * pi, self.need)
            value = Eq(node.op(turns * pi), 0 if node.op is sin else (-1) ** turns)
            known = rules.conclude(value, instance("half_turns", n=turns))
            return self._again(chained(with_arguments(node, lambda _: regrouped), known))
        units = (pi / 12,) if node.op is atan else (as_term(laws.HALF), sqrt(2) / 2, sqrt(3) / 6)
        for unit in units:
            found = bounds(node / unit)
            if found is not None and found[0] <= (count := round(found[0])) <= found[1]:
                with suppress(ProofFailed):
                    return self.context.prove(Eq(node, count * unit if count else 0))
        return None

    def _rounded(self, node: Term) -> Theorem | None:
        parts = linear_parts(node.args[0])
        constant = parts.pop(ONE, Fraction(0))
        if any(part.sort is not INT or count.denominator != 1 for part, count in parts.items()):
            return None
        whole = constant // 1 if node.op is floor else -(-constant // 1)
        return by_logic(Eq(node, collected(node.args[0] - constant + whole)))

    def _chosen(self, node: Term) -> Theorem | None:
        choices = branches(node)
        for test, value in choices:
            with suppress(Split):
                if known := self.context.holds(test):
                    return self._again(by_logic(Eq(node, value), known))
        return None


def _primes(number: Fraction) -> list[tuple[Term, int]]:
    found = []
    for part, sign in ((number.numerator, 1), (number.denominator, -1)):
        factors = fmpz(part).factor() if 0 < part < 2**48 else [(part, 1)] * bool(part)
        found += [(as_term(int(prime)), sign * int(count)) for prime, count in factors]
    return found
