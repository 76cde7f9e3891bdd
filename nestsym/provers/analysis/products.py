"""Closed forms of finite products: a term whose consecutive values have the factor as ratio."""

from nestsym.kernel.canonical import collected
from nestsym.kernel.language.logic import And, Eq, ForAll, Ne, between
from nestsym.kernel.language.numbers import POW, exp, factorial, log
from nestsym.kernel.language.ranges import PRODUCT, SEQUENCE, Sum
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, LAMBDA, Term, as_term, symbol
from nestsym.provers import range_lemmas
from nestsym.provers.analysis import laws, shifts
from nestsym.provers.analysis.algebra import Ratio, power, product, ratio_of
from nestsym.provers.analysis.context import Context, remembered
from nestsym.provers.analysis.gosper import shift_between
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.analysis.sums import index_of, sum_value, termwise
from nestsym.provers.core import ProofFailed
from nestsym.provers.proof import Proof, at, lemma
from nestsym.provers.steps import right, then, use

f, g = symbol("f", SEQUENCE), symbol("g", SEQUENCE)
a, b, j = (symbol(name, INT) for name in "abj")
_STEPS = ForAll(j, Eq(f(j) * g(j - 1), g(j)), where=between(a, j, b))


@lemma(And(a - 1 <= b, _STEPS) >> Eq(g(a - 1) * PRODUCT(f, a, b), g(b)))
def product_telescopes(proof: Proof) -> None:
    with proof.induction(b, a - 1) as cases:
        cases.step.use(cases.step.have(_STEPS))
        cases.by(*range_lemmas.PRODUCTS)


_POSITIVE = ForAll(j, f(j) > 0, where=between(a, j, b))
_LOGARITHMS = Sum(log(f(j)), (j, a, b))


@lemma(And(a - 1 <= b, _POSITIVE) >> Eq(PRODUCT(f, a, b), exp(_LOGARITHMS)))
def product_by_logarithms(proof: Proof) -> None:
    with proof.induction(b, a - 1) as cases:
        cases.base.by(at("exp_zero", x=Sum(log(f(j)), (j, a, a - 1))))
        cases.step.use(cases.step.have(_POSITIVE))
        cases.step.by(at("exp_sum", x=_LOGARITHMS, y=log(f(b + 1))), at("exp_log", x=f(b + 1)))
        cases.by(*range_lemmas.PRODUCTS, *range_lemmas.SUMS)


def as_exponential(total: Term, context: Context) -> Theorem:
    """A product of positive factors, as the exponential of a sum."""
    ends = dict(zip("fab", total.args, strict=True))
    law = product_by_logarithms.theorem
    return use(law, context.establish, **ends)


@remembered
def product_value(total: Term, context: Context) -> Theorem:
    function, low, high = total.args
    if short := shifts.written_out(total, context):
        return then(short, context.evaluate)
    if empty := context.holds(high < low):
        return use("product_empty", empty, f=function, a=low, b=high)
    k, inner = index_of(total, context)
    running = LAMBDA(k, _running_product(function(k), k, low, inner))
    law = product_telescopes.theorem
    equation = use(law, termwise(context), f=function, g=running, a=low, b=high)
    return laws.divided(equation, context.demand(Ne(running(low - 1), 0)))


def _running_product(factor: Term, k: Term, low: Term, context: Context) -> Term:
    """Up to a constant, the product of the factors as far as k."""
    ratio = ratio_of(guessed_normal(factor, context), k)
    parts: list[Term] = []
    classes: dict[Ratio, int] = {}
    for part, count in ratio.factors()[1]:
        if not part.mentions(k):
            continue
        ratio /= part**count
        if part.functions_of(k):
            parts.append(power(_of_powers(part.term(), k, low, context), count))
            continue
        offsets = ((other, shift_between(part, other, k)) for other in classes)
        base, shift = next(((o, s) for o, s in offsets if s is not None), (part, 0))
        classes[base] = classes.get(base, 0) + count
        # part(k) is base(k + shift), whose running product has a few factors more or fewer.
        parts += [power(base.shifted(k, s).term(), count) for s in range(1, shift + 1)]
        parts += [power(base.shifted(k, s).term(), -count) for s in range(shift + 1, 1)]
        ratio *= (part / base.shifted(k, shift)) ** count
    parts += [
        power(_of_linear(base, k, low, context), count) for base, count in classes.items() if count
    ]
    return product([ratio.term() ** collected(k - low + 1), *parts])


def _of_powers(atom: Term, k: Term, low: Term, context: Context) -> Term:
    if atom.op not in (exp, POW) or (atom.op is POW and k in atom.args[0].free):
        raise ProofFailed("the product has no closed form that is known")
    index = context.variable(INT)
    exponent = Sum(LAMBDA(k, atom.args[-1])(index), (index, low, k))
    return atom.op(*atom.args[:-1], right(sum_value(exponent, context)))


def _of_linear(factor: Ratio, k: Term, low: Term, context: Context) -> Term:
    """By factorials, for factors that rise or fall by 1, and for odd numbers."""
    slope, value = factor.derivative(k).number, factor.term()
    if value.sort is INT and slope in (1, -1):
        rising = value if slope == 1 else -value
        if context.holds(rising > 0):
            return as_term(slope) ** k * factorial(rising)
        if context.holds(rising < 0):
            return as_term(-slope) ** k / factorial(-rising - 1)
    if value.sort is INT and slope == 2 and (half := ((factor + 1) / 2).term()).sort is INT:
        return factorial(value + 1) / (2**k * factorial(half))
    raise ProofFailed("the product has no closed form that is known")
