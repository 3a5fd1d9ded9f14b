"""Reads a cell as the kind of value that its column needs. What could mean two things is refused, and never guessed."""

import re
from dataclasses import dataclass

from pydantic.json_schema import JsonSchemaValue

from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.numbers import int_if_whole
from duelkit.packs.read.key_paths import TomlValue
from duelkit.workshop.spreadsheets.layout import LIST_SEPARATOR, is_label
from duelkit.workshop.spreadsheets.numbers import DecimalMark, TypedNumber, parse_number, refuse_date_or_range
from duelkit.workshop.spreadsheets.value_schemas import SchemaIndex, is_id_or_keyword, of_type
from duelkit.workshop.spreadsheets.worksheet import Cell, as_id, plain_text

REMOVE_KEY = "(none)"  # what to type in a cell to remove its key, since an empty cell changes nothing
_BOOLEANS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
_MAX_WHOLE_NUMBER = 1e18  # a larger number stays a float, as TOML's integers have 64 bits
_DECIMAL_PLACES = 12  # rounding to these hides the error of dividing by 100
_TABLES_OF_FRACTIONS = ("chart", "targets")  # in these, 50% means 0.5
_KEYS_IN_PERCENT = ("accuracy", "chance", "rest")  # in these, 50% means 50
_KEY_LIKELY_IN_PERCENT = re.compile("accuracy|chance|percent|^rest$|^crit$|evasion|dodge")


@dataclass(frozen=True)
class Column:
    """A column of a sheet, which gives the value at `path` within each definition of `table`."""

    table: str
    path: KeyPath
    alternatives: list[JsonSchemaValue]  # the kinds of value that may be there
    schema_index: SchemaIndex

    def read(self, cell: Cell, decimal_mark: DecimalMark) -> TomlValue:
        """Return the value that a cell stands for, or None if it asks for its key to be removed.

        It is read as the first of these that the column allows and the cell can be: a boolean, a number, a list or a
        text. Raises `ValueError` if it is none of them, or if it is unclear.
        """
        text = str(int_if_whole(cell)) if isinstance(cell, float) else str(cell)
        plain = plain_text(text)
        if plain.lower() == REMOVE_KEY:
            return None
        if self._allows("boolean") and plain.lower() in _BOOLEANS:
            return _BOOLEANS[plain.lower()]
        if self._allows("number", "integer"):
            if (number := _number_in(cell, decimal_mark)) is not None:
                return self._in_own_units(number, plain)
            refuse_date_or_range(plain)
        if self._allows("array"):
            return self._read_list(text)
        if self._allows("string"):
            return _read_string(text, self.alternatives)
        expected = "true or false" if self._allows("boolean") else "a number"
        raise ValueError(f"expected {expected}, not {text[:40]!r}")

    def _allows(self, *json_types: str) -> bool:
        """Whether the cell's key takes a value of any of these types of JSON Schema."""
        return bool(of_type(self.alternatives, *json_types))

    def _in_own_units(self, number: TypedNumber, text: str) -> float:
        """Return a number as the pack would write it, which for a percentage depends on the key."""
        value = number.value
        key = str(self.path[-1])
        holds_fractions = self.table in _TABLES_OF_FRACTIONS or "multiply" in self.path
        if not number.has_percent_sign:
            if key in _KEYS_IN_PERCENT and 0 < value < 1:
                advice = f"write {100 * value:g}% or {value:g}%"
                raise ValueError(f"this column is in percent, so {value:g} is unclear; {advice}")
        elif holds_fractions:
            value = round(value / 100, _DECIMAL_PLACES)
        elif not _KEY_LIKELY_IN_PERCENT.search(key):
            raise ValueError(f"{text!r} could be {value:g} or {value / 100:g} here; write it without the %")
        return int_if_whole(value) if abs(value) < _MAX_WHOLE_NUMBER else value

    def _read_list(self, text: str) -> list[str]:
        """Split a cell such as `a, b` into items. A sentence is one item, whatever commas it has."""
        parts = LIST_SEPARATOR.split(text)
        if not all(is_label(part) for part in parts):
            parts = [text]
        item_alternatives = self.schema_index.item_alternatives(of_type(self.alternatives, "array"))
        items = [part.strip() for part in parts]
        return [_read_string(item, item_alternatives) for item in items if item]


def _number_in(cell: Cell, decimal_mark: DecimalMark) -> TypedNumber | None:
    """Return the number that a cell holds or spells, or None. Raises `ValueError` if it could be either of two."""
    if isinstance(cell, str):
        return parse_number(plain_text(cell), decimal_mark)
    if cell is None or isinstance(cell, bool):
        return None
    return TypedNumber(float(cell), has_percent_sign=False)


def _read_string(text: str, alternatives: list[JsonSchemaValue]) -> str:
    """Return a text as it is, unless only an id or a keyword will do: then `Fire Imp` is read as `fire_imp`."""
    string_schemas = of_type(alternatives, "string")
    if string_schemas and all(is_id_or_keyword(schema) for schema in string_schemas):
        return as_id(text)
    return text
