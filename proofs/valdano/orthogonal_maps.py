"""When an orthogonal matrix S takes two vectors, or a matrix, to others."""

from nestsym.claims.api import (
    And,
    Eq,
    Iff,
    Lambda,
    Proof,
    Term,
    at,
    lemma,
    matrices,
    reals,
    substitute,
)
from nestsym.claims.dynamics_api import EXISTS
from nestsym.claims.matrix_api import Identity, has_shape, is_orthogonal, trace

from .moments import dot_is
from .notation import n
from .vector_pairs import M, Q, X, Y, pair_columns, pair_gram, side_by_side, xx, xy, yy

S, Z, W = matrices("S Z W")
zz, zw, ww, alpha, beta = reals("zz zw ww alpha beta")
_MAPS = And(Eq(X, alpha * (S @ Z)), Eq(Y, beta * (S @ W)))
SCALED = {"xx": alpha**2 * zz, "xy": alpha * beta * zw, "yy": beta**2 * ww}
_AGREE = And(Eq(xx, SCALED["xx"]), Eq(xy, SCALED["xy"]), Eq(yy, SCALED["yy"]))


def for_some_orthogonal(formula: Term) -> Term:
    # `&` keeps a system of equations together in print.
    return EXISTS(Lambda(S, is_orthogonal(S, n) & formula))


@lemma(
    And(
        n >= 1,
        *(has_shape(column, n, 1) for column in (X, Y, Z, W)),
        And(dot_is(X, X, xx), dot_is(X, Y, xy), dot_is(Y, Y, yy)),
        And(dot_is(Z, Z, zz), dot_is(Z, W, zw), dot_is(W, W, ww)),
    )
    >> Iff(for_some_orthogonal(_MAPS), _AGREE)
)
def orthogonal_maps_keep_products(proof: Proof) -> None:
    exists = proof.goal.args[0]
    with proof.show(exists >> _AGREE) as needed:
        needed.obtain(Q, needed.hypotheses[0])
        for left, right, moment in ((X, X, xx), (X, Y, xy), (Y, Y, yy)):
            scaled = SCALED[moment.name]
            first, second = (
                substitute(side, {X: alpha * (Q @ Z), Y: beta * (Q @ W)}) for side in (left, right)
            )
            product = needed.have(dot_is(first, second, scaled))
            entries = [
                at("entry_scale", c=n * value, M=Identity(1), i=1, j=1)
                for value in (moment, scaled)
            ]
            needed.have(Eq(moment, scaled), product, *entries, at("entry_identity", n=1, i=1, j=1))
    with proof.show(_AGREE >> exists) as enough:
        source, target = side_by_side(alpha * Z, beta * W), side_by_side(X, Y)
        grams = enough.apply(pair_gram.at()), enough.apply(pair_gram.at(X=alpha * Z, Y=beta * W))
        enough.obtain(Q, enough.apply(at("equal_gram_matrices", M=source, N=target), *grams))
        turned = enough.have(Eq(side_by_side(alpha * (Q @ Z), beta * (Q @ W)), Q @ source))
        images = enough.apply(pair_columns.at(X=alpha * (Q @ Z), Y=beta * (Q @ W)))
        enough.exhibit(exists, Q, turned, images, enough.apply(pair_columns.at()))


@lemma(
    And(has_shape(M, n, n), for_some_orthogonal(Eq(X, S @ M @ S.T)))
    >> Eq(trace(X @ X), trace(M @ M))
)
def similar_matrices(proof: Proof) -> None:
    proof.obtain(Q, proof.hypotheses[-1])
    turned = Q @ M @ M
    proof.have(And(Eq(X @ X, turned @ Q.T), Eq(Q.T @ turned, M @ M)))
    proof.by(at("trace_cyclic", M=turned, N=Q.T))
