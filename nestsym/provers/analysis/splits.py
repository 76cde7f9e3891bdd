"""How a step of the search asks for cases. `cases.py` takes them."""

from collections.abc import Iterator
from contextlib import contextmanager

from nestsym.kernel.canonical import collected, linear_parts
from nestsym.kernel.language.logic import MIRRORED, Eq, Ge, Gt, Le, Lt, Ne
from nestsym.kernel.terms import INT, Operator, Term, as_term
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.inequalities import ascending
from nestsym.provers.core import ProofFailed


class Split(Exception):
    """The way on depends on which of these cases holds. Together they cover everything."""

    def __init__(self, *cases: Term) -> None:
        self.cases = cases
        self.free = frozenset().union(*(case.free for case in cases))


@contextmanager
def throughout(x: Term) -> Iterator[None]:
    """For a step that must hold for every x of a range, so that x cannot be split on."""
    try:
        yield
    except Split as split:
        if x in split.free:
            raise ProofFailed("something is singular inside the range") from None
        raise


def _compared(relation: Operator, gap: Term) -> Term:
    """`gap` in the relation to zero, with what it subtracts moved to the right."""
    parts = linear_parts(gap)
    if not any(factor > 0 and part.free for part, factor in parts.items()):
        relation = MIRRORED[relation]
        parts = {part: -factor for part, factor in parts.items()}
    sides = [as_term(0), as_term(0)]
    for part, factor in parts.items():
        left = factor > 0 and bool(part.free)
        sides[not left] += (factor if left else -factor) * part
    return relation(*map(collected, sides))


def signs_of(gap: Term) -> Split:
    return Split(*(_compared(relation, gap) for relation in (Gt, Eq, Lt)))


def settling(relation: Term) -> Split:
    """Cases in each of which a relation plainly holds or plainly fails."""
    small, large = ascending(relation)
    gap = collected(ratio_of(small - large).term())
    if relation.op in (Eq, Ne):
        return Split(_compared(Ne, gap), _compared(Eq, gap))
    return signs_of(gap - 1 if gap.sort is INT and relation.op in (Le, Ge) else gap)
