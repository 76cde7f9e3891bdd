"""What `nestsym model` says about a model, before it is laid out as text, JSON or LaTeX."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import arb, fmpq

from nestsym.digits import decimal_text, exact_text
from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.entries import Kind
from nestsym.lowrank.functions import EXP
from nestsym.lowrank.rational import Rational
from nestsym.lowrank.reduction import Case, Core, Entry, Part, Reduction, Whole

# A larger matrix is shown only on request.
_MOST_ROWS_SHOWN = 8


class Value(NamedTuple):
    """`number` is a rational or a certified decimal. Either field may be missing."""

    formula: Any = None
    number: str | None = None


Matrix = list[list[Value]]


@dataclass(frozen=True)
class Summary:
    """A matrix is its rows, one formula for the whole of it or for its entry (i, j), or None."""

    size: Any
    cases: list[Case]
    assumed: tuple[Any, ...]
    tolerance: float | None
    borderline: bool
    eigenvalues: list[tuple[Value, Any]]
    threshold: Value | None
    matrices: dict[str, Matrix | Value | None]
    is_product: bool


def summary(
    model: Reduction, digits: int, *, everything: bool, closed_forms: bool, abbreviated: bool
) -> Summary:
    """A rational model gets `closed_forms` only on request, since they need SymPy."""
    if abbreviated and hasattr(model, "abbreviated"):
        model = model.abbreviated()
    reader = _Reader(model, digits, closed_forms)
    cases = model.cases()
    fits = [everything or _at_most(x, _MOST_ROWS_SHOWN) for x in (cases[0].rank, model.size)]
    small_core, small_whole = fits[0], fits[1] or not model.has_nodes
    wanted: dict[str, tuple[bool, Callable[[], Matrix | Value]]] = {
        "metadegrees": (small_whole, lambda: reader.given("V", model.metadegrees)),
        "metric": (small_core and small_whole, lambda: reader.given("Delta", model.metric)),
        "psi": (small_core, lambda: reader.exponential(Core())),
        "communicability": (small_whole, reader.communicability),
    }
    matrices: dict[str, Matrix | Value | None] = {}
    for name, (is_shown, compute) in wanted.items():
        try:
            matrices[name] = compute() if is_shown else None
        except InputError:
            # A matrix that cannot be written out is left out, unless it was asked for.
            if everything:
                raise
            matrices[name] = None
    if abbreviated:
        matrices["communicability"] = _in_psi(matrices["communicability"], matrices["psi"])
    return Summary(
        model.size,
        cases,
        model.assumptions(),
        model.tolerance,
        model.borderline,
        reader.eigenvalues(),
        reader.threshold(),
        matrices,
        hasattr(model, "powers"),
    )


def _in_psi(communicability: Any, psi: Any) -> Any:
    """An entry of Ψ that has several cases is named, and not repeated."""
    if not isinstance(psi, list) or communicability is None:
        return communicability
    cells = [(i, j, x.formula) for i, row in enumerate(psi) for j, x in enumerate(row) if i <= j]
    long = [cell for cell in cells if cell[2] is not None and cell[2].is_Piecewise]
    if not long:
        return communicability
    import sympy

    names = {formula: sympy.Symbol(cell_symbol("Psi", i, j)) for i, j, formula in long}

    def short(value: Value) -> Value:
        return value if value.number else Value(value.formula.xreplace(names))

    if isinstance(communicability, Value):
        return short(communicability)
    return [list(map(short, row)) for row in communicability]


def cell_symbol(name: str, i: int, j: int) -> str:
    return f"{name}_{i + 1}{',' * (max(i, j) >= 9)}{j + 1}"


def _square(values: list[Value]) -> Matrix:
    side = math.isqrt(len(values))
    return [values[row * side : (row + 1) * side] for row in range(side)]


def _at_most(count: Any, most: int) -> bool:
    """A symbolic size gives one short formula."""
    return not isinstance(count, int) or count <= most


@dataclass(frozen=True)
class _Reader:
    model: Reduction
    digits: int
    closed_forms: bool

    def value(self, x: Any) -> Value:
        if isinstance(x, float):
            return Value(number=repr(x))
        if isinstance(x, arb):
            return Value(number=decimal_text(x, self.digits))
        if isinstance(x, fmpq | int) or x.is_Rational:
            return Value(number=exact_text(x))
        if x.free_symbols:
            return Value(x)
        from nestsym.lowrank.constants import certified

        return Value(x, decimal_text(certified(x, self.digits), self.digits))

    def rounded(self, values: Sequence[float], growth: float = 1) -> list[Value]:
        """Floats, to the digits that the tolerance leaves them beside the largest."""
        error = (self.model.tolerance or 0) * growth * max(map(abs, values), default=0)
        # Where floats underflow, each term of a sum can lose the least float.
        return [self.value(arb(x, error + len(values) * math.ulp(0.0))) for x in values]

    def eigenvalues(self) -> list[tuple[Value, Any]]:
        model = self.model
        if model.kind is Kind.FLOAT:
            pairs = model.eigenvalues(None)
            values = self.rounded([x for x, _ in pairs])
            return list(zip(values, [times for _, times in pairs], strict=True))
        if not isinstance(model, Rational):
            pairs = model.eigenvalues(self.digits if model.prefers_digits else None)
            return [(self.value(x), times) for x, times in pairs]
        found = []
        roots = zip(model.spectrum.descending, model.eigenvalues(self.digits), strict=True)
        for exact, (ball, times) in roots:
            value = self.value(exact.point() if exact.family.degree == 1 else ball)
            if self.closed_forms and exact.family.degree == 2:
                value = value._replace(formula=exact.closed_form())
            found.append((value, times))
        return found

    def threshold(self) -> Value | None:
        model, digits = self.model, self.digits if self.model.prefers_digits else None
        if isinstance(model, Rational) and model.spectrum.signature:
            largest = model.spectrum.descending[0]
            if largest.family.degree == 1:
                return self.value(formulas.epidemic_threshold(largest.point()))
            digits = self.digits
        threshold = model.threshold(digits)
        if isinstance(threshold, float):
            return self.rounded([threshold], threshold * self._radius())[0]
        return None if threshold is None else self.value(threshold)

    def _radius(self) -> float:
        return max((abs(x) for x, _ in self.model.eigenvalues(None)), default=0.0)

    def given(self, name: str, compute: Any) -> Matrix | Value:
        matrix = getattr(self.model, name) if isinstance(self.model, Rational) else compute()
        if not hasattr(matrix, "tolist"):
            # Of symbolic size: V comes as a rule for its entry (i, μ).
            return Value(matrix.lamda.expr if name == "V" else matrix)
        return [[self.value(x) for x in row] for row in matrix.tolist()]

    def exponential(self, part: Part) -> Matrix | Value:
        by_formula = self.model.kind is Kind.SYMBOLIC and not self.model.prefers_digits
        if self.model.kind is Kind.FLOAT:
            floats = self.model.evaluate(EXP, part, None).ravel().tolist()
            return _square(self.rounded(floats, 1 + self._radius()))
        flat = self.model.evaluate(EXP, part, None if by_formula else self.digits)
        if not isinstance(flat, list):
            return Value(flat)
        found = {id(x): x for x in flat}
        known = {key: self.value(x) for key, x in found.items()}
        values = [known[id(x)] for x in flat]
        if (
            self.closed_forms
            and isinstance(self.model, Rational)
            and all(f.degree <= 2 for f in self.model.spectrum.families)
        ):
            forms = self.model.evaluate(EXP, part, None)
            values = [x._replace(formula=f) for x, f in zip(values, forms, strict=True)]
        return _square(values)

    def communicability(self) -> Matrix | Value:
        if self.model.has_nodes:
            return self.exponential(Whole())
        import sympy

        return Value(self.model.evaluate(EXP, Entry(*sympy.symbols("i j", integer=True)), None)[0])
