"""A model's summary as LaTeX, which needs only amsmath."""

import re
from typing import Any

from sympy.printing.latex import LatexPrinter

from nestsym.report.model_summary import Matrix, Summary, Value

_MOST_FORMULA_BESIDE_NUMBER = 120
_TITLES = {"metadegrees": "V", "metric": r"\Delta", "psi": r"\Psi", "communicability": "C"}
_ENTRY_INDICES = {"metadegrees": r"_{i\mu}", "communicability": "_{ij}"}
_PHI = r", \quad \varphi(z) = \frac{e^{z} - 1}{z}"
_IN_GENERAL = {"psi": r"\Delta \varphi(B)" + _PHI, "communicability": r"1 + V \Psi V^{T}"}
_OF_PRODUCTS = _IN_GENERAL | {
    "psi": r"\left(\bigotimes_{l} \Delta_{l}\right) \varphi\left(\bigotimes_{l} B_{l}\right)" + _PHI
}
# The most that amsmath's matrices take.
_MOST_COLUMNS = 10


class _Printer(LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        if match := re.fullmatch(r"mean_((?:[A-Za-z]\d*)+)", symbol.name):
            return r"\langle " + re.sub(r"\d+", r"^{\g<0>}", match[1]) + r" \rangle"
        return str(super()._print_Symbol(symbol, style))

    def _print_Identity(self, _: Any) -> str:
        return "I"

    def _print_OneMatrix(self, _: Any) -> str:
        return r"\mathbf{1} \mathbf{1}^{T}"


def _latex(formula: Any) -> str:
    return str(_Printer().doprint(formula))


def _number(text: str) -> str:
    if fraction := re.fullmatch(r"(-?)(\d+)/(\d+)", text):
        return fraction.expand(r"\1\\frac{\2}{\3}")
    return re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", text)


def _shown(value: Value, both: bool = True) -> str:
    formula = None if value.formula is None else _latex(value.formula)
    if value.number is None:
        return str(formula)
    if formula is None or len(formula) > _MOST_FORMULA_BESIDE_NUMBER:
        return _number(value.number)
    return rf"{formula} \approx {_number(value.number)}" if both else formula


def _equation(name: str, matrix: Matrix | Value | None, is_product: bool) -> str | None:
    title = _TITLES[name]
    if isinstance(matrix, Value):
        return f"{title}{_ENTRY_INDICES.get(name, '')} &= {_shown(matrix)}"
    if not matrix or not matrix[0]:
        general = _OF_PRODUCTS if is_product else _IN_GENERAL
        return f"{title} &= {general[name]}" if name in general else None
    if any(x.number is None and x.formula.is_Piecewise for row in matrix for x in row):
        cells = [(i, j, x) for i, row in enumerate(matrix, 1) for j, x in enumerate(row, 1)]
        return " \\\\\n".join(f"{title}_{{{i}{j}}} &= {_shown(x)}" for i, j, x in cells if i <= j)
    body = r" \\ ".join(" & ".join(_shown(x, both=False) for x in row) for row in matrix)
    if len(matrix[0]) > _MOST_COLUMNS:
        array = rf"\begin{{array}}{{{'c' * len(matrix[0])}}} {body} \end{{array}}"
        return rf"{title} &= \left({array}\right)"
    return rf"{title} &= \begin{{pmatrix}} {body} \end{{pmatrix}}"


def _class_part(count: Any) -> str:
    return _latex(count) if str(count).isalnum() else rf"\left({_latex(count)}\right)"


def as_latex(summary: Summary) -> str:
    lines = [rf"\text{{size}} &= {_latex(summary.size)}"]
    for case in summary.cases:
        condition = (
            "" if case.condition is True else rf" \quad \text{{if }} {_latex(case.condition)}"
        )
        label = f"{_class_part(case.rank)}.{_class_part(case.signature)}"
        lines.append(rf"\text{{class}} &= \mathbf{{{label}}}{condition}")
    lines += [rf"\text{{assuming }} & {_latex(condition)}" for condition in summary.assumed]
    for place, (value, times) in enumerate(summary.eigenvalues, start=1):
        repeats = "" if times == 1 else rf" \quad \text{{with multiplicity }} {_latex(times)}"
        lines.append(rf"\Lambda_{{{place}}} &= {_shown(value)}{repeats}")
    threshold = r"\infty" if summary.threshold is None else _shown(summary.threshold)
    lines.append(rf"\text{{threshold}} &= {threshold}")
    equations = (_equation(*named, summary.is_product) for named in summary.matrices.items())
    lines += filter(None, equations)
    return "\n".join([r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"])
