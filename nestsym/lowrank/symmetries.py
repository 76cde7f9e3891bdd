"""Internal and external transformations (Sec. 4), and the ones that map a model onto another."""

from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import arb, ctx

from nestsym.digits import bits_for
from nestsym.errors import InputError
from nestsym.lowrank import building, formulas
from nestsym.lowrank.balls import mpmath_matrix
from nestsym.lowrank.constants import ball, certified
from nestsym.lowrank.entries import Kind, read
from nestsym.lowrank.products import as_array
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic import Symbolic

# How nearly a float matrix must preserve its scalar product.
FLOAT_AGREEMENT = 1e-10


class Equivalence(NamedTuple):
    S: Any
    Q: Any


def vanishes(value: Any, signs: Signs) -> bool:
    return signs.is_zero(sympy.expand(value)) or sympy.simplify(value) == 0


def _isometry(data: Any, name: str, form: Any, model: Reduction, law: str) -> Any:
    entries = read(data, name)
    if entries.values.shape != form.shape:
        raise InputError(
            f"{name} must be {len(form)}×{len(form)}, not {'×'.join(map(str, entries.values.shape))}"
        )
    if max(entries.kind, model.kind) is Kind.FLOAT or (
        entries.kind is Kind.FLOAT and not model.parameters
    ):
        matrix, form = entries.floats(), form.astype(float)
        scale = formulas.network(np.abs(matrix.T), np.abs(form)).max(initial=0)
        wrong = np.abs(formulas.network(matrix.T, form) - form) > FLOAT_AGREEMENT * scale
    else:
        exact, form, signs = (
            entries.expressions(),
            read(form, name).expressions(),
            Signs(model.assumed),
        )
        error = as_array(formulas.network(exact.T, form) - form)
        matrix, wrong = (
            as_array(exact),
            np.vectorize(lambda x: not vanishes(x, signs), [bool])(error),
        )
    for i, j in zip(*np.nonzero(wrong), strict=True):
        raise InputError(f"{name} must satisfy {law}, but that fails at entry [{i}, {j}]")
    return matrix


def _product(left: Any, right: Any) -> Any:
    if (
        Kind.FLOAT in (kinds := {read(x, "a factor").kind for x in (left, right)})
        and len(kinds) > 1
    ):
        try:
            return left.astype(float) @ right.astype(float)
        except TypeError:
            pass
    return left @ right


def internal(model: Reduction, data: Any) -> Reduction:
    metric = as_array(model.metric())
    Q = _isometry(data, "Q", metric, model, "QᵀΔQ = Δ")
    if isinstance(model, Symbolic) and not model.has_nodes:
        exact = read(Q, "Q").expressions()
        return model.with_factors(formulas.network(exact, model.J), model.Delta, model.V * exact.T)
    model.check_nodes()
    return building.of_factors(
        _product(as_array(model.metadegrees()), Q.T), metric, model.tolerance
    )


def external(model: Reduction, data: Any) -> Reduction:
    model.check_whole()
    S = _isometry(data, "S", np.eye(model.size, dtype=int), model, "SᵀS = 1")
    return building.of_factors(
        _product(S, as_array(model.metadegrees())), model.metric(), model.tolerance
    )


def are_equivalent(one: Reduction, other: Reduction) -> bool:
    """They are if they have the same size and spectrum; floats, within the larger tolerance."""
    if str(one.size) != str(other.size):
        return False
    if isinstance(one, Rational) and isinstance(other, Rational):
        return bool(one.B.charpoly() == other.B.charpoly())
    if Kind.FLOAT in (one.kind, other.kind):
        first, second = (float_spectrum(model) for model in (one, other))
        allowed = max(one.tolerance or 0, other.tolerance or 0) * np.abs(first).max(initial=0)
        return len(first) == len(second) and bool((np.abs(first - second) <= allowed).all())
    # A symbol means the same in both, and the one with more assumptions speaks for it.
    symbols = sorted(one.parameters | other.parameters, key=lambda x: len(x.assumptions0))
    by_name = {symbol.name: symbol for symbol in symbols}
    same = {symbol: by_name[symbol.name] for symbol in symbols}
    signs = Signs([x.xreplace(same) for x in (*one.assumed, *other.assumed)])
    first, second = (
        sympy.Matrix(as_array(x.gram()) @ as_array(x.metric())).xreplace(same) for x in (one, other)
    )
    # Newton's identities: the traces of the powers fix the nonzero eigenvalues.
    powers = [sympy.eye(first.rows), sympy.eye(second.rows)]
    for _ in range(max(first.rows, second.rows)):
        powers = [
            (x * y).applyfunc(sympy.expand) for x, y in zip(powers, (first, second), strict=True)
        ]
        if not vanishes(powers[0].trace() - powers[1].trace(), signs):
            return False
    return True


