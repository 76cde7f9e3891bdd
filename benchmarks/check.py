"""`nestsym check` on files of labelled statements, beside SymPy's `simplify` on the same ones."""

import json
import multiprocessing
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import DATA, Measurement, best_time, command_time, sympy_import_time

LIMIT = 10
TESTS = Path(__file__).resolve().parents[1] / "tests" / "check"
FILES = {
    "reference statements": DATA.parent / "cases" / "statements.jsonl",
    "further statements": TESTS / "statements.jsonl",
    "harder statements": TESTS / "harder_statements.jsonl",
}
VERDICTS = {"true": "proved", "false": "refuted", "conditional": "conditional"}
IDENTITY = "(a + b)^2 = a^2 + 2*a*b + b^2"


def tally(cases, verdicts):
    counts = Counter(
        "right"
        if verdict == VERDICTS[case["truth"]]
        else "wrong"
        if verdict in VERDICTS.values()
        else "open"
        for case, verdict in zip(cases, verdicts, strict=True)
    )
    return f"{counts['right']} right, {counts['wrong']} wrong"


def checked(statements):
    """The verdicts from the command line, and the seconds that they took."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "statements.txt"
        path.write_text("\n".join(statements), encoding="utf-8")
        command = [sys.executable, "-m", "nestsym", "check", "--json", "--file", path]
        start = time.perf_counter()
        output = subprocess.run(command, capture_output=True).stdout
        seconds = time.perf_counter() - start
    return [json.loads(line)["verdict"] for line in output.splitlines()], seconds


def simplified(text):
    """SymPy's verdict, with each sign condition as an assumption, and the seconds that it took."""
    import sympy

    from nestsym.kernel.terms import INT, SYMBOL, as_term
    from nestsym.notation.symbolic import to_sympy
    from nestsym.reading.statements import read_statement

    reading = read_statement(text)
    hypotheses, zero = reading.statement.hypotheses, as_term(0)
    symbols = {}
    for x in (free for free in reading.statement.formula.free if free.op is SYMBOL):
        facts = {"integer" if x.sort is INT else "real": True}
        for sign, forms in {
            "positive": (x > 0, zero < x, x >= 1),
            "nonnegative": (x >= 0, zero <= x),
        }.items():
            facts |= {sign: True} if any(form in hypotheses for form in forms) else {}
        symbols[x] = sympy.Symbol(x.name, **facts)
    start = time.perf_counter()
    try:
        relations = [to_sympy(link, symbols) for link in reading.links]
        answer = sympy.And(*(sympy.simplify(type(r)(r.lhs - r.rhs, 0)) for r in relations))
    except Exception:  # SymPy raises errors of many kinds, and each one is no answer.
        answer = None
    return {sympy.true: "proved", sympy.false: "refuted"}.get(answer), time.perf_counter() - start


def simplified_within_limit(statements):
    verdicts, seconds, pool = [], 0.0, None
    for statement in statements:
        if pool is None:
            pool = multiprocessing.Pool(1)
            pool.apply(simplified, ["1 = 1"])
        try:
            verdict, taken = pool.apply_async(simplified, [statement]).get(LIMIT)
        except multiprocessing.TimeoutError:
            pool.terminate()
            verdict, taken, pool = None, LIMIT, None
        verdicts.append(verdict)
        seconds += taken
    if pool is not None:
        pool.terminate()
    return verdicts, seconds


def measurements():
    from nestsym import check

    yield Measurement(
        "`nestsym check`: a simple identity, cold command line",
        command_time("check", IDENTITY, repeats=5),
        "`import sympy`",
        sympy_import_time(),
        target=0.5,
    )
    yield Measurement(
        "`nestsym.check`: a simple identity, warm", best_time(lambda: check(IDENTITY))
    )
    present = [(name, path) for name, path in FILES.items() if path.is_file()]
    for place, (name, path) in enumerate(present):
        cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        statements = [case["statement"] for case in cases]
        verdicts, seconds = checked(statements)
        if place:
            # SymPy takes a minute or more for each file, so it is run on the first alone.
            yield Measurement(
                f"`nestsym check`: {len(cases)} {name}", seconds, note=tally(cases, verdicts)
            )
            continue
        peer_verdicts, peer_seconds = simplified_within_limit(statements)
        yield Measurement(
            f"`nestsym check`: {len(cases)} {name}",
            seconds,
            "SymPy simplify",
            peer_seconds,
            target=2,
            note=f"{tally(cases, verdicts)}; SymPy {tally(cases, peer_verdicts)}",
        )
