"""Facts about exp, log and the trigonometric and hyperbolic functions."""

from nestsym.kernel.citations.entries import law, textbook
from nestsym.kernel.citations.powers import exponents
from nestsym.kernel.language.logic import And, Eq, If, Iff, Ne, Not
from nestsym.kernel.language.numbers import (
    atan,
    cos,
    cosh,
    exp,
    log,
    pi,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from nestsym.kernel.terms import INT, Term, as_term, symbol

x, y = symbol("x"), symbol("y")
n = symbol("n", INT)

trigonometry = textbook("Laws of the trigonometric functions")


@law
def exp_zero() -> Term:
    return Eq(x, 0) >> Eq(exp(x), 1)


@law
def exp_sum() -> Term:
    return Eq(exp(x + y), exp(x) * exp(y))


@law
def exp_above_tangent() -> Term:
    return And(exp(x) >= 1 + x, Ne(x, 0) >> (exp(x) > 1 + x))


@law
def exp_log() -> Term:
    return (x > 0) >> Eq(exp(log(x)), x)


@exponents
def exp_positive() -> Term:
    return exp(x) > 0


@exponents
def exp_increasing() -> Term:
    return Iff(x < y, exp(x) < exp(y))


@exponents
def exp_multiple() -> Term:
    return Eq(exp(y * x), exp(x) ** y)


@exponents
def log_exp() -> Term:
    return Eq(log(exp(x)), x)


@exponents
def log_product() -> Term:
    return And(x > 0, y > 0) >> Eq(log(x * y), log(x) + log(y))


@exponents
def log_power() -> Term:
    return (x > 0) >> Eq(log(x**y), y * log(x))


@exponents
def log_increasing() -> Term:
    return And(x > 0, y > 0) >> Iff(x < y, log(x) < log(y))


@law
def sinh_means() -> Term:
    return Eq(sinh(x), (exp(x) - exp(-x)) / 2)


@law
def cosh_means() -> Term:
    return Eq(cosh(x), (exp(x) + exp(-x)) / 2)


@law
def tanh_means() -> Term:
    return Eq(tanh(x), (exp(2 * x) - 1) / (exp(2 * x) + 1))


@law
def tan_means() -> Term:
    return Ne(cos(x), 0) >> Eq(tan(x), sin(x) / cos(x))


@law
def atan_means() -> Term:
    return And(-pi / 2 < atan(x), atan(x) < pi / 2, Eq(sin(atan(x)), x * cos(atan(x))))


@trigonometry
def atan_increasing() -> Term:
    return Iff(x < y, atan(x) < atan(y))


@trigonometry
def atan_inverse() -> Term:
    return And(-pi / 2 < y, y < pi / 2, Eq(sin(y), x * cos(y))) >> Eq(atan(x), y)


@trigonometry
def atan_reciprocal() -> Term:
    return Not(Eq(x, 0)) >> Eq(atan(x), If(x > 0, pi, -pi) / 2 - atan(1 / x))


@trigonometry
def sin_sum() -> Term:
    return Eq(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y))


@trigonometry
def cos_sum() -> Term:
    return Eq(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y))


@trigonometry
def sin_odd() -> Term:
    return Eq(sin(-x), -sin(x))


@trigonometry
def cos_even() -> Term:
    return Eq(cos(-x), cos(x))


@trigonometry
def pythagoras() -> Term:
    return Eq(sin(x) ** 2 + cos(x) ** 2, 1)


@trigonometry
def quarter_turn() -> Term:
    return And(Eq(sin(pi / 2), 1), Eq(cos(pi / 2), 0))


@trigonometry
def special_angles() -> Term:
    sines = {6: as_term(1), 4: sqrt(2), 3: sqrt(3)}
    cosines = {6: sqrt(3), 4: sqrt(2), 3: as_term(1)}
    return And(*(Eq(2 * sin(pi / k), sines[k]) & Eq(2 * cos(pi / k), cosines[k]) for k in sines))


@trigonometry
def half_turns() -> Term:
    return And(Eq(sin(n * pi), 0), Eq(cos(n * pi), (-1) ** n))


@trigonometry
def sin_positive() -> Term:
    return And(x > 0, x < pi) >> (sin(x) > 0)


@trigonometry
def sin_below_angle() -> Term:
    return (x > 0) >> (abs(sin(x)) < x)
