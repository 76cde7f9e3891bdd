"""Theorems, and the only rules that make one. A rule that does not apply raises `KernelError`.

A theorem says: whatever its free symbols stand for, if its assumptions hold, so does its formula.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb, ctx

from nestsym.kernel import smt
from nestsym.kernel.canonical import canonical
from nestsym.kernel.citations import CITATIONS
from nestsym.kernel.definitions import Definition
from nestsym.kernel.evaluation import Evaluation
from nestsym.kernel.language import matrices
from nestsym.kernel.language.logic import (
    AND,
    FORALL,
    And,
    Eq,
    ForAll,
    Iff,
    Implies,
    Not,
    between,
    conjuncts,
    provided,
)
from nestsym.kernel.language.numbers import nonzero
from nestsym.kernel.polynomials import RationalFunctions
from nestsym.kernel.terms import (
    BOOL,
    INT,
    LAMBDA,
    MATRIX,
    NUMBER,
    REAL,
    SYMBOL,
    KernelError,
    Term,
    TermLike,
    as_term,
    substitute,
)
from nestsym.kernel.values import Grid, Unknown
from nestsym.kernel.words import combination
from nestsym.rationals import as_fmpq

DEFAULT_EFFORT = 200_000


class Theorem:
    """`formula` follows from `assumptions` and from the textbook theorems in `cites`."""

    __slots__ = ("assumptions", "cites", "formula")
    formula: Term
    assumptions: frozenset[Term]
    cites: frozenset[str]

    def __new__(cls, *_: object) -> Theorem:
        raise KernelError("only the kernel's rules make theorems")

    def __init_subclass__(cls) -> None:
        raise KernelError("only the kernel's rules make theorems")

    def __setattr__(self, name: str, value: object) -> None:
        raise KernelError("theorems cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(map(repr, self.assumptions))} ⊢ {self.formula!r}"


def _theorem(
    formula: Term,
    premises: Sequence[Theorem] = (),
    assumptions: Iterable[Term] | None = None,
    cites: Iterable[str] = (),
) -> Theorem:
    _demand(formula.sort is BOOL, "a theorem must be a formula")
    _demand(all(type(p) is Theorem for p in premises), "a premise must be a theorem")
    if assumptions is None:
        assumptions = (assumption for p in premises for assumption in p.assumptions)
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "formula", formula)
    object.__setattr__(theorem, "assumptions", frozenset(assumptions))
    object.__setattr__(theorem, "cites", frozenset(cites).union(*(p.cites for p in premises)))
    return theorem


def _demand(condition: bool, complaint: str) -> None:
    if not condition:
        raise KernelError(complaint)


def alike(left: Term, right: Term) -> bool:
    return canonical(left) is canonical(right)


def assume(formula: Term) -> Theorem:
    return _theorem(formula, assumptions=[formula])


def discharge(theorem: Theorem, condition: Term) -> Theorem:
    """From a proof that assumes `condition`, or its conjuncts, to the implication."""
    dropped = {canonical(part) for part in (condition, *conjuncts(condition))}
    kept = (a for a in theorem.assumptions if canonical(a) not in dropped)
    return _theorem(Implies(condition, theorem.formula), [theorem], kept)


def conclude(formula: Term, *premises: Theorem) -> Theorem:
    """A formula each of whose conjuncts is a conjunct of a premise."""
    known = {canonical(part) for premise in premises for part in conjuncts(premise.formula)}
    _demand(known.issuperset(map(canonical, conjuncts(formula))), "a conjunct is not proved")
    return _theorem(formula, premises)


def modus_ponens(implication: Theorem, *premises: Theorem) -> Theorem:
    _demand(implication.formula.op is Implies, "not an implication")
    condition, consequence = implication.formula.args
    return _theorem(consequence, [implication, conclude(condition, *premises)])


def generalize(theorem: Theorem, variable: Term) -> Theorem:
    free = any(variable in assumption.free for assumption in theorem.assumptions)
    _demand(not free, f"{variable!r} is not arbitrary: an assumption mentions it")
    return _theorem(FORALL(LAMBDA(variable, theorem.formula)), [theorem])


def specialize(theorem: Theorem, value: TermLike) -> Theorem:
    _demand(theorem.formula.op is FORALL, "not a universal formula")
    return _theorem(theorem.formula.args[0](value), [theorem])


def instantiate(theorem: Theorem, values: Mapping[Term, TermLike]) -> Theorem:
    """Put terms for free symbols, in the assumptions too."""
    assumptions = (substitute(assumption, values) for assumption in theorem.assumptions)
    return _theorem(substitute(theorem.formula, values), [theorem], assumptions)


def induction(formula: Term, on: Term, start: TermLike, downward: bool = False) -> Theorem:
    """The principle of induction for `formula`, over the integers from `start` up or down."""
    start = as_term(start)
    _demand(on.op is SYMBOL and on.sort is INT and start.sort is INT, "induction needs integers")
    _demand(on not in start.free, "the start cannot depend on the variable")
    reached, following = (on <= start, on - 1) if downward else (on >= start, on + 1)
    step = ForAll(on, substitute(formula, {on: following}), where=AND(reached, formula))
    base = substitute(formula, {on: start})
    return _theorem(Implies(AND(base, step), ForAll(on, formula, where=reached)))


def unfold(term: Term) -> Theorem:
    """A defined term equals the body of its definition."""
    if not isinstance(term.op, Definition):
        raise KernelError(f"{term!r} has no definition")
    return _theorem((Iff if term.sort is BOOL else Eq)(term, term.op.expand(*term.args)))


def rewrite(term: Term, *equations: Theorem) -> Theorem:
    """`term` equals itself with each equation's right side put wherever its left side stands."""
    _demand(all(equation.formula.op is Eq for equation in equations), "not an equation")
    sides = {canonical(e.formula.args[0]): e.formula.args[1] for e in equations}
    mentioned = frozenset().union(*(equation.formula.free for equation in equations))

    @cache
    def visit(node: Term) -> Term:
        if canonical(node) in sides:
            return sides[canonical(node)]
        if not node.args or (node.op is LAMBDA and not mentioned.isdisjoint(node.args[:-1])):
            return node
        return node.op(*map(visit, node.args))

    return _theorem((Iff if term.sort is BOOL else Eq)(term, visit(term)), equations)


