"""Sections II and III.1: the two metrics, and the shape of a perfectly nested matrix."""

from collections.abc import Callable

from nestsym.claims.api import (
    INT,
    And,
    Defines,
    Definition,
    Eq,
    ForAll,
    If,
    Maximum,
    MinimumWhere,
    Proof,
    Step,
    Sum,
    Term,
    TermLike,
    between,
    define,
    integer,
    integers,
    recurrence,
    sequence,
)

n, i, j, k, alpha, N = integers("n i j k alpha N")
SCORE = "{}_{{#2}}^{{(#1)}}".format

Entries = Callable[[Term, Term], Term]


def each(index: Term, low: TermLike, high: TermLike, formula: Term) -> Term:
    return ForAll(index, formula, where=between(low, index, high))


def always(formula: Term) -> Term:
    return ForAll(n, formula, where=n >= 0)


def hypothesis(proof: Proof, formula: Term) -> Step:
    """The step at which a proof assumed this formula."""
    return next(step for step in proof.hypotheses if step.formula is formula)


# Only ratios are studied, so the iterates are left unnormalised; wu.normalisation shows that the
# factors of Eq. 2 cancel from them.
def fcm(entry: Entries, M: Term) -> tuple[Definition, ...]:
    F, Q = (sequence(name, SCORE(name), indices=2) for name in "FQ")
    return recurrence(
        Eq(F(n + 1, i), Sum(entry(i, alpha) * Q(n, alpha), (alpha, 1, M))),
        Eq(Q(n + 1, alpha), 1 / Sum(entry(i, alpha) * (1 / F(n, i)), (i, 1, N))),
        Eq(F(0, i), 1),
        Eq(Q(0, alpha), 1),
    )


def mem(entry: Entries, M: Term) -> tuple[Definition, ...]:
    F, Q = (sequence(name, SCORE(name), indices=2) for name in "FQ")
    return recurrence(
        Eq(F(n + 1, i), Sum(entry(i, alpha) * Q(n, alpha), (alpha, 1, M))),
        Eq(Q(n, alpha), MinimumWhere(F(n, i), (i, 1, N), Eq(entry(i, alpha), 1))),
        Eq(F(0, i), 1),
    )


any_matrix, any_width = sequence("matrix", r"\mathcal{M}_{#1 #2}", indices=2), integer("M")
any_F, any_Q = fcm(any_matrix, any_width)
normalised_F = define(
    "normalised_F", any_F(n, i) / (Sum(any_F(n, j), (j, 1, N)) / N), [n, i], SCORE(r"\hat{F}")
)
normalised_Q = define(
    "normalised_Q",
    any_Q(n, alpha) / (Sum(any_Q(n, j), (j, 1, any_width)) / any_width),
    [n, alpha],
    SCORE(r"\hat{Q}"),
)

Defines("wu.1", [any_F, any_Q], says="The fitness-complexity metric (FCM), before normalisation.")
Defines("wu.2", [normalised_F, normalised_Q], says="Scores are normalised to mean 1.")
Defines(
    "wu.3",
    mem(any_matrix, any_width),
    says="The minimal extremal metric (MEM), before normalisation.",
)

# Country i exports the first D_i products: Delta_i more than the country before it.
Delta = sequence("Delta", of=INT)
D = define("D", Sum(Delta(j), (j, 1, i)), [i])
H = define("H", Maximum(Delta(j), (j, 1, i)), [i])
exports = define("exports", If(alpha <= D(i), 1, 0), [i, alpha], r"\mathcal{M}_{#1 #2}")

STAIRCASE = [Delta(1) > 0, each(j, 1, N, Delta(j) >= 0)]

mem_F, mem_Q = mem(exports, D(N))
fcm_F, fcm_Q = fcm(exports, D(N))

# Countries with the same products form a group: group i has epsilon_i countries, and delta_i
# products more than the group before it.
m = integer("m")
delta, epsilon = sequence("delta", of=INT), sequence("epsilon", of=INT)
d = define("d", Sum(delta(j), (j, 1, i)), [i])
e = define("e", Sum(epsilon(j), (j, 1, i)), [i])

GROUPS = [m >= 1, each(j, 1, m, And(delta(j) > 0, epsilon(j) > 0))]


# The start is left open, because Eq. 1 also runs sweeps from a start that is not uniform.
start = sequence("start", "f_{#1}^{(0)}")
_f, _q = (sequence(name, SCORE(name), indices=2) for name in "fq")
f, q = recurrence(
    Eq(_f(n + 1, i), Sum(delta(j) * _q(n, j), (j, 1, i))),
    Eq(_q(n, i), 1 / Sum(epsilon(j) / _f(n, j), (j, i, m))),
    Eq(_f(0, i), start(i)),
)
UNIFORM = [*GROUPS, each(j, 1, m, Eq(start(j), 1))]

Defines("wu.13", [f, q], says="The FCM on groups. One such sweep is two steps of Eq. 1.")
