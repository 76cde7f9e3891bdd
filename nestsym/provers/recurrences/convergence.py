"""Where a term in sequences goes: by closed forms, monotone convergence or contraction."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from nestsym.kernel import rules
from nestsym.kernel.language.limits import LIMIT, TENDS_TO, Converges, TendsTo
from nestsym.kernel.language.logic import Eq, Ge, Le, conjuncts
from nestsym.kernel.language.numbers import ABS, ADD, DIV, MUL, SUB
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import LAMBDA, Term, as_term, fresh, substitute, symbol
from nestsym.notation.text import as_text
from nestsym.provers.analysis.algebra import guessed_rewrite
from nestsym.provers.analysis.derivatives import derivative_at
from nestsym.provers.analysis.inequalities import ORDERINGS, ascending
from nestsym.provers.analysis.values import with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import assumed
from nestsym.provers.limit_lemmas import limits_agree
from nestsym.provers.recurrences import lemmas
from nestsym.provers.recurrences.induction import FAILURES, Findings
from nestsym.provers.recurrences.invariants import learn_bounds, learn_signs, solution
from nestsym.provers.recurrences.lemmas import eventually
from nestsym.provers.recurrences.proposals import fixed_points
from nestsym.provers.recurrences.tracks import (
    Track,
    as_call,
    calls,
    has_definitions,
    spelled_out,
    value_tracks,
)
from nestsym.provers.recurrences.windows import Invariant, Window
from nestsym.provers.search import prove_elementary, prove_under
from nestsym.provers.steps import by_logic, instance, right, use

# A contraction is looked for at these rates: everywhere, and then within these distances.
_RATES = (Fraction(1, 2), Fraction(3, 4), Fraction(9, 10), Fraction(99, 100))
_RADII = (Fraction(1, 10), Fraction(1, 1000))
# Within how many steps a sequence must become monotone, or come near its limit.
_LATEST_TURN, _LATEST_ARRIVAL = 3, 60


def _late(findings: Findings, formula: Term) -> Theorem:
    """That a formula in k holds eventually, as the steps and the invariants show directly."""
    k = findings.k
    starts = [i.first for i in findings.invariants if i.first is not None]
    starts += [track.first_step for track in value_tracks(formula)]
    lowest = min([0, *(call.offset for call in calls(formula))])
    start = as_term(max(starts, default=0) - lowest)
    window = Window([formula], [*findings.known, *assumed(k >= start)], findings.invariants)
    return eventually(window.prove(formula), k, start)


def closed_tail(findings: Findings, function: Term) -> Theorem:
    """That the function eventually equals a formula without definitions."""
    k = findings.k
    body = spelled_out(function(k))
    values = {}
    for track in reversed(value_tracks(body)):
        solution(findings, track)
    for call in calls(body):
        if has_definitions(call.term):
            solved = solution(findings, call.track)
            if solved is None:
                raise ProofFailed(f"found no closed form for {as_text(call.term)}")
            values[call.term] = substitute(solved.formula.args[1], {k: call.index})
    return findings.record(_late(findings, Eq(function(k), guessed_rewrite(body, values))))


def tail_sides(tail: Theorem) -> tuple[Term, Term]:
    k, equation = tail.formula.args[0].args
    return LAMBDA(k, equation.args[0]), LAMBDA(k, equation.args[1])


def carried(tail: Theorem, tends: Theorem) -> Theorem:
    """The limit of a tail's left side, from that of its right side."""
    f, g = tail_sides(tail)
    return use(lemmas.same_tails.theorem, tail, tends, f=f, g=g, a=right(tends))


def about_values_of_limits(findings: Findings, goal: Term) -> Theorem:
    """The limit of a recurrence is just some number here; any other limit is worked out."""
    return (prove_elementary if has_definitions(goal) else prove_under)(goal, findings.known)


