"""The set of test vectors: which inputs there are, in each regime and class."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from random import Random
from typing import Any

import numpy as np

from nestsym.digits import checked_digits
from nestsym.errors import InputError
from nestsym.experiments import at_step, float_iterates, model_a
from nestsym.nested.iteration import Order
from nestsym.nested.links import Array
from nestsym.nested.metrics import METRICS
from nestsym.nested.staircase import Staircase
from nestsym.testing import samples
from nestsym.testing.answers import (
    DIGITS,
    MOST_EXACT_STEPS,
    Vector,
    iterate_vector,
    limit_vector,
    model_vector,
)
from nestsym.testing.judging import judge
from nestsym.testing.vector_files import FORMAT, SECTIONS, VERSION

LEAST_DIGITS, MOST_DIGITS = 17, 1000
# A required limit is within this error after this many sweeps, or twice as many steps of Eq. 1.
FAIR_SWEEPS, FAIR_ERROR = 200, 1e-9

_DEGREES = {
    "positive": [[1], [2], [2, 3], [3, 5, 6], [9, 17]],
    "exponential": [[1, 3], [8, 17]],
    "power": [[1, 2]],
    "ties": [[1, 1], [3, 3, 4]],
}
_ALTERNATING = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
_TINY = 2.0**-30


def make_vectors(seed: int = 0, digits: int = DIGITS) -> dict[str, Any]:
    """All the vectors, as they stand in the JSON. A seed gives the same ones on every run."""
    if checked_digits(digits, MOST_DIGITS) < LEAST_DIGITS:
        raise InputError(f"vectors need {LEAST_DIGITS} digits or more, to fill a float")
    head = {"format": FORMAT, "version": VERSION, "seed": seed, "digits": digits}
    return head | {name: section(name, seed, digits) for name in SECTIONS}


def section(name: str, seed: int = 0, digits: int = DIGITS) -> list[Vector]:
    """The vectors of one of the `SECTIONS`, smallest first."""
    random = Random(f"{name} {seed}")
    if name in METRICS:
        vectors = _limits(random, name, digits)
    else:
        vectors = _iterates(random) if name == "iterates" else _models(random, digits)
    first_of_each: dict[str, Vector] = {}
    for vector in vectors:
        first_of_each.setdefault(vector["id"], vector)
    return sorted(first_of_each.values(), key=lambda vector: np.prod(vector["shape"]))


def is_fair(vector: Vector, metric: str) -> bool:
    """Whether the plain iteration gets there in good time, so that a failure is the code's."""
    steps = FAIR_SWEEPS * (2 if metric == "fcm" else 1)
    scores = at_step(float_iterates(vector["matrix"], metric), steps)
    answer = {"fitness": scores.fitness, "complexity": scores.complexity}
    return vector["certified"] and judge(vector, answer, FAIR_ERROR).fault is None


def _limits(random: Random, metric: str, digits: int) -> Iterator[Vector]:
    def some(regime: str, number: int, draw: Callable[[], Array]) -> Iterator[Vector]:
        drawn = (samples.shuffled(random, draw()) for _ in count())
        vectors = (limit_vector(matrix, metric, regime, digits) for matrix in drawn)
        return islice((v for v in vectors if regime == "power" or is_fair(v, metric)), number)

    for regime, fixed in _DEGREES.items():
        for degrees in fixed:
            yield limit_vector(Staircase.from_degrees(degrees).matrix(), metric, regime, digits)

        def stairs(regime: str = regime) -> Array:
            return samples.staircase(random, metric, regime).matrix()

        yield from some(regime, 2 if regime in ("power", "ties") else 4, stairs)

    def not_nested() -> Array:
        """Two of its rows each hold a column that the other lacks."""
        matrix = samples.matrix(random)
        while len(matrix) < 2 or matrix.shape[1] < 2:
            matrix = samples.matrix(random)
        matrix[:2, :2] = np.eye(2)
        return matrix

    def disconnected() -> Array:
        return samples.side_by_side(samples.matrix(random, 3, 4), samples.matrix(random, 3, 4))

    def noisy() -> Array:
        matrix = model_a(12, 0.5, 30).matrix()
        for _ in range(20):
            matrix[random.randrange(11), random.randrange(1, 30)] ^= 1
        return matrix

    equal_growth = samples.side_by_side(np.array([[1, 1, 0], [1, 1, 1]]), np.ones((2, 3), int))
    for matrix in (_ALTERNATING, equal_growth):
        yield limit_vector(matrix, metric, "disconnected", digits)
    yield from some("not nested", 8, not_nested)
    yield from some("not nested", 1, noisy)
    yield from some("disconnected", 3, disconnected)


def _iterates(random: Random) -> Iterator[Vector]:
    stairs = [Staircase.from_degrees(degrees).matrix() for degrees in ([1, 2], [3, 5, 6])]
    variants: list[tuple[str, Order]] = [
        ("fcm", "simultaneous"),
        ("fcm", "sweep"),
        ("mem", "sweep"),
    ]
    for matrix in [*stairs, _ALTERNATING, samples.matrix(random, 4, 4)]:
        for metric, order in variants:
            for step in range(1, MOST_EXACT_STEPS + 1):
                yield iterate_vector(matrix, metric, order, step)


def _models(random: Random, digits: int) -> Iterator[Vector]:
    for rank in (1, 2, 3):
        for signature in range(rank + 1):
            size = rank + random.randint(1, 3)
            yield model_vector(*samples.factors(random, rank, signature, size), "class", digits)

    V, _ = samples.factors(random, 2, 1, 4)
    for sign in (1, -1):
        yield model_vector(V, np.diag([1, sign * _TINY]), "near-degenerate", digits)
        nearly_parallel = V @ np.array([[1, 1], [0, 2.0**-15]])
        yield model_vector(nearly_parallel, np.diag([1, sign]), "near-degenerate", digits)
    yield model_vector(np.eye(2), np.diag([1, 1 + _TINY]), "near-degenerate", digits)
    yield model_vector(np.ones((3, 1)), np.array([[20]]), "large", digits)
    # The eigenvalue is 711, whose exponential is no float, though every entry is one.
    yield model_vector(np.ones((8, 1)), np.array([[88.875]]), "overflow", digits)

    graphs = [1 - np.eye(size, dtype=int) for size in (2, 3, 12)]
    for graph in [*graphs, *(samples.graph(random, size) for size in (4, 5, 6, 7, 8))]:
        if graph.any():
            yield model_vector(*_graph_factors(graph), "graph", digits)


def _graph_factors(graph: Array) -> tuple[Array, Array]:
    """V and Δ, where Δ is the graph on nodes whose rows are a basis for the others."""
    from sympy import Matrix

    echelon, basis = Matrix(graph).rref()
    return np.array(echelon[: len(basis), :].T), graph[np.ix_(basis, basis)]
