"""Short ways to write the steps that many of these proofs repeat."""

from collections.abc import Sequence

from nestsym.claims.api import And, Ne, Proof, Reason, Script, Step, Term, TermLike, Values, at
from nestsym.claims.dynamics_api import at_point
from nestsym.claims.matrix_api import definition

# Values for a reason's variables.
Named = dict[str, TermLike]


def named(point: Values) -> Named:
    """An example or a counterexample, as the values for a reason's `at`."""
    return {symbol.name: at_point(symbol, point) for symbol in point}


def meaning(term: Term) -> Reason:
    """The definition of a defined term, as it stands."""
    return at(definition(term))


def learn(proof: Proof, *rules: Reason) -> None:
    """Apply each rule in turn, and keep its conclusion for all later steps."""
    for rule in rules:
        proof.use(proof.apply(rule))


def finish(proof: Proof, *reasons: Reason) -> None:
    """Prove the last part of the goal, so that only its conditions of definedness are left."""
    last = proof.goal.args[-1] if proof.goal.op is And().op else proof.goal
    proof.have(last, *reasons)


def knowing(*rules: Reason, by: Sequence[Reason] = ()) -> Script:
    """A proof that learns the rules, and then finishes with the other reasons."""

    def script(proof: Proof) -> None:
        learn(proof, *rules)
        finish(proof, *by)

    return script


def nonzero(proof: Proof, *divisors: Term) -> None:
    """Settle once what later steps will divide by."""
    proof.use(*(proof.have(Ne(divisor, 0)) for divisor in divisors))


def from_only(proof: Proof, formula: Term, known: Sequence[Term], *reasons: Reason) -> Step:
    """A step that sees only these of the known formulas, which keeps the solver's problem small."""
    alone = Proof(And(*known) >> formula if known else formula)
    alone.by(*reasons)
    return proof.apply(alone.close())
