"""Section 3: the nonlinear equation splits into one small nonlinear block and three linear ones."""

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Defines,
    Definition,
    Eq,
    ForAll,
    Lambda,
    Proof,
    Script,
    Term,
    at,
    defined,
    lemma,
    matrix,
    substitute,
)
from nestsym.claims.dynamics_api import (
    HasMatrixDerivative,
    MatrixDerivative,
    defined_nearby,
    slope_between_constants,
)
from nestsym.claims.matrix_api import has_shape

from .dynamics_algebra import factors_swap, linear_series, projection, series_converge
from .dynamics_example import dynamical
from .dynamics_experiments import quadratic_term
from .dynamics_notation import (
    BLOCKS,
    ONE,
    SETTING,
    SOLVES_NOW,
    SQUARE,
    X_LL,
    X_LR,
    X_RL,
    X_RR,
    U,
    X,
    c,
    coefficient,
    d,
    f,
    g,
    rate,
    t,
)
from .notation import A, B, P, gram_invertible, j, n, xi, xi_inverse
from .spectrum import reduced_map
from .steps import knowing, learn, meaning

Defines(
    "valdano.5", [SOLVES_NOW, f], says="The nonlinear equation for X(t); f is entire, and f(0) = 0."
)


N = A @ X_RR(t)
MEANINGS = tuple(at(block) for block in BLOCKS)


@lemma(
    And(*SETTING)
    >> And(
        projection.formula.args[1],
        has_shape(X(t), n, n),
        *(defined(series) for series in (f(A @ X(t)), f(N), g(N))),
        Eq(f(A @ X(t)), P @ g(N) @ A @ X(t)),
        Eq(f(N), P @ g(N) @ N),
    )
)
def nonlinear_term(proof: Proof) -> None:
    learn(proof, projection)
    proof.use(proof.have(has_shape(X(t), n, n)))
    for product in (A @ X(t), N):
        learn(proof, series_converge.at(Z=product))
        proof.apply(factors_swap.at(Z=product, L=P, R=product, D=N), at(X_RR))


RATES = (
    rate(X_RR(t)),
    (c * ONE + (d * ONE + X_RR(t) @ g(N)) @ A) @ X_RL(t),
    X_LR(t) @ (c * ONE + f(N)),
    c * X_LL(t) + X_LR(t) @ g(N) @ A @ X_RL(t),
)
BLOCKS_SOLVE = And(
    *(HasMatrixDerivative(block(t), t, slope) for block, slope in zip(BLOCKS, RATES, strict=True))
)


@lemma(And(*SETTING, SOLVES_NOW) >> BLOCKS_SOLVE)
def blocks_solve(proof: Proof) -> None:
    learn(proof, nonlinear_term)
    for block, slope in zip(BLOCKS, RATES, strict=True):
        (left, _), right = block.body.args[0].args, block.body.args[1]
        rule = slope_between_constants.at(F=X, G=Lambda(t, block(t)), L=left, R=right, D=rate(X(t)))
        tidied = proof.have(Eq(left @ rate(X(t)) @ right, slope), *MEANINGS)
        proof.have(HasMatrixDerivative(block(t), t, slope), proof.apply(rule, block), tidied)


def _block_equation(block: Definition, slope: Term) -> Script:
    def script(proof: Proof) -> None:
        learn(proof, nonlinear_term, blocks_solve)
        proof.use(defined_nearby(proof, block(t), t, proof.have(SQUARE)))
        learn(proof, at("matrix_derivative_value", F=Lambda(t, block(t)), D=slope))

    return script


_SAYS = (
    "The block of X inside the reduced space obeys Eq. 5 by itself.",
    "Given X_RR, the block X_RL obeys a linear equation.",
    "Given X_RR, the block X_LR obeys a linear equation.",
    "Given the other three, the block X_LL obeys a linear equation.",
)
_SLIP = "The text before it has X_RL = PA(1 - P), which is zero, for PX(1 - P)."

for number, block, slope, says in zip(range(6, 10), BLOCKS, RATES, _SAYS, strict=True):
    dynamical(
        str(number),
        Eq(MatrixDerivative(block(t), t), slope),
        SOLVES_NOW,
        says=says,
        misprint=_SLIP if block is X_RL else None,
        proof=_block_equation(block, slope),
    )

dynamical(
    "f-block-split",
    Eq(f(A @ X(t)), P @ f(N) + P @ g(N) @ A @ X_RL(t)),
    says="f(AX) needs only the blocks X_RR and X_RL, and is linear in the second.",
    proof=knowing(nonlinear_term, by=MEANINGS),
)

reduced = dynamical(
    "reduced-dynamics",
    Eq(MatrixDerivative(U(t), t), rate(U(t), B)),
    SOLVES_NOW,
    says="U = ξXξ⁻¹ obeys Eq. 5 in the reduced space.",
    misprint="In the equation for U, dAU should read dBU.",
)


@reduced.proved_by
def _(proof: Proof) -> None:
    learn(proof, nonlinear_term, gram_invertible, reduced_map.at())
    proof.use(proof.have(Eq(xi_inverse @ xi, P), meaning(P)))
    proof.use(proof.have(And(Eq(P @ xi_inverse, xi_inverse), Eq(xi @ P, xi)), meaning(P)))
    learn(proof, series_converge.at(Z=B @ U(t)))
    swapped = proof.apply(factors_swap.at(Z=B @ U(t), L=xi, R=N @ xi_inverse, D=N), at(U), at(X_RR))
    rule = slope_between_constants.at(F=X, G=Lambda(t, U(t)), L=xi, R=xi_inverse, D=rate(X(t)))
    tidied = proof.have(Eq(xi @ rate(X(t)) @ xi_inverse, rate(U(t), B)), swapped, at(U), at(X_RR))
    proof.use(proof.have(HasMatrixDerivative(U(t), t, rate(U(t), B)), proof.apply(rule, U), tidied))
    proof.use(defined_nearby(proof, U(t), t, proof.have(SQUARE)))
    learn(proof, at("matrix_derivative_value", F=Lambda(t, U(t)), D=rate(U(t), B)))


Y, M = matrix("X"), matrix("A")

Claim(
    "valdano.quadratic-example",
    Eq(-c * Y + d * ((ONE - Y) @ M @ Y), substitute(rate(Y, M), {c: -c})),
    given=[
        has_shape(M, n, n),
        has_shape(Y, n, n),
        Eq(coefficient(0), 0),
        Eq(coefficient(1), -d),
        ForAll(j, Eq(coefficient(j), 0), where=j >= 2),
    ],
    says="The quadratic term of spreading is Eq. 5 with f(z) = -dz, and with -c for c.",
    proof=knowing(linear_series.at(Z=M @ Y)),
    example={n: 1, M: [[1]], Y: [[1]], d: 0, coefficient: Lambda(j, 0)},
    example_proof=By(),
    cross_check=quadratic_term,
)
