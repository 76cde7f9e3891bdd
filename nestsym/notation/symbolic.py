"""Terms as SymPy expressions and back. SymPy simplifies on sight, so nothing here is trusted."""

import operator as python
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy
from sympy.logic.boolalg import BooleanFunction

from nestsym.kernel.definitions import Definition
from nestsym.kernel.language import numbers
from nestsym.kernel.language.calculus import LIMIT_AT
from nestsym.kernel.language.ranges import Sum
from nestsym.kernel.terms import (
    APPLY,
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    NUMBER,
    OPERATORS,
    SYMBOL,
    KernelError,
    Term,
    as_term,
)
from nestsym.notation.patterns import changed_parameters, side_of_limit

_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in ("exp", "log", "sin", "cos", "tan", "atan")},
    **{name: getattr(sympy, name) for name in ("sinh", "cosh", "tanh", "floor", "factorial")},
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "binomial": sympy.binomial,
}
_RELATIONS = {name: getattr(sympy, name.title()) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def _over(kind: Any) -> Callable[..., Any]:
    return lambda f, low, high=sympy.oo: kind(f.expr, (*f.variables, low, high))


def _at_infinity(f: Any) -> Any:
    return sympy.Limit(f.expr, *f.variables, sympy.oo)


def _derivative(f: Any, point: Any) -> Any:
    slope = sympy.Derivative(f.expr, *f.variables)
    return slope if f.variables == (point,) else sympy.Subs(slope, *f.variables, point)


_MEANINGS: dict[str, Callable[..., Any]] = {
    **_FUNCTIONS,
    **{name: getattr(python, name) for name in ("add", "sub", "mul", "neg", "pow")},
    **{f"matrix_{name}": getattr(python, name) for name in ("add", "sub", "mul", "neg", "pow")},
    "div": python.truediv,
    "matmul": python.mul,
    "sqrt": sympy.sqrt,
    "pi": lambda: sympy.pi,
    "max": sympy.Max,
    "min": sympy.Min,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "implies": sympy.Implies,
    "iff": sympy.Equivalent,
    "limit": _at_infinity,
    "sum": _over(sympy.Sum),
    "series": _over(sympy.Sum),
    "integral": _over(sympy.Integral),
    "product": _over(sympy.Product),
    "infinite_product": _over(sympy.Product),
    "if": lambda test, then, otherwise: sympy.Piecewise((then, test), (otherwise, True)),
    "tends_to": lambda f, value: sympy.Eq(_at_infinity(f), value, evaluate=False),
    "tends_to_infinity": lambda f: sympy.Eq(_at_infinity(f), sympy.oo, evaluate=False),
    "derivative": _derivative,
    "integral_from": _over(sympy.Integral),
    "integral_up_to": lambda f, high: _over(sympy.Integral)(f, -sympy.oo, high),
    "integral_over_line": lambda f: _over(sympy.Integral)(f, -sympy.oo),
    "has_derivative": lambda f, x, slope: sympy.Eq(_derivative(f, x), slope, evaluate=False),
}


def sympy_symbol(variable: Term) -> Any:
    if variable.sort is MATRIX:
        return sympy.Symbol(variable.name, commutative=False)
    return sympy.Symbol(variable.name, **{"integer" if variable.sort is INT else "real": True})


@cache
def _predicate(name: str) -> Any:
    """A formula that SymPy has no notion of, such as a quantified one."""
    return type(name, (BooleanFunction,), {})


def _named(name: str, term: Term, *args: Any) -> Any:
    if term.sort is BOOL:
        return _predicate(name)(*args)
    kind = {"commutative": False} if term.sort is MATRIX else {}
    return sympy.Function(name, **kind)(*args) if args else sympy.Symbol(name, **kind)


def to_sympy(term: Term, symbols: Mapping[Term, Any] | None = None) -> Any:
    """`symbols` gives expressions for symbols or other subterms, in place of the usual ones.

    Matrices become noncommutative symbols, and operators that SymPy lacks become named functions.
    A defined `a(n)` with 2 put for its parameter `r` becomes `a[r](n, 2)`.
    """

    @cache
    def visit(node: Term) -> Any:
        op, args = node.op, node.args
        if symbols and node in symbols:
            return symbols[node]
        if op is NUMBER:
            return sympy.Rational(node.value.numerator, node.value.denominator)
        if op is SYMBOL:
            return sympy_symbol(node)
        if op is LAMBDA:
            return sympy.Lambda(tuple(map(visit, args[:-1])), visit(args[-1]))
        if op is APPLY:
            return _named(args[0].name, node, *map(visit, args[1:]))
        if isinstance(op, Definition):
            changed = changed_parameters(op, args)
            name = op.name + "".join(f"[{own.name}]" for own in changed)
            return _named(name, node, *map(visit, (*args[: len(op.variables)], *changed.values())))
        if op is LIMIT_AT:
            f, side = visit(args[0]), side_of_limit(node) or "+-"
            return sympy.Limit(f.expr, *f.variables, visit(args[2]), side)
        if op.name in _RELATIONS:
            return _RELATIONS[op.name](*map(visit, args), evaluate=False)
        if op.name in _MEANINGS:
            return _MEANINGS[op.name](*map(visit, args))
        return _named(op.name, node, *map(visit, args))

    return visit(term)


def from_sympy(expression: Any, terms: Mapping[Any, Term]) -> Term:
    """An elementary expression as a term. `terms` says what its symbols stand for."""
    if expression in terms:
        return terms[expression]
    if expression.is_Rational:
        return as_term(Fraction(int(expression.p), int(expression.q)))
    if expression is sympy.pi:
        return numbers.pi
    if expression is sympy.E:
        return numbers.exp(1)
    if expression.is_Mul and expression.could_extract_minus_sign():
        return -from_sympy(-expression, terms)
    if expression.is_Mul or expression.is_Pow:
        above, below = sympy.fraction(expression, exact=True)
        if below != 1:
            return from_sympy(above, terms) / from_sympy(below, terms)
    if expression.is_Add:
        first, *rest = sorted(
            expression.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign()
        )
        total = from_sympy(first, terms)
        for part in rest:
            negative = part.could_extract_minus_sign()
            total = (
                total - from_sympy(-part, terms) if negative else total + from_sympy(part, terms)
            )
        return total
    if isinstance(expression, sympy.Sum) and len(expression.limits) == 1:
        index, low, high = (from_sympy(part, terms) for part in expression.limits[0])
        return Sum(from_sympy(expression.function, terms), (index, low, high))
    args = [from_sympy(arg, terms) for arg in expression.args]
    if expression.is_Pow:
        return numbers.sqrt(args[0]) if expression.exp is sympy.S.Half else args[0] ** args[1]
    if expression.is_Mul:
        return reduce(python.mul, args)
    if isinstance(expression, sympy.Max | sympy.Min):
        return (numbers.Max if isinstance(expression, sympy.Max) else numbers.Min)(*args)
    for name, function in _FUNCTIONS.items():
        if expression.func is function:
            return OPERATORS[name](*args)
    raise KernelError(f"{expression} has no counterpart among the kernel's terms")
