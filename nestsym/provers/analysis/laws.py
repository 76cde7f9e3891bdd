"""Small consequences of the cited laws of powers, exponentials and binomial coefficients."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from nestsym.kernel import rules
from nestsym.kernel.language.logic import And, Eq, Ne
from nestsym.kernel.language.numbers import binomial, exp, log, sqrt
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term, as_term, symbol
from nestsym.provers.elementary.discrete import alternating_square
from nestsym.provers.steps import (
    Prove,
    by_algebra,
    by_arithmetic,
    chained,
    cited,
    instance,
    reflexive,
    use,
    with_arguments,
    within,
)

x, y = symbol("x"), symbol("y")
m, n = symbol("m", INT), symbol("n", INT)
HALF = Fraction(1, 2)


@cache
def power_of_one() -> Theorem:
    laws = (instance("real_power", x=1), instance("exp_zero", x=y * log(1)))
    return rules.decide(Eq(1**y, 1), *laws, rules.compute(Eq(log(1), 0)))


@cache
def sign_size() -> Theorem:
    return rules.decide(Eq(abs((-1) ** n), 1), alternating_square())


@cache
def _root_as_exponential() -> Theorem:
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


def as_exponential(node: Term, positive: Theorem) -> Theorem:
    """A power or a square root as an exponential, given that its base is positive."""
    law = _root_as_exponential() if node.op is sqrt else "real_power"
    return use(law, positive, x=node.args[0], y=node.args[-1])


def regrouped(atom: Term, argument: Term, equation: Theorem, prove: Prove) -> Theorem:
    """An equation for an atom, from one in which algebra has put `argument` for its first."""
    step = by_algebra(atom.args[0], argument, prove)
    start = with_arguments(atom, lambda part: step if part is atom.args[0] else None)
    return chained(start, equation)
