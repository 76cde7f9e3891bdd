"""Factorials, binomials, powers, sums and products whose arguments differ by whole numbers."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, collected, linear_parts
from nestsym.kernel.language.logic import Eq, Ne, between
from nestsym.kernel.language.numbers import POW, binomial, factorial
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, Term
from nestsym.provers import range_lemmas
from nestsym.provers.analysis import laws
from nestsym.provers.analysis.algebra import Field, literal
from nestsym.provers.analysis.context import Context
from nestsym.provers.steps import (
    Prove,
    flipped,
    instance,
    reflexive,
    replacing,
    then,
    tidied,
    use,
    within,
)

# The most steps of a recurrence that are written out.
_LONGEST_SHIFT = 40
# How many leading arguments the members of a family share.
_FIXED_ARGUMENTS = {factorial: 0, binomial: 0, POW: 1, SUM: 1, PRODUCT: 2}

Offsets = tuple[int, ...]


def _apart(term: Term) -> tuple[Term, int]:
    """A term as a stem plus a whole number."""
    offset = linear_parts(term).get(ONE, 0) // 1
    return collected(term - offset), int(offset)


def _family(atom: Term) -> tuple[Hashable, Offsets] | None:
    if atom.op not in _FIXED_ARGUMENTS or atom.args[-1].sort is not INT:
        return None
    fixed = _FIXED_ARGUMENTS[atom.op]
    stems, offsets = zip(*map(_apart, atom.args[fixed:]), strict=True)
    return (atom.op, atom.args[:fixed], stems), offsets


def aligned(term: Term, need: Prove) -> Theorem | None:
    """An equation that leaves one member of each family of shifted atoms, if there were more."""
    families: dict[Hashable, dict[Term, Offsets]] = defaultdict(dict)
    for atom in Field(term).atoms:
        if found := _family(atom):
            families[found[0]][atom] = found[1]
    equations = {
        atom: equation
        for members in families.values()
        if len(members) > 1 and _span(members) <= _LONGEST_SHIFT
        for atom, equation in _aligned_family(members, need)
    }
    return then(tidied(term), lambda tidy: replacing(tidy, equations.get)) if equations else None


def _span(members: dict[Term, Offsets]) -> int:
    columns: Iterator[Offsets] = zip(*members.values(), strict=True)
    return max(max(column) - min(column) for column in columns)


def _aligned_family(members: dict[Term, Offsets], need: Prove) -> Iterator[tuple[Term, Theorem]]:
    least = min(offsets[-1] for offsets in members.values())
    for atom, offsets in members.items():
        steps = offsets[-1] - least
        if atom.op is SUM:
            yield atom, trimmed(atom, max(o[0] for o in members.values()) - offsets[0], steps, need)
        elif atom.op is binomial and (
            atom.args[0].sort is INT or len({o[0] for o in members.values()}) > 1
        ):
            # From the largest, the others are reached without dividing by the lower index.
            chosen = max(o[1] for o in members.values()) - offsets[1]
            others = max(o[0] - o[1] for o in members.values()) - (offsets[0] - offsets[1])
            yield atom, _binomial_raised(atom.args[0], atom.args[1], chosen, others, need)
        else:
            yield atom, _lowered(atom, steps, need)


def _lowered(atom: Term, steps: int, need: Prove) -> Theorem:
    """An atom in terms of the one whose last argument is less by `steps`."""
    if not steps:
        return reflexive(atom)
    *first, last = atom.args
    if atom.op is POW:
        return use("integer_power_sum", need, x=first[0], m=last - steps, n=steps)
    if atom.op is factorial:
        equation = use("factorial_step", need, n=last - 1)
    elif atom.op is binomial:
        step = instance("binomial_step", x=first[0], n=last - 1)
        equation = laws.divided(step, need(Ne(last - 1 + 1, 0)))
    else:
        equation = use(f"{atom.op.name}_step", need, f=first[0], a=first[1], b=last)
    rest = _lowered(atom.op(*first, collected(last - 1)), steps - 1, need)
    return within(rules.conclude(Eq(atom, equation.formula.args[1]), equation), rest)


def _binomial_raised(top: Term, bottom: Term, chosen: int, others: int, need: Prove) -> Theorem:
    if not chosen and not others:
        return reflexive(binomial(top, bottom))
    if chosen:
        step = flipped(instance("binomial_absorption", x=top, n=bottom))
        rest = _binomial_raised(collected(top + 1), collected(bottom + 1), chosen - 1, others, need)
    else:
        step = instance(laws.binomial_from_above(), x=top, n=bottom)
        rest = _binomial_raised(collected(top + 1), bottom, 0, others - 1, need)
    return within(laws.divided(step, need(Ne(top + 1, 0))), rest)


def trimmed(total: Term, first: int, last: int, need: Prove) -> Theorem:
    """A sum with some of its first and last terms written out."""
    if not first:
        return _lowered(total, last, need)
    function, low, high = total.args
    equation = use(range_lemmas.sum_first.theorem, need, f=function, a=low, b=high)
    return within(equation, trimmed(SUM(function, collected(low + 1), high), first - 1, last, need))


def written_out(atom: Term, context: Context) -> Theorem | None:
    """A short sum or product term by term, or a binomial coefficient that is a polynomial."""
    if atom.op is binomial:
        return _plain_binomial(atom.args[0], atom.args[1], context)
    function, low, high = atom.args
    length = literal(high - low + 1)
    if length is None or length > _LONGEST_SHIFT:
        return None
    count = max(int(length), 0)
    empty = use(f"{atom.op.name}_empty", context.demand, f=function, a=low, b=high - count)
    return within(_lowered(atom, count, context.demand), empty)


def _plain_binomial(top: Term, bottom: Term, context: Context) -> Theorem | None:
    count, others = literal(bottom), literal(top - bottom)
    if bottom.sort is not INT:
        return None
    if count is not None and count < 0:
        return use("binomial_negative", context.demand, x=top, n=bottom)
    if count is not None and count <= _LONGEST_SHIFT:
        last = use("binomial_zero", context.demand, x=top, y=0)
        return within(_lowered(binomial(top, bottom), int(count), context.demand), last)
    if others is None or top.sort is not INT or abs(others) > _LONGEST_SHIFT:
        return None
    if others < 0:
        natural = context.holds(top >= 0)
        return natural and use("binomial_beyond", natural, context.demand, m=top, n=bottom)
    return _as_factorials(binomial(top, bottom), context)


def _as_factorials(atom: Term, context: Context) -> Theorem | None:
    if atom.op is not binomial or any(arg.sort is not INT for arg in atom.args):
        return None
    top, bottom = atom.args
    inside = [context.holds(part) for part in between(0, bottom, top).args]
    if inside[0] is None or inside[1] is None:
        return None
    return use("binomial_factorials", inside[0], inside[1], m=top, n=bottom)


def as_factorials(term: Term, context: Context) -> Theorem:
    """Each binomial coefficient that is plainly not zero, as a quotient of factorials."""
    return replacing(term, lambda atom: _as_factorials(atom, context))
