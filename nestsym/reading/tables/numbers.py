"""The exact value of a cell: integers, decimals with either mark, p/q, and TRUE or FALSE."""

import re
import unicodedata

MOST_CHARACTERS = 4000
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "?", "."}
_TRUTH = {"true": (1, 1), "false": (0, 1)}
_RATIO = re.compile(r"([+-]?[0-9]+) ?/ ?(0*[1-9][0-9]*)")
_DECIMAL = {
    mark: re.compile(
        rf"(?=[+-]?[{mark}]?[0-9])([+-]?)([0-9]*|[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+)"
        rf"(?:[{mark}]([0-9]*))?(?:[eE]([+-]?0*[0-9]{{1,3}}))?"
    )
    for mark, other in (".,", ",.")
}
_WITHOUT_GROUPING = str.maketrans("", "", ",. '")


def number_in(text: str, mark: str = ".") -> tuple[int, int] | None:
    """A numerator and a denominator for `text` when `mark` is the decimal mark, or None."""
    if len(text) > MOST_CHARACTERS:
        return None
    whole, _, places = text.partition(mark)
    if (plain := whole + places).isdecimal():
        return int(plain), 10 ** len(places)
    if not text.isascii():
        # Full-width digits and no-break spaces are plain ones; a superscript or a ½ is not.
        if any(unicodedata.category(character) == "No" for character in text):
            return None
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if decimal := _DECIMAL[mark].fullmatch(text):
        sign, whole, places, exponent = decimal.groups("")
        digits = int(sign + whole.translate(_WITHOUT_GROUPING) + places)
        shift = int(exponent or 0) - len(places)
        return (digits * 10**shift, 1) if shift >= 0 else (digits, 10**-shift)
    if ratio := _RATIO.fullmatch(text):
        return int(ratio[1]), int(ratio[2])
    return _TRUTH.get(text.lower())


def is_number(text: str) -> bool:
    return number_in(text) is not None or number_in(text, ",") is not None


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def is_name(text: str) -> bool:
    """Whether a cell can only be a name. A code such as 0011 is one."""
    is_code = len(text) > 1 and text[0] == "0" and text.isdecimal()
    return is_code or not (is_number(text) or is_missing(text))
