"""Steps that differentiate a varying matrix, or show it continuous, by the form of its term."""

from collections.abc import Iterator, Sequence

from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import And, Eq, ForAll, between, defined
from nestsym.kernel.language.matrices import MATMUL, MATRIX_ADD, SCALE, cols, has_shape, rows
from nestsym.kernel.language.matrix_calculus import (
    MATRIX_FUNCTION,
    HasMatrixDerivative,
    MatrixContinuous,
)
from nestsym.kernel.language.matrix_series import POWER_SERIES
from nestsym.kernel.rules import unfold
from nestsym.kernel.terms import LAMBDA, MATRIX, Term, TermLike, symbol
from nestsym.provers.analysis.derivatives import differentiate
from nestsym.provers.proof import Proof, Reason, Step, at, lemma
from nestsym.provers.steps import for_all

_BINARY = {MATRIX_ADD: "add", MATMUL: "product"}


def _slope(body: Term, t: Term, known: Sequence[Step], rules: list[Reason]) -> Term:
    """The derivative of `body`. What shows it to be so is added to `rules`."""
    if t not in body.free:
        rules.append(at("matrix_derivative_constant", S=body, t=t))
        return 0 * body
    for step in known:
        function, _, slope = step.formula.args
        if function(t) is body:
            return slope
    left, right = body.args
    E = _slope(right, t, known, rules)
    if body.op is SCALE:
        factor = differentiate(left, t)
        functions = {"f": LAMBDA(t, left), "F": LAMBDA(t, right)}
        rules += [
            factor.theorem,
            at("matrix_derivative_scaled", **functions, c=factor.slope, D=E, t=t),
        ]
        return factor.slope * right + left * E
    D = _slope(left, t, known, rules)
    functions = {"F": LAMBDA(t, left), "G": LAMBDA(t, right)}
    rules.append(at(f"matrix_derivative_{_BINARY[body.op]}", **functions, D=D, E=E, t=t))
    return D + E if body.op is MATRIX_ADD else D @ right + left @ E


def matrix_slope(
    proof: Proof, body: Term, t: Term, slope: Term, *reasons: Reason, known: Sequence[Step] = ()
) -> Step:
    """That `body`, made of sums and products, has that derivative; `reasons` tidy the result.

    `known` holds the `HasMatrixDerivative` steps for any other parts that vary.
    """
    rules: list[Reason] = []
    tidied = proof.have(Eq(_slope(body, t, known, rules), slope), *reasons)
    return proof.have(HasMatrixDerivative(body, t, slope), tidied, *known, *rules)


def _continuity(body: Term, s: Term, ends: dict[str, TermLike]) -> Iterator[Reason]:
    if s not in body.free:
        yield at("matrix_continuous_constant", S=body, **ends)
        return
    inside = between(ends["a"], s, ends["b"])
    if isinstance(body.op, Definition):
        meaning = body.op.expand(*body.args)
        yield for_all(s, unfold(body), where=inside)
        yield at("matrix_continuous_congruent", F=LAMBDA(s, meaning), G=LAMBDA(s, body), **ends)
        yield from _continuity(meaning, s, ends)
        return
    if body.op not in (SCALE, POWER_SERIES, *_BINARY):
        return
    left, right = body.args
    yield from _continuity(right, s, ends)
    if body.op is POWER_SERIES:
        yield at("matrix_continuous_series", f=left, F=LAMBDA(s, right), **ends)
    elif body.op is SCALE:
        factor = differentiate(left, s)
        yield for_all(s, factor.theorem, where=inside)
        functions = {"f": LAMBDA(s, left), "g": LAMBDA(s, factor.slope), "F": LAMBDA(s, right)}
        yield at("matrix_continuous_scaled", **functions, **ends)
    else:
        yield from _continuity(left, s, ends)
        functions = {"F": LAMBDA(s, left), "G": LAMBDA(s, right)}
        yield at(f"matrix_continuous_{_BINARY[body.op]}", **functions, **ends)


def matrix_continuity(
    proof: Proof, body: Term, limits: tuple[Term, TermLike, TermLike], *reasons: Reason
) -> Step:
    """That sums, products and entire series are continuous, if `reasons` say so of their parts."""
    s, low, high = limits
    rules = _continuity(body, s, {"a": low, "b": high})
    return proof.have(MatrixContinuous(body, limits), *rules, *reasons)


def defined_nearby(proof: Proof, body: Term, t: Term, *reasons: Reason) -> Step:
    """That `body` is defined near t, as its derivative asks, because it is so at every time."""
    return proof.apply(at("near_everywhere", P=LAMBDA(t, defined(body)), x=t), *reasons)


F, G = symbol("F", MATRIX_FUNCTION), symbol("G", MATRIX_FUNCTION)
L, R, D = (symbol(name, MATRIX) for name in "LRD")
_s, _t = symbol("s"), symbol("t")


@lemma(
    And(
        HasMatrixDerivative(F(_t), _t, D),
        has_shape(F(_t), cols(L), rows(R)),
        ForAll(_s, Eq(G(_s), L @ F(_s) @ R)),
    )
    >> HasMatrixDerivative(G(_t), _t, L @ D @ R)
)
def slope_between_constants(proof: Proof) -> None:
    proof.use(at("matrix_derivative_value", F=F))
    sandwich = L @ F(_t) @ R
    matrix_slope(proof, sandwich, _t, L @ D @ R, known=proof.hypotheses[:1])
    proof.by(at("matrix_derivative_congruent", F=LAMBDA(_t, sandwich), D=L @ D @ R))
