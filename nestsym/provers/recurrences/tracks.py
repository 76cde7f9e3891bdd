"""Whatever is computed index by index: a recurrence, its definedness, a partial sum or product."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE, canonical, collected, linear_parts
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import (
    BOOL,
    INT,
    LAMBDA,
    NUMBER,
    Operator,
    Term,
    TermLike,
    as_term,
    subterms,
    symbol,
)
from nestsym.provers.core import ProofFailed
from nestsym.provers.steps import by_logic, right, use

# Stands for any index. No claim can mention it by accident.
INDEX = symbol("any index", INT)
_MOST_TRACKS = 24


@dataclass(frozen=True)
class Track:
    """An operator with all its arguments but the index."""

    op: Operator
    others: tuple[Term, ...]
    first: int

    def __call__(self, index: TermLike) -> Term:
        index = collected(as_term(index))
        if isinstance(self.op, Definition):
            return self.op(index, *self.others)
        return self.op(*self.others, index)

    @property
    def is_predicate(self) -> bool:
        return self(INDEX).sort is BOOL

    @property
    def first_step(self) -> int:
        """The first index whose value is not given outright."""
        return self.first + (len(self.op.equations) - 1 if isinstance(self.op, Definition) else 1)

    @property
    def step(self) -> Term:
        """The value at `INDEX`, from earlier ones."""
        return _step_of(self)

    @property
    def order(self) -> int:
        """How far back the step looks."""
        return max([0, *(-call.offset for call in calls(self.step) if call.stem is INDEX)])

    def stepped(self, index: Term, started: Theorem) -> Theorem:
        """The step's equation, given that the index is at least `first_step`."""
        if isinstance(self.op, Definition):
            return self._branch(index, self.first_step, started)
        return self._range_law("step", index, started)

    def starting_value(self, index: int) -> Theorem:
        if isinstance(self.op, Definition):
            return self._branch(as_term(index), index)
        return self._range_law("empty", as_term(index))

    def _branch(self, index: Term, like: int, *known: Theorem) -> Theorem:
        """A definition's body tests for each starting index in turn; take the branch of `like`."""
        meaning = rules.unfold(self(index))
        value = right(meaning)
        for _ in range(self.first, like):
            value = value.args[2]
        value = value.args[1] if like < self.first_step else value
        return by_logic(meaning.formula.op(self(index), canonical(value)), meaning, *known)

    def _range_law(self, law: str, index: Term, *known: Theorem) -> Theorem:
        terms, low = self.others
        name = f"{self.op.name}_{law}"
        return use(name, lambda guard: by_logic(guard, *known), f=terms, a=low, b=index)


@lru_cache(maxsize=1 << 10)
def _step_of(track: Track) -> Term:
    if track.is_predicate:
        return right(rules.unfold(track(INDEX)))
    return right(track.stepped(INDEX, rules.assume(INDEX >= track.first_step)))


@dataclass(frozen=True)
class Call:
    """A track at the index `stem + offset`. The stem of a number is zero."""

    track: Track
    stem: Term
    offset: int

    @property
    def index(self) -> Term:
        return collected(self.stem + self.offset)

    @property
    def term(self) -> Term:
        return self.track(self.index)


def as_call(term: Term) -> Call | None:
    if isinstance(term.op, Definition) and term.op.first is not None:
        index, *others = canonical(term).args
        track = Track(term.op, tuple(others), term.op.first)
    elif term.op in (SUM, PRODUCT):
        terms, low, index = term.args[0], *map(collected, term.args[1:])
        if low.op is not NUMBER or not index.free.isdisjoint(terms.free):
            return None
        track = Track(term.op, (canonical(terms), low), int(low.value) - 1)
    else:
        return None
    offset = int(linear_parts(index).get(ONE, 0))
    return Call(track, collected(index - offset), offset)


def is_abbreviation(term: Term) -> bool:
    return isinstance(term.op, Definition) and term.op.first is None


@lru_cache(maxsize=1 << 12)
def spelled_out(term: Term) -> Term:
    """The term without the abbreviations that stand outside binders."""
    if is_abbreviation(term):
        return spelled_out(right(rules.unfold(term)))
    if term.op is LAMBDA or not has_definitions(term):
        return term
    return term.op(*map(spelled_out, term.args))


@lru_cache(maxsize=1 << 12)
def calls(*terms: Term) -> tuple[Call, ...]:
    """The calls outside binders, those behind abbreviations included."""
    nodes = subterms(*map(spelled_out, terms), under_binders=False)
    return tuple(dict.fromkeys(filter(None, map(as_call, nodes))))


def tracks_behind(*terms: Term) -> list[Track]:
    """The tracks that the terms call, and those that their steps do."""
    found = list(dict.fromkeys(call.track for call in calls(*terms)))
    for track in found:
        found += dict.fromkeys(c.track for c in calls(track.step) if c.track not in found)
        if len(found) > _MOST_TRACKS:
            raise ProofFailed("a recurrence in two indices needs a written proof")
    return found


def value_tracks(term: Term) -> list[Track]:
    return [track for track in tracks_behind(term) if not track.is_predicate]


@lru_cache(maxsize=1 << 12)
def has_definitions(term: Term) -> bool:
    return any(isinstance(node.op, Definition) for node in subterms(term))
