"""What a staircase's answers become when its gaps, or the step, are SymPy symbols."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from sympy import Add, And, Dummy, Ge, Gt, Mul, Piecewise, S, cancel, factorial, false, true

from nestsym.errors import InputError

MOST_SYMBOLIC_GROUPS = 30


def is_block(e: Sequence[int], d: Sequence[Any], j: int, k: int) -> Any:
    """Corners j and k bound a block: Eq. 28 between them, and no corner below their line."""
    conditions = []
    for i in set(range(len(e))) - {j, k}:
        height = S.One * (d[i] - d[j]) * (e[k] - e[j]) - (d[k] - d[j]) * (e[i] - e[j])
        conditions.append((Gt if j < i < k else Ge)(height.expand(), 0))
    return And(*conditions)


def first_is_greatest(delta: Sequence[Any]) -> Any:
    return And(*(Gt(delta[0], gap) for gap in delta[1:]))


def ratios_by_case(
    e: Sequence[int], d: Sequence[Any], ratio: Callable[..., Any]
) -> tuple[Any, ...]:
    """At each inner corner, the ratio in each block that can hold it; on the hull it is 0."""
    m = len(e) - 1
    if m > MOST_SYMBOLIC_GROUPS:
        raise InputError(f"symbolic FCM ratios take at most {MOST_SYMBOLIC_GROUPS} groups, not {m}")
    condition = cache(lambda j, k: is_block(e, d, j, k))

    def at_corner(i: int) -> Any:
        cases = []
        for j, k in ((j, k) for j in range(i) for k in range(m, i, -1)):
            if condition(j, k) is not false:
                formula = cancel(ratio(e, d, j, i, k, lambda value: S.One * value))
                if condition(j, k) is true:
                    return formula
                cases.append((formula, condition(j, k)))
        return Piecewise(*cases, (0, True), evaluate=False) if cases else S.Zero

    return tuple(map(at_corner, range(1, m)))


def mem_closed_form(delta: Sequence[Any], n: Any) -> list[Any]:
    """F_i at step n: the sum of the residues of x^(n+i−1) / Π_{j≤i} (x − δ_j)."""
    x = Dummy(positive=True)

    def fitness(i: int) -> Any:
        orders = Counter(delta[:i])
        residues = []
        for pole, order in orders.items():
            others = Mul(*((x - gap) ** orders[gap] for gap in orders if gap != pole))
            derivative = (x ** (n + i - 1) / others).diff(x, order - 1)
            residues.append(derivative.subs(x, pole) / factorial(order - 1))
        return Add(*residues).expand()

    return [fitness(i + 1) for i in range(len(delta))]
