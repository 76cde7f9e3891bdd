"""What the named models share: each mixes two vectors X and Y, so that B is a 2×2 matrix."""

from dataclasses import dataclass
from operator import gt, lt

from nestsym.claims.api import (
    And,
    Eq,
    ForAll,
    If,
    Iff,
    Lambda,
    Ne,
    Or,
    Proof,
    Reason,
    Step,
    Term,
    TermLike,
    at,
    between,
    exp,
    integer,
    lemma,
    reals,
    substitute,
    sum_constant,
)
from nestsym.claims.matrix_api import (
    Diagonal,
    Identity,
    Matrix,
    det,
    eigenvalue,
    expm,
    independent_columns_keep_rank,
    indicator,
    is_orthogonal,
    is_symmetric,
    multiplicity,
    rank,
    rows,
    sum_bounds_its_terms,
)
from nestsym.lowrank.formulas import gram, network, reduced

from .notation import n, symmetric_in_class
from .steps import Named, from_only
from .vector_pairs import (
    COLUMNS,
    GRAM,
    MOMENTS,
    PAIR,
    M,
    Q,
    X,
    Y,
    as_mixture,
    diagonal,
    mixed,
    pair_gram,
    pair_independent,
    pair_network,
    xx,
    xy,
    yy,
)

same, cross, high, low, z = reals("same cross high low z")
k = integer("k")


def extremes(matrix: Term) -> Term:
    """The largest and the smallest eigenvalue."""
    return Matrix([[eigenvalue(matrix, 1), eigenvalue(matrix, n)]])


@lemma(
    And(is_symmetric(M), Eq(rows(M), n), n >= 1)
    >> And(
        multiplicity(M, eigenvalue(M, 1)) > 0,
        multiplicity(M, eigenvalue(M, n)) > 0,
        (multiplicity(M, z) > 0) >> between(eigenvalue(M, n), z, eigenvalue(M, 1)),
    )
)
def extreme_eigenvalues(proof: Proof) -> None:
    spectrum = Lambda(k, eigenvalue(M, k))
    proof.obtain(Q, proof.apply(at("spectral_theorem", M=M)))

    def counted(value: Term) -> Term:
        proof.apply(at("read_from_diagonal_form", f=spectrum, n=rows(M), x=value))
        return Lambda(k, indicator(Eq(eigenvalue(M, k), value)))

    for end in (1, n):
        proof.apply(sum_bounds_its_terms.at(f=counted(eigenvalue(M, end)), n=rows(M), s=end))
    none = sum_constant.at(f=counted(z), c=0, a=1, b=rows(M))
    with proof.show(
        ~between(eigenvalue(M, n), z, eigenvalue(M, 1)) >> Eq(multiplicity(M, z), 0)
    ) as outside:
        outside.by(outside.apply(none, "eigenvalues_descend"), proof.steps[-1])


MIXES = And(n >= 1, COLUMNS, MOMENTS, Eq(M, mixed(X, Y, same / n, cross / n, same / n)))
_METRIC = Matrix([[same / n, cross / n], [cross / n, same / n]])
# Those of B.
_TRACE, _DETERMINANT = same * (xx + yy) + 2 * cross * xy, (xx * yy - xy**2) * (same**2 - cross**2)


@lemma(
    And(MIXES, Ne(z, 0))
    >> And(is_symmetric(M), Iff(multiplicity(M, z) > 0, Eq(z**2 - _TRACE * z + _DETERMINANT, 0)))
)
def nonzero_eigenvalues(proof: Proof) -> None:
    proof.have(is_symmetric(M))
    proof.apply(pair_network.at(p=same / n, q=cross / n, w=same / n))
    swapped = PAIR.T @ (PAIR @ _METRIC)
    regrouped = proof.have(Eq(swapped, reduced(gram(PAIR), _METRIC)))
    proof.have(Eq(swapped, reduced(GRAM, _METRIC)), regrouped, proof.apply(pair_gram))
    shifted = z * Identity(2) - reduced(GRAM, _METRIC)
    roots = Eq(det(shifted), z**2 - _TRACE * z + _DETERMINANT)
    expanded = shifted[1, 1] * shifted[2, 2] - shifted[1, 2] * shifted[2, 1]
    proof.have(roots, at("det_2", M=shifted), proof.have(Eq(expanded, roots.args[1])))
    proof.by(
        at("swapped_multiplicity", M=PAIR @ _METRIC, N=PAIR.T, x=z),
        at("eigenvalue_is_root", M=reduced(GRAM, _METRIC), x=z),
    )


