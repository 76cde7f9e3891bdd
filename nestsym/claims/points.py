"""Values that people write for symbols, as kernel terms, as numbers and as text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nestsym.claims.entries import Values
from nestsym.kernel.language.logic import If
from nestsym.kernel.language.matrices import Matrix
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, Arrow, Term, as_term, symbol
from nestsym.notation.latex import as_latex
from nestsym.notation.text import as_text


def _indexed(values: Any) -> dict[int, Any]:
    return dict(sorted(values.items()) if isinstance(values, Mapping) else enumerate(values, 1))


def _tabulated(values: Any, indices: Sequence[Term], output: Any) -> Term:
    """A sequence that takes the listed values, and stays at the nearer end outside them."""
    if not indices:
        return Matrix(values) if output is MATRIX and isinstance(values, list) else as_term(values)
    *earlier, (_, last) = _indexed(values).items()
    result = _tabulated(last, indices[1:], output)
    for index, value in reversed(earlier):
        result = If(indices[0] <= index, _tabulated(value, indices[1:], output), result)
    return result


def value_term(variable: Term, value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if not isinstance(variable.sort, Arrow):
        return _tabulated(value, (), variable.sort)
    indices = [symbol(f"_{place}", INT) for place in range(len(variable.sort.inputs))]
    return LAMBDA(*indices, _tabulated(value, indices, variable.sort.output))


def is_exact(key: object, value: object) -> bool:
    """Whether an item of `Values` gives a symbol its value outright, and not as code."""
    return isinstance(key, Term) and (isinstance(value, Term) or not callable(value))


def point_of(values: Values) -> dict[Term, Term]:
    """The values that belong to symbols, as terms."""
    return {key: value_term(key, value) for key, value in values.items() if is_exact(key, value)}


def _spelled_out(values: Values) -> Iterator[tuple[str, Term, Term]]:
    """Each name, what it names and its value. A listed sequence gives Delta_1, Delta_2, ..."""
    for variable, value in values.items():
        if not is_exact(variable, value):
            continue
        arrow = variable.sort
        if isinstance(arrow, Arrow) and len(arrow.inputs) == 1 and not isinstance(value, Term):
            for index, item in _indexed(value).items():
                yield (
                    f"{variable.name}_{index}",
                    variable(index),
                    _tabulated(item, (), arrow.output),
                )
        elif isinstance(arrow, Arrow) and arrow.output is not MATRIX and isinstance(value, list):
            yield variable.name, variable, Matrix(value)
        else:
            yield variable.name, variable, value_term(variable, value)


def point_text(values: Values) -> dict[str, str]:
    return {name: as_text(value) for name, _, value in _spelled_out(values)}


def point_latex(values: Values) -> list[str]:
    return [f"{as_latex(named)} = {as_latex(value)}" for _, named, value in _spelled_out(values)]
