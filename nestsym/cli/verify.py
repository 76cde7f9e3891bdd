"""`nestsym verify`."""

import json
import shutil
from argparse import ArgumentParser, Namespace
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

from nestsym.cli.progress import progress_line

if TYPE_CHECKING:
    from nestsym.claims.entries import Entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="CLAIM|PAPER|FILE.py",
        help="such as wu.11, valdano or my_claims.py (run as Python); by default, both papers",
    )
    parser.add_argument("--digits", type=int, default=50, help="of the cross-checks, up to 1000")
    parser.add_argument(
        "--mutate",
        action="store_true",
        help="alter each proved statement; its proof must then fail",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def _row(digits: int, entry: "Entry") -> dict[str, Any]:
    from nestsym.claims.judging import judge

    return judge(entry, digits).as_json()


def _mutate(entries: list["Entry"], as_json: bool) -> int:
    from nestsym.catalogue import for_each
    from nestsym.claims.mutation import mutate

    with progress_line() as progress:
        tallies = for_each(mutate, entries, progress)
    counts = sum((tally.counts for tally in tallies), Counter[str]())
    survivors = [mutant for tally in tallies for mutant in tally.false_but_proved]
    totals = {key: counts[key] for key in ("mutants", "false", "false_numerically")}
    if as_json:
        print(json.dumps({**totals, "false_but_proved": len(survivors), "survivors": survivors}))
    else:
        print(
            "{mutants} mutants: {false} have a counterexample, and {false_numerically} more fail "
            "their cross-check.".format(**totals),
            f"Of these, {len(survivors)} were proved.",
            *survivors,
            sep="\n",
        )
    return int(bool(survivors))


def run(arguments: Namespace) -> int:
    from nestsym.catalogue import for_each, select
    from nestsym.claims.cross_checks import MOST_DIGITS
    from nestsym.digits import checked_digits
    from nestsym.report.verdict_table import verdict_table

    digits = checked_digits(arguments.digits, MOST_DIGITS)
    entries = select(arguments.names)
    if arguments.mutate:
        return _mutate(entries, arguments.json)
    with progress_line() as progress:
        rows = for_each(partial(_row, digits), entries, progress)
    if arguments.json:
        print(json.dumps({"claims": rows}))
    else:
        print(verdict_table(rows, shutil.get_terminal_size((100, 24)).columns))
    return int(not all(row["ok"] for row in rows))
