"""Δ f₁(B) in closed form, right also where eigenvalues meet each other or zero.

It is the sum of the residues of (f(z) - f(0)) Δ (z - B)⁻¹ / z. Where poles can merge, the result is
a Piecewise with a branch for each way in which they can.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, islice, product
from operator import mul
from typing import Any

import sympy

from nestsym.errors import InputError
from nestsym.lowrank.functions import Function
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic_roots import Factor, Root, Z, distinct, factors, is_long, tidy

MOST_BRANCHES = 60
_MOST_POLES_TIDIED = 3

Groups = list[list[Any]]


@dataclass(frozen=True)
class Setting:
    """`names` has a symbol to stand for each eigenvalue that is too long to repeat."""

    f: Function
    at_zero: Any
    signs: Signs
    names: Mapping[Any, Any]


def core(gram: Any, metric: Any, setting: Setting) -> Any:
    result = sympy.zeros(*metric.shape)
    linked = sympy.Matrix(*metric.shape, lambda i, j: int(gram[i, j] != 0 or metric[i, j] != 0))
    for nodes in linked.connected_components():
        block = metric.extract(nodes, nodes)
        reduced = (gram.extract(nodes, nodes) * block).applyfunc(tidy)
        method = _rational_core if setting.f.is_rational else _residue_core
        found = method(reduced, block, setting)
        for (i, row), (j, column) in product(enumerate(nodes), repeat=2):
            result[row, column] = found[max(i, j), min(i, j)]
    return result


def _horner(coefficients: Sequence[Any], matrix: Any) -> list[Any]:
    """The partial sums of Horner's rule, for the leading coefficient first."""
    sums = [sympy.zeros(*matrix.shape)]
    for coefficient in coefficients:
        sums.append(
            (sums[-1] * matrix + coefficient * sympy.eye(matrix.rows)).applyfunc(sympy.expand)
        )
    return sums[1:]


def _rational_core(reduced: Any, metric: Any, setting: Setting) -> Any:
    top, bottom = (
        _horner(sympy.Poly(part, Z).all_coeffs(), reduced)[-1]
        for part in sympy.cancel((setting.f(Z) - setting.at_zero) / Z).as_numer_denom()
    )
    determinant = sympy.expand(bottom.det(method="berkowitz"))
    if setting.signs.is_zero(determinant):
        raise InputError("f(A) does not exist: f has a pole at an eigenvalue")
    return (metric * top * bottom.adjugate()).applyfunc(
        lambda x: tidy(sympy.expand(x) / determinant)
    )


def _residue_core(reduced: Any, metric: Any, setting: Setting) -> Any:
    found = factors(reduced)
    zeros = sum(factor.multiplicity for factor in found if factor.coefficients == (0, 1))
    # A is symmetric, so on Δ only the root zero can be needed twice, and no root more often.
    kept = [
        Factor(c, 1) for c in dict.fromkeys(factor.coefficients for factor in found) if c != (0, 1)
    ]
    kept += [Factor((sympy.S.Zero, sympy.S.One), 1)] * min(zeros, 2)
    annihilator = reduce(mul, map(_polynomial, kept))
    numerators = [metric * s for s in _horner(annihilator.all_coeffs()[:-1], reduced)]

    def entry(i: int, j: int) -> Any:
        if j > i:
            return 0
        top = sympy.Poly([sympy.expand(matrix[i, j]) for matrix in numerators], Z)
        poles = [Factor((sympy.S.Zero, sympy.S.One), 1)]
        for factor in kept:
            quotient, remainder = top.div(_polynomial(factor))
            if remainder.is_zero:
                top = quotient
            else:
                poles.append(factor)
        coefficients = [tidy(c) for c in reversed(top.all_coeffs())]
        return _piecewise(coefficients, distinct(poles, setting.signs), setting)

    return sympy.Matrix(*metric.shape, entry)


def _polynomial(factor: Factor) -> Any:
    return sympy.Poly(factor.coefficients[::-1], Z)


def _piecewise(top: Sequence[Any], orders: dict[Any, int], setting: Setting) -> Any:
    poles = sorted(orders, key=lambda pole: pole != 0)
    apart = {
        (one, other): sympy.Ne(
            setting.names.get(other, other), setting.names.get(one, one), evaluate=False
        )
        for one, other in combinations(poles, 2)
        if 0 in setting.signs.of(other - one)
    }
    ways = list(islice(_groupings(poles, apart), MOST_BRANCHES + 1))
    if len(ways) > MOST_BRANCHES:
        raise InputError(
            "the closed form has too many special cases: give the parameters values with subs()"
        )
    branches, is_opaque = [], any(pole.has(Root) for pole in poles)
    # The first branch whose groups are all apart is the one whose groups are each a single point.
    for groups in sorted(ways, key=len, reverse=True):
        merged = {group[0]: sum(orders[pole] for pole in group) for group in groups}
        inside = [pair for pair in apart if any({*pair} <= {*group} for group in groups)]
        between = [pair for pair in apart if pair not in inside]
        if (
            not inside
            or is_opaque
            or setting.signs.can_vanish(*([y - x for x, y in p] for p in (inside, between)))
        ):
            condition = sympy.And(*(apart[pair] for pair in between))
            branches.append((_residues(top, merged, setting), condition))
    *special, (last, _) = branches
    return sympy.Piecewise(*special, (last, True), evaluate=False) if special else last


def _groupings(poles: Sequence[Any], may_meet: Any) -> Iterator[Groups]:
    if not poles:
        yield []
        return
    *earlier, last = poles
    for groups in _groupings(earlier, may_meet):
        yield [*groups, [last]]
        for place, group in enumerate(groups):
            if all((pole, last) in may_meet for pole in group):
                yield [*groups[:place], [*group, last], *groups[place + 1 :]]


def _residues(top: Sequence[Any], orders: dict[Any, int], setting: Setting) -> Any:
    """Of (f(z) - f(0)) top(z) / Π (z - pole)^order, from Taylor series. The constant is first."""
    # Factoring would only mangle a long radical, so a symbol stands in for it until the end.
    is_small = sum(orders.values()) <= _MOST_POLES_TIDIED
    stand_in = {
        x: sympy.Dummy() if is_small and is_long(x) else setting.names.get(x, x) for x in orders
    }
    shown = {symbol: setting.names.get(x, x) for x, symbol in stand_in.items() if symbol.is_Dummy}
    rise, terms = setting.f(Z) - setting.at_zero, []
    for pole, order in orders.items():
        if pole == 0 and order == 1:
            continue
        at = stand_in[pole]
        series = [
            sympy.Add(*(math.comb(k, j) * top[k] * at ** (k - j) for k in range(j, len(top))))
            for j in range(order)
        ]
        for other, times in orders.items():
            if other != pole:
                gap = at - stand_in[other]
                inverse = [sympy.binomial(-times, j) / gap ** (times + j) for j in range(order)]
                series = [sympy.Add(*map(mul, series, inverse[j::-1])) for j in range(order)]
        for k, share in enumerate(reversed(series)):
            slope = rise.diff(Z, k).xreplace({Z: at}) / math.factorial(k)
            terms.append(slope * (tidy(share) if is_small else share))
    return sympy.Add(*terms).xreplace(shown)
