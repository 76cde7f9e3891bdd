"""Reading tables, RCA, and the procedures of the paper."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import DATA, Measurement, best_time, command_time, python_time
from nestsym import experiments
from nestsym.reading.tables import read_table

OURS = "import sys; from nestsym.reading.tables import read_table; read_table(sys.argv[1])"
PANDAS = "import sys, pandas; pandas.read_{}(sys.argv[1])"
EXACT_PANDAS = """
import decimal, sys, pandas
lines = pandas.read_csv(sys.argv[1], converters={"value": decimal.Decimal})
lines.pivot(index="country", columns="product", values="value")
"""


def made_up_files(folder):
    random = np.random.default_rng(0)
    links = pd.DataFrame((random.random((2000, 8000)) < 0.01).astype(int))
    links = links.rename(index="r{}".format, columns="c{}".format)
    links.iloc[:20, :30].to_csv(folder / "small.csv")
    links.to_csv(folder / "large.csv")
    links.iloc[:200, :500].to_excel(folder / "sheet.xlsx")
    rows, columns = np.divmod(random.choice(250 * 5000, 10**6, replace=False), 5000)
    volumes = random.lognormal(8, 3, len(rows)).round(3)
    long = pd.DataFrame({"country": rows, "product": columns, "value": volumes})
    long.to_csv(folder / "long.csv", index=False)
    named = long.assign(country=[f"Land {row}, Rep." for row in rows])
    named.to_csv(folder / "quoted.csv", index=False)
    yield "a 20 × 30 CSV", folder / "small.csv"
    yield "a 2,000 × 8,000 CSV", folder / "large.csv"
    yield "a 200 × 500 xlsx", folder / "sheet.xlsx"
    yield "10⁶ lines of decimals", folder / "long.csv"
    yield "10⁶ lines of decimals, with quoted names", folder / "quoted.csv"


def reading(name, path):
    peer = PANDAS.format("excel" if path.suffix == ".xlsx" else "csv")
    return Measurement(
        f"`read_table`, new process: {name}",
        python_time("-c", OURS, path, repeats=2),
        "pandas",
        python_time("-c", peer, path, repeats=2),
        note="pandas rounds, and makes no matrix" if "decimals" in name else "",
    )


def exact_reading(path):
    return Measurement(
        "`read_table`, new process: 10⁶ lines of decimals, beside an exact reader",
        python_time("-c", OURS, path, repeats=2),
        "pandas with `Decimal`, pivoted",
        python_time("-c", EXACT_PANDAS, path, repeats=2),
        target=2,
    )


def float_rca(volumes):
    expected = np.outer(volumes.sum(axis=1), volumes.sum(axis=0))
    return volumes * volumes.sum() / expected >= 1


def dense_sweeps(matrix, sweeps):
    fitness = np.ones(len(matrix))
    for _ in range(sweeps):
        fitness = matrix @ (1 / (matrix.T @ (1 / fitness)))
        fitness /= fitness.mean()


def procedures(name, links, dense):
    yield Measurement(
        f"`float_iterates`, 300 sweeps: {name}",
        best_time(
            lambda: experiments.at_step(experiments.float_iterates(links, order="sweep"), 300)
        ),
        "dense NumPy loop",
        best_time(lambda: dense_sweeps(dense, 300)),
        note="the loop can underflow",
    )
    yield Measurement(
        f"`stopping_rule` with its true error: {name}",
        best_time(lambda: experiments.stopping_rule(links).error),
    )


def measurements():
    with TemporaryDirectory() as folder:
        for name, path in made_up_files(Path(folder)):
            yield reading(name, path)
        long = Path(folder) / "long.csv"
        yield exact_reading(long)
        seconds = command_time("limits", long, "--rca", repeats=2)
        yield Measurement("`nestsym limits --rca`: 10⁶ lines of decimals", seconds)
    for rows in (20, 1000):
        stairs = experiments.model_a(rows, 0.5)
        yield from procedures(f"Model A, N = {rows:,}", stairs, stairs.matrix().astype(float))
    if not DATA.is_dir():
        return
    trade = DATA / "trade" / "world_trade_1998_2000.csv"
    yield reading("the trade table", trade)
    yield reading("M_PL_062", DATA / "web-of-life" / "M_PL_062.csv")
    table = read_table(trade)
    volumes, links = table.floats(), experiments.rca_matrix(table)
    yield Measurement(
        "`rca_matrix`: the trade table",
        best_time(lambda: experiments.rca_matrix(table)),
        "NumPy floats",
        best_time(lambda: float_rca(volumes)),
        note="floats can err on the threshold",
    )
    yield from procedures("the trade table", links, links.floats())
    yield Measurement(
        "`noise_experiment`, 10 trials: the trade table",
        best_time(lambda: experiments.noise_experiment(links, 0.1)),
    )
