"""The models of the paper, symbolic in whatever is not given."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy

from nestsym.errors import InputError
from nestsym.lowrank import building, formulas
from nestsym.lowrank.blockmodel import general_blockmodel
from nestsym.lowrank.entries import Kind, is_sequence
from nestsym.lowrank.features import Formula, at_values, feature_values
from nestsym.lowrank.parameters import NODE_COUNT as n
from nestsym.lowrank.parameters import refuse_unknown
from nestsym.lowrank.products import product
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import expression, scalar
from nestsym.lowrank.symbolic import Symbolic

Given = Mapping[str, Any]

a_i, a_j, b_i, b_j, k_i, k_j = sympy.symbols("a_i a_j b_i b_j k_i k_j", positive=True)
m, mean_a, mean_b, mean_k, mean_q, q = sympy.symbols(
    "m mean_a mean_b mean_k mean_q q", positive=True
)
u_i, u_j, v_i, v_j = sympy.symbols("u_i u_j v_i v_j", real=True)
w = sympy.Symbol("w", nonnegative=True)


def _of_link(
    link: Any, given: Given, adjust: Callable[[Symbolic], Symbolic] = lambda x: x
) -> Reduction:
    formula = Formula(link)
    if not formula.features.keys() & given.keys():
        return at_values(adjust(formula.in_moments()), given, formula.features)
    for name, feature in formula.features.items():
        if feature.is_positive:
            _refuse_below(0, name, given)
    return formula.with_data(given)


def _refuse_below(least: int, name: str, given: Given) -> None:
    column = feature_values(name, given)
    values = column.values.ravel()
    if column.kind is Kind.SYMBOLIC:
        below = [bool((expression(x) - least).is_negative) for x in values]
    else:
        below = (values < least).tolist()
    if any(below):
        place = below.index(True)
        raise InputError(f"{name}[{place}] is {values[place]}, but it must be at least {least}")


def _in_diagonal_gauge(model: Symbolic) -> Symbolic:
    """Eqs. 3-4: for a metric with a zero diagonal, the normal form in which B is diagonal."""
    ratio = sympy.sqrt(model.J[1, 1] / model.J[0, 0])
    x, y = sympy.eye(2).columnspace()
    change = sympy.Matrix.hstack(*formulas.lorentzian_metadegrees(x, y, ratio))
    scale = sympy.sqrt(model.Delta[0, 1] * ratio / 2)
    gram = formulas.network(scale * change.T, model.J).applyfunc(sympy.expand)
    return model.with_factors(gram, sympy.diag(1, -1), scale * (model.V * change))


def configuration(given: Given) -> Reduction:
    def in_degrees(model: Symbolic) -> Symbolic:
        """The metadegree K of Sec. 2, for which Δ = 1."""
        weight = model.Delta[0, 0]
        return model.with_factors(model.J * weight, sympy.eye(1), model.V * sympy.sqrt(weight))

    return _of_link(formulas.configuration_link(k_i, k_j, n, mean_k), given, in_degrees)


def activity_driven(given: Given) -> Reduction:
    return _of_link(formulas.activity_driven_link(a_i, a_j, m, n), given, _in_diagonal_gauge)


def attractiveness(given: Given) -> Reduction:
    link = formulas.attractiveness_link(a_i, a_j, b_i, b_j, m, n, mean_b)
    return _of_link(link, given, _in_diagonal_gauge)


def simplicial(given: Given) -> Reduction:
    """The clique size is a constant `q`, data beside the activities, or `mean_q` with `w`."""
    if is_sequence(given.get("q")):
        _refuse_below(2, "q", given)
        activities, sizes = (feature_values(name, given).expressions() for name in "aq")
        if len(sizes) != len(activities):
            raise InputError(f"q has {len(sizes)} values but a has {len(activities)}")
        weights = list(map(formulas.clique_weight, activities, sizes))
        rest = {name: value for name, value in given.items() if name != "q"}
        given = {**rest, "mean_q": sum(sizes) / len(sizes), "w": sum(weights) / len(sizes)}
    varies = bool({"mean_q", "w"} & given.keys())
    size, weight = (mean_q, w) if varies else (q, formulas.clique_weight(mean_a, q))
    if size.name in given and (expression(scalar(given[size.name], size.name)) - 2).is_negative:
        raise InputError(f"a clique has two nodes or more, but {size} is {given[size.name]}")

    def with_cliques(model: Symbolic) -> Symbolic:
        return Symbolic(
            model.J, model.Delta, model.V, n, model.features, [*model.assumed, size - 1]
        )

    return _of_link(formulas.simplicial_link(a_i, a_j, n, size, weight), given, with_cliques)


def degree_correlated(given: Given) -> Reduction:
    return _of_link(formulas.degree_correlated_link(u_i, u_j, v_i, v_j, n), given)


def blockmodel(given: Given) -> Reduction:
    return at_values(general_blockmodel(), given)


def kronecker(given: Given) -> Reduction:
    """The power `tau` of `base`: a model or a matrix, by default [[a, b], [b, c]]."""
    rest = {name: value for name, value in given.items() if name not in ("base", "tau")}
    a, b, c = sympy.symbols("a b c", nonnegative=True)
    base = given.get("base")
    if base is None:
        base = Symbolic.of_factors(sympy.eye(2), sympy.Matrix([[a, b], [b, c]]), [a + b + c])
    elif not isinstance(base, Reduction):
        base = building.of_matrix(base)
    refuse_unknown(rest, {"base", "tau", *map(str, base.parameters)})
    tau = given.get("tau", sympy.Symbol("tau", positive=True, integer=True))
    return product([(at_values(base, rest), tau)])


MODELS = {
    "configuration": configuration,
    "activity-driven": activity_driven,
    "attractiveness": attractiveness,
    "simplicial": simplicial,
    "degree-correlated": degree_correlated,
    "blockmodel": blockmodel,
    "kronecker": kronecker,
}


def named(name: str, given: Given) -> Reduction:
    key = name.lower().replace("_", "-")
    if key not in MODELS:
        raise InputError(f"there is no model named {name}: choose from {', '.join(MODELS)}")
    return MODELS[key](given)
