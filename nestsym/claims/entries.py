"""What a catalogue, or a user's claims file, is made of. No entry states its own verdict."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, TypeAlias

from nestsym.errors import InputError
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import And, Eq, Iff, conjuncts
from nestsym.kernel.terms import BOOL, Term
from nestsym.kernel.verdicts import Statement
from nestsym.provers.facts import Fact
from nestsym.provers.proof import Citable, Script

# Values for symbols: numbers, lists for sequences (from index 1; a dict gives other indices) and
# lists of rows for matrices. In a cross-check, an operator or a function maps to mpmath code.
Values: TypeAlias = Mapping[Any, Any]
Experiment: TypeAlias = Callable[[Random], Values]

# The entries that each module made while it ran, in order.
MADE_BY: dict[str, list[Entry]] = {}


@dataclass(eq=False, repr=False)
class Entry:
    id: str
    _: KW_ONLY
    says: str = ""
    misprint: str | None = None
    # The user's file that made it.
    source: Path | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", self.id, re.ASCII):
            raise InputError(f"{self.id!r}: an id is made of letters, digits, dots and hyphens")
        frame = inspect.currentframe()
        while frame is not None and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        self.line = frame.f_lineno if frame else None
        MADE_BY.setdefault(frame.f_globals["__name__"] if frame else "", []).append(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    @property
    def terms(self) -> tuple[Term, ...]:
        """What the entry displays."""
        return ()

    @property
    def formula(self) -> Any:
        """The entry as a SymPy relation."""
        from nestsym.notation.symbolic import to_sympy

        return to_sympy(And(*self.terms))

    def latex(self) -> str:
        from nestsym.notation.latex import as_latex

        return r", \quad ".join(map(as_latex, self.terms))

    def _repr_latex_(self) -> str | None:
        return f"$\\displaystyle {self.latex()}$" if self.terms else None


@dataclass(eq=False, repr=False)
class Empirical(Entry):
    """Prose that reports on data."""


@dataclass(eq=False, repr=False)
class Defines(Entry):
    """An equation that only introduces notation, as the kernel's own definitions of it."""

    definitions: Sequence[Definition | Term]

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(term for item in self.definitions for term in defining_equations(item))


def defining_equations(item: Definition | Term) -> tuple[Term, ...]:
    if isinstance(item, Term):
        return (item,)
    defining = (Iff if item.body.sort is BOOL else Eq)(item(*item.variables), item.body)
    return item.equations or (defining,)


def _flattened(formulas: Any) -> tuple[Any, ...]:
    if not isinstance(formulas, Iterable) or isinstance(formulas, Term | str):
        return (formulas,)
    return tuple(formula for item in formulas for formula in _flattened(item))


@dataclass(eq=False, repr=False)
class Claim(Entry, Citable):
    """`statement` holds for all values of its symbols that meet `given`.

    Without a `proof` or a `counterexample`, the provers look for one.
    """

    statement: Term
    _: KW_ONLY
    given: Iterable[Term | Iterable[Term]] = ()
    proof: Script | None = None
    # A point at which the statement is false; or, with `requires`, false or undefined.
    counterexample: Values | None = None
    # Proves that it is one, where evaluation cannot: a limit, say.
    refutation: Script | None = None
    requires: Sequence[Term] = ()
    corrects: Claim | None = None
    # A point that meets the hypotheses, if the cross-check gives none that can be evaluated.
    example: Values | None = None
    example_proof: Script | None = None
    cross_check: Experiment | None = None
    # Produces the right side from the model, to be compared with the one that is stated.
    derivation: Callable[[], Term] | None = None
    comparison: Script | None = None
    # Seconds for each search. A claims file gets a default; the catalogue has no clock.
    timeout: float | None = None

    def __post_init__(self) -> None:
        formulas, self.requires = _flattened(self.given), _flattened(self.requires)
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"{self.id}: the timeout must be above 0, in seconds")
        for formula in (*formulas, *self.requires, self.statement):
            if not isinstance(formula, Term) or formula.sort is not BOOL:
                raise InputError(
                    f"{self.id}: {formula!r} is not a formula; write Eq(a, b) for an equation"
                )
        self.hypotheses = tuple(conjuncts(And(*formulas)))
        self.correction: Claim | None = None
        if self.corrects is not None:
            self.corrects.correction = self
        super().__post_init__()

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.statement,)

    @cached_property
    def printed(self) -> Statement:
        return Statement(self.hypotheses, self.statement)

    @cached_property
    def provable(self) -> Statement:
        """The statement with any conditions that it requires."""
        return self.printed.requiring(*self.requires)

    def proved_by(self, script: Script) -> None:
        """Decorates the function that is this claim's proof."""
        self.proof = script

    def refuted_by(self, script: Script) -> None:
        """Decorates the function that proves the counterexample to be one."""
        self.refutation = script

    def fact(self) -> Fact:
        from nestsym.claims.proving import fact_of

        return fact_of(self)
