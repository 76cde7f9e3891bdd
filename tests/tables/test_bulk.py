"""Cells are numbered and parsed in bulk; one cell at a time must give the same."""

import csv
import io
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nestsym.errors import InputError
from nestsym.reading.tables import TableOptions, as_table, read_table, texts
from nestsym.reading.tables.delimited import delimited_grid
from nestsym.reading.tables.grid import grid_of
from nestsym.reading.tables.numbers import number_in
from nestsym.reading.tables.values import plain_decimals

# Few letters, so that cells often agree, or differ only at the edge of a word of eight bytes.
CELLS = st.builds(
    str.__add__,
    st.sampled_from(["", "seven 7", "eight 88", "x" * 23]),
    st.text("a \0é\u00a0", max_size=3),
)


def cells_of(grid):
    return [
        grid.texts_of(row[:length]) for row, length in zip(grid.cells, grid.lengths, strict=True)
    ]


@given(st.lists(st.lists(CELLS, min_size=2, max_size=9), min_size=1), st.sampled_from([5, 64, 999]))
def test_cells_share_a_number_just_if_they_share_a_text(records, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "_BATCH_BYTES", batch)
        grid = grid_of(records)
    assert cells_of(grid) == [[cell.strip() for cell in record] for record in records]
    in_order = dict.fromkeys(["", *(cell.strip() for record in records for cell in record)])
    assert list(grid.texts) == list(in_order)


PIECES = st.sampled_from(
    ["a", "1", ";", ";", " ", "\n", "\r\n", "\u2028", ';"q;\n";', '\n""\n', ';"a""b"']
)


@given(st.lists(PIECES, max_size=30))
def test_text_is_split_as_csv_splits_it(pieces):
    text = "x;" + "".join(pieces)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=";", skipinitialspace=True)
    expected = [
        [cell.strip() for cell in record] for record in reader if any(map(str.strip, record))
    ]
    grid = delimited_grid(text.encode(), TableOptions(delimiter=";"))
    assert list(filter(any, cells_of(grid))) == expected


@given(st.lists(st.text("0019.,", max_size=26) | st.text("09.-e/", max_size=5), min_size=2))
def test_plain_decimals_are_read_as_each_would_be_alone(cells):
    found = grid_of([cells]).texts
    for mark in ".,":
        for text, digits, places, is_plain in zip(found, *plain_decimals(found, mark), strict=True):
            if is_plain:
                assert number_in(text, mark) == (digits, 10 ** int(places))
            else:
                assert len(text) > 18 or not text.replace(mark, "", 1).isdecimal()


NUMBERS = st.one_of(
    st.integers(-(10**20), 10**20),
    st.decimals(-(10**18), 10**18, places=3),
    st.floats(allow_nan=False, allow_infinity=False),
    st.fractions(),
)


@given(st.lists(NUMBERS.map(str), min_size=2, max_size=6))
def test_any_mix_of_numbers_stays_exact(cells):
    table = as_table([cells], TableOptions(layout="matrix", header=False, row_names=False))
    assert table.fractions() == [list(map(Fraction, cells))]
    assert table.is_weighted == any(Fraction(cell) not in (0, 1) for cell in cells)


def test_many_different_decimals(tmp_path):
    path, count = tmp_path / "long.csv", 70_000
    lines = (f"r{k % 7};c{k // 7};{k},{k % 100:02}\r\n" for k in range(1, count))
    path.write_text("from;to;weight\r\n" + "".join(lines), newline="")
    assert sorted(read_table(path).values) == [k + Fraction(k % 100, 100) for k in range(1, count)]
    with path.open("a") as file:
        file.write("\nr0;c0;1.5\n")
    with pytest.raises(InputError, match=f"line {count + 2} .* another decimal mark"):
        read_table(path)


def test_messages_give_values_as_they_were_written(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("from,to,weight\na,b,0.5\nb,a,2\n")
    with pytest.raises(InputError, match="both 1/2 and 2"):
        read_table(path, square=True)
    with pytest.raises(InputError, match=r"negative \(-1/4\)"):
        as_table([["0.5", "-0.25"]]).links()


def test_a_point_for_a_missing_cell_is_no_decimal_mark(tmp_path):
    path = tmp_path / "spss.csv"
    path.write_text("1;.\n2;3\n")
    assert read_table(path, TableOptions(missing_as_zero=True)).fractions() == [[1, 0], [2, 3]]


def test_a_broken_character_in_a_name_splits_no_cell():
    assert as_table([("a\udcfe", "x"), ("b\ud800", "x"), ("a\udcfe", "y")]).shape == (2, 2)
