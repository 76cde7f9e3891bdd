"""`nestsym latex`."""

import sys
from argparse import ArgumentParser, Namespace

from nestsym.cli.progress import progress_line
from nestsym.files import replacing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="CLAIM|PAPER|FILE.py", help="such as wu.17")
    styles = parser.add_mutually_exclusive_group()
    for style, meaning in (
        ("derivation", "the steps of the proof, aligned"),
        ("macros", r"a named macro for each formula, to \input"),
    ):
        styles.add_argument(
            f"--{style}", dest="style", action="store_const", const=style, help=meaning
        )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to a file")


def run(arguments: Namespace) -> int:
    from nestsym.catalogue import verify
    from nestsym.report.manuscript import manuscript_latex

    with progress_line("checking the claims"):
        results = verify(*arguments.names)
    text = manuscript_latex(results, arguments.style or "formula")
    for caution in filter(None, (result.caution for result in results)):
        print(caution, file=sys.stderr)
    if arguments.output:
        with replacing(arguments.output) as draft:
            draft.write_text(text + "\n", encoding="utf-8")
    else:
        print(text)
    return int(not all(result.ok for result in results))
