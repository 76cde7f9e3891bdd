"""The search for points where a statement applies, is false or is undefined.

Numerical estimates only suggest a point. What is returned comes with the kernel's theorem about it.
The large numbers below are budgets, in the steps of evaluation that `Trials` counts.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from nestsym.kernel import rules
from nestsym.kernel.language.logic import TRUE
from nestsym.kernel.language.ranges import SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, NUMBER, REAL, KernelError, Term, as_term, subterms
from nestsym.kernel.values import Unknown
from nestsym.kernel.verdicts import Instance, Statement
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import Prove
from nestsym.provers.witnesses import far, lines, models
from nestsym.provers.witnesses.sampling import Sampler
from nestsym.provers.witnesses.simplifying import simplified
from nestsym.provers.witnesses.trials import Outcome, Point, Trials, height

_BITS = (64, 256, 2048, 16384)
# How many points that evaluation cannot settle go to the prover, for each kind of failure.
_MOST_PROOFS = 4
_MOST_TERMS = 20_000
_TRIVIAL = frozenset(map(as_term, (0, 1, -1)))


def _search_proof(formula: Term) -> Theorem:
    # Most points are settled by evaluation, without loading the provers.
    from nestsym.provers.search import prove

    return prove(formula)


def _height(point: Point) -> int:
    return sum(map(height, point.values()))


def has_long_sum(term: Term) -> bool:
    """Whether a sum has so many terms that a proof by bounds is quicker than adding them."""
    ends = (part.args[2] for part in subterms(term) if part.op is SUM)
    return any(end.op is NUMBER and end.value > _MOST_TERMS for end in ends)


class Search:
    """One statement's points. `exception` is a point where it was shown to be undefined."""

    def __init__(self, statement: Statement, prove: Prove = _search_proof) -> None:
        self.statement, self.prove = statement, prove
        self.trials = Trials(statement)
        self.sampler = Sampler(self.trials)
        self.exception: Instance | None = None
        self._proofs_left = dict.fromkeys(Outcome, _MOST_PROOFS)
        self._examined: set[Term] = set()

    def _instance(self, formula: Term, point: Point, kind: Outcome) -> Instance | None:
        if formula in self._examined:
            return None
        self._examined.add(formula)

        def computed() -> Theorem:
            return rules.compute(formula, bits=_BITS)

        def proved() -> Theorem:
            if not self._proofs_left[kind]:
                raise ProofFailed("enough points of this kind have been tried")
            self._proofs_left[kind] -= 1
            return self.prove(formula)

        for means in (proved, computed) if has_long_sum(formula) else (computed, proved):
            try:
                return Instance(point, means())
            except (Unknown, ProofFailed):
                continue
            except KernelError:
                break
        return None

    def example(self) -> Instance | None:
        """The simplest point that was found to meet the hypotheses."""
        sampler, trials = self.sampler, self.trials
        points = chain(
            islice(sampler.simple_points(3_000), 6),
            models.model_points(trials, TRUE),
            islice(sampler.random_points(20_000, reach=3), 6),
            self._on_lines_from_anywhere(),
        )
        for point in points:
            if all(trials.value(given, point) for given in trials.hypotheses):
                formula = self.statement.applies_at(point)
                self._examined.discard(formula)
                if found := self._instance(formula, point, Outcome.HOLDS):
                    return found
        return None

    def _on_lines_from_anywhere(self) -> Iterator[Point]:
        """Points on the curves that the hypotheses describe, starting from off them."""
        free = Sampler(Trials(Statement((), self.statement.formula)))
        for base in islice(free.simple_points(1_000), 3):
            yield from lines.line_points(self.sampler, base, 30_000)
            yield from far.proportional_points(self.trials, base)

    def _counterexample_among(self, points: Iterable[Point]) -> Instance | None:
        for point in points:
            outcome = self.trials.outcome(point)
            if outcome is Outcome.FALSE and (self._proofs_left[outcome] or self._computes(point)):
                for tried in (simplified(self.trials, point), point):
                    if found := self._instance(self.statement.false_at(tried), tried, outcome):
                        return found
        return None

    def find_exception(self, by_proof: bool = True) -> Instance | None:
        """Make certain of one of the points so far at which the conclusion looked undefined."""
        suspects = self.trials.points(Outcome.UNDEFINED)
        suspects.sort(key=_height)
        for point in suspects[: 5 * _MOST_PROOFS]:
            formula = self.statement.fails_at(point)
            with suppress(KernelError):
                self.exception = self.exception or Instance(point, rules.compute(formula))
        if not by_proof:
            return self.exception
        # The simplest point often lies on a boundary, where a proof is hardest.
        for point in (*suspects[:2], *suspects[3::4]):
            formula = self.statement.fails_at(point)
            self.exception = self.exception or self._instance(formula, point, Outcome.UNDEFINED)
        return self.exception

    def follow_up(self) -> Instance | None:
        """A counterexample among the points so far that looked false but were not settled."""
        for kind in (Outcome.FALSE, Outcome.DOUBTFUL):
            rough = min(self.trials.points(kind), key=_height, default=None)
            if rough is None:
                continue
            # The least point that fails is the best to show, but leaves a proof no room.
            for point in (simplified(self.trials, rough), rough):
                formula = self.statement.false_at(point)
                self._examined.discard(formula)
                if found := self._instance(formula, point, Outcome.DOUBTFUL):
                    return found
        return None

    def presume(self) -> Instance | None:
        """A difference too small, or a limit too slow, for the numerical estimates to show."""
        for point in islice(self.sampler.simple_points(3_000), 3):
            if found := self._instance(self.statement.false_at(point), point, Outcome.UNCLEAR):
                return found
        return None

    def _computes(self, point: Point) -> bool:
        """Whether evaluation alone refutes the statement there."""
        try:
            rules.compute(self.statement.false_at(point), bits=_BITS[:3])
        except KernelError:
            return False
        return True

    def glance(self) -> Instance | None:
        """A counterexample among the simplest points and a few random ones."""
        simple = islice(self.sampler.simple_points(6_000), 60)
        random = islice(self.sampler.random_points(3_000, reach=0), 20)
        return self._counterexample_among(chain(simple, random))

    def _bases(self) -> list[Point]:
        """A simple point and a generic one, from which to explore."""
        inside = [*self.trials.points(Outcome.HOLDS), *self.trials.points(Outcome.UNCLEAR)]
        inside = inside or self.trials.points(Outcome.UNDEFINED)
        if not inside:
            return []
        generic = max(inside, key=lambda point: len({*point.values()} - _TRIVIAL))
        return [inside[0], generic] if len(generic) > 1 else [inside[0]]

    def scrutinise(self) -> Instance | None:
        """A counterexample of the kinds that sampling misses."""
        return self._counterexample_among(self._unusual_points())

    def _unusual_points(self) -> Iterator[Point]:
        sampler, trials = self.sampler, self.trials
        yield from sampler.simple_points(25_000)
        yield from models.failure_models(trials)
        yield from sampler.random_points(15_000, reach=1, seed=1)
        for base in self._bases():
            yield from trials.within(15_000, far.counted_points(sampler, base))
            yield from trials.within(40_000, far.scaled_points(sampler, base))
            yield from trials.within(40_000, far.resonant_points(trials, base))
            yield from trials.within(40_000, far.proportional_points(trials, base))
            yield from lines.line_points(sampler, base, 50_000)
        if any(variable.sort is INT for variable in trials.symbols):
            yield from trials.within(
                15_000, far.solved_points(trials, sampler.simple_points(15_000))
            )
        yield from sampler.random_points(30_000, reach=9, seed=2)

    def persist(self) -> Instance | None:
        """A counterexample by slower means: long sums, optimisation, and many more points."""
        return self._counterexample_among(self._laborious_points())

    def _laborious_points(self) -> Iterator[Point]:
        sampler, trials = self.sampler, self.trials
        with trials.thoroughly():
            for base in self._bases():
                yield from trials.within(500_000, far.scaled_points(sampler, base))
        for start in trials.within(300_000, islice(sampler.random_points(300_000, 1, seed=3), 8)):
            yield from lines.valley_points(sampler, start, evaluations=400)
        yield from trials.within(150_000, far.solved_points(trials, sampler.simple_points(150_000)))
        yield from sampler.simple_points(150_000)
        yield from sampler.random_points(150_000, reach=4, seed=4)


def _has_only_numbers(statement: Statement) -> bool:
    return all(free.sort in (INT, REAL) for free in statement.formula.free)


def satisfying_point(statement: Statement) -> Instance | None:
    """A point that meets the hypotheses. Only statements about numbers are searched."""
    return Search(statement).example() if _has_only_numbers(statement) else None


def counterexample(statement: Statement) -> Instance | None:
    """A simple point where the hypotheses hold and the conclusion is defined and false."""
    if not _has_only_numbers(statement):
        return None
    search = Search(statement)
    return search.glance() or search.scrutinise()
