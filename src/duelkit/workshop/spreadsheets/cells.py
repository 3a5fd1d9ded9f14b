"""Reads a cell as people type it. What could mean two things raises `ValueError`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.numbers import exact
from duelkit.engine.base.schema import ID_PATTERN
from duelkit.workshop.spreadsheets.layout import LIST_MARKS, Cell, is_label

REMOVE = "(none)"
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
_NUMBER = re.compile(r"([+-]?)\s*([.,]?\d[\d.,' ]*?)([eE][+-]?\d{1,3})?\s*(%?)")
_GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_RANGE = re.compile(r"-?\d[\d.,]*\s*(?:[-\u2010-\u2015~]|\.{2,3}|to)\s*-?\d[\d.,]*", re.IGNORECASE)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}(?:[-/.]\d{{1,2}}[-/.]|/)\d{{1,4}}(?:[ T]\d+:[\d:]+)?|\d+:[\d:]+"
    rf"|\d+[-/ ]{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]\d+",
    re.IGNORECASE,
)
_IN_PERCENT = re.compile("accuracy|chance|percent|^rest$|^crit$|evasion|dodge")
_SURELY_IN_PERCENT = ("accuracy", "chance", "rest")


def as_id(text: str) -> str:
    return re.sub(r"[\s-]+", "_", _plain(text).lower())


def _plain(text: str) -> str:
    visible = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
    return visible.replace("\u2212", "-").replace("\u2019", "'").strip()


def decimal_mark(cells: Iterable[Cell], delimiter: str) -> tuple[str, bool]:
    """The sheet's decimal mark, and whether its own numbers prove it. It is empty if there is no telling."""
    numbers = [match[2] for cell in cells if isinstance(cell, str) and (match := _NUMBER.fullmatch(_plain(cell)))]
    proven = {
        mark
        for mark in ".,"
        for digits in numbers
        if re.fullmatch(rf"[^{mark}]*[{mark}]\d+", digits) and not re.fullmatch(_GROUPED.format(f"[{mark}]"), digits)
    }
    if len(proven) == 1:
        return proven.pop(), True
    return "." if not proven and delimiter in (",", "") else "", False


def _digits(digits: str, mark: tuple[str, bool]) -> str | None:
    """With a point for the decimal mark, and no thousands marks. None if it is no number."""
    readings = {}
    for point, other in (".,", ",."):
        whole = "|".join([r"\d*", *(_GROUPED.format(f"[{gap}]") for gap in (other, " ", "'"))])
        if re.fullmatch(rf"(?:{whole})(?:[{point}]\d*)?", digits):
            readings[point] = re.sub(f"[{other} ']", "", digits).replace(point, ".")
    if len(set(readings.values())) < 2:
        return next(iter(readings.values()), None)
    if mark[1] or (mark[0] and mark[0] in digits):
        return readings[mark[0]]
    small, large = sorted(readings.values(), key=float)
    raise ValueError(
        f"{digits!r} could be {float(small):g} or {large}; leave out the thousands mark, or end the decimals with a 0"
    )


@dataclass(frozen=True)
class Column:
    """`shapes` are the schemas that a value at `path` may fit."""

    table: str
    path: KeyPath
    shapes: list[dict[str, Any]]

    def _of_type(self, *wanted: str) -> list[dict[str, Any]]:
        return [shape for shape in self.shapes if set(wanted) & set(_types(shape))]

    def _number(self, text: str, mark: tuple[str, bool]) -> float | None:
        if not (match := _NUMBER.fullmatch(text)) or (digits := _digits(match[2].strip(), mark)) is None:
            return None
        value, key = float(match[1] + digits + (match[3] or "")), str(self.path[-1])
        if not match[4]:
            return self._unmarked(value)
        if self.table in ("chart", "targets") or "multiply" in self.path:
            return round(value / 100, 12)
        if not _IN_PERCENT.search(key):
            raise ValueError(f"{text!r} could be {value:g} or {value / 100:g} here; write it without the %")
        return value

    def _unmarked(self, value: float) -> float:
        if self.path[-1] in _SURELY_IN_PERCENT and 0 < value < 1:
            raise ValueError(
                f"this column is in percent, so {value:g} is unclear; write {100 * value:g}% or {value:g}%"
            )
        return value

    def read(self, cell: Cell, mark: tuple[str, bool], schema: "Shapes") -> Any:
        """None means that the key is to be removed."""
        is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
        text = str(exact(cell)) if isinstance(cell, float) else str(cell)
        plain = _plain(text)
        if plain.lower() == REMOVE:
            return None
        if self._of_type("boolean") and plain.lower() in _TRUTHS:
            return _TRUTHS[plain.lower()]
        if self._of_type("number", "integer"):
            number = self._unmarked(float(text)) if is_number else self._number(plain, mark)
            if number is not None:
                return exact(number) if abs(number) < 1e18 else number
            _refuse_lookalikes(plain)
        if lists := self._of_type("array"):
            items = [shape for outer in lists for shape in schema.options(outer.get("items", {}))]
            parts = LIST_MARKS.split(text)
            parts = parts if all(map(is_label, parts)) else [text]
            return [_word(part.strip(), items) for part in parts if part.strip()]
        if self._of_type("string"):
            return _word(text, self.shapes)
        raise ValueError(f"expected {'true or false' if self._of_type('boolean') else 'a number'}, not {text[:40]!r}")


def _refuse_lookalikes(text: str) -> None:
    """Where a number or a formula is wanted, these would pass for sums."""
    if _DATE.fullmatch(re.sub(r"^(\d+) ?/ ?(\d+) ?/ ?", r"\1/\2/", text)):
        raise ValueError(f"{text!r} may be a date or a time; if it is a sum, put it in brackets, as in (1 / 2)")
    if _RANGE.fullmatch(text):
        raise ValueError(f"{text!r} may be a range; write one number, or a roll such as roll(3, 5)")


def _types(shape: dict[str, Any]) -> list[str]:
    kinds = shape.get("type", [])
    return [kinds] if isinstance(kinds, str) else list(kinds)


def _is_word(shape: dict[str, Any]) -> bool:
    return "enum" in shape or shape.get("pattern") == ID_PATTERN


def _word(text: str, shapes: list[dict[str, Any]]) -> str:
    texts = [shape for shape in shapes if "string" in _types(shape)]
    return as_id(text) if texts and all(map(_is_word, texts)) else text


class Shapes:
    """Answers from a pack's JSON Schema what may stand where."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self.schema = schema

    def options(self, node: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if "$ref" in node:
            yield from self.options(self.schema["$defs"][node["$ref"].rpartition("/")[2]])
        elif "anyOf" in node:
            for option in node["anyOf"]:
                yield from self.options(option)
        else:
            yield node

    def at(self, table: str, path: KeyPath) -> list[dict[str, Any]]:
        nodes = list(self.options(self.schema["properties"][table]["additionalProperties"]))
        for key in path:
            inner = [_part(node, key) for node in nodes]
            nodes = list({id(shape): shape for part in inner if part for shape in self.options(part)}.values())
        return nodes

    def keys(self, table: str) -> list[str]:
        return [key for node in self.at(table, ()) for key in node.get("properties", ())]


def _part(node: dict[str, Any], key: str | int) -> dict[str, Any] | None:
    if isinstance(key, int):
        found = node.get("items") or next(iter(node.get("prefixItems", ())), None)
    else:
        found = node.get("properties", {}).get(key) or node.get("additionalProperties")
    return found if isinstance(found, dict) else None
