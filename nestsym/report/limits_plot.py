"""Limits as a figure: the packed matrix, and the iterates beside the predicted rates."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path

import numpy as np
from flint import arb
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from nestsym.errors import InputError
from nestsym.nested.convergence import contraction
from nestsym.nested.hull import lower_hull
from nestsym.nested.limits import Limits
from nestsym.nested.links import Array, places
from nestsym.nested.log_iteration import log_iterates
from nestsym.nested.solution import Score
from nestsym.report.limits_words import decay, decay_text

_MOST_PIXELS = 1000
_MOST_CURVES = 5
_MOST_LINK_VISITS = 5e7
_LEAST_ERROR = 1e-13
_LEAST_SCORE = 1e-30


def check_plot_path(path: str) -> None:
    # PGF needs a LaTeX installation.
    formats = FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}
    if Path(path).suffix[1:].lower() not in formats:
        raise InputError(f"cannot tell the plot's format from {path}; end it in .png, .pdf or .svg")


def figure(limits: Limits) -> Figure:
    page = Figure(figsize=(12, 5), layout="constrained")
    matrix, convergence = page.subplots(1, 2)
    _draw_matrix(matrix, limits)
    steps = int(np.clip(_MOST_LINK_VISITS / len(limits.links.row), 20, 2000))
    if len(limits.blocks) == 1:
        _draw_error(convergence, limits, steps)
    else:
        _draw_blocks(convergence, limits, steps)
    convergence.set_xlabel("sweeps n" if limits.metric == "fcm" else "steps n")
    convergence.legend(loc="lower left", fontsize="small")
    return page


def _draw_matrix(axes: Axes, limits: Limits) -> None:
    links, (height, width) = limits.links, limits.shape
    parts = limits.parts
    row_place = places(np.concatenate([_ascending(p.rows, p.fitness) for p in parts]))
    column_place = places(np.concatenate([_ascending(p.columns, p.complexity) for p in parts]))
    pixels = min(height, _MOST_PIXELS), min(width, _MOST_PIXELS)
    image = np.zeros(pixels)
    image[
        row_place[links.row] * pixels[0] // height, column_place[links.column] * pixels[1] // width
    ] = 1
    extent = 0, width, 0, height
    axes.imshow(image, cmap="Greys", vmin=0, vmax=1.6, extent=extent, origin="lower", aspect="auto")

    reach = np.zeros(height + 1, int)
    reach[row_place + 1] = links.along_rows(np.maximum, column_place) + 1
    border, rows = np.maximum.accumulate(reach), np.arange(height + 1)
    hull = lower_hull(rows.tolist(), border.tolist())
    axes.step(border, rows, where="post", color="tab:blue", linewidth=1.2, label="border")
    axes.plot(border[hull], hull, "--", color="tab:red", label="hull")
    corners = np.cumsum([(0, 0), *((len(p.columns), len(p.rows)) for p in parts)], axis=0)
    boxes = [
        [(left, bottom), (right, bottom), (right, top), (left, top)]
        for (left, bottom), (right, top) in pairwise(corners)
    ]
    axes.add_collection(
        PolyCollection(boxes, facecolor="none", edgecolor="tab:orange", label="blocks")
    )
    axes.set(
        title=f"The matrix packed by {limits.metric.upper()}",
        xlabel="columns, by complexity",
        ylabel="rows, by fitness",
    )
    axes.legend(loc="lower right", fontsize="small")


def _ascending(indices: list[int], scores: Sequence[Score]) -> Array:
    return np.asarray(np.array(indices)[np.argsort(_logs(scores), kind="stable")])


def _logs(scores: Sequence[Score]) -> Array:
    return np.array([float(arb(score).mid().log()) for score in scores])


def _log_fitness(limits: Limits, steps: int) -> Iterator[Array]:
    iterates = log_iterates(limits.links, limits.metric, order="sweep")
    return (scores.log_fitness for scores in islice(iterates, 1, steps + 1))


def _draw_error(axes: Axes, limits: Limits, steps: int) -> None:
    limit = _logs(limits.parts[0].fitness)
    errors = []
    for logs in _log_fitness(limits, steps):
        errors.append(max(np.abs(logs - limit).max(), _LEAST_ERROR / 1000))
        if errors[-1] < _LEAST_ERROR:
            break
    n = np.arange(1, len(errors) + 1)
    axes.semilogy(n, errors, marker="." if len(n) < 50 else "", label="iterates")
    if (rate := contraction(limits.links, limits.metric, limit)) > _LEAST_ERROR:
        predicted = errors[-1] * np.exp((n - n[-1]) * np.log(rate))
        axes.semilogy(n, predicted, "k--", linewidth=1, label=f"predicted: {rate:.4g}^n")
    axes.set(title="Convergence", ylabel="greatest error in log fitness")


def _draw_blocks(axes: Axes, limits: Limits, steps: int) -> None:
    """One block of each of the highest tiers, so that survivors come first."""
    top = limits.blocks[-1]
    pairs = zip(reversed(limits.blocks), reversed(limits.parts), strict=True)
    tiers = groupby(pairs, lambda pair: decay(pair[0], top))
    shown = [next(tier) for _, tier in islice(tiers, _MOST_CURVES)]
    iterates = _log_fitness(limits, steps)
    curves = np.array([[logs[part.rows].max() for _, part in shown] for logs in iterates]).T
    n = np.arange(1, steps + 1)
    for (block, _), curve in zip(shown, curves, strict=True):
        visible = max(2, int(np.sum(curve > np.log(_LEAST_SCORE))))
        label = "survives" if block.survives else decay_text(block, top)
        axes.loglog(n[:visible], np.exp(curve[:visible]), label=label)
        if not block.survives:
            ratio, powers = decay(block, top)
            predicted, base = n * np.log(float(ratio)), n.astype(float)
            for power in powers:
                predicted += float(power) * np.log(base)
                base = np.log(base + np.e - 1)
            # The rate leaves a constant factor open; the last point fixes it.
            predicted += curve[visible - 1] - predicted[visible - 1]
            axes.loglog(n[:visible], np.exp(predicted[:visible]), "k--", linewidth=1)
    axes.plot([], [], "k--", linewidth=1, label="predicted rate")
    axes.set(title="Convergence, block by block", ylabel="greatest fitness in the block")
