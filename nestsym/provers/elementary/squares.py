"""Polynomials in many variables as sums of squares of binomials, found by linear programming.

Such sums cover the inequalities of the means, of Cauchy and Schwarz, and of Muirhead.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import prod

import z3

from nestsym.kernel.language.numbers import exp, log
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import Term
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.quotients import combined, product_of
from nestsym.provers.elementary.region import Goal, Plan, Prover
from nestsym.provers.elementary.signs import NONNEGATIVE

Exponents = tuple[int, ...]
# A nonnegative polynomial, by its coefficients and as a term whose sign is evident.
Piece = tuple[dict[Exponents, int], Term]

_FEWEST_ATOMS = 3
_LARGEST_BOX, _MOST_MONOMIALS = 20_000, 150
_EFFORT = 1_000_000


def by_squares(goal: Goal) -> Iterator[Plan]:
    unknowns = goal.parts.atoms
    algebraic = not any(atom.op in (exp, log) for atom in unknowns)
    if goal.sign is NONNEGATIVE and len(unknowns) >= _FEWEST_ATOMS and algebraic:
        yield partial(_as_sum, goal)


def _monomials(support: list[Exponents]) -> list[Exponents]:
    """The exponents that lie within the same bounds as the given ones."""
    ranges = [range(min(column), max(column) + 1) for column in zip(*support, strict=True)]
    if prod(map(len, ranges)) > _LARGEST_BOX:
        return support
    places = range(len(ranges))
    sums = [*combinations(places, 2), *combinations(places, 3), tuple(places)]
    found = list(product(*ranges))
    for chosen in reversed(sums):
        totals = [sum(exponents[place] for place in chosen) for exponents in support]
        low, high = min(totals), max(totals)
        found = [e for e in found if low <= sum(e[place] for place in chosen) <= high]
    return found if len(found) <= _MOST_MONOMIALS else support


def _pieces(goal: Goal, support: list[Exponents]) -> Iterator[Piece]:
    unknowns = goal.parts.atoms
    proofs = [goal.region.holds(atom >= 0) for atom in unknowns]
    for proof in filter(None, proofs):
        goal.region.evident.learn(proof)
    any_sign = [proof is None for proof in proofs]

    def term(exponents: Iterable[int]) -> Term:
        return product_of(zip(unknowns, exponents, strict=True))

    def is_nonnegative(exponents: Exponents) -> bool:
        return not any(k % 2 and free for k, free in zip(exponents, any_sign, strict=True))

    positive = list(filter(is_nonnegative, _monomials(support)))
    yield from (({exponents: 1}, term(exponents)) for exponents in positive)
    for first, second in combinations(positive, 2):
        pairs = list(zip(first, second, strict=True))
        if all((i + j) % 2 == 0 for i, j in pairs):
            middle = tuple((i + j) // 2 for i, j in pairs)
            u, v = (
                term(max(i - j, 0) // 2 for i, j in pairs),
                term(max(j - i, 0) // 2 for i, j in pairs),
            )
            shared = term(min(pair) for pair in pairs)
            yield {first: 1, second: 1, middle: -2}, shared * (u - v) ** 2
            if not is_nonnegative(middle):
                yield {first: 1, second: 1, middle: 2}, shared * (u + v) ** 2


def _weights(target: dict[Exponents, Fraction], pieces: list[Piece]) -> list[Fraction]:
    """Nonnegative weights with which the pieces add up to the target."""
    rows: dict[Exponents, list[str]] = defaultdict(list, {exponents: [] for exponents in target})
    lines = []
    for place, (coefficients, _) in enumerate(pieces):
        lines.append(f"(declare-const w{place} Real) (assert (>= w{place} 0))")
        for exponents, factor in coefficients.items():
            rows[exponents].append(f"(* {factor} w{place})")
    for exponents, row in rows.items():
        value = target.get(exponents, Fraction(0))
        lines.append(
            f"(assert (= (+ 0 {' '.join(row)}) (/ {value.numerator} {value.denominator})))"
        )
    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set("rlimit", _EFFORT)
    solver.from_string("\n".join(lines))
    if solver.check() != z3.sat:
        raise ProofFailed("the polynomial is not a sum of such squares")
    model = solver.model()
    unknowns = (z3.Real(f"w{place}", context) for place in range(len(pieces)))
    return [model.eval(weight, model_completion=True).as_fraction() for weight in unknowns]


def _as_sum(goal: Goal, _: Prover) -> Theorem:
    unknowns = goal.parts.atoms
    target = {
        tuple(dict(powers).get(atom, 0) for atom in unknowns): factor.value
        for powers, factor in goal.parts.grouped(unknowns).items()
    }
    if len(target) > _MOST_MONOMIALS:
        raise ProofFailed("the polynomial is too long")
    pieces = list(_pieces(goal, list(target)))
    goal.region.search.spend(10 + len(pieces) // 4)
    weights = _weights(target, pieces)
    total = combined({term: weight for (_, term), weight in zip(pieces, weights, strict=True)})
    return goal.from_equal(goal.region.read_off(total, NONNEGATIVE))
