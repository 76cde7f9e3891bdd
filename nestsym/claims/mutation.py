"""Proved statements, altered a little and given to the same proof, which must then fail."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from random import Random

from nestsym.claims.cross_checks import precision
from nestsym.claims.entries import Claim, Entry
from nestsym.claims.numerical import NumericalEvaluation
from nestsym.claims.points import point_of
from nestsym.claims.proving import FAILURES, is_established, prove_as
from nestsym.claims.sampling import cases
from nestsym.kernel import rules
from nestsym.kernel.canonical import canonical
from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.limits import EVENTUALLY
from nestsym.kernel.language.logic import Ge, Gt, Le, Lt
from nestsym.kernel.language.matrices import ENTRY, MATRIX_ADD, MATRIX_SUB
from nestsym.kernel.language.numbers import ADD, DIV, MAX, MIN, MUL, SUB
from nestsym.kernel.terms import (
    APPLY,
    INT,
    LAMBDA,
    MATRIX,
    NUMBER,
    REAL,
    KernelError,
    Term,
    as_term,
    subterms,
)
from nestsym.kernel.verdicts import Statement
from nestsym.notation.text import statement_text

MUTANTS_PER_CLAIM = 12
_CASES = 4
_DIGITS = 50
# A mutant's series may diverge, and would then be summed for a long time.
_STEPS = 40_000
_OPPOSITE = {
    ADD: SUB,
    SUB: ADD,
    MATRIX_ADD: MATRIX_SUB,
    MATRIX_SUB: MATRIX_ADD,
    MUL: DIV,
    DIV: MUL,
    MAX: MIN,
    MIN: MAX,
    Lt: Gt,
    Gt: Lt,
    Le: Ge,
    Ge: Le,
}


@dataclass
class Tally:
    """`false` counts the mutants with a counterexample that the kernel evaluated, and
    `false_numerically` those, such as wrong limits, that only a cross-check shows to be false."""

    counts: Counter[str] = field(default_factory=Counter)
    false_but_proved: list[str] = field(default_factory=list)


def _changed(term: Term) -> Iterator[tuple[str, Term]]:
    """The term with one thing changed, and the kind of change."""
    if term.op in _OPPOSITE:
        yield "sign", _OPPOSITE[term.op](*term.args)
    if term.op is NUMBER:
        yield "constant", as_term(term.value + 1)
    if term.sort in (REAL, MATRIX) and term.op is not NUMBER:
        yield "constant", 2 * term
    is_defined = isinstance(term.op, Definition)
    visible = len(term.op.variables) if isinstance(term.op, Definition) else len(term.args)
    binds = any(arg.op is LAMBDA for arg in term.args[:visible])
    for place, arg in enumerate(term.args[:visible]):
        if term.op is LAMBDA and place < visible - 1:
            continue
        changes = list(_changed(arg))
        if arg.sort is INT and (binds or is_defined or term.op in (APPLY, ENTRY)):
            changes = [("bound" if binds else "index", arg + 1)]
        for kind, new in changes:
            try:
                yield kind, term.op(*term.args[:place], new, *term.args[place + 1 :])
            except KernelError:
                continue  # The change does not fit its place: a real for an index, say.


def mutants(statement: Statement, random: Random) -> Iterator[Statement]:
    """Each kind of change in turn: a sign, a constant, an index, a bound, a dropped hypothesis."""
    kinds: dict[str, list[Statement]] = {}
    seen = {canonical(statement.conclusion)}
    for kind, conclusion in _changed(statement.conclusion):
        if canonical(conclusion) not in seen:
            seen.add(canonical(conclusion))
            kinds.setdefault(kind, []).append(Statement(statement.hypotheses, conclusion))
    for dropped in statement.hypotheses:
        kept = tuple(other for other in statement.hypotheses if other is not dropped)
        kinds.setdefault("hypothesis", []).append(Statement(kept, statement.conclusion))
    for group in kinds.values():
        random.shuffle(group)
    return (mutant for row in zip_longest(*kinds.values()) for mutant in row if mutant)


def _falsity(mutant: Statement, claim: Claim) -> str | None:
    """How the mutant was shown to be false, if it was."""
    estimable = not any(node.op is EVENTUALLY for node in subterms(mutant.conclusion))
    with precision(_DIGITS):
        for case in islice(cases(mutant, claim.cross_check, _DIGITS), _CASES):
            try:
                evaluation = NumericalEvaluation(case.stand_ins, case.scope, _DIGITS)
                evaluation.steps_left = _STEPS
                if evaluation.value(mutant.conclusion, case.scope):
                    continue
            except (KernelError, ArithmeticError, LookupError, ValueError):
                continue  # An experiment need not cover values that its claim never asks for.
            try:
                rules.compute(mutant.false_at(point_of(case.values)), bits=(256,))
            except KernelError:
                if estimable and mutant.hypotheses == claim.provable.hypotheses:
                    return "false_numerically"
            else:
                return "false"
    return None


def _is_proved(mutant: Statement, claim: Claim) -> bool:
    try:
        prove_as(claim, mutant.formula)
    except (*FAILURES, LookupError, ValueError):
        # A script that takes its goal apart may find that the mutant has another shape.
        return False
    return True


def mutate(entry: Entry) -> Tally:
    tally = Tally()
    if isinstance(entry, Claim) and is_established(entry):
        for mutant in islice(mutants(entry.provable, Random(entry.id)), MUTANTS_PER_CLAIM):
            tally.counts["mutants"] += 1
            if falsity := _falsity(mutant, entry):
                tally.counts[falsity] += 1
                if _is_proved(mutant, entry):
                    tally.false_but_proved.append(f"{entry.id}: {statement_text(mutant)}")
    return tally
