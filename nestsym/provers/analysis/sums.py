"""Finite sums with symbolic ends, reduced by telescoping and the binomial theorem."""

from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.canonical import collected
from nestsym.kernel.language.logic import FORALL, Eq, ForAll, between, conjuncts
from nestsym.kernel.language.ranges import SEQUENCE, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, KernelError, Term, symbol
from nestsym.provers import range_lemmas
from nestsym.provers.analysis import shifts
from nestsym.provers.analysis.algebra import Ratio, literal, ratio_of
from nestsym.provers.analysis.branches import kinks
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.normal_form import guessed_normal, normal
from nestsym.provers.analysis.splits import throughout
from nestsym.provers.analysis.telescoping import Plan, later, plan_for, rational_quotient
from nestsym.provers.core import ProofFailed
from nestsym.provers.equations import balanced_sum
from nestsym.provers.facts import atoms
from nestsym.provers.proof import Proof, lemma
from nestsym.provers.steps import (
    Prove,
    by_logic,
    chained,
    for_all,
    instance,
    reflexive,
    right,
    then,
    use,
    within,
)

# How many first and last terms are set aside, where a certificate is singular at an end.
_TRIMS = ((0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 2))

f, g, h = (symbol(name, SEQUENCE) for name in "fgh")
a, b, j = (symbol(name, INT) for name in "abj")
c = symbol("c")
_TERMWISE = ForAll(j, Eq(f(j), c * g(j) + h(j)), where=between(a, j, b))


@lemma(_TERMWISE >> Eq(SUM(f, a, b), c * SUM(g, a, b) + SUM(h, a, b)))
def sum_linear(proof: Proof) -> None:
    with proof.induction(b, a - 1) as cases:
        cases.step.use(cases.step.have(_TERMWISE))
        cases.by(*range_lemmas.SUMS)
    proof.by("sum_empty")


def termwise(context: Context) -> Prove:
    """Proves the hypotheses of a law: side conditions, and equations for every index."""

    def prove(goal: Term) -> Theorem:
        if goal.op is not FORALL:
            return context.demand(goal)
        k = context.variable(INT)
        where, equation = goal.args[0](k).args
        inner = context.fixing(k, where)
        with throughout(k):
            values = inner.evaluate(equation.args[0])
            return for_all(k, chained(values, same(right(values), equation.args[1], inner)), where)

    return prove


def index_of(total: Term, context: Context) -> tuple[Term, Context]:
    k = context.variable(INT)
    return k, context.fixing(k, between(total.args[1], k, total.args[2]))


@remembered
def reduced(total: Term, context: Context) -> Theorem:
    """A sum as boundary terms plus multiples of simpler sums."""
    return reduced_to(total, None, context)


def reduced_to(total: Term, like: Term | None, context: Context) -> Theorem:
    """With a lambda `like`, the only other sum is one of those terms."""
    function, low, high = total.args
    if empty := context.holds(high < low):
        return use("sum_empty", empty, f=function, a=low, b=high)
    k, inner = index_of(total, context)
    summand = right(inner.evaluate(function(k)))
    if (cut := _at_kink(total, guessed_normal(summand, inner), k, context)) is not None:
        return within(cut, *(reduced(part, context) for part in residual_sums(right(cut))))
    plan = plan_for(summand, k, inner, None if like is None else like(k))
    for first, last in _TRIMS:
        with suppress(ProofFailed, KernelError):
            middle = SUM(function, collected(low + first), collected(high - last))
            equation = _carried_out(middle, plan, k, context)
            return within(shifts.trimmed(total, first, last, context.demand), equation)
    raise ProofFailed("the sum could not be reduced")


def _at_kink(total: Term, summand: Term, k: Term, context: Context) -> Theorem | None:
    """A sum cut in two at the integer where its terms change their branch."""
    function, low, high = total.args
    zeros = (ratio_of(kink, k).root(k) for kink in kinks(summand, k))
    for point in (zero.term() for zero in zeros if zero is not None):
        if point.sort is INT:
            law = range_lemmas.sum_split.theorem
            return use(law, context.demand, f=function, a=low, s=point, b=high)
    return None


