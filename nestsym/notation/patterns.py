"""What a printer recognises in a term: a decimal, a leading minus, a chain, a clash of names."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from nestsym.digits import exact_text
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import AND, Eq, Ge, Gt, Le, Lt, defined
from nestsym.kernel.language.numbers import DIV, MUL, NEG
from nestsym.kernel.terms import (
    APPLY,
    INT,
    LAMBDA,
    NUMBER,
    SYMBOL,
    Term,
    as_term,
    fresh,
    subterms,
    symbol,
)


def decimal_expansion(value: Fraction) -> str | None:
    """A positive fraction as a decimal, if it is likely to have been written as one."""
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if value.denominator % 5 or scaled.denominator != 1:
        return None
    digits = exact_text(scaled).zfill(places + 1)
    decimal = f"{digits[:-places]}.{digits[-places:]}".rstrip("0")
    return decimal if len(decimal) <= len(exact_text(value)) else None


def unsigned(term: Term) -> Term | None:
    """What follows the minus sign, if a number, product or quotient starts with one."""
    if term.op is NUMBER:
        return as_term(-term.value) if term.value < 0 else None
    if term.op is NEG:
        return term.args[0]
    first = unsigned(term.args[0]) if term.op in (MUL, DIV) else None
    return None if first is None else term.op(first, term.args[1])


def side_of_limit(term: Term) -> str:
    """`+` or `-` if a limit at a point is taken from one side only."""
    function, within, point = term.args
    variable, region = within.args
    if region.op is not AND or not region.args or region is defined(function(variable)):
        return ""
    return {variable > point: "+", variable < point: "-"}.get(region.args[0], "")


def chains(formulas: Sequence[Term]) -> list[list[Term]]:
    """Neighbouring relations that read as one, such as 0 < x and x <= 1, grouped together."""
    groups: list[list[Term]] = []
    for formula in formulas:
        signs = {link.op for link in (*groups[-1], formula)} if groups else set()
        monotone = signs <= {Eq, Lt, Le} or signs <= {Eq, Gt, Ge}
        if groups and monotone and groups[-1][-1].args[1] is formula.args[0]:
            groups[-1].append(formula)
        else:
            groups.append([formula])
    return groups


def lined_up(formulas: Sequence[Term]) -> list[Term]:
    """Python turns `0 < x` into `x > 0`; before `x < 1` it is turned back."""
    lined = list(formulas)
    for place, (first, second) in enumerate(pairwise(formulas)):
        if first.op in (Gt, Ge) and second.op in (Lt, Le) and first.args[0] is second.args[0]:
            lined[place] = (Lt if first.op is Gt else Le)(*reversed(first.args))
    return lined


def bare_function(term: Term) -> Term:
    """f, for the lambda that takes x to f(x)."""
    if term.op is LAMBDA and term.args[-1].op is APPLY and term.args[-1].args[1:] == term.args[:-1]:
        return term.args[-1].args[0]
    return term


def changed_parameters(definition: Definition, args: Sequence[Term]) -> dict[Term, Term]:
    """The hidden arguments of a defined term that are not the symbols it was written with."""
    hidden = zip(definition.parameters, args[len(definition.variables) :], strict=True)
    return {own: given for own, given in hidden if bare_function(given) is not own}


def opened(function: Term, *beside: Term) -> tuple[Term, ...]:
    """A lambda's variables and body. No variable has a name that is in use there or `beside`."""
    taken = [function, *beside, *map(symbol, _defined_names(function))]
    variables: list[Term] = []
    for variable in function.args[:-1]:
        letter = symbol("k" if variable.sort is INT else "x", variable.sort)
        named_by_kernel = variable.name[0] in "_#"
        variables.append(fresh(letter if named_by_kernel else variable, *taken, *variables))
    return *variables, function(*variables)


def _defined_names(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if isinstance(part.op, Definition)}


def names_in(term: Term) -> set[str]:
    return _defined_names(term) | {part.name for part in subterms(term) if part.op is SYMBOL}


def reused_names(term: Term) -> set[str]:
    """The names that may be free at a place where something binds them again."""
    names = {free.name for free in term.free}
    for outer in subterms(term):
        if outer.op is LAMBDA:
            inner = (part for part in subterms(outer.args[-1]) if part.op is LAMBDA)
            names |= {outer.args[0].name} & {part.args[0].name for part in inner}
    return names
