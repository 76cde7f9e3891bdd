"""The likely cause of wrong answers: a known mistake that would have given those very answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import factorial
from typing import NamedTuple

import numpy as np

from nestsym.experiments import float_iterates, rca_matrix
from nestsym.nested.iteration import Order
from nestsym.nested.links import Array
from nestsym.testing.judging import Comparison, Fault, Outcome, with_mean_one

_MOST_STEPS = 500
_MOST_WITNESSES = 8
_GAMMAS = np.unique(np.r_[np.arange(2, 61) / 20, 1 / 3, 0.98, 0.99, 1.01, 1.02, 4, 5])


class Witness(NamedTuple):
    matrix: Array
    wrong: Comparison

    def is_like(self, scores: Array) -> bool:
        """Whether `scores` are much nearer to the answer than the right ones are."""
        gap = abs(scores - self.wrong.got).max() / max(1, abs(self.wrong.got).max())
        return bool(gap < min(1e-5, self.wrong.error / 20))


def likely_cause(kind: str, failures: Sequence[Outcome]) -> str | None:
    """`failures` all have one fault, and run from the smallest up."""
    if failures[0].fault is not Fault.WRONG:
        return _breakdown(failures) if kind != "communicability" else None
    wrong = [Witness(f.matrix, f.comparison) for f in failures if f.comparison is not None]
    wrong = [w for w in wrong if w.wrong.quantity == "fitness"] or wrong
    # The larger matrices tell mistakes apart best.
    witnesses = wrong[-_MOST_WITNESSES:]
    with np.errstate(all="ignore"):
        if kind == "communicability":
            return _other_function(witnesses)
        return next(filter(None, _score_causes(kind, witnesses, wrong)), None)


def _score_causes(
    metric: str, witnesses: list[Witness], wrong: list[Witness]
) -> Iterator[str | None]:
    if _most(witnesses, lambda w: np.allclose(np.sort(w.wrong.got), np.sort(w.wrong.expected))):
        yield "the scores are right, but in another order than the matrix has"
    yield _stopped_early(metric, witnesses)
    yield _other_normalisation(witnesses)
    if _most(witnesses, lambda w: _steps_like(w, rca_matrix(w.matrix).floats(), metric)):
        yield "RCA is applied to the matrix, although it is 0/1 already"
    other = "mem" if metric == "fcm" else "fcm"
    if _most(witnesses, lambda w: _steps_like(w, w.matrix, other)):
        yield f"these are the scores of {other.upper()}; to audit that, give --kind {other}"
    yield _other_exponent(wrong)
    yield _floor(wrong)
    if witnesses[0].wrong.quantity == "complexity":
        yield "the fitness is right, so look at how the complexity is returned"


def _most(witnesses: Sequence[Witness], explains: Callable[[Witness], object]) -> bool:
    misses = (witness for witness in witnesses if not explains(witness))
    return bool(witnesses) and next(islice(misses, len(witnesses) // 4, None), None) is None


def _steps_like(witness: Witness, matrix: Array, metric: str) -> set[tuple[Order, int]]:
    """The orders and steps at which the plain iteration has the witness's scores."""
    orders: list[Order] = ["sweep", "simultaneous"] if metric == "fcm" else ["sweep"]
    return {
        (order, step)
        for order in orders
        for step, scores in enumerate(
            islice(float_iterates(matrix, metric, order=order), _MOST_STEPS)
        )
        if witness.is_like(with_mean_one(getattr(scores, witness.wrong.quantity)))
    }


def _stopped_early(metric: str, witnesses: list[Witness]) -> str | None:
    found = []
    for witness in witnesses[::-1]:
        found.append(_steps_like(witness, witness.matrix, metric))
        if found.count(set()) > len(witnesses) // 4:
            return None
    common = set.intersection(*filter(None, found))
    if not common:
        return "stopped early: these are true iterates, but the stopping rule ends too soon"
    order, step = min(common, key=lambda match: (match[1], match[0] != "sweep"))
    if step <= 1 and (order == "simultaneous" or metric == "mem" or step == 0):
        return f"stopped early: these are the {'degrees' if step else 'starting scores'}"
    if order == "sweep":
        made = (
            f"{step} steps" if metric == "mem" else f"{step} sweeps, or {2 * step} steps of Eq. 1"
        )
    else:
        # The odd steps of Eq. 1 are the sweeps that start from the complexity.
        made = f"{(step + 1) // 2} sweeps from Q = 1, or {step} steps of Eq. 1"
    return f"stopped early: these are the scores after {made}"


def _floor(wrong: list[Witness]) -> str | None:
    """Vanishing scores all come out near one level, and no error is far above it."""
    lifted = [w for w in wrong if w.wrong.expected.min() == 0 < w.wrong.got.min()]
    level = np.median([w.wrong.got.min() for w in lifted]) if len(lifted) > 1 else 1
    is_level = _most(lifted, lambda w: level / 5 < w.wrong.got.min() < 5 * level)
    if level > 0.25 or not is_level or not _most(wrong, lambda w: w.wrong.error < 50 * level):
        return None
    return f"a floor on scores, or a constant added to them: none falls much below {level:.1g}"


