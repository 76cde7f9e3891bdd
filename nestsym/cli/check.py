"""`nestsym check`: prove or refute a statement, a derivation, or the formulas of a .tex file."""

import argparse
import io
import json
import re
import sys
from collections import Counter
from contextlib import closing

from nestsym.checking import DEFAULT_TIMEOUT, check, checked_timeout, file_entries
from nestsym.claims.checks.processes import results_in_order
from nestsym.claims.checks.results import CheckResult
from nestsym.errors import InputError

_STATUS = {"proved": 0, "definition": 0, "error": 2}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Otherwise argparse takes a statement such as -x<=abs(x) for an unknown option.
    parser._negative_number_matcher = re.compile(r"-[^-].*[=<>≤≥≠]")
    parser.add_argument(
        "statement", nargs="?", help="RELATION [for CONDITION, ...], in plain text or $LaTeX$"
    )
    parser.add_argument(
        "--file", help="a statement on each line, or a .tex file; - is standard input"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="the time limit for each statement (default: %(default)g)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object on each line")
    parser.add_argument("--latex", action="store_true", help="also print each statement as LaTeX")


def _show(result: CheckResult, arguments: argparse.Namespace) -> None:
    text = f"line {result.line}: {result}" if arguments.file else str(result)
    if arguments.latex and result.latex:
        text += f"\n  latex: {result.latex}"
    if result.verdict == "error":
        print(text, file=sys.stderr, flush=True)
    if arguments.json:
        print(json.dumps(result.as_json()), flush=True)
    elif result.verdict != "error":
        print(text, flush=True)


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<40}\r", end="", file=sys.stderr, flush=True)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.statement is None) == (arguments.file is None):
        raise InputError("give one statement, in quotes, or --file FILE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A formula that is quoted back may hold characters that the console lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    seconds = checked_timeout(arguments.timeout)
    if arguments.file is None:
        result = check(arguments.statement, seconds)
        _show(result, arguments)
        return _STATUS.get(result.verdict, 1)
    entries = file_entries(arguments.file)
    counts: Counter[str] = Counter()
    status = 0
    with closing(results_in_order(entries, seconds)) as results:
        for entry in entries:
            _progress(f"checking line {entry.line} of {entries[-1].line}")
            found = next(results)
            _progress("")
            if found is not None:
                _show(found, arguments)
                counts[found.verdict] += 1
                status = max(
                    status, 0 if entry.kind == "skipped" else _STATUS.get(found.verdict, 1)
                )
    if not arguments.json:
        print(", ".join(f"{count} {name}" for name, count in counts.items()), file=sys.stderr)
    return status
