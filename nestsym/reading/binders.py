"""The meaning of sums, products, limits, derivatives and integrals, and of `oo` in them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from nestsym.kernel.language import calculus
from nestsym.kernel.language.calculus import DERIVATIVE, LIMIT_AT, Integral, LimitAt
from nestsym.kernel.language.limits import InfiniteProduct, Limit, Series
from nestsym.kernel.language.logic import AND, defined
from nestsym.kernel.language.numbers import ADD, MUL, POW, SUB, factorial, floor
from nestsym.kernel.language.ranges import Product, Sum
from nestsym.kernel.terms import INT, LAMBDA, REAL, SYMBOL, Sort, Term, substitute, symbol
from nestsym.reading.syntax.nodes import BINDERS, Node, names_in

if TYPE_CHECKING:
    from nestsym.reading.meanings import Scope

_USUAL_INDICES = frozenset("ijklmnKLMN")


def infinity(node: Node) -> int:
    """1 for oo, -1 for -oo, and 0 for anything else."""
    if node.kind == "negative":
        return -infinity(node.args[0])
    if node.kind == "group" and node.text in ("()", "{}") and len(node.args) == 1:
        return infinity(node.args[0])
    return int(node.kind == "name" and node.text == "oo")


def _arguments(node: Node, usage: str, *counts: int) -> tuple[Node, ...]:
    args = node.args
    if len(args) == 2 and args[1].text == "()" and len(args[1].args) > 1:
        args = (args[0], *args[1].args)
    if len(args) not in counts:
        raise node.refused(f"this is written {usage}")
    return args


def _bound(scope: Scope, body: Node, name: Node, sort: Sort) -> tuple[Term, Term]:
    """The body and its variable."""
    if name.kind != "name" or name.text in ("pi", "oo") or not name.text[0].isalpha():
        raise name.refused("the name of a variable is needed here")
    variable = symbol(name.text, sort)
    used = names_in(body) - {name.text}
    for parameter, value in scope.bound.items():
        # With `let S(u) = sum(u, k, 1, n)`, is the k of S(k) the index or not?
        reaches = parameter in used or not used.isdisjoint(scope.abbreviations)
        if reaches and parameter != name.text and name.text in {s.name for s in value.free}:
            raise name.refused(f"{name.text} is also used in an argument: choose another letter")
    return scope.binding(name.text, variable).term(body), variable


def _whole(term: Term) -> bool:
    """Whether a term is an integer, given that no exponent in it is negative."""
    by_parts = term.op in (ADD, SUB, MUL, POW, factorial) and all(map(_whole, term.args))
    return term.sort is INT or by_parts


def _integer_bound(scope: Scope, node: Node) -> Term:
    term = scope.term(node)
    if term.sort is INT:
        return term
    reals = {free for free in term.free if free.sort is REAL and free not in scope.bound.values()}
    if not _whole(substitute(term, {free: symbol(free.name, INT) for free in reals})):
        raise node.refused("a bound must be an integer: use floor(...) or ceil(...)")
    if any(free.name.startswith("<") for free in reals):
        raise node.refused("an average cannot be a bound")
    scope.findings.bounds.update(free.name for free in reals)
    return floor(term)


def _ranged(
    name: str, finite: Callable[..., Term], endless: Callable[..., Term]
) -> Callable[[Scope, Node], Term]:
    def read(scope: Scope, node: Node) -> Term:
        body, index, low, high = _arguments(node, f"{name}(f, k, low, high)", 4)
        term, variable = _bound(scope, body, index, INT)
        last = body.args[-1] if body.kind == "factors" else body
        if name == "prod" and last is not body and last.text in BINDERS:
            scope.findings.notes.append(f"The {last.text} that follows is inside the product.")
        if infinity(high) == 1:
            return endless(term, variable, _integer_bound(scope, low))
        return finite(term, (variable, _integer_bound(scope, low), _integer_bound(scope, high)))

    return read


def _limit(scope: Scope, node: Node) -> Term:
    body, name, point, *options = _arguments(node, "limit(f, n, oo) or limit(f, x, a)", 3, 4)
    if options and (options[0].text not in ("real", r"\real") or not infinity(point)):
        raise options[0].refused("only the word real can follow, and only after oo")
    if infinity(point):
        term, variable = _bound(scope, body, name, REAL if options else INT)
        if not options and variable.name not in _USUAL_INDICES:
            scope.findings.notes.append(f"In the limit, {variable.name} runs over the integers.")
        return Limit(
            substitute(term, {variable: -variable}) if infinity(point) < 0 else term, variable
        )
    term, variable = _bound(scope, body, name, REAL)
    side, point = _side(point)
    target = scope.term(point)
    if not side:
        return LimitAt(term, variable, target)
    if variable in target.free:
        raise point.refused(f"{variable.name} cannot tend to something that depends on it")
    beside = variable > target if side == "+" else variable < target
    return LIMIT_AT(LAMBDA(variable, term), LAMBDA(variable, AND(beside, defined(term))), target)


def _side(point: Node) -> tuple[str, Node]:
    """The sign that ends `0+` or `-1-`, and the point without it."""
    if point.kind == "side":
        return point.text, point.args[0]
    if point.kind not in ("negative", "terms", "factors", "power"):
        return "", point
    side, last = _side(point.args[-1])
    return side, Node(point.kind, point.place, point.text, (*point.args[:-1], last))


def _derivative(scope: Scope, node: Node) -> Term:
    body, name, *order = _arguments(node, "diff(f, x), or diff(f, x, 2) for the second", 2, 3)
    if order and order[0].text not in set("123456789"):
        raise order[0].refused("the order of a derivative must be a number from 1 to 9")
    term, variable = _bound(scope, body, name, REAL)
    point = scope.term(name)
    if point.op is SYMBOL and point.sort is INT:
        raise name.refused(f"{name.text} is an integer, so nothing has a derivative by it")
    if node.text != "diff" and term.free and variable not in term.free:
        raise node.refused(f"how this depends on {name.text} is not written out")
    for _ in range(int(order[0].text) - 1 if order else 0):
        term = DERIVATIVE(LAMBDA(variable, term), variable)
    return DERIVATIVE(LAMBDA(variable, term), point)


def _integral(scope: Scope, node: Node) -> Term:
    body, name, low, high = _arguments(node, "integral(f, x, low, high)", 4)
    term, variable = _bound(scope, body, name, REAL)
    match infinity(low), infinity(high):
        case 0, 1:
            return calculus.IntegralFrom(term, variable, scope.term(low))
        case -1, 0:
            return calculus.IntegralUpTo(term, variable, scope.term(high))
        case -1, 1:
            return calculus.IntegralOverLine(term, variable)
    return Integral(term, (variable, scope.term(low), scope.term(high)))


BY_NAME: dict[str, Callable[[Scope, Node], Term]] = {
    "sum": _ranged("sum", Sum, Series),
    "prod": _ranged("prod", Product, InfiniteProduct),
    "limit": _limit,
    "diff": _derivative,
    "d/d": _derivative,
    "integral": _integral,
}
