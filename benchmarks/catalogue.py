"""The commands that check and print the catalogue. Their yardstick is importing SymPy."""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Measurement, command_time, python_time, sympy_import_time


def measurements():
    yardstick = sympy_import_time()

    def beside_import(task, seconds, most=None, note=""):
        target = None if most is None else 1 / most
        return Measurement(task, seconds, "`import sympy`", yardstick, target, note)

    yield beside_import("`nestsym --help`", command_time("--help", repeats=5), most=0.5)
    whole = command_time("verify", repeats=2)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    note = f"at most {megabytes} MB in each of two processes"
    yield beside_import("`nestsym verify`, whole catalogue", whole, most=40, note=note)
    for arguments in ("verify wu.6", "verify wu.11 --digits 1000", "show wu.11", "latex wu.17"):
        yield beside_import(f"`nestsym {arguments}`", command_time(*arguments.split(), repeats=2))
    for call in ("claim('wu.17').latex()", "verify('valdano.23')"):
        seconds = python_time("-c", f"import nestsym; nestsym.{call}", repeats=2)
        yield beside_import(f"`nestsym.{call}`, new process", seconds)
    with TemporaryDirectory() as folder:
        for task, names in (("one claim", ["wu.6"]), ("whole catalogue", [])):
            seconds = command_time("report", *names, "-o", Path(folder) / "r.html", repeats=1)
            yield beside_import(f"`nestsym report`, {task}", seconds)
