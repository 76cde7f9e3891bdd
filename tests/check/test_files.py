import pytest

from nestsym.cli import run
from nestsym.errors import InputError
from nestsym.notation.text import statement_text
from nestsym.reading.derivations import statement_entries
from nestsym.reading.entries import read_entry
from nestsym.reading.tex_files import tex_entries

DERIVATION = """\
# The two least fit countries
assume Delta_1 > Delta_2 > 0, y > 0
let r = Delta_2/Delta_1
let f(x) = x/(1 + x)

f(r) < 1/2   # named parts, and only the conditions that matter
r +* 2 = 1
r > 1/2
forget
r < 1
"""

PAPER = r"""\documentclass{article}
\newcommand{\avg}[1]{\langle #1 \rangle}
\begin{document}
% for the referee: 50\% of this is prose
% assume a > 0, b > 0
\begin{align*}
  (a+b)^2 &= a^2 + 2ab \nonumber\\[2pt]
          &\quad + b^2 && \text{by expanding} \\
          &\le a^2 + b^2, \\
  \frac{x}{x} &= 1, \\ % for x > 0
  \frac{x}{x} &= 1 & y + y &= 2y
\end{align*}
\[ \avg{k}^2 \ge 0. \]
\[ F_i := \sum_\alpha M_{i\alpha} \]
\[ F_i + 1 > F_i \]
\[ S = a + b \]
\[ r := a/b \]
\begin{equation}\label{eq:r}
  \begin{split} r b &= a \cdot z/z && \text{for } z > 0 \\ &= a \end{split}
\end{equation}
% skip
$$ 1 = 2 $$
%\[ 1 = 3 \]
\input{appendix}
\end{document}
"""


def summary(results):
    return [(result["line"], result["verdict"], result["read_as"]) for result in results]


def test_a_derivation(check_file):
    status, results = check_file(DERIVATION)
    assert status == 2
    assert summary(results) == [
        (6, "proved", "Delta_2/Delta_1/(1 + Delta_2/Delta_1) < 1/2 for Delta_1 > Delta_2 > 0"),
        (7, "error", None),
        (8, "refuted", "Delta_2/Delta_1 > 1/2 for Delta_1 > Delta_2 > 0"),
        (10, "refuted", "r < 1"),
    ]


def test_a_file_from_windows(check_file):
    status, results = check_file("\ufeffx ≤ abs(x)\r\n\r\n\tx = x \r\n")
    assert (status, summary(results)) == (0, [(1, "proved", "x <= abs(x)"), (3, "proved", "x = x")])


def test_nothing_is_checked_without_a_condition_or_name_that_could_not_be_read(check_file):
    _, results = check_file("let r = 1 +\nr = r\nx = x\nassume x >\nx = x")
    assert [result["verdict"] for result in results] == [
        "error",
        "error",
        "proved",
        "error",
        "error",
    ]


@pytest.mark.parametrize("line", ["let n be an integer", "let m = 1, n = 2", "let m, n > 0"])
def test_no_name_in_a_definition_that_could_not_be_read_passes_for_a_variable(line):
    *_, entry = statement_entries(f"{line}\nn^2 >= n")
    with pytest.raises(InputError, match="line 1, which this depends on"):
        read_entry(entry)


def test_contradictory_conditions_are_reported_even_if_they_are_about_other_symbols(check_file):
    status, (result,) = check_file("assume y > 1, y < 0\nx = x")
    assert (status, result["verdict"]) == (1, "undecided")
    assert "cannot be met" in result["reason"]


def test_an_argument_that_a_named_sum_might_capture_is_refused(check_file):
    _, results = check_file("let s(x) = sum(x, k, 1, 2)\ns(j) = 2*j\ns(k) = 2*k")
    assert [result["verdict"] for result in results] == ["proved", "error"]


def test_a_condition_does_not_pass_to_a_new_meaning_of_its_name(check_file):
    _, results = check_file("let r = a\nassume r > 0\nlet r = b\nb > 0")
    assert [result["verdict"] for result in results] == ["error", "error"]


