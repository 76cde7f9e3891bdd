"""Eq. 5, dX/dt = cX + dAX + X f(AX), solved in r×r and lifted back (Eqs. 6-9, Appendix D).

With A = G Λ Gᵀ for orthonormal eigenvectors G, P = GGᵀ and g(z) = f(z)/z:

    X_RR = G U Gᵀ                       U' = cU + dΛU + U f(ΛU)
    X_RL = G M Gᵀ X_RL(0)               M' = (c + dΛ + U g(ΛU) Λ) M
    X_LR = X_LR(0) G N Gᵀ               N' = N (c + f(ΛU))
    X_LL = e^(ct) X_LL(0) + X_LR(0) G K Gᵀ X_RL(0)      K' = cK + N g(ΛU) Λ M

M and N are the ordered exponentials of Eq. 61 and of the corrected Eq. 62.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import sympy
from scipy import linalg
from scipy.integrate import solve_ivp

from nestsym.errors import InputError
from nestsym.lowrank.entries import Floats, is_sequence, read
from nestsym.lowrank.float_values import float_eigenvectors, float_spectrum
from nestsym.lowrank.functions import Function
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.symbolic_roots import Z

STEP_TOLERANCE = 1e-12
MOST_EVALUATIONS = 500_000

_MATRIX_FUNCTIONS = {
    sympy.exp: linalg.expm,
    sympy.log: linalg.logm,
    sympy.sin: linalg.sinm,
    sympy.cos: linalg.cosm,
    sympy.tan: linalg.tanm,
    sympy.sinh: linalg.sinhm,
    sympy.cosh: linalg.coshm,
    sympy.tanh: linalg.tanhm,
}


@dataclass(frozen=True)
class State:
    """X(t) = growth X(0) + left rightᵀ. `reduced` is U, in the basis of the eigenvectors."""

    reduced: Floats
    growth: float
    start: Any
    left: Floats
    right: Floats

    def matrix(self) -> Floats:
        whole = self.left @ self.right.T
        if np.ndim(self.start):
            return whole + self.growth * self.start  # type: ignore[no-any-return]
        whole[np.diag_indices_from(whole)] += self.growth * self.start
        return whole

    def diagonal(self) -> Floats:
        own = np.diagonal(self.start) if np.ndim(self.start) else self.start
        return self.growth * own + (self.left * self.right).sum(axis=1)  # type: ignore[no-any-return]

    def times(self, vector: Any) -> Floats:
        column = read(vector, "the vector").floats()
        if column.shape != (len(self.left), 1):
            raise InputError(f"the vector must be one column with {len(self.left)} entries")
        moved = self.growth * np.dot(self.start, column) + self.left @ (self.right.T @ column)
        return moved.ravel()  # type: ignore[no-any-return]


def evolve(model: Reduction, time: Any, c: Any, d: Any, f: Function, start: Any) -> State:
    time, c, d = (_number(x, name) for x, name in ((time, "the time"), (c, "c"), (d, "d")))
    if f.parameters:
        raise InputError(f"f needs numbers, but {min(map(str, f.parameters))} has no value")
    if f(0) != 0:
        raise InputError(f"Eq. 5 needs f(0) = 0, not {f(0)}: move the constant into c")
    if c * time > 700:
        raise InputError("the solution is too large for floats")
    values, G = float_spectrum(model), float_eigenvectors(model)
    start = read(start, "X(0)").floats() if is_sequence(start) else _number(start, "X(0)")
    if np.shape(start) not in ((), (len(G), len(G))):
        raise InputError(f"X(0) must be a number or a {len(G)}×{len(G)} matrix")
    columns, rows = np.dot(start, G), np.dot(np.transpose(start), G)
    first = G.T @ columns
    U, M, N, K = _solved(values, first, time, c, d, _divided(f))
    # The parts of X(0) that lead from R out to L, and from L into R.
    outward, inward = columns - G @ first, rows - G @ first.T
    growth, unit = math.exp(c * time), np.eye(len(values))
    mixing = np.block([[U - growth * first, M - growth * unit], [N - growth * unit, K]])
    return State(U, growth, start, np.hstack([G, outward]) @ mixing, np.hstack([G, inward]))


def _number(value: Any, name: str) -> float:
    values = read(value, name).floats()
    if values.size != 1:
        raise InputError(f"{name} must be one number")
    return float(values.item())


def _solved(
    values: Floats, first: Floats, time: float, c: float, d: float, g: Callable[[Floats], Floats]
) -> Any:
    rank, scale = len(values), np.abs(first).max(initial=0) or 1.0
    initial = np.array([first, np.eye(rank), np.eye(rank), np.zeros((rank, rank))])
    if not rank or not time:
        return initial
    Lambda, evaluations = np.diag(values), iter(range(MOST_EVALUATIONS))

    def slope(t: float, flat: Floats) -> Any:
        if next(evaluations, None) is None:
            raise InputError(f"the equation is too stiff to follow beyond t = {t:.6g}")
        U, M, N, _ = state = flat.reshape(initial.shape)
        feedback = g(Lambda @ U) @ Lambda
        drift = d * Lambda + U @ feedback
        changes = np.array([drift @ U, drift @ M, N @ feedback @ U, N @ feedback @ M])
        return (c * state + changes).ravel()

    # Errors are weighed against the size that free decay alone would leave.
    sizes = np.repeat([scale, 1, 1, 1 / scale], rank**2) * math.exp(max(min(c * time, 0), -500))
    with np.errstate(all="ignore"):
        solution = solve_ivp(
            slope,
            (0, time),
            initial.ravel(),
            "DOP853",
            rtol=STEP_TOLERANCE,
            atol=STEP_TOLERANCE * sizes / 100,
        )
    if not solution.success or not np.isfinite(solution.y[:, -1]).all():
        raise InputError(f"the solution blows up near t = {solution.t[-1]:.6g}")
    return solution.y[:, -1].reshape(initial.shape)


def _divided(f: Function) -> Callable[[Floats], Floats]:
    """g(M) is a corner of f([[M, 1], [0, 0]]), also where M is singular or defective."""
    formula = f(Z)

    def g(matrix: Floats) -> Floats:
        rank = len(matrix)
        if not np.isfinite(matrix).all():
            return matrix
        larger = np.eye(2 * rank, k=rank)
        larger[:rank, :rank] = matrix
        return _at_matrix(formula, larger)[:rank, rank:].real  # type: ignore[no-any-return]

    return g


def _at_matrix(node: Any, matrix: Floats) -> Any:
    if not node.has(Z):
        return float(node) * np.eye(len(matrix))
    if node == Z:
        return matrix
    if node.is_Add or node.is_Mul:
        return reduce(
            np.add if node.is_Add else np.matmul, (_at_matrix(x, matrix) for x in node.args)
        )
    if node.is_Pow and node.exp.is_Integer:
        return np.linalg.matrix_power(_at_matrix(node.base, matrix), int(node.exp))
    if node.is_Pow:
        return linalg.expm(
            _at_matrix(node.exp, matrix) @ linalg.logm(_at_matrix(node.base, matrix))
        )
    if node.func not in _MATRIX_FUNCTIONS:
        known = ", ".join(map(str, _MATRIX_FUNCTIONS))
        raise InputError(f"f may use powers and {known}, but not {node.func}")
    return _MATRIX_FUNCTIONS[node.func](_at_matrix(node.args[0], matrix))
