"""Closed forms and fixed points as SymPy proposes them. Each still has to be proved."""

from contextlib import suppress
from functools import cache
from typing import Any

import sympy

from nestsym.kernel.terms import KernelError, Term, subterms
from nestsym.notation.symbolic import from_sympy, sympy_symbol, to_sympy
from nestsym.provers.recurrences.tracks import (
    INDEX,
    Call,
    Track,
    as_call,
    calls,
    spelled_out,
    tracks_behind,
)
from nestsym.provers.steps import right

# How SymPy says that it has no answer.
_NO_ANSWER = (KernelError, NotImplementedError, ValueError, TypeError, sympy.PolynomialError)
_MOST_STATES = 4
_n = sympy_symbol(INDEX)


def _expression(term: Term, values: dict[Call, Any]) -> Any:
    term = spelled_out(term)
    nodes = subterms(term, under_binders=False)
    return to_sympy(term, {node: values[c] for node in nodes if (c := as_call(node)) in values})


def _term(expression: Any, track: Track) -> Term:
    symbols = track(INDEX).free
    return from_sympy(expression, {sympy_symbol(symbol): symbol for symbol in symbols})


@cache
def _value(track: Track, index: int) -> Any:
    if index < track.first_step:
        value = right(track.starting_value(max(index, track.first)))
        return _expression(value, {c: _value(c.track, c.offset) for c in calls(value)})
    values = {c: _value(c.track, c.offset + index * (c.stem is INDEX)) for c in calls(track.step)}
    return _expression(track.step, values).subs(_n, index)


def _system(track: Track) -> list[Track]:
    """The tracks that this one depends on and that depend on it, beginning with itself."""
    return [t for t in tracks_behind(track(INDEX)) if track in tracks_behind(t(INDEX))]


def _step(track: Track, unknown: dict[Track, Any]) -> Any:
    """The step, with the closed forms of the tracks that are not among the unknown ones."""
    values = {}
    for call in calls(track.step):
        index = to_sympy(call.index)
        solved = unknown.get(call.track)
        values[call] = _solution(call.track).subs(_n, index) if solved is None else solved(index)
    return _expression(track.step, values)


def _is_worth_solving(weights: list[Any]) -> bool:
    """Whether the solution may need no more than square roots, and no gamma function.

    The kernel can use no other, and SymPy is very slow to find those.
    """
    if any(weight.has(_n) for weight in weights):
        factors = (f for weight in weights for f in sympy.Mul.make_args(sympy.factor(weight)))
        return all(factor.free_symbols == {_n} for factor in factors if factor.has(_n))
    root = sympy.Dummy()
    polynomial = sympy.together(sum(weight * root**lead for lead, weight in enumerate(weights)))
    factors = sympy.Poly(sympy.numer(polynomial), root).factor_list()[1]
    return all(f.degree() <= 2 or (f.degree() == 4 and f.deflate()[0] != (1,)) for f, _ in factors)


def _by_rsolve(track: Track, gap: Any, x: Any, start: int, order: int) -> Any:
    if not _is_worth_solving([gap.coeff(x(_n + lead)) for lead in range(order + 1)]):
        raise NotImplementedError
    starts = {x(index): _value(track, index) for index in range(start, start + order)}
    solution = sympy.rsolve(gap, x(_n), starts)
    if solution is None:
        raise NotImplementedError
    return solution


def _coupled(system: list[Track], x: Any) -> Any:
    """Each sequence of a linear system obeys the recurrence of its characteristic polynomial."""
    functions = {track: sympy.Function(f"x{place}") for place, track in enumerate(system)}
    shift, order = sympy.Dummy(), max(track.order for track in system)
    rows, constant = [], False
    for track in system:
        gap = sympy.expand(functions[track](_n) - _step(track, functions))
        values = {f: [f(_n - lag) for lag in range(order + 1)] for f in functions.values()}
        rows.append(
            [sum(gap.coeff(v) / shift**lag for lag, v in enumerate(values[f])) for f in values]
        )
        constant |= gap.subs({v: 0 for group in values.values() for v in group}) != 0
    determinant = sympy.Matrix(rows).det() * (shift - 1 if constant else 1)
    polynomial = sympy.Poly(sympy.numer(sympy.cancel(determinant)), shift)
    if polynomial.has(_n) or polynomial.degree() > _MOST_STATES:
        raise NotImplementedError
    gap = sum(weight * x(_n + lead) for (lead,), weight in polynomial.terms())
    return _by_rsolve(system[0], gap, x, solved_from(system[0]), polynomial.degree())


@cache
def _solution(track: Track) -> Any:
    x, system = sympy.Function("x"), _system(track)
    if len(system) > 1:
        return _coupled(system, x)
    step, start = _step(track, {track: x}), solved_from(track)
    if not step.has(x):
        return step
    if not (term := step - x(_n - 1)).has(x):
        index = sympy.Dummy(integer=True)
        total = sympy.summation(sympy.expand(term.subs(_n, index)), (index, start + 1, _n))
        return _value(track, start) + total
    if not (factor := sympy.cancel(step / x(_n - 1))).has(x) and factor.has(_n):
        index = sympy.Dummy(integer=True)
        growth = sympy.product(factor.subs(_n, index), (index, start + 1, _n))
        return _value(track, start) * sympy.combsimp(growth)
    order = max(-call.offset for call in calls(track.step) if call.track == track)
    gap = sympy.expand((x(_n) - step).subs(_n, _n + order))
    return _by_rsolve(track, gap, x, start, order)


def solved_from(track: Track) -> int:
    """The index from which a closed form can be expected to hold."""
    return max(max(t.first, t.first_step - t.order) for t in tracks_behind(track(INDEX)))


def closed_form(track: Track) -> Term | None:
    """The track's value at `INDEX`, as a formula that calls nothing."""
    with suppress(*_NO_ANSWER):
        return _term(_solution(track), track)
    return None


@cache
def fixed_points(track: Track) -> list[Term]:
    """The values that the step leaves as they are, if it calls only its own track."""
    x, found = sympy.Dummy(real=True), []
    with suppress(*_NO_ANSWER):
        step = _expression(track.step, dict.fromkeys(calls(track.step), x))
        if all(call.track == track for call in calls(track.step)) and not step.has(_n):
            for root in sympy.solve(step - x, x, check=False, cubics=False, quartics=False):
                with suppress(KernelError):
                    found.append(_term(root, track))
    return found