@lemma(
    And(MIXES, Eq(high + low, _TRACE), Eq(high * low, _DETERMINANT), low <= high, high > 0)
    >> And(is_symmetric(M), Eq(eigenvalue(M, 1), high), (low < 0) >> Eq(eigenvalue(M, n), low))
)
def two_eigenvalues(proof: Proof) -> None:
    with proof.show(
        ForAll(z, Iff(multiplicity(M, z) > 0, Eq(z, high) | Eq(z, low)), where=Ne(z, 0))
    ) as roots:
        factored = roots.have(Eq(z**2 - _TRACE * z + _DETERMINANT, (z - high) * (z - low)))
        roots.have(Iff(Eq((z - high) * (z - low), 0), Eq(z, high) | Eq(z, low)))
        roots.by(roots.apply(nonzero_eigenvalues), factored)
    proof.use(proof.have(is_symmetric(M), nonzero_eigenvalues.at(z=1)))
    values = high, low, eigenvalue(M, 1), eigenvalue(M, n)
    proof.by(
        *(roots.at(z=value) for value in values),
        *(extreme_eigenvalues.at(z=value) for value in values[:2]),
    )


_TWO = Lambda(k, If(Eq(k, 1), high, low))


def _how_many(first: Term, second: Term) -> Term:
    return indicator(first) + indicator(second)


@lemma(
    And(
        symmetric_in_class(
            diagonal(high, low), _how_many(Ne(high, 0), Ne(low, 0)), _how_many(high > 0, low > 0)
        ),
        Eq(expm(diagonal(high, low)), diagonal(exp(high), exp(low))),
    )
)
def two_by_two_diagonal(proof: Proof) -> None:
    one = Identity(2)
    proof.use(proof.have(is_orthogonal(one, 2)))
    for entry, ends in ((_TWO(k), (high, low)), (exp(_TWO(k)), (exp(high), exp(low)))):
        listed = Diagonal(entry, (k, 2))
        written = proof.have(
            Eq(diagonal(*ends), listed), at("written_out_2", M=listed), "entry_diagonal"
        )
        proof.use(proof.have(Eq(diagonal(*ends), one @ listed @ one.T), written))
    form: Named = {"M": diagonal(high, low), "Q": one, "f": _TWO, "n": 2}
    proof.apply(at("exponential_of_diagonal_form", **form))
    counts = [Lambda(k, indicator(test)) for test in (Ne(_TWO(k), 0), _TWO(k) > 0)]
    sums = [at("sum_step", f=f, a=1, b=last) for f in counts for last in (1, 2)]
    empty = [at("sum_empty", f=f, a=1, b=0) for f in counts]
    proof.by(proof.apply(at("read_from_diagonal_form", **form)), *sums, *empty)


_SUM, _GAP = same + cross, same - cross


@lemma(
    And(MIXES, xy**2 < xx * yy)
    >> symmetric_in_class(M, _how_many(Ne(_SUM, 0), Ne(_GAP, 0)), _how_many(_SUM > 0, _GAP > 0))
)
def class_of_mixture(proof: Proof) -> None:
    turn = Matrix([[1, 1], [1, -1]])
    weights = _SUM / (2 * n), _GAP / (2 * n)
    turned, metric = PAIR @ turn, diagonal(*weights)
    proof.have(is_symmetric(M))
    proof.apply(pair_network.at(p=same / n, q=cross / n, w=same / n))
    regrouped = proof.have(Eq(network(turned, metric), network(PAIR, network(turn, metric))))
    proof.have(Eq(network(turn, metric), _METRIC))
    proof.have(Eq(rank(turn), 2))
    proof.apply(pair_independent)
    proof.apply(two_by_two_diagonal.at(high=weights[0], low=weights[1]))
    for weight, number in zip(weights, (_SUM, _GAP), strict=True):
        alike = Or(*(And(sign(weight, 0), sign(number, 0)) for sign in (lt, Eq, gt)))
        from_only(proof, alike, [n >= 1])
    proof.by(
        regrouped,
        independent_columns_keep_rank.at(M=PAIR, N=turn),
        independent_columns_keep_rank.at(M=turned, N=metric),
        at("rank_product", M=turned @ metric, N=turned.T),
        at("rank_transpose", M=turned),
        at("rank_bounds", M=metric),
        at("congruence_keeps_signature", M=turned, N=metric),
    )


@dataclass(frozen=True)
class Mixture:
    """M = (same (XXᵀ + YYᵀ) + cross (XYᵀ + YXᵀ))/n, with the second moments of X and Y."""

    M: Term
    X: Term
    Y: Term
    xx: Term
    xy: Term
    yy: TermLike
    same: TermLike
    cross: TermLike

    @property
    def values(self) -> Named:
        return dict(vars(self))

    @property
    def holds(self) -> Term:
        return substitute(MIXES, {s: self.values[s.name] for s in MIXES.free if s is not n})

    def compare_entries(self, proof: Proof, *reasons: Reason) -> Step:
        same, cross = self.same / n, self.cross / n
        return as_mixture(proof, self.M, self.X, self.Y, same, cross, same, by=reasons)
