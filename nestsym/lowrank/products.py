"""Products and Kronecker powers of models (Sec. 5), held as their factors."""

import itertools
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from typing import Any

import numpy as np
import sympy

from nestsym.errors import InputError
from nestsym.lowrank import building, formulas, product_entries, product_spectrum, product_vectors
from nestsym.lowrank.classes import merged
from nestsym.lowrank.entries import Kind, as_array, read
from nestsym.lowrank.functions import Function
from nestsym.lowrank.parameters import substituted
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Case, Core, Diagonal, Entry, Part, Reduction, Times
from nestsym.lowrank.scalars import expression, scalar
from nestsym.lowrank.symbolic import Symbolic

MOST_FACTORS = 10_000
# How large a product may be when it has to be multiplied out: its rank, and the entries of V.
_MOST_RANK = {Kind.RATIONAL: 256, Kind.FLOAT: 4096, Kind.SYMBOLIC: 16}
_MOST_METADEGREES = {Kind.RATIONAL: 10**6, Kind.FLOAT: 10**8, Kind.SYMBOLIC: 10**4}

Powers = Sequence[tuple[Reduction, Any]]


class StaysFactored(InputError):
    """The answer would need the product multiplied out, which is too large."""


def product(powers: Powers) -> Reduction:
    flat: list[tuple[Reduction, Any]] = []
    for model, given in powers:
        tau = _checked_power(given)
        if not isinstance(model, Product):
            flat.append((model, tau))
        elif len(model.powers) == 1:
            flat.append((model.powers[0][0], model.powers[0][1] * tau))
        elif isinstance(tau, int):
            flat += model.powers * tau
        else:
            raise InputError("only a single model can be raised to a symbolic power")
        _checked_power(sum(tau for _, tau in flat if isinstance(tau, int)) or 1)
    if any(model.kind is Kind.SYMBOLIC for model, _ in flat):
        flat = _exact(flat, "exact")
    return flat[0][0] if len(flat) == 1 and flat[0][1] == 1 else Product(flat)


def _exact(powers: Powers, version: str) -> list[tuple[Reduction, Any]]:
    """Floats are made exact before they are multiplied, since rounding would spoil the digits."""
    return [(getattr(model, version, model), tau) for model, tau in powers]


def _checked_power(tau: Any) -> Any:
    if getattr(tau, "free_symbols", None):
        return tau
    value = expression(scalar(tau, "tau"))
    if not (value.is_Integer and 1 <= value <= MOST_FACTORS):
        raise InputError(
            f"a product has a whole number of factors from 1 to {MOST_FACTORS:,}, not {tau}"
        )
    return int(value)


