"""Sums of floats over the columns that each row holds, and over the holders of each column.

Each `log_` method does the same from logarithms to logarithms, for scores of any range.
"""

from typing import Any

import numpy as np

from nestsym.nested.links import Array, Links
from nestsym.nested.staircase import Staircase

# Terms whose logarithms lie within this span can share one scale.
_FLOAT_SPAN = 600


class LinkSums:
    def __init__(self, links: Links) -> None:
        # Dense products would round equal rows differently, and so break ties.
        self.links, self.matrix, self.transposed = links, links.sparse(), links.transposed.sparse()

    def over_held(self, scores: Array) -> Array:
        return np.asarray(self.matrix @ scores)

    def over_holders(self, scores: Array) -> Array:
        return np.asarray(self.transposed @ scores)

    def log_over_held(self, logs: Array) -> Array:
        return _log_sums(self.links, self.matrix, logs)

    def log_over_holders(self, logs: Array) -> Array:
        return _log_sums(self.links.transposed, self.transposed, logs)

    def least_holder(self, scores: Array) -> Array:
        return self.links.along_columns(np.minimum, scores)


class StaircaseSums:
    def __init__(self, stairs: Staircase) -> None:
        stairs.require_whole_gaps("an iteration column by column")
        self.last_held = np.array(stairs.D) - 1
        self.first_holder = np.repeat(np.arange(len(stairs.D)), stairs.Delta)
        self.first_holder_from_top = len(stairs.D) - 1 - self.first_holder

    def over_held(self, scores: Array) -> Array:
        return np.asarray(np.add.accumulate(scores).take(self.last_held))

    def over_holders(self, scores: Array) -> Array:
        return np.asarray(np.add.accumulate(scores[::-1]).take(self.first_holder_from_top))

    def log_over_held(self, logs: Array) -> Array:
        return np.asarray(_running_log_sums(logs)[self.last_held])

    def log_over_holders(self, logs: Array) -> Array:
        return np.asarray(_running_log_sums(logs[::-1])[self.first_holder_from_top])

    def least_holder(self, scores: Array) -> Array:
        return np.asarray(scores[self.first_holder])


def _log_sums(links: Links, matrix: Any, logs: Array) -> Array:
    top = logs.max()
    if top - logs.min() < _FLOAT_SPAN:
        return np.asarray(np.log(matrix @ np.exp(logs - top)) + top)
    tops = links.along_rows(np.maximum, logs)
    terms = np.exp((logs[links.column] - tops[links.row]).clip(-_FLOAT_SPAN))
    return np.asarray(np.log(np.bincount(links.row, terms)) + tops)


def _running_log_sums(logs: Array) -> Array:
    top = logs.max()
    if top - logs.min() < _FLOAT_SPAN:
        return np.asarray(np.log(np.cumsum(np.exp(logs - top))) + top)
    return np.logaddexp.accumulate(logs)
