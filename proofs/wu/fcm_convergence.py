"""Lemma 1, with Eqs. 23 to 27: the FCM's score ratios fall at every sweep, so they converge."""

from nestsym.claims.api import (
    And,
    By,
    Claim,
    Converges,
    Eq,
    If,
    Lambda,
    Lemma,
    Limit,
    Proof,
    Reason,
    Script,
    TendsTo,
    Term,
    TermLike,
    at,
    between,
    define,
    falls_to_its_limit,
    lemma,
    reals,
)
from nestsym.nested.formulas import fitness_ratio_step

from .experiments import iterate_fcm
from .fcm_ratios import complexity_ratio_rule, eq21, first_x, fitness_ratio_rule, x_step
from .fcm_sweeps import SWEEPS, ratios_in_range, scores_positive, x, y
from .notation import UNIFORM, always, delta, each, epsilon, i, j, m, n

# Eqs. 17 and 19 have one form, which grows with both of the ratios in it.
own, other, p, larger_p, s, larger_s = reals("own other p larger_p s larger_s")
rule_is_monotone = Lemma(
    "rule_is_monotone",
    And(own > 0, other > 0, p >= 0, p <= larger_p, s <= larger_s, larger_s < 1)
    >> And(
        fitness_ratio_step(own, other, p, s) <= fitness_ratio_step(own, other, larger_p, larger_s),
        ((p < larger_p) | And(p > 0, s < larger_s))
        >> (
            fitness_ratio_step(own, other, p, s)
            < fitness_ratio_step(own, other, larger_p, larger_s)
        ),
    ),
    By(),
)


def x_rule_grows(group: Term, smaller: tuple[Term, Term], larger: tuple[Term, Term]) -> Reason:
    """Eq. 17 at two pairs (y_i, x_{i-1})."""
    return _grows(delta(group), delta(group + 1), smaller, larger)


def y_rule_grows(group: Term, smaller: tuple[Term, Term], larger: tuple[Term, Term]) -> Reason:
    """Eq. 19 at two pairs (x_i, y_{i+1})."""
    return _grows(epsilon(group + 1), epsilon(group), smaller, larger)


def _grows(own: Term, other: Term, small: tuple[Term, Term], large: tuple[Term, Term]) -> Reason:
    return rule_is_monotone.at(
        own=own, other=other, p=small[0], s=small[1], larger_p=large[0], larger_s=large[1]
    )


def x_fall(step: TermLike) -> Term:
    return each(j, 1, m - 1, x(step + 1, j) < x(step, j))


def y_fall(step: TermLike) -> Term:
    return each(j, 1, m - 1, y(step + 1, j) < y(step, j))


@lemma(And(SWEEPS, n >= 0, x_fall(n)) >> y_fall(n))
def complexity_ratios_follow(proof: Proof) -> None:
    falls = (i >= 1) >> And(y(n + 1, i) <= y(n, i), (i < m) >> (y(n + 1, i) < y(n, i)))
    with proof.induction(i, m, of=falls, downward=True) as groups:
        groups.base.by(ratios_in_range.at(), ratios_in_range.at(n=n + 1))
        for step in (n, n + 1):
            groups.step.by(complexity_ratio_rule.at(n=step, i=i - 1))
            groups.step.by(ratios_in_range.at(n=step, i=i - 1), ratios_in_range.at(n=step))
        groups.step.by(y_rule_grows(i - 1, (x(n + 1, i - 1), y(n + 1, i)), (x(n, i - 1), y(n, i))))


@lemma(And(SWEEPS, n >= 0, y_fall(n)) >> x_fall(n + 1))
def fitness_ratios_follow(proof: Proof) -> None:
    falls = (i < m) >> And(x(n + 2, i) <= x(n + 1, i), (i >= 1) >> (x(n + 2, i) < x(n + 1, i)))
    with proof.induction(i, 0, of=falls) as groups:
        groups.base.by(ratios_in_range.at(), ratios_in_range.at(n=n + 1))
        for step in (n, n + 1):
            groups.step.by(fitness_ratio_rule.at(n=step + 1, i=i + 1))
            groups.step.by(ratios_in_range.at(n=step, i=i + 1), ratios_in_range.at(n=step))
        groups.step.by(
            x_rule_grows(i + 1, (y(n + 1, i + 1), x(n + 2, i)), (y(n, i + 1), x(n + 1, i)))
        )


# All that convergence needs of the start is that the first sweep lowers the fitness ratios.
FALLING = And(SWEEPS, x_fall(0))


@lemma(And(FALLING, n >= 0) >> And(x_fall(n), y_fall(n)))
def ratios_fall(proof: Proof) -> None:
    with proof.induction(n, of=x_fall(n)) as sweeps:
        sweeps.step.by(complexity_ratios_follow.at(), fitness_ratios_follow.at())
    proof.by(complexity_ratios_follow.at())


