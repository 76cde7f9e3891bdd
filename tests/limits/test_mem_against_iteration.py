from fractions import Fraction
from itertools import combinations
from math import log, log2

import numpy as np
import pytest

import nestsym
from nestsym.nested import mem_transient
from tests.limits.brute_force import mean_one, mem_integers, positions, random_matrices

STEPS = 1024


def cases_of(matrices, steps):
    checkpoints = steps // 2, steps
    return [(nestsym.limits(m, "mem"), *mem_integers(m, checkpoints)) for m in matrices]


@pytest.fixture(scope="module")
def matrices():
    return random_matrices(150, seed=3)


@pytest.fixture(scope="module")
def cases(matrices):
    return cases_of(matrices, STEPS)


def test_growth_and_powers(cases):
    for result, (early, _), (late, _) in cases:
        assert len({(block.growth, block.power) for block in result.blocks}) == len(result.blocks)
        for block in result.blocks:
            for row in positions(block.rows):
                gain = log2(late[row]) - log2(early[row]) - STEPS / 2 * log2(block.growth)
                assert gain == pytest.approx(float(block.power), abs=0.15)


def test_scores_within_blocks(cases):
    for result, early, late in cases:
        for block in result.blocks:
            assert block.certified
            sides = (block.rows, block.fitness), (block.columns, block.complexity)
            for side, (names, scores) in enumerate(sides):
                before, now = (
                    mean_one([x[side][i] for i in positions(names)]) for x in (early, late)
                )
                if block.power:
                    # The error goes as 1/n, which Richardson's step removes.
                    now = [2 * b - a for a, b in zip(before, now, strict=True)]
                for iterated, score in zip(now, scores, strict=True):
                    assert abs(iterated / Fraction(score) - 1) < (5e-3 if block.power else 1e-14)


def test_overall_limits_and_rankings(cases):
    for result, _, late in cases:
        sides = zip((result.fitness, result.complexity), result.ranks, late, strict=True)
        for overall, ranks, iterated in sides:
            assert list(map(float, mean_one(iterated))) == pytest.approx(
                list(map(float, overall)), abs=0.2, rel=0.05
            )
            for (i, a), (j, b) in combinations(ranks.items(), 2):
                lead = log(iterated[i]) - log(iterated[j])
                assert lead > 0 if a.last_rank < b.rank else abs(lead) < 0.05


def test_enclosures_agree_with_exact_transients(matrices, cases, monkeypatch):
    monkeypatch.setattr(mem_transient._State, "lasts", lambda *_: False)
    enclosed = 0
    for matrix, (exact, *_) in zip(matrices, cases, strict=True):
        for block, truth in zip(
            nestsym.limits(matrix, "mem", 20).blocks, exact.blocks, strict=True
        ):
            assert block.certified
            for score, true in zip(block.fitness, truth.fitness, strict=True):
                assert abs(Fraction(score) / true - 1) < 1e-19
                enclosed += not isinstance(score, Fraction)
    assert enclosed > 10


def test_a_transient_that_is_cut_short_is_not_certified_and_shows_only_right_digits(monkeypatch):
    # Rows 2 and 3 grow as 3^n, and row 1 feeds only row 2.
    matrix = np.array(
        [[1, 1, 0, 0, 0, 0, 0, 0], [1, 0, 1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1, 1, 1]]
    )
    assert nestsym.limits(matrix, "mem").blocks[1].fitness == [Fraction(4, 3), Fraction(2, 3)]
    monkeypatch.setattr(mem_transient._State, "lasts", lambda *_: False)
    monkeypatch.setattr(mem_transient, "MOST_WORK", 10_000)
    block = nestsym.limits(matrix, "mem").blocks[1]
    assert not block.certified
    score = block.fitness[0]
    assert abs(Fraction(score) - Fraction(4, 3)) <= Fraction(10) ** score.as_tuple().exponent
    assert 3 < len(score.as_tuple().digits) < 15
