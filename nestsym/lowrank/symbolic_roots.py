"""The eigenvalues of a small matrix of SymPy expressions, all of them real."""

from collections.abc import Sequence
from functools import cmp_to_key, lru_cache
from typing import Any, NamedTuple

import sympy
from flint import arb, ctx, fmpq_mpoly_ctx
from sympy.polys.polyutils import dict_from_expr, expr_from_dict

from nestsym.lowrank import formulas
from nestsym.lowrank.balls import mpmath_number
from nestsym.lowrank.constants import ball, certified, simple_real_roots
from nestsym.lowrank.scalars import expression
from nestsym.lowrank.signs import Signs
from nestsym.rationals import as_fmpq

Z = sympy.Dummy("z", real=True)
_MOST_OPERATIONS_TIDIED = 150
# To SymPy, exp(1.234567) is the 1,234,567th power of exp(0.000001).
_MOST_DEGREE_FACTORED = 1_000


class Root(sympy.Function):  # type: ignore[misc]
    """`Root(k, c0, c1, ...)` is the k-th largest root of c0 + c1 z + ..., counting from 0.

    The roots are real. It stands where radicals would be useless, and becomes an algebraic number
    once the coefficients are rational.
    """

    is_real = True

    @classmethod
    def eval(cls, place: Any, *coefficients: Any) -> Any:
        if all(coefficient.is_Rational or coefficient.is_Float for coefficient in coefficients):
            exact = [sympy.Rational(coefficient) for coefficient in reversed(coefficients)]
            roots = sympy.Poly(exact, sympy.Symbol("x")).real_roots()
            return roots[-1 - place] if len(roots) == len(exact) - 1 else None
        return None

    def enclosure(self) -> arb:
        return _enclosures(self.args[1:], ctx.prec)[self.args[0]]  # type: ignore[no-any-return]

    def _eval_evalf(self, precision: int) -> Any:
        if self.free_symbols:
            return None
        return sympy.Float(mpmath_number(certified(self, precision // 3 + 1)), precision=precision)


@lru_cache(maxsize=64)
def _enclosures(coefficients: tuple[Any, ...], _precision: int) -> list[arb]:
    return simple_real_roots(lambda: list(map(ball, coefficients)))


class Factor(NamedTuple):
    """A monic factor of a characteristic polynomial, its constant first."""

    coefficients: tuple[Any, ...]
    multiplicity: Any

    def roots(self, signs: Signs) -> list[Any]:
        """Descending."""
        degree = len(self.coefficients) - 1
        if degree == 1:
            return [tidy(-self.coefficients[0])]
        if degree == 2:
            trace, determinant = -self.coefficients[1], self.coefficients[0]
            root = sympy.factor_terms(sympy.sqrt(tidy(formulas.discriminant(trace, determinant))))
            root = root.replace(sympy.Abs, lambda x: x if signs.is_nonnegative(x) else sympy.Abs(x))
            return list(map(sympy.factor_terms, formulas.quadratic_eigenvalues(tidy(trace), root)))
        return [Root(place, *self.coefficients) for place in range(degree)]


def is_long(root: Any) -> bool:
    radicals = (x.base for x in root.atoms(sympy.Pow) if not x.exp.is_Integer)
    return root.has(Root) or any(base.free_symbols and base.has(sympy.Add) for base in radicals)


def tidy(formula: Any) -> Any:
    """Factored, unless it is so long that this would be slow."""
    if formula.has(Root, sympy.CRootOf) or sympy.count_ops(formula) > _MOST_OPERATIONS_TIDIED:
        return formula
    if not formula.free_symbols:
        return sympy.expand(formula)
    return min(sympy.factor(formula), formula, key=sympy.count_ops)


def factors(matrix: Any) -> list[Factor]:
    """Of the characteristic polynomial."""
    found = []
    for nodes in matrix.strongly_connected_components():
        block = matrix.extract(nodes, nodes)
        for factor, times in _factored(_characteristic(block).as_numer_denom()[0]):
            if factor.has(Z):
                found += [Factor(part, times * again) for part, again in _square_free(factor)]
    return found


def _factored(polynomial: Any) -> list[tuple[Any, int]]:
    """By FLINT, since SymPy's factoring stalls on long numbers. A huge degree stays unfactored."""
    terms, generators = dict_from_expr(polynomial)
    if max(map(max, terms)) > _MOST_DEGREE_FACTORED:
        return [(polynomial, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(generators)), "lex")
    whole = ring.from_dict({powers: as_fmpq(c) for powers, c in terms.items()})
    parts = [
        (expr_from_dict({k: expression(c) for k, c in part.to_dict().items()}, *generators), times)
        for part, times in whole.factor()[1]
    ]
    return sorted(parts, key=lambda part: sympy.default_sort_key(part[0]))


def _characteristic(matrix: Any) -> Any:
    """With each radical or function as a symbol, SymPy stays in a fast polynomial ring."""
    atoms = matrix.atoms(sympy.Function, sympy.CRootOf)
    atoms |= {power for power in matrix.atoms(sympy.Pow) if not power.exp.is_Integer}
    hidden = {atom: sympy.Dummy() for atom in atoms}
    stored = matrix.xreplace(hidden).to_DM()
    shown = {symbol: atom for atom, symbol in hidden.items()}
    coefficients = [stored.domain.to_sympy(c).xreplace(shown) for c in stored.charpoly()[::-1]]
    return sympy.together(sum(sympy.expand(c) * Z**k for k, c in enumerate(coefficients)))


def _square_free(factor: Any) -> list[tuple[tuple[Any, ...], int]]:
    """Factoring treats √2 as a symbol, so it can miss a repeated root or a root at zero."""
    coefficients = _monic(factor)
    if (
        len(coefficients) > 2
        and factor.free_symbols == {Z}
        and not all(c.is_Rational for c in coefficients)
    ):
        if Signs().is_zero(coefficients[0]):
            rest = sum(c * Z**k for k, c in enumerate(coefficients[1:]))
            return [((sympy.S.Zero, sympy.S.One), 1), *_square_free(rest)]
        with ctx.workprec(2048):
            if len(coefficients) > 3 and not _enclosures(coefficients, ctx.prec)[0].is_finite():
                parts = sympy.Poly(factor, Z, extension=True).sqf_list()[1]
                return [(_monic(part.as_expr()), times) for part, times in parts]
    return [(coefficients, 1)]


def _monic(polynomial: Any) -> tuple[Any, ...]:
    terms = sympy.collect(sympy.expand(polynomial), Z, evaluate=False)
    degree = max(sympy.degree(power, Z) for power in terms)
    return tuple(tidy(terms.get(Z**k, sympy.S.Zero) / terms[Z**degree]) for k in range(degree + 1))


def distinct(found: Sequence[Factor], signs: Signs) -> dict[Any, Any]:
    """Each root with its multiplicity, descending as far as the order is known."""
    counts: dict[Any, Any] = {}
    for factor in found:
        for root in factor.roots(signs):
            same = (x for x in (sympy.S.Zero, *counts) if _surely_equal(root, x, signs))
            key = next(same, root)
            counts[key] = counts.get(key, 0) + factor.multiplicity

    def order(one: Any, other: Any) -> int:
        return at_least(other, one, signs) - at_least(one, other, signs)

    if not any(root.free_symbols for root in counts):
        return {root: counts[root] for root in sorted(counts, key=cmp_to_key(order))}
    above = {root: sum(order(root, other) > 0 for other in counts) for root in counts}
    return {root: counts[root] for root in sorted(counts, key=above.__getitem__)}


def _surely_equal(one: Any, other: Any, signs: Signs) -> bool:
    difference = one - other
    if difference.free_symbols:
        return not difference.has(Root) and sympy.expand(difference) == 0
    return signs.is_zero(difference)


def at_least(one: Any, other: Any, signs: Signs) -> bool:
    """Whether that is known, at all values of the parameters."""
    if isinstance(one, Root) and isinstance(other, Root) and one.args[1:] == other.args[1:]:
        return bool(one.args[0] <= other.args[0])
    return signs.is_nonnegative(one - other)
