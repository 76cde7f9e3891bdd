"""Wu et al.'s closed forms, worked out by SymPy from the recurrences.

Each function takes SymPy symbols. Its result is a candidate, which the catalogue then proves equal
to the printed formula. SymPy is imported late, so that only claims with a derivation load it.
"""

from typing import Any

from nestsym.nested.formulas import complexity_ratio_step, fitness_ratio_step, mem_step


def _solve(equations: list[Any], unknowns: list[Any]) -> list[dict[Any, Any]]:
    from sympy import solve

    return list(solve(equations, unknowns, dict=True, simplify=False, check=False))


def _unknowns(names: str) -> Any:
    from sympy import Dummy, symbols

    return symbols(names, cls=Dummy)


def unrolled_mem_fitness(gap: Any, below: Any, n: Any, k: Any) -> Any:
    """Eq. 4 solved for step n, where `below` is the fitness of the country before at step k."""
    from sympy import Sum

    (previous,) = _unknowns("previous,")
    step = mem_step(below, previous, gap)
    factor, source = step.diff(previous), step.subs(previous, 0)
    return factor**n + Sum(factor ** (n - k) * source, (k, 1, n))


def mem_limit_ratio(gap: Any, growth: Any) -> Any:
    """Where F_i/F_{i+1} settles under Eq. 4 if F_i grows by the factor `growth` each step.

    It falls from 1, so it stops at the greatest fixed point.
    """
    from sympy import Max

    (ratio,) = _unknowns("ratio,")
    fixed = ratio * mem_step(growth * ratio, 1, gap) - growth * ratio
    return Max(*(solution[ratio] for solution in _solve([fixed], [ratio])))


def next_fitness_ratio(delta: Any, next_delta: Any, y: Any, x_below: Any) -> Any:
    """x_i from the differences of the first line of Eq. 13, in units of f_i."""
    x, q, next_q = _unknowns("x q next_q")
    equations = [1 - x_below - delta * q, 1 - x - x * next_delta * next_q, q - y * next_q]
    return _solve(equations, [x, q, next_q])[0][x]


def next_complexity_ratio(epsilon: Any, next_epsilon: Any, x: Any, y_above: Any) -> Any:
    """y_i from the differences of the second line of Eq. 13, in units of 1/q_{i+1}."""
    y, f, next_f = _unknowns("y f next_f")
    equations = [next_f * (1 - y_above) - next_epsilon, f * (1 - y) - y * epsilon, f - x * next_f]
    return _solve(equations, [y, f, next_f])[0][y]


def _positive_fixed_point(d: Any, e: Any, d_last: Any, e_last: Any) -> tuple[Any, Any]:
    """The height u_i = δ_{i+1} x_i/(1 - x_i) and the slope u_i (1 - y_i)/(ε_i y_i) in the limit.

    Eq. 19 makes the slope the same for every i. Eq. 17 makes each rise of the height linear in δ_i
    and ε_i, so the rises add up to the same function of d_i and e_i. The last height is zero.
    """
    u, below, slope, next_slope = _unknowns("u below slope next_slope")
    delta, next_delta, epsilon, next_epsilon = _unknowns("delta next_delta epsilon next_epsilon")
    x, x_below, y = u / (u + next_delta), below / (below + delta), u / (u + slope * epsilon)
    (height,) = _nonzero(x - fitness_ratio_step(delta, next_delta, y, x_below), u)
    next_u = height.subs({below: u, delta: next_delta, epsilon: next_epsilon}).subs(
        slope, next_slope
    )
    y_above = next_u / (next_u + next_slope * next_epsilon)
    (same,) = _nonzero(y - complexity_ratio_step(epsilon, next_epsilon, x, y_above), next_slope)
    if same != slope or (height - below).expand().has(below):
        raise ArithmeticError("the fixed point does not telescope")
    total = (height - below).expand().subs({delta: d, epsilon: e})
    (constant,) = _nonzero(total.subs({d: d_last, e: e_last}), slope)
    return total.subs(slope, constant), constant


def _nonzero(residual: Any, unknown: Any) -> list[Any]:
    numerator = residual.together().as_numer_denom()[0]
    return [found[unknown] for found in _solve([numerator], [unknown]) if found[unknown] != 0]


def fitness_limit_ratio(d: Any, next_delta: Any, e: Any, d_last: Any, e_last: Any) -> Any:
    height, _ = _positive_fixed_point(d, e, d_last, e_last)
    return height / (height + next_delta)


def complexity_limit_ratio(d: Any, epsilon: Any, e: Any, d_last: Any, e_last: Any) -> Any:
    height, slope = _positive_fixed_point(d, e, d_last, e_last)
    return height / (height + slope * epsilon)
