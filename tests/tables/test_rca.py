from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nestsym.errors import InputError
from nestsym.experiments import rca, rca_matrix


def links(volumes, *threshold, **options):
    return rca_matrix(volumes, *threshold, **options).fractions()


def test_values():
    assert rca([[2, 1], [1, 1]]).fractions() == [
        [Fraction(10, 9), Fraction(5, 6)],
        [Fraction(5, 6), Fraction(5, 4)],
    ]


@pytest.mark.parametrize(
    "volumes",
    [
        [[1, 2], [2, 4]],
        np.array([[1, 2], [2, 4]]) * 0.1,
        [[0.1, 0.3], [0.7, 2.1]],
        [[10**400, 2 * 10**400], [1, 2]],
        np.array([[1, 2], [2, 4]]) * 2**60,
    ],
)
def test_on_the_threshold(volumes):
    assert links(volumes) == [[1, 1], [1, 1]]
    assert links(volumes, strict=True) == [[0, 0], [0, 0]]


def test_nearer_to_the_threshold_than_floats_can_tell():
    assert links([[10**17 + 1, 10**17], [10**17, 10**17]]) == [[1, 0], [0, 1]]


def test_a_row_can_be_left_empty():
    volumes = [[9, 1, 1], [1, 9, 1], [5, 5, 9], [3, 3, 2]]
    assert links(volumes, 1.3) == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]


@given(
    st.lists(st.lists(st.integers(0, 4), min_size=3, max_size=3), min_size=1, max_size=4),
    st.sampled_from([1, Fraction(5, 6), "1.25", 0.5]),
)
def test_agrees_with_the_definition(volumes, threshold):
    total, columns = np.sum(volumes), np.sum(volumes, axis=0)
    assert links(volumes, threshold) == [
        [
            cell > 0 and Fraction(cell, sum(row)) / Fraction(column, total) >= Fraction(threshold)
            for cell, column in zip(row, columns, strict=True)
        ]
        for row in volumes
    ]


@pytest.mark.parametrize("threshold", [0, -1, "high", "nan", "1/0", "1e999999999"])
def test_bad_thresholds(threshold):
    with pytest.raises(InputError, match="threshold"):
        links([[1]], threshold)


def test_negative_volumes():
    with pytest.raises(InputError, match="row 1, column 2"):
        rca([[1, -1]])
