"""One form for terms that differ only in bound names, in `>` for `<`, or in `n + 1 - 1` for `n`."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from nestsym.kernel.language.logic import EXISTS, FORALL, RELATIONS, Eq, Ge, Gt, If, Le, Lt, Ne, Not
from nestsym.kernel.language.numbers import ADD, DIV, MUL, NEG, POW, SUB
from nestsym.kernel.terms import INT, LAMBDA, NUMBER, REAL, Term, as_term, substitute, symbol

ONE = as_term(1)
_KEPT_AS_WRITTEN = frozenset({ADD, SUB, MUL, NEG, DIV, If, *RELATIONS})


def linear_parts(term: Term) -> dict[Term, Fraction]:
    """`term` as a rational combination of the terms in it; the constant part is under `ONE`."""
    parts: dict[Term, Fraction] = defaultdict(Fraction)
    pending = [(term, Fraction(1))]
    while pending:
        node, factor = pending.pop()
        if node.op is NUMBER:
            parts[ONE] += factor * node.value
        elif node.op in (ADD, SUB):
            pending += [
                (node.args[0], factor),
                (node.args[1], factor if node.op is ADD else -factor),
            ]
        elif node.op is NEG:
            pending.append((node.args[0], -factor))
        elif node.op is MUL and node.args[0].op is NUMBER:
            pending.append((node.args[1], factor * node.args[0].value))
        elif node.op is MUL and node.args[1].op is NUMBER:
            pending.append((node.args[0], factor * node.args[1].value))
        elif node.op is DIV and node.args[1].op is NUMBER and node.args[1].value != 0:
            pending.append((node.args[0], factor / node.args[1].value))
        else:
            parts[node] += factor
    return {part: factor for part, factor in parts.items() if factor}


def collected(term: Term) -> Term:
    """A number with its like parts collected, in a fixed order."""
    parts = linear_parts(term)
    total = None
    for part in sorted(parts, key=lambda part: (parts[part] < 0, part is ONE, part.key)):
        factor = parts[part] if total is None else abs(parts[part])
        piece = as_term(factor) if part is ONE else part if factor == 1 else factor * part
        total = piece if total is None else total + piece if parts[part] > 0 else total - piece
    return as_term(0) if total is None else total


@lru_cache(maxsize=1 << 16)
def _binder_depth(term: Term) -> int:
    own = len(term.args) - 1 if term.op is LAMBDA else 0
    return own + max(map(_binder_depth, term.args), default=0)


@lru_cache(maxsize=1 << 17)
def canonical(term: Term) -> Term:
    """A term with the same value as `term`, whatever the symbols stand for."""
    if not term.args:
        return term
    if term.op is LAMBDA:
        *variables, body = term.args
        level, names = _binder_depth(body), []
        for variable in variables:
            level += 1
            while symbol(f"#{level}", variable.sort) in term.free:
                level += 1
            names.append(symbol(f"#{level}", variable.sort))
        return LAMBDA(*names, canonical(substitute(body, dict(zip(variables, names, strict=True)))))
    if term.op is EXISTS:
        variable, body = term.args[0].args
        return Not(canonical(FORALL(LAMBDA(variable, Not(body)))))
    args = [canonical(arg) for arg in term.args]
    if term.op in (Gt, Ge):
        return (Lt if term.op is Gt else Le)(args[1], args[0])
    if term.op is Ne:
        return Not(Eq(*args))
    if term.op is POW:
        return POW(args[0], collected(args[1]))
    if term.op not in _KEPT_AS_WRITTEN:
        args = [collected(arg) if arg.sort in (INT, REAL) else arg for arg in args]
    return term.op(*args)
