"""The exact values of all a table's cells, which share one decimal mark."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.exact_values import exact_array, quotient
from nestsym.reading.table import shown
from nestsym.reading.tables.grid import Grid
from nestsym.reading.tables.numbers import is_missing, is_number, number_in
from nestsym.reading.tables.options import DECIMAL_MARKS, TableOptions
from nestsym.reading.tables.texts import CELL_END, Index, Texts

_INT64_DIGITS = 18
# Room for the 17 digits of a printed float, after its mark and some zeros.
_LONGEST_PLAIN = 24
# A cell that needs a finer scale stays a fraction, and does not lengthen all the others.
_FINEST = 10**40
_BATCH_TEXTS = 2**15
_VOTES_ON_THE_MARK = 100


def values_by_text(
    grid: Grid, cells: NDArray[Any], options: TableOptions, name_of: Callable[..., str]
) -> tuple[NDArray[Any], int]:
    """An array to index with `cells` for their values times a scale, and that scale.

    `name_of` takes a position in `cells`.
    """
    used = grid.distinct(cells)
    texts = grid.texts.take(used)

    def first_cell(chosen: Any) -> tuple[str, str]:
        position = np.unravel_index(np.argmax(np.isin(cells, used[chosen])), cells.shape)
        return name_of(*position), grid.texts[cells[position]]

    mark = options.decimal or _decimal_mark(texts, grid.expects_decimal_comma, first_cell)
    digits, places, is_plain = plain_decimals(texts, mark)
    others = np.flatnonzero(~is_plain)
    ratios = [
        (0, 1) if options.missing_as_zero and is_missing(text) else number_in(text, mark)
        for text in texts.take(others)
    ]
    if None in ratios:
        raise _not_a_number(*first_cell(others[[ratio is None for ratio in ratios]]))

    denominators = {denominator for _, denominator in filter(None, ratios)}
    scale = lcm(10 ** int(places.max(initial=0)), *(d for d in denominators if not _FINEST % d))
    plain = _scaled(digits, places, scale)
    scaled = exact_array([quotient(p * scale, q) for p, q in filter(None, ratios)])
    by_text = np.zeros(len(grid.texts), np.result_type(plain, scaled))
    by_text[used], by_text[used[others]] = plain, scaled
    return by_text, scale


def values_by_line(
    grid: Grid, column: int | None, options: TableOptions, name_of: Callable[[int], str]
) -> tuple[NDArray[Any], int]:
    """Each line's value times a scale, and that scale. Without a column of values, each is 1."""
    if column is None:
        return np.ones(grid.height, np.int64), 1
    cells = grid.cells[:, column]
    by_text, scale = values_by_text(grid, cells, options, name_of)
    return by_text[cells], scale


def plain_decimals(texts: Texts, mark: str = ".") -> tuple[Index, Index, NDArray[np.bool_]]:
    """What `number_in` gives for the commonest cells, all at once: a sign, digits and one mark.

    The digits as an integer, how many follow the mark, and whether a text is such; if not, 0 and 0.
    """
    batches = [
        _plain_batch(texts.take(slice(start, start + _BATCH_TEXTS)), ord(mark))
        for start in range(0, len(texts) + 1, _BATCH_TEXTS)
    ]
    digits, places, is_plain = map(np.concatenate, zip(*batches, strict=True))
    return digits * is_plain, places.astype(np.intp) * is_plain, is_plain


def _plain_batch(texts: Texts, mark: int) -> tuple[Index, NDArray[np.uint8], NDArray[np.bool_]]:
    is_negative = texts.bytes_at(0) == ord("-")
    texts = Texts(texts.data, texts.starts + is_negative, texts.lengths - is_negative)
    digits = np.zeros(len(texts), np.int64)
    places, marks = np.zeros((2, len(texts)), np.uint8)
    is_plain = texts.lengths <= _LONGEST_PLAIN
    for offset in range(texts.lengths.max(initial=0, where=is_plain)):
        byte = texts.bytes_at(offset)
        digit = byte - np.uint8(ord("0"))
        is_digit, is_mark = digit < 10, byte == mark
        is_plain &= is_digit | is_mark | (byte >= ord(CELL_END))
        if offset >= _INT64_DIGITS:
            is_plain &= ~is_digit | (digits < 10 ** (_INT64_DIGITS - 1))
        digits *= 1 + np.uint8(9) * is_digit
        digits += digit * is_digit
        places += is_digit * marks
        marks += is_mark
    np.negative(digits, out=digits, where=is_negative)
    return digits, places, is_plain & (marks <= 1) & (texts.lengths > marks)


def _scaled(digits: Index, places: Index, scale: int) -> NDArray[Any]:
    """As int64 where that holds them all."""
    factors = exact_array([scale // 10**count for count in range(places.max(initial=0) + 1)])
    if (abs(digits) * factors.astype(float)[places]).max(initial=0) >= 10.0**_INT64_DIGITS:
        factors = factors.astype(object)
    return np.asarray(digits * factors[places])


def _decimal_mark(
    texts: Texts, expects_comma: bool, first_cell: Callable[[Any], tuple[str, str]]
) -> str:
    """The mark that more cells need. A point raises doubt only where commas are expected."""
    doubtful = texts.have(b",")
    if expects_comma:
        doubtful |= texts.have(b".")
    if not doubtful.any():
        return "."
    marked = texts.take(doubtful if expects_comma else doubtful | texts.have(b"."))
    possible = ([m for m in DECIMAL_MARKS if number_in(text, m) is not None] for text in marked)
    votes = Counter(islice((marks[0] for marks in possible if len(marks) == 1), _VOTES_ON_THE_MARK))
    if votes:
        return max(DECIMAL_MARKS, key=votes.__getitem__)
    doubtful[doubtful] = list(map(is_number, texts.take(doubtful)))
    if not doubtful.any():
        return "."
    name, text = first_cell(doubtful)
    raise InputError(
        f"{name}: {text!r} may have a decimal mark or a thousands mark; "
        "say which with --decimal , or --decimal ."
    )


def _not_a_number(name: str, text: str) -> InputError:
    if is_missing(text):
        found = f" ({text!r})" if text else ""
        return InputError(f"{name} is missing{found}: fill it in, or give --missing-as-zero")
    reason = "has another decimal mark than the rest" if is_number(text) else "is not a number"
    return InputError(f"{name}: {shown(text)} {reason}")
