"""SymPy expressions as balls. SymPy's own `evalf` promises no digits."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import sympy
from flint import acb_poly, arb, arb_mat, ctx, fmpz_poly

from nestsym.errors import InputError
from nestsym.lowrank.balls import EXTRA_BITS_AT_LAST, Uncertain, certain
from nestsym.rationals import as_fmpq

_METHODS = {"exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan"}
_METHODS |= {"asinh", "acosh", "atanh", "erf", "erfc", "gamma", "cot", "coth", "sinc"}
# Symbolic zero tests are slow, so they wait until this much precision has failed.
_BITS_BEFORE_ALGEBRA = 2**11


def ball(expression: Any, values: Mapping[Any, arb] | None = None) -> arb:
    """An enclosure at the working precision; not finite where the expression is not real."""
    known: dict[Any, arb] = dict(values or {})

    def visit(node: Any) -> arb:
        if node not in known:
            known[node] = enclose(node)
        return known[node]

    def enclose(node: Any) -> arb:
        if node.is_Rational:
            return arb(as_fmpq(node))
        if node.is_Symbol or (node.is_Piecewise and node.free_symbols):
            name = min(map(str, node.free_symbols))
            raise InputError(f"digits need numbers, but {name} has no value: use subs({name}=...)")
        if node in (sympy.pi, sympy.E):
            return arb.pi() if node is sympy.pi else arb.const_e()
        if node in (sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I):
            return arb.nan()
        if isinstance(node, sympy.CRootOf) and node.is_real:
            roots = fmpz_poly([int(c) for c in reversed(node.poly.all_coeffs())]).complex_roots()
            return roots[node.index][0].real  # type: ignore[no-any-return]
        if hasattr(node, "enclosure"):
            return node.enclosure()  # type: ignore[no-any-return]
        if node.is_Pow and node.exp.is_Integer:
            return _integer_power(visit(node.base), int(node.exp))
        name = type(node).__name__
        if name in _METHODS:
            return getattr(visit(node.args[0]), name)()  # type: ignore[no-any-return]
        if name not in _OPERATIONS:
            raise InputError(f"there is no certified arithmetic for {name}")
        return _OPERATIONS[name](*map(visit, node.args))  # type: ignore[no-any-return]

    return visit(expression)


def ball_matrix(matrix: Any, values: Mapping[Any, arb] | None = None) -> arb_mat:
    return arb_mat(matrix.rows, matrix.cols, [ball(x, values) for x in matrix])


def _integer_power(base: arb, exponent: int) -> arb:
    # Arb's general power is undefined on a ball that contains zero.
    if 0 < exponent < 64 and base.contains(0):
        return math.prod([base] * exponent, start=arb(1))
    return base**exponent


_OPERATIONS: dict[str, Any] = {
    "Add": lambda *terms: sum(terms),
    "Mul": lambda *factors: math.prod(factors),
    "Pow": lambda base, exponent: base**exponent,
    "Abs": abs,
    "sign": lambda x: x.sgn(),
    "Max": lambda first, *rest: first.max(_OPERATIONS["Max"](*rest)) if rest else first,
    "Min": lambda first, *rest: first.min(_OPERATIONS["Min"](*rest)) if rest else first,
}


def certified(expression: Any, digits: int) -> arb:
    """The value of a constant. It is exactly zero only if algebra says so."""
    try:
        return certain(lambda: [ball(expression)], digits, _BITS_BEFORE_ALGEBRA)[0]
    except Uncertain:
        if _vanishes(expression):
            return arb(0)
    return certain(lambda: [ball(expression)], digits, EXTRA_BITS_AT_LAST)[0]


def _vanishes(expression: Any) -> bool:
    # SymPy would evaluate a `Root`, which leads back here.
    roots = (x for x in expression.atoms(sympy.Function) if hasattr(x, "enclosure"))
    expanded = sympy.expand(expression.xreplace({x: sympy.Dummy(real=True) for x in roots}))
    if expanded == 0 or sympy.simplify(expanded) == 0:
        return True
    if expanded.free_symbols:
        return False
    if expanded.is_algebraic:
        return bool(sympy.minimal_polynomial(expanded).is_Symbol)
    # Σ cᵢ exp(λᵢ) with nested radicals in each cᵢ.
    parts = sympy.collect(expanded, list(expanded.atoms(sympy.exp)), evaluate=False, exact=True)
    return len(parts) > 1 and all(sign(part) == 0 for part in parts.values())


@cache
def sign(constant: Any) -> int:
    try:
        value = certified(constant, 1)
    except Uncertain:
        raise Uncertain(f"cannot decide the sign of {constant!s:.80}") from None
    return int(value > 0) - int(value < 0)


def simple_real_roots(coefficients: Callable[[], list[arb]]) -> list[arb]:
    """Of a polynomial whose roots are real and distinct, descending. The constant comes first."""
    wanted = ctx.prec
    with ctx.workprec(2 * wanted):
        polynomial = acb_poly(coefficients())
        try:
            roots = polynomial.roots(tol=arb(2) ** -wanted, maxprec=4 * wanted)
        except ValueError:
            return [arb.nan()] * polynomial.degree()
    return sorted((root.real for root in roots), key=arb.mid, reverse=True)
