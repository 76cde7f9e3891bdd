"""Symbols for claims. They carry no assumptions: a claim states its own, in `given`."""

from nestsym.kernel.terms import INT, MATRIX, REAL, Arrow, Sort, Term, symbol


def real(name: str, latex: str | None = None) -> Term:
    return symbol(name, REAL, latex)


def integer(name: str, latex: str | None = None) -> Term:
    return symbol(name, INT, latex)


def matrix(name: str, latex: str | None = None) -> Term:
    """A real matrix of any shape; `has_shape` says which."""
    return symbol(name, MATRIX, latex)


def reals(names: str) -> list[Term]:
    return [real(name) for name in names.split()]


def integers(names: str) -> list[Term]:
    return [integer(name) for name in names.split()]


def matrices(names: str) -> list[Term]:
    return [matrix(name) for name in names.split()]


def sequence(name: str, latex: str | None = None, indices: int = 1, of: Sort = REAL) -> Term:
    """A function of integers. In `latex`, #1, #2, ... stand for them: `F_{#2}^{(#1)}`."""
    return symbol(name, Arrow((INT,) * indices, of), latex)


def function(name: str, latex: str | None = None, of: Sort = REAL) -> Term:
    """A function of one real."""
    return symbol(name, Arrow((REAL,), of), latex)
