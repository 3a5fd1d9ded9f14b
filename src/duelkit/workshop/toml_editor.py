"""Changes values in the text of one TOML file, keeping its comments and writing new values as a person would."""

import re
from itertools import pairwise
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Table

from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.packs.read import key_paths
from duelkit.packs.read.key_paths import RawTables, TomlTable, TomlValue

_Container = Any  # a tomlkit document, table or array, which share no useful base type
_HEADING = re.compile(r"\[[\w.]+\]")
_MAX_HEADING_KEYS = 2  # as in [units.goblin]; a table that is any deeper is written inline


class TomlEditor:
    """One TOML file that is being edited."""

    def __init__(self, text: str) -> None:
        self._original_text = text
        self._document: _Container = tomlkit.parse(text.removesuffix("\n") + "\n")
        # tomlkit gathers a scattered table anew at each look-up, which would make a large import slow.
        self._top_level_tables: dict[str, _Container] = {}

    def text(self) -> str:
        """Return the file's text, with the changes so far."""
        return _restore_blank_lines(self._document.as_string(), self._original_text)

    def update(self, path: KeyPath, wanted_tables: RawTables) -> None:
        """Make the file say at `path` what `wanted_tables` do, with the smallest change."""
        containers = self._containers_along(path)
        depth = len(containers) - 1  # how many keys of the path lead to the innermost container
        container = containers[depth]
        key = path[depth]

        if key_paths.value_at(wanted_tables, path) is None:
            is_last_key = depth == len(path) - 1
            if is_last_key and key_paths.has_key(container, key):
                del container[key]
            return

        value = _value_to_write(wanted_tables, path, depth)
        if isinstance(container, InlineTable) and key not in container:
            # tomlkit would leave a new key badly spaced, so the whole inline table is written again.
            _set_item(containers[depth - 1], path[depth - 1], {**container.unwrap(), key: value})
        elif depth < _MAX_HEADING_KEYS and isinstance(value, dict):
            container[key] = _table_with_heading(value, is_top_level=depth == 0)
        else:
            _set_item(container, key, value)

    def _containers_along(self, path: KeyPath) -> list[_Container]:
        """List the document and each container on the way to the path's last key, as far as the file has them."""
        table = str(path[0])
        if table not in self._top_level_tables:
            if table not in self._document:
                return [self._document]
            self._top_level_tables[table] = self._document[table]
        containers = [self._document, self._top_level_tables[table]]
        for key in path[1:-1]:
            if not key_paths.has_key(containers[-1], key):
                break
            containers.append(containers[-1][key])
        return containers


def _value_to_write(wanted_tables: RawTables, path: KeyPath, depth: int) -> TomlValue:
    """Return what to write under the key `path[depth]`, when the file has nothing of the path beyond that.

    It is the wanted value, inside the tables that are missing. If the rest of the path goes into a list, that list is
    written whole, because a list is never merged with a base pack's.
    """
    missing_keys = []
    for key in path[depth + 1 :]:
        if isinstance(key, int):
            break
        missing_keys.append(key)
    value = key_paths.value_at(wanted_tables, (*path[: depth + 1], *missing_keys))
    for key in reversed(missing_keys):
        value = {key: value}
    return value


def _set_item(container: _Container, key: str | int, value: TomlValue) -> None:
    """Set a table's key or a list's item. The index just past the end of a list appends to it."""
    is_past_the_end = isinstance(key, int) and key == len(container)
    if not is_past_the_end:
        container[key] = _inline_item(value)
    elif isinstance(container, AoT):  # an [[array of tables]], whose items cannot be inline
        container.append(value)
    else:
        container.append(_inline_item(value))


def _table_with_heading(entries: TomlTable, *, is_top_level: bool) -> Table:
    """Make a table under a `[heading]`. The tables in a top-level one get headings too, as in `[units.goblin]`."""
    holds_only_tables = all(isinstance(value, dict) for value in entries.values())
    table = tomlkit.table(is_super_table=is_top_level and holds_only_tables)  # which leaves out a bare `[units]`
    for key, value in entries.items():
        if is_top_level and isinstance(value, dict):
            table[key] = _table_with_heading(value, is_top_level=False)
        else:
            table[key] = _inline_item(value)
    return table


def _inline_item(value: TomlValue) -> TomlValue:
    """Convert a value to the tomlkit item that follows `key = `, laid out as it is in the bundled packs."""
    if isinstance(value, dict):
        return _inline_table(value)
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_inline_item(item) for item in value)
        return array
    if isinstance(value, str) and _suits_triple_quotes(value):
        return tomlkit.value(f"'''\n{value}'''")
    return value


def _inline_table(entries: TomlTable) -> TomlValue:
    """Make a table such as `{ hp = 7 }`, with the spaces inside the braces that tomlkit leaves out."""
    table = tomlkit.inline_table()
    if not entries:
        return table
    table.update({key: _inline_item(value) for key, value in entries.items()})
    between_braces = table.as_string()[1:-1]
    return tomlkit.value(f"{{ {between_braces} }}")


def _suits_triple_quotes(text: str) -> bool:
    """Whether a text has several lines, as a scene's script does, and can go in `'''` with nothing escaped."""
    has_several_lines = text.count("\n") > 1
    would_end_the_quotes = "'''" in text or text.endswith("'")
    return has_several_lines and not would_end_the_quotes and not CONTROL_CHARACTERS.search(text)


def _restore_blank_lines(text: str, original_text: str) -> str:
    """Give a heading back the blank line that it had above it, where tomlkit has put a new table in between."""
    lines_after_a_blank = [line for above, line in pairwise(original_text.split("\n")) if not above]
    spaced_headings = {line for line in lines_after_a_blank if _HEADING.fullmatch(line)}
    lines = []
    above = ""
    for line in text.split("\n"):
        if line in spaced_headings and above and not above.startswith("#"):
            lines.append("")
        lines.append(line)
        above = line
    return "\n".join(lines)
