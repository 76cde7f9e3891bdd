"""What a goal's induction may lack: signs, bounds and closed forms, guessed and then proved.

The proposals load SymPy, so they are imported only once signs have not been enough.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from nestsym.kernel.definitions import Definition
from nestsym.kernel.language.logic import RELATIONS, And, Eq, Ge, Gt, Le, Lt
from nestsym.kernel.terms import Term, as_term, substitute, subterms
from nestsym.provers.recurrences.induction import FAILURES, Findings
from nestsym.provers.recurrences.tracks import INDEX, Track, calls, value_tracks
from nestsym.provers.recurrences.windows import Invariant
from nestsym.provers.steps import right

# An invariant often holds only once the first steps are taken, as Heron's lower bound does.
_MOST_DELAY = 2


def strengthenings(findings: Findings, goal: Term) -> Iterator[None]:
    """Yields at once, and again whenever more is known about the goal's sequences."""
    yield
    tracks = value_tracks(goal)
    for learn in (learn_signs, learn_bounds, learn_closed_forms):
        count = len(findings.invariants)
        learn(findings, tracks, goal)
        if len(findings.invariants) > count:
            yield


def learn_signs(findings: Findings, tracks: Sequence[Track], _: Term) -> None:
    _learn(findings, tracks, [(track(findings.k), as_term(0)) for track in tracks], strict=True)


def learn_bounds(findings: Findings, tracks: Sequence[Track], goal: Term) -> None:
    """Compare with 0 and 1, the goal's constants, the start, the fixed points and each other."""
    from nestsym.provers.recurrences.proposals import fixed_points

    k = findings.k
    sequences = [track for track in tracks if isinstance(track.op, Definition)]
    relations = (n for n in subterms(goal, under_binders=False) if n.op in RELATIONS)
    sides = [side for relation in relations for side in relation.args if not calls(side)]
    pairs = [(one(k), other(k)) for one, other in permutations(sequences, 2)][: len(sequences)]
    for track in sequences:
        constants = [side for side in sides if side.free <= track(0).free]
        starts = [right(track.starting_value(i)) for i in range(track.first, track.first_step)]
        bounds = (as_term(0), as_term(1), *constants, *starts, *fixed_points(track))
        pairs += [(track(k), bound) for bound in dict.fromkeys(bounds) if not calls(bound)]
    _learn(findings, tracks, pairs, strict=False)


def learn_closed_forms(findings: Findings, tracks: Sequence[Track], _: Term) -> None:
    for track in reversed(tracks):
        solution(findings, track)


def solution(findings: Findings, track: Track) -> Invariant | None:
    """The invariant that gives a track's closed form."""
    from nestsym.provers.recurrences.proposals import closed_form, solved_from

    form = closed_form(track)
    if form is None:
        return None
    formula = Eq(track(findings.k), substitute(form, {INDEX: findings.k}))
    first = solved_from(track)
    start = findings.runs.holds_from(formula, findings.k, first, first + _MOST_DELAY)
    return None if start is None else findings.attempt(formula, start)


def _learn(
    findings: Findings, tracks: Sequence[Track], pairs: Sequence[tuple[Term, Term]], strict: bool
) -> None:
    """Prove what can be proved of the comparisons that the runs bear out."""
    first = max((track.first for track in tracks), default=0)
    starts: dict[Term, int] = {}
    for pair in pairs:
        for relation in (Gt, Lt, Ge, Le) if strict else (Ge, Le):
            guess = relation(*pair)
            start = findings.runs.holds_from(guess, findings.k, first, first + _MOST_DELAY)
            if start is not None and (guess, strict) not in findings.guessed:
                findings.guessed.add((guess, strict))
                starts[guess] = start
    width = max([1, *(track.order for track in tracks)])
    for start in sorted(set(starts.values())):
        guesses = [guess for guess in starts if starts[guess] <= start]
        guesses = [guess for guess in guesses if not _is_known(findings, guess, start, guesses)]
        _keep_inductive(findings, guesses, as_term(start), width)


def _is_known(findings: Findings, guess: Term, start: int, others: Sequence[Term]) -> bool:
    stricter = {Ge: Gt, Le: Lt}.get(guess.op, guess.op)(*guess.args)
    earlier = (i for i in findings.invariants if i.first is not None and i.first <= start)
    proved = {node for invariant in earlier for node in subterms(invariant.formula)}
    return bool(proved & {guess, stricter}) or (stricter is not guess and stricter in others)


def _keep_inductive(findings: Findings, guesses: list[Term], start: Term, width: int) -> None:
    """Drop guesses until those that are left carry each other through the step."""
    k = findings.k

    def starts_out(guess: Term) -> bool:
        try:
            for place in range(width):
                findings.first_value(guess, k, start + place)
        except FAILURES:
            return False
        return True

    guesses = list(filter(starts_out, guesses))
    while guesses:
        kept = [g for g in guesses if findings.follows(g, And(*guesses), k, start, width)]
        if kept == guesses:
            findings.conclude(And(*guesses), k, start, 0, width)
            return
        guesses = kept
