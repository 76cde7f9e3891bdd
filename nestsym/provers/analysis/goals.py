"""The way in: a formula with sums, products, limits, derivatives or integrals, taken apart."""

from collections.abc import Sequence
from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.calculus import (
    DERIVATIVE,
    HAS_DERIVATIVE,
    HAS_INTEGRAL,
    INTEGRAL,
    INTEGRAL_FROM,
    INTEGRAL_OVER_LINE,
    INTEGRAL_UP_TO,
    LIMIT_AT,
    NEAR,
)
from nestsym.kernel.language.limits import (
    EVENTUALLY,
    INFINITE_PRODUCT,
    LIMIT,
    SERIES,
    TENDS_TO,
    TENDS_TO_INFINITY,
)
from nestsym.kernel.language.logic import (
    AND,
    FORALL,
    OR,
    RELATIONS,
    TRUE,
    And,
    Eq,
    Implies,
    Not,
    Or,
    conjuncts,
)
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import KernelError, Operator, Term, subterms
from nestsym.kernel.values import Unknown
from nestsym.notation.text import as_text
from nestsym.provers.analysis import convergence, integrals, limits, neighbourhoods, series
from nestsym.provers.analysis.cases import Method, splitting, supposing
from nestsym.provers.analysis.comparison import by_comparison
from nestsym.provers.analysis.context import Analysis, Context, has_binder, remembered
from nestsym.provers.analysis.denials import counter_instance
from nestsym.provers.analysis.enclosures import by_enclosures
from nestsym.provers.analysis.equalities import identical, same
from nestsym.provers.analysis.estimates import is_computable
from nestsym.provers.analysis.expansions import Expansion
from nestsym.provers.analysis.induction import by_induction
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.products import as_exponential, product_value
from nestsym.provers.analysis.splits import Split
from nestsym.provers.analysis.sums import sum_value
from nestsym.provers.analysis.unbounded_integrals import expanded_integral, unbounded_value
from nestsym.provers.analysis.values import variable_sort
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import backward, by_logic, for_all, right, then

_VALUES: dict[Operator, Method] = {
    SUM: sum_value,
    PRODUCT: product_value,
    SERIES: series.series_value,
    INFINITE_PRODUCT: series.series_value,
    LIMIT: limits.limit_value,
    LIMIT_AT: limits.limit_at_value,
    DERIVATIVE: neighbourhoods.derivative_value,
    INTEGRAL: integrals.integral_value,
    **dict.fromkeys((INTEGRAL_FROM, INTEGRAL_UP_TO, INTEGRAL_OVER_LINE), unbounded_value),
}
# How each kind of formula is proved, and how its negation is.
_PREDICATES: dict[Operator, tuple[Method, Method]] = {
    EVENTUALLY: (limits.prove_eventually, limits.deny_eventually),
    TENDS_TO: (limits.prove_tends, convergence.deny_limit),
    TENDS_TO_INFINITY: (convergence.prove_infinite, limits.deny_infinite),
    NEAR: (neighbourhoods.prove_near, neighbourhoods.deny_near),
    HAS_DERIVATIVE: (neighbourhoods.prove_derivative, neighbourhoods.deny_derivative),
    HAS_INTEGRAL: (integrals.prove_integral, integrals.deny_integral),
}


def is_analytic(formula: Term) -> bool:
    return any(node.op in _VALUES or node.op in _PREDICATES for node in subterms(formula))


def prove_under(goal: Term, known: Sequence[Theorem] = ()) -> Theorem:
    """A theorem of `goal` that rests on `known`. Raises `ProofFailed` if none is found."""
    parts = [rules.conclude(part, each) for each in known for part in conjuncts(each.formula)]
    quick, thorough = (
        Analysis(_prove, _evaluate, _expand, uses_sympy=uses) for uses in (False, True)
    )
    for analysis in (quick, thorough):
        with suppress(ProofFailed, Split, KernelError):
            return rules.conclude(goal, _prove(goal, Context(analysis, parts)))
        if not quick.wants_sympy:
            break
    raise ProofFailed(f"could not show {as_text(goal)}")


def _prove(goal: Term, context: Context) -> Theorem:
    try:
        return rules.conclude(goal, _by_form(goal, context))
    except KernelError as refusal:
        raise ProofFailed(str(refusal)) from refusal