def limit_of(findings: Findings, body: Term) -> Theorem:
    """`TendsTo(body, k, value)` by the laws of limits, from the limits of the sequences."""
    k = findings.k
    prove = partial(about_values_of_limits, findings)
    if k not in body.free:
        return instance("limit_constant", a=body)
    if not has_definitions(body):
        return prove(Converges(body, k))
    if (call := as_call(body)) and call.stem is k:
        tends = _track_limit(findings, call.track)
        law = instance("limit_shift", f=tends.formula.args[0], k=call.offset, a=right(tends))
        return by_logic(TendsTo(body, k, right(tends)), tends, law)
    if spelled_out(body) is not body:
        tail = _late(findings, Eq(body, spelled_out(body)))
        return carried(tail, limit_of(findings, spelled_out(body)))
    varying = [arg for arg in body.args if k in arg.free]
    if call or any(arg.op is LAMBDA for arg in varying):
        raise ProofFailed(f"found no limit for {as_text(body)}")
    if body.op in (ADD, SUB, MUL, DIV):
        first, second = (limit_of(findings, arg) for arg in body.args)
        (f, a), (g, b) = first.formula.args, second.formula.args
        return use(f"limit_{body.op.name}", first, second, prove, f=f, g=g, a=a, b=b)
    if len(varying) > 1:
        raise ProofFailed(f"found no limit for {as_text(body)}")
    inner = limit_of(findings, varying[0])
    f, a = inner.formula.args
    if body.op is ABS:
        return use(lemmas.limit_of_abs.theorem, inner, f=f, a=a)
    x = fresh(symbol("x"), body, a)
    outer = LAMBDA(x, body.op(*(x if arg is varying[0] else arg for arg in body.args)))
    smooth = derivative_at(outer, a)
    return use("limit_continuous", inner, smooth.given(prove), f=f, F=outer, a=a, b=smooth.slope)


def likely_limits(findings: Findings, track: Track) -> list[Term]:
    k = findings.k
    return [x for x in fixed_points(track) if findings.runs.approaches(track(k), k, x)]


def _track_limit(findings: Findings, track: Track) -> Theorem:
    term = track(findings.k)
    if term not in findings.limits:
        if term in findings.sought:
            raise ProofFailed(f"found no limit for {as_text(term)}")
        findings.sought.add(term)
        tracks = value_tracks(term)
        learn_signs(findings, tracks, term)
        learn_bounds(findings, tracks, term)
        found = _by_monotonicity(findings, track) or _by_contraction(findings, track)
        if found is None:
            raise ProofFailed(f"found no limit for {as_text(term)}")
        findings.limits[term] = found
    return findings.limits[term]


def monotone(findings: Findings, track: Track) -> Iterator[Invariant]:
    k = findings.k
    for relation in (Le, Ge):
        formula = relation(track(k + 1), track(k))
        start = findings.runs.holds_from(formula, k, track.first, track.first + _LATEST_TURN)
        if start is not None and (invariant := findings.attempt(formula, start)):
            yield invariant


def _comparisons(findings: Findings, term: Term) -> Iterator[Term]:
    """The weak inequalities that the invariants give for a term."""
    for invariant in findings.invariants:
        for part in conjuncts(invariant.formula):
            if part.op in ORDERINGS and term in part.args:
                yield Le(*ascending(part))


def _by_monotonicity(findings: Findings, track: Track) -> Theorem | None:
    k = findings.k
    term, function = track(k), LAMBDA(k, track(k))
    for invariant in monotone(findings, track):
        falls = invariant.formula.op is Le
        for comparison in _comparisons(findings, term):
            bound = comparison.args[not falls]
            if k not in bound.free:
                law = lemmas.falls_and_converges if falls else lemmas.rises_and_converges
                premises = (_late(findings, invariant.formula), _late(findings, comparison))
                tends = use(law.theorem, *premises, f=function, a=bound)
                findings.limits[term] = findings.record(tends, law, findings.step_of(invariant))
                with suppress(*FAILURES):
                    return _at_fixed_point(findings, track, tends)
                return tends
    return None


