"""Section 5, model entanglement: tests of whether a model is a product of two others."""

from random import Random

from nestsym.claims.api import (
    And,
    Claim,
    Eq,
    Exists,
    Iff,
    Lambda,
    Lemma,
    Ne,
    Proof,
    Sum,
    Term,
    Values,
    at,
    define,
    defined,
    integers,
    lemma,
    matrices,
    substitute,
    sum_congruent,
    sum_scaled,
)
from nestsym.claims.matrix_api import (
    Column,
    Identity,
    Matrix,
    Table,
    block,
    body,
    condition_of,
    entries_of,
    entry_by_blocks,
    entry_column_times_row,
    entry_outer,
    entrywise,
    exhibit_both,
    has_shape,
    is_symmetric,
    joins_from_blocks,
    kron,
    obtain_both,
    pair,
    place,
    rank,
    splits_into_blocks,
    sum_by_blocks,
    trace,
)

from .experiments import PRODUCTS_BY_MPMATH, random_symmetric
from .notation import M, each, i, j
from .products import A1, A2, PRODUCT, n1, n2
from .steps import meaning

a, b, k = integers("a b k")

# What the two partial traces sum over k.
_ACROSS_BLOCKS = M[pair(i, k, n2), pair(j, k, n2)]
_WITHIN_BLOCKS = M[pair(k, i, n2), pair(k, j, n2)]
tr2 = define(
    "tr_2", Table(Sum(_ACROSS_BLOCKS, (k, 1, n2)), (i, n1), (j, n1)), latex=r"\operatorname{tr}_2 A"
)()
tr1 = define(
    "tr_1", Table(Sum(_WITHIN_BLOCKS, (k, 1, n1)), (i, n2), (j, n2)), latex=r"\operatorname{tr}_1 A"
)()
SHAPE = And(n1 >= 1, n2 >= 1, has_shape(M, n1 * n2, n1 * n2))
_FIRST, _SECOND = has_shape(A1, n1, n1), has_shape(A2, n2, n2)
_SEPARABLE = Exists(
    A1, Exists(A2, Eq(M, PRODUCT), And(_SECOND, is_symmetric(A2))), And(_FIRST, is_symmetric(A1))
)
_FROM_TRACES = Eq(M, kron(tr2, tr1) / trace(M))


def product_or_entangled(random: Random) -> Values:
    sizes = {n1: random.randint(2, 3), n2: 2}
    first, second = (Matrix(random_symmetric(random, size)) for size in sizes.values())
    # Half of them are shifted, which almost always entangles them.
    shift = random.randint(0, 1) * Identity(sizes[n1] * 2) / 7
    return {**sizes, A1: first, A2: second, M: kron(first, second) + shift, **PRODUCTS_BY_MPMATH}


_SWAP = Matrix([[0, 1], [1, 0]])

eq17 = Claim(
    "valdano.17",
    Iff(_SEPARABLE, _FROM_TRACES),
    given=[SHAPE, is_symmetric(M)],
    requires=[Ne(trace(M), 0)],
    counterexample={n1: 2, n2: 2, M: kron(_SWAP, _SWAP)},
    says="A model is separable exactly when it is the product of its partial traces, normalised.",
    cross_check=product_or_entangled,
)


def _traced(name: str, partial: Term, summand: Term, kept: Term, traced: Term, size: Term) -> Lemma:
    """A partial trace of a product is the factor that it keeps, times the trace of the other."""

    def script(proof: Proof) -> None:
        with entrywise(proof, partial, trace(traced) * kept) as entry:
            scaled = sum_scaled.at(
                f=Lambda(k, summand), g=Lambda(k, traced[k, k]), c=kept[i, j], a=1, b=size
            )
            with entry.show(condition_of(scaled)) as term:
                (same,) = term.fixed
                indices = (i, j, same, same) if kept is A1 else (same, same, i, j)
                term.by(
                    at("entry_kronecker", M=A1, N=A2, **dict(zip("ijkm", indices, strict=True)))
                )
            entry.apply(scaled, term)
            entry.by(
                meaning(partial),
                at("trace_sum", M=traced),
                *entries_of(body(partial), i, j),
                *entries_of(trace(traced) * kept, i, j),
            )

    return Lemma(
        name, And(_FIRST, _SECOND, Eq(M, PRODUCT)) >> Eq(partial, trace(traced) * kept), script
    )


