"""General facts about the limits of sequences, in the forms that the search applies them in."""

from nestsym.kernel import rules
from nestsym.kernel.language.limits import (
    LIMIT,
    TENDS_TO,
    TENDS_TO_INFINITY,
    Eventually,
    Limit,
    TendsTo,
)
from nestsym.kernel.language.logic import And, Eq, Exists, ForAll, Not
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Term, symbol
from nestsym.provers.core import exhibit
from nestsym.provers.limit_lemmas import a, b, f, g, n, same_tail
from nestsym.provers.proof import Proof, Reason, Step, at, lemma
from nestsym.provers.steps import by_logic, for_all, instance, right

q = symbol("q")
m, N, M = (symbol(name, INT) for name in "mNM")
_CONVERGES = TENDS_TO(f, LIMIT(f))


def eventually(theorem: Theorem, k: Term, start: Term) -> Theorem:
    """From a proof that assumes `k >= start`."""
    law = instance("eventually_means", P=LAMBDA(k, theorem.formula))
    some = exhibit(right(law), start, for_all(k, theorem, k >= start))
    return by_logic(Eventually(theorem.formula, k), law, some)


def _from_some_index(proof: Proof, start: Term, formula: Term) -> Step:
    """Name an index from which a formula holds that is known to hold eventually."""
    some = Exists(start, ForAll(n, formula, where=n >= start))
    return proof.obtain(start, proof.have(some, at("eventually_means", P=LAMBDA(n, formula))))


def _eventually(proof: Proof, start: Term, formula: Term, *reasons: Reason) -> Step:
    some = Exists(M, ForAll(n, formula, where=n >= M))
    shown = proof.exhibit(some, start, *reasons)
    return proof.have(Eventually(formula, n), shown, at("eventually_means", P=LAMBDA(n, formula)))


@lemma(Eventually(Eq(f(n), g(n)), n) >> Eventually(Eq(g(n), f(n)), n))
def tails_turned(proof: Proof) -> None:
    _eventually(proof, N, Eq(g(n), f(n)), _from_some_index(proof, N, Eq(f(n), g(n))))


@lemma(And(Eventually(Eq(f(n), g(n)), n), TENDS_TO(g, a)) >> TENDS_TO(f, a))
def same_tails(proof: Proof) -> None:
    same_tail(proof, TendsTo(f(n), n, a), g(n), proof.apply(tails_turned.at()))


@lemma(And(Eventually(Eq(f(n), g(n)), n), TENDS_TO_INFINITY(g)) >> TENDS_TO_INFINITY(f))
def same_growth(proof: Proof) -> None:
    equal = _from_some_index(proof, N, Eq(f(n), g(n)))
    proof.apply(at("infinity_above"), _eventually(proof, N, f(n) >= g(n), equal))


@lemma(TENDS_TO(f, a) >> TendsTo(abs(f(n)), n, abs(a)))
def limit_of_abs(proof: Proof) -> None:
    e = symbol("epsilon")
    meaning = rules.cite("tends_to_means")
    always = by_logic(right(meaning), meaning, proof.hypotheses[0].theorem)
    approaches = proof.record(always, reasons=["tends_to_means"])
    with proof.show(ForAll(e, Eventually(abs(abs(f(n)) - abs(a)) < e, n), where=e > 0)) as close:
        close.use(close.apply(approaches.at(epsilon=e)))
        near = _from_some_index(close, N, abs(f(n) - a) < e)
        _eventually(close, N, abs(abs(f(n)) - abs(a)) < e, near)
    proof.by(at("tends_to_means", f=LAMBDA(n, abs(f(n))), a=abs(a)))


@lemma(And(Eventually(f(n + 1) <= f(n), n), Eventually(a <= f(n), n)) >> _CONVERGES)
def falls_and_converges(proof: Proof) -> None:
    falls = _from_some_index(proof, N, f(n + 1) <= f(n))
    bounded = _from_some_index(proof, m, a <= f(n))
    proof.apply(at("monotone_convergence", N=abs(N) + abs(m)), falls, bounded)


@lemma(And(Eventually(f(n + 1) >= f(n), n), Eventually(f(n) <= a, n)) >> _CONVERGES)
def rises_and_converges(proof: Proof) -> None:
    rises = _from_some_index(proof, N, f(n + 1) >= f(n))
    bounded = _from_some_index(proof, m, f(n) <= a)
    mirrored = at("monotone_convergence", f=LAMBDA(n, 0 - f(n)), a=-a, N=abs(N) + abs(m))
    falls = proof.apply(mirrored, rises, bounded)
    value = 0 - Limit(0 - f(n), n)
    tends = same_tail(proof, TendsTo(f(n), n, value), 0 - (0 - f(n)), falls)
    proof.by(tends, at("limit_value", a=value))


@lemma(And(Eventually(abs(f(n + 1) - a) <= q * abs(f(n) - a), n), q > 0, q < 1) >> TENDS_TO(f, a))
def contracts(proof: Proof) -> None:
    shrinks = _from_some_index(proof, N, abs(f(n + 1) - a) <= q * abs(f(n) - a))
    bound = abs(f(N) - a) * q**n
    with proof.induction(n, of=abs(f(n + N) - a) <= bound) as within:
        within.base.by(at("power_zero", x=q, y=0))
        within.step.by(shrinks.at(n=n + N), at("power_step", x=q, n=n))
    shifted = at("limit_squeeze", f=LAMBDA(n, f(n + N)), g=LAMBDA(n, bound))
    proof.by(proof.apply(shifted, within), at("limit_shift", k=N))


@lemma(Eventually(f(n + 1) >= f(n), n) >> (_CONVERGES | TENDS_TO_INFINITY(f)))
def rises_either_way(proof: Proof) -> None:
    with proof.show(Not(_CONVERGES) >> ForAll(b, Eventually(f(n) > b, n))) as unbounded:
        rises = _from_some_index(unbounded, N, f(n + 1) >= f(n))
        exceeds = And(n >= N, f(n) > b)
        with unbounded.show(ForAll(n, Not(exceeds)) >> _CONVERGES) as bounded:
            below = _eventually(bounded, N, f(n) <= b, bounded.hypotheses[0])
            bounded.apply(rises_and_converges.at(a=b), below)
        above = unbounded.obtain(m, unbounded.have(Exists(n, exceeds), bounded))
        with unbounded.induction(n, m, of=f(n) > b) as stays:
            stays.base.by(above)
            stays.step.by(rises.at(n=n))
        _eventually(unbounded, m, f(n) > b, stays)
    proof.by(at("tends_to_infinity_means"))
