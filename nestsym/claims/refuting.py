"""Checking a claim's counterexample, or looking for where it is false or undefined."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice

from nestsym.claims.entries import Claim, Values
from nestsym.claims.points import point_of, point_text
from nestsym.claims.proving import FAILURES, claims_used, prove_at_point, run_script
from nestsym.claims.results import Result
from nestsym.kernel import verdicts
from nestsym.kernel.language.logic import And, Not, defined
from nestsym.kernel.terms import INT, REAL, substitute
from nestsym.kernel.verdicts import Instance, Verdict
from nestsym.notation.text import as_text
from nestsym.provers.witnesses.trials import Outcome, Point

_MOST_SUSPECTS = 3


def refute(claim: Claim, values: Values) -> Result:
    point = point_of(values)
    theorem, proof = prove_at_point(claim.printed.false_at(point), claim.refutation)
    verdict = verdicts.refuted(claim.printed, Instance(point, theorem))
    free = claim.printed.formula.free
    shown = {variable: value for variable, value in values.items() if variable in free}
    cites = tuple(sorted(theorem.cites))
    return Result(claim, verdict, point=shown, proof=proof, uses=claims_used(proof), cites=cites)


def search_counterexample(claim: Claim, sampled: Values) -> Result | None:
    from nestsym.provers.counterexamples import counterexample

    found = counterexample(claim.printed)
    return _refute_at_any(claim, [sampled] if found is None else [found.point, sampled])


def _refute_at_any(claim: Claim, points: Iterable[Values]) -> Result | None:
    for point in islice(points, _MOST_SUSPECTS):
        with suppress(*FAILURES):
            return refute(claim, point)
    return None


def refute_early(claim: Claim, points: Sequence[Point]) -> Result | None:
    """A counterexample at the least index, with the other symbols as in one of the points."""
    from nestsym.provers.recurrences.failures import failures

    found = failures(claim.printed, points)
    return _refute_at_any(claim, (point for point, is_defined in found if is_defined))


def diagnose(claim: Claim, points: Sequence[Point]) -> Result | None:
    """Why the search found no proof, if the claim can be shown to be false or undefined."""
    from nestsym.provers.counterexamples import Search
    from nestsym.provers.recurrences.failures import failures, unmet

    statement = claim.printed
    if not all(free.sort in (INT, REAL) for free in statement.formula.free):
        return None
    search = Search(statement, lambda formula: run_script(formula, None).theorem)
    if found := search.glance():
        return refute_early(claim, [point_of(found.point)]) or refute(claim, found.point)
    undefined = (point for point, is_defined in failures(statement, points) if not is_defined)
    domain = defined(statement.conclusion)
    suspects = search.trials.points(Outcome.UNDEFINED)[:_MOST_SUSPECTS]
    for point in chain(islice(undefined, 1), suspects, points[:1]):
        with suppress(*FAILURES):
            prove_at_point(substitute(And(statement.premise, Not(domain)), point), None)
            where = f" at {point_words(point)}" if point else ""
            reason = f"it is undefined{where}; it needs: {as_text(unmet(domain, point))}"
            return Result(claim, Verdict.UNDECIDED, reason)
    if found := search.scrutinise():
        return refute_early(claim, [point_of(found.point)]) or refute(claim, found.point)
    return _refute_at_any(claim, points[:2])


def point_words(values: Values) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point_text(values).items())