@lemma(And(*UNIFORM) >> FALLING)
def uniform_start_falls(proof: Proof) -> None:
    proof.use(proof.have(SWEEPS), scores_positive)
    proof.by(eq21, ratios_in_range)


def from_falling_start(proof: Proof) -> None:
    proof.use(proof.apply(uniform_start_falls), scores_positive)


def by(*reasons: Reason) -> Script:
    def script(proof: Proof) -> None:
        from_falling_start(proof)
        proof.by(*reasons)

    return script


Claim(
    "wu.23",
    And(Eq(x(1, 1), first_x(y(0, 1))), first_x(y(0, 1)) < 1, Eq(1, x(0, 1))),
    given=[UNIFORM, m >= 2],
    says="The first sweep lowers the first fitness ratio.",
    misprint="The subscript and superscript of y are exchanged: y_0^(1) stands for y_1^(0).",
    proof=by(fitness_ratio_rule.at(n=1, i=1), ratios_in_range.at(n=0, i=1), eq21.at(i=1)),
    cross_check=iterate_fcm,
)
for number, ratio, name in (("24", x, "fitness"), ("25", y, "complexity")):
    Claim(
        f"wu.{number}",
        ratio(1, i) < ratio(0, i),
        given=[UNIFORM, between(1, i, m - 1)],
        says=f"The first sweep lowers every {name} ratio.",
        proof=by(ratios_fall.at(n=0)),
        cross_check=iterate_fcm,
    )


def around(group: TermLike) -> list[Reason]:
    """What is known of a group's ratios at sweeps n - 1 to n + 1."""
    rules = [fitness_ratio_rule.at(n=step, i=group) for step in (n, n + 1)]
    ranges = [ratios_in_range.at(n=s, i=g) for s in (n - 1, n) for g in (group, group - 1)]
    return [*rules, *ranges, ratios_fall.at(n=n - 1), ratios_fall.at()]


Claim(
    "wu.26",
    And(
        Eq(x(n + 1, 1), first_x(y(n, 1))),
        first_x(y(n, 1)) < first_x(y(n - 1, 1)),
        Eq(first_x(y(n - 1, 1)), x(n, 1)),
    ),
    given=[UNIFORM, m >= 2, n >= 1],
    says="Every later sweep lowers the first fitness ratio.",
    proof=by(*around(1)),
    cross_check=iterate_fcm,
)

halfway = fitness_ratio_step(delta(i), delta(i + 1), y(n - 1, i), x(n + 1, i - 1))
Claim(
    "wu.27",
    And(
        Eq(x(n + 1, i), x_step(n + 1, i)),
        x_step(n + 1, i) < halfway,
        halfway < x_step(n, i),
        Eq(x_step(n, i), x(n, i)),
    ),
    given=[UNIFORM, n >= 1, between(2, i, m - 1)],
    says="Every later sweep lowers the other fitness ratios too.",
    misprint="The last x_i stands for x_i^(n).",
    proof=by(
        *around(i),
        x_rule_grows(i, (y(n, i), x(n + 1, i - 1)), (y(n - 1, i), x(n + 1, i - 1))),
        x_rule_grows(i, (y(n - 1, i), x(n + 1, i - 1)), (y(n - 1, i), x(n, i - 1))),
    ),
    cross_check=iterate_fcm,
)

X = define("X", If(i < 1, 0, Limit(x(n, i), n)), [i], "x_{#1}")
Y = define("Y", If(i >= m, 0, Limit(y(n, i), n)), [i], "y_{#1}")


@lemma(
    And(FALLING, between(1, i, m - 1))
    >> And(
        TendsTo(x(n, i), n, X(i)),
        TendsTo(y(n, i), n, Y(i)),
        X(i) >= 0,
        Y(i) >= 0,
        always(And(X(i) < x(n, i), Y(i) < y(n, i))),
        X(i) < 1,
        Y(i) < 1,
    )
)
def ratios_converge(proof: Proof) -> None:
    proof.use(at(X), at(Y))
    for ratio in (x, y):
        falling = falls_to_its_limit.at(f=Lambda(n, ratio(n, i)), a=0)
        proof.use(proof.apply(falling, ratios_fall, ratios_in_range))
    above = always(And(X(i) < x(n, i), Y(i) < y(n, i)))
    with proof.show(above) as strictly:
        strictly.by(ratios_fall.at(), strictly.have(And(X(i) <= x(n + 1, i), Y(i) <= y(n + 1, i))))
    proof.by(strictly.at(n=1), ratios_in_range.at(n=0), ratios_in_range.at(n=1))


lemma1 = Claim(
    "wu.lemma-1",
    And(Converges(x(n, i), n), Converges(y(n, i), n)),
    given=[UNIFORM, between(1, i, m - 1)],
    says="Lemma 1: on a perfectly nested matrix all ratios of FCM scores converge.",
    proof=by(ratios_converge.at()),
    cross_check=iterate_fcm,
)
