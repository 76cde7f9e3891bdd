"""The limits of atoms that are known in a tail, and those that follow by the laws of limits."""

from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical, collected
from nestsym.kernel.language.limits import TendsTo
from nestsym.kernel.language.numbers import MUL, NEG, POW
from nestsym.kernel.polynomials import operands
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import NUMBER, Term, as_term
from nestsym.provers.analysis.normal_form import normal
from nestsym.provers.analysis.tails import Tail, body_of
from nestsym.provers.analysis.values import value_in, with_value
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import flipped


class Oscillates(ProofFailed):
    """A factor that has no limit stands in a leading term."""


class KnownLimits:
    """An atom may have a limit, or just stay between -1 and 1."""

    def __init__(self, tail: Tail) -> None:
        self.tail, self.n = tail, tail.n
        self._limits: dict[Term, Theorem] = {}
        self._bounded: dict[Term, Theorem] = {}

    def __contains__(self, atom: Term) -> bool:
        return canonical(atom) in self._limits or self.is_bounded(atom)

    def is_bounded(self, atom: Term) -> bool:
        return canonical(atom) in self._bounded

    def converging(self, tends: Theorem) -> Theorem:
        """Make an atom of what tends to a limit, and return the equation that names it."""
        name = self.tail.named(body_of(tends, self.n))
        self.note(self.tail.carried(flipped(name), self.normal_value(tends)))
        return name

    def note_bounded(self, bound: Theorem) -> None:
        """Accept an atom whose absolute value is at most 1."""
        self._bounded[canonical(bound.formula.args[0].args[0])] = self.tail.eventually(bound)

    def note(self, tends: Theorem) -> None:
        self._limits[canonical(body_of(tends, self.n))] = tends

    def normal_value(self, tends: Theorem) -> Theorem:
        return with_value(tends, normal(value_in(tends), self.tail.constants))

    def of(self, term: Term) -> Theorem:
        """The limit of a term from the limits of its parts."""
        key = canonical(term)
        if key not in self._limits:
            tends = self._by_laws(term)
            tidy = TendsTo(term, self.n, collected(canonical(value_in(tends))))
            self._limits[key] = rules.conclude(tidy, tends)
        return self._limits[key]

    def _by_laws(self, term: Term) -> Theorem:
        law, args = self.tail.law, term.args
        if self.n not in term.free:
            return law("limit_constant", a=term)
        if operands(term) is None:
            raise (Oscillates if self.is_bounded(term) else ProofFailed)("a part has no limit")
        first = self.of(args[0])
        values = {"f": args[0], "a": value_in(first)}
        if term.op is MUL and self.is_bounded(args[1]):
            if value_in(first) is not as_term(0):
                raise Oscillates("a part has no limit")
            bound = self._bounded[canonical(args[1])]
            return law("limit_bounded", first, bound, f=args[0], g=args[1])
        if term.op is NEG:
            return law("limit_neg", first, **values)
        if term.op is POW:
            raised = law("limit_pow", first, self.tail.constants.demand, k=args[1], **values)
            return self.normal_value(raised) if value_in(first).op is NUMBER else raised
        second = self.of(args[1])
        values |= {"g": args[1], "b": value_in(second)}
        return law(f"limit_{term.op.name}", first, second, self.tail.constants.demand, **values)
