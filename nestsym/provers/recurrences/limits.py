"""Formulas about the limits and the series of recurrences."""

from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.limits import (
    INFINITE_PRODUCT,
    LIMIT,
    SERIES,
    TENDS_TO,
    TENDS_TO_INFINITY,
)
from nestsym.kernel.language.logic import Eq, Ne, Not
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Term, subterms
from nestsym.notation.text import as_text
from nestsym.provers.analysis.algebra import guessed_rewrite
from nestsym.provers.analysis.values import with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.recurrences import lemmas
from nestsym.provers.recurrences.convergence import (
    about_values_of_limits,
    carried,
    closed_tail,
    grows_without_bound,
    likely_limits,
    limit_of,
    tail_sides,
)
from nestsym.provers.recurrences.induction import FAILURES, Findings
from nestsym.provers.recurrences.tracks import has_definitions, value_tracks
from nestsym.provers.search import prove_elementary, prove_under
from nestsym.provers.steps import backward, by_logic, instance, refuting, right, use

_PARTIAL = {SERIES: SUM, INFINITE_PRODUCT: PRODUCT}


def prove_about_limits(findings: Findings, goal: Term) -> Theorem:
    claimed = goal.args[0] if goal.op is Not else goal
    if claimed.op is TENDS_TO_INFINITY:
        method = _is_infinite if claimed is goal else _is_not_infinite
        return findings.record(method(findings, claimed.args[0]))
    if claimed.op is TENDS_TO and claimed is not goal:
        return findings.record(_does_not_tend(findings, *claimed.args))
    if claimed.op is TENDS_TO:
        tends = _tends(findings, goal.args[0])
        same = Eq(right(tends), goal.args[1])
        return tends if rules.alike(*same.args) else with_value(tends, _valued(findings, same))
    return _valued(findings, goal)


def _valued(findings: Findings, goal: Term) -> Theorem:
    """A relation, once each limit in it is replaced by its value."""
    nodes = subterms(goal, under_binders=False)
    unknowns = [node for node in nodes if node.op in (LIMIT, *_PARTIAL) and has_definitions(node)]
    equivalence = rules.rewrite(goal, *(_value(findings, unknown) for unknown in unknowns))
    rest = about_values_of_limits(findings, right(equivalence))
    return findings.record(backward(equivalence, rest))


def _value(findings: Findings, unknown: Term) -> Theorem:
    if unknown.op is LIMIT:
        tends = _tends(findings, unknown.args[0])
        return use("limit_value", tends, f=unknown.args[0], a=right(tends))
    terms, low = unknown.args
    tends = _tends(findings, LAMBDA(findings.k, _PARTIAL[unknown.op](terms, low, findings.k)))
    return use(f"{unknown.op.name}_value", tends, f=terms, N=low, a=right(tends))


def _tends(findings: Findings, function: Term) -> Theorem:
    if function.args[0].sort is not INT:
        raise ProofFailed("a limit over the reals of a defined term needs a written proof")
    body = function(findings.k)
    if body not in findings.limits:
        for method in (_by_closed_form, limit_of, _by_cases):
            with suppress(*FAILURES):
                findings.limits[body] = findings.record(method(findings, body))
                break
        else:
            raise ProofFailed(f"found no limit for {as_text(function.args[1])}")
    return findings.limits[body]


def _by_closed_form(findings: Findings, body: Term) -> Theorem:
    tail = closed_tail(findings, LAMBDA(findings.k, body))
    _, closed = tail_sides(tail)
    return carried(tail, prove_under(TENDS_TO(closed, LIMIT(closed)), findings.known))


def _by_cases(findings: Findings, body: Term) -> Theorem:
    """A sequence may rise to its limit from one start, and fall to it from another."""
    for track in value_tracks(body):
        for value in likely_limits(findings, track) if track(0).free else ():
            start = right(track.starting_value(track.first))
            limit = guessed_rewrite(body, {track(findings.k): value})
            if findings.k not in limit.free:
                goal = TENDS_TO(LAMBDA(findings.k, body), limit)
                cases = (start <= value, start >= value)
                proofs = [findings.within(case >> goal, _in_one_case) for case in cases]
                return by_logic(goal, *proofs)
    raise ProofFailed("there are no cases to tell apart")


def _in_one_case(findings: Findings, goal: Term) -> Theorem:
    tends = limit_of(findings, goal.args[0](findings.k))
    same = prove_elementary(Eq(right(tends), goal.args[1]), findings.known)
    return rules.conclude(goal, with_value(tends, same))


def _is_infinite(findings: Findings, function: Term) -> Theorem:
    with suppress(*FAILURES):
        tail = closed_tail(findings, function)
        f, g = tail_sides(tail)
        grows = prove_under(TENDS_TO_INFINITY(g), findings.known)
        return use(lemmas.same_growth.theorem, tail, grows, f=f, g=g)
    return grows_without_bound(findings, function)


def _is_not_infinite(findings: Findings, function: Term) -> Theorem:
    denied = TENDS_TO_INFINITY(function)
    with suppress(*FAILURES):
        return _denied_by_closed_form(findings, denied)
    tends = _tends(findings, function)
    return by_logic(Not(denied), tends, instance("infinity_no_limit", f=function, a=right(tends)))


def _denied_by_closed_form(findings: Findings, denied: Term) -> Theorem:
    function, *value = denied.args
    tail = closed_tail(findings, function)
    f, g = tail_sides(tail)
    never = prove_under(Not(denied.op(g, *value)), findings.known)
    turned = use(lemmas.tails_turned.theorem, tail, f=f, g=g)
    law = lemmas.same_tails if value else lemmas.same_growth
    supposed = use(law.theorem, turned, rules.assume(denied), f=g, g=f, a=value[0] if value else 0)
    return refuting(denied, supposed, never)


def _does_not_tend(findings: Findings, function: Term, value: Term) -> Theorem:
    """By the true limit if there is one; else by a closed form, or by unbounded growth."""
    denied = TENDS_TO(function, value)
    try:
        tends = _tends(findings, function)
    except FAILURES:
        with suppress(*FAILURES):
            return _denied_by_closed_form(findings, denied)
        grows = _is_infinite(findings, function)
        return by_logic(Not(denied), grows, instance("infinity_no_limit", f=function, a=value))
    laws = (instance("limit_value", f=function, a=a) for a in (value, right(tends)))
    return by_logic(Not(denied), tends, _valued(findings, Ne(right(tends), value)), *laws)
