"""`nestsym audit`: somebody's own FCM, MEM or communicability against exact answers."""

import argparse
import json

from nestsym.cli.progress import progress_line
from nestsym.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "target",
        metavar="MODULE:FUNCTION",
        help="a function, as package.module:name or file.py:name; or RESULTS.json",
    )
    add(
        "--kind",
        "--metric",
        type=str.lower,
        choices=("fcm", "mem", "communicability"),
        default="fcm",
        help="what the function computes (default: fcm)",
    )
    add("--tolerance", type=float, default=1e-6, help="the error allowed (default: 1e-6)")
    add("--timeout", type=float, default=10, help="seconds for each matrix (default: 10)")
    add("--unweighted", action="store_true", help="communicability: only simple 0/1 graphs")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--seed", type=int, default=0, help="of the vectors (default: 0)")
    source.add_argument("--vectors", metavar="FILE", help="use these stored vectors")
    add("--json", action="store_true", help="print the findings as JSON")


def run(arguments: argparse.Namespace) -> int:
    from nestsym.testing import audit, audit_results, read_vectors

    if arguments.unweighted and arguments.kind != "communicability":
        raise InputError("--unweighted goes with --kind communicability")
    vectors = read_vectors(arguments.vectors) if arguments.vectors else None
    shared = {"vectors": vectors, "tolerance": arguments.tolerance, "seed": arguments.seed}
    if arguments.target.lower().endswith(".json"):
        found = audit_results(arguments.target, **shared)
    else:
        with progress_line() as progress:
            found = audit(
                arguments.target,
                arguments.kind,
                unweighted=arguments.unweighted,
                timeout=arguments.timeout,
                progress=progress,
                **shared,
            )
    print(json.dumps(found.as_json()) if arguments.json else found)
    return 0 if found.passed else 1
