"""Consequences of the spectral theorem, for symmetric matrices of any size."""

from nestsym.kernel.language.logic import And, Eq, ForAll, If, Ne, Or, between
from nestsym.kernel.language.matrices import Identity, cols, rows, trace
from nestsym.kernel.language.matrix_series import expm
from nestsym.kernel.language.numbers import exp
from nestsym.kernel.language.ranges import SEQUENCE, SUM, Product, Sum
from nestsym.kernel.language.spectra import (
    DIAGONAL,
    det,
    eigenvalue,
    is_symmetric,
    multiplicity,
    rank,
    signature,
)
from nestsym.kernel.terms import BOOL, INT, LAMBDA, MATRIX, Term, TermLike, symbol
from nestsym.provers.linear_sums import linear_sum, sum_bounds_its_terms
from nestsym.provers.proof import At, Proof, Step, at, lemma
from nestsym.provers.range_lemmas import SUMS, sum_congruent, sum_constant, sum_nonnegative

M, N, Q = (symbol(name, MATRIX) for name in "MNQ")
j, k = symbol("j", INT), symbol("k", INT)
a, b, x, y = map(symbol, "abxy")
f, g, n = symbol("f", SEQUENCE), symbol("g", SEQUENCE), symbol("n", INT)
P, R = symbol("P", BOOL), symbol("R", BOOL)

_SIZE, _VALUE = rows(M), eigenvalue(M, k)
_VALUES = LAMBDA(k, _VALUE)


def indicator(condition: Term) -> Term:
    return If(condition, 1, 0)


def _total(body: TermLike) -> Term:
    return Sum(body, (k, 1, _SIZE))


def _each(formula: Term) -> Term:
    return ForAll(k, formula, where=between(1, k, _SIZE))


def diagonalise(proof: Proof, matrix: Term, rotation: Term) -> Step:
    """Let `rotation` be an orthogonal matrix of eigenvectors."""
    return proof.obtain(rotation, proof.apply(at("spectral_theorem", M=matrix)))


def _read_off(proof: Proof, matrix: Term, value: Term, *reasons: At | Step) -> Step:
    """The counts of a matrix that Q takes to the diagonal one with `value` in place k."""
    form = at("read_from_diagonal_form", M=matrix, f=LAMBDA(k, value), n=_SIZE)
    return proof.apply(form, *reasons)


@lemma(
    is_symmetric(M)
    >> And(
        Eq(rank(M), _total(indicator(Ne(_VALUE, 0)))),
        Eq(signature(M), _total(indicator(_VALUE > 0))),
        Eq(multiplicity(M, x), _total(indicator(Eq(_VALUE, x)))),
        Eq(trace(M), _total(_VALUE)),
        Eq(det(M), Product(_VALUE, (k, 1, _SIZE))),
    )
)
def spectrum_counts(proof: Proof) -> None:
    diagonalise(proof, M, Q)
    _read_off(proof, M, _VALUE)


@lemma(is_symmetric(M) >> between(0, signature(M), rank(M)))
def signature_bounds(proof: Proof) -> None:
    proof.by(at("congruent_to_signs"))


@lemma(And(is_symmetric(M), _each(M[k, k] >= 0), rank(M) >= 1) >> (signature(M) >= 1))
def some_eigenvalue_is_positive(proof: Proof) -> None:
    proof.use(proof.apply(spectrum_counts.at()), signature_bounds.at())
    proof.use(proof.apply(sum_nonnegative.at(f=LAMBDA(k, M[k, k]), a=1, b=_SIZE)))
    with proof.show(Eq(signature(M), 0) >> Eq(rank(M), 0)) as none:
        positive = sum_bounds_its_terms.at(f=LAMBDA(k, indicator(_VALUE > 0)), n=_SIZE, s=j)
        for_each = ForAll(j, eigenvalue(M, j) <= 0, where=between(1, j, _SIZE))
        with none.show(for_each) as one:
            one.apply(positive)
        opposite = none.apply(linear_sum(-_VALUE, (k, _SIZE), [(-1, _VALUE)]))
        with none.show(ForAll(j, Eq(eigenvalue(M, j), 0), where=between(1, j, _SIZE))) as zero:
            zero.apply(sum_bounds_its_terms.at(f=LAMBDA(k, -_VALUE), n=_SIZE, s=j), one)
            zero.by(one, opposite, at("trace_sum"))
        nonzero = LAMBDA(k, indicator(Ne(_VALUE, 0)))
        none.apply(sum_constant.at(f=nonzero, c=0, a=1, b=_SIZE), zero)


_GROWTH = expm(M) - Identity(_SIZE)


