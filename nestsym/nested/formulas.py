"""The recurrences and closed forms of Wu et al., each written once for any kind of number.

The catalogue proves these very expressions, on the kernel's terms; the library evaluates them on
rationals, SymPy symbols, mpmath numbers and balls.
"""

from typing import Any


def mem_step(fitness_below: Any, previous_fitness: Any, gap: Any) -> Any:
    """Eq. 4: a country's next MEM fitness, from the next fitness of the country below it."""
    return fitness_below + previous_fitness * gap


def mem_limit_ratio(gap: Any, greatest_gap: Any) -> Any:
    """Eq. 11: lim F_i/F_{i+1}, from Δ_{i+1} and the greatest of Δ_1..Δ_{i+1}."""
    return 1 - gap / greatest_gap


def fitness_ratio_step(delta: Any, next_delta: Any, y: Any, x_below: Any) -> Any:
    """Eq. 17: x_i from δ_i, δ_{i+1}, the previous y_i and x_{i-1}, which is 0 for i = 1."""
    return delta * y / (delta * y + next_delta * (1 - x_below))


def complexity_ratio_step(epsilon: Any, next_epsilon: Any, x: Any, y_above: Any) -> Any:
    """Eq. 19: y_i from ε_i, ε_{i+1}, x_i and y_{i+1}, which is 0 for i = m - 1."""
    return next_epsilon * x / (next_epsilon * x + epsilon * (1 - y_above))


def first_complexity_ratio(e_below: Any, e: Any, e_last: Any) -> Any:
    """Eq. 22: y_i at the start, from e_{i-1}, e_i and e_m."""
    return (e_last - e) / (e_last - e_below)


def fitness_limit_ratio(d: Any, next_d: Any, e: Any, d_last: Any, e_last: Any) -> Any:
    """Eq. 31: lim f_i/f_{i+1}, from d_i, d_{i+1}, e_i, d_m and e_m."""
    return (d - d_last / e_last * e) / (next_d - d_last / e_last * e)


def complexity_limit_ratio(d: Any, e: Any, e_below: Any, d_last: Any, e_last: Any) -> Any:
    """Eq. 32: lim q_i/q_{i+1}, from d_i, e_i, e_{i-1}, d_m and e_m."""
    return (e_last / d_last * d - e) / (e_last / d_last * d - e_below)
