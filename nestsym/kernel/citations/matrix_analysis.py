"""Matrix analysis: derivatives, integrals, linear equations and nonnegative matrices."""

from collections.abc import Callable
from functools import partial

from nestsym.kernel.citations.derivatives import CONTINUITY, RULES
from nestsym.kernel.citations.entries import enter, law, textbook
from nestsym.kernel.citations.integrals import fundamental
from nestsym.kernel.citations.limits import ALGEBRA
from nestsym.kernel.language.calculus import HAS_DERIVATIVE
from nestsym.kernel.language.limits import REAL_FUNCTION
from nestsym.kernel.language.logic import And, Eq, ForAll, between, defined
from nestsym.kernel.language.matrices import Identity, cols, is_square, rows, same_shape
from nestsym.kernel.language.matrix_calculus import (
    ANTI_TIME_ORDERED,
    HAS_MATRIX_DERIVATIVE,
    HAS_MATRIX_INTEGRAL,
    HAS_MATRIX_SUM,
    MATRIX_CONTINUOUS,
    MATRIX_DERIVATIVE,
    MATRIX_FUNCTION,
    MATRIX_INTEGRAL,
    MATRIX_SUM,
    TIME_ORDERED,
    HasMatrixDerivative,
    MatrixContinuous,
    Ordering,
    can_be_ordered,
    is_entire,
)
from nestsym.kernel.language.matrix_series import MATRIX_SEQUENCE, POWER_SERIES, converges
from nestsym.kernel.language.numbers import factorial
from nestsym.kernel.language.ranges import SEQUENCE
from nestsym.kernel.language.spectra import eigenvalue, is_symmetric
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, Term, symbol

ENTIRE = "An entire power series converges at every matrix, to a continuous function"
DYSON = "Dyson (Peano-Baker) series of a linear differential equation"

F, G = symbol("F", MATRIX_FUNCTION), symbol("G", MATRIX_FUNCTION)
f, g = symbol("f", REAL_FUNCTION), symbol("g", REAL_FUNCTION)
coefficient = symbol("f", SEQUENCE)
D, E, S = (symbol(name, MATRIX) for name in "DES")
a, b, c, s, t = map(symbol, "abcst")
m = symbol("m", INT)
U, W = symbol("U", MATRIX_SEQUENCE), symbol("W", MATRIX_SEQUENCE)


def _throughout(formula: Term) -> Term:
    return ForAll(s, formula, where=between(a, s, b))


@law
def matrix_derivative_value() -> Term:
    return HAS_MATRIX_DERIVATIVE(F, t, D) >> Eq(MATRIX_DERIVATIVE(F, t), D)


@law
def matrix_derivative_congruent() -> Term:
    alike = ForAll(s, Eq(G(s), F(s)))
    return And(HAS_MATRIX_DERIVATIVE(F, t, D), alike) >> HAS_MATRIX_DERIVATIVE(G, t, D)


@law
def matrix_continuous_congruent() -> Term:
    alike = _throughout(Eq(G(s), F(s)))
    return And(MATRIX_CONTINUOUS(F, a, b), alike) >> MATRIX_CONTINUOUS(G, a, b)


@law
def matrix_integral_value() -> Term:
    return HAS_MATRIX_INTEGRAL(F, a, b, S) >> Eq(MATRIX_INTEGRAL(F, a, b), S)


@law
def infinite_matrix_sum_value() -> Term:
    return HAS_MATRIX_SUM(U, S) >> Eq(MATRIX_SUM(U), S)


@law
def infinite_matrix_sum_congruent() -> Term:
    alike = ForAll(m, Eq(W(m), U(m)), where=m >= 0)
    return And(HAS_MATRIX_SUM(U, S), alike) >> HAS_MATRIX_SUM(W, S)


@textbook(RULES)
def matrix_derivative_constant() -> Term:
    return HasMatrixDerivative(S, t, 0 * S)


_BOTH_DIFFERENTIABLE = And(HAS_MATRIX_DERIVATIVE(F, t, D), HAS_MATRIX_DERIVATIVE(G, t, E))


@textbook(RULES)
def matrix_derivative_add() -> Term:
    return And(_BOTH_DIFFERENTIABLE, same_shape(F(t), G(t))) >> HasMatrixDerivative(
        F(t) + G(t), t, D + E
    )


@textbook(RULES)
def matrix_derivative_product() -> Term:
    return And(_BOTH_DIFFERENTIABLE, Eq(cols(F(t)), rows(G(t)))) >> HasMatrixDerivative(
        F(t) @ G(t), t, D @ G(t) + F(t) @ E
    )


@textbook(RULES)
def matrix_derivative_scaled() -> Term:
    return And(HAS_DERIVATIVE(f, t, c), HAS_MATRIX_DERIVATIVE(F, t, D)) >> HasMatrixDerivative(
        f(t) * F(t), t, c * F(t) + f(t) * D
    )


