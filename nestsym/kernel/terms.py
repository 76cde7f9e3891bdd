"""Terms and formulas: immutable, well-sorted trees that are never simplified on sight.

Equal trees are the same object, so `==` compares structure; `Eq(a, b)` builds the equation.
"""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from numbers import Rational
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq


class KernelError(Exception):
    """A term is ill-formed, or a rule does not apply. No theorem was made."""


class Sort(Enum):
    BOOL = "formula"
    INT = "integer"
    REAL = "real"
    MATRIX = "matrix"

    __hash__ = object.__hash__


BOOL, INT, REAL, MATRIX = Sort


@dataclass(frozen=True)
class Arrow:
    """The sort of a function; a sequence is a function of an integer."""

    inputs: tuple[Sort, ...]
    output: Sort


AnySort: TypeAlias = Sort | Arrow
Typing: TypeAlias = Callable[[Sequence["Term"]], AnySort | None]
TermLike: TypeAlias = "Term | int | Fraction | fmpq"


def fits(actual: AnySort, wanted: AnySort) -> bool:
    """Whether a term of one sort may stand for the other. Integers are reals."""
    if isinstance(actual, Arrow) and isinstance(wanted, Arrow):
        return actual.inputs == wanted.inputs and fits(actual.output, wanted.output)
    return actual is wanted or (actual is INT and wanted is REAL)


def signature(*overloads: tuple[AnySort, ...]) -> Typing:
    """Each overload lists the sorts of the arguments and then that of the result."""

    @cache
    def result_for(*sorts: AnySort) -> AnySort | None:
        for *wanted, result in overloads:
            if len(wanted) == len(sorts) and all(map(fits, sorts, wanted)):
                return result
        return None

    return lambda args: result_for(*[arg.sort for arg in args])


@dataclass(frozen=True, eq=False)
class Operator:
    """A total function. Outside `domain` it has some value, about which nothing is known."""

    name: str
    typing: Typing
    compute: Callable[..., Any] | None = None
    domain: Callable[..., Term] | None = None
    shape: Callable[..., tuple[TermLike, TermLike]] | None = None

    def __call__(self, *args: TermLike) -> Term:
        terms = tuple(map(as_term, args))
        known = _INTERNED.get((self, terms, None))
        return _checked(self, terms) if known is None else known


OPERATORS: dict[str, Operator] = {}


def operator(name: str, typing: Typing, **meaning: Any) -> Operator:
    """Add an operator to the language."""
    if name in OPERATORS:
        raise KernelError(f"there is already an operator named {name}")
    OPERATORS[name] = Operator(name, typing, **meaning)
    return OPERATORS[name]


