"""Appendix C: the stochastic blockmodel with c subsets, as a matrix and as a model."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

import mpmath

from nestsym.claims.api import (
    INT,
    And,
    Claim,
    Defines,
    Eq,
    If,
    Lambda,
    Ne,
    Proof,
    Step,
    Sum,
    Term,
    Values,
    at,
    between,
    define,
    defined,
    integer,
    lemma,
    matrix,
    reals,
    sequence,
    substitute,
)
from nestsym.claims.matrix_api import (
    Column,
    Identity,
    MatrixSum,
    Table,
    Zero,
    body,
    cols,
    condition_of,
    definition,
    entries_of,
    entry_of_one_summand,
    entry_outer,
    entrywise,
    indicator,
    linear_sum,
    rows,
    sum_single,
)
from nestsym.lowrank.formulas import blockmodel_between, network

from .experiments import BY_MPMATH, Rows
from .moments import F as ones
from .notation import each, i, j, mu, n, nu

c = integer("c")
k, h, s = reals("k h s")
subset = sequence("g", of=INT)
ACROSS: Term = blockmodel_between(h, c)


def is_in(node: Term, label: Term) -> Term:
    return indicator(Eq(subset(node), label))


F = define("F", Column(is_in(i, mu), (i, n)), [mu])
_PAIR, _APART = F(mu) @ F(nu).T, If(Ne(mu, nu), F(mu) @ F(nu).T, Zero(n, n))
_WITHIN = MatrixSum(F(mu) @ F(mu).T, (mu, 1, c))


def _over_pairs(summand: Term) -> Term:
    return MatrixSum(MatrixSum(summand, (nu, 1, c)), (mu, 1, c))


A = define("A", c * k / n * _WITHIN + c * h / (n * (c - 1)) * _over_pairs(_APART))()
# Column mu is F_mu.
members = define("members", Table(is_in(i, mu), (i, n), (mu, c)), latex=r"(F_1, \dots, F_c)")()
metric = define("Delta", Table(If(Eq(mu, nu), k, ACROSS), (mu, c), (nu, c)))()

SUBSETS = And(c >= 2, n >= 1, each(i, n, between(1, subset(i), c)))
EQUAL_SUBSETS = And(SUBSETS, each(mu, c, Eq(Sum(is_in(i, mu), (i, 1, n)), n / c)))
_TWO_NODES = And(
    c >= 2, *(And(between(1, node, n), between(1, subset(node), c)) for node in (i, j))
)
_TOGETHER = Eq(subset(i), subset(j))

Defines(
    "valdano.53", [definition(A)], says="A node has k links within its subset, and h to the others."
)


def full_blockmodel(labels: list[int], within: Fraction, outside: Fraction) -> Rows:
    """Each node spreads its links evenly over its own subset, and over all the other nodes."""
    size = labels.count(labels[0])
    return [
        [within / size if a == b else outside / (len(labels) - size) for b in labels]
        for a in labels
    ]


def random_blockmodel(random: Random) -> Values:
    subsets, size = random.choice(((2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (4, 1)))
    labels = random.sample(range(1, subsets + 1), subsets * size, counts=[size] * subsets)
    degrees = {name: Fraction(random.randint(0, 12), 3) for name in (k, h)}
    links = mpmath.matrix(full_blockmodel(labels, degrees[k], degrees[h]))
    values = {c: subsets, n: subsets * size, subset: labels, **degrees}
    return {**values, definition(A): lambda: links, **BY_MPMATH}


@lemma(
    And(between(1, i, n), between(1, j, n))
    >> Eq(_PAIR[i, j], If(Eq(subset(i), mu), is_in(j, nu), 0))
)
def pair_entry(proof: Proof) -> None:
    for label, node in ((mu, i), (nu, j)):
        column = substitute(F.body, {mu: label})
        proof.have(Eq(F(label)[node, 1], is_in(node, label)), F, *entries_of(column, node, 1))
    proof.by(entry_outer.at(M=F(mu), N=F(nu)))


@lemma(And(c >= 2, n >= 1) >> And(defined(A), defined(_over_pairs(_PAIR)), defined(metric)))
def blockmodel_defined(proof: Proof) -> None:
    proof.have(Ne(n * (c - 1), 0))


def _one_pair(proof: Proof, summand: Term) -> Step:
    """In a sum over pairs of subsets, only the subsets of i and j add to the entry (i, j)."""
    inner = MatrixSum(summand, (nu, 1, c))
    picked = Eq(inner[i, j], substitute(summand, {nu: subset(j)})[i, j])
    with proof.show(each(mu, c, picked)) as row:
        single = entry_of_one_summand.at(F=Lambda(nu, summand), s=subset(j), n=c)
        with row.show(condition_of(single)) as others:
            (label,) = others.fixed
            others.by(pair_entry.at(nu=label), at("entry_zero", m=n))
        row.apply(single, others)
    outer = entry_of_one_summand.at(F=Lambda(mu, inner), s=subset(i), n=c)
    with proof.show(condition_of(outer)) as others:
        (label,) = others.fixed
        others.by(row.at(mu=label), pair_entry.at(mu=label, nu=subset(j)), at("entry_zero", m=n))
    proof.apply(outer, others)
    here = pair_entry.at(mu=subset(i), nu=subset(j))
    expected = 1 if summand is _PAIR else indicator(~_TOGETHER)
    return proof.have(
        Eq(_over_pairs(summand)[i, j], expected),
        proof.steps[-1],
        row.at(mu=subset(i)),
        here,
        at("entry_zero", m=n),
    )


@lemma(_TWO_NODES >> Eq(_WITHIN[i, j], indicator(_TOGETHER)))
def within_entry(proof: Proof) -> None:
    proof.apply(entry_of_one_summand.at(F=_WITHIN.args[0], s=subset(i), n=c), pair_entry)
    proof.by(pair_entry.at(mu=subset(i), nu=subset(i)))


@lemma(_TWO_NODES >> Eq(A[i, j], c / n * If(_TOGETHER, k, ACROSS)))
def link(proof: Proof) -> None:
    apart = _one_pair(proof, _APART)
    spelled = c * k / n * indicator(_TOGETHER) + c * h / (n * (c - 1)) * indicator(~_TOGETHER)
    entry = proof.have(
        Eq(A[i, j], spelled), definition(A), *entries_of(body(A), i, j), within_entry.at(), apart
    )
    proof.by(
        entry,
        proof.have(Eq(c * h / (n * (c - 1)), c / n * ACROSS)),
        proof.have(Eq(c * k / n, c / n * k)),
    )


def _regrouped(everywhere: Term) -> Term:
    return c / n * ((k - ACROSS) * _WITHIN + ACROSS * everywhere)


def _by_links(proof: Proof, everywhere: Term, all_ones: Callable[[Proof], Step]) -> None:
    regrouped = _regrouped(everywhere)
    proof.apply(blockmodel_defined.at())
    with entrywise(proof, A, regrouped) as entry:
        entry.use(entry.have(_TWO_NODES))
        spelled = c / n * ((k - ACROSS) * indicator(_TOGETHER) + ACROSS * 1)
        entry.have(
            Eq(regrouped[i, j], spelled),
            *entries_of(regrouped, i, j),
            within_entry.at(),
            all_ones(entry),
        )
        entry.by(
            link.at(),
            entry.have(
                Eq((k - ACROSS) * indicator(_TOGETHER) + ACROSS * 1, If(_TOGETHER, k, ACROSS))
            ),
        )


Claim(
    "valdano.54",
    Eq(A, _regrouped(_over_pairs(_PAIR))),
    given=[SUBSETS],
    says="The blockmodel, with the sum over unequal subsets completed to all pairs.",
    proof=lambda proof: _by_links(proof, _over_pairs(_PAIR), lambda entry: _one_pair(entry, _PAIR)),
    cross_check=random_blockmodel,
)

eq55 = Claim(
    "valdano.55",
    Eq(A, _regrouped(ones @ ones.T)),
    given=[SUBSETS],
    says="The sum over all pairs of subsets is the matrix of ones.",
    cross_check=random_blockmodel,
)


@eq55.proved_by
def _(proof: Proof) -> None:
    def all_ones(entry: Proof) -> Step:
        rows_of = (law for node in (i, j) for law in entries_of(body(ones), node, 1))
        return entry.have(
            Eq((ones @ ones.T)[i, j], 1), definition(ones), entry_outer.at(M=ones, N=ones), *rows_of
        )

    _by_links(proof, ones @ ones.T, all_ones)


M = matrix("M")


@lemma(And(between(1, i, n), between(1, mu, c)) >> Eq(members[i, mu], is_in(i, mu)))
def member_entry(proof: Proof) -> None:
    proof.by(definition(members), *entries_of(body(members), i, mu))


@lemma(And(between(1, mu, c), between(1, nu, c)) >> Eq(metric[mu, nu], If(Eq(mu, nu), k, ACROSS)))
def metric_entry(proof: Proof) -> None:
    proof.by(definition(metric), *entries_of(body(metric), mu, nu))


@lemma(
    And(between(1, i, n), between(1, subset(i), c), Eq(rows(M), c), between(1, j, cols(M)))
    >> Eq((members @ M)[i, j], M[subset(i), j])
)
def picks_a_row(proof: Proof) -> None:
    proof.apply(
        sum_single.at(f=Lambda(mu, members[i, mu] * M[mu, j]), s=subset(i), n=c), member_entry
    )
    proof.by(at("entry_product", M=members, N=M), member_entry.at(mu=subset(i)))


@lemma(SUBSETS >> Eq(A, network(members, c / n * metric)))
def decomposition(proof: Proof) -> None:
    spread = members @ metric.T
    with entrywise(proof, A, c / n * (members @ spread.T)) as entry:
        entry.use(entry.have(_TWO_NODES))
        entry.by(
            link.at(),
            at("entry_scale", c=c / n, M=members @ spread.T),
            picks_a_row.at(M=spread.T),
            at("entry_transpose", M=spread, i=subset(i)),
            picks_a_row.at(M=metric.T, i=j, j=subset(i)),
            at("entry_transpose", M=metric, i=subset(j), j=subset(i)),
            metric_entry.at(mu=subset(i), nu=subset(j)),
        )


@lemma(EQUAL_SUBSETS >> Eq(members.T @ members, n / c * Identity(c)))
def subsets_are_orthogonal(proof: Proof) -> None:
    node = integer("l")
    with entrywise(proof, members.T @ members, n / c * Identity(c)) as entry:
        both = members.T[i, node] * members[node, j]
        split = linear_sum(both, (node, n), [(indicator(Eq(i, j)), is_in(node, i))])
        entry.apply(split, member_entry, "entry_transpose")
        size = entry.have(Eq(Sum(is_in(node, i), (node, 1, n)), n / c))
        entry.by(
            entry.steps[0],
            size,
            at("entry_product", M=members.T, N=members),
            *entries_of(n / c * Identity(c), i, j),
        )
