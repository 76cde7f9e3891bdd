"""`nestsym show`."""

import json
import shutil
from argparse import ArgumentParser, Namespace
from dataclasses import asdict


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="CLAIM|FILE.py", help="such as wu.11")
    parser.add_argument("--lemmas", action="store_true", help="print the lemmas' proofs too")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> int:
    from nestsym.catalogue import explanations
    from nestsym.cli.progress import progress_line
    from nestsym.report.claim_text import claim_text

    with progress_line() as progress:
        claims = explanations(arguments.names, progress)
    if arguments.json:
        print(json.dumps({"claims": list(map(asdict, claims))}))
    else:
        width = shutil.get_terminal_size((100, 24)).columns
        print("\n\n".join(claim_text(claim, width, arguments.lemmas) for claim in claims))
    return int(not all(claim.ok for claim in claims))
