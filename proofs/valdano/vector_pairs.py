"""Two vectors X and Y over the nodes: their outer products, entries and scalar products."""

from collections.abc import Sequence

from nestsym.claims.api import (
    And,
    Eq,
    Lambda,
    Ne,
    Proof,
    Reason,
    Step,
    Term,
    TermLike,
    at,
    between,
    define,
    lemma,
    matrices,
    matrix,
    real,
    reals,
    sequence,
)
from nestsym.claims.matrix_api import (
    Column,
    Identity,
    Matrix,
    Table,
    Zero,
    body,
    det,
    entry_outer,
    has_shape,
    rank,
)
from nestsym.lowrank.formulas import gram, lorentzian_metadegrees, network

from .moments import dot_is, entry_of, x, y
from .notation import each, i, j, n
from .steps import Named, meaning

M, Q, X, Y = matrices("M Q X Y")
xx, xy, yy, p, q, w = reals("xx xy yy p q w")

FIRST, SECOND = Matrix([[1, 0]]), Matrix([[0, 1]])


def side_by_side(left: Term, right: Term) -> Term:
    """The matrix with these two columns."""
    return left @ FIRST + right @ SECOND


def diagonal(first: TermLike, second: TermLike) -> Term:
    return Matrix([[first, 0], [0, second]])


def mixed(
    left: Term, right: Term, of_left: TermLike, of_both: TermLike, of_right: TermLike
) -> Term:
    both = left @ right.T + right @ left.T
    return of_left * (left @ left.T) + of_both * both + of_right * (right @ right.T)


COLUMNS = And(has_shape(X, n, 1), has_shape(Y, n, 1))
MOMENTS = And(dot_is(X, X, xx), dot_is(X, Y, xy), dot_is(Y, Y, yy))
PAIR = side_by_side(X, Y)
GRAM = Matrix([[n * xx, n * xy], [n * xy, n * yy]])


_LISTED = And(n >= 0, Eq(X, Column(x(i), (i, n))), Eq(Y, Column(y(i), (i, n))))
_MIXED_ENTRY = p * x(i) * x(j) + q * (x(i) * y(j) + y(i) * x(j)) + w * y(i) * y(j)


@lemma(
    And(_LISTED, between(1, i, n), between(1, j, n)) >> Eq(mixed(X, Y, p, q, w)[i, j], _MIXED_ENTRY)
)
def mixed_entry(proof: Proof) -> None:
    whole = mixed(X, Y, p, q, w)
    sums, scaled = (whole, whole.args[0], X @ Y.T + Y @ X.T), (whole.args[1], *whole.args[0].args)
    listed = (Eq(V[node, 1], f(node)) for V, f in ((X, x), (Y, y)) for node in (i, j))
    entries = (
        at("entry_table", f=Lambda(i, j, f(i)), m=1, i=node, j=1) for f in (x, y) for node in (i, j)
    )
    proof.by(
        *(proof.apply(at("entry_add", M=term.args[0], N=term.args[1])) for term in sums),
        *(proof.apply(at("entry_scale", c=term.args[0], M=term.args[1])) for term in scaled),
        *(proof.apply(entry_outer.at(M=left, N=right)) for left in (X, Y) for right in (X, Y)),
        proof.have(And(*listed), *entries),
    )


_link = sequence("link", indices=2)
_LINKS = Table(_link(i, j), (i, n), (j, n))


@lemma(
    And(_LISTED, Eq(M, _LINKS), each(i, n, each(j, n, Eq(_link(i, j), _MIXED_ENTRY))))
    >> Eq(M, mixed(X, Y, p, q, w))
)
def links_as_mixture(proof: Proof) -> None:
    proof.apply(at("matrices_equal", M=_LINKS, N=mixed(X, Y, p, q, w)), mixed_entry, "entry_table")


def model(name: str, link: Term, latex: str = "A") -> Term:
    """The matrix with that entry for the nodes i and j."""
    return define(name, Table(link, (i, n), (j, n)), latex=latex)()


def listed(left: Term, right: Term) -> Named:
    """Values for X, Y and their entries in the two lemmas above."""
    return {"X": left, "Y": right, "x": Lambda(i, entry_of(left)), "y": Lambda(i, entry_of(right))}


def as_mixture(
    proof: Proof,
    links: Term,
    left: Term,
    right: Term,
    *weights: TermLike,
    by: Sequence[Reason] = (),
) -> Step:
    """A `model` as the `mixed` outer products of two vectors, by comparing the entries."""
    values = listed(left, right) | dict(zip("pqw", weights, strict=True))
    rule = links_as_mixture.at(M=links, link=body(links).args[0], **values)
    proof.use(*(meaning(matrix) for matrix in (links, left, right)))
    return proof.apply(rule, *by)


@lemma(COLUMNS >> Eq(network(PAIR, Matrix([[p, q], [q, w]])), mixed(X, Y, p, q, w)))
def pair_network(proof: Proof) -> None:
    metric = Matrix([[p, q], [q, w]])
    picks = ((FIRST, FIRST, p), (FIRST, SECOND, q), (SECOND, FIRST, q), (SECOND, SECOND, w))
    proof.by(*(proof.have(Eq(a @ metric @ b.T, entry * Identity(1))) for a, b, entry in picks))


_PICKS = Matrix([[1], [0]]), Matrix([[0], [1]])


@lemma(COLUMNS >> And(Eq(PAIR @ _PICKS[0], X), Eq(PAIR @ _PICKS[1], Y)))
def pair_columns(proof: Proof) -> None:
    first, second = _PICKS
    units = Eq(FIRST @ first, Identity(1)), Eq(SECOND @ second, Identity(1))
    zeros = Eq(FIRST @ second, Zero(1, 1)), Eq(SECOND @ first, Zero(1, 1))
    proof.have(And(*units, *zeros))


@lemma(And(COLUMNS, MOMENTS) >> Eq(gram(PAIR), GRAM))
def pair_gram(proof: Proof) -> None:
    spread = mixed(FIRST.T, SECOND.T, n * xx, n * xy, n * yy)
    proof.by(proof.have(Eq(gram(PAIR), spread)), proof.have(Eq(spread, GRAM)))


@lemma(And(COLUMNS, MOMENTS, n >= 1, xy**2 < xx * yy) >> Eq(rank(PAIR), 2))
def pair_independent(proof: Proof) -> None:
    volume = proof.have(Eq(det(GRAM), n**2 * (xx * yy - xy**2)), proof.apply(at("det_2", M=GRAM)))
    proof.have(Ne(det(GRAM), 0), volume)
    proof.by(proof.apply(pair_gram), at("rank_gram", M=PAIR), at("full_rank", M=GRAM))


P, ratio, scale = matrix("P"), real("ratio"), real("scale")
_UP, _DOWN = lorentzian_metadegrees(X, Y, ratio)


@lemma(
    And(
        And(COLUMNS, MOMENTS, Eq(P, scale * _UP), Eq(Q, scale * _DOWN)),
        And(ratio > 0, Eq(yy, ratio**2 * xx), Eq(scale**2, w * ratio / 2)),
    )
    >> And(
        Eq(P @ P.T - Q @ Q.T, w * (X @ Y.T + Y @ X.T)),
        dot_is(P, P, w * (ratio * xx + xy)),
        Eq(P.T @ Q, Zero(1, 1)),
        dot_is(Q, Q, w * (ratio * xx - xy)),
    )
)
def lorentzian_pair(proof: Proof) -> None:
    for part in proof.goal.args:
        proof.have(part)
