"""Random node features, and mpmath on the full matrices of the named models."""

from fractions import Fraction
from operator import mul
from random import Random
from typing import Any

import mpmath

from nestsym.claims.api import Values
from nestsym.claims.matrix_api import definition, expm

from .dynamics_experiments import BY_NUMERICAL_CALCULUS
from .experiments import BY_MPMATH, as_mpmath, eigenvalues, normal_metadegrees, rounded
from .named_models import (
    U1,
    U2,
    Psi_adm,
    a,
    a_any,
    b,
    b_any,
    clique_size,
    degree,
    h,
    intercept,
    k,
    k_within,
    m,
    neighbour_degree,
    q,
    slope,
    theta,
    u,
    u_0,
    u_of,
    v,
    v1,
    v2,
)
from .notation import n
from .orthogonal_maps import S


def _features(random: Random, nodes: int, low: int, high: int, unit: int) -> list[Fraction]:
    return [Fraction(value, unit) for value in random.sample(range(low, high + 1), nodes)]


def column(values: list[Fraction]) -> Any:
    return as_mpmath([values]).T


def activity_driven(activity: Any, attractiveness: Any, links: int) -> Any:
    """Each node sends its links to the others in proportion to their attractiveness."""
    sent = links * activity * attractiveness.T / sum(attractiveness)
    return sent + sent.T


def _metadegree(matrix: Any, end: int, towards: Any) -> Any:
    """The first (0) or last (-1) metadegree in normal form, with the sign that faces `towards`."""
    metadegrees = normal_metadegrees(matrix)
    vector = metadegrees[:, end % metadegrees.cols]
    return vector * mpmath.sign(mpmath.fdot(vector, towards))


def random_nodes(random: Random) -> Values:
    nodes, links = random.choice((2, 3, 3, 4)), random.randint(1, 3)
    activity, attractiveness = _features(random, nodes, 0, 8, 8), _features(random, nodes, 1, 9, 2)
    ones, rates = mpmath.ones(nodes, 1), column(activity)
    plain = activity_driven(rates, ones, links)
    attractive = activity_driven(rates, column(attractiveness), links) * nodes / links

    def communicability_metric() -> Any:
        metadegrees = mpmath.matrix([list(_metadegree(plain, end, ones)) for end in (0, -1)]).T
        left_inverse = (metadegrees.T * metadegrees) ** -1 * metadegrees.T
        return left_inverse * (BY_MPMATH[expm](plain) - mpmath.eye(nodes)) * left_inverse.T

    return {
        n: nodes,
        m: links,
        a: activity,
        b: attractiveness,
        k: _features(random, nodes, 1, 9, 2),
        q: random.choices((2, 2, 3, 4), k=nodes),
        definition(v1): lambda: _metadegree(plain, 0, ones),
        definition(v2): lambda: _metadegree(plain, -1, ones),
        definition(U1): lambda: _metadegree(attractive, 0, rates),
        definition(U2): lambda: _metadegree(attractive, -1, rates),
        definition(Psi_adm): communicability_metric,
        **BY_MPMATH,
    }


def equally_attractive(random: Random) -> Values:
    values = random_nodes(random)
    return {**values, b: [1] * values[n]}


def equal_cliques(random: Random) -> Values:
    """The mean activity is below, at or above the critical one."""
    values, size = random_nodes(random), random.choice((3, 4, 5))
    wanted = Fraction(random.randint(1, 3), 4 * (size - 2))
    activity = [rate * wanted * values[n] / sum(values[a]) for rate in values[a]]
    return {**values, a: activity, q: [size] * values[n], clique_size: size}


def _frame(first: Any, second: Any) -> Any:
    """An orthogonal matrix whose first columns are the two vectors, orthonormalised."""
    frame, triangle = mpmath.qr(mpmath.matrix([list(first), list(second)]).T)
    for place in (0, 1):
        frame[:, place] *= mpmath.sign(triangle[place, place])
    return frame


def two_subsets(random: Random) -> Values:
    """S takes the eigenvectors of the activity-driven model to those of a bipartite blockmodel.

    Its eigenvalues are k ± h. The two left sides of Eq. 10 are equally long, which fixes θ.
    """
    nodes, links = random.choice((2, 4)), random.randint(1, 3)
    activity = _features(random, nodes, 0, 8, 8)
    ones = mpmath.ones(nodes, 1)
    sides = column([(-1) ** (2 * node >= nodes) for node in range(nodes)])
    full = activity_driven(column(activity), ones, links)
    rotation = _frame(ones, sides) * _frame(*(_metadegree(full, end, ones) for end in (0, -1))).T
    high, *_, low = eigenvalues(full)
    stretch = mpmath.norm(ones) / mpmath.norm(column(activity))
    return {
        n: nodes,
        m: links,
        a: activity,
        k_within: rounded((high + low) / 2),
        h: rounded((high - low) / 2),
        theta: rounded(mpmath.log(stretch) / 2),
        S: rounded(rotation),
    }


def degree_function(random: Random) -> Values:
    """Any smooth u(k)."""
    rate = random.randint(1, 4)
    return {u_of: lambda degree: mpmath.sin(mpmath.mpf(degree) / rate) + 2, **BY_NUMERICAL_CALCULUS}


def constant_assortativity(random: Random) -> Values:
    """Eq. 51 as k u' = u + (𝒜/b) k², solved by a Taylor series around k = 1."""
    start, steepness, scale = random.randint(-3, 3), random.randint(1, 5), random.randint(1, 5)
    taylor = [mpmath.mpf(start)]
    for power in range(6):
        source = mpmath.binomial(2, power) * steepness / scale
        taylor.append(((1 - power) * taylor[power] + source) / (power + 1))
    return {
        u_of: lambda degree: mpmath.polyval(taylor[::-1], degree - 1),
        u_0: start,
        slope: steepness,
        b_any: scale,
        **BY_NUMERICAL_CALCULUS,
    }


def _line(xs: list[Any], ys: list[Any]) -> tuple[Any, Any]:
    """The intercept and the slope through the first two points; a level line if they coincide."""
    rise = (ys[1] - ys[0]) / (xs[1] - xs[0]) if xs[0] != xs[1] else 0
    return ys[0] - rise * xs[0], rise


def correlated_degrees(random: Random) -> Values:
    """With the lines that fit the neighbours' degree, against u/k and against k."""
    nodes = random.choice((2, 2, 3, 4))
    first, second = _features(random, nodes, 1, 9, 2), _features(random, nodes, 1, 9, 3)
    if nodes == 3:
        # A metadegree that is orthogonal to the other one and to (1, 1, 1) correlates nothing.
        first = [second[place - 1] - second[place - 2] for place in range(3)]
    features = list(zip(first, second, strict=True))
    full = [[(x * z + y * w) / nodes for z, w in features] for x, y in features]
    degrees = [sum(row) for row in full]
    neighbours = [sum(map(mul, row, degrees)) / sum(row) for row in full]
    ratios = [x / k_i for x, k_i in zip(first, degrees, strict=True)]
    fitted = (*_line(ratios, neighbours), *_line(degrees, neighbours))
    return {
        n: nodes,
        u: first,
        v: second,
        degree: lambda node: degrees[node - 1],
        neighbour_degree: lambda node: neighbours[node - 1],
        **dict(zip((a_any, b_any, intercept, slope), fitted, strict=True)),
        **BY_MPMATH,
    }
