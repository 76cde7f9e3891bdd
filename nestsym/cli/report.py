"""`nestsym report`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from nestsym.errors import InputError
from nestsym.files import replacing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="CLAIM|PAPER|FILE.py", help="by default, both papers"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="ends in .html, .tex or .md",
    )
    parser.add_argument("--errata-only", action="store_true", help="leave out the proofs")


def run(arguments: Namespace) -> int:
    from nestsym.catalogue import PAPERS, explanations
    from nestsym.cli.progress import progress_line
    from nestsym.report.documents import FORMATS, report

    suffix = arguments.output.suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"{arguments.output}: the name must end in one of {', '.join(FORMATS)}")
    with replacing(arguments.output) as draft, progress_line() as progress:
        claims = explanations(arguments.names, progress)
        progress("typesetting")
        draft.write_text(
            report(claims, PAPERS, suffix, not arguments.errata_only), encoding="utf-8"
        )
    print(f"wrote {arguments.output}", file=sys.stderr)
    return int(not all(claim.ok for claim in claims))
