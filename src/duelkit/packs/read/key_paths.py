"""Dotted paths into a pack's tables, such as `actions.ember.effects[0].chance`."""

import re
from collections.abc import Iterator
from typing import Any

from duelkit.engine.base.errors import KeyPath


def parse_key(text: str) -> KeyPath:
    """An index may be written `[0]` or `.0`."""
    parts = re.sub(r"\[\s*(\d+)\s*\]", r".\1", text.strip()).split(".")
    return tuple(int(part) if re.fullmatch(r"[0-9]{1,6}", part) else part for part in map(str.strip, parts))


def holds(data: Any, key: str | int) -> bool:
    return key in data if isinstance(data, dict) else isinstance(data, list) and key in range(len(data))


def as_written(data: Any, path: KeyPath) -> KeyPath:
    """The path without the [0] of any list of one that was written without its brackets."""
    kept: KeyPath = ()
    for key in path:
        if key != 0 or not isinstance(data, dict):
            kept, data = (*kept, key), data[key] if holds(data, key) else None
    return kept


def find(data: Any, path: KeyPath) -> Any:
    """The value, or None if it is not written."""
    for key in path:
        data = data[key] if holds(data, key) else None
    return data


def leaves(data: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    if not isinstance(data, dict | list):
        yield path, data
        return
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield from leaves(value, (*path, key))


def with_value(data: Any, path: KeyPath, value: Any) -> Any:
    """A copy with this value set, or with None removed. Raises `ValueError` if the path does not fit the data."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(key, str) and isinstance(data, dict | None):
        changed = {**(data or {}), key: with_value((data or {}).get(key), rest, value)}
        return {name: item for name, item in changed.items() if item is not None}
    if isinstance(key, int) and isinstance(data, list | None):
        items = list(data or ())
        if key > len(items):
            raise ValueError(f"item [{key}] cannot come before item [{len(items)}]")
        items[key : key + 1] = [with_value(find(items, (key,)), rest, value)]
        return [item for item in items if item is not None]
    raise ValueError(f"the pack writes {str(data)[:40]!r} here, which has no part {key!r}")
