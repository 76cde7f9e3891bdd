import pkgutil
from fractions import Fraction
from importlib import import_module

import pytest

from nestsym.kernel import language
from nestsym.kernel.definitions import define, recurrence
from nestsym.kernel.language.limits import Converges, TendsTo
from nestsym.kernel.language.logic import And, Eq, ForAll, If, between
from nestsym.kernel.language.matrices import Matrix, kron, trace
from nestsym.kernel.language.numbers import exp, sin
from nestsym.kernel.language.ranges import SUM, Sum
from nestsym.kernel.terms import INT, MATRIX, OPERATORS, REAL, Arrow, substitute, symbol
from nestsym.notation import latex, text
from nestsym.notation.latex import as_latex
from nestsym.notation.text import as_text

x, D = symbol("x"), symbol("Delta_1")
n, k = symbol("n", INT), symbol("k", INT)
A = symbol("A", MATRIX)
a = symbol("a", Arrow((INT,), REAL))
F = symbol("F", Arrow((INT, INT), REAL), latex="F_{#2}^{(#1)}")
(b,) = recurrence(Eq(a(0), 1), Eq(a(n + 1), D * a(n)))
square = define("square", x * x, of=[x], latex="#1^{2}")


@pytest.mark.parametrize(
    ("term", "plain", "typeset"),
    [
        (-x * D / 2, "-x*Delta_1/2", r"-\frac{x \Delta_{1}}{2}"),
        (x - (D - 1) + -x, "x - (Delta_1 - 1) + (-x)", r"x - (\Delta_{1} - 1) + (-x)"),
        ((x**2) ** Fraction(3, 2), "(x^2)^(3/2)", "(x^{2})^{3/2}"),
        (sin(x) ** 2 * exp(-x), "sin(x)^2*exp(-x)", r"\sin^{2}(x) e^{-x}"),
        (F(n + 1, k) ** 2, "F(n + 1, k)^2", "(F_{k}^{(n + 1)})^{2}"),
        (square(x + 1), "square(x + 1)", "(x + 1)^{2}"),
        (
            Sum(a(k), (k, 1, n)) * x,
            "sum(a(k), k, 1, n)*x",
            r"\left(\sum_{k=1}^{n} a_{k}\right) x",
        ),
        (SUM(a, 1, k), "sum(a(k'), k', 1, k)", r"\sum_{k'=1}^{k} a_{k'}"),
        (
            ForAll(k, b(k) > 0, where=between(1, k, n)),
            "a(k) > 0 for all k = 1, ..., n",
            r"a_{k} > 0 \quad \text{for all } k = 1, \dots, n",
        ),
        (
            substitute(b(n), {D: 2}),
            "a(n)[Delta_1 = 2]",
            r"\left. a_{n} \right|_{\Delta_{1} = 2}",
        ),
        (TendsTo(b(n), n, 0), "limit(a(n), n, oo) = 0", r"\lim_{n \to \infty} a_{n} = 0"),
        (
            Converges(b(n), n),
            "limit(a(n), n, oo) exists",
            r"\lim_{n \to \infty} a_{n} \text{ exists}",
        ),
        (And(x > 0, x <= 1), "0 < x <= 1", r"0 < x \leq 1"),
        ((A @ A).T[1, k], "(A @ A).T[1, k]", r"((A A)^{\mathsf{T}})_{1k}"),
        (
            trace(kron(A, A) + 2 * A),
            "trace(kron(A, A) + 2*A)",
            r"\operatorname{tr}(A \otimes A + 2 A)",
        ),
        (Matrix([[1, x]]), "[[1, x]]", r"\begin{pmatrix} 1 & x \end{pmatrix}"),
        (
            If(x > 0, x, 0),
            "x if x > 0, else 0",
            r"\begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_printing(term, plain, typeset):
    assert (as_text(term), as_latex(term)) == (plain, typeset)


def test_each_form_fits_an_operator_or_a_part_of_one():
    for module in pkgutil.iter_modules(language.__path__):
        import_module(f"{language.__name__}.{module.name}")
    parts = {"range", "at", "infinity", "partial", "growing", "growing_real"}
    parts |= {"nearing", "nearing+", "nearing-"}
    assert {*latex._FORMS, *text._FORMS} - parts <= set(OPERATORS)
