"""Guesses at where a term is zero. Nothing here is a proof."""

from collections.abc import Iterator
from contextlib import suppress

from nestsym.kernel.language.numbers import exp, log
from nestsym.kernel.terms import KernelError, Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.exponentials import is_root
from nestsym.provers.elementary.normal_forms import normal_forms
from nestsym.provers.elementary.quotients import product_of, quotient
from nestsym.provers.elementary.region import Region
from nestsym.provers.steps import right


def zeros(region: Region, term: Term, x: Term, depth: int = 3) -> list[Term]:
    """Values of x, found by factoring and by undoing exp, log and roots."""
    if depth <= 0:
        return []
    found: list[Term] = []
    with suppress(ProofFailed, KernelError):
        (equation,) = normal_forms(region, [term])
        for factor, count in quotient(right(equation)).factors:
            if count > 0 and x in factor.free:
                found += _of_factor(region, factor, x, depth - 1)
    return found


def _of_factor(region: Region, factor: Term, x: Term, depth: int) -> Iterator[Term]:
    parts = quotient(factor)
    varying = [atom for atom in parts.atoms if x in atom.free]
    value = parts.root_in(varying[0]) if len(varying) == 1 else None
    if value is not None:
        (atom,) = varying
        if atom is x:
            yield value
        elif atom.op is log:
            yield from zeros(region, atom.args[0] - exp(value), x, depth)
        elif is_root(atom):
            yield from zeros(region, atom.args[0] - value ** (1 / atom.args[1].value), x, depth)
        elif atom.op is exp and not region.refutes(value > 0):
            yield from zeros(region, atom.args[0] - log(value), x, depth)
        return
    logs = [atom for atom in varying if atom.op is log]
    if logs == varying and len(logs) == 2:
        slope = parts.coefficients(logs[0]).get(1)
        if slope is not None:
            yield from zeros(region, exp(factor / slope) - 1, x, depth)
    elif not logs and len(groups := parts.grouped(varying)) == 2:
        first, second = (c * product_of(powers) for powers, c in groups.items())
        if not region.refutes(first * second < 0):
            yield from zeros(region, log(-first / second), x, depth)
