"""`nestsym limits`: where FCM or MEM scores go on a matrix."""

from __future__ import annotations

import argparse
import json
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from nestsym.cli.progress import progress_line
from nestsym.cli.table_options import add_table_options, table_options
from nestsym.errors import InputError
from nestsym.files import replacing
from nestsym.nested.metrics import METRICS

if TYPE_CHECKING:
    from nestsym.nested.limits import Limits

_LINES_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a matrix or a long table; - is standard input")
    add("--degrees", metavar="2,3,4", help="a staircase's row degrees; - reads standard input")
    add("--metric", type=str.lower, choices=METRICS, default="fcm", help="default: fcm")
    add("--digits", type=int, default=15, metavar="N", help="significant digits (default: 15)")
    add("--rca", action="store_true", help="entries are volumes; link where RCA >= 1")
    add("--threshold", metavar="X", help="with --rca, link where RCA >= X")
    add("--exact", action="store_true", help="keep the long fractions of a large staircase")
    add("-o", "--output", metavar="FILE.csv", help="write every rank and score as CSV")
    add("--plot", metavar="FILE.png", help="draw the packed matrix and the convergence")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--all", action="store_true", help="cut no list in the summary short")
    form.add_argument("--json", action="store_true", help="print JSON instead of the summary")
    form.add_argument("--latex", action="store_true", help="print LaTeX instead of the summary")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        _answer(arguments)
    except ArithmeticError as error:
        print(f"nestsym limits: unsettled: {error}", file=sys.stderr)
        return 1
    return 0


def _answer(arguments: argparse.Namespace) -> None:
    from nestsym.reading.table import listed
    from nestsym.scoring import Degrees, limits

    _check_paths(arguments)
    with ExitStack() as stack:
        # Both files appear only if everything succeeds, and a bad path fails before the work.
        table, plot = (
            stack.enter_context(replacing(path)) if path else None
            for path in (arguments.output, arguments.plot)
        )
        progress = stack.enter_context(progress_line("reading"))
        result = limits(
            arguments.file if arguments.degrees is None else Degrees(_degrees(arguments.degrees)),
            arguments.metric,
            arguments.digits,
            arguments.rca,
            threshold=arguments.threshold,
            exact=arguments.exact,
            options=table_options(arguments),
            progress=progress,
        )
        progress("writing")
        text = _text(result, arguments)
        if table:
            from nestsym.report.limits_data import write_csv

            with table.open("w", encoding="utf-8", newline="") as file:
                write_csv(result, file)
        if plot:
            from nestsym.report.limits_plot import figure

            figure(result).savefig(plot, dpi=150)
    for note in result.notes:
        print(note, file=sys.stderr)
    for side, names in result.dropped.items():
        if names:
            print(f"Dropped the empty {side} named {listed(names)}.", file=sys.stderr)
    print(text)


def _check_paths(arguments: argparse.Namespace) -> None:
    if (arguments.file is None) == (arguments.degrees is None):
        raise InputError("give either a FILE or --degrees, as in --degrees 2,3,4")
    if arguments.output == "-":
        raise InputError("-o needs the name of a file; --json prints everything")
    paths = [Path(p).resolve() for p in (arguments.file, arguments.output, arguments.plot) if p]
    if len(set(paths)) < len(paths):
        raise InputError("the input, -o and --plot must be different files")
    if arguments.plot:
        from nestsym.report.limits_plot import check_plot_path

        check_plot_path(arguments.plot)


def _degrees(degrees: str) -> list[int]:
    words = re.findall(r"[^\s,;]+", sys.stdin.read() if degrees == "-" else degrees)
    for place, word in enumerate(words, 1):
        if not re.fullmatch(r"[0-9]{1,18}", word):
            raise InputError(f"degree {place} must be a whole number of columns, not {word[:40]!r}")
    return list(map(int, words))


def _text(result: Limits, arguments: argparse.Namespace) -> str:
    if arguments.json:
        from nestsym.report.limits_data import as_json

        return json.dumps(as_json(result))
    if arguments.latex:
        from nestsym.report.limits_latex import as_latex

        return as_latex(result)
    from nestsym.report.limits_summary import summary

    return summary(result, None if arguments.all else _LINES_SHOWN)
