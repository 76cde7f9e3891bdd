"""The meaning of relations, chains and conditions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from nestsym.kernel.language.calculus import LIMIT_AT, beside
from nestsym.kernel.language.limits import (
    INFINITE_PRODUCT,
    LIMIT,
    SERIES,
    TendsToInfinity,
)
from nestsym.kernel.language.logic import And, Eq, Ge, Gt, Le, Lt, Ne, defined
from nestsym.kernel.language.numbers import IsInteger
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.terms import Term, fresh, symbol
from nestsym.notation.patterns import side_of_limit
from nestsym.reading.binders import infinity
from nestsym.reading.meanings import Scope, negative
from nestsym.reading.syntax.nodes import Node

_RELATIONS = {"=": Eq, "equiv": Eq, "!=": Ne, "<": Lt, "<=": Le, ">": Gt, ">=": Ge}
_SETS = {
    "R": "real",
    "Z": "integer",
    **dict.fromkeys(("Z+", "Z>0", "N+", "N>0", "N*", "N1"), "positive integer"),
    **dict.fromkeys(("Z>=0", "N0"), "nonnegative integer"),
    "R>0": "positive",
    "R>=0": "nonnegative",
}
_SIGNS = {"positive": Gt, "negative": Lt, "nonnegative": Ge}


def flattened(statement: Node) -> tuple[list[Node], list[Node]]:
    """The claims and the conditions, including those inside LaTeX or round brackets."""
    claims: list[Node] = []
    conditions: list[Node] = []
    for clauses, listed in zip(statement.args, (claims, conditions), strict=False):
        for clause in clauses.args:
            if clause.kind == "statement":
                inner, provisos = flattened(clause)
                listed += inner
                conditions += provisos
            elif clause.text == "()" and clause.args[-1].kind in ("chain", "kinds", "member"):
                if listed is claims and clauses.args[0].text != "()":
                    raise clause.refused("is this a claim or a condition? Conditions go last")
                listed += clause.args
            else:
                listed.append(clause)
    return claims, conditions


def spread(clauses: Sequence[Node]) -> Iterator[Node]:
    """Conditions one by one: `a, b > 0` is `a > 0, b > 0`, and a set is a list of kinds."""
    waiting: list[Node] = []
    for previous, clause in zip([None, *clauses], clauses, strict=False):
        if clause.kind == "name":
            if previous and previous.kind == "chain" and previous.args[-1].kind == "name":
                raise clause.refused("which relation is this part of? Write each one in full")
            waiting.append(clause)
            continue
        if clause.kind not in ("chain", "kinds", "member"):
            raise clause.refused("a condition is a relation, or a declaration such as n integer")
        if waiting and (clause.args[0].kind != "name" or len(clause.args) > 2):
            raise waiting[0].refused("which relation is this part of? Write each one in full")
        for subject in (*waiting, clause.args[0]):
            yield _as_kinds(
                Node(clause.kind, clause.place, clause.text, (subject, *clause.args[1:]))
            )
        waiting = []
    if waiting:
        raise waiting[0].refused("a condition is a relation, or a declaration such as n integer")


def _as_kinds(clause: Node) -> Node:
    if clause.kind != "member":
        return clause
    subject, where = clause.args
    if where.kind == "group" and len(where.args) == 2 and where.text[0] in "([":
        signs = " ".join("<=" if bracket in "[]" else "<" for bracket in where.text)
        return Node("chain", clause.place, signs, (where.args[0], subject, where.args[1]))
    if where.kind != "set" or where.text not in _SETS:
        raise where.refused("this set is ambiguous or unsupported: write, say, n integer, n >= 1")
    return Node("kinds", clause.place, _SETS[where.text], (subject,))


def declared_integers(conditions: Sequence[Node]) -> frozenset[str]:
    return frozenset(
        condition.args[0].text
        for condition in conditions
        if condition.kind == "kinds"
        and condition.args[0].kind == "name"
        and {"integer", "even", "odd"} & set(condition.text.split())
    )


def hypotheses(scope: Scope, condition: Node) -> list[Term]:
    if condition.kind == "chain":
        return links(scope, condition, drop_trivial=True)
    subject = scope.term(condition.args[0])
    found = []
    for kind in condition.text.split():
        if kind in _SIGNS:
            found.append(_SIGNS[kind](subject, 0))
        elif kind in ("even", "odd"):
            found.append(IsInteger((subject if kind == "even" else subject - 1) / 2))
        elif kind == "integer" and subject is not symbol(condition.args[0].text, subject.sort):
            found.append(IsInteger(subject))
    return found


def links(scope: Scope, chain: Node, drop_trivial: bool = False) -> list[Term]:
    """Each step of `a = b <= c`. As a condition, `x < oo` says nothing."""
    if chain.kind != "chain":
        raise chain.refused("a statement needs a relation: = != < <= > or >=")
    found = []
    for sign, (left, right) in zip(chain.text.split(), pairwise(chain.args), strict=True):
        if sign not in _RELATIONS:
            raise chain.refused("this relation cannot be checked")
        if not infinity(left) and not infinity(right):
            found.append(_RELATIONS[sign](scope.term(left), scope.term(right)))
            continue
        direction = infinity(right) or infinity(left)
        finite = scope.term(left if infinity(right) else right)
        below = (sign == "<") == (infinity(right) == 1 or infinity(left) == -1)
        if sign == "=":
            found.append(_diverges(chain, finite, direction))
        elif sign not in ("<", ">") or not below:
            raise chain.refused("nothing real stands in this relation to oo")
        elif not drop_trivial or defined(finite).args:
            # Whatever is defined is finite, so this asks only that it exists.
            found.append(Eq(finite, finite))
    return found


def _diverges(chain: Node, term: Term, direction: int) -> Term:
    def grows(body: Term, variable: Term) -> Term:
        return TendsToInfinity(body if direction > 0 else negative(body), variable)

    if term.op is LIMIT:
        return grows(*reversed(term.args[0].args))
    if term.op in (SERIES, INFINITE_PRODUCT):
        function, low = term.args
        n = fresh(symbol("n", function.args[0].sort), term, function.args[0])
        return grows((SUM if term.op is SERIES else PRODUCT)(function, low, n), n)
    if term.op is LIMIT_AT:
        function, _, point = term.args
        t, right, left = beside(point, function)
        sides = {"+": [right], "-": [left], "": [right, left]}[side_of_limit(term)]
        return And(*(grows(function(x), t) for x in sides))
    raise chain.refused("only a limit, or a sum or product up to oo, can equal oo")
