"""Scalar products of node features, as n times their moments."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from nestsym.claims.api import (
    And,
    Eq,
    Exists,
    If,
    Lambda,
    Ne,
    Proof,
    Reason,
    Step,
    Sum,
    Term,
    TermLike,
    as_term,
    at,
    between,
    define,
    integers,
    lemma,
    real,
    sequence,
    sqrt,
)
from nestsym.claims.matrix_api import Identity, body, dot_product, linear_sum, sum_bounds_its_terms

from .notation import each, i, j, n, vector
from .steps import from_only, meaning

x, y = sequence("x"), sequence("y")
place, one, other = integers("l i_0 j_0")

F = vector("F", 1)
QUARTER = Fraction(1, 4)
delta = define("delta", If(Eq(i, j), 1, 0), [i, j])

# Pairs of a coefficient and a mean.
Means = Sequence[tuple[TermLike, Term]]


def entry_of(column: Term, node: Term = i) -> Term:
    """What a `vector` was defined with."""
    return body(column).args[0](node, 1)


def _averaged(average: Term) -> Term:
    summed, _ = body(average).args
    return summed.args[0](i)


def total(entry: TermLike) -> Term:
    return Sum(entry, (i, 1, n))


def dot_is(left: Term, right: Term, moment: TermLike) -> Term:
    return Eq(left.T @ right, (n * moment) * Identity(1))


def _combined(means: Means, constant: TermLike) -> Term:
    parts = [average if factor == 1 else factor * average for factor, average in means]
    return reduce(add, parts if constant == 0 and parts else [*parts, as_term(constant)])


def average(
    proof: Proof, entry: TermLike, means: Means, *reasons: Reason, constant: TermLike = 0
) -> Step:
    """The sum of `entry` in terms of `means`, if node by node it is that combination of theirs."""
    parts = [(factor, _averaged(average)) for factor, average in means]
    split = proof.apply(linear_sum(entry, (i, n), parts, constant), *reasons)
    meanings = (meaning(average) for _, average in means)
    return proof.have(Eq(total(entry), n * _combined(means, constant)), split, *meanings)


def dot(
    proof: Proof, left: Term, right: Term, means: Means, *reasons: Reason, constant: TermLike = 0
) -> Step:
    """The same for the product of two vectors' entries, which is also their scalar product."""
    f, g = entry_of(left), entry_of(right)
    summed = average(proof, f * g, means, *reasons, constant=constant)
    product = dot_product.at(f=Lambda(i, f), g=Lambda(i, g))
    known = [n >= 0, summed.formula]
    both = And(summed.formula, dot_is(left, right, _combined(means, constant)))
    proof.use(summed)
    return from_only(proof, both, known, meaning(left), meaning(right), product)


def at_some_pair(formula: Term) -> Term:
    """There are nodes i and j at which the formula holds."""
    return Exists(i, Exists(j, formula, where=between(1, j, n)), where=between(1, i, n))


def not_proportional(first: Term, second: Term) -> Term:
    return at_some_pair(Ne(first(i) * second(j), first(j) * second(i)))


def name_the_pair(proof: Proof, existential: Term) -> None:
    """Call the nodes that `at_some_pair` speaks of `one` and `other`."""
    first = proof.obtain(one, proof.have(existential))
    proof.obtain(other, proof.have(first.formula.args[-1]))


_XX, _XY, _YY = total(x(i) * x(i)), total(x(i) * y(i)), total(y(i) * y(i))


@lemma(
    And(between(1, one, n), between(1, other, n), Ne(x(one) * y(other), x(other) * y(one)))
    >> And(n >= 2, _XX > 0, _YY > 0, _XY**2 < _XX * _YY)
)
def strictly_cauchy_schwarz(proof: Proof) -> None:
    for feature in (x, y):
        squares = Lambda(i, feature(i) * feature(i))
        nonnegative = proof.have(each(i, n, squares(i) >= 0))
        bounds = (
            proof.apply(sum_bounds_its_terms.at(f=squares, s=k), nonnegative) for k in (one, other)
        )
        proof.use(proof.have(total(squares(i)) > 0, *bounds))
    equality = (at("cauchy_schwarz_equality", f=x, g=y, j=node) for node in (one, other))
    proof.by(at("cauchy_schwarz", f=x, g=y), *equality)


z = real("z")


@lemma((z > 0) >> And(sqrt(z) > 0, Eq(sqrt(z) ** 2, z)))
def positive_root(proof: Proof) -> None:
    proof.by(at("square_root", x=z))


@lemma((z > 0) >> Eq((z**QUARTER) ** 2, sqrt(z)))
def fourth_root(proof: Proof) -> None:
    halves = (at("power_sum", x=z, y=part, z=part) for part in (QUARTER, 2 * QUARTER))
    whole = at("power_step", x=z, n=0), at("power_zero", x=z, y=0)
    proof.by(*halves, *whole, positive_root.at())
