"""A network model A = V Δ Vᵀ, reduced to its rank. The work is done in the modules beside this."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from nestsym.errors import InputError
from nestsym.lowrank import building, formulas
from nestsym.lowrank.balls import mpmath_number, optional_digits
from nestsym.lowrank.functions import EXP, function_of
from nestsym.lowrank.matrix_function import MatrixFunction, as_matrix
from nestsym.lowrank.reduction import Case, Reduction
from nestsym.lowrank.scalars import expression, scalar, text_of

if TYPE_CHECKING:
    from nestsym.lowrank.dynamics import State
    from nestsym.lowrank.equivalence import Equivalence


class NormalForm(NamedTuple):
    metadegrees: Any
    metric: Any


class Model:
    """A = V Δ Vᵀ (Eq. 2), with V n×r and Δ symmetric. Entries are exact, symbolic or float.

    Dependent columns and a singular Δ are reduced away. For floats, an eigenvalue counts as zero
    below `tolerance` times the size of A. Wherever `digits` is given, results are mpmath numbers,
    each certified to that many digits of its own size.

    >>> model = Model([[1, 1], [1, 0], [1, -1]], [[1, 0], [0, -1]])
    >>> model.label, model.spectrum()
    ('2.1', (3, -2))
    """

    def __init__(self, metadegrees: Any, metric: Any, *, tolerance: float | None = None) -> None:
        self.reduction = building.of_factors(metadegrees, metric, tolerance)

    @classmethod
    def _of(cls, reduction: Reduction) -> Self:
        model = cls.__new__(cls)
        model.reduction = reduction
        return model

    @classmethod
    def _read(cls, value: Any) -> Any:
        """A formula or a parameter. `nestsym.Model` also reads text here."""
        return value

    @classmethod
    def from_matrix(cls, matrix: Any, *, tolerance: float | None = None) -> Self:
        """From a symmetric array, sparse matrix, data frame, SymPy matrix or NetworkX graph."""
        return cls._of(building.of_matrix(matrix, tolerance))

    @classmethod
    def from_formula(cls, formula: Any, /, **values: Any) -> Self:
        """From A_ij in node features, such as `m*(a_i + a_j)/n`.

        A feature is given as a sequence, `a=[...]`, or left to its moments `mean_a`, `mean_a2`.
        """
        from nestsym.lowrank.features import of_formula

        return cls._of(of_formula(cls._read(formula), cls._read_all(values)))

    @classmethod
    def named(cls, name: str, /, **values: Any) -> Self:
        """One of the paper's models, symbolic in whatever is not given."""
        from nestsym.lowrank.named import named

        given = {k: v.reduction if isinstance(v, Model) else v for k, v in values.items()}
        return cls._of(named(name, cls._read_all(given)))

    @classmethod
    def _read_all(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: cls._read(value) for name, value in values.items()}

    def subs(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Self:
        """The model at these values of its parameters, which are given as symbols or by name."""
        from nestsym.lowrank.parameters import matched

        given = {str(key): value for key, value in {**(values or {}), **named}.items()}
        return self._of(
            self.reduction.substituted(matched(self.reduction.parameters, self._read_all(given)))
        )

    def __repr__(self) -> str:
        size = text_of(self.size)
        if self.reduction.parameters:
            return f"<Model of size {size} in {', '.join(map(str, self.parameters))}>"
        return f"<Model of size {size} and class {self.label}>"

    # Class

    @property
    def size(self) -> Any:
        return self.reduction.size

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(sorted(self.reduction.parameters, key=str))

    @property
    def assumptions(self) -> tuple[Any, ...]:
        """What is taken for granted beyond the parameters' own SymPy assumptions."""
        return self.reduction.assumptions()

    def classes(self) -> tuple[Case, ...]:
        """Every class that the model can be in, each with its condition on the parameters."""
        return tuple(self.reduction.cases())

    def _by_case(self, field: str) -> Any:
        cases = self.classes()
        if len({getattr(case, field) for case in cases}) == 1:
            return getattr(cases[0], field)
        import sympy

        return sympy.Piecewise(*((getattr(case, field), case.condition) for case in cases))

    @property
    def rank(self) -> Any:
        """An integer, or a SymPy Piecewise if it depends on the parameters."""
        return self._by_case("rank")

    @property
    def signature(self) -> Any:
        """The number of positive eigenvalues."""
        return self._by_case("signature")

    @property
    def label(self) -> str:
        """The class `r.p`; if it depends on the parameters, `c.c or c.1 or 1.1`."""
        return " or ".join(case.label for case in self.classes())

    @property
    def tolerance(self) -> float | None:
        """None for an exact model."""
        return self.reduction.tolerance

    @property
    def borderline(self) -> bool:
        """Whether an eigenvalue of a float model is within a factor of 100 of the cut-off."""
        return self.reduction.borderline

    # Reduction

    @property
    def V(self) -> Any:
        """The metadegrees after reduction; without data, the row of a node i."""
        return self.reduction.metadegrees()

    @property
    def Delta(self) -> Any:
        """The metric after reduction."""
        return self.reduction.metric()

    metadegrees, metric = V, Delta

    @property
    def J(self) -> Any:
        return self.reduction.gram()

    @property
    def B(self) -> Any:
        return formulas.reduced(self.J, self.Delta)

    def matrix(self) -> Any:
        """A itself."""
        self.reduction.check_whole()
        return formulas.network(self.V, self.Delta)

    def normal_form(self) -> NormalForm:
        """Metadegrees that give the same A with the metric diag(1, ..., 1, -1, ..., -1)."""
        return NormalForm(*self.reduction.normal_form())

    # Spectrum

    def multiplicities(self, digits: int | None = None) -> tuple[tuple[Any, Any], ...]:
        """The spectrum as pairs of an eigenvalue and how often it occurs."""
        pairs = self.reduction.eigenvalues(optional_digits(digits))
        return tuple((x if digits is None else mpmath_number(x), times) for x, times in pairs)

    def spectrum(self, digits: int | None = None) -> tuple[Any, ...]:
        """The nonzero eigenvalues, descending, repeated by multiplicity."""
        values = self.reduction.listed_eigenvalues(optional_digits(digits))
        return tuple(values if digits is None else map(mpmath_number, values))

    def eigenvectors(self, digits: int | None = None) -> Any:
        """Orthonormal eigenvectors of A, as columns in the order of `spectrum()`."""
        vectors = self.reduction.eigenvectors(optional_digits(digits))
        return vectors if digits is None else as_matrix(vectors, self.size, digits)

    def threshold(self, digits: int | None = None) -> Any:
        """The epidemic threshold 1/Λ_max, which is infinite if no eigenvalue is positive."""
        value = self.reduction.threshold(optional_digits(digits))
        if value is None:
            return math.inf
        return value if digits is None else mpmath_number(value)

    # Functions of A

    def function(self, f: Any) -> MatrixFunction:
        """f(A), for a SymPy expression in z or a function such as `sympy.cosh`."""
        return MatrixFunction(self.reduction, function_of(self._read(f)))

    @property
    def exp(self) -> MatrixFunction:
        """The communicability, for its single entries, diagonal and products with a vector."""
        return MatrixFunction(self.reduction, EXP)

    def resolvent(self, z: Any) -> MatrixFunction:
        """(1 - zA)⁻¹."""
        factor = expression(scalar(self._read(z), "z"))
        return self.function(lambda x: 1 / (1 - factor * x))

    def psi(self, digits: int | None = None) -> Any:
        """Ψ of Eq. 23: exp(A) = 1 + V Ψ Vᵀ."""
        return self.exp.core(digits)

    def communicability(self, digits: int | None = None) -> Any:
        """exp(A)."""
        return self.exp.matrix(digits)

    def evolve(
        self, time: float, *, c: float = 0, d: float = 0, f: Any = 0, start: Any = 1
    ) -> "State":
        """X(time) for Eq. 5, dX/dt = cX + dAX + X f(AX). `start` is X(0), or a number times 1."""
        from nestsym.lowrank.dynamics import evolve

        return evolve(self.reduction, time, c, d, function_of(self._read(f)), start)

    # Symmetries

    def internal(self, Q: Any) -> Self:
        """V → V Qᵀ for QᵀΔQ = Δ, which keeps A."""
        from nestsym.lowrank.symmetries import internal

        return self._of(internal(self.reduction, Q))

    def external(self, S: Any) -> Self:
        """V → S V for an orthogonal S, which keeps B."""
        from nestsym.lowrank.symmetries import external

        return self._of(external(self.reduction, S))

    def is_equivalent(self, other: "Model") -> bool:
        """Whether transformations map one model onto the other, at all values of any parameters."""
        from nestsym.lowrank.equivalence import are_equivalent

        return are_equivalent(self.reduction, _reduction_of(other))

    def equivalence(self, other: "Model", digits: int | None = None) -> "Equivalence | None":
        """S and Q with `other.V == S V Qᵀ` and `Qᵀ other.Delta Q == Delta`, or None."""
        from nestsym.lowrank.equivalence import equivalence

        return equivalence(self.reduction, _reduction_of(other), optional_digits(digits))

    # Products

    def kron(self, *others: "Model") -> Self:
        """The product of Eq. 11, which stays factored."""
        from nestsym.lowrank.products import product

        return self._of(product([(_reduction_of(model), 1) for model in (self, *others)]))

    def power(self, tau: Any) -> Self:
        """The Kronecker power of Eq. 20, which stays factored."""
        from nestsym.lowrank.products import product

        return self._of(product([(self.reduction, tau)]))

    def separate(self, first_size: int) -> tuple[Self, Self] | None:
        """Two models, the first with that many nodes, whose product this is; or None."""
        from nestsym.lowrank.separability import separate

        factors = separate(self.reduction, first_size)
        return factors and (self._of(factors[0]), self._of(factors[1]))

    def class_factors(self) -> list[tuple[str, str]]:
        """The pairs of classes of lower rank whose products are in this model's class."""
        from nestsym.lowrank.separability import class_factors

        return class_factors(self.rank, self.signature)


def _reduction_of(other: Any) -> Reduction:
    if not isinstance(other, Model):
        raise InputError(f"{other!r:.60} is not a Model: make one with Model.from_matrix")
    return other.reduction
