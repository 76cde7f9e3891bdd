"""The earliest index at which a claim about recurrences is false, or is undefined."""

from collections.abc import Iterator, Sequence

from nestsym.kernel.canonical import canonical
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import If, Implies, conjuncts, defined
from nestsym.kernel.terms import INT, Term, as_term, substitute
from nestsym.kernel.verdicts import Statement
from nestsym.provers.recurrences.runs import Run, are_numbers, sample_points
from nestsym.provers.recurrences.tracks import calls, has_definitions
from nestsym.provers.witnesses.trials import Point

_LAST_INDEX, _MOST_STEPS = 300, 40_000


def some_points(statement: Statement) -> list[Point]:
    """A few points that meet the hypotheses, the simplest first."""
    free = statement.formula.free
    if not (are_numbers(free) and has_definitions(statement.formula)):
        return []
    return list(sample_points(statement.hypotheses, sorted(free, key=lambda x: x.name)))


def failures(statement: Statement, points: Sequence[Point]) -> Iterator[tuple[Point, bool]]:
    """Where the statement seems to fail, and whether it is defined there, as the index rises.

    The other symbols take their values from `points`.
    """
    called = calls(statement.conclusion)
    indices = [x for call in called for x in call.stem.free if x.sort is INT]
    if not indices:
        return
    n = max(indices, key=lambda x: x.name)
    others = ({x: value for x, value in point.items() if x is not n} for point in points)
    runs = [Run(dict(items)) for items in dict.fromkeys(tuple(p.items()) for p in others)]
    first = min(call.track.first - max(call.offset, 0) for call in called)
    premise, domain = statement.premise, defined(statement.conclusion)
    for index in range(first - 1, _LAST_INDEX):
        if sum(run.steps_taken for run in runs) > _MOST_STEPS:
            return
        for run in runs:
            if run.at(premise, n, index):
                is_defined = run.at(domain, n, index)
                if is_defined is False or run.at(statement.conclusion, n, index) is False:
                    yield {**run.point, n: as_term(index)}, is_defined is not False


def unmet(condition: Term, point: Point) -> Term:
    """The part of a domain that fails at a point; for a recurrence, in the step that fails."""
    run = Run(point)
    while True:
        part = next((p for p in conjuncts(condition) if run.of(p) is False), None)
        if part is None:
            return condition
        if isinstance(part.op, Definition):
            condition = part.op.expand(*(substitute(arg, point) for arg in part.args))
        elif part.op is If:
            condition = part.args[1 if run.of(part.args[0]) else 2]
        elif part.op is Implies:
            condition = part.args[1]
        else:
            return part.op(*map(canonical, part.args)) if part.args else part
