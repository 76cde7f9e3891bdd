import json
import os
import subprocess
import sys
import time

import pytest

import nestsym
from nestsym.cli import run

# Python runs this as each worker starts. The solver then holds the interpreter's lock for ever.
HANGING_SOLVER = """
import ctypes, os, pathlib, z3
def hang(*_):
    pathlib.Path({pid_file!r}).write_text(str(os.getpid()))
    while True:
        ctypes.PyDLL(None).sleep(100)
if not os.path.exists({pid_file!r}):
    z3.Solver.check = hang
"""
GREEDY_SOLVER = """
import z3
check = z3.Solver.check
z3.Solver.check = lambda *args: bytes(3 << 30) and check(*args)
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs libc, /proc and RLIMIT_AS")


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def pid_file(tmp_path):
    path = tmp_path / "pid"
    (tmp_path / "sitecustomize.py").write_text(HANGING_SOLVER.format(pid_file=str(path)))
    return path


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-x<=abs(x)"], 0),
        (["x/x = 1"], 1),
        (["x = "], 2),
        ([], 2),
        (["x = x", "--timeout", "nan"], 2),
        (["--file", "no such file"], 2),
    ],
)
def test_exit_status(arguments, status):
    assert run(["check", *arguments]) == status


def test_json(capsys):
    run(["check", "--json", "sqrt(x^2) = x"])
    expected = {"line": 1, "read_as": "sqrt(x^2) = x", "verdict": "refuted", "requires": []}
    assert (
        json.loads(capsys.readouterr().out).items() >= (expected | {"witness": {"x": "-1"}}).items()
    )


def test_the_library_result():
    result = nestsym.check("x/x = 1")
    assert (result.verdict, result.requires) == ("conditional", ["x != 0"])
    assert result._repr_markdown_().startswith(r"**conditional**: $\frac{x}{x} = 1$")
    with pytest.raises(nestsym.InputError, match=r"x = \(\n +\^"):
        nestsym.check("x = (")


@pytest.mark.parametrize("text", ["9^9^9^9 = 9^9^9^9 + 1", "sum(1/k, k, 1, 10^12) < 2"])
def test_huge_numbers_are_never_proved_wrongly(text):
    assert nestsym.check(text, timeout=1).verdict in ("undecided", "refuted")


@linux_only
def test_the_time_limit_holds_when_the_solver_hangs(check_file, pid_file, monkeypatch):
    monkeypatch.syspath_prepend(pid_file.parent)
    _, (stopped, after) = check_file("x^2 >= 0\nx = x", options=["--timeout", "2"])
    assert (stopped["verdict"], stopped["read_as"]) == ("undecided", "x^2 >= 0")
    assert "time limit" in stopped["reason"]
    assert after["verdict"] == "proved"
    assert not is_running(pid_file.read_text())


@linux_only
def test_no_process_outlives_a_command_that_is_killed(pid_file):
    command = [sys.executable, "-m", "nestsym", "check", "x^2 >= 0", "--timeout", "2"]
    path = os.pathsep.join([str(pid_file.parent), *sys.path])
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path}) as parent:
        wait_until(lambda: pid_file.exists() and pid_file.read_text())
        parent.kill()
    wait_until(lambda: not is_running(pid_file.read_text()))


@linux_only
def test_memory_is_capped(check_file, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(GREEDY_SOLVER)
    monkeypatch.syspath_prepend(tmp_path)
    _, (result,) = check_file("x^2 >= 0", options=["--timeout", "2"])
    assert result["verdict"] == "undecided"
