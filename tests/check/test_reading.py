import pytest

from nestsym.errors import InputError
from nestsym.kernel.terms import INT, symbol
from nestsym.notation.text import as_text, statement_text
from nestsym.reading.statements import read_expression, read_statement


def echo(text):
    reading = read_statement(text)
    return statement_text(reading.statement, reading.undeclared)


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("x/x=1", "x/x = 1"),
        ("2^-x^2 == 2**3**y", "2^(-x^2) = 2^(3^y)"),
        ("-x^2 <= a-(b-c) != a/(b*c)", "-x^2 <= a - (b - c) and a - (b - c) != a/(b*c)"),
        ("1e-3 = .25", "0.001 = 1/4"),
        ("n! = n*(n-1)!", "factorial(n) = n*factorial(n - 1)"),
        ("ln(x) = log(x, 2)", "log(x) = log(x)/log(2)"),
        ("E*I + gamma = lambda", "E*I + gamma = lambda"),
        (
            "a > b for a, b > 0 and n is an integer, n < a",
            "a > b for n integer, a > 0, b > 0, n < a",
        ),
        ("x > 0 for x in (0, 1]", "x > 0 for 0 < x <= 1"),
        (r"x > 0 for \langle k\rangle \geq \Delta_{1}", "x > 0 for <k> >= Delta_1"),
        ("limit(x, x, -1-) = -1", "limit(x, x, -1-) = -1"),
        ("limit(-n, n, oo) = -oo", "limit(-n, n, oo) = -oo"),
        ("sum(1/k^2, k, 1, oo) < oo", "sum(1/k^2, k, 1, oo) < oo"),
        ("diff(x^3, x, 2) = 6*x", "diff(diff(x^3, x), x) = 6*x"),
        ("Δ₁² − Δ₂ ≤ 2πβ·√(x+1)", "Delta_1^2 - Delta_2 <= 2*pi*beta*sqrt(x + 1)"),
        ("⟨k²⟩ ≥ |x|⁻¹ for <k^2> > 0", "<k^2> >= abs(x)^(-1) for <k^2> > 0"),
    ],
)
def test_plain_text(text, read_as):
    assert echo(text) == read_as


@pytest.mark.parametrize(
    ("latex", "read_as"),
    [
        (r"\frac12 x^2 = \tfrac{x^2}2", "1/2*x^2 = x^2/2"),
        (r"x^2_1 = {x}_{1}^2 \cdot k_{\max} k_\mathrm{c}", "x_1^2 = x_1^2*k_max*k_c"),
        (r"k(k-1) \leqslant 2hk", "k*(k - 1) <= 2*h*k"),
        (r"f(1-q) = f - fq", "f*(1 - q) = f - f*q"),
        (r"\Biggl( a \Biggr)\,\left[ b^2 \right]\!\bigl\{ c^2 \bigr\} = 1.", "a*b^2*c^2 = 1"),
        (
            r"e^{-x} = \mathrm{e} + \mathit{e}^2 \text{ for } e > 0",
            "exp(-x) = exp(1) + e^2 for e > 0",
        ),
        (r"\sin 2x = 2\sin x\cos^2 x", "sin(2*x) = 2*sin(x)*cos(x)^2"),
        (r"\log_2 n / \ln\ln n = \exp\{x\}", "log(n)/log(2)/log(log(n)) = exp(x)"),
        (r"\bigl| |x| - |y| \bigr| = 2|x|y", "abs(abs(x) - abs(y)) = 2*abs(x)*y"),
        (r"\lfloor x \rfloor < \max\{a, b\}", "floor(x) < max(a, b)"),
        (r"\sqrt[3]{x} = {n \choose 2} + \binom n2", "x^(1/3) = binomial(n, 2) + binomial(n, 2)"),
        (r"\left< k^2 \right> \ge \langle k\rangle^2", "<k^2> >= <k>^2"),
        (r"\sum_{k\ge 0} \frac{x^k}{k!} + 1 = y", "sum(x^k/factorial(k), k, 0, oo) + 1 = y"),
        (r"\prod\limits_{1\le j\le 3} j x = y", "prod(j*x, j, 1, 3) = y"),
        (r"\lim_{x\to0^+} x\ln x = 0", "limit(x*log(x), x, 0+) = 0"),
        (r"\int_0^1 x + 1\,{\rm d}x = y", "integral(x + 1, x, 0, 1) = y"),
        (r"\int_0^\infty \frac{dx}{1+x^2} = y", "integral(1/(1 + x^2), x, 0, oo) = y"),
        (r"\int_0^1\!\mathrm{d}x\; x^2 = y", "integral(x^2, x, 0, 1) = y"),
        (r"\frac{\partial^2}{\partial x^2} x^3 = \frac{d}{D}", "diff(diff(x^3, x), x) = d/D"),
        (
            r"\sum_{k=1}^2 k \langle k \rangle - \langle k \rangle = y",
            "sum(k*<k>, k, 1, 2) - <k> = y",
        ),
        (r"x/x = 1, \qquad x > 0", "x/x = 1 for x > 0"),
        (r"n^2 \ge n \quad (n \in \mathbb{Z})", "n^2 >= n for n integer"),
        (r"x \cdot x = x^2 \qquad x > 0", "x*x = x^2 for x > 0"),
        (r"x^2 = x \;\; x > 0 \hspace{1em} x < 1", "x^2 = x for x > 0, x < 1"),
        (r"0 = \lim_{n\to\infty} \quad \frac1n", "0 = limit(1/n, n, oo)"),
        (r"x + x = 2x \quad (y + y) = 2y", "x + x = 2*x and y + y = 2*y"),
        (r"x/y > 1, \quad (x > 2y)", "x/y > 1 for x > 2*y"),
        (r"x = \quad (\sum_{k=1}^2 k) \quad + 1", "x = sum(k, k, 1, 2) + 1"),
        (r"x^2 \ge 0 \land y > 0", "x^2 >= 0 and y > 0"),
        (r"\boxed{\floor{x}^2 \le \abs{x}/2,}", "floor(x)^2 <= abs(x)/2"),
        (r"\sum_{i=1}^2 k_{\min} k_{crit} = y", "sum(k_min*k_crit, i, 1, 2) = y"),
        (r"{(a + b)}^2 = {a \over b}^2 + {a + b}", "(a + b)^2 = (a/b)^2 + (a + b)"),
    ],
)
def test_latex(latex, read_as):
    assert echo(f"${latex}$") == read_as


