"""Quantifier-free reasoning by z3, which the kernel trusts.

Whatever z3 is not told the meaning of becomes an unknown function. That only ever gives a formula
more models, so `unsat` stays right. Quantified formulas, sums and limits are such unknowns.
"""

from collections import deque
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

import z3
from flint import fmpz

from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import AND, OR, Eq, If, Iff, Implies, Le, Lt, Not
from nestsym.kernel.language.matrices import LITERAL, cols, rows
from nestsym.kernel.language.numbers import (
    ABS,
    ADD,
    DIV,
    MAX,
    MIN,
    MUL,
    NEG,
    POW,
    SUB,
    IsInteger,
    ceil,
    floor,
)
from nestsym.kernel.terms import (
    APPLY,
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    NUMBER,
    REAL,
    SYMBOL,
    AnySort,
    Arrow,
    KernelError,
    Term,
    as_term,
    symbol,
)


class Theory(Enum):
    """How much z3 is told. Less is often enough, and then quicker."""

    LINEAR = "products of unknowns are unknown functions"
    NONLINEAR = "integer and real arithmetic with unknown functions"
    REAL = "real arithmetic alone: integers are reals, and each application is a new unknown"


_SORT_NAMES: dict[AnySort, str] = {BOOL: "Bool", INT: "Int", REAL: "Real", MATRIX: "Matrix"}
_BUILT_IN = {
    AND: "and true",
    OR: "or false",
    Not: "not",
    Implies: "=>",
    Iff: "=",
    If: "ite",
    Eq: "=",
    Lt: "<",
    Le: "<=",
    ADD: "+",
    SUB: "-",
    MUL: "*",
    NEG: "-",
}


QUICK_EFFORT = 25_000
# While one context is alive, the allocator keeps the memory that the next one needs.
_LAST_SOLVER: deque[Any] = deque(maxlen=1)


@lru_cache(maxsize=1 << 14)
def skeleton(function: Term) -> tuple[Term, tuple[Term, ...]]:
    """A lambda with numbered holes for the parts that do not vary with it, and those parts."""
    parts: list[Term] = []

    def visit(node: Term, bound: frozenset[Term]) -> Term:
        if not isinstance(node.sort, Arrow) and node.free.isdisjoint(bound):
            parts.append(node)
            return symbol(f"?{len(parts)}", node.sort)
        if node.op is LAMBDA:
            *variables, body = node.args
            return LAMBDA(*variables, visit(body, bound | set(variables)))
        # These literals decide the sort of their term, so they cannot be holes.
        kept = (0, 1) if node.op is LITERAL else (1,) if (node.op, node.sort) == (POW, INT) else ()
        args = (arg if place in kept else visit(arg, bound) for place, arg in enumerate(node.args))
        return node.op(*args) if node.args else node

    if any(node.name.startswith("?") for node in function.free):
        raise KernelError("a symbol's name cannot start with a question mark")
    return visit(function, frozenset()), tuple(parts)


