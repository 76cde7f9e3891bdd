"""The value that a theorem gives to a limit, a derivative or an integral: its last argument."""

from nestsym.kernel import rules
from nestsym.kernel.language.logic import And, Eq
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import REAL, Arrow, Sort, Term, symbol
from nestsym.provers.steps import a, b, right, use


def value_in(theorem: Theorem) -> Term:
    return theorem.formula.args[-1]


def with_value(theorem: Theorem, equation: Theorem) -> Theorem:
    """The same formula with its value, and nothing else, rewritten by an equation."""
    relation, (function, *places, value) = theorem.formula.op, theorem.formula.args
    if rules.alike(value, right(equation)):
        return rules.conclude(relation(function, *places, right(equation)), theorem)
    f = symbol("f", Arrow((variable_sort(function),), REAL))
    points = dict(zip("xy", places, strict=False))
    before, after = (relation(f, *map(symbol, points), end) for end in (a, b))
    pattern = And(before, Eq(a, b)) >> after
    return use(pattern, theorem, equation, f=function, a=value, b=right(equation), **points)


def variable_sort(function: Term) -> Sort:
    """The sort of a lambda's only variable."""
    sort = function.args[0].sort
    assert isinstance(sort, Sort)
    return sort
