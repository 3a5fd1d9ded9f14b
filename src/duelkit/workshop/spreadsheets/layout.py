"""How a table of definitions is laid out: a row a definition, and a column a value."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from duelkit.engine.base.errors import KeyPath, dotted
from duelkit.engine.base.schema import default_name, keys_of
from duelkit.engine.definitions.content import Unit
from duelkit.packs import Pack
from duelkit.packs.loader import MANY_TABLES
from duelkit.packs.read.documents import Documents

Cell = str | int | float | bool | None
LIST_MARKS = re.compile(r"[,;|\n]")


def is_label(text: str) -> bool:
    """As opposed to a sentence, in which a comma separates nothing."""
    return len(text.split()) <= 3 and not text.rstrip().endswith((".", "!", "?", '"'))


def _is_one_cell(items: list[Any]) -> bool:
    words = [item for item in items if isinstance(item, str) and item == item.strip() != "" and is_label(item)]
    return len(words) == len(items) and not any(map(LIST_MARKS.search, words))


def _flattened(data: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Cell]]:
    if isinstance(data, list) and _is_one_cell(data):
        yield path, ", ".join(data)
    elif isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _flattened(value, (*path, key))
    else:
        yield path, data


class Layout:
    def __init__(self, pack: Pack, documents: Documents, table: str) -> None:
        self.table, self.definitions = table, documents.tables.get(table, {})
        self.stats = pack.rules.stats if table == "units" else {}
        self._taken = {*keys_of(Unit), *pack.rules.ruleset.unit_fields}

    @cached_property
    def ids_by_name(self) -> dict[str, str]:
        """By each one's name, as that would be spelt in an id."""
        return {"_".join(str(data.get("name", key)).lower().split()): key for key, data in self.definitions.items()}

    def row(self, name: str) -> dict[KeyPath, Cell]:
        """A definition's cells. Its name and stats are there even if it leaves them to their defaults."""
        cells: dict[KeyPath, Cell] = {} if self.table == "chart" else {("name",): default_name(name)}
        cells |= {("stats", stat.id): stat.default for stat in self.stats.values()}
        return cells | dict(_flattened(self.definitions.get(name, {})))

    def heading(self, path: KeyPath) -> str:
        is_stat = bool(self.stats) and path[0] == "stats" and len(path) == 2 and path[1] not in self._taken
        return dotted(path[1:] if is_stat else path)

    def columns(self) -> list[KeyPath]:
        """The name, then what most rows have, and the long texts last."""
        counts = Counter(path for name in self.definitions for path in self.row(name))
        groups = {key: index for index, key in enumerate(dict.fromkeys(path[0] for path in counts))}
        fullest = {key: max(count for path, count in counts.items() if path[0] == key) for key in groups}
        widths = Counter(path[0] for path in counts)

        def place(path: KeyPath) -> tuple[object, ...]:
            key, is_sparse = path[0], widths[path[0]] > 1 and path[0] != "stats"
            return key == "description", is_sparse, 0 if self.table == "chart" else -fullest[key], groups[key]

        return sorted(counts, key=place)

    def grid(self) -> list[list[Cell]]:
        columns, rows = self.columns(), {name: self.row(name) for name in self.definitions}
        header: list[Cell] = ["id", *map(self.heading, columns)]
        return [header, *([name, *map(row.get, columns)] for name, row in rows.items())]


def layouts(pack: Pack, documents: Documents) -> dict[str, Layout]:
    """Every table that can be a sheet. Music, scenes and variables are no matter of rows and columns."""
    tables = [
        *(table for table in MANY_TABLES if table not in ("tunes", "scenes", "variables")),
        "chart",
        *pack.plugin.tables,
    ]
    return {table: Layout(pack, documents, table) for table in tables}
