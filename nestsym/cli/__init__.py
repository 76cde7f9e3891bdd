"""The command line. Command `name` is the module `nestsym.cli.name`, loaded only when run.

Such a module has `add_arguments(parser)` and `run(arguments)`, which returns the exit status.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import cast

from nestsym.errors import InputError

COMMANDS = {
    "verify": "prove and cross-check the papers' claims, or your own",
    "show": "explain one claim, step by step",
    "latex": "print checked formulas as LaTeX",
    "report": "write the errata and all proofs as HTML, LaTeX or Markdown",
    "check": "prove or refute your own statement or derivation",
    "limits": "where FCM or MEM scores go on a matrix, exactly or with certified digits",
    "model": "class, spectrum and communicability of a low-rank network model",
    "vectors": "write exact test vectors as JSON",
    "audit": "test your own implementation against exact answers",
}


def run(argv: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="nestsym",
        description="Machine-checked mathematics of nested and low-rank network models.",
        epilog="Exit status: 0 all is well; 1 something is refuted or unsettled; 2 bad input.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            module = import_module(f"nestsym.cli.{name}")
            module.add_arguments(command)
            try:
                return int(module.run(command.parse_intermixed_args(argv[1:])))
            except BrokenPipeError:
                # The reader has left, as `| head` does; keep the flush at exit quiet too.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                return 0
            except (InputError, OSError) as error:
                print(f"nestsym {name}: {error}", file=sys.stderr)
                return 2
    parser.parse_args(argv)
    return 2


def main() -> None:
    # A pipe on Windows gets a code page, which has no place for many names.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