def cite(name: str) -> Theorem:
    """One entry of the closed list. Its hypotheses stay in the formula until they are proved."""
    _demand(name in CITATIONS, f"{name!r} is not on the list of citations")
    citation = CITATIONS[name]
    return _theorem(citation.formula(), cites=[citation.source] if citation.source else [])


def decide(
    formula: Term,
    *premises: Theorem,
    theory: smt.Theory = smt.Theory.NONLINEAR,
    effort: int = DEFAULT_EFFORT,
) -> Theorem:
    """A formula that z3 finds to follow from the premises as they stand."""
    _demand(effort > 0, "the solver's effort must be bounded")
    formulas = (*(premise.formula for premise in premises), Not(formula))
    _demand(smt.unsatisfiable(formulas, theory, effort), "z3 found no proof")
    return _theorem(formula, premises)


def identity(left: TermLike, right: TermLike) -> Theorem:
    """`left = right` as rational functions, or as words of matrices.

    The theorem is conditional on every divisor being nonzero and every shape matching.
    """
    equation = Eq(left, right)
    first, second = map(canonical, equation.args)
    conditions: list[Term] = []
    if first.sort is MATRIX:
        gaps = list(combination(first - second, conditions).values())
    else:
        gaps = [first - second]
    field = RationalFunctions(gaps)
    _demand(all(field.quotient(gap)[0].is_zero() for gap in gaps), "not an identity")
    return _theorem(provided(And(*conditions, *map(nonzero, field.divisors)), equation))


def write_out(term: Term) -> Theorem:
    """One operation of matrix algebra on written-out matrices, done entry by entry."""
    _demand(term.op in matrices.BY_ENTRIES, f"{term.op.name} is not done entry by entry")
    assert term.op.compute is not None
    result = term.op.compute(*map(_operand, term.args))
    if isinstance(result, Grid):
        return _theorem(Eq(term, matrices.LITERAL(*result.shape, *result.entries)))
    return _theorem(Eq(term, result))


def _operand(term: Term) -> Any:
    if term.op is matrices.LITERAL:
        return Grid(int(term.args[0].value), int(term.args[1].value), term.args[2:])
    _demand(term.sort is not MATRIX, f"{term!r} is not written out")
    if term.op is NUMBER:
        return as_fmpq(term.value)
    return term


def compute(
    formula: Term,
    box: Mapping[Term, tuple[Fraction, Fraction]] | None = None,
    bits: Sequence[int] = (64, 256, 2048),
) -> Theorem:
    """A formula that is certainly true by evaluation, for all real values in `box` if given."""
    box = box or {}
    _demand(all(x.op is SYMBOL and x.sort is REAL for x in box), "a box is over real symbols")
    inside = And(*(between(low, x, high) for x, (low, high) in box.items()))
    doubt = "no precision was given"
    for precision in bits:
        try:
            with ctx.workprec(precision):
                scope = {x: _ball(low).union(_ball(high)) for x, (low, high) in box.items()}
                _demand(Evaluation().value(formula, scope) is True, "the formula is false")
            return _theorem(provided(inside, formula))
        except Unknown as unknown:
            doubt = str(unknown)
    raise Unknown(doubt)


def _ball(value: Fraction) -> arb:
    return arb(as_fmpq(value))
