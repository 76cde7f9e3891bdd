"""Changes of variable: by an equation among the hypotheses, to a reciprocal, or to a root."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from nestsym.kernel import rules
from nestsym.kernel.language.logic import Eq, Ne
from nestsym.kernel.language.numbers import POW, IsInteger, floor
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, REAL, KernelError, Term, fits, substitute, symbol
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.exponentials import HIGHEST_ROOT, is_root, root_degree
from nestsym.provers.elementary.quotients import quotient, solved_for
from nestsym.provers.elementary.region import Goal, Plan, Prover, Region, given, imported
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.elementary.signs import ZERO, as_sign
from nestsym.provers.elementary.solver import QUICK, solved
from nestsym.provers.facts import atoms
from nestsym.provers.steps import backward, by_logic, rewritten

_RECIPROCAL = "1/"


def changed(
    region: Region,
    formula: Term,
    change: tuple[Term, Term],
    equation: Theorem,
    prove: Prover,
    inverse: Mapping[Term, Term] | None = None,
    extra: Sequence[Term] = (),
) -> Theorem:
    """A formula from its proof with a value put for x, where `change` is (x, value).

    `inverse` gives the value's new variables, of which `extra` holds, in terms of the old;
    `equation` says that x equals the value there.
    """
    x, value = change
    moved = (substitute(hypothesis, {x: value}) for hypothesis in region.hypotheses)
    kept = [hypothesis for hypothesis in moved if not _is_trivial(hypothesis)]
    theorem = prove(region.search.region([*extra, *kept]), substitute(formula, {x: value}))
    theorem = rules.instantiate(theorem, inverse or {})
    premises = (
        rewritten(known, equation) for known in region.assumptions if x in known.formula.free
    )
    theorem = imported(region, given(theorem, *premises))
    return backward(rules.rewrite(formula, equation), theorem)


def _is_trivial(hypothesis: Term) -> bool:
    if not hypothesis.free:
        return ANYWHERE[hypothesis] is True
    signed = as_sign(hypothesis)
    with suppress(KernelError):
        return bool(signed and ZERO in signed[1] and not quotient(signed[0]).content)
    return False


def _says_is_integer(formula: Term, x: Term) -> bool:
    return formula is IsInteger(x) or (formula.op is Eq and {*formula.args} == {x, floor(x)})


def elimination(region: Region, formula: Term) -> Plan | None:
    """Using up a hypothesis that gives a variable's value, or says that it is an integer."""
    for known in region.assumptions:
        for x in known.formula.free:
            if x.sort is REAL and _says_is_integer(known.formula, x):
                n = region.fresh(symbol(x.name, INT), formula)
                whole = by_logic(Eq(x, floor(x)), known)
                return partial(changed, region, formula, (x, n), whole, inverse={n: floor(x)})
    for _, x, value in sorted(_solutions(region), key=lambda solution: solution[0]):
        with suppress(ProofFailed):
            equation = solved(region, Eq(x, value), QUICK, as_written=True)
            poles = [Ne(divisor, 0) for divisor, _ in quotient(value).divisors]
            return partial(changed, region, formula, (x, value), equation, extra=poles)
    return None


def _solutions(region: Region) -> Iterator[tuple[int, Term, Term]]:
    """How awkward it is to solve an equation for a variable, the variable, and its value."""
    for hypothesis in region.hypotheses:
        term, sign = as_sign(hypothesis) or (hypothesis, None)
        if sign is not ZERO:
            continue
        for x in sorted(term.free, key=lambda x: x.name):
            value = solved_for(x, term)
            if value is not None and fits(value.sort, x.sort):
                divides = bool(quotient(term).coefficients(x)[1].free)
                yield 2 * divides + (x not in hypothesis.args), x, value


def by_reciprocal(goal: Goal) -> Iterator[Plan]:
    """Brings infinity to zero, where a function can be compared with its value."""
    if len(goal.variables) > 2:
        return
    for x in goal.variables:
        inside = any(x in atom.free for atom in atoms(goal.term))
        unbounded = x.sort is REAL and not goal.region.bounds(x)[1]
        if inside and unbounded and not x.name.startswith(_RECIPROCAL) and goal.region.holds(x > 0):
            t = goal.region.fresh(symbol(_RECIPROCAL + x.name), goal.term)
            yield partial(through, goal, (x, 1 / t), {t: 1 / x}, t > 0)


def by_removing_roots(goal: Goal) -> Iterator[Plan]:
    """Makes a root of a variable the variable, so that the function is smooth at zero."""
    for root in filter(is_root, atoms(goal.term)):
        x, degree = root.args[0], root_degree(root)
        if x in goal.variables and x.sort is REAL and degree <= HIGHEST_ROOT:
            yield partial(through, goal, (x, x**degree), {x: POW(x, fmpq(1, degree))}, x >= 0)
            return


def through(
    goal: Goal, change: tuple[Term, Term], inverse: Mapping[Term, Term], extra: Term, prove: Prover
) -> Theorem:
    """`changed`, for an equation that is easily shown."""
    equation = goal.region.need(Eq(change[0], substitute(change[1], inverse)))
    return changed(goal.region, goal.formula, change, equation, prove, inverse, [extra])
