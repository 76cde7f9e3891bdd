"""The sign of a constant, or else the cases on which it depends."""

from contextlib import suppress

from nestsym.kernel.canonical import ONE, linear_parts
from nestsym.kernel.language.logic import Eq, Gt, Lt
from nestsym.kernel.language.numbers import exp, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.splits import signs_of
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import atoms
from nestsym.provers.steps import by_algebra, by_arithmetic, by_logic, instance, right

RELATION = {1: Gt, -1: Lt, 0: Eq}
# -1, 0 or 1, and a theorem that compares the term with zero.
Signed = tuple[int, Theorem]


@remembered
def sign_of(term: Term, context: Context) -> Signed:
    for sign, relation in RELATION.items():
        if theorem := context.holds(relation(term, 0)):
            return sign, theorem
    if found := _of_product(term, context) or _of_logarithms(term, context):
        return found
    for sign, relation in RELATION.items() if atoms(term) else ():
        with suppress(ProofFailed):
            return sign, context.prove(relation(term, 0))
    if not term.free:
        raise ProofFailed("a constant is too close to zero for its sign to be told")
    raise signs_of(term)


def _of_product(term: Term, context: Context) -> Signed | None:
    content, factors = ratio_of(term).factors()
    if [count for _, count in factors] == [1]:
        return None
    sign, signs = (content > 0) - (content < 0), []
    for factor, count in factors:
        own, theorem = sign_of(factor.term(), context)
        sign *= own ** abs(count)
        signs.append(theorem)
    equation = by_algebra(term, ratio_of(term).factored(), context.demand)
    return sign, by_arithmetic(RELATION[sign](term, 0), equation, *signs)


def _of_logarithms(term: Term, context: Context) -> Signed | None:
    """A sum of logarithms is positive where its exponential exceeds 1."""
    parts = linear_parts(term).keys() - {ONE}
    if not parts or any(part.op is not log for part in parts):
        return None
    equation = normal(exp(term), context)
    if any(atom.op is exp and atom.free for atom in atoms(right(equation))):
        return None
    sign, known = sign_of(ratio_of(right(equation) - 1).term(), context)
    gap = by_algebra(right(equation) - 1, known.formula.args[0], context.demand)
    increasing = [instance("exp_increasing", x=x, y=y) for x, y in ((term, 0), (0, term))]
    facts = (equation, gap, known, instance("exp_zero", x=0), *increasing)
    return sign, by_logic(RELATION[sign](term, 0), *facts)
