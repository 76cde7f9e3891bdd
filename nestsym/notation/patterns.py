"""What a printer recognises in a term: a decimal, a leading minus, a chain, a bare function."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from nestsym.digits import exact_text
from nestsym.kernel.language.logic import (
    AND,
    Eq,
    Ge,
    Gt,
    Le,
    Lt,
    defined,
)
from nestsym.kernel.language.numbers import DIV, MUL, NEG
from nestsym.kernel.terms import (
    APPLY,
    INT,
    LAMBDA,
    NUMBER,
    Term,
    as_term,
    fresh,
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
    for side, beside in (("+", variable > point), ("-", variable < point)):
        if region is AND(beside, defined(function(variable))):
            return side
    return ""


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


def opened(function: Term, *beside: Term) -> tuple[Term, ...]:
    """A lambda's variables and body, with letters for any variables that the kernel named."""
    variables: list[Term] = []
    for variable in function.args[:-1]:
        letter = symbol("k" if variable.sort is INT else "x", variable.sort)
        unnamed = variable.name[0] in "_#"
        variables.append(fresh(letter, function, *beside, *variables) if unnamed else variable)
    return *variables, function(*variables)
