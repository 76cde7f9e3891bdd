"""A model's summary as plain text and as JSON."""

from typing import Any

from nestsym.report.model_summary import Matrix, Summary, Value, cell_symbol

_MOST_EIGENVALUES_LISTED = 100_000
_MOST_FORMULA_BESIDE_NUMBER = 60
_MOST_FORMULA_IN_TABLE = 30
_TITLES = {
    "metadegrees": "V",
    "metric": "Delta",
    "psi": "Psi",
    "communicability": "communicability",
}
_ENTRY_NAMES = {"metadegrees": "V_i,mu = ", "communicability": "C_ij = "}
# What holds for every model, where the matrix itself is too large to show.
_IN_GENERAL = {
    "psi": "Delta phi(B), where phi(z) = (exp(z) - 1)/z",
    "communicability": "1 + V Psi V^T",
}
_OF_PRODUCTS = {
    "psi": "(Delta_1 x Delta_2 x ...) phi(B_1 x B_2 x ...), where phi(z) = (exp(z) - 1)/z",
    "communicability": "C_ij = sum over m of (A_1^m)[i_1, j_1] (A_2^m)[i_2, j_2] ... / m!",
}


def formula_text(formula: Any) -> str:
    if getattr(formula, "is_MatrixExpr", False):
        import sympy

        # SymPy prints the matrix of ones as 1.
        ones = formula.atoms(sympy.OneMatrix)
        formula = formula.xreplace({x: sympy.MatrixSymbol("Ones", *x.shape) for x in ones})
    return str(formula).replace("**", "^")


def _plain(value: Value) -> str:
    return value.number or formula_text(value.formula)


def _count(count: Any) -> int | str:
    return count if isinstance(count, int) else formula_text(count)


def as_json(summary: Summary) -> dict[str, Any]:
    """Where the class depends on the parameters, `classes` has it and the plain fields are null."""
    cases = [
        {
            "rank": _count(case.rank),
            "signature": _count(case.signature),
            "class": formula_text(case.label),
        }
        for case in summary.cases
    ]
    pairs = [(_plain(value), times) for value, times in summary.eigenvalues]
    total = sum(times for _, times in pairs)
    is_listed = isinstance(total, int) and total <= _MOST_EIGENVALUES_LISTED
    result: dict[str, Any] = {
        "size": _count(summary.size),
        **{
            key: x if all(case[key] == x for case in cases) else None for key, x in cases[0].items()
        },
        "spectrum": [text for text, times in pairs for _ in range(times)] if is_listed else None,
        "eigenvalues": [{"value": text, "multiplicity": _count(times)} for text, times in pairs],
        "threshold": None if summary.threshold is None else _plain(summary.threshold),
        "classes": [
            {**fields, "condition": None if case.condition is True else _condition(case.condition)}
            for fields, case in zip(cases, summary.cases, strict=True)
        ],
        "assuming": [_condition(x) for x in summary.assumed],
    }
    for name, matrix in summary.matrices.items():
        if isinstance(matrix, Value):
            result[name] = _plain(matrix)
        else:
            result[name] = None if matrix is None else [[_plain(x) for x in row] for row in matrix]
    if summary.tolerance is not None:
        result |= {"tolerance": summary.tolerance, "borderline": summary.borderline}
    return result


def _condition(condition: Any) -> str:
    if condition.is_Relational:
        condition = condition.reversed if condition.lhs.is_number else condition
        sign = "=" if condition.rel_op == "==" else condition.rel_op
        return formula_text(f"{condition.lhs} {sign} {condition.rhs}")
    word = f" {type(condition).__name__.lower()} "
    return word.join(
        _condition(x) if x.is_Relational else f"({_condition(x)})" for x in condition.args
    )


def _cell_name(name: str, i: int, j: int, height: int) -> str:
    if name == "metadegrees" and height == 1:
        return f"V_i{j + 1}"
    return cell_symbol(_TITLES[name].replace("communicability", "C"), i, j)


def _cell_lines(name: str, value: Value) -> list[str]:
    if value.number or not value.formula.is_Piecewise:
        return [f"{name} = {_plain(value)}"]
    (first, condition), *middle, (last, _) = value.formula.args
    indent = " " * len(name)
    return [
        f"{name} = {formula_text(first)}  if {_condition(condition)}",
        *(f"{indent}   {formula_text(x)}  else if {_condition(when)}" for x, when in middle),
        f"{indent}   {formula_text(last)}  otherwise",
    ]


def _shown(value: Value) -> str:
    formula = None if value.formula is None else formula_text(value.formula)
    if formula and value.number and len(formula) <= _MOST_FORMULA_BESIDE_NUMBER:
        return f"{formula} = {value.number}"
    return value.number or str(formula)


def _matrix_lines(name: str, matrix: Matrix | Value | None, is_product: bool) -> list[str]:
    if matrix is None:
        general = _OF_PRODUCTS if is_product else _IN_GENERAL
        return [general[name]] if name in general else []
    if isinstance(matrix, Value):
        return [_ENTRY_NAMES.get(name, "") + _shown(matrix)]
    cells = [[x.number or _shown(x) for x in row] for row in matrix]
    width = max((len(cell) for row in cells for cell in row), default=0)
    if width <= _MOST_FORMULA_IN_TABLE or all(x.number for row in matrix for x in row):
        return ["  ".join(cell.rjust(width) for cell in row) for row in cells if row]
    return [
        line
        for i, row in enumerate(matrix)
        for j, value in enumerate(row)
        if i <= j or name == "metadegrees"
        for line in _cell_lines(_cell_name(name, i, j, len(matrix)), value)
    ]


def as_text(summary: Summary) -> str:
    matrices = {
        _TITLES[name]: _matrix_lines(name, matrix, summary.is_product)
        for name, matrix in summary.matrices.items()
    }
    is_named = any("Lambda_" in line for line in matrices["Psi"])
    rows = {
        "size": [formula_text(summary.size)],
        "class": [
            formula_text(case.label)
            + ("" if case.condition is True else f"  if {_condition(case.condition)}")
            for case in summary.cases
        ],
        "assuming": [_condition(x) for x in summary.assumed],
        "spectrum": [
            f"Lambda_{place} = " * is_named
            + _shown(value)
            + ("" if times == 1 else f"  ({formula_text(times)} times)")
            for place, (value, times) in enumerate(summary.eigenvalues, start=1)
        ]
        or ["no nonzero eigenvalue"],
        "threshold": ["infinite" if summary.threshold is None else _shown(summary.threshold)],
        **matrices,
    }
    if summary.tolerance is not None:
        rows["tolerance"] = [f"{summary.tolerance:.3g}" + ", borderline" * summary.borderline]
    return "\n".join(
        f"{title if place == 0 else '':17}{line}"
        for title, found in rows.items()
        for place, line in enumerate(found)
    )
