"""The laws that define integer powers, the square root and the factorial."""

from nestsym.kernel.citations.entries import law
from nestsym.kernel.language.logic import And, Eq, Ne
from nestsym.kernel.language.numbers import factorial, sqrt
from nestsym.kernel.terms import INT, Term, symbol

x, y = symbol("x"), symbol("y")
n = symbol("n", INT)


@law
def power_zero() -> Term:
    return Eq(y, 0) >> Eq(x**y, 1)


@law
def power_step() -> Term:
    return (Ne(x, 0) | (n >= 0)) >> Eq(x ** (n + 1), x * x**n)


@law
def square_root() -> Term:
    return (x >= 0) >> And(sqrt(x) >= 0, Eq(sqrt(x) ** 2, x))


@law
def factorial_zero() -> Term:
    return Eq(x, 0) >> Eq(factorial(x), 1)


@law
def factorial_step() -> Term:
    return (n >= 0) >> Eq(factorial(n + 1), (n + 1) * factorial(n))
