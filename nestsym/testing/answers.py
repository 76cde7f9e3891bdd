"""One test vector: an input with its exact or certified answer, as it stands in the JSON."""

import hashlib
import json
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import mpmath
import numpy as np

import nestsym
from nestsym.digits import exact_text
from nestsym.nested.iteration import Order, at_step, fcm_iterates, mem_iterates
from nestsym.nested.links import Array

Vector = dict[str, Any]
DIGITS = 30
MOST_EXACT_STEPS = 3


def limit_vector(matrix: Array, metric: str, regime: str = "", digits: int = DIGITS) -> Vector:
    found = nestsym.limits(matrix, metric, digits)
    top = found.blocks[-1]
    is_slow = any(block.growth == top.growth and not block.survives for block in found.blocks)
    # FCM blocks that survive side by side owe their scales to the start, even where they are twins.
    is_free = metric == "fcm" and not is_slow and sum(b.survives for b in found.blocks) > 1
    limits = {
        name: [None if is_free and score != 0 else score for score in scores]
        for name, scores in (("fitness", found.fitness), ("complexity", found.complexity))
    }
    return {
        "id": _identity(metric, matrix.tolist()),
        "regime": regime,
        "shape": list(matrix.shape),
        "matrix": matrix.tolist(),
        "convergence": "power" if is_slow else "exponential",
        "required": not is_slow,
        "determined": found.is_determined and not is_free,
        "certified": all(block.certified for block in found.blocks),
        **{name: _texts(scores) for name, scores in limits.items()},
        "blocks": [
            {
                "growth": exact_text(block.growth),
                "power": exact_text(block.power),
                "survives": block.survives,
                "rows": list(map(int, block.rows)),
                "columns": list(map(int, block.columns)),
                "fitness": _texts(block.fitness),
                "complexity": _texts(block.complexity),
            }
            for block in found.blocks
        ],
        "floats": {name: _floats(scores) for name, scores in limits.items()},
    }


def iterate_vector(matrix: Array, metric: str, order: Order, step: int) -> Vector:
    """Exact FCM iterates grow fivefold in length with each step, so later ones are in mpmath."""
    with mpmath.workdps(2 * DIGITS):
        one = Fraction(1) if step <= MOST_EXACT_STEPS else mpmath.mpf(1)
        if metric == "mem":
            iterates = mem_iterates(matrix, one)
        else:
            iterates = fcm_iterates(matrix, one, order=order)
        found = at_step(iterates, step)._asdict()
        # Eq. 3 leaves the complexity unnormalised.
        scores = {name: [x * len(xs) / sum(xs) for x in xs] for name, xs in found.items()}
    return {
        "id": _identity("iterate", [matrix.tolist(), metric, order, step]),
        "regime": "early iterates",
        "shape": list(matrix.shape),
        "matrix": matrix.tolist(),
        "metric": metric,
        "order": order,
        "step": step,
        "required": True,
        **{name: _texts(values) for name, values in scores.items()},
        "floats": {name: _floats(values) for name, values in scores.items()},
    }


def model_vector(V: Array, Delta: Array, regime: str = "", digits: int = DIGITS) -> Vector:
    """V has independent columns and Δ is invertible, so that Ψ belongs to this very V."""
    exact = np.vectorize(Fraction, [object])
    V, Delta = exact(V.astype(object)), exact(Delta.astype(object))
    model = nestsym.Model(V.tolist(), Delta.tolist())
    spectrum = [
        Fraction(value) if isinstance(value, Rational) else decimal
        for value, decimal in zip(model.spectrum(), model.spectrum(digits + 2), strict=True)
    ]
    psi = model.psi(digits + 2).tolist()
    vector = communicability_vector(V @ Delta @ V.T, regime, digits)
    vector["floats"] |= {"spectrum": _floats(spectrum), "psi": list(map(_floats, psi))}
    return vector | {
        "id": _identity("model", [list(map(_texts, factor.tolist())) for factor in (V, Delta)]),
        "V": list(map(_texts, V.tolist())),
        "Delta": list(map(_texts, Delta.tolist())),
        "rank": model.rank,
        "signature": model.signature,
        "class": model.label,
        "spectrum": _texts(spectrum, digits),
        "psi": [_texts(row, digits) for row in psi],
    }


def communicability_vector(matrix: Array, regime: str = "", digits: int = DIGITS) -> Vector:
    exact = [[Fraction(entry) for entry in row] for row in matrix.tolist()]
    exponential = nestsym.Model.from_matrix(exact).communicability(digits + 2).tolist()
    return {
        "id": _identity("matrix", list(map(_texts, exact))),
        "regime": regime,
        "shape": list(matrix.shape),
        "matrix": list(map(_floats, exact)),
        "required": regime != "overflow",
        "communicability": [_texts(row, digits) for row in exponential],
        "floats": {"communicability": list(map(_floats, exponential))},
    }


def _identity(kind: str, content: object) -> str:
    """The same input has the same id in every release, and no other input has it."""
    return f"{kind}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]}"


def _texts(numbers: Iterable[Any], digits: int = DIGITS) -> list[str | None]:
    return [None if number is None else _text(number, digits) for number in numbers]


def _text(number: Any, digits: int) -> str:
    if isinstance(number, Decimal):
        return str(number)
    if isinstance(number, int | Fraction) or number == 0:
        return exact_text(Fraction(number or 0))
    return str(number.context.nstr(number, digits, strip_zeros=False))


def _floats(numbers: Iterable[Any]) -> list[float | None]:
    return [None if number is None else float(number) for number in numbers]
