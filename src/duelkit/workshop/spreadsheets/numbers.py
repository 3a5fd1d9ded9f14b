"""Reads numbers as people type them, with a decimal point or a decimal comma and with any thousands marks.

`1,200` is 1200 in one country and 1.2 in another. It is only accepted if the rest of its sheet shows which is meant.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from duelkit.workshop.spreadsheets.worksheet import Cell, plain_text

_DECIMAL_MARKS = (".", ",")
_THOUSANDS_MARKS = {".": ", '", ",": ". '"}  # the characters that may group digits, by the decimal mark
_NUMBER = re.compile(
    r"(?P<sign>[+-]?)\s*(?P<digits>[.,]?\d[\d.,' ]*?)(?P<exponent>[eE][+-]?\d{1,3})?\s*(?P<percent>%?)"
)
_RANGE = re.compile(r"-?\d[\d.,]*\s*(?:[-\u2010-\u2015~]|\.{2,3}|to)\s*-?\d[\d.,]*", re.IGNORECASE)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_PATTERNS = (
    r"\d{1,4}(?:[-/.]\d{1,2}[-/.]|/)\d{1,4}(?:[ T]\d+:[\d:]+)?",  # 1/2, 05.03.2024 or 2024-03-05 12:00
    r"\d+:[\d:]+",  # 12:30
    rf"\d+[-/ ]{_MONTH}(?:[-/ ]\d+)?",  # 5-Mar
    rf"{_MONTH}[-/ ]\d+",  # Mar-5
)
_DATE = re.compile("|".join(_DATE_PATTERNS), re.IGNORECASE)
_SPACED_DATE_START = re.compile(r"^(\d+) ?/ ?(\d+) ?/ ?")  # as in 3 / 5 / 2024


class DecimalMark(NamedTuple):
    """What is known about the decimal mark of one sheet."""

    symbol: str  # a point or a comma; it is empty if there is no telling
    is_proven: bool  # whether the sheet's own numbers show it, as opposed to its being likely


class TypedNumber(NamedTuple):
    """A number as it was typed. `75%` has the value 75."""

    value: float
    has_percent_sign: bool


def detect_decimal_mark(cells: Iterable[Cell], delimiter: str) -> DecimalMark:
    """Work out a sheet's decimal mark from its numbers, or failing that guess it from its delimiter."""
    proven_marks: set[str] = set()
    for cell in cells:
        match = _NUMBER.fullmatch(plain_text(cell)) if isinstance(cell, str) else None
        if match:
            proven_marks.update(mark for mark in _DECIMAL_MARKS if _proves_decimal_mark(match["digits"], mark))
    if len(proven_marks) == 1:
        return DecimalMark(proven_marks.pop(), is_proven=True)
    # Where the decimal mark is a comma, programs separate cells with something else.
    if not proven_marks and delimiter in (",", ""):
        return DecimalMark(".", is_proven=False)
    return DecimalMark("", is_proven=False)


def parse_number(text: str, decimal_mark: DecimalMark) -> TypedNumber | None:
    """Read a number, or return None if the text is none. Raises `ValueError` if it could be either of two."""
    match = _NUMBER.fullmatch(text)
    if match is None:
        return None
    digits = _normalise_digits(match["digits"].strip(), decimal_mark)
    if digits is None:
        return None
    value = float(match["sign"] + digits + (match["exponent"] or ""))
    return TypedNumber(value, has_percent_sign=bool(match["percent"]))


def refuse_date_or_range(text: str) -> None:
    """Raise `ValueError` for a text such as `1/2` or `3-5`, which would pass for a formula but is probably none."""
    unspaced = _SPACED_DATE_START.sub(r"\1/\2/", text)
    if _DATE.fullmatch(unspaced):
        raise ValueError(f"{text!r} may be a date or a time; if it is a sum, put it in brackets, as in (1 / 2)")
    if _RANGE.fullmatch(text):
        raise ValueError(f"{text!r} may be a range; write one number, or a roll such as roll(3, 5)")


def _thousands_pattern(thousands_mark: str) -> str:
    """Return the regular expression for a whole number in groups of three digits, such as `12,500`."""
    return rf"[1-9]\d{{0,2}}(?:[{thousands_mark}]\d{{3}})+"


def _proves_decimal_mark(digits: str, mark: str) -> bool:
    """Whether a number uses this mark in a way that only a decimal mark can be used: `2,5` does, and `2,500` not."""
    has_one_before_last_digits = re.fullmatch(rf"[^{mark}]*[{mark}]\d+", digits) is not None
    could_group_thousands = re.fullmatch(_thousands_pattern(mark), digits) is not None
    return has_one_before_last_digits and not could_group_thousands


def _normalise_digits(digits: str, decimal_mark: DecimalMark) -> str | None:
    """Respell digits for `float`, or return None if they make no number. Raises `ValueError` if they are ambiguous."""
    with_point = _reading(digits, ".")
    with_comma = _reading(digits, ",")
    if with_point is None or with_comma is None or with_point == with_comma:
        return with_point or with_comma
    # A mark that is only likely is enough to read 1.200 as 1.2, but not to read 1,200 as a thousand times that.
    is_mark_used = bool(decimal_mark.symbol) and decimal_mark.symbol in digits
    if decimal_mark.is_proven or is_mark_used:
        return with_point if decimal_mark.symbol == "." else with_comma
    small, large = sorted((with_point, with_comma), key=float)
    raise ValueError(
        f"{digits!r} could be {float(small):g} or {large}; leave out the thousands mark, or end the decimals with a 0"
    )


def _reading(digits: str, decimal_mark: str) -> str | None:
    """Respell digits for `float`, supposing that this is their decimal mark, or return None if it cannot be."""
    thousands_marks = _THOUSANDS_MARKS[decimal_mark]
    whole_part = "|".join([r"\d*", *(_thousands_pattern(mark) for mark in thousands_marks)])
    if not re.fullmatch(rf"(?:{whole_part})(?:[{decimal_mark}]\d*)?", digits):
        return None
    ungrouped = re.sub(f"[{thousands_marks}]", "", digits)
    return ungrouped.replace(decimal_mark, ".")