def test_a_condition_finds_the_other_shape_of_its_letter():
    assert echo(r"$\varepsilon > 0$ for epsilon > 1") == "varepsilon > 0 for varepsilon > 1"
    assert (
        echo(r"$\varepsilon > \epsilon$ for epsilon > 1") == "varepsilon > epsilon for epsilon > 1"
    )


@pytest.mark.parametrize(
    ("text", "cause", "at"),
    [
        ("x + = 1", "not expected", "= 1"),
        ("(x = 1", "never closed", "(x"),
        ("x = (1]", "does not match", "]"),
        ("x + 1", "needs a relation", "x + 1"),
        ("x = 1 for y", "a condition is", "y"),
        ("x = 1 fro x > 0", "operator is missing", "fro"),
        ("a² + 2ab = 1", "2\\*a\\*b", "ab"),
        ("erf(x) = 1", "not a known function", "erf"),
        ("sum(k, k, 1, n/2) = 1", "must be an integer", "n/2"),
        ("x + oo = 1", "oo can only", "oo"),
        ("1e99999999999 = 1", "too large", "1e9"),
        ('__import__("os") = 1', "no meaning", "__"),
        ("$a/bc = 1$", "above or below", "c ="),
        ("$P(k) = 1$", "function, or a factor", "P("),
        ("$f(x+y) = 1$", "function, or a factor", "f("),
        (r"$2\frac12 = 1$", "mixed number", r"\frac"),
        ("$sin(2x) = 1$", "backslash", "sin"),
        (r"$\mathrm{erf}(x + 1) = 1$", "not a known function", r"\mathrm"),
        ("$e^x = 1 + O(x^2)$", "function, or a factor", "O("),
        (r"$\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}$", "not supported", r"\mathbf"),
        (r"$\Delta_12 = 1$", "first digit", "12"),
        ("$x^23 = 1$", "first digit", "23"),
        (r"$\sin x/2 = 1$", "divided", "/2"),
        (r"$\ln(1+x)^2 = 1$", "inside or outside", "^2"),
        (r"$\sin^{-1} x = 1$", "inverse", "{-1}"),
        (r"$\sum_{k=1}^n k + k^2 = 1$", "inside the sum", "^2"),
        (r"$\sum_{k=1}^n a_k = 1$", "vary with k", "a_k"),
        (r"$\sum_{k=1}^n \langle x^k \rangle = 1$", "cannot vary", r"\langle"),
        (r"$\frac{dy}{dx} = 0$", "not written out", r"\frac"),
        (r"$\int_0^1 x = 1$", "no differential", r"\int"),
        (r"$e^x \ge e x$", "Euler", "e^x"),
        (r"$x \approx 1$", "not supported", r"\approx"),
        (r"$a = b \\ c = d$", "new formula", "c = d"),
        (r"$n > 0$ for $n \in \mathbb{N}$", "ambiguous", r"\mathbb"),
        (r"$\sum_{\alpha=1}^n M_{i\alpha} = 1$", "vary with alpha", "M_"),
        (r"$\sum_{j=1}^n T_{ijk} = 1$", "vary with j", "T_"),
        ("${a+b}^2 = 1$", "not printed", "{a"),
        ("${2x}^2 = 1$", "not printed", "{2"),
        ("$2{a+b} = 1$", "not printed", "{a"),
        ("$c - {a+b} = 1$", "not printed", "{a"),
        (r"$\frac{d^n}{dx^n} e^x = e^x$", "only d/dx", r"\frac"),
        (r"$\frac{d \ln y}{d \ln x} = 1$", "only d/dx", r"\frac"),
        (r"$\frac{d}{dx} x \cdot \frac{d}{dx} x^2 = 2x$", "again", r"\frac{d}{dx} x^2"),
        (r"$\int_0^1 dx\, x^2 + 2x = 1$", "or integral", "2x"),
        (r"$\int_0^1 x\,dx^2 = 1$", "not expected", "^2"),
        (r"$k^{\mathrm{out}} > 0$", "label", "{"),
        ("$k^{in} > 0$", "label", "{"),
        ("$F^{(n+1)} > 0$", "label", "("),
        (r"$\cos (n+1)\theta = 1$", "part of the angle", r"\theta"),
        (r"$\mathrm{sgn}\, x \le 1$", "not a known function", r"\mathrm"),
        (r"$\{x\} < 1$", "fractional part", r"\{"),
        (r"$x^2 = |x|^2 \quad -1 < x$", "new formula", "-1"),
        (r"$x^2 > x \quad (x > 1), y = y$", "claim or a condition", "(x"),
        ("$x != 0$", "factorial", "!="),
        ("4!=25", "factorial", "!="),
        ("n!=n*(n-1)!", "factorial", "!="),
    ],
)
def test_refusals_point_at_the_place(text, cause, at):
    with pytest.raises(InputError, match=cause) as error:
        read_statement(text)
    *_, line, caret = str(error.value).split("\n")
    assert line[caret.index("^") :].startswith(at)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 20_000 + "x" + ")" * 20_000 + " = x",
        "(" * 5_000 + "x" + ")" * 5_000 + " = x",
        "$" + "{" * 5_000 + "x" + "}" * 5_000 + " = x$",
        "x" + "^x" * 5_000 + " = 1",
        "-" * 5_000 + "x = 1",
        "x*" + "-" * 5_000 + "x = 1",
        "x" + "+x" * 5_000 + " = 1",
        "x" + "!" * 5_000 + " = 1",
        "x" + "=x+1" * 4_000,
        "$" + r"\sin " * 3_000 + "x = 1$",
        "$" + r"\sqrt " * 3_000 + "x = 1$",
    ],
    ids=lambda text: text[:12],
)
def test_what_is_too_long_or_deep_is_refused_briefly(text):
    with pytest.raises(InputError) as error:
        read_statement(text)
    assert len(str(error.value)) < 400