@lemma(
    is_symmetric(M)
    >> And(
        is_symmetric(_GROWTH),
        Eq(rank(_GROWTH), rank(M)),
        Eq(signature(_GROWTH), signature(M)),
        Eq(rank(expm(M)), _SIZE),
    )
)
def exponential_keeps_signs(proof: Proof) -> None:
    diagonalise(proof, M, Q)
    grown, less_one = LAMBDA(k, exp(_VALUE)), 1 * exp(_VALUE) + -1
    exponential = proof.apply(at("exponential_of_diagonal_form", f=_VALUES, n=_SIZE))
    proof.have(is_symmetric(_GROWTH), exponential, at("diagonal_symmetric", f=grown, n=_SIZE))
    _read_off(proof, expm(M), exp(_VALUE), exponential)
    shifted = at("diagonal_linear", f=grown, a=1, b=-1, n=_SIZE)
    _read_off(proof, _GROWTH, less_one, shifted, exponential)
    signs = at("exp_increasing", x=0, y=_VALUE), at("exp_increasing", x=_VALUE, y=0)
    for new, old in ((Ne(less_one, 0), Ne(_VALUE, 0)), (less_one > 0, _VALUE > 0)):
        same = sum_congruent.at(
            f=LAMBDA(k, indicator(new)), g=LAMBDA(k, indicator(old)), a=1, b=_SIZE
        )
        with proof.show(_each(Eq(indicator(new), indicator(old)))) as pointwise:
            pointwise.by(*signs, at("exp_zero", x=0))
        proof.apply(same, pointwise)
    nonzero = LAMBDA(k, indicator(Ne(exp(_VALUE), 0)))
    proof.apply(sum_constant.at(f=nonzero, c=1, a=1, b=_SIZE), "exp_positive")
    proof.by(spectrum_counts.at())


def _either(part: Term, whole: TermLike) -> Term:
    return If(P, part, 0) + If(R, whole - part, 0)


@lemma(
    And(n >= 0, ForAll(k, Eq(f(k), _either(g(k), 1)), where=between(1, k, n)))
    >> Eq(SUM(f, 1, n), _either(SUM(g, 1, n), n))
)
def _sum_of_either(proof: Proof) -> None:
    with proof.induction(n) as cases:
        cases.step.use(cases.step.apply(cases.hypothesis))
        cases.by(*SUMS)


def _split(on_range: Term, on_kernel: Term) -> Term:
    return If(on_range, trace(M), 0) + If(on_kernel, _SIZE - trace(M), 0)


@lemma(
    And(is_symmetric(M), Eq(M @ M, M), Eq(N, a * M + b * (Identity(_SIZE) - M)))
    >> And(
        Eq(rank(N), _split(Ne(a, 0), Ne(b, 0))),
        Eq(signature(N), _split(a > 0, b > 0)),
        Eq(multiplicity(N, x), _split(Eq(a, x), Eq(b, x))),
    )
)
def spectrum_from_projector(proof: Proof) -> None:
    """N is a on the range of the projector M, and b on its kernel."""
    diagonalise(proof, M, Q)
    values, squares = DIAGONAL(_VALUES, _SIZE), DIAGONAL(LAMBDA(k, _VALUE * _VALUE), _SIZE)
    once = proof.have(Eq(Q.T @ M @ Q, values))
    square = at("diagonal_product", f=_VALUES, g=_VALUES, n=_SIZE)
    twice = proof.have(Eq(Q.T @ (M @ M) @ Q, values @ values))
    idempotent = proof.have(Eq(squares, values), once, twice, square)
    with proof.show(_each(Or(Eq(_VALUE, 0), Eq(_VALUE, 1)))) as binary:
        entries = (at("entry_diagonal", f=d.args[0], n=_SIZE, i=k, j=k) for d in (values, squares))
        binary.by(binary.have(Eq(_VALUE * _VALUE, _VALUE), idempotent, *entries))
    mixed = (a - b) * _VALUE + b
    with proof.show(
        _each(If(Eq(_VALUE, 1), Eq(mixed, a), And(Eq(_VALUE, 0), Eq(mixed, b))))
    ) as either:
        either.use(either.have(binary.goal, binary))
    _read_off(proof, N, mixed, at("diagonal_linear", f=_VALUES, a=a - b, b=b, n=_SIZE))
    for test in (Ne(y, 0), y > 0, Eq(y, x)):
        passes = LAMBDA(y, test)
        count = _sum_of_either.at(
            f=LAMBDA(k, indicator(passes(mixed))), g=_VALUES, P=passes(a), R=passes(b), n=_SIZE
        )
        proof.apply(count, either)
    proof.by(spectrum_counts.at())


@lemma(
    And(is_symmetric(N), Eq(cols(M), rows(N)), Eq(rank(M), cols(M)))
    >> And(Eq(rank(M @ N @ M.T), rank(N)), Eq(signature(M @ N @ M.T), signature(N)))
)
def congruence_keeps_class(proof: Proof) -> None:
    proof.by(
        at("congruence_keeps_signature"),
        at("rank_product"),
        at("rank_product", M=M @ N, N=M.T),
        at("rank_transpose"),
    )
