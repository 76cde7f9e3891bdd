"""`nestsym vectors`: inputs with exact or certified answers, as JSON for any language."""

import argparse

from nestsym.files import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE.json", help="write to this file, not to standard output")
    add("--seed", type=int, default=0, help="chooses the random inputs (default: 0)")
    add("--digits", type=int, default=30, metavar="N", help="of irrational answers (default: 30)")
    add("--json", action="store_true", help="accepted, since the output is always JSON")


def run(arguments: argparse.Namespace) -> int:
    from nestsym.testing.vector_files import vectors_text
    from nestsym.testing.vectors import make_vectors

    text = vectors_text(make_vectors(arguments.seed, arguments.digits))
    if arguments.output in (None, "-"):
        print(text, end="")
    else:
        with replacing(arguments.output) as draft:
            draft.write_bytes(text.encode())
    return 0
