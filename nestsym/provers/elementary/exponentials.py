"""Normal forms of exponentials, logarithms, roots and powers.

What is left is exp of a monomial, and the logarithm or a root of a prime or an irreducible factor.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from flint import fmpz

from nestsym.kernel.canonical import ONE, canonical
from nestsym.kernel.language.logic import Eq
from nestsym.kernel.language.numbers import POW, cosh, exp, log, sinh, sqrt, tan, tanh
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, Operator, Term, as_term, symbol
from nestsym.provers.elementary.discrete import integer_power
from nestsym.provers.elementary.quotients import Powers, combined, product_of, quotient, scaled
from nestsym.provers.elementary.rewriting import Rewriter, Rule, replaced
from nestsym.provers.elementary.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Sign,
)
from nestsym.provers.steps import chained, continued, flipped, instance, reflexive, use

# Beyond this degree, the polynomial equation of a root is more than the solver can use.
HIGHEST_ROOT = 12
_LARGEST_FACTORED_BITS = 80
_MOST_SUMMANDS = 16
_X = symbol("x")


def by_definition(rewriter: Rewriter, atom: Term) -> Theorem:
    """tan, or a hyperbolic function."""
    return rewriter.law(f"{atom.op.name}_means", x=atom.args[0])


def exponential(rewriter: Rewriter, atom: Term) -> Theorem | None:
    summands = dict(quotient(atom.args[0]).summands)
    if len(summands) > _MOST_SUMMANDS:
        return None
    monomial, factor = summands.popitem()
    if summands:
        x, y = combined(summands), scaled(factor, monomial)
        return rewriter.regrouped(atom, x + y, instance("exp_sum", x=x, y=y))
    if monomial.op is log and rewriter.region.holds(monomial.args[0] > 0):
        power = instance("exp_multiple", x=monomial, y=factor)
        return continued(power, rewriter.law("exp_log", x=monomial.args[0]))
    unit = rewriter.unit((exp, monomial), factor)
    if unit == factor:
        return None
    x = scaled(unit, monomial)
    return rewriter.regrouped(
        atom, factor / unit * x, instance("exp_multiple", x=x, y=factor / unit)
    )


def prime_powers(number: Fraction) -> list[tuple[Term, int]]:
    if max(number.numerator, number.denominator).bit_length() > _LARGEST_FACTORED_BITS:
        return [(as_term(number), 1)]
    powers = Counter({int(p): int(k) for p, k in fmpz(number.numerator).factor()})
    powers.subtract({int(p): int(k) for p, k in fmpz(number.denominator).factor()})
    return [(as_term(prime), count) for prime, count in powers.items()]


def _pieces(rewriter: Rewriter, term: Term, weakest: Sign) -> Powers:
    """A term of the sign `weakest` as a product of powers of as many such terms as can be shown."""
    parts = quotient(term)
    pieces, rest = prime_powers(abs(parts.content)), []
    sign = Fraction(1 if parts.content > 0 else -1)
    for factor, count in parts.factors:
        options = [POSITIVE, NEGATIVE]
        options += [NONNEGATIVE, NONPOSITIVE] if ZERO in weakest and count > 0 else []
        found = rewriter.region.sign_among(factor, *options)
        if found:
            flip = NEGATIVE in found
            pieces.append((quotient(-factor).tidy if flip else factor, count))
            sign *= -1 if flip and count % 2 else 1
        elif count % 2 == 0:
            pieces.append((factor**2, count // 2))
        else:
            rest.append((factor, count))
    if rest or sign < 0:
        lump = quotient(scaled(sign, product_of(rest))).tidy
        if not rewriter.region.sign_among(lump, weakest):
            return ((term, 1),)
        pieces.append((lump, 1))
    return tuple(pieces)


def _split(
    rewriter: Rewriter,
    atom: Term,
    pieces: Powers,
    of_product: Callable[[Term, Term], Theorem],
    of_power: Callable[[Term, int], Theorem],
) -> Theorem | None:
    """An atom whose first argument is a product of powers, by the laws for those."""
    if len(pieces) == 1 and pieces[0][1] == 1:
        return None

    def spread(powers: Powers) -> tuple[Term, Theorem]:
        if len(powers) == 1:
            ((base, count),) = powers
            if count == 1:
                return base, reflexive(atom.op(base, *atom.args[1:]))
            return base**count, of_power(base, count)
        (x, first), (y, second) = spread(powers[:1]), spread(powers[1:])
        return x * y, continued(of_product(x, y), first, second)

    return rewriter.regrouped(atom, *spread(pieces))


def logarithm(rewriter: Rewriter, atom: Term) -> Theorem | None:
    (x,) = atom.args
    if x.op is exp:
        return instance("log_exp", x=x.args[0])
    if x.op is POW and rewriter.region.holds(x.args[0] > 0):
        return rewriter.law("log_power", x=x.args[0], y=x.args[1])
    if not rewriter.region.sign_among(x, POSITIVE):
        return None
    return _split(
        rewriter,
        atom,
        _pieces(rewriter, x, POSITIVE),
        lambda x, y: rewriter.law("log_product", x=x, y=y),
        lambda x, count: rewriter.law("log_power", x=x, y=count),
    )


def square_root(rewriter: Rewriter, atom: Term) -> Theorem:
    return rewriter.law("square_root_power", x=atom.args[0])


def is_root(atom: Term) -> bool:
    return atom.op is POW and atom.args[1].op is NUMBER and atom.args[1].sort is not INT


def root_degree(root: Term) -> int:
    return int(root.args[1].value.denominator)


def _root(rewriter: Rewriter, atom: Term) -> Theorem | None:
    base, exponent = atom.args
    weakest = NONNEGATIVE if exponent.value > 0 else POSITIVE
    if not rewriter.region.sign_among(base, weakest):
        return None
    if base.op is exp:
        return flipped(instance("exp_multiple", x=base.args[0], y=exponent))
    if is_root(base):
        return rewriter.law("power_power", x=base.args[0], y=base.args[1], z=exponent)

    def of_power(x: Term, count: int) -> Theorem:
        return rewriter.law("power_power", x=x, y=count, z=exponent)

    pieces = _pieces(rewriter, base, weakest)
    if len(pieces) == 1 and pieces[0][1] == 1 and _is_square(square := pieces[0][0]):
        size = replaced(square**exponent, 0, instance(Eq(_X**2, abs(_X) ** 2), x=square.args[0]))
        return rewriter.regrouped(atom, square, chained(size, of_power(abs(square.args[0]), 2)))
    split = _split(
        rewriter,
        atom,
        pieces,
        lambda x, y: rewriter.law("power_product", x=x, y=y, z=exponent),
        of_power,
    )
    if split:
        return split
    unit = rewriter.unit((POW, canonical(base)), Fraction(1, root_degree(atom)))
    if unit == exponent.value:
        return None
    return flipped(rewriter.law("power_power", x=base, y=unit, z=exponent.value / unit))


def _is_square(term: Term) -> bool:
    return term.op is POW and term.args[1] is as_term(2)


def root_relation(rewriter: Rewriter, root: Term) -> Theorem:
    """The q-th power of a q-th root is its base."""
    base, exponent = root.args
    power = rewriter.law("power_power", x=base, y=exponent, z=root_degree(root))
    if exponent.value.numerator != 1:
        return power
    return chained(power, use(Eq(_X**ONE, _X), x=base))


def power(rewriter: Rewriter, atom: Term) -> Theorem | None:
    base, exponent = atom.args
    if exponent.op is NUMBER:
        return _root(rewriter, atom) if is_root(atom) else None
    if rewriter.region.sign_among(base, POSITIVE):
        return rewriter.law("real_power", x=base, y=exponent)
    if base is as_term(0):
        return rewriter.law("power_of_zero", x=base, y=exponent)
    return integer_power(rewriter, atom) if exponent.sort is INT else None


RULES: dict[Operator, Rule] = {
    exp: exponential,
    log: logarithm,
    sqrt: square_root,
    POW: power,
    **dict.fromkeys((sinh, cosh, tanh, tan), by_definition),
}
