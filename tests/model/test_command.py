import json
import subprocess
import sys
from decimal import Decimal

import mpmath
import pytest

import nestsym
from nestsym.cli import run
from nestsym.cli.model import NAMES


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, file=None):
        if file is not None:
            (tmp_path / "a.csv").write_text(file)
        status = run(["model", *arguments])
        out, error = capsys.readouterr()
        return (status, error) if status else json.loads(out) if "--json" in arguments else out

    return call


def test_the_example_of_the_interface(command):
    found = command("a.csv", "--json", file="0,1,2\n1,1,1\n2,1,0\n")
    wanted = {"size": 3, "rank": 2, "signature": 1, "class": "2.1", "spectrum": ["3", "-2"]}
    assert found.items() >= wanted.items()


def test_decimals_and_fractions_are_exact(command):
    assert command("a.csv", "--json", file=f"1,1\n1,0.{'9' * 40}\n")["class"] == "2.1"
    assert command("a.csv", "--json", file="0.1,0.2\n0.2,2/5\n")["spectrum"] == ["1/2"]
    assert command("a.csv", "--json", file="0,0\n0,0\n")["class"] == "0.0"


def test_digits(command):
    found = command("a.csv", "--json", "--digits", "20", file="1,1,1\n1,1,0\n1,0,0\n")
    assert found["communicability"][0][0] == "5.4815939593845503922"
    assert found["spectrum"][0] == "2.2469796037174670611"


def test_floats_show_only_the_digits_that_they_have(command):
    found = command("a.csv", "--json", "--float", file="1,1\n1,0\n")
    shown = Decimal(found["spectrum"][0])
    assert -15 < (last_place := shown.as_tuple().exponent) < -9
    assert abs(shown - Decimal("1.61803398874989484820")) <= Decimal(10) ** last_place


def test_a_rational_file_needs_no_sympy(tmp_path):
    (tmp_path / "a.csv").write_text("1,1\n1,0\n")
    script = "import sys, nestsym.cli as c; c.run(sys.argv[1:]); sys.exit('sympy' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, "model", tmp_path / "a.csv"], capture_output=True
    )
    assert (done.returncode, b"2.1" in done.stdout) == (0, True)


@pytest.mark.parametrize("name", NAMES)
def test_every_named_model_prints_everything(command, name):
    text, latex = command(name), command(name, "--latex")
    titles = {line.split()[0] for line in text.splitlines()}
    assert titles >= {"class", "spectrum", "Psi", "communicability", "threshold"}
    assert latex.startswith(r"\begin{align*}")
    assert latex.count("{") == latex.count("}")
    assert r"\Psi" in latex
    assert "mean_" not in latex


def test_parameters(command):
    found = command("blockmodel", "c=3", "k=2", "h=2", "--json")
    assert (found["class"], found["spectrum"], found["threshold"]) == (
        "3.3",
        ["4", "1", "1"],
        "1/4",
    )
    found = command("blockmodel", "--json")
    assert found["class"] is None
    assert found["classes"][2] == {
        "rank": 1,
        "signature": 1,
        "class": "1.1",
        "condition": "c*k = h + k",
    }
    assert command("blockmodel", "c=1000000", "k=1", "h=2", "--json")["rank"] == 10**6
    assert command("activity-driven", "m=1", "a=1,0", "--json")["spectrum"][0] == "1.20710678118655"
    assert command("(x_i - x_j)^2", "x=0,1,2", "--json")["class"] == "3.1"


def test_a_kronecker_power_of_a_file(command):
    found = command("kronecker", "base=a.csv", "tau=100", "--json", file="1,2\n2,1\n")
    assert (found["rank"], found["signature"], found["spectrum"]) == (2**100, 2**99, None)
    assert found["eigenvalues"][0] == {"value": str(3**100), "multiplicity": 1}


@pytest.mark.parametrize(
    ("arguments", "file", "message"),
    [
        (["a.csv"], "1,2\n3,4\n", "row 1, column 2 is 2 but row 2, column 1 is 3"),
        (["a.csv"], ",x,y\nx,1,2\ny,3,4\n", "row 'x', column 'y' is 2"),
        (["a.csv"], "1,2,3\n2,1,0\n", "not square"),
        (["a.csv", "m=1"], "1\n", "takes no parameters"),
        (["a.csv", "--digits", "0"], "1\n", "digits"),
        (["missing.csv"], None, "not a file"),
        (["activity-driven", "m"], None, "PARAMETER=VALUE"),
        (["activity-driven", "m=1", "m=2"], None, "twice"),
        (["activity-driven", "m=1/0"], None, "m"),
        (["activity-driven", "m=print('x')"], None, "print"),
        (["kronecker", "tau=0"], None, "factors"),
    ],
)
def test_bad_input_exits_with_its_cause(command, arguments, file, message):
    status, error = command(*arguments, file=file)
    assert status == 2
    assert message in error


def test_a_file_from_python(tmp_path):
    (tmp_path / "a.csv").write_text("0.1,0.3\n0.3,9/10\n")
    assert nestsym.Model.from_file(tmp_path / "a.csv").spectrum() == (1,)


def test_latex_from_python():
    model = nestsym.Model([[1, 1], [1, 0], [1, -1]], [[1, 0], [0, -1]])
    assert r"\Lambda_{2} &= -2" in model.latex()
    assert r"\frac{e^{3}}{3}" in model.latex()
    assert "6.3618" in model.latex(digits=5)


def test_a_float_that_underflows_shows_no_wrong_digit(command):
    # exp(-740) is 4.1887e-322, and the nearest float is 4.1996e-322.
    assert command("a.csv", "--float", "--json", file="-740")["communicability"] == [["4.2e-322"]]


def test_decimals_give_the_model_of_their_fractions(command):
    decimals = command("a.csv", "--json", file="0.25,-0.5,1/3\n-0.5,1,-2/3\n1/3,-2/3,7\n")
    fractions = [["1/4", "-1/2", "1/3"], ["-1/2", 1, "-2/3"], ["1/3", "-2/3", 7]]
    spectrum = nestsym.Model.from_matrix(fractions).spectrum(digits=20)
    assert list(map(float, decimals["spectrum"])) == pytest.approx(list(map(float, spectrum)))
    assert "is 7/20 but" in command("a.csv", file="0.1,0.35\n0.3,0.2\n")[1]


@pytest.mark.parametrize(
    ("formula", "link"),
    [
        ("1 + cos(a_i - a_j)", lambda x, y: 1 + mpmath.cos(x - y)),
        ("sqrt(a_i*a_j) - exp(-a_i - a_j)", lambda x, y: mpmath.sqrt(x * y) - mpmath.exp(-x - y)),
    ],
)
def test_many_irrational_metadegrees_get_right_digits(command, formula, link):
    data = [f"{k * k % 17}.{k}" for k in range(1, 13)]
    found = command(formula, f"a={','.join(data)}", "--json", "--all", "--digits", "30")
    with mpmath.workdps(80):
        A = mpmath.matrix([[link(mpmath.mpf(x), mpmath.mpf(y)) for y in data] for x in data])
        spectrum = sorted((x for x in mpmath.eigsy(A)[0] if abs(x) > 1e-60), reverse=True)
        assert found["class"] == f"{len(spectrum)}.{sum(x > 0 for x in spectrum)}"
        shown = [*found["spectrum"], found["threshold"], *found["communicability"][3]]
        true = [*spectrum, 1 / spectrum[0], *mpmath.expm(A)[3, :]]
        assert max(abs(mpmath.mpf(x) / y - 1) for x, y in zip(shown, true, strict=True)) < 1e-29
