"""What z3 is told about atoms, so that it can settle an easy side condition in one question."""

from collections.abc import Iterator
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
from nestsym.kernel.terms import INT, NUMBER, Term, as_term, subterms
from nestsym.provers.analysis.estimates import enclosed
from nestsym.provers.analysis.laws import m, n, sign_size, x, y
from nestsym.provers.facts import atoms
from nestsym.provers.steps import cited, instance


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
