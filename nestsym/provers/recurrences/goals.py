"""A formula about recurrences, taken apart into inductions and limits."""

from contextlib import suppress

from nestsym.kernel import rules
from nestsym.kernel.language.limits import EVENTUALLY
from nestsym.kernel.language.logic import (
    AND,
    FORALL,
    OR,
    TRUE,
    And,
    Implies,
    Not,
    Or,
    conjuncts,
    provided,
)
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, NUMBER, Term, as_term, subterms
from nestsym.notation.text import as_text
from nestsym.provers.analysis.inequalities import lower_bounds
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import assumed
from nestsym.provers.recurrences.induction import FAILURES, Findings
from nestsym.provers.recurrences.invariants import strengthenings
from nestsym.provers.recurrences.lemmas import eventually
from nestsym.provers.recurrences.tracks import (
    as_call,
    calls,
    has_definitions,
    is_abbreviation,
    tracks_behind,
)
from nestsym.provers.search import prove_under
from nestsym.provers.steps import backward, by_logic, right, use

_LATEST_START = 60


def prove(findings: Findings, goal: Term) -> Theorem:
    """A theorem of the goal, which rests only on the hypotheses of the findings' proof."""
    with suppress(*FAILURES):
        return rules.conclude(goal, *findings.known)
    if not has_definitions(goal):
        return prove_under(goal, findings.known)
    if not goal.free:
        with suppress(*FAILURES):
            return findings.record(rules.compute(goal))
    if goal.op is AND:
        return _conjunction(findings, goal)
    if goal.op in (FORALL, Implies):
        return findings.within(goal, prove)
    if is_abbreviation(goal):
        meaning = rules.unfold(goal)
        return backward(meaning, prove(findings, right(meaning)))
    if goal.op is EVENTUALLY:
        return _eventually(findings, goal.args[0])
    if as_call(goal):
        return _is_defined(findings, goal)
    if _is_about_values(goal):
        return _about_values(findings, goal)
    if goal.op is Not and goal.args[0].op is AND:
        return by_logic(goal, prove(findings, Or(*map(Not, conjuncts(goal.args[0])))))
    if goal.op is OR:
        for part in reversed(goal.args):
            with suppress(*FAILURES):
                return by_logic(goal, prove(findings, part))
    # This loads SymPy, which a plain induction does without.
    from nestsym.provers.recurrences.limits import prove_about_limits

    return prove_about_limits(findings, goal)


def _is_about_values(formula: Term) -> bool:
    """Whether every definition in it stands outside binders, or inside a partial sum."""
    return not any(
        arg.op is LAMBDA and has_definitions(arg) and not as_call(node)
        for node in subterms(formula, under_binders=False)
        for arg in node.args
    )


def _conjunction(findings: Findings, goal: Term) -> Theorem:
    """What is claimed goes first, since it often shows that no step divides by zero."""
    parts = conjuncts(goal)
    values = [p for p in parts if has_definitions(p) and _is_about_values(p) and not as_call(p)]
    proved = []
    if len(values) > 1:
        # The parts may need each other for their induction.
        with suppress(*FAILURES):
            proved.append(_about_values(findings, And(*values)))
    for part in reversed(parts):
        if not (proved and part in conjuncts(proved[0].formula)):
            proved.append(prove(findings, part))
    return rules.conclude(goal, *proved)


def _about_values(findings: Findings, goal: Term) -> Theorem:
    indices = {x for call in calls(goal) for x in call.stem.free if x.sort is INT}
    starts = [(n, s) for n in sorted(indices, key=lambda n: n.name) for s in _starts(findings, n)]
    for _ in strengthenings(findings, goal):
        with suppress(*FAILURES):
            if len(indices) != 1 or not starts or findings.invariants:
                return findings.directly(goal)
        for n, start in starts:
            with suppress(*FAILURES):
                return _by_induction(findings, goal, n, start)
    raise ProofFailed(f"found no proof of {as_text(goal)}")


def _starts(findings: Findings, n: Term) -> list[Term]:
    """The lower bounds that the hypotheses put on n; of the numbers, only the greatest."""
    bounds = list(lower_bounds(n, findings.known))
    numbers = sorted((b for b in bounds if b.op is NUMBER), key=lambda bound: bound.value)
    return numbers[-1:] + [bound for bound in bounds if bound.op is not NUMBER]


def _by_induction(findings: Findings, goal: Term, n: Term, start: Term) -> Theorem:
    involved = [known for known in findings.known if n in known.formula.free]
    fixed = [known for known in findings.known if known not in involved]
    conditions = TRUE
    # Another lower bound would only keep the claim at n from being used for n + 1.
    for known in (known for known in involved if not list(lower_bounds(n, [known]))):
        try:
            by_logic(known.formula, *fixed, *assumed(n >= start))
        except FAILURES:
            conditions = And(conditions, known.formula)
    invariant = findings.establish(provided(conditions, goal), n, start)
    here = rules.modus_ponens(
        rules.specialize(invariant.theorem, n), by_logic(n >= start, *involved)
    )
    return here if conditions is TRUE else use(here, *involved)


def _is_defined(findings: Findings, goal: Term) -> Theorem:
    """That no step up to an index fails, by showing that none ever does."""
    k = findings.k
    predicates = [track for track in tracks_behind(goal) if track.is_predicate]
    for _ in strengthenings(findings, goal):
        for first in dict.fromkeys(track.first for track in reversed(predicates)):
            findings.attempt(And(*(t(k) for t in predicates if t.first == first)), first)
        with suppress(*FAILURES):
            return findings.directly(goal)
    return _about_values(findings, goal)


def _eventually(findings: Findings, holds: Term) -> Theorem:
    k = findings.k
    formula = holds(k)
    first = max((call.track.first - call.offset for call in calls(formula)), default=0)
    start = findings.runs.holds_from(formula, k, first, first + _LATEST_START)
    if start is None:
        raise ProofFailed(f"{as_text(formula)} does not seem to hold from any early index on")
    always = prove(findings, FORALL(LAMBDA(k, (k >= start) >> formula)))
    here = rules.modus_ponens(rules.specialize(always, k), *assumed(k >= start))
    return findings.record(eventually(here, k, as_term(start)))
