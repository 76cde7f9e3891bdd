"""Points from z3's models of a statement's algebraic part."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import z3
from flint import arb, fmpq, fmpz

from nestsym.kernel.language.logic import RELATIONS, And, Eq, Ge, Le, Not, conjuncts, defined
from nestsym.kernel.language.numbers import POW, exp, sqrt
from nestsym.kernel.smt import Theory, expression, solver_for
from nestsym.kernel.terms import (
    BOOL,
    INT,
    LAMBDA,
    NUMBER,
    REAL,
    SYMBOL,
    KernelError,
    Term,
    as_term,
    subterms,
)
from nestsym.provers.witnesses.numerals import closed_forms, rounded, surd
from nestsym.provers.witnesses.trials import Point, Trials, midpoint
from nestsym.rationals import as_fmpq

_EFFORT = 400_000
# z3 does not count its work on algebraic numbers, so steps alone do not bound it.
_MILLISECONDS = 600
_MOST_GOALS = 20


def _algebraic(formula: Term, trials: Trials) -> Term:
    """The formula with its constants worked out, and what is known of its roots and powers."""

    @cache
    def visit(term: Term) -> Term:
        if term.op in (SYMBOL, LAMBDA):
            return term
        if (
            not term.free
            and term.sort is not BOOL
            and (value := trials.value(term, {})) is not None
        ):
            exact = midpoint(value)
            return as_term(exact if isinstance(value, fmpq) else rounded(exact, 30))
        args = [visit(arg) for arg in term.args]
        if term.op is POW and args[1].op is NUMBER and args[1].value < 0:
            return 1 / POW(args[0], -args[1].value)
        return POW(args[0], Fraction(1, 2)) if term.op is sqrt else term.op(*args)

    result, facts = visit(formula), []
    for term in subterms(result, under_binders=False):
        if term.op is exp:
            facts += [term > 0, term >= 1 + term.args[0]]
        elif term.op is POW and term.args[1].op is NUMBER and term.args[1].sort is not INT:
            base, (power, index) = term.args[0], term.args[1].value.as_integer_ratio()
            facts.append((base >= 0) >> And(term >= 0, Eq(term**index, base**power)))
    return And(result, *facts)


def _fraction(number: Any) -> Fraction:
    return Fraction(*(int(fmpz(part)) for part in number.as_string().split("/")))


def _readings(value: Any) -> list[Term]:
    """A model's number: exactly if that can be written, and then as a nearby fraction."""
    if not z3.is_algebraic_value(value):
        return [as_term(_fraction(value))]
    near = _fraction(value.approx(40))
    coefficients = [_fraction(coefficient) for coefficient in value.poly()]
    if len(coefficients) == 3:
        centre = -coefficients[1] / (2 * coefficients[2])
        square = centre**2 - coefficients[0] / coefficients[2]
        return [surd(centre, square, near > centre), as_term(near)]
    return [*closed_forms(float(arb(as_fmpq(near)))), as_term(near)]


def model_points(trials: Trials, goal: Term) -> Iterator[Point]:
    """Points that may meet the hypotheses and `goal`."""
    has_integers = any(
        term.sort is INT and term.free for term in subterms(goal, *trials.hypotheses)
    )
    theory = Theory.NONLINEAR if has_integers else Theory.REAL
    try:
        formula = _algebraic(And(trials.statement.premise, goal), trials)
        solver = solver_for([formula], theory, _EFFORT)
        solver.set("timeout", _MILLISECONDS)
        if solver.check() != z3.sat:
            return
    except (KernelError, z3.Z3Exception):
        return  # A constant is out of range, or z3 raised when its effort ran out.
    model = solver.model()
    found = {variable: model[expression(variable, theory).decl()] for variable in trials.symbols}
    options = {v: [as_term(1)] if value is None else _readings(value) for v, value in found.items()}
    for choice in (-1, 0):
        yield {variable: readings[choice] for variable, readings in options.items()}


def _parameters(formula: Term, trials: Trials) -> list[Term]:
    """The compound parts of a sum, limit or integral that do not vary with its variable."""
    found = []
    for function in (part for part in subterms(formula) if part.op is LAMBDA):
        for parent in subterms(function.args[-1]):
            if function.args[0] in parent.free:
                found += [arg for arg in parent.args if function.args[0] not in arg.free]
    numbers = (part for part in dict.fromkeys(found) if part.sort in (INT, REAL) and part.args)
    return [part for part in numbers if part.free and part.free <= set(trials.symbols)]


def failure_models(trials: Trials) -> Iterator[Point]:
    """Where the conclusion is false, leaves its domain, or stands on a hypothesis's boundary."""
    conclusion = trials.statement.conclusion
    domain = defined(conclusion)
    goals = [And(domain, Not(conclusion)), *map(Not, conjuncts(domain))]
    goals += [Eq(*given.args) for given in trials.hypotheses if given.op in (Le, Ge)]
    # Convergence turns on a base or an exponent being exactly one of these.
    goals += [Eq(part, c) for part in _parameters(conclusion, trials) for c in (1, 0, -1)]
    for goal in goals[:_MOST_GOALS]:
        if any(term.op in RELATIONS for term in subterms(goal, under_binders=False)):
            yield from model_points(trials, goal)
