"""`nestsym model`: class, spectrum and communicability of a named model, a formula or a file."""

import argparse
import json
import os
import sys
import warnings
from typing import TYPE_CHECKING, Any

from nestsym.cli.progress import progress_line
from nestsym.cli.table_options import add_table_options, table_options
from nestsym.errors import InputError

if TYPE_CHECKING:
    from nestsym.modelling import Model

NAMES = (
    "configuration",
    "activity-driven",
    "attractiveness",
    "simplicial",
    "degree-correlated",
    "blockmodel",
    "kronecker",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="NAME | FORMULA | FILE",
        help=f"one of {', '.join(NAMES)}; a formula such as 'm*(a_i + a_j)/n'; or a file with a"
        " symmetric matrix or an edge list",
    )
    parser.add_argument(
        "parameters",
        metavar="PARAMETER=VALUE",
        nargs="*",
        help="a number, a formula, or a feature's data as in a=1/2,1,0; base=FILE for kronecker",
    )
    parser.add_argument("--digits", type=int, metavar="N", help="certified digits (default: 15)")
    parser.add_argument("--all", action="store_true", help="print the matrices, however large")
    parser.add_argument(
        "--float",
        action="store_true",
        help="for a file of high rank: compute in floats, quickly but without certified digits",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--latex", action="store_true", help="print LaTeX")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from nestsym.digits import SHOWN_DIGITS, checked_digits
    from nestsym.lowrank.floating import BorderlineRank
    from nestsym.report.model_summary import summary
    from nestsym.report.model_text import as_json, as_text

    if arguments.float and arguments.digits is not None:
        raise InputError("--digits certifies and --float does not: choose one")
    digits = checked_digits(SHOWN_DIGITS if arguments.digits is None else arguments.digits)
    # The size and rank of a Kronecker power can have more digits than Python prints by default.
    sys.set_int_max_str_digits(0)
    with warnings.catch_warnings(record=True) as notes, progress_line("reducing") as show:
        warnings.simplefilter("always", BorderlineRank)
        model = _model(arguments)
        show("finding the spectrum and the communicability")
        found = summary(
            model.reduction,
            digits,
            everything=arguments.all,
            closed_forms=arguments.latex and arguments.digits is None,
            abbreviated=not arguments.json,
        )
    for note in notes:
        print(note.message, file=sys.stderr)
    if arguments.latex:
        from nestsym.report.model_latex import as_latex

        print(as_latex(found))
    else:
        print(json.dumps(as_json(found)) if arguments.json else as_text(found))
    return 0


def _model(arguments: argparse.Namespace) -> "Model":
    from nestsym.modelling import Model

    text = arguments.model
    is_name = text.lower().replace("_", "-") in NAMES
    if not is_name and (text == "-" or os.path.exists(text)):
        if arguments.parameters:
            raise InputError(f"a file takes no parameters, but {arguments.parameters[0]} was given")
        return _from_file(text, arguments)
    if is_name:
        return Model.named(text, **_values(arguments))
    if "_i" in text and "_j" in text:
        return Model.from_formula(text, **_values(arguments))
    raise InputError(
        f"{text} is not a file, a formula in a_i and a_j, or one of {', '.join(NAMES)}"
    )


def _from_file(path: str, arguments: argparse.Namespace) -> "Model":
    from nestsym.modelling import Model
    from nestsym.reading.tables import read_table

    table = read_table(path, table_options(arguments), square=True)
    for note in table.notes:
        print(note, file=sys.stderr)
    try:
        return Model.from_table(table, floats=arguments.float)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _values(arguments: argparse.Namespace) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for pair in arguments.parameters:
        name, _, text = (part.strip() for part in pair.partition("="))
        if not name or not text:
            raise InputError(f"write PARAMETER=VALUE, not {pair!r}")
        if name in values:
            raise InputError(f"{name} is given twice")
        if name == "base":
            values[name] = _from_file(text, arguments)
        elif "," in text and "(" not in text:
            values[name] = text.strip("[]").removesuffix(",").split(",")
        else:
            values[name] = text
    return values