@remembered
def _by_form(goal: Term, context: Context) -> Theorem:
    if not has_binder(goal):
        return splitting(goal, context, _plain)
    if is_computable(goal):
        with suppress(Unknown):
            return rules.compute(goal)
    for known in context.known:
        if rules.alike(goal, known.formula):
            return known
    if goal.op is AND:
        return _conjunction(goal, context)
    if goal.op is Implies:
        return supposing(goal.args[0], goal.args[1], context, _prove)
    if goal.op is FORALL:
        x = context.variable(variable_sort(goal.args[0]))
        body = goal.args[0](x)
        where, body = body.args if body.op is Implies else (TRUE, body)
        return for_all(x, _prove(body, context.fixing(x, where)), where)
    if goal.op is OR:
        return splitting(goal, context, _disjunction)
    if goal.op in _PREDICATES:
        return splitting(goal, context, _PREDICATES[goal.op][0])
    if goal.op is Not and goal.args[0].op not in RELATIONS:
        return splitting(goal, context, _negation)
    return _relation(goal, context)


def _plain(goal: Term, context: Context) -> Theorem:
    if goal.op is Eq:
        return same(goal.args[0], goal.args[1], context)
    if goal.op is AND and not context.easy(goal):
        return rules.conclude(goal, *(_prove(part, context) for part in conjuncts(goal)))
    return context.prove(goal)


def _conjunction(goal: Term, context: Context) -> Theorem:
    parts = conjuncts(goal)
    plain = And(*(part for part in parts if not has_binder(part)))
    # What is claimed comes last, after the conditions for it to be defined, and fails soonest.
    others = [_prove(part, context) for part in reversed(parts) if has_binder(part)]
    return rules.conclude(goal, _prove(plain, context), *others)


def _disjunction(goal: Term, context: Context) -> Theorem:
    for part in sorted(goal.args, key=has_binder):
        with suppress(ProofFailed):
            return by_logic(goal, _prove(part, context))
    return _relation(goal, context)


def _negation(goal: Term, context: Context) -> Theorem:
    (denied,) = goal.args
    if denied.op in _PREDICATES:
        return _PREDICATES[denied.op][1](denied, context)
    if denied.op is FORALL:
        return counter_instance(denied, context)
    if denied.op is AND:
        meaning = Or(*map(Not, conjuncts(denied)))
    elif denied.op is OR:
        meaning = And(*map(Not, denied.args))
    elif denied.op is Implies:
        meaning = And(denied.args[0], Not(denied.args[1]))
    elif denied.op is Not:
        meaning = denied.args[0]
    else:
        return _relation(goal, context)
    return by_logic(goal, _prove(meaning, context))


def _unknowns(term: Term) -> list[Term]:
    return [node for node in subterms(term, under_binders=False) if node.op in _VALUES]


def _relation(goal: Term, context: Context) -> Theorem:
    with suppress(ProofFailed):
        return splitting(goal, context, _by_values)
    with suppress(Split):
        if right(_evaluate(goal, context)) is goal:
            raise ProofFailed(f"could not show {as_text(goal)}")
    # A closed form can be harder to compare than the sum or the integral that it stands for.
    return splitting(goal, context, _without_values)


def _by_values(goal: Term, context: Context) -> Theorem:
    values = _evaluate(goal, context)
    rest = right(values)
    if not _unknowns(rest):
        return backward(values, _plain(rest, context))
    if rest.op is Eq and (equal := identical(rest.args[0], rest.args[1], context)):
        return backward(values, equal)
    return backward(values, _without_values(rest, context))


def _without_values(goal: Term, context: Context) -> Theorem:
    failure: Exception = ProofFailed(f"could not show {as_text(goal)}")
    estimating = () if goal.op is Eq else (by_enclosures, by_comparison)
    for method in (*estimating, by_induction):
        try:
            with suppress(ProofFailed, KernelError):
                return method(goal, _unknowns(goal), context)
        except Split as split:
            failure = split
    raise failure


def _evaluate(term: Term, context: Context) -> Theorem:
    found = (_value(unknown, context) for unknown in _unknowns(term))
    return rules.rewrite(term, *filter(None, found))


@remembered
def _value(unknown: Term, context: Context) -> Theorem | None:
    with suppress(ProofFailed, KernelError):
        equation = _VALUES[unknown.op](unknown, context)
        if not rules.alike(unknown, right(equation)):
            return then(equation, lambda value: normal(value, context))
    return None


def _expand(atom: Term, expansion: Expansion) -> Theorem:
    if atom.op in _VALUES and (value := _value(atom, expansion.tail)):
        return series.vanishing(value, expansion) if atom.op is SUM else value
    if atom.op is SUM:
        return series.expanded_sum(atom, expansion)
    if atom.op is PRODUCT:
        return as_exponential(atom, expansion.tail)
    if atom.op is INTEGRAL:
        return expanded_integral(atom, expansion)
    raise ProofFailed(f"the growth of {as_text(atom)} is not known")
