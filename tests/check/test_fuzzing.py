"""The reader never crashes, and what we print reads back as the same statement."""

from contextlib import suppress

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nestsym.errors import InputError
from nestsym.notation.latex import statement_latex
from nestsym.notation.text import statement_text
from nestsym.reading.statements import read_statement
from nestsym.reading.tex_files import tex_entries

TEXT = """x n e d 2 0.5 pi oo ( ) ( ) , + - * / ^ = < >= != ! | for integer in
    sum( limit( diff( sin( max( ² ₁ Δ √ ⟨ ⟩ ℤ ' _ $"""
LATEX = r"""x n e d f 2 0 . { } { } ( ) [ ] ^ _ + - / = < > ! | , ' & \\ \frac \sqrt \binom
    \sum \lim \int \sin \log \max \to \infty \left \right \langle \rangle \{ \} \mathrm \bar
    \text{for} \in \mathbb{Z} \pi \partial \over \cdot \quad \rm ² ₁ \mathbb{R} \ni \euler"""
TEX = r"""\begin{align} \end{align} \[ \] $$ \\ & % { } x = + \text{for} \begin{cases}
    \end{cases} \quad \newcommand{\a}[1]{\a#1} \def\b \a \b assume let := , \intertext{ ( )"""


def soup(words):
    return st.lists(st.sampled_from([*words.split(), " ", "\n"]), max_size=14).map(" ".join)


def assert_reads_back(statement):
    assert read_statement(statement_text(statement)).statement == statement
    assert read_statement(f"${statement_latex(statement)}$").statement == statement


@settings(max_examples=400)
@given(
    st.text(max_size=20)
    | soup(TEXT)
    | soup(TEXT).map("{} = 1".format)
    | soup(LATEX).map("${}$".format)
    | soup(LATEX).map("${} = 1$".format)
)
def test_any_text_is_read_or_refused_with_a_caret(text):
    try:
        statement = read_statement(text).statement
    except InputError as error:
        assert str(error).endswith("^")
    else:
        assert_reads_back(statement)


@settings(max_examples=150)
@given(soup(TEX))
def test_any_tex_file_gives_entries_on_its_own_lines(text):
    with suppress(InputError):
        assert all(1 <= entry.line <= text.count("\n") + 1 for entry in tex_entries(text))


LEAVES = (
    "x y n k e d f Delta_1 k_max rate x' xbar xstar a_i_j <k^2> pi 0 1 2 10 0.1 1.2345 (1/2) (-3)"
)
SHAPES = [
    *(f"(#1 {sign} #2)" for sign in "+-*/^**"),
    *(f"{name}(#1)" for name in ("-", "sqrt", "exp", "log", "sin", "abs", "floor", "factorial")),
    "max(#1, #2)",
    "binomial(#1, #2)",
    "sum(#1, k, 1, n)",
    "prod(#1, k, n - 1, oo)",
    "limit(#1, n, oo)",
    "limit(#1, x, oo, real)",
    "limit(#1, x, #2)",
    "limit(#1, x, 0+)",
    "diff(#1, x)",
    "integral(#1, x, 0, #2)",
    "integral(#1, y, -oo, oo)",
]
expressions = st.recursive(
    st.sampled_from(LEAVES.split()),
    lambda inner: st.builds(
        lambda shape, first, second: shape.replace("#1", first).replace("#2", second),
        st.sampled_from(SHAPES),
        inner,
        inner,
    ),
    max_leaves=10,
)
signs = st.sampled_from(["=", "!=", "<", "<=", ">", ">="])
relations = st.builds("{} {} {}".format, expressions, signs, expressions)
chains = relations | st.builds("{} {} {}".format, relations, signs, expressions)


@settings(max_examples=150)
@given(chains, st.lists(chains | st.just("n integer"), max_size=2))
def test_what_is_printed_reads_back(claim, conditions):
    try:
        reading = read_statement(
            " for ".join([claim, ", ".join(conditions)][: 1 + bool(conditions)])
        )
    except InputError:
        assume(False)
    assert_reads_back(reading.statement)