class Term:
    """A node of a tree: `op` applied to `args`. Symbols and numbers carry a `value`."""

    # Terms are hashed millions of times; as a slot, `__hash__` runs no Python code.
    __slots__ = ("__hash__", "__weakref__", "args", "free", "key", "op", "sort", "value")
    op: Operator
    args: tuple[Term, ...]
    value: Any
    sort: AnySort
    free: frozenset[Term]
    key: int

    def __setattr__(self, name: str, value: object) -> None:
        raise KernelError("terms cannot be changed")

    def __bool__(self) -> bool:
        raise KernelError("a term has no truth value in Python: write (0 < x) & (x < 1)")

    def __repr__(self) -> str:
        if self.op is SYMBOL:
            return self.name
        if self.op is NUMBER:
            return str(self.value)
        return f"{self.op.name}({', '.join(map(repr, self.args))})"

    @property
    def name(self) -> str:
        return str(self.value.name) if self.op is SYMBOL else self.op.name

    def __call__(self, *args: TermLike) -> Term:
        if self.op is not LAMBDA:
            return APPLY(self, *args)
        *variables, body = self.args
        if len(args) != len(variables):
            raise KernelError(f"{self!r} takes {len(variables)} arguments")
        return substitute(body, dict(zip(variables, args, strict=True)))

    def __add__(self, other: TermLike) -> Term:
        return _by_sort("add", self, other)

    def __radd__(self, other: TermLike) -> Term:
        return _by_sort("add", other, self)

    def __sub__(self, other: TermLike) -> Term:
        return _by_sort("sub", self, other)

    def __rsub__(self, other: TermLike) -> Term:
        return _by_sort("sub", other, self)

    def __mul__(self, other: TermLike) -> Term:
        if self.sort is MATRIX:
            return _by_sort("mul", other, self)
        return _by_sort("mul", self, other)

    def __rmul__(self, other: TermLike) -> Term:
        return _by_sort("mul", other, self)

    def __truediv__(self, other: TermLike) -> Term:
        if self.sort is MATRIX:
            return (1 / as_term(other)) * self
        return _by_sort("div", self, other)

    def __rtruediv__(self, other: TermLike) -> Term:
        return _by_sort("div", other, self)

    def __pow__(self, other: TermLike) -> Term:
        return _by_sort("pow", self, other)

    def __rpow__(self, other: TermLike) -> Term:
        return _by_sort("pow", other, self)

    def __neg__(self) -> Term:
        return _by_sort("neg", self)

    def __abs__(self) -> Term:
        return OPERATORS["abs"](self)

    def __matmul__(self, other: Term) -> Term:
        return OPERATORS["matmul"](self, other)

    @property
    def T(self) -> Term:
        return OPERATORS["transpose"](self)

    def __getitem__(self, index: tuple[TermLike, TermLike]) -> Term:
        return OPERATORS["entry"](self, *index)

    def __lt__(self, other: TermLike) -> Term:
        return OPERATORS["lt"](self, other)

    def __le__(self, other: TermLike) -> Term:
        return OPERATORS["le"](self, other)

    def __gt__(self, other: TermLike) -> Term:
        return OPERATORS["gt"](self, other)

    def __ge__(self, other: TermLike) -> Term:
        return OPERATORS["ge"](self, other)

    def __and__(self, other: Term) -> Term:
        return OPERATORS["and"](self, other)

    def __or__(self, other: Term) -> Term:
        return OPERATORS["or"](self, other)

    def __invert__(self) -> Term:
        return OPERATORS["not"](self)

    def __rshift__(self, other: Term) -> Term:
        return OPERATORS["implies"](self, other)


def _by_sort(name: str, *operands: TermLike) -> Term:
    terms = [as_term(operand) for operand in operands]
    if any(term.sort is MATRIX for term in terms):
        name = f"matrix_{name}"
    if name not in OPERATORS:
        raise KernelError(f"there is no operator {name}")
    return OPERATORS[name](*terms)


@dataclass(frozen=True)
class Label:
    """What identifies a symbol. In `latex`, #1, #2, ... stand for a function's arguments."""

    name: str
    sort: AnySort
    latex: str | None = None


def _application_sort(args: Sequence[Term]) -> AnySort | None:
    arrow = args[0].sort
    if args[0].op is not SYMBOL or not isinstance(arrow, Arrow):
        return None
    given = [arg.sort for arg in args[1:]]
    matches = len(given) == len(arrow.inputs) and all(map(fits, given, arrow.inputs))
    return arrow.output if matches else None


def _lambda_sort(args: Sequence[Term]) -> AnySort | None:
    *variables, body = args
    inputs = tuple(v.sort for v in variables if v.op is SYMBOL and isinstance(v.sort, Sort))
    if not isinstance(body.sort, Sort) or not 0 < len(inputs) == len({*variables}) == len(args) - 1:
        return None
    return Arrow(inputs, body.sort)


SYMBOL = operator("symbol", signature())
NUMBER = operator("number", signature())
APPLY = operator("apply", _application_sort)
LAMBDA = operator("lambda", _lambda_sort)

_INTERNED: WeakValueDictionary[tuple[Operator, tuple[Term, ...], object], Term]
_INTERNED = WeakValueDictionary()
# Provers make the same terms again and again, so the latest are kept alive.
_RECENT: deque[Term] = deque(maxlen=1 << 17)
_NO_SYMBOLS: frozenset[Term] = frozenset()