def _in_the_limit(findings: Findings, formula: Term) -> Theorem:
    """An equation or a weak inequality that holds eventually, between the limits of its sides."""
    first, second = (limit_of(findings, side) for side in formula.args)
    (f, a), (g, b) = first.formula.args, second.formula.args
    law = limits_agree.theorem if formula.op is Eq else "limit_order"
    theorem = use(law, first, second, _late(findings, formula), f=f, g=g, a=a, b=b)
    findings.known.append(theorem)
    return findings.record(theorem, limits_agree if formula.op is Eq else "limit_order")


def fixed_point_equation(findings: Findings, track: Track) -> Theorem:
    """What the step says of the limit, once the limit is known to keep the track's bounds."""
    k = findings.k
    for comparison in list(dict.fromkeys(_comparisons(findings, track(k)))):
        if not any(call.offset for call in calls(comparison)):
            with suppress(*FAILURES):
                _in_the_limit(findings, comparison)
    later = k + track.order
    step = track.stepped(later, rules.assume(later >= track.first_step))
    return _in_the_limit(findings, step.formula)


def _at_fixed_point(findings: Findings, track: Track, tends: Theorem) -> Theorem:
    fixed_point_equation(findings, track)
    for value in likely_limits(findings, track):
        with suppress(ProofFailed):
            equation = prove_elementary(Eq(right(tends), value), findings.known)
            return with_value(tends, findings.record(equation))
    return tends


def _by_contraction(findings: Findings, track: Track) -> Theorem | None:
    k, first = findings.k, track.first
    for value in likely_limits(findings, track):
        if tends := _contracting(findings, track, value):
            return tends
        for radius in () if track(0).free else _RADII:
            near = abs(track(k) - value) <= radius
            start = findings.runs.holds_from(near, k, first, first + _LATEST_ARRIVAL)
            arrives = start is not None and findings.attempt(near, start)
            if arrives and (tends := _contracting(findings, track, value)):
                return tends
    return None


def _contracting(findings: Findings, track: Track, value: Term) -> Theorem | None:
    k, first = findings.k, track.first
    for rate in _RATES:
        shrinks = abs(track(k + 1) - value) <= rate * abs(track(k) - value)
        if findings.runs.holds_from(shrinks, k, first, first + _LATEST_ARRIVAL) is not None:
            with suppress(*FAILURES):
                premise = findings.record(_late(findings, shrinks))
                values = {"f": LAMBDA(k, track(k)), "a": value, "q": as_term(rate)}
                tends = use(lemmas.contracts.theorem, premise, rules.compute, **values)
                return findings.record(tends, lemmas.contracts)
    return None


def grows_without_bound(findings: Findings, function: Term) -> Theorem:
    """A rising sequence tends to infinity if a limit would have to be an impossible fixed point."""
    k = findings.k
    call = as_call(function(k))
    if call is None or call.stem is not k or call.offset:
        raise ProofFailed(f"could not show that {as_text(function(k))} grows without bound")
    track, tends = call.track, rules.assume(TENDS_TO(function, LIMIT(function)))
    for learn in (learn_signs, learn_bounds):
        learn(findings, value_tracks(call.term), call.term)
    for rises in monotone(findings, track):
        with findings.proof.show(tends.formula >> Eq(0, 1)) as supposing:
            inner = Findings(supposing, findings)
            inner.limits[track(k)] = tends
            fixed_point_equation(inner, track)
            inner.record(prove_elementary(Eq(0, 1), inner.known))
        law = use(lemmas.rises_either_way.theorem, _late(findings, rises.formula), f=function)
        theorem = by_logic(law.formula.args[1], law, supposing.fact().theorem)
        return findings.record(theorem, lemmas.rises_either_way, supposing)
    raise ProofFailed(f"could not show that {as_text(call.term)} rises")
