"""A formula for A_ij, written as Σ Δ_μν v_μ(i) v_ν(j)."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import sympy
from flint import arb, arb_mat, ctx

from nestsym.errors import InputError
from nestsym.lowrank.constants import ball
from nestsym.lowrank.symbolic_roots import tidy

MOST_METADEGREES = 30

Terms = dict[tuple[Any, Any], Any]
ONE = sympy.S.One


def separated(formula: Any, at_i: Mapping[Any, Any]) -> tuple[list[Any], Any]:
    """The metadegrees of node i, and the metric. `at_i` maps the features of j to those of i."""
    terms = _terms(formula, {*at_i.values()}, {*at_i})
    weights = {(left, right.xreplace(at_i)): tidy(x) for (left, right), x in terms.items()}
    weights = {pair: x for pair, x in weights.items() if sympy.cancel(x) != 0}
    basis = sorted({x for pair in weights for x in pair}, key=sympy.default_sort_key)
    if not _are_independent(basis):
        raise InputError(
            f"the terms {', '.join(map(str, basis))} seem to be linearly dependent: write the"
            " formula with fewer of them"
        )
    for (left, right), weight in weights.items():
        mirror = weights.get((right, left), 0)
        if sympy.simplify(weight - mirror) != 0:
            term = left * right.xreplace({i: j for j, i in at_i.items()})
            raise InputError(
                f"the formula is not symmetric in i and j: {term} has the coefficient {weight},"
                f" but its mirror image has {mirror}"
            )
    side = len(basis)
    return basis, sympy.Matrix(
        side, side, [weights.get(pair, 0) for pair in product(basis, repeat=2)]
    )


def _terms(node: Any, of_i: set[Any], of_j: set[Any]) -> Terms:
    uses = [bool(node.free_symbols & side) for side in (of_i, of_j)]
    if not any(uses):
        return {(ONE, ONE): node}
    if node.is_Add:
        return _collected([pair for x in node.args for pair in _terms(x, of_i, of_j).items()])
    is_power_of_sum = node.is_Pow and node.base.is_Add and node.exp.is_Integer
    if node.is_Mul or (is_power_of_sum and 0 < node.exp <= MOST_METADEGREES):
        total: Terms = {(ONE, ONE): ONE}
        for factor in node.args if node.is_Mul else [node.base] * int(node.exp):
            pairs = product(total.items(), _terms(factor, of_i, of_j).items())
            total = _collected([((a * c, b * d), x * y) for ((a, b), x), ((c, d), y) in pairs])
        return total
    if not all(uses):
        return {(node, ONE) if uses[0] else (ONE, node): ONE}
    for rewrite in _REWRITES:
        if (other := rewrite(node)).is_Add or other.is_Mul:
            return _terms(other, of_i, of_j)
    raise InputError(
        f"{node} is not a short sum of products of a term in i and a term in j, so the model has"
        " no small rank: give the matrix itself"
    )


# A root or logarithm of a product splits, since each metadegree must be real by itself.
_REWRITES = (
    lambda x: sympy.expand_power_exp(x.func(*map(sympy.expand_mul, x.args))),
    lambda x: sympy.expand_power_base(x.func(*map(sympy.factor, x.args)), force=True),
    lambda x: sympy.expand_log(x, force=True),
    sympy.expand_trig,
    lambda x: x.replace(sympy.Abs, lambda y: sympy.Mul(*map(sympy.Abs, sympy.Mul.make_args(y)))),
)


def _collected(terms: Sequence[tuple[tuple[Any, Any], Any]]) -> Terms:
    total: Terms = {}
    for pair, weight in terms:
        total[pair] = total.get(pair, 0) + weight
    if len({left for left, _ in total}) > MOST_METADEGREES:
        raise InputError(f"the formula has more than {MOST_METADEGREES} metadegrees")
    return total


def _are_independent(basis: Sequence[Any]) -> bool:
    """Certified by a nonzero determinant, at points below 1 or at points above it."""
    symbols = sorted(sympy.Tuple(*basis).free_symbols, key=str)
    features = [x for x in symbols if x.name.endswith("_i")]
    with ctx.workprec(2048):
        for shift in (0, 1, 10):
            rows = []
            for node in range(len(basis)):
                point = {
                    x: shift + abs(arb((k + 1) * (node + 2 if x in features else 1) ** 2).sin())
                    for k, x in enumerate(symbols)
                }
                rows += [ball(function, point) for function in basis]
            if arb_mat(len(basis), len(basis), rows).det() != 0:
                return True
    return False