def test_a_long_polynomial_is_within_the_limits():
    terms = " + ".join(f"x^{power}" for power in range(2, 250))
    assert echo(f"{terms} = y") == f"{terms} = y"


def test_sorts_and_links():
    reading = read_statement("0 < sum(k, k, 1, n) <= m for m integer")
    assert reading.undeclared == (symbol("n", INT),)
    assert reading.statement.conclusion.free == {symbol("n", INT), symbol("m", INT)}
    assert [as_text(link) for link in reading.links] == [
        "0 < sum(k, k, 1, n)",
        "sum(k, k, 1, n) <= m",
    ]


def test_which_symbols_lack_a_declaration():
    assert len(read_statement("binomial(n, k) = binomial(n, n - k)").undeclared) == 2
    assert read_statement("sum(k, k, 1, n) = 6 for n = 3").undeclared == ()


def test_an_expression():
    assert read_expression("x + n", integers=["n"]) is symbol("x") + symbol("n", INT)
    with pytest.raises(InputError, match="not a relation"):
        read_expression("x = 1")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("log(e) = 1", "e is a variable"),
        ("ab = a*b", "ab is one variable"),
        ("x > 0 for X > 0", "about no symbol"),
        ("a < b for 0 < a, b < 1", "separate conditions"),
        ("limit(sin(pi*x), x, oo) = 0", "over the integers"),
        ("$e^2 < e$ for 0 < e < 1", "Euler's number"),
        (r"$\int_0^1 r_t\,dt = r_t$", "does not vary with t"),
        (r"$\prod_{k=1}^n k \prod_{j=1}^n j = 1$", "inside the product"),
        ("x/y > 1, x > 2*y", "read as a claim"),
    ],
)
def test_a_reading_that_may_surprise_gets_a_note(text, note):
    assert note in " ".join(read_statement(text).notes)
