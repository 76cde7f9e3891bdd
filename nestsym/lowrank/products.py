"""Products and Kronecker powers of models (Sec. 5), held as their factors."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np
import sympy
from flint import fmpq_mat

from nestsym.errors import InputError
from nestsym.lowrank import building, formulas, product_entries, product_spectrum, product_vectors
from nestsym.lowrank.classes import merged
from nestsym.lowrank.entries import Kind, Reading, as_array, read
from nestsym.lowrank.floating import Floating, beside_symbols, only_within_tolerance, rounding_bound
from nestsym.lowrank.functions import Function
from nestsym.lowrank.parameters import substituted
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Case, Core, Diagonal, Entry, Part, Reduction, Times
from nestsym.lowrank.scalars import expression, scalar
from nestsym.lowrank.signs import Signs
from nestsym.lowrank.symbolic import Symbolic

MOST_FACTORS = 10_000
# How large a product may be when it has to be multiplied out: its rank, and the entries of V.
_MOST_RANK = {Kind.RATIONAL: 256, Kind.FLOAT: 4096, Kind.SYMBOLIC: 16}
_MOST_METADEGREES = {Kind.RATIONAL: 10**6, Kind.FLOAT: 10**8, Kind.SYMBOLIC: 10**4}
# As in a single float model, whose rank would be lower beyond this.
_MOST_CONDITION_OF_GRAM = 1e14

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
            _checked_power(len(model.powers) * tau)
            flat += model.powers * tau
        else:
            raise InputError("only a single model can be raised to a symbolic power")
    _checked_power(sum(tau for _, tau in flat if isinstance(tau, int)) or 1)
    if any(model.kind is Kind.SYMBOLIC for model, _ in flat):
        flat = _exact(flat, cache(beside_symbols))
    return flat[0][0] if len(flat) == 1 and flat[0][1] == 1 else Product(flat)


def _exact(powers: Powers, convert: Callable[[Floating], Reduction]) -> list[tuple[Reduction, Any]]:
    """Floats are made exact before they are multiplied, since rounding would spoil the digits."""
    return [(convert(x) if isinstance(x, Floating) else x, tau) for x, tau in powers]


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
        # The spectrum does not depend on the order of the factors.
        self.exponents: dict[Reduction, Any] = {}
        for model, tau in powers:
            self.exponents[model] = self.exponents.get(model, 0) + tau
        models = list(self.exponents)
        self.size = math.prod(model.size**tau for model, tau in self.exponents.items())
        self._is_counted = all(isinstance(tau, int) for _, tau in powers)
        self.has_nodes = self._is_counted and all(model.has_nodes for model in models)
        in_powers = frozenset(sympy.Tuple(*self.exponents.values()).free_symbols)
        self.parameters = in_powers.union(*(model.parameters for model in models))
        self.kind = Kind.SYMBOLIC if self.parameters else max(model.kind for model in models)
        self.assumed = tuple(dict.fromkeys(x for model in models for x in model.assumed))
        self.borderline = any(model.borderline for model in models)
        if self.kind is Kind.FLOAT:
            floats = [(x, tau) for x, tau in self.exponents.items() if isinstance(x, Floating)]
            # The factors' rounding errors add up.
            rounding = sum(tau * rounding_bound(x.size, x.tolerance) for x, tau in floats)
            self.tolerance = max(rounding, *(x.tolerance or 0 for x, _ in floats))

    def substituted(self, values: Mapping[Any, Any]) -> Reduction:
        models = {
            x: x.substituted({s: values[s] for s in x.parameters & {*values}})
            for x in self.exponents
        }
        return product(
            [(models[x], substituted(sympy.S.One * tau, values)) for x, tau in self.powers]
        )

    def cases(self) -> list[Case]:
        return self._cases

    @cached_property
    def _cases(self) -> list[Case]:
        """Eqs. 14, 15, 21 and 22."""
        found, signs = [], Signs(self.assumed)
        # Only factors that share a parameter can rule out each other's classes.
        uses = [symbol for model in self.exponents for symbol in model.parameters]
        are_tied = len(uses) > len(set(uses))
        for chosen in itertools.product(*(model.cases() for model in self.exponents)):
            pairs = list(zip(chosen, self.exponents.values(), strict=True))
            rank = sympy.Mul(*(sympy.Pow(case.rank, tau) for case, tau in pairs))
            excess = sympy.Mul(
                *(sympy.Pow(2 * case.signature - case.rank, tau) for case, tau in pairs)
            )
            condition = sympy.And(*(case.condition for case in chosen))
            if condition.free_symbols and are_tied and not signs.allows(condition):
                continue
            if condition is not sympy.false:
                found.append(Case(rank, formulas.product_signature(rank, excess), condition))
        return merged(found)

    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        self._check_counted(digits)
        return product_spectrum.eigenvalues(self.exponents, self.kind, digits)

    def threshold(self, digits: int | None) -> Any:
        if all(case.signature == 0 for case in self.cases()):
            return None
        self._check_counted(digits)
        return product_spectrum.threshold(self.exponents, self.kind, digits)

    def _check_counted(self, digits: int | None) -> None:
        if digits and not self._is_counted:
            raise InputError("digits need numbers, but the power has no value")

    def _check_small(self, ranks: Mapping[Reduction, int], height: Any) -> None:
        width = math.prod(ranks[model] ** tau for model, tau in self.powers)
        if (
            not self._is_counted
            or width > _MOST_RANK[self.kind]
            or height * max(width, 1) > _MOST_METADEGREES[self.kind]
        ):
            raise StaysFactored(
                "the product is too large to multiply out: its class, multiplicities(), threshold"
                " and single entries with digits are within reach"
            )

    def _multiplied(self, field: str, height: Any = 1) -> Any:
        """Eq. 11: V, Δ and J are the Kronecker products of the factors' own."""
        factors = {model: as_array(getattr(model, field)()) for model in self.exponents}
        self._check_small({model: x.shape[1] for model, x in factors.items()}, height)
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
        if self.kind is not Kind.FLOAT:
            return building.of_factors(self.metadegrees(), self.metric())
        self._check_small({model: model.cases()[0].rank for model in self.exponents}, self.size)
        values, vectors = product_vectors.eigenpairs(self.powers)

        def given(reading: Reading) -> Reduction:
            return Product(_exact(self.powers, lambda x: x.given(reading)))

        return Floating(values, vectors, np.abs(values).max(initial=0), 0.0, given, None)

    def normal_form(self) -> tuple[Any, Any]:
        return self._expanded.normal_form()

    def eigenvectors(self, digits: int | None) -> Any:
        if self.kind is Kind.FLOAT and digits is not None:
            exact = Product(_exact(self.powers, lambda x: x.exact))
            if exact.cases() != self.cases():
                raise only_within_tolerance()
            return exact.eigenvectors(digits)
        vectors = self._expanded.eigenvectors(digits)
        if digits is not None or not self.parameters:
            return vectors
        spectra = (model.listed_eigenvalues(None) for model in (self, self._expanded))
        return vectors[:, Signs(self.assumed).matching(*spectra)]

    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        if self.kind is Kind.FLOAT and digits is not None:
            is_core = isinstance(part, Core)
            exact = _exact(self.powers, lambda x: x.exact_factors if is_core else x.exact)
            return Product(exact).evaluate(f, part, digits)
        if isinstance(part, Core):
            return self.without_nodes().evaluate(f, part, digits)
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

    def without_nodes(self) -> Reduction:
        """A model with the same J and Δ, which fix the core however many nodes there are."""
        gram, metric = self.gram(), self.metric()
        if self.kind is Kind.SYMBOLIC:
            size = sympy.S.One * self.size
            return Symbolic(gram, metric, sympy.zeros(1, gram.rows), size, (), self.assumed)
        if self.kind is Kind.RATIONAL:
            exact = (read(matrix, "the product").rationals() for matrix in (metric, gram))
            return Rational(fmpq_mat(0, gram.rows), *exact)
        if not len(gram):
            return building.of_matrix([[0.0]])
        if self._log_condition() > math.log(_MOST_CONDITION_OF_GRAM):
            raise InputError("the metadegrees are too nearly dependent for floats: ask for digits")
        return building.of_factors(np.linalg.cholesky(gram).T, metric, 0)

    def _log_condition(self) -> float:
        """Of J, with its diagonal scaled to one."""
        total = 0.0
        for model, tau in self.exponents.items():
            gram = as_array(model.gram()).astype(float)
            norms = np.sqrt(gram.diagonal())
            total += tau * math.log(np.linalg.cond(gram / np.outer(norms, norms)))
        return total
