"""A sum of a linear combination as the combination of the sums."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import add

from nestsym.kernel.language.logic import Eq, ForAll, between
from nestsym.kernel.language.ranges import SEQUENCE, SUM
from nestsym.kernel.terms import INT, LAMBDA, Term, TermLike, symbol
from nestsym.provers.proof import At, Lemma, Proof, at

f = symbol("f", SEQUENCE)
k, n = symbol("k", INT), symbol("n", INT)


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
