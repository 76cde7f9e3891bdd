"""From an entry to its verdict: run its proof or its counterexample, and let the kernel decide."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from nestsym.claims.cross_checks import DEFAULT_DIGITS, cross_check, precision
from nestsym.claims.entries import Claim, Defines, Entry, Values
from nestsym.claims.points import point_of
from nestsym.claims.proving import (
    FAILURES,
    claims_used,
    in_time,
    proof_of,
    prove_at_point,
    run_script,
)
from nestsym.claims.refuting import (
    diagnose,
    point_words,
    refute,
    refute_early,
    search_counterexample,
)
from nestsym.claims.results import Result
from nestsym.claims.sampling import cases
from nestsym.kernel import verdicts
from nestsym.kernel.language.logic import Eq, conjuncts, provided
from nestsym.kernel.terms import Term
from nestsym.kernel.verdicts import Instance, Statement, Verdict
from nestsym.provers.core import ProofFailed
from nestsym.provers.proof import By
from nestsym.provers.witnesses.trials import Point


def _candidates(claim: Claim, statement: Statement) -> Iterator[Values]:
    if claim.example is not None:
        yield claim.example
        return
    with precision(DEFAULT_DIGITS):
        sampled = list(islice(cases(statement, claim.cross_check, DEFAULT_DIGITS), 1))
    yield from (case.values for case in sampled)
    from nestsym.provers.counterexamples import satisfying_point

    if (found := satisfying_point(statement)) is not None:
        yield found.point


def _example(claim: Claim) -> Instance:
    for values in _candidates(claim, claim.provable):
        point = point_of(values)
        with suppress(*FAILURES):
            return Instance(
                point, prove_at_point(claim.provable.applies_at(point), claim.example_proof)[0]
            )
    raise ProofFailed("no point was shown to meet the hypotheses; they may contradict each other")


def _derive(claim: Claim) -> Term | None:
    if claim.derivation is None:
        return None
    derived = claim.derivation()
    same = provided(claim.provable.premise, Eq(derived, conjuncts(claim.statement)[-1].args[-1]))
    run_script(same, claim.comparison or By(claim))
    return derived


def _establish(claim: Claim) -> Result:
    proved = proof_of(claim)
    example = in_time(claim, partial(_example, claim), claim.example_proof)
    if claim.requires:
        if claim.counterexample is None:
            raise ProofFailed("`requires` needs a counterexample that shows the conditions needed")
        point = point_of(claim.counterexample)
        showing = partial(prove_at_point, claim.printed.fails_at(point), claim.refutation)
        theorem, _ = in_time(claim, showing, claim.refutation)
        exception = Instance(point, theorem)
        conditions = tuple(claim.requires)
        verdict = verdicts.conditional(
            claim.printed, conditions, proved.theorem, example, exception
        )
    else:
        verdict = verdicts.proved(claim.printed, proved.theorem, example)
    return Result(
        claim,
        verdict,
        point=claim.counterexample,
        proof=proved.proof,
        uses=claims_used(proved.proof),
        cites=tuple(sorted(proved.theorem.cites)),
        derived=_derive(claim),
    )


def _sought(search: Callable[..., Result | None], claim: Claim, hints: object) -> Result | None:
    with suppress(*FAILURES):
        return in_time(claim, partial(search, claim, hints))
    return None


def _judge_claim(claim: Claim, digits: int) -> Result:
    if claim.counterexample is not None and not claim.requires:
        try:
            return in_time(claim, partial(refute, claim, claim.counterexample), claim.refutation)
        except FAILURES as failure:
            return Result(claim, Verdict.UNDECIDED, f"the counterexample does not check: {failure}")
    points: list[Point] = []
    is_open = claim.proof is None and not claim.requires
    if is_open:
        from nestsym.provers.recurrences.failures import some_points

        points = some_points(claim.printed)
        if refuted := _sought(refute_early, claim, points):
            return refuted
    compared = cross_check(claim.provable, claim.cross_check, digits)
    if compared.disagreement is not None:
        diagnosis = _sought(diagnose, claim, points) if is_open else None
        if diagnosis and diagnosis.verdict is Verdict.REFUTED:
            return diagnosis
        reason = f"the cross-check disagrees at {point_words(compared.disagreement)}"
        refuted = _sought(search_counterexample, claim, compared.disagreement)
        return refuted or diagnosis or Result(claim, Verdict.UNDECIDED, reason)
    try:
        result = _establish(claim)
    except FAILURES as failure:
        verdict = Verdict.SUPPORTED if compared.cases + compared.slow_cases else Verdict.UNDECIDED
        diagnosis = _sought(diagnose, claim, points) if is_open else None
        result = diagnosis or Result(claim, verdict, str(failure))
    if result.verdict is not Verdict.REFUTED:
        result.cross_check = compared
    return result


@cache
def judge(entry: Entry, digits: int = DEFAULT_DIGITS) -> Result:
    """Check one entry, and the claims that its proof uses."""
    if not isinstance(entry, Claim):
        return Result(
            entry, Verdict.DEFINITION if isinstance(entry, Defines) else Verdict.EMPIRICAL
        )
    result = _judge_claim(entry, digits)
    if entry.correction is not None:
        result.correction = judge(entry.correction, digits)
        result.cross_check = result.cross_check or result.correction.cross_check
    return result