second_traced = _traced("second_traced", tr2, _ACROSS_BLOCKS, A1, A2, n2)
first_traced = _traced("first_traced", tr1, _WITHIN_BLOCKS, A2, A1, n1)


@lemma(And(_FIRST, _SECOND, Eq(M, PRODUCT)) >> Eq(trace(M), trace(A2) * trace(A1)))
def trace_of_product(proof: Proof) -> None:
    in_block = Sum(M[pair(i, k, n2), pair(i, k, n2)], (k, 1, n2))
    scaled = sum_scaled.at(f=Lambda(i, in_block), g=Lambda(i, A1[i, i]), c=trace(A2), a=1, b=n1)
    with proof.show(each(i, n1, Eq(in_block, trace(A2) * A1[i, i]))) as one:
        one.by(
            second_traced.at(),
            meaning(tr2),
            *entries_of(body(tr2), i, i),
            *entries_of(trace(A2) * A1, i, i),
        )
    proof.apply(scaled, one)
    proof.by(
        at("trace_sum", M=M),
        at("trace_sum", M=A1),
        sum_by_blocks.at(f=Lambda(k, M[k, k]), n=n1, m=n2),
    )


@lemma(And(SHAPE, is_symmetric(M)) >> And(is_symmetric(tr2), is_symmetric(tr1)))
def partial_traces_symmetric(proof: Proof) -> None:
    for partial, summand, size in ((tr2, _ACROSS_BLOCKS, n2), (tr1, _WITHIN_BLOCKS, n1)):
        with entrywise(proof, partial.T, partial) as entry:
            swapped = substitute(summand, {i: j, j: i})
            with entry.show(each(k, size, Eq(swapped, summand))) as term:
                _, row, column = summand.args
                inside = ((node, k) if partial is tr2 else (k, node) for node in (i, j))
                term.by(
                    at("entry_transpose", M=M, i=row, j=column),
                    *(joins_from_blocks.at(i=x, j=y, n=n1, m=n2) for x, y in inside),
                )
            entry.apply(
                sum_congruent.at(f=Lambda(k, swapped), g=Lambda(k, summand), a=1, b=size), term
            )
            table = body(partial)
            entry.by(meaning(partial), *entries_of(table.T, i, j), *entries_of(table, i, j))


@lemma(SHAPE >> And(defined(tr2), defined(tr1)))
def partial_traces_defined(proof: Proof) -> None:
    for summand, outer, inner in ((_ACROSS_BLOCKS, n1, n2), (_WITHIN_BLOCKS, n2, n1)):
        with proof.show(each(i, outer, each(j, outer, each(k, inner, defined(summand))))) as entry:
            places = ((node, k) if summand is _ACROSS_BLOCKS else (k, node) for node in (i, j))
            entry.by(*(joins_from_blocks.at(i=x, j=y, n=n1, m=n2) for x, y in places))


@eq17.proved_by
def _(proof: Proof) -> None:
    with proof.show(_SEPARABLE >> _FROM_TRACES) as forth:
        obtain_both(forth, forth.hypotheses[0], A1, A2)
        scale = at("kronecker_scale", a=trace(A2), M=A1, b=trace(A1), N=A2)
        traces = (second_traced.at(), first_traced.at(), trace_of_product.at())
        forth.by(forth.have(Eq(kron(tr2, tr1), trace(M) * M), scale, *traces))
    with proof.show(_FROM_TRACES >> _SEPARABLE) as back:
        first, second = tr2 / trace(M), 1 * tr1
        scale = at("kronecker_scale", a=1 / trace(M), M=tr2, b=1, N=tr1)
        exhibit_both(back, _SEPARABLE, first, second, scale, partial_traces_symmetric.at())
    proof.use(proof.apply(partial_traces_defined.at()))


