"""Statements, and what must be proved for each verdict on one."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from nestsym.kernel.language.logic import And, Not, defined, provided
from nestsym.kernel.rules import Theorem, alike
from nestsym.kernel.terms import KernelError, Term, TermLike, substitute

Point = Mapping[Term, TermLike]


class Verdict(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    SUPPORTED = "supported"
    UNDECIDED = "undecided"
    DEFINITION = "definition"
    EMPIRICAL = "empirical"


@dataclass(frozen=True)
class Instance:
    """Values for a statement's symbols, and a theorem about the statement there."""

    point: Point
    theorem: Theorem


@dataclass(frozen=True)
class Statement:
    """Wherever the hypotheses are defined and hold, the conclusion is defined and holds."""

    hypotheses: tuple[Term, ...]
    conclusion: Term

    @property
    def premise(self) -> Term:
        return And(*(And(defined(hypothesis), hypothesis) for hypothesis in self.hypotheses))

    @property
    def outcome(self) -> Term:
        return And(defined(self.conclusion), self.conclusion)

    @property
    def formula(self) -> Term:
        return provided(self.premise, self.outcome)

    def requiring(self, *conditions: Term) -> "Statement":
        return Statement((*self.hypotheses, *conditions), self.conclusion)

    def applies_at(self, point: Point) -> Term:
        return substitute(self.premise, point)

    def false_at(self, point: Point) -> Term:
        return substitute(And(self.premise, defined(self.conclusion), Not(self.conclusion)), point)

    def fails_at(self, point: Point) -> Term:
        """The conclusion is false there, or undefined."""
        return substitute(And(self.premise, Not(self.outcome)), point)


def _check(theorem: Theorem, formula: Term) -> None:
    if type(theorem) is not Theorem or theorem.assumptions or not alike(theorem.formula, formula):
        raise KernelError("the theorem is not the one that this verdict needs")


def proved(statement: Statement, proof: Theorem, example: Instance) -> Verdict:
    """Contradictory hypotheses prove anything, so a point must be shown to meet them."""
    _check(proof, statement.formula)
    _check(example.theorem, statement.applies_at(example.point))
    return Verdict.PROVED


def refuted(statement: Statement, counterexample: Instance) -> Verdict:
    _check(counterexample.theorem, statement.false_at(counterexample.point))
    return Verdict.REFUTED


def conditional(
    statement: Statement,
    conditions: tuple[Term, ...],
    proof: Theorem,
    example: Instance,
    exception: Instance,
) -> Verdict:
    """Proved with the conditions added, and shown to need them."""
    proved(statement.requiring(*conditions), proof, example)
    _check(exception.theorem, statement.fails_at(exception.point))
    return Verdict.CONDITIONAL
