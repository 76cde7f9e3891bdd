"""Settling one relation: proof and counterexample are sought in turn, the cheapest means first."""

from dataclasses import dataclass
from functools import partial

from nestsym.claims.checks import conditions
from nestsym.claims.checks.conditions import Conditions
from nestsym.claims.clock import Clock
from nestsym.kernel import verdicts
from nestsym.kernel.language.logic import defined
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term
from nestsym.kernel.verdicts import Instance, Statement
from nestsym.provers.core import ProofFailed
from nestsym.provers.counterexamples import Search
from nestsym.provers.search import prove
from nestsym.provers.witnesses.trials import Outcome


@dataclass(frozen=True)
class Proof:
    """A proof that may need `conditions`, a point that meets them, and one that shows the need."""

    theorem: Theorem
    conditions: Conditions = ()
    example: Instance | None = None
    exception: Instance | None = None


def search_on(statement: Statement, clock: Clock) -> Search:
    def prove_briefly(formula: Term) -> Theorem:
        theorem = clock.attempt(0.35, partial(prove, formula))
        if theorem is None:
            raise ProofFailed("no proof was found at this point")
        return theorem

    return Search(statement, prove_briefly)


class Step:
    """After `settle`, at most one of `proof` and `counterexample` is set."""

    def __init__(self, statement: Statement, clock: Clock) -> None:
        self.statement, self.clock = statement, clock
        self.search = search_on(statement, clock)
        self.trials = self.search.trials
        self.proof: Proof | None = None
        self.counterexample: Instance | None = None
        self._hopeless: set[Conditions] = set()

    def settle(self) -> None:
        search, attempt = self.search, self.clock.attempt
        stages = (
            (0.8, search.glance),
            (0.08, self._prove_if_plausible),
            (0.5, search.scrutinise),
            (0.4, search.follow_up),
            (0.75, self._prove),
            (0.5, search.presume),
            (1.0, search.persist),
            (1.0, self._prove),
        )
        for share, stage in stages:
            found = attempt(share, stage)
            if isinstance(found, Proof):
                self.proof = found
            elif isinstance(found, Instance):
                self.counterexample = found
            if found:
                return

    def _prove_if_plausible(self) -> Proof | None:
        if self.trials.points(Outcome.FALSE):
            return None
        if self.search.find_exception(by_proof=False) is None:
            return self._prove_with(())
        return self._first_proof(list(conditions.from_domain(self.trials))[:1])

    def _prove(self) -> Proof | None:
        if self.clock.attempt(0.5, self.search.find_exception) is None:
            return self._prove_with(())
        guesses = list(conditions.from_domain(self.trials))
        if not self.trials.points(Outcome.FALSE):
            # These may say more than that the statement is defined, so none may hide a failure.
            guesses += conditions.separating(self.trials, least_kept=0.95)
        return self._first_proof([*guesses, (defined(self.statement.conclusion),)])

    def _first_proof(self, guesses: list[Conditions]) -> Proof | None:
        for place, guess in enumerate(guesses, 1):
            share = 1 if place == len(guesses) else 0.6
            if proof := self.clock.attempt(share, partial(self._prove_with, guess)):
                return proof
        return None

    def _prove_with(self, added: Conditions) -> Proof | None:
        if added in self._hopeless:
            return None
        narrowed = self.statement.requiring(*added)
        try:
            theorem = prove(narrowed.formula)
        except ProofFailed:
            self._hopeless.add(added)
            return None
        if not added:
            return Proof(theorem)
        example = search_on(narrowed, self.clock).example()
        return None if example is None else Proof(theorem, added, example, self.search.exception)

    def where_defined(self) -> Statement | None:
        """The statement on its plain domain, if that is proved. Nothing shows it to need this."""
        domain = conditions.plain_domain(self.statement.conclusion)
        proof = self._prove_with(tuple(map(conditions.readable, domain))) if domain else None
        if proof is None or proof.example is None:
            return None
        narrowed = self.statement.requiring(*proof.conditions)
        verdicts.proved(narrowed, proof.theorem, proof.example)
        return narrowed
