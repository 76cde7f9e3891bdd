"""The exact value of a cell: integers, decimals with either mark, p/q, and TRUE or FALSE."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from numbers import Rational
from types import NoneType
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from nestsym.errors import InputError
from nestsym.reading.table import shown
from nestsym.reading.tables.grid import Grid
from nestsym.reading.tables.options import TableOptions

MOST_CHARACTERS = 4000
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "?", "."}
_TRUTH = {"true": 1, "false": 0}
_RATIO = re.compile(r"([+-]?[0-9]+) ?/ ?(0*[1-9][0-9]*)")
_DECIMAL = {
    mark: re.compile(
        rf"(?=[+-]?[{mark}]?[0-9])([+-]?)([0-9]*|[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+)"
        rf"(?:[{mark}]([0-9]*))?(?:[eE]([+-]?0*[0-9]{{1,3}}))?"
    )
    for mark, other in (".,", ",.")
}
_WITHOUT_GROUPING = str.maketrans("", "", ",. '")

Number: TypeAlias = int | Rational


def number_in(text: str, mark: str = ".") -> Number | None:
    """The value of `text` when `mark` is the decimal mark, or None."""
    if len(text) > MOST_CHARACTERS:
        return None
    whole, _, places = text.partition(mark)
    if (plain := whole + places).isdecimal():
        return _quotient(int(plain), 10 ** len(places))
    if not text.isascii():
        # Full-width digits and no-break spaces are plain ones; a superscript or a ½ is not.
        if any(unicodedata.category(character) == "No" for character in text):
            return None
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if decimal := _DECIMAL[mark].fullmatch(text):
        sign, whole, places, exponent = decimal.groups("")
        digits = int(sign + whole.translate(_WITHOUT_GROUPING) + places)
        shift = int(exponent or 0) - len(places)
        return int(digits * 10**shift) if shift >= 0 else _quotient(digits, 10**-shift)
    if ratio := _RATIO.fullmatch(text):
        return _quotient(int(ratio[1]), int(ratio[2]))
    return _TRUTH.get(text.lower())


def is_number(text: str) -> bool:
    return number_in(text) is not None or number_in(text, ",") is not None


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def is_name(text: str) -> bool:
    """Whether a cell can only be a name. A code such as 0011 is one."""
    is_code = len(text) > 1 and text[0] == "0" and text.isdecimal()
    return is_code or not (is_number(text) or is_missing(text))


def values_by_text(
    grid: Grid, cells: NDArray[Any], options: TableOptions, name_of: Callable[..., str]
) -> NDArray[Any]:
    """An array to index with `cells` for their values. `name_of` takes a position in `cells`."""
    used = grid.distinct(cells)
    texts = grid.texts_of(used)

    def first_of(chosen: list[bool]) -> tuple[str, str]:
        position = np.unravel_index(np.argmax(np.isin(cells, used[chosen])), cells.shape)
        return name_of(*position), grid.texts[cells[position]]

    numbers = _numbers_in(texts, options.decimal or ".", options.missing_as_zero)
    doubtful_marks = ",." if grid.expects_decimal_comma else ","
    if options.decimal is None and any(mark in "".join(texts) for mark in doubtful_marks):
        with_comma = _numbers_in(texts, ",", options.missing_as_zero)
        if with_comma.count(None) < numbers.count(None):
            numbers = with_comma
        elif None not in numbers and None not in with_comma:
            name, text = first_of([a != b for a, b in zip(numbers, with_comma, strict=True)])
            raise InputError(
                f"{name}: {text!r} may have a decimal mark or a thousands mark; "
                "say which with --decimal , or --decimal ."
            )
    if NoneType in map(type, numbers):
        name, text = first_of([number is None for number in numbers])
        if is_missing(text):
            found = f" ({text!r})" if text else ""
            raise InputError(f"{name} is missing{found}: fill it in, or give --missing-as-zero")
        reason = "has another decimal mark than the rest" if is_number(text) else "is not a number"
        raise InputError(f"{name}: {shown(text)} {reason}")
    values = exact_array(numbers)
    by_text = np.zeros(len(grid.texts), values.dtype)
    by_text[used] = values
    return by_text


def exact_array(numbers: list[Any]) -> NDArray[Any]:
    """int64 where that holds every number, else objects."""
    if set(map(type, numbers)) <= {int}:
        with suppress(OverflowError):
            return np.array(numbers, np.int64)
    return np.fromiter(numbers, object, len(numbers))


def _numbers_in(texts: list[str], mark: str, missing_as_zero: bool) -> list[Number | None]:
    # Most cells are short whole numbers, and a call for each would double the time.
    numbers = [
        int(text) if len(text) < 19 and text.isdecimal() else number_in(text, mark)
        for text in texts
    ]
    if missing_as_zero:
        return [0 if is_missing(text) else n for text, n in zip(texts, numbers, strict=True)]
    return numbers


@cache
def _rational_type() -> Callable[[int, int], Rational]:
    """GMP's rationals are several times quicker than `Fraction`. Whole numbers do not load them."""
    from gmpy2 import mpq

    return cast(Callable[[int, int], Rational], mpq)


def _quotient(numerator: int, denominator: int) -> Number:
    if numerator % denominator:
        return _rational_type()(numerator, denominator)
    return numerator // denominator
