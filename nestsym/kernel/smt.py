"""Quantifier-free reasoning by z3, which the kernel trusts.

Whatever z3 is not told the meaning of becomes an unknown function. That only ever gives a formula
more models, so `unsat` stays right. Quantified formulas, sums and limits are such unknowns.
"""

from collections import deque
from enum import Enum
from functools import lru_cache
from typing import Any

import z3
from flint import fmpz

from nestsym.kernel.canonical import canonical
from nestsym.kernel.language.logic import AND, OR, Eq, If, Iff, Implies, Le, Lt, Not
from nestsym.kernel.language.matrices import cols, rows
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
        return node.op(*(visit(arg, bound) for arg in node.args)) if node.args else node

    if any(node.name.startswith("?") for node in function.free):
        raise KernelError("a symbol's name cannot start with a question mark")
    return visit(function, frozenset()), tuple(parts)


class Problem:
    """Formulas in z3's own language."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.lines = ["(declare-sort Matrix 0)"]
        self.unknowns: dict[Any, str] = {}
        self._names: dict[Term, str] = {}

    def add(self, formula: Term) -> None:
        self.lines.append(f"(assert {self._name(canonical(formula))})")

    def solver(self, effort: int) -> Any:
        # Effort is counted in steps, and a hard problem gets a new context, so that no answer depends
        # on the machine's load or on earlier problems.
        context = z3.main_ctx() if self.theory is Theory.LINEAR else z3.Context()
        if self.theory is Theory.REAL:
            solver = z3.Tactic("qfnra-nlsat", context).solver()
        else:
            solver = z3.SimpleSolver(ctx=context)
        if self.theory is not Theory.LINEAR:
            _LAST_SOLVER.append(solver)
        solver.set("rlimit", effort)
        solver.from_string("\n".join(self.lines))
        return solver

    def _sort_name(self, sort: AnySort) -> str:
        relaxed = self.theory is Theory.REAL and sort is not BOOL
        return "Real" if relaxed else _SORT_NAMES[sort]

    def _name(self, term: Term) -> str:
        if term not in self._names:
            text = self._translate(term)
            name = self._names[term] = f"t{len(self.lines)}"
            self.lines.append(f"(define-fun {name} () {self._sort_name(term.sort)} {text})")
            for fact in _facts_about(term, self.theory):
                self.add(fact)
            if self.theory is Theory.REAL and term.op in (Lt, Le):
                self._keep_integers_apart(*(term.args if term.op is Lt else term.args[::-1]))
        return self._names[term]

    def _as(self, sort: AnySort, term: Term) -> str:
        """The term's name, converted if it is an integer where a real is wanted."""
        convert = sort is REAL and self._sort_name(term.sort) == "Int"
        return f"(to_real {self._name(term)})" if convert else self._name(term)

    def _keep_integers_apart(self, low: Term, high: Term) -> None:
        if low.sort is INT and high.sort is INT:
            below, above = self._name(low), self._name(high)
            self.lines.append(f"(assert (or (<= (+ {below} 1.0) {above}) (<= {above} {below})))")

    def _translate(self, term: Term) -> str:
        op, args = term.op, term.args
        if op is NUMBER:
            size = str(fmpz(abs(term.value.numerator)))
            if self._sort_name(term.sort) == "Real":
                size = f"(/ {size}.0 {fmpz(term.value.denominator)}.0)"
            return f"(- {size})" if term.value < 0 else size
        if op is MUL and self.theory is Theory.LINEAR and all(arg.free for arg in args):
            return self._unknown(term, MUL, list(args))
        if op in _BUILT_IN:
            common = REAL if any(arg.sort is REAL for arg in args) else INT
            return f"({_BUILT_IN[op]} {' '.join(self._as(common, arg) for arg in args)})"
        meaning = _in_simpler_terms(term)
        if meaning is not None:
            return self._as(term.sort, canonical(meaning))
        heads: list[Any] = [op]
        inputs: list[Term] = []
        for arg in args:
            shape, parts = skeleton(arg) if arg.op is LAMBDA else (None, (arg,))
            is_function_symbol = op is APPLY and arg is args[0]
            heads.append(arg if is_function_symbol else shape)
            inputs += () if is_function_symbol else parts
        return self._unknown(term, term if op is SYMBOL else tuple(heads), inputs)

    def _unknown(self, term: Term, head: object, inputs: list[Term]) -> str:
        if self.theory is Theory.REAL:
            head, inputs = term, []
        # Numbers go in as reals, so that f(1) and f(x) are the same function.
        names = [self._as(REAL, arg) for arg in inputs]
        sorts = (self._sort_name(REAL if arg.sort is INT else arg.sort) for arg in inputs)
        declared = f"({' '.join(sorts)}) {self._sort_name(term.sort)}"
        if (head, declared) not in self.unknowns:
            self.unknowns[head, declared] = f"u{len(self.unknowns)}"
            self.lines.append(f"(declare-fun {self.unknowns[head, declared]} {declared})")
        function = self.unknowns[head, declared]
        return f"({function} {' '.join(names)})" if names else function


@lru_cache(maxsize=1 << 16)
def _facts_about(term: Term, theory: Theory) -> list[Term]:
    op, args = term.op, term.args
    if term.sort is MATRIX and op.shape:
        height, width = op.shape(*args)
        return [Eq(rows(term), height), Eq(cols(term), width)]
    if op in (rows, cols):
        return [term >= 0]
    if op is DIV and args[1].op is not NUMBER and theory is not Theory.LINEAR:
        return [Eq(args[1], 0) | Eq(term * args[1], args[0])]
    if op is MUL and theory is Theory.LINEAR and args[0].key > args[1].key:
        return [Eq(term, args[1] * args[0])]
    if op is floor:
        return [term <= args[0], args[0] < term + 1]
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
    return bool(problem.solver(effort).check() == z3.unsat)
