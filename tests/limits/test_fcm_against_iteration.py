from itertools import combinations

import numpy as np
import pytest
from scipy.special import softmax

import nestsym
from tests.limits.brute_force import fcm_leaps, fcm_logs, positions, random_matrices

STEPS = 4096


def cases_of(matrices, steps):
    checkpoints = steps // 2, steps, steps + 1
    return [
        (nestsym.limits(matrix), *logs)
        for matrix, logs in zip(matrices, fcm_logs(matrices, checkpoints), strict=True)
    ]


@pytest.fixture(scope="module")
def cases():
    return cases_of(random_matrices(240, seed=1), STEPS)


def floats(numbers):
    return np.array(numbers, dtype=float)


def is_slow(result):
    """Where a power of n separates blocks, the scales of others may settle far too slowly."""
    tiers = {(block.growth, block.power) for block in result.blocks}
    return (any(power for _, power in tiers) and len(tiers) < len(result.blocks)) or any(
        block.log_powers for block in result.blocks
    )


def test_the_sample_has_every_kind_of_case(cases):
    results = [result for result, *_ in cases]
    assert sum(not result.is_determined for result in results) > 10
    assert sum(any(block.log_powers for block in result.blocks) for result in results) > 2
    assert sum(r.is_determined and sum(b.survives for b in r.blocks) > 1 for r in results) > 10


def test_growth(cases):
    for result, _, (late, _), (later, _) in cases:
        for block in result.blocks:
            growth = np.exp(later - late)[positions(block.rows)]
            assert growth == pytest.approx(float(block.growth), rel=5 / STEPS)


def test_powers(cases):
    for result, (early, _), (late, _), _ in cases:
        for block in result.blocks:
            gain = (late - early)[positions(block.rows)] - STEPS / 2 * np.log(float(block.growth))
            tolerance = 0.2 if is_slow(result) else 0.15
            assert gain / np.log(2) == pytest.approx(float(block.power), abs=tolerance)


def test_scores_within_blocks(cases):
    for result, _, (fitness, complexity), _ in cases:
        for block in result.blocks:
            assert block.certified
            for names, scores, logs in (
                (block.rows, block.fitness, fitness),
                (block.columns, block.complexity, complexity),
            ):
                iterated = softmax(logs[positions(names)]) * len(names)
                assert iterated == pytest.approx(floats(scores), rel=100 / STEPS)


def test_overall_limits(cases):
    for result, _, (fitness, complexity), _ in cases:
        if is_slow(result):
            continue
        top = [block for block in result.blocks if block.survives]
        for overall, logs, names in (
            (result.fitness, fitness, [name for block in top for name in block.rows]),
            (result.complexity, complexity, [name for block in top for name in block.columns]),
        ):
            alive = positions(names)
            assert [i for i, score in enumerate(overall) if score != 0] == sorted(alive)
            if result.is_determined:
                iterated = softmax(logs[alive]) * len(logs)
                assert iterated == pytest.approx(floats(overall)[alive], rel=0.03)
            else:
                assert {overall[i] for i in alive} == {None}


def test_rankings(cases):
    for result, _, late, _ in cases:
        if is_slow(result):
            continue
        for ranks, logs in zip((result.row_ranking, result.column_ranking), late, strict=True):
            assert sorted(positions(rank.name for rank in ranks)) == list(range(len(logs)))
            for a, b in combinations(ranks, 2):
                lead = logs[int(a.name) - 1] - logs[int(b.name) - 1]
                if a.last_rank < b.rank:
                    assert lead > 0
                elif a.status == b.status == "tied":
                    assert abs(lead) < 0.03


def test_slow_cases_after_very_many_sweeps():
    leaps, checked = 110, 0
    for matrix in random_matrices(240, seed=4):
        if len(matrix) > 7 or not is_slow(result := nestsym.limits(matrix)):
            continue
        checked += 1
        row_growth, column_growth = (np.empty(size, object) for size in matrix.shape)
        for part in result.parts:
            row_growth[part.rows] = column_growth[part.columns] = part.growth
        # Links to slower growth have long stopped counting.
        lasting = matrix * (row_growth[:, None] == column_growth)
        (before, _), (fitness, complexity) = fcm_leaps(lasting, row_growth, (leaps - 1, leaps))
        for block in result.blocks:
            gain = (fitness - before)[positions(block.rows)] - float(block.power) * np.log(4)
            assert gain * leaps == pytest.approx(float((*block.log_powers, 0)[0]), abs=0.2)
        for a, b in combinations(result.parts, 2):
            if (a.family, a.power, a.log_powers) == (b.family, b.power, b.log_powers):
                ratios = (
                    a.fitness[0] * a.fitness_scale / (b.fitness[0] * b.fitness_scale),
                    a.complexity[0] * a.complexity_scale / (b.complexity[0] * b.complexity_scale),
                )
                leads = (
                    fitness[a.rows[0]] - fitness[b.rows[0]],
                    complexity[a.columns[0]] - complexity[b.columns[0]],
                )
                tolerance = 0.1 if any(a.log_powers) else 0.003
                assert np.exp(leads) == pytest.approx(floats(ratios), rel=tolerance)
    assert checked > 10


def test_the_order_of_rows_and_columns_changes_nothing():
    random = np.random.default_rng(2)
    for matrix in random_matrices(48, seed=2):
        rows, columns = map(random.permutation, matrix.shape)
        for metric in ("fcm", "mem"):
            first = nestsym.limits(matrix, metric)
            second = nestsym.limits(matrix[rows][:, columns], metric)
            assert [first.fitness[i] for i in rows] == second.fitness
            assert [first.complexity[i] for i in columns] == second.complexity
            for order, before, after in zip(
                (rows, columns), first.ranks, second.ranks, strict=True
            ):
                for new, old in enumerate(order):
                    a, b = before[old], after[new]
                    assert (a.rank, a.last_rank, a.status) == (b.rank, b.last_rank, b.status)
