"""For a refuted statement, a nearby one that can be proved."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import chain, combinations, islice

from flint import arb

from nestsym.claims.checks import conditions
from nestsym.claims.checks.steps import search_on
from nestsym.claims.clock import Clock
from nestsym.kernel import verdicts
from nestsym.kernel.canonical import ONE, collected
from nestsym.kernel.language.calculus import LIMIT_AT
from nestsym.kernel.language.limits import INFINITE_PRODUCT, SERIES
from nestsym.kernel.language.logic import RELATIONS, Eq, Ge, Gt, Le, Lt, Ne
from nestsym.kernel.language.numbers import (
    ADD,
    DIV,
    MAX,
    MIN,
    MUL,
    NEG,
    POW,
    SUB,
    binomial,
    cos,
    exp,
    factorial,
    sin,
)
from nestsym.kernel.language.ranges import PRODUCT, SUM
from nestsym.kernel.rules import alike
from nestsym.kernel.terms import (
    INT,
    LAMBDA,
    NUMBER,
    REAL,
    SYMBOL,
    KernelError,
    Term,
    as_term,
    substitute,
)
from nestsym.kernel.verdicts import Statement
from nestsym.notation.patterns import unsigned
from nestsym.provers.search import prove
from nestsym.provers.witnesses.numerals import closed_forms
from nestsym.provers.witnesses.trials import Outcome, Point, Trials
from nestsym.reading.meanings import negative, product

_COUNTERPART = {ADD: SUB, SUB: ADD, MAX: MIN, MIN: MAX, sin: cos, cos: sin}
_NEUTRAL = {ADD: 0, SUB: 0, MUL: 1, DIV: 1, POW: 1}
_OTHER_RELATIONS = {Lt: (Le, Gt, Ge), Le: (Ge,), Gt: (Ge, Lt, Le), Ge: (Le,), Ne: (Eq,), Eq: ()}
_INDEXED = frozenset({SUM, PRODUCT, SERIES, INFINITE_PRODUCT, binomial, factorial})
_MOST_EDITS = 150
_MOST_PROOFS = 3


def _edits(term: Term, is_index: bool = False) -> Iterator[Term]:
    """The term with one slip undone: a sign, a bound or exponent off by one, or a lost factor."""
    if term.op is NUMBER:
        yield from (as_term(term.value + step) for step in (1, -1) if term.sort is INT)
        yield as_term(-term.value)
    elif is_index and term.op is not LAMBDA:
        yield from (collected(term + step) for step in (1, -1))
    if term.op in _COUNTERPART:
        yield _COUNTERPART[term.op](*term.args)
    if term.op is NEG:
        yield term.args[0]
    if term.op is exp and term.args[0].op is not NEG:
        yield term.op(negative(term.args[0]))
    if term.op is DIV:
        yield term.op(*reversed(term.args))
    # A limit at a point holds its body twice, and the two must stay alike.
    for place, arg in enumerate(() if term.op is LIMIT_AT else term.args):
        if term.op is LAMBDA and arg.op is SYMBOL:
            continue
        counts = term.op in _INDEXED or (term.op is POW and place == 1)
        for edited in _edits(arg, counts):
            try:
                yield _with_argument(term, place, edited)
            except KernelError:
                continue


def _with_argument(term: Term, place: int, argument: Term) -> Term:
    """An argument that would change nothing is left out: n^2, and not n^2 + 0."""
    is_neutral = argument.op is NUMBER and argument.value == _NEUTRAL.get(term.op)
    if is_neutral and (place == 1 or term.op in (ADD, MUL)):
        return term.args[1 - place]
    return term.op(*term.args[:place], argument, *term.args[place + 1 :])


def _constant(trials: Trials, term: Term, points: list[Point]) -> Term | None:
    """The simple number that the term seems to equal everywhere."""
    values = [arb(v) for v in (trials.value(term, point) for point in points) if v is not None]
    if not values or not all(abs(value.mid() - values[0].mid()) < 1e-8 for value in values):
        return None
    return as_term(0) if values[0].contains(0) else next(closed_forms(float(values[0])), None)


def _monomial(trials: Trials, term: Term, points: list[Point]) -> Term | None:
    """A constant times powers of the symbols that the term seems to equal, such as 2*a*b."""
    generic = next(
        (p for p in points if as_term(0) not in p.values() and trials.value(term, p)), None
    )
    if generic is None:
        return None
    above: list[Term] = []
    below: list[Term] = []
    for variable in trials.symbols:
        doubled = trials.value(term, {**generic, variable: 2 * generic[variable]})
        ratio = 0.0 if doubled is None else float(arb(doubled / trials.value(term, generic)))
        power = next((k for k in range(-4, 5) if abs(ratio - 2.0**k) < 1e-6), 0)
        if power:
            (above if power > 0 else below).append(
                variable if abs(power) == 1 else variable ** abs(power)
            )

    def scaled(constant: Term) -> Term:
        factors = above if constant is ONE and above else [constant, *above]
        return reduce(DIV, below, reduce(MUL, factors))

    constant = _constant(trials, term / scaled(ONE), points)
    if constant is None or constant is as_term(0):
        return None
    size = unsigned(constant)
    return scaled(constant) if size is None else negative(scaled(size))


def _fitted(trials: Trials, relation: Term, points: list[Point]) -> Iterator[Term]:
    """An equation with the constant, factor or term that makes it fit."""
    left, right = relation.args
    if not right.free and (value := _constant(trials, left, points)) is not None:
        yield Eq(left, value)
    if not trials.symbols:
        return
    if (factor := _monomial(trials, left / right, points)) is not None:
        yield Eq(left, negative(right) if factor is as_term(-1) else product(MUL, factor, right))
    if (offset := _monomial(trials, left - right, points)) is not None:
        size = unsigned(offset)
        yield Eq(left, right + offset if size is None else right - size)


def _altered(trials: Trials, points: list[Point]) -> Iterator[Term]:
    relation = trials.statement.conclusion
    if relation.op not in RELATIONS:
        return
    left, right = relation.args
    yield from (other(left, right) for other in _OTHER_RELATIONS[relation.op])
    if relation.op is Eq:
        yield from (Eq(left, edited) for edited in islice(_edits(right), _MOST_EDITS))
        yield from (Eq(edited, right) for edited in islice(_edits(left), _MOST_EDITS))
        yield from _fitted(trials, relation, points)
        reals = sorted((free for free in right.free if free.sort is REAL), key=lambda s: s.name)
        for first, second in islice(combinations(reals, 2), 15):
            yield Eq(left, substitute(right, {first: second, second: first}))
        yield Eq(left, abs(right))


def _candidates(trials: Trials, points: list[Point]) -> Iterator[Statement]:
    statement = trials.statement
    relation = statement.conclusion
    for conclusion in _altered(trials, points):
        if conclusion.args[0] is not conclusion.args[1]:
            yield Statement(statement.hypotheses, conclusion)
    if len(trials.points(Outcome.HOLDS)) * 8 >= len(trials.tried):
        for added in conditions.separating(trials, least_kept=0.3):
            if not any(alike(condition, relation) for condition in added):
                yield statement.requiring(*added)


def _proved(statement: Statement, clock: Clock) -> bool:
    search = search_on(statement, clock)
    example = search.example()
    if example is None:
        return False
    return bool(verdicts.proved(statement, prove(statement.formula), example))


def near_miss(trials: Trials, witness: Point, clock: Clock) -> Statement | None:
    """`trials` are those of the refuted statement."""
    sampler = search_on(trials.statement, clock).sampler
    sampled = chain(
        islice(sampler.simple_points(4_000), 40), islice(sampler.random_points(2_000, 0), 12)
    )
    last_step = trials.steps + 25_000
    points = [
        p for p in sampled if trials.steps < last_step and trials.outcome(p) is not Outcome.OUTSIDE
    ]
    points = [witness, *reversed(points)]

    def plausible(candidate: Statement) -> bool:
        outcomes = map(Trials(candidate).outcome, points)
        return all(outcome not in (Outcome.FALSE, Outcome.UNDEFINED) for outcome in outcomes)

    for candidate in islice(filter(plausible, _candidates(trials, points[:6])), _MOST_PROOFS):
        if clock.attempt(0.8, partial(_proved, candidate, clock)):
            return candidate
    return None
