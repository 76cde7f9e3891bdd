"""From an entry to its verdict: run its proof or its counterexample, and let the kernel decide."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice

from nestsym.claims.cross_checks import DEFAULT_DIGITS, cross_check, precision
from nestsym.claims.entries import Claim, Defines, Entry, Values
from nestsym.claims.points import point_of, point_text
from nestsym.claims.results import Result
from nestsym.claims.sampling import cases
from nestsym.kernel import rules, verdicts
from nestsym.kernel.language.logic import And, Eq, Not, conjuncts, defined, provided
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, REAL, KernelError, Term, substitute
from nestsym.kernel.values import Unknown
from nestsym.kernel.verdicts import Instance, Statement, Verdict
from nestsym.notation.text import as_text
from nestsym.provers.core import ProofFailed
from nestsym.provers.facts import Fact
from nestsym.provers.proof import At, By, Lemma, Proof, Reason, Script
from nestsym.provers.witnesses.trials import Outcome, Point

FAILURES = (ProofFailed, KernelError)
_MOST_SUSPECTS = 3


@dataclass(frozen=True)
class Proved:
    proof: Proof
    theorem: Theorem


def run_script(formula: Term, script: Script | None) -> Proved:
    """Prove a formula by a script, or by search if there is none."""
    proof = Proof(formula)
    if script is None:
        from nestsym.provers.recurrences import find_proof

        script = find_proof
    script(proof)
    return Proved(proof, proof.close())


@cache
def _attempt(claim: Claim) -> Proved | str:
    try:
        return run_script(claim.provable.formula, claim.proof)
    except FAILURES as failure:
        return str(failure)


def _proved(claim: Claim) -> Proved:
    outcome = _attempt(claim)
    if isinstance(outcome, str):
        raise ProofFailed(outcome)
    return outcome


def is_established(claim: Claim) -> bool:
    """Whether the claim is offered as true, with any conditions, and its proof checks."""
    offered = claim.counterexample is None or bool(claim.requires)
    return offered and isinstance(_attempt(claim), Proved)


@cache
def fact_of(claim: Claim) -> Fact:
    """A claim's theorem, for use in another proof."""
    try:
        return Fact.general(_proved(claim).theorem)
    except ProofFailed as failure:
        raise ProofFailed(f"it uses {claim.id}, where: {failure}") from None


def _closed(formula: Term, script: Script | None) -> tuple[Theorem, Proof | None]:
    """A formula at a point: by the script if there is one, else by evaluation, else by search."""
    if script is None:
        try:
            return rules.compute(formula), None
        except Unknown:
            pass
    proved = run_script(formula, script)
    return proved.theorem, proved.proof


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
                point, _closed(claim.provable.applies_at(point), claim.example_proof)[0]
            )
    raise ProofFailed("no point was shown to meet the hypotheses; they may contradict each other")


def _reasons(proof: Proof) -> Iterator[Reason]:
    yield from (*proof.standing, *proof.closing)
    for step in proof.steps:
        yield from step.reasons
        for part in step.parts:
            yield from _reasons(part)


@cache
def _uses(*proofs: Proof | None) -> tuple[str, ...]:
    ids = []
    for reason in (reason for proof in proofs if proof for reason in _reasons(proof)):
        while isinstance(reason, At):
            reason = reason.reason
        if isinstance(reason, Claim):
            ids.append(reason.id)
        elif isinstance(reason, Lemma):
            ids += _uses(reason.proof)
    return tuple(dict.fromkeys(ids))


def _refute(claim: Claim, values: Values) -> Result:
    point = point_of(values)
    theorem, proof = _closed(claim.printed.false_at(point), claim.refutation)
    verdict = verdicts.refuted(claim.printed, Instance(point, theorem))
    free = claim.printed.formula.free
    shown = {variable: value for variable, value in values.items() if variable in free}
    cites = tuple(sorted(theorem.cites))
    return Result(claim, verdict, point=shown, proof=proof, uses=_uses(proof), cites=cites)


def _derive(claim: Claim) -> Term | None:
    if claim.derivation is None:
        return None
    derived = claim.derivation()
    same = provided(claim.provable.premise, Eq(derived, conjuncts(claim.statement)[-1].args[-1]))
    run_script(same, claim.comparison or By(claim))
    return derived


