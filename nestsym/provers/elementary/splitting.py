"""Case distinctions: on absolute values, extremes, signs, and alternatives among the hypotheses."""

from collections.abc import Iterator
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.logic import OR, Eq, Implies, Not
from nestsym.kernel.language.numbers import ABS, MAX, MIN, POW, binomial
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, Term, subterms
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, by_cases, joined_cases
from nestsym.provers.elementary.signs import NONZERO, ZERO, as_sign, is_zero


def _trichotomy(term: Term) -> list[Term]:
    return [term > 0, term < 0, Eq(term, 0)]


def _cases_of(region: Region, node: Term) -> Iterator[list[Term]]:
    """Distinctions after which the normal form can do without this operator."""
    if node.op is ABS:
        yield [node.args[0] >= 0, node.args[0] < 0]
    elif node.op in (MAX, MIN):
        yield [node.args[0] >= node.args[1], node.args[0] < node.args[1]]
    elif node.op is POW and node.args[1].op is not NUMBER:
        base, exponent = node.args
        yield _trichotomy(exponent if is_zero(base) else base)
    elif node.op is binomial and {arg.sort for arg in node.args} == {INT}:
        top, bottom = node.args
        yield [bottom >= 0, bottom < 0]
        if region.holds(top >= 0):
            yield [bottom <= top, bottom > top]


def _is_open(region: Region, cases: list[Term]) -> bool:
    """Whether it is not yet settled which case holds."""
    return not any(case in region.hypotheses or region.holds(case) for case in cases)


def split(goal: Goal, cases: list[Term]) -> Plan:
    return partial(by_cases, goal.region, goal.formula, cases)


def by_operator_cases(goal: Goal) -> Iterator[Plan]:
    for node in reversed(list(subterms(goal.term))):
        for cases in _cases_of(goal.region, node):
            if _is_open(goal.region, cases):
                yield split(goal, cases)
                return


def by_factor_signs(goal: Goal) -> Iterator[Plan]:
    """Cases on the simplest of several factors that change sign."""
    factors = [factor for factor, count in goal.parts.factors if count % 2 or ZERO not in goal.sign]
    changing = [factor for factor in factors if NONZERO in goal.region.seen(factor)]
    for factor in sorted(changing, key=lambda factor: sum(1 for _ in subterms(factor))):
        if len(changing) > 1 and _is_open(goal.region, _trichotomy(factor)):
            yield split(goal, _trichotomy(factor))
            return


def _alternatives(hypothesis: Term) -> list[Term]:
    if hypothesis.op is OR:
        return list(hypothesis.args)
    if hypothesis.op is Implies:
        return [Not(hypothesis.args[0]), hypothesis.args[1]]
    term, sign = as_sign(hypothesis) or (hypothesis, None)
    return [term > 0, term < 0] if sign is NONZERO else []


def by_alternatives(goal: Goal) -> Iterator[Plan]:
    """Cases on a hypothesis that is a disjunction, or says that two numbers differ."""
    region = goal.region
    for hypothesis in region.hypotheses:
        cases = _alternatives(hypothesis)
        if cases and hypothesis.free & goal.term.free and _is_open(region, cases):
            yield partial(_instead, region, goal.formula, hypothesis, cases)
            return


def only_alternative(region: Region, formula: Term) -> Plan | None:
    """Doing without a disjunction that the other hypotheses imply, or leave just one part of."""
    for hypothesis in region.hypotheses:
        if hypothesis.op is OR:
            others = region.without(hypothesis)
            if others.holds(hypothesis):
                return partial(_in_wider, others, formula)
            possible = list(filter(others.allows, hypothesis.args))
            if len(possible) == 1:
                return partial(_instead, region, formula, hypothesis, possible)
    return None


def _in_wider(region: Region, formula: Term, prove: Prover) -> Theorem:
    return prove(region, formula)


def _instead(
    region: Region, formula: Term, hypothesis: Term, cases: list[Term], prove: Prover
) -> Theorem:
    proofs = [
        rules.discharge(prove(region.without(hypothesis, case), formula), case) for case in cases
    ]
    return joined_cases(region, formula, proofs)