# Row (i, j) of R holds the block (i, j) of M.
_REALIGNED = M[pair(block(a, n1), block(b, n2), n2), pair(place(a, n1), place(b, n2), n2)]
R = define("R", Table(_REALIGNED, (a, n1 * n1), (b, n2 * n2)))()
_IS_A_PRODUCT = Exists(A1, Exists(A2, Eq(M, PRODUCT), _SECOND), _FIRST)

realignment = Claim(
    "valdano.realignment",
    Iff(_IS_A_PRODUCT, rank(R) <= 1),
    given=[SHAPE],
    says="Whatever its trace, a matrix is a product exactly when its blocks are proportional.",
    cross_check=product_or_entangled,
)


@realignment.proved_by
def _(proof: Proof) -> None:
    with proof.show(_IS_A_PRODUCT >> (rank(R) <= 1)) as forth:
        obtain_both(forth, forth.hypotheses[0], A1, A2)
        first, second = (
            Column(factor[block(a, size), place(a, size)], (a, size * size))
            for factor, size in ((A1, n1), (A2, n2))
        )
        with entrywise(forth, R, first @ second.T) as entry:
            indices = (block(i, n1), place(i, n1), block(j, n2), place(j, n2))
            entry.by(
                meaning(R),
                *entries_of(body(R), i, j),
                *entries_of(first, i, 1),
                *entries_of(second, j, 1),
                entry_outer.at(M=first, N=second),
                at("entry_kronecker", M=A1, N=A2, **dict(zip("ijkm", indices, strict=True))),
                splits_into_blocks.at(k=i, n=n1, m=n1),
                splits_into_blocks.at(k=j, n=n2, m=n2),
            )
        forth.by(at("rank_product", M=first, N=second.T), at("rank_bounds", M=first))
    with proof.show((rank(R) <= 1) >> _IS_A_PRODUCT) as back:
        column, row = matrices("L N")
        obtain_both(back, back.apply(at("rank_factorisation", M=R, n=1)), column, row)
        first = Table(column[pair(a, b, n1), 1], (a, n1), (b, n1))
        second = Table(row[1, pair(a, b, n2)], (a, n2), (b, n2))
        with entrywise(back, M, kron(first, second)) as entry:
            blocks, places = ((part(i, n2), part(j, n2)) for part in (block, place))
            x, y = pair(*blocks, n1), pair(*places, n2)
            entry.use(*(entry.apply(splits_into_blocks.at(k=node, n=n1, m=n2)) for node in (i, j)))
            entry.by(
                entry.apply(joins_from_blocks.at(i=blocks[0], j=blocks[1], n=n1, m=n1)),
                entry.apply(joins_from_blocks.at(i=places[0], j=places[1], n=n2, m=n2)),
                entry_by_blocks.at(M=first, N=second),
                entry_column_times_row.at(M=column, N=row, i=x, j=y),
                meaning(R),
                *entries_of(body(R), x, y),
                *entries_of(first, *blocks),
                *entries_of(second, *places),
            )
        exhibit_both(back, _IS_A_PRODUCT, first, second, back.steps[-1])
    with proof.show(each(a, n1 * n1, each(b, n2 * n2, defined(_REALIGNED)))) as inside:
        inside.by(
            splits_into_blocks.at(k=a, n=n1, m=n1),
            splits_into_blocks.at(k=b, n=n2, m=n2),
            *(
                joins_from_blocks.at(i=part(a, n1), j=part(b, n2), n=n1, m=n2)
                for part in (block, place)
            ),
        )
