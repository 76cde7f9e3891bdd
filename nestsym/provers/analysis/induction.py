"""Relations between finite sums and products, by induction on an integer in their ranges."""

from contextlib import suppress
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.canonical import collected, linear_parts
from nestsym.kernel.language.logic import TRUE, And, Eq, Ge, Gt, Le, Lt, provided
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, KernelError, Operator, Term, as_term, substitute, symbol
from nestsym.provers.analysis.algebra import ratio_of
from nestsym.provers.analysis.cases import splitting
from nestsym.provers.analysis.context import Context, is_made
from nestsym.provers.analysis.equalities import same
from nestsym.provers.analysis.inequalities import lower_bounds
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.sums import reduced_to, residual_sums
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import b, by_logic, c, chained, for_all, joined, right, use

# How many of the first cases are proved one by one, if the step does not hold from the start.
_DELAYS = (0, 1, 4)
_WEAK = {Eq: Eq, Lt: Le, Le: Le, Gt: Ge, Ge: Ge}


def by_induction(goal: Term, unknowns: list[Term], context: Context) -> Theorem:
    ranges = [term for term in unknowns if term.op in (SUM, PRODUCT)]
    ends = [term.args[place] for place in (2, 1) for term in ranges]
    counters = dict.fromkeys(x for end in ends for x in sorted(end.free, key=lambda x: x.name))
    for n in counters if goal.op in _WEAK else ():
        if n.sort is INT and not is_made(n):
            start = _start(n, ranges, context)
            for delay in _DELAYS:
                with suppress(ProofFailed, KernelError):
                    return _from(goal, n, start, delay, context)
    raise ProofFailed("induction does not go through")


def _start(n: Term, ranges: list[Term], context: Context) -> Term:
    """The greatest lower bound that the hypotheses give."""
    found = list(lower_bounds(n, context.known))
    for bound in found:
        if all(context.easy(bound >= other) for other in found):
            return bound
    if found:
        return found[0]
    _, low, high = ranges[0].args
    if linear_parts(high).get(n) == 1 and n not in low.free:
        raise Split(n >= collected(n - high + low - 1), high < low - 1)
    raise Split(n >= 0, n < 0)


def _from(goal: Term, n: Term, start: Term, delay: int, context: Context) -> Theorem:
    v, first = context.variable(INT), collected(start + delay)
    claim = substitute(goal, {n: v})
    # Hypotheses that hold of n - 1 if they hold of n, such as upper bounds, are carried along.
    carried = [
        known
        for known in context.known
        if n in known.formula.free
        and context.easy(substitute(known.formula, {n: v + 1}) >> substitute(known.formula, {n: v}))
    ]
    guard = substitute(And(*(known.formula for known in carried)), {n: v})
    principle = rules.induction(provided(guard, claim), v, first)
    base, step = principle.formula.args[0].args
    where = And(v >= first, substitute(guard, {v: v + 1}))
    inner = context.fixing(v, where)
    following = splitting(substitute(claim, {v: v + 1}), inner, partial(_step, claim))
    carries = rules.discharge(joined(rules.discharge(following, claim), inner.prove(guard)), where)
    stepped = for_all(v, by_logic(step.args[0](v), carries))
    whole = rules.modus_ponens(principle, context.establish(base), stepped)
    early = [context.establish(Eq(n, collected(start + s)) >> goal) for s in range(delay)]
    return by_logic(goal, rules.specialize(whole, n), context.prove(n >= start), *carried, *early)


def _step(claim: Term, goal: Term, context: Context) -> Theorem:
    """The goal's gap is a multiple of the claim's, plus a rest of the right sign."""
    gap, following = (formula.args[0] - formula.args[1] for formula in (claim, goal))
    equation = _by_recurrences(following, gap, context)
    weight = symbol("‹z")
    both = ratio_of(right(normal(right(equation) + weight * gap, context)), weight)
    new, old = both.coefficient(weight, 0), both.coefficient(weight, 1)
    for unknown in (atom for atom in old.atoms if atom.op in (SUM, PRODUCT)):
        factor = new.derivative(unknown) / old.derivative(unknown)
        rest = new - factor * old
        if any(atom.op in (SUM, PRODUCT) for atom in factor.atoms):
            continue
        with suppress(ProofFailed):
            apart = chained(
                equation, same(right(equation), factor.term() * gap + rest.term(), context)
            )
            sign = (
                same(rest.term(), as_term(0), context)
                if goal.op is Eq
                else context.prove(_WEAK[goal.op](rest.term(), 0))
            )
            sides = dict(zip("xyzw", (*claim.args, *goal.args), strict=True))
            premises = (rules.assume(claim), apart, sign, context.prove)
            return use(_inherited(goal.op), *premises, c=factor.term(), b=rest.term(), **sides)
    raise ProofFailed("the step of the induction fails")


def _inherited(relation: Operator) -> Term:
    """z and w are related as x and y are, if z - w = c (x - y) + b with the right signs."""
    x, y, z, w = map(symbol, "xyzw")
    size = TRUE if relation is Eq else c > 0 if relation in (Lt, Gt) else c >= 0
    known = And(relation(x, y), Eq(z - w, c * (x - y) + b), _WEAK[relation](b, 0), size)
    return known >> relation(z, w)


def _by_recurrences(following: Term, gap: Term, context: Context) -> Theorem:
    """Sums whose terms vary with the counter, in terms of those one step earlier (Zeilberger)."""
    pairs = zip(residual_sums(following), residual_sums(gap), strict=False)
    varying = [(new, old) for new, old in pairs if not rules.alike(new.args[0], old.args[0])]
    return rules.rewrite(
        following, *(reduced_to(new, old.args[0], context) for new, old in varying)
    )
