"""Equations between matrices of any size, by reducing words."""

import pytest

from nestsym.claims.api import And, Eq, Ne, function, matrices, reals
from nestsym.claims.matrix_api import Identity, Matrix, Zero, has_shape, inverse, is_symmetric
from nestsym.kernel.terms import INT, symbol
from nestsym.provers.core import ProofFailed, prove

n, r = symbol("n", INT), symbol("r", INT)
M, N, V = matrices("M N V")
x, y = reals("x y")
SHAPES = And(has_shape(M, n, n), has_shape(N, n, n), has_shape(V, n, r))
ONE = Identity(n)

TRUE = [
    (And(), Eq((M + N) @ (M - N), M @ M - M @ N + N @ M - N @ N)),
    (is_symmetric(M), is_symmetric(V.T @ M @ V)),
    (Eq(M @ M, M), Eq((ONE - M) @ (ONE - M), ONE - M)),
    (Eq(M @ N, ONE), Eq(N.T @ M.T @ V, V)),
    (Eq(M @ V, Zero(n, r)), Eq((N @ M + ONE) @ V, V)),
    (Eq(M, V @ V.T) & Eq(inverse(M) @ M, ONE), Eq(inverse(M) @ V @ V.T @ N, N)),
    (Eq(V.T @ V, x * Identity(r)) & Ne(x, 0), Eq(V @ V.T @ V / x, V)),
    (Eq(x * x, y), Eq(x * (x * M), y * M)),
    ((x > 0) & ((x < 0) >> Eq(M, N)) & ((x > 0) >> Eq(M, ONE)), Eq(M @ N, N)),
    (Eq(x * y, 1), Eq(Matrix([[x, 1], [0, 1]]) @ Matrix([[y, -y], [0, 1]]), Identity(2))),
]
FALSE = [
    (And(), Eq(M @ N, N @ M)),
    (And(), Eq(V @ M - V @ M, Zero(r, r))),
    (And(), Eq(V.T @ V @ ONE, V.T @ V)),
    (is_symmetric(M) & is_symmetric(N), is_symmetric(M @ N)),
    (Eq(V.T @ V, Identity(r)), Eq(V @ V.T, ONE)),
    (Eq(V.T @ V, x * Identity(r)), Eq(V @ V.T @ V / x, V)),
    ((x > 0) >> Eq(M, ONE), Eq(M @ N, N)),
    (Eq(M, N @ M @ N), Eq(M, N)),
]


@pytest.mark.parametrize(("given", "goal"), TRUE)
def test_proves(given, goal):
    formula = And(SHAPES, given) >> goal
    theorem = prove(formula)
    assert theorem.formula is formula
    assert not theorem.assumptions


@pytest.mark.parametrize(("given", "goal"), FALSE)
def test_fails_on_what_is_false(given, goal):
    with pytest.raises(ProofFailed):
        prove(And(SHAPES, given) >> goal)


def test_equations_that_lead_back_to_themselves_are_not_unfolded_for_ever():
    f = function("f")
    with pytest.raises(ProofFailed):
        prove(And(Eq(x, f(y) * (y + 1)), Eq(y, f(x) * (x + 1))) >> Eq(x, y))