def _establish(claim: Claim) -> Result:
    proved, example = _proved(claim), _example(claim)
    cites = proved.theorem.cites
    if claim.requires:
        if claim.counterexample is None:
            raise ProofFailed("`requires` needs a counterexample that shows the conditions needed")
        point = point_of(claim.counterexample)
        theorem, _ = _closed(claim.printed.fails_at(point), claim.refutation)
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
        uses=_uses(proved.proof),
        cites=tuple(sorted(cites)),
        derived=_derive(claim),
    )


def _search_counterexample(claim: Claim, sampled: Values | None) -> Result | None:
    from nestsym.provers.counterexamples import counterexample

    found = counterexample(claim.printed)
    for values in (None if found is None else found.point, sampled):
        if values is not None:
            with suppress(*FAILURES):
                return _refute(claim, values)
    return None


def _refute_at_any(claim: Claim, points: Iterable[Values]) -> Result | None:
    for point in islice(points, _MOST_SUSPECTS):
        with suppress(*FAILURES):
            return _refute(claim, point)
    return None


def _refute_early(claim: Claim, points: Sequence[Point]) -> Result | None:
    """A counterexample at the least index, with the other symbols as in one of the points."""
    from nestsym.provers.recurrences.failures import failures

    found = failures(claim.printed, points)
    return _refute_at_any(claim, (point for point, is_defined in found if is_defined))


def _unproved(claim: Claim, points: Sequence[Point], failure: Result) -> Result:
    """Why the search found no proof, if the claim can be shown to be false or undefined."""
    from nestsym.provers.counterexamples import Search
    from nestsym.provers.recurrences.failures import failures, unmet

    statement = claim.printed
    if claim.requires or not all(free.sort in (INT, REAL) for free in statement.formula.free):
        return failure
    search = Search(statement, lambda formula: run_script(formula, None).theorem)
    if found := search.glance():
        return _refute_early(claim, [point_of(found.point)]) or _refute(claim, found.point)
    undefined = (point for point, is_defined in failures(statement, points) if not is_defined)
    domain = defined(statement.conclusion)
    for point in chain(
        islice(undefined, 1), search.trials.points(Outcome.UNDEFINED)[:3], points[:1]
    ):
        with suppress(*FAILURES):
            _closed(substitute(And(statement.premise, Not(domain)), point), None)
            where = f" at {_point_words(point)}" if point else ""
            reason = f"it is undefined{where}; it needs: {as_text(unmet(domain, point))}"
            return Result(claim, Verdict.UNDECIDED, reason)
    if found := search.scrutinise():
        return _refute_early(claim, [point_of(found.point)]) or _refute(claim, found.point)
    return _refute_at_any(claim, points[:2]) or failure


def _point_words(values: Values) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point_text(values).items())


def _judge_claim(claim: Claim, digits: int) -> Result:
    if claim.counterexample is not None and not claim.requires:
        try:
            return _refute(claim, claim.counterexample)
        except FAILURES as failure:
            return Result(claim, Verdict.UNDECIDED, f"the counterexample does not check: {failure}")
    points: list[Point] = []
    if claim.proof is None and not claim.requires:
        from nestsym.provers.recurrences.failures import some_points

        points = some_points(claim.printed)
        if refuted := _refute_early(claim, points):
            return refuted
    compared = cross_check(claim.provable, claim.cross_check, digits)
    if compared.disagreement is not None:
        where = _point_words(compared.disagreement)
        unsettled = Result(claim, Verdict.UNDECIDED, f"the cross-check disagrees at {where}")
        if claim.proof is None:
            unsettled = _unproved(claim, points, unsettled)
        if unsettled.verdict is Verdict.REFUTED:
            return unsettled
        return _search_counterexample(claim, compared.disagreement) or unsettled
    try:
        result = _establish(claim)
    except FAILURES as failure:
        evidence = compared.cases + compared.slow_cases
        unsettled = Result(
            claim, Verdict.SUPPORTED if evidence else Verdict.UNDECIDED, str(failure)
        )
        result = _unproved(claim, points, unsettled) if claim.proof is None else unsettled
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
