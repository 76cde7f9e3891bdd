"""From a reading to its verdict. Each verdict is the kernel's, on the theorems that were found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations

from nestsym.claims.checks.near_misses import near_miss
from nestsym.claims.checks.results import CheckResult
from nestsym.claims.checks.sides import computed_sides, proved_side
from nestsym.claims.checks.steps import Proof, Step, search_on
from nestsym.claims.clock import Clock
from nestsym.digits import exact_text
from nestsym.kernel import rules, verdicts
from nestsym.kernel.language.logic import RELATIONS, TRUE, And, Not, conjuncts
from nestsym.kernel.language.numbers import IsInteger, floor
from nestsym.kernel.smt import Theory
from nestsym.kernel.terms import NUMBER, Term, as_term, substitute, symbol
from nestsym.kernel.verdicts import Instance, Point, Statement, Verdict
from nestsym.notation.latex import statement_latex
from nestsym.notation.text import as_text, statement_text
from nestsym.provers.search import prove
from nestsym.provers.witnesses.trials import Outcome
from nestsym.reading.statements import Reading

# The shares of the time limit that help with a refuted statement may take.
_FOR_SIDES = 0.1
_FOR_NEAR_MISSES = 0.1

_follows = partial(rules.decide, theory=Theory.LINEAR)


def _named(point: Point) -> dict[str, str]:
    values = sorted((variable.name, as_term(value)) for variable, value in point.items())
    return {name: exact_text(x.value) if x.op is NUMBER else as_text(x) for name, x in values}


def judge(reading: Reading, seconds: float) -> Iterator[CheckResult]:
    """Ever better results, so that the last one stands whenever the time runs out."""
    clock, statement = Clock(seconds), reading.statement
    open_result = CheckResult(
        Verdict.UNDECIDED.value,
        statement_text(statement, reading.undeclared),
        statement_latex(statement, reading.undeclared),
        notes=list(reading.notes),
    )
    yield open_result
    example = clock.attempt(0.4, search_on(statement, clock).example)
    unmet = _why_unmet(statement.hypotheses, clock) if example is None else None
    if reading.aside and not clock.attempt(
        0.3, search_on(Statement(reading.aside, TRUE), clock).example
    ):
        unmet = _why_unmet(reading.aside, clock)
    if example is None or unmet:
        yield replace(open_result, reason=unmet)
        return
    steps: list[Step] = []
    for link in reading.links:
        # A later step matters only where the steps before it are defined.
        added = [c for step in steps if step.proof for c in step.proof.conditions]
        share = 1 if len(steps) + 1 == len(reading.links) else 0.6
        step = Step(Statement((*statement.hypotheses, *added), link), Clock(share * clock.left))
        steps.append(step)
        step.settle()
        if step.counterexample:
            yield from _refuted(open_result, reading, steps, example, clock)
            return
    unproved = next((step for step in steps if step.proof is None), None)
    if unproved is None:
        yield _proved(open_result, reading, steps, example)
        return
    result = replace(
        _at_step(open_result, reading, steps.index(unproved)), reason=_why_open(unproved)
    )
    yield result
    if narrowed := clock.attempt(1, unproved.where_defined):
        reason = "it holds wherever it is defined; whether that is everywhere was not settled"
        yield replace(result, reason=reason, suggestion=statement_text(narrowed))


def _why_unmet(hypotheses: Sequence[Term], clock: Clock) -> str:
    if clock.attempt(0.9, partial(prove, Not(Statement(tuple(hypotheses), TRUE).premise))):
        return "the conditions cannot be met: they contradict each other"
    return "no point was found that meets the conditions: they may contradict each other"


def _why_open(step: Step) -> str:
    if suspects := step.trials.points(Outcome.FALSE):
        at = ", ".join(f"{name} = {value}" for name, value in _named(suspects[0]).items())
        return f"it looks false numerically{' at ' * bool(at)}{at}, but that was not proved"
    if step.search.exception and not step.trials.points(Outcome.HOLDS):
        if not step.trials.symbols:
            return "it is undefined, so it is neither true nor false"
        return "it is undefined at every point that was tried"
    if step.search.exception:
        return "it is undefined at some points, and was not proved at the others"
    if step.trials.points(Outcome.UNDEFINED) and not step.trials.points(Outcome.HOLDS):
        return "it looks undefined numerically, but that was not proved"
    within = " within the time limit" * (step.clock.left < step.clock.seconds / 4)
    return f"neither a proof nor a counterexample was found{within}"


def _at_step(result: CheckResult, reading: Reading, place: int) -> CheckResult:
    if len(reading.links) == 1:
        return result
    return replace(result, step=place + 1, failing_step=as_text(reading.links[place]))


def _refuted(
    result: CheckResult, reading: Reading, steps: list[Step], example: Instance, clock: Clock
) -> Iterator[CheckResult]:
    step, instance = steps[-1], steps[-1].counterexample
    assert instance is not None
    relation, point = step.statement.conclusion, {v: as_term(x) for v, x in instance.point.items()}
    doubtful = [f"Step {n} was not settled." for n, s in enumerate(steps[:-1], 1) if not s.proof]
    result = replace(
        _at_step(result, reading, len(steps) - 1),
        verdict=verdicts.refuted(step.statement, instance).value,
        witness=_named({**example.point, **point}),
        cites=sorted(instance.theorem.cites),
        notes=result.notes + doubtful,
    )
    yield result
    if relation.op in RELATIONS:
        *sides, gap = clock.attempt(0.5, partial(computed_sides, relation, point)) or [None] * 3
        left, right = (
            text or clock.attempt(_FOR_SIDES, partial(proved_side, side, other, point, step.trials))
            for text, (side, other) in zip(sides, permutations(relation.args), strict=True)
        )
        result = replace(result, left=left, right=right, difference=gap)
        yield result
    brief = Clock(_FOR_NEAR_MISSES * clock.left)
    if nearby := brief.attempt(1, partial(near_miss, step.trials, point, brief)):
        yield replace(result, suggestion=statement_text(nearby))


def _proved(
    result: CheckResult, reading: Reading, steps: list[Step], example: Instance
) -> CheckResult:
    statement = reading.statement
    proofs = [step.proof for step in steps if step.proof]
    lacking = [proof for proof in proofs if proof.conditions]
    conditions = tuple(dict.fromkeys(c for proof in lacking for c in proof.conditions))
    narrowed = statement.requiring(*conditions)
    theorem = proofs[0].theorem
    if len(proofs) > 1:
        theorem = _follows(narrowed.formula, *(proof.theorem for proof in proofs))
    result = replace(result, cites=sorted(theorem.cites))
    if lacking:
        assert lacking[-1].example and lacking[0].exception
        exception = _carried(lacking[0].exception, example, statement.fails_at)
        example = _carried(lacking[-1].example, example, narrowed.applies_at)
        result = replace(
            _at_step(result, reading, proofs.index(lacking[0])),
            verdict=verdicts.conditional(statement, conditions, theorem, example, exception).value,
            witness=_named(exception.point),
            requires=[as_text(part) for part in conjuncts(And(*conditions))],
        )
    else:
        result = replace(result, verdict=verdicts.proved(statement, theorem, example).value)
    if reading.undeclared:
        result = _for_integers(result, reading.undeclared, narrowed, Proof(theorem, (), example))
    return replace(result, suggestion=statement_text(narrowed)) if result.requires else result


def _carried(instance: Instance, others: Instance, formula_at: Callable[[Point], Term]) -> Instance:
    """What was shown of one step at a point, for the whole chain."""
    point = {**others.point, **instance.point}
    if rules.alike(formula_at(point), instance.theorem.formula):
        return Instance(point, instance.theorem)
    return Instance(point, _follows(formula_at(point), instance.theorem))


def _for_integers(
    result: CheckResult, integers: Sequence[Term], statement: Statement, proof: Proof
) -> CheckResult:
    """As written, the bounds of the sums are real, and the sums exist only if they are whole."""
    assert proof.example is not None
    reals = {n: symbol(n.name) for n in integers}
    floors = {n: floor(x) for n, x in reals.items()}
    whole = tuple(map(IsInteger, reals.values()))
    written = Statement(
        tuple(substitute(hypothesis, floors) for hypothesis in statement.hypotheses),
        And(*whole, substitute(statement.conclusion, floors)),
    )
    inside = {reals.get(variable, variable): x for variable, x in proof.example.point.items()}
    outside = inside | {x: as_term(inside[x]).value + Fraction(1, 2) for x in reals.values()}
    narrowed = written.requiring(*whole)
    verdict = verdicts.conditional(
        written,
        whole,
        _follows(narrowed.formula, rules.instantiate(proof.theorem, floors)),
        Instance(inside, rules.compute(narrowed.applies_at(inside))),
        Instance(outside, rules.compute(written.fails_at(outside))),
    )
    requires = [*map(as_text, whole), *result.requires]
    return replace(result, verdict=verdict.value, requires=requires)
