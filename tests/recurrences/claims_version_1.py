"""A claims file as the first release read it. Every later release must read it unchanged."""

from nestsym.claims.api import ByInduction, Claim, Eq, TendsTo, integer, real, recurrence, sequence

n, c = integer("n"), real("c")
x = sequence("x")
(x,) = recurrence(Eq(x(0), c), Eq(x(n + 1), x(n) / 2 + 1))

Claim("limit", TendsTo(x(n), n, 2), says="The sequence settles at 2.")
wrong = Claim("bound", x(n) <= 2, given=[n >= 0], counterexample={c: 3, n: 0})
Claim(
    "bound.corrected",
    x(n) <= 2,
    given=[n >= 0, c <= 2],
    corrects=wrong,
    proof=ByInduction(n, x),
    cross_check=lambda random: {c: random.randint(-9, 2)},
)
