"""Dividing a goal by something positive."""

from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And
from nestsym.kernel.language.numbers import atan, cos, log, sin
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, symbol
from nestsym.provers.elementary.quotients import product_of, quotient
from nestsym.provers.elementary.region import Goal, Region
from nestsym.provers.elementary.signs import NEGATIVE, POSITIVE, stating
from nestsym.provers.steps import use

a, b = symbol("a"), symbol("b")
_MOST_SCALES = 5


def positive_multiple(region: Region, term: Term) -> Term | None:
    """The term or its negative, whichever seems to be positive."""
    seen = region.seen(term) if region.points else region.evident.sign(term)
    return term if seen is POSITIVE else -term if seen is NEGATIVE else None


def unscaled(goal: Goal, scale: Term, theorem: Theorem) -> Theorem:
    """A goal, from the same sign for its term divided by something positive."""
    pattern = And(b > 0, stating(a / b, goal.sign)) >> stating(a, goal.sign)
    return use(pattern, theorem, goal.region.need, a=goal.term, b=scale)


def scales(goal: Goal, x: Term) -> list[Term]:
    """Positive divisors after which a derivative or a difference in x loses part of the term."""
    parts = goal.parts
    varying = [atom for atom in parts.atoms if x in atom.free and atom is not x]
    inverses = [atom for atom in varying if atom.op in (log, atan)]
    found = [parts.coefficients(atom)[parts.degrees[atom]] for atom in inverses]
    found.append(ONE)
    growing = [atom for atom in varying if atom.op not in (log, atan, sin, cos)]
    groups = parts.grouped(growing) if growing else {}
    found += [product_of(powers) for powers in groups]
    found += [factor * product_of(powers) for powers, factor in groups.items()]
    found += [
        parts.coefficients(atom)[1]
        for atom in varying
        if atom.op in (sin, cos) and parts.degrees[atom] == 1
    ]
    moving = (product_of(p for p in quotient(scale).factors if x in p[0].free) for scale in found)
    signed = (positive_multiple(goal.region, scale) for scale in dict.fromkeys(moving))
    return [scale for scale in signed if scale is not None][:_MOST_SCALES]
