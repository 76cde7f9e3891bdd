"""Reading inequalities, whichever way round they are written."""

from collections.abc import Iterable, Iterator

from nestsym.kernel.canonical import collected, linear_parts
from nestsym.kernel.language.logic import Ge, Gt, Le, Lt, between
from nestsym.kernel.language.numbers import Max, Min
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term

ORDERINGS = (Lt, Le, Gt, Ge)


def ascending(relation: Term) -> tuple[Term, Term]:
    """The smaller side and then the larger."""
    left, right = relation.args
    return (right, left) if relation.op in (Gt, Ge) else (left, right)


def is_strict(relation: Term) -> bool:
    return relation.op in (Lt, Gt)


def weakly_between(first: Term, value: Term, second: Term) -> Term:
    """In either order of the two ends."""
    return between(Min(first, second), value, Max(first, second))


def lower_bounds(n: Term, known: Iterable[Theorem]) -> Iterator[Term]:
    """The integer terms that some theorem puts at or below the integer n."""
    for formula in (theorem.formula for theorem in known):
        if formula.op in ORDERINGS:
            small, large = ascending(formula)
            bound = collected(n - large + small + int(is_strict(formula)))
            if (
                bound.sort is INT
                and n not in bound.free
                and linear_parts(large - small).get(n) == 1
            ):
                yield bound
