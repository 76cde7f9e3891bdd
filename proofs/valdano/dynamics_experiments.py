"""Eq. 5 integrated by mpmath on the full matrices. It never sees a block or a reduced formula.

The time is so short that polynomials of a fixed degree are exact to the working precision.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

import mpmath

from nestsym.claims.api import Values
from nestsym.claims.dynamics_api import (
    ANTI_TIME_ORDERED,
    DERIVATIVE,
    HAS_DERIVATIVE,
    HAS_MATRIX_DERIVATIVE,
    MATRIX_CONTINUOUS,
    MATRIX_DERIVATIVE,
    MATRIX_INTEGRAL,
    MATRIX_SUM,
    TIME_ORDERED,
    precision,
)
from nestsym.claims.matrix_api import POWER_SERIES, definition

from .dynamics_notation import X, c, coefficient, d, epsilon, holomorphic, latest_first, t
from .experiments import as_mpmath, combination, random_matrix, random_symmetric, sum_entire_series
from .notation import Delta, V, n, r

_DEGREE = 8
# The coefficients of a matrix polynomial, from the constant up.
Polynomial = list[Any]


def _short_time() -> Fraction:
    return Fraction(1, 2 ** (mpmath.mp.prec // _DEGREE))


def _coefficient_of_product(left: Polynomial, right: Polynomial, power: int) -> Any:
    places = range(max(0, power - len(right) + 1), min(power, len(left) - 1) + 1)
    pairs = [(left[k].tolist(), right[power - k].T.tolist()) for k in places]
    size = range(left[0].rows)
    return mpmath.matrix(
        [
            [
                mpmath.fdot(pair for a, b in pairs for pair in zip(a[i], b[j], strict=True))
                for j in size
            ]
            for i in size
        ]
    )


def _value(polynomial: Polynomial, time: Any) -> Any:
    return combination([mpmath.mpf(time) ** k for k in range(len(polynomial))], polynomial)


@cache
def _interpolation(bits: int) -> Any:
    """From values at even steps to coefficients. `bits` keeps precisions apart in the cache."""
    nodes = [mpmath.mpf(k) / _DEGREE for k in range(_DEGREE + 1)]
    return mpmath.inverse([[x**k for k in range(_DEGREE + 1)] for x in nodes]).tolist()


def _fitted(function: Callable[[Any], Any], end: Any) -> Polynomial:
    """`end` times the function on [0, end], as a polynomial in the fraction of the way."""
    samples = [end * function(mpmath.mpf(end) * k / _DEGREE) for k in range(_DEGREE + 1)]
    return [combination(weights, samples) for weights in _interpolation(mpmath.mp.prec)]


def _integral(function: Callable[[Any], Any], start: Any, end: Any) -> Any:
    fitted = _fitted(lambda time: function(start + time), end - start)
    return combination([mpmath.mpf(1) / (k + 1) for k in range(len(fitted))], fitted)


def _propagator(generator: Callable[[Any], Any], end: Any) -> Any:
    """Y(end), where Y' = generator Y and Y(0) = 1."""
    fitted = _fitted(generator, end)
    solution = [mpmath.eye(fitted[0].rows)]
    for power in range(_DEGREE):
        solution.append(_coefficient_of_product(fitted, solution, power) / (power + 1))
    return _value(solution, 1)


def derivative(function: Callable[[Any], Any], point: Any) -> Any:
    step = mpmath.sqrt(mpmath.eps)
    with precision(2 * mpmath.mp.dps):
        return (function(point + step) - function(point - step)) / (2 * step)


def has_derivative(function: Callable[[Any], Any], point: Any, slope: Any) -> bool:
    return bool(mpmath.norm(derivative(function, point) - slope) < mpmath.eps**0.75)


def _infinite_sum(term_at: Callable[[int], Any]) -> Any:
    return combination([1] * (_DEGREE + 1), [term_at(m) for m in range(_DEGREE + 1)])


BY_NUMERICAL_CALCULUS: Values = {
    DERIVATIVE: derivative,
    HAS_DERIVATIVE: has_derivative,
    MATRIX_DERIVATIVE: derivative,
    HAS_MATRIX_DERIVATIVE: has_derivative,
    MATRIX_INTEGRAL: _integral,
    MATRIX_SUM: _infinite_sum,
    POWER_SERIES: sum_entire_series,
    TIME_ORDERED.exp: _propagator,
    ANTI_TIME_ORDERED.exp: lambda generator, end: _propagator(lambda x: generator(x).T, end).T,
    # Every function that these experiments draw is a polynomial.
    MATRIX_CONTINUOUS: lambda *_: True,
    definition(holomorphic): lambda: True,
}


def _trajectory(random: Random, evenly: bool) -> Values:
    """The Taylor series of the solution, for f(z) = f_1 z + f_2 z²."""
    nodes, features = random.choice(((2, 1), (2, 1), (3, 2)))
    metadegrees, metric = random_matrix(random, nodes, features), random_symmetric(random, features)
    growth, coupling, f_1, f_2, size = (random.choice((-2, -1, 1, 2)) for _ in range(5))
    network = as_mpmath(metadegrees) * as_mpmath(metric) * as_mpmath(metadegrees).T
    start = as_mpmath(random_matrix(random, nodes, nodes))
    state, linked, once = [size * mpmath.eye(nodes) if evenly else start], [], []
    for power in range(_DEGREE + 1):
        linked.append(network * state[power])
        once.append(_coefficient_of_product(state, linked, power))
        terms = [
            state[power],
            linked[power],
            once[power],
            _coefficient_of_product(once, linked, power),
        ]
        state.append(combination([growth, coupling, f_1, f_2], terms) / (power + 1))
    return {
        n: nodes,
        r: features,
        V: metadegrees,
        Delta: metric,
        c: growth,
        d: coupling,
        coefficient: {0: 0, 1: f_1, 2: f_2, 3: 0},
        epsilon: size,
        t: _short_time(),
        X: lambda time: _value(state, time),
        **BY_NUMERICAL_CALCULUS,
    }


def trajectory(random: Random) -> Values:
    return _trajectory(random, evenly=False)


def even_trajectory(random: Random) -> Values:
    return _trajectory(random, evenly=True)


def quadratic_term(random: Random) -> Values:
    coupling = random.randint(1, 3)
    return {n: 2, d: coupling, coefficient: {0: 0, 1: -coupling, 2: 0}, **BY_NUMERICAL_CALCULUS}


def varying_matrix(random: Random) -> Values:
    """X(s) is linear in s, so that its nested integrals are polynomials."""
    size = random.choice((2, 2, 3))
    parts = [random_matrix(random, size, size) for _ in range(2)]
    generator = [as_mpmath(part) for part in parts]
    nested = [[mpmath.eye(size)]]
    for m in range(_DEGREE):
        products = [_coefficient_of_product(generator, nested[m], k) for k in range(2 * m + 2)]
        nested.append([mpmath.zeros(size), *(x / (k + 1) for k, x in enumerate(products))])
    return {
        n: size,
        t: _short_time(),
        X: lambda time: _value(generator, time),
        latest_first: lambda m, time: _value(nested[m], time),
        **BY_NUMERICAL_CALCULUS,
    }
