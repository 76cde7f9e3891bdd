"""Facts about sums from 1 to n, such as those over the entries or eigenvalues of a matrix."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import add

from nestsym.kernel.language.logic import And, Eq, ForAll, Ne, between
from nestsym.kernel.language.ranges import SEQUENCE, SUM, Sum
from nestsym.kernel.terms import INT, LAMBDA, Term, TermLike, symbol
from nestsym.provers.proof import At, Lemma, Proof, at, lemma
from nestsym.provers.range_lemmas import sum_bounds_term, sum_constant, sum_shifted, sum_split

f = symbol("f", SEQUENCE)
i, j, k, m, n, s = (symbol(name, INT) for name in "ijkmns")


@cache
def _linearity(count: int) -> Lemma:
    parts = [(symbol(f"c{place}"), symbol(f"g{place}", SEQUENCE)) for place in range(count)]
    constant = symbol("c")

    def term_at(index: Term) -> Term:
        return reduce(add, (c * g(index) for c, g in parts), constant)

    pointwise = ForAll(k, Eq(f(k), term_at(k)), where=between(1, k, n))
    total = reduce(add, (c * SUM(g, 1, n) for c, g in parts), constant * n)
    functions = [f, *(g for _, g in parts)]

    def script(proof: Proof) -> None:
        with proof.induction(n) as cases:
            cases.base.by(*(at("sum_empty", f=g, a=1, b=0) for g in functions))
            step = cases.step
            last = step.have(Eq(f(n + 1), term_at(n + 1)))
            earlier = step.apply(cases.hypothesis)
            step.by(*(at("sum_step", f=g, a=1, b=n + 1) for g in functions), last, earlier)

    return Lemma("linear_sum", ((n >= 0) & pointwise) >> Eq(SUM(f, 1, n), total), script)


def linear_sum(
    body: TermLike,
    down: tuple[Term, TermLike],
    parts: Sequence[tuple[TermLike, TermLike]] = (),
    constant: TermLike = 0,
) -> At:
    """If `body` is `constant` plus each coefficient times its part, its sum from 1 splits so too.

    `down` is the index and its last value; `parts` holds pairs of a coefficient and a part.
    """
    index, last = down
    values: dict[str, TermLike] = {"f": LAMBDA(index, body), "n": last, "c": constant}
    for place, (coefficient, part) in enumerate(parts):
        values |= {f"c{place}": coefficient, f"g{place}": LAMBDA(index, part)}
    return _linearity(len(parts)).at(**values)


@lemma(between(1, s, n) >> Eq(SUM(f, 1, n), SUM(f, 1, s - 1) + f(s) + SUM(f, s + 1, n)))
def _sum_around(proof: Proof) -> None:
    proof.by(sum_split.at(a=1, b=n), at("sum_step", a=1, b=s))


_ELSEWHERE_ZERO = ForAll(k, Eq(f(k), 0), where=And(between(1, k, n), Ne(k, s)))


@lemma(And(between(1, s, n), _ELSEWHERE_ZERO) >> Eq(SUM(f, 1, n), f(s)))
def sum_single(proof: Proof) -> None:
    proof.apply(sum_constant.at(a=1, b=s - 1, c=0))
    proof.apply(sum_constant.at(a=s + 1, b=n, c=0))
    proof.by(_sum_around.at())


@lemma(And(between(1, s, n), ForAll(k, f(k) >= 0, between(1, k, n))) >> (f(s) <= SUM(f, 1, n)))
def sum_bounds_its_terms(proof: Proof) -> None:
    proof.apply(sum_bounds_term.at(a=1, b=n))


_IN_BLOCK = Sum(f((i - 1) * m + j), (j, 1, m))


@lemma(And(m >= 0, n >= 0) >> Eq(SUM(f, 1, n * m), Sum(_IN_BLOCK, (i, 1, n))))
def sum_by_blocks(proof: Proof) -> None:
    blocks = LAMBDA(i, _IN_BLOCK)
    with proof.induction(n) as cases:
        cases.base.by(at("sum_empty", a=1, b=0 * m), at("sum_empty", f=blocks, a=1, b=0))
        step, start = cases.step, (n + 1 - 1) * m
        step.have(And(start >= 0, Eq(start, n * m), Eq((n + 1) * m, start + m)))
        step.by(
            sum_split.at(a=1, s=start, b=(n + 1) * m),
            sum_shifted.at(s=start, a=1, b=m),
            at("sum_step", f=blocks, a=1, b=n + 1),
        )


@lemma(Eq(SUM(f, 1, 2), f(1) + f(2)))
def sum_of_two(proof: Proof) -> None:
    proof.by(at("sum_step", a=1, b=2), at("sum_step", a=1, b=1), at("sum_empty", a=1, b=0))
