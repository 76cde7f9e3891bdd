"""The laws of powers, the square root, the factorial and binomial coefficients."""

from fractions import Fraction

from nestsym.kernel.citations.entries import law, textbook
from nestsym.kernel.language.logic import And, Eq, Ne, between
from nestsym.kernel.language.numbers import binomial, exp, factorial, floor, log, pi, sqrt
from nestsym.kernel.terms import INT, Term, symbol

x, y, z = symbol("x"), symbol("y"), symbol("z")
m, n = symbol("m", INT), symbol("n", INT)

exponents = textbook("Laws of exponents and logarithms")
binomials = textbook("Laws of factorials and binomial coefficients")
stirling = textbook("Stirling's bounds")


@law
def power_zero() -> Term:
    return Eq(y, 0) >> Eq(x**y, 1)


@law
def power_step() -> Term:
    return (Ne(x, 0) | (n >= 0)) >> Eq(x ** (n + 1), x * x**n)


@law
def real_power() -> Term:
    return (x > 0) >> Eq(x**y, exp(y * log(x)))


@law
def power_of_zero() -> Term:
    return And(Eq(x, 0), y > 0) >> Eq(x**y, 0)


@exponents
def power_positive() -> Term:
    return (x > 0) >> (x**y > 0)


@exponents
def power_nonnegative() -> Term:
    return And(x >= 0, y >= 0) >> (x**y >= 0)


@exponents
def power_sum() -> Term:
    return ((x > 0) | And(x >= 0, y >= 0, z >= 0)) >> Eq(x ** (y + z), x**y * x**z)


@exponents
def power_product() -> Term:
    return (And(x > 0, y > 0) | And(x >= 0, y >= 0, z >= 0)) >> Eq((x * y) ** z, x**z * y**z)


@exponents
def power_power() -> Term:
    return ((x > 0) | And(x >= 0, y >= 0, z >= 0)) >> Eq((x**y) ** z, x ** (y * z))


@exponents
def power_increasing() -> Term:
    return And(x >= 0, x < y, z > 0) >> (x**z < y**z)


@exponents
def power_of_minus_one() -> Term:
    return Eq((-1) ** (2 * n), 1)


@exponents
def integer_power_sum() -> Term:
    return (Ne(x, 0) | And(m >= 0, n >= 0)) >> Eq(x ** (m + n), x**m * x**n)


@exponents
def integer_power_product() -> Term:
    return (And(Ne(x, 0), Ne(y, 0)) | (n >= 0)) >> Eq((x * y) ** n, x**n * y**n)


@exponents
def integer_power_power() -> Term:
    return (Ne(x, 0) | And(m >= 0, n >= 0)) >> Eq((x**m) ** n, x ** (m * n))


@textbook("Rational root theorem")
def rational_root() -> Term:
    j, k = symbol("j", INT), symbol("k", INT)
    return And(k >= 1, Ne(m, 0), Eq(n**k, j * m**k)) >> Eq(floor(n / m) ** k, j)


@law
def square_root() -> Term:
    return (x >= 0) >> And(sqrt(x) >= 0, Eq(sqrt(x) ** 2, x))


@law
def square_root_power() -> Term:
    return (x >= 0) >> Eq(sqrt(x), x ** Fraction(1, 2))


@law
def factorial_zero() -> Term:
    return Eq(x, 0) >> Eq(factorial(x), 1)


@law
def factorial_step() -> Term:
    return (n >= 0) >> Eq(factorial(n + 1), (n + 1) * factorial(n))


@binomials
def factorial_positive() -> Term:
    return (n >= 0) >> (factorial(n) >= 1)


@binomials
def factorial_increasing() -> Term:
    return between(0, m, n) >> (factorial(m) <= factorial(n))


@law
def binomial_negative() -> Term:
    return (n < 0) >> Eq(binomial(x, n), 0)


@law
def binomial_zero() -> Term:
    return Eq(y, 0) >> Eq(binomial(x, y), 1)


@law
def binomial_step() -> Term:
    return Eq((n + 1) * binomial(x, n + 1), (x - n) * binomial(x, n))


@binomials
def binomial_absorption() -> Term:
    return Eq((n + 1) * binomial(x + 1, n + 1), (x + 1) * binomial(x, n))


@binomials
def binomial_pascal() -> Term:
    return Eq(binomial(x + 1, n + 1), binomial(x, n) + binomial(x, n + 1))


@binomials
def binomial_factorials() -> Term:
    return between(0, n, m) >> Eq(binomial(m, n), factorial(m) / (factorial(n) * factorial(m - n)))


@binomials
def binomial_beyond() -> Term:
    return And(m >= 0, n > m) >> Eq(binomial(m, n), 0)


@binomials
def binomial_probability() -> Term:
    """One term of the binomial expansion of (x + (1 - x))^m is at most the whole."""
    bound = 1 / (x**n * (1 - x) ** (m - n))
    return And(between(0, n, m), x > 0, x < 1) >> (binomial(m, n) <= bound)


@binomials
def binomial_below_power() -> Term:
    return between(0, n, m) >> (binomial(m, n) <= m**n / factorial(n))


@binomials
def poisson_probability() -> Term:
    """One term of the series for exp(x) is at most the whole."""
    return And(n >= 0, x > 0) >> (x**n * exp(-x) <= factorial(n))


def _stirling() -> Term:
    return sqrt(2 * pi * n) * n**n * exp(-n)


@stirling
def stirling_lower() -> Term:
    return (n >= 0) >> (_stirling() < factorial(n))


@stirling
def stirling_upper() -> Term:
    return (n >= 1) >> (factorial(n) < _stirling() * exp(1 / (12 * n)))