class Product(Reduction):
    def __init__(self, powers: Powers) -> None:
        self.powers = list(powers)
        models = [model for model, _ in powers]
        # The spectrum does not depend on the order of the factors.
        self.exponents = {x: sum(tau for model, tau in powers if model is x) for x in models}
        self.size = math.prod(model.size**tau for model, tau in self.exponents.items())
        self._is_counted = all(isinstance(tau, int) for _, tau in powers)
        self.has_nodes = self._is_counted and all(model.has_nodes for model in models)
        self.parameters = frozenset(
            sympy.Tuple(*self.exponents.values()).free_symbols.union(
                *(x.parameters for x in models)
            )
        )
        self.kind = Kind.SYMBOLIC if self.parameters else max(model.kind for model in models)
        self.assumed = tuple(dict.fromkeys(x for model in models for x in model.assumed))
        self.borderline = any(model.borderline for model in models)
        self.tolerance = max((x.tolerance for x in models if x.tolerance is not None), default=None)

    def substituted(self, values: Mapping[Any, Any]) -> Reduction:
        models = {
            x: x.substituted({s: values[s] for s in x.parameters & {*values}})
            for x in self.exponents
        }
        return product(
            [(models[x], substituted(sympy.S.One * tau, values)) for x, tau in self.powers]
        )

    def cases(self) -> list[Case]:
        """Eqs. 14, 15, 21 and 22."""
        found = []
        for chosen in itertools.product(*(model.cases() for model in self.exponents)):
            pairs = list(zip(chosen, self.exponents.values(), strict=True))
            rank = sympy.Mul(*(sympy.Pow(case.rank, tau) for case, tau in pairs))
            excess = sympy.Mul(
                *(sympy.Pow(2 * case.signature - case.rank, tau) for case, tau in pairs)
            )
            condition = sympy.And(*(case.condition for case in chosen))
            if condition is not sympy.false:
                found.append(Case(rank, formulas.product_signature(rank, excess), condition))
        return merged(found)

    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        return product_spectrum.eigenvalues(self.exponents, self.kind, digits)

    def threshold(self, digits: int | None) -> Any:
        if all(case.signature == 0 for case in self.cases()):
            return None
        return product_spectrum.threshold(self.exponents, self.kind, digits)

    def _multiplied(self, field: str, height: Any = 1) -> Any:
        """Eq. 11: V, Δ and J are the Kronecker products of the factors' own."""
        factors = {model: as_array(getattr(model, field)()) for model in self.exponents}
        width = math.prod(factors[model].shape[1] ** tau for model, tau in self.powers)
        if (
            not self._is_counted
            or width > _MOST_RANK[self.kind]
            or height * width > _MOST_METADEGREES[self.kind]
        ):
            raise StaysFactored(
                "the product is too large to multiply out: its class, multiplicities(), threshold"
                " and single entries with digits are within reach"
            )
        whole = reduce(np.kron, (factors[model] for model, tau in self.powers for _ in range(tau)))
        entries = read(whole, "the product")
        return entries.floats() if self.kind is Kind.FLOAT else entries.expressions()

    def metadegrees(self) -> Any:
        self.check_nodes()
        return self._multiplied("metadegrees", self.size)

    def metric(self) -> Any:
        return self._multiplied("metric")

    def gram(self) -> Any:
        return self._multiplied("gram")

    @cached_property
    def _expanded(self) -> Reduction:
        return building.of_factors(self.metadegrees(), self.metric())

    def normal_form(self) -> tuple[Any, Any]:
        return self._expanded.normal_form()

    def eigenvectors(self, digits: int | None) -> Any:
        if self.kind is not Kind.FLOAT or digits is None:
            return self._expanded.eigenvectors(digits)
        exact = Product(_exact(self.powers, "exact"))
        if exact.cases() != self.cases():
            raise InputError("a factor has its rank only within the tolerance: make it exact")
        return exact.eigenvectors(digits)

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        if self.kind is Kind.FLOAT and digits is not None:
            version = "exact_factors" if isinstance(part, Core) else "exact"
            return Product(_exact(self.powers, version)).evaluate(f, part, digits)
        if isinstance(part, Core):
            return self._core(f, digits)
        if isinstance(part, Entry) and self.has_nodes and not self.parameters:
            if digits is None or self.kind is Kind.SYMBOLIC:
                with suppress(StaysFactored):
                    return self._expanded.evaluate(f, part, digits)
            return product_entries.entry(self.powers, f, part, self.kind, digits)
        if isinstance(part, Diagonal | Times) and self.has_nodes and self.cases()[0].rank:
            self.check_room(self.size)
            if self.kind is Kind.FLOAT:
                return product_vectors.vector(self.powers, f, part)
            if self.kind is Kind.RATIONAL and isinstance(part, Diagonal) and digits is not None:
                return product_entries.diagonal(self.powers, f, digits)
        return self._expanded.evaluate(f, part, digits)

    def _core(self, f: Function, digits: int | None) -> Any:
        """It needs only J and Δ, however many nodes there are."""
        gram, metric = self.gram(), self.metric()
        if self.kind is Kind.SYMBOLIC:
            model = Symbolic(
                gram, metric, sympy.zeros(1, gram.rows), sympy.S.One * self.size, (), self.assumed
            )
            return model.evaluate(f, Core(), digits)
        if self.kind is Kind.FLOAT:
            return building.of_factors(np.linalg.cholesky(gram).T, metric, 0).evaluate(
                f, Core(), None
            )
        exact = (read(matrix, "the product").rationals() for matrix in (metric, gram))
        return Rational(None, *exact).evaluate(f, Core(), digits)
