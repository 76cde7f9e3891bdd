"""Quantifier-free reasoning by z3, which the kernel trusts.

Whatever z3 is not told the meaning of becomes an unknown function. That only ever gives a formula
more models, so `unsat` stays right. Quantified formulas, sums and limits are such unknowns.
"""

from collections.abc import Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import count
from typing import Any, NamedTuple

import z3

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
    is_natural_literal,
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
from nestsym.rationals import as_fmpq


class Theory(Enum):
    """How much z3 is told. Less is often enough, and then quicker."""

    LINEAR = "products of unknowns are unknown functions"
    NONLINEAR = "integer and real arithmetic with unknown functions"
    REAL = "real arithmetic alone: integers are reals, and each application is a new unknown"

    __hash__ = object.__hash__


# Up to this effort, a nonlinear problem is not worth a context of its own.
QUICK_EFFORT = 25_000
LARGEST_WRITTEN_POWER = 64

# Terms are translated once, through z3's C interface: its Python layer would double the cost.
_CONTEXT = z3.main_ctx()
_C = _CONTEXT.ref()
_SORTS: dict[AnySort, Any] = {
    BOOL: z3.BoolSort(),
    INT: z3.IntSort(),
    REAL: z3.RealSort(),
    MATRIX: z3.DeclareSort("Matrix"),
}
_VARIADIC = {
    AND: z3.Z3_mk_and,
    OR: z3.Z3_mk_or,
    ADD: z3.Z3_mk_add,
    SUB: z3.Z3_mk_sub,
    MUL: z3.Z3_mk_mul,
}
_FIXED = {
    Not: z3.Z3_mk_not,
    Implies: z3.Z3_mk_implies,
    Iff: z3.Z3_mk_iff,
    If: z3.Z3_mk_ite,
    Eq: z3.Z3_mk_eq,
    Lt: z3.Z3_mk_lt,
    Le: z3.Z3_mk_le,
    NEG: z3.Z3_mk_unary_minus,
}
_SERIAL = count()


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


def _array(expressions: Sequence[Any]) -> tuple[int, Any]:
    return len(expressions), (z3.Ast * len(expressions))(*(each.ast for each in expressions))


def _held(ast: Any) -> Any:
    """z3 frees an expression unless something holds it."""
    return z3.ExprRef(ast, _CONTEXT)


def _all(expressions: Sequence[Any]) -> Any:
    # The list holds the expressions until z3 has used them; a cache may already have let them go.
    return _held(z3.Z3_mk_and(_C, *_array(expressions)))


@cache
def _unknown_function(head: object, sorts: tuple[AnySort, ...]) -> Any:
    return z3.Function(f"u{next(_SERIAL)}", *(_SORTS[sort] for sort in sorts))


class _Translation(NamedTuple):
    expression: Any
    # The terms that it is made of, and what z3 must be told about it.
    parts: Sequence[Term]
    facts: Sequence[Term]


@lru_cache(maxsize=1 << 17)
def _translation(term: Term, theory: Theory) -> _Translation:
    op, args = term.op, term.args

    def relaxed(sort: AnySort) -> AnySort:
        return REAL if theory is Theory.REAL and sort is not BOOL else sort

    def translated(part: Term, wanted: AnySort) -> Any:
        expression = _translation(part, theory).expression
        convert = wanted is REAL and relaxed(part.sort) is INT
        return _held(z3.Z3_mk_int2real(_C, expression.ast)) if convert else expression

    is_opaque_product = op is MUL and theory is Theory.LINEAR and all(arg.free for arg in args)
    parts: Sequence[Term] = args
    if op is NUMBER:
        number = str(as_fmpq(term.value))
        ast = z3.Z3_mk_numeral(_C, number, _SORTS[relaxed(term.sort)].ast)
    elif (op in _VARIADIC or op in _FIXED) and not is_opaque_product:
        common = REAL if any(arg.sort is REAL for arg in args) else INT
        operands = [translated(arg, common) for arg in args]
        if op in _VARIADIC:
            ast = _VARIADIC[op](_C, *_array(operands))
        else:
            ast = _FIXED[op](_C, *(operand.ast for operand in operands))
    elif (meaning := _in_simpler_terms(term)) is not None:
        return _Translation(translated(canonical(meaning), term.sort), [canonical(meaning)], [])
    else:
        head, parts = (term, []) if op is SYMBOL or theory is Theory.REAL else _as_application(term)
        # Numbers go in as reals, so that f(1) and f(x) are the same function.
        sorts = (*(REAL if part.sort is INT else part.sort for part in parts), relaxed(term.sort))
        operands = [translated(part, REAL) for part in parts]
        ast = z3.Z3_mk_app(_C, _unknown_function(head, sorts).ast, *_array(operands))
    return _Translation(_held(ast), parts, [canonical(fact) for fact in _facts_about(term, theory)])


@lru_cache(maxsize=1 << 15)
def _assertion(formula: Term, theory: Theory) -> Any:
    """The formula, with the facts about every term in it."""
    asserted = [canonical(formula)]
    pending, seen = list(asserted), set()
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            _, parts, facts = _translation(term, theory)
            asserted += facts
            pending += (*parts, *facts)
    return _all([_translation(fact, theory).expression for fact in asserted])


def expression(term: Term, theory: Theory) -> Any:
    """The term as z3 knows it, to look up in a model."""
    return _translation(canonical(term), theory).expression


def _conjunction(formulas: Sequence[Term], theory: Theory) -> Any:
    return _all([_assertion(formula, theory) for formula in formulas])


def solver_for(
    formulas: Sequence[Term], theory: Theory, effort: int, context: Any = _CONTEXT
) -> Any:
    """Effort is counted in steps, so that no answer depends on the machine's load."""
    if theory is Theory.REAL:
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    else:
        solver = z3.SimpleSolver(context)
    solver.set("rlimit", effort)
    whole = _conjunction(formulas, theory)
    whole = whole if context is _CONTEXT else whole.translate(context)
    z3.Z3_solver_assert(context.ref(), solver.solver, whole.ast)
    return solver


@cache
def _linear_solver(effort: int) -> Any:
    """Most problems are small and linear, and take less time than making a solver for each."""
    return solver_for((), Theory.LINEAR, effort)


def _check_linear(formulas: Sequence[Term], effort: int) -> Any:
    if _linear_solver(effort).num_scopes():
        # An interrupted problem is still in it.
        _linear_solver.cache_clear()
    solver, whole = _linear_solver(effort), _conjunction(formulas, Theory.LINEAR)
    solver.push()
    z3.Z3_solver_assert(_C, solver.solver, whole.ast)
    answer = solver.check()
    solver.pop()
    return answer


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
    if op is POW and is_natural_literal(args[1]) and args[1].value <= LARGEST_WRITTEN_POWER:
        times = int(args[1].value)
        return args[0] * args[0] ** (times - 1) if times > 1 else args[0] if times else as_term(1)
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
    try:
        if theory is Theory.LINEAR:
            return bool(_check_linear(formulas, effort) == z3.unsat)
        # A hard problem gets a new context, so that earlier problems do not steer the search.
        context = z3.Context() if effort > QUICK_EFFORT else _CONTEXT
        return bool(solver_for(formulas, theory, effort, context).check() == z3.unsat)
    except z3.Z3Exception:
        # When the effort runs out, z3 sometimes raises instead of answering `unknown`.
        return False
