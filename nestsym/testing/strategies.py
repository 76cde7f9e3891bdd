"""Hypothesis strategies. This module alone needs hypothesis."""

import re
from random import Random

from hypothesis import strategies as st

import nestsym
from nestsym.errors import InputError
from nestsym.nested.links import Array
from nestsym.nested.metrics import checked_metric
from nestsym.nested.staircase import Staircase
from nestsym.testing import samples

_RANDOMS = st.randoms(use_true_random=False)


def staircases(
    regime: str | None = None, metric: str = "fcm", most_groups: int = 4
) -> st.SearchStrategy[Staircase]:
    """Staircases that are `positive`, `exponential`, `power` or have `ties` under the metric."""
    if regime is not None:
        samples.check_regime(regime)
    regimes = st.sampled_from(samples.STAIRCASE_REGIMES if regime is None else [regime])
    metrics = st.just(checked_metric(metric))
    return st.builds(samples.staircase, _RANDOMS, metrics, regimes, st.just(most_groups))


def matrices(most_rows: int = 6, most_columns: int = 8) -> st.SearchStrategy[Array]:
    """0/1 arrays with no empty row or column; they need not be nested or connected."""
    return st.builds(samples.matrix, _RANDOMS, st.just(most_rows), st.just(most_columns))


def models(label: str | None = None, most_nodes: int = 6) -> "st.SearchStrategy[nestsym.Model]":
    """Models with integer entries, of the class `r.p` or of any class up to rank 3."""
    classes = [(rank, p) for rank in (1, 2, 3) for p in range(rank + 1)]
    if label is not None:
        parts = re.fullmatch(r"([1-9]\d*)\.(\d+)", str(label))
        if not parts or int(parts[2]) > int(parts[1]):
            raise InputError(f"a class is written r.p with p ≤ r, as in '2.1', not {label!r}")
        classes = [(int(parts[1]), int(parts[2]))]

    def model(random: Random, chosen: tuple[int, int]) -> nestsym.Model:
        rank, signature = chosen
        size = random.randint(rank, max(rank, most_nodes))
        return nestsym.Model(*samples.factors(random, rank, signature, size))

    return st.builds(model, _RANDOMS, st.sampled_from(classes))
