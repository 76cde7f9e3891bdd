"""Many cells of f(A) at once in ball arithmetic, from the r×r core."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import arb, arb_mat, arb_poly, ctx

from nestsym.lowrank.balls import is_certain, matrix_polynomial, precisions
from nestsym.lowrank.selection import Selection

_MOST_ROUNDS = 7


def interpolated_core(
    metric: arb_mat, reduced: arb_mat, points: Sequence[tuple[Any, arb]], at_zero: arb
) -> arb_mat:
    """Δ f₁(B), from f at each distinct eigenvalue of a nonsingular, diagonalisable B."""
    roots = [arb(root) for root, _ in points]
    values = [(value - at_zero) / root for root, value in points]
    polynomial = arb_poly.interpolate(roots, values, algorithm="newton")
    return metric * matrix_polynomial(polynomial.coeffs(), reduced)  # type: ignore[no-any-return]


def enclose_cells(
    selection: Selection,
    core: Callable[[], tuple[arb_mat, arb]],
    convert: Callable[[Any], Any],
    digits: int,
) -> list[arb | None]:
    """`core` gives the core and f(0). A cell that more precision does not help is left as None."""
    cells: list[arb | None] = [None] * len(selection.cells)
    pending = list(range(len(cells)))
    for _, precision in zip(range(_MOST_ROUNDS), precisions(digits), strict=False):
        with ctx.workprec(precision):
            middle, at_zero = core()
            right = middle * convert(selection.right).transpose()
            balls = selection.contract(convert(selection.left), right)
            for place in pending:
                offset = selection.offsets[place]
                ball = arb(balls[place]) + (at_zero * convert(offset) if offset else 0)
                if is_certain(ball, digits):
                    cells[place] = ball
        before, pending = len(pending), [place for place in pending if cells[place] is None]
        if not pending or len(pending) == before < len(cells):
            break
    return cells
