"""Reads and changes raw TOML data by key path.

A *key path* is a tuple of table keys and list indexes. Users write `("actions", "ember", "effects", 0, "chance")` as
`actions.ember.effects[0].chance`. TOML has no null, so `None` always stands for a value that is absent.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from duelkit.engine.base.errors import KeyPath

TomlValue = Any  # anything that `tomllib` gives: a dict, a list, a string, a number, a boolean or a date
TomlTable = dict[str, TomlValue]
RawTables = dict[str, TomlTable]  # a pack's top-level tables by name, before they are validated

_BRACKETED_INDEX = re.compile(r"\[\s*(\d+)\s*\]")
_INDEX = re.compile(r"[0-9]{1,6}")


def parse_key(text: str) -> KeyPath:
    """Parse a dotted key into a key path. An index may be written `[0]` or `.0`."""
    dotted_key = _BRACKETED_INDEX.sub(r".\1", text.strip())
    parts = [part.strip() for part in dotted_key.split(".")]
    return tuple(int(part) if _INDEX.fullmatch(part) else part for part in parts)


def has_key(data: TomlValue, key: str | int) -> bool:
    """Whether `data` is a table with this key, or a list with this index."""
    if isinstance(data, dict):
        return key in data
    return isinstance(data, list) and key in range(len(data))


def _child(data: TomlValue, key: str | int) -> TomlValue:
    """Return `data[key]`, or None if there is no such thing."""
    return data[key] if has_key(data, key) else None


def children(container: TomlTable | list[TomlValue]) -> Iterable[tuple[str | int, TomlValue]]:
    """Return the keys and values of a table, or the indexes and items of a list."""
    return container.items() if isinstance(container, dict) else enumerate(container)


def path_as_written(data: TomlValue, path: KeyPath) -> KeyPath:
    """Fit a path to the way that `data` is written.

    A list of one table may go without its brackets. If `effects = { heal = 5 }`, then `effects[0].heal` is written
    at `effects.heal`.
    """
    written_path: KeyPath = ()
    for key in path:
        if key == 0 and isinstance(data, dict):
            continue
        written_path += (key,)
        data = _child(data, key)
    return written_path


def value_at(data: TomlValue, path: KeyPath) -> TomlValue:
    """Return the value at a path, or None if it is not written."""
    for key in path:
        data = _child(data, key)
    return data


def leaves(data: TomlValue, path: KeyPath = ()) -> Iterator[tuple[KeyPath, TomlValue]]:
    """Yield every value in `data` that is neither a table nor a list, after its path."""
    if not isinstance(data, dict | list):
        yield path, data
        return
    for key, value in children(data):
        yield from leaves(value, (*path, key))


def with_value(data: TomlValue, path: KeyPath, value: TomlValue) -> TomlValue:
    """Return a copy of `data` that has this value at this path. A value of None removes the key.

    Missing tables and lists are made on the way. Raises `ValueError` if the path does not fit the data.
    """
    if not path:
        return value
    key = path[0]
    if isinstance(key, str) and isinstance(data, dict | None):
        table = dict(data or {})
        table[key] = with_value(table.get(key), path[1:], value)
        return {name: item for name, item in table.items() if item is not None}
    if isinstance(key, int) and isinstance(data, list | None):
        items = list(data or ())
        if key > len(items):
            raise ValueError(f"item [{key}] cannot come before item [{len(items)}]")
        if key == len(items):
            items.append(None)
        items[key] = with_value(items[key], path[1:], value)
        return [item for item in items if item is not None]
    raise ValueError(f"the pack writes {str(data)[:40]!r} here, which has no part {key!r}")


def definition_path(path: KeyPath) -> KeyPath:
    """Return the table and the id that a path starts with: `units.imp` for `units.imp.stats.hp`."""
    return path[:2]
