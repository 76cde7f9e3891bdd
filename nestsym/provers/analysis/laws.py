"""Small consequences of the cited laws of powers, exponentials and binomial coefficients."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from nestsym.kernel import rules
from nestsym.kernel.citations.series import EULER_GAMMA
from nestsym.kernel.language.logic import AND, And, Eq, Ne
from nestsym.kernel.language.numbers import (
    POW,
    binomial,
    cos,
    cosh,
    exp,
    factorial,
    log,
    pi,
    sin,
    sinh,
    sqrt,
    tanh,
)
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, Term, as_term, subterms, symbol
from nestsym.provers.analysis.estimates import enclosed
from nestsym.provers.elementary.discrete import alternating_square
from nestsym.provers.facts import atoms
from nestsym.provers.steps import by_arithmetic, cited, instance, reflexive, use, within

x, y = symbol("x"), symbol("y")
m, n = symbol("m", INT), symbol("n", INT)
HALF = Fraction(1, 2)


@cache
def power_of_one() -> Theorem:
    laws = (instance("real_power", x=1), instance("exp_zero", x=y * log(1)))
    return rules.decide(Eq(1**y, 1), *laws, rules.compute(Eq(log(1), 0)))


@cache
def even_powers_of_minus_one() -> Theorem:
    laws = (
        instance("integer_power_sum", x=-1, m=2 * m),
        instance("integer_power_power", x=-1, m=2, n=m),
        instance(power_of_one(), y=m),
    )
    return rules.decide(Eq((-1) ** (2 * m + n), (-1) ** n), *laws)


@cache
def sign_size() -> Theorem:
    return rules.decide(Eq(abs((-1) ** n), 1), alternating_square())


@cache
def root_as_exponential() -> Theorem:
    half = HALF * log(x)
    laws = (
        cited("square_root"),
        cited("exp_log"),
        instance("exp_sum", x=half, y=half),
        instance("exp_positive", x=half),
    )
    return rules.decide((x > 0) >> Eq(sqrt(x), exp(half)), *laws)


@cache
def root_of_square() -> Theorem:
    z = symbol("z")
    known = And(Eq(x, z * y**2), z > 0)
    laws = (cited("square_root"), instance("square_root", x=z))
    return by_arithmetic(known >> Eq(sqrt(x), sqrt(z) * abs(y)), *laws)


@cache
def binomial_from_above() -> Theorem:
    laws = (instance("binomial_absorption", n=n - 1), instance("binomial_pascal", n=n - 1))
    return rules.decide(Eq((x + 1) * binomial(x, n), (x + 1 - n) * binomial(x + 1, n)), *laws)


def divided(equation: Theorem, divisor: Theorem) -> Theorem:
    """From x*y = z and x != 0 to y = z/x."""
    (factor, value), other = equation.formula.args[0].args, equation.formula.args[1]
    z = symbol("z")
    pattern = And(Eq(x * y, z), Ne(x, 0)) >> Eq(y, z / x)
    return use(pattern, equation, divisor, x=factor, y=value, z=other)


def positive_product(factors: Sequence[tuple[Theorem, int]]) -> tuple[Theorem, Theorem]:
    """For powers of positive numbers: that their product is positive, and its logarithm."""
    if not factors:
        return rules.compute(as_term(1) > 0), rules.compute(Eq(log(1), 0))
    *earlier, (positive, exponent) = factors
    last = positive.formula.args[0]
    logarithm = reflexive(log(last))
    if exponent != 1:
        logarithm = use("log_power", positive, x=last, y=exponent)
        positive = use("power_positive", positive, x=last, y=exponent)
    if not earlier:
        return positive, logarithm
    first, first_logarithm = positive_product(earlier)
    sides = {"x": first.formula.args[0], "y": positive.formula.args[0]}
    return (
        use(And(x > 0, y > 0) >> (x * y > 0), first, positive, **sides),
        within(use("log_product", first, positive, **sides), first_logarithm, logarithm),
    )


def facts_for(*formulas: Term) -> list[Theorem]:
    """Facts about the atoms of some formulas, and the meaning of their negative powers."""
    facts = [fact for atom in dict.fromkeys(atoms(AND(*formulas))) for fact in sign_facts(atom)]
    for node in subterms(*formulas, under_binders=False):
        if node.op is POW and operands(node) and node.args[1].value < 0:
            facts.append(instance(_reciprocal_power(node.args[1]), x=node.args[0]))
    return facts


@cache
def _reciprocal_power(exponent: Term) -> Theorem:
    return rules.identity(x**exponent, 1 / x**-exponent.value)


@lru_cache(maxsize=1 << 12)
def sign_facts(atom: Term) -> tuple[Theorem, ...]:
    """What z3 should know of an atom to tell its sign and its rough size."""
    if not atom.free and atom.op is not NUMBER and (bounds := enclosed(atom)):
        return bounds, *(_general_facts(atom) if atom.op is sqrt else ())
    return tuple(_general_facts(atom))


def _general_facts(atom: Term) -> Iterator[Theorem]:
    op, args = atom.op, atom.args
    if atom is EULER_GAMMA:
        yield cited("euler_gamma_digits")
    elif op is exp:
        yield from (instance(law, x=args[0]) for law in ("exp_positive", "exp_above_tangent"))
        yield instance(_exp_below_one(), x=args[0])
    elif op is log:
        yield instance(_log_sign(), x=args[0])
    elif op is sqrt:
        yield instance("square_root", x=args[0])
    elif op is POW and operands(atom) is None:
        yield from _power_facts(*args)
    elif op is factorial and args[0].sort is INT:
        yield instance("factorial_positive", n=args[0])
    elif op is binomial and args[0].sort is args[1].sort is INT:
        yield instance(_binomial_sign(), m=args[0], n=args[1])
    elif op in (sin, cos):
        yield instance(_waves_bounded(), x=args[0])
    elif op in (sinh, cosh, tanh):
        meaning = instance(f"{op.name}_means", x=args[0])
        yield meaning
        for argument in (2 * args[0],) if op is tanh else (args[0], -args[0]):
            yield from _general_facts(exp(argument))


def _power_facts(base: Term, exponent: Term) -> Iterator[Theorem]:
    if base is as_term(-1) and exponent.sort is INT:
        yield instance(sign_size(), n=exponent)
        return
    yield instance(_power_sign(), x=base, y=exponent)
    if exponent.sort is INT:
        yield instance(_power_nonzero(), x=base, n=exponent)


@cache
def _exp_below_one() -> Theorem:
    laws = (instance("exp_increasing", y=0), instance("exp_zero"), instance("exp_zero", x=0))
    return rules.decide(And((x < 0) >> (exp(x) < 1), Eq(x, 0) >> Eq(exp(x), 1)), *laws)


@cache
def _log_sign() -> Theorem:
    logarithm = log(x)
    laws = (instance(law, x=logarithm) for law in ("exp_above_tangent", _exp_below_one()))
    facts = And(logarithm <= x - 1, (x > 1) >> (logarithm > 0), (x >= 1) >> (logarithm >= 0))
    return rules.decide((x > 0) >> facts, cited("exp_log"), *laws)


@cache
def _power_sign() -> Theorem:
    exponent = y * log(x)
    laws = (
        *map(cited, ("real_power", "power_positive", "power_zero", "power_of_zero")),
        _log_sign(),
        *(instance(law, x=exponent) for law in ("exp_above_tangent", _exp_below_one())),
    )
    facts = (
        (x > 0) >> (x**y > 0),
        And(x >= 0, y >= 0) >> (x**y >= 0),
        And(x > 0, x < 1, y > 0) >> (x**y < 1),
        And(x > 0, x <= 1, y >= 0) >> (x**y <= 1),
        And(x > 1, y > 0) >> (x**y > 1),
        And(x >= 1, y >= 0) >> (x**y >= 1),
    )
    return rules.decide(And(*facts), *laws)


@cache
def _power_nonzero() -> Theorem:
    return rules.decide(Ne(x, 0) >> Ne(x**n, 0), instance("integer_power_sum", m=-n))


@cache
def _binomial_sign() -> Theorem:
    laws = (
        cited("binomial_factorials"),
        cited("binomial_beyond"),
        instance("binomial_negative", x=m),
        *(instance("factorial_positive", n=count) for count in (m, n, m - n)),
    )
    facts = And(binomial(m, n) >= 0, And(n >= 0, n <= m) >> (binomial(m, n) > 0))
    return rules.decide((m >= 0) >> facts, *laws)


@cache
def _waves_bounded() -> Theorem:
    positive = And(x > 0, x < pi) >> (sin(x) > 0)
    facts = And(abs(sin(x)) <= 1, abs(cos(x)) <= 1, positive)
    return rules.decide(facts, cited("pythagoras"), cited("sin_positive"))
