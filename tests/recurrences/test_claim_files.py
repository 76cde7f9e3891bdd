from pathlib import Path

import pytest

import nestsym
from nestsym.cli import run

HEAD = "from nestsym.claims.api import *\nn, x = integer('n'), sequence('x')\n"


def test_a_file_of_version_1_still_checks():
    results = nestsym.verify(Path(__file__).with_name("claims_version_1.py"))
    assert [result.verdict for result in results] == ["proved", "refuted", "proved"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Claim('a', n >", "SyntaxError"),
        ("recurrence(Eq(x(0), 1), Eq(x(n + 2), x(n + 1) + x(n)))", "starting value is missing"),
        ("Claim('a', n > 0.5)", "0.5 is not exact"),
        ("Claim('a', n + 0 == n)", "write Eq(a, b)"),
        ("Claim('a', n <= n, cross_check=lambda random: 1 / 0)", "ZeroDivisionError"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, capsys, text, cause):
    path = tmp_path / "bad.py"
    path.write_text(HEAD + text)
    assert run(["verify", str(path)]) == 2
    message = capsys.readouterr().err
    assert cause in message
    assert "line 3" in message


def test_a_repeated_id_is_refused(tmp_path, capsys):
    path = tmp_path / "bad.py"
    path.write_text(HEAD + "Claim('a', n <= n)\nClaim('a', n >= n)")
    assert run(["verify", str(path)]) == 2
    assert "two claims have the id a" in capsys.readouterr().err
