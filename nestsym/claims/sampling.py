"""Seeded random instances that meet a statement's hypotheses."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any

from flint import ctx

from nestsym.claims.entries import Experiment, Values
from nestsym.claims.numerical import NumericalEvaluation, call_mpmath
from nestsym.claims.points import point_of
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language.logic import And
from nestsym.kernel.terms import INT, MATRIX, AnySort, Arrow, KernelError, Operator, Term
from nestsym.kernel.verdicts import Statement

_SEEDS = 150
_TRIES_PER_SEED = 25


@dataclass(frozen=True, eq=False)
class Case:
    values: Values
    scope: dict[Term, Any]
    stand_ins: dict[Operator, Any]


@lru_cache(maxsize=4096)
def _run(experiment: Experiment, seed: int, bits: int) -> Case:
    """Claims that share an experiment share its runs, as long as the precision is the same."""
    values = experiment(Random(seed))
    stand_ins = {key: value for key, value in values.items() if isinstance(key, Operator)}
    return Case(values, _scope(values), stand_ins)


def _scope(values: Values) -> dict[Term, Any]:
    evaluation = Evaluation(steps=10**12)
    scope = {variable: evaluation.value(term, {}) for variable, term in point_of(values).items()}
    coded = (key for key in values if isinstance(key, Term) and key not in scope)
    return scope | {function: partial(call_mpmath, values[function]) for function in coded}


def _random_value(sort: AnySort, random: Random) -> Any:
    if isinstance(sort, Arrow):
        if set(sort.inputs) != {INT}:
            raise KernelError("a function of a real needs a value from the cross-check")
        rest = Arrow(sort.inputs[1:], sort.output) if len(sort.inputs) > 1 else sort.output
        return [_random_value(rest, random) for _ in range(6)]
    if sort is MATRIX:
        return [[random.randint(-3, 3) for _ in range(2)] for _ in range(2)]
    if sort is INT:
        return random.choice((0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7))
    return Fraction(random.randint(-4, 24), random.choice((1, 3, 7, 25)))


def _no_experiment(_: Random) -> Values:
    return {}


def cases(statement: Statement, experiment: Experiment | None, digits: int) -> Iterator[Case]:
    """The experiment's values, and random ones for the other symbols, where the hypotheses hold."""
    hypotheses = And(*statement.hypotheses)
    free = sorted(hypotheses.free | statement.conclusion.free, key=lambda variable: variable.name)
    for seed in range(_SEEDS):
        run = _run(experiment or _no_experiment, seed, ctx.prec)
        missing = [variable for variable in free if variable not in run.scope]
        varying = And(*(h for h in statement.hypotheses if not h.free.isdisjoint(missing)))
        fixed = (h for h in statement.hypotheses if h.free.isdisjoint(missing))
        if not all(_holds_in_run(hypothesis, run, digits) for hypothesis in fixed):
            continue
        random = Random(seed)
        for _ in range(_TRIES_PER_SEED if missing else 1):
            drawn = {variable: _random_value(variable.sort, random) for variable in missing}
            case = Case({**run.values, **drawn}, run.scope | _scope(drawn), run.stand_ins)
            if _holds(varying, case, digits):
                yield case
                break


def _holds(formula: Term, case: Case, digits: int) -> bool:
    try:
        return bool(
            NumericalEvaluation(case.stand_ins, case.scope, digits).value(formula, case.scope)
        )
    except KernelError:
        return False


# Claims that share an experiment share most of their hypotheses too.
_holds_in_run = lru_cache(maxsize=1 << 14)(_holds)