def _repeated(model: Reduction, digits: int | None) -> list[Any]:
    pairs = model.eigenvalues(digits)
    model.check_room(sum(times for _, times in pairs))
    return [value for value, times in pairs for _ in range(times)]


def float_spectrum(model: Reduction) -> Any:
    return np.array(list(map(float, _repeated(model, None if model.kind is Kind.FLOAT else 17))))


def float_eigenvectors(model: Reduction) -> Any:
    model.check_nodes()
    if model.kind is Kind.FLOAT:
        return model.eigenvectors(None)
    return np.array(list(map(float, model.eigenvectors(17)))).reshape(model.size, -1)


def equivalence(one: Reduction, other: Reduction, digits: int | None) -> Equivalence | None:
    if not are_equivalent(one, other):
        return None
    one.check_whole()
    other.check_nodes()
    factors = [as_array(x) for x in (one.metadegrees(), one.metric(), other.metadegrees())]
    if Kind.FLOAT in (one.kind, other.kind):
        if digits is not None:
            raise InputError(
                "float models agree only within a tolerance, so S and Q have no certain digits"
            )
        vectors = [float_eigenvectors(model) for model in (one, other)]
        return Equivalence(
            *_aligned(*vectors, float_spectrum(one), *(x.astype(float) for x in factors))
        )
    if digits is None:
        vectors = [as_array(model.eigenvectors(None)) for model in (one, other)]
        values = np.array(_repeated(one, None), dtype=object)
        return Equivalence(
            *(read(x, "S").expressions() for x in _aligned(*vectors, values, *factors))
        )
    return _certified(one, other, factors, digits)


def _certified(one: Reduction, other: Reduction, factors: list[Any], digits: int) -> Equivalence:
    """Each matrix is certified relative to its largest entry, since its zeros cannot be decided."""
    working = digits + 10
    while True:
        vectors = [
            np.array(x.eigenvectors(working), dtype=object).reshape(one.size, -1)
            for x in (one, other)
        ]
        values = np.array(_repeated(one, working), dtype=object)
        with ctx.workprec(bits_for(working)):
            balls = [np.frompyfunc(lambda x: certified(x, working), 1, 1)(x) for x in factors]  # noqa: B023
            found = [
                (x.shape, list(map(arb, x.ravel()))) for x in _aligned(*vectors, values, *balls)
            ]
            if all(
                x.rad() * 10 ** (digits + 1) < max(abs(y.mid()) for y in flat)
                for _, flat in found
                for x in [max(flat, key=arb.rad, default=None)]
                if flat
            ):
                return Equivalence(
                    *(
                        mpmath_matrix([arb(0) if x.contains(0) else x for x in flat], *shape)
                        for shape, flat in found
                    )
                )
        working *= 2


def _aligned(
    start: Any, goal: Any, values: Any, V: Any, metric: Any, other_V: Any
) -> tuple[Any, Any]:
    """S takes each eigenvector to ± its counterpart, by one reflection; then Q is forced."""
    S, moved = np.eye(len(start), dtype=int).astype(start.dtype), start
    for k in range(len(values)):
        overlap = moved[:, k] @ goal[:, k]
        side = -1 if _is_negative(overlap) else 1
        # This choice of mirror keeps the divisor at 1 or more.
        normal, divisor = moved[:, k] + side * goal[:, k], 1 + side * overlap
        S, moved = (x - np.outer(normal, normal @ x / divisor) for x in (S, moved))
    return S, (metric @ (V.T @ start) / values @ (moved.T @ other_V)).T


def _is_negative(value: Any) -> bool:
    if isinstance(value, sympy.Expr):
        return not value.free_symbols and bool(ball(value) < 0)
    return bool(value < 0)