class Problem:
    """Formulas in z3's own language."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.lines = ["(declare-sort Matrix 0)"]
        self.unknowns: dict[tuple[object, str], str] = {}
        self._names: dict[Term, str] = {}

    def add(self, formula: Term) -> None:
        self.lines.append(f"(assert {self._name(canonical(formula))})")

    def solver(self, effort: int) -> Any:
        # Effort is counted in steps, so no answer depends on the machine's load. A hard problem
        # gets a new context, so that its answer does not depend on earlier problems either.
        is_hard = self.theory is not Theory.LINEAR and effort > QUICK_EFFORT
        context = z3.Context() if is_hard else z3.main_ctx()
        if self.theory is Theory.REAL:
            solver = z3.Tactic("qfnra-nlsat", context).solver()
        else:
            solver = z3.SimpleSolver(context)
        if is_hard:
            _LAST_SOLVER.append(solver)
        solver.set("rlimit", effort)
        solver.from_string("\n".join(self.lines))
        return solver

    def _name(self, term: Term) -> str:
        if term in self._names:
            return self._names[term]
        sort, template, parts, unknown, facts = _translation(term, self.theory)
        names = list(map(self._name, parts))
        if unknown and unknown not in self.unknowns:
            self.unknowns[unknown] = f"u{len(self.unknowns)}"
            self.lines.append(f"(declare-fun {self.unknowns[unknown]} {unknown[1]})")
        text = template.format(*names, function=unknown and self.unknowns[unknown])
        name = self._names[term] = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {sort} {text})")
        for fact in facts:
            self.add(fact)
        return name


class _Translation(NamedTuple):
    """`template` takes the names of `parts`, and that of the function if it is an unknown one."""

    sort: str
    template: str
    parts: Sequence[Term] = ()
    unknown: tuple[object, str] | None = None
    facts: Sequence[Term] = ()


@lru_cache(maxsize=1 << 17)
def _translation(term: Term, theory: Theory) -> _Translation:
    op, args = term.op, term.args

    def sort_name(sort: AnySort) -> str:
        return "Real" if theory is Theory.REAL and sort is not BOOL else _SORT_NAMES[sort]

    def slots(parts: Sequence[Term], wanted: AnySort) -> str:
        converted = (wanted is REAL and sort_name(part.sort) == "Int" for part in parts)
        return " ".join("(to_real {})" if convert else "{}" for convert in converted)

    sort, facts = sort_name(term.sort), _facts_about(term, theory)
    if op is NUMBER:
        above, below = fmpz(abs(term.value.numerator)), fmpz(term.value.denominator)
        size = f"(/ {above}.0 {below}.0)" if sort == "Real" else str(above)
        return _Translation(sort, f"(- {size})" if term.value < 0 else size)
    if op in _BUILT_IN and not (
        op is MUL and theory is Theory.LINEAR and all(a.free for a in args)
    ):
        common = REAL if any(arg.sort is REAL for arg in args) else INT
        return _Translation(sort, f"({_BUILT_IN[op]} {slots(args, common)})", args, None, facts)
    if (meaning := _in_simpler_terms(term)) is not None:
        same = [canonical(meaning)]
        return _Translation(sort, slots(same, term.sort), same)
    head, inputs = (term, []) if op is SYMBOL or theory is Theory.REAL else _as_application(term)
    # Numbers go in as reals, so that f(1) and f(x) are the same function.
    sorts = " ".join(sort_name(REAL if arg.sort is INT else arg.sort) for arg in inputs)
    template = f"({{function}} {slots(inputs, REAL)})" if inputs else "{function}"
    return _Translation(sort, template, inputs, (head, f"({sorts}) {sort}"), facts)


def _as_application(term: Term) -> tuple[object, list[Term]]:
    """What identifies a term's unknown function, and the terms that it is applied to."""
    if term.op is APPLY:
        return term.args[0], list(term.args[1:])
    split = [skeleton(arg) if arg.op is LAMBDA else (None, (arg,)) for arg in term.args]
    return (term.op, *(shape for shape, _ in split)), [x for _, parts in split for x in parts]


def _facts_about(term: Term, theory: Theory) -> list[Term]:
    op, args = term.op, term.args
    if term.sort is MATRIX and op.shape:
        height, width = op.shape(*args)
        return [Eq(rows(term), height), Eq(cols(term), width)]
    if op in (rows, cols):
        return [term >= 0]
    if op is DIV and args[1].op is not NUMBER and theory is not Theory.LINEAR:
        return [Eq(args[1], 0) | Eq(term * args[1], args[0])]
    if op is MUL and theory is Theory.LINEAR:
        swapped = [Eq(term, args[1] * args[0])] if args[0].key > args[1].key else []
        vanishes = Iff(Eq(term, 0), Eq(args[0], 0) | Eq(args[1], 0))
        return [*swapped, vanishes] if all(arg.free for arg in args) else swapped
    if op is floor:
        return [term <= args[0], args[0] < term + 1]
    if theory is Theory.REAL and op in (Lt, Le) and {arg.sort for arg in args} == {INT}:
        # Nothing lies between consecutive integers. Dividing by 1 makes the comparisons real ones.
        low, high = (arg / 1 for arg in (args if op is Lt else reversed(args)))
        return [(low + 1 <= high) | (high <= low)]
    return []


def _in_simpler_terms(term: Term) -> Term | None:
    op, args = term.op, term.args
    if op is DIV and args[1].op is NUMBER and args[1].value != 0:
        return as_term(1 / args[1].value) * args[0]
    if op is POW and args[1].op is NUMBER and args[1].sort is INT and 0 <= args[1].value <= 64:
        count = int(args[1].value)
        return args[0] * args[0] ** (count - 1) if count > 1 else args[0] if count else as_term(1)
    if op is ABS:
        return If(args[0] < 0, -args[0], args[0])
    if op in (MAX, MIN):
        return If(args[0] < args[1], *(reversed(args) if op is MAX else args))
    if op is ceil:
        return -floor(-args[0])
    if op is IsInteger:
        return Eq(args[0], floor(args[0]))
    return None


@lru_cache(maxsize=1 << 15)
def unsatisfiable(formulas: tuple[Term, ...], theory: Theory, effort: int) -> bool:
    """Whether z3 shows that the formulas cannot all hold. `unknown` shows nothing."""
    problem = Problem(theory)
    for formula in formulas:
        problem.add(formula)
    solver = problem.solver(effort)
    try:
        return bool(solver.check() == z3.unsat)
    except z3.Z3Exception:
        # When the effort runs out, z3 sometimes raises instead of answering `unknown`.
        return False