def _other_normalisation(witnesses: list[Witness]) -> str | None:
    """A straight line fits any two points, so only answers with three levels count."""

    def fits(x: Array, y: Array) -> bool:
        if not (np.isfinite(x).all() and np.isfinite(y).all()):
            return False
        line = np.polyval(np.polyfit(x, y, 1), x)
        return bool(np.ptp(y) > 0 and abs(line - y).max() < 1e-5 * np.ptp(y))

    telling = [w for w in witnesses if len(np.unique(w.wrong.expected.round(6))) > 2]
    if _most(telling, lambda w: fits(w.wrong.expected, w.wrong.got)):
        return "another normalisation: the scores are shifted too, as z-scores or min-max are"
    positive = [w for w in telling if w.wrong.expected.min() > 0]
    if _most(positive, lambda w: fits(np.log(w.wrong.expected), w.wrong.got)):
        return "another normalisation: these are the logarithms of the scores"
    if _most(positive, lambda w: fits(np.log(w.wrong.expected), np.log(w.wrong.got))):
        expected, got = positive[-1].wrong.expected, positive[-1].wrong.got
        power = np.polyfit(np.log(expected), np.log(got), 1)[0]
        return f"a wrong exponent: these are the scores to the power {power:.3g}"
    return None


def _other_exponent(wrong: list[Witness]) -> str | None:
    """The answers are fixed points of Q = (Σ F^a)^b, for other exponents than a = b = -1."""

    def is_fixed(inner: float, outer: float, witness: Witness) -> bool:
        complexity = (witness.matrix.T @ witness.wrong.got**inner) ** outer
        return witness.is_like(with_mean_one(witness.matrix @ complexity))

    positive = [w for w in wrong if w.wrong.quantity == "fitness" and w.wrong.got.min() > 1e-6]
    candidates = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0)]
    candidates += [pair for g in _GAMMAS for pair in ((-g, -1.0), (-g, -1 / g), (-1.0, -g))]
    for inner, outer in candidates:
        if _most(positive, partial(is_fixed, inner, outer)):
            return f"a wrong exponent: the scores fit Q = (sum of F^{inner:.3g})^{outer:.3g}"
    if _most(wrong, lambda w: w.wrong.got.min() < 1e-6 and w.wrong.expected.min() > 1e-3):
        return "scores collapse to 0, as they do with a wrong exponent, above 1, on 1/F"
    return None


def _breakdown(failures: Sequence[Outcome]) -> str | None:
    vectors = [failure.vector for failure in failures if "blocks" in failure.vector]
    if not vectors or failures[0].fault in (Fault.MALFORMED, Fault.MISSING):
        return None
    if not any(vector["determined"] for vector in vectors):
        return "on a disconnected matrix Eq. 1 can alternate for ever; sweeps (Eq. 13) do not"
    if all(not vector["blocks"][0]["survives"] for vector in vectors):
        return "some scores tend to 0 here, so 1/F overflows; keep them above, say, 1e-300"
    return None


def _other_function(witnesses: list[Witness]) -> str | None:
    from scipy.linalg import expm

    def by_degree(A: Array) -> Array:
        weights = np.nan_to_num(A.sum(axis=1) ** -0.5, posinf=0)
        return np.asarray(expm(A * np.outer(weights, weights)))

    def series(last: int, A: Array) -> Array:
        terms = [np.linalg.matrix_power(A, k) / float(factorial(k)) for k in range(last + 1)]
        return np.asarray(np.sum(terms, axis=0))

    def makes(mistake: Callable[[Array], Array], witness: Witness) -> bool:
        return witness.is_like(mistake(witness.matrix))

    def is_multiple(witness: Witness) -> bool:
        return np.allclose(with_mean_one(witness.wrong.got), with_mean_one(witness.wrong.expected))

    mistakes: dict[str, Callable[[Array], Array]] = {
        "exp is taken entry by entry, not of the matrix": np.exp,
        "the identity is left out": lambda A: expm(A) - np.eye(len(A)),
        "weights are ignored: every nonzero entry counts as 1": lambda A: expm(1.0 * (A != 0)),
        "loops are ignored": lambda A: expm(A - np.diag(np.diag(A))),
        "the diagonal of the result is set to 0": lambda A: expm(A) * (1 - np.eye(len(A))),
        "a wrong exponent: this is exp(-A)": lambda A: expm(-A),
        "another normalisation: A is divided by the roots of the degrees": by_degree,
        **{f"stopped early: the series ends at A^{n}": partial(series, n) for n in range(1, 60)},
    }
    witnesses = [w for w in witnesses if w.wrong.quantity == "communicability"]
    for cause, mistake in mistakes.items():
        if _most(witnesses, partial(makes, mistake)):
            return cause
    if _most(witnesses, is_multiple):
        return "another normalisation: the result is a multiple of exp(A)"
    return None
