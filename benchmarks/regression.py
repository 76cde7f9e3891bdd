"""The regression kit: making vectors, and auditing functions that are right and wrong."""

import json
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Measurement, best_time, command_time
from nestsym.testing import make_vectors

AUDITS = [
    ("scipy", "scipy.linalg:expm --kind communicability", "passes"),
    ("networkx", "benchmarks.adapters:networkx_communicability --kind communicability", "fails"),
    ("econcomplex", "benchmarks.adapters:econcomplex_without_rca", "fails"),
    ("econcomplex", "benchmarks.adapters:econcomplex_converged", "passes"),
    ("fermi", "benchmarks.adapters:fermi_defaults", "passes"),
]


def measurements():
    yield Measurement("`nestsym vectors`", command_time("vectors"))
    yield Measurement("`nestsym vectors --digits 1000`", command_time("vectors", "--digits", 1000))
    yield Measurement("`make_vectors`", best_time(make_vectors))
    with TemporaryDirectory() as folder:
        results = Path(folder) / "results.json"
        answers = [{"id": vector["id"], **vector["floats"]} for vector in make_vectors()["models"]]
        results.write_text(json.dumps(answers))
        yield Measurement("`nestsym audit RESULTS.json`", command_time("audit", results))
    for package, arguments, verdict in AUDITS:
        if find_spec(package):
            status = ("passes", "fails").index(verdict)
            seconds = command_time("audit", *arguments.split(), repeats=1, statuses=(status,))
            name = arguments.split()[0].removeprefix("benchmarks.adapters:")
            yield Measurement(f"`nestsym audit`: {name}", seconds, note=verdict)
