"""What the solver is told about the atoms of a problem, which are otherwise unknowns to it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations

from flint import arb, fmpq

from nestsym.kernel import rules
from nestsym.kernel.canonical import ONE
from nestsym.kernel.language.logic import And, Eq, Iff, Ne, between
from nestsym.kernel.language.numbers import (
    POW,
    atan,
    binomial,
    cos,
    exp,
    factorial,
    log,
    pi,
    sin,
    sqrt,
)
from nestsym.kernel.rules import Theorem
from nestsym.kernel.terms import INT, KernelError, Term, as_term, symbol
from nestsym.provers.core import ProofFailed
from nestsym.provers.elementary.exponentials import HIGHEST_ROOT, is_root
from nestsym.provers.elementary.normal_forms import power_relation, relation_degree
from nestsym.provers.elementary.quotients import quotient
from nestsym.provers.elementary.region import Region
from nestsym.provers.elementary.rewriting import Rewriter
from nestsym.provers.elementary.samples import ANYWHERE
from nestsym.provers.steps import by_logic, instance, reflexive, right, use

x, y, u, v = map(symbol, "xyuv")

# Facts about pairs of exponentials soon swamp the solver, the nonlinear ones first.
_MOST_PAIRED, _MOST_PAIRED_BY_TANGENTS = 5, 3


def basic_facts(region: Region, atoms: Sequence[Term]) -> list[Theorem]:
    """Signs, algebraic relations, order, and the values of constants."""
    facts: list[Theorem] = []
    for atom in atoms:
        with suppress(ProofFailed, KernelError):
            facts += _enclosure(atom)
            facts += _about(region, atom)
    graph = _on_exponential(region, atoms)
    facts += [_at(_exp_signs(), point) for point in graph if point.formula.free]
    facts += [_at(_exp_order(), *pair) for pair in _pairs(graph)]
    for first, second in combinations(atoms, 2):
        if first.op is second.op and (first.free or second.free):
            facts += _relating(first, second)
    return facts


def tangent_facts(region: Region, atoms: Sequence[Term]) -> list[Theorem]:
    """Bounds by tangent lines, and signs by quadrant."""
    graph = _on_exponential(region, atoms)
    facts = [_at(_exp_tangents(), point) for point in graph if point.formula.free]
    if len(graph) <= _MOST_PAIRED_BY_TANGENTS:
        facts += [_at(_exp_convex(), *pair) for pair in _pairs(graph)]
    for angle in dict.fromkeys(atom.args[0] for atom in atoms if atom.op in (sin, cos)):
        if angle.free:
            facts.append(instance(_sine_and_angle(), x=angle))
            if not region.refutes(abs(angle) <= 2 * pi):
                facts += [instance(_quadrants(), x=angle), *_enclosure(pi)]
    return facts


@lru_cache(maxsize=1 << 10)
def _enclosure(atom: Term) -> list[Theorem]:
    value = None if atom.free else ANYWHERE[atom]
    if isinstance(value, fmpq):
        return [rules.compute(Eq(atom, value))]
    if not isinstance(value, arb) or not 2.0**-200 < abs(value) < 2**200:
        return []
    middle = Fraction(f"{float(value):.9e}")
    margin = abs(middle) / 10**9
    return [rules.compute(between(middle - margin, atom, middle + margin))]


def _about(region: Region, atom: Term) -> Iterator[Theorem]:
    op, args = atom.op, atom.args
    if op is sqrt:
        yield use("square_root", region.need, x=args[0])
    elif op in (sin, cos):
        yield instance("pythagoras", x=args[0])
        yield from _division_of_turn(args[0])
    elif op is atan:
        yield from (instance(_atan_signs(), x=args[0]), *_enclosure(pi))
    elif op is factorial and args[0].sort is INT:
        yield instance("factorial_positive", n=args[0])
    elif op is binomial and args[1].sort is INT:
        yield instance("binomial_negative", x=args[0], n=args[1])
    elif is_root(atom):
        law = "power_nonnegative" if args[1].value > 0 else "power_positive"
        yield use(law, region.need, x=args[0], y=args[1])
    elif op is POW:
        yield instance("power_positive", x=args[0], y=args[1])
        if not region.holds(args[0] > 0):
            for law in ("power_zero", "power_of_zero", "power_nonnegative"):
                yield instance(law, x=args[0], y=args[1])
    if op is POW and 0 < (relation_degree(atom) or 0) <= HIGHEST_ROOT:
        yield power_relation(Rewriter(region), atom)


def _division_of_turn(angle: Term) -> Iterator[Theorem]:
    """The equations that make the sine and cosine of a rational multiple of pi algebraic."""
    turn = quotient(angle / pi)
    if not turn.atoms and turn.content.denominator <= HIGHEST_ROOT:
        for count in range(1, turn.content.denominator):
            yield from (instance(law, x=count * angle, y=angle) for law in ("sin_sum", "cos_sum"))
        yield rules.conclude(
            Eq(sin(turn.content.numerator * pi), 0),
            instance("half_turns", n=turn.content.numerator),
        )
        yield from (*_enclosure(sin(angle)), *_enclosure(cos(angle)))


def _relating(first: Term, second: Term) -> Iterator[Theorem]:
    for one, other in ((first, second), (second, first)):
        if one.op is atan:
            yield instance("atan_increasing", x=one.args[0], y=other.args[0])
        elif one.op is POW and one.args[1] is other.args[1] and not is_root(one):
            yield instance("power_increasing", x=one.args[0], y=other.args[0], z=one.args[1])
        elif one.op is factorial and {one.args[0].sort, other.args[0].sort} == {INT}:
            yield instance("factorial_increasing", m=one.args[0], n=other.args[0])
        elif one.op is binomial and one.args[1].sort is INT:
            yield from _binomial_recurrences(one, other)


def _binomial_recurrences(one: Term, other: Term) -> Iterator[Theorem]:
    """The laws that lead from one binomial coefficient to a neighbour."""
    across, down = (quotient(new - old).tidy for old, new in zip(one.args, other.args, strict=True))
    if {across, down} <= {as_term(0), ONE}:
        top, bottom = one.args
        for law in ("step", "absorption", "pascal") if across is ONE else ("step",):
            yield instance(f"binomial_{law}", x=top, n=bottom + down - 1)


def _on_exponential(region: Region, atoms: Sequence[Term]) -> list[Theorem]:
    """Equations `exp(x) = y`, one for each exponential or logarithm."""
    graph = [reflexive(atom) for atom in atoms if atom.op is exp]
    for atom in atoms:
        if atom.op is log and (positive := region.holds(atom.args[0] > 0)):
            graph.append(use("exp_log", positive, x=atom.args[0]))
    return graph


def _pairs(graph: Sequence[Theorem]) -> list[tuple[Theorem, Theorem]]:
    if len(graph) > _MOST_PAIRED:
        return []
    return [pair for pair in combinations(graph, 2) if any(point.formula.free for point in pair)]


def _at(lemma: Theorem, *points: Theorem) -> Theorem:
    places = (place for point in points for place in (point.formula.args[0].args[0], right(point)))
    return use(lemma, *points, **dict(zip("xyuv", places, strict=False)))


def _order(first: Term, second: Term) -> list[Theorem]:
    return [instance("exp_increasing", x=a, y=b) for a, b in ((first, second), (second, first))]


@cache
def _exp_signs() -> Theorem:
    formula = Eq(exp(x), y) >> And(y > 0, Iff(x < 0, y < 1), Iff(x > 0, y > 1))
    at_zero = instance("exp_zero", x=u)
    general = by_logic(Eq(u, 0) >> formula, at_zero, instance("exp_positive"), *_order(x, u))
    return use(general, rules.compute, u=0)


@cache
def _exp_order() -> Theorem:
    formula = And(Eq(exp(x), y), Eq(exp(u), v)) >> And(Iff(x < u, y < v), Iff(u < x, v < y))
    return by_logic(formula, *_order(x, u))


def _above(value: Term, tangent: Term, apart: Term) -> Term:
    return And(value >= tangent, apart >> (value > tangent))


@cache
def _exp_convex() -> Theorem:
    bounds = And(_above(v, y * (1 + u - x), Ne(x, u)), _above(y, v * (1 + x - u), Ne(x, u)))
    laws = []
    for a, b in ((x, u), (u, x)):
        laws += [instance("exp_sum", x=a, y=b - a), instance("exp_above_tangent", x=b - a)]
        laws.append(instance("exp_positive", x=a))
    return rules.decide(And(Eq(exp(x), y), Eq(exp(u), v)) >> bounds, *laws)


@cache
def _exp_tangents() -> Theorem:
    bounds = And(_above(y, 1 + x, Ne(x, 0)), _above(y * (x - 1) + 1, 0 * x, Ne(x, 0)))
    at_zero = instance(_exp_convex(), u=0, v=1), instance("exp_zero", x=0)
    return rules.decide(Eq(exp(x), y) >> bounds, *at_zero)


@cache
def _atan_signs() -> Theorem:
    formula = And(abs(atan(x)) < pi / 2, Iff(x > 0, atan(x) > 0), Iff(x < 0, atan(x) < 0))
    order = [instance("atan_increasing", x=a, y=b) for a, b in ((x, 0 * x), (0 * x, x))]
    zero = rules.compute(Eq(atan(0), 0))
    return by_logic(formula, instance("atan_means"), zero, *order)


@cache
def _sine_and_angle() -> Theorem:
    formula = And(Ne(x, 0) >> (sin(x) ** 2 < x**2), Eq(x, 0) >> And(Eq(sin(x), 0), Eq(cos(x), 1)))
    laws = [instance("sin_below_angle", x=angle) for angle in (x, -x)]
    return rules.decide(formula, *laws, instance("sin_odd"), instance("half_turns", n=0))


@cache
def _quadrants() -> Theorem:
    def arch(height: Term, start: Term) -> Term:
        ends = Eq(x, start) | Eq(x, start + pi)
        return And(And(start < x, x < start + pi) >> (height > 0), ends >> Eq(height, 0))

    turned = And(Eq(sin(x + pi / 2), cos(x)), Eq(cos(x + pi / 2), -sin(x)))
    sums = (instance(law, y=pi / 2) for law in ("sin_sum", "cos_sum"))
    turn = rules.decide(turned, instance("quarter_turn"), *sums)
    ends = (instance("half_turns", n=n) for n in (0, 1))
    first = by_logic(arch(sin(x), 0 * pi), instance("sin_positive"), *ends)
    shifts = [x + Fraction(k, 2) * pi for k in range(-3, 4)]
    laws = [instance(law, x=angle) for angle in shifts for law in (turn, first)]
    heights = [sin(x), -cos(x), -sin(x), cos(x)]
    return by_logic(And(*(arch(heights[k % 4], Fraction(k, 2) * pi) for k in range(-3, 4))), *laws)
