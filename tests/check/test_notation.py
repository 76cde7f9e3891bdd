import pkgutil
from fractions import Fraction
from importlib import import_module

import pytest

from nestsym.errors import InputError
from nestsym.kernel import language
from nestsym.kernel.definitions import define, recurrence
from nestsym.kernel.language.calculus import LIMIT_AT
from nestsym.kernel.language.limits import Converges, TendsTo
from nestsym.kernel.language.logic import AND, And, Eq, ForAll, If, between, defined
from nestsym.kernel.language.matrices import Matrix, kron, trace
from nestsym.kernel.language.matrix_series import PowerSeries, expm
from nestsym.kernel.language.numbers import exp, sin
from nestsym.kernel.language.ranges import SUM, Maximum, MinimumWhere, Sum
from nestsym.kernel.terms import INT, LAMBDA, MATRIX, OPERATORS, REAL, Arrow, substitute, symbol
from nestsym.notation import latex, text
from nestsym.notation.latex import as_latex, statement_latex
from nestsym.notation.symbolic import to_sympy
from nestsym.notation.text import as_text
from nestsym.reading.statements import read_statement

x, D = symbol("x"), symbol("Delta_1")
n, k = symbol("n", INT), symbol("k", INT)
A = symbol("A", MATRIX)
a = symbol("a", Arrow((INT,), REAL))
F = symbol("F", Arrow((INT, INT), REAL), latex="F_{#2}^{(#1)}")
(b,) = recurrence(Eq(a(0), 1), Eq(a(n + 1), D * a(n)))
square = define("square", x * x, of=[x], latex="#1^{2}")
f = symbol("f", Arrow((REAL,), REAL))
ratio = define("ratio", x / D, of=[x, D], latex="#1/#2")
from_above = LIMIT_AT(LAMBDA(x, x / D), LAMBDA(x, AND(x > 0, defined(x / D))), 0)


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
        (f(1) - a(1), "f(1) - a(1)", "f(1) - a_{1}"),
        (
            x * (D * 2) * Fraction(1, 3),
            "x*(Delta_1*2)*(1/3)",
            r"x \Delta_{1} \cdot 2 \cdot \frac{1}{3}",
        ),
        (ratio(1, x * x), "ratio(1, x*x)", "1/(x x)"),
        (
            ratio(Sum(k, (k, 1, n)), x),
            "ratio(sum(k, k, 1, n), x)",
            r"\left(\sum_{k=1}^{n} k\right)/x",
        ),
        (expm(symbol("e") * A), "expm(e*A)", r"\exp(e A)"),
        (exp(define("e", x)()), "exp(e)", r"\exp(e)"),
        (Sum(k * symbol("k"), (k, 1, n)), "sum(k'*k, k', 1, n)", r"\sum_{k'=1}^{n} k' k"),
        (Sum(k * define("k", x)(), (k, 1, n)), "sum(k'*k, k', 1, n)", r"\sum_{k'=1}^{n} k' k"),
        (Maximum(k, (k, 1, k)), "maximum(k', k', 1, k)", r"\max_{1 \leq k' \leq k} k'"),
        (
            PowerSeries(a(k), k, k * A),
            "power_series(a, k*A)",
            r"\sum_{k'=0}^{\infty} a_{k'} (k A)^{k'}",
        ),
        (
            substitute(MinimumWhere(x * k, (k, 1, 3), k > 1), {x: k}),
            "minimum(k*k', k', 1, 3, where k' > 1)",
            r"\min_{1 \leq k' \leq 3,\ k' > 1} k k'",
        ),
        (
            ForAll(x, x > 0, where=ForAll(D, x > D)),
            "x > 0 for all x with (x > Delta_1 for all Delta_1)",
            r"x > 0 \quad \text{for all } x \text{ with } (x > \Delta_{1} \quad \text{for all } "
            r"\Delta_{1})",
        ),
        (
            ForAll(x, x > 0, where=define("P", x > n, [x, n])(x, n)),
            "x > 0 for all x with P(x, n)",
            r"x > 0 \quad \text{for all } x \text{ with } P(x, n)",
        ),
        (substitute(from_above, {D: 2}), "limit(x/2, x, 0+)", r"\lim_{x \to 0^{+}} \frac{x}{2}"),
    ],
)
def test_printing(term, plain, typeset):
    assert (as_text(term), as_latex(term)) == (plain, typeset)


@pytest.mark.parametrize("point", ["e", "max(a, b)", "-1", "1/2", "pi"])
def test_the_side_of_a_limit_is_not_read_back_as_an_exponent(point):
    statement = read_statement(f"limit(x, x, {point}-) = 0").statement
    assert read_statement(f"${statement_latex(statement)}$").statement == statement


def test_a_template_cannot_use_an_argument_that_is_not_there():
    with pytest.raises(InputError, match="#2"):
        as_latex(symbol("G", a.sort, latex="G_{#2}")(n))


def test_sympy_is_told_of_a_changed_parameter_and_of_the_side_of_a_limit():
    assert str(to_sympy(substitute(b(n), {D: 2}) - b(n))) == "-a(n) + a[Delta_1](n, 2)"
    assert to_sympy(from_above).args[3].name == "+"


def test_each_form_fits_an_operator_or_a_part_of_one():
    for module in pkgutil.iter_modules(language.__path__):
        import_module(f"{language.__name__}.{module.name}")
    parts = {"range", "at", "infinity", "partial", "growing", "growing_real"}
    assert {*latex._FORMS, *text._FORMS} - parts <= set(OPERATORS)
