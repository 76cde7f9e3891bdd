"""A model from a formula for A_ij in node features, given by their values or by their moments."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import sympy

from nestsym.errors import InputError
from nestsym.lowrank import building
from nestsym.lowrank.entries import Entries, Kind, Reading, is_sequence, read
from nestsym.lowrank.floating import Floating
from nestsym.lowrank.parameters import NODE_COUNT, matched, refuse_unknown, substituted
from nestsym.lowrank.reduction import Reduction
from nestsym.lowrank.scalars import expression, scalar
from nestsym.lowrank.separation import separated
from nestsym.lowrank.symbolic import Symbolic, node_symbol

_HIGHEST_NAMED_MOMENT = 4
# The determinants that assume them independent grow too fast beyond this.
MOST_METADEGREES_WITHOUT_DATA = 6


class Formula:
    """A_ij, with `a_i` and `a_j` for the feature `a`, `n` for the size and `mean_a2` for ⟨a²⟩."""

    def __init__(self, link: Any) -> None:
        link, self.features = _with_features(link)
        self.basis, metric = separated(
            link, {node_symbol(x, "j"): x for x in self.features.values()}
        )
        self._moments: dict[Any, Any] = {}
        for degree in range(1, _HIGHEST_NAMED_MOMENT + 1):
            for factors in combinations_with_replacement(self.features.values(), degree):
                self.mean(sympy.Mul(*factors))
        side = len(self.basis)
        self.moment_matrix = sympy.Matrix(
            side, side, lambda a, b: self.mean(self.basis[a] * self.basis[b])
        )
        by_name = {symbol.name: symbol for symbol in self._moments.values()}
        self.metric = metric.xreplace({x: by_name.get(x.name, x) for x in metric.free_symbols})
        self.row = sympy.Matrix(1, side, self.basis)

    def mean(self, quantity: Any) -> Any:
        """The symbol for ⟨quantity⟩: `mean_a`, `mean_a2`, `mean_ab`."""
        if not quantity.has(*self.features.values()):
            return quantity
        if quantity not in self._moments:
            text = re.sub(r"_i\b|\*\*(?=\d)|\*(?!\*)", "", str(quantity)).replace("/", " over ")
            name = "_".join(["mean", *re.findall(r"[^\W_]+", text.replace("-", " minus "))])
            while name in {symbol.name for symbol in self._moments.values()}:
                name += "_"
            sign = "positive" if quantity.is_positive else "nonnegative"
            known = sign if quantity.is_nonnegative else "real"
            self._moments[quantity] = sympy.Symbol(name, **{known: True})
        return self._moments[quantity]

    def in_moments(self) -> Symbolic:
        """The features are taken to be general, so that the metadegrees are independent."""
        if len(self.basis) > MOST_METADEGREES_WITHOUT_DATA:
            raise InputError(
                f"a formula with more than {MOST_METADEGREES_WITHOUT_DATA} metadegrees needs data"
            )
        if inner := self.row.free_symbols - {*self.features.values()}:
            raise InputError(f"{min(map(str, inner))} is inside a metadegree, so it needs a value")
        sides = range(1, len(self.basis) + 1)
        minors = [sympy.expand(self.moment_matrix[:k, :k].det(method="berkowitz")) for k in sides]
        assumed = [minor for minor in minors if not minor.is_positive]
        gram, features = NODE_COUNT * self.moment_matrix, list(self.features.values())
        return Symbolic(gram, self.metric, self.row, NODE_COUNT, features, assumed).reduced()

    def with_data(self, given: Mapping[str, Any]) -> Reduction:
        columns = {x: feature_values(name, given) for name, x in self.features.items()}
        lengths = {name: len(columns[x].values) for name, x in self.features.items()}
        size = max(lengths.values())
        if min(lengths.values()) < size:
            counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
            raise InputError(f"every feature needs one value for each node, but {counts}")
        symbols = self.metric.free_symbols | self.row.free_symbols
        free = symbols - {*self._moments.values(), *columns}
        numbers = {name: value for name, value in given.items() if name not in self.features}
        values = matched(free | {NODE_COUNT}, {"n": size, **numbers})
        if values[NODE_COUNT] != size:
            raise InputError(f"n is {given['n']}, but the data are for {size} nodes")
        is_numeric = free <= {*values} and not sympy.Tuple(*values.values()).free_symbols
        if not is_numeric or max(column.kind for column in columns.values()) is not Kind.FLOAT:
            return building.of_factors(*self._factors(_exactly, columns, values))
        metadegrees, metric = self._factors(_in_floats, columns, values)
        model = Floating.of_factors(read(metadegrees, "V"), read(metric, "Delta"), None)

        def exact(reading: Reading) -> Reduction:
            """Certified digits start from the data, and not from rounded means of them."""
            data = {x: read(c.rationals(reading), str(x)) for x, c in columns.items()}
            return building.of_factors(*self._factors(_exactly, data, values))

        model.given = exact
        return model

    def _factors(
        self, evaluate: Callable[..., Any], columns: Mapping[Any, Entries], given: Mapping[Any, Any]
    ) -> tuple[Any, Any]:
        values, size = dict(given), int(given[NODE_COUNT])
        for quantity, symbol in self._moments.items():
            if self.metric.has(symbol) or self.row.has(symbol):
                total = evaluate(quantity, columns, size).sum()
                values[symbol] = expression(scalar(total, symbol.name)) / size
        found = [evaluate(x, columns, size) for x in substituted(self.row, values)]
        return np.array(found).reshape(-1, size).T, substituted(self.metric, values)


def _with_features(link: Any) -> tuple[Any, dict[str, Any]]:
    """The formula with one real symbol for each feature at each node, and those of node i."""
    indexed = {x: sympy.Symbol(f"{x.base}_{x.indices[0]}") for x in link.atoms(sympy.Indexed)}
    link = link.xreplace(indexed)
    features: dict[str, Any] = {}
    same = {}
    for symbol in sorted(link.free_symbols, key=str):
        if match := re.fullmatch(r"(.+)_([ij])", symbol.name):
            known = symbol.assumptions0 if symbol.is_real else {"real": True}
            feature = features.setdefault(match[1], sympy.Symbol(f"{match[1]}_i", **known))
            same[symbol] = node_symbol(feature, match[2])
        elif symbol.name == NODE_COUNT.name:
            same[symbol] = NODE_COUNT
    return link.xreplace(same), features


def feature_values(name: str, given: Mapping[str, Any]) -> Entries:
    if name not in given:
        raise InputError(f"{name} has no data: give every feature, or none")
    column = read(given[name], name)
    if not is_sequence(given[name]) or column.values.shape[1] != 1 or not column.values.size:
        raise InputError(
            f"{name} must be a list with one value for each node; its mean is mean_{name}"
        )
    return column


def _in_floats(quantity: Any, columns: Mapping[Any, Entries], size: int) -> Any:
    function = sympy.lambdify(list(columns), quantity, "numpy", dummify=True)
    with np.errstate(all="ignore"):
        return np.broadcast_to(
            function(*(c.floats().ravel() for c in columns.values())), size
        ).astype(float)


def _exactly(quantity: Any, columns: Mapping[Any, Entries], size: int) -> Any:
    used = [x for x in columns if quantity.has(x)]
    nodes = (
        list(zip(*(columns[x].values.ravel().tolist() for x in used), strict=True)) or [()] * size
    )
    found = {
        node: substituted(quantity, dict(zip(used, map(expression, node), strict=True)))
        for node in set(nodes)
    }
    return np.array([found[node] for node in nodes], dtype=object)


def of_formula(link: Any, given: Mapping[str, Any]) -> Reduction:
    link = expression(scalar(link, "the formula"))
    # A parameter goes in first, since it may decide what the metadegrees are, as in (a_i + a_j)^p.
    plain = [x for x in link.free_symbols if not re.fullmatch(r"n|mean_.*|.+_[ij]", str(x))]
    early = {name: value for name, value in given.items() if name in map(str, plain)}
    formula = Formula(substituted(link, matched(plain, early)))
    rest = {name: value for name, value in given.items() if name not in early}
    if formula.features.keys() & rest.keys():
        return formula.with_data(rest)
    return at_values(formula.in_moments(), rest, formula.features)


def at_values(
    model: Reduction, given: Mapping[str, Any], features: Collection[str] = ()
) -> Reduction:
    refuse_unknown(given, {*features, *map(str, model.parameters)})
    return model.substituted(matched(model.parameters, given)) if given else model
