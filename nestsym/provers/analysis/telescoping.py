"""Proposals for writing a summand as a difference, plus multiples of simpler summands."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nestsym.kernel.canonical import linear_parts
from nestsym.kernel.language.numbers import cos, sin
from nestsym.kernel.terms import KernelError, Term, as_term, substitute
from nestsym.provers.analysis.algebra import Field, Ratio, ratio_of, similar_parts
from nestsym.provers.analysis.context import Context
from nestsym.provers.analysis.gosper import shift_between, telescoped
from nestsym.provers.analysis.normal_form import guessed_normal
from nestsym.provers.equations import balanced_sum

_FURTHEST_SHIFT = 3


@dataclass
class Plan:
    """summand(k) = G(k + 1) - G(k) + the weighted residues, where G is the sum of `potentials`."""

    potentials: list[Term] = field(default_factory=list)
    residues: list[tuple[Term, Term]] = field(default_factory=list)


def later(term: Term, k: Term, step: int = 1) -> Term:
    return substitute(term, {k: k + step})


def rational_quotient(above: Term, below: Term, k: Term, context: Context) -> Term | None:
    """above/below, if that is a rational function of k."""
    try:
        quotient = guessed_normal(above / below, context)
    except KernelError:  # The divisor is zero, perhaps only in its normal form.
        return None
    return None if ratio_of(quotient).functions_of(k) else quotient


def plan_for(summand: Term, k: Term, context: Context, like: Term | None = None) -> Plan:
    """With `like`, the only residue to aim for is that one."""
    parts = similar_parts(guessed_normal(summand, context), k)
    plan, others = Plan(), []
    if parts is None:
        others = [factor * part for part, factor in linear_parts(summand).items()]
    for coefficient, core in parts or ():
        if (potential := _of_wave(coefficient.term() * core, k, context)) is not None:
            plan.potentials.append(potential)
        elif not _hypergeometric(coefficient.term(), core, k, context, like, plan):
            others.append(coefficient.term() * core)
    _shifted_together(others, k, context, plan)
    return plan


def _of_wave(summand: Term, k: Term, context: Context) -> Term | None:
    """The potential of a geometric term times the sine or cosine of an angle linear in k."""
    waves = [atom for atom in ratio_of(summand).atoms if atom.op in (sin, cos) and k in atom.free]
    if len(waves) != 1:
        return None
    (wave,), (angle,) = waves, waves[0].args
    size, turn = ratio_of(summand / wave).term(), ratio_of(later(angle, k) - angle).term()
    growth = rational_quotient(later(size, k), size, k, context)
    if growth is None or k in growth.free | turn.free:
        return None
    return size * (growth * later(wave, k, -1) - wave) / (1 - 2 * growth * cos(turn) + growth**2)


def _hypergeometric(
    coefficient: Term, core: Term, k: Term, context: Context, like: Term | None, plan: Plan
) -> bool:
    """Add a part of the summand to the plan by Gosper's algorithm, and say whether that worked."""
    growth = rational_quotient(later(core, k), core, k, context)
    if growth is None:
        return False
    aim = None if like is None else rational_quotient(like, core, k, context)
    rational = Field(k, growth, coefficient, *([] if aim is None else [aim]))
    if not rational(growth):
        return False
    summand = rational(coefficient)
    spare = [rational(1), *_poles(summand, k)] if aim is None else [rational(aim)]
    found = telescoped(rational(growth), summand, spare, k)
    if found is None:
        return False
    certificate, weights = found
    if certificate:
        plan.potentials.append(_without_poles(certificate, rational(growth), core, k))
    for weight, part in zip(weights, spare, strict=True):
        if weight:
            residue = part.term() * core if aim is None or like is None else like
            plan.residues.append((weight.term(), residue))
    return True


def _poles(summand: Ratio, k: Term) -> list[Ratio]:
    """Proper fractions for one of each set of factors of the denominator that differ by shifts."""
    highest: dict[Ratio, int] = {}
    for factor, count in summand.denominator.factors()[1]:
        if factor.mentions(k):
            like = next((f for f in highest if shift_between(factor, f, k) is not None), factor)
            highest[like] = max(count, highest.get(like, 0))
    return [
        summand.field(k) ** degree / factor**count
        for factor, most in highest.items()
        for count in range(1, most + 1)
        for degree in range(factor.degree(k))
    ]


def _without_poles(certificate: Ratio, growth: Ratio, core: Term, k: Term) -> Term:
    """certificate*core, with whichever neighbour of the core leaves the least denominator."""
    forms = [
        (certificate, core),
        (certificate * growth.shifted(k, -1), later(core, k, -1)),
        (certificate / growth, later(core, k)),
    ]
    factor, neighbour = min(forms, key=lambda form: form[0].denominator.degree(k))
    return factor.term() * neighbour


def _shifted_together(parts: Sequence[Term], k: Term, context: Context, plan: Plan) -> None:
    """Move each part onto an earlier one that is a shift of it, so that the two may cancel."""
    moved: list[Term] = []
    for part in parts:
        steps = range(-_FURTHEST_SHIFT, _FURTHEST_SHIFT + 1)
        pairs = ((other, step) for other in moved for step in steps)
        quotients = ((s, rational_quotient(later(part, k, s), o, k, context)) for o, s in pairs)
        step = next((s for s, quotient in quotients if quotient is not None), 0)
        plan.potentials += [-later(part, k, s) for s in range(step)]
        plan.potentials += [later(part, k, s) for s in range(step, 0)]
        moved.append(later(part, k, step))
    rest = guessed_normal(balanced_sum(moved), context)
    if rest is not as_term(0):
        plan.residues.append((as_term(1), rest))
