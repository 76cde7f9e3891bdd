"""What every form of a reduced model provides, and the parts of f(A) that can be asked for.

With `digits`, numbers come back as certified balls; without, as floats or SymPy expressions.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from nestsym.errors import InputError
from nestsym.lowrank import formulas
from nestsym.lowrank.balls import certain
from nestsym.lowrank.entries import Entries, Kind
from nestsym.lowrank.functions import Function
from nestsym.lowrank.scalars import text_of


class Case(NamedTuple):
    """The class r.p, and the condition on the parameters under which the model is in it."""

    rank: Any
    signature: Any
    condition: Any = True

    @property
    def label(self) -> str:
        parts = map(text_of, self[:2])
        return ".".join(part if part.isalnum() else f"({part})" for part in parts)


class Core:
    """Δ f₁(B) with f₁(z) = (f(z) - f(0))/z, so that f(A) = f(0) + V core Vᵀ. For exp it is Ψ."""


class Whole:
    """All of f(A)."""


class Diagonal:
    """The diagonal of f(A)."""


@dataclass(frozen=True)
class Entry:
    row: Any
    column: Any


@dataclass(frozen=True)
class Times:
    """f(A) times a column."""

    vector: Entries


Part = Core | Whole | Diagonal | Entry | Times


class Reduction(ABC):
    kind: Kind
    size: Any
    tolerance: float | None = None
    borderline = False
    # False if the model is given by the moments of its features, and not by their values.
    has_nodes = True
    # True if it has closed forms, but they are too long to show unasked.
    prefers_digits = False
    # Expressions in the parameters that are taken to be positive.
    assumed: tuple[Any, ...] = ()
    parameters: frozenset[Any] = frozenset()
    MOST_ENTRIES: ClassVar[int] = 10**7

    @abstractmethod
    def cases(self) -> list[Case]: ...

    @abstractmethod
    def metadegrees(self) -> Any: ...

    @abstractmethod
    def metric(self) -> Any: ...

    @abstractmethod
    def gram(self) -> Any: ...

    @abstractmethod
    def normal_form(self) -> tuple[Any, Any]:
        """Metadegrees for the metric diag(1, ..., -1), and that metric."""

    @abstractmethod
    def eigenvalues(self, digits: int | None) -> list[tuple[Any, Any]]:
        """The nonzero ones, descending, each with its multiplicity."""

    @abstractmethod
    def eigenvectors(self, digits: int | None) -> Any:
        """Orthonormal columns, in the order of the eigenvalues; flat, row by row, if balls."""

    @abstractmethod
    def evaluate(self, f: Function, part: Part, digits: int | None) -> Any:
        """An array for floats, otherwise a flat list, row by row."""

    def listed_eigenvalues(self, digits: int | None) -> list[Any]:
        pairs = self.eigenvalues(digits)
        count = sum(times for _, times in pairs)
        if not isinstance(count, int) or count > Reduction.MOST_ENTRIES:
            raise InputError("there are too many eigenvalues to list: use multiplicities()")
        return [value for value, times in pairs for _ in range(times)]

    def assumptions(self) -> tuple[Any, ...]:
        if not self.assumed:
            return ()
        from nestsym.lowrank.classes import relation

        return tuple(relation(quantity, frozenset({1})) for quantity in self.assumed)

    def substituted(self, values: dict[Any, Any]) -> "Reduction":
        return self

    def largest_eigenvalue(self, digits: int | None) -> Any:
        """None if no eigenvalue is positive."""
        if self.cases()[0].signature == 0:
            return None
        return self.eigenvalues(digits)[0][0]

    def threshold(self, digits: int | None) -> Any:
        """None if it is infinite."""
        largest = self.largest_eigenvalue(digits and digits + 1)
        if largest is None:
            return None
        if digits is None:
            return formulas.epidemic_threshold(largest)
        return certain(lambda: [formulas.epidemic_threshold(largest)], digits)[0]

    def check_room(self, count: int) -> None:
        if count > self.MOST_ENTRIES:
            raise InputError(
                f"that would take more than {self.MOST_ENTRIES:,} numbers: ask for single entries,"
                " the diagonal or a product with a vector"
            )

    def check_nodes(self) -> None:
        if not self.has_nodes:
            raise InputError(
                "this needs every node's features, but the model has only their moments: give"
                " data, or ask for one entry(i, j)"
            )

    def check_whole(self) -> None:
        self.check_nodes()
        self.check_room(self.size**2)