def _carried_out(total: Term, plan: Plan, k: Term, context: Context) -> Theorem:
    function, low, high = total.args
    ends, prove = {"a": low, "b": high}, termwise(context)
    if not plan.residues:
        law = range_lemmas.sum_telescopes.theorem
        theorem = instance(law, f=function, g=LAMBDA(k, balanced_sum(plan.potentials)), **ends)
        # The identity first: there is no use in splitting cases for a certificate that fails.
        each, ordered = map(prove, reversed(conjuncts(theorem.formula.args[0])))
        return use(theorem, each, ordered)
    (weight, residue), *others = plan.residues
    potential = balanced_sum(plan.potentials)
    rest = sum((w * r for w, r in others), later(potential, k) - potential)
    functions = {"f": function, "g": LAMBDA(k, residue), "h": LAMBDA(k, rest)}
    equation = use(sum_linear.theorem, prove, c=weight, **functions, **ends)
    remaining = SUM(functions["h"], low, high)
    return within(equation, _carried_out(remaining, Plan(plan.potentials, others), k, context))


def residual_sums(term: Term) -> list[Term]:
    return [atom for atom in atoms(term) if atom.op is SUM]


@remembered
def sum_value(total: Term, context: Context) -> Theorem:
    """A closed form."""
    if short := shifts.written_out(total, context):
        return then(short, context.evaluate)
    equation = reduced(total, context)
    closed = [_binomial_sum(part, context) for part in residual_sums(right(equation))]
    return then(within(equation, *closed), context.evaluate)


def linear_factors(growth: Ratio, k: Term) -> tuple[Ratio, list[Ratio], list[Ratio]]:
    """x, the a's and the b's for which growth = x * product(k + a) / product(k + b)."""
    above: list[Ratio] = []
    below: list[Ratio] = []
    for factor, count in growth.factors()[1]:
        if factor.mentions(k):
            if factor.degree(k) != 1:
                raise ProofFailed("the ratio of consecutive terms has a nonlinear factor")
            monic = factor / factor.coefficient(k, 1)
            (above if count > 0 else below).extend([monic - k] * abs(count))
            growth /= monic**count
    return growth, above, below


def growth_of(function: Term, k: Term, context: Context) -> Ratio:
    """The ratio of consecutive terms."""
    growth = rational_quotient(function(k + 1), function(k), k, context)
    if growth is None:
        raise ProofFailed("the terms are not hypergeometric")
    return ratio_of(growth, k)


def _binomial_sum(total: Term, context: Context) -> Theorem:
    """The terms of (1 + x)^m have the ratio -x (k - m)/(k + 1). A few may be missing at an end."""
    function, low, high = total.args
    k, inner = index_of(total, context)
    multiplier, above, below = linear_factors(growth_of(function, k, inner), k)
    if len(above) == len(below) == 1:
        start, end = (-below[0] + 1).term(), (-above[0]).term()
        offsets = (literal(start - low), literal(end - high))
        if start.sort is end.sort is INT and None not in offsets:
            values = {"N": start, "m": collected(end - start), "x": (-multiplier).term()}
            whole = use("binomial_theorem", termwise(context), f=function, **values)
            gap = normal(total - whole.formula.args[0], context)
            return by_logic(Eq(total, right(whole) + right(gap)), whole, gap)
    raise ProofFailed("the sum has no closed form that is known")


def restarted(total: Term, start: Term, context: Context) -> Theorem:
    """A sum in terms of the one from another start, and of the terms between the two starts."""
    function, low, high = total.args
    law = range_lemmas.sum_split.theorem
    if rules.alike(low, start):
        return reflexive(total)
    if context.holds(low <= start):
        return use(law, context.demand, f=function, a=low, s=start - 1, b=high)
    split = use(law, context.demand, f=function, a=start, s=low - 1, b=high)
    return by_logic(Eq(total, SUM(function, start, high) - SUM(function, start, low - 1)), split)
