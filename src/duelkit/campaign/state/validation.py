"""Checks of the values that a program sets on a character, a party or an inventory. Each raises `BadValue`."""

from collections.abc import Mapping
from typing import TypeVar

from duelkit.engine.base.errors import BadValue, unknown_name_message
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.engine.definitions.content import Action, Trait, Unit

DefinitionT = TypeVar("DefinitionT", Action, Trait, Unit)


def checked_name(name: object) -> str:
    """Return the name, if it is one line of text that is not blank."""
    if not isinstance(name, str) or not name.strip() or CONTROL_CHARACTERS.search(name) or "\n" in name:
        raise BadValue(f"a name must be one line of text, not {name!r}")
    return name


def checked_whole_number(description: str, value: object, *, low: int, high: int) -> int:
    """Return the value, if it is a whole number from `low` to `high`. `description` names it in the error."""
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise BadValue(f"{description} must be a whole number from {low} to {high}, not {value!r}")
    return value


def checked_definition(kind: type[DefinitionT], table: Mapping[str, DefinitionT], given: object) -> DefinitionT:
    """Return `given` if it is a definition of this kind already, or else look it up in the table as an id."""
    if isinstance(given, kind):
        return given
    if not isinstance(given, str) or given not in table:
        raise BadValue(unknown_name_message(kind.__name__.lower(), given, table))
    return table[given]
