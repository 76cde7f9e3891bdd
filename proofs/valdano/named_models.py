"""The named models of Section 2.1 and Appendices A and B, from the features of their nodes."""

from nestsym.claims.api import (
    If,
    Ne,
    Sum,
    as_term,
    define,
    floor,
    function,
    real,
    reals,
    sequence,
    sqrt,
    substitute,
)
from nestsym.lowrank import formulas

from .moments import QUARTER, F, at_some_pair, not_proportional
from .notation import Delta, Psi, V, each, i, j, mean, n, r, vector
from .vector_pairs import diagonal, model, side_by_side

# The configuration model: node i has expected degree k_i.
k = sequence("k")
mean_k, mean_kk = mean("mean_k", k(i), "k"), mean("mean_k2", k(i) ** 2, "k^2")
A_cm = model("A_cm", formulas.configuration_link(k(i), k(j), n, mean_k), r"A^{(cm)}")
CONFIGURATION = [n >= 1, mean_k > 0]

# The activity-driven model: node i is active at the rate a_i, and then makes m links.
a, m = sequence("a"), real("m")
mean_a, mean_aa = mean("mean_a", a(i), "a"), mean("mean_a2", a(i) ** 2, "a^2")
Omega = vector("Omega", a(i))
A_adm = model("A_adm", formulas.activity_driven_link(a(i), a(j), m, n), r"A^{(adm)}")
UNEQUAL_ACTIVITIES = at_some_pair(Ne(a(i), a(j)))
ACTIVITY_DRIVEN = [UNEQUAL_ACTIVITIES, m > 0]

v1, v2 = (
    define(f"v_{place}", sqrt(m / (2 * n)) * mean_aa**QUARTER * direction)()
    for place, direction in enumerate(formulas.lorentzian_metadegrees(F, Omega, sqrt(mean_aa)), 1)
)
NORMAL_FORM = {V: side_by_side(v1, v2), Delta: diagonal(1, -1), r: as_term(2)}
Psi_adm = define("Psi_adm", substitute(Psi, NORMAL_FORM), latex=r"\Psi_{adm}")()

# The blockmodel of two subsets onto which it is mapped, after a hyperbolic rotation by theta.
half = floor(n / 2)
F1, F2 = vector("F_1", If(i <= half, 1, 0)), vector("F_2", If(i <= half, 0, 1))
k_within, h, theta = reals("k h theta")

# With attractiveness: the links go to node j in proportion to b_j.
b = sequence("b")
mean_b, mean_bb = mean("mean_b", b(i), "b"), mean("mean_b2", b(i) ** 2, "b^2")
mean_ab = mean("mean_ab", a(i) * b(i), "ab")
Sigma = vector("Sigma", b(i) / mean_b)
A_attractive = model("A", formulas.attractiveness_link(a(i), a(j), b(i), b(j), m, n, mean_b))
ATTRACTIVENESS = [n >= 1, m > 0, mean_b > 0]
INDEPENDENT_FEATURES = not_proportional(a, b)

rho = define("rho", mean_bb / (mean_b**2 * mean_aa))()
U1, U2 = (
    define(f"U_{place}", rho**QUARTER / sqrt(2) * direction)()
    for place, direction in enumerate(formulas.lorentzian_metadegrees(Omega, Sigma, sqrt(rho)), 1)
)

# The simplicial model: an active node i makes a clique of size q_i.
q, clique_size = sequence("q"), real("size", latex="q")
mean_q = mean("mean_q", q(i), "q")
weight = mean("mean_weight", formulas.clique_weight(a(i), q(i)), "a(q-1)(q-2)")
A_simplicial = model("A", formulas.simplicial_link(a(i), a(j), n, mean_q, weight))
SIMPLICIAL = [UNEQUAL_ACTIVITIES, each(i, n, q(i) >= 2)]

# The model with degree-degree correlations, whose metadegrees are u and v.
u, v = sequence("u"), sequence("v")
mean_u, mean_v = mean("mean_u", u(i), "u"), mean("mean_v", v(i), "v")
A_correlated = model("A", formulas.degree_correlated_link(u(i), u(j), v(i), v(j), n))
degree = define("k", mean_u * u(i) + mean_v * v(i), [i])
neighbour_degree = define(
    "k_nn", Sum(A_correlated[i, j] * degree(j), (j, 1, n)) / degree(i), [i], r"k^{(nn)}_{#1}"
)
intercept, slope = real("c"), real("assortativity", latex=r"\mathcal{A}")
u_of, u_0 = function("u"), real("u_0")
a_any, b_any = reals("a b")
