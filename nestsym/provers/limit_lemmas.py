"""The moves that proofs about limits make most often."""

from nestsym.kernel.language.limits import TENDS_TO, Eventually, Limit, TendsTo
from nestsym.kernel.language.logic import And, Eq, ForAll, Ge, Gt
from nestsym.kernel.language.ranges import SEQUENCE
from nestsym.kernel.terms import INT, LAMBDA, Term, TermLike, symbol
from nestsym.provers.proof import Proof, Reason, Step, at, lemma


def same_tail(proof: Proof, goal: Term, like: TermLike, *reasons: Reason) -> Step:
    """Prove a `TendsTo` goal from the limit of `like`, which its sequence eventually equals."""
    function, value = goal.args
    law = "limit_same_tail" if function.args[0].sort is INT else "limit_same_tail_real"
    return proof.apply(at(law, f=LAMBDA(function.args[0], like), g=function, a=value), *reasons)


def pass_to_limit(proof: Proof, goal: Term, relation: Term, n: Term, *reasons: Reason) -> Step:
    """Prove an equation or a weak inequality as the limit in `n` of `relation`, side by side."""
    (f, g), (a, b) = (r.args[::-1] if r.op in (Ge, Gt) else r.args for r in (relation, goal))
    laws = {"f": LAMBDA(n, f), "g": LAMBDA(n, g), "a": a, "b": b}
    with proof.show(goal) as inner:
        inner.apply(
            limits_agree.at(**laws) if goal.op is Eq else at("limit_order", **laws), *reasons
        )
    assert inner.result is not None
    return inner.result


f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
a, b = symbol("a"), symbol("b")
n, k = symbol("n", INT), symbol("k", INT)


@lemma(And(TENDS_TO(f, a), TENDS_TO(g, b), Eventually(Eq(f(n), g(n)), n)) >> Eq(a, b))
def limits_agree(proof: Proof) -> None:
    proof.by(at("limit_same_tail"), at("limit_value", f=g), at("limit_value", f=g, a=b))


_FALLS = ForAll(n, And(f(n + 1) <= f(n), f(n) >= a), where=n >= 0)
_LIMIT = Limit(f(n), n)


@lemma(_FALLS >> And(TendsTo(f(n), n, _LIMIT), _LIMIT >= a, ForAll(k, _LIMIT <= f(k), k >= 0)))
def falls_to_its_limit(proof: Proof) -> None:
    proof.use(proof.apply(at("monotone_convergence", N=0)))
    pass_to_limit(proof, _LIMIT >= a, f(n) >= a, n)
    with proof.show(ForAll(k, _LIMIT <= f(k), where=k >= 0)) as bound:
        with bound.induction(n, of=f(n + k) <= f(k)) as later:
            later.step.by(proof.hypotheses[0].at(n=n + k))
        bound.use(bound.have(TendsTo(f(n + k), n, _LIMIT), at("limit_shift", a=_LIMIT)))
        pass_to_limit(bound, _LIMIT <= f(k), f(n + k) <= f(k), n, later)
