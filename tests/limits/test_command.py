import csv
import io
import json
import os
import subprocess
import sys
from fractions import Fraction

import pytest

from nestsym.cli import run
from nestsym.report.limits_words import number_text

WEB = 'plant,bee,fly,moth,ant\n=1+1,1,0,0,0\n"a_b & c",1,1,0,0\n0011,1,0,1,1\nbare,0,0,0,0\n'


@pytest.fixture
def limits(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "web.csv").write_text(WEB)

    def command(*arguments, status=0):
        assert run(["limits", *arguments]) == status
        return capsys.readouterr()

    return command


def test_json(limits):
    answer = json.loads(limits("--degrees", "2,3", "--json").out)
    assert (answer["metric"], answer["shape"]) == ("fcm", [2, 3])
    assert answer["dropped"] == {"rows": [], "columns": []}
    block = {"growth": "3/2", "power": "0", "rows": ["1", "2"], "columns": ["1", "2", "3"]}
    block |= {"fitness": ["1/2", "3/2"], "complexity": ["1/2", "1/2", "2"], "certified": True}
    assert answer["blocks"][0].items() >= block.items()
    assert answer["staircase"]["fitness_ratios"] == ["1/3"]


def test_degrees_keep_their_order_and_may_come_from_standard_input(limits, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n0\n2\n"))
    answer = json.loads(limits("--degrees", "-", "--json", "--metric", "MEM").out)
    assert (answer["rows"], answer["fitness"]) == (["1", "3"], ["4/3", "2/3"])
    assert answer["dropped"]["rows"] == ["2"]


def test_the_summary_starts_with_what_survives_and_how_fast_the_rest_vanishes(limits):
    out, err = limits("web.csv")
    assert out.startswith("FCM: the scores of 1 of 3 rows and 2 of 4 columns survive")
    assert out.index("(1/2)^n n^(1/2)") < out.index("(1/2)^n n^(-1/2)") < out.index("rank")
    assert "bare" in err


def test_csv_keeps_names_as_text(limits, tmp_path):
    limits("web.csv", "-o", "out.csv")
    lines = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [line["name"] for line in lines[:3]] == ["0011", "a_b & c", "'=1+1"]
    assert [line["limit"] for line in lines] == ["3", "0", "0", "2", "2", "0", "0"]


def test_latex_keeps_names_as_text(limits):
    assert r"2 & a\_b \& c & $0$ & 2 & $1$ \\" in limits("web.csv", "--latex").out


def test_fractions_longer_than_python_prints():
    assert number_text(Fraction(1, 10**5000)) == "1/1" + "0" * 5000


@pytest.mark.parametrize("metric", ["fcm", "mem"])
@pytest.mark.parametrize("source", ["web.csv", "--degrees=3,5,6", "--degrees=1"])
def test_plot(limits, tmp_path, source, metric):
    limits(source, "--metric", metric, "--plot", "plot.svg")
    assert "hull" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a FILE or --degrees"),
        (["web.csv", "--degrees", "2"], "either a FILE or --degrees"),
        (["--degrees", "2,x"], "degree 2"),
        (["--degrees", "0"], "no links"),
        (["--degrees", "2,99999999999"], "limit"),
        (["--degrees", "2", "--rca"], "volumes"),
        (["web.csv", "--digits", "0"], "digits"),
        (["web.csv", "-o", "./web.csv"], "different files"),
        (["web.csv", "--plot", "plot.doc"], "format"),
        (["web.csv", "-o", "out.csv", "--plot", "nowhere/plot.png"], "does not exist"),
        (["absent.csv", "-o", "out.csv"], "absent.csv"),
    ],
)
def test_bad_usage_says_why_and_writes_nothing(limits, tmp_path, arguments, message):
    out, err = limits(*arguments, status=2)
    assert not out
    assert message in err
    assert [path.name for path in tmp_path.iterdir()] == ["web.csv"]
    assert (tmp_path / "web.csv").read_text() == WEB


def test_names_survive_a_narrow_code_page(pytestconfig):
    done = subprocess.run(
        [sys.executable, "-m", "nestsym", "limits", "-"],
        input=",x,y\nŁódź,1,0\nİzmir,1,1\n".encode(),
        capture_output=True,
        cwd=pytestconfig.rootpath,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Łódź" in done.stdout.decode()