@textbook(CONTINUITY)
def matrix_continuous_if_differentiable() -> Term:
    return _throughout(HAS_MATRIX_DERIVATIVE(F, s, G(s))) >> MATRIX_CONTINUOUS(F, a, b)


_BOTH_CONTINUOUS = And(MATRIX_CONTINUOUS(F, a, b), MATRIX_CONTINUOUS(G, a, b))


@textbook(ALGEBRA)
def matrix_continuous_constant() -> Term:
    return MatrixContinuous(S, (s, a, b))


@textbook(ALGEBRA)
def matrix_continuous_add() -> Term:
    return And(_BOTH_CONTINUOUS, same_shape(F(a), G(a))) >> MatrixContinuous(F(s) + G(s), (s, a, b))


@textbook(ALGEBRA)
def matrix_continuous_product() -> Term:
    return And(_BOTH_CONTINUOUS, Eq(cols(F(a)), rows(G(a)))) >> MatrixContinuous(
        F(s) @ G(s), (s, a, b)
    )


@textbook(CONTINUITY)
def matrix_continuous_scaled() -> Term:
    smooth = _throughout(HAS_DERIVATIVE(f, s, g(s)))
    return And(smooth, MATRIX_CONTINUOUS(F, a, b)) >> MatrixContinuous(f(s) * F(s), (s, a, b))


@textbook(ENTIRE)
def entire_shifted() -> Term:
    return is_entire(coefficient) >> is_entire(LAMBDA(m, coefficient(m + 1)))


@textbook(ENTIRE)
def entire_converges() -> Term:
    return And(is_entire(coefficient), is_square(S)) >> converges(coefficient, S)


@textbook(ENTIRE)
def matrix_continuous_series() -> Term:
    return And(
        is_entire(coefficient), is_square(F(a)), MATRIX_CONTINUOUS(F, a, b)
    ) >> MatrixContinuous(POWER_SERIES(coefficient, F(s)), (s, a, b))


@fundamental
def matrix_integral_of_derivative() -> Term:
    antiderivative = _throughout(HAS_MATRIX_DERIVATIVE(F, s, G(s)))
    return And(a <= b, antiderivative, MATRIX_CONTINUOUS(G, a, b)) >> HAS_MATRIX_INTEGRAL(
        G, a, b, F(b) - F(a)
    )


@fundamental
def matrix_integral_scaled() -> Term:
    multiple = _throughout(Eq(G(s), c * F(s)))
    return And(HAS_MATRIX_INTEGRAL(F, a, b, S), multiple) >> HAS_MATRIX_INTEGRAL(G, a, b, c * S)


@textbook("Perron–Frobenius theorem")
def largest_eigenvalue_dominates() -> Term:
    i, j = symbol("i", INT), symbol("j", INT)
    in_row = ForAll(j, S[i, j] >= 0, where=between(1, j, rows(S)))
    nonnegative = ForAll(i, in_row, where=between(1, i, rows(S)))
    return And(is_symmetric(S), rows(S) >= 1, nonnegative) >> (
        eigenvalue(S, 1) >= -eigenvalue(S, rows(S))
    )


def _for_both_orders(source: str | None) -> Callable[[Callable[[Ordering], Term]], None]:
    """Enter a fact as `time_ordered_NAME` and, mirrored, as `anti_time_ordered_NAME`."""

    def enter_both(schema: Callable[[Ordering], Term]) -> None:
        for order in (TIME_ORDERED, ANTI_TIME_ORDERED):
            enter(f"{order.name}_{schema.__name__}", source, partial(schema, order))

    return enter_both


@_for_both_orders(None)
def empty_product(order: Ordering) -> Term:
    one = Identity(rows(F(0)))
    return And(can_be_ordered(F, t), between(0, b, t)) >> Eq(order.integral(F, 0, b), one)


@_for_both_orders(DYSON)
def latest_factor(order: Ordering) -> Term:
    """Fubini's theorem: each of the m + 1 times is the latest in an equal part of the cube."""
    integrand = LAMBDA(s, order.product(F(s), order.integral(F, m, s)))
    return And(can_be_ordered(F, t), between(0, b, t), m >= 0) >> HAS_MATRIX_INTEGRAL(
        integrand, 0, b, order.integral(F, m + 1, b) / (m + 1)
    )


@_for_both_orders(DYSON)
def series_converges(order: Ordering) -> Term:
    term_at = LAMBDA(m, order.integral(F, m, t) / factorial(m))
    return can_be_ordered(F, t) >> HAS_MATRIX_SUM(term_at, order.exp(F, t))


@_for_both_orders(DYSON)
def solution(order: Ordering) -> Term:
    """A linear equation has no solution but the one that the series gives."""
    solves = HAS_MATRIX_DERIVATIVE(G, s, order.product(F(s), G(s)))
    return And(
        can_be_ordered(F, t),
        defined(order.product(F(0), G(0))),
        ForAll(s, solves, where=between(0, s, t)),
    ) >> Eq(G(t), order.product(order.exp(F, t), G(0)))
