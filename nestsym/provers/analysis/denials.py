"""A point of a range at which a summand or an integrand is not defined."""

from collections.abc import Iterator
from itertools import combinations

from nestsym.kernel import rules
from nestsym.kernel.language.logic import RELATIONS, Not
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term, fits, subterms
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.context import Context
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import refuting


def counter_instance(universal: Term, context: Context) -> Theorem:
    """The negation of a ForAll formula."""
    for value in dict.fromkeys(_candidates(*universal.args[0].args)):
        instance = universal.args[0](value)
        if denied := context.easy(Not(instance)):
            return refuting(universal, rules.specialize(rules.assume(universal), value), denied)
    raise ProofFailed("no point was found at which the formula fails")


def _candidates(x: Term, formula: Term) -> Iterator[Term]:
    """Where the sides of a relation meet, and points next to and between those."""
    zeros = []
    for node in subterms(formula, under_binders=False):
        if node.op in RELATIONS and x in node.free:
            for factor, _ in ratio_of(node.args[0] - node.args[1], x).factors()[1]:
                if (zero := factor.root(x)) is not None:
                    zeros.append(zero.term())
    beside = (zero + step for zero in zeros for step in (1, -1))
    middles = ((first + second) / 2 for first, second in combinations(zeros, 2))
    return (value for value in (*zeros, *beside, *middles) if fits(value.sort, x.sort))
