"""Which classes are products of smaller ones, and whether a given model is (Sec. 5, corrected)."""

from numbers import Integral
from typing import Any

import numpy as np
import sympy

from nestsym.errors import InputError
from nestsym.lowrank import building
from nestsym.lowrank.entries import Kind, as_array
from nestsym.lowrank.products import Product, product
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import text_of
from nestsym.lowrank.signs import Signs

MOST_FACTORISATIONS = 10**6


def class_factors(rank: int, signature: int) -> list[tuple[str, str]]:
    """All r₁.p₁ and r₂.p₂ with 1 < r₁ ≤ r₂ whose product is in the class: r and 2p - r multiply."""
    if not (
        isinstance(rank, Integral) and isinstance(signature, Integral) and 0 <= signature <= rank
    ):
        raise InputError(
            f"a class needs whole numbers with 0 ≤ p ≤ r, not r = {rank}, p = {signature}"
        )
    if rank > MOST_FACTORISATIONS:
        raise InputError(f"classes are factored up to rank {MOST_FACTORISATIONS:,}")
    excess, found = 2 * signature - rank, []
    for small in sympy.divisors(rank):
        large = rank // small
        if not 1 < small <= large:
            continue
        for first in range(small, -small - 1, -2):
            if first:
                seconds: Any = [excess // first] if excess % first == 0 else []
            else:
                seconds = range(large, -large - 1, -2) if excess == 0 else []
            found += [
                (f"{small}.{(small + first) // 2}", f"{large}.{(large + second) // 2}")
                for second in seconds
                if abs(second) <= large
                and (large - second) % 2 == 0
                and (small < large or second <= first)
            ]
    return found


def separate(model: Reduction, first_size: int) -> tuple[Reduction, Reduction] | None:
    """The realignment test, which unlike Eq. 17 also holds at trace zero. A is never formed."""
    model.check_nodes()
    if not (isinstance(first_size, Integral) and first_size >= 1 and model.size % first_size == 0):
        raise InputError(
            f"the size of a factor must divide the {text_of(model.size)} nodes, but"
            f" {first_size!r} does not"
        )
    if isinstance(model, Product) and (found := _between_factors(model, first_size)):
        return found
    V, metric = as_array(model.metadegrees()), as_array(model.metric())
    grid = V.reshape(first_size, model.size // first_size, V.shape[1])
    if not model.eigenvalues(None):
        return _symmetric_part(grid[:, 0], metric * 0, grid[:, 0]), _symmetric_part(
            grid[0], metric * 0, grid[0]
        )
    # One nonzero entry fixes both factors, up to a scale that goes to the first.
    row = _pivot(((V @ metric @ as_array(model.gram()) @ metric) * V).sum(axis=1), model)
    links = V @ (metric @ V[row])
    column = _pivot(links, model)
    (i, k), (j, l) = divmod(row, grid.shape[1]), divmod(column, grid.shape[1])
    first = _symmetric_part(grid[:, k], metric, grid[:, l], model.tolerance)
    second = _symmetric_part(grid[i], metric / links[column], grid[j], model.tolerance)
    if (
        not model.parameters
        and first.cases()[0].rank * second.cases()[0].rank != model.cases()[0].rank
    ):
        return None
    rows, weights = (
        np.kron(*(as_array(getattr(x, field)()) for x in (first, second)))
        for field in ("metadegrees", "metric")
    )
    gap = np.zeros((len(metric), len(weights)), dtype=int)
    difference = building.of_factors(
        np.hstack([V, rows]), np.block([[metric, gap], [gap.T, -weights]]), model.tolerance
    )
    return None if difference.eigenvalues(None) else (first, second)


def _between_factors(model: Product, first_size: int) -> tuple[Reduction, Reduction] | None:
    factors = [(factor, 1) for factor, tau in model.powers for _ in range(tau)]
    size = 1
    for count, (factor, _) in enumerate(factors[:-1], start=1):
        size *= factor.size
        if size == first_size:
            return product(factors[:count]), product(factors[count:])
    return None


def _pivot(values: Any, model: Reduction) -> int:
    if model.kind is Kind.FLOAT:
        return int(np.abs(values).argmax())
    signs = Signs(model.assumed)
    return next(place for place, value in enumerate(values) if not signs.is_zero(value))


def _symmetric_part(
    left: Any, metric: Any, right: Any, tolerance: float | None = None
) -> Reduction:
    """Of left Δ rightᵀ. Antisymmetric factors are not models, and leave nothing here."""
    if np.array_equal(left, right):
        return building.of_factors(left, metric, tolerance)
    swap = np.array([[0, 1], [1, 0]])
    return building.of_factors(np.hstack([left, right]), np.kron(swap, metric / 2), tolerance)
