"""Cases that other tools get wrong, and real tables."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import softmax

import nestsym
from nestsym import InputError
from tests.limits.brute_force import fcm_logs, mean_one, mem_integers


def places(ranking):
    return [(rank.name, rank.rank, rank.last_rank, rank.status) for rank in ranking]


@pytest.mark.parametrize("kind", [list, np.array, sparse.csr_array, sparse.coo_matrix])
def test_ones_are_links_and_rca_is_not_applied_unasked(kind):
    (block,) = nestsym.limits(kind([[1, 1, 0], [1, 1, 1]])).blocks
    assert (block.growth, block.power, block.rows) == (Fraction(3, 2), 0, ["1", "2"])
    assert block.fitness == [Fraction(1, 2), Fraction(3, 2)]
    assert block.complexity == [Fraction(1, 2), Fraction(1, 2), 2]


def test_a_data_frame_keeps_its_names():
    frame = pd.DataFrame([[3, 1, 1], [2, 5, 0]], index=["NA", "0011"], columns=list("xyz"))
    result = nestsym.limits(frame)
    assert [rank.name for rank in result.row_ranking] == ["NA", "0011"]
    assert any("Weights were read as links" in note for note in result.notes)


def test_an_empty_row_is_dropped_and_named():
    volumes = [[9, 1, 1], [1, 9, 1], [5, 5, 9], [3, 3, 2]]
    result = nestsym.limits(volumes, rca=True, threshold="1.3")
    assert (result.shape, result.dropped) == ((3, 3), {"rows": ["4"], "columns": []})
    assert result.fitness == [1, 1, 1]
    assert {rank.status for rank in result.row_ranking} == {"tied"}


def test_slow_decay_is_not_a_score():
    assert nestsym.limits([[1, 0], [1, 1]]).fitness == [0, 2]


def test_a_scale_that_depends_on_the_start_gets_no_number():
    result = nestsym.limits([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    assert [block.growth for block in result.blocks] == [1, 1]
    assert not result.is_determined
    assert result.fitness == [None] * 3
    assert {rank[1:] for rank in places(result.row_ranking)} == {(1, 3, "unresolved")}


def test_a_shared_lower_block_fixes_the_scale():
    result = nestsym.limits([[1, 1, 0, 0, 0, 0], [1, 0, 1, 1, 0, 0], [1, 1, 0, 0, 1, 1]])
    assert result.fitness == [0, 1, 2]
    assert places(result.row_ranking) == [
        ("3", 1, 1, "alone"),
        ("2", 2, 2, "alone"),
        ("1", 3, 3, "alone"),
    ]


def test_a_logarithm_can_decide_who_survives():
    """Rows 3 and 4 both go as n^(1/2), but row 4 also draws on row 1."""
    result = nestsym.limits([[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 1]])
    assert [block.log_powers for block in result.blocks[2:]] == [(-0.5,), (0.5,)]
    assert result.fitness == [0, 0, 0, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"matrix": [[0, 0]]}, "no links"),
        ({"matrix": [[1, -1]]}, "row 1, column 2"),
        ({"matrix": [[1]], "metric": "eci"}, "metric"),
        ({"matrix": [[1]], "digits": 0}, "digits"),
        ({"matrix": [[1]], "threshold": 2}, "RCA"),
        ({"matrix": [[1]], "rca": True, "threshold": 2}, "no cell reaches"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        nestsym.limits(**arguments)


@pytest.fixture(scope="module")
def real_tables(shared):
    expected = json.loads((shared / "cases" / "tables.json").read_text())
    return [
        (nestsym.limits(shared / "data" / name, rca="--rca" in facts["options"]), facts)
        for name, facts in expected.items()
    ]


def dense(result):
    return result.links.sparse().toarray().astype(int)


def test_real_tables_have_the_listed_blocks(real_tables):
    for result, facts in real_tables:
        assert (list(result.shape), len(result.blocks)) == (facts["shape"], facts["blocks"])
        assert str(result.blocks[-1].growth) == facts["greatest_growth"]
        assert all(block.certified for block in result.blocks)


def test_real_blocks_against_sweeps_of_their_own_cells(real_tables):
    parts = [(p, dense(r)[p.rows][:, p.columns]) for r, _ in real_tables for p in r.parts]
    parts = [(part, matrix) for part, matrix in parts if not matrix.all() and matrix.sum() < 1000]
    swept = fcm_logs([matrix for _, matrix in parts], [4000])
    for (part, _), ((logs, _),) in zip(parts, swept, strict=True):
        assert softmax(logs) * len(logs) == pytest.approx(list(map(float, part.fitness)), rel=1e-6)


def test_mem_on_real_tables_against_integer_iterates(real_tables):
    for fcm, _ in real_tables:
        result = nestsym.limits(matrix := dense(fcm), "mem")
        assert all(isinstance(f, Fraction) for block in result.blocks for f in block.fitness)
        if matrix.sum() < 1000:
            ((iterated, _),) = mem_integers(matrix, [1000])
            for part, block in zip(result.parts, result.blocks, strict=True):
                scores = list(map(float, mean_one([iterated[row] for row in part.rows])))
                assert scores == pytest.approx(block.fitness, rel=0.1 if block.power else 1e-12)