def test_names_that_double_in_size_are_refused(check_file):
    status, results = check_file(f"let f(x) = x*x\n{'f(' * 40}x{')' * 40} >= 0")
    assert status == 2
    assert "too large" in results[0]["reason"]


def test_a_tex_file(check_file):
    status, results = check_file(PAPER, "paper.tex")
    assert status == 1
    assert summary(results) == [
        (7, "refuted", "(a + b)^2 = a^2 + 2*a*b + b^2 <= a^2 + b^2 for a > 0, b > 0"),
        (10, "proved", "x/x = 1 for x > 0"),
        (11, "conditional", "x/x = 1"),
        (11, "proved", "y + y = 2*y"),
        (13, "proved", "<k>^2 >= 0"),
        (14, "skipped", None),
        (15, "skipped", None),
        (16, "definition", None),
        (17, "definition", None),
        (19, "proved", "a/b*b = a*z/z = a for a > 0, b > 0, z > 0"),
        (22, "skipped", None),
        (24, "skipped", None),
    ]
    assert results[0]["step"] == 2
    assert "by expanding" in results[0]["notes"][0]


@pytest.mark.parametrize(
    ("environment", "body", "read_as"),
    [
        ("multline", r"2a = b - \\ - c \times \\ \times h", ["2*a = b - c*h"]),
        ("multline", r"2a = b \\ - c = h", ["2*a = b - c = h"]),
        ("align", r"2a &= b \qquad b > 0 \\ &= c", ["2*a = b = c for b > 0"]),
        ("align", r"2a &= b \\ &\quad + c \quad (b > 0) \\ &= h", ["2*a = b + c = h for b > 0"]),
        ("align", r"2a &= b \\ &\hspace{1cm} + c = h", ["2*a = b + c = h"]),
        ("align", r"2a &=& b \\ &=& c", ["2*a = b = c"]),
        ("alignat", r"{2} 2a &< b &&< c \\ &< h &&+ 1", ["2*a < b < c < h + 1"]),
        ("eqnarray", r"2a &=& b \nn -a &=& c", ["2*a = b", "-a = c"]),
        ("equation", r"\frac1\kk = \kk \quad \text{for $k>0$}", ["1/(2*k) = 2*k for k > 0"]),
    ],
)
def test_rows_and_macros_are_read_as_they_are_printed(environment, body, read_as):
    macros = r"\newcommand{\nn}{\nonumber\\} \def\kk{2k} \iffalse \[ 1 = 2 \] \fi"
    entries = tex_entries(rf"{macros} \begin{{{environment}}}{body} \end{{{environment}}}")
    assert [statement_text(read_entry(entry).statement) for entry in entries] == read_as


def test_a_row_that_may_or_may_not_continue_is_skipped():
    (entry,) = tex_entries(r"\begin{align} & x + x = 2x \\ & -x - x = -2x \end{align}")
    assert entry.kind == "unsupported"


def test_a_macro_that_never_ends_is_skipped(check_file):
    _, (result,) = check_file(r"\def\a{\a\a} \[ \a = 1 \]", "loop.tex")
    assert result["verdict"] == "skipped"


@pytest.mark.parametrize(
    ("content", "cause"), [(b"# nothing\n", "no statement"), ("x = 1".encode("utf-16"), "UTF-8")]
)
def test_a_file_that_cannot_be_used(tmp_path, capsys, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    assert run(["check", "--file", str(tmp_path / "bad.txt")]) == 2
    assert cause in capsys.readouterr().err


def test_inline_formulas_side_by_side_hide_no_display(check_file):
    text = "It costs \\$5, $a$$b$ and\n$$1 + 1 = 3$$ or $c\n+ d$ \\[ 2 = 2 \\]\n\n$ \\[ 3 = 3 \\] $"
    _, results = check_file(text, "paper.tex")
    assert [verdict for _, verdict, _ in summary(results)] == ["refuted", "proved", "proved"]
