"""Signs that can be read off a term's shape, given those of some of its parts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import And, Not, provided
from nestsym.kernel.language.numbers import (
    ADD,
    POW,
    cosh,
    exp,
    factorial,
    is_natural_literal,
    pi,
    sqrt,
)
from nestsym.kernel.polynomials import LARGEST_EXPONENT
from nestsym.kernel.rules import Theorem
from nestsym.kernel.smt import LARGEST_WRITTEN_POWER
from nestsym.kernel.terms import INT, NUMBER, Term, symbol
from nestsym.provers.elementary.signs import (
    ANY,
    ARITHMETIC,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Sign,
    comparison,
    is_zero,
    result_sign,
    sign_in,
    stating,
    to_sign,
)
from nestsym.provers.steps import by_arithmetic, instance, use

a, b, n = symbol("a"), symbol("b"), symbol("n", INT)


def _is_literal_power(term: Term) -> bool:
    """A power that z3 multiplies out, or an even one that `_laws` shows to be a square."""
    if term.op is not POW or not is_natural_literal(term.args[1]):
        return False
    count = term.args[1].value
    return bool(count <= LARGEST_WRITTEN_POWER or (count % 2 == 0 and count <= LARGEST_EXPONENT))


def _sign_from_parts(term: Term, signs: Sequence[Sign]) -> Sign:
    op = term.op
    if op is NUMBER:
        return Sign.of(term.value)
    if op in ARITHMETIC:
        return result_sign(op, *signs)
    if _is_literal_power(term):
        if term.args[1].value > LARGEST_WRITTEN_POWER:
            return POSITIVE if signs[0] is POSITIVE else NONNEGATIVE
        if term.args[1].value % 2:
            return signs[0]
        size = (signs[0] & ZERO) | (POSITIVE if signs[0] & NONZERO else ZERO)
        return POSITIVE if is_zero(term.args[1]) else size
    if op in (exp, cosh) or term is pi or (op is POW and signs[0] is POSITIVE):
        return POSITIVE
    if op is POW and (signs[0] | signs[1]) in NONNEGATIVE:
        return NONNEGATIVE
    if op is sqrt and signs[0] in NONNEGATIVE:
        return signs[0]
    if op is factorial and term.args[0].sort is INT and signs[0] in NONNEGATIVE:
        return POSITIVE
    return ANY


def _laws(term: Term) -> list[Theorem]:
    """What the sign of an operator applied to symbols follows from."""
    if term.op is POW and term.args[1].op is not NUMBER:
        return [instance(law, x=a, y=b) for law in ("power_positive", "power_nonnegative")]
    if term.op is POW and (count := term.args[1].value) > LARGEST_WRITTEN_POWER:
        square = rules.identity(term, (a ** (count // 2)) ** 2)
        return [square, instance("power_positive", x=a, y=count)]
    if term.op is cosh:
        positive = (instance("exp_positive", x=x) for x in (a, -a))
        return [instance("cosh_means", x=a), *positive]
    laws = {exp: "exp_positive", sqrt: "square_root", factorial: "factorial_positive"}
    return [instance(laws[term.op], x=a, n=n)] if term.op in laws else []


@cache
def _rule(shape: Term, signs: tuple[Sign, ...], result: Sign) -> Theorem:
    known = And(*(stating(part, sign) for part, sign in zip(shape.args, signs, strict=True)))
    formula = provided(known, stating(shape, result))
    return by_arithmetic(formula, *_laws(shape))


@lru_cache(maxsize=1 << 10)
def _of_constant(term: Term, sign: Sign) -> Theorem:
    return rules.compute(stating(term, sign))


class EvidentSigns:
    """Theorems about signs, each of the form `stating(term, sign)`."""

    def __init__(self, inherited: EvidentSigns | None = None) -> None:
        self._known: dict[Term, Theorem] = dict(inherited._known) if inherited else {}
        self._signs: dict[Term, Sign] = {}

    def learn(self, theorem: Theorem) -> None:
        term = theorem.formula.args[0]
        earlier = self._known.get(canonical(term))
        if earlier is not None and sign_in(earlier) in sign_in(theorem):
            return
        self._known[canonical(term)] = _both(earlier, theorem) if earlier else theorem
        self._signs.clear()

    def learn_from(self, theorems: Sequence[Theorem]) -> None:
        """Take in comparisons: the sign of each difference, and what one side says of the other."""
        comparisons = [(known, parts) for known in theorems if (parts := comparison(known.formula))]
        for known, _ in comparisons:
            self.learn(to_sign(known))
        for known, (left, right, gap) in comparisons + comparisons[::-1]:
            for side, other, difference in ((left, right, gap), (right, left, -gap)):
                sign = result_sign(ADD, self.sign(other), difference)
                if not is_zero(other) and side.free and self.sign(side) not in sign:
                    given = And(stating(b, self.sign(other)), _relation(known, side is left))
                    pattern = given >> stating(a, sign)
                    self.learn(use(pattern, known, self.proof(other), a=side, b=other))

    def sign(self, term: Term) -> Sign:
        if term not in self._signs:
            known = self._known.get(canonical(term))
            stated, shaped = sign_in(known) if known else ANY, self._by_shape(term)
            self._signs[term] = stated & shaped or stated
        return self._signs[term]

    def _by_shape(self, term: Term) -> Sign:
        numeric = term.op in (*ARITHMETIC, POW, sqrt, factorial)
        return _sign_from_parts(term, [self.sign(arg) for arg in term.args] if numeric else [])

    def proof(self, term: Term) -> Theorem:
        """The theorem that `term` has the sign that `sign` gives, which must say something."""
        known, sign = self._known.get(canonical(term)), self.sign(term)
        if known is not None and sign_in(known) is sign:
            return rules.conclude(stating(term, sign), known)
        shaped = self._proof_by_shape(term)
        self._known[canonical(term)] = theorem = _both(known, shaped) if known else shaped
        return theorem

    def _proof_by_shape(self, term: Term) -> Theorem:
        if term.op is NUMBER or term is pi:
            return _of_constant(term, self._by_shape(term))
        op = term.op
        literal = _is_literal_power(term)
        parts = () if op in (exp, cosh) else term.args[:1] if literal else term.args
        signs = [self.sign(part) for part in parts] + [ANY] * (len(term.args) - len(parts))
        holes = [n] if op is factorial else [a, term.args[1]] if literal else [a, b]
        rule = _rule(op(*holes[: len(term.args)]), tuple(signs), self._by_shape(term))
        premises = (self.proof(part) for part in parts if self.sign(part) is not ANY)
        return use(rule, *premises, a=term.args[0], b=term.args[-1], n=term.args[0])


def _relation(known: Theorem, a_is_left: bool) -> Term:
    """The relation of a comparison, between the symbols a and b."""
    formula = known.formula
    negated = formula.op is Not
    relation = (formula.args[0] if negated else formula).op(*((a, b) if a_is_left else (b, a)))
    return ~relation if negated else relation


def _both(first: Theorem, second: Theorem) -> Theorem:
    signs = sign_in(first), sign_in(second)
    if signs[1] in signs[0] or not signs[0] & signs[1]:
        return second
    pattern = And(*(stating(a, sign) for sign in signs)) >> stating(a, signs[0] & signs[1])
    return use(pattern, first, second, a=second.formula.args[0])