def _intern(op: Operator, args: tuple[Term, ...], value: object, sort: AnySort) -> Term:
    term = _INTERNED.get((op, args, value))
    if term is not None:
        return term
    term = Term()
    # Python salts the hashes of strings; this key orders terms the same way in every run.
    name = value.name if isinstance(value, Label) else op.name
    key = hash((zlib.crc32(name.encode()), value if op is NUMBER else 0, *args))
    fill = object.__setattr__
    fill(term, "op", op)
    fill(term, "args", args)
    fill(term, "value", value)
    fill(term, "sort", sort)
    fill(term, "key", key)
    fill(term, "__hash__", key.__index__)
    free = frozenset([term]) if op is SYMBOL else _NO_SYMBOLS
    for arg in args:
        free = arg.free if free <= arg.free else free if arg.free <= free else free | arg.free
    fill(term, "free", free - set(args[:-1]) if op is LAMBDA else free)
    _RECENT.append(term)
    return _INTERNED.setdefault((op, args, value), term)


def _checked(op: Operator, args: tuple[Term, ...]) -> Term:
    sort = op.typing(args)
    if sort is None:
        raise KernelError(f"{op.name} does not apply to {', '.join(map(repr, args))}")
    if op is not APPLY:
        args = tuple(map(_as_lambda, args))
    return _intern(op, args, None, sort)


def _as_lambda(term: Term) -> Term:
    """A function that is an argument is always a lambda, so it has just one form."""
    if term.op is not SYMBOL or not isinstance(term.sort, Arrow):
        return term
    variables = [symbol(f"_{place}", sort) for place, sort in enumerate(term.sort.inputs)]
    return LAMBDA(*variables, term(*variables))


def symbol(name: str, sort: AnySort = REAL, latex: str | None = None) -> Term:
    return _intern(SYMBOL, (), Label(name, sort, latex), sort)


def as_term(value: TermLike) -> Term:
    if isinstance(value, Term):
        return value
    if not isinstance(value, Rational | fmpq) or isinstance(value, bool):
        raise KernelError(f"{value!r} is not exact: use an int, a Fraction or a term")
    return _number(int(value.numerator), int(value.denominator))


@lru_cache(maxsize=1 << 10)
def _number(numerator: int, denominator: int) -> Term:
    number = Fraction(numerator, denominator)
    return _intern(NUMBER, (), number, INT if number.denominator == 1 else REAL)


def fresh(like: Term, *avoid: Term) -> Term:
    """`like`, primed until no symbol free in `avoid` has its name."""
    taken = {free.name for term in avoid for free in term.free}
    while like.name in taken:
        like = symbol(like.name + "'", like.sort)
    return like


def substitute(term: Term, values: Mapping[Term, TermLike]) -> Term:
    """Replace free symbols all at once, renaming any bound variable that would capture."""
    mapping = {old: as_term(new) for old, new in values.items()}
    for old, new in mapping.items():
        if old.op is not SYMBOL or not fits(new.sort, old.sort):
            raise KernelError(f"{new!r} cannot stand for {old!r}")
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node.free.isdisjoint(mapping):
            return node
        if node not in done:
            done[node] = rebuild(node)
        return done[node]

    def rebuild(node: Term) -> Term:
        if node.op is SYMBOL:
            return mapping[node]
        if node.op is not LAMBDA:
            args = [visit(arg) for arg in node.args]
            return args[0](*args[1:]) if node.op is APPLY else node.op(*args)
        *variables, body = node.args
        inner = {old: mapping[old] for old in node.free if old in mapping}
        for place, variable in enumerate(variables):
            if any(variable in new.free for new in inner.values()):
                inner[variable] = fresh(variable, body, *variables, *inner.values())
                variables[place] = inner[variable]
        return LAMBDA(*variables, substitute(body, inner))

    return visit(term)


def subterms(*terms: Term, under_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, parents first, from left to right."""
    seen: set[Term] = set()
    stack = list(reversed(terms))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            if under_binders or node.op is not LAMBDA:
                stack.extend(reversed(node.args))
