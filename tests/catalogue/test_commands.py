"""`verify`, `show` and `latex` on single claims, from the command line and from Python."""

import json
import subprocess
import sys

import pytest
import sympy

import nestsym
from nestsym.cli import run


def output(capsys, *argv, status=0):
    assert run(argv) == status
    return capsys.readouterr()


def test_an_erratum_counts_as_success(capsys):
    (row,) = json.loads(output(capsys, "verify", "wu.6", "--json").out)["claims"]
    assert (row["verdict"], row["correction"]) == ("refuted", "wu.6.corrected")
    assert row["counterexample"] == {"N": "2", "Delta_1": "2", "Delta_2": "1", "n": "0"}


def test_the_table_names_each_claim_with_its_verdict(capsys):
    lines = output(capsys, "verify", "wu.4", "wu.1").out.splitlines()
    assert lines[1].split() == ["wu.4", "proved", "8", "cases,", "50", "digits"]
    assert lines[-1] == "2 entries: 1 proved, 1 definition."


def test_cross_checks_reach_1000_digits():
    (result,) = nestsym.verify("wu.9", digits=1000)
    assert (result.verdict, result.cross_check.digits) == ("proved", 1000)


@pytest.mark.parametrize("digits", ["0", "-3", "1001"])
def test_digits_out_of_range_are_refused(capsys, digits):
    assert "from 1 to 1000" in output(capsys, "verify", "wu.4", "--digits", digits, status=2).err


@pytest.mark.parametrize("command", ["verify", "show", "latex"])
def test_an_unknown_id_gets_the_nearest_names(capsys, command):
    printed = output(capsys, command, "wu.lemma1", status=2)
    assert printed.out == ""
    assert "wu.lemma-1" in printed.err


def test_one_claim_is_checked_without_running_others():
    script = (
        "import sys, nestsym, nestsym.kernel.smt as smt; nestsym.verify('wu.14');"
        "print(smt.unsatisfiable.cache_info().misses, any('valdano' in m for m in sys.modules))"
    )
    calls, other_paper = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert int(calls) < 100
    assert other_paper == "False"


def test_show_sets_the_printed_statement_against_its_correction(capsys):
    text = output(capsys, "show", "wu.6").out
    assert text.index("As printed:") < text.index("Corrected:") < text.index("By induction")
    assert "The left side is 2/3 and the right side is 1." in text
    assert "Lemma “geometric step”" in output(capsys, "show", "wu.6", "--lemmas").out


def test_latex_is_in_the_papers_notation_and_order(capsys):
    expected = (
        r"x_{i}^{(n)} = \frac{\delta_{i} y_{i}^{(n - 1)}}"
        r"{\delta_{i} y_{i}^{(n - 1)} + \delta_{i + 1} (1 - x_{i - 1}^{(n)})}"
    )
    assert output(capsys, "latex", "wu.17").out == expected + "\n"
    assert nestsym.claim("wu.17").latex() == nestsym.latex("wu.17") == expected
    assert r"\langle a^2\rangle" in nestsym.claim("valdano.37").latex()


def test_latex_says_when_a_formula_is_false(capsys):
    assert "use wu.6.corrected" in output(capsys, "latex", "wu.6").err
    with pytest.warns(UserWarning, match="use wu.6.corrected"):
        assert "% wu.6: refuted" in nestsym.latex("wu.6", style="macros")


def test_a_formula_is_a_sympy_relation():
    formula = nestsym.claim("wu.18").formula
    values = dict.fromkeys(formula.rhs.atoms(sympy.core.function.AppliedUndef), 2)
    assert isinstance(formula, sympy.Eq)
    assert formula.rhs.subs(values) == sympy.Rational(2, 3)


def test_every_entry_has_a_sympy_form_and_renders_in_jupyter():
    for entry in nestsym.catalogue.select([]):
        if entry.terms:
            assert isinstance(entry.formula, sympy.Basic), entry.id
            assert entry.latex() in entry._repr_latex_()


def test_a_result_renders_with_its_hypotheses_and_counterexample():
    (result,) = nestsym.verify("wu.44")
    shown = result._repr_latex_()
    assert r"\text{given } n \geq 0" in shown
    assert r"\text{requires } \Delta_{k + 1} > 0" in shown
    assert r"\Delta_{2} = 0" in shown
