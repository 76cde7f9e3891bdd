from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from nestsym.errors import InputError
from nestsym.reading.tables import TableOptions, as_table, read_table

ROWS = [[1, 0, 2], [0, 3, 4]]
WIDE = pd.DataFrame(ROWS, index=["a", "b"], columns=["x", "y", "z"])
LONG = pd.DataFrame({"from": list("abab"), "to": list("xyzz"), "weight": [1, 3, 2, 4.0]})


@pytest.mark.parametrize(
    "matrix",
    [
        ROWS,
        np.array(ROWS, np.uint8),
        np.array(ROWS, np.float32),
        sympy.Matrix(ROWS),
        [[Fraction(1), 0, Decimal("2.0")], (0, 3.0, 4)],
        sparse.csc_matrix(ROWS),
        sparse.coo_array(([1, 2, 3, 1, 3, 0], ([0, 0, 1, 1, 1, 1], [0, 2, 1, 2, 2, 0]))),
    ],
)
def test_matrices_without_names(matrix):
    table = as_table(matrix)
    assert (table.rows, table.columns, table.fractions()) == (("1", "2"), ("1", "2", "3"), ROWS)
    assert table.links().floats().tolist() == [[1, 0, 1], [0, 1, 1]]


@pytest.mark.parametrize(
    "frame",
    [
        WIDE,
        WIDE.astype(object),
        WIDE.astype("Int64"),
        WIDE.reset_index(names="species"),
        WIDE.assign(Abundance=[np.nan, 5]),
        pd.crosstab(LONG["from"], LONG["to"], LONG["weight"], aggfunc="sum", margins=True).fillna(
            0
        ),
        LONG,
        LONG.set_index(["from", "to"]),
        LONG.set_index("from"),
        list(LONG.itertuples(index=False)),
    ],
)
def test_frames_keep_their_names(frame):
    table = as_table(frame)
    assert (table.rows, table.columns, table.fractions()) == (("a", "b"), ("x", "y", "z"), ROWS)


def test_numbers_are_not_rounded():
    assert as_table([[2**70 + 1, 0.5]]).fractions() == [[2**70 + 1, Fraction(1, 2)]]
    assert as_table([[2**60 + 1, 0.5]]).fractions() == [[2**60 + 1, Fraction(1, 2)]]
    assert as_table(np.array([[0.1]], np.float32)).fractions() == [[Fraction(1, 10)]]
    assert as_table(pd.DataFrame({"p": [2**60 + 1], "q": [0.5]})).fractions()[0][0] == 2**60 + 1


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 1], [1]], "column 2 is missing"),
        ([[1, None], [1, 1]], "row 1, column 2.* is missing"),
        (np.array([[1, 1], [np.nan, 1]]), "row 2, column 1 is missing"),
        (np.ma.array([[1, 1]], mask=[[0, 1]]), "row 1, column 2.* is missing"),
        (sparse.csr_array([[1, np.inf]]), "row 1, column 2 is infinite"),
        (WIDE.where(WIDE != 3), "row 'b', column 'y' is missing"),
        (np.array([[1j]]), "not a number"),
        ([1, 2, 3], "two dimensions"),
        (7, "two dimensions"),
        ([], "two dimensions"),
        (np.zeros((0, 3)), "empty"),
        (pd.DataFrame(), "empty"),
    ],
)
def test_faults_are_named(matrix, message):
    with pytest.raises(InputError, match=message):
        as_table(matrix)


def test_numbered_edges_on_request():
    table = as_table(np.array([[7, 1], [9, 1], [9, 2]]), TableOptions(layout="long"))
    assert (table.rows, table.fractions()) == (("7", "9"), [[1, 0], [1, 1]])


@given(
    st.integers(1, 5).flatmap(
        lambda width: st.lists(
            st.lists(st.integers(0, 30), min_size=width, max_size=width), min_size=1, max_size=6
        )
    ),
    st.sampled_from(",;\t "),
    st.booleans(),
    st.booleans(),
)
def test_a_saved_matrix_is_read_back_or_questioned(tmp_path_factory, rows, mark, header, index):
    frame = pd.DataFrame(rows).rename(index="r{}".format, columns="c{}".format)
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    frame.to_csv(path, sep=mark, header=header, index=index)
    try:
        assert read_table(path).fractions() == rows
    except InputError as doubt:
        assert "may" in str(doubt)
