"""The limit of an arithmetic expression, from the known limits of its parts."""

from collections.abc import Callable

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, linear_parts
from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.language.limits import TendsTo
from nestsym.kernel.language.numbers import ADD, DIV, MUL, POW, SUB
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, REAL, Term, TermLike, substitute, subterms
from nestsym.provers.steps import Prove, by_logic, instance

_LAWS = {ADD: "limit_add", SUB: "limit_sub", MUL: "limit_mul", DIV: "limit_div"}


def limit_law(name: str, variable: Term, /, **values: TermLike) -> Theorem:
    """An instance of a citation about limits, in its version for the variable's sort."""
    real = variable.sort is REAL and f"{name}_real" in CITATIONS
    return instance(f"{name}_real" if real else name, **values)


def limit_of(
    body: Term, n: Term, known: Callable[[Term], Theorem | None], prove: Prove
) -> Theorem | None:
    """A theorem `TendsTo(body, n, value)`. `known` gives one for a lambda, if it has one."""
    if n not in body.free:
        return limit_law("limit_constant", n, a=body)
    if theorem := known(LAMBDA(n, body)) or _shifted(body, n, known):
        return theorem
    if body.op is DIV and body.args == (ONE, n):
        return limit_law("limit_reciprocal", n)
    if body.op is POW and body.args[1] is n and n.sort is INT and n not in body.args[0].free:
        law = limit_law("limit_geometric", n, a=body.args[0])
        return rules.modus_ponens(law, prove(law.formula.args[0]))
    if body.op not in _LAWS:
        return None
    first, second = (limit_of(part, n, known, prove) for part in body.args)
    if first is None or second is None:
        return None
    (f, a), (g, b) = first.formula.args, second.formula.args
    law = limit_law(_LAWS[body.op], n, f=f, g=g, a=a, b=b)
    divisor = [prove(law.formula.args[0].args[-1])] if body.op is DIV else []
    return rules.conclude(
        TendsTo(body, n, body.op(a, b)), rules.modus_ponens(law, first, second, *divisor)
    )


def _shifted(body: Term, n: Term, known: Callable[[Term], Theorem | None]) -> Theorem | None:
    """The limit of u(n + k) from that of u(n), or the other way round."""
    if n.sort is not INT:
        return None
    indices = (linear_parts(node) for node in subterms(body) if node.sort is INT)
    offsets = {int(parts.get(ONE, 0)) for parts in indices if parts.keys() == {n, ONE}}
    for shift in sorted(offsets | {-1}):
        theorem = known(LAMBDA(n, substitute(body, {n: n - shift})))
        if theorem:
            function, value = theorem.formula.args
            law = limit_law("limit_shift", n, f=function, k=shift, a=value)
            return by_logic(TendsTo(body, n, value), theorem, law)
    return None
